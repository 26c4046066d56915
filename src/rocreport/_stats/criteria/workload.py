"""Limits on the alerts themselves: how many must be right, and how many there may be."""

from abc import abstractmethod
from fractions import Fraction
from typing import Any

import numpy as np

from rocreport._record.format import OperatingPoint, Verdict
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
from rocreport._stats.intervals import projected_share_flagged, verdict_of, z_value
from rocreport._stats.rules import Rule
from rocreport._stats.scored import Scored
from rocreport._stats.significance import normal_p
from rocreport._stats.tally import Tally


class Workload(Criterion):
    """The most positives caught, among the rules whose alerts keep within a linear limit."""

    metric = "tpr"

    @abstractmethod
    def excess(self, caught: Any, alarms: Any, target: Any) -> Any:
        """Above zero for a rule that breaks the limit. Its two counts are shares of all cases."""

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

    def merit(self, scored: Scored) -> Merit:
        _, tp, fp = self.best(scored)
        return Fraction(-tp, scored.balance.positives), fp

    def pick(self, tp: Floats, fp: Floats, balance: Balance) -> Integers:
        positives, negatives = tp[:, -1:], fp[:, -1:]
        share = float(balance.share) if balance.prevalence else positives / (positives + negatives)
        caught, alarms = share * tp / positives, (1 - share) * fp / negatives
        excess = self.excess(caught, alarms, self.target)
        return most_caught(tp, excess <= (SLACK - 1) * (caught + alarms))


def _shares(measured: OperatingPoint, balance: Balance) -> tuple[Fraction, Fraction]:
    """The shares of all cases that are caught, and that are false alarms."""
    return balance.share * measured.point.exact(0), (1 - balance.share) * measured.point.exact(1)


class MinPrecision(Workload):
    kind, judged = "min_precision", "precision"
    label, title, marker = "precision ≥ {percent}", "required precision", "v"
    aims = ("For at least {percent} of alerts to be right",) * 2
    method = (
        "Among the thresholds with the required precision, the best catches the most positives."
    )
    futile = "the target is out of reach for {model}"

    def excess(self, caught: Any, alarms: Any, target: Any) -> Any:
        return target * (caught + alarms) - caught

    def judge(self, measured: OperatingPoint, balance: Balance) -> Judgement:
        (caught, alarms), precision = _shares(measured, balance), measured.estimate(self.judged)
        verdict: Verdict = "not_met" if measured.point.rule == "flag_none" else "inconclusive"
        if caught + alarms:
            verdict = verdict_of(precision, caught / (caught + alarms), lambda x: x >= self.value)
        return Judgement(verdict, precision, self.target)

    def shortfall_p(
        self, design: Design, tally: Tally, rule: Rule, balance: Balance
    ) -> float | None:
        (right, _), (wrong, _) = (parts(side, rule.cut) for side in tally.classes)
        if not right.cases + wrong.cases:
            return None
        # The precision in this sample that stands for the target at the stated prevalence.
        per_tp, per_fp = balance.per_case if balance.prevalence else (1, 1)
        due = self.value * per_fp / (self.value * per_fp + (1 - self.value) * per_tp)
        return design.shortfall_p(tally, right, wrong, due)


class MaxFlagged(Workload):
    kind, judged = "max_flagged", "share_flagged"
    label, title, marker = "share flagged ≤ {percent}", "limit on alerts", "X"
    aims = ("To flag at most {percent} of all cases", "For flagging at most {percent} of all cases")
    method = "Among the thresholds that flag few enough cases, the best catches the most positives."

    def excess(self, caught: Any, alarms: Any, target: Any) -> Any:
        return caught + alarms - target

    def judge(self, measured: OperatingPoint, balance: Balance) -> Judgement:
        share, exact = measured.estimate(self.judged), sum(_shares(measured, balance), Fraction())
        return Judgement(verdict_of(share, exact, lambda x: x <= self.value), share, self.target)

    def cases_judged(self, effective: tuple[float, float]) -> float:
        return sum(effective)

    def shortfall_p(
        self, design: Design, tally: Tally, rule: Rule, balance: Balance
    ) -> float | None:
        if not balance.prevalence:
            flagged, others = parts(tally.pooled, rule.cut)
            return design.shortfall_p(tally, others, flagged, 1 - self.value)
        tpr, fpr = (design.share(tally, *parts(side, rule.cut)) for side in tally.classes)
        share = projected_share_flagged(tpr, fpr, balance.prevalence)
        if (over := (share.value or 0) - self.target) <= 0 or share.low is None:
            return float(over <= 0)
        return normal_p(over * z_value(design.confidence) / (over + self.target - share.low))
