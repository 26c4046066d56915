"""A required TPR and an FPR limit, which mirror each other."""

from abc import abstractmethod
from dataclasses import replace
from fractions import Fraction
from math import ceil, floor
from typing import Any, ClassVar

import numpy as np

from rocreport._record.format import Mixture, OperatingPoint, PartialAuc
from rocreport._stats import areas
from rocreport._stats.cost import Balance
from rocreport._stats.criteria.criterion import (
    SLACK,
    Corner,
    Criterion,
    Judgement,
    Merit,
    most_caught,
)
from rocreport._stats.designs.design import Design, parts
from rocreport._stats.exact import Floats, Integers
from rocreport._stats.frontier import lead_around
from rocreport._stats.intervals import verdict_of
from rocreport._stats.paired import Difference
from rocreport._stats.rules import Bound, Rule, measure_all, rule_of, rules_flagging
from rocreport._stats.scored import Scored
from rocreport._stats.significance import cases_to_assure
from rocreport._stats.tally import Tally


class RateTarget(Criterion):
    """A bound on the share of one class that is flagged: class 0 the positives, 1 the negatives."""

    side: ClassVar[int]

    @property
    def bound(self) -> Bound:
        return Bound(self.side, self.value)

    @abstractmethod
    def allowed_fp(self, tally: Tally) -> int: ...

    def best(self, scored: Scored) -> Corner:
        corners = scored.tally.corners
        most_tp = corners.tp[corners.fp.searchsorted(self.allowed_fp(scored.tally), "right") - 1]
        first = corners.tp.searchsorted(most_tp)
        return Corner(corners.scores[first], int(most_tp), int(corners.fp[first]))

    def gap(self, a: Scored, b: Scored) -> Difference:
        return a.design.price_gap(
            (a.tally, b.tally), self.bound, self._search(a, b), self._gap(a, b)
        )

    def judge(self, measured: OperatingPoint, balance: Balance) -> Judgement | None:
        if (rate := getattr(measured, self.judged)).value is None:
            return None
        verdict = verdict_of(rate, measured.point.exact(self.side), self.bound.holds)
        return Judgement(verdict, rate, self.target)

    def assured(self, scored: Scored, models: int) -> Rule | None:
        return scored.design.among(models).assured(scored.tally, self.bound)

    def cases_to_assure(self, confidence: float) -> tuple[int | None, int]:
        return cases_to_assure(self.bound.due, confidence), self.side

    def cases_judged(self, effective: tuple[float, float]) -> float:
        return effective[self.side]

    def shortfall_p(
        self, design: Design, tally: Tally, rule: Rule, balance: Balance
    ) -> float | None:
        flagged, others = parts(tally.classes[self.side], rule.cut)
        right, wrong = (others, flagged) if self.side else (flagged, others)
        return (
            design.shortfall_p(tally, right, wrong, self.bound.due)
            if tally.size[self.side]
            else None
        )

    def where_chosen(self, measured: OperatingPoint, scored: Scored) -> OperatingPoint:
        price: Any = scored.design.price(scored.tally, self.bound, rule_of(measured.point))
        return replace(measured, mixture=self._mixture(scored), **{str(self.metric): price})

    def apart(self, a: Scored, b: Scored, models: int) -> bool:
        """Whether the models' own intervals leave a gap: cautious, but valid with any ties."""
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
    kind, metric, judged, side = "min_tpr", "fpr", "tpr", 0
    label, title = "TPR ≥ {percent}", "required TPR"
    aims = ("To catch at least {share_of_positives}", "For catching at least {share_of_positives}")
    method = (
        "Among the thresholds that catch at least the required share of positives, the best raises "
        "the fewest false alarms."
    )
    marker, guide, place = "o", "tpr", "furthest left on or above"

    def allowed_fp(self, tally: Tally) -> int:
        corners = tally.corners
        return int(corners.fp[corners.tp.searchsorted(ceil(self.value * tally.positives.total))])

    def merit(self, scored: Scored) -> Merit:
        _, tp, fp = self.best(scored)
        return Fraction(fp, scored.balance.negatives), -tp

    def pick(self, tp: Floats, fp: Floats, balance: Balance) -> Integers:
        first = (tp * SLACK >= self.target * tp[:, -1:]).argmax(axis=1, keepdims=True)
        return most_caught(tp, fp <= np.take_along_axis(fp, first, axis=1))

    def partial_auc(self, tally: Tally) -> PartialAuc:
        raw = areas.partial_auc_above_tpr(tally, self.value)
        return PartialAuc(self.kind, self.target, float(raw), areas.mcclish(raw, 1 - self.value))


class MaxFpr(RateTarget):
    kind, metric, judged, side = "max_fpr", "tpr", "fpr", 1
    label, title = "FPR ≤ {percent}", "FPR limit"
    aims = ("To flag at most {share_of_negatives}", "For flagging at most {share_of_negatives}")
    method = (
        "Among the thresholds that stay within the FPR limit, the best catches the most positives."
    )
    marker, guide, place = "^", "fpr", "highest up to"

    def allowed_fp(self, tally: Tally) -> int:
        return floor(self.value * tally.negatives.total)

    def merit(self, scored: Scored) -> Merit:
        _, tp, fp = self.best(scored)
        return Fraction(-tp, scored.balance.positives), fp

    def pick(self, tp: Floats, fp: Floats, balance: Balance) -> Integers:
        return most_caught(tp, fp <= self.target * fp[:, -1:] * SLACK)

    def partial_auc(self, tally: Tally) -> PartialAuc:
        raw = areas.partial_auc_below_fpr(tally, self.value)
        return PartialAuc(self.kind, self.target, float(raw), areas.mcclish(raw, self.value))
