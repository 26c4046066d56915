"""The columns that the options name."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from rocreport._errors import Opt, RocReportError
from rocreport._inputs import names
from rocreport._inputs.columns.reading.schema import (
    COLUMN_ROLES,
    Score,
    columns_in,
    find_score,
    positions,
    score_at,
    score_name,
)
from rocreport._inputs.sources import Source
from rocreport._inputs.table import Table, folded
from rocreport._options.declared import Options
from rocreport._record.format import Schema

# The pairs of roles that one column can have.
_SHARED = ({"id", "cluster"}, {"date", "cluster"}, {"grade", "score"}, {"amount", "score"})


class Asked(NamedTuple):
    """The positions of the columns that the options name: by role, for subgroups, and by model."""

    named: dict[str, int]
    by: tuple[int, ...]
    models: dict[str, Score]

    @property
    def taken(self) -> set[int]:
        return {*self.named.values(), *self.by, *columns_in(self.models.values())}


def asked_for(table: Table, source: Source, options: Options) -> Asked:
    """Find the columns that the options name, and refuse one that is given two roles."""
    split = None if source.dataset else options.split
    if split and not table.matches(split) and folded(split) in names.ROLE_SPELLINGS:
        raise RocReportError(
            f"{table.name} has no column {split!r} for ",
            Opt("split"),
            ". If all its rows are one dataset, use ",
            Opt("dataset", names.ROLE_SPELLINGS[folded(split)], bare=True),
            " instead.",
        )
    given = Schema(**{role: getattr(options, role) for role in COLUMN_ROLES}, by=options.by)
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
    return Asked(named, by, models)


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
    plain = with_names(table, (score for name, score in scores if name is None), source)
    lent = {score: name for name, score in plain.items()}
    models = [(name or lent[score], score) for name, score in scores]
    for name, times in Counter(name for name, _ in models).items():
        if times > 1:
            raise RocReportError(
                "Two ", Opt("score"), f" options give the model name {name!r}. Rename one."
            )
    return dict(models)


def called_models(table: Table, source: Source, options: Options) -> set[int]:
    """Return the columns that options such as `champion` name as models."""
    if source.model is not None or options.model_column is not None:
        # The models are named after files or values here, and not after columns.
        return set()
    owners = (threshold.value[0] for threshold in options.threshold)
    called = filter(None, (options.champion, *options.lower_is_positive, *owners))
    return {column for name in called for column in table.matches(name)}


def with_names(table: Table, scores: Iterable[Score], source: Source) -> dict[str, Score]:
    """Return the scores by model. A model is named after its file, or else after its column."""
    own = {score_name(table, score): score for score in scores}
    if source.model is None:
        return {name or f"column {score[0] + 1}": score for name, score in own.items()}
    if len(own) == 1:
        return dict.fromkeys([source.model], *own.values())
    return {f"{source.model} {name}": score for name, score in own.items()}


def split_score(table: Table, text: str) -> tuple[str | None, str]:
    """Return the model's name, if any, and the column of a `[NAME=]COLUMN`. Both may hold `=`."""
    if table.matches(text) or "=" not in text:
        return None, text
    cuts = [(text[:i], text[i + 1 :]) for i, character in enumerate(text) if character == "="]
    name, column = next((cut for cut in cuts if find_score(table, cut[1])), cuts[0])
    return name.strip() or None, column
