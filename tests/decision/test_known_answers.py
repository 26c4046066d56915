"""Set-ups whose right answer is known, and that an earlier release got wrong."""

import json
from pathlib import Path

import numpy as np
import pytest
from cases import binormal, codes, every, fp_tp, one, report, table
from decision.tables import only_rule, sound
from limits.loans import joined, loans, review
from reports import read_record, write_csv

import rocreport

EXAMPLES = Path(__file__).parents[2] / "examples"


def fraud(**options):
    return rocreport.evaluate(test=EXAMPLES / "fraud/test.csv", positive="fraud", **options)


def payments(**options):
    files = {role: EXAMPLES / f"payments/{role}.csv" for role in ("validation", "test")}
    columns = {"label": "fraud", "score": ["by_pattern", "by_value"], "amount": "amount"}
    return rocreport.evaluate(**files | columns | options, date="day", period="day", alpha=5)


def rules_for(found, aim, **where):
    """Each model's one rule for an aim."""
    return {p["model"]: p for p in every(found.to_dict(), "operating_points", for_aim=aim, **where)}


def test_the_pick_has_the_fewest_false_alarms_at_the_rules_that_would_be_deployed():
    found = fraud(min_tpr=0.88)
    alarms = {model: p["point"]["fp"] for model, p in rules_for(found, "min_tpr").items()}
    assert (found.rule().model, alarms["boosted"], alarms["forest"]) == ("boosted", 2219, 2562)
    assert all(f"{count:,}" in found._document.page_one() for count in alarms.values())


def test_the_example_rule_has_no_margin_and_its_test_is_of_the_rules_shown():
    found = fraud()
    rules = {model: p["point"] for model, p in rules_for(found, "min_tpr").items()}
    assert found.recommendations[0].threshold == rules["boosted"]["threshold"]
    assert (rules["boosted"]["tp"], rules["boosted"]["fp"]) == (1080, 2219)
    for test in every(found.to_dict(), "comparisons", criterion="min_tpr"):
        gap = (rules[test["a"]]["fp"] - rules[test["b"]]["fp"]) / 13_800
        assert test["difference"]["value"] == pytest.approx(gap)


def test_with_no_margin_the_rule_sits_on_its_target_and_is_not_assured():
    found = fraud(min_tpr=0.95, margin=False)
    rule, point = found.rule(), rules_for(found, "min_tpr")["boosted"]["point"]
    assert (rule.model, rule.threshold, rule.status) == ("boosted", 0.06527, "untested")
    assert (point["tp"], point["fp"]) == (1140, 2868)


def test_no_margin_is_alike_as_a_flag_and_in_a_config_and_is_recorded_and_verified(cli):
    data = sound(0, 100)
    write_csv("test.csv", {"label": data["label"].astype(int), "m": data["m"]})
    words = "test=test.csv", "--score", "m", "--min-tpr", 0.9, "-o", "report.json"
    Path("plain.toml").write_text("margin = false\n")
    for more in (["--no-margin"], ["--config", "plain.toml"]):
        assert cli("build", *words, *more).exit_code == 0
        found = read_record()
        assert one(found, "operating_points", for_aim="min_tpr")["point"]["tp"] == 90
        assert "--no-margin" in found["provenance"]["command"].split()
        assert rocreport.verify("report.json")
    found["settings"]["margin"] = True
    Path("forged.json").write_text(json.dumps(found))
    assert cli("verify", "forged.json").exit_code == 3
    assert cli("build", *words).exit_code == 0
    assert one(read_record(), "operating_points", for_aim="min_tpr")["point"]["tp"] > 90
    assert "margin" not in read_record()["provenance"]["command"]


def test_a_cost_beside_a_target_is_only_for_comparison():
    found = fraud(min_tpr=0.95, alpha=0.25)
    target, cost = found.recommendations
    assert (found.verdict, found.rule(), found.rule(alpha=0.25)) == ("pass", target, cost)
    assert (target.status, cost.status, cost.for_comparison) == ("assured", "untested", True)


@pytest.mark.parametrize("limit", ["auc >= 0.99", "accuracy >= 0.99"])
def test_a_failed_limit_rejects_the_rule(limit, cli):
    found = fraud(min_tpr=0.8, require=limit)
    assert (found.verdict, only_rule(found)["status"]) == ("fail", "rejected")
    with pytest.raises(rocreport.RocReportError, match="is rejected"):
        found.rule()
    found.save("report.json")
    assert cli("rule", "report.json").exit_code == 3


def test_a_card_says_when_the_margin_is_to_blame_for_the_false_alarms():
    # One hard case among 53 positives, which only the margin for three models has to catch.
    positives, negatives = np.r_[0.34, np.linspace(1.01, 2, 52)], np.linspace(0, 1, 200)
    data = table(**{m: (positives - i / 10, negatives) for i, m in enumerate("abc")})
    alone, found = (report(data, score=score, min_tpr=0.9) for score in ("a", [*"abc"]))
    assert [rules_for(r, "min_tpr")["a"]["point"]["fp"] for r in (alone, found)] == [0, 132]
    assert "The margin is costly" in found.summary() and "margin is costly" not in alone.summary()


def test_a_rule_that_must_catch_every_case_is_compared_with_no_p():
    data = binormal(0, 40, 80, a=2, b=1.5)
    for kind, target in (("min_tpr", 1), ("max_fpr", 0), ("min_tpr", 0.9)):
        test = one(report(data, **{kind: target}).to_dict(), "comparisons", criterion=kind)
        assert (test["p"], test["difference"]["reason"]) == (None, "end_of_curve")
    inside = report(data, min_tpr=0.9, margin=False).to_dict()
    assert one(inside, "comparisons", criterion="min_tpr")["p"] > 0


def test_a_rule_that_must_flag_every_case_is_rejected_with_dates_too():
    data = table(m=([0] * 20 + [1] * 40, [0] * 50 + [1] * 10))
    found = report(data | {"day": ["2026-01", "2026-02"] * 60}, score="m", date="day", min_tpr=0.9)
    assert (only_rule(found)["rule"], only_rule(found)["status"]) == ("flag_all", "rejected")


def test_with_amounts_a_target_binds_the_one_rule():
    found = payments(max_flagged=0.03)
    rules = rules_for(found, "alpha", chosen_on="validation", measured_on="test")
    costs = {model: round(rule["cost"]["value"] * 19_039) for model, rule in rules.items()}
    assert (only_rule(found)["model"], costs["by_value"]) == ("by_value", 14_785)
    assert sum(fp_tp(rules["by_value"]["point"])) <= 0.03 * 19_039
    assert all(f"{cost:,}" in found._document.page_one() for cost in costs.values())


def test_a_cap_on_alerts_narrows_the_search_so_that_the_model_is_not_blamed():
    found = payments(require="alerts <= 50 in each period")
    days = [
        check for check in every(found.to_dict(), "checks", metric="alerts") if check["subgroup"]
    ]
    assert len(days) == 14 and max(day["estimate"]["value"] for day in days) <= 50
    assert (found.verdict, found.rule().status) == ("pass", "confirmed")


def test_a_cost_s_rule_says_when_a_target_that_binds_it_has_no_margin():
    data = binormal(0, 20, 60, m=2) | {"loss": [10] * 80}
    found = report(data, score="m", amount="loss", alpha=5, min_tpr=0.9).to_dict()
    assert "that takes 29 positives" in one(found, "findings", code="assurance_unavailable")["text"]


def test_a_precision_is_not_looked_at_in_each_group_however_it_is_asked_for():
    data = table(m=([0.9] * 200, [0.9] * 100 + [0.1] * 400))
    data["group"] = ["a"] * 150 + ["b"] * 150 + ["a"] * 200 + ["b"] * 200
    for asked in ({"min_precision": 0.6}, {"require": "precision >= 0.6"}):
        assert report(data, by="group", threshold=0.5, **asked).verdict == "pass"


@pytest.mark.parametrize(
    "asked", [{"require": "observed_expected <= 1.25"}, {"audience": "clinical"}]
)
def test_a_large_segment_that_is_badly_calibrated_is_a_caution_that_names_it(asked):
    segments = {"short": loans(1, 4000, odds=0.85), "long": loans(2, 1500, odds=2.5)}
    book = joined(*(own | {"term": [name] * len(own["pd"])} for name, own in segments.items()))
    assert segments["long"]["default"].sum() / segments["long"]["pd"].sum() > 1.45
    found = review(book, by="term", **asked)
    whole = every(found.to_dict(), "checks", metric="observed_expected", subgroup=None)
    assert {check["verdict"] for check in whole} == {"met"}
    assert found.to_dict()["verdict"] == {"result": "caution", "reasons": ["subgroup_below_target"]}
    assert "“long”" in found.summary().partition("\n")[0]


@pytest.mark.parametrize(("caught", "verdict"), [(0, "fail"), (22, "pass")])
def test_a_group_that_is_too_small_to_prove_a_gap_can_break_it(caught, verdict):
    positives = [0.9] * caught + [0.1] * (29 - caught) + ([0.9] * 820 + [0.1] * 180) * 2
    data = table(m=(positives, [0.2] * 300))
    data["group"] = ["small"] * 29 + ["a"] * 1000 + ["b"] * 1000 + ["small", "a", "b"] * 100
    found = report(data, by="group", threshold=0.5, require="tpr_gap <= 10%")
    assert found.verdict == verdict
    assert "“small”" in found.summary()


def test_one_small_p_among_twenty_calibrated_grades_fails_nothing():
    def book(defaults_in_the_first):
        risks, rows = np.linspace(0.1, 0.48, 20), np.arange(200)
        defaults = np.r_[defaults_in_the_first, (200 * risks[1:]).round()]
        columns = {"default": (rows < defaults[:, None]).ravel(), "pd": risks.repeat(200)}
        columns["grade"] = np.repeat([*"ABCDEFGHIJKLMNOPQRST"], 200)
        return review(columns, grade="grade", require="jeffreys_p >= 0.05 in each grade")

    unlucky = book(31)
    worst = min(every(unlucky.to_dict(), "checks", each="grade"), key=lambda check: check["p"])
    assert worst["estimate"]["value"] < 0.01
    assert worst["p"] == pytest.approx(21 * worst["estimate"]["value"])
    assert (unlucky.verdict, book(40).verdict) == ("pass", "fail")


#: `steep` has the better AUC, and `safe` the fewer false alarms at a high TPR.
CROSSING = binormal(0, 600, 900, steep=(3.4, 2.2), safe=(1.2, 0.4))


def test_a_model_s_failed_limit_moves_the_pick():
    assert report(CROSSING, min_tpr=0.95).rule().model == "safe"
    found = report(CROSSING, min_tpr=0.95, require="auc >= 0.895")
    assert only_rule(found)["model"] == "steep"
    assert one(found.to_dict(), "rankings")["unfit"] == ["safe"]


@pytest.mark.parametrize(
    ("champion", "limit", "pick"),
    [
        ("safe", None, "safe"),
        ("steep", None, "safe"),
        ("safe", "auc >= 0.895", "steep"),
        ("steep", "auc >= 0.895", "steep"),
    ],
)
def test_a_champion_gives_way_to_a_clearly_better_rule_or_to_a_limit(champion, limit, pick):
    found = report(CROSSING, min_tpr=0.95, champion=champion, require=limit)
    assert only_rule(found)["model"] == pick
    assert one(found.to_dict(), "challenges")["replaced"] == (pick != champion)


def test_a_champion_stays_against_its_copy_and_keeps_its_given_threshold():
    data = sound(0) | {"copy": sound(0)["m"]}
    found = report(data, min_tpr=0.8, champion="m", threshold="m=0")
    rule = found.rule()
    assert (rule.model, rule.threshold, rule.status) == ("m", 0, "confirmed")
    assert "rule_rejected" not in codes(found.to_dict())
