"""What a page shows, in a form that can be compared."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from html.parser import HTMLParser
from urllib.parse import unquote

_SVG = "data:image/svg+xml,"
# rocreport escapes every "<" in a record, so an element that holds one stays in the markup.
_RECORD = re.compile(r'<script type="application/json" id="rocreport-record">[^<]*</script>')
_FROM_MATPLOTLIB = re.compile(rf'"{re.escape(_SVG)}[^"<>]*"|<meta name="generator"[^<>]*>')


@dataclass(frozen=True)
class Page:
    """`text` does not depend on where lines and pages break, and has none of the figures' text.

    `markup` and `drawing` are whatever else decides the look. `producer` and `fonts` are what a
    PDF's layout depends on, `features` are the kinds of thing that it uses, and `glyphs` is a hash
    of its embedded fonts.
    """

    generator: str
    text: list[str]
    figure_text: list[str]
    markup: str
    drawing: str
    producer: str = ""
    fonts: frozenset[str] = frozenset()
    features: frozenset[str] = frozenset()
    glyphs: str = ""


def read_html(content: bytes) -> Page:
    # Git and mail programs change line ends, which no reader sees.
    source = content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").strip()
    source = _RECORD.sub("", source)
    parser = _VisibleText()
    parser.feed(source)
    markup = _FROM_MATPLOTLIB.sub("", source)
    return Page(parser.generator, tidy(parser.lines), tidy(parser.figure_lines), markup, source)


class _VisibleText(HTMLParser):
    """The text of a page and of its figures: a line for each paragraph or table row."""

    def __init__(self) -> None:
        super().__init__()
        self.generator = ""
        self.lines = [""]
        self.figure_lines: list[str] = []
        self._hidden = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        self._hidden = tag in ("script", "style")
        if tag not in ("td", "th", "b", "small", "span", "a", "code"):
            self.lines.append("")
        if values.get("name") == "generator":
            self.generator = values.get("content", "")
        if tag == "img" and values.get("src", "").startswith(_SVG):
            figure = _VisibleText()
            figure.feed(unquote(values["src"].removeprefix(_SVG)))
            self.figure_lines += figure.lines

    def handle_endtag(self, tag: str) -> None:
        self._hidden = False

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self.lines[-1] += " " + data


def squeezed(text: str) -> str:
    return "".join(text.split())


def tidy(lines: Iterable[str]) -> list[str]:
    return [" ".join(line.split()) for line in lines if line.strip()]
