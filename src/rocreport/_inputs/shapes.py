"""Recognise tables whose shape is not read, so that the refusal names the true cause.

Each test is narrow: it matches only tables that no choice of columns would read rightly.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import permutations

from rocreport._errors import Opt, RocReportError, listing
from rocreport._inputs.ambiguous import AmbiguousError
from rocreport._inputs.contents import is_whole
from rocreport._inputs.names import is_label_name, says_output
from rocreport._inputs.numbers import is_vector, looks_numeric
from rocreport._inputs.pairing import is_score, key_of
from rocreport._inputs.several import nested
from rocreport._inputs.sources import Source
from rocreport._inputs.table import MISSING, Table, columns_at, folded
from rocreport._options.declared import Options

_RECIPE = "docs/formats.md shows how."


def refuse_unread_shapes(opened: Iterable[tuple[Source, Table]], options: Options) -> None:
    """Refuse a file for each class, a list of positives, and several labels in one cell."""
    files: dict[str | None, list[Table]] = {}
    for source, table in opened:
        if not source.schema:
            _stop_at_nested_labels(table, options)
            _refuse_lists_of_labels(table, options)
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
            f"such as {min(several)[:60]!r}. Make a column for each label, that says "
            f"whether each case has it. {_RECIPE}"
        )


def _stop_at_nested_labels(table: Table, options: Options) -> None:
    """Stop at cells with a score for each label, or that list labels with scores of their own."""
    if options.score:
        return
    columns = columns_at(table, table.distinct())
    if not any(says_output(column.name) or nested.holds_lists(column) for column in columns):
        return
    scored = {key_of(column.name) for column in columns if is_score(column)}
    for column in columns:
        if says_output(column.name):
            is_nested = not (scored or is_vector(column.sample)) and nested.holds_mappings(column)
            is_nested = is_nested and len(nested.from_mappings(column)) > 1
        elif is_nested := len(scored) > 1 and nested.holds_lists(column):
            is_label = folded(column.name) == folded(options.label or column.name)
            items = {key_of(i) for cell in column.sample for i in re.findall(r"\w[\w -]*", cell)}
            is_nested = is_label and items <= scored and "label" in folded(column.name)
        if is_nested:
            raise AmbiguousError(
                f"Column {column.name!r} of {table.name} has several labels or classes in a cell.",
                ("For an overview of them all", [Opt("each_label", True)]),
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


def _values(table: Table, column: int) -> set[str]:
    return {cell for cell in table.sample(column) if cell.casefold() not in MISSING}


def _has_fractions(table: Table, column: int) -> bool:
    return not is_whole([cell for cell in table.sample(column) if looks_numeric(cell)])
