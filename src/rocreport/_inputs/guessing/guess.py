"""Choosing the label and score columns when one reading is sensible, and refusing otherwise."""

import re
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import RocReportError, listing
from rocreport._inputs.guessing import names
from rocreport._inputs.guessing.cells import (
    could_be_classes,
    is_numeric,
    is_serial,
    is_whole,
    is_words,
    labels_in,
)
from rocreport._inputs.guessing.probabilities import Columns, without_other_classes
from rocreport._inputs.labels import NEGATIVE, POSITIVE, Labels
from rocreport._inputs.numbers import read_scores
from rocreport._inputs.table import Table, folded
from rocreport._options.limits import MOST_MODELS, check_limit

# More unnamed candidates than this are likelier to be features than models.
_FEW = 6
# With fewer rows than this, a good model may well make no mistake.
_BEYOND_LUCK = 20
# As Keras and PyTorch print one number: [0.31] or tensor(0.31).
_WRAPPED = re.compile(r"[\[(]\s*-?\d*\.\d")


def guess_label(table: Table, taken: Collection[int]) -> int:
    free = [column for column in range(len(table.columns)) if column not in taken]
    usual = [column for column in free if names.is_label_name(table.columns[column])]
    # SAS numbers its rows in a column called Obs.
    usual = [column for column in usual if not is_serial(table.sample(column))] or usual
    candidates = [column for column in usual if names.says_truth(table.columns[column])] or usual
    if not candidates:
        candidates = [
            column
            for column in free
            if not _is_output(table.columns[column])
            and len(labels_in(table.sample(column))) <= 3
            and could_be_classes(labels_in(table.categories(column).values))
        ]
    if len(candidates) != 1:
        could_be = f" It could be {_named(table, candidates, ' or ')}." if candidates else ""
        raise RocReportError(
            f"Cannot tell which column of {table.name} is the true class.{could_be} Name it with "
            f"--label COLUMN. The columns are {table.listed}."
        )
    return _unambiguous(table, candidates[0], "--label")


def guess_scores(table: Table, taken: Collection[int], labels: Labels) -> Columns:
    """The columns with a score's usual name; failing those, the few other numeric ones."""
    left = {column: name for column, name in enumerate(table.columns) if column not in taken}
    free = [c for c, n in left.items() if not (names.is_label_name(n) or names.is_never_a_model(n))]
    usual = [c for c in free if _is_output(table.columns[c]) and not is_words(table.sample(c))]
    check_limit(len(usual), 3 * MOST_MODELS, "score columns", "Choose some with --score.")
    found = dict(zip(usual, read_scores(table, usual), strict=True))
    graded = {column: scores for column, scores in found.items() if _is_graded(scores, labels)}
    if not graded:
        others = [column for column in other_numeric(table, [*taken, *usual]) if column in free]
        if len(others) <= _FEW:
            read = zip(others, read_scores(table, others), strict=True)
            graded = {column: scores for column, scores in read if _is_graded(scores, labels)}
    # A column called "score" is asked for by its name, even if it holds only 0 and 1.
    graded = graded or {c: s for c, s in found.items() if names.says_score(table.columns[c])}
    if not graded:
        # If a column is named like a score, the error is about its first value that is none.
        read_scores(table, [c for c in free if names.says_score(table.columns[c])])
        raise _no_scores(table, free, list(found))
    graded = {_unambiguous(table, column, "--score"): scores for column, scores in graded.items()}
    return without_other_classes(table, graded, labels)


def other_numeric(table: Table, taken: Collection[int]) -> list[int]:
    """The numeric columns that are not in use and do not look like ids."""
    samples = {c: table.sample(c) for c in range(len(table.columns)) if c not in taken}
    numeric = [
        column
        for column, cells in samples.items()
        if is_numeric(cells) and not (names.says_id(table.columns[column]) and is_whole(cells))
    ]
    # Whole numbers that never repeat are ids, unless they have gaps and nothing else is a score.
    return [c for c in numeric if not is_serial(samples[c])] or [
        c for c in numeric if np.ptp(np.array(samples[c], float)) >= len(samples[c])
    ]


def unused_scores(table: Table, taken: Collection[int]) -> list[str]:
    """The names of unused columns that a user might have meant as models, with any hindrance."""
    numeric = other_numeric(table, taken)
    found = []
    for column, name in enumerate(table.columns):
        if column in numeric:
            found.append(repr(name[:80]))
        elif name and column not in taken:
            if not labels_in(table.sample(column)):
                found.append(f"{name[:80]!r} (no values in its first rows)")
            elif any(map(_WRAPPED.search, table.sample(column)[:10])):
                found.append(f"{name[:80]!r} (numbers in brackets)")
    return found


def check_not_predicted(
    table: Table, label: int, taken: Collection[int], labels: Labels, scores: Columns
) -> None:
    """Refuse a guessed label that a score reproduces, if another column could be the truth."""
    if names.says_truth(table.columns[label]) or len(labels.classes) < _BEYOND_LUCK:
        return
    free = (c for c, name in enumerate(table.columns) if c not in taken and not _is_output(name))
    others = [column for column in free if len(labels_in(table.sample(column))) == 2]
    for column, values in scores.items() if others else ():
        high, low = (values[labels.classes == side] for side in (POSITIVE, NEGATIVE))
        if len(high) and len(low) and high.min() > low.max():
            raise RocReportError(
                f"In {table.name}, {table.columns[label]!r} follows exactly from "
                f"{table.columns[column]!r}, so it may be the predicted class, and the true one "
                f"{_named(table, others, ' or ')}. Name the true class with --label COLUMN."
            )


def _is_output(name: str) -> bool:
    return names.says_score(name) or names.says_prediction(name)


def _is_graded(scores: NDArray[np.floating[Any]], labels: Labels) -> bool:
    """Whether the scores are more than hard class predictions, such as 0 and 1."""
    if (np.abs(scores[:1000]) % 1 > 0).any():
        return True
    values = np.unique(scores[~np.isnan(scores)])
    if len(values) <= len(labels.keys) and labels_in(list(map(str, values))) <= labels.keys:
        return False
    return len(values) > 2 or not np.isin(values, (-1, 0, 1, 2)).all()


def _no_scores(table: Table, free: Sequence[int], hard: Sequence[int]) -> RocReportError:
    if hard:
        return RocReportError(
            f"In {table.name}, {_named(table, hard, ' and ')} holds predicted classes, not scores. "
            "An ROC curve needs the scores behind them (predict_proba or decision_function). To "
            f"report on the classes all the same, pass --score {table.columns[hard[0]]!r}."
        )
    numeric = [table.columns[column] for column in free if is_numeric(table.sample(column))]
    found = f"They could be {listing(numeric, 30)}." if numeric else "No unused column is numeric."
    return RocReportError(
        f"Cannot tell which columns of {table.name} are scores. {found} Name each with --score "
        f"COLUMN. The columns are {table.listed}."
    )


def _named(table: Table, columns: Sequence[int], joiner: str) -> str:
    return joiner.join(repr(table.columns[column]) for column in columns[:8])


def _unambiguous(table: Table, column: int, option: str) -> int:
    name = table.columns[column]
    if sum(folded(other) == folded(name) for other in table.columns) > 1:
        raise RocReportError(
            f"{table.name} has more than one column named {name!r}, so {option} is ambiguous. "
            "Rename or remove all but one."
        )
    return column
