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
_NUMBER = re.compile(r"[0-9]+(\.[0-9]*)?")
_QUARTER = re.compile(r"(?P<y>\d{4}) ?Q(?P<q>[1-4])|Q(?P<Q>[1-4]) ?(?P<Y>\d{4})", re.IGNORECASE)
_WEEK = re.compile(r"(\d{4}) ?W(\d\d?)", re.IGNORECASE)
_FORMATS: dict[PeriodKind, tuple[str, ...]] = {
    "day": ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d%b%Y", "%d %b %y"),
    "month": ("%Y %m", "%m %Y", "%b %Y", "%B %Y", "%Y %b", "%YM%m"),
}
# Every value of a column must be in one of these orders, and only one of them may fit.
_ORDERS = (("%d %m %Y", "%d %m %y"), ("%m %d %Y", "%m %d %y"), ("%y %m %d",))
# Excel's numbers for 1990 to 2049. SAS and Unix count from later years, so theirs are smaller.
_EXCEL_DAYS, _EXCEL_START = (32874, 54789), date(1899, 12, 30)
# Unix time from 2001 to 2030. A larger number could be a date with its hour, as in 2026013110.
_UNIX_SECONDS = (1e9, 1.9e9)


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
    days = Categories.of_codes(cells.codes, map(_without_time, cells.values))

    def refused(wrong: Iterable[int], cause: str) -> RocReportError:
        row = days.first_row(wrong)
        return RocReportError(
            f"{table.at(row, column)}: {cells.values[cells.codes[row]]!r} {cause}. Write the "
            "dates as year-month-day, such as 2026-01-31."
        )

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
        differ = (code for code, own in enumerate(zip(*complete, strict=True)) if len({*own}) > 1)
        raise refused(differ, "could be read in two orders, and no other date settles which")
    if not complete:
        commonest = min(readings, key=lambda each: each.count(None))
        unread = (code for code, number in enumerate(commonest) if number is None)
        raise refused(unread, "has its day and month in another order than the other dates")
    numbers = [number or NO_KEY for number in complete.pop()]
    # One stray "2026" among days would otherwise turn every period into a year.
    kinds = {code: Stamp.of(n).kind for code, n in enumerate(numbers) if n != NO_KEY}
    if len({*kinds.values()}) > 1:
        longest = max(kinds.values(), key=PERIOD_KINDS.index)
        coarse = (code for code, kind in kinds.items() if kind == longest)
        raise refused(coarse, f"names a {longest}, and other cells a shorter time")
    return days.recoded(numbers, np.int32)


def _without_time(text: str) -> str:
    """Return the part of a cell that gives its day, so that a million times become a few days."""
    if _NUMBER.fullmatch(text):
        number = float(text)
        if _EXCEL_DAYS[0] <= number < _EXCEL_DAYS[1]:
            return (_EXCEL_START + timedelta(int(number))).isoformat()
        for seconds in (number, number / 1000):
            if _UNIX_SECONDS[0] <= seconds < _UNIX_SECONDS[1]:
                return datetime.fromtimestamp(seconds, UTC).date().isoformat()
    return _TIME.sub("", text)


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
    digits = text.removesuffix(".0")
    if parts := re.fullmatch(r"(\d{4})\.(\d\d)|(\d\d)\.(\d{4})", digits):
        return Stamp(date(int(parts[1] or parts[4]), int(parts[2] or parts[3]), 1), "month")
    kinds: dict[int, PeriodKind] = {4: "year", 6: "month", 8: "day"}
    if not digits.isdigit() or len(digits) not in kinds:
        return None
    return Stamp(date.fromisoformat(f"{digits}0101"[:8]), kinds[len(digits)])


def _of_parts(text: str, order: Sequence[str]) -> Stamp | None:
    parts = re.sub(r"[-./,_\s]+", " ", text).strip()
    if found := _QUARTER.fullmatch(parts):
        year, quarter = int(found["y"] or found["Y"]), int(found["q"] or found["Q"])
        return Stamp(date(year, 3 * quarter - 2, 1), "quarter")
    if found := _WEEK.fullmatch(parts):
        return Stamp(date.fromisocalendar(int(found[1]), int(found[2]), 1), "week")
    for kind, formats in _FORMATS.items():
        for each in (*formats, *(order if kind == "day" else ())):
            with suppress(ValueError):
                return Stamp(datetime.strptime(parts, each).date(), kind)
    return None
