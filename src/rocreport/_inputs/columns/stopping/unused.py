"""Stopping a run with an unused column that changes what the rows mean, such as weights."""

from collections.abc import Sequence

import numpy as np

from rocreport._errors import Message, Opt
from rocreport._inputs import names
from rocreport._inputs.ambiguous import AmbiguousError, Choice, ignoring, several
from rocreport._inputs.columns.reading.schema import Values
from rocreport._inputs.columns.stopping.cutoffs import FEWEST_CASES
from rocreport._inputs.columns.stopping.repeats import check_repeats, crosses
from rocreport._inputs.contents import is_numeric, is_serial, is_whole, labels_in
from rocreport._inputs.numbers import loose_number
from rocreport._inputs.table import Categories, Table, folded
from rocreport._options.declared import Options
from rocreport._options.sizes import MOST_MODELS

# With fewer pairs of rows than this, a table could look like a GROUP BY by chance.
_FEWEST_PAIRS = 5
_MEANINGS = {
    "count": "the number of cases that each row stands for",
    "model_column": "each row's model",
    "split": "each row's dataset",
    "weight": "sampling weights",
}


def check_unused(
    values: Values, free: Sequence[int], named: dict[str, int], options: Options
) -> list[Message]:
    """Stop if one of the `free` columns changes what the rows mean. Return the weaker hints."""
    table, hints = values.table, []
    for column in free if "cluster" not in named and not options.class_counts else ():
        check_repeats(values, column, free, named)
        if table.is_partial and names.says_person(name := table.columns[column]):
            text = f"The unused {name!r} may hold clusters of rows, which a count in Spark ignores"
            hints.append(Message(text))
    for column in free:
        name = table.columns[column]
        if role := _role_of(table, column, named, options):
            raise AmbiguousError(
                f"{table.name}: column {name!r} looks like {_MEANINGS[role]}.",
                (
                    "If it is",
                    [Opt(role, name), *(_roles(table, column, options) if role == "split" else ())],
                ),
                ignoring("If it is not", name),
            )
        if names.says_sampling_rate(name) and "weight" not in named:
            _check_sampling_rate(table, column)
        is_follow_up = names.says_follow_up(name, table.columns[values.label])
        if is_follow_up and is_numeric(table.sample(column)):
            raise AmbiguousError(
                f"{table.name}: column {name!r} looks like follow-up time, and a case that was "
                "lost early is no negative. Choose a horizon, label each case by what happened "
                "until then, and leave out those lost before it.",
                ignoring("If every case was followed to the end", name),
            )
    return hints


def _roles(table: Table, column: int, options: Options) -> list[Opt]:
    """Return the option that gives roles to a split's values, if they are such as `fit` or 1."""
    cells = sorted({*map(folded, table.categories(column).values)} - names.ROLE_SPELLINGS.keys())
    roles = {cell: names.role_in(table.columns[column], cell) for cell in cells}
    if options.roles or not roles or None in roles.values():
        return []
    return [several("role", [f"{cell}={role}" for cell, role in roles.items()])]


def _check_sampling_rate(table: Table, column: int) -> None:
    """Stop if the rows were sampled with different chances.

    Values above 1 are no chances: a `sample_rate` of 44,100 describes a sound recording.
    """
    name, rates = table.columns[column], [*map(loose_number, table.categories(column).values)]
    if len(shares := {r for r in rates if r == r}) > 1 and 0 < min(shares) < max(shares) <= 1:
        score: list[Choice] = [("If it is a model's score", [Opt("score", name)])]
        raise AmbiguousError(
            Message(
                f"{table.name}: column {name!r} looks like each row's chance of being sampled. If "
                f"it is, add a column of weights, 1 / {name}, and name that with ",
                Opt("weight"),
                ".",
            ),
            *(score if names.says_score(name) else []),
            ignoring("If the rows need no weights", name),
        )


def _role_of(table: Table, column: int, named: dict[str, int], options: Options) -> str | None:
    """Return the role that an unused column seems to have, if no other column has it."""
    name, cells = table.columns[column], {folded(cell) for cell in table.sample(column)}
    numeric, whole = is_numeric(cells), is_whole(cells)

    def varies() -> bool:
        return table.is_partial or len({*map(folded, table.categories(column).values)}) > 1

    if numeric and not named.keys() & {"count", "weight"}:
        if names.says_weight(name) or names.says_count(name):
            role = "count" if whole and names.says_count(name) else "weight"
            return role if labels_in(cells) != {"1"} or varies() else None
        if whole and labels_in(cells) != {"1"} and _counts_rows(table, named["label"], column):
            return "count"
    # A column called "model" may also hold a model's scores.
    if len(cells) > MOST_MODELS or (numeric and not whole):
        return None
    if names.says_split(name) or 2 * len(cells & names.ROLE_SPELLINGS.keys()) >= len(cells):
        return "split" if options.split is None and varies() else None
    if options.split is None and all(names.role_in(name, cell) for cell in cells):
        roles = {names.role_in(name, folded(cell)) for cell in table.categories(column).values}
        if len(roles) > 1 and None not in roles:
            return "split"
    if "model_column" in named or names.says_fold(name):
        return None
    if names.says_model_column(name):
        return "model_column" if varies() else None
    if "cluster" in named:
        # A cluster with one row for each value is a case, and its rows are repeats.
        is_repeat = names.says_repeat(name) or names.says_repeat(min(cells).rstrip("0123456789"))
        if is_repeat:
            return None
    # Reading each rare flag among a table's features to its end would be slow.
    worth_reading = len(cells) > 1 or (not numeric and labels_in(cells))
    is_long = worth_reading and _repeats_labels(table, named["label"], column)
    if is_long and "cluster" in named:
        is_long = not crosses(table.categories(named["cluster"]), table.categories(column))
    return "model_column" if is_long else None


def _counts_rows(table: Table, label: int, column: int) -> bool:
    """Return whether the table looks like the result of a GROUP BY, with this count last.

    In such a result no two rows agree in all the other columns, but many pairs of rows differ only
    in their label.
    """
    *others, last = table.distinct()
    if column != last:
        return False
    keys = [c for c in others if c != label and not is_serial(table.sample(c))]
    rows = list(zip(table.sample(label), *map(table.sample, keys), strict=True))
    pairs = len(rows) - len({row[1:] for row in rows})
    return len(set(rows)) == len(rows) and pairs >= max(_FEWEST_PAIRS, len(rows) / 10)


def _repeats_labels(table: Table, label: int, column: int) -> bool:
    """Return whether the rows of each of the column's values have the same run of labels.

    They do when the column names models, each with a row for every case.
    """

    def by_value(labels: Categories, cells: Categories) -> list[np.ndarray]:
        return [labels.codes[cells.codes == code] for code in range(len(cells.values))]

    head = by_value(*(Categories.of(table.sample(c)) for c in (label, column)))
    shortest = min(map(len, head))
    if any(not np.array_equal(head[0][:shortest], labels[:shortest]) for labels in head):
        return False
    if not 1 < len((cells := table.categories(column)).values) <= MOST_MODELS:
        return False
    first, *others = by_value(table.categories(label), cells)
    # Groups of a designed sample match too, but their labels come in blocks or take turns.
    changes = int(np.count_nonzero(first[1:] != first[:-1]))
    if_shuffled = len(first) * (1 - ((np.bincount(first) / len(first)) ** 2).sum())
    irregular = len(first) >= FEWEST_CASES and max(1, if_shuffled / 2) < changes < len(first) - 1
    return irregular and all(np.array_equal(first, labels) for labels in others)
