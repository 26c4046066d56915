"""Telling the several outputs of one model, such as a column for each class, from models."""

from collections.abc import Collection, Iterable, Sequence
from itertools import combinations

import numpy as np

from rocreport._errors import Opt, RocReportError, listing
from rocreport._inputs import names
from rocreport._inputs.ambiguous import AmbiguousError
from rocreport._inputs.columns.reading.schema import Score
from rocreport._inputs.columns.scales import Numbers, correlation, is_share, retells
from rocreport._inputs.contents import is_numeric, is_whole, labels_in
from rocreport._inputs.labels import POSITIVE, Labels, label_key
from rocreport._inputs.numbers import is_vector
from rocreport._inputs.pairing import class_sets
from rocreport._inputs.table import SAMPLED_ROWS, Table, columns_at
from rocreport._options.declared import Options

Columns = dict[int, Numbers]
# Probabilities saved with two decimals are each off by up to 0.005.
_ROUNDING = 0.006


def one_for_each_model(
    table: Table, columns: Columns, labels: Labels, options: Options
) -> list[Score]:
    """Return a score for each model, where some models have a column for each class or scale."""
    name = table.columns
    whole, dropped = _of_several_classes(table, columns, labels)
    kept = [*whole]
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
    for pair in _stems(table, (c for c in columns if c not in dropped)):
        if len(pair) != 2:
            continue
        high = _positive_column(table, pair, labels)
        low = next(c for c in pair if c != high)
        is_pair = high is not None and bool(_named_after(table, [low], labels, False))
        if high is not None and is_pair and names.says_logit(name[high]):
            whole[high] = Score(high, (("-", low),))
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
    return [whole.get(c, Score(c)) for c in columns if c not in dropped]


def _of_several_classes(
    table: Table, columns: Columns, labels: Labels
) -> tuple[dict[int, Score], set[int]]:
    """Find the models that have a column for each of three or more classes.

    Return their scores, each under its first column, and all their other columns.
    """
    name = table.columns
    sets = class_sets(columns_at(table, columns), labels.keys) if len(labels.keys) > 2 else []
    positive = {*map(label_key, labels.positive)}
    positive |= {key for key, side in labels.aliases.items() if side == POSITIVE}
    shares = [own for own in sets if _add_up(columns[c] for c in own.values())]
    scores = {}
    for own in sets:
        mine = [own[key] for key in sorted(positive & own.keys())]
        if shares and own not in shares and names.says_scale(name[mine[0]]):
            continue
        if len(mine) > 1 and own not in shares:
            raise RocReportError(
                f"In {table.name}, the classes' scores do not add up to 1, so the sum of "
                f"{listing([name[c] for c in mine])} is not the chance of a positive. Save "
                "probabilities, or name the score with ",
                Opt("score"),
                ".",
            )
        scores[mine[0]] = Score.sum_of(mine)
    return scores, {column for own in sets for column in own.values()} - scores.keys()


def is_for_a_class(table: Table, column: int) -> bool:
    """Return whether a column has fractions under the name of a class, as `True` or `gold` may.

    It then holds that class's probabilities, although its name is also a usual one for the label.
    """
    cells, name = table.sample(column), table.columns[column]
    if not is_numeric(cells) or is_whole(cells):
        return False
    parts, others = names.words(name), [c for c in table.distinct() if c != column]
    opposite = [*parts[:-1], "false"] if parts[-1:] == ["true"] else None
    return any(
        names.words(table.columns[c]) == opposite or label_key(name) in labels_in(table.sample(c))
        for c in others
    )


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
    # Trust the names only if they match the labels throughout. With the labels 1, 2 and 3, the
    # columns proba_0 to proba_2 are numbered by position, so proba_1 is not the class 1's.
    if not labels.is_usual:
        if len({*mine, *theirs}) < min(len(family), len(labels.keys)):
            return None
        mine = [column for column in mine if theirs and column not in theirs]
    return mine[0] if len(mine) == 1 else None
