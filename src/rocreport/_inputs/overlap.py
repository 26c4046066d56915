"""Cases or clusters that two datasets share."""

from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rocreport._inputs.blocks import Block
from rocreport._inputs.design import NO_KEY, read_keys
from rocreport._inputs.guessing import names
from rocreport._inputs.guessing.cells import are_ids


class Overlap(NamedTuple):
    column: str
    size: int


class _Ids(NamedTuple):
    column: str
    distinct: NDArray[np.int64]
    are_row_numbers: bool


def overlaps_of(
    blocks: Mapping[str, Block], known: dict[str, int]
) -> dict[frozenset[str], Overlap]:
    """Return how many ids or clusters each pair of datasets shares, for the pairs that share any.

    `blocks` has one block for each dataset.
    """
    shared = {}
    for option in ("id", "cluster") if len(blocks) > 1 else ():
        ids = {name: own for name, block in blocks.items() if (own := _ids(block, option, known))}
        for (a, ours), (b, theirs) in combinations(ids.items(), 2):
            size = len(np.intersect1d(ours.distinct, theirs.distinct, assume_unique=True))
            if size and not (ours.are_row_numbers and theirs.are_row_numbers):
                shared[frozenset((a, b))] = Overlap(min(ours.column, theirs.column), size)
    return shared


def _ids(block: Block, option: str, known: dict[str, int]) -> _Ids | None:
    """Return the ids in the column that `option` names, or else in one whose name suggests ids."""
    table, is_like = (
        block.reading.table,
        names.says_case_id if option == "id" else names.says_person,
    )
    # A column that holds one value, or the names of folds, says nothing about cases.
    usual = (
        c for c, name in enumerate(table.columns) if is_like(name) and are_ids(table.sample(c))
    )
    if (column := block.reading.named.get(option, next(usual, None))) is None:
        return None
    keys = read_keys(table, column, known)[slice(None) if block.rows is None else block.rows]
    distinct = np.unique(keys[keys != NO_KEY])
    counting = len(distinct) == len(keys) and distinct[-1] - distinct[0] == len(keys) - 1
    return _Ids(table.columns[column], distinct, bool(counting and distinct[0] in (0, 1)))
