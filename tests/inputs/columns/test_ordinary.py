"""Ordinary tables that are easy to misread, each under its own names and under others."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from inputs.twelve import AUC, LABELS, SCORES, assert_says, codes, commands, read, refusal, text

import rocreport

FOLDER = Path(__file__).parents[1] / "ordinary"


def table(name, **renamed):
    return pd.read_csv(FOLDER / f"{name}.csv").rename(columns=renamed)


def aucs(record):
    return {r["model"]: r["auc"]["value"] for r in record["results"] if not r["subgroup"]}


def sizes(record, kind=""):
    [dataset] = record["datasets"]
    return dataset[f"{kind}positives"], dataset[f"{kind}negatives"]


def verified(tmp_path, data, **options):
    report = rocreport.evaluate(data, dataset="test", **options)
    report.save(tmp_path / "r.json")
    found = rocreport.verify(tmp_path / "r.json", data)
    assert (found.differences, found.not_checked) == ((), ())
    return report.to_dict()


@pytest.mark.parametrize(
    ("name", "renamed", "options", "model", "auc"),
    [
        ("amount_beside_model", {}, {}, "forest", AUC),
        ("amount_beside_model", {"forest": "xgb", "amount": "income"}, {}, "xgb", AUC),
        ("race_code", {}, {}, "predicted_probability", 0.9575),
        ("race_code", {"RAC1P": "AGE2P"}, {}, "predicted_probability", 0.9575),
        ("log_odds_and_pd", {}, {}, "pd", AUC),
        ("log_odds_and_pd", {"log_odds": "logit", "pd": "prob"}, {}, "prob", AUC),
        ("log_odds_and_pd", {"log_odds": "logit"}, {}, "pd", AUC),
        ("log_odds_and_pd", {"log_odds": "linear_predictor", "pd": "prob"}, {}, "prob", AUC),
        (
            "three_classes",
            {},
            {"positive": "melanoma", "negative": ["nevus", "keratosis"]},
            "prob_melanoma",
            0.851111,
        ),
        (
            "judge",
            {},
            {"positive": "FAIL", "score": "predicted_label"},
            "predicted_label",
            (3 / 4 + 7 / 8) / 2,
        ),
        ("folds_same_order", {}, {}, "prob", 0.790),
        ("folds_same_order", {"fold": "cv_fold"}, {}, "prob", 0.790),
        ("censored", {}, {"ignore": "time"}, "risk_score", 0.853),
        ("body_weight", {}, {"ignore": "WEIGHT"}, "score", AUC),
    ],
)
def test_one_model_is_read(name, renamed, options, model, auc, tmp_path):
    record = verified(tmp_path, table(name, **renamed), **options)
    assert aucs(record) == {model: pytest.approx(auc, abs=5e-4)}
    assert "column_ignored" not in codes(record)


@pytest.mark.parametrize(
    ("name", "renamed", "options", "parts"),
    [
        ("amount_beside_model", {"amount": "spend"}, {}, ["--score 'forest'"]),
        ("amount_beside_model", {"forest": "ours"}, {}, ["--score 'ours'"]),
        ("points_beside_pd", {}, {}, ["--score 'pd'", "--score 'credit_score'"]),
        (
            "points_beside_pd",
            {"pd": "prob", "credit_score": "bureau_score"},
            {},
            ["--score 'prob'"],
        ),
        ("points_beside_pd", {"credit_score": "score"}, {}, ["--score 'pd'", "--score 'score'"]),
        ("two_truths", {}, {}, ["--label 'default'", "--label 'class'"]),
        ("two_truths", {"default": "is_fraud", "class": "target"}, {}, ["--label 'is_fraud'"]),
        (
            "two_truths",
            {"default": "readmit_30d"},
            {},
            ["--label 'readmit_30d'", "--label 'class'"],
        ),
        ("judge", {}, {"positive": "FAIL"}, ["--score 'predicted_label'"]),
        ("grade_table", {}, {"score": "pd"}, ["--class-counts 'bads,goods'"]),
        ("grade_table", {"bads": "events", "goods": "non_events"}, {}, ["'events,non_events'"]),
        ("grade_table", {"goods": "total"}, {}, ["--class-counts POSITIVES,NEGATIVES"]),
        ("repeats", {}, {}, ["--cluster 'image'"]),
        ("repeats", {"image": "slide", "repeat": "view"}, {"score": "prob"}, ["--cluster 'slide'"]),
        ("padded_batches", {}, {}, ["copies of 3 rows", "'index'"]),
        ("padded_batches", {"index": "sample_id"}, {"score": "score"}, ["copies of 3 rows"]),
        ("censored", {}, {}, ["follow-up", "--ignore 'time'"]),
        ("censored", {"time": "os_months", "status": "label"}, {}, ["--ignore 'os_months'"]),
        ("body_weight", {}, {"score": "score"}, ["--weight 'weight'", "--ignore 'weight'"]),
    ],
)
def test_two_readings_stop_the_run(name, renamed, options, parts):
    assert_says(refusal(table(name, **renamed), **options), *parts)


@pytest.mark.parametrize(
    "name", ["points_beside_pd", "two_truths", "grade_table", "repeats", "censored", "body_weight"]
)
def test_each_offered_command_runs_as_it_is(name, cli):
    shutil.copy(FOLDER / f"{name}.csv", "it's.csv")
    stopped = cli("build", "test=it's.csv", "--min-tpr", "0.8", "--title", "A b")
    assert stopped.exit_code == 2 and commands(stopped.stderr)
    for command in commands(stopped.stderr):
        done = cli(*command, "-o", "x.json")
        assert done.exit_code == 0, done.stderr
        assert rocreport.load("x.json").to_dict()["settings"]["title"] == "A b"


def test_the_command_for_a_split_drops_the_dataset(cli, save):
    save(text("label,score,part", "{y},{p},{s}", s=["val"] * 6 + ["test"] * 6))
    first, _ = commands(cli("build", "test=p.csv").stderr)
    assert first == ["build", "p.csv", "--split", "part"]


def test_the_negative_class_is_never_offered_as_the_positive():
    message = refusal({"y": ["negative" if y else "positive" for y in LABELS], "p": SCORES})
    assert [command[-1] for command in commands(message)] == ["positive"]


def test_an_answer_key_whose_last_label_is_target(tmp_path):
    files = [FOLDER / "trials.csv", FOLDER / "trial_scores.csv"]
    record = verified(tmp_path, files, id="id", positive="target")
    assert (sizes(record), *aucs(record).values()) == ((10, 40), pytest.approx(0.8775))


@pytest.mark.parametrize("data", [FOLDER / "grade_table.csv", table("grade_table")])
def test_class_counts(data, tmp_path):
    record = verified(tmp_path, data, score="pd", class_counts="bads,goods")
    assert (sizes(record), aucs(record)) == ((133, 2767), {"pd": pytest.approx(0.831376, abs=1e-6)})
    assert "--class-counts bads,goods" in record["provenance"]["command"]


def test_class_counts_that_cannot_be_read():
    grades = table("grade_table")
    assert "two columns" in refusal(grades, class_counts="bads")
    assert "Leave out --label" in refusal(grades, class_counts="bads,goods", label="grade")
    negative = grades.assign(bads=[4, 18, -1, 41, 37])
    assert_says(refusal(negative, class_counts=["bads", "goods"]), "row 2", "'bads'", "is -1")


def test_repeats_count_as_their_cases():
    assert sizes(read(table("repeats"), cluster="image"), "effective_") == pytest.approx((5, 7))


def test_two_tables_with_the_same_ids():
    assert "two tables, each with the same ids" in refusal(FOLDER / "epochs.csv")


def test_folds_are_named():
    [source] = read(table("folds_same_order"))["provenance"]["inputs"]
    assert_says(" ".join(source["notes"]), "'fold'", "--by fold")


@pytest.mark.parametrize("step", [1, -1])
def test_subgroups_are_folded_as_labels_are(step):
    results = read(table("regions")[::step], by="region")["results"][1:]
    found = {r["subgroup"]["value"]: r["grid"][-1]["tp"] + r["grid"][-1]["fp"] for r in results}
    assert found == {"North": 6, "Zürich": 6}


def test_ignoring_a_column_that_is_absent_or_used():
    assert "Did you mean 'weight'?" in refusal(table("body_weight"), ignore="wieght")
    assert "both name the column" in refusal(table("body_weight"), ignore="score", score="score")


def test_verify_reads_by_the_schema_and_guesses_nothing(tmp_path):
    clean = {"label": LABELS, "score": SCORES}
    rocreport.evaluate(test=clean).save(tmp_path / "r.json")
    wider = clean | {"y_true": LABELS[::-1], "prob": SCORES[::-1], "weight": SCORES}
    assert str(rocreport.verify(tmp_path / "r.json", test=wider)).endswith("\nVerified.")


def features(rng, y):
    """Simulated features, of which some predict the label well."""
    n = len(y)
    return {
        "age": rng.integers(18, 90, n),
        "amount": rng.lognormal(3 + 2 * y).round(2),
        "date": np.datetime_as_string(np.datetime64("2025-01-01") + rng.integers(0, 400, n)),
        "grade": rng.integers(1, 8, n) + y,
        "debt_ratio": rng.beta(2 + y, 3),
        "x1": rng.random(n),
        "glucose": rng.normal(100 + 30 * y, 10),
        "zip": rng.permutation(90_000)[:n],
        "RAC1P": rng.integers(1, 10, n),
        "smoker": (rng.random(n) < 0.2 + 0.3 * y).astype(int),
        "region": rng.choice(["north", "south", "east"], n),
        "time": rng.integers(0, 86_400, n),
        "body_weight": rng.normal(70, 9, n),
        "credit_score": rng.integers(500, 800, n) - 80 * y,
    }


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("models", "options"),
    [
        (["score"], {}),
        (["prob_a", "prob_b"], {}),
        (["forest", "boosted"], {}),
        (["ours"], {}),
        (["ours", "theirs"], {}),
        (["ours"], {"score": "ours"}),
    ],
)
def test_features_never_change_the_result_without_a_stop(models, options, seed):
    rng = np.random.default_rng(seed)
    y = (rng.random(80) < 0.35).astype(int)
    clean = {"label": y} | {m: 1 / (1 + np.exp(-rng.normal(2 * y - 1))) for m in models}
    options = options | {"threshold": 0.5}
    due, every = read(clean, **options), features(rng, y)
    for size in (1, 2, 3, len(every)):
        added = {str(name): every[name] for name in rng.choice([*every], size, replace=False)}
        try:
            found = read(added | clean if seed % 2 else clean | added, **options)
        except rocreport.RocReportError:
            is_named = models[0].startswith(("score", "prob")) and "credit_score" not in added
            assert not (is_named or "score" in options), list(added)
        else:
            assert (found["models"], found["results"]) == (models, due["results"]), list(added)
