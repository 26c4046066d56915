"""One model's scores on one slice of the data, and one rule applied to them.

Each number is worked out when it is first needed, and then kept.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction

from rocreport._options.criteria import Criterion
from rocreport._parallel import kept
from rocreport._record.format import Baseline, Calibration, Estimate, Point, ShiftBand
from rocreport._stats.curves import areas
from rocreport._stats.curves.cost import Balance
from rocreport._stats.curves.hull import Hull
from rocreport._stats.curves.rules import Cutoff, measure
from rocreport._stats.curves.tally import Tally
from rocreport._stats.designs import as_sample
from rocreport._stats.designs.design import BothClasses, Design, Part, Rows, parts
from rocreport._stats.inference import intervals
from rocreport._stats.measures import stability, summaries
from rocreport._stats.measures.amounts import missed_amount
from rocreport._stats.measures.calibration import calibrations
from rocreport._stats.measures.risks import Risks
from rocreport._stats.measures.stability import Volume


@dataclass(eq=False)
class Scored:
    """A model's tally, with the balance of the classes and the design of the sample.

    `volume` also has the cases whose outcome is not known yet. `baseline` is what drift is measured
    against; it is set once the plan is made, and never for the reference itself. If the reference
    is a period of these very cases, `later` gives the others. `by_amount` has the same scores with
    each positive counted by its amount.
    """

    model: str
    tally: Tally
    balance: Balance
    design: Design
    volume: Volume | None = None
    baseline: Baseline | None = None
    by_amount: "Scored | None" = None
    later: "Callable[[], Scored] | None" = None
    _applied: dict[Cutoff, "Applied"] = field(default_factory=dict, init=False, repr=False)

    def at(self, rule: Cutoff) -> "Applied":
        if rule in self._applied:
            return self._applied[rule]
        fresh = Applied(
            self.tally, self.balance, self.design, rule, self.everyone.tally, self.by_amount
        )
        return self._applied.setdefault(rule, fresh)

    @property
    def everyone(self) -> Volume:
        return self.volume or Volume(self.tally)

    @kept
    def hull(self) -> Hull:
        return Hull.of(self.tally)

    @kept
    def auc(self) -> areas.Auc:
        return areas.auc(self.tally)

    @kept
    def auc_estimate(self) -> Estimate:
        if min(self.tally.size) == 0:
            return Estimate(None, reason="one_class")
        return self.design.auc(self.tally, self.auc)

    @property
    def auc_drop(self) -> Estimate:
        assert self.baseline is not None
        return summaries.drop(self.baseline.auc, self.auc_estimate)

    @kept
    def drifting(self) -> "Scored":
        """The cases whose drift is measured. The reference is never on both sides."""
        return replace(self.later(), baseline=self.baseline) if self.later else self

    @kept
    def shift(self) -> tuple[Estimate, tuple[ShiftBand, ...]]:
        """PSI, and its bands."""
        assert self.baseline is not None
        return stability.shift_of(self.everyone, self.tally, self.balance, self.baseline)

    @kept
    def ks(self) -> Estimate:
        return summaries.ks(self.tally, self.hull, self.design)

    @kept
    def average_precision(self) -> Estimate:
        value = self.average_precisions[-1]
        return summaries.average_precision(value, self.tally, self.balance, self.design)

    @kept
    def average_precisions(self) -> list[float]:
        """At the sample's own balance, and then at the stated prevalence if there is one."""
        return [areas.average_precision(self.tally, weight) for weight in self._per_negative]

    @kept
    def calibrations(self) -> list[Calibration]:
        """In the order of `average_precisions`. Empty unless the scores are probabilities."""
        return calibrations(self.tally, self.hull, self._per_negative)

    @kept
    def risks(self) -> Risks:
        return Risks(self.tally, self.balance, self.design)

    @kept
    def brier(self) -> Estimate:
        return self.risks.brier(self.calibrations[-1].brier if min(self.tally.size) else None)

    @property
    def jeffreys_p(self) -> Estimate:
        return self.risks.jeffreys_p(as_sample(self.design, self.tally))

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
    `sample_` forms are always at the sample's own share of positives. `everyone` is the tally with
    the cases whose outcome is not known yet.
    """

    tally: Tally
    balance: Balance
    design: Design
    rule: Cutoff
    everyone: Tally
    by_amount: Scored | None

    @property
    def _amounts(self) -> "Applied":
        assert self.by_amount is not None
        return self.by_amount.at(self.rule)

    @kept
    def point(self) -> Point:
        return measure(self.tally, self.rule)

    @property
    def confusion(self) -> summaries.Confusion:
        return summaries.Confusion(self.tally, self.balance, self.design, self.rule)

    def parts(self, side: int) -> tuple[Part, Part]:
        """The flagged and the other rows of the positives (side 0) or the negatives (1)."""
        return parts(self.tally.classes[side], self.rule.cut)

    def rows_of(self, rate: str) -> tuple[Tally, Rows, Rows]:
        """A rate of this sample as rows: those that count toward it, and the rest of its base."""
        if rate == "amount_caught":
            return self._amounts.rows_of("tpr")
        if rate == "flagged":
            flagged, others = zip(
                *(parts(s, self.rule.cut) for s in self.everyone.classes), strict=True
            )
            return self.everyone, BothClasses(flagged), BothClasses(others)
        (tp, fn), (fp, tn) = self.parts(0), self.parts(1)
        pairs: dict[str, tuple[Rows, Rows]] = {
            "tpr": (tp, fn),
            "fpr": (fp, tn),
            "specificity": (tn, fp),
            "precision": (tp, fp),
            "npv": (tn, fn),
            "accuracy": (BothClasses((tp, tn)), BothClasses((fn, fp))),
        }
        return self.tally, *pairs[rate]

    def exact(self, rate: str) -> Fraction:
        """A defined rate as a fraction; at the stated prevalence, if there is one."""
        if not self.balance.prevalence or rate == "amount_caught":
            _, part, rest = self.rows_of(rate)
            return Fraction(part.cases, part.cases + rest.cases)
        (tp, fp), (top, bottom) = (
            (self.parts(s)[0].cases for s in (0, 1)),
            self.balance.linear_form(rate),
        )
        return Fraction(top[0] * tp + top[1] * fp + top[2]) / (
            bottom[0] * tp + bottom[1] * fp + bottom[2]
        )

    def _share(self, rate: str) -> Estimate:
        return self.design.share(*self.rows_of(rate))

    @kept
    def tpr(self) -> Estimate:
        return self._unless_certain(self._share("tpr"))

    @kept
    def fpr(self) -> Estimate:
        return self._unless_certain(self._share("fpr"))

    @kept
    def sample_precision(self) -> Estimate:
        return self._share("precision")

    @kept
    def sample_npv(self) -> Estimate:
        return self._share("npv")

    @kept
    def sample_flagged(self) -> Estimate:
        return self._unless_certain(self._share("flagged"))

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

    @property
    def accuracy(self) -> Estimate:
        if prevalence := self.balance.prevalence:
            return intervals.projected_share_flagged(self.tpr, self.fpr.complement, prevalence)
        return self._share("accuracy")

    @property
    def alerts(self) -> Estimate:
        """The cases flagged here, whatever the prevalence. With weights, their sum of weights."""
        _, flagged, _ = self.rows_of("flagged")
        return Estimate(float(flagged.cases * (self.everyone.unit or 1)), reason="no_method")

    @kept
    def f1(self) -> Estimate:
        return summaries.f1(self.confusion)

    @kept
    def mcc(self) -> Estimate:
        return summaries.mcc(self.confusion)

    @property
    def amount_caught(self) -> Estimate:
        return self._amounts.tpr

    @kept
    def amount_missed(self) -> Estimate:
        own, positives = self._amounts, self.design.effective(self.tally)[0]
        return self._unless_certain(missed_amount(own.tally, own.design, self.rule.cut, positives))

    def cost(self, criterion: Criterion) -> Estimate:
        """The cost per case of the rule's mistakes, as the criterion weighs them."""
        costed, caught = self._amounts if criterion.in_amounts else self, self.tpr
        if criterion.in_amounts:
            total = costed.tally.positives.total * (costed.tally.unit or 1)
            caught = self.amount_missed.times(float(1 / total)).complement
        line = costed.balance.cost_line(criterion.alpha(self.balance.share))
        return replace(line.cost(caught, self.fpr), value=float(self.exact_costs(criterion)[0]))

    def exact_costs(self, criterion: Criterion) -> tuple[Fraction, Fraction]:
        """The cost per case of this rule, and that of the better way to use no model."""
        costed = self._amounts if criterion.in_amounts else self
        cost = costed.balance.cost(criterion.alpha(self.balance.share))
        without = min(cost.per_case(0, 0), cost.per_case(cost.positives, cost.negatives))
        return cost.per_case(*(costed.parts(side)[0].cases for side in (0, 1))), without

    def _unless_certain(self, rate: Estimate) -> Estimate:
        """Flagging every case or none gives the same rates on any data, so it has no interval."""
        return self.design.qualified(rate, "certain" if self.rule.threshold is None else None)
