"""Columns that hold one model's probability for each class, such as `proba_0` and `proba_1`."""

from collections.abc import Collection, Iterable
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import RocReportError, listing
from rocreport._inputs.guessing.names import words
from rocreport._inputs.labels import USUAL_PAIRS, Labels, label_key
from rocreport._inputs.table import SAMPLED_ROWS, Table

Columns = dict[int, NDArray[np.floating[Any]]]

_POSITIVE = {"1", "true", "yes", "pos", "positive"}
# Probabilities saved with two decimals are each off by up to 0.005.
_ROUNDING = 0.006


def without_other_classes(table: Table, scores: Columns, labels: Labels) -> Columns:
    """Of columns that add up to 1, keep the one that is named after the positive class."""
    stems: dict[tuple[str, ...], list[int]] = {}
    for column in scores:
        stems.setdefault(tuple(words(table.columns[column])[:-1]), []).append(column)
    families: list[Collection[int]] = [list(scores), *stems.values(), *combinations(scores, 2)]
    others: set[int] = set()
    for family in families:
        if len(family) > 1 and others.isdisjoint(family) and _add_up([scores[c] for c in family]):
            others |= set(family) - {_positive_column(table, family, labels)}
    return {column: values for column, values in scores.items() if column not in others}


def _add_up(columns: Iterable[NDArray[np.floating[Any]]]) -> bool:
    head = np.array([scores[:SAMPLED_ROWS] for scores in columns], np.float64)
    head = head[:, ~np.isnan(head).any(axis=0)]
    if not head.size or head.min() < 0 or head.max() > 100 or not np.ptp(head, axis=1).any():
        return False
    totals = head.sum(axis=0)
    return any((np.abs(totals / whole - 1) <= _ROUNDING * len(head)).all() for whole in (1, 100))


def _positive_column(table: Table, family: Collection[int], labels: Labels) -> int:
    def named_after(classes: Collection[str]) -> list[int]:
        endings = [words(value) for value in classes]
        names = {column: words(table.columns[column]) for column in family}
        return [c for c in family if any(end and names[c][-len(end) :] == end for end in endings)]

    positive = {label_key(value) for value in labels.positive}
    if any(positive == {yes} and labels.keys <= {yes, no} for yes, no in USUAL_PAIRS):
        mine = named_after(_POSITIVE)
    else:
        # With the labels 1 and 2, proba_0 shows that proba_1 is the second class's.
        theirs = named_after(labels.keys - positive)
        mine = [column for column in named_after(positive) if theirs and column not in theirs]
    if len(mine) != 1:
        raise RocReportError(
            f"In {table.name}, {listing([table.columns[column] for column in family])} add up to "
            "1, so they are one model's probabilities. Name the positive class's with --score."
        )
    return mine[0]
