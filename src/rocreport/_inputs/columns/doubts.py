"""Unused columns that say what the rows mean: weights, counts, splits, models and repeats."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from rocreport._errors import Message, Opt, RocReportError, counted, listing
from rocreport._inputs.columns import names
from rocreport._inputs.columns.cells import (
    are_ids,
    combined,
    is_numeric,
    is_serial,
    is_whole,
    labels_in,
)
from rocreport._inputs.columns.rows import check_copies
from rocreport._inputs.columns.scales import is_share, retells
from rocreport._inputs.columns.schema import Values
from rocreport._inputs.columns.stops import AmbiguousError, Choice, ignoring, several
from rocreport._inputs.numbers import loose_number
from rocreport._inputs.table import MISSING, Categories, Table, folded
from rocreport._options.declared import Options
from rocreport._options.sizes import MOST_MODELS

_MEANINGS = {
    "count": "the number of cases that each row stands for",
    "model_column": "each row's model",
    "split": "each row's dataset",
    "weight": "sampling weights",
}
# A pattern in fewer rows than this could be chance.
_FEWEST_PAIRS, _FEWEST_CASES = 5, 20
# In a longer table, a column of ids is read to its end only if its first rows hint at repeats.
_SHORT = 200_000
# As Keras and PyTorch print one number: [0.31] or tensor(0.31).
_WRAPPED = re.compile(r"\w*[\[(]+\s*-?\d*\.\d[\de-]*[\])]+(,.*)?|tensor\(.*")


def check_rows(
    values: Values, free: Sequence[int], named: dict[str, int], options: Options
) -> list[Message]:
    """Stop if one of the `free` columns changes what the rows mean. Return the weaker hints."""
    table, hints = values.table, []
    for column in free if "cluster" not in named and not options.class_counts else ():
        _check_repeats(values, column, free, named)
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
    """Stop if the rows were sampled with different chances. A rate of 44,100 is a recording's."""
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
        is_long = not _crosses(table.categories(named["cluster"]), table.categories(column))
    return "model_column" if is_long else None


def _counts_rows(table: Table, label: int, column: int) -> bool:
    """Return whether the table looks like the result of a GROUP BY, with this column last.

    Its other columns then never repeat together, though without the label they often do.
    """
    *others, last = table.distinct()
    if column != last:
        return False
    keys = [c for c in others if c != label and not is_serial(table.sample(c))]
    rows = list(zip(table.sample(label), *map(table.sample, keys), strict=True))
    pairs = len(rows) - len({row[1:] for row in rows})
    return len(set(rows)) == len(rows) and pairs >= max(_FEWEST_PAIRS, len(rows) / 10)


def _repeats_labels(table: Table, label: int, column: int) -> bool:
    """Return whether each value of the column has the same labels in order, as models do."""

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
    irregular = len(first) >= _FEWEST_CASES and max(1, if_shuffled / 2) < changes < len(first) - 1
    return irregular and all(np.array_equal(first, labels) for labels in others)


def _check_repeats(values: Values, column: int, free: Sequence[int], named: dict[str, int]) -> None:
    """Stop if a column of ids repeats: as copied rows, as long rows, or as a person's cases."""
    table = values.table
    name, head = table.columns[column], table.sample(column)
    is_id = names.says_case_id(name) or (names.says_person(name) and len(labels_in(head)) > 2)
    is_named = is_id or names.says_index(name)
    if not are_ids(head) or (is_numeric(head) and not is_whole(head)):
        return
    # Under any other name, ids show by having many values, and one label for each.
    labelled = len({*zip(head, table.sample(values.label), strict=True)})
    if not is_named and not len(head) < len(set(head)) ** 2 == labelled**2:
        return
    is_short = is_named and len(values.labels.classes) <= _SHORT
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
        if keys := [table.columns[c] for c in few if _crosses(ids, table.categories(c))]:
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
    if is_id or (is_even and not is_named and len(times) >= _FEWEST_CASES / 2):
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


def _crosses(ids: Categories, keys: Categories) -> bool:
    """Return whether every id has exactly one row for each key."""
    return len(ids.values) * len(keys.values) == len(ids.codes) == _combinations([ids, keys])


def _combinations(columns: Sequence[Categories], rows: np.ndarray | None = None) -> int:
    """Return the number of different combinations of the columns' values, in these rows."""
    codes = combined(columns)
    return int(np.count_nonzero(np.bincount(codes if rows is None else codes[rows])))


def check_class_counts(table: Table, free: Sequence[int]) -> None:
    """Stop if a table with no label has two columns that count its positives and negatives."""
    whole = [c for c in free if is_numeric(cells := table.sample(c)) and is_whole(cells)]
    counts = [name for c in whole if not names.says_output(name := table.columns[c])]
    sides = [[name for name in counts if names.counted_class(name) == side] for side in (1, 0)]
    cause = f"{table.name} has no column for the true class, and may have counts for each class."
    if len(sides[0]) == len(sides[1]) == 1:
        [positives], [negatives] = sides
        when = f"If {positives!r} counts the positives and {negatives!r} the negatives"
        raise AmbiguousError(cause, (when, [Opt("class_counts", f"{positives},{negatives}")]))
    if len(counts) > 1:
        raise RocReportError(
            f"{cause} If so, name the columns that count the positives and the negatives (not "
            "the total), as in ",
            Opt("class_counts", "POSITIVES,NEGATIVES", bare=True),
            ". If not, name the true class with ",
            Opt("label"),
            f". The columns are {table.listed}.",
        )


def further_models(values: Values, free: Sequence[int], scores: Sequence[int]) -> list[Message]:
    """Return a hint if unused columns hold probabilities, or are named like models."""
    table, used = values.table, values.scores(scores).values()

    def could_be_model(column: int) -> bool:
        name, cells = table.columns[column], table.sample(column)
        if any(map(_WRAPPED.fullmatch, cells[:10])):
            return True
        if not is_numeric(cells) or is_whole(cells) or names.is_no_model(name):
            return False
        numbers = np.array([loose_number(cell) for cell in cells])
        is_fine = len(set(cells)) > min(_FEWEST_CASES, len(cells) / 2)
        could_be = names.says_model(name) or (is_fine and is_share(numbers))
        return could_be and not any(retells(numbers, own) for own in used)

    unused = [table.columns[column] for column in free if could_be_model(column)]
    text = f"The unused {listing(unused)} may hold further models. To compare them, name every "
    return [Message(f"{text}model with ", Opt("score"))] if unused else []


def notes_on(table: Table, free: Sequence[int], options: Options) -> Iterator[str]:
    """Yield what the report says of the unused columns: folds, and scores passed over."""
    unused = []
    for column in free:
        name, cells = table.columns[column], table.sample(column)
        if names.says_fold(name):
            by = Opt("by", name, bare=True).as_flags()
            yield f"the folds in {name!r} are pooled; {by} shows each"
        elif options.score:
            continue
        elif _WRAPPED.fullmatch(cells[0]):
            unused.append(f"{name[:80]!r} (numbers in brackets)")
        elif name and not labels_in(cells):
            unused.append(f"{name[:80]!r} (no values in its first rows)")
        elif is_numeric(cells) and not (names.says_id(name) and is_whole(cells)):
            unused.append(repr(name[:80]))
    if unused:
        more = f" and {len(unused) - 6:,} more" if len(unused) > 6 else ""
        yield f"not used: {', '.join(unused[:6])}{more}"
