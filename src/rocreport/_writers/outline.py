"""Turns the report's HTML into paragraphs, tables and pictures, for Word and Markdown."""

import base64
import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple, TypeAlias, cast, get_args

import lxml.html

from rocreport._record.format import WORST_FIRST
from rocreport._text.grammar import STATUSES

_RASTER = re.compile(r"data:image/(?:png|jpeg|gif);base64,")
_INLINE = ("a", "b", "br", "code", "em", "i", "small", "span", "strong", "sub", "sup")
Style: TypeAlias = Literal[
    "h1", "h2", "h3", "p", "li", "caption", "figcaption", "headline", "aside"
]


class Span(NamedTuple):
    """A stretch of text in one style. `mark` is the CSS class of a status or a verdict."""

    text: str
    bold: bool = False
    small: bool = False
    code: bool = False
    mark: str = ""


class Paragraph(NamedTuple):
    """A paragraph or heading. `section` is the id of the section that holds it."""

    style: Style
    runs: list[Span]
    section: str


class Cell(NamedTuple):
    runs: list[Span]
    span: int
    is_words: bool


class Grid(NamedTuple):
    """A table, whose first row is its header."""

    rows: list[list[Cell]]
    section: str


class Pictures(NamedTuple):
    """Images side by side, each with its alt text. The bytes are None if Word cannot show one."""

    images: list[tuple[bytes | None, str]]
    section: str


Block: TypeAlias = Paragraph | Grid | Pictures


def blocks_of(page: str) -> list[Block]:
    return list(_blocks(lxml.html.document_fromstring(page).body, ""))


def _blocks(element: Any, section: str) -> Iterator[Block]:
    if not isinstance(element.tag, str) or element.tag in ("script", "style"):
        return
    section = element.get("id", section) if element.tag == "section" else section
    if element.tag == "table":
        yield Grid([[_cell(cell, row) for cell in row] for row in element.iter("tr")], section)
        return
    if "signoff" in element.classes:
        lines = [Cell(_tidy(_runs(line, Span("", bold=True))), 1, True) for line in element]
        yield Grid([lines, [Cell([Span("\n\n")], 1, True) for _ in lines]], section)
        return
    if images := element.findall("img"):
        yield Pictures([(_decoded(i.get("src", "")), i.get("alt", "")) for i in images], section)
    looks = (*element.classes, element.tag, "p")
    style = cast(Style, next(look for look in looks if look in get_args(Style)))
    runs, look = [Span(element.text or "", bold=element.tag == "dt")], Span("")
    for child in element:
        if child.tag in _INLINE:
            runs += _runs(child, look)
        elif child.tag != "img":
            yield from _paragraph(style, runs, section)
            yield from _blocks(child, section)
            runs = []
        runs.append(Span(child.tail or ""))
    yield from _paragraph(style, runs, section)


def _paragraph(style: Style, runs: Iterable[Span], section: str) -> list[Paragraph]:
    return [Paragraph(style, tidy, section)] if (tidy := _tidy(runs)) else []


def _cell(cell: Any, row: Any) -> Cell:
    look = Span("", bold=cell.tag == "th" or "strong" in row.classes or "clear" in cell.classes)
    is_words = bool({"words", "name"} & {*cell.classes}) or cell.get("scope") == "row"
    span = int(cell.get("colspan", 1))
    return Cell(_tidy(_runs(cell, look)), span, is_words or span > 1)


def _runs(element: Any, look: Span) -> Iterator[Span]:
    marks = [mark for mark in element.classes if mark in (*WORST_FIRST, *STATUSES)]
    look = Span(
        "",
        (look.bold or element.tag in ("b", "strong") or bool(marks)) and element.tag != "small",
        look.small or element.tag == "small",
        look.code or element.tag == "code",
        next(iter(marks), look.mark),
    )
    yield look._replace(text=" " if element.tag == "br" else element.text or "")
    for child in element:
        yield from _runs(child, look) if isinstance(child.tag, str) else ()
        yield look._replace(text=child.tail or "")
    if {"status", "result"} & set(element.classes):
        yield look._replace(text=".")


def _tidy(runs: Iterable[Span]) -> list[Span]:
    """Collapse the white space in the runs, as a browser does."""
    tidy: list[Span] = []
    for run in runs:
        text = re.sub(r"[ \t\r\n]+", " ", run.text)
        if text := text.lstrip(" ") if not tidy or tidy[-1].text.endswith(" ") else text:
            if tidy and tidy[-1]._replace(text="") == run._replace(text=""):
                text = tidy.pop().text + text
            tidy.append(run._replace(text=text))
    return [*tidy[:-1], tidy[-1]._replace(text=tidy[-1].text.rstrip(" "))] if tidy else []


def _decoded(address: str) -> bytes | None:
    return base64.b64decode(address[found.end() :]) if (found := _RASTER.match(address)) else None
