"""What a calibration figure shows: grouped rates, a smooth curve and a histogram of the scores."""

from itertools import pairwise

import numpy as np

from rocreport._record.format import Reliability, RiskGroup
from rocreport._stats.curves.exact import Floats, Integers, dot
from rocreport._stats.designs.design import BothClasses, Part
from rocreport._stats.inference import intervals
from rocreport._stats.metrics.scored import Scored

_GROUPS, _FINE_GROUPS, _BARS, _CURVE_POINTS = 10, 200, 40, 41
#: The share of the cases that the smooth curve draws on at each point.
_SPAN = 2 / 3


def reliability_of(scored: Scored) -> Reliability:
    """The scores must be probabilities. All shares follow the weights and a stated prevalence."""
    highest = float(scored.tally.extent[1])
    fine = _bounds(scored, _even_cuts(scored, _FINE_GROUPS))
    bars = _bounds(scored, np.linspace(0, highest, _BARS + 1)[1:-1])
    along, curve = _smooth(*_summed(scored, fine))
    return Reliability(
        groups=tuple(_groups(scored)),
        curve_scores=tuple(along.tolist()),
        curve_rates=tuple(curve.tolist()),
        histogram=tuple(np.minimum(_summed(scored, bars)[0], 1).tolist()),
        highest_score=highest,
    )


def _even_cuts(scored: Scored, groups: int) -> Floats:
    """Scores that cut the cases into about equal groups, never inside a tie."""
    pooled = scored.tally.pooled
    ranks = np.maximum(np.arange(1, groups) * pooled.total // groups, 1)
    cuts = np.unique(pooled.ranked(ranks))
    inside: Floats = cuts[cuts > pooled.ascending[0]]
    return inside


def _bounds(scored: Scored, cuts: Floats) -> list[Integers]:
    """For each class, the rows at which its groups start, and last its number of rows."""
    return [np.r_[0, side.position(cuts), len(side.rows)] for side in scored.tally.classes]


def _summed(scored: Scored, bounds: list[Integers]) -> tuple[Floats, Floats, Floats]:
    """Each group's share of all cases, its sum of scores, and its positives, on that scale."""
    shares, scores = [], []
    for side, own, each in zip(scored.tally.classes, bounds, scored.balance.per_case, strict=True):
        shares.append(float(each) * np.diff(side.cases_before(own)))
        sums = [dot(side.ascending[a:b], side.weights[a:b]) for a, b in pairwise(own.tolist())]
        scores.append(float(each) * np.array(sums, float))
    return shares[0] + shares[1], scores[0] + scores[1], shares[0]


def _groups(scored: Scored) -> list[RiskGroup]:
    tally, design, prevalence = scored.tally, scored.design, scored.balance.prevalence
    bounds = _bounds(scored, _even_cuts(scored, _GROUPS))
    shares, scores, _ = _summed(scored, bounds)
    groups = []
    for index in range(len(shares)):
        parts = [
            Part(side, int(own[index]), int(own[index + 1]))
            for side, own in zip(tally.classes, bounds, strict=True)
        ]
        observed = design.share(tally, *parts)
        if prevalence:
            rates = (design.share(tally, part, _rest_of(part)) for part in parts)
            observed = intervals.projected_precision(next(rates), next(rates), prevalence)
        groups.append(RiskGroup(float(scores[index] / shares[index]), observed))
    return groups


def _rest_of(part: Part) -> BothClasses:
    side = part.side
    return BothClasses((Part(side, 0, part.start), Part(side, part.stop, len(side.rows))))


def _smooth(shares: Floats, scores: Floats, positives: Floats) -> tuple[Floats, Floats]:
    """Local linear regression with tricube weights (LOWESS), on fine groups of the cases."""
    x, y = scores / shares, positives / shares
    if len(x) < _GROUPS:
        return np.array([]), np.array([])
    along, fitted = np.linspace(x[0], x[-1], _CURVE_POINTS), []
    for at in along:
        distance = np.abs(x - at)
        order = np.argsort(distance, kind="stable")
        reach = distance[order[max(int(np.cumsum(shares[order]).searchsorted(_SPAN)), 3)]]
        weights = shares * np.clip(1 - (distance / reach) ** 3, 0, 1) ** 3
        fitted.append(np.polynomial.polynomial.polyfit(x - at, y, 1, w=np.sqrt(weights))[0])
    return along, np.clip(fitted, 0, 1)
