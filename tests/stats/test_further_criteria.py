"""Required precision, the limit on alerts and Youden's cut-off."""

import numpy as np
import oracles
import pytest
from cases import SCORES, SHARE, codes, every, fp_tp, one, record, report, single, table
from golden.setups import page_text
from hypothesis import given
from hypothesis import strategies as st
from stats.test_designs import KNOWN, VISITS

PREVALENCE = st.none() | st.fractions("1/20", "19/20", max_denominator=20)
ASKED = [{"min_precision": 0.6}, {"max_flagged": 0.3}, {"youden": True}]


def chosen(found, kind):
    return one(found, "operating_points", criterion=kind)["point"]


@given(SCORES, SCORES, SHARE, st.sampled_from(["min_precision", "max_flagged"]), PREVALENCE)
def test_workload_limits_equal_brute_force(positives, negatives, target, kind, prevalence):
    point = chosen(single(positives, negatives, prevalence=prevalence, **{kind: target}), kind)
    due = getattr(oracles, kind)(oracles.roc(positives, negatives), target, prevalence)
    assert fp_tp(point) == oracles.applied(positives, negatives, point) == due


@given(SCORES, SCORES, PREVALENCE, st.booleans())
def test_youden_equals_brute_force_at_any_prevalence(positives, negatives, prevalence, lower):
    due = oracles.youden(oracles.roc(positives, negatives))
    if lower:
        positives, negatives = [-s for s in positives], [-s for s in negatives]
    options = {"prevalence": prevalence, "lower_is_positive": ["m"] * lower}
    point = chosen(single(positives, negatives, youden=True, **options), "youden")
    assert fp_tp(point) == oracles.applied(positives, negatives, point) == due


@given(SCORES, SCORES, st.sampled_from(ASKED), st.integers(0, 99))
def test_weights_and_counts_choose_as_repeated_rows_do(positives, negatives, asked, seed):
    data, [kind] = table(m=(positives, negatives)), asked
    times = np.random.default_rng(seed).integers(1, 5, len(data["label"]))
    due = chosen(record({c: np.repeat(v, times) for c, v in data.items()}, **asked), kind)
    assert chosen(record(data | {"n": times}, count="n", **asked), kind) == due
    assert fp_tp(
        chosen(record(data | {"w": times}, weight="w", **asked), kind)["weighted"]
    ) == fp_tp(due)


def test_the_known_answers():
    dipping = single([0.9, 0.7, 0.6], [0.8, 0.1], min_precision=0.75)
    assert fp_tp(chosen(dipping, "min_precision")) == (1, 3)
    tied = single([0.9, 0.5, 0.5], [0.5, 0.1], max_flagged=0.6)
    assert fp_tp(chosen(tied, "max_flagged")) == (0, 1)


def test_the_values_of_other_tools():
    found = record(VISITS, score="a", min_precision=0.8, max_flagged=0.1, youden=True)
    for key in ("youden", "min_precision_0.8", "max_flagged_0.1"):
        assert fp_tp(chosen(found, key.split("_0")[0])) == fp_tp(KNOWN["plain"][key])


def test_a_precision_out_of_reach_flags_none_and_says_so():
    data = table(m=([0.5, 0.4], [0.9, 0.8, 0.1]))
    made = report(validation=data, test=data, min_precision=0.9)
    assert (made.recommendations[0].threshold, made.recommendations[0].status) == (None, "rejected")
    assert "the target is out of reach" in made.summary()


@pytest.mark.parametrize(
    ("asked", "status"),
    [
        ({"min_precision": 0.5}, "confirmed"),
        ({"min_precision": 0.75}, "unconfirmed"),
        ({"min_precision": 0.9}, "rejected"),
        ({"min_precision": 0.5, "prevalence": 0.01}, "rejected"),
        ({"max_flagged": 0.6}, "confirmed"),
        ({"max_flagged": 0.5}, "unconfirmed"),
        ({"max_flagged": 0.4}, "rejected"),
        ({"max_flagged": 0.4, "prevalence": 0.01}, "confirmed"),
        ({"youden": True}, "confirmed"),
    ],
)
def test_each_judges_a_given_rule_and_gates_on_it(asked, status):
    data = table(m=([0.6] * 150 + [0.2] * 50, [0.1] * 150 + [0.7] * 50))
    found = record(data, threshold=0.5, **asked)
    assert one(found, "recommendations")["status"] == status
    assert ("rule_rejected" in codes(found)) == (status == "rejected")


def test_a_subgroup_is_held_to_a_precision_only_by_a_limit_in_each_group():
    data = table(m=([0.9] * 200, [0.8] * 100 + [0.1] * 100))
    groups = ["a"] * 150 + ["b"] * 50 + ["b"] * 100 + ["a"] * 100
    found = record(data | {"group": groups}, by="group", threshold=0.5, min_precision=0.6)
    parts = [
        p for p in found["operating_points"] if p["subgroup"] and p["criterion"] == "threshold"
    ]
    assert {p["subgroup"]["value"]: p["standing"] for p in parts} == {"a": None, "b": None}
    limit = "precision >= 0.6 in each group"
    found = record(data | {"group": groups}, by="group", threshold=0.5, require=limit)
    missed = every(found, "checks", metric="precision", verdict="not_met")
    assert [check["subgroup"]["value"] for check in missed] == ["b"]


@pytest.mark.parametrize(
    "design", [{}, {"weight": "weight", "cluster": "patient"}, {"prevalence": 0.3}]
)
def test_each_is_a_full_criterion(design, tmp_path):
    early, late = (VISITS[VISITS["period"] == period] for period in ("early", "late"))
    asked = {name: value for each in ASKED for name, value in each.items()}
    made = report(validation=early, test=late, score=["a", "b"], by="period", **asked | design)
    made.save(tmp_path / "report.html")
    page = page_text((tmp_path / "report.html").read_text("utf-8"))
    assert {"target-1", "tangent-2"} <= set(made.plot_names)
    # The two limits make one rule, which the precision leads.
    limits, youden = made.recommendations
    assert (limits.criterion, youden.criterion) == ("min_precision", "youden")
    for name, value in asked.items():
        assert len(every(made.to_dict(), "rankings", criterion=name)) == 2 * (name != "max_flagged")
        rule = youden if name == "youden" else limits
        assert rule.status == "rejected" or made.rule(**{name: value}) == rule
    for title in ("Required precision", "Youden’s cut-off"):
        assert f"\n{title}\n" in page
