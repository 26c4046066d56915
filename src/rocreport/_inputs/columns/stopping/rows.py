"""Stopping a run whose rows are not new cases, such as a row of totals or training data."""

from collections.abc import Sequence

import numpy as np

from rocreport._inputs import names
from rocreport._inputs.ambiguous import AmbiguousError, ignoring
from rocreport._inputs.columns.reading.schema import Values
from rocreport._inputs.columns.stopping.cutoffs import SHORT_TABLE
from rocreport._inputs.columns.stopping.repeats import check_copies, check_reruns, may_be_copied
from rocreport._inputs.labels import NEGATIVE, POSITIVE
from rocreport._inputs.sources import Source, dataset_named
from rocreport._inputs.table import Table, folded
from rocreport._options.declared import Options


def check_cases(
    values: Values,
    free: Sequence[int],
    named: dict[str, int],
    scores: Sequence[int],
    source: Source,
    options: Options,
) -> None:
    """Stop if the rows are not separate cases of the dataset that they were given as."""
    table = values.table
    dataset = dataset_named(source.dataset or options.dataset or "", options)
    if dataset and dataset[1] != "train" and "split" not in named:
        for column in free:
            _check_not_training(table, column, dataset[1])
    if table.is_partial:
        return
    _check_total(values, free, named, options)
    if not named.keys() & {"cluster", "id"}:
        for column in (c for c in free if names.says_repeat(table.columns[c])):
            check_reruns(values, column, "model_column" not in named and len(scores) == 1)
    if may_be_copied(values.scores(scores)[scores[0]]):
        check_copies(table, named)


def _check_not_training(table: Table, column: int, role: str) -> None:
    name = table.columns[column]

    def all_say_train(cells: Sequence[str]) -> bool:
        return all(names.role_in(name, folded(cell)) == "train" for cell in set(cells))

    if all_say_train(table.sample(column)) and all_say_train(table.categories(column).values):
        raise AmbiguousError(
            f"{table.name} is given as {role} data, but its column {name!r} says that every row is "
            "training data, on which a model looks better than it is. Give cases that the model "
            "has not seen, or give these the role train.",
            ignoring("If the model was not fitted on these rows", name),
        )


def _check_total(
    values: Values, free: Sequence[int], named: dict[str, int], options: Options
) -> None:
    """Stop if the first column that could name the rows calls the last one a total."""
    table = values.table
    column = min([*free, *([named["id"]] if "id" in named else [])], default=None)
    # Totals come from spreadsheets, so a long table is not read again to look for one.
    if column is None or len(values.labels.classes) > SHORT_TABLE:
        return
    cells, name = table.categories(column), table.columns[column]
    last = cells.values[cells.codes[-1]]
    # With counts for each class, each row of the file is two rows here.
    is_alone = np.count_nonzero(cells.codes == cells.codes[-1]) == 1 + bool(options.class_counts)
    if is_alone and names.says_total(last) and values.labels.classes[-1] in (POSITIVE, NEGATIVE):
        raise AmbiguousError(
            f"{table.at(len(cells.codes) - 1, column)}: {last!r} looks like a summary of the rows "
            "above, and would be counted with them. Remove that row, or rename it if it is none.",
            *([ignoring("To count it all the same", name)] if column in free else []),
        )
