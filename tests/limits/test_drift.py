"""Drift: the reference is never on both sides, and no tie or grade hides a shift."""

import io
from math import log
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from limits.loans import loans, month_of, review, rows_of
from sklearn.metrics import roc_auc_score

import rocreport

FILES = Path(__file__).parent / "drift"
MONTHS = {"date": "opened", "period": "month"}


def psi_by_hand(now, reference, cuts):
    counts = [np.bincount(np.digitize(s, cuts), minlength=len(cuts) + 1) for s in (now, reference)]
    ours, theirs = (np.where(n, n, 0.5) / n.sum() for n in counts)
    return sum(
        (a - e) * log(a / e) for a, e, used in zip(ours, theirs, sum(counts), strict=True) if used
    )


def whole(report, metric, **where):
    where = {"metric": metric, "subgroup": None, "dataset": "test"} | where
    [found] = (m for m in report.to_dict()["measures"] if where.items() <= m.items())
    return found["estimate"]["value"]


def cuts_of(report):
    return report.to_dict()["baselines"][0]["cuts"]


def test_the_first_period_is_not_on_both_sides():
    options = {"date": "date", "period": "month", "require": "psi <= 0.1"}
    report = rocreport.evaluate(test=FILES / "two_months.csv", **options)
    assert (report.verdict, round(whole(report, "psi"), 3)) == ("fail", 0.292)
    assert "10 bands of scores" in report._document.page_one()


def test_a_fall_and_a_group_s_shift_are_of_the_later_periods_too():
    book = loans(0, 4500)
    report, is_first = review(book, by="region", **MONTHS), month_of(book) == "2026-01"
    first, later = rows_of(book, is_first), rows_of(book, ~is_first)
    aucs = [roc_auc_score(own["default"], own["pd"]) for own in (first, later)]
    assert whole(report, "auc_drop") == pytest.approx(aucs[0] - aucs[1])
    north = later["pd"][later["region"] == "north"]
    found = whole(report, "psi", subgroup={"column": "region", "value": "north"})
    assert found == pytest.approx(psi_by_hand(north, first["pd"], cuts_of(report)))


@pytest.mark.parametrize("level", ["require", "watch"])
@pytest.mark.parametrize("limit", ["psi <= 0.1", "psi <= 0.1 in each period", "auc_drop <= 0.1"])
def test_a_single_period_does_not_pass_against_itself(level, limit):
    report = review(loans(0, months=1), **MONTHS, **{level: limit})
    assert report.verdict == "caution" and "Not measured" in report.summary()


def test_a_tie_gets_a_band_and_the_other_scores_keep_theirs():
    before, after = (FILES / f"mostly_zero_{when}.csv" for when in ("before", "after"))
    report = rocreport.evaluate(train=before, test=after, require="psi <= 0.1")
    reference, now = (pd.read_csv(path)["score"] for path in (before, after))
    sizes = np.bincount(np.digitize(reference, cuts_of(report)))
    others = (reference > 0).sum()
    assert sizes[0] == (reference == 0).sum() and min(sizes) >= 30
    assert len(sizes) == 1 + min(9, others // 30)
    assert whole(report, "psi") == pytest.approx(psi_by_hand(now, reference, cuts_of(report)))
    assert report.verdict == "fail" and whole(report, "psi") > 0.25


@pytest.mark.parametrize("lower", [[], ["pd"]])
def test_ties_in_the_middle_and_at_the_top_each_get_a_band(lower):
    book = loans(1, 3000)
    book["pd"] = np.random.default_rng(0).random(3000)
    book["pd"][:900], book["pd"][900:1700] = 0.5, 1.0
    cuts = cuts_of(review(loans(2), train=book, lower_is_positive=lower))
    bands = np.digitize(book["pd"], cuts, right=bool(lower))
    assert [set(book["pd"][bands == bands[at]]) for at in (0, 900)] == [{0.5}, {1.0}]
    assert 9 <= len(cuts) + 1 <= 10


@pytest.mark.parametrize("others", [0, 40])
def test_too_few_bands_cannot_show_a_shift(others, tmp_path):
    before = loans(3, 2000)
    before["pd"] = np.r_[np.linspace(0.1, 0.9, others), np.zeros(2000 - others)]
    report = review(loans(4), train=before, require="psi <= 0.1")
    assert report.verdict == "caution" and "too few bands" in report.summary()
    review(before).save(tmp_path / "before.json")
    later = review(loans(4), previous=tmp_path / "before.json", require="psi <= 0.1")
    assert "too few bands" in later.summary()


def test_a_challenger_s_psi_is_of_its_own_scores():
    before, book = loans(5), loans(6)
    before["new"], book["new"] = before["pd"], (book["pd"] ** 0.5).round(3)
    options = {"score": ["pd", "new"], "champion": "pd", "grade": "grade", "audience": "credit"}
    record = review(book, train=before, **options).to_dict()
    found = {r["model"]: r["psi"] for r in record["results"] if r["dataset"] == "test"}
    cuts = record["baselines"][1]["cuts"]
    assert found["new"] == pytest.approx(psi_by_hand(book["new"], before["new"], cuts))
    assert found["pd"] == pytest.approx(psi_by_hand(book["pd"], before["pd"], [0.2, 0.45]))


@pytest.mark.parametrize("options", [{"train": loans(7), "grade": "grade"}, {}])
def test_a_download_gives_every_psi_again(options):
    report = review(loans(8, shift=0.3), audience="credit", **MONTHS, **options)
    bands, measures = (
        pd.DataFrame(report.table(n)).fillna({"subgroup": ""}) for n in ("stability", "measures")
    )
    bands["part"] = (bands.share - bands.reference_share) * np.log(
        bands.share / bands.reference_share
    )
    due = measures[measures.metric == "psi"].set_index("subgroup").estimate
    assert bands.groupby("subgroup").part.sum().to_dict() == pytest.approx(due.to_dict())
    # The score bands are not those of this PSI, so they do not claim it.
    assert set(report.table("bands")["psi"]) == {None}


def test_a_small_book_still_gets_its_report():
    report = review(loans(9, 292), train=loans(10), watch="psi <= 0.1", audience="credit")
    assert report.verdict == "caution" and "Not measured" in report.summary()


def test_an_audience_s_psi_that_cannot_be_measured_is_only_listed(tmp_path):
    book = loans(11, 3000)
    small_start = rows_of(book, (month_of(book) != "2026-01") | (np.arange(3000) < 150))
    report = review(small_start, audience="credit", require="gini >= 0.3", **MONTHS)
    assert report.verdict == "pass" and "Not measured" in report.summary()
    assert b"Not measured" in report._content(".html") and report._content(".xlsx")


def test_since_goes_by_the_estimates(examples):
    files = {
        role: examples / f"credit/{name}.csv"
        for role, name in [("train", "development"), ("test", "book")]
    }
    limit = "observed_expected <= 1.25 in each period"
    assert "since 2026-04" in review(**files, **MONTHS, require=limit).summary()


def test_the_workbook_s_formula_gives_its_own_cost_with_amounts():
    book = loans(12) | {"amount": np.random.default_rng(0).lognormal(4, 1, 1200).round(2)}
    report = review(population=book, amount="amount", alpha=20)
    about = dict(openpyxl.load_workbook(io.BytesIO(report._content(".xlsx")))["about"].values)
    assert "alpha × (1 − p) × FPR + p × amount_missed / positives" in about["Cost"]
    [row] = pd.DataFrame(report.table("verdicts")).itertuples()
    positives, p = book["default"].sum(), book["default"].mean()
    assert row.cost == pytest.approx(20 * (1 - p) * row.fpr + p * row.amount_missed / positives)


@pytest.mark.parametrize("role", ["train", "validation"])
def test_last_year_s_scores_without_their_labels_do_not_pass_against_themselves(role):
    def verdict(book):
        return review({"pd": book["pd"]}, **{role: loans(13)}, require="psi <= 0.1").verdict

    assert (verdict(loans(13)), verdict(loans(14))) == ("caution", "pass")


@pytest.mark.parametrize("kind", [np.float64, np.float32])
@pytest.mark.parametrize("tie", [0, 0.1])
def test_scores_that_move_off_a_tie_by_a_little_leave_its_band(kind, tie):
    before, book = loans(15, 3000), loans(16, 3000)
    before["pd"] = np.r_[np.full(2700, tie), np.linspace(0.3, 0.9, 300)].astype(kind)
    book["pd"] = np.r_[
        np.full(1800, tie), np.linspace(0.11, 0.29, 900), before["pd"][2700:]
    ].astype(kind)
    report = review(book, train=before, require="psi <= 0.1")
    assert report.verdict == "fail" and report.table("stability")["share"][0] == pytest.approx(0.6)


def test_a_latest_month_that_was_never_scored_gives_a_caution():
    book = loans(17, 12000, months=24)
    book["pd"][month_of(book) == "2027-12"] = np.nan
    report = review(
        book, train=loans(18), drop_missing=True, require="gini >= 0.3 in each period", **MONTHS
    )
    assert report.verdict == "caution" and "latest period, 2027-12" in report.summary()


@pytest.mark.parametrize(
    ("defaults", "verdict"), [(0, "not_met"), (1, "not_met"), (9, "inconclusive")]
)
def test_a_few_defaults_can_be_far_too_few(defaults, verdict):
    book = {"default": np.arange(1000) < defaults, "pd": np.linspace(0.02, 0.002, 1000)}
    record = review(book, train=loans(19), require="observed_expected >= 0.8").to_dict()
    assert [c["verdict"] for c in record["checks"] if c["kind"] == "limit"] == [verdict]
