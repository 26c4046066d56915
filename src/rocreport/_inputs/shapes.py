"""Recognise tables whose shape is not read, so that the refusal names the true cause.

Each test is narrow: it matches only tables that no choice of columns would read rightly.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import permutations

from rocreport._errors import Opt, RocReportError, Together, listing
from rocreport._inputs.contents import is_whole
from rocreport._inputs.names import is_label_name
from rocreport._inputs.numbers import looks_numeric
from rocreport._inputs.sources import Source
from rocreport._inputs.table import MISSING, Table, folded
from rocreport._options.declared import Options

_RECIPE = "docs/formats.md shows how."
_LABEL_WORDS = {"actual", "is", "label", "target", "true", "truth", "y"}
_SCORE_WORDS = {"logit", "p", "pred", "prob", "proba", "probability", "score", "y"}


def refuse_unread_shapes(opened: Iterable[tuple[Source, Table]], options: Options) -> None:
    """Refuse a file for each class, a list of positives, and several labels for each case."""
    files: dict[str | None, list[Table]] = {}
    for source, table in opened:
        if not source.schema:
            _refuse_lists_of_labels(table, options)
            _refuse_a_column_for_each_label(table, options)
            if source.path is not None:
                files.setdefault(source.dataset, []).append(table)
    for tables in files.values():
        if len(tables) > 1:
            _refuse_a_list_of_positives(tables, options)
            # Beside a dataset that has labels, these are each model's scores for new cases.
            if all(_has_scores_alone(table, options) for own in files.values() for table in own):
                raise _a_file_for_each_class(tables)


def _a_file_for_each_class(tables: Sequence[Table]) -> RocReportError:
    return RocReportError(
        f"None of {listing([table.name for table in tables])} has a column of true classes. "
        "If each file holds the scores of one class, stack them into one table with a label "
        f"column: {_RECIPE} If each holds a model's scores, add a file with the true classes."
    )


def _refuse_a_list_of_positives(tables: Sequence[Table], options: Options) -> None:
    for short, scores in permutations(tables, 2):
        if not _has_scores_alone(scores, options):
            continue
        if any(_has_fractions(short, column) for column in short.distinct()):
            continue
        cells = {column: short.categories(column) for column in short.distinct()}
        # Ids differ in every row, and a label that is always positive differs in none.
        if any(1 < len(own.values) < len(own.codes) for own in cells.values()):
            continue
        for column, ids in cells.items():
            for same in scores.matches(short.columns[column]):
                if set() < set(ids.values) < set(scores.categories(same).values):
                    raise RocReportError(
                        f"{short.name} lists only some of the cases of {scores.name}. If they are "
                        "the positives, and all others are negative, give every case its label in "
                        f"one table: {_RECIPE}"
                    )


def _refuse_lists_of_labels(table: Table, options: Options) -> None:
    """Refuse a label column with cells such as `cat;dog`, unless the options sort them out."""
    if options.label:
        labels = table.matches(options.label)
    else:
        labels = [column for column in table.distinct() if is_label_name(table.columns[column])]
    if len(labels) != 1 or options.positive or options.negative:
        return
    cells = _values(table, labels[0])
    lists = {cell: set(re.findall(r"[^\s;,|'\"\[\](){}]+", cell)) for cell in cells}
    uses = Counter(part for parts in lists.values() for part in parts)
    several = [
        cell
        for cell, parts in lists.items()
        if re.search(r"[;,|]", cell) and not looks_numeric(cell)
        if all(uses[part] > 1 for part in parts)
    ]
    if len(cells) < 3 or not several:
        return
    if options.label or not any(len(_values(table, column)) == 2 for column in table.distinct()):
        raise RocReportError(
            f"Column {table.columns[labels[0]]!r} of {table.name} has several labels for a case, "
            f"such as {min(several)[:60]!r}. A report is about one label: make a column that says "
            f"whether each case has it. {_RECIPE}"
        )


def _refuse_a_column_for_each_label(table: Table, options: Options) -> None:
    """Refuse columns such as `cat, dog, cat_score, dog_score`, which are not rival models."""
    if options.score:
        return
    names = {column: table.columns[column] for column in table.distinct()}
    scores = {
        _subject(name, _SCORE_WORDS): name
        for column, name in names.items()
        if _subject(name, _SCORE_WORDS) and _has_fractions(table, column)
    }
    labels = [
        name
        for column, name in names.items()
        if len(scores) > 1 and "pred" not in name.casefold()
        if is_label_name(name) or len(_values(table, column)) == 2
    ]
    pairs = {
        name: scores[subject]
        for name in labels
        if (subject := _subject(name, _LABEL_WORDS)) in scores and scores[subject] != name
    }
    # Beside a label with no score of its own, the pairs are models and their predicted classes.
    asked = [name for name in pairs if folded(name) == folded(options.label or name)]
    if len(set(pairs.values())) > 1 and asked and (options.label or len(pairs) == len(labels)):
        raise RocReportError(
            f"{table.name} has several labels for each case, each with its own score: "
            f"{listing(sorted(pairs))}. Make a report for each, such as with ",
            Together(Opt("label", min(asked)), Opt("score", pairs[min(asked)])),
            ".",
        )


def _has_scores_alone(table: Table, options: Options) -> bool:
    """Return whether a table has scores, at most one other column, and no true class."""
    others = [column for column in table.distinct() if not _has_fractions(table, column)]
    if len(others) > 1 or others == table.distinct():
        return False
    return not any(
        is_label_name(table.columns[column])
        or column in table.matches(options.label or "\0")
        or len(_values(table, column)) < max(3, len(table.sample(column)))
        for column in others
    )


def _subject(name: str, fillers: set[str]) -> str:
    """Return what a column is about: `cat` for `is_cat` or `cat_score`."""
    return " ".join(word for word in re.findall(r"[^\W_]+", folded(name)) if word not in fillers)


def _values(table: Table, column: int) -> set[str]:
    return {cell for cell in table.sample(column) if cell.casefold() not in MISSING}


def _has_fractions(table: Table, column: int) -> bool:
    return not is_whole([cell for cell in table.sample(column) if looks_numeric(cell)])
