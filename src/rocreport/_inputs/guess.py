"""Choosing the label and score columns when one reading is sensible, and refusing otherwise."""

from collections.abc import Collection, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import RocReportError, listing
from rocreport._inputs import names
from rocreport._inputs.labels import Labels, label_key
from rocreport._inputs.numbers import looks_numeric, read_scores
from rocreport._inputs.table import MISSING, Table, folded
from rocreport._settings import MOST_MODELS, check_limit

Columns = dict[int, NDArray[np.floating[Any]]]

# More unnamed candidates than this are likelier to be features than models.
_FEW = 6


def guess_label(table: Table, taken: Collection[int]) -> int:
    free = [column for column in range(len(table.columns)) if column not in taken]
    usual = [column for column in free if names.is_label_name(table.columns[column])]
    candidates = [column for column in usual if names.says_truth(table.columns[column])] or usual
    if not candidates:
        candidates = [
            column
            for column in free
            if not _is_output(table.columns[column])
            and len(_labels(table.sample(column))) <= 2
            and len(_labels(table.categories(column).values)) == 2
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
    free = [
        column
        for column, name in enumerate(table.columns)
        if column not in taken and not names.is_label_name(name)
    ]
    usual = [c for c in free if _is_output(table.columns[c]) and not _is_words(table.sample(c))]
    usual = [c for c in usual if names.words(table.columns[c])[-1] not in ("id", "date", "time")]
    check_limit(len(usual), 3 * MOST_MODELS, "score columns", "Choose some with --score.")
    found = dict(zip(usual, read_scores(table, usual), strict=True))
    graded = {column: scores for column, scores in found.items() if _is_graded(scores)}
    if not graded:
        others = other_numeric(table, [*taken, *usual])
        if len(others) <= _FEW:
            read = zip(others, read_scores(table, others), strict=True)
            graded = {column: scores for column, scores in read if _is_graded(scores)}
    # A column called "score" is asked for by its name, even if it holds only 0 and 1.
    graded = graded or {c: s for c, s in found.items() if names.says_score(table.columns[c])}
    if not graded:
        raise _no_scores(table, free, list(found))
    graded = {_unambiguous(table, column, "--score"): scores for column, scores in graded.items()}
    return _without_other_classes(table, graded, labels)


def other_numeric(table: Table, taken: Collection[int]) -> list[int]:
    """The numeric columns that are not in use and do not look like ids."""
    numeric = [
        column
        for column, name in enumerate(table.columns)
        if column not in taken
        and not names.is_bookkeeping(name)
        and _is_numeric(table.sample(column))
    ]
    serial = [c for c in numeric if all(cell.isdecimal() for cell in table.sample(c))]
    serial = [c for c in serial if len(set(table.sample(c))) == len(table.sample(c)) > 4]
    consecutive = [
        c for c in serial if np.ptp(np.array(table.sample(c), float)) < len(table.sample(c))
    ]
    # Whole numbers that never repeat are ids, unless nothing else could be the score.
    return [c for c in numeric if c not in serial] or [c for c in serial if c not in consecutive]


def overlooked(table: Table, taken: Collection[int]) -> list[tuple[int, str]]:
    """Unused columns that would change what the rows mean, each with the option that reads it."""
    found = []
    for column, name in enumerate(table.columns):
        if column in taken:
            continue
        values = {folded(cell) for cell in table.sample(column)}
        if folded(name) in names.COUNT_NAMES and _is_numeric(values) and values != {"1"}:
            found.append((column, "--count"))
        elif folded(name) in names.MODEL_NAMES or values <= names.ROLE_SPELLINGS.keys():
            option = "--model-column" if folded(name) in names.MODEL_NAMES else "--split"
            if (
                not _is_numeric(values - {"1", "2", "3"})
                and len(table.categories(column).values) > 1
            ):
                found.append((column, option))
    return found


def _is_output(name: str) -> bool:
    return names.says_score(name) or names.says_prediction(name)


def _labels(cells: Sequence[str]) -> set[str]:
    return {label_key(cell) for cell in set(cells)} - MISSING


def _is_numeric(cells: Collection[str]) -> bool:
    filled = [cell for cell in cells if cell.casefold() not in MISSING]
    return 2 * sum(map(looks_numeric, filled)) > len(filled)


def _is_words(cells: Sequence[str]) -> bool:
    return bool(_labels(cells)) and not any(map(looks_numeric, cells))


def _is_graded(scores: NDArray[np.floating[Any]]) -> bool:
    """Whether the scores are more than hard class predictions, such as 0 and 1."""
    if (np.abs(scores[:1000]) % 1 > 0).any():
        return True
    values = np.unique(scores[~np.isnan(scores)])
    return len(values) > 2 or not np.isin(values, (-1, 0, 1, 2)).all()


def _without_other_classes(table: Table, scores: Columns, labels: Labels) -> Columns:
    """Of columns that hold one model's probability for each class, keep the positive class's."""
    positive, negative = (
        {label_key(v) for v in side} for side in (labels.positive, labels.negative)
    )
    if positive <= {"1", "true", "yes"}:
        positive |= {"1", "true", "yes", "pos", "positive"}

    def is_for(column: int, classes: set[str]) -> bool:
        ending = "".join(names.words(table.columns[column]))
        return any(ending.endswith("".join(names.words(value)) or value) for value in classes)

    kept = dict(scores)
    families = [*combinations(scores, 2), *([tuple(scores)] if len(scores) > 2 else [])]
    for family in families:
        total = np.sum([scores[column][:1000] for column in family], axis=0)
        if np.any(np.abs(total - 1) > 0.006 * len(family)) or np.ptp(scores[family[0]][:1000]) == 0:
            continue
        mine = [c for c in family if is_for(c, positive) and not is_for(c, negative - {"-1"})]
        if len(mine) != 1:
            raise RocReportError(
                f"In {table.name}, {_named(table, family, ' and ')} add up to 1, so they are one "
                "model's probabilities. Name the positive class's with --score COLUMN."
            )
        kept = {c: s for c, s in kept.items() if c not in family or c == mine[0]}
    return kept


def _no_scores(table: Table, free: Sequence[int], hard: Sequence[int]) -> RocReportError:
    if hard:
        return RocReportError(
            f"In {table.name}, {_named(table, hard, ' and ')} holds predicted classes, not scores. "
            "An ROC curve needs the scores behind them (predict_proba or decision_function). To "
            f"report on the classes all the same, pass --score {table.columns[hard[0]]!r}."
        )
    numeric = [table.columns[column] for column in free if _is_numeric(table.sample(column))]
    found = f"Its numeric columns are {listing(numeric, 30)}" if numeric else "None is numeric"
    return RocReportError(
        f"Cannot tell which columns of {table.name} are scores. Name each with --score COLUMN. "
        f"{found}; its columns are {table.listed}."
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
