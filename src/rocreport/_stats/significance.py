"""P-values that need no pairing, and Holm's adjustment."""

from collections.abc import Sequence
from math import erfc, sqrt
from sys import float_info

from rocreport._record import Point
from rocreport._stats.binomial import at_most
from rocreport._stats.criteria import RateTarget


def normal_p(z: float) -> float:
    """The two-sided p-value. Where the tail underflows it is the least normal float, never 0."""
    return max(erfc(abs(z) / sqrt(2)), float_info.min)


def shortfall_p(point: Point, target: RateTarget) -> float:
    """Twice the exact chance of doing this badly if the rule were right on its target."""
    if target.kind == "min_tpr":
        tail = at_most(point.tp, point.positives, float(target.value))
    else:
        tail = at_most(point.tn, point.negatives, float(1 - target.value))
    return min(2 * tail, 1.0)


def holm(p_values: Sequence[float | None], tests: int) -> list[float | None]:
    """Holm's adjustment for a family of `tests`. Those not given count as p = 1."""
    adjusted: list[float | None] = [None] * len(p_values)
    highest = 0.0
    given = sorted((p, index) for index, p in enumerate(p_values) if p is not None)
    for place, (p, index) in enumerate(given):
        highest = adjusted[index] = max(highest, min((tests - place) * p, 1.0))
    return adjusted
