"""Checking that a page shows what its own record says, by laying the record out again."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from unicodedata import bidirectional

from rocreport._evaluation.reopen import fault_of
from rocreport._record.stored import Stored, shown_from
from rocreport._report import content_of
from rocreport._text.run import Run
from rocreport._verify.outcome import Outcome
from rocreport._verify.pdf_text import read_pdf
from rocreport._verify.reading import Page, read_html, squeezed
from rocreport._writers.pdf import PangoMissingError

_MOST_NAMED = 5
_TEXT = "the visible text"
_RENDER = "To see what its record says, run rocreport render on it."


def compare_page(stored: Stored, run: Run, templates: str | None, outcome: Outcome) -> None:
    if stored.kind == "json":
        return
    from rocreport._writers.html import CUSTOM, Document, generator

    if fault := fault_of(run):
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
        outcome.skip(
            _TEXT,
            f"the page says that rocreport {version} made it, and only that version lays it out "
            f"the same way. To check the page, run verify with that version. {_RENDER}",
        )
    elif CUSTOM in page.generator and templates is None:
        why = "the page says that it was made with custom templates."
        outcome.skip(_TEXT, f"{why} Give their folder with --templates.")
    else:
        # The caller may give the same templates for many reports, some made without them.
        templates = templates if CUSTOM in page.generator else None
        try:
            with shown_from(stored.path):
                content = content_of(Document(run, templates), f".{stored.kind}")
        except PangoMissingError as error:
            outcome.skip(_TEXT, str(error))
        else:
            is_same = content == stored.content
            _compare(page, page if is_same else read(content), outcome, is_same)


def _compare(page: Page, again: Page, outcome: Outcome, same_bytes: bool = False) -> None:
    """Compare a stored page with one made again: first the text, then the markup and drawings."""
    same_figures = page.generator == again.generator
    shown, due = (p.text + (p.figure_text if same_figures else []) for p in (page, again))
    # Only a PDF's lines can break inside a word.
    if shown == due or (page.producer and squeezed("".join(shown)) == squeezed("".join(due))):
        outcome.checked.append(f"{_TEXT}, against a page made afresh from the record.")
    elif excuse := _excuse(page, again):
        outcome.skip(_TEXT, f"{excuse}. {_RENDER}")
    else:
        outcome.differences[:0] = _text_differences(shown, due)
        return
    comparable = same_figures and (page.producer, page.fonts) == (again.producer, again.fonts)
    foreign = sorted(page.features - again.features)
    if page.markup != again.markup:
        what = "annotations (comments, fields or signatures)" if page.producer else "markup"
        outcome.differences.append(f"the page's {what}, which can hide or cover its text.")
    elif foreign and not _is_of_other_weasyprint(page, again):
        outcome.differences.append(
            f"the PDF has what rocreport does not write, which can hide or cover its text: "
            f"{'; '.join(feature[:80] for feature in foreign[:_MOST_NAMED])}."
        )
    elif not comparable:
        outcome.skip(
            f"the {'drawings and layout' if same_figures else 'figures'}",
            f"the page was made with {_makers(page, again)}, and here there is "
            f"{_makers(again, page)}.",
        )
    elif page.drawing != again.drawing:
        innocent = " Another release of Pango or of a font can also cause this."
        outcome.differences.append(f"the page's drawings.{innocent if page.producer else ''}")
    elif page.glyphs != again.glyphs:
        why = "the PDF embeds other bytes for its fonts than this machine does."
        outcome.skip("the shapes of the characters", f"{why} {_RENDER}")
    elif page.producer and not same_bytes:
        why = "its content matches, but it was packed differently or saved again, and a viewer"
        outcome.skip("the PDF's own bytes", f"{why} may not read it as rocreport does. {_RENDER}")
    else:
        outcome.checked.append("the page's drawings and styles.")


def _is_of_other_weasyprint(page: Page, again: Page) -> bool:
    return page.producer != again.producer and page.producer.startswith("WeasyPrint ")


def _excuse(page: Page, again: Page) -> str | None:
    """A harmless reason why the PDF's text may differ on this machine, or None."""
    if _is_of_other_weasyprint(page, again):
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
    """The programs and fonts that were used for `page` and not for `other`."""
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
