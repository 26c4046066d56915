"""Finding things in a record. The findings and every view of the record go through here."""

from functools import cached_property

from rocreport._record.format import (
    PROJECTED_CASES,
    WORST_FIRST,
    Calibration,
    Check,
    Comparison,
    Estimate,
    LimitLevel,
    OperatingPoint,
    Ranking,
    Recommendation,
    Record,
    Result,
    Subgroup,
)
from rocreport._record.reported import Crossing, Decision, ReportedRule

_BEST_JUDGE_FIRST = ("test", "population", "validation", "train")


class Lookup:
    """A record with indexes into it. Nothing here computes a statistic or decides anything."""

    def __init__(self, record: Record):
        assert record.plan is not None, "opening a record gives it a plan"
        self.record, self.settings, self.plan = record, record.settings, record.plan
        self.models, self.models_under_review = record.models, record.under_review or ()
        self.datasets = {dataset.name: dataset for dataset in record.datasets}
        #: The judges that lack a class or both, and so have no results.
        self.incomplete = {dataset.name: dataset for dataset in record.incomplete}
        self.every_dataset = self.datasets | self.incomplete
        self.frontiers = {frontier.dataset: frontier for frontier in record.frontiers}
        self.rankings = {(r.dataset, r.criterion, r.target): r for r in record.rankings}
        self._results = {(r.dataset, r.model, r.subgroup): r for r in record.results}
        # The points of each aim, and of each given threshold, by model and dataset.
        self._rules: dict[tuple[object, ...], dict[tuple[str, str], OperatingPoint]] = {}
        self._subgroups: dict[tuple[object, ...], list[OperatingPoint]] = {}
        for p in record.operating_points:
            if p.subgroup:
                self._subgroups.setdefault(_identity(p), []).append(p)
            elif aim := p.criterion if p.is_given else p.for_aim:
                self._rules.setdefault((p.chosen_on, aim, p.target), {})[p.model, p.measured_on] = p
        self._comparisons: dict[tuple[object, ...], list[Comparison]] = {}
        for c in record.comparisons:
            asked = (c.dataset, c.criterion, c.target, c.chosen_on)
            self._comparisons.setdefault(asked, []).append(c)
        self._measures: dict[tuple[object, ...], dict[Subgroup | None, Estimate]] = {}
        for m in record.measures:
            slices = self._measures.setdefault((m.dataset, m.model, m.threshold, m.metric), {})
            slices[m.subgroup] = m.estimate
        #: For each metric, the limits that it is held to.
        self.bounds: dict[str, list[float]] = {}
        for metric, bound in dict.fromkeys((c.metric, c.bound) for c in record.checks):
            self.bounds.setdefault(metric, []).extend([] if bound is None else [bound])

        self.shown = self.plan.shown
        self.recommendations = [self._reported(*each) for each in enumerate(record.recommendations)]
        #: The rules that the verdict needs to be confirmed or assured.
        self.asked = [rule for rule in self.recommendations if rule.is_asked]
        #: Whether every recommendation is a given rule, so that searches are only for comparison.
        self.reviews_given_rules = {r.source for r in self.recommendations} == {"given"}
        #: The dataset in the figures: of those shown, the one on which the rules do worst.
        self.main = min(self.shown, key=self._hardest_first)
        challenges = {(c.chosen_on, c.criterion, c.target): c for c in record.challenges}
        advice = {(r.chosen_on, r.criterion, r.target): r for r in self.recommendations}
        self.decisions = [
            Decision(
                ranking,
                tuple(sorted(self.plan.judges_of(ranking.dataset), key=self._hardest_first)),
                challenges.get(key),
                advice.get(key),
                self._rules[key],
            )
            for key, ranking in self.rankings.items()
            if ranking.dataset in self.plan.choosers
        ]

    def _reported(self, index: int, advice: Recommendation) -> ReportedRule:
        every = self._rules[advice.chosen_on, advice.criterion, advice.target]
        points = {name: point for (model, name), point in every.items() if model == advice.model}
        names = [judged.dataset for judged in advice.judged]
        names = names or ([advice.chosen_on] if advice.chosen_on else [*self.shown])
        return ReportedRule(
            **vars(advice),
            number=index + 1,
            points=points,
            shown=tuple(points[name] for name in names),
            every_check=tuple(c for c in self.record.checks if c.recommendation == index),
        )

    def _hardest_first(self, name: str) -> tuple[int, ...]:
        """A sort key for datasets: by their worst verdict, then by role, then the largest."""
        rules = (rule for rule in self.recommendations if not rule.for_comparison)
        verdicts = [j.verdict for rule in rules for j in rule.judged if j.dataset == name]
        worst = min(map(WORST_FIRST.index, verdicts), default=len(WORST_FIRST))
        return worst, _BEST_JUDGE_FIRST.index(self.datasets[name].role), -self.size(name)

    @property
    def significance(self) -> float:
        return 1 - self.settings.confidence

    @property
    def is_anything_asked(self) -> bool:
        return bool(self.asked or self.settings.require or self.settings.watch)

    @property
    def has_rules(self) -> bool:
        """Whether any threshold was searched for or given. A review of limits alone has none."""
        return bool(self.recommendations or self.settings.threshold)

    @property
    def is_a_comparison(self) -> bool:
        """Whether page one leads with the curves: nothing is asked, reviewed or cut by period."""
        is_plain = self.settings.audience == "general" and not self.record.periods
        is_unasked = self.record.verdict is not None and not self.is_anything_asked
        return is_plain and is_unasked and all(rule.is_default for rule in self.recommendations)

    @property
    def limit_checks(self) -> list[Check]:
        """The checks of the targets and limits that the verdict is about, slices and all."""

        def is_asked(check: Check) -> bool:
            if check.recommendation is None:
                return check.kind == "limit"
            rule = self.recommendations[check.recommendation]
            is_an_example = rule.is_default and check.criterion is not None
            return not (rule.for_comparison or is_an_example or check.is_look)

        return [c for c in self.record.checks if c.bound is not None and is_asked(c)]

    @property
    def zone_rules(self) -> list[tuple[ReportedRule, ReportedRule]]:
        """Each rule of two thresholds, as the rules of its low and its high zone."""
        lows, highs = ([r for r in self.recommendations if r.zone == z] for z in ("low", "high"))
        pairs = zip(lows, highs, strict=True)
        return [(a, b) for a, b in pairs if a.threshold is not None and b.threshold is not None]

    @property
    def lead_rule(self) -> ReportedRule | None:
        """The one rule by which an overview shows this report: the first that counts."""
        counted = (rule for rule in self.recommendations if not rule.for_comparison)
        return next(iter(self.asked), None) or next(counted, None)

    @property
    def main_decisions(self) -> list[Decision]:
        """Those that page one shows. Of several choosers, they are the main one's."""
        return [d for d in self.decisions if self.plan.chooser or d.chosen_on == self.main]

    def decision_of(self, rule: ReportedRule) -> Decision | None:
        return next((decision for decision in self.decisions if decision.advice is rule), None)

    def advised_points(self) -> list[OperatingPoint]:
        """Every recommended rule, on each dataset that it is shown for."""
        return [point for rule in self.recommendations for point in rule.shown]

    def headline_points(self) -> list[OperatingPoint]:
        """The rules that page one is about, on the dataset that the figures show."""
        own = [point for point in self.advised_points() if point.measured_on == self.main]
        return own or self.fixed(self.main)

    def fixed(self, dataset: str) -> list[OperatingPoint]:
        """Every given threshold, as measured on a dataset."""
        points = self.record.operating_points
        return [p for p in points if p.is_given and (p.measured_on, p.subgroup) == (dataset, None)]

    def subgroups(self, whole: OperatingPoint) -> list[OperatingPoint]:
        return self._subgroups.get(_identity(whole), [])

    def checks_on(self, point: OperatingPoint) -> list[Check]:
        """The checks of a rule's requirements on the cases that this point counts."""
        rules = (rule for rule in self.recommendations if not rule.for_comparison)
        own = [r for r in rules if point.model == r.model and r.points.get(point.measured_on)]
        own = [r for r in own if _identity(r.points[point.measured_on]) == _identity(point)]
        checks = [check for rule in own for check in rule.every_check]
        if point.is_given:
            # A given rule can be held to the targets without being recommended.
            unlisted = (c for c in self.record.checks if c.recommendation is None and c.criterion)
            checks += (c for c in unlisted if (c.model, c.threshold) == (point.model, point.target))
        where = point.measured_on, point.subgroup
        return [
            c
            for c in checks
            if (c.dataset, c.subgroup) == where or (c.counts and where == (c.dataset, None))
        ]

    def measure(
        self,
        dataset: str,
        model: str,
        metric: str,
        threshold: float | None = None,
        subgroup: Subgroup | None = None,
    ) -> Estimate | None:
        """A metric on a dataset or a slice of it, if it was measured and is defined there."""
        return self._measures.get((dataset, model, threshold, metric), {}).get(subgroup)

    def over_time(
        self, dataset: str, model: str, threshold: float | None, metric: str
    ) -> dict[str, Estimate]:
        """A metric in each period in which it is defined, from the first to the last."""
        slices = self._measures.get((dataset, model, threshold, metric), {})
        return {s.value: e for s, e in slices.items() if s and s.column == self.settings.date}

    def missed(
        self,
        dataset: str,
        model: str,
        metric: str,
        threshold: float | None = None,
        subgroup: Subgroup | None = None,
    ) -> set[LimitLevel]:
        """The levels of the limits that a value fails, of those that the verdict is about."""
        return self._missed.get((dataset, model, metric, threshold, subgroup), set())

    @cached_property
    def _missed(self) -> dict[tuple[object, ...], set[LimitLevel]]:
        counted = {None, *(rule.number - 1 for rule in self.asked)}
        looks = [c for c in self.record.checks if c.is_look and c.recommendation in counted]
        latest = [check for check in self.record.checks if check.kind == "latest"]
        levels: dict[tuple[object, ...], set[LimitLevel]] = {}
        for c in (*self.limit_checks, *looks, *latest):
            if c.verdict == "not_met" and c.bound is not None:
                key = c.dataset, c.model, c.metric, c.threshold, c.subgroup
                levels.setdefault(key, set()).add(c.level)
        return levels

    @property
    def models_measured(self) -> list[str]:
        """The models that have every metric."""
        measured = {measure.model for measure in self.record.measures}
        return [model for model in self.models if model in measured or not measured]

    def sampled(self, *datasets: str) -> bool:
        """Whether any of these datasets is a sample, whose numbers carry sampling error."""
        return any(self.every_dataset[name].role != "population" for name in datasets)

    @property
    def held_out(self) -> list[str]:
        """The datasets that the models were not fitted on."""
        return [name for name, dataset in self.datasets.items() if dataset.role != "train"]

    def result(self, dataset: str, model: str, subgroup: Subgroup | None = None) -> Result:
        return self._results[dataset, model, subgroup]

    def auc(self, dataset: str, model: str) -> float:
        return self.result(dataset, model).auc.value or 0.0

    def average_precision(self, result: Result) -> float | None:
        """The average precision; at the stated prevalence, if there is one."""
        projected = result.projected_average_precision
        return projected if self.settings.prevalence else result.average_precision

    def calibration(self, result: Result) -> Calibration | None:
        return result.projected_calibration if self.settings.prevalence else result.calibration

    def by_auc(self, dataset: str) -> list[str]:
        return sorted(self.models, key=lambda model: (-self.auc(dataset, model), model))

    def auc_rank(self, dataset: str, model: str) -> int:
        return 1 + sum(self.auc(dataset, other) > self.auc(dataset, model) for other in self.models)

    def outranked(self, ranking: Ranking) -> str | None:
        """The model with the best AUC, if no model that has it comes first in this ranking.

        A champion that is only the yardstick is no candidate, so it outranks none.
        """
        best = next(m for m in ranking.models if self.auc_rank(ranking.dataset, m) == 1)
        is_yardstick = ranking.models[0] == self.settings.champion and not self.record.challenges
        return best if ranking.place(best) > 1 and not is_yardstick else None

    def rule_in(self, ranking: Ranking, model: str) -> OperatingPoint:
        """A model's rule in a ranking, on the dataset that chose it."""
        name = ranking.dataset
        return self._rules[name, ranking.criterion, ranking.target][model, name]

    def crossing(self, ranking: Ranking) -> Crossing | None:
        """Where a ranking's leader overtakes the model with the best AUC, if the record shows it.

        For a target on TPR or FPR, that is an end of the leader's stretch around the target.
        """
        low, high, is_tpr = ranking.leads_from, ranking.leads_to, ranking.criterion == "min_tpr"
        if low is None or high is None:
            return self._crossing_beside_the_rule(ranking)
        ends = (end for end in ((low, high) if is_tpr else (high, low)) if 0 < end < 1)
        return next((Crossing("tpr" if is_tpr else "fpr", end, end == low) for end in ends), None)

    def _crossing_beside_the_rule(self, ranking: Ranking) -> Crossing | None:
        """The nearer end of the stretch of TPR in which the leader's rule lies and it leads.

        An end counts only if the best AUC leads beyond it. With amounts, no curve decides.
        """
        leader, best, name = ranking.models[0], self.outranked(ranking), ranking.dataset
        if best is None or best in ranking.unfit or self.settings.amount:
            return None
        tpr = self.rule_in(ranking, leader).point.tpr
        leads = [lead for lead in self.frontiers[name].tpr_leads if not lead.alternating]
        ends = [
            Crossing("tpr", own.low if other.high == own.low else own.high, other.high == own.low)
            for own in leads
            if own.models == (leader,) and own.low < tpr <= own.high
            for other in leads
            if best in other.models and (other.high == own.low or other.low == own.high)
        ]
        return min(ends, key=lambda end: abs(end.rate - tpr), default=None)

    def has_warning(self, *codes: str) -> bool:
        return any(f.code in codes and f.level == "warning" for f in self.record.findings)

    def comparisons(self, dataset: str, *asked: str | float | None) -> list[Comparison]:
        """The comparisons for a criterion, target and choosing dataset; with none, those of AUC."""
        return self._comparisons.get((dataset, *(*asked, None, None, None)[:3]), [])

    def rechosen(self, ranking: Ranking, *pair: str) -> Comparison | None:
        """The test of two models against each other, behind a ranking."""
        asked = ranking.dataset, ranking.criterion, ranking.target, ranking.dataset
        return next((c for c in self.comparisons(*asked) if {c.a, c.b} == {*pair}), None)

    def cases_costed(self, dataset: str) -> float:
        """The number of cases that a total cost is for."""
        return PROJECTED_CASES if self.settings.prevalence else sum(self.datasets[dataset].totals)

    def size(self, dataset: str) -> int:
        return self.every_dataset[dataset].positives + self.every_dataset[dataset].negatives


def _identity(p: OperatingPoint) -> tuple[object, ...]:
    """What a rule's points on one dataset and on its subgroups have in common."""
    return p.criterion, p.target, p.model, p.chosen_on, p.measured_on, p.point.threshold
