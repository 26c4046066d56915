"""A table of predictions, whatever it was stored in."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import Opt, RocReportError, listing, nearest
from rocreport._inputs.names import says_case_id
from rocreport._stats.curves.large import taken

SAMPLED_ROWS = 1000
MISSING = frozenset(
    {"", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "none", "nat", "\\n", "-", "?", "."}
    | {"#nv"}
)


def folded(text: str) -> str:
    """Return a name in the form in which names are compared: stripped and in lower case."""
    return unicodedata.normalize("NFC", text.strip().casefold())


def no_rows(name: str) -> RocReportError:
    return RocReportError(f"{name} has no rows of data. It needs one row for each case.")


def natural_order(text: str) -> tuple[bool, list[Any], str]:
    """Return a sort key that puts "9" before "10", and the empty text last."""
    parts = re.split(r"([0-9]{1,30})", text.casefold())
    return not text, [int(part) if i % 2 else part for i, part in enumerate(parts)], text


@dataclass(frozen=True, eq=False)
class Categories:
    """A column of text, stored as its distinct stripped `values` and each row's index into them."""

    codes: NDArray[np.integer[Any]]
    values: list[str]

    @classmethod
    def of(cls, cells: Iterable[str]) -> Self:
        index: dict[str, int] = {}
        codes = np.fromiter((index.setdefault(c.strip(), len(index)) for c in cells), np.int32)
        return cls(codes, list(index))

    @classmethod
    def of_codes(cls, codes: NDArray[np.integer[Any]], values: Iterable[str]) -> Self:
        """Build from codes and values, stripping the values and merging equal ones."""
        merged = cls.of(values)
        if len(merged.values) < len(merged.codes):
            codes = merged.codes.astype(np.min_scalar_type(len(merged.values)))[codes]
        return cls(codes, merged.values)

    def texts(self) -> NDArray[Any]:
        return np.array(self.values, object).take(self.codes)

    def first_row(self, codes: Iterable[int]) -> int:
        return int(np.isin(self.codes, list(codes)).argmax())

    def recoded(self, codes: Sequence[int], dtype: type[np.integer[Any]]) -> NDArray[Any]:
        """Return a new code for each row, given in `codes` the new code for each of `values`."""
        return taken(np.array(codes, dtype), self.codes)


class Table(ABC):
    """Named columns that are read when asked for. Columns are referred to by position."""

    # Semicolons come from locales that write 0,5 and 1.000.
    expects_decimal_comma = False
    # The day from which a spreadsheet's serial numbers count.
    day_zero = date(1899, 12, 30)
    # Whether these are only some of the rows, as of a Spark frame.
    is_partial = False

    def __init__(self, name: str, kind: str, columns: Iterable[str], notes: Sequence[str] = ()):
        self.name = name
        self.format = kind
        self.columns = [column.strip() for column in columns]
        self.notes = list(notes)
        self._ignored: set[str] = set()

    def ignore(self, names: Iterable[str]) -> None:
        """Treat the columns with these names as if they were not there."""
        self._ignored = set(map(folded, names))

    @abstractmethod
    def sample(self, column: int) -> list[str]:
        """Return a column's first cells as stripped text, for working out what the column holds."""

    @abstractmethod
    def categories(self, column: int) -> Categories: ...

    @abstractmethod
    def floats(self, columns: Sequence[int]) -> list[NDArray[np.floating[Any]] | None]:
        """Return each column as numbers, with NaN where missing.

        A column that is not plainly numeric gives None, and the caller must parse its text.
        """

    @abstractmethod
    def place(self, row: int) -> str:
        """Return where a user can find a row, such as "line 14"."""

    def recurs(self, column: int) -> bool:
        """Return whether a column's first value occurs again: a quick test for repeated ids."""
        codes = self.categories(column).codes
        return bool((codes[1:] == codes[0]).any())

    def distinct(self) -> list[int]:
        """Return the columns' positions, leaving out ignored ones and copies of earlier ones."""
        return [
            column
            for column, name in enumerate(self.columns)
            if column not in self._copies and folded(name) not in self._ignored
        ]

    @cached_property
    def _copies(self) -> set[int]:
        first: dict[str, int] = {}
        twins = [(first.setdefault(name, c), c) for c, name in enumerate(self.columns) if name]
        return {
            copy
            for original, copy in twins
            if original != copy and self.sample(original) == self.sample(copy)
            if np.array_equal(self.categories(original).texts(), self.categories(copy).texts())
        }

    def at(self, row: int, column: int) -> str:
        return f"{self.name}, {self.place(row)}, column {self.columns[column]!r}"

    def refuse_repeated_header(self, column: int, cells: Categories) -> None:
        """Refuse a column that has its own name as a value, as when files are joined end to end."""
        if (name := self.columns[column]) and name in cells.values:
            row = cells.first_row([cells.values.index(name)])
            start = f"{self.at(row, column)}: {name!r} repeats the header"
            for other in (c for c in self.distinct() if says_case_id(self.columns[c])):
                ids = self.categories(other).codes
                if np.isin(ids[:row], ids[row + 1 :]).any():
                    raise RocReportError(
                        f"{start}, so these are two tables, each with the same ids in "
                        f"{self.columns[other]!r}. Keep one, or save each as a file of its own to "
                        "compare them."
                    )
            raise RocReportError(
                f"{start}, so these are two tables. If they hold different cases, scored by one "
                "model, remove that row. Otherwise save each as a file of its own."
            )

    def matches(self, name: str) -> list[int]:
        exact = [i for i in self.distinct() if self.columns[i] == name.strip()]
        return exact or [i for i in self.distinct() if folded(self.columns[i]) == folded(name)]

    def find(self, name: str, option: str) -> int:
        """Return the position of the column called `name`, or refuse if there is not exactly one.

        `option` is the Python name of the option that asked for the column, for the error.
        """
        found = self.matches(name)
        if not found and folded(name) in self._ignored:
            raise RocReportError(
                Opt(option), " and ", Opt("ignore"), f" both name the column {name!r}. Keep one."
            )
        if not found:
            raise RocReportError(
                f"{self.name} has no column {name!r} for ",
                Opt(option),
                f".{nearest(name, self.columns)} Its columns are {self.listed}.",
            )
        if len(found) > 1:
            raise RocReportError(
                f"{self.name} has {len(found)} columns named {name!r}, so ",
                Opt(option),
                " is ambiguous. Rename or remove all but one.",
            )
        return found[0]

    @property
    def listed(self) -> str:
        return listing([n for n in self.columns if n and folded(n) not in self._ignored], 30)


class Column(NamedTuple):
    """The column `at` a place in a table. One that was unpacked from cells has another `origin`."""

    name: str
    table: Table
    at: int
    origin: int

    @property
    def sample(self) -> list[str]:
        return self.table.sample(self.at)


def columns_at(table: Table, places: Iterable[int]) -> list[Column]:
    return [Column(table.columns[at], table, at, at) for at in places]
