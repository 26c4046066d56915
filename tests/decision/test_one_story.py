"""What the choosing data can vouch for, and what the report says to do next."""

import numpy as np
import pytest
from cases import binormal, report


def daily(seed, positives=600):
    table = binormal(seed, positives, 9 * positives, m=2.2)
    days = np.random.default_rng(seed).integers(1, 11, 10 * positives)
    return table | {"day": [f"2026-01-{day:02}" for day in days]}


def alerts_of(found, by_day):
    measures = [m for m in found.to_dict()["measures"] if m["metric"] == "alerts"]
    return max(m["estimate"]["value"] for m in measures if bool(m["subgroup"]) == by_day)


@pytest.mark.parametrize("each", ["", " in each period"])
def test_a_cap_on_alerts_that_the_choosing_data_only_just_meets_is_not_assured(each):
    options = {"score": "m", "min_tpr": 0.8, "date": "day", "period": "day"}
    most = alerts_of(report(daily(0), **options), bool(each))
    found = report(daily(0), require=f"alerts <= {most + 1:.0f}{each}", **options)
    assert (found.verdict, found.rule().status) == ("caution", "untested")
    assert "Not proven. Number of alerts" in found.summary()


def test_a_cap_in_each_period_that_has_its_margin_is_assured():
    cap = {"require": "alerts <= 200 in each period", "date": "day", "period": "day"}
    found = report(daily(0), score="m", min_tpr=0.8, **cap)
    assert (found.verdict, found.rule().status) == ("pass", "assured")


def test_the_test_that_would_settle_a_share_of_all_cases_keeps_the_share_of_positives():
    table, given = binormal(1, 200, 1800, m=2.2), {"threshold": 1.2}
    metrics = report(table, **given).metrics()
    tpr, accuracy = (metrics[f"given_m/test/{name}"] for name in ("tpr", "accuracy"))
    limits = [f"tpr >= {tpr - 0.005:.4f}", f"accuracy >= {accuracy - 0.005:.4f}"]
    [rule] = report(table, require=limits, **given).to_dict()["recommendations"]
    needed = rule["cases_needed"]
    assert needed["negatives"] / needed["positives"] == pytest.approx(9, rel=1e-3)


def test_a_card_says_that_a_failed_limit_had_no_part_in_the_search():
    found = report(binormal(2, 300, 2700, m=2.2), alpha=0.05, require="f1 >= 0.62")
    assert found.verdict == "fail"
    assert "The limit that it fails was checked after the search" in found.summary()


def test_a_cost_whose_limit_needs_every_positive_gets_no_p():
    found = report(binormal(3, 100, 400, a=1.5, b=1.5), alpha=1, require="tpr >= 0.96").to_dict()
    [test] = (c for c in found["comparisons"] if c["criterion"] == "alpha")
    assert (test["p"], test["difference"]["reason"]) == (None, "end_of_curve")
