"""Unused columns that would change what the rows mean: counts, model names, splits and ids."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from rocreport._errors import RocReportError
from rocreport._inputs.guessing import names
from rocreport._inputs.guessing.cells import is_numeric, is_serial, is_whole, labels_in
from rocreport._inputs.table import Categories, Table, folded
from rocreport._options.declared import Options
from rocreport._options.limits import MOST_MODELS

_MEANINGS = {
    "count": "the number of cases that each row stands for. If it is, add --count {!r}",
    "model_column": "each row's model. If it is, add --model-column {!r}",
    "split": "each row's dataset. If it is, add --split {!r}",
    "weight": "sampling weights, which rocreport cannot apply",
}
# A pattern in fewer rows than this could be chance.
_FEWEST_PAIRS, _FEWEST_CASES = 5, 20


def doubts_of(
    table: Table, label: int, taken: Collection[int], options: Options
) -> tuple[str, ...]:
    """Warnings about unused columns. While the scores are a guess too, the first is a refusal."""
    doubts = []
    for column, name in enumerate(table.columns):
        if column not in taken and (meaning := _meaning(table, label, column, options)):
            doubt = f"Column {name!r} looks like {_MEANINGS[meaning].format(name)}"
            if not options.score:
                fix = "To leave it alone, name the scores with --score COLUMN."
                raise RocReportError(f"{table.name}: {doubt}. {fix}")
            doubts.append(f"{doubt}; this report ignores it.")
    one_row_each = (options.id, options.model_column, options.split) == (None, None, None)
    if one_row_each and (repeat := _repeated_id(table, taken)):
        doubts.append(
            f"Column {table.columns[repeat[0]]!r} of {table.name} has the id {repeat[1][:60]!r} "
            "more than once, and this report counts each row as a case. If each model has its own "
            "rows, add --model-column COLUMN; if the rows are copies, remove them."
        )
    return tuple(doubts)


def _meaning(table: Table, label: int, column: int, options: Options) -> str | None:
    name = table.columns[column]
    values = {folded(cell) for cell in table.sample(column)}
    numeric, whole = is_numeric(values), is_whole(values)
    could_count = numeric and labels_in(values) != {"1"} and options.count is None
    if could_count and names.says_count(name):
        return "count" if whole else "weight"
    if could_count and whole and _counts_rows(table, label, column):
        return "count"
    # A column called "model" may also hold a model's scores.
    if len(values) > MOST_MODELS or (numeric and not whole):
        return None
    if names.says_split(name) or 2 * len(values & names.ROLE_SPELLINGS.keys()) >= len(values):
        return "split" if options.split is None and _varies(table, column) else None
    if options.model_column is not None:
        return None
    if folded(name) in names.MODEL_NAMES:
        return "model_column" if _varies(table, column) else None
    # Reading each rare flag among a table's features to its end would be slow.
    worth_reading = len(values) > 1 or (not numeric and labels_in(values))
    return "model_column" if worth_reading and _repeats_cases(table, label, column) else None


def _varies(table: Table, column: int) -> bool:
    return len(table.categories(column).values) > 1


def _counts_rows(table: Table, label: int, column: int) -> bool:
    """Whether the table looks like the result of a GROUP BY, with this column last.

    Its other columns then never repeat together, though without the label they often do.
    """
    if column != len(table.columns) - 1:
        return False
    keys = [c for c in range(column) if c != label and not is_serial(table.sample(c))]
    rows = list(zip(table.sample(label), *map(table.sample, keys), strict=True))
    pairs = len(rows) - len({row[1:] for row in rows})
    return len(set(rows)) == len(rows) and pairs >= max(_FEWEST_PAIRS, len(rows) / 10)


def _repeats_cases(table: Table, label: int, column: int) -> bool:
    """Whether each value of the column has the same labels in the same order, as models do."""
    head = _labels_by_value(*(Categories.of(table.sample(c)) for c in (label, column)))
    shortest = min(map(len, head))
    if any(not np.array_equal(head[0][:shortest], labels[:shortest]) for labels in head):
        return False
    cells = table.categories(column)
    if not 1 < len(cells.values) <= MOST_MODELS:
        return False
    first, *others = _labels_by_value(table.categories(label), cells)
    # Groups of a designed sample match too, but their labels are sorted or take turns.
    changes = int(np.count_nonzero(first[1:] != first[:-1]))
    irregular = len(first) >= _FEWEST_CASES and 1 < changes < len(first) - 1
    return irregular and all(np.array_equal(first, labels) for labels in others)


def _labels_by_value(labels: Categories, cells: Categories) -> list[np.ndarray]:
    return [labels.codes[cells.codes == code] for code in range(len(cells.values))]


def _repeated_id(table: Table, taken: Collection[int]) -> tuple[int, str] | None:
    """An unused column of case ids that repeats in its first rows, and the first such id."""
    for column, name in enumerate(table.columns):
        if column not in taken and names.says_case_id(name):
            for cell, times in Counter(table.sample(column)).items():
                if cell and times > 1:
                    return column, cell
    return None
