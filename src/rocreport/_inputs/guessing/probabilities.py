"""Columns that hold one model's output for each class, such as `proba_0` and `proba_1`."""

from collections.abc import Collection, Iterable, Iterator
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import Message, Opt, RocReportError, listing
from rocreport._inputs.guessing import names
from rocreport._inputs.guessing.cells import is_vector
from rocreport._inputs.guessing.doubts import Doubt
from rocreport._inputs.guessing.scales import Flags, Numbers, correlation, is_share, ranking, rise
from rocreport._inputs.labels import POSITIVE, Labels, label_key
from rocreport._inputs.table import SAMPLED_ROWS, Table

Columns = dict[int, NDArray[np.floating[Any]]]

_POSITIVE, _NEGATIVE = (
    {"1", "true", "yes", "pos", "positive"},
    {"0", "false", "no", "neg", "negative"},
)
# Probabilities saved with two decimals are each off by up to 0.005.
_ROUNDING = 0.006


def one_for_each_model(table: Table, scores: Columns, labels: Labels) -> Columns:
    """Of columns that add up to 1, keep the one that is named after the positive class.

    What merely retells a model's probabilities goes too: a copy, the greater of the two, logits.
    """
    stems = _stems(table, scores)
    families: list[Collection[int]] = [list(scores), *stems, *combinations(scores, 2)]
    kept, others = [], set[int]()
    for family in families:
        is_new = others.isdisjoint(family) and len(family) > 1
        if is_new and _add_up([scores[c] for c in family]):
            kept.append(_positive_column(table, family, labels))
            others |= set(family) - {kept[-1]}
    vectors = [c for c in scores if is_vector(table.sample(c)) and is_share(scores[c])]
    for column in (*kept, *vectors):
        if column not in others:
            others |= {
                c for c in scores if c not in (column, *kept) and retells(scores[c], scores[column])
            }
    return {column: values for column, values in scores.items() if column not in others}


def retells(other: NDArray[Any], scores: NDArray[Any]) -> bool:
    """Whether a column ranks the first rows as the scores do, or as their confidence does."""
    size = min(len(other), SAMPLED_ROWS)
    own, theirs = scores[:size].astype(float), other[:size].astype(float)
    for key in (own, -own, np.abs(own - 0.5).round(9)):
        rising = theirs[np.lexsort((theirs, key))]
        if not (np.diff(rising) < -1e-6).any() and np.nanmax(rising, initial=-np.inf) > rising[0]:
            return True
    return False


def class_pairs(table: Table, scores: Columns, labels: Labels) -> dict[int, int]:
    """Logits that are named after the two classes: each positive column with its negative one."""
    pairs = {}
    for family in (stem for stem in _stems(table, scores) if len(stem) == 2):
        mine, theirs = (_named_after(table, family, labels, side) for side in (True, False))
        is_pair = len(mine) == len(theirs) == 1 and mine != theirs
        if is_pair and names.says_logit(table.columns[mine[0]]):
            pairs[mine[0]] = theirs[0]
    return pairs


def doubts_of_pairs(table: Table, scores: Columns, labels: Labels) -> Iterator[Doubt]:
    """Two columns such as `out_0` and `out_1` that do not act as two models would."""
    for family in _stems(table, scores):
        if len(pair := _could_be_pair(table, family, labels)) != 2:
            continue
        truth = labels.classes == POSITIVE
        high, low = sorted(pair, key=lambda column: -ranking(scores[column], truth))
        if _are_opposed(scores[high], scores[low], truth):
            # Names that tell the positive class are believed, lest the advice flatter the model.
            is_named = _named_after(table, pair, labels, True) == [low]
            a, b = (table.columns[c] for c in ((low, high) if is_named else (high, low)))
            yield Doubt(
                Message(
                    f"Columns {a!r} and {b!r} may be one model's outputs for the two classes. If "
                    "so, add ",
                    Opt("score", f"{a} - {b}"),
                    ", with the positive class's first; if they are two models, ",
                    Opt("score", [a, b]),
                ),
                "sure",
            )


def _could_be_pair(table: Table, family: Collection[int], labels: Labels) -> Collection[int]:
    """Of columns with one stem, the two that are numbered from 0, or named as classes or logits."""
    endings = {c: "".join(names.words(table.columns[c])[-1:]) for c in family}
    numbered = [c for c in family if endings[c].isdecimal()]
    if sorted(endings[c] for c in numbered) == ["0", "1"]:
        return numbered
    named = {c for side in (True, False) for c in _named_after(table, family, labels, side)}
    if len(named) == len(family) == 2:
        return family
    return [c for c in family if names.says_logit(table.columns[c])]


def _are_opposed(high: Numbers, low: Numbers, truth: Flags) -> bool:
    """Models rank cases the same way, and one model's outputs in opposite ways.

    An offset that the two outputs share can hide this, but not from their difference.
    """
    with np.errstate(over="ignore"):
        difference = high - low
    better, worse = ranking(high, truth), ranking(low, truth)
    is_better = ranking(difference, truth) > max(better, 1 - worse) + 0.02
    are_opposite = better > 0.5 and rise(low, truth) < -2
    return correlation(high, low) < -0.5 or (
        rise(difference, truth) > 2 and (is_better or are_opposite)
    )


def _stems(table: Table, columns: Iterable[int]) -> list[list[int]]:
    stems: dict[tuple[str, ...], list[int]] = {}
    for column in columns:
        stems.setdefault(tuple(names.words(table.columns[column])[:-1]), []).append(column)
    return list(stems.values())


def _add_up(columns: Iterable[NDArray[np.floating[Any]]]) -> bool:
    head = np.array([scores[:SAMPLED_ROWS] for scores in columns], np.float64)
    head = head[:, ~np.isnan(head).any(axis=0)]
    if not head.size or head.min() < 0 or head.max() > 100 or not np.ptp(head, axis=1).any():
        return False
    totals = head.sum(axis=0)
    return any((np.abs(totals / whole - 1) <= _ROUNDING * len(head)).all() for whole in (1, 100))


def _named_after(
    table: Table, family: Collection[int], labels: Labels, positive: bool
) -> list[int]:
    """The columns whose names are those of one class, or else end in them."""
    own = {label_key(value) for value in labels.positive}
    classes = own if positive else labels.keys - own
    if exact := [column for column in family if label_key(table.columns[column]) in classes]:
        return exact
    if labels.is_usual:
        classes = _POSITIVE if positive else _NEGATIVE
    endings = [names.words(value) for value in classes]
    spelled = {column: names.words(table.columns[column]) for column in family}
    return [c for c in family if any(end and spelled[c][-len(end) :] == end for end in endings)]


def _positive_column(table: Table, family: Collection[int], labels: Labels) -> int:
    mine, theirs = (_named_after(table, family, labels, side) for side in (True, False))
    # With the labels 1 and 2, proba_0 shows that proba_1 is the second class's.
    if not labels.is_usual:
        mine = [column for column in mine if theirs and column not in theirs]
    if len(mine) != 1:
        raise RocReportError(
            f"In {table.name}, {listing([table.columns[column] for column in family])} add up to "
            "1, so they are one model's probabilities. Name the positive class's with ",
            Opt("score"),
            ".",
        )
    return mine[0]
