"""Slow and obvious margins, and tied scores to try them on."""

import numpy as np
from scipy.stats import binom, binomtest


def tied_scores(seed, positives=80, negatives=120):
    """Simulated scores of the positives and the negatives, on steps of 1, 1/4 or 1/64."""
    rng, steps = np.random.default_rng(seed), (1, 4, 64)[seed % 3]
    sides = rng.normal(1.8, 1, positives), rng.normal(0, 1, negatives)
    return tuple((np.round(side * steps) / steps).tolist() for side in sides)


def most_assured(cases, limit, risk):
    """The most cases that may lie beyond a threshold whose true share is to be within the limit."""
    return max((k for k in range(cases) if binom.cdf(k, cases, float(limit)) <= risk), default=-1)


def clearly_precise(point, limit):
    fp, tp = point
    return binomtest(tp, tp + fp).proportion_ci(method="wilson").low >= limit
