"""Reading a column of dates, or of names of periods, as people save them.

A date is read as it is written: a time of day and a time zone are passed over. Each cell becomes a
stamp, a whole number that holds its first day and whether it is a day, a month and so on.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import RocReportError
from rocreport._inputs.design import NO_KEY
from rocreport._inputs.table import MISSING, Categories, Table
from rocreport._record.format import PeriodKind

#: From the finest to the coarsest.
PERIOD_KINDS: tuple[PeriodKind, ...] = get_args(PeriodKind)
#: A time of day, with all that follows it. Spark's regular expressions read this too.
TIME = r"(?:(?:,? +|[T_:])[0-9]{1,2}:[0-9]{2}|(?<=[0-9]{8})T[0-9]{4}).*$"
_TIME = re.compile(TIME)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +", re.IGNORECASE)
_SERIAL = re.compile(r"[0-9]+([.,][0-9]*)?")
_NUMBER = re.compile(r"[0-9]+(\.[0-9]*)?")
_QUARTER = re.compile(
    r"(?P<y>\d{4}) ?Q(?P<q>[1-4])|(?P<Q>Q[1-4]|[1-4]Q) ?(?P<Y>\d{4}|\d\d)", re.IGNORECASE
)
_WEEK = re.compile(r"(\d{4}) ?W(\d\d?)", re.IGNORECASE)
# As pandas writes a week.
_FIRST_AND_LAST = re.compile(r"(\d{4}-\d\d-\d\d)/(\d{4}-\d\d-\d\d)")
# Oct-26 is how Excel shows a month, but it could be a day with no year.
_SHORT_MONTH = re.compile(r"[A-Za-z]{3,}\W?\d\d")
_SHORT_DATE = re.compile(r"\d\d?[./]\d\d?[./]\d\d")
_FORMATS: dict[PeriodKind, tuple[str, ...]] = {
    "day": (
        *("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"),
        *("%d%b%Y", "%d%b%y", "%d %b %y", "%d %B %y"),
    ),
    "month": (
        "%Y %m",
        "%m %Y",
        "%b %Y",
        "%B %Y",
        "%Y %b",
        "%YM%m",
        "%b%Y",
        "%b %y",
        "%B %y",
        "%b%y",
    ),
}
# Every value of a column must be in one of these orders, and only one of them may fit.
_YEAR_FIRST = ("%y %m %d",)
_ORDERS = (("%d %m %Y", "%d %m %y"), ("%m %d %Y", "%m %d %y"), _YEAR_FIRST)
#: Excel's numbers for 1990 to 2049. SAS and Unix count from later years, so theirs are smaller.
EXCEL_DAYS = (32874, 54789)
#: Unix time from 2001 to 2030. A larger number could be a date with its hour, as in 2026013110.
UNIX_SECONDS = (1e9, 1.9e9)


class Stamp(NamedTuple):
    """A day, or a longer period, by its first day."""

    start: date
    kind: PeriodKind = "day"

    @property
    def number(self) -> int:
        return self.start.toordinal() * len(PERIOD_KINDS) + PERIOD_KINDS.index(self.kind)

    @classmethod
    def of(cls, number: int) -> "Stamp":
        day, kind = divmod(number, len(PERIOD_KINDS))
        return cls(date.fromordinal(day), PERIOD_KINDS[kind])


def read_dates(table: Table, column: int) -> NDArray[np.int32]:
    """Return the number of each row's stamp, or NO_KEY where the cell is empty."""
    cells = table.categories(column)
    counted = [_counted_day(text, table.day_zero) for text in cells.values]
    # Without their times, a million cells become a few days.
    texts = (
        day.isoformat() if day else _WEEKDAY.sub("", _TIME.sub("", text))
        for text, day in zip(cells.values, counted, strict=True)
    )
    days, latest = Categories.of_codes(cells.codes, texts), latest_day()

    def refused(wrong: Iterable[int], cause: str, among: Categories = days) -> RocReportError:
        row = among.first_row(wrong)
        return RocReportError(
            f"{table.at(row, column)}: {cells.values[cells.codes[row]]!r} {cause}. Write the "
            "dates as year-month-day, such as 2026-01-31."
        )

    if future := [code for code, day in enumerate(counted) if day and day > latest]:
        day = counted[cells.codes[cells.first_row(future)]]
        cause = f"would be {day}, which is in the future. It may count from another day, as in SAS"
        raise refused(future, cause, cells)
    # From the top down, so that a column of a million other things is refused at its first cell.
    first_rows = np.full(len(days.values), len(days.codes))
    np.minimum.at(first_rows, days.codes, np.arange(len(days.codes)))
    found: list[list[int | None]] = [[] for _ in days.values]
    for code in first_rows.argsort().tolist():
        found[code] = [_number(days.values[code], order) for order in _ORDERS]
        if not any(found[code]):
            raise refused([code], "is not a date")
    readings = [[own[order] for own in found] for order in range(len(_ORDERS))]
    complete = {tuple(each) for each in readings if None not in each}
    if len(complete) > 1:
        differ = [code for code, own in enumerate(zip(*complete, strict=True)) if len({*own}) > 1]
        first = days.codes[days.first_row(differ)]
        starts = sorted({Stamp.of(each[first] or 0).start for each in complete})
        either = " or ".join(f"{day.day} {day:%B %Y}" for day in starts)
        raise refused(differ, f"could be {either}, and no other date settles which")
    if not complete:
        commonest = min(readings, key=lambda each: each.count(None))
        unread = (code for code, number in enumerate(commonest) if number is None)
        raise refused(unread, "has its day and month in another order than the other dates")
    numbers = [number or NO_KEY for number in complete.pop()]
    short = [code for code, text in enumerate(days.values) if _SHORT_MONTH.fullmatch(text)]
    if future := [code for code in short if Stamp.of(numbers[code]).start > latest]:
        raise refused(future, "could be a month in the future, or a day with no year")
    slashed = (code for code, text in enumerate(days.values) if _SHORT_DATE.fullmatch(text))
    if future := [code for code in slashed if Stamp.of(numbers[code]).start > latest]:
        raise refused(future, "would be in the future, unless it starts with the year")
    starts = [Stamp.of(numbers[code]).start for code in short]
    if len({day.year for day in starts}) > len({day.month for day in starts}) == 1:
        raise refused(short, "could be one month in several years, or a day with no year")
    # One stray "2026" among days would otherwise turn every period into a year.
    kinds = {code: Stamp.of(n).kind for code, n in enumerate(numbers) if n != NO_KEY}
    if len({*kinds.values()}) > 1:
        longest = max(kinds.values(), key=PERIOD_KINDS.index)
        coarse = (code for code, kind in kinds.items() if kind == longest)
        raise refused(coarse, f"names a {longest}, and other cells a shorter time")
    return days.recoded(numbers, np.int32)


def latest_day() -> date:
    """Return the last day that may have begun anywhere.

    This asks the clock, not SOURCE_DATE_EPOCH, so a date that was once accepted always will be.
    """
    return datetime.now(UTC).date() + timedelta(1)


def _counted_day(text: str, day_zero: date) -> date | None:
    """Return the day of a spreadsheet's serial number or of a Unix time, or else None."""
    if not _SERIAL.fullmatch(text):
        return None
    number = float(text.replace(",", "."))
    if EXCEL_DAYS[0] <= number + (day_zero - Table.day_zero).days < EXCEL_DAYS[1]:
        return day_zero + timedelta(int(number))
    for seconds in (number, number / 1000):
        if UNIX_SECONDS[0] <= seconds < UNIX_SECONDS[1]:
            return datetime.fromtimestamp(seconds, UTC).date()
    return None


def _number(text: str, order: Sequence[str]) -> int | None:
    """Return the number of a cell's stamp, or None if it is no date in this order."""
    if text.casefold() in MISSING:
        return NO_KEY
    with suppress(ValueError):
        stamp = _of_digits(text) if _NUMBER.fullmatch(text) else _of_parts(text, order)
        return stamp.number if stamp and 1800 <= stamp.start.year < 2200 else None
    return None


def _of_digits(text: str) -> Stamp | None:
    """Read 2026, 202601 or 20260131. A column of numbers with gaps may have saved them with .0."""
    digits = re.sub(r"\.0+$", "", text)
    if parts := re.fullmatch(r"(\d{4})\.(\d\d)|(\d\d)\.(\d{4})", digits):
        return Stamp(date(int(parts[1] or parts[4]), int(parts[2] or parts[3]), 1), "month")
    kinds: dict[int, PeriodKind] = {4: "year", 6: "month", 8: "day"}
    if not digits.isdigit() or len(digits) not in kinds:
        return None
    return Stamp(date.fromisoformat(f"{digits}0101"[:8]), kinds[len(digits)])


def _of_parts(text: str, order: Sequence[str]) -> Stamp | None:
    if found := _FIRST_AND_LAST.fullmatch(text):
        first, last = map(date.fromisoformat, found.groups())
        return Stamp(first, "week") if (first.weekday(), (last - first).days) == (0, 6) else None
    if order == _YEAR_FIRST and re.search(r"[./]", text):
        order = ()
    parts = re.sub(r"[-./,_\s]+", " ", text).strip()
    if found := _QUARTER.fullmatch(parts):
        digits, quarter = found["y"] or found["Y"], int((found["q"] or found["Q"]).strip("Qq"))
        year = datetime.strptime(digits, "%Y" if len(digits) == 4 else "%y").year
        return Stamp(date(year, 3 * quarter - 2, 1), "quarter")
    if found := _WEEK.fullmatch(parts):
        return Stamp(date.fromisocalendar(int(found[1]), int(found[2]), 1), "week")
    for kind, formats in _FORMATS.items():
        for each in (*formats, *(order if kind == "day" else ())):
            with suppress(ValueError):
                return Stamp(datetime.strptime(parts, each).date(), kind)
    return None
