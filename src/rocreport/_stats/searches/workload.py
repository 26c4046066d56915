"""Limits on the alerts themselves: how many must be right, and how many there may be."""

from abc import abstractmethod
from typing import Any

import numpy as np

from rocreport._stats.cost import Balance
from rocreport._stats.designs.design import parts
from rocreport._stats.exact import Floats, Integers
from rocreport._stats.intervals import z_value
from rocreport._stats.rules import Cutoff
from rocreport._stats.scored import Applied, Scored
from rocreport._stats.searches.joint import best_within
from rocreport._stats.searches.search import SLACK, Corner, Search, most_caught
from rocreport._stats.significance import normal_p


class Workload(Search):
    """The most positives caught, among the rules whose alerts keep within a linear limit."""

    @abstractmethod
    def excess(self, caught: Any, alarms: Any, target: Any) -> Any:
        """By how much a rule breaks the limit: zero or less if it keeps to it.

        `caught` and `alarms` are its true and false positives, as shares of all cases.
        """

    def best(self, scored: Scored) -> Corner:
        corners, (per_tp, per_fp) = scored.tally.corners, scored.balance.per_case
        caught, alarms = float(per_tp) * corners.tp, float(per_fp) * corners.fp
        # Floats only narrow the field. Flagging none is always within the limit.
        near = self.excess(caught, alarms, self.target) <= (SLACK - 1) * (caught + alarms)
        for last in np.flatnonzero(near)[::-1]:
            tp, fp = int(corners.tp[last]), int(corners.fp[last])
            if self.excess(per_tp * tp, per_fp * fp, self.value) <= 0:
                break
        first = corners.tp.searchsorted(tp)
        return Corner(corners.scores[first], tp, int(corners.fp[first]))

    def assured(self, scored: Scored, models: int) -> Cutoff | None:
        found = best_within(scored, self, [self.criterion.limit], models)
        return found.rule if found and found.with_margin else None

    def pick(self, tp: Floats, fp: Floats, balance: Balance) -> Integers:
        positives, negatives = tp[:, -1:], fp[:, -1:]
        share = float(balance.share) if balance.prevalence else positives / (positives + negatives)
        caught, alarms = share * tp / positives, (1 - share) * fp / negatives
        excess = self.excess(caught, alarms, self.target)
        return most_caught(tp, excess <= (SLACK - 1) * (caught + alarms))


class MinPrecision(Workload):
    def excess(self, caught: Any, alarms: Any, target: Any) -> Any:
        return target * (caught + alarms) - caught

    def shortfall_p(self, applied: Applied) -> float | None:
        (right, _), (wrong, _), balance = applied.parts(0), applied.parts(1), applied.balance
        if not right.cases + wrong.cases:
            return None
        # The precision in this sample that stands for the target at the stated prevalence.
        per_tp, per_fp = balance.per_case if balance.prevalence else (1, 1)
        due = self.value * per_fp / (self.value * per_fp + (1 - self.value) * per_tp)
        return applied.design.shortfall_p(applied.tally, right, wrong, due)


class MaxFlagged(Workload):
    def excess(self, caught: Any, alarms: Any, target: Any) -> Any:
        return caught + alarms - target

    def cases_judged(self, effective: tuple[float, float]) -> float:
        return sum(effective)

    def shortfall_p(self, applied: Applied) -> float | None:
        design, tally, share = applied.design, applied.tally, applied.flagged
        if not applied.balance.prevalence:
            flagged, others = parts(tally.pooled, applied.rule.cut)
            return design.shortfall_p(tally, others, flagged, 1 - self.value)
        if (over := (share.value or 0) - self.target) <= 0 or share.low is None:
            return float(over <= 0)
        z = over * z_value(design.confidence) / (over + self.target - share.low)
        return normal_p(z) / 2
