"""A table with a column of counts for each class, seen as a counted table."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import Opt, RocReportError
from rocreport._inputs import names
from rocreport._inputs.numbers import read_counts
from rocreport._inputs.table import SAMPLED_ROWS, Categories, Table
from rocreport._options.declared import Options


class ByClass(Table):
    """Each row of a table twice: for its positives, then for its negatives.

    The column that counted the positives now holds the label, and the other holds the count. If
    that other column is named like a total, the negatives are the total less the positives.
    """

    def __init__(self, table: Table, options: Options):
        super().__init__(table.name, table.format, table.columns, table.notes)
        self.ignore(options.ignore)
        self.expects_decimal_comma = table.expects_decimal_comma
        self.day_zero = table.day_zero
        self._table = table
        self._label, self._count = (table.find(n, "class_counts") for n in options.class_counts)
        if self._label == self._count:
            raise RocReportError(Opt("class_counts"), " needs two different columns.")
        self._negatives: Categories | None = None
        first, second = self.columns[self._label], self.columns[self._count]
        if names.counts_all(second):
            self._negatives = self._total_less_positives()
            self.notes.append(f"the negatives are {second!r} less {first!r}")
        elif names.may_count_all(second):
            raise RocReportError(
                f"In {self.name}, {second!r} could count all cases or only the negatives. Rename "
                "it 'total' or 'negatives', and give that name to ",
                Opt("class_counts"),
                ".",
            )

    def _total_less_positives(self) -> Categories:
        positives, total = (read_counts(self._table, c) for c in (self._label, self._count))
        if (total < positives).any():
            row = int((total < positives).argmax())
            raise RocReportError(
                f"{self._table.at(row, self._count)}: the total, {total[row]:.0f}, is less than "
                f"the {positives[row]:.0f} positives. Correct it. If the column counts only the "
                "negatives, rename it 'negatives'."
            )
        return Categories.of(f"{count:.0f}" for count in (total - positives).tolist())

    def reading(self, options: Options) -> Options:
        """Return the options that read this as any counted table."""
        label, count = self.columns[self._label], self.columns[self._count]
        return replace(options, label=label, count=count, positive=(), negative=())

    def sample(self, column: int) -> list[str]:
        first, second = map(self._table.sample, self._from(column))
        if column == self._count and self._negatives is not None:
            second = [self._negatives.values[code] for code in self._negatives.codes[: len(first)]]
        pairs: Iterable[Iterable[str]] = zip(first, second, strict=True)
        if column == self._label:
            pairs = (("1", "0") for _ in pairs)
        return [cell for pair in pairs for cell in pair][:SAMPLED_ROWS]

    def categories(self, column: int) -> Categories:
        first, second = map(self._table.categories, self._from(column))
        if column == self._label:
            return Categories(np.tile([0, 1], len(first.codes)), ["1", "0"])
        if column == self._count and self._negatives is not None:
            second = self._negatives
        codes = np.c_[first.codes, second.codes.astype(np.int64) + len(first.values)].ravel()
        return Categories.of_codes(codes, [*first.values, *second.values])

    def floats(self, columns: Sequence[int]) -> list[NDArray[np.floating[Any]] | None]:
        return [
            None if own is None or column in (self._label, self._count) else own.repeat(2)
            for column, own in zip(columns, self._table.floats(columns), strict=True)
        ]

    def place(self, row: int) -> str:
        return self._table.place(row // 2)

    def at(self, row: int, column: int) -> str:
        return self._table.at(row // 2, self._from(column)[row % 2])

    def _from(self, column: int) -> tuple[int, int]:
        """Return the columns that give this one's cells, for the positives and the negatives."""
        return (self._label, self._count) if column == self._count else (column, column)
