"""Choosing the label and score columns when one reading is sensible, and refusing otherwise."""

import re
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import COLUMN, Message, Opt, RocReportError, listing
from rocreport._inputs.guessing import names
from rocreport._inputs.guessing.cells import (
    could_be_classes,
    is_numeric,
    is_serial,
    is_vector,
    is_whole,
    is_words,
    labels_in,
)
from rocreport._inputs.guessing.predicted import without_features
from rocreport._inputs.guessing.probabilities import Columns, one_for_each_model, retells
from rocreport._inputs.guessing.scales import is_share, ranking
from rocreport._inputs.guessing.vectors import listed_classes, read_outputs
from rocreport._inputs.labels import POSITIVE, Labels
from rocreport._inputs.numbers import looks_numeric, loose_number
from rocreport._inputs.table import SAMPLED_ROWS, Table, folded
from rocreport._options.limits import MOST_MODELS, check_limit

# More unnamed candidates than this are likelier to be features than models.
_FEW = 6
# As Keras and PyTorch print one number: [0.31] or tensor(0.31).
_WRAPPED = re.compile(r"\w*[\[(]+\s*-?\d*\.\d[\de-]*[\])]+(,.*)?|tensor\(.*")


def guess_label(table: Table, taken: Collection[int]) -> int:
    free = [column for column in table.distinct() if column not in taken]
    if any(is_vector(table.sample(c)) and not listed_classes(table, c) for c in table.distinct()):
        free = [column for column in free if not listed_classes(table, column)]
    usual = [column for column in free if names.is_label_name(table.columns[column])]
    # SAS numbers its rows in a column called Obs.
    usual = [column for column in usual if not is_serial(table.sample(column))] or usual
    candidates = [column for column in usual if names.says_truth(table.columns[column])] or usual
    if not candidates:
        candidates = [
            column
            for column in free
            if not names.says_output(table.columns[column])
            and len(labels_in(table.sample(column))) <= 3
            and could_be_classes(labels_in(table.categories(column).values))
        ]
    if len(candidates) != 1:
        could_be = f" It could be {_named(table, candidates, ' or ')}." if candidates else ""
        raise RocReportError(
            f"Cannot tell which column of {table.name} is the true class.{could_be} Name it with ",
            Opt("label", COLUMN),
            f". The columns are {table.listed}.",
        )
    return _unambiguous(table, candidates[0], "label")


def guess_scores(table: Table, taken: Collection[int], labels: Labels) -> Columns:
    """The columns with a score's usual name; failing those, the few other numeric ones."""
    left = {c: table.columns[c] for c in table.distinct() if c not in taken}
    free = [c for c, n in left.items() if not (names.is_label_name(n) or names.is_never_a_model(n))]
    outputs = [column for column in free if names.says_output(left[column])]
    usual = [c for c in outputs if is_vector(table.sample(c)) or not is_words(table.sample(c))]
    check_limit(
        len(usual),
        3 * MOST_MODELS,
        "score columns",
        Message("Choose some with ", Opt("score"), "."),
    )
    candidates = read_outputs(table, usual, labels)
    graded = {column: s for column, s in candidates.items() if _is_graded(s, labels)}
    if not (is_named := bool(graded)):
        # Beside scores in brackets that cannot be read, other numbers are features.
        read_outputs(
            table, [c for c in outputs if table.sample(c)[0].startswith(("[", "{"))], labels
        )
        others = [column for column in other_numeric(table, [*taken, *usual]) if column in free]
        others = [column for column in others if not names.says_weight(left[column])]
        if len(others) <= _FEW:
            graded = {
                c: s
                for c, s in read_outputs(table, others, labels).items()
                if _is_graded(s, labels)
            }
            # A tuning parameter has one value throughout.
            graded = {c: s for c, s in graded.items() if (s != s[0]).any()} or graded
    if graded:
        graded = without_features(table, graded, left, labels, is_named)
    # A column called "score" is asked for by its name, even if it holds only 0 and 1.
    graded = graded or {c: s for c, s in candidates.items() if names.says_score(left[c])}
    if not graded:
        # If a column is named like a score, or has some, the error is about its first stray value.
        partly = [c for c in free if any(map(_has_decimals, table.sample(c)[:10]))]
        mixed = [c for c in partly if not is_numeric(table.sample(c))]
        read_outputs(table, [c for c in free if names.says_score(left[c])] + mixed, labels)
        raise _no_scores(table, free, list(candidates))
    graded = {_unambiguous(table, column, "score"): scores for column, scores in graded.items()}
    return one_for_each_model(table, graded, labels)


def _has_decimals(cell: str) -> bool:
    return looks_numeric(cell) and not is_whole([cell])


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


def unused_scores(
    table: Table, taken: Collection[int], scores: Columns, labels: Labels
) -> list[str]:
    """Note the unused columns that hold numbers, and return those that may well be models."""
    numeric, notes, models = other_numeric(table, taken), [], []
    truth = labels.classes[:SAMPLED_ROWS] == POSITIVE
    rival = max(0.6, min(ranking(s[:SAMPLED_ROWS], truth) for s in scores.values()) - 0.05)
    for column in (c for c in table.distinct() if c not in taken):
        name, cells = table.columns[column], table.sample(column)
        if column in numeric:
            notes.append(repr(name[:80]))
            values = np.array([loose_number(cell) for cell in cells])
            is_fine = len(set(cells)) > min(_FEW * 3, len(cells) / 2) and not is_whole(cells)
            if (
                is_fine
                and not names.says_weight(name)
                and (is_share(values) or ranking(values, truth) >= rival)
            ):
                models += [] if any(retells(values, own) for own in scores.values()) else [name]
        elif name and not labels_in(cells):
            notes.append(f"{name[:80]!r} (no values in its first rows)")
        elif name and any(map(_WRAPPED.fullmatch, cells[:10])):
            notes.append(f"{name[:80]!r} (numbers in brackets)")
            models.append(name)
    if notes:
        more = f" and {len(notes) - 6:,} more" if len(notes) > 6 else ""
        table.notes.append(f"not used: {', '.join(notes[:6])}{more}")
    return models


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
            f"In {table.name}, {_named(table, hard, ' and ')} holds predicted classes, not "
            "scores. An ROC curve needs the scores behind them (predict_proba or "
            "decision_function). To report on the classes all the same, pass ",
            Opt("score", table.columns[hard[0]]),
            ".",
        )
    numeric = [
        table.columns[column]
        for column in free
        if is_numeric(table.sample(column)) and not is_serial(table.sample(column))
    ]
    found = f"They could be {listing(numeric, 30)}." if numeric else "No unused column is numeric."
    return RocReportError(
        f"Cannot tell which columns of {table.name} are scores. {found} Name each with ",
        Opt("score", COLUMN),
        f". The columns are {table.listed}.",
    )


def _named(table: Table, columns: Sequence[int], joiner: str) -> str:
    return joiner.join(repr(table.columns[column]) for column in columns[:8])


def _unambiguous(table: Table, column: int, option: str) -> int:
    name = table.columns[column]
    if sum(folded(table.columns[other]) == folded(name) for other in table.distinct()) > 1:
        raise RocReportError(
            f"{table.name} has more than one column named {name!r}, so ",
            Opt(option),
            " is ambiguous. Rename or remove all but one.",
        )
    return column
