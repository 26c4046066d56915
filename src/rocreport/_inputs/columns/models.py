"""Finding the models' columns by their names and kinds of value, never by how well they predict."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import combinations

import numpy as np

from rocreport._errors import COLUMN, Message, Opt, RocReportError, listing
from rocreport._inputs.columns import names
from rocreport._inputs.columns.cells import (
    is_numeric,
    is_row_number,
    is_vector,
    is_whole,
    is_words,
    labels_in,
)
from rocreport._inputs.columns.predicted import predicted_classes
from rocreport._inputs.columns.scales import Numbers, correlation, is_share, retells
from rocreport._inputs.columns.schema import Score, Values, score_name
from rocreport._inputs.columns.stops import AmbiguousError, Choice, several
from rocreport._inputs.columns.tools import Output
from rocreport._inputs.labels import Labels, label_key
from rocreport._inputs.numbers import looks_numeric
from rocreport._inputs.table import SAMPLED_ROWS, Table, folded
from rocreport._options.declared import Options
from rocreport._options.sizes import MOST_MODELS, check_limit

Columns = dict[int, Numbers]
# More columns than this, with names that say nothing, are likelier to be features than models.
_FEW = 6
# Probabilities saved with two decimals are each off by up to 0.005.
_ROUNDING = 0.006


def find_models(
    values: Values, free: Sequence[int], output: Output | None, options: Options
) -> tuple[list[Score], set[int]]:
    """Return the models among the `free` columns, and the other outputs of those models."""
    table, name = values.table, values.table.columns
    own, passed = ({output.score}, output.others) if output else (set(), set())
    left = [c for c in free if c in own or (c not in passed and not names.is_no_model(name[c]))]
    outputs = [c for c in left if c in own or names.says_output(name[c])]
    outputs = [c for c in outputs if is_vector(table.sample(c)) or not is_words(table.sample(c))]
    fewer = Message("Choose some with ", Opt("score"), ".")
    check_limit(len(outputs), 3 * MOST_MODELS, "score columns", fewer)
    named = _graded(values, outputs)
    others = [c for c in left if c not in outputs and _could_be_scores(table, c)]
    known = [c for c in others if names.says_model(name[c])]
    if known and named and all(names.says_scale(name[c]) for c in named):
        # A `logit` beside its own `pd` is that model again.
        shown = [scores for scores in values.scores(known).values() if is_share(scores)]
        again = {
            c for c, s in named.items() if not is_share(s) and any(retells(s, p) for p in shown)
        }
        named, passed = {c: s for c, s in named.items() if c not in again}, passed | again
    if not named:
        # A score in brackets that cannot be read is an error, lest a feature take its place.
        values.scores([c for c in left if names.says_output(name[c]) and _is_nested(table, c)])
        others = [c for c in others if not (known and names.says_feature(name[c]))]
        if len(others) - len(known) > _FEW:
            raise _no_scores(values, left)
    columns = named or _graded(values, others)
    # A tuning parameter has one value throughout.
    columns = {c: s for c, s in columns.items() if named or (s != s[0]).any()} or columns
    # A column called "score" is asked for by its name, even if it holds only 0 and 1.
    columns = columns or values.scores([c for c in outputs if names.says_score(name[c])])
    if not columns:
        raise _no_scores(values, left)
    for column in columns:
        if sum(folded(name[other]) == folded(name[column]) for other in table.distinct()) > 1:
            raise RocReportError(
                f"{table.name} has more than one column named {name[column]!r}, so ",
                Opt("score"),
                " is ambiguous. Rename or remove all but one.",
            )
    models = _one_for_each_model(table, columns, values.labels, options)
    shares = {c for c, _ in models if is_share(columns[c])}
    if named:
        # Points such as a `credit_score` are as often a model's input as its output.
        points = [name[c] for c, b in models if c not in (*shares, *own) and b is None]
        is_foreign = not all(map(names.is_plain_score, points))
        rivals = [c for c in others if not names.says_feature(name[c])] if is_foreign else known
        rivals = [c for c in rivals if points and len(labels_in(table.sample(c))) > 2]
        if rivals or (is_foreign and len(models) > 1):
            raise _which(table, [*models, *((c, None) for c in rivals)])
    elif len(models) > 1 and not all(c in known for c, _ in models):
        says_more = any(c in known or names.says_feature(name[c]) for c, _ in models)
        if says_more or len(shares) < len(models):
            raise _which(table, models)
    return models, passed | set(columns)


def _could_be_scores(table: Table, column: int) -> bool:
    """Return whether a column holds numbers that are neither ids nor row numbers."""
    name, cells = table.columns[column], table.sample(column)
    if not is_numeric(cells):
        return False
    is_id = names.says_id(name) or names.says_person(name) or is_row_number(cells)
    return not (is_id and is_whole(cells))


def _is_nested(table: Table, column: int) -> bool:
    return table.sample(column)[0].startswith(("[", "{"))


def _graded(values: Values, columns: Sequence[int]) -> Columns:
    """Return the columns that hold more than predicted classes, such as 0 and 1."""

    def is_graded(scores: Numbers) -> bool:
        if (np.abs(scores[:SAMPLED_ROWS]) % 1 > 0).any():
            return True
        distinct, keys = np.unique(scores[~np.isnan(scores)]), values.labels.keys
        if len(distinct) <= len(keys) and labels_in(list(map(str, distinct))) <= keys:
            return False
        return len(distinct) > 2 or not np.isin(distinct, (-1, 0, 1, 2)).all()

    return {c: scores for c, scores in values.scores(columns).items() if is_graded(scores)}


def _one_for_each_model(
    table: Table, columns: Columns, labels: Labels, options: Options
) -> list[Score]:
    """Return a score for each model, where some models have a column for each class or scale."""
    name, kept, dropped = table.columns, [], set[int]()
    for family in (list(columns), *_stems(table, columns), *combinations(columns, 2)):
        if len(family) > 1 and dropped.isdisjoint(family) and _add_up(columns[c] for c in family):
            if (column := _positive_column(table, family, labels)) is None:
                raise AmbiguousError(
                    f"In {table.name}, {listing([name[c] for c in family])} add up to 1, so they "
                    "are one model's probabilities.",
                    *(
                        (f"If {name[c]!r} is the positive class's", [Opt("score", name[c])])
                        for c in list(family)[:8]
                    ),
                )
            kept.append(column)
            dropped |= set(family) - {column}
    # Logits, and the copies that come with a probability for each class, say nothing new.
    for column in (c for c in columns if is_share(columns[c])):
        is_whole_output = column in kept or is_vector(table.sample(column))
        for other in (c for c in columns if c not in (column, *kept) and column not in dropped):
            is_rescaled = names.says_scale(name[other]) and not is_share(columns[other])
            if (is_whole_output or is_rescaled) and retells(columns[other], columns[column]):
                dropped.add(other)
    minus: dict[int, int] = {}
    for pair in _stems(table, (c for c in columns if c not in dropped)):
        if len(pair) != 2:
            continue
        high = _positive_column(table, pair, labels)
        low = next(c for c in pair if c != high)
        is_pair = high is not None and bool(_named_after(table, [low], labels, False))
        if high is not None and is_pair and names.says_logit(name[high]):
            minus[high] = low
            dropped.add(low)
        elif not options.lower_is_positive and _may_be_outputs(table, pair, columns, is_pair):
            orders = [(high, low)] if high is not None and is_pair else [pair, pair[::-1]]
            raise AmbiguousError(
                f"In {table.name}, {name[pair[0]]!r} and {name[pair[1]]!r} may be one model's "
                "outputs for the two classes.",
                *(
                    (
                        f"If so, and {name[a]!r} is the positive class's",
                        [Opt("score", f"{name[a]} - {name[b]}")],
                    )
                    for a, b in orders
                ),
                ("If they are two models", [Opt("score", [name[c] for c in pair])]),
            )
    return [(c, minus.get(c)) for c in columns if c not in dropped]


def _may_be_outputs(table: Table, pair: Sequence[int], columns: Columns, is_pair: bool) -> bool:
    """Return whether two columns of one stem, such as `out_0` and `out_1`, may be one model's."""
    both = [table.columns[c] for c in pair]
    is_numbered = {"".join(names.words(name)[-1:]) for name in both} == {"0", "1"}
    are_logits = all(map(names.says_logit, both))
    if not (is_pair or is_numbered or are_logits):
        return False
    if correlation(*(columns[c] for c in pair)) < -0.5:
        return True
    are_models = all(map(names.says_model, both)) or all(is_share(columns[c]) for c in pair)
    return not are_models and (is_pair or is_numbered or not all(map(names.is_plain_score, both)))


def _stems(table: Table, columns: Iterable[int]) -> list[list[int]]:
    """Group the columns whose names differ only in their last word."""
    stems: dict[tuple[str, ...], list[int]] = {}
    for column in columns:
        stems.setdefault(tuple(names.words(table.columns[column])[:-1]), []).append(column)
    return list(stems.values())


def _add_up(columns: Iterable[Numbers]) -> bool:
    head = np.array([scores[:SAMPLED_ROWS] for scores in columns], np.float64)
    head = head[:, ~np.isnan(head).any(axis=0)]
    if not head.size or head.min() < 0 or head.max() > 100 or not np.ptp(head, axis=1).any():
        return False
    totals = head.sum(axis=0)
    return any((np.abs(totals / whole - 1) <= _ROUNDING * len(head)).all() for whole in (1, 100))


def _named_after(
    table: Table, family: Collection[int], labels: Labels, positive: bool
) -> list[int]:
    """Return the columns whose names are those of one class, or else end in them."""
    own = {label_key(value) for value in labels.positive}
    classes = own if positive else labels.keys - own
    if exact := [column for column in family if label_key(table.columns[column]) in classes]:
        return exact
    if labels.is_usual:
        classes = names.POSITIVE_WORDS if positive else names.NEGATIVE_WORDS
    endings = [names.words(value) for value in classes]
    spelled = {column: names.words(table.columns[column]) for column in family}
    return [c for c in family if any(end and spelled[c][-len(end) :] == end for end in endings)]


def _positive_column(table: Table, family: Collection[int], labels: Labels) -> int | None:
    mine, theirs = (_named_after(table, family, labels, side) for side in (True, False))
    # With the labels 1, 2 and 3, a proba_0 and no proba_3 show that proba_1 is the second class's.
    if not labels.is_usual:
        if len({*mine, *theirs}) < min(len(family), len(labels.keys)):
            return None
        mine = [column for column in mine if theirs and column not in theirs]
    return mine[0] if len(mine) == 1 else None


def _which(table: Table, models: Sequence[Score]) -> AmbiguousError:
    could_be = [score_name(table, score) for score in models]
    likely = [name for name in could_be if not names.says_feature(name)]
    choices: list[Choice] = [
        (f"If only {name!r} is a model", [Opt("score", name)]) for name in (likely or could_be)[:8]
    ]
    known = [n for n in likely if names.says_model(n) or names.is_plain_score(n)]
    if len(known) > 1:
        choices = [(f"If the models are {listing(known)}", [several("score", known)])]
    if len(known) < len(likely) > 1:
        choices.append((f"If each of {listing(likely)} is a model", [several("score", likely)]))
    return AmbiguousError(
        f"Cannot tell which columns of {table.name} are models, and which are features. They "
        f"could be {listing(could_be, 30)}.",
        *choices,
    )


def _no_scores(values: Values, free: Sequence[int]) -> RocReportError:
    table, name = values.table, values.table.columns
    # If a column is named like a score, or has some, the error is about its first stray value.
    partly = [
        c
        for c in free
        if any(looks_numeric(cell) and re.search(r"[.,]\d", cell) for cell in table.sample(c)[:10])
        if not is_numeric(table.sample(c))
    ]
    values.scores([c for c in free if names.says_score(name[c])] + partly)
    outputs = [c for c in free if names.says_output(name[c])]
    if hard := [name[c] for c in outputs if predicted_classes(table, c, values.labels) is not None]:
        return AmbiguousError(
            f"In {table.name}, {listing(hard)} holds predicted classes, not scores. An ROC curve "
            "needs the scores behind them (predict_proba or decision_function).",
            ("To report on the classes all the same", [several("score", hard)]),
        )
    numeric = [name[c] for c in free if _could_be_scores(table, c)]
    found = f"They could be {listing(numeric, 30)}." if numeric else "No unused column is numeric."
    return RocReportError(
        f"Cannot tell which columns of {table.name} are scores. {found} Name each with ",
        Opt("score", COLUMN),
        f". The columns are {table.listed}.",
    )
