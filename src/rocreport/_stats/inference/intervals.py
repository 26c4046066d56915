"""Intervals for one model's AUC, rates and predictive values."""

from dataclasses import replace
from fractions import Fraction
from math import exp, hypot, log, sqrt
from statistics import NormalDist

from rocreport._record.format import Estimate
from rocreport._stats.curves.areas import Auc

UNDEFINED = Estimate(None, reason="undefined")


def z_value(confidence: float) -> float:
    return NormalDist().inv_cdf((1 + confidence) / 2)


def auc_interval(auc: Auc, confidence: float, reach: float | None = None) -> Estimate:
    """On the logit scale, `reach` standard errors to each side; by default the normal quantile."""
    value = float(auc.value)
    if not auc.variance:
        return Estimate(value, reason="single_case" if auc.variance is None else "zero_variance")
    se = sqrt(auc.variance)
    centre = log(auc.value / (1 - auc.value))
    reach = (reach or z_value(confidence)) * se / float(auc.value * (1 - auc.value))
    return Estimate(value, se, _logistic(centre - reach), _logistic(centre + reach))


def wilson(count: float, total: float, confidence: float, z: float | None = None) -> Estimate:
    if total == 0:
        return UNDEFINED
    z = z or z_value(confidence)
    reach = z * sqrt(count * (total - count) / total + z * z / 4)
    low, high = ((count + z * z / 2 + sign * reach) / (total + z * z) for sign in (-1, 1))
    se = sqrt(count * (total - count) / total**3)
    return Estimate(count / total, se, low if count else 0.0, high if count < total else 1.0)


def projected_precision(tpr: Estimate, fpr: Estimate, prevalence: Fraction) -> Estimate:
    """Precision at a given prevalence, from an interval for TPR / FPR (MOVER for a ratio)."""
    caught, alarms, odds = tpr.value or 0, fpr.value or 0, float(prevalence / (1 - prevalence))
    if caught + alarms == 0:
        return UNDEFINED
    value = odds * caught / (odds * caught + alarms)
    if tpr.low is None or fpr.low is None:
        return Estimate(value, reason=tpr.reason or fpr.reason)
    (_, tpr_down, tpr_up), (_, fpr_down, fpr_up) = tpr.spread, fpr.spread
    least = odds * least_ratio(caught, tpr_down, alarms, fpr_up)
    inverse = least_ratio(alarms, fpr_down, caught, tpr_up) / odds
    return Estimate(value, None, least / (1 + least), 1 / (1 + inverse))


def projected_share_flagged(tpr: Estimate, fpr: Estimate, prevalence: Fraction) -> Estimate:
    """The share of all cases that is flagged at a given prevalence (MOVER)."""
    share = float(prevalence)
    value = share * (tpr.value or 0) + (1 - share) * (fpr.value or 0)
    if tpr.low is None or fpr.low is None:
        return Estimate(value, reason=tpr.reason or fpr.reason)
    pairs = zip(tpr.spread, fpr.spread, strict=True)
    se, down, up = (hypot(share * caught, (1 - share) * alarms) for caught, alarms in pairs)
    return Estimate(value, se, max(value - down, 0.0), min(value + up, 1.0))


def likelihood_ratio(top: Estimate, bottom: Estimate, confidence: float) -> Estimate:
    """One class's rate over the other's, with the interval on the log scale."""
    if top.value is None or bottom.value is None:
        return UNDEFINED
    if not (top.value and bottom.value):
        return Estimate(0.0 if bottom.value else None, reason="zero_cell")
    if top.se is None or bottom.se is None:
        return Estimate(top.value / bottom.value, reason=top.reason or bottom.reason)
    error = hypot(top.se / top.value, bottom.se / bottom.value)
    return on_log_scale(top.value / bottom.value, error, confidence)


def on_log_scale(value: float, error: float, confidence: float) -> Estimate:
    """`error` is the standard error of the value's logarithm."""
    if not error:
        return Estimate(value, reason="zero_variance")
    reach = exp(z_value(confidence) * error)
    return Estimate(value, value * error, value / reach, value * reach)


def without_interval(estimate: Estimate, reason: str) -> Estimate:
    if estimate.value is None:
        return estimate
    return replace(estimate, se=None, low=None, high=None, reason=reason)


def least_ratio(top: float, top_down: float, bottom: float, bottom_up: float) -> float:
    """The least r at which the lower limit of top - r bottom reaches zero."""
    slack = top**2 - top_down**2
    if slack <= 0:
        return 0.0
    return slack / (top * bottom + sqrt((top_down * bottom) ** 2 + slack * bottom_up**2))


def _logistic(logit: float) -> float:
    return 1 / (1 + exp(min(-logit, 700)))
