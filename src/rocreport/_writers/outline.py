"""Turns the report's HTML into paragraphs, tables and pictures, for Word and Markdown."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, takewhile
from typing import Any, Literal, NamedTuple, TypeAlias, cast, get_args

import lxml.html

from rocreport._record.format import WORST_FIRST
from rocreport._text.grammar import STATUSES

_INLINE = ("a", "b", "br", "code", "em", "i", "small", "span", "strong", "sub", "sup")
# The classes of cells that the page sets in bold.
_BOLD = {"best", "clear", "crossed", "missed"}
_MARKS = (*WORST_FIRST, *STATUSES, "pass", "caution", "fail", "crossed", "missed")
_MOST_COLUMNS = 63  # Word's limit
Style: TypeAlias = Literal[
    "h1", "h2", "h3", "p", "li", "caption", "figcaption", "verdict", "aim", "headline", "aside"
]


class Span(NamedTuple):
    """A stretch of text in one style. `mark` is the CSS class of a status or a verdict.

    An image among text has its address in `image`, and its alt text in `text`.
    """

    text: str
    bold: bool = False
    small: bool = False
    code: bool = False
    mark: str = ""
    image: str = ""


class Paragraph(NamedTuple):
    """A paragraph or heading. `section` is the id of the section that holds it."""

    style: Style
    runs: list[Span]
    section: str


class Cell(NamedTuple):
    """A cell that is `span` columns wide. One that `continues` is more of the cell above it."""

    runs: list[Span]
    span: int
    is_words: bool
    continues: bool = False


class Grid(NamedTuple):
    """A table, whose rows are all as wide. The first `heads` of them are its header."""

    rows: list[list[Cell]]
    heads: int
    section: str


class Pictures(NamedTuple):
    """Images side by side, on a line of their own."""

    images: list[Span]
    section: str


Block: TypeAlias = Paragraph | Grid | Pictures


def blocks_of(page: str) -> list[Block]:
    # Without huge_tree, lxml stops at an embedded image of over 10 MB.
    parser = lxml.html.HTMLParser(huge_tree=True)
    return list(_blocks(lxml.html.document_fromstring(page, parser).body, ""))


def _blocks(element: Any, section: str) -> Iterator[Block]:
    if not isinstance(element.tag, str) or element.tag in ("script", "style"):
        return
    section = element.get("id", section) if element.tag == "section" else section
    if element.tag == "table":
        for caption in element.findall("caption"):
            yield from _paragraph("aside", _runs(caption, Span("")), section)
        yield from _grid(element, section)
        return
    if "signoff" in element.classes:
        lines = [
            Cell(_tidy(_runs(line, Span("", bold=True))), 1, True) for line in element.xpath("*")
        ]
        if lines:
            yield Grid([lines, [Cell([Span("\n\n")], 1, True) for _ in lines]], 1, section)
        return
    if images := element.findall("img"):
        yield Pictures([*map(_image, images)], section)
    looks = (*element.classes, element.tag, "p")
    style = cast(Style, next(look for look in looks if look in get_args(Style)))
    runs, look = [Span(element.text or "", bold=element.tag == "dt")], Span("")
    status: list[Span] = []
    for child in element:
        if style == "aim" and child.tag == "span" and "status" in child.classes:
            # The page floats it to the right, so it is read last.
            status = [Span(" – "), *_runs(child, look)]
        elif child.tag in _INLINE:
            runs += _runs(child, look)
        elif child.tag != "img":
            yield from _paragraph(style, runs, section)
            yield from _blocks(child, section)
            runs = []
        runs.append(Span(child.tail or ""))
    yield from _paragraph(style, runs + status, section)


def _paragraph(style: Style, runs: Iterable[Span], section: str) -> list[Paragraph]:
    return [Paragraph(style, tidy, section)] if (tidy := _tidy(runs)) else []


def _grid(table: Any, section: str) -> Iterator[Grid]:
    """Lay a table's cells out as a browser does. A table with no cell gives nothing."""
    rows: list[list[Cell]] = []
    lines = table.xpath("(tr | thead/tr | tbody/tr | tfoot/tr)[td or th]")
    for _, group in groupby(lines, lambda line: line.getparent()):
        rows += _rows([*group])
    if rows:
        widths = [sum(cell.span for cell in row) for row in rows]
        for row, width in zip(rows, widths, strict=True):
            row += [Cell([], 1, True)] * (max(widths) - width)
        heads = len([*takewhile(lambda line: line.getparent().tag == "thead", lines)])
        yield Grid(rows, max(heads, 1), section)


def _rows(lines: list[Any]) -> list[list[Cell]]:
    """Return the rows of a header or body. A cell with a rowspan is in each row it covers."""
    placed: list[dict[int, Cell]] = [{} for _ in lines]
    rows: list[list[Cell]] = []
    for index, (line, by_column) in enumerate(zip(lines, placed, strict=True)):
        waiting, row, column = line.xpath("td | th"), [], 0
        while waiting or any(start >= column for start in by_column):
            if column in by_column:
                cell = by_column[column]
            elif waiting:
                cell = _cell(element := waiting.pop(0), line)
                for below in placed[
                    index + 1 : index + (_number(element, "rowspan") or len(lines))
                ]:
                    below[column] = cell._replace(continues=True)
            else:
                cell = Cell([], 1, True)
            row.append(cell)
            column += cell.span
        rows.append(row)
    return rows


def _number(cell: Any, attribute: str) -> int:
    digits = re.match(r"\s*([0-9]+)", cell.get(attribute, ""))
    return int(digits[1]) if digits else 1


def _cell(cell: Any, row: Any) -> Cell:
    is_bold = cell.tag == "th" or "strong" in row.classes or bool(_BOLD & {*cell.classes})
    is_words = bool({"words", "name"} & {*cell.classes}) or cell.get("scope") == "row"
    span = min(max(_number(cell, "colspan"), 1), _MOST_COLUMNS)
    return Cell(_tidy(_runs(cell, Span("", bold=is_bold))), span, is_words or span > 1)


def _image(element: Any) -> Span:
    return Span(element.get("alt", ""), image=element.get("src", ""))


def _runs(element: Any, look: Span) -> Iterator[Span]:
    if element.tag == "img":
        yield _image(element)
        return
    if element.tag in ("script", "style"):
        return
    # A verdict's class is on its band, and colours the word that opens it.
    classes = element.getparent().classes if "result" in element.classes else element.classes
    marks = [mark for mark in classes if mark in _MARKS]
    look = Span(
        "",
        (look.bold or element.tag in ("b", "strong") or bool(marks)) and element.tag != "small",
        look.small or element.tag == "small",
        look.code or element.tag == "code",
        next(iter(marks), look.mark),
    )
    gap = " " if element.tag in ("br", "div", "li", "p", "td", "th") else ""
    yield look._replace(text=gap + (element.text or ""))
    for child in element:
        yield from _runs(child, look) if isinstance(child.tag, str) else ()
        yield look._replace(text=child.tail or "")
    yield look._replace(text="." if "result" in element.classes else gap)


def _tidy(runs: Iterable[Span]) -> list[Span]:
    """Collapse the white space in the runs, as a browser does."""
    tidy: list[Span] = []
    for run in runs:
        text = re.sub(r"[ \t\r\n]+", " ", run.text)
        if run.image:
            tidy.append(run._replace(text=text))
        elif text := text.lstrip(" ") if not tidy or tidy[-1].text.endswith(" ") else text:
            if tidy and tidy[-1]._replace(text="") == run._replace(text=""):
                text = tidy.pop().text + text
            tidy.append(run._replace(text=text))
    return [*tidy[:-1], tidy[-1]._replace(text=tidy[-1].text.rstrip(" "))] if tidy else []
