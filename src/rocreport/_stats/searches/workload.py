"""Limits on the alerts themselves: how many must be right, and how many there may be."""

from abc import abstractmethod
from typing import Any

import numpy as np

from rocreport._stats.curves.cost import Balance
from rocreport._stats.curves.exact import Floats, Integers
from rocreport._stats.curves.rules import Cutoff
from rocreport._stats.metrics.scored import Scored
from rocreport._stats.searches.joint import best_within
from rocreport._stats.searches.search import SLACK, Corner, Search, most_caught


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


class MaxFlagged(Workload):
    def excess(self, caught: Any, alarms: Any, target: Any) -> Any:
        return caught + alarms - target
