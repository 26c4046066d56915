"""Stopping a run that has the same cases more than once: as copies, reruns or repeated ids."""

from collections.abc import Sequence
from math import gcd

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import Message, Opt, RocReportError, counted
from rocreport._inputs import names
from rocreport._inputs.ambiguous import AmbiguousError, Choice, ignoring
from rocreport._inputs.columns.reading.schema import Values
from rocreport._inputs.columns.scales import Numbers
from rocreport._inputs.columns.stopping.cutoffs import FEWEST_CASES, SHORT_TABLE
from rocreport._inputs.contents import (
    are_ids,
    is_numeric,
    is_row_number,
    is_whole,
    is_words,
    labels_in,
)
from rocreport._inputs.labels import NEGATIVE, POSITIVE
from rocreport._inputs.table import MISSING, Categories, Table
from rocreport._options.sizes import MOST_MEMBERS, MOST_MODELS

# A few stray rows do not hide that the others are copies.
_MOST_STRAYS, _COPIED_SHARE = 2, 0.95


def check_repeats(values: Values, column: int, free: Sequence[int], named: dict[str, int]) -> None:
    """Stop if a column of ids repeats, for copied rows, several models or one person's cases."""
    table = values.table
    name, head = table.columns[column], table.sample(column)
    is_id = names.says_case_id(name) or (names.says_person(name) and len(labels_in(head)) > 2)
    is_named = is_id or names.says_index(name)
    if not are_ids(head) or (is_numeric(head) and not is_whole(head)):
        return
    # A column that is not named like ids must have many values, each always with the same label.
    labelled = len({*zip(head, table.sample(values.label), strict=True)})
    if not is_named and not len(head) < len(set(head)) ** 2 == labelled**2:
        return
    # In a long table, read the column to its end only if a quick test finds a repeat.
    is_short = is_named and len(values.labels.classes) <= SHORT_TABLE
    if not (is_short or len(set(head)) < len(head) or table.recurs(column)):
        return
    ids, label = table.categories(column), table.categories(values.label)
    filled = ids.recoded([v.casefold() not in MISSING for v in ids.values], np.int8) == 1
    parts = [table.categories(named[role]) for role in ("model_column", "split") if role in named]
    if not (repeats := int(filled.sum()) - _combinations([ids, *parts], filled)):
        return
    if not is_named:
        check_copies(table, named)
    times = np.bincount(ids.codes)
    is_even = 1 < times.min() == times.max() < len(times) == _combinations([ids, label])
    cluster = "If they are repeats of one model, or related cases", [Opt("cluster", name)]
    if is_even and "model_column" not in named:
        few = (c for c in free if c != column and len(set(table.sample(c))) <= times[0])
        if keys := [table.columns[c] for c in few if crosses(ids, table.categories(c))]:
            models = "If they are models", [Opt("model_column", keys[0]), Opt("id", name)]
            is_repeat = names.says_repeat(keys[0])
            raise AmbiguousError(
                f"{table.name}: each {name!r} has one row for each {keys[0]!r}.",
                *([cluster] if is_repeat else [models, cluster]),
                ignoring("If each row is a case of its own", name, keys[0]),
            )
    if is_named:
        rest = (table.categories(c) for c in table.distinct() if c != column)
        if int(filled.sum()) - _combinations([ids, *rest], filled) == repeats:
            raise AmbiguousError(
                f"{table.name} has copies of {counted(repeats, 'row')}, with their {name!r}, as "
                "when a last batch is padded or a join repeats rows. Remove the copies.",
                ignoring("If each row is a case of its own", name),
            )
    if is_id or (is_even and not is_named and len(times) >= FEWEST_CASES / 2):
        raise AmbiguousError(
            Message(
                f"{table.name}: column {name!r} repeats, so the rows may not be independent, and "
                "the intervals too narrow.",
                Message(" If each model has its own rows, add ", Opt("model_column"), ".")
                if names.says_case_id(name) and "model_column" not in named
                else "",
            ),
            cluster,
            ignoring("If the rows are independent", name),
        )


def check_rows_by_label(values: Values, free: Sequence[int], named: dict[str, int]) -> None:
    """Stop if each case has a row for each of several labels, such as a ticket for each topic."""
    table, name = values.table, values.table.columns
    if table.is_partial or named.keys() & {"cluster", "count"}:
        return
    heads = {c: table.sample(c) for c in (*free, *([named["id"]] if "id" in named else []))}
    heads = {c: head for c, head in heads.items() if is_words(head) or is_whole(head)}
    few = [c for c in free if c in heads and len({*heads[c]}) <= MOST_MEMBERS]
    few = [c for c in few if not (names.says_repeat(name[c]) or names.says_fold(name[c]))]
    for column, head in heads.items():
        is_id = column == named.get("id") or names.says_id(name[column])
        could_be_ids = is_id or (is_words(head) and len({*head}) >= FEWEST_CASES)
        if not (could_be_ids and {*few} - {column} and table.recurs(column)):
            continue
        ids = table.categories(column)
        for key in sorted({*few} - {column}, key=name.__getitem__):
            if len({*heads[key]}) >= len(ids.values) or not crosses(ids, table.categories(key)):
                continue
            # Models that share the cases agree on their labels.
            if _combinations([ids, table.categories(values.label)]) > len(ids.values):
                pooled: list[Choice] = [
                    ("To pool them, as related cases", [Opt("cluster", name[column])]),
                    ignoring("If each row is a case of its own", name[column]),
                ]
                raise AmbiguousError(
                    f"{table.name}: each {name[column]!r} has one row for each {name[key]!r}, "
                    "with its own label.",
                    (f"To judge each {name[key]!r} by itself", [Opt("each", name[key])]),
                    *(pooled if column in free else []),
                )


def check_reruns(values: Values, column: int, could_be_models: bool) -> None:
    """Stop if each value of a column such as `epoch` has as many positives and negatives."""
    table, name = values.table, values.table.columns[column]
    runs = table.categories(column)
    sizes = [
        np.bincount(runs.codes[values.labels.classes == side], minlength=len(runs.values))
        for side in (POSITIVE, NEGATIVE)
    ]
    cases = int(sizes[0][0] + sizes[1][0])
    if len(runs.values) < 2 or cases < FEWEST_CASES / 2 or np.ptp(sizes, axis=1).any():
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


def may_be_copied(scores: Numbers) -> bool:
    """Return whether the scores could come from a table that is there several times over.

    In n copies of a table, each score occurs a multiple of n times. Testing about twenty scores for
    that spares nearly every table a reading of all its columns.
    """
    times, strays = 0, 0
    for score in scores[:: len(scores) // FEWEST_CASES + 1]:
        if (common := gcd(times, int(np.count_nonzero(scores == score)))) > 1:
            times = common
        elif (strays := strays + 1) > _MOST_STRAYS:
            return False
    return True


def check_copies(table: Table, named: dict[str, int]) -> None:
    """Stop if nearly every row occurs the same number of times, which chance ties never do."""
    if table.is_partial or named.keys() & {"cluster", "count", "id"}:
        return

    def numbers_the_lines(column: int) -> bool:
        name = table.columns[column]
        is_index = names.says_index(name) and not names.says_case_id(name)
        return is_index and is_row_number(table.sample(column))

    columns = [table.categories(c) for c in table.distinct() if not numbers_the_lines(c)]
    times = np.bincount(_combined(columns))
    copies = int(np.median(times))
    is_even = (times % copies == 0).mean() >= _COPIED_SHARE and (
        times >= copies
    ).mean() >= _COPIED_SHARE
    if len(times) >= FEWEST_CASES and copies > 1 and is_even:
        raise RocReportError(
            f"The rows of {table.name} are copies: it holds the same "
            f"{counted(int(times.sum()) // copies, 'row')} {copies:,} times, which would make the "
            "intervals too narrow. Remove the copies. If each row is a case of its own, add a "
            "column of case ids and name it with ",
            Opt("id"),
            ".",
        )


def crosses(ids: Categories, keys: Categories) -> bool:
    """Return whether every id has exactly one row for each key."""
    return len(ids.values) * len(keys.values) == len(ids.codes) == _combinations([ids, keys])


def _combinations(columns: Sequence[Categories], rows: np.ndarray | None = None) -> int:
    """Return the number of different combinations of the columns' values, in these rows."""
    codes = _combined(columns)
    return int(np.count_nonzero(np.bincount(codes if rows is None else codes[rows])))


def _combined(columns: Sequence[Categories]) -> NDArray[np.intp]:
    """Return a number for each row, the same for rows that agree in all these columns."""
    codes = np.zeros(len(columns[0].codes), np.intp)
    for column in columns:
        codes = np.unique(codes * len(column.values) + column.codes, return_inverse=True)[1]
    return codes
