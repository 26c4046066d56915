"""Turning one model's scores on a dataset into tallies, for all cases and for each slice."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocreport._inputs.cases import Cases, rows_in
from rocreport._parallel import parallel_map
from rocreport._record.format import Subgroup
from rocreport._stats.curves.tally import ClassScores, Tally


def whole_tally(classes: Sequence[Cases], lower_is_positive: bool) -> Tally:
    """The tally of some cases. `classes` has the positives, then the negatives."""

    def sort(cases: Cases) -> ClassScores:
        scores = -cases.scores if lower_is_positive else cases.scores
        return ClassScores.of(scores, cases.counts, cases.clusters)

    return Tally.of(
        parallel_map(sort, classes, rows_in(classes)), lower_is_positive, classes[0].unit
    )


def split(
    classes: Sequence[Cases],
    codes_of: Callable[[Cases], NDArray[Any] | None],
    values: Mapping[str, int],
) -> Iterator[tuple[str, list[Cases]]]:
    """Each value of a column, with the cases of each class that have it. `values` has the codes."""

    def members(cases: Cases) -> list[NDArray[np.intp]]:
        codes = codes_of(cases)
        assert codes is not None
        sizes = np.bincount(codes, minlength=max(values.values(), default=0) + 1)
        return np.split(np.argsort(codes, kind="stable"), sizes.cumsum())

    rows = parallel_map(members, classes, rows_in(classes))
    for value, code in values.items():
        yield value, [cases.take(own[code]) for cases, own in zip(classes, rows, strict=True)]


def by_group(
    classes: Sequence[Cases], groups: Mapping[str, Mapping[str, int]]
) -> Iterator[tuple[Subgroup, list[Cases]]]:
    """Each subgroup that has a case here. `groups` has, for each --by column, each value's code.

    Where the cases have both classes, only those with an outcome make a subgroup.
    """
    counted = 2 if all(len(cases.scores) for cases in classes[:2]) else len(classes)
    for index, (column, codes) in enumerate(groups.items()):

        def codes_of(cases: Cases, index: int = index) -> NDArray[Any]:
            return cases.groups[index]

        for value, own in split(classes, codes_of, codes):
            if any(len(cases.scores) for cases in own[:counted]):
                yield Subgroup(column, value), own
