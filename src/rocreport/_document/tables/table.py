"""A table as the templates see it, and the cells that many tables share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from rocreport._record.format import RATES, WORST_FIRST, Estimate, OperatingPoint, Point
from rocreport._text import grammar
from rocreport._text.review import Review

if TYPE_CHECKING:
    from rocreport._stats.criteria.criterion import Criterion

LONG_NAME = 30
_OUTCOMES = (*WORST_FIRST, *grammar.STATUSES, "muted")


class Cell(NamedTuple):
    """`note` follows in brackets; `mark` is a CSS class."""

    text: str
    note: str | None = None
    mark: str | None = None

    def __str__(self) -> str:
        return f"{self.text} ({self.note})" if self.note else self.text


Cells = Sequence[Cell | str]


class Row(NamedTuple):
    cells: Cells
    strong: bool = False


class Table:
    """Rows under headings, of which "" is none. It is false if it has no rows.

    A column whose name is None is left out. The first `text_columns` hold words and align left.
    Its counts are of rows if they are `observed`, and else expected values.
    """

    def __init__(
        self,
        run: Review,
        caption: str,
        columns: Sequence[str | None],
        groups: Mapping[str, Iterable[Row]],
        text_columns: int = 1,
        observed: bool = True,
    ):
        kept = [index for index, name in enumerate(columns) if name is not None]
        self.caption, self.text_columns = run.say.worded(caption), text_columns
        self.columns = [
            run.say.worded(run.say.heading(n) if observed else n) for n in columns if n is not None
        ]
        self.groups = {
            run.say.worded(heading): shown
            for heading, rows in groups.items()
            if (shown := [Row([row.cells[i] for i in kept], row.strong) for row in rows])
        }
        rows = [row.cells for group in self.groups.values() for row in group]
        #: Its height in lines. A long name wraps in its cell.
        names = (max(len(_text(cell)) for cell in row[:text_columns]) for row in rows)
        self.size = sum(1 + n // LONG_NAME for n in names) + sum(map(bool, self.groups))
        #: Its last column must stay in view.
        self.judges = any(isinstance(r[-1], Cell) and r[-1].mark in _OUTCOMES for r in rows)

    def __bool__(self) -> bool:
        return bool(self.groups)


def _text(cell: Cell | str) -> str:
    return cell if isinstance(cell, str) else cell.text


def only(condition: object, column: str) -> str | None:
    return column if condition else None


def estimate(run: Review, value: Estimate, metric: str) -> Cell:
    """A value with its interval; a surprising lack of one is explained."""
    reason = (
        "" if value.reason in ("census", "certain", "design", "projected") else value.reason or ""
    )
    note = run.say.interval(value, metric) or grammar.REASONS.get(reason)
    return Cell(run.say.value(value.value, metric), note)


def caught(run: Review, point: Point) -> Cell:
    return Cell(grammar.count(point.tp), run.say.tpr(point.tpr))


def alarms(run: Review, point: Point) -> Cell:
    return Cell(grammar.count(point.fp), run.say.fpr(point.fpr))


def rate_columns(run: Review) -> Sequence[str]:
    return "TP", "TPR", "FP", "FPR", run.say.precision


def rates(run: Review, measured: OperatingPoint) -> Cells:
    point, precision = measured.point, (measured.projection or measured).precision
    tpr, fpr = estimate(run, measured.tpr, "tpr"), estimate(run, measured.fpr, "fpr")
    return (
        grammar.count(point.tp),
        tpr,
        grammar.count(point.fp),
        fpr,
        estimate(run, precision, "precision"),
    )


def verdict(run: Review, measured: OperatingPoint) -> Cell:
    """Nothing that is measured on training data is shown as passed."""
    if run.datasets[measured.measured_on].role == "train" and measured.verdict != "not_met":
        return Cell("not tested", mark="muted")
    return Cell(grammar.VERDICTS[measured.verdict], mark=measured.verdict)


def cost_heading(run: Review) -> str:
    return "Total cost" if run.options.prevalence is None else "Cost per 100,000, projected"


def judged_column(run: Review, criterion: "Criterion") -> str | None:
    """The name of what a criterion is judged on, unless that is TPR or FPR."""
    if criterion.judged in RATES:
        return None
    if criterion.judged == "cost":
        return f"Cost per case{run.say.projected}"
    return grammar.QUANTITIES[criterion.judged].name + (
        "" if criterion.is_cost else run.say.projected
    )


def judged(run: Review, criterion: "Criterion", measured: OperatingPoint) -> Cell:
    """That quantity. It has no interval on the data that chose the rule."""
    value = (
        run.judgement(criterion, measured).estimate
        if criterion.is_cost
        else measured.estimate(criterion.judged)
    )
    if measured.chosen_on == measured.measured_on:
        return Cell(run.say.value(value.value, criterion.judged))
    return estimate(run, value, criterion.judged)


def beyond_rates(
    run: Review, criteria: Iterable["Criterion"], shown: Sequence[str] = ("precision",)
) -> dict[str, "Criterion"]:
    """A criterion for each column that judging them needs, besides TPR, FPR and those shown."""
    return {n: c for c in criteria if c.judged not in shown and (n := judged_column(run, c))}


def p(run: Review, value: float | None, reason: str | None) -> Cell:
    """A p-value, in bold if it is beyond sampling noise; or why there is none."""
    if value is None:
        return Cell("–", grammar.REASONS.get(reason or ""))
    mark = "clear" if value < run.significance else None
    return Cell(grammar.p_value(value, run.significance), mark=mark)
