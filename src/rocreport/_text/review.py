"""A record as its readers meet it: with its typed options, criteria, designs and words."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from math import comb
from typing import TYPE_CHECKING

from rocreport._options.declared import Options
from rocreport._options.limits import Size
from rocreport._record.format import (
    ASSURED,
    CostLine,
    OperatingPoint,
    Point,
    Ranking,
    Record,
    RuleKind,
    TargetVerdict,
)
from rocreport._record.integrity import first_fault
from rocreport._record.lookup import About, Lookup
from rocreport._stats.cost import Balance
from rocreport._stats.significance import holm
from rocreport._text.words import Words

if TYPE_CHECKING:
    from rocreport._stats.criteria.criterion import Criterion, Judgement


class Review(Lookup):
    """The one object that a finding, a section or a figure is given. `say` has the words."""

    def __init__(self, record: Record, options: Options):
        # These import NumPy, and `--help` imports this module for the findings' codes.
        from rocreport._stats.criteria import CRITERIA, criteria_of
        from rocreport._stats.designs import design_of

        super().__init__(record)
        self.options = options
        self.kinds, self.criteria = CRITERIA, criteria_of(options)
        self.designs = {name: design_of(d, options) for name, d in self.datasets.items()}
        prevalence = options.prevalence.value if options.prevalence else None
        totals = {name: [Fraction(repr(n)) for n in d.totals] for name, d in self.datasets.items()}
        self.balances = {name: Balance(p, n, prevalence) for name, (p, n) in totals.items()}
        self._criteria = {
            (kind, c.target): c for c in self.criteria for kind in (c.kind, ASSURED.get(c.kind))
        }

    @cached_property
    def say(self) -> Words:
        return Words(self)

    @property
    def fault(self) -> str | None:
        return first_fault(self, {(c.kind, c.target): c.metric for c in self.criteria})

    @property
    def size_of_job(self) -> Size:
        subgroups = {result.subgroup for result in self.record.results} - {None}
        return self.options.size(len(self.models), len(self.datasets), len(subgroups))

    @property
    def targets(self) -> list["Criterion"]:
        """The criteria that set a target for a rate."""
        return [criterion for criterion in self.criteria if not criterion.is_cost]

    @property
    def costs(self) -> list["Criterion"]:
        return [criterion for criterion in self.criteria if criterion.is_cost]

    def criterion(self, about: About) -> "Criterion":
        return self._criteria[about.criterion, about.target]

    def sampled(self, *datasets: str) -> bool:
        """Whether any of these datasets' numbers carry sampling error."""
        return any(self.designs[name].sampled for name in datasets)

    def cost_line(self, dataset: str, about: About) -> CostLine:
        balance = self.balances[dataset]
        alpha = self.criterion(about).alpha(balance)
        return CostLine(float(alpha), *balance.cost(alpha).per_rate)

    def cheaper_baseline(self, rule: OperatingPoint) -> RuleKind | None:
        """Flagging all or none, if that costs less than a cost's rule that has a threshold."""
        if rule.cost is None or rule.cost.value is None or rule.point.threshold is None:
            return None
        line = self.cost_line(rule.measured_on, rule)
        # Equal costs can differ in their last bit.
        if rule.cost.value <= min(line.fpr_weight, line.fnr_weight) * (1 + 1e-12):
            return None
        return "flag_all" if line.fpr_weight < line.fnr_weight else "flag_none"

    def judgement(self, criterion: "Criterion", measured: OperatingPoint) -> "Judgement":
        """How a rule does against a criterion on a whole dataset."""
        judged = criterion.judge(measured, self.balances[measured.measured_on])
        assert judged is not None
        return judged

    def adjusted_p(self, ranking: Ranking, model: str) -> float | None:
        """Of a model against a ranking's leader. On a judge, Holm counts every judge's pairs."""
        if (own := self.versus_leader(ranking, model)) is None:
            return None
        names = self.judges if ranking.dataset in self.judges else [ranking.dataset]
        family = [c for n in names for c in self.comparisons(n, own.criterion, own.target, n)]
        tests = sum(map(self.sampled, names)) * comb(len(self.models), 2)
        return holm([c.p for c in family], tests)[family.index(own)]

    def beaten(self, ranking: Ranking, model: str) -> bool:
        """Whether a ranking's leader is shown to beat a model."""
        p = self.adjusted_p(ranking, model)
        return model not in ranking.rivals and (p is None or p < self.significance)

    def precision(self, point: Point) -> float | None:
        """A rule's precision; at the stated prevalence, if there is one."""
        tp, fp = Fraction(point.totals.tp), Fraction(point.totals.fp)
        if share := self.options.prevalence:
            tp, fp = share.value * point.exact(0), (1 - share.value) * point.exact(1)
        return float(tp / (tp + fp)) if tp + fp else None

    def judged_by(self, point: OperatingPoint) -> Sequence[TargetVerdict | OperatingPoint]:
        """A rule's verdicts: a given one has one for each target."""
        return point.target_verdicts if point.is_given else [point]

    def picked_points(self) -> list[OperatingPoint]:
        """The rules up for deployment, on each dataset that judges them (else the one that chose).

        A fixed threshold is among them if it was given for its model by name, or if that model
        is the only one or is picked by a rate target. It replaces its model's rules for rate
        targets where no dataset judges those.
        """
        on_rates = [d for d in self.decisions if self.criterion(d) in self.targets]
        picked = {decision.model for decision in on_rates} or set(self.models)
        picked |= {model for model, _ in (given.value for given in self.options.threshold) if model}
        fixed = [p for name in self.fixed_judges for p in self.fixed(name) if p.model in picked]
        given = {point.model for point in fixed}
        return fixed + [
            self.deployed(decision, dataset)
            for decision in self.decisions
            if decision.judges or decision not in on_rates or decision.model not in given
            for dataset in decision.judges or [decision.chosen_on]
        ]
