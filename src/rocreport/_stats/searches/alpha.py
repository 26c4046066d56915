"""The lowest cost, alpha x FP + FN."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import ClassVar

import numpy as np

from rocreport._record.format import OperatingPoint
from rocreport._stats.curves.cost import Balance, Cost
from rocreport._stats.curves.exact import Floats, Integers
from rocreport._stats.curves.hull import Hull
from rocreport._stats.curves.rules import measure_all, rules_flagging
from rocreport._stats.inference.paired import Difference
from rocreport._stats.metrics.scored import Scored
from rocreport._stats.searches.search import Corner, Merit, Search
from rocreport._stats.searches.within import SLACK, Mask


class Alpha(Search):
    stops: ClassVar[Sequence[Fraction]] = [
        *(Fraction(s, 2) * Fraction(10) ** n for n in range(-3, 3) for s in (2, 3, 4, 6, 10, 14)),
        Fraction(1000),
    ]

    def cost(self, balance: Balance) -> Cost:
        return balance.cost(self.criterion.alpha(balance.share))

    def optimum(self, scored: Scored) -> Corner:
        costed = self.costed(scored)
        hull, vertex = costed.hull, self._cheapest(costed)
        return Corner(hull.scores[vertex], int(hull.tp[vertex]), int(hull.fp[vertex]))

    def _merit(self, scored: Scored, tp: int, fp: int) -> Merit:
        return self.cost(self.costed(scored).balance).per_case(tp, fp), fp

    def best_first(self, scored: Scored, corners: Integers) -> Integers:
        tp, fp = self.caught_at(scored, corners), scored.tally.corners.fp[corners]
        cost = self.cost(self.costed(scored).balance)
        costs = float(cost.per_fp) * fp + float(cost.per_fn) * (int(cost.positives) - tp)
        order = corners[np.lexsort((fp, costs))]
        # Floats cannot order the costs that are nearly the lowest, so those are compared exactly.
        close = int((costs <= costs.min() * SLACK).sum())
        order[:close] = sorted(order[:close], key=lambda corner: self.merit_at(scored, corner))
        return order

    def _best_of(self, tp: Floats, fp: Floats, allowed: Mask, balance: Balance) -> Integers:
        costs = self._metric_at(tp / tp[:, -1:], fp / fp[:, -1:], balance)
        costs[~allowed] = np.inf
        first: Integers = (costs <= costs.min(axis=1, keepdims=True) * SLACK).argmax(axis=1)
        return first

    def _metric_at(self, tpr: Floats, fpr: Floats, balance: Balance) -> Floats:
        per_fpr, per_miss = self.cost(balance).per_rate
        return per_fpr * fpr + per_miss * (1 - tpr)

    def _resampled_gap(self, a: Scored, b: Scored) -> Difference:
        if self._is_narrowed(a, b):
            return super()._resampled_gap(a, b)
        pair, cost = (a.tally, b.tally), self.cost(a.balance)
        return a.design.cost_gap(pair, cost, self._rechoice(a, b), self._gap(a, b))

    def where_chosen(self, measured: OperatingPoint, scored: Scored) -> OperatingPoint:
        tally, costed = scored.tally, self.costed(scored)
        hull, vertex = costed.hull, self._cheapest(costed)
        if vertex < len(hull.tp) - 1 and _saving(hull, self._ratio(costed), vertex) == 0:
            [tied] = measure_all(tally, rules_flagging(tally, hull.scores[[vertex + 1]]))
            measured = replace(measured, tied_with=tied)
        return measured

    def _cheapest(self, scored: Scored) -> int:
        """The hull vertex of lowest cost; of tied ones, that with the fewest false positives."""
        hull, ratio = scored.hull, self._ratio(scored)
        vertices = range(len(hull.tp) - 1)
        return bisect_left(vertices, True, key=lambda vertex: _saving(hull, ratio, vertex) <= 0)

    def _ratio(self, scored: Scored) -> Fraction:
        """What a false positive costs, in false negatives."""
        cost = self.cost(scored.balance)
        return cost.per_fp / cost.per_fn


class Youden(Alpha):
    """The highest TPR - FPR, which is the lowest cost at the alpha that the criterion implies."""

    stops = (Fraction(1),)


def _saving(hull: Hull, ratio: Fraction, vertex: int) -> int:
    """A number with the sign of what moving on to the next vertex saves."""
    gained, paid = (int(counts[vertex + 1] - counts[vertex]) for counts in (hull.tp, hull.fp))
    return gained * ratio.denominator - paid * ratio.numerator
