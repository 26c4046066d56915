"""Stopping a run whose chosen scores do not behave as a model's scores do."""

from collections.abc import Sequence

import numpy as np

from rocreport._errors import Message, Opt, listing
from rocreport._inputs import names
from rocreport._inputs.ambiguous import AmbiguousError, several
from rocreport._inputs.columns.reading.predicted import (
    NEARLY,
    predicted_classes,
)
from rocreport._inputs.columns.reading.schema import Score, Values, columns_in, score_name
from rocreport._inputs.columns.scales import (
    Numbers,
    is_share,
    ranking,
    spread,
)
from rocreport._inputs.columns.stopping.confidence import check_confidence
from rocreport._inputs.columns.stopping.cutoffs import FEWEST_ROWS
from rocreport._inputs.labels import NEGATIVE, POSITIVE
from rocreport._inputs.table import SAMPLED_ROWS, Table
from rocreport._options.declared import Options
from rocreport._options.sizes import MOST_MODELS, check_limit


def check_scores(
    values: Values,
    free: Sequence[int],
    named: dict[str, int],
    models: Sequence[Score],
    options: Options,
) -> list[Message]:
    """Stop if a score is a confidence or a feature, or has a code for missing values.

    Return the hints that are too weak to stop for.
    """
    scores, hints = values.scores(columns_in(models)), []
    if "predicted" not in named:
        for column in (column for column, terms in models if not terms):
            hints += _check_codes(values.table, column, scores[column], models, options)
            hints += check_confidence(values, column, scores, free, options)
        if not options.score:
            _check_not_features(values, scores, free)
            _check_not_quantity(values.table, [*scores])
    return hints


def _check_codes(
    table: Table, column: int, scores: Numbers, models: Sequence[Score], options: Options
) -> list[Message]:
    """Stop if probabilities are mixed with a code such as -999. Hint if the user named them."""
    for part in (scores[:SAMPLED_ROWS], scores):
        codes = np.unique(part[outside := (part < 0) | (part > 1)])
        if len(codes) > 2 or (codes % 1).any():
            return []
    if not len(codes) or len(np.unique(spread(scores[~outside]))) < FEWEST_ROWS:
        return []
    text = Message(
        f"{table.at(int(outside.argmax()), column)}: {scores[outside][0]:g} looks like a code for "
        "a missing score, as the other scores are from 0 to 1. If it is, empty those cells and "
        "pass ",
        Opt("drop_missing", True),
    )
    if options.score:
        return [text]
    every = several("score", [score_name(table, score) for score in models])
    raise AmbiguousError(Message(text, "."), ("If it is a score like the others", [every]))


def _check_not_quantity(table: Table, scores: Sequence[int]) -> None:
    """Stop if the only column that could be a score is named like an amount or a duration."""
    if len(scores) == 1 and names.says_quantity(name := table.columns[scores[0]]):
        raise AmbiguousError(
            f"{table.name} seems to have no scores: {name!r} is named like an amount or a "
            "duration, not like a model's output. Save the model's scores in a column "
            "of their own.",
            (f"To use {name!r} as the score all the same", [Opt("score", name)]),
        )


def _check_not_features(values: Values, scores: dict[int, Numbers], free: Sequence[int]) -> None:
    """Stop if the table has a predicted class that none of the supposed scores explains."""
    table, models = values.table, [values.table.columns[c] for c in scores]
    if all(map(is_share, scores.values())) and all(map(names.says_output, models)):
        return
    for column in (c for c in free if names.says_prediction(table.columns[c])):
        name, classes = table.columns[column], predicted_classes(table, column, values.labels)
        if classes is None or POSITIVE not in classes or NEGATIVE not in classes:
            continue
        fits = (ranking(own, classes == POSITIVE) for own in scores.values())
        if all(1 - NEARLY < fit < NEARLY for fit in fits):
            raise AmbiguousError(
                f"In {table.name}, {name!r} is a predicted class, and no score explains it, so "
                f"{listing(models)} may be features. An ROC curve needs the scores behind it "
                "(predict_proba).",
                ("To report on the classes", [Opt("score", name)]),
                (f"If {listing(models)} holds scores all the same", [several("score", models)]),
            )


def check_models(table: Table, named: dict[str, int], models: dict[str, Score]) -> None:
    check_limit(len(models), MOST_MODELS, "models", Message("Choose some with ", Opt("score"), "."))
    for option in ("model_column", "predicted"):
        if option in named and len(models) > 1:
            columns = [score_name(table, score) for score in models.values()]
            raise AmbiguousError(
                Message(
                    "With ",
                    Opt(option),
                    f", one column of {table.name} holds every score, and it could be "
                    f"{listing(columns)}.",
                ),
                *((f"If it is {name!r}", [Opt("score", name)]) for name in columns[:8]),
            )
