"""A table of new cases, which may have one class or no labels. The other tables tell which."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import Opt, RocReportError
from rocreport._inputs import names
from rocreport._inputs.columns.reading.schema import COLUMN_ROLES
from rocreport._inputs.contents import labels_in
from rocreport._inputs.labels import label_key
from rocreport._inputs.table import Categories, Table, folded
from rocreport._options.declared import Options

#: A table of another dataset, and its label column.
Labelled = tuple[Table, int]


class WithoutLabels(Table):
    """A table that has no label column, extended with an empty one."""

    def __init__(self, table: Table, options: Options):
        super().__init__(table.name, table.format, [*table.columns, "(no label)"], table.notes)
        self.ignore(options.ignore)
        self.expects_decimal_comma, self.day_zero = table.expects_decimal_comma, table.day_zero
        self._table, self.label = table, len(table.columns)

    def reading(self, options: Options) -> Options:
        """Return the options that read this as any table whose labels are all missing."""
        return replace(options, label=self.columns[self.label], positive=(), negative=())

    def sample(self, column: int) -> list[str]:
        if column == self.label:
            return [""] * len(self._table.sample(0))
        return self._table.sample(column)

    def categories(self, column: int) -> Categories:
        if column != self.label:
            return self._table.categories(column)
        [numbers] = self._table.floats([0])
        rows = len(self._table.categories(0).codes if numbers is None else numbers)
        return Categories(np.zeros(rows, np.int8), [""])

    def floats(self, columns: Sequence[int]) -> list[NDArray[np.floating[Any]] | None]:
        own = iter(self._table.floats([column for column in columns if column != self.label]))
        return [None if column == self.label else next(own) for column in columns]

    def place(self, row: int) -> str:
        return self._table.place(row)


def lacks_labels(table: Table, others: Sequence[Labelled], options: Options) -> bool:
    """Return whether a table has no column for the true class, under any name.

    A column that an option names, or that the other tables have beside their label, is not one.
    """
    usual = [options.label, *(other.columns[label] for other, label in others)]
    if not others or any(table.matches(name) for name in usual if name is not None):
        return False
    known = [name for other, _ in others for name in other.columns]
    known += [*options.by, *(getattr(options, role) or "" for role in COLUMN_ROLES)]
    unknown = (c for c in table.distinct() if folded(table.columns[c]) not in map(folded, known))
    suspects = [table.columns[column] for column in unknown if _could_be_labels(table, column)]
    if suspects and options.label:
        raise RocReportError(
            f"{table.name} has no column {options.label!r} for ",
            Opt("label"),
            f". If {suspects[0]!r} is its true class, rename that column. If these cases have no "
            "outcomes yet, add ",
            Opt("ignore", suspects[0]),
            ".",
        )
    return not suspects


def _could_be_labels(table: Table, column: int) -> bool:
    name = table.columns[column]
    if names.is_label_name(name) or names.says_outcome(name):
        return True
    return not names.says_output(name) and len(_few_values(table, column)) in (2, 3)


def _few_values(table: Table, column: int, most: int = 3) -> set[str]:
    """Return a column's values. If its first cells show more than `most`, only those are read."""
    first = labels_in(table.sample(column))
    return first if len(first) > most else labels_in(table.categories(column).values)


def for_one_class(table: Table, others: Sequence[Labelled], options: Options) -> Options:
    """Return the options for a table whose label column is empty or has one value.

    The options may name a class that it lacks, but only if another table spells the value alike.
    """
    for other, label in others:
        for column in table.matches(other.columns[label])[:1]:
            own = _few_values(table, column, 1)
            if len(own) > 1 or not own <= labels_in(other.categories(label).values):
                continue
            positive, negative = (
                tuple(value for value in side if label_key(value) in own)
                for side in (options.positive, options.negative)
            )
            if own and not (positive or negative):
                if options.positive and options.negative:
                    continue
                # The value is of the class that no option names.
                positive = (*own,) if options.negative else ()
                negative = (*own,) if options.positive else ()
            name = table.columns[column]
            return replace(options, label=name, positive=positive, negative=negative)
    return options
