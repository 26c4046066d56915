"""Where each case stands among the other class, in the input's order, for DeLong's paired test."""

import numpy as np

from rocreport._stats.curves.exact import Integers, Scores
from rocreport._stats.curves.tally import ClassScores

#: The most scores that can be placed at once.
CHUNK = 1 << 18
_BINS_TO_A_ROW, _MOST_BINS = 4, 1 << 18
_SEARCH = -1


class Placer:
    """Places scores among one class: 2 * its cases below a score + those tied with it.

    If the class is small, its range is cut into equal bins, most of which hold none of its scores.
    A score in such a bin is placed by the bin alone, and only the others need a search.
    """

    def __init__(self, among: ClassScores):
        self._among, rows = among, len(among.rows)
        self._bins = min(_BINS_TO_A_ROW * rows, _MOST_BINS)
        self._low, high = map(float, among.ascending[[0, -1]])
        self._scale = self._bins / (high - self._low) if high > self._low else 0.0
        self._by_bin: Integers | None = None
        if 2 * rows <= self._bins and 0 < self._scale < np.inf:
            sizes = np.bincount(self._bin(among.ascending), minlength=self._bins + 3)
            self._by_bin = np.where(sizes, _SEARCH, 2 * among.cases_before(sizes.cumsum()))

    def place(self, scores: Scores) -> Integers:
        if self._by_bin is None:
            return self._searched(scores)
        placements = self._by_bin.take(self._bin(scores))
        rest = np.flatnonzero(placements == _SEARCH)
        placements[rest] = self._searched(scores.take(rest))
        return placements

    def _bin(self, scores: Scores) -> Integers:
        """A higher score never has a lower bin. The outer bins take what lies outside the range."""
        with np.errstate(over="ignore"):
            bins = np.subtract(scores, self._low, dtype=np.float64)
            bins *= self._scale
        bins += 1
        numbers: Integers = bins.clip(0, self._bins + 2, out=bins).astype(np.int64)
        return numbers

    def _searched(self, scores: Scores) -> Integers:
        order = _neighbourly_order(scores)
        placements = np.empty_like(order)
        placements[order] = np.add(*self._among.below_and_up_to(scores.take(order)))
        return placements


def _neighbourly_order(scores: Scores) -> Integers:
    """Indices that put close scores of one chunk together, which makes searching for them faster.

    The last bits of each score are replaced by its index, and the result is sorted. That is not an
    exact order, but is twice as fast as `argsort`.
    """
    keys = scores.astype(np.float64).view(np.int64)
    keys &= -CHUNK
    keys |= np.arange(len(keys))
    keys.sort()
    return keys & (CHUNK - 1)
