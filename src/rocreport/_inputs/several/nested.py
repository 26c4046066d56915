"""Cells that hold a case's labels, or its score for each label, unpacked into columns."""

import ast
import json
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from rocreport._errors import RocReportError, listing
from rocreport._inputs.formats.cells import cell_text
from rocreport._inputs.formats.memory import MemoryTable
from rocreport._inputs.labels import label_key
from rocreport._inputs.numbers import looks_numeric
from rocreport._inputs.table import MISSING, Categories, Column
from rocreport._options.sizes import MOST_MEMBERS, check_limit

_TOKEN = re.compile(r""" *'(?:[^'\\]|\\.)*'| *"(?:[^"\\]|\\.)*"|[^\[\]{}:,]+""")


def holds_mappings(column: Column) -> bool:
    """Whether the cells give a value for each label, by its name."""
    return isinstance(_first_filled(column), dict)


def holds_lists(column: Column) -> bool:
    """Whether the cells list each case's labels."""
    first = _first_filled(column)
    return isinstance(first, list) and all(isinstance(item, str | int) for item in first)


def _first_filled(column: Column) -> Any:
    cells = (cell for cell in column.sample if cell.casefold() not in MISSING and cell != "[]")
    return _parsed(next(cells, ""))


def _parsed(cell: str) -> Any:
    """A cell as JSON, Python or DuckDB writes it. Pairs of a label and a score become a mapping."""
    value = None
    for parse in (json.loads, _literal) if cell.startswith(("[", "{")) else ():
        with suppress(ValueError, SyntaxError, TypeError, RecursionError):
            value = parse(cell)
            break
    pairs: list[Any] = value if isinstance(value, list) and value else [None]
    if all(isinstance(pair, dict) and {"label", "score"} <= pair.keys() for pair in pairs):
        return {cell_text(pair["label"]): pair["score"] for pair in pairs}
    return value


def _literal(cell: str) -> Any:
    """DuckDB writes a text in a list without quotes, unless it needs them."""

    def quoted(token: re.Match[str]) -> str:
        text = token[0].strip()
        if text in ("NULL", "nan"):
            return "None"
        is_literal = not text or text[0] in "'\"" or text in ("None", "True", "False")
        return text if is_literal or looks_numeric(text) else repr(text)

    return ast.literal_eval(_TOKEN.sub(quoted, cell))


def _values(column: Column, kind: type) -> tuple[Categories, list[Any]]:
    """Each distinct cell's value, or None if it is missing."""
    cells = column.table.categories(column.at)
    values = [None if cell.casefold() in MISSING else _parsed(cell) for cell in cells.values]
    for code, (cell, value) in enumerate(zip(cells.values, values, strict=True)):
        if cell.casefold() not in MISSING and not isinstance(value, kind):
            raise RocReportError(
                f"{column.table.at(cells.first_row([code]), column.at)}: {cell[:60]!r} is not "
                "written like the column's other cells. Correct it."
            )
    return cells, values


def from_mappings(column: Column) -> list[Column]:
    """A column for each label in the cells. Scores get a name that ends in `_score`."""
    cells, values = _values(column, dict)
    mappings = [{cell_text(k): v for k, v in (value or {}).items()} for value in values]
    labels = sorted({label for mapping in mappings for label in mapping})
    check_limit(len(labels), MOST_MEMBERS, f"labels in {column.name!r}", "Give fewer.")
    are_scores = any(isinstance(v, float) and v % 1 for own in mappings for v in own.values())
    ending = "_score" if are_scores else ""
    unpacked = {f"{label}{ending}": [own.get(label) for own in mappings] for label in labels}
    return _as_columns(column, cells, unpacked)


def from_lists(column: Column, labels: Collection[str]) -> list[Column]:
    """A column for each of these labels, with 1 where a case's list has it."""
    cells, values = _values(column, list)
    lists = [None if v is None else {label_key(cell_text(item)) for item in v} for v in values]
    if unknown := set[str]().union(*filter(None, lists)) - {*map(label_key, labels)}:
        raise RocReportError(
            f"Column {column.name!r} of {column.table.name} lists {listing(sorted(unknown))}, for "
            "which there are no scores. Add them, or take those labels out."
        )
    unpacked = {
        label: [None if own is None else int(label_key(label) in own) for own in lists]
        for label in labels
    }
    return _as_columns(column, cells, unpacked)


def _as_columns(column: Column, cells: Categories, unpacked: dict[str, Any]) -> list[Column]:
    """`unpacked` has each new column's value for every distinct cell."""
    data: Sequence[tuple[object, Any]] = [
        (name, np.fromiter(values, object).take(cells.codes)) for name, values in unpacked.items()
    ]
    table = MemoryTable(column.table.name, column.table.format, data, column.table.place)
    return [Column(name, table, at, column.origin) for at, name in enumerate(unpacked)]
