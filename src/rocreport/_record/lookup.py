"""Finding things in a record. The findings and every view of the record go through here."""

from dataclasses import dataclass
from typing import Protocol

from rocreport._record.format import (
    ASSURED,
    GIVEN,
    JOINT,
    PROJECTED_CASES,
    WORST_FIRST,
    Calibration,
    Challenge,
    Check,
    Comparison,
    CriterionKind,
    Estimate,
    OperatingPoint,
    Ranking,
    Recommendation,
    Record,
    Result,
    Subgroup,
)

_BEST_JUDGE_FIRST = ("test", "population", "validation", "train")


class About(Protocol):
    """A part of the record that concerns one criterion."""

    @property
    def criterion(self) -> CriterionKind: ...
    @property
    def target(self) -> float: ...


@dataclass(frozen=True)
class Decision:
    """The model that one criterion picks on a choosing dataset, and where it is judged."""

    ranking: Ranking
    judges: tuple[str, ...]
    challenge: Challenge | None
    #: The model of the recommendation that this criterion leads, if it leads one.
    recommended: str | None

    @property
    def criterion(self) -> CriterionKind:
        return self.ranking.criterion

    @property
    def target(self) -> float:
        return self.ranking.target

    @property
    def model(self) -> str:
        leader = self.challenge.winner if self.challenge else self.ranking.models[0]
        return self.recommended or leader

    @property
    def chosen_on(self) -> str:
        return self.ranking.dataset

    @property
    def shown_on(self) -> str:
        """The dataset to show the rule on: its hardest judge, or else the one that chose it."""
        return self.judges[0] if self.judges else self.chosen_on


class Lookup:
    """A record with indexes into it. Nothing here computes a statistic or decides anything."""

    def __init__(self, record: Record):
        self.record = record
        self.settings = record.settings
        self.models = record.models
        self.datasets = {dataset.name: dataset for dataset in record.datasets}
        self.frontiers = {frontier.dataset: frontier for frontier in record.frontiers}
        self._results = {(r.dataset, r.model, r.subgroup): r for r in record.results}
        self._rankings = {(r.dataset, r.criterion, r.target): r for r in record.rankings}
        self._points: dict[tuple[object, ...], list[OperatingPoint]] = {}
        for p in record.operating_points:
            key = (p.criterion, p.target, p.model, p.chosen_on, p.measured_on, bool(p.subgroup))
            self._points.setdefault(key, []).append(p)
        self._comparisons: dict[tuple[object, ...], list[Comparison]] = {}
        for c in record.comparisons:
            asked = (c.dataset, c.criterion, c.target, c.chosen_on)
            self._comparisons.setdefault(asked, []).append(c)

        self._measures: dict[tuple[object, ...], dict[Subgroup | None, Estimate]] = {}
        for m in record.measures:
            self._measures.setdefault((m.dataset, m.model, m.threshold, m.metric), {})[
                m.subgroup
            ] = m.estimate
        #: For each metric, the limits that it is held to.
        self.bounds: dict[str, list[float]] = {}
        for metric, bound in dict.fromkeys((c.metric, c.bound) for c in record.checks):
            self.bounds.setdefault(metric, []).extend([] if bound is None else [bound])
        assert record.plan is not None, "opening a record gives it a plan"
        self.plan, self.recommendations = record.plan, record.recommendations
        #: Whether every recommendation is a given rule, so that searches are only for comparison.
        self.reviews_given_rules = {r.source for r in self.recommendations} == {"given"}
        #: The datasets whose counts answer the report's questions: the judges, if there are any.
        self.shown = self.plan.judges or self.plan.choosers
        #: The dataset in the figures: of those shown, the one on which the rules do worst.
        self.main = min(self.shown, key=self._hardest_first)
        challenges = {(c.chosen_on, c.criterion, c.target): c for c in record.challenges}
        picks = {(r.chosen_on, r.criterion, r.target): r.model for r in self.recommendations}
        self.decisions = [
            Decision(
                ranking,
                tuple(sorted(self.plan.judges_of(ranking.dataset), key=self._hardest_first)),
                challenges.get(key),
                picks.get(key),
            )
            for key, ranking in self._rankings.items()
            if ranking.dataset in self.plan.choosers
        ]

    def _hardest_first(self, name: str) -> tuple[int, ...]:
        """A sort key for datasets: by their worst verdict, then by role, then the largest."""
        verdicts = [j.verdict for r in self.recommendations for j in r.judged if j.dataset == name]
        role = _BEST_JUDGE_FIRST.index(self.datasets[name].role)
        return (
            min(map(WORST_FIRST.index, verdicts), default=len(WORST_FIRST)),
            role,
            -self.size(name),
        )

    @property
    def significance(self) -> float:
        return 1 - self.settings.confidence

    @property
    def asked(self) -> list[Recommendation]:
        """The rules that the verdict is about: those with a requirement that is no default."""
        return [r for r in self.recommendations if r.has_requirement and not r.is_default]

    @property
    def zone_rules(self) -> list[tuple[Recommendation, Recommendation]]:
        """Each rule of two thresholds, as the rules of its low and its high zone."""
        lows, highs = ([r for r in self.recommendations if r.zone == z] for z in ("low", "high"))
        pairs = zip(lows, highs, strict=True)
        return [(a, b) for a, b in pairs if a.threshold is not None and b.threshold is not None]

    @property
    def is_anything_asked(self) -> bool:
        return bool(self.asked or self.settings.require or self.settings.watch)

    @property
    def models_measured(self) -> list[str]:
        """The models that have every metric: those with a rule and the champion, or else all."""
        named = {advice.model for advice in self.recommendations} | {self.settings.champion}
        return [model for model in self.models if model in named] or list(self.models)

    def measure(
        self, dataset: str, model: str, metric: str, threshold: float | None = None
    ) -> Estimate | None:
        """A metric on a whole dataset, if it was measured and is defined there."""
        return self._measures.get((dataset, model, threshold, metric), {}).get(None)

    def over_time(
        self, dataset: str, model: str, threshold: float | None, metric: str
    ) -> dict[str, Estimate]:
        """A metric in each period in which it is defined, from the first to the last."""
        slices = self._measures.get((dataset, model, threshold, metric), {})
        return {s.value: e for s, e in slices.items() if s and s.column == self.settings.date}

    @property
    def models_under_review(self) -> list[str]:
        """The models with a given or asked rule. If none is asked for, the champion too."""
        ruled = {r.model for r in self.recommendations if r.source == "given" or not r.is_default}
        champion = None if self.asked else self.settings.champion
        named = [model for model in self.models if model in ruled or model == champion]
        return named or list(self.models if len(self.models) == 1 else ())

    def checks_of(self, advice: Recommendation) -> list[Check]:
        """The checks on a rule that are about whole datasets."""
        index = self.recommendations.index(advice)
        return [c for c in self.record.checks if c.recommendation == index and c.subgroup is None]

    def sampled(self, *datasets: str) -> bool:
        """Whether any of these datasets is a sample, whose numbers carry sampling error."""
        return any(self.datasets[name].role != "population" for name in datasets)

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

    def ranking(self, dataset: str, like: About) -> Ranking:
        return self._rankings[dataset, like.criterion, like.target]

    def outranked(self, ranking: Ranking) -> str | None:
        """The model with the best AUC, if no model that has it comes first in this ranking."""
        best = next(m for m in ranking.models if self.auc_rank(ranking.dataset, m) == 1)
        return best if ranking.place(best) > 1 else None

    def optimum(self, ranking: Ranking, model: str | None = None) -> OperatingPoint:
        """A model's best rule on the ranking's own dataset. The default model is the leader."""
        key = (ranking.criterion, ranking.target, model or ranking.models[0])
        return self._points[*key, ranking.dataset, ranking.dataset, False][0]

    def deployed(
        self, decision: Decision, dataset: str | None = None, model: str | None = None
    ) -> OperatingPoint:
        """A model's rule as chosen for the decision, measured on a dataset."""
        key = (decision.criterion, decision.target, model or decision.model, decision.chosen_on)
        return self._points[*key, dataset or decision.shown_on, False][0]

    def contenders(self, decision: Decision, dataset: str | None = None) -> list[OperatingPoint]:
        """Every model's frozen rule: the pick's, then its other ones, then the other models'."""
        models = dict.fromkeys([decision.model, *decision.ranking.models])
        pick, *others = (self.deployed(decision, dataset, model) for model in models)
        advice = self.advice_for(decision)
        advised = self.recommended(advice, pick.measured_on) if advice else pick
        return [*dict.fromkeys([pick, self.with_margin(pick) or pick, advised]), *others]

    def contender(self, decision: Decision, model: str, dataset: str) -> OperatingPoint:
        """A model's rule of the kind that is recommended, so that it compares with that rule."""
        plain, advice = self.deployed(decision, dataset, model), self.advice_for(decision)
        if advice is None:
            return plain
        if advice.model == model:
            return self.recommended(advice, dataset)
        kind = self.recommended(advice, dataset).criterion
        key = (kind, plain.target, model, plain.chosen_on, dataset, False)
        return self._points.get(key, [plain])[0]

    def number_of(self, advice: Recommendation) -> int:
        """The number by which the cards, the figures and the text know a rule."""
        return self.recommendations.index(advice) + 1

    def assured(self, plain: OperatingPoint) -> OperatingPoint | None:
        """The assured counterpart of an operating point, if the data allows one."""
        key = (plain.target, plain.model, plain.chosen_on, plain.measured_on, False)
        return self._points.get((ASSURED.get(plain.criterion), *key), [None])[0]

    def with_margin(self, plain: OperatingPoint) -> OperatingPoint | None:
        """The assured counterpart of a plain rule, if it has more margin than the plain rule.

        Where the classes are far apart, the plain rule can already have the greater margin.
        """
        key = (plain.target, plain.model, plain.chosen_on, plain.chosen_on, False)
        if (assured := self.assured(plain)) is None:
            return None
        first, second = (self._points[p.criterion, *key][0].point for p in (plain, assured))
        margin = second.flagged - first.flagged
        return assured if (margin if assured.criterion == "assured_tpr" else -margin) > 0 else None

    def recommended(self, advice: Recommendation, dataset: str) -> OperatingPoint:
        """A recommended rule, as measured on a dataset."""
        key = (advice.target, advice.model, advice.chosen_on, dataset, False)
        for kind in (advice.criterion, ASSURED.get(advice.criterion), JOINT.get(advice.criterion)):
            for measured in self._points.get((kind, *key), ()):
                if (measured.point.rule, measured.point.threshold) == (
                    advice.rule,
                    advice.threshold,
                ):
                    return measured
        raise ValueError(
            f"the recommended rule of {advice.model!r} is not the one that was measured"
        )

    def shown_for(self, advice: Recommendation) -> list[OperatingPoint]:
        """A recommended rule on each of its judges; with none, where it was chosen or given."""
        names = [judged.dataset for judged in advice.judged]
        names = names or ([advice.chosen_on] if advice.chosen_on else [*self.shown])
        return [self.recommended(advice, name) for name in names]

    def advised_points(self) -> list[OperatingPoint]:
        """Every recommended rule, on each dataset that it is shown for."""
        return [point for advice in self.recommendations for point in self.shown_for(advice)]

    def headline_points(self) -> list[OperatingPoint]:
        """The rules that page one is about, on the dataset that the figures show."""
        advised = self.advised_points()
        return [point for point in advised if point.measured_on == self.main] or self.fixed(
            self.main
        )

    def advice_for(self, decision: Decision) -> Recommendation | None:
        key = (decision.criterion, decision.target, decision.chosen_on)
        same = (r for r in self.recommendations if (r.criterion, r.target, r.chosen_on) == key)
        return next(same, None)

    def decision_of(self, advice: Recommendation) -> Decision | None:
        return next((d for d in self.decisions if self.advice_for(d) is advice), None)

    def has_finding(self, *codes: str, model: str | None = None) -> bool:
        return any(f.code in codes and model in (None, f.model) for f in self.record.findings)

    def fixed(self, dataset: str) -> list[OperatingPoint]:
        """Every given threshold, as measured on a dataset."""
        return [
            points[0]
            for (criterion, *_, measured_on, is_subgroup), points in self._points.items()
            if criterion == GIVEN and measured_on == dataset and not is_subgroup
        ]

    def given(self, dataset: str, model: str, threshold: float) -> OperatingPoint:
        return self._points[GIVEN, threshold, model, None, dataset, False][0]

    def subgroups(self, whole: OperatingPoint) -> list[OperatingPoint]:
        key = (whole.criterion, whole.target, whole.model, whole.chosen_on, whole.measured_on)
        return self._points.get((*key, True), [])

    def comparisons(self, dataset: str, *asked: str | float | None) -> list[Comparison]:
        """The comparisons for a criterion, target and choosing dataset; with none, those of AUC."""
        return self._comparisons.get((dataset, *(*asked, None, None, None)[:3]), [])

    def rechosen(self, ranking: Ranking, *pair: str) -> Comparison | None:
        """The comparison of two models, each at its best rule on the ranking's dataset."""
        asked = ranking.dataset, ranking.criterion, ranking.target, ranking.dataset
        return next((c for c in self.comparisons(*asked) if {c.a, c.b} == {*pair}), None)

    def versus_leader(self, ranking: Ranking, model: str) -> Comparison | None:
        return self.rechosen(ranking, ranking.models[0], model)

    def cases_costed(self, dataset: str) -> float:
        """The number of cases that a total cost is for."""
        return PROJECTED_CASES if self.settings.prevalence else sum(self.datasets[dataset].totals)

    def size(self, dataset: str) -> int:
        return self.datasets[dataset].positives + self.datasets[dataset].negatives
