"""Differences between datasets or groups that share no case."""

from collections.abc import Sequence
from math import hypot, sqrt

import numpy as np
from scipy.special import chdtrc

from rocreport._record.format import EarlierRate, Estimate
from rocreport._stats.designs.design import Census
from rocreport._stats.inference.intervals import wilson
from rocreport._stats.inference.paired import Difference, wald
from rocreport._stats.inference.significance import normal_p


def auc_change(before: Estimate, after: Estimate, confidence: float) -> Difference:
    value, se = (after.value or 0) - (before.value or 0), hypot(before.se or 0, after.se or 0)
    if not se:
        exact = before.reason == after.reason == Census.reason
        return Difference(Estimate(value, reason=Census.reason if exact else "zero_variance"))
    return wald(value, value, se, confidence)


def rate_change(before: EarlierRate, after: EarlierRate, confidence: float) -> Difference:
    """The change in a rate, with the score test and Newcombe's interval.

    A rate from a census is taken as exact.
    """
    value, rates = after.value - before.value, (before, after)
    exact, sampled = (
        [r.value for r in rates if not r.cases],
        [(r.value, r.cases) for r in rates if r.cases],
    )
    if not sampled:
        return Difference(Estimate(value, reason=Census.reason))
    pooled = exact[0] if exact else sum(r * n for r, n in sampled) / sum(n for _, n in sampled)
    se = sqrt(pooled * (1 - pooled) * sum(1 / n for _, n in sampled))
    (down, up), (other_down, other_up) = (_reach(rate, confidence) for rate in rates)
    ends = value - hypot(other_down, up), value + hypot(other_up, down)
    return Difference(
        Estimate(value, None, *ends), normal_p(value / se) if se else float(not value)
    )


def _reach(rate: EarlierRate, confidence: float) -> tuple[float, float]:
    """How far a rate's Wilson interval extends below and above it."""
    if not rate.cases:
        return 0.0, 0.0
    limits = wilson(rate.value * rate.cases, rate.cases, confidence)
    return rate.value - (limits.low or 0), (limits.high or 1) - rate.value


def homogeneity_p(groups: Sequence[tuple[int, int]]) -> float | None:
    """The p-value of Pearson's test that a rate is the same in all groups.

    Each group is a pair of counts, such as TP and FN. Returns None if the counts are too small by
    Cochran's rule.
    """
    table = np.array([group for group in groups if sum(group)], float).reshape(-1, 2)
    if len(table) < 2:
        return None
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    if expected.min() < 1 or (expected < 5).mean() > 0.2:
        return None
    return float(chdtrc(len(table) - 1, ((table - expected) ** 2 / expected).sum()))
