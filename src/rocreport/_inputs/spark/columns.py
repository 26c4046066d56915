"""The columns of a Spark frame to count. Its schema is chosen from its first rows."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from rocreport._errors import Opt, RocReportError, listing
from rocreport._inputs import names
from rocreport._inputs.columns.asked import asked_for, split_score
from rocreport._inputs.columns.choose import choose, label_column
from rocreport._inputs.columns.reading.schema import COLUMN_ROLES, columns_in, score_at
from rocreport._inputs.contents import labels_in
from rocreport._inputs.dates import EXCEL_DAYS, TIME, UNIX_SECONDS, latest_day
from rocreport._inputs.formats.memory import MemoryTable
from rocreport._inputs.labels import label_key
from rocreport._inputs.sources import Source
from rocreport._inputs.table import SAMPLED_ROWS, folded
from rocreport._options.declared import Options
from rocreport._options.sizes import MOST_MEMBERS
from rocreport._record.format import Schema

_NEEDS_ROWS = {
    "id": "matching cases needs every row. Join the models' scores into one frame instead",
    "weight": "the variance needs each row's own weight. Write the sample to Parquet instead",
    "cluster": "the variance needs each cluster's own rows. Write the sample to Parquet instead",
    "amount": "the variance needs each positive's own amount. Write the data to Parquet instead",
    "predicted": "its rule, 1 - score, is worked in decimal. Make that column in Spark first",
    "class_counts": "such a table is counted already. Pass frame.toPandas() instead",
}
_NUMERIC = re.compile(r"float|double|decimal.*|(tiny|small|big)?int")
_VECTORS = ("vector", "array<double>", "array<float>")
#: Room for every class of an overview, and for other spellings of them.
_MOST_LABELS = 2 * MOST_MEMBERS
NOT_A_NUMBER = "(not a number)"


class SqlScore(NamedTuple):
    """One model's column. `sql` gives its score, and `vector` the array that holds it, if any."""

    model: str
    column: str
    sql: str
    kind: str
    vector: str | None
    is_lower: bool


class Plan(NamedTuple):
    """What to count. `keys` has the SQL of each column to group by, the label first.

    `frame` has its columns renamed by position, as Spark cannot tell `score` from `SqlScore`.
    """

    frame: Any
    schema: Schema
    keys: dict[str, str]
    cases: str | None
    scores: list[SqlScore]


def collected(query: Callable[[], Any], name: str) -> list[Any]:
    """Return the rows of a query, or refuse with Spark's own cause."""
    try:
        return list(query().collect())
    except Exception as error:  # Spark's own classes cannot be imported
        if "spark.driver.maxResultSize" in str(error):
            raise too_large(name, "it passes spark.driver.maxResultSize") from error
        cause = " ".join(str(error).splitlines()[:2])[:400]
        raise RocReportError(f"Spark could not count {name}: {cause}") from error


def too_large(name: str, cause: str) -> RocReportError:
    return RocReportError(
        f"The counted table of {name} is too large to collect: {cause}. Keep fewer decimals, as "
        "with ",
        Opt("decimals", 3),
        ", or give fewer models or subgroups.",
    )


def by_position(frame: Any) -> Any:
    """Return a frame with its columns named c0, c1 and so on."""
    return frame.toDF(*(f"c{column}" for column in range(len(frame.columns))))


def plan_of(source: Source, name: str, options: Options) -> Plan:
    _check_countable(options)
    if options.model_column and options.lower_is_positive:
        raise RocReportError(
            "In Spark, ", Opt("lower_is_positive"), " needs a column for each model."
        )
    header = MemoryTable(name, "spark", [(column, []) for column in source.data.columns])
    header.ignore(options.ignore)
    types = [kind for _, kind in source.data.dtypes]
    frame = by_position(source.data)

    def score(model: str, text: str) -> SqlScore:
        first, *minus = (
            _score(model, header.columns[c], f"c{c}", types[c], options)
            for c in columns_in([score_at(header, text)])
        )
        if not minus:
            return first
        difference = f"(CAST({first.sql} AS DOUBLE) - {minus[0].sql})"
        return first._replace(column=text, sql=difference, kind="DOUBLE", vector=None)

    asked = [
        score("", split_score(header, text)[1]).column
        for text in options.score
        if not source.schema
    ]
    schema = source.schema
    if schema is None:
        shown = [
            _shown(column, f"c{c}", types[c], column in asked, options)
            if c in header.distinct()
            else "''"
            for c, column in enumerate(header.columns)
        ]
        sample = frame.selectExpr(*(f"{sql} AS c{c}" for c, sql in enumerate(shown)))
        schema, _ = choose(_first_rows(sample, header, source, options), source, options)
        _check_countable(schema)
    grouped = [getattr(schema, role) for role in COLUMN_ROLES if role != "count"]
    keys = {n: f"c{header.find(n, 'by')}" for n in (*grouped, *schema.by) if n is not None}
    if schema.date is not None:
        keys[schema.date] = _period(
            keys[schema.date], types[header.find(schema.date, "date")], options
        )
    count = None if schema.count is None else header.find(schema.count, "count")
    if count is not None and not _NUMERIC.fullmatch(types[count]):
        raise RocReportError(
            f"The count {schema.count!r} has the type {types[count]}. Cast it to a number."
        )
    scores = [score(each.model, each.column) for each in schema.scores]
    return Plan(frame, schema, keys, None if count is None else f"c{count}", scores)


def _period(sql: str, kind: str, options: Options) -> str:
    """Return SQL for a cell of the date column, with no more detail than the report needs."""
    if kind.startswith(("date", "timestamp")):
        return _period_of_date(sql, options)
    text = f"CAST({sql} AS STRING)"
    number = f"try_cast(replace({text}, ',', '.') AS DOUBLE)"

    def within(value: str, ends: tuple[float, float]) -> str:
        return f"{value} >= {ends[0]} AND {value} < {ends[1]}"

    cases = {within(number, EXCEL_DAYS): f"CAST(floor({number}) AS STRING)"}
    for seconds in (number, f"{number} / 1000"):
        days = f"floor({seconds} / 86400)"
        day = f"date_from_unix_date(CAST({days} AS INT))"
        # A time in the future stays a number, so that it is refused as it is in a file.
        cases[within(seconds, UNIX_SECONDS)] = (
            f"IF({day} > DATE '{latest_day()}', CAST({days} * 86400 AS STRING), "
            f"{_period_of_date(day, options)})"
        )
    if kind == "double":
        # As text, 20260131 would be 2.0260131E7.
        cases[f"{sql} = rint({sql}) AND abs({sql}) < 1e15"] = f"CAST(floor({sql}) AS STRING)"
    whens = " ".join(f"WHEN {test} THEN {value}" for test, value in cases.items())
    return f"CASE {whens} ELSE regexp_replace({text}, '{TIME}', '') END"


def _period_of_date(sql: str, options: Options) -> str:
    """Return SQL for the period that was asked for or, with none, for the day."""
    return {
        "year": f"date_format({sql}, 'yyyy')",
        "quarter": f"concat(year({sql}), '-Q', quarter({sql}))",
        "month": f"date_format({sql}, 'yyyy-MM')",
        "week": f"concat(extract(YEAROFWEEK FROM {sql}), '-W', weekofyear({sql}))",
    }.get(
        "day" if options.outcomes_until else options.period or "day",
        f"date_format({sql}, 'yyyy-MM-dd')",
    )


def _check_countable(asked: Options | Schema) -> None:
    for option, reason in _NEEDS_ROWS.items():
        if getattr(asked, option, None):
            raise RocReportError(Opt(option), f" cannot be worked out in Spark: {reason}.")


def _shown(column: str, sql: str, kind: str, is_asked: bool, options: Options) -> str:
    """Return SQL for a column's cells, as the chooser is to see them: numbers or short text."""
    if kind in _VECTORS and (is_asked or (names.says_score(column) and not options.score)):
        return _score(column, column, sql, kind, options).sql
    return plain_cells(sql, kind)


def plain_cells(sql: str, kind: str) -> str:
    """Return SQL for cells as numbers or short text. Those that are neither are all alike."""
    if _NUMERIC.fullmatch(kind) or kind == "boolean":
        return sql
    is_text = kind.startswith(("string", "varchar", "char", "date", "timestamp"))
    return f"substring(CAST({sql} AS STRING), 1, 200)" if is_text else f"'{NOT_A_NUMBER}'"


def _first_rows(sample: Any, header: MemoryTable, source: Source, options: Options) -> MemoryTable:
    """Return a frame's first rows, and a row for each class that they lack."""

    def table_of(rows: list[Any]) -> MemoryTable:
        columns = [(name, [row[c] for row in rows]) for c, name in enumerate(header.columns)]
        table = MemoryTable(header.name, "spark", columns, lambda _: "one of its first rows")
        table.ignore(options.ignore)
        table.is_partial = True
        return table

    rows = collected(lambda: sample.limit(SAMPLED_ROWS), header.name)
    table = table_of(rows)
    label = label_column(table, asked_for(table, source, options))
    found = labels_in(table.sample(label))
    if len(found) > 1 and labels_in((*options.positive, *options.negative)) <= found:
        return table
    seen = {row[label] for row in rows}
    more = collected(lambda: sample.dropDuplicates([f"c{label}"]).limit(_MOST_LABELS), header.name)
    return table_of([*(row for row in more if row[label] not in seen), *rows])


def _score(model: str, column: str, sql: str, kind: str, options: Options) -> SqlScore:
    precision = "FLOAT" if kind in ("float", "array<float>") else "DOUBLE"
    is_lower = folded(model) in map(folded, options.lower_is_positive)
    if _NUMERIC.fullmatch(kind):
        return SqlScore(model, column, f"CAST({sql} AS {precision})", precision, None, is_lower)
    if kind not in _VECTORS:
        raise RocReportError(f"The score {column!r} has the type {kind}. Cast it to a number.")
    vector = _as_array(sql) if kind == "vector" else sql
    element = f"try_element_at({vector}, {place_in(column, options) + 1})"
    return SqlScore(model, column, element, precision, vector, is_lower)


def place_in(column: str, options: Options) -> int:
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
