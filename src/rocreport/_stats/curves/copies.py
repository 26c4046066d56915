"""Whether scores are copies of each other, in whole or in part.

A copy may have been saved with fewer digits, so scores are compared in the coarser precision.
"""

from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocreport._record.format import Curve
from rocreport._stats.curves.exact import Floats, Scores, dot
from rocreport._stats.curves.rules import Cutoff, fixed_rule, measure_all
from rocreport._stats.curves.tally import ClassScores, Tally

_LOOKED_AT = 2000
_MOST_DECIMALS = 6
# Fewer distinct scores than this can agree closely by chance.
_FEWEST_DISTINCT = 30
# A new sample follows a curve this closely less than once in a thousand times, if the curve has so
# many steps. One that is at least six tenths the same rows usually does.
_FEWEST_STEPS, _TOO_CLOSE = 40, 0.3
# Repeats matter once they make a variance this many times what it seems. So many ties of one class
# with no mixed one come by chance once in 3 ** 8 times.
_MOST_INFLATION, _FEWEST_APART = 1.5, 8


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
    other = np.bincount(cells[len(first) :], second_cases, len(distinct))
    statistic, freedom = _pearson(own, other)
    return statistic < min(0.8 * freedom, freedom - 3.5 * sqrt(2 * freedom))


def follows_too_closely(tally: Tally, earlier: Curve) -> bool:
    """Whether a tally keeps to an earlier ROC curve far better than a new sample ever would.

    The cases are counted between the curve's thresholds. If a share s of the larger dataset is the
    smaller one, Pearson's statistic is about (1 - s) / (1 + s) of its degrees of freedom.
    """
    rules = [fixed_rule(tally, t) for t in earlier.threshold if t is not None]
    points = measure_all(tally, [Cutoff("flag_none"), *rules, Cutoff("flag_all")])
    pairs = ([p.tp for p in points], earlier.tp), ([p.fp for p in points], earlier.fp)
    if len(points) != len(earlier.tp) or min(np.diff(pair).min() for pair in pairs) < 0:
        return False
    statistic, freedom = np.sum([_pearson(*np.diff(pair).astype(float)) for pair in pairs], axis=0)
    return bool(freedom >= _FEWEST_STEPS and statistic < _TOO_CLOSE * freedom)


def _pearson(first: NDArray[Any], second: NDArray[Any]) -> tuple[float, int]:
    """Pearson's statistic for two samples' counts in some cells, and its degrees of freedom."""
    own, both = (counts[first + second > 0] for counts in (first, first + second))
    share = own.sum() / both.sum()
    return float(((own - share * both) ** 2 / both).sum() / (share * (1 - share))), len(both) - 1


def repeats_in(tally: Tally, side: int) -> tuple[int, int] | None:
    """If a class's rows seem to be repeats, their number and that of their different scores.

    Cases that tie by nature are of both classes wherever the classes mix. There, a tie is mixed at
    least twice as often as it is of one class and follows a case of the other. A repeated row is
    always of one class. With weights, a row is one case.
    """
    own, other = tally.classes[side], tally.classes[1 - side]
    scores, is_counted = own.ascending, own.cumulative is not None and tally.unit is None
    # A look at a few scores spares the rest nearly always.
    step = 1 + len(scores) // _LOOKED_AT
    if not (is_counted or (scores[:-1:step] == scores[1::step]).any()):
        return None
    bounds = np.flatnonzero(np.r_[True, scores[1:] != scores[:-1], True])
    sizes = np.diff(own.cases_before(bounds) if is_counted else bounds).astype(float)
    if dot(sizes, sizes) < _MOST_INFLATION * sizes.sum():
        return None
    distinct = scores[bounds[:-1]]
    below, up_to = (other.ascending.searchsorted(distinct, end) for end in ("left", "right"))
    follows_other = below > np.r_[0, up_to[:-1]]
    apart = np.count_nonzero((sizes > 1) & (below == up_to) & follows_other)
    mixed = np.count_nonzero(below < up_to)
    if apart < _FEWEST_APART or mixed > apart / 10:
        return None
    return int(sizes.sum()), len(distinct)


def _between(side: ClassScores, low: float, high: float, step: float) -> tuple[Floats, Floats]:
    """The scores in a range, rounded to a common precision, and the cases that each stands for."""
    rows = slice(int(side.position(low)), int(side.ascending.searchsorted(high, "right")))
    with np.errstate(over="ignore"):
        scores = side.ascending[rows].astype(float)
        rounded = np.rint(scores / step) if step else scores.astype(np.float32).astype(float)
    return rounded, side.weights[rows]
