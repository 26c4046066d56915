"""A rule of two thresholds."""

from fractions import Fraction
from math import exp, sqrt

import numpy as np
import pytest
from cases import every, one, table
from decision.brute_force import most_assured, tied_scores
from decision.tables import five_scores
from scipy.stats import binomtest, norm
from thresholds.samples import (
    BY_ZONES,
    banner,
    cut_of,
    outcome,
    outcomes,
    report,
    simulated,
    two_sets,
)

from rocreport import RocReportError

FIVE = {"validation": five_scores(), "test": five_scores(extra=7)}
REQUIRED = ["npv >= 90%", "precision >= 80%"]


def advised(found):
    return [
        (r["zone"], r["model"], r["threshold"], r["status"])
        for r in found.to_dict()["recommendations"]
    ]


def best_zones(points, least_tp, most_fp, is_required=False):
    """The TP and FP of a model's two thresholds, by trying them all. None if it lacks one."""
    *points, (positives, negatives) = [point[:2] for point in points[1:]]
    lows, highs = [p for p in points if p[0] >= least_tp], [p for p in points if p[1] <= most_fp]
    if is_required:
        lows = [(tp, fp) for tp, fp in lows if negatives - fp >= 9 * (positives - tp)]
        highs = [(tp, fp) for tp, fp in highs if tp >= 4 * fp]
    if not (lows and any(tp for tp, _ in highs)):
        return None
    return min(lows, key=lambda p: (p[1], -p[0])), min(highs, key=lambda p: (-p[0], p[1]))


@pytest.mark.parametrize("is_required", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_the_search_finds_the_smallest_middle_zone_of_all(seed, is_required):
    rng = np.random.default_rng(seed)
    data = table(a=tied_scores(seed, 20, 30), b=tied_scores(seed + 30, 20, 30))
    data["w"], weight = rng.integers(1, 4, 50), "w" if seed % 2 else None
    tpr, fpr = Fraction(rng.choice(["0.7", "0.9", "1"])), Fraction(rng.choice(["0", "0.1", "0.2"]))
    positives, negatives, _ = outcome(data, "a", -np.inf, weight)
    best = {
        model: best_zones(
            outcomes(data, model, weight), tpr * positives, fpr * negatives, is_required
        )
        for model in "ab"
    }
    # Thresholds that cross leave no case in the middle, however far they cross.
    middles = {model: max(sum(own[0]) - sum(own[1]), 0) for model, own in best.items() if own}
    asked = {"min_tpr": str(tpr), "max_fpr": str(fpr), "require": REQUIRED if is_required else []}
    found = report(population=data, zones=True, weight=weight, **asked)
    if not middles:
        assert found.verdict == "fail"
        return
    [model] = {rule.model for rule in found.recommendations}
    points = tuple(outcome(data, model, cut_of(r), weight)[:2] for r in found.recommendations)
    assert middles[model] == min(middles.values())
    assert {c["verdict"] for c in every(found.to_dict(), "checks", kind="requirement")} == {"met"}
    if middles[model] > 0:
        assert points == best[model]
    else:
        [(tp, fp)] = points
        assert tp >= tpr * positives and fp <= fpr * negatives


@pytest.mark.parametrize("seed", [1, 2, 4, 5, 7, 8])
def test_on_a_sample_the_two_margins_share_the_risk(seed):
    data = table(m=tied_scores(seed, 150, 200))
    misses, alarms = most_assured(150, 0.1, 0.025), most_assured(200, 0.05, 0.025)
    found = report(test=data, **BY_ZONES)
    points = tuple(outcome(data, "m", rule.threshold)[:2] for rule in found.recommendations)
    assert points == best_zones(outcomes(data, "m"), 150 - misses, alarms)
    assert [rule.status for rule in found.recommendations] == ["assured", "assured"]


def test_the_known_answer():
    assert report(**FIVE, min_tpr=0.5, max_fpr=0.05).verdict == "fail"
    found = report(**FIVE, min_tpr=0.5, max_fpr=0.05, zones=True)
    assert advised(found) == [("low", "m", 4, "confirmed"), ("high", "m", 5, "confirmed")]
    middle = one(found.to_dict(), "zones", zone="middle")
    assert (middle["positives"], middle["negatives"]) == (700, 140)
    assert banner(found).startswith(
        "Pass. You can deploy “m” with three zones: clear at score < 4, flag at score ≥ 5,"
    )


def masks_of(data):
    return {
        "low": data["a"] < 0,
        "middle": (data["a"] >= 0) & (data["a"] < 1.5),
        "high": data["a"] >= 1.5,
    }


def ends(estimate):
    return pytest.approx((estimate["value"], estimate["low"], estimate["high"]))


def wilson(count, total):
    return (count / total, *binomtest(count, total).proportion_ci(method="wilson"))


@pytest.mark.parametrize("count", [None, "n"])
def test_the_zones_have_wilson_intervals_and_a_log_interval_for_the_likelihood_ratio(count):
    data = simulated(1)
    record = report(test=data, zones=True, threshold=[0, 1.5], count=count).to_dict()
    times = data["n"] if count else np.ones(900, int)
    positives, negatives = (int(times[data["label"] == side].sum()) for side in (True, False))
    for name, mask in masks_of(data).items():
        zone = one(record, "zones", zone=name)
        p, n = (int(times[mask & (data["label"] == side)].sum()) for side in (True, False))
        assert (zone["positives"], zone["negatives"]) == (p, n)
        assert wilson(p, p + n) == ends(zone["risk"])
        assert wilson(p + n, positives + negatives) == ends(zone["share"])
        ratio = p / positives / (n / negatives)
        reach = exp(norm.ppf(0.975) * sqrt(1 / p - 1 / positives + 1 / n - 1 / negatives))
        assert (ratio, ratio / reach, ratio * reach) == ends(zone["likelihood_ratio"])


@pytest.mark.parametrize(
    "design",
    [{"weight": "w"}, {"weight": "w", "cluster": "patient"}, {"weight": "w", "prevalence": 0.1}],
    ids=str,
)
def test_the_zones_follow_the_design(design):
    data = simulated(1)
    record = report(test=data, zones=True, threshold=[0, 1.5], **design).to_dict()
    label, weights = data["label"], data["w"].copy()
    if share := design.get("prevalence"):
        weights *= np.where(
            label, share / weights[label].sum(), (1 - share) / weights[~label].sum()
        )
    for name, mask in masks_of(data).items():
        zone = one(record, "zones", zone=name)
        risk = np.average(label[mask], weights=weights[mask])
        rates = [np.average(mask[side], weights=weights[side]) for side in (label, ~label)]
        assert (zone["positives"], zone["negatives"]) == (sum(mask & label), sum(mask & ~label))
        assert [
            zone[key]["value"] for key in ("risk", "share", "likelihood_ratio")
        ] == pytest.approx([risk, np.average(mask, weights=weights), rates[0] / rates[1]])
        if not share:
            units = data["patient"] if "cluster" in design else np.arange(900)
            errors = np.bincount(units, weights * mask * (label - risk)) / weights[mask].sum()
            drawn = len(set(units))
            assert zone["risk"]["se"] == pytest.approx(sqrt(drawn / (drawn - 1) * errors @ errors))


def test_the_outer_zones_of_an_audit_have_the_likelihood_ratios_of_their_thresholds():
    data = simulated(1)
    data["w"] = np.where(data["a"] < data["a"][:300].min(), 50.0, 1.0)
    record = report(test=data, zones=True, threshold=[0, 1.5], weight="w").to_dict()
    low, high = sorted(every(record, "operating_points"), key=lambda p: p["point"]["threshold"])
    for name, ratio in (("low", low["lr_negative"]), ("high", high["lr_positive"])):
        zone = one(record, "zones", zone=name)
        assert (ratio["value"], ratio["low"], ratio["high"]) == ends(zone["likelihood_ratio"])


@pytest.mark.parametrize(
    ("thresholds", "statuses", "verdict"),
    [
        ([4, 5], ["confirmed", "confirmed"], "pass"),
        ([3, 4], ["confirmed", "rejected"], "fail"),
        ([4.5, 5], ["rejected", "confirmed"], "fail"),
        ([1, 5], ["rejected", "confirmed"], "fail"),
        ([4, 6], ["confirmed", "rejected"], "fail"),
    ],
)
def test_each_given_threshold_is_judged_on_its_own_target_and_must_flag_some_cases(
    thresholds, statuses, verdict
):
    for targets in (
        {"min_tpr": 0.5, "max_fpr": 0.05},
        {"require": ["tpr >= 0.5", "specificity >= 0.95"]},
    ):
        found = report(test=five_scores(), zones=True, threshold=thresholds[::-1], **targets)
        assert advised(found) == [*zip(("low", "high"), "mm", thresholds, statuses, strict=True)]
        assert found.verdict == verdict


def test_given_zones_with_no_target_get_no_stamp_and_may_be_empty():
    found = report(test=simulated(1, 50), zones=True, threshold=[-9, 9], prevalence=0.1)
    assert found.verdict == "none"
    assert found.table("zones")["positives"] == [0, 50, 0]
    assert found.table("zones")["risk"] == [None, pytest.approx(0.1), None]
    assert "undefined (undefined)" not in found.summary()


def test_one_threshold_in_place_of_zones_is_explained_under_a_caution_too():
    found = report(**FIVE, zones=True, min_tpr=0.3, max_fpr=0.1, watch="auc >= 0.999")
    assert found.verdict == "caution"
    assert "no middle zone is needed" in found.summary()


def test_thresholds_that_cross_give_one():
    found = report(**FIVE, zones=True, min_tpr=0.3, max_fpr=0.1)
    assert advised(found) == [(None, "m", 5, "confirmed")]
    assert "no middle zone is needed" in found.summary()
    assert found.to_dict()["zones"] == []


def test_thresholds_that_cross_make_no_zones_where_the_limits_conflict():
    found = report(**FIVE, zones=True, min_tpr=0.3, max_fpr=0.5, max_flagged=0.0001)
    assert advised(found) == [(None, "m", 5, "rejected")]


@pytest.mark.parametrize(
    ("targets", "sound", "card"),
    [
        ({"min_tpr": 0.5, "max_fpr": 0.001}, "min_tpr", "“m” at score < 4"),
        ({"min_tpr": 0.99, "max_fpr": 0.05}, "max_fpr", "“m” at score ≥ 5"),
    ],
)
def test_a_threshold_that_flags_all_or_none_takes_the_other_with_it(targets, sound, card):
    found = report(**FIVE, zones=True, **targets)
    assert found.verdict == "fail"
    assert card in found.summary()
    with pytest.raises(RocReportError, match="The other threshold of these zones fails"):
        found.rule(**{sound: targets[sound]})


def test_each_rule_is_found_by_its_target_and_the_two_sort_the_cases():
    sets = two_sets()
    found = report(**sets, **BY_ZONES)
    with pytest.raises(RocReportError, match=r"rule\(min_tpr=0.9\) or rule\(max_fpr=0.05\)"):
        found.rule()
    rules = [found.rule(min_tpr=0.9), found.rule(max_fpr=0.05)]
    assert rules == found.recommendations
    zone = sum(rule.predict(sets["test"]["a"][:300]).astype(int) for rule in rules)
    assert np.bincount(zone).tolist() == found.table("zones")["positives"]


@pytest.mark.parametrize("given", [[], ["a=-0.5", "a=2"]], ids=["searched", "given"])
@pytest.mark.parametrize(("shift", "winner"), [(1.2, "a"), (2.2, "b")])
def test_a_champion_gives_way_only_to_a_model_that_clearly_beats_it(shift, winner, given):
    found = report(**two_sets(a=1.3, b=shift), **BY_ZONES, champion="a", threshold=given)
    assert [rule[:2] for rule in advised(found)] == [("low", winner), ("high", winner)]
    assert (
        "Do not deploy the challenger “b”" if winner == "a" else "so we recommend it instead"
    ) in found.summary()
    assert ([rule.source for rule in found.recommendations] == ["given"] * 2) == (
        bool(given) and winner == "a"
    )


def test_with_no_judge_the_zones_of_the_champion_stay_beside_those_of_its_challenger():
    found = report(
        test=simulated(2, a=1.3, b=2.2), **BY_ZONES, champion="a", threshold=["a=-0.5", "a=2"]
    )
    assert [rule[:2] for rule in advised(found)] == [(z, m) for m in "ab" for z in ("low", "high")]
    for rule in found.recommendations[::2]:
        assert f"Clear (score < {rule.threshold:g})" in found.summary()


def test_a_group_in_which_one_threshold_clearly_fails_holds_the_pass_back():
    data = simulated(1, 600)
    data["a"] = data["a"] - 2 * (data["label"] & (np.arange(1800) < 40))
    data["group"] = np.where(np.arange(1800) % 600 < 40, "x", "y")
    asked = {"test": data, "zones": True, "threshold": [0, 2], "min_tpr": 0.85, "max_fpr": 0.05}
    assert report(**asked).verdict == "pass"
    assert report(**asked, by="group").to_dict()["verdict"]["reasons"] == ["subgroup_below_target"]


@pytest.mark.parametrize(
    ("limit", "threshold"), [("tpr >= 0.8 in each period", 0), ("fpr <= 0.1 in each period", 2)]
)
def test_a_limit_in_each_period_is_held_against_its_own_threshold(limit, threshold):
    found = report(
        test=simulated(1), zones=True, threshold=[0, 2], date="day", period="month", require=limit
    )
    checks = every(found.to_dict(), "checks", limit=limit)
    assert [check["threshold"] for check in checks] == [threshold] * 4
    assert found.verdict == "pass"


@pytest.mark.parametrize(
    "roles", [["train"], ["validation", "test"], ["train", "test"]], ids="+".join
)
def test_zones_do_not_pass_on_cases_that_were_seen_before(roles):
    assert report(**dict.fromkeys(roles, simulated(1)), **BY_ZONES).verdict == "caution"


@pytest.mark.parametrize("again", [{}, {"zones": True}], ids=str)
@pytest.mark.parametrize("max_fpr", [0.05, 0.1], ids=["two", "one"])
def test_a_previous_report_supplies_its_thresholds_each_with_its_target(max_fpr, again, tmp_path):
    first = report(**FIVE, zones=True, min_tpr=0.5, max_fpr=max_fpr)
    first.save(path := tmp_path / "first.json")
    later = report(test=five_scores(extra=20), previous=path, **again)
    assert advised(later) == advised(first)
    assert later.verdict == "pass"
    drifted = five_scores()
    drifted["m"][2000:2200] = 5
    assert report(test=drifted, previous=path, **again).verdict == "fail"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "needs two thresholds. Give both"),
        ({"min_tpr": 0.9}, "needs two thresholds. Give both"),
        ({"threshold": 1}, "'a' has 1"),
        ({"threshold": [1, 1.0]}, "'a' has 1"),
        ({"threshold": [0, 1, 2]}, "'a' has 3"),
        ({"threshold": [0, 1], "min_tpr": 0.9}, "a target of its own"),
        ({"threshold": [0, 1], "require": "precision >= 0.5"}, "a target of its own"),
        ({"min_tpr": [0.8, 0.9], "max_fpr": 0.1}, "once"),
        (BY_ZONES | {"alpha": 1}, "Run them separately"),
        (BY_ZONES | {"youden": True}, "Run them separately"),
        (BY_ZONES | {"amount": "amount"}, "Run them separately"),
    ],
)
def test_options_that_make_no_zones_are_refused(options, message):
    with pytest.raises(RocReportError, match=message):
        report(test=simulated(1, 20), **{"zones": True} | options)
