"""Checking that a page shows what its own record says, by laying the record out again."""

import hashlib
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from html.parser import HTMLParser
from typing import Any
from urllib.parse import unquote

from rocreport._integrity import first_fault
from rocreport._render.pdf import PangoMissingError, pdf_of
from rocreport._stored import ATTACHMENT, Stored, to_json
from rocreport._verify.outcome import Outcome

_MOST_NAMED = 5
_SVG = "data:image/svg+xml,"


@dataclass(frozen=True)
class _Page:
    """`rest` is whatever else decides the look; `setting` is what a PDF's layout depends on."""

    generator: str
    lines: list[str]
    rest: str
    setting: frozenset[str] = frozenset()


def compare_page(stored: Stored, templates: str | None, outcome: Outcome) -> None:
    if stored.kind == "json":
        return
    from rocreport._render.document import CUSTOM, Document, generator

    if fault := first_fault(stored.record):
        outcome.not_checked.append(f"the visible text, because the record is damaged: {fault}.")
        return
    read = _read_html if stored.kind == "html" else _read_pdf
    page = read(stored.content)
    ours = generator(custom=templates is not None)
    if not page.generator.startswith("rocreport "):
        outcome.differences.append("the page no longer says that rocreport made it.")
    elif page.generator.split()[1] != ours.split()[1]:
        outcome.not_checked.append(
            f"the visible text: the page says that {page.generator} made it, and only that version "
            "lays it out the same way. To see what its record says, run rocreport render on it."
        )
        return
    elif CUSTOM in page.generator and templates is None:
        outcome.not_checked.append(
            "the visible text: the page says that it was made with custom templates. Give their "
            "folder with --templates."
        )
        return
    document = Document(stored.record, templates)
    try:
        if stored.kind == "html":
            again = read(document.html().encode())
        else:
            record = stored.record
            html = document.html(for_print=True)
            again = read(pdf_of(html, ATTACHMENT, to_json(record), record.provenance.time))
    except PangoMissingError as error:
        outcome.not_checked.append(f"the visible text. {error}")
        return
    _compare(page, again, outcome)


def _compare(page: _Page, again: _Page, outcome: Outcome) -> None:
    if page.lines != again.lines and page.setting != again.setting:
        outcome.not_checked.append(
            "the visible text: the PDF was laid out with other fonts or another WeasyPrint "
            f"({', '.join(sorted(page.setting ^ again.setting))}), so its lines break elsewhere. "
            "To see what its record says, run rocreport render on it."
        )
    elif page.lines != again.lines:
        outcome.differences[:0] = _text_differences(page.lines, again.lines)
    else:
        outcome.checked.append("the visible text, against a page made afresh from the record.")
        if (page.generator, page.setting) != (again.generator, again.setting):
            outcome.not_checked.append(
                "the drawing of the figures, made by other library versions."
            )
        elif page.rest != again.rest:
            outcome.differences.append(
                "the page's drawings, styles or markup, though its text is as it should be."
            )
        else:
            outcome.checked.append("the page's drawings and styles.")


def _text_differences(page: Sequence[str], again: Sequence[str]) -> Iterator[str]:
    changes = [op for op in SequenceMatcher(None, page, again).get_opcodes() if op[0] != "equal"]
    for _, start, stop, other_start, other_stop in changes[:_MOST_NAMED]:
        shown, due = " ".join(page[start:stop]), " ".join(again[other_start:other_stop])
        same = next((i for i, (a, b) in enumerate(zip(shown, due, strict=False)) if a != b), 0)
        cut = slice(max(same - 50, 0), same + 50)
        yield f"the visible text has {shown[cut]!r} where the record gives {due[cut]!r}."
    if len(changes) > _MOST_NAMED:
        yield f"the visible text in {len(changes) - _MOST_NAMED:,} more places."


class _VisibleText(HTMLParser):
    """The text of a page and of its figures: a line for each paragraph or table row."""

    def __init__(self) -> None:
        super().__init__()
        self.generator = ""
        self.lines = [""]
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
            self.lines += [*figure.lines, ""]

    def handle_endtag(self, tag: str) -> None:
        self._hidden = False

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self.lines[-1] += " " + data


def _read_html(content: bytes) -> _Page:
    # Git and mail programs change line ends, which no reader sees.
    text = content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").strip()
    parser = _VisibleText()
    parser.feed(text)
    markup = re.sub(
        r'(?s)<script type="application/json" id="rocreport-record">.*?</script>', "", text
    )
    return _Page(parser.generator, _tidy(parser.lines), markup)


def _read_pdf(content: bytes) -> _Page:
    from pypdf import PdfReader

    try:
        reader = PdfReader(io.BytesIO(content))
        about: Any = reader.metadata or {}
        setting, lines, drawn = {str(about.get("/Producer"))}, [], hashlib.sha256()
        for page in reader.pages:
            lines += page.extract_text().splitlines()
            resources: Any = page["/Resources"]
            fonts = resources.get("/Font", {}).get_object().values()
            setting |= {str(font.get_object()["/BaseFont"]).partition("+")[2] for font in fonts}
            operators = page.get_contents()
            drawn.update(b"" if operators is None else operators.get_data())
            drawn.update(bytes(len(page.annotations or ())))
        return _Page(
            str(about.get("/Creator", "")), _tidy(lines), drawn.hexdigest(), frozenset(setting)
        )
    except Exception:  # pypdf raises many kinds of error on a broken file
        return _Page("", [], "")


def _tidy(lines: Sequence[str]) -> list[str]:
    return [" ".join(line.split()) for line in lines if line.strip()]
