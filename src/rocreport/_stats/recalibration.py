"""The calibration slope and intercept, observed over expected, and net benefit."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import sqrt

import numpy as np
from scipy.special import expit, log_expit, logit

from rocreport._record.format import Calibration, Estimate, NetBenefit
from rocreport._stats.cost import Balance
from rocreport._stats.exact import Floats
from rocreport._stats.intervals import UNDEFINED, on_log_scale, without_interval, z_value
from rocreport._stats.scored import Scored
from rocreport._stats.tally import Tally

_MOST_STEPS = 200
#: For each class: its scores' logits, and their weights.
_Logits = Sequence[tuple[Floats, Floats]]


def fitted(calibration: Calibration, scored: Scored, balance: Balance) -> Calibration:
    """A model's calibration with its fit, at the given balance of the classes."""
    tally, confidence = scored.tally, scored.design.confidence
    logits, expected, left_out = [], 0.0, 0
    for side, per_case in zip(tally.classes, balance.per_case, strict=True):
        scores = side.ascending.astype(float)
        weights = side.weights * float(per_case * sum(tally.size))
        inside = (scores > 0) & (scores < 1)
        logits.append((logit(scores[inside]), weights[inside]))
        expected += float(scores @ weights)
        left_out += int((~inside).sum() if tally.unit else side.weights[~inside].sum())
    ratio, observed = UNDEFINED, float(balance.share * sum(tally.size))
    if expected > observed * 1e-300:
        ratio = on_log_scale(observed / expected, sqrt((1 - balance.share) / observed), confidence)
    estimates = [*_line(logits, z_value(confidence)), ratio]
    if objection := scored.design.objection(balance):
        estimates = [without_interval(estimate, objection) for estimate in estimates]
    intercept, slope, ratio = estimates
    return replace(
        calibration, intercept=intercept, slope=slope, observed_expected=ratio, left_out=left_out
    )


def _line(logits: _Logits, z: float) -> tuple[Estimate, Estimate]:
    """The intercept with the slope fixed at 1, and the slope."""
    (positives, _), (negatives, _) = logits
    if not (len(positives) and len(negatives)):
        return (Estimate(None, reason="extreme_scores"),) * 2
    intercept = _last_coefficient(logits, False, z)
    if positives[0] >= negatives[-1] or positives[-1] <= negatives[0]:
        is_flat = positives[0] == positives[-1] == negatives[0] == negatives[-1]
        return intercept, Estimate(None, reason="zero_variance" if is_flat else "separation")
    return intercept, _last_coefficient(logits, True, z)


def _last_coefficient(logits: _Logits, with_slope: bool, z: float) -> Estimate:
    """Logistic regression by Newton's method, halving a step that overshoots."""
    x, weights = (np.concatenate(column) for column in zip(*logits, strict=True))
    sign = np.where(np.arange(len(x)) < len(logits[0][0]), 1.0, -1.0)
    terms = np.array([np.ones(len(x)), x] if with_slope else [np.ones(len(x))])
    offset = 0.0 if with_slope else x

    def likelihood(beta: Floats) -> float:
        return float(weights @ log_expit(sign * (beta @ terms + offset)))

    beta = np.zeros(len(terms))
    for _ in range(_MOST_STEPS):
        wrong = expit(-sign * (beta @ terms + offset))
        information = (terms * (weights * wrong * (1 - wrong))) @ terms.T
        if not np.linalg.det(information) > 1e-200:
            break
        covariance = np.linalg.inv(information)
        step = covariance @ (terms @ (weights * sign * wrong))
        if np.abs(step).max() <= 1e-10 * (1 + np.abs(beta).max()):
            value, se = float(beta[-1] + step[-1]), sqrt(abs(covariance[-1, -1]))
            return Estimate(value, se, value - z * se, value + z * se)
        least = likelihood(beta) * (1 + 1e-12)
        while likelihood(beta + step) < least:
            step /= 2
        beta = beta + step
    return Estimate(None, reason="no_fit")


def net_benefits(tally: Tally, balance: Balance) -> tuple[NetBenefit, ...]:
    thresholds = [Fraction(percent, 100) for percent in range(1, 100)]
    tps, fps = (side.at_least([*map(float, thresholds)]).tolist() for side in tally.classes)
    (per_tp, per_fp), share = balance.per_case, balance.share
    return tuple(
        NetBenefit(
            float(t),
            float(per_tp * tp - per_fp * fp * t / (1 - t)),
            float(share - (1 - share) * t / (1 - t)),
        )
        for t, tp, fp in zip(thresholds, tps, fps, strict=True)
    )
