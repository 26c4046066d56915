"""Finding things in a record. The findings and every view of the record go through here."""

from dataclasses import dataclass
from typing import Protocol

from rocreport._record.format import (
    ASSURED,
    GIVEN,
    Comparison,
    CostLine,
    CriterionKind,
    OperatingPoint,
    Ranking,
    Record,
    Result,
    RuleKind,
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

    @property
    def criterion(self) -> CriterionKind:
        return self.ranking.criterion

    @property
    def target(self) -> float:
        return self.ranking.target

    @property
    def model(self) -> str:
        return self.ranking.models[0]

    @property
    def chosen_on(self) -> str:
        return self.ranking.dataset

    @property
    def shown_on(self) -> str:
        """The dataset whose counts answer the question: the first judge, if there is one."""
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
        self.decisions = [
            Decision(ranking, self.judges)
            for ranking in record.rankings
            if chooser in (None, ranking.dataset)
        ]
        #: Where a fixed threshold is judged, and the one dataset that the figures show.
        self.fixed_judges = tuple(unseen or self.datasets)
        self.main = self.judges[0] if self.judges else chooser or by_merit[0].name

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
        pick, *others = (self.deployed(decision, dataset, m) for m in decision.ranking.models)
        return [pick, *filter(None, [self.safer(pick)]), *others]

    def assured(self, plain: OperatingPoint) -> OperatingPoint | None:
        """The assured counterpart of an operating point, if the data allows one."""
        key = (plain.target, plain.model, plain.chosen_on, plain.measured_on, False)
        return self._points.get((ASSURED.get(plain.criterion), *key), [None])[0]

    def safer(self, plain: OperatingPoint) -> OperatingPoint | None:
        """The assured counterpart, unless the plain rule already flags all that it does.

        That happens where the plain rule takes in further positives at no cost in false positives.
        """
        key = (plain.target, plain.model, plain.chosen_on, plain.chosen_on, False)
        if (assured := self.assured(plain)) is None:
            return None
        caught = [self._points[p.criterion, *key][0].point.tp for p in (plain, assured)]
        return assured if caught[1] > caught[0] else None

    def cheaper_baseline(self, rule: OperatingPoint) -> RuleKind | None:
        """Flagging all or none, if that costs less than an `alpha` rule that has a threshold."""
        if rule.cost is None or rule.cost.value is None or rule.point.threshold is None:
            return None
        line = self.cost_line(rule.measured_on, rule.target)
        # Equal costs can differ in their last bit.
        if rule.cost.value <= min(line.fpr_weight, line.fnr_weight) * (1 + 1e-12):
            return None
        return "flag_all" if line.fpr_weight < line.fnr_weight else "flag_none"

    def has_finding(self, *codes: str, model: str | None = None) -> bool:
        return any(f.code in codes and model in (None, f.model) for f in self.record.findings)

    def fixed(self, dataset: str) -> list[OperatingPoint]:
        return [
            points[0]
            for (criterion, *_, measured_on, is_subgroup), points in self._points.items()
            if criterion == GIVEN and measured_on == dataset and not is_subgroup
        ]

    def subgroups(self, whole: OperatingPoint) -> list[OperatingPoint]:
        key = (whole.criterion, whole.target, whole.model, whole.chosen_on, whole.measured_on)
        return self._points.get((*key, True), [])

    def comparisons(self, dataset: str, *asked: str | float | None) -> list[Comparison]:
        """Those of a criterion, a target and a choosing dataset; with none, those of AUC."""
        return self._comparisons.get((dataset, *(*asked, None, None, None)[:3]), [])

    def versus_leader(self, ranking: Ranking, model: str) -> Comparison | None:
        asked = ranking.dataset, ranking.criterion, ranking.target, ranking.dataset
        return next(
            (c for c in self.comparisons(*asked) if {c.a, c.b} == {ranking.models[0], model}), None
        )

    def cost_line(self, dataset: str, alpha: float) -> CostLine:
        return {line.alpha: line for line in self.frontiers[dataset].cost_lines}[alpha]

    def size(self, dataset: str) -> int:
        return self.datasets[dataset].positives + self.datasets[dataset].negatives
