"""Several labels or classes as scikit-learn has them: arrays with a column for each."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from rocreport._errors import RocReportError, listing
from rocreport._inputs.contents import is_numeric
from rocreport._inputs.formats.arrays import MODEL, Pair, is_table
from rocreport._inputs.formats.cells import as_array, cell_text
from rocreport._inputs.formats.memory import columns_of, frame_table
from rocreport._inputs.pairing import Layout, classes_in, key_of
from rocreport._inputs.table import Column, Table
from rocreport._options.sizes import MOST_MEMBERS, check_limit

_CLASS = "true class"


class Matrix(NamedTuple):
    """An array's columns, with their `names` if they have any."""

    columns: list[Any]
    names: list[str] | None

    @classmethod
    def of(cls, data: Any) -> "Matrix":
        if is_table(data):
            names, columns = zip(*columns_of(data), strict=True)
            is_named = [*names] != [*range(len(names))]
            return cls([*columns], [*map(cell_text, names)] if is_named else None)
        try:
            is_plain = isinstance(data, list | tuple)
            array = (
                np.asarray(data) if is_plain else as_array(getattr(data, "toarray", lambda: data)())
            )
        except ValueError as error:
            raise RocReportError(
                "The rows or arrays differ in length. Give a 0 or 1, and a score, for every case "
                "and label. If predict_proba gave one column for a label, its training data had "
                "only one class."
            ) from error
        if array.ndim == 3 and array.shape[2] == 2:
            array = array[:, :, 1].T
        if array.ndim != 2:
            raise RocReportError(
                f"The scores have the shape {array.shape}. Give a column for each label or class, "
                "or the list that predict_proba returns for several labels."
            )
        check_limit(array.shape[1], MOST_MEMBERS, "labels or classes", "Give fewer.")
        return cls([*array.T], None)

    def ordered(self, members: Sequence[str]) -> list[Any]:
        """The members' columns: by name if they have names, and else by position."""
        if self.names is None and len(self.columns) == len(members):
            return self.columns
        keys, wanted = [*map(key_of, self.names or ())], [*map(key_of, members)]
        if self.names is not None and sorted(self.names) == sorted(members):
            return [self.columns[self.names.index(member)] for member in members]
        if sorted(keys) != sorted(set(wanted)) or len(keys) != len(members):
            has = listing(self.names) if self.names else f"{len(self.columns)} columns"
            raise RocReportError(
                f"The scores have {has}, and the labels or classes are {listing(members, 12)}. "
                "Give a table with a column of scores for each, under its name."
            )
        return [self.columns[keys.index(key)] for key in wanted]


def by_model(scores: Any) -> dict[str, Any]:
    """A mapping is of models if its values are matrices, and else of one model's columns."""

    def is_matrix(value: Any) -> bool:
        is_nested = isinstance(value, list | tuple) and value and np.ndim(value[0]) > 0
        return bool(is_nested) or is_table(value) or getattr(value, "ndim", 1) > 1

    is_of_models = isinstance(scores, Mapping) and scores and all(map(is_matrix, scores.values()))
    return {str(model): own for model, own in scores.items()} if is_of_models else {MODEL: scores}


class Arrays:
    """Labels and scores as the `columns` of one table. They may have been paired `by_position`.

    `every` has the pairs of all the datasets, as one dataset may lack a class.
    """

    def __init__(self, pair: Pair, every: Sequence[Pair]):
        models = {model: Matrix.of(scores) for model, scores in by_model(pair.scores).items()}
        first = next(iter(models.values()))
        self._models, self.by_position = [*models], first.names is None
        self._are_classes = _is_flat(pair.labels)
        if self._are_classes:
            self._members = _classes([own.labels for own in every if _is_flat(own.labels)], first)
            self.columns = {_CLASS: pair.labels}
        else:
            truth = Matrix.of(pair.labels)
            self._members = truth.names or first.names or [*map(str, range(len(truth.columns)))]
            self.columns = dict(zip(self._members, truth.ordered(self._members), strict=True))
        for model, matrix in models.items():
            own = zip(self._members, matrix.ordered(self._members), strict=True)
            self.columns |= {f"{member}, by {model}": scores for member, scores in own}
        self._others = [*pair.others]
        self.columns |= pair.others

    def layout(self, table: Table) -> Layout:
        """`table` is made from `columns`."""
        named = {
            name: Column(table.columns[at], table, at, at) for at, name in enumerate(self.columns)
        }
        return Layout(
            [named[name] for name in self._others],
            {} if self._are_classes else {member: named[member] for member in self._members},
            named[_CLASS] if self._are_classes else None,
            {m: {own: named[f"{m}, by {own}"] for own in self._models} for m in self._members},
            {member: member for member in self._members},
        )


def _is_flat(labels: Any) -> bool:
    if isinstance(labels, list | tuple):
        return all(np.isscalar(label) or label is None for label in labels)
    return not is_table(labels) and np.ndim(labels) == 1


def _classes(datasets: Sequence[Any], scores: Matrix) -> list[str]:
    """The classes in the order of scikit-learn's `classes_`, unless the scores name them."""
    tables = (frame_table({_CLASS: labels}, "the labels") for labels in datasets)
    spelled = {k: v for table in tables for k, v in classes_in(Column(_CLASS, table, 0, 0)).items()}
    found = [*spelled.values()]
    if scores.names is not None:
        known = {*map(key_of, found)}
        return [*found, *(name for name in scores.names if key_of(name) not in known)]
    positions = [*map(str, range(len(scores.columns)))]
    if "0" in found and {*found} <= {*positions}:
        return positions
    return sorted(found, key=float) if is_numeric(found) else sorted(found)
