"""Cases or clusters that two datasets share, going by their ids."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rocreport._inputs import names
from rocreport._inputs.blocks import Block
from rocreport._inputs.columns.scales import correlation
from rocreport._inputs.contents import are_ids
from rocreport._inputs.design import NO_KEY, read_keys
from rocreport._inputs.table import folded
from rocreport._stats.curves.copies import nearly_equal, tolerance

#: Two datasets share rows if at least this many ids are in both, and this share of those has the
#: same label and scores in both.
FEWEST_SHARED_ROWS, SHARE_OF_EQUAL_ROWS = 10, 0.99
_INDEX_NAMES = ("", "Unnamed: 0", "index", "__index_level_0__")
_Keys = NDArray[np.int64]
#: Labels and scores.
_Rows = tuple[NDArray[Any], NDArray[Any]]


class Overlap(NamedTuple):
    """`size` values of `column` are in both datasets. With `same_rows`, they are copied rows."""

    column: str
    size: int
    same_rows: bool


class _Ids(NamedTuple):
    """One block's ids: each row's, and the distinct ones."""

    block: Block
    column: str
    keys: _Keys
    distinct: _Keys
    is_index: bool

    @property
    def are_row_numbers(self) -> bool:
        if self.is_index:
            return True
        first, last = self.distinct[[0, -1]]
        return bool(first in (0, 1) and last - first + 1 == len(self.distinct) == len(self.keys))


def overlaps_of(
    blocks: Mapping[str, Sequence[Block]], known: dict[str, int]
) -> dict[frozenset[str], Overlap]:
    """Return what each pair of datasets shares, for the pairs that share anything.

    `blocks` has each dataset's blocks. Row numbers count only if they are on the same cases.
    """
    shared: dict[frozenset[str], Overlap] = {}
    for option in ("cluster", "id") if len(blocks) > 1 else ():
        ids = {
            name: [own for block in each if (own := _ids(block, option, known))]
            for name, each in blocks.items()
        }
        for a, b in combinations([name for name in ids if ids[name]], 2):
            found, pair = _overlap(ids[a], ids[b]), frozenset((a, b))
            if found and (found.same_rows or pair not in shared):
                shared[pair] = found
    return shared


def _overlap(ours: Sequence[_Ids], theirs: Sequence[_Ids]) -> Overlap | None:
    a, b = ours[0], theirs[0]
    both = np.intersect1d(a.distinct, b.distinct, assume_unique=True)
    if len(both) == 0:
        return None
    pairs = _paired_rows(ours, theirs, both) if len(both) >= FEWEST_SHARED_ROWS else []
    same_rows = _are_the_same(pairs)
    could_be_chance = not same_rows and a.are_row_numbers and b.are_row_numbers
    if could_be_chance and not any(_are_scored_again(*pair) for pair in pairs):
        return None
    return Overlap(min(a.column, b.column), len(both), same_rows)


def _paired_rows(
    ours: Sequence[_Ids], theirs: Sequence[_Ids], both: _Keys
) -> list[tuple[_Rows, _Rows]]:
    """Return, for each model, the labels and scores of these ids in the two datasets."""
    first, second = (
        {folded(model): (ids, scores) for ids in side for model, scores in ids.block.scores.items()}
        for side in (ours, theirs)
    )
    return [(_rows(*first[m], both), _rows(*second[m], both)) for m in first.keys() & second.keys()]


def _are_the_same(pairs: Sequence[tuple[_Rows, _Rows]]) -> bool:
    """Return whether nearly all the rows have the same label and scores, for every model."""
    equal = [
        (labels == other_labels) & nearly_equal(scores, others, tolerance(scores, others))
        for (labels, scores), (other_labels, others) in pairs
    ]
    return bool(equal and np.all(equal, axis=0).mean() >= SHARE_OF_EQUAL_ROWS)


def _are_scored_again(ours: _Rows, theirs: _Rows) -> bool:
    """Return whether the rows have the same labels, and scores that rise and fall together.

    Each row is compared with the next of its class. Sorted files agree in that without sharing a
    case, so the scores must often rise and often fall.
    """
    if (ours[0] == theirs[0]).mean() < SHARE_OF_EQUAL_ROWS:
        return False
    order = np.argsort(ours[0], kind="stable")
    first, second = (np.sign(np.diff(scores[order])) for _, scores in (ours, theirs))
    is_unsorted = min((first > 0).mean(), (first < 0).mean()) > 0.2
    # Five standard errors are beyond chance.
    return bool(is_unsorted and correlation(first, second) > max(0.5, 5 / np.sqrt(len(first))))


def _rows(ids: _Ids, scores: NDArray[Any], wanted: _Keys) -> _Rows:
    """Return the label and score of each wanted id, from its row with the lowest score."""
    order = np.argsort(ids.keys, kind="stable")
    if len(ids.distinct) < len(ids.keys):
        order = np.lexsort((ids.block.classes, scores, ids.keys))
    rows = order[ids.keys[order].searchsorted(wanted).clip(max=len(order) - 1)]
    return ids.block.classes[rows], scores[rows]


def _ids(block: Block, option: str, known: dict[str, int]) -> _Ids | None:
    """Return the ids in the column that `option` names, or else in one whose name suggests ids."""
    table = block.reading.table
    is_like = names.says_case_id if option == "id" else names.says_person
    candidates = [c for c in table.distinct() if is_like(table.columns[c])]
    # A data frame's index. Two frames can have the same numbers in theirs by accident.
    indexes = [c for c in table.distinct() if table.columns[c] in _INDEX_NAMES and option == "id"]
    candidates += indexes
    # A column that holds one value, or the names of folds, says nothing about cases.
    usual = (column for column in candidates if are_ids(table.sample(column)))
    if (column := block.reading.named.get(option, next(usual, None))) is None:
        return None
    keys = read_keys(table, column, known)[slice(None) if block.rows is None else block.rows]
    distinct = np.unique(keys[keys != NO_KEY])
    is_index = column in indexes and option not in block.reading.named
    return _Ids(block, table.columns[column], keys, distinct, is_index) if len(distinct) else None
