"""Checking that a page shows what its own record says, by laying the record out again."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from unicodedata import bidirectional

from rocreport._record.stored import Stored, shown_from
from rocreport._report import content_of
from rocreport._text.review import Review
from rocreport._verify.outcome import Outcome
from rocreport._verify.reading import Page, read_html, read_pdf, squeezed
from rocreport._writers.pdf import PangoMissingError

_MOST_NAMED = 5
_RENDER = "To see what its record says, run rocreport render on it."


def compare_page(stored: Stored, review: Review, templates: str | None, outcome: Outcome) -> None:
    if stored.kind == "json":
        return
    from rocreport._writers.html import CUSTOM, Document, generator

    if fault := review.fault:
        outcome.differences.append(f"the record is damaged, so it gives no page: {fault}.")
        return
    read = read_html if stored.kind == "html" else read_pdf
    try:
        page = read(stored.content)
    except Exception as error:  # the parsers raise many kinds of error on a broken file
        outcome.differences.append(f"the page cannot be read ({type(error).__name__}).")
        return
    program, version, *_ = *page.generator.split(), "", ""
    if program != "rocreport" or not version:
        outcome.differences.append("the page no longer says that rocreport made it.")
    elif version != generator(custom=False).split()[1]:
        outcome.not_checked.append(
            f"the visible text: the page says that rocreport {version} made it, and only that "
            f"version lays it out the same way. {_RENDER}"
        )
    elif CUSTOM in page.generator and templates is None:
        outcome.not_checked.append(
            "the visible text: the page says that it was made with custom templates. Give their "
            "folder with --templates."
        )
    else:
        # The caller may give the same templates for many reports, some made without them.
        templates = templates if CUSTOM in page.generator else None
        try:
            with shown_from(stored.path):
                again = read(content_of(Document(review, templates), f".{stored.kind}"))
        except PangoMissingError as error:
            outcome.not_checked.append(f"the visible text. {error}")
        else:
            _compare(page, again, outcome)


def _compare(page: Page, again: Page, outcome: Outcome) -> None:
    same_figures = page.generator == again.generator
    shown, due = (p.text + (p.figure_text if same_figures else []) for p in (page, again))
    # Only a PDF's lines can break inside a word.
    if shown != due and not (page.producer and squeezed("".join(shown)) == squeezed("".join(due))):
        if excuse := _excuse(page, again):
            outcome.not_checked.append(f"the visible text: {excuse}. {_RENDER}")
        else:
            outcome.differences[:0] = _text_differences(shown, due)
        return
    outcome.checked.append("the visible text, against a page made afresh from the record.")
    comparable = same_figures and (page.producer, page.fonts) == (again.producer, again.fonts)
    if page.markup != again.markup:
        what = "annotations (comments, fields or signatures)" if page.producer else "markup"
        outcome.differences.append(f"the page's {what}, which can hide or cover its text.")
    elif comparable and page.drawing != again.drawing:
        innocent = " Another release of Pango or of a font can also cause this."
        outcome.differences.append(f"the page's drawings.{innocent if page.producer else ''}")
    elif comparable:
        outcome.checked.append("the page's drawings and styles.")
    else:
        outcome.not_checked.append(
            f"the {'drawings and layout' if same_figures else 'figures'}: the page was made with "
            f"{_makers(page, again)}, and here there is {_makers(again, page)}."
        )


def _excuse(page: Page, again: Page) -> str | None:
    """Why an untouched PDF may give other text here."""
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


def _makers(page: Page, other: Page) -> str:
    """What went into one page and not into the other."""
    own, others = ({p.generator, p.producer, *p.fonts} for p in (page, other))
    return ", ".join(sorted(own - others - {""})) or "nothing in its place"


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
