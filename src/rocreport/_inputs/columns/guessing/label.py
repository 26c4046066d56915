"""Finding the column of the true class."""

from collections.abc import Collection, Iterable, Sequence

from rocreport._errors import COLUMN, Opt, RocReportError
from rocreport._inputs import names
from rocreport._inputs.ambiguous import AmbiguousError, Choice
from rocreport._inputs.columns.guessing.outputs import is_for_a_class
from rocreport._inputs.columns.reading.predicted import has_two_values
from rocreport._inputs.columns.reading.vectors import listed_classes
from rocreport._inputs.contents import could_be_classes, is_numeric, is_serial, is_whole, labels_in
from rocreport._inputs.numbers import is_vector, loose_number
from rocreport._inputs.pairing import class_column
from rocreport._inputs.table import Table, columns_at


def find_label(table: Table, taken: Collection[int]) -> int:
    """Return the one column that can be the true class, or stop."""
    free = {c: table.columns[c] for c in table.distinct() if c not in taken}
    if any(is_vector(table.sample(c)) and not listed_classes(table, c) for c in table.distinct()):
        free = {c: name for c, name in free.items() if not listed_classes(table, c)}
    usual = [c for c, name in free.items() if names.is_label_name(name)]
    usual = [c for c in usual if not is_for_a_class(table, c)]
    # SAS numbers its rows in a column called Obs.
    usual = [c for c in usual if not is_serial(table.sample(c))] or usual
    plain = [c for c, name in free.items() if c not in usual and not names.says_output(name)]
    candidates = [c for c in usual if names.says_truth(free[c])]
    if usual and not candidates:
        outcomes = [c for c in plain if names.says_outcome(free[c]) and has_two_values(table, c)]
        candidates = sorted(usual + outcomes)
        spellings = {frozenset(labels_in(table.sample(c))) for c in candidates}
        if len(usual) == 1 < len(spellings) and _as_confidence(table, candidates, free):
            # The two columns spell the classes differently. `check_confidence` stops this run
            # later, when the labels are read and its commands can name both spellings.
            candidates = usual
    elif not usual and not table.is_partial:
        few = [c for c in plain if len(labels_in(table.sample(c))) <= 3]
        candidates = [c for c in few if could_be_classes(labels_in(table.categories(c).values))]
    if not candidates and (
        classes := class_column(columns_at(table, plain), [columns_at(table, free)])
    ):
        candidates = [classes.at]
    if len(candidates) == 1:
        return candidates[0]
    cause = f"Cannot tell which column of {table.name} is the true class."
    if candidates:
        could_be = [free[c] for c in candidates[:8]]
        raise AmbiguousError(
            f"{cause} It could be {' or '.join(map(repr, could_be))}.",
            *_as_confidence(table, candidates, free),
            *((f"If it is {name!r}", [Opt("label", name)]) for name in could_be),
        )
    _check_class_counts(table, [*free])
    raise RocReportError(
        f"{cause} Name it with ",
        Opt("label", COLUMN),
        f". The columns are {table.listed}. If these cases have no outcomes yet, give them as the "
        "test set, and add last year's file as the validation set.",
    )


def _as_confidence(table: Table, candidates: list[int], free: Iterable[int]) -> list[Choice]:
    """Offer to read one of two candidates as the predicted class, if a score is a confidence."""
    both = sorted((table.columns[c] for c in candidates), key=names.is_label_name)
    for column in (c for c in free if names.says_score(table.columns[c])):
        if len(both) == 2 and all(0.5 <= loose_number(c) <= 1 for c in table.sample(column)):
            when = f"If it is {both[0]!r}, and the score is the confidence in {both[1]!r}"
            return [(when, [Opt("label", both[0]), Opt("predicted", both[1])])]
    return []


def _check_class_counts(table: Table, free: Sequence[int]) -> None:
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
            f"{cause} If so, name the columns that count the positives and the negatives (or "
            "the total), as in ",
            Opt("class_counts", "POSITIVES,NEGATIVES", bare=True),
            ". If not, name the true class with ",
            Opt("label"),
            f". The columns are {table.listed}.",
        )
