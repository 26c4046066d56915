"""Meeting the limits that were set does not give a useless model a pass."""

import numpy as np
import pytest
from cases import binormal, codes, report

import rocreport

NOISE, SOUND = binormal(3, 300, 900, m=0.06), binormal(0, 300, 900, m=2)


def by_quarter(last):
    """Three sound quarters, and then these cases."""
    quarters = [*(binormal(seed, 300, 600, m=2.5) for seed in range(3)), last]
    table = {name: np.concatenate([each[name] for each in quarters]) for name in ("label", "m")}
    names = [f"2026-Q{number}" for number in (1, 2, 3, 4)]
    return table | {"opened": np.repeat(names, [len(each["m"]) for each in quarters])}


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (NOISE, {"require": "auc >= 0.4"}),
        (NOISE, {"watch": "auc <= 0.8"}),
        (SOUND, {"threshold": 9, "watch": "alerts <= 50"}),
        (binormal(0, 3, 3, m=9), {"watch": "auc >= 0.7"}),
    ],
)
def test_limits_alone_do_not_pass_what_does_not_beat_chance(data, options):
    found = report(data, **options)
    assert found.verdict == "caution"
    assert "no_better_than_chance" in found.to_dict()["verdict"]["reasons"]


def test_a_rule_that_meets_its_required_limit_by_flagging_nothing_is_rejected():
    found = report(SOUND, threshold=9, prevalence=0.001, require="accuracy >= 99%")
    failed = [c["kind"] for c in found.to_dict()["checks"] if c["verdict"] == "not_met"]
    assert (found.verdict, failed) == ("fail", ["selective"])


def as_risks(data, shift=0):
    return {"label": data["label"], "m": 1 / (1 + np.exp(2 - data["m"] - shift))}


@pytest.mark.parametrize(
    ("options", "fix"),
    [
        ({"watch": "psi >= 0.25"}, "Write <= instead"),
        ({"require": "auc <= 0.99"}, "Write >= instead"),
        ({"require": "auc >= 0.7", "watch": "auc <= 0.99"}, "Write >= instead"),
        ({"threshold": 0.5, "require": "fpr >= 1%"}, "Write <= instead"),
        ({"threshold": 0.5, "watch": "recall <= 0.99"}, "Write >= instead"),
        ({"require": "auc >= 0.8%"}, "next to nothing"),
        ({"require": "psi <= 25"}, "Add a % sign"),
        ({"require": "observed_expected <= 125"}, "Add a % sign"),
    ],
)
def test_a_mistyped_limit_that_is_met_is_no_pass(options, fix):
    drifted = as_risks(binormal(1, 300, 900, m=2), shift=1)
    record = rocreport.evaluate(train=as_risks(SOUND), test=drifted, **options).to_dict()
    assert record["verdict"] == {"result": "caution", "reasons": ["limit_may_be_mistyped"]}
    assert fix in record["findings"][0]["text"]


@pytest.mark.parametrize(
    "require",
    [
        ["auc >= 0.7", "auc <= 0.99"],
        ["observed_expected >= 0.5", "observed_expected <= 200%"],
        ["flagged >= 1%", "alerts >= 10", "calibration_slope <= 3", "brier <= 0.2"],
    ],
)
def test_a_range_or_a_metric_with_no_better_side_may_have_either_sign(require):
    assert report(as_risks(SOUND), threshold=0.3, require=require).verdict == "pass"


def test_a_sound_model_and_rule_pass_on_limits_alone():
    assert report(SOUND, threshold=1, watch=["auc >= 0.7", "alerts <= 500"]).verdict == "pass"


@pytest.mark.parametrize("options", [{"require": "auc >= 0.8"}, {"threshold": 1, "min_tpr": 0.7}])
@pytest.mark.parametrize(("shift", "verdict"), [(2.5, "pass"), (0, "caution")])
def test_a_collapse_in_the_latest_period_is_a_caution(options, shift, verdict):
    found = report(by_quarter(binormal(9, 50, 100, m=shift)), score="m", date="opened", **options)
    assert found.verdict == verdict
    assert ("latest_period_fails" in codes(found.to_dict())) == (verdict == "caution")


@pytest.mark.parametrize(("shift", "verdict"), [(2.5, "pass"), (0, "caution")])
def test_the_first_days_of_a_new_period_do_not_hide_the_one_before(shift, verdict):
    table = by_quarter(binormal(9, 150, 300, m=shift))
    stub = binormal(5, 8, 17, m=2.5) | {"opened": ["2027-Q1"] * 25}
    table = {name: np.concatenate([column, stub[name]]) for name, column in table.items()}
    found = report(table, score="m", date="opened", require="auc >= 0.8")
    assert found.verdict == verdict
    assert ("in 2026-Q4, but" in found.summary().splitlines()[0]) == (verdict == "caution")


@pytest.mark.parametrize(("score", "flags"), [(-5.0, "no case"), (5.0, "every case")])
def test_a_rule_that_flags_none_or_all_in_the_latest_period_is_a_caution(score, flags):
    stuck = {"label": np.full(200, np.nan), "m": np.full(200, score)}
    found = report(by_quarter(stuck), score="m", date="opened", threshold=1, min_tpr=0.7)
    assert found.verdict == "caution"
    assert f"flags {flags} in 2026-Q4" in found.summary().splitlines()[0]


def test_a_stray_date_does_not_turn_months_into_years():
    table = SOUND | {
        "opened": [f"2026-{1 + row % 12:02}-15" for row in range(1199)] + ["2062-12-01"]
    }
    with pytest.raises(rocreport.RocReportError, match="2026-01-15 to 2062-12-01, but most years"):
        report(table, score="m", date="opened")
    assert (
        len(report(table, score="m", date="opened", period="year").table("periods")["positives"])
        == 37
    )


@pytest.mark.parametrize(
    ("limit", "verdict"),
    [("tpr >= 0.6", "caution"), ("sensitivity >= 0.6", "caution"), ("flagged <= 0.5", "pass")],
)
def test_a_required_rate_within_a_class_is_watched_in_every_group(limit, verdict):
    is_south = np.arange(1200) % 10 == 0
    table = SOUND | {"m": SOUND["m"] - 9 * is_south, "group": np.where(is_south, "south", "north")}
    found = report(table, by="group", threshold=1, require=limit)
    assert found.verdict == verdict
    assert ("subgroup_below_target" in codes(found.to_dict())) == (verdict == "caution")
    # The limit itself is about the whole dataset, and is met.
    assert "limit_crossed" not in codes(found.to_dict())


def test_a_perfect_result_is_not_called_thin():
    found = report(
        {"label": SOUND["label"], "m": SOUND["m"] + 99 * SOUND["label"]}, require="auc >= 0.8"
    )
    assert "no margin of error" in found.summary().splitlines()[0]


def test_page_one_says_how_many_periods_could_not_be_judged():
    pending = {"label": np.full(200, np.nan), "m": np.linspace(-2, 3, 200)}
    found = report(
        by_quarter(pending), score="m", date="opened", require="auc >= 0.8 in each period"
    )
    assert found.verdict == "pass"
    assert "1 of the 4 quarters could not be measured" in found.summary().splitlines()[0]


def test_a_champion_is_held_to_the_limits_beside_another_model_s_threshold():
    data = binormal(0, 300, 900, old=2, junk=0)
    assert report(data, champion="junk", threshold="old=1", require="auc >= 0.8").verdict == "fail"


def test_a_required_limit_of_the_previous_report_that_is_dropped_is_named(tmp_path):
    report(SOUND, require="auc >= 0.8").save(earlier := tmp_path / "earlier.json")
    found = rocreport.evaluate(
        test=binormal(1, 300, 900, m=2), previous=earlier, require="ks >= 0.3"
    )
    assert "also required “auc >= 0.8”, which is not checked here" in found.summary()


def test_a_period_with_no_outcomes_before_one_that_has_them_is_a_caution():
    table = by_quarter(binormal(9, 50, 100, m=2.5))
    table["label"] = np.where(table["opened"] == "2026-Q1", np.nan, table["label"])
    found = report(table, score="m", date="opened", require="auc >= 0.8")
    assert (found.verdict, found.to_dict()["verdict"]["reasons"]) == ("caution", ["rows_dropped"])


def test_one_stray_row_does_not_hide_that_the_others_are_copies():
    table = {name: np.r_[np.tile(own[270:330], 30), own[0]] for name, own in SOUND.items()}
    with pytest.raises(rocreport.RocReportError, match="are copies"):
        report(table, require="auc >= 0.75")


@pytest.mark.parametrize("in_amounts", [False, True])
@pytest.mark.parametrize(("shift", "verdict"), [(2.5, "pass"), (-2.5, "caution")])
def test_a_rule_that_has_stopped_paying_is_a_caution(in_amounts, shift, verdict):
    table = by_quarter(binormal(9, 100, 200, m=shift))
    table["worth"] = 1 + np.arange(len(table["m"])) % 3
    cost = {"alpha": 2, "amount": "worth"} if in_amounts else {"alpha": 1}
    found = report(table, score="m", date="opened", threshold=1, **cost)
    assert found.verdict == verdict
    assert ("stopped paying" in found.summary().splitlines()[0]) == (verdict == "caution")


@pytest.mark.parametrize(("sign", "verdict"), [(1, "pass"), (-1, "caution")])
def test_a_group_whose_scores_are_upside_down_is_a_caution(sign, verdict):
    is_south = np.arange(1200) % 15 == 0
    scores = np.where(is_south, sign * SOUND["m"], SOUND["m"])
    table = SOUND | {"m": scores, "group": np.where(is_south, "south", "north")}
    found = report(table, by="group", require="auc >= 0.7")
    assert found.verdict == verdict
    said = "worse than guessing in group “south”" in found.summary().splitlines()[0]
    assert said == (verdict == "caution")


def test_a_pass_on_npv_says_how_many_positives_are_caught():
    found = report(SOUND, threshold=2.8, prevalence=0.001, require="npv >= 0.99")
    caught = f"It catches {np.mean(SOUND['m'][SOUND['label']] >= 2.8):.1%} of positives and flags"
    assert found.verdict == "pass"
    assert caught in found.summary().splitlines()[0]


def test_a_pass_of_zones_says_how_many_cases_lie_between_them():
    found = report(SOUND, zones=True, threshold=[-1.5, 3], min_tpr=0.95, max_fpr=0.05)
    between = np.mean((SOUND["m"] >= -1.5) & (SOUND["m"] < 3))
    assert found.verdict == "pass"
    assert f"The middle zone holds {between:.1%} of the cases" in found.summary().splitlines()[0]


def test_page_one_names_what_new_options_drop_from_the_previous_report(tmp_path):
    asked = {"threshold": 1, "min_tpr": 0.7, "min_precision": 0.5, "watch": "auc >= 0.99"}
    report(SOUND, **asked).save(path := tmp_path / "previous.json")
    later = binormal(1, 300, 900, m=2)
    report(later, previous=path, min_tpr=0.7, watch="ks >= 0.3").save(page := tmp_path / "a.md")
    assert "also required precision ≥ 50%, which is not checked" in page.read_text("utf-8")
    assert "also watched “auc" in page.read_text("utf-8")
    report(later, previous=path).save(page)
    assert "which is not checked" not in page.read_text("utf-8")


@pytest.mark.parametrize("options", [{"alpha": 0.5}, {"max_fpr": 0.2}])
@pytest.mark.parametrize("role", ["test", "population"])
def test_scores_that_have_turned_to_noise_are_a_caution_whatever_was_asked(options, role):
    table = by_quarter(binormal(9, 100, 200, m=0))
    found = report(**{role: table}, score="m", date="opened", threshold=1, **options)
    assert found.to_dict()["verdict"] == {"result": "caution", "reasons": ["latest_period_fails"]}
