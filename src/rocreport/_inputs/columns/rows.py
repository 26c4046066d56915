"""Stopping a run whose rows are not new cases: copies, repeats, a total, or training data."""

from collections.abc import Sequence
from math import gcd

import numpy as np

from rocreport._errors import Message, Opt, RocReportError, counted
from rocreport._inputs.columns import names
from rocreport._inputs.columns.cells import combined, is_row_number
from rocreport._inputs.columns.scales import Numbers
from rocreport._inputs.columns.schema import Values
from rocreport._inputs.columns.stops import AmbiguousError, Choice, ignoring
from rocreport._inputs.labels import NEGATIVE, POSITIVE
from rocreport._inputs.sources import Source, dataset_named
from rocreport._inputs.table import Table, folded
from rocreport._options.declared import Options
from rocreport._options.sizes import MOST_MODELS

# A pattern in fewer cases than this could be chance.
_FEWEST_CASES = 20
# A few stray rows do not hide that the others are copies.
_MOST_STRAYS, _COPIED_SHARE = 2, 0.95
# A longer table is not read once more to look for a total, which comes from a spreadsheet.
_SHORT = 200_000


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
            _check_reruns(values, column, "model_column" not in named and len(scores) == 1)
    if _may_be_copied(values.scores(scores)[scores[0]]):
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
    if column is None or len(values.labels.classes) > _SHORT:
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


def _check_reruns(values: Values, column: int, could_be_models: bool) -> None:
    """Stop if each value of a column such as `epoch` has as many positives and negatives."""
    table, name = values.table, values.table.columns[column]
    runs = table.categories(column)
    sizes = [
        np.bincount(runs.codes[values.labels.classes == side], minlength=len(runs.values))
        for side in (POSITIVE, NEGATIVE)
    ]
    cases = int(sizes[0][0] + sizes[1][0])
    if len(runs.values) < 2 or cases < _FEWEST_CASES / 2 or np.ptp(sizes, axis=1).any():
        return
    models: list[Choice] = [("To compare them as models", [Opt("model_column", name)])]
    raise AmbiguousError(
        Message(
            f"{table.name}: each {name!r} has the same numbers of positives and negatives, so the "
            f"same {cases:,} cases may be counted {len(runs.values):,} times. Keep the rows of one "
            f"{name!r}, or add a column of case ids and name it with ",
            Opt("cluster"),
            ".",
        ),
        *(models if could_be_models and len(runs.values) <= MOST_MODELS else []),
        ignoring("If each row is a case of its own", name),
    )


def _may_be_copied(scores: Numbers) -> bool:
    """Return whether nearly all of some scores each occur a multiple of n > 1 times.

    This quick test spares nearly every table a reading of all its columns.
    """
    times, strays = 0, 0
    for score in scores[:: len(scores) // _FEWEST_CASES + 1]:
        if (common := gcd(times, int(np.count_nonzero(scores == score)))) > 1:
            times = common
        elif (strays := strays + 1) > _MOST_STRAYS:
            return False
    return True


def check_copies(table: Table, named: dict[str, int]) -> None:
    """Stop if nearly the whole table is there several times. Ties never repeat so evenly."""
    if table.is_partial or named.keys() & {"cluster", "count", "id"}:
        return

    def numbers_the_lines(column: int) -> bool:
        name = table.columns[column]
        is_index = names.says_index(name) and not names.says_case_id(name)
        return is_index and is_row_number(table.sample(column))

    columns = [table.categories(c) for c in table.distinct() if not numbers_the_lines(c)]
    times = np.bincount(combined(columns))
    copies = int(np.median(times))
    is_even = (times % copies == 0).mean() >= _COPIED_SHARE and (
        times >= copies
    ).mean() >= _COPIED_SHARE
    if len(times) >= _FEWEST_CASES and copies > 1 and is_even:
        raise RocReportError(
            f"The rows of {table.name} are copies: it holds the same "
            f"{counted(int(times.sum()) // copies, 'row')} {copies:,} times, which would make the "
            "intervals too narrow. Remove the copies. If each row is a case of its own, add a "
            "column of case ids and name it with ",
            Opt("id"),
            ".",
        )
