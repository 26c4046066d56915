"""Limits of different kinds make one rule."""

from fractions import Fraction
from itertools import combinations

import oracles
import pytest
from cases import report, table
from decision.brute_force import most_assured, tied_scores
from decision.tables import five_scores, only_rule, sound

import rocreport

LIMITS = {
    "min_tpr": Fraction(6, 10),
    "max_fpr": Fraction(2, 10),
    "min_precision": Fraction(3, 4),
    "max_flagged": Fraction(4, 10),
}
KINDS = [kinds for size in (2, 3, 4) for kinds in combinations(LIMITS, size)]


def keeps_to(kind, limit, point, size):
    (fp, tp), (negatives, positives) = point, size
    return {
        "min_tpr": tp >= limit * positives,
        "max_fpr": fp <= limit * negatives,
        "min_precision": tp >= limit * (tp + fp),
        "max_flagged": tp + fp <= limit * (positives + negatives),
    }[kind]


def best(kind, points):
    return min(points, key=lambda p: (p[0], -p[1]) if kind == "min_tpr" else (-p[1], p[0]))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kinds", KINDS, ids="+".join)
def test_the_first_limit_chooses_among_the_rules_that_satisfy_all(kinds, seed):
    scores, limits = tied_scores(seed), {kind: LIMITS[kind] for kind in kinds}
    points = oracles.roc(*scores)
    allowed = [p for p in points[1:-1] if all(keeps_to(*x, p, points[-1]) for x in limits.items())]
    rule = only_rule(report(population=table(m=scores), **limits))
    own = getattr(oracles, kinds[0])(points, limits[kinds[0]])
    assert oracles.applied(*scores, rule) == (best(kinds[0], allowed) if allowed else own)
    assert rule["status"] == ("confirmed" if allowed else "rejected")
    assert rule["limits_conflict"] == (not allowed)
    assert tuple(each["criterion"] for each in rule["requirements"]) == kinds


@pytest.mark.parametrize("max_fpr", [0.1, 0.2, 0.4])
@pytest.mark.parametrize("seed", range(3))
def test_two_limits_are_assured_only_if_each_has_its_share_of_the_margin(seed, max_fpr):
    scores = tied_scores(seed)
    misses, alarms = most_assured(80, 0.4, 0.025), most_assured(120, max_fpr, 0.025)
    safe = [(fp, tp) for fp, tp in oracles.roc(*scores) if fp <= alarms and 80 - tp <= misses]
    rule = only_rule(report(table(m=scores), min_tpr=0.6, max_fpr=max_fpr))
    assert (rule["status"] == "assured") == bool(safe)
    if safe:
        assert oracles.applied(*scores, rule) == best("min_tpr", safe)


def test_limits_that_no_threshold_meets_fail():
    found = report(validation=five_scores(), test=five_scores(3), min_tpr=0.5, max_fpr=0.05)
    rule = only_rule(found)
    assert (rule["threshold"], rule["status"], found.verdict) == (4, "rejected", "fail")
    assert "no threshold meets" in found.summary()
    with pytest.raises(rocreport.RocReportError):
        found.rule(min_tpr=0.5)


def test_the_rule_is_found_under_any_of_its_limits():
    found = report(validation=five_scores(), test=five_scores(3), min_tpr=0.5, max_fpr=0.1)
    rules = found.rule(), found.rule(min_tpr=0.5), found.rule(max_fpr=0.1)
    assert [(rule.threshold, rule.status) for rule in rules] == [(4, "confirmed")] * 3


def test_the_model_that_meets_every_limit_is_picked():
    # At the required TPR `coarse` has no false alarm, but it flags too many cases.
    coarse = [1] * 90 + [0] * 10, [0] * 100
    fine = [1] * 55 + [0] * 45, [1] * 5 + [0] * 95
    found = report(population=table(coarse=coarse, fine=fine), min_tpr=0.5, max_flagged=0.35)
    assert (only_rule(found)["model"], found.verdict) == ("fine", "pass")


def test_repeated_values_of_a_kind_stay_alternatives():
    rules = report(sound(0), min_tpr=[0.8, 0.9]).to_dict()["recommendations"]
    assert [[each["target"] for each in r["requirements"]] for r in rules] == [[0.8], [0.9]]


@pytest.mark.parametrize("cost", [{"alpha": 1}, {"youden": True}])
def test_a_cost_stays_its_own_question_and_says_which_limit_it_breaks(cost):
    found = report(validation=sound(0), test=sound(1), min_tpr=0.95, **cost)
    rules = {rule["criterion"]: rule for rule in found.to_dict()["recommendations"]}
    assert rules.pop("min_tpr")["breaks"] == []
    assert [r["breaks"] for r in rules.values()] == [[{"criterion": "min_tpr", "target": 0.95}]]
    assert "does not meet" in found.summary()
