"""Cells that hold a number for each class, and the list beside them that gives their order."""

import re
from collections.abc import Sequence

import numpy as np

from rocreport._errors import RocReportError, Together, listing
from rocreport._inputs import names
from rocreport._inputs.columns.scales import Flags, Numbers, is_share
from rocreport._inputs.contents import is_whole
from rocreport._inputs.labels import NEGATIVE, POSITIVE, Labels, label_key, naming
from rocreport._inputs.numbers import VECTOR, add_up, is_vector, read_scores
from rocreport._inputs.table import MISSING, SAMPLED_ROWS, Table

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
# JSON, Python and DuckDB put a comma between the items of a list, and NumPy a space.
_LISTS = [
    re.compile(rf"\[ *+({_QUOTED}|{bare}){gap}({_QUOTED}|{bare}) *\]")
    for bare, gap in ((r"[^,\[\]]++", " *, *+"), (r"[\w.-]++", " +"))
]


def _items(cell: str) -> list[str]:
    """The items of a list of two, without their quotes."""
    found = next(filter(None, (form.fullmatch(cell) for form in _LISTS)), None)
    items = found.groups() if found else ()
    return [re.sub(r"\\(.)", r"\1", i[1:-1]) if re.fullmatch(_QUOTED, i) else i for i in items]


def listed_classes(table: Table, column: int) -> set[str]:
    """Return the two classes that each of a column's first cells lists, or an empty set."""
    cells = [cell for cell in table.sample(column) if cell.startswith("[")]
    if not cells or len(first := _items(cells[0])) != 2:
        return set()
    keys = {*map(label_key, first)}
    if is_vector(cells) and not (names.says_classes(table.columns[column]) and is_whole(keys)):
        return set()
    alike = all({*map(label_key, _items(cell))} == keys for cell in set(cells[:10]))
    return keys if alike and len(keys) == 2 else set()


def read_outputs(table: Table, columns: Sequence[int], labels: Labels) -> dict[int, Numbers]:
    """Return each column's scores. Where a cell has two numbers, use the positive class's."""
    lists = {c: own for c in columns if (own := _class_list(table, c, labels)) is not None}
    seconds = {column: _is_second(table, own, column, labels) for column, own in lists.items()}
    return dict(zip(columns, read_scores(table, columns, labels.positive, seconds), strict=True))


def note_vectors(table: Table, scores: dict[int, Numbers], labels: Labels) -> None:
    """Say which of a cell's two numbers became the score."""
    for column in (c for c in scores if is_vector(table.sample(c))):
        which = "the second" if {*map(label_key, labels.positive)} & {"1", "true"} else "the first"
        if (own := _class_list(table, column, labels)) is not None:
            which = f"the positive class's, in the order of {table.columns[own]!r}"
        is_plain = is_share(scores[column]) and add_up(_head(table, column))
        table.notes.append(
            f"of the two numbers in {table.columns[column]!r}, the score is {which}"
            + ("" if is_plain else ", less the other")
        )


def _head(table: Table, column: int) -> Numbers:
    found = filter(None, map(VECTOR.fullmatch, table.sample(column)))
    return np.array([vector.groups() for vector in found], np.float64)


def _class_list(table: Table, column: int, labels: Labels) -> int | None:
    if not is_vector(table.sample(column)):
        return None
    lists = [
        other
        for other in table.distinct()
        if other != column and listed_classes(table, other)
        if not _is_one_hot(table, other, column, labels)
    ]
    named = [other for other in lists if names.says_classes(table.columns[other])] or lists
    if len({tuple(table.sample(other)) for other in named}) > 1:
        raise RocReportError(
            f"In {table.name}, each of {listing([table.columns[c] for c in named])} could give the "
            f"order of the classes in {table.columns[column]!r}. Remove all but one."
        )
    return next(iter(named), None)


def _is_one_hot(table: Table, other: int, column: int, labels: Labels) -> bool:
    """Return whether the cells [0, 1] and [1, 0] in `other` encode the true class.

    They may instead list the classes from the likeliest down. The scores in `column` then descend
    in every cell.
    """
    if listed_classes(table, other) != {"0", "1"} or (np.diff(_head(table, column)) <= 0).all():
        return False
    rows = zip(table.sample(other), labels.classes[:SAMPLED_ROWS].tolist(), strict=True)
    seen = {(cell, side) for cell, side in rows if side in (POSITIVE, NEGATIVE)}
    return len(seen) == len({cell for cell, _ in seen}) == len({side for _, side in seen})


def _is_second(table: Table, own: int, column: int, labels: Labels) -> Flags:
    """For each row, whether the list in column `own` has the positive class second."""
    keys, cells = listed_classes(table, own), table.categories(own)
    sides = labels.sides(keys)
    if sides is None or len({*sides.values()}) < 2:
        a, b = sorted(keys)
        first, other = (
            Together(*naming(labels.positive, labels.keys, s)) for s in ((a, b), (b, a))
        )
        raise RocReportError(
            f"In {table.name}, {table.columns[own]!r} gives the order of the classes in "
            f"{table.columns[column]!r}, and spells them differently from the true class. Add ",
            first,
            f" if {a!r} is positive; if {b!r} is, ",
            other,
            ".",
        )
    orders = [[*map(label_key, _items(cell))] for cell in cells.values]
    if strays := [code for code, order in enumerate(orders) if sorted(order) != sorted(keys)]:
        scores = table.categories(column)
        is_scored = scores.recoded([v.casefold() not in MISSING for v in scores.values], np.int8)
        for row in np.flatnonzero(np.isin(cells.codes, strays) & (is_scored == 1))[:1].tolist():
            raise RocReportError(
                f"{table.at(row, own)}: {cells.values[cells.codes[row]][:60]!r} does not list the "
                f"classes {listing(sorted(keys))}. Correct it or remove the row."
            )
    seconds = [len(order) == 2 and sides.get(order[1]) == POSITIVE for order in orders]
    return cells.recoded(seconds, np.int8).astype(bool)
