"""Choose the columns of a Spark frame to count, from their names and types alone."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from rocreport._errors import COLUMN, Message, Opt, RocReportError, listing
from rocreport._inputs.formats.memory import MemoryTable
from rocreport._inputs.guessing import names
from rocreport._inputs.guessing.columns import split_score
from rocreport._inputs.labels import label_key
from rocreport._inputs.table import folded
from rocreport._options.declared import Options
from rocreport._options.limits import MOST_MODELS, check_limit

_NEEDS_ROWS = {
    "id": "matching cases needs every row. Join the models' scores into one frame instead",
    "weight": "the variance needs each row's own weight. Write the sample to Parquet instead",
    "cluster": "the variance needs each cluster's own rows. Write the sample to Parquet instead",
    "predicted": "its rule, 1 - score, is worked in decimal. Make that column in Spark first",
}
_FRACTIONAL = ("float", "double", "decimal")
_NUMERIC = (*_FRACTIONAL, "tinyint", "smallint", "int", "bigint")
_VECTORS = ("vector", "array<double>", "array<float>")
_FEW = 6


class Score(NamedTuple):
    """One model's column. `sql` gives its score, and `vector` the array that holds it, if any."""

    model: str
    column: str
    sql: str
    kind: str
    vector: str | None
    is_lower: bool


class Plan(NamedTuple):
    """What to count. `keys` are the columns to group by besides the scores, the label first."""

    keys: list[str]
    cases: str | None
    scores: list[Score]
    doubts: list[str]
    notes: list[str]


def quoted(column: str) -> str:
    return "`" + column.replace("`", "``") + "`"


def plan_of(frame: Any, name: str, options: Options, split: str | None) -> Plan:
    for option, reason in _NEEDS_ROWS.items():
        if getattr(options, option) is not None:
            raise RocReportError(Opt(option), f" cannot be worked out in Spark: {reason}.")
    if options.model_column and options.lower_is_positive:
        raise RocReportError(
            "In Spark, ", Opt("lower_is_positive"), " needs a column for each model."
        )
    head = MemoryTable(name, "spark", [(column, []) for column in frame.columns])
    types = dict(frame.dtypes)

    def column(text: str, option: str) -> str:
        return str(frame.columns[head.find(text, option)])

    given = [("split", split), ("model_column", options.model_column)]
    others = [column(t, o) for o, t in (*given, *(("by", by) for by in options.by)) if t]
    count = options.count and column(options.count, "count")
    asked = [split_score(head, text) for text in options.score]
    scored = [(model, column(text, "score")) for model, text in asked]
    free = [c for c in types if c not in (*others, count, *(c for _, c in scored))]
    label = column(options.label, "label") if options.label else _label(free, head)
    unused = {c: types[c] for c in free if c != label}
    scored = scored or [(None, c) for c in _guessed_scores(unused, head)]
    check_limit(len(scored), MOST_MODELS, "models", Message("Choose some with ", Opt("score"), "."))
    scores = [_score(model or c, c, types[c], options) for model, c in scored]
    left = {c: kind for c, kind in unused.items() if c not in {own for _, own in scored}}
    keys = list(dict.fromkeys([label, *others]))
    doubts = list(_doubts(left, name, options))
    notes = [
        f"{s.column!r} is read at index {_place(s.column, options)}" for s in scores if s.vector
    ]
    notes += [f"not used: {listing([*left], 6)}"] if left else []
    return Plan(keys, count, scores, doubts, notes)


def _label(free: list[str], head: MemoryTable) -> str:
    usual = [column for column in free if names.is_label_name(column)]
    if len(labels := [column for column in usual if names.says_truth(column)] or usual) != 1:
        raise RocReportError(
            f"Cannot tell which column of {head.name} is the true class. Name it with ",
            Opt("label", COLUMN),
            f". The columns are {head.listed}.",
        )
    return labels[0]


def _could_be_model(column: str, kind: str) -> bool:
    """Return whether a column's name and type suggest a model's scores.

    Spark ML's `prediction` is a class, and its `rawPrediction` duplicates the probability, so
    neither counts.
    """
    if kind in _VECTORS:
        return names.says_score(column)
    is_other = names.is_never_a_model(column) or names.says_weight(column) or column == "prediction"
    return kind.startswith(_NUMERIC if names.says_score(column) else _FRACTIONAL) and not is_other


def _guessed_scores(unused: dict[str, str], head: MemoryTable) -> list[str]:
    possible = [column for column, kind in unused.items() if _could_be_model(column, kind)]
    scores = [column for column in possible if names.says_score(column)] or possible
    if not 0 < len(scores) <= _FEW:
        raise RocReportError(
            f"Cannot tell which columns of {head.name} are scores. Name each with ",
            Opt("score", COLUMN),
            f". The columns are {head.listed}.",
        )
    return scores


def _score(model: str, column: str, kind: str, options: Options) -> Score:
    precision = "FLOAT" if kind in ("float", "array<float>") else "DOUBLE"
    is_lower = folded(model) in map(folded, options.lower_is_positive)
    if kind.startswith(_NUMERIC):
        sql = f"CAST({quoted(column)} AS {precision})"
        return Score(model, column, sql, precision, None, is_lower)
    if kind not in _VECTORS:
        raise RocReportError(f"The score {column!r} has the type {kind}. Cast it to a number.")
    vector = _as_array(quoted(column)) if kind == "vector" else quoted(column)
    sql = f"try_element_at({vector}, {_place(column, options) + 1})"
    return Score(model, column, sql, precision, vector, is_lower)


def _place(column: str, options: Options) -> int:
    """Return the positive class's index in a vector of scores."""
    classes = {label_key(value) for value in options.positive} or {"1"}
    place = {"true": "1", "false": "0"}.get(min(classes), min(classes))
    if len(classes) > 1 or not (place.isascii() and place.isdigit() and len(place) < 9):
        raise RocReportError(
            f"{column!r} is a vector, whose places stand for the classes 0, 1 and so on, not for "
            f"{listing(options.positive)}. Use the indexed label, or make a column of one place."
        )
    return int(place)


def _as_array(vector: str) -> str:
    """Return SQL that turns a dense or sparse ML vector into an array.

    It goes through JSON, because Spark SQL cannot read a vector's elements directly.
    """
    fields = "type:int,size:int,indices:array<int>,values:array<double>"
    parts = f"from_json(to_json(named_struct('v', {vector})), 'v struct<{fields}>').v"
    sparse = (
        "transform(sequence(0, v.size - 1), i -> "
        "coalesce(try_element_at(map_from_arrays(v.indices, v.values), i), 0D))"
    )
    return f"transform(array({parts}), v -> IF(v.type = 0, {sparse}, v.values))[0]"


def _doubts(unused: dict[str, str], name: str, options: Options) -> Iterator[str]:
    for column, kind in unused.items():
        if names.says_weight(column) or names.says_person(column):
            meaning = "sampling weights" if names.says_weight(column) else "clusters of rows"
            yield f"The unused {column!r} may hold {meaning}, which a count in Spark ignores."
        elif names.says_split(column) or names.says_count(column) or column in names.MODEL_NAMES:
            text = Message(
                f"The unused {column!r} may be meant for ",
                Opt("split"),
                ", ",
                Opt("count"),
                " or ",
                Opt("model_column"),
                ".",
            )
            if not options.score:
                fix = Message("To leave it alone, name the scores with ", Opt("score", COLUMN), ".")
                raise RocReportError(f"{name}: ", text, " ", fix)
            yield text.as_flags()
        elif not options.score and _could_be_model(column, kind):
            text = Message(
                f"The unused {column!r} may hold a further model. Name every model with ",
                Opt("score"),
                ".",
            )
            yield text.as_flags()
