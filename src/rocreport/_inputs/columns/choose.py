"""Filling a table's schema: from the options, then a known tool, then names and kinds of value."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from rocreport._errors import COLUMN, Message, Opt, RocReportError, listing
from rocreport._inputs.columns import doubts, evidence, names, rows
from rocreport._inputs.columns.cells import could_be_classes, is_serial, is_vector, labels_in
from rocreport._inputs.columns.models import find_models
from rocreport._inputs.columns.predicted import has_two_values
from rocreport._inputs.columns.scales import as_confidences, is_high
from rocreport._inputs.columns.schema import (
    ROLES,
    Score,
    Values,
    columns_in,
    find_score,
    positions,
    score_at,
    score_name,
    split_score,
)
from rocreport._inputs.columns.stops import AmbiguousError, Choice
from rocreport._inputs.columns.tools import tool_output
from rocreport._inputs.columns.vectors import listed_classes
from rocreport._inputs.numbers import loose_number
from rocreport._inputs.sources import Source
from rocreport._inputs.table import Table, folded
from rocreport._options.declared import Options
from rocreport._options.sizes import MOST_MODELS, check_limit
from rocreport._record.format import Schema, ScoreColumn

# The pairs of roles that one column can have.
_SHARED = ({"id", "cluster"}, {"date", "cluster"}, {"grade", "score"}, {"amount", "score"})


def choose(table: Table, source: Source, options: Options) -> tuple[Schema, Values]:
    """Return the table's schema, and the values read on the way. Stop if it has two readings."""
    named, by, models = asked_for(table, source, options)
    taken = {*named.values(), *by, *columns_in(models.values())}
    if "label" not in named:
        named["label"] = find_label(table, taken)
    values = Values(table, named["label"], named.get("predicted"), options)
    free = [c for c in table.distinct() if c not in (*taken, named["label"])]
    hints = doubts.check_rows(values, free, named, options)
    output, notes = tool_output(table, named["label"], values.labels), []
    if not models:
        found, passed_over = find_models(values, free, output, options)
        models = _with_names(table, found, source)
        free = [c for c in free if c not in (*columns_in(found), *passed_over)]
        notes += ["logits for the two classes are one model, their difference"] * any(
            minus is not None for _, minus in found
        )
        hints += doubts.further_models(values, free, columns_in(found))
    if output and [*models.values()] == [(output.score, None)]:
        notes.append(f"the columns are those that {output.tool} writes")
        shares = as_confidences(values.scores([output.score])[output.score])
        predicted = None if "predicted" in named else output.predicted
        if predicted is not None and predicted in free and shares is not None and is_high(shares):
            named["predicted"] = predicted
            free.remove(predicted)
            notes.append(f"the score is the confidence in {table.columns[predicted]!r}")
    _check_models(table, named, models)
    rows.check_cases(values, free, named, columns_in(models.values()), source, options)
    hints += evidence.check_scores(values, free, named, [*models.values()], options)
    roles: dict[str, Any] = {role: table.columns[column] for role, column in named.items()}
    schema = Schema(
        **roles,
        scores=tuple(ScoreColumn(model, score_name(table, s)) for model, s in models.items()),
        by=tuple(table.columns[column] for column in by),
        notes=(*notes, *doubts.notes_on(table, free, options)),
        hints=tuple(f"{hint.as_flags()}." for hint in hints),
    )
    # Two columns of one name could not be told apart when the schema is read.
    positions(table, schema)
    return schema, values


def asked_for(
    table: Table, source: Source, options: Options
) -> tuple[dict[str, int], tuple[int, ...], dict[str, Score]]:
    """Return the columns that the options name: by role, for subgroups, and by model."""
    split = None if source.dataset else options.split
    if split and not table.matches(split) and folded(split) in names.ROLE_SPELLINGS:
        raise RocReportError(
            f"{table.name} has no column {split!r} for ",
            Opt("split"),
            ". If all its rows are one dataset, use ",
            Opt("dataset", names.ROLE_SPELLINGS[folded(split)], bare=True),
            " instead.",
        )
    given = Schema(**{role: getattr(options, role) for role in ROLES}, by=options.by)
    # Only the datasets that are cut into periods need dates, and those are checked later.
    date = options.date if options.date and table.matches(options.date) else None
    named, by = positions(table, replace(given, split=split, date=date))
    models = _asked_scores(table, source, options)
    first: dict[int, str] = {}
    for role, column in (*named.items(), *(("score", c) for c in columns_in(models.values()))):
        if first.setdefault(column, role) != role and {first[column], role} not in _SHARED:
            raise RocReportError(
                Opt(first[column]),
                " and ",
                Opt(role),
                f" both name the column {table.columns[column]!r}. Give each its own.",
            )
    return named, by, models


def find_label(table: Table, taken: Collection[int]) -> int:
    """Return the one column that can be the true class, or stop."""
    free = {c: table.columns[c] for c in table.distinct() if c not in taken}
    if any(is_vector(table.sample(c)) and not listed_classes(table, c) for c in table.distinct()):
        free = {c: name for c, name in free.items() if not listed_classes(table, c)}
    usual = [c for c, name in free.items() if names.is_label_name(name)]
    # SAS numbers its rows in a column called Obs.
    usual = [c for c in usual if not is_serial(table.sample(c))] or usual
    plain = [c for c, name in free.items() if c not in usual and not names.says_output(name)]
    candidates = [c for c in usual if names.says_truth(free[c])]
    if usual and not candidates:
        outcomes = [c for c in plain if names.says_outcome(free[c]) and has_two_values(table, c)]
        candidates = sorted(usual + outcomes)
        spellings = {frozenset(labels_in(table.sample(c))) for c in candidates}
        if len(usual) == 1 < len(spellings) and _as_confidence(table, candidates, free):
            # The stop for a confidence comes later, as its commands must match the spellings.
            candidates = usual
    elif not usual and not table.is_partial:
        few = [c for c in plain if len(labels_in(table.sample(c))) <= 3]
        candidates = [c for c in few if could_be_classes(labels_in(table.categories(c).values))]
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
    doubts.check_class_counts(table, [*free])
    raise RocReportError(
        f"{cause} Name it with ", Opt("label", COLUMN), f". The columns are {table.listed}."
    )


def _as_confidence(table: Table, candidates: list[int], free: Iterable[int]) -> list[Choice]:
    """Return the reading in which `label` is a prediction, if a score never falls under a half."""
    both = sorted((table.columns[c] for c in candidates), key=names.is_label_name)
    for column in (c for c in free if names.says_score(table.columns[c])):
        if len(both) == 2 and all(0.5 <= loose_number(c) <= 1 for c in table.sample(column)):
            when = f"If it is {both[0]!r}, and the score is the confidence in {both[1]!r}"
            return [(when, [Opt("label", both[0]), Opt("predicted", both[1])])]
    return []


def _check_models(table: Table, named: dict[str, int], models: dict[str, Score]) -> None:
    check_limit(len(models), MOST_MODELS, "models", Message("Choose some with ", Opt("score"), "."))
    for option in ("model_column", "predicted"):
        if option in named and len(models) > 1:
            columns = [score_name(table, score) for score in models.values()]
            raise AmbiguousError(
                Message(
                    "With ",
                    Opt(option),
                    f", one column of {table.name} holds every score, and it could be "
                    f"{listing(columns)}.",
                ),
                *((f"If it is {name!r}", [Opt("score", name)]) for name in columns[:8]),
            )


def _asked_scores(table: Table, source: Source, options: Options) -> dict[str, Score]:
    asked = [split_score(table, text) for text in options.score]
    if source.model is not None:
        # With a file per model, each file need only have one of the columns.
        asked = [(name, column) for name, column in asked if find_score(table, column)] or asked
    for _, column in asked:
        if not table.matches(column) and all(map(table.matches, column.split(","))):
            raise RocReportError(
                Opt("score"), f" takes one column. Repeat it for each of {column}."
            )
    scores = [(name, score_at(table, column)) for name, column in asked]
    plain = _with_names(table, (score for name, score in scores if name is None), source)
    lent = {score: name for name, score in plain.items()}
    models = [(name or lent[score], score) for name, score in scores]
    for name, times in Counter(name for name, _ in models).items():
        if times > 1:
            raise RocReportError(
                "Two ", Opt("score"), f" options give the model name {name!r}. Rename one."
            )
    return dict(models)


def _with_names(table: Table, scores: Iterable[Score], source: Source) -> dict[str, Score]:
    """Return the scores by model. A model is named after its file, or else after its column."""
    own = {score_name(table, score): score for score in scores}
    if source.model is None:
        return {name or f"column {score[0] + 1}": score for name, score in own.items()}
    if len(own) == 1:
        return dict.fromkeys([source.model], *own.values())
    return {f"{source.model} {name}": score for name, score in own.items()}
