"""What each column of a table is for: as the options say, or as the names suggest."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import COLUMN, Message, Opt, RocReportError, listing
from rocreport._inputs.guessing import guess
from rocreport._inputs.guessing.cells import labels_in
from rocreport._inputs.guessing.confidence import as_chance, doubts_of_confidence
from rocreport._inputs.guessing.doubts import Doubt, doubts_of
from rocreport._inputs.guessing.names import ROLE_SPELLINGS
from rocreport._inputs.guessing.predicted import check_not_predicted
from rocreport._inputs.guessing.probabilities import class_pairs, doubts_of_pairs
from rocreport._inputs.guessing.vectors import listed_classes, note_vectors, read_outputs
from rocreport._inputs.labels import Labels, read_labels
from rocreport._inputs.sources import Source
from rocreport._inputs.table import Table, folded
from rocreport._options.declared import Options
from rocreport._options.limits import MOST_DATASETS, MOST_GROUPS, MOST_MODELS, check_limit

_LIMITS = {
    "by": (
        MOST_GROUPS,
        "values",
        Message("For ", Opt("by"), ", put them into fewer groups, such as age bands."),
    ),
    "model_column": (MOST_MODELS, "models", Message("Check ", Opt("model_column"), ".")),
    "split": (MOST_DATASETS, "datasets", Message("Check ", Opt("split"), ".")),
}


_NAMED = ("label", "predicted", "model_column", "id", "count", "weight", "cluster", "split")
#: A model's column, and the one that is subtracted from it, if any.
Score = tuple[int, int | None]


@dataclass(frozen=True, eq=False)
class Reading:
    """The positions of a table's used columns: `named` by their option, and `scores` by model."""

    table: Table
    named: dict[str, int]
    scores: dict[str, Score]
    by: tuple[int, ...]
    doubts: tuple[str, ...]
    #: With --predicted, the rows that have no predicted class, and so no score.
    unpredicted: NDArray[np.bool] | None = None

    @property
    def used(self) -> set[int]:
        scores = (column for score in self.scores.values() for column in score)
        return {*self.named.values(), *self.by, *(c for c in scores if c is not None)}


def read_columns(
    table: Table, source: Source, options: Options
) -> tuple[Reading, Labels, dict[str, NDArray[np.floating[Any]]]]:
    """Find the columns, and read the labels and each model's scores."""
    if not table.columns or not table.sample(0):
        raise RocReportError(f"{table.name} has no rows of data. It needs one row for each case.")
    named, by = _named(table, source, options)
    asked = _asked_scores(table, source, options)
    scored = {column for score in asked.values() for column in score if column is not None}
    _check_one_use(table, named, scored)
    taken = {*named.values(), *scored, *by}
    label = named["label"] if "label" in named else guess.guess_label(table, taken)
    taken.add(label)

    def free() -> list[int]:
        return [column for column in table.distinct() if column not in taken]

    def settled(doubts: Iterable[Doubt]) -> list[str]:
        return [_warning(table, doubt, source, options) for doubt in doubts]

    doubts = settled(doubts_of(table, label, free(), options))
    labels = read_labels(table, label, options, _other_spellings(table, named, options))
    if asked:
        columns = read_outputs(table, [*scored], labels)
    else:
        columns = guess.guess_scores(table, taken, labels)
        pairs = class_pairs(table, columns, labels)
        if not options.lower_is_positive:
            single = {c: s for c, s in columns.items() if c not in (*pairs, *pairs.values())}
            doubts += settled(doubts_of_pairs(table, single, labels))
        models = [(c, pairs.get(c)) for c in columns if c not in pairs.values()]
        asked = _lend_name({score_name(table, score): score for score in models}, source)
        taken |= set(columns)
        if pairs:
            table.notes.append("logits for the two classes are one model, their difference")
        if unused := guess.unused_scores(table, taken, columns, labels):
            text = f"The unused {listing(unused)} may hold further models. To compare them, name "
            doubts += settled(
                [Doubt(Message(f"{text}every model with ", Opt("score")), "possible")]
            )
    note_vectors(table, columns, labels)
    check_limit(len(asked), MOST_MODELS, "models", Message("Choose some with ", Opt("score"), "."))
    for option in ("model_column", "predicted"):
        if option in named and len(asked) > 1:
            raise RocReportError(
                "With ",
                Opt(option),
                f", one column of {table.name} holds every score, and it could be "
                f"{listing([table.columns[column] for column in columns])}. Name it with ",
                Opt("score"),
                ".",
            )
    unpredicted = None
    if (predicted := named.get("predicted")) is not None:
        [(column, _)] = asked.values()
        columns[column], unpredicted = as_chance(table, predicted, column, columns[column], labels)
    else:
        alone = {a: columns[a] for a, b in asked.values() if b is None}
        doubts += settled(doubts_of_confidence(table, label, alone, free(), labels, options))
    if "label" not in named:
        check_not_predicted(table, label, free(), labels, columns)
    scores = {
        m: columns[a] if b is None else columns[a] - columns[b] for m, (a, b) in asked.items()
    }
    reading = Reading(table, named | {"label": label}, asked, by, tuple(doubts), unpredicted)
    return reading, labels, scores


def _other_spellings(table: Table, named: dict[str, int], options: Options) -> set[str]:
    """The classes as the predicted column has them, or a list beside a vector of scores."""
    if not (options.positive or options.negative):
        return set()
    predicted = table.categories(named["predicted"]).values if "predicted" in named else ()
    return labels_in(predicted).union(*(listed_classes(table, c) for c in table.distinct()))


def _named(
    table: Table, source: Source, options: Options
) -> tuple[dict[str, int], tuple[int, ...]]:
    """The columns that the options name, and those of the subgroups."""
    split = None if source.dataset else options.split
    if split and not table.matches(split) and folded(split) in ROLE_SPELLINGS:
        raise RocReportError(
            f"{table.name} has no column {split!r} for ",
            Opt("split"),
            ". If all its rows are one dataset, use ",
            Opt("dataset", ROLE_SPELLINGS[folded(split)], bare=True),
            " instead.",
        )
    given = {option: getattr(options, option) for option in _NAMED} | {"split": split}
    named = {o: table.find(name, o) for o, name in given.items() if name is not None}
    by = tuple(table.find(name, "by") for name in options.by)
    for option, column in (*named.items(), *(("by", column) for column in by)):
        if option in _LIMITS:
            check_few(table, column, option, table.sample(column))
    return named, by


def _warning(table: Table, doubt: Doubt, source: Source, options: Options) -> str:
    """A doubt as a finding's text, if it does not stop the run."""
    if doubt.weight == "sure" and not source.is_recorded:
        raise RocReportError(f"{table.name}: ", doubt.text, ".")
    if doubt.weight == "likely" and not (options.score or source.is_recorded):
        fix = Message("To leave it alone, name the scores with ", Opt("score", COLUMN), ".")
        raise RocReportError(f"{table.name}: ", doubt.text, ". ", fix)
    return f"{doubt.text.as_flags()}."


def score_name(table: Table, score: Score) -> str:
    return " - ".join(table.columns[column] for column in score if column is not None)


def find_score(table: Table, text: str) -> Score | None:
    """A column, or the difference of two, written `a - b`."""
    first, _, second = text.partition(" - ")
    if table.matches(text):
        return table.find(text, "score"), None
    if second and table.matches(first) and table.matches(second):
        return table.find(first, "score"), table.find(second, "score")
    return None


def check_few(table: Table, column: int, option: str, values: Collection[str]) -> None:
    """Hold an option's limit on the different values of its column."""
    most, what, fix = _LIMITS[option]
    if len(set(values)) > most:
        raise RocReportError(
            f"Column {table.columns[column]!r} of {table.name} has more than {most} {what}, which "
            "is the limit. ",
            fix,
        )


def split_score(table: Table, text: str) -> tuple[str | None, str]:
    """The model's name, if any, and the column of a `[NAME=]COLUMN`. Either may hold an `=`."""
    if table.matches(text) or "=" not in text:
        return None, text
    cuts = [(text[:i], text[i + 1 :]) for i, character in enumerate(text) if character == "="]
    name, column = next((cut for cut in cuts if find_score(table, cut[1])), cuts[0])
    return name.strip() or None, column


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
    scores = [(n, find_score(table, c) or (table.find(c, "score"), None)) for n, c in asked]
    plain = _lend_name({score_name(table, s): s for name, s in scores if name is None}, source)
    lent = {score: name for name, score in plain.items()}
    models = [(name or lent[score], score) for name, score in scores]
    for name, times in Counter(name for name, _ in models).items():
        if times > 1:
            raise RocReportError(
                "Two ", Opt("score"), f" options give the model name {name!r}. Rename one."
            )
    return dict(models)


def _lend_name(scores: dict[str, Score], source: Source) -> dict[str, Score]:
    if source.model is None:
        return {name or f"column {score[0] + 1}": score for name, score in scores.items()}
    if len(scores) == 1:
        return dict.fromkeys([source.model], *scores.values())
    return {f"{source.model} {name}": score for name, score in scores.items()}


def _check_one_use(table: Table, named: dict[str, int], scored: Iterable[int]) -> None:
    first: dict[int, str] = {}
    for option, column in (*named.items(), *(("score", column) for column in scored)):
        if first.setdefault(column, option) != option and {first[column], option} != {
            "id",
            "cluster",
        }:
            raise RocReportError(
                Opt(first[column]),
                " and ",
                Opt(option),
                f" both name the column {table.columns[column]!r}. Give each its own.",
            )
