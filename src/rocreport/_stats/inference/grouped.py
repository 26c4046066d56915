"""Resampling and cross-validation that keep each unit (a cluster or a weighted row) whole.

Units are merged at random into a limited number of groups, so that the work stays bounded.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocreport._stats.curves.exact import Floats, Integers, Scores
from rocreport._stats.curves.large import by_spans, taken
from rocreport._stats.curves.tally import ClassScores, Tally
from rocreport._stats.inference.cells import REPLICATES

_MOST_GROUPS, _BATCH = 500, 500
_ODD = np.uint64(0x9E3779B97F4A7C15)


def dealt(
    tallies: Sequence[Tally], units: Sequence[Integers], groups: int, rng: np.random.Generator
) -> list[Integers]:
    """Assign the units to groups at random, and return each row's group, for each class.

    The units are first sorted by a hash of their contents, so that the result depends neither on
    their names nor on the order of the rows.
    """
    count = max(int(own.max()) for own in units) + 1
    hashes = np.zeros(count, np.uint64)
    for index, own in enumerate(units):
        sides = [tally.classes[index] for tally in tallies]
        np.add.at(hashes, own, by_spans(partial(_hashed, sides, index), len(own), np.uint64))
    # With each unit's number in the last bits of its hash, a plain sort gives the units' order.
    mask = np.uint64((1 << count.bit_length()) - 1)
    hashes &= ~mask
    hashes |= np.arange(count, dtype=np.uint64)
    hashes.sort()
    group = np.empty(count, np.int16)
    is_few = count <= 100 * groups
    draws = (
        rng.permutation(count) % groups
        if is_few
        else rng.integers(groups, size=count, dtype=np.int16)
    )
    hashes &= mask
    group[hashes.view(np.int64)] = draws
    return [taken(group, own) for own in units]


def _hashed(sides: Sequence[ClassScores], index: int, rows: slice) -> Any:
    counts = sides[0].counts
    mixed = np.uint64(index + 1) + (0 if counts is None else 2 * counts[rows].view(np.uint64))
    for side in sides:
        mixed = _stirred((side.rows[rows].astype(float) + 0.0).view(np.uint64), mixed)
    return mixed


def _stirred(bits: NDArray[np.uint64], salt: Any) -> NDArray[np.uint64]:
    bits ^= bits >> np.uint64(31)
    bits *= _ODD
    bits += salt
    for _ in range(2):
        bits ^= bits >> np.uint64(29)
        bits *= _ODD
    return bits


def flagged(tally: Tally, groups: Sequence[Integers], size: int, cuts: Scores) -> Floats:
    """The cases that each cut flags, as an array indexed by class, group and cut.

    The cuts must be in descending order, and the last must flag every case.
    """
    pairs = zip(tally.classes, groups, strict=True)
    return np.array([_flagged_in(side, group, size, cuts) for side, group in pairs])


def _flagged_in(side: ClassScores, group: Integers, size: int, cuts: Scores) -> Floats:
    assert side.order is not None
    between = np.diff(side.position(cuts[::-1]), append=len(side.rows))
    cells = np.repeat(np.arange(len(cuts))[::-1] * size, between)
    cells += taken(group, side.order)
    sums = np.bincount(cells, None if side.counts is None else side.weights, len(cuts) * size)
    return np.ascontiguousarray(sums.reshape(len(cuts), size).cumsum(axis=0).T, float)


def resampled(
    pair: Sequence[Tally], units: Sequence[Integers], cuts: Sequence[Scores], seed: int
) -> Iterator[list[tuple[Floats, Floats]]]:
    """Yield batches of replicates: each tally's true and false positives at each of its cuts.

    Tallies that share a class must have the same cuts. That class is then counted once.
    """
    rng = np.random.default_rng(seed)
    size = min(max(int(own.max()) for own in units) + 1, _MOST_GROUPS)
    groups = dealt(pair, units, size, rng)
    sides = {
        side: (group, size, own)
        for tally, own in zip(pair, cuts, strict=True)
        for side, group in zip(tally.classes, groups, strict=True)
    }
    tables = {side: _flagged_in(side, *how) for side, how in sides.items()}
    totals = np.transpose([tables[side][:, -1] for side in pair[0].classes])
    # A rare class is in only some of the groups, and the others add nothing to its counts.
    held = {side: np.flatnonzero(table[:, -1]) for side, table in tables.items()}
    tables = {side: table[held[side]] for side, table in tables.items()}
    for _ in range(REPLICATES // _BATCH):
        # One draw fewer than there are groups makes the variance unbiased (Rao and Wu).
        picks = rng.integers(size, size=(_BATCH, size - 1)) + size * np.arange(_BATCH)[:, None]
        times = np.bincount(picks.ravel(), minlength=_BATCH * size).reshape(-1, size).astype(float)
        times = times[(times @ totals).all(axis=1)]
        counts = {side: times.take(held[side], axis=1) @ own for side, own in tables.items()}
        yield [(counts[tally.positives], counts[tally.negatives]) for tally in pair]
