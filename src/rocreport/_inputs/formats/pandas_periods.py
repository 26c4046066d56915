"""pandas' periods in Parquet, which stores each as a count of periods since 1970."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

_PERIOD = re.compile(r"period\[\d*(.+)\]")
_WEEK_ENDS = ("W-SUN", "W-MON", "W-TUE", "W-WED", "W-THU", "W-FRI", "W-SAT")


def frequencies(descriptions: Iterable[str]) -> dict[str, str]:
    """Return each period column's frequency, such as Q-DEC, if the parts agree on it.

    `descriptions` has the JSON in which pandas describes each part.
    """
    found: dict[str, set[str]] = defaultdict(set)
    for description in descriptions:
        with suppress(ValueError, LookupError, TypeError):
            for column in json.loads(description)["columns"]:
                if period := _PERIOD.fullmatch(str(column["numpy_type"])):
                    found[column["field_name"]].add(period[1])
    return {column: own.pop() for column, own in found.items() if len(own) == 1}


def period_text(cell: str, frequency: str) -> str:
    """Return SQL for a period as pandas prints it. Seconds stay numbers: they are Unix times."""

    def start(count: str, unit: str, form: str) -> str:
        return f"strftime(try(TIMESTAMP '1970-01-01' + INTERVAL ({count}) {unit}), '{form}')"

    if frequency in _WEEK_ENDS:
        # Week 0 of those that end on a Sunday began ten days before 1970.
        first = f"7 * {cell} - 10 + {_WEEK_ENDS.index(frequency)}"
        return f"{start(first, 'DAY', '%Y-%m-%d/')} || {start(f'{first} + 6', 'DAY', '%Y-%m-%d')}"
    return {
        "Y": start(cell, "YEAR", "%Y"),
        "A": start(cell, "YEAR", "%Y"),
        "Q": f"{start(cell, 'QUARTER', '%YQ')} || (({cell} % 4 + 4) % 4 + 1)",
        "M": start(cell, "MONTH", "%Y-%m"),
        "D": start(cell, "DAY", "%Y-%m-%d"),
        "H": start(cell, "HOUR", "%Y-%m-%d %H:%M"),
        "MIN": start(cell, "MINUTE", "%Y-%m-%d %H:%M"),
    }.get(frequency.partition("-")[0].upper(), cell)
