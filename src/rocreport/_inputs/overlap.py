"""Cases that two datasets share, going by an id column."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rocreport._inputs.blocks import Block
from rocreport._inputs.guessing import names


class Overlap(NamedTuple):
    column: str
    size: int


def overlaps_of(blocks: Mapping[str, Block]) -> dict[frozenset[str], Overlap]:
    """For each pair of datasets that share ids, how many. `blocks` has one of each dataset."""
    if len(blocks) < 2:
        return {}
    ids = {name: own for name, block in blocks.items() if (own := _ids(block))}
    shared = {}
    for (a, (column, ours)), (b, (_, theirs)) in combinations(ids.items(), 2):
        if not (_is_row_numbers(ours) and _is_row_numbers(theirs)) and (
            size := _common(ours, theirs)
        ):
            shared[frozenset((a, b))] = Overlap(column, size)
    return shared


def _ids(block: Block) -> tuple[str, NDArray[Any]] | None:
    """The name and distinct values of the --id column, or else of one that is named like it."""
    table, column = block.reading.table, block.reading.named.get("id")
    if column is None:
        usual = (c for c, name in enumerate(table.columns) if names.says_case_id(name))
        if (column := next(usual, None)) is None:
            return None
    rows = slice(None) if block.rows is None else block.rows
    # Millions of ids are far quicker as numbers than as text, and up to 15 digits as exact.
    if all(cell.isdecimal() and len(cell) < 16 for cell in table.sample(column)):
        [numbers] = table.floats([column])
        if numbers is not None and (np.abs(numbers) < 2**53).all():
            return table.columns[column], np.unique(numbers[rows].astype(np.int64))
    cells = table.categories(column)
    values = np.array(cells.values, object)[np.unique(cells.codes[rows])]
    values = values[values != ""]
    # One value throughout, such as the name of a run, is no case's id.
    return (table.columns[column], values) if len(values) > 1 else None


def _is_row_numbers(ids: NDArray[Any]) -> bool:
    return bool(ids.dtype != object and ids[0] in (0, 1) and ids[-1] - ids[0] == len(ids) - 1)


def _common(ours: NDArray[Any], theirs: NDArray[Any]) -> int:
    if object in (ours.dtype, theirs.dtype):
        return len({*map(str, ours.tolist())} & {*map(str, theirs.tolist())})
    return len(np.intersect1d(ours, theirs, assume_unique=True))
