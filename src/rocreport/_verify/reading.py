"""What an HTML or PDF page shows, in a form that can be compared."""

import hashlib
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html.parser import HTMLParser
from typing import Any
from urllib.parse import unquote

_SVG = "data:image/svg+xml,"
# rocreport escapes every "<" in a record, so an element that holds one stays in the markup.
_RECORD = re.compile(r'<script type="application/json" id="rocreport-record">[^<]*</script>')
_FROM_MATPLOTLIB = re.compile(rf'"{re.escape(_SVG)}[^"<>]*"|<meta name="generator"[^<>]*>')


@dataclass(frozen=True)
class Page:
    """`text` does not depend on where lines and pages break, and has none of the figures' text.

    `markup` and `drawing` are whatever else decides the look. `producer` and `fonts` are what a
    PDF's layout depends on.
    """

    generator: str
    text: list[str]
    figure_text: list[str]
    markup: str
    drawing: str
    producer: str = ""
    fonts: frozenset[str] = frozenset()


def read_html(content: bytes) -> Page:
    # Git and mail programs change line ends, which no reader sees.
    source = content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").strip()
    source = _RECORD.sub("", source)
    parser = _VisibleText()
    parser.feed(source)
    markup = _FROM_MATPLOTLIB.sub("", source)
    return Page(parser.generator, _tidy(parser.lines), _tidy(parser.figure_lines), markup, source)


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


def read_pdf(content: bytes) -> Page:
    """The text comes in the order of the PDF's tags, which is that of the HTML it was made from.

    What repeats with the page breaks, table heads and running titles, comes last and once.
    Text that no tag claims counts as a running title, and its digits as page numbers.
    """
    from pypdf import PdfReader

    reader: Any = PdfReader(io.BytesIO(content))
    marked: dict[tuple[int, int | None], str] = {}
    fonts: set[str] = set()
    drawing, annotations = hashlib.sha256(), []
    for page in reader.pages:
        number = page.indirect_reference.idnum
        marked |= {(number, mark): text for mark, text in _marked_text(page).items()}
        resources = page["/Resources"]
        fonts |= {str(font["/BaseFont"]).partition("+")[2] for font in _all(resources, "/Font")}
        for stream in (page.get_contents(), *_all(resources, "/XObject")):
            drawing.update(b"" if stream is None else stream.get_data())
        annotations += [str(note.get_object()["/Subtype"]) for note in page.annotations or ()]
    body: list[str] = []
    figures: list[str] = []
    heads: list[str] = []
    for tag, marks in _runs(reader.root_object.get("/StructTreeRoot", {}).get_object()):
        text = " ".join(marked.pop(mark, "") for mark in marks)
        {"/THead": heads, "/Figure": figures}.get(tag, body).append(text)
    margins: dict[int, str] = defaultdict(str)
    for (number, _), text in marked.items():
        margins[number] += f" {text}"
    running = [re.sub(r"\d+", "#", squeezed(text)) for text in margins.values()]
    repeated = {squeezed(text): text for text in _tidy([*heads, *running])}
    about = reader.metadata or {}
    return Page(
        generator=str(about.get("/Creator", "")),
        text=_tidy(body) + [repeated[key] for key in sorted(repeated)],
        figure_text=_tidy(figures),
        # A comment or a form field can cover the text. A link draws nothing.
        markup=" ".join(kind for kind in annotations if kind != "/Link"),
        drawing=drawing.hexdigest(),
        producer=str(about.get("/Producer", "")),
        fonts=frozenset(fonts),
    )


def squeezed(text: str) -> str:
    return "".join(text.split())


def _all(resources: Any, kind: str) -> list[Any]:
    return [item.get_object() for item in resources[kind].values()] if kind in resources else []


def _marked_text(page: Any) -> dict[int | None, str]:
    """A page's text by the number of the mark around it, or None outside any."""
    found: dict[int | None, str] = defaultdict(str)
    open_marks: list[int | None] = [None]

    def on_operator(operator: bytes, operands: list[Any], *_: object) -> None:
        if operator in (b"BDC", b"BMC"):
            about = operands[-1]
            has_number = isinstance(about, dict) and "/MCID" in about
            open_marks.append(int(about["/MCID"]) if has_number else open_marks[-1])
        elif operator == b"EMC" and len(open_marks) > 1:
            open_marks.pop()

    def on_text(text: str, *_: object) -> None:
        found[open_marks[-1]] += text

    page.extract_text(visitor_operand_before=on_operator, visitor_text=on_text)
    return found


def _runs(element: Any) -> Iterator[tuple[str, list[tuple[int, int]]]]:
    """Each paragraph, row, table head and figure under a tag, as its pages and marks."""
    tag = element.get("/S")
    if tag in ("/P", "/TR", "/THead", "/Figure") or any(isinstance(k, int) for k in _kids(element)):
        yield tag, list(_marks(element))
    else:
        for kid in _kids(element):
            yield from _runs(kid)


def _marks(element: Any) -> Iterator[tuple[int, int]]:
    for kid in _kids(element):
        if isinstance(kid, int):
            yield element.raw_get("/Pg").idnum, kid
        else:
            yield from _marks(kid)


def _kids(element: Any) -> list[Any]:
    kids = element["/K"] if "/K" in element else []  # noqa: SIM401 (`get` follows no reference)
    return [kid.get_object() for kid in (kids if isinstance(kids, list) else [kids])]


def _tidy(lines: Iterable[str]) -> list[str]:
    return [" ".join(line.split()) for line in lines if line.strip()]
