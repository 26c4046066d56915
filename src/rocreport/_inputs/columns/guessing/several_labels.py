"""Tables with several labels for each case, each with its own scores, in a report on one label."""

from collections.abc import Collection, Sequence

from rocreport._errors import Opt, listing
from rocreport._inputs import names
from rocreport._inputs.ambiguous import AmbiguousError, Choice, ignoring
from rocreport._inputs.columns.reading.schema import COLUMN_ROLES
from rocreport._inputs.contents import labels_in
from rocreport._inputs.pairing import is_predicted, is_score, key_of, subject
from rocreport._inputs.table import Column, Table, columns_at, folded
from rocreport._options.declared import Options


def of_other_labels(tables: Sequence[Table], options: Options) -> tuple[str, ...]:
    """Return the columns to ignore, as they are about labels other than the one asked for.

    Stop if there are several labels and none was asked for, or if another's scores were.
    """
    roles = (getattr(options, role) for role in COLUMN_ROLES if role != "label")
    taken = {folded(name) for name in (*roles, *options.by) if name}
    every = [c for table in tables for c in columns_at(table, table.distinct())]
    free = [c for c in every if c.name and folded(c.name) not in taken]
    # A label may have a third value, such as -1 for "uncertain".
    truths = [c for c in every if _has_few_values(c) and not (is_score(c) or is_predicted(c))]
    subjects = {key_of(c.name) for c in truths if c.name}
    keys = {key_of(c.name) for c in free if key_of(c.name) in subjects and is_score(c)}
    if options.class_counts or len(keys) < 2:
        return ()
    labels = {key_of(c.name): c.name for c in sorted(truths, key=lambda c: c.name)}
    labels = {key: name for key, name in labels.items() if key in keys}
    asked = [text.rpartition("=")[2] for text in options.score]
    scored = sorted({*map(key_of, asked)} & keys)
    cause = (
        f"{truths[0].table.name} has several labels for each case, each with its own scores: "
        f"{listing([*labels.values()])}."
    )
    if options.label is None:
        if _has_another_label([c for c in truths if c in free], keys):
            return ()
        each: list[Choice] = [("For an overview of them all", [Opt("each_label", True)])]
        one = labels[min(scored or keys)]
        raise AmbiguousError(
            cause, *([] if asked else each), ("For one label alone", [Opt("label", one)])
        )
    if (own := key_of(options.label)) not in keys:
        return ()
    if foreign := [labels[key] for key in scored if key != own]:
        raise AmbiguousError(
            f"{cause} The scores of {listing(foreign)} would be judged against {options.label!r}.",
            ignoring("If that is what you want", *foreign),
        )
    if asked:
        return ()
    # A score with no column of truth, such as `spam_score`, is no model of this label either.
    others = (c for c in free if key_of(c.name) in keys or (is_score(c) and _is_of_a_label(c)))
    return tuple(c.name for c in others if key_of(c.name) != own)


def _has_few_values(column: Column) -> bool:
    """Whether it has at most three. Its first cells nearly always show that it has more."""
    return all(len(labels_in(cells)) <= 3 for cells in (column.sample[:20], column.sample))


def _values(column: Column) -> int:
    return len(labels_in(column.sample))


def _is_of_a_label(score: Column) -> bool:
    return subject(score.name) != score.name and not names.is_no_model(score.name)


def _has_another_label(truths: Sequence[Column], keys: Collection[str]) -> bool:
    """Beside a label with no scores of its own, the pairs are models and their predictions."""
    unpaired = (column for column in truths if key_of(column.name) not in keys)
    return any(names.is_label_name(c.name) or _values(c) == 2 for c in unpaired)
