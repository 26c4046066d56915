"""Significance in plain Python: the normal tail, Holm's adjustment and sample sizes."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, erfc, log, log1p, sqrt
from sys import float_info


def normal_p(z: float) -> float:
    """The two-sided p-value of a z-score. One too small to store becomes 2e-308, never 0."""
    return max(erfc(abs(z) / sqrt(2)), float_info.min)


def holm(p_values: Sequence[float | None], tests: int) -> list[float | None]:
    """Holm's adjusted p-values for a family of `tests` tests. Missing ones count as p = 1."""
    adjusted: list[float | None] = [None] * len(p_values)
    highest = 0.0
    given = sorted((p, index) for index, p in enumerate(p_values) if p is not None)
    for place, (p, index) in enumerate(given):
        highest = adjusted[index] = max(highest, min((tests - place) * p, 1.0))
    return adjusted


def cases_to_assure(share: Fraction, confidence: float) -> int | None:
    """The fewest cases with which a rate of `share` can be assured at this confidence.

    Returns None for a share of 1, which no sample can assure.
    """
    if share == 1:
        return None
    return ceil(log(1 - confidence) / log1p(float(share - 1))) if share else 1
