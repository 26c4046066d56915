"""Periods and grades: how they are cut, and what is said of those that lack something."""

import json
import re

import numpy as np
import pytest
from limits.loans import checks, joined, loans, measured, month_of, monthly, review, rows_of
from scipy import stats

import rocreport
from rocreport import RocReportError, _pipeline
from rocreport._stats.metrics.registry import MODEL_METRICS, RULE_METRICS

MONTHS = {"date": "opened", "period": "month"}


def dated(*days, **options):
    table = {"default": [1, 0] * len(days), "pd": [0.7, 0.2] * len(days)}
    record = review(table | {"opened": np.repeat(days, 2)}, date="opened", **options).to_dict()
    return [period["name"] for period in record["periods"]]


@pytest.mark.parametrize(
    ("last", "count", "names"),
    [
        ("2026-01-24", 24, ("2026-01-01", "2026-01-24")),
        ("2026-01-25", 4, ("2026-W01", "2026-W04")),
        ("2026-06-14", 24, ("2026-W01", "2026-W24")),
        ("2026-06-15", 6, ("2026-01", "2026-06")),
        ("2027-12-31", 24, ("2026-01", "2027-12")),
        ("2028-01-01", 9, ("2026-Q1", "2028-Q1")),
        ("2032-01-01", 7, ("2026", "2032")),
    ],
)
def test_the_finest_period_that_gives_at_most_24(last, count, names):
    found = dated("2026-01-01", last)
    assert (len(found), found[0], found[-1]) == (count, *names)


def test_over_24_years_are_cut_into_years():
    years = [str(year) for year in range(2026, 2057)]
    assert dated(*(f"{year}-01-01" for year in years)) == years


def test_weeks_are_those_of_iso_8601():
    assert dated("2027-01-03", "2027-01-04", period="week") == ["2026-W53", "2027-W01"]


def test_periods_that_cannot_be_cut_are_refused():
    assert len(dated("2026-01-01", "2027-02-04", period="day")) == 400
    with pytest.raises(RocReportError, match=r"401 days .* the limit is 400"):
        dated("2026-01-01", "2027-02-05", period="day")
    with pytest.raises(RocReportError, match="cannot be cut into weeks"):
        dated("2026-01", "2026-02", period="week")
    with pytest.raises(RocReportError, match="needs date="):
        review(loans(1), period="month")


def test_too_many_periods_and_grades_are_refused_before_the_work_starts(monkeypatch):
    monkeypatch.setattr(_pipeline, "study_of", lambda *_: pytest.fail("the work was started"))
    table = loans(1) | {"opened": np.datetime64("2026-01-01") + np.arange(1200) % 397}
    options = {"date": "opened", "period": "day", "grade": "grade"}
    options |= {"threshold": np.arange(1, 21) / 21, "watch": [f"f1 >= {n}%" for n in range(20)]}
    with pytest.raises(RocReportError, match=r"400 periods and grades.* 252,000, and the limit"):
        review(table, **options)


def gappy():
    """February is empty, March has no default and May no outcome yet. Nor has "low" a default."""
    table = loans(1, 2500, months=5)
    table = rows_of(table, month_of(table) != "2026-02")
    table["default"][(month_of(table) == "2026-03") | (table["grade"] == "low")] = 0
    table["default"][month_of(table) == "2026-05"] = np.nan
    return table


@pytest.mark.parametrize(
    "design",
    [{}, {"weight": "w", "cluster": "borrower"}, {"count": "n"}, {"prevalence": 0.1}],
    ids=str,
)
def test_a_slice_that_lacks_something_has_a_reason_and_never_nan(design):
    def designed(table):
        row = np.arange(len(table["pd"]))
        extra = {"w": 1 + row % 3 / 2, "borrower": row // 2, "n": 1 + row % 3}
        return table | {name: own for name, own in extra.items() if name in design.values()}

    names = [
        metric.name for metric in (*MODEL_METRICS, *RULE_METRICS) if "amounts" not in metric.needs
    ]
    names = [name for name in names if name != "jeffreys_p" or "prevalence" not in design]
    limits = [f"{name} >= 0.01 in each period" for name in names]
    limits += ["ks <= 0.99 in each grade", "observed_expected >= 0.5 in each grade"]
    options = {"threshold": 0.3, "grade": "grade", "require": limits, **MONTHS, **design}
    report = review(designed(gappy()), train=designed(loans(2)), **options)
    record = report.to_dict()
    json.dumps(record, allow_nan=False)
    reasons = {}
    for check in (check for check in record["checks"] if check["subgroup"]):
        if check["estimate"]["value"] is None:
            assert check["verdict"] == "inconclusive"
            reasons[check["subgroup"]["value"], check["metric"]] = check["estimate"]["reason"]
    assert all(reasons.values())
    assert {reasons["2026-02", name] for name in names if name != "alerts"} == {"no_cases"}
    assert reasons["2026-03", "auc"] == reasons["low", "ks"] == "one_class"
    assert (reasons["2026-05", "auc"], reasons["2026-05", "tpr"]) == ("no_outcomes",) * 2
    if "prevalence" in design:
        text = re.sub(r"(?s)<(style|svg|script).*?</\1>|<[^>]*>", " ", report._repr_html_())
        assert not re.search(r"\b(nan|NaN|inf)\b", text)


def test_the_page_gives_the_reasons(tmp_path):
    limits = ["auc >= 0.6 in each period", "auc >= 0.4 in each grade"]
    review(gappy(), grade="grade", watch=limits, **MONTHS).save(path := tmp_path / "report.html")
    text = re.sub(r"(?s)<(style|svg|script).*?</\1>|<[^>]*>", " ", path.read_text("utf-8"))
    assert not re.search(r"\b(nan|NaN|inf)\b", text)
    for reason in ("no cases", "one class only", "outcomes not known yet"):
        assert reason in text.lower()


def test_undefined_slices_do_not_change_the_verdict():
    limits = {"require": "auc >= 0.6 in each period", "watch": "tpr >= 0.5 in each period"}
    assert review(gappy(), threshold=0.3, **limits, **MONTHS).verdict == "pass"


def test_a_period_with_no_outcomes_counts_for_volume_psi_and_the_share_flagged():
    table, options = gappy(), {"train": loans(2), "threshold": 0.3, "by": "region", **MONTHS}
    record = review(table, **options).to_dict()
    filled = review(table | {"default": np.nan_to_num(table["default"])}, **options).to_dict()
    without = review(rows_of(table, month_of(table) != "2026-05"), **options).to_dict()
    assert [period["unlabelled"] for period in record["periods"]] == [0, 0, 0, 0, 500]
    for metric in {each["metric"] for each in record["measures"]}:
        due = filled if metric in ("psi", "flagged", "alerts", "flagged_ratio") else without
        assert measured(record, metric) == pytest.approx(measured(due, metric)), metric


def test_other_missing_labels_and_missing_dates_are_refused_or_dropped():
    table = gappy()
    table["default"][np.flatnonzero(month_of(table) == "2026-05")[0]] = 1
    with pytest.raises(RocReportError, match="the label is missing, as in 498 more"):
        review(table, **MONTHS)
    table["opened"][0] = ""
    [dataset] = review(table, drop_missing=True, **MONTHS).to_dict()["datasets"]
    assert (dataset["dropped"], dataset["unlabelled"]) == (500, 0)


@pytest.mark.parametrize("lack", ["score", "count", "positives", "outcomes"])
def test_a_first_period_that_lacks_something_as_the_reference(lack):
    table = loans(1) | {"n": np.ones(1200, int)}
    changes = {"score": ("pd", np.nan), "count": ("n", 0), "positives": ("default", 0)}
    column, value = changes.get(lack, ("default", np.nan))
    table[column][month_of(table) == "2026-01"] = value
    record = review(table, count="n", drop_missing=True, **MONTHS).to_dict()
    later = {None, "2026-03"} if lack in ("score", "count") else {None, "2026-02", "2026-03"}
    assert measured(record, "psi").keys() == later


def test_at_a_stated_prevalence_a_first_period_with_no_outcomes_is_no_reference():
    table = loans(1)
    table["default"][month_of(table) == "2026-01"] = np.nan
    record = review(table, prevalence=0.1, **MONTHS).to_dict()
    assert (measured(record, "psi"), len(measured(record, "auc"))) == ({}, 3)


def test_a_new_group_counts_for_the_share_flagged_before_its_outcomes_are_known():
    table = monthly((45, 5, 5, 45), (45, 5, 5, 45), (5, 45, 5, 45))
    table["default"] = np.where(table["opened"] == "2026-03", np.nan, table["default"])
    table["region"] = np.where(np.arange(300) < 198, "old", "new")
    record = review(table, threshold=0.5, by="region", **MONTHS).to_dict()
    assert measured(record, "flagged_ratio") == {None: pytest.approx((10 / 102) / (100 / 198))}


def test_psi_needs_30_cases_to_a_band():
    table = monthly((40, 10, 10, 40), (20, 10, 10, 20), (19, 10, 10, 20))
    record = review(table, watch="psi <= 0.1 in each period", **MONTHS).to_dict()
    found = {name: check["estimate"] for name, check in checks(record, "psi").items()}
    assert (found["2026-02"]["value"], found["2026-03"]["reason"]) == (0, "few_cases")


def test_only_the_judged_data_is_cut_and_needs_the_columns():
    train = {name: loans(2)[name] for name in ("default", "pd")}
    record = review(loans(1), train=train, **MONTHS).to_dict()
    assert {period["dataset"] for period in record["periods"]} == {"test"}
    with pytest.raises(RocReportError, match="'opened'"):
        review(train, train=loans(1), **MONTHS)


GRADES = {"C": (0.01, 0, 400), "A": (0.05, 60, 340), "10": (0.1, 20, 580), "B": (0.3, 1, 2)}


def graded(sign=1):
    return joined(
        *(
            {"default": [1, 0], "pd": [sign * pd] * 2, "n": counts, "grade": [name] * 2}
            for name, (pd, *counts) in GRADES.items()
        )
    )


@pytest.mark.parametrize("role", ["test", "population"])
def test_the_table_of_grades(role):
    [table] = review(**{role: graded()}, count="n", grade="grade").to_dict()["grades"]
    assert [grade["name"] for grade in table["grades"]] == [*GRADES]
    pds, defaults, others = np.array([*GRADES.values()]).T
    sizes = defaults + others
    whole = np.average(pds, weights=sizes), 81, 1322
    rows = zip([*table["grades"], table["whole"]], [*GRADES.values(), whole], strict=True)
    for row, (pd, p, n) in rows:
        assert (row["positives"], row["negatives"]) == (p, n)
        assert (row["share"], row["mean_score"]) == pytest.approx(((p + n) / 1403, pd))
        assert row["observed"]["value"] == p / (p + n)
        assert row["jeffreys_p"]["value"] == pytest.approx(stats.beta.cdf(pd, p + 0.5, n + 0.5))
        if role == "test":
            ends = stats.binomtest(p, p + n).proportion_ci(method="wilson")
            assert (row["observed"]["low"], row["observed"]["high"]) == pytest.approx(ends)
    assert table["herfindahl"] == pytest.approx(((sizes / 1403) ** 2).sum())
    assert [[*pair] for pair in table["out_of_order"]] == [["A", "10"]]


def test_grades_run_from_safest_to_riskiest_where_lower_is_positive():
    record = review(graded(-1), count="n", grade="grade", lower_is_positive="pd").to_dict()
    [table] = record["grades"]
    assert [(g["name"], round(g["mean_score"], 9)) for g in table["grades"]] == [
        (name, -pd) for name, (pd, *_) in GRADES.items()
    ]
    assert [[*pair] for pair in table["out_of_order"]] == [["A", "10"]]


def test_at_a_stated_prevalence_a_grade_with_no_default_has_no_jeffreys_test_either():
    options = {"count": "n", "grade": "grade", "prevalence": 0.01}
    record = review(graded(), **options).to_dict()
    assert {g["jeffreys_p"]["reason"] for g in record["grades"][0]["grades"]} == {"projected"}
    assert measured(record, "jeffreys_p") == {}
    with pytest.raises(RocReportError, match="prevalence"):
        review(graded(), require="jeffreys_p >= 0.01 in each grade", **options)


@pytest.mark.parametrize(("values", "bands"), [(25, 25), (26, 10)])
def test_a_score_with_few_values_has_a_band_for_each(values, bands):
    table = loans(1) | {"pd": (1 + np.arange(1200) % values) / 30}
    assert len(review(table).to_dict()["baselines"][0]["shares"]) == bands


def test_periods_past_a_failed_limit_on_the_whole_are_marked(tmp_path):
    months = np.repeat(["2025-01", "2025-02"], 400)
    defaults = np.r_[np.arange(400) < 40, np.arange(400) < 120]
    book = {"label": defaults, "pd": np.tile(np.linspace(0.15, 0.05, 400), 2), "month": months}
    report = rocreport.evaluate(test=book, date="month", require="observed_expected <= 1.25")
    report.save(tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    assert ("■\xa03.00" in page, "■\xa01.00" in page) == (True, False)
