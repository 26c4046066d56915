"""The tally: one model's scores on some cases, sorted within each class so that counting is fast.

Inside a tally a higher score is always more positive. A lower-is-positive model's scores are
negated, which is exact, and its thresholds are negated again when they are reported.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from rocreport._parallel import kept
from rocreport._stats.curves.exact import Floats, Integers, Scores
from rocreport._stats.curves.large import in_spans, rows_below, sorted_with_order, taken, together


@dataclass(frozen=True, eq=False)
class ClassScores:
    """The scores of one class, both in the input's order and sorted.

    `rows` (the scores), `counts` and `clusters` keep the input's order, which pairs the cases
    across models. `counts` has the cases that each row stands for, always above zero; None means
    one each. `ascending` has the sorted scores, and `cumulative[i]` is the number of cases in the
    first i of them. With counts or clusters, `order` has the indices that sort the rows.
    """

    rows: Scores
    counts: Integers | None
    ascending: Scores
    cumulative: Integers | None
    clusters: Integers | None = None
    order: Integers | None = None

    @classmethod
    def of(
        cls, rows: Scores, counts: Integers | None = None, clusters: Integers | None = None
    ) -> Self:
        if counts is None and clusters is None:
            return cls(rows, None, np.sort(rows), None)
        (order, ascending), cumulative = sorted_with_order(rows), None
        if counts is not None:
            cumulative = np.zeros(len(rows) + 1, np.int64)
            np.cumsum(taken(counts, order), out=cumulative[1:])
        return cls(rows, counts, ascending, cumulative, clusters, order)

    @kept
    def weights(self) -> Floats:
        """Each row's count, in the order of `ascending`."""
        return (
            np.broadcast_to(1.0, len(self.rows))
            if self.cumulative is None
            else np.subtract(
                self.cumulative[1:], self.cumulative[:-1], out=np.empty(len(self.rows))
            )
        )

    @kept
    def sorted_clusters(self) -> Integers:
        assert self.clusters is not None and self.order is not None
        return taken(self.clusters, self.order)

    @kept
    def cluster_totals(self) -> Floats:
        assert self.clusters is not None
        return np.bincount(self.clusters, self.counts).astype(float)

    def doubled_above(self, ascending: Scores) -> Floats:
        """For each of the given sorted scores: 2 * the cases above it + the cases tied with it."""
        if len(ascending) <= len(self.rows):
            return (self.at_least(ascending) + self.above(ascending)).astype(float)
        # It is faster to search for the shorter array in the longer one.
        search = partial(ascending.searchsorted, self.ascending)
        ends = np.concatenate(together(len(self.rows), search, partial(search, "right")))
        steps: Any = np.bincount(ends, -np.tile(self.weights, 2), len(ascending) + 1)[:-1]
        steps[0] += 2 * self.total
        doubled: Floats = np.cumsum(steps, out=steps)
        return doubled

    def below_and_up_to(self, scores: Scores) -> tuple[Integers, Integers]:
        """For each score, the number of cases below it, and the number at or below it.

        This is fastest when the scores are nearly sorted.
        """
        left = rows_below(self.ascending, scores)
        # Only a tied score needs the second search.
        tied = np.flatnonzero(self.ascending.take(left, mode="clip") == scores)
        below = self.cases_before(left)
        up_to = below.copy()
        up_to[tied] = self.total - self.above(scores[tied])
        return below, up_to

    def position(self, cuts: Any) -> Any:
        """How many rows lie below each cut."""
        return self.ascending.searchsorted(self._typed(cuts))

    @property
    def total(self) -> int:
        return len(self.rows) if self.cumulative is None else int(self.cumulative[-1])

    def cases_before(self, positions: Integers) -> Integers:
        """How many cases lie before each position of `ascending`."""
        return positions if self.cumulative is None else self.cumulative[positions]

    def at_least(self, scores: Any) -> Integers:
        """The number of cases at or above each score."""
        return self._from(scores, "left")

    def above(self, scores: Any) -> Integers:
        """The number of cases above each score."""
        return self._from(scores, "right")

    def ranked(self, ranks: Any) -> Scores:
        """The scores of the cases with these ranks, where 1 is the highest."""
        before = self.total - np.asarray(ranks)
        if self.cumulative is not None:
            before = np.searchsorted(self.cumulative, before, "right") - 1
        scores: Scores = self.ascending[before]
        return scores

    def distinct_between(self, first_rank: int, last_rank: int) -> Scores:
        """The distinct scores between two ranks, highest first. Ranks past the ends are clipped."""
        high, low = self.ranked(np.clip([first_rank, last_rank], 1, self.total))
        span = slice(self.ascending.searchsorted(low), self.ascending.searchsorted(high, "right"))
        return np.unique(self.ascending[span])[::-1]

    def _from(self, scores: Any, side: Literal["left", "right"]) -> Integers:
        return self.total - self.cases_before(
            self.ascending.searchsorted(self._typed(scores), side)
        )

    def _typed(self, scores: Any) -> Scores:
        # A query of another dtype would compare in the wider one, and copy the whole column.
        with np.errstate(over="ignore"):
            return np.asarray(scores, self.ascending.dtype)


@dataclass(frozen=True, eq=False)
class Corners:
    """The ROC points that a criterion could choose, from the strictest rule to the most lenient.

    They are flag-none, one point for each distinct score of a positive, and flag-all. `tp` and `fp`
    count the cases at or above each score, and `fp_above` the negatives strictly above it. From one
    corner the curve runs level to (`fp_above`, previous `tp`), then straight to the next corner.
    That last stretch is diagonal where positives and negatives tie.
    """

    scores: Scores
    tp: Integers
    fp: Integers
    fp_above: Integers


@dataclass(frozen=True, eq=False)
class Tally:
    """One model's sorted scores for the positives and the negatives of a dataset or subgroup.

    With weights, the classes' counts are the weights scaled to whole numbers, and `unit` is the
    weight that a count of 1 stands for. Clusters are numbered from 0 over both classes, and
    `clusters` is how many there are.
    """

    positives: ClassScores
    negatives: ClassScores
    lower_is_positive: bool = False
    unit: Fraction | None = None
    clusters: int = 0

    @classmethod
    def of(
        cls, classes: Sequence[ClassScores], lower_is_positive: bool, unit: Fraction | None
    ) -> Self:
        """Make a tally of the positives and the negatives, renumbering any clusters from 0."""
        keys = [side.clusters for side in classes if side.clusters is not None]
        if not keys:
            return cls(classes[0], classes[1], lower_is_positive, unit)
        codes = _numbered(np.concatenate(keys))
        positives, negatives = (
            replace(side, clusters=own)
            for side, own in zip(classes, np.split(codes, [len(keys[0])]), strict=True)
        )
        return cls(positives, negatives, lower_is_positive, unit, int(codes.max(initial=-1)) + 1)

    @property
    def classes(self) -> tuple[ClassScores, ClassScores]:
        return self.positives, self.negatives

    @kept
    def pooled(self) -> ClassScores:
        """The scores of both classes together."""
        pairs = zip(*((s.rows, s.counts, s.clusters) for s in self.classes), strict=True)
        columns: list[Any] = [None if a is None else np.concatenate([a, b]) for a, b in pairs]
        return ClassScores.of(*columns)

    @property
    def size(self) -> tuple[int, int]:
        """The numbers of positive and of negative cases."""
        return self.positives.total, self.negatives.total

    @property
    def observed(self) -> tuple[int, int]:
        """The positives and negatives that were observed: with weights, their rows."""
        return (len(self.positives.rows), len(self.negatives.rows)) if self.unit else self.size

    @property
    def extent(self) -> tuple[np.floating[Any], np.floating[Any]]:
        """The lowest and highest score."""
        ends = np.concatenate([side.ascending[[0, -1]] for side in self.classes if side.total])
        return ends.min(), ends.max()

    @property
    def is_probability(self) -> bool:
        return bool(not self.lower_is_positive and self.extent[0] >= 0 and self.extent[1] <= 1)

    @kept
    def fingerprint(self) -> bytes:
        """A hash of the scores, used to break exact ties without regard to names or order."""
        parts = (self.corners.scores + 0.0, self.corners.tp, self.corners.fp)
        scores = np.unique(self.negatives.ascending) + 0.0
        return hashlib.sha256(b"".join(part.tobytes() for part in (*parts, scores))).digest()

    def next_above(self, score: Any) -> Any:
        """The lowest score of either class above this one; infinity if there is none."""
        after = (
            (side.ascending, side.ascending.searchsorted(score, "right")) for side in self.classes
        )
        return min((s[at] for s, at in after if at < len(s)), default=type(score)(np.inf))

    def as_given(self, score: float) -> float:
        """Convert a score from the tally's direction to the model's, or back. Never gives -0.0."""
        return (-score if self.lower_is_positive else score) + 0.0

    def reversed(self) -> "Tally":
        """The same scores, read in the opposite direction."""
        first, second = (ClassScores.of(-s.rows, s.counts, s.clusters) for s in self.classes)
        return Tally(first, second, not self.lower_is_positive, self.unit, self.clusters)

    def few_distinct(self, most: int) -> Scores | None:
        """The distinct scores, highest first, or None if there are more than `most`."""
        found = []
        for side in self.classes:
            # A look at a few scores spares the search nearly always.
            some = side.ascending[:: 1 + len(side.ascending) // (4 * most)]
            if np.count_nonzero(some[1:] != some[:-1]) >= most:
                return None
            position = 0
            for _ in range(most + 1):
                if position < len(side.ascending):
                    found.append(side.ascending[position])
                    position = int(side.ascending.searchsorted(found[-1], "right"))
        distinct: NDArray[Any] = np.unique(found)
        return distinct[::-1] if len(distinct) <= most else None

    @kept
    def corners(self) -> Corners:
        positives, negatives = self.classes
        starts = np.flatnonzero(np.r_[True, positives.ascending[1:] != positives.ascending[:-1]])
        size = len(starts) + 1 + int(negatives.ascending[0] < positives.ascending[0])
        scores = np.empty(size, positives.ascending.dtype)
        tp, fp, fp_above = (np.empty(size, np.int64) for _ in range(3))
        scores[0], tp[0], fp[0], fp_above[0] = np.inf, 0, 0, 0
        # Flag-all is overwritten if the lowest positive score flags every case.
        scores[-1], tp[-1], fp[-1] = negatives.ascending[0], *self.size
        fp_above[-1] = negatives.total

        def fill(span: slice) -> None:
            falling = slice(len(starts) - span.start, len(starts) - span.stop, -1)
            scores[falling] = own = positives.ascending[starts[span]]
            tp[falling] = positives.total - positives.cases_before(starts[span])
            below, up_to = negatives.below_and_up_to(own)
            fp[falling], fp_above[falling] = negatives.total - below, negatives.total - up_to

        in_spans(fill, len(starts))
        return Corners(scores, tp, fp, fp_above)


def _numbered(keys: Integers) -> Integers:
    """Number the distinct keys 0, 1, 2... in ascending order, and return each key's number.

    Keys in a narrow range are numbered without a sort, which overwrites `keys`.
    """
    if not len(keys) or np.ptp(keys) > 4 * len(keys):
        places: Integers = np.unique(keys, return_inverse=True)[1]
    else:
        keys -= keys.min()
        places = taken(np.cumsum(np.bincount(keys) > 0) - 1, keys)
    return places
