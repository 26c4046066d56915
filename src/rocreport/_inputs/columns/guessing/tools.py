"""The columns that well-known tools write."""

from typing import NamedTuple

from rocreport._inputs.labels import Labels
from rocreport._inputs.table import Table, folded


class Tool(NamedTuple):
    """A tool's output, known by its `score` column together with all its `marks`.

    `others` are the exact names of its further outputs, which are no models. With `predicted`, the
    score is the confidence in the class in that column. A name may hold {label}, the name of the
    label column, and {positive}, the positive class. In `others`, {each} is each of the classes.
    """

    name: str
    score: str
    marks: tuple[str, ...] = ()
    others: tuple[str, ...] = ()
    predicted: str | None = None


_SAS = (
    *(f"{letter}_{{label}}{end}" for letter in "PQRUV" for end in ("", "{each}")),
    *("EM_EVENTPROBABILITY", "EM_PROBABILITY", "EM_CLASSIFICATION", "EM_SEGMENT"),
)
_TIDYMODELS = (".pred_{each}", ".pred_lower_{each}", ".pred_upper_{each}", ".pred_class", ".row")
TOOLS = (
    Tool("PyCaret", "prediction_score", ("prediction_label",), predicted="prediction_label"),
    Tool("Weka", "prediction", ("actual", "predicted", "error"), ("inst#",), "predicted"),
    Tool("Spark", "probability", ("rawPrediction",), ("rawPrediction", "prediction")),
    Tool("H2O", "p{positive}", ("predict", "p0", "p1"), ("predict", "p0", "p1", "StdErr")),
    Tool("SAS", "P_{label}{positive}", ("I_{label}",), _SAS),
    Tool("tidymodels", ".pred_{positive}", (), _TIDYMODELS),
    Tool("caret", "{positive}", ("pred", "obs"), ("pred", "rowIndex")),
    Tool("ML.NET", "Probability", ("PredictedLabel", "Score"), ("Score",)),
)


class Output(NamedTuple):
    """The positions of a tool's columns in one table."""

    tool: str
    score: int
    others: set[int]
    predicted: int | None


def tool_output(table: Table, label: int, labels: Labels) -> Output | None:
    """Return the columns of the first tool whose names the table has, if any."""
    if len(labels.positive) != 1:
        return None
    columns = {folded(table.columns[c]): c for c in table.distinct() if c != label}

    def filled(name: str, each: str = "") -> str:
        return folded(
            name.format(label=table.columns[label], positive=labels.positive[0], each=each)
        )

    for tool in TOOLS:
        if filled(tool.score) in columns and all(table.matches(filled(m)) for m in tool.marks):
            score = columns[filled(tool.score)]
            classes = {*labels.positive, *labels.negative, *labels.keys}
            known = {filled(name, each) for name in tool.others for each in classes}
            others = {column for name, column in columns.items() if name in known}
            predicted = columns.get(filled(tool.predicted)) if tool.predicted else None
            return Output(tool.name, score, others - {score}, predicted)
    return None
