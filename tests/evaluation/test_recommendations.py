"""One model, one threshold and one status for each criterion, true on every judge."""

from collections import Counter

import numpy as np
import pytest
from cases import binormal, caught, codes, every, one, record, report, stacked, table
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import average_precision_score, brier_score_loss

import rocreport

REVIEW = {"threshold": 0.5, "min_tpr": 0.8}


def of(options=None, **datasets):
    return rocreport.evaluate(**stacked(**datasets), **options or {}).to_dict()


@pytest.mark.parametrize(("good", "other"), [("A", "B"), ("B", "A")])
@pytest.mark.parametrize(
    ("tp", "status", "verdict", "code"),
    [
        (10, "rejected", "not_met", "rule_rejected"),
        (82, "unconfirmed", "inconclusive", "rule_unconfirmed"),
        (93, "confirmed", "met", None),
    ],
)
def test_a_given_rule_is_judged_on_every_test_set(good, other, tp, status, verdict, code):
    found = of(REVIEW, **{good: ("test", caught(95, 100)), other: ("test", caught(tp, 100))})
    [advice] = found["recommendations"]
    assert (advice["source"], advice["criterion"], advice["status"]) == (
        "given",
        "threshold",
        status,
    )
    assert {j["dataset"]: j["verdict"] for j in advice["judged"]} == {good: "met", other: verdict}
    raised = [(f["code"], f["dataset"]) for f in found["findings"] if f["code"].startswith("rule_")]
    assert raised == ([(code, other)] if code else [])


def test_a_searched_threshold_does_not_compete_with_a_given_one():
    chooser = table(m=(np.linspace(0.8, 1, 100), np.linspace(0, 0.3, 200)))
    sets = {
        "V": ("validation", chooser),
        "A": ("test", caught(95, 100)),
        "B": ("test", caught(93, 100)),
    }
    made = rocreport.evaluate(**stacked(**sets), **REVIEW, fail_on="rule_rejected")
    assert [(r.threshold, r.status, [*r.judged]) for r in made.recommendations] == [
        (0.5, "confirmed", ["A", "B"])
    ]
    assert made.failed_gates() == []
    assert "target_not_met" not in codes(made.to_dict())
    assert "0.8" not in made.summary().partition("\n\n")[2]


@pytest.mark.parametrize(
    ("threshold", "models", "reviewed"),
    [
        (0, "a", ["a"]),
        (0, "ab", ["a", "b"]),
        ("b=0", "ab", ["b"]),
        (["a=0", "b=1"], "ab", ["a", "b"]),
        (["a=0", "a=1"], "ab", ["a", "a"]),
        (["a=0", 1], "ab", ["a", "a", "b"]),
    ],
)
def test_which_thresholds_are_under_review(threshold, models, reviewed):
    found = record(binormal(0, 50, 50, **dict.fromkeys(models, 1)), threshold=threshold, alpha=1)
    assert [r["model"] for r in found["recommendations"] if r["source"] == "given"] == reviewed
    assert len(found["recommendations"]) == len(reviewed)


@pytest.mark.parametrize(
    ("roles", "options", "status", "judges"),
    [
        (["train"], REVIEW, "untested", []),
        (["train", "validation"], REVIEW, "confirmed", ["validation"]),
        (["validation", "test", "population"], REVIEW, "confirmed", ["test", "population"]),
        (["test"], {"threshold": 0.5}, "untested", []),
        (["test"], {"min_tpr": 0.8}, "assured", []),
        (["test"], {"alpha": 1}, "untested", []),
        (["population"], {"min_tpr": 0.8}, "confirmed", ["population"]),
        (["train", "validation"], {"min_tpr": 0.8}, "assured", []),
    ],
)
def test_who_judges(roles, options, status, judges):
    datasets = {role: caught(195 + index) for index, role in enumerate(roles)}
    [advice] = record(**datasets, **options)["recommendations"]
    assert (advice["status"], [j["dataset"] for j in advice["judged"]]) == (status, judges)


@pytest.mark.parametrize(("alpha", "verdict"), [(1, "met"), (3.6, "inconclusive"), (6, "not_met")])
def test_a_cost_is_held_to_the_cheaper_baseline(alpha, verdict):
    """The rule costs 50 alpha + 20, and flagging none costs 200."""
    [advice] = record(caught(180), threshold=0.5, alpha=alpha)["recommendations"]
    assert advice["judged"][0]["verdict"] == verdict


@pytest.mark.parametrize(("sound", "broken"), [("A", "B"), ("B", "A")])
def test_one_broken_test_set_rejects_and_is_named(sound, broken):
    shifts = {"V": 1.81, sound: 1.81, broken: 0.36}
    sets = {n: ("test", binormal(ord(n) % 2, 400, 800, m=s)) for n, s in shifts.items()}
    found = of({"min_tpr": 0.9}, **sets | {"V": ("validation", binormal(5, 400, 800, m=1.81))})
    assert found["recommendations"][0]["status"] == "rejected"
    for code in ("auc_drop", "rule_rejected"):
        finding = one(found, "findings", code=code)
        assert (finding["model"], finding["dataset"]) == ("m", broken)


def test_the_assured_threshold_is_the_one_recommended():
    data = binormal(0, 300, 3000, m=1)
    [advice] = record(validation=data, min_tpr=0.9)["recommendations"]
    ranked = np.sort(data["m"][:300])[::-1]
    assert advice["source"] == "assured"
    assert ranked[279] < advice["threshold"] <= ranked[278]


def test_with_few_positives_the_plain_one_is():
    found = record(validation=binormal(0, 20, 300, m=1), min_tpr=0.9)
    assert found["recommendations"][0]["source"] == "plain"
    assert "assurance_unavailable" in codes(found)


def test_a_plain_threshold_with_the_greater_margin_is_assured_too():
    found = record(validation=binormal(0, 400, 800, m=12), min_tpr=0.9)
    plain = one(found, "operating_points", criterion="min_tpr")["point"]
    [advice] = found["recommendations"]
    assert (advice["source"], advice["threshold"], plain["fn"]) == (
        "assured",
        plain["threshold"],
        0,
    )


@pytest.mark.parametrize(("negatives", "limit"), [(300, 0.1), (59, 0.05), (2000, 0.01)])
def test_the_assured_fpr_threshold_allows_the_most_false_alarms_that_are_safe(negatives, limit):
    found = record(validation=binormal(0, 3000, negatives, m=1), max_fpr=limit)
    fp = one(found, "operating_points", criterion="assured_fpr")["point"]["fp"]
    holds = [stats.beta.cdf(limit, k + 1, negatives - k) >= 0.95 for k in (fp, fp + 1)]
    assert holds == [True, False]
    assert found["recommendations"][0]["source"] == "assured"


def test_cross_validation_corrects_the_optimism_of_a_lowest_cost():
    own, held, true = [], [], []
    for seed in range(60):
        found = record(binormal(seed, 40, 120, m=1.5), alpha="1/3", seed=seed)
        [advice] = found["recommendations"]
        own.append(one(found, "operating_points")["cost"]["value"])
        held.append(advice["cross_validated"]["cost"])
        cut = advice["threshold"]
        true.append((stats.norm.sf(cut) + stats.norm.cdf(cut - 1.5)) / 4)
    assert np.mean(own) < 0.92 * np.mean(true)
    assert np.mean(held) == pytest.approx(np.mean(true), rel=0.06)


def test_cross_validation_of_classes_that_never_overlap():
    [advice] = record(table(m=([0.9] * 30, [0.1] * 50)), alpha=1)["recommendations"]
    assert advice["cross_validated"] == {"tpr": 1, "fpr": 0, "cost": 0}


@pytest.mark.parametrize("roles", [["validation", "test"], ["population"], ["train"]])
def test_only_a_lone_held_out_sample_is_cross_validated(roles):
    found = record(**{role: binormal(0, 50, 50, m=1) for role in roles}, alpha=1)
    assert found["recommendations"][0]["cross_validated"] is None


def test_what_depends_on_the_balance_follows_the_prevalence():
    data = binormal(0, 500, 500, m=2.3)
    data["m"] = stats.norm.cdf(data["m"] - 1)
    result = one(record(data, prevalence=0.02), "results")
    weights = np.where(data["label"], 0.02, 0.98)
    for ours, tool in (
        (result["projected_average_precision"], average_precision_score),
        (result["projected_calibration"]["brier"], brier_score_loss),
    ):
        assert ours == pytest.approx(tool(data["label"], data["m"], sample_weight=weights))
    assert result["average_precision"] == pytest.approx(
        average_precision_score(data["label"], data["m"])
    )


@pytest.mark.parametrize("option", [{}, {"id": "id"}])
@pytest.mark.parametrize(
    ("first", "second", "shared"),
    [
        (np.arange(100), np.arange(70, 170), 30),
        ([f"c{i}" for i in range(100)], [f"c{i}" for i in range(99, 199)], 1),
        (np.arange(100), np.arange(100, 200), 0),
        (np.arange(100), np.arange(100)[::-1], 0),
        (np.arange(1, 101), np.arange(1, 101), 0),
    ],
)
def test_shared_ids_are_counted_unless_they_are_row_numbers(first, second, shared, option):
    validation, test = (binormal(s, 50, 50, m=2) | {"id": i} for s, i in enumerate((first, second)))
    made = report(validation=validation, test=test, **option)
    raised = every(made.to_dict(), "findings", code="cases_overlap")
    assert [f["dataset"] for f in raised] == (["test"] if shared else [])
    assert (f"shares {shared} value" in made.summary()) == bool(shared)


def test_a_subgroup_that_misses_at_both_thresholds_is_told_at_the_recommended_one():
    def sample(seed):
        data, group = binormal(seed, 900, 900, m=2.5), np.arange(1800) % 6 == 0
        return data | {"m": data["m"] - 2 * (data["label"] & group), "group": group}

    made = report(validation=sample(0), test=sample(1), by="group", min_tpr=0.9)
    finding = one(made.to_dict(), "findings", code="subgroup_below_target")
    assert finding["criterion"] == "assured_tpr"
    assert f"Do not deploy “m” at score ≥ {made.recommendations[0].threshold} yet" in made.summary()
    assert finding["text"] in made.summary()


def coarse(seed, size):
    """Small, heavily tied samples, in which models and datasets often tie exactly."""
    rng = np.random.default_rng(seed)
    label = np.arange(size) % 2 == 0
    scores = {m: (rng.integers(0, 4, size) + 2 * label + i / 8) for i, m in enumerate("abc")}
    return {"label": label, "group": rng.integers(0, 2, size), **scores}


def essence(found, name=lambda text: text):
    def renamed(text):
        return text and name(text)

    def fallback(offer):
        return offer and offer | {
            "measured": {name(m["dataset"]): m | {"dataset": None} for m in offer["measured"]},
            "in_groups": sorted(
                repr(m | {"dataset": name(m["dataset"])}) for m in offer["in_groups"]
            ),
        }

    advice = {
        (r["criterion"], renamed(r["chosen_on"])): r
        | {"model": name(r["model"]), "chosen_on": None, "rivals": {*map(name, r["rivals"])}}
        | {"judged": {name(j["dataset"]): j["verdict"] for j in r["judged"]}}
        | {offer: fallback(r[offer]) for offer in ("fallback", "for_groups")}
        for r in found["recommendations"]
    }
    return advice, Counter(
        (f["code"], f["level"], renamed(f["model"]), renamed(f["dataset"]), f["criterion"])
        for f in found["findings"]
    )


ROLES = st.lists(
    st.sampled_from(["train", "validation", "test", "population"]), min_size=1, max_size=3
)
ASKED = {"min_tpr": 0.7, "max_fpr": 0.3, "alpha": 0.5, "by": "group"}


@settings(max_examples=25)
@given(ROLES, st.integers(0, 10**6), st.sampled_from([6, 24, 80]))
def test_no_name_or_order_changes_a_recommendation_or_a_finding(roles, seed, size):
    sets = {
        name: (role, coarse(seed + ord(name), size))
        for name, role in zip("PQR", roles, strict=False)
    }
    names = dict(zip("PQRabc", "ZYXvut", strict=True))
    order = np.random.default_rng(seed).permutation(size)
    other = {
        names[name]: (role, {names.get(c, c): data[c][order] for c in reversed(data)})
        for name, (role, data) in reversed(sets.items())
    }
    assert essence(of(ASKED, **sets), names.get) == essence(of(ASKED, **other))


@settings(max_examples=10)
@given(st.integers(0, 10**6), st.sampled_from([10, 80]))
def test_a_judge_has_no_say_in_the_model_or_the_threshold(seed, size):
    def chosen(test):
        found = record(validation=coarse(seed, 60), test=test, **ASKED)["recommendations"]
        return [(r["model"], r["threshold"], r["source"], r["rivals"]) for r in found]

    assert chosen(coarse(seed + 1, size)) == chosen(coarse(seed + 2, 200))


def test_of_two_validation_sets_the_larger_chooses():
    for small, large in ("AB", "BA"):
        sets = {small: binormal(0, 40, 40, m=1), large: binormal(1, 50, 50, m=1)}
        found = of(**{name: ("validation", data) for name, data in sets.items()})
        assert found["settings"]["choose_on"] == large
