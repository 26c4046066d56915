"""A table as the templates see it, and the cells that many tables share."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from rocreport._record.format import (
    WORST_FIRST,
    Estimate,
    LimitLevel,
    OperatingPoint,
    Point,
    worst,
)
from rocreport._text import grammar
from rocreport._text.headings import Heading
from rocreport._text.limits import range_of, value_of
from rocreport._text.run import Run

LONG_NAME = 30
#: A longer name than this wraps in its cell.
_UNWRAPPED_NAME = 24
#: How many characters safely fit across a table in a PDF, and across a dense one.
_LINE, _DENSE_LINE = 110, 138
_OUTCOMES = (*WORST_FIRST, *grammar.STATUSES, "muted")
_SIGNS = {"missed": "■", "crossed": "▲"}
_MEANINGS = {"missed": "marks a value past a required limit.", "crossed": "marks a warning."}
_Subject = TypeVar("_Subject")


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
        caption: str,
        columns: Sequence[str | None],
        groups: Mapping[str, Iterable[Row]],
        text_columns: int = 1,
        hints: Sequence[str] = (),
    ):
        kept = [index for index, name in enumerate(columns) if name is not None]
        self.text_columns = text_columns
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
        marks = {cell.mark for row in rows for cell in row if isinstance(cell, Cell)}
        #: What the signs in its cells mean.
        self.key = " ".join(f"{_SIGNS[mark]} {_MEANINGS[mark]}" for mark in _SIGNS if mark in marks)
        self.caption = f"{caption} {self.key}".rstrip() if caption else ""
        #: It has verdicts or signs, which must not start out of view on a phone.
        self.judges = not marks.isdisjoint((*_OUTCOMES, *_SIGNS))

    @cached_property
    def labels(self) -> list[str]:
        """Each column's name, with its span or hint if that sets it apart from another."""
        spans = [name for name, width in self.spans for _ in range(width)] or [""] * len(
            self.columns
        )
        return [
            (f"{span}, " if span else "")
            + name
            + (f" ({hint})" if hint and self.columns.count(name) > 1 else "")
            for span, name, hint in zip(spans, self.columns, self.hints, strict=True)
        ]

    @property
    def fits_even_columns(self) -> bool:
        """Whether columns of one width hold every cell, so that a PDF need not measure them."""
        cells = (cell for rows in self.groups.values() for row in rows for cell in row.cells)
        texts = [text for cell in cells for text in ([cell] if isinstance(cell, str) else cell[:2])]
        texts += (word for column in self.columns for word in column.split())
        # A character of another script can be twice as wide, and has more bytes.
        return max(len((text or "").encode()) + 3 for text in texts) * len(self.columns) <= _LINE

    def __bool__(self) -> bool:
        return bool(self.groups)


class Column(NamedTuple, Generic[_Subject]):
    """A heading, and how to fill the cell of the row for one subject."""

    heading: Heading
    cell: Callable[[_Subject], Cell | str]


def tables_of(
    caption: str,
    names: Sequence[Column[_Subject]],
    blocks: Iterable[Sequence[Column[_Subject]]],
    groups: Mapping[str, Sequence[_Subject]],
    is_strong: Callable[[_Subject], bool],
    verdict: Sequence[Column[_Subject]] = (),
) -> list[PageTable]:
    """One table, or several if one would be too wide for a page. Each starts with the `names`.

    The columns of a block stay together, and the `verdict` ends the first table.
    """
    subjects = [subject for own in groups.values() for subject in own]

    def width(columns: Iterable[Column[_Subject]]) -> float:
        return sum(_least_width(c.heading, [*map(c.cell, subjects)]) for c in columns)

    parts: list[list[Column[_Subject]]] = [[]]
    taken = width([*names, *verdict])
    for block in blocks:
        needed = width(block)
        if parts[-1] and taken + needed > _DENSE_LINE:
            parts.append([])
            taken = width(names)
        parts[-1] += block
        taken += needed
    parts[0] += verdict

    tables: list[PageTable] = []
    for columns in ([*names, *part] for part in parts):
        rows = {
            heading: [Row([c.cell(each) for c in columns], is_strong(each)) for each in own]
            for heading, own in groups.items()
        }
        heads, hints = zip(*(column.heading for column in columns), strict=True)
        title = "Further measures for the rows above." if tables else caption
        tables.append(PageTable(title, heads, rows, len(names), hints))
    return tables


def _least_width(heading: Heading, cells: Iterable[Cell | str]) -> float:
    """About how many characters wide a column must be. A note is smaller, on a line of its own."""
    widths = [len(word) for word in f"{heading.name} {heading.hint}".split()]
    notes = [0]
    for cell in cells:
        pieces = [cell] if isinstance(cell, str) else cell.text.split(" ")
        widths += (min(len(piece), _UNWRAPPED_NAME) for piece in pieces)
        notes += [] if isinstance(cell, str) else [len(cell.note or "") + 2]
    return max(*widths, 0.85 * max(notes)) + 2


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


def measured(run: Run, metric: str, value: Estimate | None) -> Cell:
    """A metric's value with its interval, or why it has no value."""
    if value is None or value.value is None:
        return Cell("–", grammar.REASONS.get(value.reason or "") if value else None)
    ends = range_of(run, metric, value)
    return Cell(value_of(run, metric, value.value), ends and ends.removesuffix("%"))


def marked(cell: Cell, missed: Collection[LimitLevel]) -> Cell:
    """A value with the sign of the worst kind of limit that it fails, if any."""
    if not missed:
        return cell
    mark = "missed" if "require" in missed else "crossed"
    return Cell(f"{_SIGNS[mark]}\u00a0{cell.text}", cell.note, mark)


def total(run: Run, point: Point, cell: str) -> Cell:
    """One cell of a confusion table. With weights it is an estimate, followed by its rows."""
    rows = grammar.count(getattr(point, cell)) if run.say.weighted else None
    return Cell(grammar.expected(getattr(point.totals, cell)), rows)


def verdict(run: Run, measured: OperatingPoint) -> Cell:
    """The worst of a rule's checks on a dataset that judges it. Training data judges nothing."""
    checks = [check for check in run.checks_on(measured) if check.basis in ("judge", "shared")]
    if run.datasets[measured.measured_on].role == "train":
        return Cell("not tested", mark="muted")
    if not checks:
        return Cell("–")
    own = worst(check.verdict for check in checks)
    behind = [check for check in checks if check.verdict == own]
    if own != "met" and all(check.subgroup for check in behind):
        return Cell(grammar.VERDICTS[own], f"in a {behind[0].each or 'group'}", own)
    if own != "met" and not any(c.criterion or c.kind != "requirement" for c in behind):
        return Cell(grammar.VERDICTS[own], "a limit", own)
    parts = (check for part in run.subgroups(measured) for check in run.checks_on(part))
    if own == "met" and any(check.verdict == "not_met" for check in parts):
        return Cell("met", "overall only", "inconclusive")
    return Cell(grammar.VERDICTS[own], mark=own)


def p(run: Run, value: float | None, reason: str | None) -> Cell:
    """A p-value, in bold if it is beyond sampling noise; or why there is none."""
    if value is None:
        return Cell("–", grammar.REASONS.get(reason or ""))
    mark = "clear" if value < run.significance else None
    return Cell(grammar.p_value(value, run.significance), mark=mark)
