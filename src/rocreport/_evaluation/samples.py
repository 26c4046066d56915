"""Datasets as samples: every model's sorted scores, on the whole dataset and on each slice."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter
from typing import Any, Literal, TypeVar

import numpy as np

from rocreport._errors import Opt, RocReportError
from rocreport._evaluation.slices import Scorer, Slice
from rocreport._evaluation.tallies import by_group, split
from rocreport._inputs.cases import Cases
from rocreport._inputs.dataset import Dataset
from rocreport._inputs.read import Data
from rocreport._options.declared import Options
from rocreport._parallel import parallel_map
from rocreport._record.format import LARGEST_AMOUNTS, DatasetSummary, Subgroup
from rocreport._stats.curves.cost import Balance
from rocreport._stats.designs import design_of
from rocreport._stats.designs.design import Design
from rocreport._stats.measures.amounts import share_of_largest
from rocreport._stats.metrics.scored import Scored

_Item = TypeVar("_Item")


@dataclass(frozen=True, eq=False)
class Sample:
    """One dataset: how it was drawn, all its cases as one slice, and a slice for each subgroup."""

    summary: DatasetSummary
    design: Design
    whole: Slice
    parts: list[Slice]
    dataset: Dataset
    scorers: dict[str, Scorer]
    #: For each --by column, each value's code.
    groups: Mapping[str, Mapping[str, int]]

    @property
    def name(self) -> str:
        return self.summary.name

    @property
    def models(self) -> list[Scored]:
        return list(self.whole.models.values())

    @property
    def balance(self) -> Balance:
        return self.models[0].balance

    @property
    def is_comparable(self) -> bool:
        """Whether there are several models, whose cases can be matched."""
        return len(self.whole.models) > 1 and self.summary.pairing != "none"

    def scored(self, model: str) -> Scored:
        return self.whole.models[model]

    def cut(
        self, model: str, kind: Literal["period", "grade"], values: Mapping[str, int]
    ) -> dict[str, Scored]:
        """A model's scores in some periods or grades. `values` has their names and codes."""
        parts = split(self.dataset.classes(model), attrgetter(f"{kind}s"), values)
        return {value: self.scorers[model].part(own, self.scored(model)) for value, own in parts}

    def after_first_period(self, model: str, group: Subgroup | None = None) -> Scored:
        """A model's scores in every period but the first, in one group or in all."""

        def later(cases: Cases) -> Cases:
            assert cases.periods is not None
            is_kept = cases.periods > 0
            if group is not None:
                column = [*self.groups].index(group.column)
                is_kept &= cases.groups[column] == self.groups[group.column][group.value]
            return cases.take(np.flatnonzero(is_kept))

        classes = [later(cases) for cases in self.dataset.classes(model)]
        return replace(self.scorers[model], may_be_paired=False).part(classes, self.scored(model))

    def period(self, model: str, name: str) -> Scored:
        return self.cut(model, "period", {name: self.dataset.periods.index(name)})[name]


def samples_of(data: Data, options: Options) -> list[Sample]:
    """Sort the scores. The options' model names must be spelled as in the data."""
    return [_sample(dataset, data, options) for dataset in (*data.datasets, *data.incomplete)]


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
    is_complete = dataset.summary.has_both_classes
    prevalence = options.prevalence.value if options.prevalence and is_complete else None
    scorers = {
        m: Scorer(m, m in options.lower_is_positive, design, data.grades, len(dataset.models) > 1)
        for m in dataset.models
    }

    def score(model: str) -> dict[Subgroup | None, Scored]:
        scorer, classes = scorers[model], dataset.classes(model)
        whole = scorer.whole(classes, prevalence)
        if is_complete:
            # Every later step needs these two, so they are worked out while models run in parallel.
            _ = whole.hull, whole.auc
        return {None: whole} | {
            group: scorer.part(own, whole) for group, own in by_group(classes, data.groups)
        }

    by_model = dict(
        zip(dataset.models, parallel_map(score, dataset.models, dataset.rows), strict=True)
    )
    first = next(iter(by_model.values()))
    whole, *parts = (
        Slice(
            name,
            group,
            {model: own[group] for model, own in by_model.items()},
            "group" if group else None,
        )
        for group in first
    )
    summary = design.described(dataset.summary, first[None].tally)
    if (held := first[None].by_amount) is not None:
        total = float(held.tally.positives.total * (held.tally.unit or 1))
        largest = share_of_largest(held.tally, LARGEST_AMOUNTS)
        summary = replace(summary, amount=total, amount_in_largest=largest)
    if summary.clusters and design.sampled and is_complete:
        _check_clusters(name, summary.effective, options)
    return Sample(summary, design, whole, parts, dataset, scorers, data.groups)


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
