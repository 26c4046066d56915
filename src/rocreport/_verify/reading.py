"""What an HTML page shows, in a form that can be compared."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from lxml import etree

_SVG = "data:image/svg+xml,"
# rocreport escapes every "<" in a record, so an element that holds one stays in the markup.
_RECORD = re.compile(r'<script type="application/json" id="rocreport-record">[^<]*</script>')
_FROM_MATPLOTLIB = re.compile(rf'"{re.escape(_SVG)}[^"<>]*"|<meta name="generator"[^<>]*>')
_INLINE = ("td", "th", "b", "small", "span", "a", "code")
_HIDDEN = ("script", "style")


@dataclass(frozen=True)
class Page:
    """The parts of an HTML report that `verify` compares.

    - `generator`: the versions of rocreport and matplotlib that the page names.
    - `text`: the visible text outside figures.
    - `figure_text`: the text inside figures.
    - `markup`: the HTML without its figures.
    - `drawing`: the HTML with its figures.
    """

    generator: str
    text: list[str]
    figure_text: list[str]
    markup: str
    drawing: str


def read_html(content: bytes) -> Page:
    # Git and mail programs change line ends, which no reader sees.
    source = content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").strip()
    source = _RECORD.sub("", source)
    root = _parsed(source)
    generator = "".join(root.xpath("//meta[@name='generator']/@content")[-1:])
    images = [src for src in root.xpath("//img/@src") if src.startswith(_SVG)]
    figures = [_parsed(unquote(src.removeprefix(_SVG))) for src in images]
    figure_text = [line for figure in figures for line in _visible_lines(figure)]
    markup = _FROM_MATPLOTLIB.sub("", source)
    return Page(generator, _visible_lines(root), figure_text, markup, source)


def _parsed(source: str) -> Any:
    # A figure is one long attribute, which can pass the size that lxml allows by default.
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    return etree.fromstring(source.encode(), parser)


def _visible_lines(root: Any) -> list[str]:
    """The text of a page or a figure, with a line for each paragraph or table row."""
    lines = [""]
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if event == "end":
            lines[-1] += f" {element.tail or ''}"
            continue
        if element.tag not in _INLINE:
            lines.append("")
        if element.tag not in _HIDDEN:
            lines[-1] += f" {element.text or ''}"
    return tidy(lines)


def squeezed(text: str) -> str:
    """The text without any white space."""
    return "".join(text.split())


def tidy(lines: Iterable[str]) -> list[str]:
    """The lines that are not blank, with single spaces between their words."""
    return [" ".join(line.split()) for line in lines if line.strip()]
