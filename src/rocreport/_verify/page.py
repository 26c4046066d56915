"""Checking that a page shows what its own record says, by laying the record out again."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from rocreport._integrity import first_fault
from rocreport._render.pdf import PangoMissingError
from rocreport._report import content_of
from rocreport._stored import Stored, shown_from
from rocreport._verify.outcome import Outcome
from rocreport._verify.reading import Page, read_html, read_pdf, squeezed

_MOST_NAMED = 5
_RENDER = "To see what its record says, run rocreport render on it."


def compare_page(stored: Stored, templates: str | None, outcome: Outcome) -> None:
    if stored.kind == "json":
        return
    from rocreport._render.document import CUSTOM, Document, generator

    if fault := first_fault(stored.record):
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
        try:
            with shown_from(stored.path):
                again = read(content_of(Document(stored.record, templates), f".{stored.kind}"))
        except PangoMissingError as error:
            outcome.not_checked.append(f"the visible text. {error}")
        else:
            _compare(page, again, outcome)


def _compare(page: Page, again: Page, outcome: Outcome) -> None:
    same_figures = page.generator == again.generator
    shown, due = (p.text + p.figure_text * same_figures for p in (page, again))
    # Only a PDF's lines can break inside a word.
    if shown != due and not (page.producer and squeezed("".join(shown)) == squeezed("".join(due))):
        if page.producer != again.producer and page.producer.startswith("WeasyPrint "):
            outcome.not_checked.append(
                f"the visible text: {page.producer} made the PDF, and {again.producer} gives "
                f"other text or the same in another order. {_RENDER}"
            )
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
        outcome.differences.append(f"the page's drawings.{innocent * bool(page.producer)}")
    elif comparable:
        outcome.checked.append("the page's drawings and styles.")
    else:
        outcome.not_checked.append(
            f"the {'drawings and layout' if same_figures else 'figures'}: the page was made with "
            f"{_makers(page, again)}, and here there is {_makers(again, page)}."
        )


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
