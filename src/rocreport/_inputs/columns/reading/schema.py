"""A schema's columns: where they are in a table, and the labels and scores that they hold."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Literal, NamedTuple

import numpy as np

from rocreport._errors import Message, Opt, RocReportError
from rocreport._inputs.columns.reading.predicted import as_chance, as_scores, predicted_classes
from rocreport._inputs.columns.reading.vectors import listed_classes, note_vectors, read_outputs
from rocreport._inputs.columns.scales import Flags, Numbers
from rocreport._inputs.contents import is_words, labels_in
from rocreport._inputs.labels import Labels, read_labels
from rocreport._inputs.pairing import class_sets
from rocreport._inputs.table import Table, columns_at, folded, no_rows
from rocreport._options.declared import Options
from rocreport._options.sizes import MOST_DATASETS, MOST_GROUPS, MOST_MODELS
from rocreport._record.format import Schema

#: The roles that one column can have. Each is a field of `Schema`, and an option of the same name.
COLUMN_ROLES = tuple(field.name for field in fields(Schema) if field.default is None)

_LIMITS = {
    "by": (
        MOST_GROUPS,
        "values",
        Message("For ", Opt("by"), ", put them into fewer groups, such as age bands."),
    ),
    "grade": (MOST_GROUPS, "grades", Message("Check ", Opt("grade"), ".")),
    "model_column": (MOST_MODELS, "models", Message("Check ", Opt("model_column"), ".")),
    "split": (MOST_DATASETS, "datasets", Message("Check ", Opt("split"), ".")),
}


class Score(NamedTuple):
    """A model's column, and the `terms` that are added to it or subtracted from it."""

    column: int
    terms: tuple[tuple[Literal["+", "-"], int], ...] = ()

    @classmethod
    def sum_of(cls, columns: Sequence[int]) -> "Score":
        return cls(columns[0], tuple(("+", column) for column in columns[1:]))


@dataclass(frozen=True, eq=False)
class Reading:
    """The positions of a table's used columns: `named` by their role, and `scores` by model."""

    table: Table
    named: dict[str, int]
    scores: dict[str, Score]
    by: tuple[int, ...]
    #: With a predicted class, the rows that lack one, and so have no score.
    unpredicted: Flags | None = None

    @property
    def used(self) -> set[int]:
        return {*self.named.values(), *self.by, *columns_in(self.scores.values())}


class Values:
    """A table's labels, and the scores of its columns, each read once."""

    def __init__(self, table: Table, label: int, predicted: int | None, options: Options):
        spellings: set[str] = set()
        if options.positive or options.negative:
            # The options may name the classes as the predicted class, or a list of them, has them.
            spellings = labels_in(() if predicted is None else table.categories(predicted).values)
            spellings = spellings.union(*(listed_classes(table, c) for c in table.distinct()))
        self.table, self.label = table, label
        self.labels: Labels = read_labels(table, label, options, spellings, self._are_scored)
        self._read: dict[int, Numbers] = {}

    def _are_scored(self, classes: set[str]) -> bool:
        return bool(class_sets(columns_at(self.table, self.table.distinct()), classes))

    def scores(self, columns: Collection[int]) -> dict[int, Numbers]:
        """Return each column's numbers. Classes in words become 1 for positive and 0 otherwise."""
        table, labels = self.table, self.labels
        for column in (c for c in columns if c not in self._read and is_words(table.sample(c))):
            if (classes := predicted_classes(table, column, labels)) is not None:
                self._read[column] = as_scores(classes)
        if unread := [column for column in columns if column not in self._read]:
            self._read |= read_outputs(table, unread, labels)
        return {column: self._read[column] for column in columns}


def read_by(
    table: Table, schema: Schema, options: Options, values: Values | None = None
) -> tuple[Reading, Labels, dict[str, Numbers]]:
    """Return the columns' positions, the labels and each model's scores.

    `values` has what was read already while the schema was chosen.
    """
    named, by = positions(table, schema)
    models = {score.model: score_at(table, score.column) for score in schema.scores}
    values = values or Values(table, named["label"], named.get("predicted"), options)
    columns, unpredicted = values.scores(columns_in(models.values())), None
    table.notes += schema.notes
    note_vectors(table, columns, values.labels)
    if "predicted" in named:
        for column, _ in models.values():
            columns[column], unpredicted = as_chance(
                table, named["predicted"], column, columns[column], values.labels
            )
    scores = {model: _worked_out(score, columns) for model, score in models.items()}
    return Reading(table, named, models, by, unpredicted), values.labels, scores


def _worked_out(score: Score, columns: Mapping[int, Numbers]) -> Numbers:
    total = columns[score.column]
    for sign, column in score.terms:
        total = total - columns[column] if sign == "-" else _added(total, columns[column])
    return total


def _added(first: Numbers, second: Numbers) -> Numbers:
    """Return the sum without its error in the last bit, so that 0.1 + 0.2 ties with 0.3."""
    total = first + second
    kind = np.finfo(total.dtype)
    rounded = total.astype(np.float64).round(kind.precision - 1).astype(total.dtype)
    return np.where(np.isclose(total, rounded, rtol=2 * kind.eps, atol=0), rounded, total)


def positions(table: Table, schema: Schema) -> tuple[dict[str, int], tuple[int, ...]]:
    """Return the position of each role's column, and those of the subgroups' columns."""
    if not table.columns or not table.sample(0):
        raise no_rows(table.name)
    named = {
        r: table.find(name, r) for r in COLUMN_ROLES if (name := getattr(schema, r)) is not None
    }
    by = tuple(table.find(name, "by") for name in schema.by)
    for option, column in (*named.items(), *(("by", column) for column in by)):
        if option in _LIMITS:
            check_few(table, column, option, table.sample(column))
    return named, by


def columns_in(scores: Iterable[Score]) -> list[int]:
    places = (c for first, terms in scores for c in (first, *(column for _, column in terms)))
    return list(dict.fromkeys(places))


def score_name(table: Table, score: Score) -> str:
    terms = (f" {sign} {table.columns[column]}" for sign, column in score.terms)
    return table.columns[score.column] + "".join(terms)


def find_score(table: Table, text: str) -> Score | None:
    """Return the column called `text`, a difference `a - b`, a sum `a + b + c`, or None."""
    first, _, second = text.partition(" - ")
    if table.matches(text):
        return Score(table.find(text, "score"))
    if second and table.matches(first) and table.matches(second):
        return Score(table.find(first, "score"), (("-", table.find(second, "score")),))
    if not all(map(table.matches, parts := text.split(" + "))):
        return None
    if table.format == "spark":
        raise RocReportError(
            f"The score is the sum {text!r}. Make that column in Spark, and name it with ",
            Opt("score"),
            ".",
        )
    return Score.sum_of([table.find(part, "score") for part in parts])


def score_at(table: Table, text: str) -> Score:
    """Return what `find_score` does, but refuse a column that the table lacks."""
    return find_score(table, text) or Score(table.find(text, "score"))


def check_few(table: Table, column: int, option: str, values: Collection[str]) -> None:
    """Refuse a column with more different values than its option allows."""
    most, what, fix = _LIMITS[option]
    if len({*map(folded, values)} if option == "by" else {*values}) > most:
        raise RocReportError(
            f"Column {table.columns[column]!r} of {table.name} has more than {most} {what}, which "
            "is the limit. ",
            fix,
        )
