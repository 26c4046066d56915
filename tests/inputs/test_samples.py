"""Files as people save them, through the command line."""

import json
from pathlib import Path

import pytest
from inputs.twelve import SAMPLES, assert_says, assert_twelve

RUNS = [SAMPLES / "runs" / model / "predictions.csv" for model in ("forest", "boosted")]


@pytest.fixture
def build(cli):
    def run(*arguments):
        result = cli("build", *arguments, "--dataset", "test", "-o", "x.json")
        assert result.exit_code == 0, result.output
        return json.loads(Path("x.json").read_text(encoding="utf-8"))

    return run


@pytest.mark.parametrize(
    ("name", "options", "model", "dropped"),
    [
        ("clean.csv", "", "score", 0),
        ("clean.csv.gz", "", "score", 0),
        ("rows.jsonl", "", "score", 0),
        ("unicode_text.txt", "", "Score", 0),
        ("title_rows.csv", "", "score", 0),
        ("padded.csv", "", "Score", 0),
        ("excel_german.csv", "--label Ausfall --positive ja --encoding cp1252", "Prüfwert", 0),
        ("percent.csv", "", "probability", 0),
        ("pandas_index.csv", "", "pred_prob", 0),
        ("r_write_csv.csv", "", "predictions", 0),
        ("both_probabilities.csv", "", "proba_1", 0),
        ("features_and_hard_class.csv", "", "scored.probability", 0),
        ("no_header.csv", "--columns score,label", "score", 0),
        ("case_control.csv", "--positive case", "score", 0),
        ("missing_score.csv", "--drop-missing", "score", 2),
        ("third_label.csv", "--positive 1 --negative 0", "score", 1),
    ],
)
def test_one_model_is_read(build, name, options, model, dropped):
    assert_twelve(build(SAMPLES / name, *options.split()), [model], dropped)


def test_a_legacy_encoding_is_never_guessed(cli, build):
    result = cli("build", SAMPLES / "cyrillic.csv", "--dataset", "test", "-o", "x.json")
    assert result.exit_code == 2
    assert_says(result.stderr, "cyrillic.csv, line 1", "--encoding cp1252")
    assert_twelve(build(SAMPLES / "cyrillic.csv", "--encoding", "cp1251"), ["Модель"])


def test_long_table(build):
    record = build(SAMPLES / "long.csv", "--model-column", "model", "--id", "id")
    assert_twelve(record, ["a", "b"], exact=False)


def test_a_folder_for_each_model(build):
    assert_twelve(build(*RUNS, "--id", "id"), ["forest", "boosted"])


def test_credit_points(build):
    path = SAMPLES / "credit_points.csv"
    assert_twelve(build(path, "--lower-is-positive", "points"), ["points"], exact=False)
    record = build(path)
    assert record["results"][0]["auc"]["value"] == pytest.approx(4.5 / 35)
    [finding] = [f for f in record["findings"] if f["code"] == "below_chance"]
    assert "--lower-is-positive" in finding["text"]


@pytest.mark.parametrize(
    ("paths", "parts"),
    [
        (RUNS, ["labels disagree", "--id"]),
        (["no_header.csv"], ["no header", "--columns"]),
        (["case_control.csv"], ["'case'", "'control'", "--positive"]),
        (["missing_score.csv"], ["line 14", "'score'", "--drop-missing"]),
        (["third_label.csv"], ["'0' (7 rows)", "'1' (5 rows)", "(1 row)", "--negative"]),
        (["ragged.csv"], ["line 7"]),
        (["infinite.csv"], ["line 14", "'score'", "infinite"]),
        (["repeated_header.csv"], ["'score'", "ambiguous"]),
        (["one_class.csv"], ["no negatives"]),
        (["header_only.csv"], ["no rows"]),
    ],
)
def test_refused(cli, paths, parts):
    paths = [SAMPLES / path for path in paths]
    result = cli("build", *paths, "--dataset", "test", "-o", "x.json")
    assert result.exit_code == 2
    assert_says(result.stderr, paths[0].name, *parts)
    assert not Path("x.json").exists()
