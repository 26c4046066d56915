"""A table as the templates see it, and the cells that many tables share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rocreport._record.format import Comparison, Estimate, OperatingPoint, Point
from rocreport._text.grammar import (
    REASONS,
    VERDICTS,
    count,
    p_value,
    percent,
    quoted,
    signed,
    significant,
)
from rocreport._text.review import Review

LONG_NAME = 34


@dataclass(frozen=True)
class Cell:
    """`note` follows in brackets; `mark` is a CSS class."""

    text: str
    note: str | None = None
    mark: str | None = None


@dataclass(frozen=True)
class Row:
    cells: Sequence[Cell | str]
    strong: bool = False


@dataclass(frozen=True)
class Group:
    heading: str | None
    rows: Sequence[Row]


@dataclass(frozen=True)
class Table:
    """The first `text_columns` columns hold words and align left; the rest hold figures."""

    caption: str
    columns: Sequence[str]
    groups: Sequence[Group]
    text_columns: int = 1

    @property
    def size(self) -> int:
        """Its height in lines."""
        lines = 1 + len(self.long_columns)
        return sum(lines * len(group.rows) + (group.heading is not None) for group in self.groups)

    @property
    def long_columns(self) -> list[int]:
        """The columns of names that are too long for a cell. Each gets a line above its row."""
        rows = [row.cells for group in self.groups for row in group.rows]
        return [
            index
            for index in range(self.text_columns)
            if any(len(_text(cells[index])) > LONG_NAME for cells in rows)
        ]


def _text(cell: Cell | str) -> str:
    return cell if isinstance(cell, str) else cell.text


@dataclass(frozen=True)
class Confusion:
    """One operating point's 2x2 table."""

    title: str
    rule: str
    point: Point


@dataclass(frozen=True)
class Confusions:
    caption: str
    tables: Sequence[Confusion]


def ungrouped(rows: Iterable[Row]) -> list[Group]:
    return [Group(None, list(rows))]


def of_pairs(
    caption: str, columns: Sequence[str], cells: dict[str, dict[tuple[str, str], list[Cell]]]
) -> Table:
    """A row for each pair of models, under headings. A long run of one model A is named once."""
    cells = {heading: pairs for heading, pairs in cells.items() if pairs}
    once = all(len(pairs) > 3 and len({a for a, _ in pairs}) == 1 for pairs in cells.values())
    groups = [
        Group(
            f"{heading}; model A is {quoted(next(iter(pairs))[0])}" if once else heading,
            [Row([*pair[once:], *figures]) for pair, figures in pairs.items()],
        )
        for heading, pairs in cells.items()
    ]
    names = ["Model A", "Model B"][once:]
    return Table(caption, [*names, *columns], groups, len(names))


def estimate(run: Review, found: Estimate, metric: str) -> Cell:
    """A value with its interval; a surprising lack of one is explained."""
    silent = found.reason in ("census", "certain")
    note = run.say.interval(found, metric) or (None if silent else REASONS.get(found.reason or ""))
    return Cell(run.say.value(found.value, metric), note)


def caught(run: Review, found: OperatingPoint) -> Cell:
    return Cell(count(found.point.tp), run.say.tpr(found.tpr.value))


def alarms(run: Review, found: OperatingPoint) -> Cell:
    return Cell(count(found.point.fp), run.say.fpr(found.fpr.value))


def verdict(found: OperatingPoint) -> Cell:
    return Cell(VERDICTS[found.verdict], mark=found.verdict)


def cost_heading(run: Review) -> str:
    return "Total cost" if run.options.prevalence is None else "Cost per 100,000, projected"


def difference(run: Review, comparison: Comparison) -> Cell:
    """A signed difference with its interval. Rates differ by percentage points."""

    def text(value: float) -> str:
        if comparison.metric == "cost":
            return signed(significant(value))
        if comparison.metric == "auc":
            return signed(run.say.auc(value))
        return signed(percent(value, sign=""))

    found = comparison.difference
    if found.value is None or found.low is None or found.high is None:
        return Cell(text(found.value or 0))
    return Cell(text(found.value), f"{text(found.low)} to {text(found.high)}")


def adjusted_p(run: Review, comparison: Comparison) -> Cell:
    if comparison.p_adjusted is None:
        return Cell("–", REASONS.get(comparison.difference.reason or ""))
    clear = comparison.p_adjusted < run.significance
    return Cell(p_value(comparison.p_adjusted, run.significance), mark="clear" if clear else None)
