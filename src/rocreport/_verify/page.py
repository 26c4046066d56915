"""Checking that a page shows what its own record says, by laying the record out again."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from unicodedata import bidirectional

from rocreport._evaluation.reopen import fault_of
from rocreport._record.stored import AnyStored, shown_from
from rocreport._saving import content_of
from rocreport._text.overview import Survey
from rocreport._text.run import Run
from rocreport._verify.numbers import A_VERSION
from rocreport._verify.outcome import Outcome
from rocreport._verify.pdf_text import PdfText, generator_of_pdf, read_pdf
from rocreport._verify.reading import read_html, squeezed
from rocreport._version import VERSION, is_of_this_major
from rocreport._writers.pdf import PangoMissingError

_MOST_NAMED = 5
_TEXT = "the visible text"
_TEXT_MATCHES = f"{_TEXT}, against a page made afresh from the record."
_DRAWINGS_MATCH = "the page's drawings and styles."
_NO_OTHER = "nothing in its place"
_RENDER = "To see what its record says, run rocreport render on it."


def compare_page(
    stored: AnyStored, shown: Run | Survey, templates: str | None, outcome: Outcome
) -> None:
    if stored.kind == "json":
        return
    from rocreport._writers.html import CUSTOM

    if isinstance(shown, Run) and (fault := fault_of(shown)):
        outcome.differences.append(f"the record is damaged, so it gives no page: {fault}.")
        return
    is_html = stored.kind == "html"
    try:
        claim = read_html(stored.content).generator if is_html else generator_of_pdf(stored.content)
    except Exception as error:  # the parsers raise many kinds of error on a broken file
        outcome.differences.append(_unreadable(error))
        return
    program, version, *_ = *claim.split(), "", ""
    if program != "rocreport" or not version:
        outcome.differences.append("the page no longer says that rocreport made it.")
    elif CUSTOM in claim and templates is None and is_of_this_major(version):
        why = "the page says that it was made with custom templates."
        outcome.skip(_TEXT, f"{why} Give their folder with --templates.")
    else:
        # The caller may give the same templates for many reports, some made without them.
        found, templates = Outcome(), templates if CUSTOM in claim else None
        if is_of_this_major(version) and re.fullmatch(A_VERSION, version):
            _compare_with_a_fresh_page(stored, shown, templates, version, found)
        if version == VERSION or (found.checked and not found.differences):
            # The page's differences go first, as only the first few of all are shown.
            in_record, outcome.differences = outcome.differences, []
            outcome.add(found)
            outcome.differences += in_record
        else:
            outcome.skip(
                _TEXT,
                f"the page says that rocreport {version} made it, which lays it out in its own "
                f"way. To check the page, run verify with that version. {_RENDER}",
            )


def _compare_with_a_fresh_page(
    stored: AnyStored, shown: Run | Survey, templates: str | None, release: str, outcome: Outcome
) -> None:
    from rocreport._writers.html import Document, OverviewDocument

    try:
        with shown_from(stored.path):
            pages = (
                Document(shown, templates, release=release)
                if isinstance(shown, Run)
                else OverviewDocument(shown, templates, release)
            )
            content = content_of(pages, f".{stored.kind}")
    except PangoMissingError as error:
        outcome.skip(_TEXT, str(error))
        return
    if content == stored.content:
        outcome.checked += [_TEXT_MATCHES, _DRAWINGS_MATCH]
    elif stored.kind == "html":
        _compare_html(stored.content, content, outcome)
    else:
        _compare_pdf(stored, content, outcome)


def _unreadable(error: Exception) -> str:
    return f"the page cannot be read ({type(error).__name__})."


def _compare_html(stored: bytes, fresh: bytes, outcome: Outcome) -> None:
    """Compare a stored page with one made again: first the text, then the markup and drawings."""
    page, again = read_html(stored), read_html(fresh)
    same_figures = page.generator == again.generator
    shown, due = (p.text + (p.figure_text if same_figures else []) for p in (page, again))
    # A change in white space alone is left to the markup.
    if found := [*_text_differences(shown, due)]:
        outcome.differences += found
        return
    outcome.checked.append(_TEXT_MATCHES)
    if page.markup != again.markup:
        outcome.differences.append("the page's markup, which can hide or cover its text.")
    elif not same_figures:
        why = f"the page was made with {page.generator}, and here there is {again.generator}."
        outcome.skip("the figures", why)
    elif page.drawing != again.drawing:
        outcome.differences.append("the page's drawings.")
    else:
        outcome.checked.append(_DRAWINGS_MATCH)


def _compare_pdf(stored: AnyStored, fresh: bytes, outcome: Outcome) -> None:
    """Compare the text of a PDF that differs from the one made here. The rest is not checked."""
    try:
        page = read_pdf(stored.content, len(stored.json))
    except Exception as error:  # pypdf raises many kinds of error on a broken file
        outcome.differences.append(_unreadable(error))
        return
    again = read_pdf(fresh, len(stored.json))
    same_figures = page.generator == again.generator
    shown, due = (p.text + (p.figure_text if same_figures else []) for p in (page, again))
    # A line can break inside a word.
    if squeezed("".join(shown)) == squeezed("".join(due)):
        outcome.checked.append(_TEXT_MATCHES)
    elif excuse := _excuse(page, again):
        outcome.skip(_TEXT, f"{excuse}. {_RENDER}")
    else:
        outcome.differences += _text_differences(shown, due)
        return
    then, here = _makers(page, again), _makers(again, page)
    cause = (
        f"It was made with {then or _NO_OTHER}, and here there is {here or _NO_OTHER}"
        if then or here
        else "It was edited or saved again, or made with another release of Pango or of a font"
    )
    outcome.skip(
        "the drawings and layout",
        f"the PDF is not the same file as one made here, so its text could be hidden or covered. "
        f"{cause}. {_RENDER}",
    )


def _excuse(page: PdfText, again: PdfText) -> str | None:
    """A harmless reason why the PDF's text may differ on this machine, or None."""
    if page.producer != again.producer and page.producer.startswith("WeasyPrint "):
        return f"{page.producer} made the PDF, and {again.producer} may tag it in another order"
    shown, due = ("".join(p.text + p.figure_text) for p in (page, again))
    # A font that lacks a glyph is read as raw codes, which hold NULs.
    if page.fonts != again.fonts and (
        "\0" in shown + due or {"R", "AL"} & set(map(bidirectional, due))
    ):
        return (
            "the PDF was made with other fonts, and has right-to-left text or characters that "
            "the fonts of one machine lack"
        )
    return None


def _makers(page: PdfText, other: PdfText) -> str:
    """The programs and fonts that were used for `page` and not for `other`."""
    own, others = ({p.generator, p.producer, *p.fonts} for p in (page, other))
    return ", ".join(sorted(own - others - {""}))


def _text_differences(page: Sequence[str], again: Sequence[str]) -> Iterator[str]:
    matcher = SequenceMatcher(None, [*map(squeezed, page)], [*map(squeezed, again)])
    changes = [
        (" ".join(page[start:stop]), " ".join(again[other_start:other_stop]))
        for kind, start, stop, other_start, other_stop in matcher.get_opcodes()
        if kind != "equal"
    ]
    changes = [pair for pair in changes if squeezed(pair[0]) != squeezed(pair[1])]
    for shown, due in changes[:_MOST_NAMED]:
        same = next((i for i, (a, b) in enumerate(zip(shown, due, strict=False)) if a != b), 0)
        cut = slice(max(same - 50, 0), same + 50)
        yield f"the visible text has {shown[cut]!r} where the record gives {due[cut]!r}."
    if len(changes) > _MOST_NAMED:
        yield f"the visible text in {len(changes) - _MOST_NAMED:,} more places."
