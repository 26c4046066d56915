"""Dates as people save them."""

from collections import Counter
from datetime import UTC, date, datetime, timedelta, timezone

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from limits.loans import review

from rocreport import RocReportError, _pipeline
from rocreport._inputs import dates
from rocreport._inputs.formats.sql import connect

DAYS = [date(2026, 1, 31), date(2026, 1, 31), date(2026, 2, 1), date(2026, 2, 3)]
#: Some are on another day in UTC, whichever side of it they are written on.
TIMES = [
    datetime(day.year, day.month, day.day, hour, 30)
    for day, hour in zip(DAYS, (0, 23, 0, 23), strict=True)
]
DUE = {"2026-01-31": 2, "2026-02-01": 1, "2026-02-03": 1}
CASES = {"default": [1, 0, 1, 0], "pd": [0.9, 0.1, 0.4, 0.5]}


class ReadError(Exception):
    """Carries the data out of a run that is stopped once it has been read."""


@pytest.fixture(autouse=True)
def only_reading(monkeypatch):
    def stop(data, *_):
        raise ReadError(data)

    monkeypatch.setattr(_pipeline, "study_of", stop)


def periods(data, **options):
    """The number of cases in each period that has any."""
    with pytest.raises(ReadError) as stopped:
        review(data, date="opened", **options)
    [dataset] = stopped.value.args[0].datasets
    return Counter(dataset.periods[code] for own in dataset.classes("pd") for code in own.periods)


@pytest.fixture
def early_2027(monkeypatch):
    monkeypatch.setattr(dates, "latest_day", lambda: date(2027, 1, 1))


@pytest.fixture
def csv(tmp_path):
    def write(cells):
        pd.DataFrame(CASES | {"opened": cells}).to_csv(tmp_path / "book.csv", index=False)
        return tmp_path / "book.csv"

    return write


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%Y%m%d",
        "%Y-%m-%d %H:%M:%S.%f",
        "%Y-%m-%dT%H:%M:%SZ",
        "%Y-%m-%dT%H:%M:%S+09:00",
        "%Y-%m-%d %H:%M:%S-08:00",
        "%Y%m%dT%H%M%SZ",
        "%d.%m.%Y",
        "%d/%m/%Y %H:%M",
        "%m/%d/%Y",
        "%m/%d/%y",
        "%m/%d/%Y %I:%M %p",
        "%d/%m/%y",
        "%d.%m.%y",
        "%d%b%y",
        "%A, %B %d, %Y",
        "%a, %d %b %Y %H:%M:%S GMT",
        "%d-%b-%y",
        "%d %B %Y",
        "%b %d, %Y",
        "%d%b%Y:%H:%M:%S",
    ],
)
def test_dates_as_text(form, csv):
    assert periods(csv([time.strftime(form) for time in TIMES])) == DUE


def test_dates_as_numbers(csv):
    seconds = [int(time.replace(tzinfo=UTC).timestamp()) for time in TIMES]
    excel = [(time - datetime(1899, 12, 30)) / timedelta(1) for time in TIMES]
    commas = [str(each).replace(".", ",") for each in excel]
    for cells in (seconds, [1000 * each for each in seconds], excel, [*map(int, excel)], commas):
        assert periods(csv(cells)) == periods(CASES | {"opened": cells}) == DUE


@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        ("2025", "2026", ["2025", "2026"]),
        ("2025-Q4", "2026Q1", ["2025-Q4", "2026-Q1"]),
        ("2025-12", "2026-01", ["2025-12", "2026-01"]),
        ("202512", "202601", ["2025-12", "2026-01"]),
        ("2025.10", "2026.01", ["2025-10", "2026-01"]),
        ("Dec 2025", "01/2026", ["2025-12", "2026-01"]),
        ("Dec-25", "JAN2026", ["2025-12", "2026-01"]),
        ("4Q2025", "1Q26", ["2025-Q4", "2026-Q1"]),
        ("2026-W01", "2026-W05", ["2026-W01", "2026-W05"]),
    ],
)
def test_names_of_periods(first, second, names, csv):
    assert periods(csv([first, first, second, second])) == dict.fromkeys(names, 2)


def test_excel(tmp_path):
    for cells in (DAYS, TIMES):
        workbook = openpyxl.Workbook()
        for row in [(*CASES, "opened"), *zip(*CASES.values(), cells, strict=True)]:
            workbook.active.append(row)
        workbook.save(tmp_path / "book.xlsx")
        assert periods(tmp_path / "book.xlsx") == DUE


def test_serial_numbers_in_a_workbook_that_counts_from_1904(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.epoch = datetime(1904, 1, 1)
    serials = [(day - date(1904, 1, 1)).days for day in DAYS]
    for row in [(*CASES, "opened"), *zip(*CASES.values(), [DAYS[0], *serials[1:]], strict=True)]:
        workbook.active.append(row)
    workbook.save(tmp_path / "book.xlsx")
    assert periods(tmp_path / "book.xlsx") == DUE


def test_a_workbook_with_no_labels_keeps_its_dates_from_1904(csv, tmp_path):
    workbook = openpyxl.Workbook()
    workbook.epoch = datetime(1904, 1, 1)
    serial = (date(2025, 3, 5) - date(1904, 1, 1)).days
    for row in [("pd", "opened"), *((score, serial) for score in CASES["pd"])]:
        workbook.active.append(row)
    workbook.save(tmp_path / "new.xlsx")
    with pytest.raises(ReadError) as stopped:
        review(tmp_path / "new.xlsx", validation=csv(["2024-01-05"] * 4), date="opened")
    assert stopped.value.args[0].incomplete[0].periods[-1].startswith("2025")


def test_a_bare_number_in_the_future_is_refused(csv, early_2027):
    sas = (date(2019, 6, 1) - date(1960, 1, 1)).days * 86400
    with pytest.raises(RocReportError, match=r"line 2.*would be 2029-06-01.*future.*SAS"):
        periods(csv([sas] * 4))
    with pytest.raises(RocReportError, match=r"line 5.*'50000' would be 2036-11-21"):
        periods(csv([46053] * 3 + [50000]))


def test_the_future_is_by_the_clock_whatever_date_the_report_bears(csv, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    assert periods(csv([46053] * 4)) == {"2026-01-31": 4}
    assert dates.latest_day() >= date.today()


@pytest.mark.parametrize("frequency", ["Y", "Q", "Q-MAR", "M", "W", "D", "h", "min", "s"])
def test_pandas_periods_in_parquet(frequency, tmp_path):
    frame = pd.DataFrame(CASES | {"opened": pd.PeriodIndex(TIMES, freq=frequency)})
    frame.to_parquet(path := tmp_path / "book.parquet")
    assert periods(path) == periods(frame)


@pytest.mark.parametrize("int96", [False, True])
@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/Los_Angeles", "+05:30", None])
def test_nanoseconds_in_parquet_keep_their_zone_on_any_machine(zone, int96, tmp_path, monkeypatch):
    def elsewhere():
        (connection := connect()).execute("SET TimeZone = 'Pacific/Auckland'")
        return connection

    monkeypatch.setattr("rocreport._inputs.formats.files.connect", elsewhere)
    table = pa.table(CASES | {"opened": zoned(zone).dt.as_unit("ns")})
    pq.write_table(table, path := tmp_path / "book.parquet", use_deprecated_int96_timestamps=int96)
    assert periods(path) == DUE


def zoned(zone):
    return pd.Series(TIMES).dt.tz_localize(zone)


TYPED = {
    "dates": pa.array(DAYS),
    "nanoseconds": pa.array(TIMES, pa.timestamp("ns")),
    "Tokyo": pa.array(zoned("Asia/Tokyo")),
    "Los Angeles": pa.array(zoned("America/Los_Angeles")),
}


@pytest.mark.parametrize("kind", TYPED)
@pytest.mark.parametrize("holder", ["Arrow", "pandas", "Polars", "Parquet"])
def test_typed_columns_keep_the_day_of_their_own_zone(holder, kind, tmp_path):
    table = pa.table(CASES | {"opened": TYPED[kind]})
    pq.write_table(table, path := tmp_path / "book.parquet")
    frames = {"pandas": table.to_pandas(), "Polars": pl.from_arrow(table), "Parquet": path}
    assert periods(frames.get(holder, table)) == DUE


@pytest.mark.parametrize(
    "cells",
    [
        DAYS,
        [time.replace(tzinfo=timezone(timedelta(hours=9))) for time in TIMES],
        np.array(DAYS, "datetime64[D]"),
        np.array(TIMES, "datetime64[ns]"),
        pd.DatetimeIndex(TIMES),
        pd.PeriodIndex(TIMES, freq="D"),
    ],
    ids=["dates", "zoned", "days", "nanoseconds", "index", "periods"],
)
def test_arrays(cells):
    assert periods(CASES | {"opened": cells}) == DUE


def test_a_numpy_month_is_a_month():
    cells = np.array(DAYS, "datetime64[M]")
    assert periods(CASES | {"opened": cells}) == {"2026-01": 2, "2026-02": 2}


def test_a_missing_time_is_a_missing_date():
    frame = pd.DataFrame(CASES | {"opened": [*TIMES[:3], pd.NaT]})
    with pytest.raises(RocReportError, match=r"row 3.*the date is missing"):
        periods(frame)
    assert sum(periods(frame, drop_missing=True).values()) == 3


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["2026-01-31", "2026-01-31", "2026-02-30", "soon"], "line 4.*'2026-02-30' is not a date"),
        (["2026-01-31", "17", "2026-02-01", "2026-02-01"], "line 3.*'17' is not a date"),
        (["2026-01-31"] * 3 + ["9999-12-31"], "line 5.*'9999-12-31' is not a date"),
        (["2026-01-31"] * 3 + ["2026"], "line 5.*'2026' names a year"),
        (["01/01/2026", "01/02/2026", "01/03/2026", "01/04/2026"], "2 January 2026 or 1 Feb"),
        (["31-01-26"] * 4, "line 2.*31 January 2026 or 26 January 2031"),
        (["Oct-01", "Oct-31"] * 2, "line 3.*or a day with no year"),
        (["26/09/13", "26/10/31"] * 2, "line 3.*in the future, unless it starts with the year"),
        (["Oct-01", "Oct-15"] * 2, "line 2.*one month in several years, or a day with no year"),
        (["31/01/2026", "30/01/2026", "01/29/2026", "01/02/2026"], "line 4.*another order"),
    ],
)
def test_a_bad_date_names_its_row(cells, message, csv, early_2027):
    with pytest.raises(RocReportError, match=message):
        periods(csv(cells))


def test_a_column_that_holds_no_dates_is_refused_at_its_first_cell(monkeypatch):
    tried, number = set(), dates._number
    monkeypatch.setattr(
        dates, "_number", lambda text, *rest: tried.add(text) or number(text, *rest)
    )
    with pytest.raises(RocReportError, match="'loan 0' is not a date"):
        periods(CASES | {"opened": [f"loan {row}" for row in range(4)]})
    assert tried == {"loan 0"}
