"""JSON Lines, JSON records, and the other table layouts that pandas writes."""

import json
import re
from collections import Counter
from typing import Any

from rocreport._errors import RocReportError
from rocreport._inputs.formats.memory import MemoryTable

_SPACE = re.compile(r"\s*")


def json_table(name: str, text: str) -> MemoryTable:
    repeated: set[str] = set()
    starts, values = _documents(name, text, repeated)
    records = _records(values[0], repeated) if len(values) == 1 else values

    def place(row: int) -> str:
        if len(values) == 1:
            return f"record {row + 1:,}"
        return f"line {text.count(chr(10), 0, starts[row]) + 1}"

    for row, record in enumerate(records):
        if not isinstance(record, dict):
            raise RocReportError(
                f'{name}, {place(row)}: expected an object such as {{"label": 1, "score": 0.9}}, '
                f"found {str(record)[:40]!r}."
            )
    columns = []
    for key in dict.fromkeys(key for record in records for key in record):
        cells = [record.get(key) for record in records]
        # List a repeated key twice. Like a repeated column, it is then refused only if it is used.
        columns += [(key, cells), (key, [None] * len(cells))] if key in repeated else [(key, cells)]
    return MemoryTable(name, "json", columns, place)


def _documents(name: str, text: str, repeated: set[str]) -> tuple[list[int], list[Any]]:
    """Return where each JSON value in the text starts, and the values.

    A key that occurs twice in one object, with different values, is added to `repeated`.
    """

    def record_of(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        record = dict(pairs)
        if len(record) < len(pairs):
            repeated.update(key for key, value in pairs if record[key] != value)
        return record

    decoder = json.JSONDecoder(object_pairs_hook=record_of)
    starts, values, position = [], [], 0
    try:
        while (space := _SPACE.match(text, position)) and space.end() < len(text):
            value, position = decoder.raw_decode(text, space.end())
            starts.append(space.end())
            values.append(value)
    except json.JSONDecodeError as error:
        raise RocReportError(
            f"{name}, line {error.lineno}, column {error.colno} is not valid JSON: {error.msg}."
        ) from error
    except (RecursionError, ValueError) as error:
        raise RocReportError(f"{name} is not a table of predictions: {error}.") from error
    return starts, values


def _records(document: Any, repeated: set[str]) -> list[Any]:
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    if {"columns", "data"} <= lists.keys():
        keys = list(map(str, lists["columns"]))
        repeated.update(key for key, times in Counter(keys).items() if times > 1)
        return [
            dict(zip(keys, row, strict=True))
            if isinstance(row, list) and len(row) == len(keys)
            else row
            for row in lists["data"]
        ]
    wrapped = [value for value in lists.values() if isinstance(value[0], dict)]
    if len(wrapped) == 1:
        return wrapped[0]
    if len({len(value) for value in lists.values()}) == 1:
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    if document and all(isinstance(value, dict) for value in document.values()):
        if all(key.isdigit() for key in document):
            return list(document.values())
        index = dict.fromkeys(key for column in document.values() for key in column)
        return [{name: column.get(key) for name, column in document.items()} for key in index]
    return [document]
