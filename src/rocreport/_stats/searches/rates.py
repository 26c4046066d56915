"""A required TPR and an FPR limit, which mirror each other."""

from abc import abstractmethod
from dataclasses import replace
from fractions import Fraction
from math import ceil, floor
from typing import Any, ClassVar

import numpy as np

from rocreport._record.format import Mixture, OperatingPoint, PartialAuc
from rocreport._stats.curves import areas
from rocreport._stats.curves.cost import Balance
from rocreport._stats.curves.exact import Floats, Integers
from rocreport._stats.curves.frontier import lead_around
from rocreport._stats.curves.rules import Bound, measure_all, rule_of, rules_flagging
from rocreport._stats.curves.tally import Tally
from rocreport._stats.inference.paired import Difference
from rocreport._stats.metrics.scored import Scored
from rocreport._stats.searches.search import Corner, Merit, Search
from rocreport._stats.searches.within import Mask


class RateTarget(Search):
    """A bound on the share of one class that is flagged: class 0 the positives, 1 the negatives."""

    side: ClassVar[int]

    @property
    def bound(self) -> Bound:
        return Bound(self.side, self.value)

    @abstractmethod
    def allowed_fp(self, tally: Tally) -> int:
        """The most false positives that the best rule may have."""

    def optimum(self, scored: Scored) -> Corner:
        corners = scored.tally.corners
        most_tp = corners.tp[corners.fp.searchsorted(self.allowed_fp(scored.tally), "right") - 1]
        first = corners.tp.searchsorted(most_tp)
        return Corner(corners.scores[first], int(most_tp), int(corners.fp[first]))

    def _resampled_gap(self, a: Scored, b: Scored) -> Difference:
        if self._is_narrowed(a, b):
            return super()._resampled_gap(a, b)
        return a.design.price_gap(
            (a.tally, b.tally), self.bound, self._rechoice(a, b), self._gap(a, b)
        )

    def where_chosen(self, measured: OperatingPoint, scored: Scored) -> OperatingPoint:
        price: Any = scored.design.price(scored.tally, self.bound, rule_of(measured.point))
        return replace(
            measured, mixture=self._mixture(scored), **{str(self.criterion.metric): price}
        )

    def apart(self, a: Scored, b: Scored, models: int) -> bool:
        """Whether the models' own intervals leave a gap: cautious, but valid with any ties."""
        if self._is_narrowed(a, b):
            return False
        design = a.design.among(models)
        prices = [design.price(m.tally, self.bound, self.choose(m)) for m in (a, b)]
        return max(price.low or 0 for price in prices) > min(price.high or 1 for price in prices)

    def lead(self, winner: Scored, loser: Scored) -> tuple[float, float]:
        return lead_around(winner.tally, loser.tally, self.bound)

    def tie_decides(self, scored: Scored) -> bool:
        return scored.design.tie_decides(scored.tally, self.bound)

    def _mixture(self, scored: Scored) -> Mixture | None:
        """The randomised rule on the hull at the target, if it beats every single threshold."""
        tally, hull = scored.tally, scored.hull
        along, goal = (hull.tp, hull.fp)[self.side], self.value * tally.size[self.side]
        end = int(along.searchsorted(ceil(goal)))
        if int(along[end]) == goal:
            return None
        strict, lenient = measure_all(tally, rules_flagging(tally, hull.scores[end - 1 : end + 1]))
        share = (goal - int(along[end - 1])) / int(along[end] - along[end - 1])
        tp, fp = (int(n[end - 1]) + share * int(n[end] - n[end - 1]) for n in (hull.tp, hull.fp))
        plain, (positives, negatives) = self.best(scored), tally.size
        if not (tp > plain.tp if self.side else fp < plain.fp):
            return None
        return Mixture(strict, lenient, float(share), float(tp / positives), float(fp / negatives))


class MinTpr(RateTarget):
    side = 0

    def allowed_fp(self, tally: Tally) -> int:
        corners = tally.corners
        return int(corners.fp[corners.tp.searchsorted(ceil(self.value * tally.positives.total))])

    def _merit(self, scored: Scored, tp: int, fp: int) -> Merit:
        return Fraction(fp, scored.balance.negatives), -tp

    def _best_of(self, tp: Floats, fp: Floats, allowed: Mask, balance: Balance) -> Integers:
        fewest = np.take_along_axis(fp, allowed.argmax(axis=1, keepdims=True), axis=1)
        return super()._best_of(tp, fp, allowed & (fp <= fewest), balance)

    def partial_auc(self, tally: Tally) -> PartialAuc:
        raw = areas.partial_auc_above_tpr(tally, self.value)
        return PartialAuc(
            self.criterion.kind, self.target, float(raw), areas.mcclish(raw, 1 - self.value)
        )


class MaxFpr(RateTarget):
    side = 1

    def allowed_fp(self, tally: Tally) -> int:
        return floor(self.value * tally.negatives.total)

    def partial_auc(self, tally: Tally) -> PartialAuc:
        raw = areas.partial_auc_below_fpr(tally, self.value)
        return PartialAuc(
            self.criterion.kind, self.target, float(raw), areas.mcclish(raw, self.value)
        )
