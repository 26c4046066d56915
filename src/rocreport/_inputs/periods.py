"""Cutting dates into calendar periods."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import Message, Opt, RocReportError
from rocreport._inputs.dates import PERIOD_KINDS, Stamp
from rocreport._inputs.design import NO_KEY
from rocreport._options.sizes import MOST_PERIODS, check_limit
from rocreport._record.format import PeriodKind
from rocreport._stats.curves.large import taken

_MOST_BY_DEFAULT = 24
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


class Periods(NamedTuple):
    """The `names` of a dataset's periods from first to last, and each row's index into them."""

    names: tuple[str, ...]
    codes: NDArray[np.int16]


class Traffic(NamedTuple):
    """The `cases` of a dataset's busiest period, their `weight`, and its number of `periods`."""

    cases: int
    weight: float
    periods: int


def traffic_of(
    numbers: NDArray[Any], counts: NDArray[Any] | None, weights: Any, kind: PeriodKind
) -> Traffic | None:
    """Return the traffic of a column of stamps, or None if it has no date."""
    origin, places = _from_origin(numbers)
    cases = np.bincount(places, counts)
    totals = cases if weights is None else np.bincount(places, np.nan_to_num(weights))
    by_period: dict[int, list[int]] = {}
    for place in _in_use(places):
        by_period.setdefault(_index(Stamp.of(origin + place).start, kind), []).append(place)
    sizes = [(float(totals[own].sum()), int(cases[own].sum())) for own in by_period.values()]
    weight, busiest = max(sizes, default=(0, 0))
    return Traffic(busiest, weight, len(sizes)) if weight else None


def stamps_in(numbers: NDArray[Any]) -> list[Stamp]:
    """Return the distinct stamps of a column, in order, without the missing ones."""
    origin, places = _from_origin(numbers)
    return [Stamp.of(origin + place) for place in _in_use(places)]


def _from_origin(numbers: NDArray[Any]) -> tuple[int, NDArray[np.intp]]:
    """Return the number before the first stamp's, and each row's distance from it, 0 if missing.

    The numbers themselves are in the millions, which is too many to keep a count for each.
    """
    origin = int(numbers.min(where=numbers != NO_KEY, initial=numbers.max(initial=0))) - 1
    places = np.subtract(numbers, origin, dtype=np.intp)
    return origin, np.maximum(places, 0, out=places)


def _in_use(places: NDArray[np.intp]) -> list[int]:
    return [place for place in np.flatnonzero(np.bincount(places)).tolist() if place]


def period_for(columns: Sequence[Sequence[Stamp]], asked: PeriodKind | None) -> PeriodKind:
    """Return the period that was asked for, or else the finest that gives at most 24."""
    columns = [own for own in columns if own]
    written = {stamp.kind for own in columns for stamp in own}
    # A week can lie in two months, so it is part of no longer period.
    possible = [kind for kind in PERIOD_KINDS if all(_lies_within(own, kind) for own in written)]
    if not possible or asked not in (None, *possible):
        raise RocReportError(
            f"The dates name a {max(written, key=PERIOD_KINDS.index)} each, so they cannot be cut "
            f"into {asked or 'common period'}s. Give a column of days for ",
            Opt("date"),
            Message(", or use ", Opt("period", possible[0], bare=True), ".") if possible else ".",
        )

    def count(kind: PeriodKind) -> int:
        spans = (_index(own[-1].start, kind) - _index(own[0].start, kind) + 1 for own in columns)
        return max(spans, default=0)

    kind = asked or next((k for k in possible if count(k) <= _MOST_BY_DEFAULT), possible[-1])
    if columns:
        first, last = min(own[0] for own in columns), max(own[-1] for own in columns)
        fix = Message("Take a longer ", Opt("period"), ", or check the first and last date.")
        filled = max(len({_index(stamp.start, kind) for stamp in own}) for own in columns)
        if not asked and count(kind) > max(_MOST_BY_DEFAULT, 2 * filled):
            # One stray date would otherwise turn months into years, and hide any trend.
            raise RocReportError(
                f"The dates run from {first.start} to {last.start}, but most {kind}s between them "
                "have no case. Check the first and last date. If they are right, give ",
                Opt("period", kind, bare=True),
                ".",
            )
        check_limit(count(kind), MOST_PERIODS, f"{kind}s from {first.start} to {last.start}", fix)
    return kind


def _lies_within(written: PeriodKind, kind: PeriodKind) -> bool:
    if "week" in (written, kind):
        return written in ("day", kind)
    return PERIOD_KINDS.index(written) <= PERIOD_KINDS.index(kind)


def cut(numbers: NDArray[Any], kind: PeriodKind) -> Periods:
    """Return the periods of a column of stamps. A missing date has the code NO_KEY."""
    origin, places = _from_origin(numbers)
    indices = {place: _index(Stamp.of(origin + place).start, kind) for place in _in_use(places)}
    first, last = min(indices.values(), default=0), max(indices.values(), default=-1)
    codes = np.full(max(indices, default=0) + 1, NO_KEY, np.int16)
    codes[[*indices]] = [index - first for index in indices.values()]
    names = tuple(_name(index, kind) for index in range(first, last + 1))
    return Periods(names, taken(codes, places))


def span_of(stamps: Sequence[Stamp]) -> tuple[str, str]:
    """Return the first and the last day that some stamps cover."""
    return stamps[0].start.isoformat(), _last_day(stamps[-1]).isoformat()


def later_than(numbers: NDArray[Any], day: str) -> NDArray[np.bool]:
    """Return a mask of the stamps that end after a day, as a month does after its 15th."""
    last = date.fromisoformat(day)
    return np.isin(numbers, [s.number for s in stamps_in(numbers) if _last_day(s) > last])


def _last_day(stamp: Stamp) -> date:
    return _start(_index(stamp.start, stamp.kind) + 1, stamp.kind) - timedelta(1)


def _index(day: date, kind: PeriodKind) -> int:
    """Number the periods of one kind in order. The first day of the calendar was a Monday."""
    if kind in _MONTHS_IN:
        return (12 * day.year + day.month - 1) // _MONTHS_IN[kind]
    return (day.toordinal() - 1) // (7 if kind == "week" else 1)


def _start(index: int, kind: PeriodKind) -> date:
    if kind in _MONTHS_IN:
        year, month = divmod(index * _MONTHS_IN[kind], 12)
        return date(year, month + 1, 1)
    return date.fromordinal(index * (7 if kind == "week" else 1) + 1)


def _name(index: int, kind: PeriodKind) -> str:
    day = _start(index, kind)
    year, week, _ = day.isocalendar()
    return {
        "day": day.isoformat(),
        "week": f"{year}-W{week:02}",
        "month": f"{day.year}-{day.month:02}",
        "quarter": f"{day.year}-Q{(day.month + 2) // 3}",
        "year": str(day.year),
    }[kind]
