"""Whether two lists of scores are copies of each other, in whole or in part.

A copy may have been saved with fewer digits, so scores are compared in the coarser precision.
"""

from math import sqrt

import numpy as np
from numpy.typing import NDArray

from rocreport._stats.exact import Floats, Scores
from rocreport._stats.tally import ClassScores

_LOOKED_AT = 2000
_MOST_DECIMALS = 6
# Fewer distinct scores than this can agree closely by chance.
_FEWEST_DISTINCT = 30


def tolerance(a: Scores, b: Scores) -> float:
    """Half a unit of the last decimal that both lists have; 0 if both have more than six."""
    places = [p for p in (_decimals(a), _decimals(b)) if p is not None]
    return 0.5001 * 10.0 ** -min(places) if places else 0.0


def _decimals(scores: Scores) -> int | None:
    some = scores[:: 1 + len(scores) // _LOOKED_AT].astype(float).clip(-1e15, 1e15)
    return next(
        (d for d in range(_MOST_DECIMALS + 1) if np.allclose(some, some.round(d), 1e-7, 0, True)),
        None,
    )


def nearly_equal(a: Scores, b: Scores, within: float) -> NDArray[np.bool]:
    """Which pairs are equal, but for rounding to some decimals or to six significant digits."""
    with np.errstate(over="ignore"):
        return np.asarray(
            np.isclose(a.astype(float), b.astype(float), 5e-6, within, equal_nan=True)
        )


def are_the_same(a: ClassScores, b: ClassScores) -> bool:
    """Whether two classes have the same scores, each as often."""
    if len(a.rows) != len(b.rows) or not np.array_equal(
        np.asarray(a.cumulative), np.asarray(b.cumulative)
    ):
        return False
    within, step = tolerance(a.ascending, b.ascending), 1 + len(a.rows) // _LOOKED_AT
    # A look at a few scores spares the full comparison nearly always.
    return all(nearly_equal(a.ascending[::n], b.ascending[::n], within).all() for n in (step, 1))


def are_too_alike(a: ClassScores, b: ClassScores, by_rows: bool) -> bool:
    """Whether two classes agree in their scores far better than two samples ever would.

    Pearson's statistic for two samples from one population is about its degrees of freedom. Shared
    rows push it far below. Large classes are compared in the middle of their range only.
    With `by_rows`, a row is one case whatever its weight.
    """
    fewer = min(
        (a.ascending, b.ascending), key=lambda scores: (len(scores), scores[len(scores) // 2])
    )
    start = max(len(fewer) - _LOOKED_AT, 0) // 2
    low, high = fewer[start], fewer[start : start + _LOOKED_AT][-1]
    if len(fewer) <= _LOOKED_AT:
        low, high = -np.inf, np.inf
    step = 2 * tolerance(a.ascending, b.ascending) / 1.0002
    (first, first_cases), (second, second_cases) = (_between(s, low, high, step) for s in (a, b))
    distinct, cells = np.unique(np.r_[first, second], return_inverse=True)
    if len(distinct) < _FEWEST_DISTINCT or not (len(first) and len(second)):
        return False
    if by_rows:
        first_cases, second_cases = np.ones(len(first)), np.ones(len(second))
    own = np.bincount(cells[: len(first)], first_cases, len(distinct))
    both = own + np.bincount(cells[len(first) :], second_cases, len(distinct))
    share, freedom = own.sum() / both.sum(), len(distinct) - 1
    statistic = ((own - share * both) ** 2 / both).sum() / (share * (1 - share))
    return bool(statistic < min(0.8 * freedom, freedom - 3.5 * sqrt(2 * freedom)))


def _between(side: ClassScores, low: float, high: float, step: float) -> tuple[Floats, Floats]:
    """The scores in a range, rounded to a common precision, and the cases that each stands for."""
    rows = slice(int(side.position(low)), int(side.ascending.searchsorted(high, "right")))
    with np.errstate(over="ignore"):
        scores = side.ascending[rows].astype(float)
        rounded = np.rint(scores / step) if step else scores.astype(np.float32).astype(float)
    return rounded, side.weights[rows]
