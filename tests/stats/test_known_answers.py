"""Small cases whose answers are known, each a kind of fault that ROC tools have had."""

from itertools import permutations

import numpy as np
import pytest
from cases import codes, fp_tp, one, record, single, table

import rocreport


def point(found, criterion):
    return one(found, "operating_points", criterion=criterion)["point"]


def test_ties_are_one_step_in_any_row_order():
    rows = [(1, 0.8), (1, 0.4), (1, 0.4), (0, 0.4), (0, 0.4), (0, 0.1)]
    for order in sorted(set(permutations(rows)))[::9]:
        label, scores = zip(*order, strict=True)
        result = one(record({"label": label, "m": scores}), "results")
        assert (result["auc"]["value"], len(result["curve"]["tp"])) == (7 / 9, 4)


def test_cost_never_cuts_inside_a_tie():
    chosen = one(single([0.7, 0.3], [0.7, 0.3], alpha=1), "operating_points")
    assert (chosen["point"]["rule"], chosen["cost"]["value"]) == ("flag_none", 2 / 4)


def test_tied_optima_take_fewest_false_positives_and_say_so():
    found = single([0.9, 0.5], [0.7, 0.1], alpha=1)
    chosen = one(found, "operating_points")
    assert (chosen["point"]["threshold"], chosen["tied_with"]["threshold"]) == (0.9, 0.5)
    assert chosen["cost"]["value"] == 1 / 4
    assert "cost_tie" in codes(found)


def test_flag_none_is_said_in_words():
    report = rocreport.evaluate(test=table(m=([0.4], [1.0, 0.9])), score="m", alpha=1)
    assert point(report.to_dict(), "alpha")["rule"] == "flag_none"
    assert "flagging none" in report.summary()
    assert "below_chance" in codes(report.to_dict())


def test_min_tpr_takes_free_true_positives():
    chosen = point(single([0.9, 0.8], [0.1], min_tpr=0.5), "min_tpr")
    assert (chosen["threshold"], chosen["tp"], chosen["fp"]) == (0.8, 2, 0)


@pytest.mark.parametrize(
    ("flagged", "unflagged", "threshold"),
    [
        (0.61237, 0.61231, 0.61237),
        (0.61237, 0.2, 0.6123),
        (-0.61237, -0.9, -0.6124),
        (123456.7, 5, 123400),
        (0.25000000000000006, 0.25, 0.25000000000000006),
    ],
)
def test_threshold_is_the_shortest_that_keeps_the_counts(flagged, unflagged, threshold):
    found = single([flagged, 1e6], [unflagged, -1], min_tpr=1)
    assert (point(found, "min_tpr")["threshold"], point(found, "min_tpr")["fp"]) == (threshold, 0)
    assert one(found, "results")["auc"]["value"] == 1


def test_lower_is_positive_rounds_the_other_way():
    chosen = point(single([0.61237], [0.9], min_tpr=1, lower_is_positive="m"), "min_tpr")
    assert (chosen["rule"], chosen["threshold"]) == ("at_most", 0.6124)


def test_float32_is_compared_in_its_own_precision():
    found = single(*np.float32([[0.7, 0.9], [0.1, 0.2]]), threshold=0.7, min_tpr=1)
    assert point(found, "threshold")["tp"] == 2
    assert point(found, "min_tpr")["threshold"] == 0.7


def test_large_scores_are_not_squashed():
    assert one(single([45, 60], [40, 50]), "results")["auc"]["value"] == 3 / 4


def test_grid_is_built_in_decimals():
    grid = one(single([0.3, 0.6, 0.7], [0.1], grid="0:1:0.1"), "results")["grid"]
    tp = {row["threshold"]: row["tp"] for row in grid}
    assert (tp[0.3], tp[0.6], tp[0.7]) == (3, 2, 1)


def test_default_grid_falls_among_tiny_scores():
    result = one(single([0.0004, 0.0003], [0.0002, 0.0001]), "results")
    thresholds = [row["threshold"] for row in result["grid"][1:-1]]
    assert result["auc"]["value"] == 1
    assert sum(0.0001 <= t <= 0.0004 for t in thresholds) >= 11
    assert 0.5 in thresholds


@pytest.mark.parametrize("scale", [1e-9, 1, 37, 1e12])
def test_default_grid_is_short_and_has_zero_for_signed_scores(scale):
    scores = scale * np.random.default_rng(0).normal(size=(2, 300))
    thresholds = [row["threshold"] for row in one(single(*scores), "results")["grid"][1:-1]]
    assert 11 <= len(thresholds) <= 21
    assert 0 in thresholds


def test_undefined_is_not_zero():
    found = single([0.6], [0.2], threshold=0.9)
    assert one(found, "operating_points")["precision"]["value"] is None
    auc = one(found, "results")["auc"]
    assert (auc["low"], auc["high"], auc["reason"]) == (None, None, "single_case")


def test_constant_scores():
    result = one(single([0.3], [0.3] * 4), "results")
    assert (result["auc"]["value"], result["average_precision"]) == (1 / 2, 1 / 5)


def test_partial_auc_interpolates_inside_a_tie():
    [partial] = one(single([0.9, 0.5], [0.5, 0.1], min_tpr=0.75), "results")["partial_aucs"]
    assert (partial["raw"], partial["mcclish"]) == (5 / 32, 11 / 14)


def test_variance_as_rows_and_as_counts():
    counted = table(m=([0.8, 0.3], [0.5, 0.1]))
    rows = {name: np.repeat(column, 50_000) for name, column in counted.items()}
    for found in (record(rows), record(counted | {"n": [50_000] * 4}, count="n")):
        auc = one(found, "results")["auc"]
        assert auc["value"] == 3 / 4
        assert auc["se"] ** 2 == pytest.approx(1 / 799_992, rel=1e-14)


def test_a_count_of_zero_is_no_threshold():
    found = record(table(m=([0.7, 0.3], [0.95, 0.5])) | {"n": [1, 2, 0, 1]}, count="n")
    result = one(found, "results")
    assert result["auc"]["value"] == 1 / 3
    assert result["curve"]["threshold"] == [None, 0.7, 0.5, None]


def test_targets_are_exact_decimals():
    scores = np.arange(100.0)
    assert point(single(scores, scores - 0.5, min_tpr=0.55), "min_tpr")["tp"] == 55


def test_a_model_under_the_diagonal_is_not_flipped():
    a, b = ([0.9, 0.8, 0.4], [0.5, 0.2, 0.1]), ([0.1, 0.2, 0.6], [0.5, 0.7, 0.9])
    found = record(table(A=a, B=b), min_tpr=0.6)
    assert [result["auc"]["value"] for result in found["results"]] == [8 / 9, 1 / 9]
    difference = one(found, "comparisons", metric="auc")["difference"]
    assert difference["value"] / difference["se"] == pytest.approx(2.474874, abs=5e-7)
    [offer] = one(found, "results", model="B")["reversed_rules"]
    assert (offer["point"]["rule"], offer["point"]["threshold"]) == ("at_most", 0.2)
    assert fp_tp(offer["point"]) == (0, 2)
    assert "--lower-is-positive B" in one(found, "findings", code="below_chance")["text"]


def test_one_class_is_an_error_for_a_dataset_and_undefined_for_a_subgroup():
    with pytest.raises(rocreport.RocReportError, match="no negatives"):
        single([0.2, 0.7], [])
    found = record(table(m=([0.2, 0.7, 0.5], [0.1])) | {"group": list("aabb")}, by="group", alpha=1)
    lone = {"column": "group", "value": "a"}
    assert one(found, "results", subgroup=lone)["auc"]["value"] is None
    assert one(found, "operating_points", subgroup=lone)["fpr"]["value"] is None
