"""Turning one model's scores on a dataset into tallies, for all cases and for each subgroup."""

from collections.abc import Sequence

import numpy as np

from rocreport._inputs.dataset import Cases
from rocreport._parallel import parallel_map
from rocreport._record.format import Subgroup
from rocreport._stats.tally import ClassScores, Tally


def whole_tally(classes: Sequence[Cases], lower_is_positive: bool) -> Tally:
    """The tally of all of a model's cases. `classes` has its positives, then its negatives."""

    def sort(cases: Cases) -> ClassScores:
        scores = -cases.scores if lower_is_positive else cases.scores
        return ClassScores.of(scores, cases.counts, cases.clusters)

    return Tally.of(parallel_map(sort, classes), lower_is_positive, classes[0].unit)


def subgroup_tallies(
    whole: Tally, classes: Sequence[Cases], groups: dict[str, dict[str, int]]
) -> dict[Subgroup, Tally]:
    """A tally for each subgroup that has a case in this dataset.

    `whole` is the tally of `classes`. `groups` has, for each --by column, each value's code.
    """
    tallies = {}
    for index, (column, codes) in enumerate(groups.items()):
        members = []
        for cases in classes:
            sizes = np.bincount(cases.groups[index], minlength=len(codes))
            members.append(np.split(np.argsort(cases.groups[index], kind="stable"), sizes.cumsum()))
        for value, code in codes.items():
            own = [whole.classes[side].subset(members[side][code]) for side in (0, 1)]
            if own[0].total or own[1].total:
                tally = Tally.of(own, whole.lower_is_positive, whole.unit)
                tallies[Subgroup(column, value)] = tally
    return tallies
