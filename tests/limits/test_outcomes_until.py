"""Young cases, whose labels are not to be trusted yet. The loans are simulated."""

import csv
from datetime import date

import numpy as np
import pytest

import rocreport

LIMIT = "observed_expected <= 1.25"


def book(understated, young_label):
    """A year of loans. `young_label` gives the labels after 15 June, from the true outcomes."""
    rng = np.random.default_rng(3)
    days = np.datetime64("2025-01-01") + rng.integers(0, 365, 8000)
    risk = rng.beta(2, 18, len(days))
    truth = (rng.random(len(days)) < understated * risk).astype(int).tolist()
    young = days > np.datetime64("2025-06-15")
    label = [young_label(y) if late else y for y, late in zip(truth, young, strict=True)]
    return {"label": label, "score": risk.round(4), "day": days.astype(str)}, ~young


def measure(report, metric, period=None):
    measures = report.to_dict()["measures"]
    own = (m for m in measures if (m["subgroup"] or {}).get("value") == period)
    return next((m["estimate"]["value"] for m in own if m["metric"] == metric), None)


def ratio(loans, rows, weights=1):
    label = np.array(loans["label"], float)
    return (label * weights)[rows].sum() / (loans["score"] * weights)[rows].sum()


def test_young_loans_coded_0_no_longer_flatter_a_model():
    loans, old = book(1.41, lambda _: 0)
    asked = {"test": loans, "date": "day", "require": LIMIT}
    assert measure(rocreport.evaluate(**asked), "observed_expected") < 1
    report = rocreport.evaluate(**asked, outcomes_until="2025-06-15")
    assert report.to_dict()["verdict"]["result"] == "fail"
    assert measure(report, "observed_expected") == pytest.approx(ratio(loans, old))
    june = old & np.char.startswith(loans["day"], "2025-06")
    assert measure(report, "observed_expected", "2025-06") == pytest.approx(ratio(loans, june))
    assert measure(report, "observed_expected", "2025-07") is None
    assert measure(report, "psi", "2025-07") is not None


def test_early_defaults_alone_do_not_damn_a_model():
    loans, _ = book(1, lambda truth: truth or None)
    asked = {"test": loans, "date": "day", "require": "observed_expected <= 1.4"}
    assert rocreport.evaluate(**asked, drop_missing=True).to_dict()["verdict"]["result"] == "fail"
    report = rocreport.evaluate(**asked, outcomes_until=date(2025, 6, 15))
    assert report.to_dict()["verdict"]["result"] == "pass"


@pytest.mark.parametrize("option", ["weight", "count"])
def test_it_applies_to_every_dated_dataset_with_weights_or_counts(option):
    loans, old = book(1, lambda _: 0)
    loans["n"] = 1 + np.arange(len(old)) % 3
    report = rocreport.evaluate(
        train=loans, test=loans, date="day", outcomes_until="2025-06-15", **{option: "n"}
    )
    young = loans["n"][~old].sum() if option == "count" else (~old).sum()
    assert report.table("datasets")["unlabelled"] == [young, young]
    assert measure(report, "observed_expected") == pytest.approx(ratio(loans, old, loans["n"]))


def test_a_month_that_the_day_cuts_is_later():
    loans, _ = book(1, lambda _: 0)
    loans["day"] = [day[:7] for day in loans["day"]]
    report = rocreport.evaluate(test=loans, date="day", outcomes_until="2025-06-15")
    assert report.table("datasets")["unlabelled"] == [sum(m >= "2025-06" for m in loans["day"])]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"outcomes_until": "2025-06-15"}, "needs date"),
        ({"outcomes_until": "June", "date": "day"}, "year-month-day"),
        ({"outcomes_until": "2020-01-01", "date": "day"}, "8,000 with no outcome yet"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(rocreport.RocReportError, match=message):
        rocreport.evaluate(test=book(1, lambda _: 0)[0], **options)


def test_it_is_a_config_key_is_verified_and_is_not_carried_over(tmp_path, cli):
    loans, _ = book(1, lambda _: 0)
    with (tmp_path / "loans.csv").open("w", newline="") as file:
        csv.writer(file).writerows([loans, *zip(*loans.values(), strict=True)])
    (tmp_path / "c.toml").write_text('date = "day"\noutcomes-until = 2025-06-15\nbrief = true\n')
    rocreport.evaluate(test="loans.csv", config="c.toml").save("r.json", "r.md")
    assert "cases after 15 June 2025 count as having no outcome" in (tmp_path / "r.md").read_text()
    assert cli("verify", "r.json").exit_code == 0
    later = rocreport.evaluate(test="loans.csv", previous="r.json")
    assert later.table("datasets")["unlabelled"] == [0]
