"""The lowest cost, alpha x FP + FN."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import ClassVar

from rocreport._record.format import CriterionKind, OperatingPoint, Quantity
from rocreport._stats.cost import Balance, Cost
from rocreport._stats.criteria.criterion import SLACK, Corner, Criterion, Judgement, Merit
from rocreport._stats.exact import Floats, Integers
from rocreport._stats.hull import Hull
from rocreport._stats.intervals import cost_interval, verdict_of
from rocreport._stats.paired import Difference
from rocreport._stats.rules import measure_all, rules_flagging
from rocreport._stats.scored import Scored


class Alpha(Criterion):
    kind: ClassVar[CriterionKind] = "alpha"
    judged: ClassVar[Quantity] = "cost"
    metric = "cost"
    label, title, marker = "alpha = {text}", "lowest cost", "s"
    usual = Fraction(1)
    stops: ClassVar[Sequence[Fraction]] = [
        *(Fraction(s, 2) * Fraction(10) ** n for n in range(-3, 3) for s in (2, 3, 4, 6, 10, 14)),
        Fraction(1000),
    ]

    @property
    def aims(self) -> tuple[str, str]:
        if self.value == 1:
            return ("If a false alarm and a miss cost the same",) * 2
        if self.value < 1:
            return ("If a miss costs as much as {times} false alarms",) * 2
        return ("If a false alarm costs as much as {times} misses",) * 2

    def cost(self, balance: Balance) -> Cost:
        return balance.cost(self.alpha(balance))

    def best(self, scored: Scored) -> Corner:
        hull, vertex = scored.hull, self._cheapest(scored)
        return Corner(hull.scores[vertex], int(hull.tp[vertex]), int(hull.fp[vertex]))

    def merit(self, scored: Scored) -> Merit:
        _, tp, fp = self.best(scored)
        return self.cost(scored.balance).per_case(tp, fp), fp

    def pick(self, tp: Floats, fp: Floats, balance: Balance) -> Integers:
        costs = self._metric_at(tp / tp[:, -1:], fp / fp[:, -1:], balance)
        first: Integers = (costs <= costs.min(axis=1, keepdims=True) * SLACK).argmax(axis=1)
        return first

    def _metric_at(self, tpr: Floats, fpr: Floats, balance: Balance) -> Floats:
        per_fpr, per_miss = self.cost(balance).per_rate
        return per_fpr * fpr + per_miss * (1 - tpr)

    def judge(self, measured: OperatingPoint, balance: Balance) -> Judgement:
        """The target is the cheaper of flagging every case and flagging none."""
        cost = self.cost(balance)
        limit = min(cost.per_case(0, 0), cost.per_case(balance.positives, balance.negatives))
        estimate, exact = cost_interval(measured, cost), cost.of(measured.point)
        return Judgement(verdict_of(estimate, exact, lambda x: x <= limit), estimate, float(limit))

    def gap(self, a: Scored, b: Scored) -> Difference:
        pair, cost = (a.tally, b.tally), self.cost(a.balance)
        return a.design.cost_gap(pair, cost, self._search(a, b), self._gap(a, b))

    def where_chosen(self, measured: OperatingPoint, scored: Scored) -> OperatingPoint:
        tally, hull, vertex = scored.tally, scored.hull, self._cheapest(scored)
        if vertex < len(hull.tp) - 1 and _saving(hull, self.cost(scored.balance), vertex) == 0:
            [tied] = measure_all(tally, rules_flagging(tally, hull.scores[[vertex + 1]]))
            measured = replace(measured, tied_with=tied)
        return measured

    def _cheapest(self, scored: Scored) -> int:
        """The hull vertex of lowest cost; of tied ones, that with the fewest false positives."""
        hull, cost = scored.hull, self.cost(scored.balance)
        return bisect_left(range(len(hull.tp) - 1), True, key=lambda v: _saving(hull, cost, v) <= 0)


def _saving(hull: Hull, cost: Cost, vertex: int) -> int:
    """A number with the sign of what moving on to the next vertex saves."""
    ratio = cost.per_fp / cost.per_fn
    gained, paid = (int(counts[vertex + 1] - counts[vertex]) for counts in (hull.tp, hull.fp))
    return gained * ratio.denominator - paid * ratio.numerator
