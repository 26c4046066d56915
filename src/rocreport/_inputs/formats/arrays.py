"""Labels and scores as scikit-learn has them: `(y, p)`, or `(y, {name: p})`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import RocReportError
from rocreport._inputs.contents import is_whole, labels_in
from rocreport._inputs.formats.cells import as_array
from rocreport._inputs.formats.memory import MemoryTable, columns_of, frame_table, is_spark
from rocreport._inputs.numbers import read_scores
from rocreport._options.declared import Options

#: The name of a model that is given as a bare array.
MODEL = "model"


class Pair(NamedTuple):
    """Labels and scores given as arrays. `others` has further columns, keyed by their option."""

    labels: Any
    scores: Any
    others: Mapping[str, Any] = {}


def is_pair(data: Any) -> bool:
    """Whether this is labels and scores, rather than two paths or tables."""
    return isinstance(data, list | tuple) and len(data) == 2 and is_column(data[0])


def is_column(data: Any) -> bool:
    return not (is_table(data) or isinstance(data, str | bytes)) and hasattr(data, "__len__")


def is_table(data: Any) -> bool:
    return isinstance(data, Mapping) or _is_frame(data)


def _is_frame(data: Any) -> bool:
    # Ask the type first, because a Spark Connect frame answers to any attribute name.
    if is_spark(data) or any(hasattr(type(data), name) for name in ("columns", "column_names")):
        return True
    return bool(getattr(getattr(data, "dtype", None), "names", None))


def pair_table(pair: Pair, name: str, options: Options) -> tuple[MemoryTable, Options]:
    """Return the arrays as a table, and options that name its columns so that none is guessed."""
    models = _by_model(pair.scores)
    if _width(pair.labels) > 1 or any(_width(scores) > 2 for scores in models.values()):
        raise RocReportError(
            "The arrays have a column for each of several labels or classes. For an overview of "
            "them all, call rocreport.evaluate_each. For one alone, pass its labels and its column "
            "of scores, such as proba[:, 2]."
        )
    label = options.label or "label"
    while label in models:
        label += "_"
    if any(_is_matrix(scores) for scores in models.values()):
        classes = frame_table({label: pair.labels}, name).categories(0).values
        if not labels_in(classes) <= {"0", "1", "true", "false"}:
            raise RocReportError(
                "With labels other than 0 and 1, the columns of predict_proba are in the order of "
                "classes_. Pass the positive class's column alone, such as proba[:, 1]."
            )
    models = {model: _positive_class(scores, options.positive) for model, scores in models.items()}
    table = frame_table({label: pair.labels, **models, **pair.others}, name)
    if len(models) == 1 and not is_whole(table.sample(0)) and is_whole(table.sample(1)):
        raise RocReportError(
            "The labels come first, and then the scores: evaluate(y, scores, ...)."
        )
    return table, replace(options, label=label, score=options.score or tuple(models))


def score_array(scores: Any, model: str, positive: Sequence[str]) -> NDArray[np.floating[Any]]:
    """Return one model's scores, read as `evaluate` reads them."""
    if not is_column(scores) and not (is_table(scores) and model in (models := _by_model(scores))):
        raise RocReportError(
            f"Pass the scores of {model!r} as an array, or as a column of that name."
        )
    own = _positive_class(scores if is_column(scores) else models[model], positive)
    table = frame_table({model: own}, "the scores")
    [values] = read_scores(table, [0], positive)
    if (missing := np.isnan(values)).any():
        raise RocReportError(f"{table.at(int(missing.argmax()), 0)}: the score is missing.")
    return values


def _by_model(scores: Any) -> dict[str, Any]:
    if isinstance(scores, Mapping):
        return {str(model): column for model, column in scores.items()}
    if is_spark(scores):
        raise RocReportError("Pass a Spark frame by itself, with the labels as one of its columns.")
    if _is_frame(scores):
        return {str(model): column for model, column in columns_of(scores)}
    return {MODEL: scores}


def _width(array: Any) -> int:
    """The number of values in each row of an array, or of a list of lists."""
    if is_spark(array):
        return 1
    if isinstance(array, list | tuple) and array and isinstance(array[0], list | np.ndarray):
        return int(np.asarray(array[0], object).size)
    return prod(tuple(getattr(array, "shape", ()))[1:])


def _is_matrix(scores: Any) -> bool:
    return not is_spark(scores) and tuple(getattr(scores, "shape", ()))[1:] == (2,)


def _positive_class(scores: Any, positive: Sequence[str]) -> Any:
    if not _is_matrix(scores):
        return scores
    both, keys = as_array(scores), labels_in(positive) or {"1"}
    if not (keys <= {"1", "true"} or keys <= {"0", "false"}):
        raise RocReportError("Pass the positive class's column alone, such as proba[:, 1].")
    if both.dtype.kind != "f" or (np.abs(both.sum(axis=1) - 1) > 0.02).any():
        raise RocReportError(
            "The two columns of scores do not add up to 1, so they are not from predict_proba. For "
            "two models pass {'a': first, 'b': second}; for logits, the second minus the first."
        )
    return both[:, 1 if keys <= {"1", "true"} else 0]
