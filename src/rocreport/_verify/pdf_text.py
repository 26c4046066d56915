"""The text of a PDF, in an order that does not depend on its layout."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rocreport._verify.reading import squeezed, tidy

# Page numbers in the table of contents depend on the layout, so they are left out.
_PAGE_NUMBER = re.compile(r"(\.\s*){4,}\d*\s*$")
# Our own pages unpack to under ten times the file's size.
_MOST_UNPACKED = 30


@dataclass(frozen=True)
class PdfText:
    """A PDF's text outside and inside figures, and the programs and fonts that made it."""

    generator: str
    producer: str
    fonts: frozenset[str]
    text: list[str]
    figure_text: list[str]


def generator_of_pdf(content: bytes) -> str:
    """Return the versions of rocreport and matplotlib that the PDF names."""
    from pypdf import PdfReader

    about = PdfReader(io.BytesIO(content)).metadata
    return str(about.get("/Creator", "")) if about else ""


def read_pdf(content: bytes, attached: int) -> PdfText:
    """Read a PDF's text and fonts. `attached` is the length of the record that it carries.

    The text is in the order of the PDF's tags, which is the order of the HTML it was made from.
    Table heads and running titles repeat at page breaks, so each is listed once, at the end. Text
    without a tag is taken for a running title, and its digits for page numbers.
    """
    from pypdf import PdfReader

    reader: Any = PdfReader(io.BytesIO(content))
    marked: dict[tuple[int, int | None], str] = {}
    fonts: set[str] = set()
    _check_unpacked_size(reader, _MOST_UNPACKED * len(content) + attached)
    for page in reader.pages:
        number = page.indirect_reference.idnum
        marked |= {(number, mark): text for mark, text in _marked_text(page).items()}
        resources = page["/Resources"]
        fonts |= {str(font["/BaseFont"]).partition("+")[2] for font in _all(resources, "/Font")}
    body: list[str] = []
    figures: list[str] = []
    heads: list[str] = []
    for tag, marks in _runs(reader.root_object.get("/StructTreeRoot", {}).get_object()):
        text = _PAGE_NUMBER.sub("", " ".join(marked.pop(mark, "") for mark in marks))
        {"/THead": heads, "/Figure": figures}.get(tag, body).append(text)
    margins: dict[int, str] = defaultdict(str)
    for (number, _), text in marked.items():
        margins[number] += f" {text}"
    running = [re.sub(r"\d+", "#", squeezed(text)) for text in margins.values()]
    repeated = {squeezed(text): text for text in tidy([*heads, *running])}
    about = reader.metadata or {}
    return PdfText(
        generator=str(about.get("/Creator", "")),
        text=tidy(body) + [repeated[key] for key in sorted(repeated)],
        figure_text=tidy(figures),
        producer=str(about.get("/Producer", "")),
        fonts=frozenset(fonts),
    )


def _check_unpacked_size(reader: Any, room: int) -> None:
    """Raise OverflowError if the streams hold over `room` bytes, too many to read as text."""
    from pypdf.generic import IndirectObject, StreamObject

    for generation, numbers in list(reader.xref.items()):
        for number in list(numbers):
            found = IndirectObject(number, generation, reader).get_object()
            if isinstance(found, StreamObject) and (room := room - len(found.get_data())) < 0:
                raise OverflowError


def _all(resources: Any, kind: str) -> list[Any]:
    return [item.get_object() for item in resources[kind].values()] if kind in resources else []


def _marked_text(page: Any) -> dict[int | None, str]:
    """A page's text, by the id (MCID) that links it to a tag. Untagged text is under None."""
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
    """Each paragraph, row, table head and figure: its tag, and its text's (page, MCID) pairs."""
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
