"""Intervals for KS, average precision, F1 and MCC, which sum up a curve or a confusion table."""

from dataclasses import replace
from math import hypot, log, sqrt
from typing import NamedTuple

import numpy as np

from rocreport._record.format import Estimate
from rocreport._stats.curves.cost import Balance
from rocreport._stats.curves.exact import Integers, dot
from rocreport._stats.curves.hull import Hull
from rocreport._stats.curves.rules import Cutoff, measure, rules_flagging
from rocreport._stats.curves.tally import Corners, Tally
from rocreport._stats.designs.design import Design, parts
from rocreport._stats.inference.intervals import UNDEFINED, z_value
from rocreport._stats.measures.linearised import Scale, Stretches, interval

_MOST_CORNERS = 20_000


class Confusion(NamedTuple):
    """All that a metric of a rule's whole confusion table needs."""

    tally: Tally
    balance: Balance
    design: Design
    rule: Cutoff


def ks(tally: Tally, hull: Hull, design: Design) -> Estimate:
    """The highest TPR - FPR. Its interval is that of the two rates there, widened downward.

    A maximum is biased upward, so the lower end takes Kolmogorov and Smirnov's critical value in
    place of the normal one. In a small sample it can lie where a rate is near 0 or 1 and seems
    certain, so the upper end reaches at least as far as if both rates were equally far from a half.
    """
    positives, negatives = tally.size
    gaps = hull.tp / positives - hull.fp / negatives
    [rule], value = rules_flagging(tally, hull.scores[[gaps.argmax()]]), float(gaps.max())
    tpr, fpr = (design.share(tally, *parts(side, rule.cut)) for side in tally.classes)
    if rule.threshold is None or tpr.low is None:
        return Estimate(value, reason="zero_variance" if design.sampled else design.reason)
    (tp_se, tp_down, tp_up), (fp_se, fp_down, fp_up) = tpr.spread, fpr.spread
    wider = sqrt(2 * log(2 / (1 - design.confidence))) / z_value(design.confidence)
    even = sqrt(max(1 - value**2, 0) / 4 * sum(1 / n for n in design.effective(tally)))
    low = value - wider * hypot(tp_down, fp_up)
    high = value + max(hypot(tp_up, fp_down), z_value(design.confidence) * even)
    return Estimate(value, hypot(tp_se, fp_se), max(low, 0.0), min(high, 1.0))


def average_precision(value: float, tally: Tally, balance: Balance, design: Design) -> Estimate:
    """The interval is widened downward where a negative weighs more than a positive.

    So thin a sample of negatives often has none among the highest scores, which flatters precision
    there. The lower end therefore allows for half a row more of them, above every positive.
    """
    (tp, fp), (per_tp, per_fp) = _thinned(tally.corners), map(float, balance.per_case)
    gained, caught = np.diff(tp) / tally.positives.total, per_tp * tp[1:]
    alerts = caught + per_fp * fp[1:]
    precision = caught / alerts
    rows = zip((per_tp, per_fp), tally.size, tally.observed, strict=True)
    positive_row, negative_row = (weight * cases / observed for weight, cases, observed in rows)
    unseen = max(negative_row - positive_row, 0) / 2
    kept = dot(gained, caught / (alerts + unseen)) / value if unseen > 1e-9 * per_tp else 1.0
    # A case is among the alerts at its own corner and at every later one.
    gained /= alerts
    lowers = np.cumsum((gained * precision)[::-1])
    raises = np.cumsum(gained[::-1]) - lowers
    slopes = [(precision[::-1] - value) / float(balance.share) + raises, -lowers]
    by_class = []
    for side, flagged, slope in zip(tally.classes, (tp, fp), slopes, strict=True):
        below = side.total - flagged[::-1]
        bounds = below if side.cumulative is None else side.cumulative.searchsorted(below)
        by_class.append((Stretches(side, bounds), slope))
    found = interval(value, by_class, (tally, balance, design), "logit")
    return replace(found, low=found.low and found.low * min(kept, 1.0))


def _thinned(corners: Corners) -> tuple[Integers, Integers]:
    """The true and false positives of enough corners to give a standard error."""
    last = len(corners.tp) - 1
    kept = np.r_[0 : last : 1 + last // _MOST_CORNERS, last]
    return corners.tp[kept], corners.fp[kept]


def share_of_all(table: Confusion, counted: tuple[bool, bool, bool, bool]) -> Estimate:
    """The share of all cases that lies in the `counted` ones of TP, FN, FP and TN."""
    value = sum(cell for cell, counts in zip(_cells(table), counted, strict=True) if counts)
    return _of_table(table, value, tuple(counts - value for counts in counted), "logit")


def f1(table: Confusion) -> Estimate:
    tp, fn, fp, _ = _cells(table)
    if not (total := 2 * tp + fp + fn):
        return UNDEFINED
    value = 2 * tp / total
    slopes = 2 * (1 - value) / total, -value / total, -value / total, 0.0
    return _of_table(table, value, slopes, "logit")


def mcc(table: Confusion) -> Estimate:
    """Matthews's correlation between the class and the flag."""
    tp, fn, fp, tn = _cells(table)
    positives, negatives, flagged, others = tp + fn, fp + tn, tp + fp, fn + tn
    if not (root := sqrt(positives * negatives * flagged * others)):
        return UNDEFINED
    value = (tp * tn - fp * fn) / root
    slopes = (
        tn / root - value / 2 * (1 / positives + 1 / flagged),
        -fp / root - value / 2 * (1 / positives + 1 / others),
        -fn / root - value / 2 * (1 / negatives + 1 / flagged),
        tp / root - value / 2 * (1 / negatives + 1 / others),
    )
    return _of_table(table, min(max(value, -1.0), 1.0), slopes, "atanh")


def drop(reference: Estimate, now: Estimate) -> Estimate:
    """The reference's AUC less this one. The two samples are taken as independent."""
    if reference.value is None or now.value is None:
        return UNDEFINED
    value, errors = reference.value - now.value, (reference, now)
    if any(each.se is None and each.reason != "census" for each in errors):
        return Estimate(value, reason="zero_variance")
    if all(each.se is None for each in errors):
        return Estimate(value, reason="census")
    (_, down, up), (_, now_down, now_up) = (e.spread if e.se else (0, 0, 0) for e in errors)
    estimate = Estimate(value, hypot(reference.se or 0, now.se or 0))
    return replace(estimate, low=value - hypot(down, now_up), high=value + hypot(up, now_down))


def _cells(table: Confusion) -> tuple[float, float, float, float]:
    """TP, FN, FP and TN as shares of all cases; at the stated prevalence, if there is one."""
    caught, alarms = table.balance.shares_flagged(measure(table.tally, table.rule))
    share = table.balance.share
    return float(caught), float(share - caught), float(alarms), float(1 - share - alarms)


def _of_table(table: Confusion, value: float, slopes: tuple[float, ...], scale: Scale) -> Estimate:
    """`slopes` has the metric's derivatives by TP, FN, FP and TN."""
    by_class = []
    for side in (0, 1):
        flagged, _ = parts(table.tally.classes[side], table.rule.cut)
        bounds = np.array([0, flagged.start, flagged.stop])
        by_class.append(
            (Stretches(flagged.side, bounds), np.array(slopes[2 * side : 2 * side + 2][::-1]))
        )
    return interval(value, by_class, (table.tally, table.balance, table.design), scale)
