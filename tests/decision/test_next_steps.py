"""The fallback threshold and the cases needed, for a rule that is not yet proven."""

from math import ceil, sqrt

import numpy as np
import oracles
import pytest
from cases import caught, report, stacked, table
from decision.brute_force import most_assured, tied_scores
from decision.tables import book, only_rule, sound
from scipy.stats import norm

import rocreport


def needed(rate, target, confidence=0.95):
    spread = norm.ppf((1 + confidence) / 2) * sqrt(target * (1 - target))
    return ceil(((spread + norm.ppf(0.8) * sqrt(rate * (1 - rate))) / (rate - target)) ** 2)


def test_a_rule_that_catches_96_of_105_needs_212_positives():
    found = report(caught(96, 105), threshold=0.5, min_tpr=0.85)
    rule = only_rule(found)
    assert (rule["status"], found.verdict) == ("unconfirmed", "caution")
    assert rule["cases_needed"] == {"positives": 212, "negatives": None}
    assert "212 positives" in found.summary()


@pytest.mark.parametrize("confidence", [0.9, 0.95, 0.99])
def test_each_rate_needs_cases_of_its_own_class(confidence):
    limits = {"min_tpr": 0.85, "max_fpr": 0.28, "confidence": confidence}
    assert only_rule(report(caught(175), threshold=0.5, **limits))["cases_needed"] == {
        "positives": needed(0.875, 0.85, confidence),
        "negatives": needed(0.25, 0.28, confidence),
    }


@pytest.mark.parametrize("tp", [166, 170])
def test_no_number_of_cases_helps_an_estimate_that_is_not_above_its_target(tp):
    found = report(caught(tp), threshold=0.5, min_tpr=0.85)
    assert (only_rule(found)["status"], only_rule(found)["cases_needed"]) == ("unconfirmed", None)
    assert ("unlikely to confirm" in found.summary()) == (tp < 170)


def test_a_confirmed_rule_needs_nothing_more():
    rule = only_rule(book(validation="development", test="doubled", threshold=0.04, min_tpr=0.6))
    assert (rule["status"], rule["cases_needed"], rule["fallback"]) == ("confirmed", None, None)


def on_judges(judges, **options):
    data = stacked(**{f"site{i}": ("test", table(m=scores)) for i, scores in enumerate(judges)})
    return only_rule(rocreport.evaluate(**data, **options))


@pytest.mark.parametrize("judges", [1, 2])
@pytest.mark.parametrize("seed", range(3))
def test_the_fallback_for_tpr_is_the_nearest_that_every_judge_assures(seed, judges):
    sets = [tied_scores(seed + 30 * i) for i in range(judges)]
    rule = on_judges(sets, threshold=2.5, min_tpr=0.8)
    due = min(sorted(positives)[most_assured(80, 0.2, 0.05)] for positives, _ in sets)
    assert (rule["threshold"], rule["status"]) == (2.5, "rejected")
    for scores, measured in zip(sets, rule["fallback"]["measured"], strict=True):
        point = measured["point"]
        assert oracles.applied(*scores, rule["fallback"]) == (point["fp"], point["tp"])
        assert point["tp"] == oracles.counts(*scores, due)[1]
    assert rule["fallback"]["threshold"] <= due


@pytest.mark.parametrize("judges", [1, 2])
@pytest.mark.parametrize("seed", range(3))
def test_the_fallback_for_fpr_is_the_nearest_that_every_judge_assures(seed, judges):
    sets = [tied_scores(seed + 30 * i) for i in range(judges)]
    fallback = on_judges(sets, threshold=-0.5, max_fpr=0.2)["fallback"]
    above = max(sorted(negatives)[-1 - most_assured(120, 0.2, 0.05)] for _, negatives in sets)
    assert fallback["threshold"] > above
    for scores in sets:
        assert oracles.applied(*scores, fallback)[1] == sum(score > above for score in scores[0])


def test_the_fallback_after_a_shift_is_an_alternative_and_replaces_nothing():
    shifted = sound(1) | {"m": sound(1)["m"] - 1}
    found = report(validation=sound(0), test=shifted, min_tpr=0.9)
    rule = only_rule(found)
    assert rule["threshold"] == only_rule(report(sound(0), min_tpr=0.9))["threshold"]
    assert rule["fallback"]["threshold"] < rule["threshold"]
    assert (rule["status"], found.verdict) == ("rejected", "fail")
    assert "Another choice is" in found.summary()


@pytest.mark.parametrize(
    ("positives", "limits"),
    [(300, {"min_tpr": 0.9, "max_fpr": 0.5}), (300, {"alpha": 0.01}), (20, {"min_tpr": 0.9})],
)
def test_no_fallback_without_one_rate_and_enough_cases(positives, limits):
    rule = only_rule(report(sound(0, positives), threshold=2.5, **limits))
    assert (rule["status"], rule["fallback"]) == ("rejected", None)


def test_the_cases_needed_allow_for_a_rate_that_varies_less_than_its_interval_says():
    """The 30 false alarms have light weights, so the FPR is surer than Kish's count of cases."""
    weights = np.r_[np.ones(300), np.ones(130), np.full(50, 5)]
    data = table(m=(np.full(300, 0.9), np.r_[np.full(30, 0.9), np.full(150, 0.1)]))
    found = report(data | {"w": weights}, weight="w", threshold=0.5, max_fpr=0.1)
    negatives, flagged = weights[300:], np.arange(180) < 30
    rate, kish = 30 / 380, negatives.sum() ** 2 / (negatives**2).sum()
    variance = 480 / 479 * ((negatives * (flagged - rate)) ** 2).sum() / 380**2
    spread = norm.ppf(0.975) * sqrt(0.1 * 0.9) + norm.ppf(0.8) * sqrt(variance * kish)
    asked = found.to_dict()["recommendations"][0]["cases_needed"]["negatives"]
    assert asked == pytest.approx((spread / (0.1 - rate)) ** 2, rel=0.03)
    assert asked < 0.85 * needed(rate, 0.1)
