"""Join a file of true classes (an answer key, as in competitions) to files of scores by id."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import COLUMN, Message, Opt, RocReportError, counted, listing
from rocreport._inputs import names
from rocreport._inputs.columns.guessing.label import find_label
from rocreport._inputs.columns.reading.schema import COLUMN_ROLES
from rocreport._inputs.contents import is_numeric, is_whole
from rocreport._inputs.table import SAMPLED_ROWS, Categories, Table, folded
from rocreport._options.declared import Options
from rocreport._record.format import Schema


def answer_key(tables: Sequence[Table], options: Options) -> tuple[Table, int] | None:
    """Return the table and column of the true classes, if just one of several tables has them."""
    if len(tables) < 2 or options.class_counts:
        return None
    labelled = [(table, c) for table in tables if (c := label_in(table, options)) is not None]
    if len(labelled) == 1 and options.id is None:
        raise _without_id(tables, *labelled[0])
    bare = [table for table, column in labelled if _has_only_classes(table, column, options)]
    if len(bare) > 1:
        raise RocReportError(
            f"{bare[0].name} and {bare[1].name} each hold classes and no scores. One file may have "
            "the true classes for the others. An ROC curve needs the scores behind predicted "
            "classes (predict_proba or decision_function)."
        )
    return labelled[0] if len(labelled) == 1 else None


def recorded_key(inputs: Sequence[tuple[Table, Schema]]) -> tuple[Table, int] | None:
    """Return what `answer_key` did for the inputs of a stored report, going by their schemas."""
    labelled = [
        (table, column)
        for table, schema in inputs
        for column in table.matches(schema.label or "")[:1]
        if not _has_fractions(table.sample(column))
    ]
    return labelled[0] if len(labelled) == 1 < len(inputs) else None


def _has_only_classes(table: Table, label: int, options: Options) -> bool:
    others = (table.columns[column] for column in table.distinct() if column != label)
    return all(name == options.id or names.says_case_id(name) for name in others)


def _without_id(tables: Sequence[Table], key: Table, label: int) -> RocReportError:
    ids = [
        name
        for column, name in enumerate(key.columns)
        if name and column != label and all(table.matches(name) for table in tables)
        if len(set(cells := key.sample(column))) == len(cells) and not _has_fractions(cells)
    ]
    fix = Message("give every file a column of ids and add ", Opt("id", COLUMN))
    if ids:
        fix = Message("add ", Opt("id", max(ids, key=names.says_id)))
    return RocReportError(
        f"The true class was found only in {key.name}, as {key.columns[label]!r}. If that file "
        "has it for the others, ",
        fix,
        ". If each has its own, name it with ",
        Opt("label", COLUMN),
        ".",
    )


def _has_fractions(cells: Sequence[str]) -> bool:
    return is_numeric(cells) and not is_whole(cells)


def has_scores(table: Table) -> bool:
    return any(names.says_output(table.columns[column]) for column in table.distinct())


def label_in(table: Table, options: Options) -> int | None:
    """Return the table's label column, or None if it has none.

    A column that holds fractions does not count: scores are sometimes saved under the label's name.
    """
    try:
        taken = table.matches(options.id or "")
        column = table.find(options.label, "label") if options.label else find_label(table, taken)
    except RocReportError:
        return None
    return None if _has_fractions(table.sample(column)) else column


class Joined(Table):
    """A table of scores, extended with the columns that the run needs from the answer key."""

    def __init__(self, scores: Table, key: Table, label: int, options: Options):
        wanted = (
            *(getattr(options, role) for role in COLUMN_ROLES if role != "label"),
            *options.by,
        )
        lacking = [name for name in wanted if name and not scores.matches(name)]
        self._taken = [label, *(column for name in lacking for column in key.matches(name))]
        own = [
            f"{c} score" if folded(c) == folded(key.columns[label]) else c for c in scores.columns
        ]
        added = [key.columns[column] for column in self._taken]
        super().__init__(scores.name, scores.format, [*own, *added], scores.notes)
        self.ignore(options.ignore)
        self.notes.append(f"the true class is from {key.name}")
        self.expects_decimal_comma = scores.expects_decimal_comma
        self.day_zero = (key if options.date in lacking else scores).day_zero
        self._scores, self._key, self._width = scores, key, len(own)
        self._rows = _rows_in(key, scores, options.id or "")

    def sample(self, column: int) -> list[str]:
        if column < self._width:
            return self._scores.sample(column)
        cells = self.categories(column)
        return [cells.values[code] for code in cells.codes[:SAMPLED_ROWS]]

    def categories(self, column: int) -> Categories:
        if column < self._width:
            return self._scores.categories(column)
        cells = self._key.categories(self._taken[column - self._width])
        return Categories(cells.codes[self._rows], cells.values)

    def floats(self, columns: Sequence[int]) -> list[NDArray[np.floating[Any]] | None]:
        return [self._scores.floats([c])[0] if c < self._width else None for c in columns]

    def place(self, row: int) -> str:
        return self._scores.place(row)

    def at(self, row: int, column: int) -> str:
        if column < self._width:
            return self._scores.at(row, column)
        return self._key.at(int(self._rows[row]), self._taken[column - self._width])


def _rows_in(key: Table, scores: Table, name: str) -> NDArray[np.intp]:
    """Return, for each row of `scores`, the position of the row in `key` with the same id."""
    column = key.find(name, "id")
    known, asked = key.categories(column), scores.categories(scores.find(name, "id"))
    rows: dict[str, int] = {}
    for row, case in enumerate(known.texts().tolist()):
        if rows.setdefault(case, row) != row:
            raise RocReportError(f"{key.at(row, column)}: the id {case!r} repeats. Remove one.")
    for has, lacks, ids in (
        (key, scores, rows.keys() - asked.values),
        (scores, key, asked.values - rows.keys()),
    ):
        if ids:
            raise RocReportError(
                f"{lacks.name} lacks {counted(len(ids), 'id')} of {has.name}, such as "
                f"{listing(sorted(ids), 3)}. Every case needs both a true class and a score."
            )
    return asked.recoded([rows[case] for case in asked.values], np.intp)
