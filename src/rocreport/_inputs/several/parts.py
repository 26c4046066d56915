"""A table that is read once, and the part of it that one member is about."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocreport._inputs.contents import is_numeric, is_whole
from rocreport._inputs.formats.cells import cell_text
from rocreport._inputs.table import SAMPLED_ROWS, Categories, Column, Table

Floats = NDArray[np.floating[Any]]


class _Over(Table):
    """A table that gets its cells from another, and has that one's name and conventions."""

    def __init__(self, table: Table, columns: Sequence[str]):
        super().__init__(table.name, table.format, columns, table.notes)
        self.expects_decimal_comma, self.day_zero = table.expects_decimal_comma, table.day_zero


class Shared(_Over):
    """A table that keeps what it has read, as every member asks for the same columns."""

    def __init__(self, table: Table):
        super().__init__(table, table.columns)
        self._table = table
        self._categories: dict[int, Categories] = {}
        self._floats: dict[int, Floats | None] = {}
        self._recurs: dict[int, bool] = {}

    def read_ahead(self, labels: Sequence[int], scores: Sequence[int]) -> None:
        """Read these columns together, since each query of a file goes through all of it."""
        plain = [c for c in labels if {*self.sample(c)} <= {"0", "1", "-1", ""}]
        self.floats([*plain, *scores])
        for column in plain:
            if (numbers := self._floats.pop(column)) is not None:
                values, codes = np.unique(numbers, return_inverse=True)
                codes = codes.astype(np.min_scalar_type(len(values)))
                self._categories[column] = Categories.of_codes(codes, map(cell_text, values))

    def sample(self, column: int) -> list[str]:
        return self._table.sample(column)

    def categories(self, column: int) -> Categories:
        if column not in self._categories:
            self._categories[column] = self._table.categories(column)
        return self._categories[column]

    def floats(self, columns: Sequence[int]) -> list[Floats | None]:
        unread = [column for column in dict.fromkeys(columns) if column not in self._floats]
        self._floats |= zip(unread, self._table.floats(unread), strict=True)
        return [self._floats[column] for column in columns]

    def recurs(self, column: int) -> bool:
        if column not in self._recurs:
            self._recurs[column] = self._table.recurs(column)
        return self._recurs[column]

    def place(self, row: int) -> str:
        return self._table.place(row)


class Part(_Over):
    """Some columns of a table, and some of its `rows`. None means every row."""

    def __init__(self, table: Table, columns: Sequence[Column], rows: NDArray[np.intp] | None):
        super().__init__(table, [column.name for column in columns])
        self._table, self.own, self._rows = table, columns, rows
        self._samples: dict[int, list[str]] = {}

    def sample(self, column: int) -> list[str]:
        if column not in self._samples:
            self._samples[column] = self._first_cells(self.own[column])
        return self._samples[column].copy()

    def _first_cells(self, own: Column) -> list[str]:
        if self._rows is None:
            return own.sample
        rows = self._rows[:SAMPLED_ROWS]
        # Scores are nearly all different, so their text is never read in full.
        has_fractions = is_numeric(own.sample) and not is_whole(own.sample)
        if has_fractions and (numbers := own.table.floats([own.at])[0]) is not None:
            return [*map(cell_text, numbers[rows])]
        cells = own.table.categories(own.at)
        return [cells.values[code] for code in cells.codes[rows]]

    def categories(self, column: int) -> Categories:
        cells = self.own[column].table.categories(self.own[column].at)
        if self._rows is None:
            return cells
        used, codes = np.unique(cells.codes[self._rows], return_inverse=True)
        return Categories(codes, [cells.values[code] for code in used])

    def floats(self, columns: Sequence[int]) -> list[Floats | None]:
        read = (self.own[column].table.floats([self.own[column].at])[0] for column in columns)
        return [own if own is None or self._rows is None else own[self._rows] for own in read]

    def recurs(self, column: int) -> bool:
        own = self.own[column]
        return own.table.recurs(own.at) if self._rows is None else super().recurs(column)

    def place(self, row: int) -> str:
        return self._table.place(row if self._rows is None else int(self._rows[row]))
