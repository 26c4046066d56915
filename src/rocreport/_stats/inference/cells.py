"""Fast resampling of one class, by grouping its cases into cells.

A cell holds the cases that every candidate threshold of two models treats alike. Resampling the
cells' counts is therefore the same as resampling the rows. The cells come in a fixed order, so a
seed gives the same draws for any order of rows.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from rocreport._stats.curves.exact import Integers, Scores
from rocreport._stats.curves.large import by_spans
from rocreport._stats.curves.tally import ClassScores

REPLICATES, FOLDS = 2000, 10
# NumPy's limit for drawing folds of exactly equal size. Above it each case picks a fold at random,
# and the folds' sizes still agree to four digits.
_MOST_DEALT = 10**9
_BATCH = 100
# Up to this many cases, picking them one by one is faster than a binomial draw for their cell.
_SMALL_CELL = 5
# With more columns than this between cuts, it is faster to sum each stretch before the running sum.
_LONG_STRETCH = 8


@dataclass(frozen=True, eq=False)
class Cells:
    """The cells of one class, with the number of cases in each as `counts`.

    For each of the two models, `candidates` is its number of candidate cuts, and `first_flagged`
    has the index of the first cut that flags each cell.
    """

    first_flagged: tuple[Integers, Integers]
    candidates: tuple[int, int]
    counts: Integers

    @classmethod
    def of(cls, sides: Sequence[ClassScores], cuts: Sequence[Scores]) -> Self:
        """Group one class of two models by their candidate cuts, each given highest first."""
        width = len(cuts[1]) + 1
        # Narrow keys sort faster, and 32 bits are the narrowest that every processor sorts well.
        kind = np.int32 if (len(cuts[0]) + 1) * width < 2**31 else np.int64

        def keys_in(span: slice) -> Integers:
            a, b = (_first_flagged(s.rows[span], c, kind) for s, c in zip(sides, cuts, strict=True))
            return a * width + b

        keys = by_spans(keys_in, len(sides[0].rows), kind)
        if sides[0].counts is None:
            keys.sort()
            starts = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]])
            distinct, counts = keys[starts], np.diff(starts, append=len(keys))
        else:
            distinct, cell = np.unique(keys, return_inverse=True)
            counts = np.bincount(cell, sides[0].counts).astype(np.int64)
        return cls(np.divmod(distinct, width), (len(cuts[0]), len(cuts[1])), counts)

    def resampled(self, rng: np.random.Generator) -> Iterator[list[Integers]]:
        """Yield batches of replicates: for each model, the cases flagged at each candidate cut."""
        orders = self._orders()
        for draws in self._draws(rng):
            yield [order.flagged(draws) for order in orders]

    def first_reaching(self, cases: int, rng: np.random.Generator) -> Integers:
        """For each model and replicate, the first cut to flag so many cases, or else the last."""
        orders = self._orders()
        batches = ([o.first_reaching(draws, cases) for o in orders] for draws in self._draws(rng))
        return np.hstack([*batches])

    def _orders(self) -> list["_Order"]:
        cells = np.r_[self._small_cases, np.flatnonzero(self.counts > _SMALL_CELL)]
        pairs = zip(self.first_flagged, self.candidates, strict=True)
        return [_Order(first[cells], candidates) for first, candidates in pairs]

    @property
    def _small_cases(self) -> Integers:
        """The cell of each case that is picked one by one."""
        small = np.flatnonzero(self.counts <= _SMALL_CELL)
        return np.repeat(small, self.counts[small])

    def _draws(self, rng: np.random.Generator) -> Iterator[Integers]:
        """Yield batches with a row for each replicate, and in it the number of cases drawn.

        There is a column for each case of a small cell, and then one for each large cell.
        """
        cases, large = len(self._small_cases), self.counts[self.counts > _SMALL_CELL]
        columns, total = cases + len(large), int(self.counts.sum())
        chances = np.r_[cases, large] / total
        for _ in range(REPLICATES // _BATCH):
            coarse = rng.multinomial(total, chances, size=_BATCH)
            picks = rng.integers(max(cases, 1), size=coarse[:, 0].sum())
            picks += np.repeat(np.arange(_BATCH) * columns, coarse[:, 0])
            draws = np.bincount(picks, minlength=_BATCH * columns).reshape(_BATCH, columns)
            draws[:, cases:] = coarse[:, 1:]
            yield draws


class _Order:
    """The order in which one model's cuts flag the columns of a batch of draws."""

    def __init__(self, first_flagged: Integers, candidates: int):
        order = np.argsort(first_flagged, kind="stable")
        #: How many columns each cut flags.
        self._ends = first_flagged[order].searchsorted(np.arange(candidates), "right")
        self._order, self._always = order[: self._ends[-1]], (first_flagged == 0).astype(np.int64)
        #: The bounds of the stretches of columns between cuts, and how many each cut flags.
        self._bounds, self._stretches = np.unique(np.r_[0, self._ends], return_inverse=True)

    def flagged(self, draws: Integers) -> Integers:
        ordered, ends = draws.take(self._order, axis=1), self._ends
        if len(self._order) > _LONG_STRETCH * len(self._bounds):
            ordered, ends = np.add.reduceat(ordered, self._bounds[:-1], axis=1), self._stretches[1:]
        running, starts = _running(ordered)
        at_cuts: Integers = running.take(starts[:, None] + ends)
        return at_cuts - running[starts, None]

    def first_reaching(self, draws: Integers, cases: int) -> Integers:
        # Near a target most cuts add one column, so only those of the first cut are summed apart.
        skipped = self._ends[0]
        running, starts = _running(draws.take(self._order[skipped:], axis=1))
        lacking = cases - np.einsum("ij,j->i", draws, self._always)
        needed = running.searchsorted(running[starts] + lacking) - starts + skipped
        cuts: Integers = self._ends[:-1].searchsorted(needed)
        return cuts


def _running(batch: Integers) -> tuple[Integers, Integers]:
    """One running sum from 0 over all the rows of a batch, and where each row starts in it.

    NumPy would block other threads while it made a short sum for each row.
    """
    running = np.empty(batch.size + 1, np.int64)
    running[0] = 0
    np.cumsum(batch, out=running[1:])
    return running, np.arange(len(batch)) * batch.shape[1]


def _first_flagged(rows: Scores, cuts: Scores, kind: Any) -> Integers:
    """For each row, the number of cuts above its score."""
    below = rows < cuts[-1]
    first: Integers = np.multiply(below, len(cuts), dtype=kind)
    among = np.flatnonzero((rows < cuts[0]) & ~below)
    first[among] = len(cuts) - cuts[::-1].searchsorted(rows[among], "right")
    return first


def dealt(counts: Integers, rng: np.random.Generator) -> Integers:
    """Split the cells' cases at random into equal folds. Returns counts by fold and cell."""
    if counts.sum() >= _MOST_DEALT:
        return rng.multinomial(counts, [1 / FOLDS] * FOLDS).T
    left, folds = counts.copy(), []
    for remaining in range(FOLDS, 0, -1):
        folds.append(rng.multivariate_hypergeometric(left, int(left.sum()) // remaining))
        left -= folds[-1]
    return np.array(folds)
