"""One model's scores for the cases of one class, with what else is known of each case."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Cases:
    """One model's scores for the positives or for the negatives.

    `groups` has each row's code in each subgroup column. With sampling weights, `counts` has the
    weights as whole numbers: a row's weight is its count times `unit`.
    """

    scores: NDArray[np.floating[Any]]
    counts: NDArray[np.int64] | None
    groups: tuple[NDArray[np.uint8], ...]
    unit: Fraction | None
    #: Each case's number for the further roles that its table has, such as "cluster".
    values: dict[str, NDArray[Any]]
    #: For positives with amounts, which include their weights: the amount that 1 stands for.
    worth: Fraction | None = None

    @property
    def clusters(self) -> NDArray[np.int64] | None:
        return self.values.get("cluster")

    @property
    def periods(self) -> NDArray[np.integer[Any]] | None:
        """Each case's period, as an index into its dataset's `periods`."""
        return self.values.get("date")

    @property
    def grades(self) -> NDArray[np.integer[Any]] | None:
        return self.values.get("grade")

    def take(self, rows: NDArray[np.intp]) -> Self:
        return self._with_columns(lambda own: own.take(rows), self)

    def joined(self, other: Self) -> Self:
        return self._with_columns(lambda own, theirs: np.concatenate([own, theirs]), self, other)

    def _with_columns(self, change: Callable[..., Any], *sources: Self) -> Self:
        """Return these cases with `change` applied to each array of per-row values."""
        return replace(
            self,
            scores=change(*(source.scores for source in sources)),
            counts=None if self.counts is None else change(*(s.counts for s in sources)),
            groups=tuple(change(*own) for own in zip(*(s.groups for s in sources), strict=True)),
            values={role: change(*(s.values[role] for s in sources)) for role in self.values},
        )


def rows_in(classes: Iterable[Cases]) -> int:
    return sum(len(cases.scores) for cases in classes)
