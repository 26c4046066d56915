"""What each column of a table is for: as the options say, or as the names suggest."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import RocReportError, listing
from rocreport._inputs.guessing import guess
from rocreport._inputs.guessing.doubts import doubts_of
from rocreport._inputs.guessing.names import ROLE_SPELLINGS
from rocreport._inputs.labels import Labels, read_labels
from rocreport._inputs.numbers import read_scores
from rocreport._inputs.sources import Source
from rocreport._inputs.table import Table, folded
from rocreport._options.declared import Options
from rocreport._options.limits import MOST_DATASETS, MOST_GROUPS, MOST_MODELS, check_limit
from rocreport._options.values import flag

_LIMITS = {
    "by": (MOST_GROUPS, "values", "For --by, put them into fewer groups, such as age bands."),
    "model_column": (MOST_MODELS, "models", "Check --model-column."),
    "split": (MOST_DATASETS, "datasets", "Check --split."),
}


@dataclass(frozen=True, eq=False)
class Reading:
    """The positions of a table's used columns. `scores` is by model."""

    table: Table
    label: int
    scores: dict[str, int]
    split: int | None
    model: int | None
    id: int | None
    count: int | None
    by: tuple[int, ...]
    doubts: tuple[str, ...]

    @property
    def used(self) -> set[int]:
        single = (self.label, self.split, self.model, self.id, self.count)
        return {*self.scores.values(), *self.by, *(c for c in single if c is not None)}


def read_columns(
    table: Table, source: Source, options: Options
) -> tuple[Reading, Labels, dict[str, NDArray[np.floating[Any]]]]:
    """Find the columns, and read the labels and each model's scores."""
    if not table.columns or not table.sample(0):
        raise RocReportError(f"{table.name} has no rows of data. It needs one row for each case.")
    wanted = ["label", "model_column", "id", "count"] + ([] if source.dataset else ["split"])
    split = options.split or ""
    if "split" in wanted and not table.matches(split) and folded(split) in ROLE_SPELLINGS:
        raise RocReportError(
            f"{table.name} has no column {split!r} for --split. If all its rows are one dataset, "
            f"use --dataset {ROLE_SPELLINGS[folded(split)]} instead."
        )
    named = {
        option: table.find(name, flag(option))
        for option in wanted
        if (name := getattr(options, option)) is not None
    }
    by = tuple(table.find(name, "--by") for name in options.by)
    for option, column in (*named.items(), *(("by", column) for column in by)):
        if option in _LIMITS:
            check_few(table, column, option, table.sample(column))
    asked = _asked_scores(table, source, options)
    uses = [*named.items(), *(("score", column) for column in set(asked.values()))]
    _check_one_use(table, uses)
    taken = {column for _, column in uses} | set(by)
    label = named["label"] if "label" in named else guess.guess_label(table, taken)
    taken.add(label)
    doubts = doubts_of(table, label, taken, options)
    labels = read_labels(table, label, options)
    if asked:
        found = dict(zip(asked.values(), read_scores(table, list(asked.values())), strict=True))
    else:
        found = guess.guess_scores(table, taken, labels)
        asked = _lend_name({table.columns[column]: column for column in found}, source)
        if unused := guess.unused_scores(table, taken | set(found)):
            more = f" and {len(unused) - 6:,} more" if len(unused) > 6 else ""
            table.notes.append(f"not used: {', '.join(unused[:6])}{more}")
    if "label" not in named:
        guess.check_not_predicted(table, label, taken | set(found), labels, found)
    check_limit(len(asked), MOST_MODELS, "models", "Choose some with --score.")
    if "model_column" in named and len(asked) > 1:
        raise RocReportError(
            f"With --model-column, one column of {table.name} holds every score, and it could be "
            f"{listing([table.columns[column] for column in found])}. Name it with --score."
        )
    split_at, model_at, id_at, count_at = map(named.get, ("split", "model_column", "id", "count"))
    reading = Reading(table, label, asked, split_at, model_at, id_at, count_at, by, doubts)
    return reading, labels, {model: found[column] for model, column in asked.items()}


def check_few(table: Table, column: int, option: str, values: Collection[str]) -> None:
    """Hold an option's limit on the different values of its column."""
    most, what, fix = _LIMITS[option]
    if len(set(values)) > most:
        raise RocReportError(
            f"Column {table.columns[column]!r} of {table.name} has more than {most} {what}, which "
            f"is the limit. {fix}"
        )


def split_score(table: Table, text: str) -> tuple[str | None, str]:
    """The model's name, if any, and the column of a `[NAME=]COLUMN`. Either may hold an `=`."""
    if table.matches(text) or "=" not in text:
        return None, text
    cuts = [(text[:i], text[i + 1 :]) for i, character in enumerate(text) if character == "="]
    name, column = next((cut for cut in cuts if table.matches(cut[1])), cuts[0])
    return name.strip() or None, column


def _asked_scores(table: Table, source: Source, options: Options) -> dict[str, int]:
    asked = [split_score(table, text) for text in options.score]
    if source.model is not None:
        # With a file per model, each file need only have one of the columns.
        asked = [(name, column) for name, column in asked if table.matches(column)] or asked
    for _, column in asked:
        if not table.matches(column) and all(map(table.matches, column.split(","))):
            raise RocReportError(f"--score takes one column. Repeat it for each of {column}.")
    found = [(name, table.find(column, "--score")) for name, column in asked]
    plain = _lend_name({table.columns[c]: c for name, c in found if name is None}, source)
    lent = {column: name for name, column in plain.items()}
    models = [(name or lent[column], column) for name, column in found]
    for name, times in Counter(name for name, _ in models).items():
        if times > 1:
            raise RocReportError(f"Two --score options give the model name {name!r}. Rename one.")
    return dict(models)


def _lend_name(columns: dict[str, int], source: Source) -> dict[str, int]:
    if source.model is None:
        return {name or f"column {column + 1}": column for name, column in columns.items()}
    if len(columns) == 1:
        return dict.fromkeys([source.model], *columns.values())
    return {f"{source.model} {name}": column for name, column in columns.items()}


def _check_one_use(table: Table, uses: Collection[tuple[str, int]]) -> None:
    first: dict[int, str] = {}
    for option, column in uses:
        if first.setdefault(column, option) != option:
            raise RocReportError(
                f"{flag(first[column])} and {flag(option)} both name the column "
                f"{table.columns[column]!r}. Give each its own."
            )
