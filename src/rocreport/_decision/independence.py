"""Whether a dataset is a fair test: what it has in common with the data that was seen before."""

from collections.abc import Iterator
from math import sqrt
from typing import Literal, NamedTuple

import numpy as np

from rocreport._evaluation.samples import Sample
from rocreport._evaluation.study import Study
from rocreport._inputs.read import Data
from rocreport._record.format import Input
from rocreport._stats.exact import Scores

_LOOKED_AT, _FEWEST_MATCHES = 2000, 10
#: How much of a dataset must match beyond chance before its scores look copied.
_LEAST_EXCESS = 0.2


class Sharing(NamedTuple):
    """What `dataset` shares with `other`, which is None for the previous report.

    `rows` are the same cases with the same scores, and `all_scores` is a copy of the whole dataset.
    `ids` are the same people or things, at another time. `many_scores` may be copied rows that have
    no id. A `seen_input` chose or fitted the previous report's rules, and an `input` only tested
    them. `column` and `size` name and count the shared ids.
    """

    kind: Literal["rows", "all_scores", "seen_input", "ids", "many_scores", "input"]
    dataset: str
    other: str | None
    column: str = ""
    size: int = 0

    @property
    def is_same_rows(self) -> bool:
        """Whether `dataset` can only reject a rule, and never confirm or assure one."""
        return self.kind in ("rows", "all_scores", "seen_input")


def sharings_of(study: Study, data: Data) -> tuple[Sharing, ...]:
    return (*_between_datasets(study, data), *_with_previous(study, data.hashed_inputs()))


def _between_datasets(study: Study, data: Data) -> Iterator[Sharing]:
    held_out = [sample.name for sample in study.samples if sample.summary.role != "train"]
    for name, other in study.plan.kept_apart(held_out, [s.name for s in study.samples]):
        ours, theirs = study.sample(name), study.sample(other)
        ids = data.overlaps.get(frozenset((name, other)))
        if ours.has_the_scores_of(theirs):
            yield Sharing("all_scores", name, other)
        elif ids is not None:
            yield Sharing("rows" if ids.same_rows else "ids", name, other, ids.column, ids.size)
        elif _scores_look_copied(ours, theirs):
            yield Sharing("many_scores", name, other)


def _with_previous(study: Study, inputs: tuple[Input, ...]) -> Iterator[Sharing]:
    if (previous := study.previous) is None:
        return
    for name in study.plan.judges or study.plan.choosers:
        own = [source for source in inputs if source.dataset in (None, name)]
        # With a file for each model, the file of the true classes may be the same in every year.
        hashes = {source.sha256 for source in own if source.scores}
        if hashes & {*previous.seen_inputs}:
            yield Sharing("seen_input", name, None)
        elif hashes & {*previous.inputs}:
            yield Sharing("input", name, None)


def _scores_look_copied(a: Sample, b: Sample) -> bool:
    """Whether, in both classes, far more of some model's scores recur than its ties explain."""
    for ours, theirs in zip(a.models, b.models, strict=True):
        classes = list(zip(ours.tally.classes, theirs.tally.classes, strict=True))
        # A row of a counted table stands for many cases, so its score is bound to recur.
        is_counted = any(side.counts is not None for pair in classes for side in pair)
        if not is_counted and all(_recur(x.ascending, y.ascending) for x, y in classes):
            return True
    return False


def _recur(a: Scores, b: Scores) -> bool:
    """Whether the smaller list's scores are in the larger far more often than new ones would be.

    A new case matches a score of a list about as often as one of its own cases matches another.
    """
    few, many = sorted((a, b), key=lambda scores: (len(scores), scores[0], scores[-1]))
    few, own = (scores[:: 1 + len(scores) // _LOOKED_AT] for scores in (few, many))

    def occurrences(scores: Scores) -> Scores:
        scores = scores.astype(many.dtype)
        return np.asarray(many.searchsorted(scores, "right") - many.searchsorted(scores), float)

    matched, by_chance = (occurrences(few) > 0).mean(), (occurrences(own) > 1).mean()
    noise = sqrt(by_chance * (1 - by_chance) * (1 / len(few) + 2 / len(own)))
    excess = matched - by_chance
    return bool(excess >= max(_LEAST_EXCESS, 4 * noise) and excess * len(few) >= _FEWEST_MATCHES)
