"""Unused columns that would change the report: counts, weights, models, splits and repeats."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from rocreport._errors import COLUMN, Message, Opt, Together
from rocreport._inputs.guessing import names
from rocreport._inputs.guessing.cells import are_ids, is_numeric, is_serial, is_whole, labels_in
from rocreport._inputs.table import Categories, Table, folded
from rocreport._options.declared import Options
from rocreport._options.limits import MOST_MODELS

_MEANINGS = {
    "count": "the number of cases that each row stands for",
    "model_column": "each row's model",
    "split": "each row's dataset",
    "weight": "sampling weights",
}
# A pattern in fewer rows than this could be chance.
_FEWEST_PAIRS, _FEWEST_CASES = 5, 20

Weight = Literal["sure", "likely", "possible"]


class Doubt(NamedTuple):
    """A `sure` one stops the run. A `likely` one does while the scores are a guess too."""

    text: Message
    weight: Weight


def doubts_of(table: Table, label: int, free: Sequence[int], options: Options) -> Iterator[Doubt]:
    """In the order in which to settle them. `free` are the unused columns."""
    repeats = list(_repeats(table, label, free, options))
    yield from (doubt for doubt in repeats if doubt.weight == "likely")
    for column in free:
        name = table.columns[column]
        if meaning := _meaning(table, label, column, options):
            text = Message(
                f"Column {name!r} looks like {_MEANINGS[meaning]}. If it is, add ",
                Opt(meaning, name),
            )
            is_allowed_for = meaning == "model_column" and _is_clustered(table, column, options)
            yield Doubt(text, "possible" if meaning == "weight" or is_allowed_for else "likely")
    yield from (doubt for doubt in repeats if doubt.weight != "likely")


def _meaning(table: Table, label: int, column: int, options: Options) -> str | None:
    name = table.columns[column]
    values = {folded(cell) for cell in table.sample(column)}
    numeric, whole = is_numeric(values), is_whole(values)
    could_count = numeric and labels_in(values) != {"1"} and not (options.count or options.weight)
    if could_count and names.says_weight(name):
        return "weight"
    if could_count and names.says_count(name):
        return "count" if whole else "weight"
    if could_count and whole and _counts_rows(table, label, column):
        return "count"
    # A column called "model" may also hold a model's scores.
    if len(values) > MOST_MODELS or (numeric and not whole):
        return None
    if names.says_split(name) or 2 * len(values & names.ROLE_SPELLINGS.keys()) >= len(values):
        return "split" if options.split is None and _varies(table, column) else None
    if options.model_column is not None or (options.cluster and _numbers_repeats(table, column)):
        return None
    if folded(name) in names.MODEL_NAMES:
        return "model_column" if _varies(table, column) else None
    # Reading each rare flag among a table's features to its end would be slow.
    worth_reading = len(values) > 1 or (not numeric and labels_in(values))
    return "model_column" if worth_reading and _repeats_cases(table, label, column) else None


def _numbers_repeats(table: Table, column: int) -> bool:
    """By its name, or by values such as tidymodels' `Repeat1`."""
    value = table.sample(column)[0].rstrip("0123456789")
    return names.says_repeat(table.columns[column]) or names.says_repeat(value)


def _is_clustered(table: Table, column: int, options: Options) -> bool:
    """Whether --cluster names a case with one row for each value, which calls them repeats."""
    if options.cluster is None or folded(table.columns[column]) in names.MODEL_NAMES:
        return False
    cases, keys = (table.categories(c) for c in (table.find(options.cluster, "cluster"), column))
    return _pairs(cases, keys) == len(cases.codes) == len(cases.values) * len(keys.values)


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


def _repeats(table: Table, label: int, free: Sequence[int], options: Options) -> Iterator[Doubt]:
    """Unused ids that repeat: a case for each model, copies of a case, or a person's cases."""
    is_long = options.model_column is not None
    for column in free:
        name, head = table.columns[column], table.sample(column)
        is_case, is_person = names.says_case_id(name), names.says_person(name)
        if not (is_case or is_person or (names.says_id(name) and name)) or not are_ids(head):
            continue
        filled = [cell for cell in head if cell]
        if len(set(filled)) == len(filled) and not table.recurs(column):
            continue
        if (
            not (is_long or options.cluster)
            and (key := _long_key(table, label, column, free)) is not None
        ):
            text = Message(
                f"Each {name!r} has one row for each {key!r}, so these are long rows. If they are "
                "models, add ",
                Together(Opt("model_column", key), Opt("id", name)),
                "; if they are repeats of one model, ",
                Opt("cluster", name),
            )
            yield Doubt(text, "likely")
        elif (
            (is_case or is_person)
            and not options.cluster
            and _repeats_within(table, column, options)
        ):
            text = Message(
                f"Column {name!r} repeats, so the rows may not be independent, and the intervals "
                "too narrow. If so, add ",
                Opt("cluster", name),
            )
            also = (
                Message("; if each model has its own rows, ", Opt("model_column", COLUMN))
                if is_case
                else ""
            )
            yield Doubt(text + ("" if is_long else also), "possible")


def _long_key(table: Table, label: int, column: int, free: Sequence[int]) -> str | None:
    """A column for each value of which every id has one row, with the same label in each."""
    ids = table.categories(column)
    times = np.bincount(ids.codes)
    if times.min() != times.max() or _pairs(ids, table.categories(label)) != len(times):
        return None
    for other in (c for c in free if c != column and len(set(table.sample(c))) <= times[0]):
        keys = table.categories(other)
        if len(keys.values) == times[0] < len(times) and _pairs(ids, keys) == len(ids.codes):
            return table.columns[other]
    return None


def _repeats_within(table: Table, column: int, options: Options) -> bool:
    """Whether an id repeats among the rows of one model and one dataset."""
    named = [table.matches(name) for name in (options.model_column, options.split) if name]
    parts = [table.categories(columns[0]) for columns in named if columns]
    return _pairs(cells := table.categories(column), *parts) < len(cells.codes) if parts else True


def _pairs(*columns: Categories) -> int:
    """The number of different combinations of values."""
    keys = np.ravel_multi_index([c.codes for c in columns], [len(c.values) for c in columns])
    return len(np.unique(keys))
