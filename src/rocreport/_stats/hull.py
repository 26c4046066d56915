"""The upper convex hull of ROC points, in exact integer arithmetic."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rocreport._stats.exact import Integers, Scores, product_sum
from rocreport._stats.tally import Tally


def upper_hull(fp: Integers, tp: Integers) -> Integers:
    """Indices of the hull's corners among distinct points sorted by FP, then TP.

    A vectorised pass drops every point that does not bend the chain clockwise. Passes alone can
    take quadratic time, so a monotone chain finishes once they stop paying.
    """
    wide = int(fp[-1]) * int(tp[-1]) >= 2**63
    x: NDArray[Any] = fp.astype(object) if wide else fp
    y: NDArray[Any] = tp.astype(object) if wide else tp
    kept = np.arange(len(fp))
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
