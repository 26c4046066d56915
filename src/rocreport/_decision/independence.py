"""Whether a dataset is a fair test: what it has in common with the data that was seen before."""

from collections.abc import Iterator
from itertools import product
from math import isclose
from typing import Literal, NamedTuple

from rocreport._evaluation.samples import Sample
from rocreport._evaluation.study import Study
from rocreport._inputs.read import Data
from rocreport._record.format import EarlierDataset, Input
from rocreport._stats.curves.copies import are_the_same, are_too_alike, follows_too_closely
from rocreport._stats.curves.tally import ClassScores
from rocreport._stats.metrics.scored import Scored


class Sharing(NamedTuple):
    """What `dataset` shares with `other`, which is None for the previous report.

    `column` and `size` name and count any shared ids. The kinds are:

    - `rows`: the same ids, with the same labels and scores;
    - `all_scores`: the same scores throughout;
    - `many_scores`: more of the same scores than chance explains, and no ids to tell why;
    - `seen_input`: data that chose or fitted the rules of an earlier report;
    - `ids`: the same people or things, with other scores;
    - `later_ids`: likewise, but all at later dates, as when customers return;
    - `input`: data that only tested the rules of the previous report.
    """

    kind: Literal["rows", "all_scores", "seen_input", "ids", "later_ids", "many_scores", "input"]
    dataset: str
    other: str | None
    column: str = ""
    size: int = 0

    @property
    def is_same_rows(self) -> bool:
        """Whether `dataset` can only reject a rule, and never confirm or assure one."""
        return self.kind not in ("ids", "later_ids", "input")


def sharings_of(study: Study, data: Data) -> tuple[Sharing, ...]:
    return (*_between_datasets(study, data), *_with_previous(study, data.hashed_inputs()))


def _between_datasets(study: Study, data: Data) -> Iterator[Sharing]:
    held_out = [sample.name for sample in study.samples if sample.summary.role != "train"]
    pairs = study.plan.kept_apart(held_out, [sample.name for sample in study.samples])
    earlier = [s.name for s in study.samples if s.name not in held_out or s is study.chooser]
    for name, other in (*pairs, *product([sample.name for sample in study.incomplete], earlier)):
        ours, theirs = study.sample(name), study.sample(other)
        ids = data.overlaps.get(frozenset((name, other)))
        models = list(map(_like_with_like, ours.models, theirs.models))
        by_rows = study.options.weight is not None
        if all(are_the_same(*pair) for classes in models for pair in classes):
            yield Sharing("all_scores", name, other)
        elif ids is not None and ids.same_rows:
            yield Sharing("rows", name, other, ids.column, ids.size)
        elif ids is not None:
            start, end = ours.summary.first_date, theirs.summary.last_date
            is_later = start is not None and end is not None and start > end
            yield Sharing("later_ids" if is_later else "ids", name, other, ids.column, ids.size)
        elif any(all(are_too_alike(*pair, by_rows) for pair in classes) for classes in models):
            yield Sharing("many_scores", name, other)


def _like_with_like(ours: Scored, theirs: Scored) -> list[tuple[ClassScores, ClassScores]]:
    """Two datasets' scores in each class that ours has or, if it has no outcomes, all together."""
    pairs = zip(ours.tally.classes, theirs.tally.classes, strict=True)
    by_class = [(own, other) for own, other in pairs if own.total]
    return by_class or [(ours.everyone.tally.pooled, theirs.everyone.tally.pooled)]


def _with_previous(study: Study, inputs: tuple[Input, ...]) -> Iterator[Sharing]:
    if (previous := study.previous) is None:
        return
    for name in study.plan.judges or (() if study.incomplete else study.plan.choosers):
        own = [source for source in inputs if source.dataset in (None, name)]
        # With a file for each model, the file of the true classes may be the same in every year.
        hashes = {source.sha256 for source in own if source.scores}
        known = [each for each in previous.datasets if _is_again(study.sample(name), each)]
        if any(each.was_seen for each in known):
            yield Sharing("seen_input", name, None)
        elif known or hashes & {*previous.inputs}:
            yield Sharing("input", name, None)


def _is_again(sample: Sample, earlier: EarlierDataset) -> bool:
    """Whether a sample is a dataset of an earlier report, or mostly so, in any file."""
    summary, scored = sample.summary, sample.whole.models.get(earlier.model)
    if scored is None:
        return False
    if earlier.outline and follows_too_closely(scored.tally, earlier.outline):
        return True
    return (
        (summary.positives, summary.negatives) == (earlier.positives, earlier.negatives)
        and isclose(scored.auc.value, earlier.auc, rel_tol=1e-12)
        and isclose(scored.average_precisions[0], earlier.average_precision, rel_tol=1e-12)
        # Any two perfect results look alike.
        and earlier.auc < 1
    )
