"""Data that looks like a fair test and is not, and data that is one after all."""

import numpy as np
import pytest
from cases import binormal, codes, one, report

import rocreport

SOUND = binormal(0, 300, 3000, m=2.5)
FOLDED = SOUND | {"fold": np.arange(3300) % 5}


@pytest.mark.parametrize(
    "data", [{"validation": {"oof": SOUND}}, {"validation": FOLDED}, {"test": FOLDED}]
)
@pytest.mark.parametrize("rule", [{}, {"threshold": 2.6}])
def test_out_of_fold_predictions_alone_prove_no_rule(data, rule):
    found = rocreport.evaluate(**data, label="label", score="m", max_fpr=0.02, **rule)
    assert (found.verdict, found.rule().status) == ("caution", "untested")
    assert "out-of-fold" in found.summary()


def test_out_of_fold_predictions_can_choose_for_a_test_set_and_show_an_auc():
    tested = report(validation=FOLDED, test=binormal(1, 300, 3000, m=2.5), score="m", max_fpr=0.02)
    assert tested.verdict == report(FOLDED, score="m", require="auc >= 0.9").verdict == "pass"


def test_a_single_fold_is_an_ordinary_dataset():
    assert report(SOUND | {"fold": np.full(3300, 4)}, score="m", max_fpr=0.02).verdict == "pass"


@pytest.mark.parametrize(("labelled", "verdict"), [(0.2, "caution"), (0.97, "pass")])
def test_labels_that_are_missing_for_the_low_scores_give_a_caution(labelled, verdict):
    is_labelled = SOUND["m"] >= np.quantile(SOUND["m"], 1 - labelled)
    table = SOUND | {"label": np.where(is_labelled, SOUND["label"], np.nan)}
    assert report(table, drop_missing=True, min_tpr=0.8).verdict == verdict


@pytest.mark.parametrize(
    ("month", "level", "verdict"), [("2026-02", "info", "pass"), ("2026-01", "warning", "caution")]
)
def test_customers_who_return_later_are_only_a_note(month, level, verdict):
    def visits(seed, when):
        days = [f"{when}-{day:02}" for day in 1 + np.arange(3300) % 28]
        return binormal(seed, 300, 3000, m=2.5) | {"customer": np.arange(3300) + 500, "day": days}

    data = {"validation": visits(2, "2026-01"), "test": visits(3, month)}
    found = report(**data, score="m", cluster="customer", date="day", period="month", min_tpr=0.7)
    assert "cases_overlap" in codes(record := found.to_dict())
    assert (one(record, "findings", code="cases_overlap")["level"], found.verdict) == (
        level,
        verdict,
    )
