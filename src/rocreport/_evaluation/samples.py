"""Datasets as samples: every model's sorted scores, on the whole dataset and on each slice."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, TypeVar

from rocreport._errors import Opt, RocReportError
from rocreport._evaluation.tallies import subgroup_tallies, whole_tally
from rocreport._inputs.dataset import Dataset
from rocreport._inputs.read import Data
from rocreport._options.declared import Options
from rocreport._parallel import parallel_map
from rocreport._record.format import DatasetSummary, Subgroup
from rocreport._stats.cost import Balance
from rocreport._stats.designs import design_of
from rocreport._stats.designs.design import Design
from rocreport._stats.scored import Scored

_Item = TypeVar("_Item")


@dataclass(frozen=True, eq=False)
class Slice:
    """The cases that a number is about: a dataset, or one subgroup of it.

    `models` has each model's scores on those cases. Whatever can be measured on one slice can be
    measured on any other.
    """

    dataset: str
    subgroup: Subgroup | None
    models: dict[str, Scored]


@dataclass(frozen=True, eq=False)
class Sample:
    """One dataset: how it was drawn, all its cases as one slice, and a slice for each subgroup."""

    summary: DatasetSummary
    design: Design
    whole: Slice
    parts: list[Slice]

    @property
    def name(self) -> str:
        return self.summary.name

    @property
    def models(self) -> list[Scored]:
        return list(self.whole.models.values())

    @property
    def balance(self) -> Balance:
        return self.models[0].balance

    def scored(self, model: str) -> Scored:
        return self.whole.models[model]


def samples_of(data: Data, options: Options) -> list[Sample]:
    """Sort the scores. The options' model names must be spelled as in the data."""
    return [_sample(dataset, data, options) for dataset in data.datasets]


def largest_first(samples: Iterable[Sample]) -> list[Sample]:
    """Samples by size. Equal sizes are ordered by their scores, so that no name has a say."""

    def size(sample: Sample) -> tuple[int, int]:
        return -sample.summary.positives - sample.summary.negatives, -sample.summary.positives

    return sorted_with_ties(samples, size, lambda s: sorted(m.tally.fingerprint for m in s.models))


def sorted_with_ties(
    items: Iterable[_Item], key: Callable[[_Item], Any], tie: Callable[[_Item], Any]
) -> list[_Item]:
    """Sort by `key`, and then by `tie`, which is slow and so is worked out only where needed."""
    groups = ([*level] for _, level in groupby(sorted(items, key=key), key))
    return [item for level in groups for item in (sorted(level, key=tie) if level[1:] else level)]


def _sample(dataset: Dataset, data: Data, options: Options) -> Sample:
    name, design = dataset.summary.name, design_of(dataset.summary, options)
    prevalence = options.prevalence.value if options.prevalence else None

    def score(model: str) -> dict[Subgroup | None, Scored]:
        tally = whole_tally(dataset.models[model], model in options.lower_is_positive)
        balance = Balance(*tally.size, prevalence)
        parts = subgroup_tallies(tally, dataset.models[model], data.groups)
        whole = Scored(model, tally, balance, design)
        # Every later step needs these two, so they are worked out while the models run in parallel.
        _ = whole.hull, whole.auc
        return {None: whole} | {
            subgroup: Scored(model, part, balance.within(*part.size), design)
            for subgroup, part in parts.items()
        }

    by_model = dict(zip(dataset.models, parallel_map(score, dataset.models), strict=True))
    first = next(iter(by_model.values()))
    whole, *parts = (
        Slice(name, subgroup, {model: own[subgroup] for model, own in by_model.items()})
        for subgroup in first
    )
    summary = design.described(dataset.summary, first[None].tally)
    if summary.clusters and design.sampled:
        _check_clusters(name, summary.effective, options)
    return Sample(summary, design, whole, parts)


def _check_clusters(name: str, effective: Sequence[float], options: Options) -> None:
    if min(effective) <= 1:
        cases = "positives" if effective[0] <= 1 else "negatives"
        raise RocReportError(
            f"In the dataset {name!r}, all the {cases} have one value of {options.cluster!r}. "
            "A variance needs two clusters in each class, and a sound one dozens. Check ",
            Opt("cluster"),
            "; to compare a few sites, use ",
            Opt("by"),
            ".",
        )
