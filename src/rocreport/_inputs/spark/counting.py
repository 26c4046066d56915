"""Counting a Spark frame: one pass for the table's size, and one for the table itself."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from rocreport._errors import Opt, RocReportError
from rocreport._inputs.decimals import cut_in_sql
from rocreport._inputs.formats.cells import cell_text
from rocreport._inputs.formats.memory import MemoryTable
from rocreport._inputs.labels import label_key
from rocreport._inputs.sources import Source
from rocreport._inputs.spark.columns import Plan, SqlScore, collected, place_in, plan_of, too_large
from rocreport._inputs.table import no_rows
from rocreport._options.declared import Options
from rocreport._record.format import Schema, ScoreColumn

#: The most rows that the driver collects: for a table that pairs the models, and for any table.
MOST_PAIRED, MOST_COLLECTED = 200_000, 2_000_000
_ROUNDING = 0.02


class Counted(NamedTuple):
    """The counted table, the options and schema for `reading` it, and the frame's own schema."""

    table: MemoryTable
    options: Options
    reading: Schema
    schema: Schema


def counted_in_spark(source: Source, name: str, options: Options) -> Counted:
    plan = plan_of(source, name, options)
    scores, keys = plan.scores, [f"k{index}" for index in range(len(plan.keys))]
    rows = plan.frame.selectExpr(
        *(f"{column} AS {key}" for column, key in zip(plan.keys.values(), keys, strict=True)),
        *(f"{score.sql} AS s{index}" for index, score in enumerate(scores)),
        *(f"{score.vector} AS v{index}" for index, score in enumerate(scores) if score.vector),
        f"{plan.cases or '1L'} AS n",
    )
    cuts = [_cut(f"s{index}", score, options) for index, score in enumerate(scores)]
    facts = _facts(rows, plan, keys, cuts, name)
    apart = sum(facts[f"size{index}"] for index in range(len(scores)))
    is_paired = len(scores) == 1 or facts["size"] <= max(MOST_PAIRED, apart)
    if (size := facts["size"] if is_paired else apart) > MOST_COLLECTED:
        raise too_large(name, f"it would have about {size:,} rows, past {MOST_COLLECTED:,}")
    if is_paired:
        values = [f"{cut} AS s{index}" for index, cut in enumerate(cuts)]
        columns = _grouped(rows, keys, values, [f"s{i}" for i in range(len(cuts))], name)
    else:
        if options.drop_missing:
            # A case that lacks any score is dropped for every model.
            lacks = " OR ".join(f"isnull(s{i}) OR isnan(s{i})" for i in range(len(cuts)))
            cuts = [f"IF({lacks}, NULL, {cut})" for cut in cuts]
        # To mix float32 with doubles, go through text, so that 0.1 stays 0.1.
        if len({score.kind for score in scores}) > 1:
            cuts = [f"CAST(CAST({cut} AS STRING) AS DOUBLE)" for cut in cuts]
        stacked = ", ".join(f"{index}, {cut}" for index, cut in enumerate(cuts))
        columns = _grouped(
            rows, keys, [f"stack({len(cuts)}, {stacked}) AS (m, s)"], ["m", "s"], name
        )
    for index, score in enumerate(scores):
        if score.vector:
            _check_places(score, columns[0], facts[f"places{index}"] or 0)
    return _as_table(name, plan, columns, is_paired, options)


def _cut(column: str, score: SqlScore, options: Options) -> str:
    if options.decimals is None:
        return column
    return cut_in_sql(column, score.kind, options.decimals, score.is_lower)


def _facts(
    rows: Any, plan: Plan, keys: Sequence[str], cuts: Sequence[str], name: str
) -> dict[str, Any]:
    """Return the estimated sizes of the counted tables, from one pass over the frame.

    The same pass checks the counts and the unrounded scores, and refuses bad ones.
    """

    def size(values: Sequence[str]) -> str:
        # xxhash64 skips nulls, so also hash whether each value is null.
        parts = ", ".join(f"{part}, isnull({part})" for part in (*keys, *values))
        return f"approx_count_distinct(xxhash64({parts}))"

    def off_one(total: str) -> str:
        return f"max(nanvl(abs(CAST({total} AS DOUBLE) - 1), NULL))"

    scores = dict(enumerate(plan.scores))
    asked = {"size": size(cuts), "least": "min(n)", "gaps": "count_if(isnull(n) OR n != floor(n))"}
    asked |= {f"size{index}": size([cut]) for index, cut in enumerate(cuts)}
    for index in (index for index, score in scores.items() if score.vector):
        asked[f"places{index}"] = f"min(array_size(v{index}))"
        asked[f"total{index}"] = off_one(f"aggregate(v{index}, 0D, (a, x) -> a + x)")
    [row] = collected(lambda: rows.selectExpr(*(f"{s} AS {k}" for k, s in asked.items())), name)
    facts = dict(zip(asked, row, strict=True))
    if facts["gaps"] or (facts["least"] or 0) < 0:
        raise RocReportError(
            f"In {name}, a count in {plan.schema.count!r} is no whole number from 0 up."
        )
    for index, score in scores.items():
        if (facts.get(f"total{index}") or 0) > _ROUNDING:
            raise RocReportError(
                f"The vectors in {score.column!r} do not add up to 1, so they are no "
                "probabilities. Name the column that has them with ",
                Opt("score"),
                ".",
            )
    return facts


def _grouped(
    rows: Any, keys: Sequence[str], values: Sequence[str], called: Sequence[str], name: str
) -> list[Sequence[Any]]:
    """Return the counted table's columns, with the rows sorted so that its hash is repeatable."""
    table = collected(
        lambda: rows.selectExpr(*keys, *values, "n").groupBy(*keys, *called).agg({"n": "sum"}), name
    )
    if not table:
        raise no_rows(name)
    return list(zip(*sorted(map(tuple, table), key=repr), strict=True))


def _check_places(score: SqlScore, labels: Sequence[Any], places: int) -> None:
    known = {*map(str, range(places)), "true", "false", ""}
    if strange := {label_key(cell_text(label)) for label in set(labels)} - known:
        raise RocReportError(
            f"The {places} places of the vector {score.column!r} stand for the classes from 0 up, "
            f"but a label is {min(strange)!r}. Use the indexed label, or a column of one place."
        )


def _as_table(
    name: str, plan: Plan, columns: list[Sequence[Any]], is_paired: bool, options: Options
) -> Counted:
    def unused(text: str) -> str:
        return unused(f"{text}_") if text in plan.keys else text

    def floats(cells: Sequence[Any], scores: Sequence[SqlScore]) -> Any:
        kind = np.float32 if all(score.kind == "FLOAT" for score in scores) else float
        return np.array(cells, kind) + kind(0)

    named: dict[str, Any] = dict(zip(plan.keys, columns, strict=False))
    *values, cases = columns[len(plan.keys) :]
    reading = replace(plan.schema, count=unused("counted cases"))
    if is_paired:
        named |= {s.column: floats(own, [s]) for s, own in zip(plan.scores, values, strict=True)}
    else:
        score = ScoreColumn("score", unused("score"))
        reading = replace(reading, model_column=unused("model"), scores=(score,))
        named[unused("model")] = [plan.scores[model].model for model in values[0]]
        named[unused("score")] = floats(values[1], plan.scores)
    named[unused("counted cases")] = np.array(cases, float)

    def place(row: int) -> str:
        model = "" if is_paired else f" of {plan.scores[values[0][row]].model!r}"
        return f"a counted row{model} with {plan.schema.label} {cell_text(columns[0][row])!r}"

    total = sum(cases) // (1 if is_paired else len(plan.scores))
    apart = "" if is_paired else ", for each model by itself"
    notes = [f"into these, Spark counted {total:,.0f} rows{apart}"]
    vectors = (score.column for score in plan.scores if score.vector)
    notes += [f"{column!r} is read at index {place_in(column, options)}" for column in vectors]
    table = MemoryTable(name, "spark", list(named.items()), place, notes)
    return Counted(table, options, reading, plan.schema)
