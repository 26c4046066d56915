"""Choosing on one dataset, judging on another, and the findings that follow."""

import numpy as np
import oracles
import pytest
from cases import binormal, caught, codes, every, fp_tp, one, record

import rocreport

CROSSING = {"wide": (3.0, 2.2), "narrow": (1.2, 0.4)}


def frozen(found, criterion="min_tpr", **where):
    return one(
        found,
        "operating_points",
        criterion=criterion,
        chosen_on="validation",
        measured_on="test",
        **where,
    )


def test_a_frozen_rule_is_applied_unchanged():
    validation, test = binormal(0, 200, 400, m=1.5), binormal(1, 150, 300, m=1.5)
    found = record(validation=validation, test=test, min_tpr=0.9, max_fpr=0.1, alpha=0.5)
    for criterion in ("min_tpr", "joint_tpr", "max_fpr", "alpha"):
        own = one(found, "operating_points", criterion=criterion, measured_on="validation")
        point = frozen(found, criterion)["point"]
        assert point["threshold"] == own["point"]["threshold"]
        assert fp_tp(point) == oracles.applied(test["m"][:150], test["m"][150:], point)
        assert own["verdict"] is None
        assert (
            one(found, "operating_points", criterion=criterion, chosen_on="test")["verdict"] is None
        )
    assert "chosen_on_same_data" not in codes(found)


@pytest.mark.parametrize(
    ("roles", "chooser", "warnings"),
    [
        (["train", "validation", "test"], "validation", set()),
        (["train", "test"], None, {"chosen_on_same_data"}),
        (["train", "validation"], "validation", {"chosen_on_same_data"}),
        (["test", "population"], None, {"chosen_on_same_data"}),
        (["population"], None, set()),
        (["train"], "train", {"chosen_on_same_data", "train_only"}),
    ],
)
def test_which_dataset_chooses(roles, chooser, warnings):
    found = record(**{role: binormal(seed, 50, 50, m=1) for seed, role in enumerate(roles)})
    assert found["settings"]["choose_on"] == chooser
    assert codes(found) & {"chosen_on_same_data", "train_only"} == warnings


@pytest.mark.parametrize(
    ("tp", "verdict", "code"),
    [
        (189, "met", None),
        (188, "inconclusive", "target_inconclusive"),
        (172, "inconclusive", "target_inconclusive"),
        (171, "not_met", "target_not_met"),
    ],
)
def test_verdicts_follow_the_whole_interval(tp, verdict, code):
    found = record(caught(tp), threshold=0.5, min_tpr=0.9)
    assert one(found, "operating_points", criterion="threshold")["verdict"] == verdict
    assert codes(found) & {"target_inconclusive", "target_not_met"} == {code} - {None}


@pytest.mark.parametrize(("tp", "verdict"), [(180, "met"), (179, "not_met")])
def test_a_census_has_exact_verdicts_and_no_intervals(tp, verdict):
    data = caught(tp)
    found = record(
        population=data | {"other": data["m"][::-1]},
        threshold=0.5,
        min_tpr=0.9,
        alpha=1,
        prevalence=0.1,
    )
    point = one(found, "operating_points", criterion="threshold", model="m")
    # At this prevalence the rule costs 0.235, and flagging none costs 0.1.
    assert {each["criterion"]: each["verdict"] for each in point["target_verdicts"]} == {
        "min_tpr": verdict,
        "alpha": "not_met",
    }

    def estimates(value):
        if isinstance(value, dict) and "se" in value:
            yield value
        for inner in (
            value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
        ):
            yield from estimates(inner)

    assert {(e["se"], e["low"], e["high"]) for e in estimates(found)} == {(None, None, None)}
    assert {comparison["p"] for comparison in found["comparisons"]} == {None}


def test_reversal_says_whether_it_is_beyond_noise():
    large = one(
        record(binormal(0, 2000, 4000, **CROSSING), min_tpr=0.95),
        "findings",
        code="ranking_reversal",
    )
    assert (large["level"], "too large to be luck" in large["text"]) == ("warning", True)
    few = binormal(0, 100, 200, wide=(2.2, 1.5), narrow=(1.4, 0.8))
    small = one(record(few, min_tpr=0.95, margin=False), "findings", code="ranking_reversal")
    assert (small["level"], "small enough to be luck" in small["text"]) == ("info", True)
    assert "ranking_reversal" not in codes(record(binormal(0, 500, 500, a=2.5, b=1)))


@pytest.mark.parametrize(("kind", "target"), [("min_tpr", 0.95), ("max_fpr", 0.6)])
def test_the_crossing_is_where_the_lead_changes(kind, target):
    data = binormal(0, 100, 100, **CROSSING)
    ranking = one(record(data, **{kind: target}), "rankings")
    wide, narrow = (oracles.roc(data[m][:100], data[m][100:]) for m in CROSSING)

    def ahead(hundredths):
        a, b = (
            getattr(oracles, kind)(curve, oracles.Fraction(hundredths, 100))
            for curve in (narrow, wide)
        )
        return a[0] < b[0] if kind == "min_tpr" else a[1] > b[1]

    low, high = (
        round(100 * ranking[end]) + (kind == "min_tpr") for end in ("leads_from", "leads_to")
    )
    assert all(map(ahead, range(low, high)))
    assert not ahead(low - 1)


def test_overfitting_and_a_test_set_that_disagrees():
    found = record(
        train=binormal(0, 400, 400, deep=5, plain=1.5),
        test=binormal(1, 400, 400, deep=0.6, plain=1.5),
        min_tpr=0.9,
        choose_on="train",
    )
    assert one(found, "findings", code="overfit_gap")["text"].startswith("“deep”")
    assert one(found, "findings", code="test_favours_other")["level"] == "warning"
    assert {"target_not_met", "assurance_unavailable"} <= codes(found)
    assert not every(found, "operating_points", criterion="assured_tpr", chosen_on="train")


@pytest.mark.parametrize(("models", "pairs"), [(2, 1), (6, 15), (7, 6)])
def test_all_pairs_up_to_six_models_then_each_against_the_leader(models, pairs):
    found = record(binormal(0, 40, 40, **{f"m{i}": 0.5 * i for i in range(models)}), threshold=0)
    tests = every(found, "comparisons", metric="auc")
    assert len(tests) == pairs
    assert models <= 6 or {test["a"] for test in tests} == {"m6"}
    least = min(tests, key=lambda test: test["p"])
    assert least["p_adjusted"] == pytest.approx(least["p"] * models * (models - 1) / 2)


def test_frozen_differences_come_from_the_disagreements():
    test = binormal(1, 150, 300, a=1.5, b=1.2)
    found = record(validation=binormal(0, 150, 300, a=1.5, b=1.2), test=test, alpha=0.5)
    a, b = (frozen(found, "alpha", model=model) for model in "ab")
    for metric in ("tpr", "fpr", "cost"):
        difference = one(
            found, "comparisons", dataset="test", chosen_on="validation", metric=metric
        )["difference"]
        assert difference["value"] == pytest.approx(a[metric]["value"] - b[metric]["value"])
        assert difference["low"] < difference["value"] < difference["high"]


def test_prevalence_projects_counts_and_moves_the_optimum():
    data = binormal(0, 500, 500, m=2)
    plain, rare = (
        one(record(data, alpha=1, prevalence=p), "operating_points") for p in (None, 0.01)
    )
    assert rare["point"]["threshold"] > plain["point"]["threshold"]
    tp, fp = 1000 * rare["point"]["tp"] / 500, 99_000 * rare["point"]["fp"] / 500
    projection = rare["projection"]
    assert [projection[cell] for cell in ("tp", "fp", "fn", "tn")] == pytest.approx(
        [tp, fp, 1000 - tp, 99_000 - fp]
    )
    assert projection["precision"]["value"] == pytest.approx(tp / (tp + fp))
    assert rare["cost"]["value"] == pytest.approx((fp + 1000 - tp) / 100_000)


def test_subgroups_share_one_threshold_and_are_flagged_with_care():
    data = binormal(0, 900, 900, m=2.5)
    group = np.tile(np.repeat(["good", "poor", "", "tiny"], [500, 200, 195, 5]), 2)
    data["m"] -= 1.5 * (data["label"] & (group == "poor"))
    found = record(data | {"group": group}, by="group", min_tpr=0.9)
    whole = one(found, "operating_points", criterion="assured_tpr")["point"]
    parts = {
        p["subgroup"]["value"]: p
        for p in found["operating_points"]
        if p["subgroup"] and p["criterion"] == "assured_tpr"
    }
    standings = {value: part["standing"] for value, part in parts.items()}
    assert standings == {"good": None, "poor": "below_target", "tiny": "too_small", "": None}
    for value, part in parts.items():
        classes = [data["m"][(group == value) & (data["label"] == side)] for side in (True, False)]
        assert fp_tp(part["point"]) == oracles.applied(*classes, whole)
    tiny = one(found, "results", subgroup={"column": "group", "value": "tiny"})
    assert tiny["auc"]["value"] == float(
        oracles.auc(data["m"][895:900].tolist(), data["m"][-5:].tolist())
    )
    assert "“poor”" in one(found, "findings", code="subgroup_below_target")["text"]


def numbers(found):
    return {key: value for key, value in found.items() if key not in ("provenance", "settings")}


def test_the_seed_and_not_the_row_order_fixes_the_numbers():
    data = binormal(0, 150, 400, a=1.5, b=1.3, c=1) | {"group": np.arange(550) % 3}
    order = np.random.default_rng(0).permutation(550)
    options = {"by": "group", "min_tpr": 0.9, "max_fpr": 0.1, "alpha": 0.3}
    found = numbers(record(data, **options))
    assert (
        numbers(record({name: column[order] for name, column in data.items()}, **options)) == found
    )
    assert record(data, seed=1, **options)["comparisons"] != found["comparisons"]


def test_counted_rows_give_the_same_numbers_as_rows():
    counted = binormal(0, 60, 90, a=1.5, b=1.0)
    times = np.random.default_rng(0).integers(1, 5, 150)
    rows = {name: np.repeat(column, times) for name, column in counted.items()}
    assert numbers(record(counted | {"n": times}, count="n")) == numbers(record(rows))


def test_identical_models_tie_with_no_p_value():
    data = binormal(0, 100, 100, a=1)
    found = record(validation=data | {"b": data["a"]}, test=data | {"b": data["a"]})
    assert {
        (c["difference"]["value"], c["p"], c["difference"]["low"]) for c in found["comparisons"]
    } == {(0, None, None)}
    assert all(c["difference"]["reason"] for c in found["comparisons"])
    assert "no_clear_winner" in codes(found)


def test_perfect_against_constant_has_no_false_certainty_yet_a_winner():
    label = np.arange(400) < 200
    found = record(
        {"label": label, "perfect": label + np.arange(400) / 1000, "constant": np.full(400, 0.3)},
        min_tpr=0.9,
    )
    assert [(r["auc"]["value"], r["auc"]["low"]) for r in found["results"]] == [
        (1, None),
        (0.5, None),
    ]
    assert one(found, "comparisons", metric="auc")["p"] is None
    assert one(found, "rankings")["rivals"] == []
    assert "coarse_scores" in codes(found)


def test_a_deciding_tie_gets_no_interval_or_p():
    smooth = binormal(0, 100, 100, smooth=1.5)
    stepped = np.r_[[0.9] * 90, [0.1] * 10, [0.9] * 30, [0.1] * 70]
    found = record(smooth | {"stepped": stepped}, min_tpr=0.9, margin=False)
    test = one(found, "comparisons", criterion="min_tpr")
    assert (test["p"], test["difference"]["low"], test["difference"]["reason"]) == (
        None,
        None,
        "large_tie",
    )
    assert "tied scores" in one(found, "findings", code="coarse_scores")["text"]


@pytest.mark.parametrize(
    ("positives", "target", "few"), [(99, 0.8, True), (100, 0.8, False), (150, 0.99, True)]
)
def test_few_cases(positives, target, few):
    assert ("few_cases" in codes(record(binormal(0, positives, 900, m=1), min_tpr=target))) == few


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_tpr": 95}, "write 0.95"),
        ({"max_fpr": -0.1}, "from 0 to 1"),
        ({"alpha": 0}, "alpha= must be"),
        ({"alpha": "1/0"}, "divides by zero"),
        ({"alpha": "1e999999999"}, "too large"),
        ({"threshold": "nan"}, "takes numbers"),
        ({"threshold": "n=0.5"}, "not a model"),
        ({"grid": "1:0:0.1"}, "START:STOP:STEP"),
        ({"grid": "0:1:1e-200"}, "1,001"),
        ({"min_tpr": np.arange(21) / 21}, "limit is 20"),
        ({"prevalence": 1}, "prevalence="),
        ({"confidence": 0.05}, "confidence="),
        ({"seed": -1}, "seed="),
        ({"paper": "a5"}, "'a4', 'letter'"),
        ({"choose_on": "validation"}, "not a dataset"),
        ({"lower_is_positive": "mm"}, "Did you mean 'm'"),
        ({"fail_on": "target_not_meet"}, "Did you mean 'target_not_met'"),
        ({"fail_on": "target_not_met"}, "could never fail"),
        ({"fail_on": "ranking_reversal"}, "could never fail"),
    ],
)
def test_bad_options_name_the_cause(options, message):
    with pytest.raises(rocreport.RocReportError, match=message):
        record(caught(180), **options)


def test_a_finding_names_only_the_targets_that_a_fixed_threshold_misses():
    found = record(binormal(0, 400, 800, m=2), threshold=0, min_tpr=[0.8, 0.999], max_fpr=0.9)
    point = one(found, "operating_points", criterion="threshold")
    assert [each["verdict"] for each in point["target_verdicts"]] == ["met", "not_met", "met"]
    assert point["verdict"] == "not_met"
    assert one(found, "findings", code="target_not_met")["text"] == (
        "“m” at score ≥ 0 misses TPR ≥ 99.9%. On the test set it catches 97.0% of positives "
        "(388 of 400), where at least 99.9% is required."
    )


def test_a_gate_on_one_dataset_covers_the_fixed_threshold_alone():
    data = binormal(0, 600, 600, m=3) | {"group": np.arange(1200) % 2}
    data["m"] = data["m"] - 2 * data["group"]
    assert "subgroup_below_target" in codes(record(data, min_tpr=0.8, by="group"))
    assert "subgroup_below_target" not in codes(record(data, min_tpr=0.8, by="group", threshold=-2))


@pytest.mark.parametrize(("shift", "raised"), [(3, False), (1, True)])
def test_a_test_set_unlike_the_validation_set_is_named(shift, raised):
    validation, test = binormal(0, 400, 800, m=3), binormal(1, 400, 800, m=shift)
    found = codes(record(validation=validation, test=test, alpha=0.05))
    assert ("auc_drop" in found, "costs_more_than_baseline" in found) == (raised, raised)


def test_a_shuffled_copy_of_the_choosing_data_is_no_test():
    data = binormal(0, 200, 200, m=1)
    shuffled = {name: column[::-1] for name, column in data.items()}
    assert "chosen_on_same_data" in codes(record(validation=data, test=shuffled))
