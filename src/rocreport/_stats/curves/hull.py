"""The upper convex hull of ROC points, in exact integer arithmetic."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rocreport._stats.curves.exact import Integers, Scores, product_sum
from rocreport._stats.curves.large import by_chunks
from rocreport._stats.curves.tally import Tally

_SPARSE = 64


def upper_hull(fp: Integers, tp: Integers) -> Integers:
    """The indices of the hull's corners, given distinct points sorted by FP, then TP.

    Fast NumPy passes drop every point at which the line does not turn clockwise. Those alone can
    take quadratic time, so once a pass drops few points, Andrew's monotone chain does the rest.
    """
    kept = _near_the_top(fp, tp) if len(fp) > _SPARSE**2 else np.arange(len(fp))
    kind = object if int(fp[-1]) * int(tp[-1]) >= 2**63 else np.int64
    x: NDArray[Any] = fp[kept].astype(kind)
    y: NDArray[Any] = tp[kept].astype(kind)
    while len(kept) > 2:
        dx, dy = np.diff(x), np.diff(y)
        bends = np.flatnonzero(np.r_[True, dy[:-1] * dx[1:] > dy[1:] * dx[:-1], True])
        stalled = len(bends) > 0.9 * len(kept)
        kept, x, y = kept[bends], x[bends], y[bends]
        if stalled:
            break
    xs, ys = x.tolist(), y.tolist()
    chain: list[int] = []
    for c in range(len(xs)):
        while len(chain) > 1:
            a, b = chain[-2:]
            if (ys[b] - ys[a]) * (xs[c] - xs[b]) > (ys[c] - ys[b]) * (xs[b] - xs[a]):
                break
            chain.pop()
        chain.append(c)
    return kept[chain]


def _near_the_top(fp: Integers, tp: Integers) -> Integers:
    """The indices of the points that may be on the hull.

    The hull of a sparse selection is found first, and the points clearly below it are ruled out.
    """
    few = np.r_[: len(fp) - 1 : _SPARSE, len(fp) - 1]
    corners = few[upper_hull(fp[few], tp[few])]
    # Of two corners at FP = 0, the higher one bounds the hull.
    corners = corners[int(fp[corners[1]] == 0) :]
    floor = by_chunks(lambda x: np.interp(x, fp[corners], tp[corners]) * (1 - 1e-12), fp, float)
    return np.flatnonzero(np.r_[True, tp[1:] >= floor[1:]])


@dataclass(frozen=True, eq=False)
class Hull:
    """One model's hull, from flag-none to flag-all."""

    scores: Scores
    tp: Integers
    fp: Integers

    @classmethod
    def of(cls, tally: Tally) -> Self:
        corners = tally.corners
        kept = upper_hull(corners.fp, corners.tp)
        return cls(corners.scores[kept], corners.tp[kept], corners.fp[kept])

    @property
    def area(self) -> Fraction:
        doubled = product_sum(np.diff(self.fp), self.tp[1:] + self.tp[:-1])
        return Fraction(doubled, 2 * int(self.tp[-1]) * int(self.fp[-1]))
