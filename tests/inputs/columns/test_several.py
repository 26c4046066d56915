"""Tables with several labels or classes, in a report on one of them. The data is simulated."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from inputs.twelve import assert_says, read, refusal
from sklearn.metrics import roc_auc_score

import rocreport

DATA = Path(__file__).parents[2] / "overview/data"
WIDE, CLASSES = str(DATA / "labels_wide.csv"), str(DATA / "classes.csv")
APART = [str(DATA / "labels_truth.csv"), str(DATA / "labels_scores.csv")]


def aucs(record):
    whole = (m for m in record["measures"] if m["metric"] == "auc")
    return {m["model"]: round(m["estimate"]["value"], 6) for m in whole}


@pytest.mark.parametrize(
    ("data", "given", "says"),
    [
        (WIDE, {}, ["--each-label\n", "--label 'billing'"]),
        (APART, {}, ["--each-label\n", "--label 'billing'"]),
        (APART, {"id": "id"}, ["--each-label\n", "--label 'billing'"]),
        (WIDE, {"score": "login_score"}, ["--label 'login'"]),
        (WIDE, {"label": "billing", "score": "login_score"}, ["judged against 'billing'"]),
        (str(DATA / "labels_nested.jsonl"), {}, ["--each-label"]),
        (str(DATA / "labels_long.csv"), {}, ["one row for each 'topic'", "--each 'topic'"]),
        (CLASSES, {}, ["--each-label\n", "--positive 'cat'"]),
        (
            str(DATA / "classes_top_only.csv"),
            {"positive": "cat", "negative": ["dog", "fox"], "predicted": "pred_label"},
            ["is no class's chance"],
        ),
    ],
)
def test_stops(data, given, says):
    assert_says(refusal(data, **given), *says)


@pytest.mark.parametrize(
    ("data", "given", "expected"),
    [
        (WIDE, {"label": "billing"}, {"billing_score": 0.929397}),
        (APART, {"label": "billing", "id": "id"}, {"labels_scores": 0.929397}),
        (CLASSES, {"positive": "cat"}, {"p_cat": 0.931278}),
        (CLASSES, {"positive": ["fox", "dog"]}, {"p_dog + p_fox": 0.931278}),
    ],
)
def test_one_label_or_class_has_one_model(data, given, expected):
    assert aucs(read(data, **given)) == expected


def test_scores_that_do_not_add_up_are_not_rivals_and_are_not_summed():
    table = pd.read_csv(CLASSES)
    table[["p_cat", "p_dog", "p_fox"]] *= [1, 0.5, 0.25]
    expected = round(roc_auc_score(table["truth"] == "dog", table["p_dog"]), 6)
    assert aucs(read(table, positive="dog")) == {"p_dog": expected}
    assert "do not add up to 1" in refusal(table, positive=["dog", "fox"])


@pytest.mark.parametrize("labels", [np.eye(3), np.arange(3)])
def test_arrays_name_evaluate_each(labels):
    with pytest.raises(rocreport.RocReportError, match="evaluate_each"):
        rocreport.evaluate(labels, np.eye(3) * 0.7 + 0.1, dataset="test")
