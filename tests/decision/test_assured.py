"""The status `assured`, and the margins that it rests on, against brute force."""

import re
from fractions import Fraction

import numpy as np
import oracles
import pytest
from cases import binormal, codes, fp_tp, one, report, table
from decision.brute_force import clearly_precise, most_assured, tied_scores
from decision.tables import only_rule, sound


def test_a_lone_test_set_assures_a_rule():
    found = report(sound(0), min_tpr=0.9)
    assert (only_rule(found)["status"], found.verdict) == ("assured", "pass")
    assert one(found.to_dict(), "findings", code="rule_unconfirmed")["level"] == "info"
    assert "new cases are like" in found.summary()


def test_a_lone_test_set_with_no_criterion_has_no_verdict_to_show():
    found = report(sound(0))
    assert found.verdict == "none"
    assert not re.search(r"^(Pass|Caution|Fail|Assured|Confirmed)\b", found.summary(), re.M)


@pytest.mark.parametrize(("asked", "verdict"), [({}, "none"), ({"min_tpr": 0.8}, "pass")])
def test_a_given_threshold_is_confirmed_only_against_a_requirement(asked, verdict):
    found = report(sound(0), threshold=0, **asked)
    assert only_rule(found)["status"] == ("confirmed" if asked else "untested")
    assert found.verdict == verdict


def test_a_sound_searched_rule_is_mostly_confirmed_or_assured():
    def status(seed):
        validation, test = sound([seed, 0], 100), sound([seed, 1], 100)
        return only_rule(report(validation=validation, test=test, min_tpr=0.9))["status"]

    statuses = [status(seed) for seed in range(20)]
    assert statuses.count("confirmed") + statuses.count("assured") >= 0.85 * len(statuses)
    assert "assured" in statuses


def test_a_margin_does_not_assure_a_rule_whose_judge_s_estimate_misses():
    threshold = only_rule(report(sound(0), min_tpr=0.9))["threshold"]
    test = table(m=([threshold + 1] * 89 + [threshold - 1] * 11, [threshold - 2] * 100))
    rule = only_rule(report(validation=sound(0), test=test, min_tpr=0.9))
    assert (rule["threshold"], rule["status"]) == (threshold, "unconfirmed")


def test_an_assured_card_quotes_only_the_assured_threshold_s_counts():
    validation, test = sound(0), sound(1)
    found = report(validation=validation, test=test | {"m": test["m"] - 0.3}, min_tpr=0.9)
    rule = only_rule(found)
    caught = sum(test["m"][:300] - 0.3 >= rule["threshold"])
    assert rule["source"] == "assured"
    assert set(re.findall(r"(\d+)\sof\s300", found.summary())) == {str(caught)}


def test_a_margin_that_would_flag_no_case_ranks_last_or_leaves_the_plain_rule():
    # Simulated grades: the top one alone has too many negatives to assure an FPR of 10%.
    grades = np.arange(1, 6)
    grade = np.repeat(grades, [2, 12, 1, 8, 18]), np.repeat(grades, [37, 20, 3, 8, 4])
    marker = np.repeat(grades, [9, 10, 9, 8, 5]) / 10, np.repeat(grades, [30, 20, 10, 10, 2]) / 10
    beside = only_rule(report(table(grade=grade, marker=marker), max_fpr=0.1))
    assert (beside["model"], beside["threshold"], beside["source"]) == ("marker", 0.5, "assured")
    found = report(table(grade=grade), max_fpr=0.1)
    rule = only_rule(found)
    assert (rule["model"], rule["threshold"], rule["source"]) == ("grade", 5, "plain")
    assert "assurance_unavailable" in codes(found.to_dict())
    assert "flagging none" not in found.summary()


def test_precision_has_no_margin_that_assures():
    assert only_rule(report(sound(0), min_precision=0.7))["status"] == "untested"


def test_models_share_the_risk():
    data = binormal(0, 300, 600, a=2, b=0, c=0)
    alone, picked = (only_rule(report(data, score=s, min_tpr=0.9)) for s in ("a", ["a", "b", "c"]))
    assert picked["threshold"] < alone["threshold"]


@pytest.mark.parametrize("seed", range(8))
def test_the_margin_for_the_share_flagged(seed):
    scores, limit = tied_scores(seed), Fraction(2 + seed % 4, 10)
    found, points = report(table(m=scores), max_flagged=limit), oracles.roc(*scores)
    most, rule = most_assured(sum(points[-1]), limit, 0.05), only_rule(found)
    flagged = max(sum(point) for point in points if sum(point) <= most)
    plain = one(found.to_dict(), "operating_points", criterion="max_flagged")["point"]
    assert fp_tp(plain) == oracles.max_flagged(points, limit)
    assert rule["source"] == ("assured" if flagged else "plain")
    expected = oracles.max_flagged(points, Fraction(most, sum(points[-1])))
    assert oracles.applied(*scores, rule)[1] == (expected[1] if flagged else plain["tp"])
    assert sum(oracles.applied(*scores, rule)) <= (flagged or sum(fp_tp(plain)))


@pytest.mark.parametrize("seed", range(8))
def test_the_most_caught_among_rules_that_clearly_meet_a_precision(seed):
    scores, limit = tied_scores(seed), Fraction(6 + seed % 4, 10)
    found, points = report(table(m=scores), min_precision=limit), oracles.roc(*scores)
    plain = oracles.min_precision(points, limit)
    clear = [point for point in points[1:-1] if clearly_precise(point, limit)]
    expected = min(clear, key=lambda point: (-point[1], point[0]), default=plain)
    assert oracles.applied(*scores, only_rule(found)) == expected
    kept = one(found.to_dict(), "operating_points", criterion="min_precision")
    assert fp_tp(kept["point"]) == plain
