"""Filling a table's schema: from the options, then a known tool, then names and kinds of value."""

from typing import Any

from rocreport._errors import listing
from rocreport._inputs import names
from rocreport._inputs.columns.asked import Asked, asked_for, called_models, with_names
from rocreport._inputs.columns.guessing.label import find_label
from rocreport._inputs.columns.guessing.models import find_models
from rocreport._inputs.columns.guessing.passed_over import further_models, notes_on
from rocreport._inputs.columns.guessing.several_labels import of_other_labels
from rocreport._inputs.columns.guessing.tools import Output, tool_output
from rocreport._inputs.columns.reading.schema import (
    Score,
    Values,
    columns_in,
    positions,
    score_name,
)
from rocreport._inputs.columns.scales import as_confidences, stays_above_half
from rocreport._inputs.columns.stopping.label import check_label
from rocreport._inputs.columns.stopping.repeats import check_rows_by_label
from rocreport._inputs.columns.stopping.rows import check_cases
from rocreport._inputs.columns.stopping.scores import check_models, check_scores
from rocreport._inputs.columns.stopping.unused import check_unused
from rocreport._inputs.sources import Source
from rocreport._inputs.table import Table
from rocreport._options.declared import Options
from rocreport._record.format import Schema, ScoreColumn


def choose(table: Table, source: Source, options: Options) -> tuple[Schema, Values]:
    """Return the table's schema, and the values read on the way. Stop if it is in doubt.

    Here and in `guessing` and `stopping`, `named` has each role's column, and `free` has the
    columns that nothing uses so far.
    """
    if table.is_partial:
        # Other tables have been through this together, as their labels may be in another file.
        table.ignore((*options.ignore, *of_other_labels([table], options)))
    asked = asked_for(table, source, options)
    named, models = asked.named | {"label": label_column(table, asked)}, asked.models
    values = Values(table, named["label"], named.get("predicted"), options)
    free = [c for c in table.distinct() if c not in (*asked.taken, named["label"])]
    check_rows_by_label(values, free, named)
    hints = check_unused(values, free, named, options)
    output, notes = tool_output(table, named["label"], values.labels), []
    if not models:
        certain = called_models(table, source, options)
        found, passed_over = find_models(values, free, output, certain, options)
        models = with_names(table, found, source)
        spare = [table.columns[c] for c in free if c in passed_over - {*columns_in(found)}]
        if spare:
            notes.append(f"not used, as further outputs of a model: {listing(spare, len(spare))}")
        free = [c for c in free if c not in (*columns_in(found), *passed_over)]
        if any(sign == "-" for score in found for sign, _ in score.terms):
            notes.append("logits for the two classes are one model, their difference")
        hints += further_models(values, free, columns_in(found))
    if output and [*models.values()] == [Score(output.score)]:
        notes.append(f"the columns are those that {output.tool} writes")
        predicted = _predicted_column(values, output)
        if predicted is not None and predicted in free and "predicted" not in named:
            named["predicted"] = predicted
            free.remove(predicted)
            notes.append(f"the score is the confidence in {table.columns[predicted]!r}")
    check_models(table, named, models)
    check_cases(values, free, named, columns_in(models.values()), source, options)
    hints += check_scores(values, free, named, [*models.values()], options)
    if options.label is None and not names.says_truth(table.columns[named["label"]]):
        check_label(values, values.scores(columns_in(models.values())), free)
    roles: dict[str, Any] = {role: table.columns[column] for role, column in named.items()}
    schema = Schema(
        **roles,
        scores=tuple(ScoreColumn(model, score_name(table, s)) for model, s in models.items()),
        by=tuple(table.columns[column] for column in asked.by),
        notes=(*notes, *notes_on(table, free, options)),
        hints=tuple(f"{hint.as_flags()}." for hint in hints),
    )
    # Two columns of one name could not be told apart when the schema is read.
    positions(table, schema)
    return schema, values


def label_column(table: Table, asked: Asked) -> int:
    return asked.named["label"] if "label" in asked.named else find_label(table, asked.taken)


def _predicted_column(values: Values, output: Output) -> int | None:
    """Return a tool's column of predicted classes, if its score is the confidence in them."""
    shares = as_confidences(values.scores([output.score])[output.score])
    return output.predicted if shares is not None and stays_above_half(shares) else None
