"""One review from the command line, a config file and Python; verified, and followed up."""

import numpy as np
import pandas as pd
import pytest
from limits.loans import loans, measured, month_of, review, rows_of
from reports import change_record, read_record

import rocreport

REQUIRE = ["gini >= 0.3", "observed_expected <= 1.25 in each period"]
WATCH = ["psi <= 0.1 in each period", "jeffreys_p >= 0.01 in each grade", "tpr_gap <= 0.2"]
OPTIONS = {"date": "opened", "period": "month", "grade": "grade", "by": "region", "threshold": 0.3}
WORDS = [
    ("train=train.csv",),
    ("test=test.csv",),
    ("--label", "default"),
    ("--score", "pd"),
    *((f"--{name}", value) for name, value in OPTIONS.items()),
    *(("--require", limit) for limit in REQUIRE),
    *(("--watch", limit) for limit in WATCH),
]


@pytest.fixture
def books(cli):
    tables = {"train": loans(1), "test": loans(2, 1600, months=4, odds=2)}
    tables["test"]["default"][month_of(tables["test"]) == "2026-04"] = np.nan
    for role, table in tables.items():
        pd.DataFrame(table).to_csv(f"{role}.csv", index=False)
    return tables


def build(cli, words=WORDS):
    done = cli("build", *(word for each in words for word in each), "-o", "report.json", "--gate")
    assert done.exit_code == 3, done.output
    return read_record()


def outcome(record):
    """What was measured and decided, in no order."""
    found = {"verdict": record["verdict"]["result"]}
    for field in ("measures", "checks"):
        for each in record[field]:
            key = field, each["metric"], each["dataset"], str(each["subgroup"]), each.get("limit")
            found |= {(*key, part): value for part, value in each["estimate"].items()}
            found[*key, "verdict"] = each.get("verdict")
    [table] = record["grades"]
    return found | {"slices": str([[g["name"] for g in table["grades"]], *record["periods"]])}


def test_a_config_file_and_python_give_the_same_review(cli, books, tmp_path):
    due = outcome(build(cli))
    assert due["verdict"] == "fail"
    options = OPTIONS | {"require": REQUIRE, "watch": WATCH}
    assert outcome(review(**books, **options).to_dict()) == pytest.approx(due)
    keys = options | {"train": "train.csv", "test": "test.csv", "label": "default", "score": "pd"}
    (tmp_path / "review.toml").write_text("".join(f"{k} = {v!r}\n" for k, v in keys.items()))
    assert outcome(build(cli, [("--config", "review.toml")])) == due


def test_the_order_of_options_files_and_rows_changes_nothing(cli, books):
    due = outcome(build(cli))
    for role, table in books.items():
        order = np.random.default_rng(0).permutation(len(table["pd"]))
        pd.DataFrame(rows_of(table, order)).to_csv(f"{role}.csv", index=False)
    assert outcome(build(cli, WORDS[::-1])) == pytest.approx(due)


def test_dates_and_grades_as_arrays():
    table = loans(1)
    arrays = {"date": table["opened"].astype("datetime64[D]"), "grade": list(table["grade"])}
    found = rocreport.evaluate(table["default"], table["pd"], dataset="test", **arrays).to_dict()
    due = review(table, date="opened", grade="grade").to_dict()
    assert len(found["periods"]) == 13
    assert measured(found, "auc") == measured(due, "auc")


def test_verify_recomputes_the_slices_of_a_period_that_was_not_given(cli, books):
    assert len(build(cli, [each for each in WORDS if "--period" not in each])["periods"]) == 18
    assert cli("verify", "report.json").exit_code == 0

    def change(record):
        next(m for m in record["measures"] if m["subgroup"])["estimate"]["value"] += 0.01

    change_record(change)
    assert cli("verify", "report.json").exit_code == 3


def test_previous_carries_the_limits_the_columns_and_the_period(cli, books, tmp_path):
    before = build(cli)
    (tmp_path / "report.json").rename("before.json")
    pd.DataFrame(loans(3, odds=2)).to_csv("next.csv", index=False)
    found = build(cli, [("test=next.csv", "--previous", "before.json"), *WORDS[2:4]])
    assert cli("verify", "report.json").exit_code == 0
    due = build(cli, [WORDS[0], ("test=next.csv",), *WORDS[2:]])
    assert {c["limit"] for c in found["checks"]} == {c["limit"] for c in before["checks"]}
    assert outcome(found).items() <= outcome(due).items()
    assert [period["name"] for period in found["periods"]] == ["2026-01", "2026-02", "2026-03"]
    table = {name: own for name, own in loans(3).items() if name != "opened"}
    with pytest.raises(
        rocreport.RocReportError, match="used date='opened', and the new data has no"
    ):
        review(table, previous="before.json")


def test_a_report_with_no_limits_dates_or_grades_has_none_of_their_parts():
    record = review(loans(1)).to_dict()
    assert not (record["periods"] or record["grades"])
    assert all(check["kind"] != "limit" for check in record["checks"])
