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
        orders = [np.argsort(first, kind="stable") for first in self.first_flagged]
        ends = [
            first[order].searchsorted(np.arange(size), "right")
            for first, order, size in zip(self.first_flagged, orders, self.candidates, strict=True)
        ]
        # One running sum spans a whole batch, since NumPy blocks other threads while it makes a
        # short one for each replicate. The earlier replicates' cases are then taken off again.
        replicate = np.arange(_BATCH)[:, None]
        places = [end + replicate * len(self.counts) for end in ends]
        earlier = replicate * self.counts.sum()
        running = np.zeros(_BATCH * len(self.counts) + 1, np.int64)
        for draws in self._draws(rng):
            flagged = []
            for order, place in zip(orders, places, strict=True):
                np.cumsum(draws.take(order, axis=1), out=running[1:])
                flagged.append(running.take(place) - earlier)
            yield flagged

    def _draws(self, rng: np.random.Generator) -> Iterator[Integers]:
        cells, total = len(self.counts), int(self.counts.sum())
        small = self.counts <= _SMALL_CELL
        cases = np.repeat(np.flatnonzero(small), self.counts[small])
        chances = np.r_[len(cases), self.counts[~small]] / total
        for _ in range(REPLICATES // _BATCH):
            coarse = rng.multinomial(total, chances, size=_BATCH)
            picks = np.repeat(np.arange(_BATCH) * cells, coarse[:, 0])
            picks += cases.take(rng.integers(max(len(cases), 1), size=len(picks)))
            draws = np.bincount(picks, minlength=_BATCH * cells).reshape(_BATCH, cells)
            draws[:, ~small] = coarse[:, 1:]
            yield draws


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
