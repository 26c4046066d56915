"""Limits on the alerts themselves: how many must be right, and how many there may be."""

from abc import abstractmethod
from typing import Any

import numpy as np

from rocreport._stats.metrics.scored import Scored
from rocreport._stats.searches.search import Corner, Search
from rocreport._stats.searches.within import SLACK


class Workload(Search):
    """The most positives caught, among the rules whose alerts keep within a linear limit."""

    @abstractmethod
    def excess(self, caught: Any, alarms: Any, target: Any) -> Any:
        """By how much a rule breaks the limit: zero or less if it keeps to it.

        `caught` and `alarms` are its true and false positives, as shares of all cases.
        """

    def optimum(self, scored: Scored) -> Corner:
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


class MinPrecision(Workload):
    def excess(self, caught: Any, alarms: Any, target: Any) -> Any:
        return target * (caught + alarms) - caught


class MaxFlagged(Workload):
    def excess(self, caught: Any, alarms: Any, target: Any) -> Any:
        return caught + alarms - target
