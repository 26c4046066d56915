"""A study: the tallies of every model on every dataset, and the questions put to them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rocreport._errors import RocReportError, listing, nearest
from rocreport._inputs.dataset import Cases, Dataset
from rocreport._inputs.read import Data
from rocreport._inputs.sources import dataset_named
from rocreport._inputs.table import folded
from rocreport._options.declared import Options
from rocreport._parallel import parallel_map
from rocreport._record.format import DatasetSummary, Subgroup
from rocreport._stats.cost import Balance
from rocreport._stats.criteria import criteria_of
from rocreport._stats.criteria.criterion import Criterion
from rocreport._stats.designs import design_of
from rocreport._stats.designs.design import Design
from rocreport._stats.scored import Scored
from rocreport._stats.tally import ClassScores, Tally


@dataclass(frozen=True, eq=False)
class Sample:
    """One dataset. `subgroups` has each model's tallies."""

    summary: DatasetSummary
    design: Design
    balance: Balance
    models: list[Scored]
    subgroups: dict[str, dict[Subgroup, Tally]]

    @property
    def name(self) -> str:
        return self.summary.name

    def has_the_scores_of(self, other: "Sample") -> bool:
        return all(
            np.array_equal(getattr(ours, part), getattr(theirs, part))
            for x, y in zip(self.models, other.models, strict=True)
            for ours, theirs in zip(x.tally.classes, y.tally.classes, strict=True)
            for part in ("ascending", "cumulative")
        )


@dataclass(frozen=True, eq=False)
class Study:
    """`chooser` is None where each dataset chooses for itself. `thresholds` is by model."""

    options: Options
    samples: list[Sample]
    chooser: Sample | None
    criteria: list[Criterion]
    thresholds: dict[str, list[float]]


def model_named(name: str, models: Sequence[str], option: str) -> str:
    matches = [m for m in models if m == name] or [m for m in models if folded(m) == folded(name)]
    if len(matches) != 1:
        raise RocReportError(
            f"{option} names {name!r}, which is not a model.{nearest(name, models)} "
            f"The models are {listing(models, 24)}."
        )
    return matches[0]


def chooser_name(summaries: Sequence[DatasetSummary], options: Options) -> str | None:
    if options.choose_on is None:
        usable = (s.name for role in ("validation", "train") for s in summaries if s.role == role)
        return next(usable, None)
    names = [summary.name for summary in summaries]
    usual = dataset_named(options.choose_on, options)
    for name in (options.choose_on, usual[0] if usual else None):
        if name in names:
            return name
    raise RocReportError(
        f"--choose-on names {options.choose_on!r}, which is not a dataset."
        f"{nearest(options.choose_on, names)} The datasets are {listing(names)}."
    )


def study_of(data: Data, options: Options) -> Study:
    """Sort the scores. The options' model and dataset names must be those of the data."""
    samples = [_sample(dataset, data, options) for dataset in data.datasets]
    fixed = [given.value for given in options.threshold]
    thresholds = {
        model: list(dict.fromkeys(value for name, value in fixed if name in (None, model)))
        for model in data.datasets[0].models
    }
    chooser = next((sample for sample in samples if sample.name == options.choose_on), None)
    return Study(options, samples, chooser, criteria_of(options), thresholds)


def _sample(dataset: Dataset, data: Data, options: Options) -> Sample:
    summary, design = dataset.summary, design_of(dataset.summary, options)
    prevalence = options.prevalence.value if options.prevalence else None
    balance = Balance(summary.positives, summary.negatives, prevalence)

    def score(model: str) -> tuple[Scored, dict[Subgroup, Tally]]:
        lower, classes = model in options.lower_is_positive, dataset.models[model]

        def sort(cases: Cases) -> ClassScores:
            return ClassScores.of(-cases.scores if lower else cases.scores, cases.counts)

        positives, negatives = parallel_map(sort, classes)
        tally = Tally(positives, negatives, lower)
        return Scored.of(model, tally, balance, design), dict(_subgroups(tally, classes, data))

    models = parallel_map(score, dataset.models)
    subgroups = {scored.model: parts for scored, parts in models}
    return Sample(summary, design, balance, [scored for scored, _ in models], subgroups)


def _subgroups(
    whole: Tally, classes: Sequence[Cases], data: Data
) -> Iterator[tuple[Subgroup, Tally]]:
    for index, (column, codes) in enumerate(data.groups.items()):
        members = []
        for cases in classes:
            sizes = np.bincount(cases.groups[index], minlength=len(codes))
            members.append(np.split(np.argsort(cases.groups[index], kind="stable"), sizes.cumsum()))
        for value, code in codes.items():
            positives, negatives = (whole.classes[i].subset(members[i][code]) for i in (0, 1))
            if positives.total or negatives.total:
                yield Subgroup(column, value), Tally(positives, negatives, whole.lower_is_positive)
