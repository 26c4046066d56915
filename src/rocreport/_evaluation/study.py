"""A study: the tallies of every model on every dataset, and the questions put to them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any, TypeVar

import numpy as np

from rocreport._errors import RocReportError, listing, nearest
from rocreport._evaluation.under_review import UnderReview, under_review
from rocreport._inputs.dataset import Cases, Dataset
from rocreport._inputs.read import Data
from rocreport._inputs.sources import dataset_named
from rocreport._inputs.table import folded
from rocreport._options.declared import Options
from rocreport._parallel import parallel_map
from rocreport._record.format import DatasetSummary, Previous, Subgroup
from rocreport._stats.cost import Balance
from rocreport._stats.criteria import criteria_of
from rocreport._stats.criteria.criterion import Criterion
from rocreport._stats.designs import design_of
from rocreport._stats.designs.design import Design
from rocreport._stats.scored import Scored
from rocreport._stats.tally import ClassScores, Tally

_Item = TypeVar("_Item")
_CHOOSES_FIRST = ("validation", "train", "test", "population")


@dataclass(frozen=True, eq=False)
class Sample:
    """One dataset. `subgroups` has each model's tallies.

    Models that tie exactly keep their given order unless `ties_by_scores`.
    """

    summary: DatasetSummary
    design: Design
    balance: Balance
    models: list[Scored]
    subgroups: dict[str, dict[Subgroup, Tally]]
    ties_by_scores: bool
    champion: int | None

    @property
    def name(self) -> str:
        return self.summary.name

    def scored(self, model: str) -> Scored:
        return next(scored for scored in self.models if scored.model == model)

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
    previous: Previous | None

    @cached_property
    def under_review(self) -> UnderReview:
        return under_review(self.options, [*self.thresholds], self.previous)

    @cached_property
    def ordered(self) -> list[Sample]:
        return by_precedence(self.samples)


def model_named(name: str, models: Sequence[str], option: str) -> str:
    matches = [m for m in models if m == name] or [m for m in models if folded(m) == folded(name)]
    if len(matches) != 1:
        raise RocReportError(
            f"{option} names {name!r}, which is not a model.{nearest(name, models)} "
            f"The models are {listing(models, 24)}."
        )
    return matches[0]


def by_precedence(samples: Sequence[Sample]) -> list[Sample]:
    """By role, then the largest first, then by the scores themselves; never by name."""

    def key(sample: Sample) -> tuple[int, ...]:
        size = sample.summary.positives + sample.summary.negatives
        return _CHOOSES_FIRST.index(sample.summary.role), -size, -sample.summary.positives

    return settled(samples, key, lambda s: sorted(m.tally.fingerprint for m in s.models))


def settled(
    items: Iterable[_Item], key: Callable[[_Item], Any], tie: Callable[[_Item], Any]
) -> list[_Item]:
    """Sorted by `key`. The costly `tie` is worked out only for items that `key` leaves level."""
    groups = ([*level] for _, level in groupby(sorted(items, key=key), key))
    return [item for level in groups for item in (sorted(level, key=tie) if level[1:] else level)]


def _chooser(samples: Sequence[Sample], options: Options) -> Sample | None:
    if options.choose_on is None:
        usable = [sample for sample in samples if sample.summary.role in _CHOOSES_FIRST[:2]]
        return next(iter(by_precedence(usable)), None)
    named, usual = {s.name: s for s in samples}, dataset_named(options.choose_on, options)
    for name in (options.choose_on, usual[0] if usual else None):
        if name in named:
            return named[name]
    raise RocReportError(
        f"--choose-on names {options.choose_on!r}, which is not a dataset."
        f"{nearest(options.choose_on, named)} The datasets are {listing([*named])}."
    )


def study_of(
    data: Data, options: Options, ties_by_scores: bool = True, previous: Previous | None = None
) -> Study:
    """Sort the scores. The options' model names must be those of the data."""
    samples = [_sample(dataset, data, options, ties_by_scores) for dataset in data.datasets]
    fixed = [given.value for given in options.threshold]
    thresholds = {
        model: list(dict.fromkeys(value for name, value in fixed if name in (None, model)))
        for model in data.datasets[0].models
    }
    chooser = _chooser(samples, options)
    options = replace(options, choose_on=chooser.name if chooser else None)
    return Study(options, samples, chooser, criteria_of(options), thresholds, previous)


def _sample(dataset: Dataset, data: Data, options: Options, ties_by_scores: bool) -> Sample:
    summary, design = dataset.summary, design_of(dataset.summary, options)
    prevalence = options.prevalence.value if options.prevalence else None

    def score(model: str) -> tuple[Scored, dict[Subgroup, Tally]]:
        lower, classes = model in options.lower_is_positive, dataset.models[model]

        def sort(cases: Cases) -> ClassScores:
            return ClassScores.of(
                -cases.scores if lower else cases.scores, cases.counts, cases.clusters
            )

        tally = Tally.of(parallel_map(sort, classes), lower, classes[0].unit)
        scored = Scored.of(model, tally, Balance(*tally.size, prevalence), design)
        return scored, dict(_subgroups(tally, classes, data))

    results = parallel_map(score, dataset.models)
    models, subgroups = [m for m, _ in results], {m.model: parts for m, parts in results}
    summary = design.described(summary, models[0].tally)
    if summary.clusters and design.sampled and min(summary.effective) <= 1:
        cases = "positives" if summary.effective[0] <= 1 else "negatives"
        raise RocReportError(
            f"In the dataset {summary.name!r}, all the {cases} have one value of "
            f"{options.cluster!r}. A variance needs two clusters in each class, and a sound one "
            "dozens. Check --cluster; to compare a few sites, use --by."
        )
    champion = None if options.champion is None else [*dataset.models].index(options.champion)
    return Sample(summary, design, models[0].balance, models, subgroups, ties_by_scores, champion)


def _subgroups(
    whole: Tally, classes: Sequence[Cases], data: Data
) -> Iterator[tuple[Subgroup, Tally]]:
    for index, (column, codes) in enumerate(data.groups.items()):
        members = []
        for cases in classes:
            sizes = np.bincount(cases.groups[index], minlength=len(codes))
            members.append(np.split(np.argsort(cases.groups[index], kind="stable"), sizes.cumsum()))
        for value, code in codes.items():
            own = [whole.classes[side].subset(members[side][code]) for side in (0, 1)]
            if own[0].total or own[1].total:
                yield Subgroup(column, value), Tally.of(own, whole.lower_is_positive, whole.unit)
