"""A study: the tallies of every model on every dataset, and the questions put to them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import numpy as np

from rocreport._errors import RocReportError, listing, nearest
from rocreport._inputs.dataset import Cases, Dataset
from rocreport._inputs.read import Data
from rocreport._inputs.sources import dataset_named
from rocreport._inputs.table import folded
from rocreport._parallel import parallel_map
from rocreport._record import DatasetSummary, Point, Settings, Subgroup
from rocreport._settings import exact, fixed_threshold
from rocreport._stats.areas import Auc, auc
from rocreport._stats.criteria import Cost, RateTarget, choose
from rocreport._stats.hull import Hull
from rocreport._stats.rules import measure
from rocreport._stats.tally import ClassScores, Tally


@dataclass(frozen=True)
class Goal:
    """A criterion that chooses a threshold."""

    kind: Literal["min_tpr", "max_fpr", "alpha"]
    value: Fraction

    @property
    def target(self) -> float:
        return float(self.value)


@dataclass(frozen=True, eq=False)
class Scored:
    """One model on one dataset."""

    model: str
    tally: Tally
    hull: Hull
    auc: Auc
    subgroups: dict[Subgroup, Tally]

    def best_point(self, criterion: RateTarget | Cost) -> Point:
        """The rule that a criterion chooses here, with its counts here."""
        return measure(self.tally, choose(self.tally, self.hull, criterion))


@dataclass(frozen=True, eq=False)
class Sample:
    """One dataset. `confidence` is None for a census, which has no intervals or tests."""

    summary: DatasetSummary
    models: list[Scored]
    confidence: float | None
    prevalence: Fraction | None

    @property
    def name(self) -> str:
        return self.summary.name

    def cost(self, alpha: Fraction) -> Cost:
        return Cost.of(alpha, (self.summary.positives, self.summary.negatives), self.prevalence)

    def criterion(self, goal: Goal) -> RateTarget | Cost:
        return self.cost(goal.value) if goal.kind == "alpha" else RateTarget(goal.kind, goal.value)


@dataclass(frozen=True, eq=False)
class Study:
    """`chooser` is None where each dataset chooses for itself. `thresholds` is by model."""

    settings: Settings
    samples: list[Sample]
    chooser: Sample | None
    goals: list[Goal]
    thresholds: dict[str, list[float]]

    @property
    def alphas(self) -> list[Fraction]:
        return [goal.value for goal in self.goals if goal.kind == "alpha"]

    @property
    def rate_targets(self) -> list[RateTarget]:
        return [RateTarget(goal.kind, goal.value) for goal in self.goals if goal.kind != "alpha"]


def model_named(name: str, models: Sequence[str], option: str) -> str:
    matches = [m for m in models if m == name] or [m for m in models if folded(m) == folded(name)]
    if len(matches) != 1:
        raise RocReportError(
            f"{option} names {name!r}, which is not a model.{nearest(name, models)} "
            f"The models are {listing(models, 24)}."
        )
    return matches[0]


def chooser_name(summaries: Sequence[DatasetSummary], settings: Settings) -> str | None:
    if settings.choose_on is None:
        usable = (s.name for role in ("validation", "train") for s in summaries if s.role == role)
        return next(usable, None)
    names = [summary.name for summary in summaries]
    usual = dataset_named(settings.choose_on, settings)
    for name in (settings.choose_on, usual[0] if usual else None):
        if name in names:
            return name
    raise RocReportError(
        f"--choose-on names {settings.choose_on!r}, which is not a dataset."
        f"{nearest(settings.choose_on, names)} The datasets are {listing(names)}."
    )


def study_of(data: Data, settings: Settings) -> Study:
    """Sort the scores. `settings` must be resolved: its model and dataset names are exact."""
    samples = [_sample(dataset, data, settings) for dataset in data.datasets]
    fixed = [fixed_threshold(text) for text in settings.threshold]
    kinds: tuple[Literal["min_tpr", "max_fpr", "alpha"], ...] = ("min_tpr", "max_fpr", "alpha")
    return Study(
        settings=settings,
        samples=samples,
        chooser=next((s for s in samples if s.name == settings.choose_on), None),
        goals=[Goal(kind, exact(text)) for kind in kinds for text in getattr(settings, kind)],
        thresholds={
            model: list(dict.fromkeys(value for name, value in fixed if name in (None, model)))
            for model in data.datasets[0].models
        },
    )


def _sample(dataset: Dataset, data: Data, settings: Settings) -> Sample:
    def score(model: str) -> Scored:
        lower = model in settings.lower_is_positive
        classes = dataset.models[model]

        def sort(cases: Cases) -> ClassScores:
            return ClassScores.of(-cases.scores if lower else cases.scores, cases.counts)

        positives, negatives = parallel_map(sort, classes)
        tally = Tally(positives, negatives, lower)
        return Scored(
            model, tally, Hull.of(tally), auc(tally), dict(_subgroups(tally, classes, data))
        )

    return Sample(
        summary=dataset.summary,
        models=parallel_map(score, dataset.models),
        confidence=None if dataset.summary.role == "population" else settings.confidence,
        prevalence=None if settings.prevalence is None else exact(settings.prevalence),
    )


def _subgroups(
    whole: Tally, classes: Sequence[Cases], data: Data
) -> Iterator[tuple[Subgroup, Tally]]:
    for index, (column, codes) in enumerate(data.groups.items()):
        members = []
        for cases in classes:
            sizes = np.bincount(cases.groups[index], minlength=len(codes))
            members.append(np.split(np.argsort(cases.groups[index], kind="stable"), sizes.cumsum()))
        for value, code in codes.items():
            positives, negatives = (
                ClassScores.of(
                    side.rows[rows[code]], None if side.counts is None else side.counts[rows[code]]
                )
                for side, rows in zip(whole.classes, members, strict=True)
            )
            if positives.total or negatives.total:
                yield Subgroup(column, value), Tally(positives, negatives, whole.lower_is_positive)
