"""A run: one record, with its typed options and the words for it."""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from rocreport._options.criteria import Criteria, Criterion
from rocreport._options.declared import Options
from rocreport._record.format import CostLine, Estimate, Finding, OperatingPoint, Record
from rocreport._record.lookup import Lookup
from rocreport._stats.curves.cost import Balance
from rocreport._text.headings import Headings
from rocreport._text.terms import TERMS
from rocreport._text.words import Words


class Run(Lookup):
    """What a finding, a section or a figure is given. `say`, `terms` and `heads` have its words."""

    def __init__(self, record: Record, options: Options):
        super().__init__(record)
        self.options, self.criteria = options, Criteria(options)
        prevalence = options.prevalence.value if options.prevalence else None
        totals = {name: [Fraction(repr(n)) for n in d.totals] for name, d in self.datasets.items()}
        self.balances = {name: Balance(p, n, prevalence) for name, (p, n) in totals.items()}
        self.terms = TERMS[options.audience]
        self.heads = Headings(options.audience, is_weighted=bool(options.weight))

    @cached_property
    def say(self) -> Words:
        return Words(self, self.options, self.balances)

    @cached_property
    def on_pages(self) -> "Run":
        """The run as a document tells it. One for an audience leaves out the example rules."""
        record, rules = self.record, self.recommendations
        are_examples = bool(rules) and all(rule.is_default for rule in rules)
        if self.options.audience == "general" or not are_examples or self.is_anything_asked:
            return self
        without = replace(
            record,
            recommendations=(),
            rankings=(),
            challenges=(),
            operating_points=(),
            group_tests=(),
            checks=tuple(check for check in record.checks if check.recommendation is None),
            findings=tuple(f for f in record.findings if not _is_of_a_search(f)),
            results=tuple(replace(r, partial_aucs=(), reversed_rules=()) for r in record.results),
        )
        return Run(without, replace(self.options, min_tpr=(), alpha=()))

    def targets_of(self, measured: OperatingPoint) -> list[Criterion]:
        """The targets for a rate that a measured rule is held to."""
        targets = (self.criteria.checked_by(c) for c in self.checks_on(measured) if c.criterion)
        return [target for target in dict.fromkeys(targets) if not target.is_cost]

    def cost_line(self, dataset: str, criterion: Criterion) -> CostLine:
        balance = self.balances[dataset]
        line, own = balance.cost_line(criterion.alpha(balance.share)), self.datasets[dataset]
        if criterion.in_amounts and own.amount:
            return replace(line, fnr_weight=line.fnr_weight * own.amount / own.totals[0])
        return line

    def total_costs(self, cost: Criterion, measured: OperatingPoint) -> tuple[Estimate, float]:
        """What a rule costs, and what using no model does, for all cases or per 100,000."""
        cases, line = (
            self.cases_costed(measured.measured_on),
            self.cost_line(measured.measured_on, cost),
        )
        return self.quantity(cost, measured).times(cases), cases * line.baseline

    def quantity(self, criterion: Criterion, measured: OperatingPoint) -> Estimate:
        """The quantity that a criterion judges, for a rule. A cost or an index needs a dataset."""
        if not criterion.is_cost:
            return measured.estimate(criterion.judged)
        line = self.cost_line(measured.measured_on, criterion)
        caught, total = measured.tpr, self.datasets[measured.measured_on].amount
        if criterion.in_amounts and total and measured.amount_missed:
            caught = measured.amount_missed.times(1 / total).complement
        cost = line.cost(caught, measured.fpr)
        if criterion.judged == "cost":
            return cost
        # At Youden's alpha, the cost per case is (1 - index) times the share of positives.
        index = Estimate(float(measured.point.exact(0) - measured.point.exact(1)))
        if cost.low is None or cost.high is None:
            return index
        share = line.fnr_weight
        return replace(index, low=1 - cost.high / share, high=1 - cost.low / share)


def _is_of_a_search(finding: Finding) -> bool:
    return finding.criterion is not None or finding.code == "chosen_on_same_data"
