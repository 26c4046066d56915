"""Finding things in a record. The findings and every view of the record go through here."""

from dataclasses import dataclass
from typing import Protocol

from rocreport._record.format import (
    ASSURED,
    GIVEN,
    PROJECTED_CASES,
    WORST_FIRST,
    Calibration,
    Challenge,
    Comparison,
    CriterionKind,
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

    @property
    def criterion(self) -> CriterionKind:
        return self.ranking.criterion

    @property
    def target(self) -> float:
        return self.ranking.target

    @property
    def model(self) -> str:
        return self.challenge.winner if self.challenge else self.ranking.models[0]

    @property
    def chosen_on(self) -> str:
        return self.ranking.dataset

    @property
    def shown_on(self) -> str:
        """The dataset whose counts answer the question: the judge that is hardest on it, if any."""
        return self.judges[0] if self.judges else self.chosen_on


class Lookup:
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

        chooser = record.settings.choose_on
        by_merit = sorted(record.datasets, key=lambda d: _BEST_JUDGE_FIRST.index(d.role))
        unseen = [dataset.name for dataset in by_merit if dataset.role != "train"]
        self.judges = tuple(name for name in unseen if chooser not in (None, name))
        #: Where a fixed threshold is measured for the findings, and where its status is decided.
        self.fixed_judges = tuple(unseen or self.datasets)
        final = (name for name in unseen if self.datasets[name].role != "validation")
        self.final_judges = tuple(final) or tuple(unseen)
        self.recommendations = record.recommendations
        self.is_under_review = {r.source for r in self.recommendations} == {"given"}

        #: The datasets whose counts answer the report's questions. Figures show `main`: of
        #: those, the one on which the recommended rules do worst.
        self.shown = self.final_judges if self.is_under_review or not chooser else self.judges
        self.shown = self.shown or ((chooser,) if chooser else self.fixed_judges)
        self.main = min(self.shown, key=self._standing)
        challenges = {(c.chosen_on, c.criterion, c.target): c for c in record.challenges}
        self.decisions = [
            Decision(ranking, tuple(sorted(self.judges, key=self._standing)), challenges.get(key))
            for key, ranking in self._rankings.items()
            if chooser in (None, ranking.dataset)
        ]

    def _standing(self, name: str) -> tuple[int, ...]:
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
    def has_assurance(self) -> bool:
        return any(self.assured(self.deployed(decision)) for decision in self.decisions)

    def result(self, dataset: str, model: str, subgroup: Subgroup | None = None) -> Result:
        return self._results[dataset, model, subgroup]

    def auc(self, dataset: str, model: str) -> float:
        return self.result(dataset, model).auc.value or 0.0

    def average_precision(self, result: Result) -> float | None:
        """At the stated prevalence, if there is one. A record of 1.0.0 does not have that."""
        projected = result.projected_average_precision
        return projected if self.settings.prevalence else result.average_precision

    def calibration(self, result: Result) -> Calibration | None:
        return result.projected_calibration if self.settings.prevalence else result.calibration

    def by_auc(self, dataset: str) -> list[str]:
        return sorted(self.models, key=lambda model: -self.auc(dataset, model))

    def auc_rank(self, dataset: str, model: str) -> int:
        return 1 + sum(self.auc(dataset, other) > self.auc(dataset, model) for other in self.models)

    def ranking(self, dataset: str, like: About) -> Ranking:
        return self._rankings[dataset, like.criterion, like.target]

    def ranked_on(self, decision: Decision) -> list[str]:
        """The datasets whose rankings bear on a decision."""
        return list(self.datasets) if self.settings.choose_on else [decision.chosen_on]

    def outranked(self, ranking: Ranking) -> str | None:
        """The model with the best AUC, if no model that has it comes first in this ranking."""
        best = next(m for m in ranking.models if self.auc_rank(ranking.dataset, m) == 1)
        return best if ranking.place(best) > 1 else None

    def own(self, ranking: Ranking, model: str | None = None) -> OperatingPoint:
        """A model's rule chosen and measured on the ranking's dataset; by default the leader's."""
        key = (ranking.criterion, ranking.target, model or ranking.models[0])
        return self._points[*key, ranking.dataset, ranking.dataset, False][0]

    def deployed(
        self, decision: Decision, dataset: str | None = None, model: str | None = None
    ) -> OperatingPoint:
        """A model's rule as chosen for the decision, measured on a dataset."""
        key = (decision.criterion, decision.target, model or decision.model, decision.chosen_on)
        return self._points[*key, dataset or decision.shown_on, False][0]

    def field(self, decision: Decision, dataset: str | None = None) -> list[OperatingPoint]:
        """Every model's rule, from the best to the worst. The pick's assured one comes second."""
        models = dict.fromkeys([decision.model, *decision.ranking.models])
        pick, *others = (self.deployed(decision, dataset, model) for model in models)
        return [pick, *filter(None, [self.safer(pick)]), *others]

    def assured(self, plain: OperatingPoint) -> OperatingPoint | None:
        """The assured counterpart of an operating point, if the data allows one."""
        key = (plain.target, plain.model, plain.chosen_on, plain.measured_on, False)
        return self._points.get((ASSURED.get(plain.criterion), *key), [None])[0]

    def safer(self, plain: OperatingPoint) -> OperatingPoint | None:
        """The assured counterpart, unless the plain rule already has the greater margin.

        That happens where the plain rule can gain in one class at no price in the other.
        """
        key = (plain.target, plain.model, plain.chosen_on, plain.chosen_on, False)
        if (assured := self.assured(plain)) is None:
            return None
        first, second = (self._points[p.criterion, *key][0].point for p in (plain, assured))
        margin = second.flagged - first.flagged
        return assured if (margin if assured.criterion == "assured_tpr" else -margin) > 0 else None

    def recommended(self, advice: Recommendation, dataset: str) -> OperatingPoint:
        """A recommended rule, as measured on a dataset."""
        key = (advice.criterion, advice.target, advice.model, advice.chosen_on, dataset, False)
        plain = self._points[key][0]
        return (self.safer(plain) if advice.source == "assured" else None) or plain

    def shown_for(self, advice: Recommendation) -> list[OperatingPoint]:
        """A recommended rule on each of its judges; with none, where it was chosen or given."""
        names = [judged.dataset for judged in advice.judged]
        names = names or ([advice.chosen_on] if advice.chosen_on else [*self.shown])
        return [self.recommended(advice, name) for name in names]

    def advised_points(self) -> list[OperatingPoint]:
        """Every recommended rule, on each dataset that it is shown for."""
        return [point for advice in self.recommendations for point in self.shown_for(advice)]

    def marked(self) -> list[OperatingPoint]:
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
        """Those of a criterion, a target and a choosing dataset; with none, those of AUC."""
        return self._comparisons.get((dataset, *(*asked, None, None, None)[:3]), [])

    def rechosen(self, ranking: Ranking, *pair: str) -> Comparison | None:
        """Two models, each at its best rule on the ranking's dataset."""
        asked = ranking.dataset, ranking.criterion, ranking.target, ranking.dataset
        return next((c for c in self.comparisons(*asked) if {c.a, c.b} == {*pair}), None)

    def versus_leader(self, ranking: Ranking, model: str) -> Comparison | None:
        return self.rechosen(ranking, ranking.models[0], model)

    def cases_costed(self, dataset: str) -> float:
        """The number of cases that a total cost is for."""
        return PROJECTED_CASES if self.settings.prevalence else sum(self.datasets[dataset].totals)

    def size(self, dataset: str) -> int:
        return self.datasets[dataset].positives + self.datasets[dataset].negatives
