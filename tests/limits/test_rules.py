"""How a limit is read, what it applies to, and how it is judged."""

import re

import numpy as np
import pytest
from cases import codes
from decision.tables import book, only_rule
from limits.loans import checks, joined, loans, measured, monthly, review, rows_of, verdicts
from scipy.stats import binom

from rocreport import RocReportError

BOOK, TRAIN = loans(1), loans(2)
MONTHS = {"date": "opened", "period": "month"}
SOUND = (90, 10, 20, 180)


@pytest.mark.parametrize(
    "limit", ["tpr >= 0.9", "Recall>=90%", "sensitivity ≥ 9/10", " TPR  >= 90 % ", "tpr >= 9e-1"]
)
def test_spellings_of_one_limit_which_is_exact(limit):
    report = review(monthly(SOUND), threshold=0.5, watch=limit)
    assert (verdicts(report, "tpr"), report.verdict) == ({None: "met"}, "pass")


def test_a_limit_is_not_rounded():
    report = review(monthly(SOUND), threshold=0.5, watch="tpr >= 0.90000000000000000001")
    assert report.verdict == "caution"


@pytest.mark.parametrize(
    ("limit", "options", "message"),
    [
        ("ginni >= 0.4", {}, "Did you mean 'gini'"),
        ("observed_expect <= 1", {}, "Did you mean 'observed_expected'"),
        ("auc > 0.8", {}, ">= or <="),
        ("auc >= 0.8 in each month", {}, "in each period"),
        ("auc >= 0.4 + 0.4", {}, "and a number"),
        ("auc >= print(1)", {}, "print"),
        ("auc >= nan", {}, "nan"),
        ("auc >= 1/0", {}, "1/0"),
        ("auc >= 80", {}, "add a % sign"),
        ("auc_drop <= 5", {"train": TRAIN}, "add a % sign"),
        ("auc >= 0.8 in each period", {}, "needs date="),
        ("auc >= 0.8 in each grade", {}, "needs grade="),
        ("auc >= 0.8 in each group", {}, "needs by="),
        ("tpr_gap <= 0.1", {"threshold": 0.3}, "needs by="),
        ("tpr_gap <= 0.1 in each group", {"by": "region"}, "Leave out 'in each group'"),
        ("tpr >= 0.8", {}, "about a rule, and there is none"),
        ("psi <= 0.1", {}, "cannot be judged anywhere.*training or validation"),
        (
            "psi <= 0.1 in each grade",
            {"grade": "grade", "train": TRAIN},
            "Leave out 'in each grade'",
        ),
        ("brier <= 0.2", {"lower_is_positive": "pd"}, "no probabilities"),
        ("jeffreys_p >= 0.01", {"prevalence": 0.1}, "prevalence"),
    ],
)
def test_a_limit_that_cannot_be_read_or_judged_is_refused(limit, options, message):
    with pytest.raises(RocReportError, match=message):
        review(BOOK, require=limit, **options)


def test_a_misspelt_metric_is_refused_before_any_file_is_read(cli):
    done = cli("build", "test=absent.csv", "--watch", "pis <= 0.1")
    assert done.exit_code == 2
    assert "Did you mean 'psi'" in done.output


def test_limits_apply_to_the_models_under_review():
    table = BOOK | {"old": np.random.default_rng(0).normal(BOOK["default"] / 2)}
    options = {"score": ["pd", "old"], "require": "auc >= 0.7"}

    def judged(**more):
        record = review(table, **options | more).to_dict()
        return {c["model"]: c["verdict"] for c in record["checks"] if c["limit"] == "auc >= 0.7"}

    with pytest.raises(RocReportError, match="champion="):
        judged()
    assert judged(threshold={"old": 0.3}) == {"old": "not_met"}
    assert judged(threshold=0.3) == {"old": "not_met", "pd": "met"}
    assert judged(min_tpr=0.8) == judged(champion="pd") == {"pd": "met"}
    assert judged(champion="old", min_tpr=0.8) == {"pd": "met"}


def test_limits_are_judged_on_every_test_set_and_not_on_earlier_data():
    table = joined(BOOK, TRAIN, loans(3), loans(4, odds=3))
    table["split"] = np.repeat(["train", "validation", "early", "late"], 1200)
    roles = {"early": "test", "late": "test"}
    report = review(data=table, split="split", role=roles, require="observed_expected <= 1.25")
    found = {c["dataset"]: c["verdict"] for c in report.to_dict()["checks"] if c["kind"] == "limit"}
    assert (found, report.verdict) == ({"early": "met", "late": "not_met"}, "fail")


@pytest.mark.parametrize(
    ("level", "role", "past", "outcome", "verdict"),
    [
        ("require", "test", -0.1, "met", "pass"),
        ("require", "test", -0.005, "inconclusive", "caution"),
        ("require", "test", 0.005, "inconclusive", "caution"),
        ("require", "test", 0.1, "not_met", "fail"),
        ("require", "train", -0.1, "inconclusive", "caution"),
        ("require", "population", -0.005, "met", "pass"),
        ("require", "population", 0.005, "not_met", "fail"),
        ("watch", "test", -0.005, "met", "pass"),
        ("watch", "test", 0.005, "not_met", "caution"),
        ("watch", "test", 0.1, "not_met", "caution"),
    ],
)
def test_a_whole_dataset(level, role, past, outcome, verdict):
    report = review(**{role: monthly(*[SOUND] * 3), level: f"auc >= {0.9 + past}"})
    assert (verdicts(report, "auc"), report.verdict) == ({None: outcome}, verdict)
    assert ("limit_crossed" in codes(report.to_dict())) == (level == "watch" and past > 0)


@pytest.mark.parametrize("metric", ["auc", "ks", "average_precision", "f1", "mcc"])
def test_two_positives_prove_nothing(metric):
    report = review(monthly((2, 0, 5, 200)), threshold=0.5, require=f"{metric} >= 0.01")
    assert (verdicts(report, metric), report.verdict) == ({None: "inconclusive"}, "caution")


def test_a_limit_that_the_periods_are_too_small_to_measure_is_a_caution():
    report = review(BOOK, require="psi <= 0.1 in each period", date="opened", period="day")
    assert report.to_dict()["verdict"] == {"result": "caution", "reasons": ["target_inconclusive"]}
    assert "(PSI) in any day cannot be measured" in report.summary()


def test_a_limit_on_a_p_value_in_each_slice_is_held_after_holm():
    values = measured(review(BOOK, threshold=0.3, **MONTHS).to_dict(), "jeffreys_p")
    steps = [p * (len(values) - rank) for rank, p in enumerate(sorted(values.values()))]
    adjusted = dict(zip(sorted(values, key=values.get), np.maximum.accumulate(steps), strict=True))
    bound = min(adjusted.values()) * 1.001
    report = review(BOOK, require=f"jeffreys_p >= {bound:.9f} in each period", **MONTHS)
    due = {name: "met" if p >= bound else "not_met" for name, p in adjusted.items()}
    assert (verdicts(report, "jeffreys_p"), report.verdict) == (due, "fail")
    found = sorted(check["p"] for check in report.to_dict()["checks"] if check["each"])
    assert found == pytest.approx(np.minimum([*adjusted.values()], 1))


@pytest.mark.parametrize(("metric", "sign"), [("psi", "<="), ("alerts", "<=")])
def test_some_metrics_go_by_their_value_in_slices_too(metric, sign):
    options = {"train": TRAIN, "threshold": 0.3, **MONTHS}
    values = measured(review(BOOK, **options).to_dict(), metric)
    bound = sorted(value for name, value in values.items() if name)[1]
    report = review(BOOK, require=f"{metric} {sign} {bound!r} in each period", **options)
    found = verdicts(report, metric)
    assert sorted(found[name] for name in found if name) == ["met", "met", "not_met"]
    assert (None in found, report.verdict) == (True, "fail")


@pytest.mark.parametrize(
    ("caught", "outcome", "verdict"),
    [(80, "met", "pass"), (70, "inconclusive", "pass"), (69, "not_met", "fail")],
)
def test_a_slice_fails_only_by_the_binomial_tail_after_holm(caught, outcome, verdict):
    table = monthly(SOUND, SOUND, (caught, 100 - caught, 20, 180), SOUND)
    report = review(table, threshold=0.5, require="tpr >= 0.8 in each period", **MONTHS)
    check = checks(report.to_dict(), "tpr")["2026-03"]
    assert check["p"] == pytest.approx(min(4 * 2 * binom.cdf(caught, 100, 0.8), 1))
    assert check["verdict"] == outcome
    assert report.verdict == verdict


def test_at_a_stated_prevalence_a_slices_share_of_positives_is_left_to_chance():
    table = monthly((60, 60, 20, 180), (40, 40, 20, 180))
    limit = "observed_expected <= 0.8 in each period"
    record = review(table, prevalence=0.25, require=limit, **MONTHS).to_dict()
    # A negative stands for 1.5 positives, so January's 200 stand for 300.
    allowed = 0.8 * (60 * 0.7 + 60 * 0.2 + 1.5 * (20 * 0.7 + 180 * 0.2)) / 420
    in_sample = 1.5 * allowed / (1.5 * allowed + 1 - allowed)
    check = checks(record, "observed_expected")["2026-01"]
    assert check["p"] == pytest.approx(2 * 2 * binom.sf(119, 320, in_sample))
    assert check["estimate"]["low"] < 0.9 * check["estimate"]["value"]


def test_slices_do_not_excuse_the_whole():
    table = monthly(*[(15, 5, 4, 36)] * 24)
    report = review(table, threshold=0.5, require="tpr >= 0.8 in each period", **MONTHS)
    found = verdicts(report, "tpr")
    assert (found.pop(None), {*found.values()}) == ("not_met", {"inconclusive"})
    assert report.verdict == "fail"


@pytest.mark.parametrize(("role", "level"), [("population", "require"), ("test", "watch")])
def test_a_census_or_a_watch_goes_by_each_slices_value(role, level):
    table = monthly(SOUND, (79, 21, 20, 180))
    report = review(threshold=0.5, **{role: table, level: "tpr >= 0.8 in each period"}, **MONTHS)
    assert verdicts(report, "tpr") == {None: "met", "2026-01": "met", "2026-02": "not_met"}
    assert report.verdict == {"require": "fail", "watch": "caution"}[level]


def test_the_summary_says_which_limit_failed_and_since_when():
    table = monthly(SOUND, SOUND, (55, 45, 90, 110), (50, 50, 90, 110))
    report = review(table, require="auc >= 0.7 in each period", **MONTHS)
    assert re.search(r"AUC .* under 0\.7.* since 2026-03", " ".join(report.summary().split()))


def test_gaps_name_the_groups_that_are_too_small_and_leave_them_out():
    table = monthly(SOUND, (50, 50, 20, 180), (0, 10, 20, 180))
    limits = ["tpr_gap <= 0.1", "fpr_gap <= 0.1"]
    record = review(table, threshold=0.5, by="opened", require=limits).to_dict()
    tpr, fpr = (checks(record, metric)[None] for metric in ("tpr_gap", "fpr_gap"))
    assert (tpr["verdict"], [*tpr["left_out"]]) == ("not_met", ["2026-03"])
    assert tpr["estimate"]["value"] == pytest.approx(0.4)
    assert (fpr["verdict"], [*fpr["left_out"]]) == ("met", [])


@pytest.mark.parametrize("limit", ["tpr >= 0.8", "fpr <= 0.03", "npv >= 0.85", "flagged <= 0.1"])
def test_a_required_rate_narrows_the_search_of_a_cost(limit):
    metric, sign, bound = limit.split()
    free, held = (
        measured(review(BOOK, validation=TRAIN, alpha=1, **more).to_dict(), metric, "validation")
        for more in ({}, {"require": limit})
    )
    low, high = (free[None], held[None])[:: 1 if sign == ">=" else -1]
    assert low < float(bound) < high


def test_a_required_rate_is_a_requirement_of_a_given_rule():
    report = review(monthly(SOUND), threshold=0.5, require="specificity >= 0.99")
    assert (only_rule(report)["status"], report.verdict) == ("rejected", "fail")


@pytest.mark.parametrize(
    ("audience", "how", "more", "verdict"),
    [
        ("credit", {}, {}, "none"),
        ("clinical", {"odds": 4}, {}, "caution"),
        ("clinical", {"odds": 0.4}, {}, "caution"),
        ("clinical", {"shift": 1}, {}, "none"),
        ("credit", {"shift": 1}, {}, "caution"),
        ("credit", {"shift": 1}, {"watch": "psi <= 2"}, "pass"),
        ("clinical", {"odds": 4}, {"watch": "observed_expected <= 3"}, "pass"),
        (None, {"odds": 4, "shift": 1}, {}, "none"),
    ],
)
def test_an_audiences_own_limits(audience, how, more, verdict):
    assert review(loans(1, **how), train=TRAIN, audience=audience, **more).verdict == verdict


def test_a_limit_on_a_drop_replaces_the_warning():
    worse = BOOK | {"pd": np.where(np.arange(1200) < 600, BOOK["pd"][::-1], BOOK["pd"])}
    assert "auc_drop" in codes(review(worse, validation=TRAIN).to_dict())
    report = review(worse, validation=TRAIN, require="gini_drop <= 0.6")
    assert ("auc_drop" in codes(report.to_dict()), report.verdict) == (False, "pass")


def test_the_reference_is_the_first_that_exists(tmp_path):
    def reference(**options):
        record = review(BOOK, **MONTHS, **options).to_dict()
        return measured(record, "auc_drop")[None] + measured(record, "auc")[None]

    def auc(table):
        return pytest.approx(measured(review(table).to_dict(), "auc")[None])

    validation, older, last = loans(3), loans(4), loans(5)
    review(last, train=older).save(full := tmp_path / "full.json")
    review(last).save(lone := tmp_path / "lone.json")
    assert reference(validation=validation, train=TRAIN, previous=full) == auc(validation)
    assert reference(train=TRAIN, previous=full) == auc(TRAIN)
    assert reference(previous=full) == auc(older)
    assert reference(previous=lone) == auc(last)
    record = review(BOOK, **MONTHS).to_dict()
    assert record["baselines"][0]["auc"]["value"] == auc(rows_of(BOOK, slice(0, None, 3)))


def test_known_answer_for_doubled_defaults():
    options = {"train": "development", "test": "doubled", "threshold": 0.04, "min_tpr": 0.6}
    report = book(**options)
    assert (report.rule().status, report.verdict) == ("confirmed", "caution")
    assert measured(report.to_dict(), "observed_expected")[None] == pytest.approx(2, abs=5e-4)
    assert measured(report.to_dict(), "psi")[None] == pytest.approx(0.668, abs=5e-4)
    assert book(**options, require="observed_expected <= 1.25").verdict == "fail"


def test_known_answer_for_slow_drift(tmp_path):
    book(train="development", test="year1").save(path := tmp_path / "year1.json")
    for more in ({"train": "development"}, {}):
        record = book(test="year2", previous=path, **more).to_dict()
        assert measured(record, "psi")[None] == pytest.approx(0.298, abs=5e-4)


def test_known_answer_for_the_worst_grade():
    record = book(train="development", test="worst_grade").to_dict()
    [bands] = (result["bands"] for result in record["results"] if result["dataset"] == "test")
    assert len(bands) == 8
    [table] = book(train="development", test="worst_grade", grade="pd").to_dict()["grades"]
    last = table["grades"][-1]
    assert (last["observed"]["value"], last["mean_score"]) == pytest.approx((0.42, 0.3), abs=5e-3)
    assert last["jeffreys_p"]["value"] < 0.001
