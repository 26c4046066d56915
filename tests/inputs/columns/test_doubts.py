"""Columns that look like something else, and the commands that a stop prints for them."""

from datetime import datetime
from itertools import pairwise
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from inputs.twelve import AUC, LABELS, SCORES, assert_says, commands, read, refusal, text

import rocreport

TOOLS = Path(__file__).parents[1] / "tools"
OTHER = [round(1 - p, 5) for p in SCORES]
RIVAL = [0.6, 0.2, 0.3, 0.7, 0.9, 0.1, 0.2, 0.4, 0.8, 0.5, 0.3, 0.1]
POINTS = [31, 10, 24, 17, 28, 7, 21, 14, 35, 3, 10, 13]
WEIGHTED = text("label,score,weight,w", "{y},{p},{i}.5,{i}.25")


def aucs(record):
    return {result["model"]: result["auc"]["value"] for result in record["results"]}


def offered(message):
    """The score columns of each command that a stop offers."""
    return [[b for a, b in pairwise(c) if a == "--score"] for c in commands(message)]


@pytest.mark.parametrize("options", [{}, {"label": "y_true"}])
def test_the_column_true_is_the_score(options):
    assert aucs(read(TOOLS / "boolean_classes.csv", **options)) == {"True": AUC}


def test_other_classes_that_are_named_like_a_label():
    assert aucs(read({"y_False": OTHER, "y_True": SCORES, "churn": LABELS})) == {"y_True": AUC}
    table = {"gold": SCORES, "tin": OTHER, "label": ["gold" if y else "tin" for y in LABELS]}
    assert aucs(read(table, positive="gold")) == {"gold": AUC}


def test_a_calibrated_copy_of_a_tools_score_stops_the_run():
    assert offered(refusal(TOOLS / "h2o_calibrated.csv")) == [["p1"], ["cal_p1"], ["p1", "cal_p1"]]


def test_a_second_model_named_like_a_tools_output_is_kept():
    found = aucs(read(TOOLS / "sas_two_models.csv", label="BAD"))
    assert found == {"P_BAD1": AUC, "P_BAD1_new": pytest.approx(0.671, abs=5e-4)}
    table = {"y": LABELS, ".pred_0": OTHER, ".pred_1": SCORES, ".pred_1_new": RIVAL}
    assert read(table)["models"] == [".pred_1", ".pred_1_new"]


def test_a_tools_other_columns_are_named():
    summary = rocreport.evaluate(test=TOOLS / "sas_miner.csv", label="BAD").summary()
    assert_says(summary, "'P_BAD0'", "'EM_EVENTPROBABILITY'", "'EM_CLASSIFICATION'")


def test_points_scored_are_not_taken_for_a_model():
    message = refusal(TOOLS / "games.csv", label="result1")
    assert "'score1' may be points" in message
    assert offered(message) == [["rating_prob1"], ["score1"], ["rating_prob1", "score1"]]


def test_a_total_as_the_second_of_the_class_counts():
    options = {"score": "pd", "class_counts": "bads,total"}
    [dataset] = read(TOOLS / "grade_totals.csv", **options)["datasets"]
    assert (dataset["positives"], dataset["negatives"]) == (69, 931)
    grades = pd.read_csv(TOOLS / "grade_totals.csv")
    goods = grades.assign(total_goods=grades.total - grades.bads).drop(columns="total")
    plain = read(goods, score="pd", class_counts="bads,total_goods")
    assert read(grades, **options)["results"] == plain["results"]
    assert_says(refusal(grades.assign(total=20), **options), "row 2", "less than the 22 positives")
    either = grades.rename(columns={"total": "n"})
    assert "all cases or only the negatives" in refusal(either, score="pd", class_counts="bads,n")


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({"forest": SCORES, "mine": RIVAL}, {}),
        ({"a": POINTS, "forest": SCORES}, {"champion": "a"}),
        ({"a": POINTS, "b": SCORES}, {"champion": "a"}),
        ({"a": RIVAL, "score": SCORES}, {"champion": "a"}),
        ({"credit_score": POINTS, "prob": SCORES}, {"lower_is_positive": "credit_score"}),
    ],
)
def test_two_models_need_no_stop(columns, options):
    assert read({"label": LABELS} | columns, **options)["models"] == [*columns]


def test_every_offered_command_keeps_the_champion():
    table = {"label": LABELS, "a": SCORES, "ours": POINTS, "theirs": POINTS[::-1]}
    assert offered(refusal(table, champion="a")) == [
        ["a", "ours"],
        ["a", "theirs"],
        ["a", "ours", "theirs"],
    ]


def test_the_dataset_may_be_a_usual_word_for_a_role():
    [dataset] = rocreport.evaluate(LABELS, SCORES, dataset="oof").to_dict()["datasets"]
    assert (dataset["name"], dataset["role"]) == ("validation", "validation")
    table = {"label": LABELS, "score": SCORES}
    assert "Use --dataset test" in refusal(table, dataset="oof", role="oof=test")


def test_a_pasted_command_keeps_all_that_was_typed(cli, save):
    save(WEIGHTED)
    save('ignore = ["w"]\ntitle = "From the file"\n', "c.toml")
    typed = ["build", "test=p*.csv", "--min-tpr", "0.99", "--no-margin", "--note", "it's"]
    typed += ["-o", "a b.json", "-o", "a.md", "--gate", "--config", "c.toml", "--quiet"]
    _, ignoring = commands(cli(*typed, "--figures", "f").stderr)
    assert sorted(ignoring) == sorted(
        [*typed, "--figures", "f", "--ignore", "w", "--ignore", "weight"]
    )
    done = cli(*commands(cli(*typed).stderr)[1])
    assert (done.exit_code, done.stdout) == (3, "")
    assert "Stopped by --gate" in done.stderr
    settings = rocreport.load("a b.json").to_dict()["settings"]
    assert (settings["title"], settings["margin"]) == ("From the file", False)


def test_a_pasted_command_works_with_the_data_of_a_config_file(cli, save):
    save(text("label,score,part", "{y},{p},{s}", s=["val"] * 6 + ["test"] * 6), "in/p.csv")
    save('test = "p.csv"\noutput = "r.json"\n', "in/c.toml")
    as_split, ignoring = commands(cli("build", "--config", "in/c.toml").stderr)
    assert ignoring == ["build", "--config", "in/c.toml", "--ignore", "part"]
    assert [cli(*command).exit_code for command in (as_split, ignoring)] == [0, 0]
    save('data = "p.csv"\ndataset = "test"\n', "in/c.toml")
    assert "remove dataset from in/c.toml" in cli("build", "--config", "in/c.toml").stderr


def test_class_counts_keep_the_dates_of_a_workbook_that_counts_from_1904(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.epoch = datetime(1904, 1, 1)
    serial = (datetime(2024, 3, 5) - workbook.epoch).days
    for row in [("pd", "bads", "goods", "day"), (0.1, 2, 20, serial), (0.4, 8, 9, serial + 31)]:
        workbook.active.append(row)
    workbook.save(tmp_path / "b.xlsx")
    options = {"score": "pd", "class_counts": "bads,goods", "date": "day", "period": "month"}
    assert_says(str(read(tmp_path / "b.xlsx", **options)["periods"]), "2024-03", "2024-04")


def test_a_count_of_obligors_is_not_taken_for_the_negatives(tmp_path):
    (tmp_path / "grades.csv").write_text("pd,defaults,obligors\n0.1,2,20\n0.9,14,14\n")
    with pytest.raises(rocreport.RocReportError, match="'obligors' could count all cases"):
        read(tmp_path / "grades.csv", score="pd", class_counts="defaults,obligors")


def test_whole_amounts_with_another_mark_than_the_scores_stop_the_run(tmp_path):
    (tmp_path / "mixed.csv").write_text("label;score;amount\n1;0.9;1.080\n1;0.4;463\n0;0.2;12\n")
    with pytest.raises(rocreport.RocReportError, match=r"'1\.080' could be 1080"):
        read(tmp_path / "mixed.csv", amount="amount", alpha=5)
