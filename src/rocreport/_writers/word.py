"""The report as a Word document, with real styles, tables and captions."""

import io
import re
import zipfile
from datetime import datetime
from itertools import accumulate, pairwise
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.image.image import Image
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Length, Mm, Pt, RGBColor

from rocreport._errors import visible
from rocreport._writers.html import Pages
from rocreport._writers.outline import Cell, Grid, Paragraph, Pictures, Span, blocks_of
from rocreport._writers.pictures import picture_of

_PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}
_MARGIN, _FONT, _ACCENT, _MUTED = 18, "Arial", "17456B", "56606D"
# Two usual panels, or three small ones, then fit across the page.
_SCALE = 0.85
_LETTER, _PADDING = Pt(4.6), Pt(11)
_TALLEST = Mm(220)
# An image in a cell asks for as much room as this text.
_IMAGE = "x" * 16
_MARKS = (
    dict.fromkeys(("pass", "met", "confirmed", "assured"), "14633A")
    | dict.fromkeys(("caution", "inconclusive", "unconfirmed", "untested", "crossed"), "7A4D00")
    | dict.fromkeys(("fail", "not_met", "rejected", "missed"), "B3261E")
)
_TINT, _TINTS = "F1F4F7", {"pass": "E8F4EC", "caution": "FDF3E0", "fail": "FCECEB"}
#: For each kind of paragraph: its style in Word, its size, and the space above and below.
_STYLES = {
    "h1": ("Title", 18, 0, 2),
    "h2": ("Heading 1", 13, 14, 5),
    "h3": ("Heading 2", 10.5, 10, 3),
    "part": ("Summary Heading", 11, 9, 2),
    "verdict": ("Verdict", 10, 6, 6),
    "aim": ("Aim", 9.5, 6, 0),
    "headline": ("Recommendation", 10.5, 1, 1),
    "p": ("Normal", 9.5, 4, 4),
    "li": ("List Bullet", 9.5, 2, 2),
    "aside": ("Note", 8.5, 2, 4),
    "caption": ("Caption", 8.5, 8, 3),
    "figcaption": ("Caption", 8.5, 8, 3),
    "cell": ("Table Text", 8, 1, 1),
}


def word_of(document: Pages) -> bytes:
    options, word = document.record.settings, docx.Document()
    width = _set_up(word, options.paper)
    about, made = word.core_properties, datetime.fromisoformat(document.record.provenance.time)
    about.title, about.author = (
        visible(text or "")[:255] for text in (options.title, options.author)
    )
    about.created, about.modified, about.comments, about.last_modified_by = made, made, "", ""
    on_page_one, contents = True, []
    for before, block in pairwise([None, *blocks_of(document.html("word"))]):
        if isinstance(block, Grid):
            if isinstance(before, Grid):
                word.add_paragraph()  # or Word joins the two
            _table(word, block, width)
        elif isinstance(block, Pictures):
            _pictures(word, block, width)
        elif block is not None:
            paragraph = _paragraph(word, block, width)
            if on_page_one and block.section not in ("", "summary"):
                paragraph.paragraph_format.page_break_before, on_page_one = True, False
            contents += [paragraph] if (block.section, block.style) == ("contents", "li") else []
    if contents:
        _field(contents[0], contents[-1], 'TOC \\o "1-1" \\h')
    word.save(file := io.BytesIO())
    return _undated(file)


def _set_up(word: Any, paper: str) -> Length:
    """Set the page size, margins and styles, and return the width of the text."""
    [page] = word.sections
    page.page_width, page.page_height = map(Mm, _PAPERS[paper])
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(_MARGIN)
    for kind, (name, size, above, below) in _STYLES.items():
        if name not in word.styles:
            word.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = word.styles["Normal"]
        style = word.styles[name]
        # A theme's font and the title's rule would win over what is set here.
        for inherited in style.element.xpath(".//w:rFonts | .//w:pBdr"):
            inherited.getparent().remove(inherited)
        style.font.name, style.font.size = _FONT, Pt(size)
        style.font.bold = kind in ("h1", "h2", "h3", "part", "headline")
        colour = _ACCENT if kind in ("h1", "h2", "part") else _MUTED if size == 8.5 else "1C2430"
        style.font.color.rgb, lines = RGBColor.from_string(colour), style.paragraph_format
        lines.space_before, lines.space_after, lines.line_spacing = Pt(above), Pt(below), 1
    [number] = page.footer.paragraphs
    number.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    number.add_run("1")
    _field(number, number, "PAGE")
    return Mm(_PAPERS[paper][0] - 2 * _MARGIN)


def _paragraph(word: Any, block: Paragraph, width: Length) -> Any:
    style: str = block.style
    if style == "h2" and block.section in ("summary", "contents"):
        style = "part"
    elif block.section == "contents":
        style = "aside"
    paragraph, runs = word.add_paragraph(style=_STYLES[style][0]), block.runs
    kind, _, number = runs[0].text.removesuffix(".").partition(" ")
    if style in ("caption", "figcaption") and runs[0].bold:
        # A field, so that Word numbers them afresh in a longer document.
        _write(paragraph, [Span(f"{kind} ", bold=True), Span(number, bold=True)], width)
        _field(paragraph, paragraph, f"SEQ {kind} \\* ARABIC", 1)
        runs = [Span(".", bold=True), *runs[1:]]
    if style == "verdict":
        _band(paragraph, runs[0].mark)
    _write(paragraph, runs, width)
    is_lead = style in ("caption", "part", "aim", "headline")
    is_lead |= style == "p" and runs[0].bold and len(runs) <= 2
    paragraph.paragraph_format.keep_with_next = is_lead or None
    return paragraph


def _band(paragraph: Any, verdict: str) -> None:
    """Tint the verdict's paragraph, and give it a bar down its left side."""
    tint, borders = _TINTS.get(verdict, _TINT), _element("pBdr")
    for side in ("top", "left", "bottom", "right"):
        size, colour = (36, _MARKS.get(verdict, _MUTED)) if side == "left" else (4, tint)
        borders.append(_element(side, val="single", sz=size, space=4, color=colour))
    paragraph._p.get_or_add_pPr().extend([borders, _element("shd", val="clear", fill=tint)])
    paragraph.paragraph_format.left_indent = Pt(8)


def _write(paragraph: Any, runs: list[Span], width: int) -> None:
    """Add the runs. An image is at most `width` wide; one that Word cannot show is its alt text."""
    for run in runs:
        if run.image and (picture := picture_of(run.image)):
            size = Image.from_blob(picture)
            fitted = min(_SCALE * size.width, width, _TALLEST * size.width / size.height)
            shape = paragraph.add_run().add_picture(io.BytesIO(picture), Length(int(fitted)))
            shape._inline.docPr.set("descr", run.text)
            continue
        font = paragraph.add_run(run.text).font
        font.bold = run.bold or None
        if run.code:
            font.name = "Courier New"
        if colour := _MARKS.get(run.mark, _MUTED if run.small else None):
            font.color.rgb = RGBColor.from_string(colour)


def _element(tag: str, **attributes: object) -> Any:
    return OxmlElement(
        f"w:{tag}", {qn(f"w:{key}"): str(value) for key, value in attributes.items()}
    )


def _field(first: Any, last: Any, instruction: str, start: int = 0) -> None:
    """Wrap text in a Word field, from run `start` of paragraph `first` to the end of `last`."""
    code = _element("instrText")
    code.text, value = instruction, first.runs[start].element
    begin, separate, end = (
        _element("fldChar", fldCharType=k) for k in ("begin", "separate", "end")
    )
    for part in (begin, code, separate):
        value.addprevious(run := _element("r"))
        run.append(part)
    last.add_run().element.append(end)


def _table(word: Any, grid: Grid, width: Length) -> None:
    widths, style = _widths(grid, width), word.styles[_STYLES["cell"][0]].style_id
    table = word.add_table(0, len(widths))
    table.autofit, lines = False, _element("tblBorders")
    lines.extend(_element(side, val="single", sz=6, color="1C2430") for side in ("top", "bottom"))
    table._tbl.tblPr.find(qn("w:tblLayout")).addprevious(lines)
    for column, own in zip(table.columns, widths, strict=True):
        column.width = own
    for index, cells in enumerate(grid.rows):
        row, is_head = table.add_row(), index < grid.heads
        marks = ["cantSplit", *(["tblHeader"] if is_head else [])]
        row._tr.get_or_add_trPr().extend(map(_element, marks))
        places = iter(row.cells)
        below = _by_column(grid.rows[index + 1]) if index + 1 < len(grid.rows) else {}
        for column, cell in _by_column(cells).items():
            place, *spanned = (next(places) for _ in range(cell.span))
            if spanned:
                place.merge(spanned[-1])
            if cell.continues or (column in below and below[column].continues):
                place._tc.vMerge = "continue" if cell.continues else "restart"
            if spanned or is_head:
                place._tc.get_or_add_tcPr().append(_element("shd", val="clear", fill=_TINT))
            [paragraph] = place.paragraphs
            paragraph._p.style = style
            paragraph.alignment = None if cell.is_words else WD_ALIGN_PARAGRAPH.RIGHT
            if is_head and spanned and len(cells) > 1:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
            holds = below and (len(grid.rows) <= 14 or index <= grid.heads or spanned)
            paragraph.paragraph_format.keep_with_next = bool(holds) or None
            # A hint goes under its column's name.
            runs = [r._replace(text=f"\n{r.text}") if is_head and r.small else r for r in cell.runs]
            room = max(sum(widths[column : column + cell.span]) - _PADDING, _LETTER)
            _write(paragraph, [] if cell.continues else runs, room)


def _by_column(cells: list[Cell]) -> dict[int, Cell]:
    """Return a row's cells by the column in which each starts."""
    return dict(zip(accumulate((cell.span for cell in cells), initial=0), cells, strict=False))


def _widths(grid: Grid, width: Length) -> list[Length]:
    """Return the columns' widths: room for the longest word, plus a share of what is left."""
    columns: list[list[str]] = [[] for _ in range(sum(cell.span for cell in grid.rows[0]))]
    for row in grid.rows[grid.heads - 1 :]:
        for column, cell in _by_column(row).items():
            if cell.span == 1:
                columns[column].append("".join(_IMAGE if r.image else r.text for r in cell.runs))
    least, wishes = [], []
    for texts in (column or [""] for column in columns):
        words = (word for text in texts for word in re.split(r"(?<![≥≤]) ", text))
        least.append(min(max(map(len, words)), 16) * _LETTER + _PADDING)
        longest = min(max([len(texts[0]) // 2, *map(len, texts[1:])]), 40)
        wishes.append(max(longest * _LETTER + _PADDING - least[-1], 0) + _LETTER)
    spare = max(width - sum(least), 0)
    needs = [own + spare * wish // sum(wishes) for own, wish in zip(least, wishes, strict=True)]
    return [Length(width * need // sum(needs)) for need in needs]


def _pictures(word: Any, block: Pictures, width: Length) -> None:
    paragraph = word.add_paragraph()
    paragraph.paragraph_format.keep_with_next = True
    paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
    _write(paragraph, block.images, width)


def _undated(file: io.BytesIO) -> bytes:
    """Return the archive without its timestamps, so that one record always gives one file."""
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(copy := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(zipfile.ZipInfo(name), old.read(name), zipfile.ZIP_DEFLATED)
    return copy.getvalue()
