"""One model's scores on one slice of the data, and one rule applied to them.

Each number is worked out when it is first needed, and then kept.
"""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

from rocreport._record.format import Calibration, Estimate, Point
from rocreport._stats import areas, intervals
from rocreport._stats.calibration import calibrations
from rocreport._stats.cost import Balance
from rocreport._stats.designs.design import Design, Part, parts
from rocreport._stats.hull import Hull
from rocreport._stats.rules import Cutoff, measure
from rocreport._stats.tally import Tally


@dataclass(frozen=True, eq=False)
class Scored:
    """A model's tally, with the balance of the classes and the design of the sample."""

    model: str
    tally: Tally
    balance: Balance
    design: Design
    _applied: dict[Cutoff, "Applied"] = field(default_factory=dict, init=False, repr=False)

    def at(self, rule: Cutoff) -> "Applied":
        return self._applied.setdefault(rule, Applied(self.tally, self.balance, self.design, rule))

    @cached_property
    def hull(self) -> Hull:
        return Hull.of(self.tally)

    @cached_property
    def auc(self) -> areas.Auc:
        return areas.auc(self.tally)

    @cached_property
    def auc_estimate(self) -> Estimate:
        if min(self.tally.size) == 0:
            return Estimate(None, reason="one_class")
        return self.design.auc(self.tally, self.auc)

    @property
    def ks(self) -> float:
        """The highest TPR - FPR of any threshold."""
        positives, negatives = self.tally.size
        return float((self.hull.tp / positives - self.hull.fp / negatives).max())

    @cached_property
    def average_precisions(self) -> list[float]:
        """At the sample's own balance, and then at the stated prevalence if there is one."""
        return [areas.average_precision(self.tally, weight) for weight in self._per_negative]

    @cached_property
    def calibrations(self) -> list[Calibration]:
        """In the order of `average_precisions`. Empty unless the scores are probabilities."""
        return calibrations(self.tally, self.hull, self._per_negative)

    @property
    def _per_negative(self) -> list[float]:
        """How many positives one negative counts as: here, and at the stated prevalence."""
        if not self.balance.prevalence:
            return [1.0]
        per_positive, per_negative = self.balance.per_case
        return [1.0, float(per_negative / per_positive)]


@dataclass(frozen=True, eq=False)
class Applied:
    """A rule on a tally: its confusion table, and the rates that follow, with their intervals.

    `precision`, `npv` and `flagged` are at the stated prevalence, if there is one. Their
    `sample_` forms are always at the sample's own share of positives.
    """

    tally: Tally
    balance: Balance
    design: Design
    rule: Cutoff

    @cached_property
    def point(self) -> Point:
        return measure(self.tally, self.rule)

    def parts(self, side: int) -> tuple[Part, Part]:
        """The flagged and the other rows of the positives (side 0) or the negatives (1)."""
        return parts(self.tally.classes[side], self.rule.cut)

    @cached_property
    def tpr(self) -> Estimate:
        return self._unless_certain(self.design.share(self.tally, *self.parts(0)))

    @cached_property
    def fpr(self) -> Estimate:
        return self._unless_certain(self.design.share(self.tally, *self.parts(1)))

    @cached_property
    def sample_precision(self) -> Estimate:
        return self.design.share(self.tally, self.parts(0)[0], self.parts(1)[0])

    @cached_property
    def sample_npv(self) -> Estimate:
        return self.design.share(self.tally, self.parts(1)[1], self.parts(0)[1])

    @cached_property
    def sample_flagged(self) -> Estimate:
        return self._unless_certain(self.design.share_flagged(self.tally, self.rule.cut))

    @property
    def precision(self) -> Estimate:
        if prevalence := self.balance.prevalence:
            return intervals.projected_precision(self.tpr, self.fpr, prevalence)
        return self.sample_precision

    @property
    def npv(self) -> Estimate:
        if prevalence := self.balance.prevalence:
            cleared, missed = self.fpr.complement, self.tpr.complement
            return intervals.projected_precision(cleared, missed, 1 - prevalence)
        return self.sample_npv

    @property
    def flagged(self) -> Estimate:
        if prevalence := self.balance.prevalence:
            return intervals.projected_share_flagged(self.tpr, self.fpr, prevalence)
        return self.sample_flagged

    def cost(self, alpha: Fraction) -> Estimate:
        """The cost per case, where one false alarm costs as much as `alpha` misses."""
        estimate = self.balance.cost_line(alpha).cost(self.tpr, self.fpr)
        return replace(estimate, value=float(self.balance.cost(alpha).of(self.point)))

    def _unless_certain(self, rate: Estimate) -> Estimate:
        """Flagging every case or none gives the same rates on any data, so it has no interval."""
        return self.design.qualified(rate, "certain" if self.rule.threshold is None else None)
