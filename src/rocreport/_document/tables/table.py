"""A table as the templates see it, and the cells that many tables share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rocreport._options.criteria import Criterion
from rocreport._record.format import RATES, WORST_FIRST, Estimate, OperatingPoint, Point, worst
from rocreport._text import grammar
from rocreport._text.run import Run

LONG_NAME = 30
_OUTCOMES = (*WORST_FIRST, *grammar.STATUSES, "muted")


class Cell(NamedTuple):
    """A cell's text, a `note` that follows it in brackets, and a CSS class as its `mark`."""

    text: str
    note: str | None = None
    mark: str | None = None

    def __str__(self) -> str:
        return f"{self.text} ({self.note})" if self.note else self.text


Cells = Sequence[Cell | str]


class Row(NamedTuple):
    cells: Cells
    strong: bool = False


class PageTable:
    """Groups of rows, each under a heading or under "" for none. A table with no rows is false.

    A column whose name is None is left out. The first `text_columns` hold words and align left.
    `hints` go under the columns' names, and say how to read them.
    """

    def __init__(
        self,
        run: Run,
        caption: str,
        columns: Sequence[str | None],
        groups: Mapping[str, Iterable[Row]],
        text_columns: int = 1,
        hints: Sequence[str] = (),
    ):
        kept = [index for index, name in enumerate(columns) if name is not None]
        self.caption, self.text_columns = (caption), text_columns
        self.columns = [grammar.sentence(name) for name in columns if name is not None]
        self.hints = [hints[index] if hints else "" for index in kept]
        #: Names that stand above several columns, each with their number.
        self.spans: Sequence[tuple[str, int]] = ()
        self.groups = {
            grammar.sentence(heading): shown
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


def estimate(run: Run, value: Estimate, metric: str) -> Cell:
    """A value with its interval; a surprising lack of one is explained."""
    reason = (
        "" if value.reason in ("census", "certain", "design", "projected") else value.reason or ""
    )
    note = run.say.interval(value, metric) or grammar.REASONS.get(reason)
    return Cell(run.say.value(value.value, metric), note)


def caught(run: Run, point: Point) -> Cell:
    return Cell(grammar.count(point.tp), run.say.tpr(point.tpr))


def alarms(run: Run, point: Point) -> Cell:
    return Cell(grammar.count(point.fp), run.say.fpr(point.fpr))


def rate_columns(run: Run) -> Sequence[str]:
    heads = run.heads
    return heads.tp, heads.tpr, heads.fp, heads.fpr, heads.weighted(run.say.precision)


def rates(run: Run, measured: OperatingPoint) -> Cells:
    point, precision = measured.point, (measured.projection or measured).precision
    tpr, fpr = estimate(run, measured.tpr, "tpr"), estimate(run, measured.fpr, "fpr")
    return (
        grammar.count(point.tp),
        tpr,
        grammar.count(point.fp),
        fpr,
        estimate(run, precision, "precision"),
    )


def verdict(run: Run, measured: OperatingPoint) -> Cell:
    """The worst of a rule's checks on a dataset that judges it. Training data judges nothing."""
    checks = [check for check in run.checks_on(measured) if check.basis in ("judge", "shared")]
    if run.datasets[measured.measured_on].role == "train":
        return Cell("not tested", mark="muted")
    own = worst(check.verdict for check in checks) if checks else None
    return Cell(grammar.VERDICTS[own], mark=own)


def merit_column(run: Run, criterion: Criterion) -> str | None:
    """The name of what page one compares the models by, unless that is a count of rows."""
    if criterion.judged == "cost":
        return cost_heading(run)
    is_a_total = run.say.weighted and not criterion.is_cost
    return only(is_a_total, f"estimated {'FP' if criterion.metric == 'fpr' else 'TP'}")


def merit(run: Run, criterion: Criterion, measured: OperatingPoint) -> str:
    """What the models are compared by: a rule's false alarms, its catch, its cost or its index."""
    point = measured.point
    if criterion.judged == "index":
        return run.say.value(point.tpr - point.fpr, "index")
    if criterion.judged == "cost":
        return run.say.total_cost(measured, criterion)
    return grammar.count(point.totals.fp if criterion.metric == "fpr" else point.totals.tp)


def cost_heading(run: Run) -> str:
    is_projected = run.options.prevalence is not None
    return "Cost per 100,000, projected" if is_projected else run.heads.weighted("total cost")


def judged_column(run: Run, criterion: Criterion) -> str | None:
    """The name of what a criterion is judged on, unless that is TPR or FPR."""
    if criterion.judged in RATES:
        return None
    if criterion.judged == "cost":
        return f"Cost per case{run.say.projected}"
    return run.heads.quantity(criterion.judged) + ("" if criterion.is_cost else run.say.projected)


def judged(run: Run, criterion: Criterion, measured: OperatingPoint) -> Cell:
    """The quantity that a criterion judges. On the data that chose the rule it has no interval."""
    value = run.quantity(criterion, measured)
    if measured.chosen_on == measured.measured_on:
        return Cell(run.say.value(value.value, criterion.judged))
    return estimate(run, value, criterion.judged)


def beyond_rates(
    run: Run, criteria: Iterable[Criterion], shown: Sequence[str] = ("precision",)
) -> dict[str, Criterion]:
    """The further columns that these criteria need, each with a criterion that it serves.

    TPR, FPR and the quantities in `shown` have columns already.
    """
    return {n: c for c in criteria if c.judged not in shown and (n := judged_column(run, c))}


def p(run: Run, value: float | None, reason: str | None) -> Cell:
    """A p-value, in bold if it is beyond sampling noise; or why there is none."""
    if value is None:
        return Cell("–", grammar.REASONS.get(reason or ""))
    mark = "clear" if value < run.significance else None
    return Cell(grammar.p_value(value, run.significance), mark=mark)
