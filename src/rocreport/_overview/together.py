"""What the rules of several labels or classes do together, case by case."""

from collections.abc import Iterator, Sequence
from math import fsum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocreport._inputs.blocks import Block
from rocreport._inputs.design import NO_KEY
from rocreport._inputs.labels import NEGATIVE, POSITIVE
from rocreport._inputs.periods import later_than
from rocreport._record.overview import Confusion, Together
from rocreport._rule import rule_for
from rocreport._text.run import Run

Flags = NDArray[np.bool]


class Cases:
    """One dataset's rows, over which each member's labels and flags are added up in turn."""

    def __init__(self, dataset: str, rows: Block):
        size, self._dataset = len(rows.classes), dataset
        self._counts = np.ones(size, np.int64) if rows.counts is None else rows.counts
        self._weights = rows.values.get("weight", self._counts)
        self._members: list[str] = []
        self._rules = 0
        self._is_known: Flags = ~np.isnan(self._weights)
        self._is_known &= rows.values.get("cluster", self._counts) != NO_KEY
        self._alerts = np.zeros(size, np.int16)
        #: The index of a member that is positive, and of the one with the highest score.
        self._actual, self._top = np.full(size, -1, np.int16), np.zeros(size, np.int16)
        self._highest = np.full(size, -np.inf)

    def add(self, name: str, run: Run, model: str, rows: Block) -> None:
        scores, index = rows.scores[model], len(self._members)
        self._members.append(name)
        self._is_known &= np.isin(rows.classes, (NEGATIVE, POSITIVE)) & ~np.isnan(scores)
        if (day := run.options.outcomes_until) and "date" in rows.values:
            self._is_known &= ~later_than(rows.values["date"], day)
        if rule := run.lead_rule:
            self._alerts += rule_for(run, rule).predict(np.nan_to_num(scores))
            self._rules += 1
        self._actual[rows.classes == POSITIVE] = index
        scores = -scores if model in run.options.lower_is_positive else scores
        is_higher = scores > self._highest
        self._top[is_higher], self._highest[is_higher] = index, scores[is_higher]

    def of_labels(self) -> Iterator[Together]:
        if self._rules:
            yield from self._share("unlabelled_flagged", self._alerts > 0, self._actual < 0)

    def of_classes(self, is_complete: bool) -> Iterator[Together]:
        """It is not complete if some class could not be evaluated, whose score may be highest."""
        if self._rules:
            yield from self._share("no_class", self._alerts == 0, True)
            yield from self._share("several_classes", self._alerts > 1, True)
        if is_complete:
            yield from self._share("top_class_right", self._top == self._actual, True)

    def confusion(self) -> Iterator[Confusion]:
        """The cells of the table that have any case."""
        members, rows = self._members, np.flatnonzero(self._is_known)
        cells = self._actual[rows].astype(np.int64) * len(members) + self._top[rows]
        order = np.argsort(cells)
        found, starts = np.unique(cells[order], return_index=True)
        for cell, own in zip(found.tolist(), np.split(rows[order], starts[1:]), strict=False):
            actual, top = divmod(cell, len(members))
            sizes = int(self._counts[own].sum()), fsum(self._weights[own])
            yield Confusion(self._dataset, members[actual], members[top], *sizes)

    def _share(self, what: Any, part: Flags, among: Flags | bool) -> Iterator[Together]:
        whole = self._is_known & among
        if total := fsum(self._weights[whole]):
            cases, of = (int(self._counts[rows].sum()) for rows in (whole & part, whole))
            share = fsum(self._weights[whole & part]) / total
            yield Together(self._dataset, what, cases, of, share)


def rows_of(blocks: Sequence[Block], model: str) -> Block:
    return next(block for block in blocks if model in block.scores)
