"""Which points of a curve keep to a limit: in the sample, clearly so, or in a resample."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from fractions import Fraction
from math import lcm

import numpy as np
from numpy.typing import NDArray

from rocreport._options.metric_limits import Limit
from rocreport._stats.curves.cost import Balance
from rocreport._stats.curves.exact import Floats, Integers
from rocreport._stats.curves.rules import Cutoff, rules_flagging
from rocreport._stats.inference.intervals import z_value
from rocreport._stats.metrics.registry import METRICS
from rocreport._stats.metrics.scored import Scored

Mask = NDArray[np.bool]
#: Resampled counts are floats, and one that sits right on a target must still meet it.
SLACK = 1 + 1e-12
# So many candidates are tried one by one, before the steps between them start to grow.
_TRIED_IN_TURN = 32


def rule_at(scored: Scored, corner: int) -> Cutoff:
    return rules_flagging(scored.tally, scored.tally.corners.scores[[corner]])[0]


def flag_some(scored: Scored) -> Mask:
    """The corners of the curve that flag some cases, but not all."""
    corners = scored.tally.corners
    flagged = corners.tp + corners.fp
    some: Mask = (flagged > 0) & (flagged < sum(scored.tally.size))
    return some


def within_by_estimate(scored: Scored, limit: Limit) -> Mask:
    """The corners of the curve whose estimate satisfies the limit, exactly."""
    corners, terms = scored.tally.corners, _excess(scored, limit)
    per_tp, per_fp, constant = map(float, terms)
    excess = per_tp * corners.tp + per_fp * corners.fp + constant
    within: Mask = excess <= 0
    # Floats decide all but the closest cases, and whole numbers decide those.
    largest = abs(per_tp) * corners.tp[-1] + abs(per_fp) * corners.fp[-1] + abs(constant)
    close = np.flatnonzero(np.abs(excess, out=excess) <= 1e-12 * largest)
    scale = lcm(*(term.denominator for term in terms))
    a, b, c = (int(term * scale) for term in terms)
    tp, fp = corners.tp[close].astype(object), corners.fp[close].astype(object)
    within[close] = a * tp + b * fp + c <= 0
    if limit.metric in ("precision", "npv"):
        # Where the rule flags no case, or every case, that rate is not defined.
        within[0 if limit.metric == "precision" else -1] = False
    return within


def _excess(scored: Scored, limit: Limit) -> tuple[Fraction, Fraction, Fraction]:
    """(a, b, c) such that a rule satisfies the limit exactly if a TP + b FP + c <= 0."""
    numerator, denominator = scored.balance.linear_form(limit.metric)
    sign = -1 if limit.is_minimum else 1
    a, b, c = (sign * (n - limit.value * d) for n, d in zip(numerator, denominator, strict=True))
    return a, b, c


def within_in_resamples(limit: Limit, tp: Floats, fp: Floats, balance: Balance) -> Mask:
    """The cuts that keep to a limit, given the counts with a row for each resample."""
    positives, negatives = tp[:, -1:], fp[:, -1:]
    limit, tpr, fpr = limit.on_flags, tp / positives, fp / negatives
    part, base = tpr if limit.metric == "tpr" else fpr, np.ones(1)
    if limit.metric == "alerts":
        part = (tp + fp) / (positives + negatives) * float(balance.positives + balance.negatives)
    elif limit.metric not in ("tpr", "fpr"):
        share = float(balance.share) if balance.prevalence else positives / (positives + negatives)
        caught, alarms = share * tpr, (1 - share) * fpr
        part, base = {
            "flagged": (caught + alarms, base),
            "precision": (caught, caught + alarms),
            "npv": (1 - share - alarms, 1 - caught - alarms),
        }[limit.metric]
    due = float(limit.value) * base
    within: Mask = part * SLACK >= due if limit.is_minimum else part <= due * SLACK
    return within


def first_clearly_within(scored: Scored, limits: Sequence[Limit], corners: Integers) -> int | None:
    """The first of these corners whose whole interval satisfies every one of the limits."""
    for limit in limits if scored.design.is_simple and not scored.balance.prevalence else ():
        # Wilson's interval in closed form rules out the other corners at once.
        tp, fp = scored.tally.corners.tp[corners], scored.tally.corners.fp[corners]
        scale = 1 if limit.metric in ("tpr", "fpr", "specificity") else sum(scored.tally.size)
        part, base = (
            float(a * scale) * tp + float(b * scale) * fp + float(c * scale)
            for a, b, c in scored.balance.linear_form(limit.metric)
        )
        x, z = float(limit.value), z_value(scored.design.confidence) * (1 - 1e-9)
        lead = (part - x * base) * (1 if limit.is_minimum else -1)
        corners = corners[np.asarray(lead >= z * np.sqrt(np.maximum(base * x * (1 - x), 0)))]

    def is_clear(corner: int) -> bool:
        for limit in limits:
            estimate = METRICS[limit.metric].of(scored, rule_at(scored, corner))
            end = estimate.low if limit.is_minimum else estimate.high
            if end is None or not limit.allows(end):
                return False
        return True

    return first_where(corners, is_clear)


def first_where(candidates: Integers, holds: Callable[[int], bool]) -> int | None:
    """The first candidate that passes a slow test.

    The first few are tried in turn. Further on the steps grow, and the last step is then halved
    until it ends at a candidate that passes, right after one that does not.
    """
    failed, place = -1, 0
    while failed < len(candidates) - 1:
        if holds(int(candidates[place])):
            between = candidates[failed + 1 : place].tolist()
            return int(candidates[failed + 1 + bisect_left(between, True, key=holds)])
        failed = place
        place = min(place + 1 + place // _TRIED_IN_TURN, len(candidates) - 1)
    return None
