"""Excel and OpenDocument workbooks."""

import re
from dataclasses import dataclass
from datetime import date
from io import BytesIO
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile, is_zipfile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from rocreport._errors import Opt, RocReportError, listing, nearest
from rocreport._inputs.ambiguous import AmbiguousError
from rocreport._inputs.formats.cells import cell_text
from rocreport._inputs.formats.header import HEAD_ROWS, header_by_name, header_by_shape, no_header
from rocreport._inputs.formats.memory import MemoryTable
from rocreport._inputs.names import ROLE_SPELLINGS, says_model, says_output
from rocreport._inputs.table import folded
from rocreport._options.declared import Options

# A number of nine digits or more, and the style of a cell that holds one.
_HUGE = rb"<(?:\w+:)?v>-?(?:\d{9}|[\d.]+[eE]\+?\d)"
_FORMULA = rb"(?:<(?:\w+:)?f\b[^>]*>(?:[^<]*</(?:\w+:)?f>)?\s*)?"
_STYLE_OF_HUGE = re.compile(rb' s="\d+"(?=[^<>]*>\s*' + _FORMULA + _HUGE + rb")")
# How a workbook says that it counts days from 1904: by its part, or as two records of an .xls file.
_FROM_1904 = {
    "xl/workbook.xml": rb"""\bdate1904=["'](1|true)""",
    "content.xml": rb"""<table:null-date [^>]*date-value=["']1904-01-01""",
}
_XLS_FROM_1904 = bytes.fromhex("2200 0200 0100 0e00 0200")


@dataclass(frozen=True)
class _Sheet:
    """A sheet's rows that are not blank. `numbers` has their row numbers in the spreadsheet."""

    name: str
    numbers: list[int]
    rows: list[list[Any]]

    @property
    def head(self) -> list[list[str]]:
        return [[cell_text(cell) for cell in row] for row in self.rows[:HEAD_ROWS]]


def workbook_table(name: str, data: bytes, options: Options) -> MemoryTable:
    try:
        with CalamineWorkbook.from_filelike(BytesIO(_with_huge_numbers_plain(data))) as book:
            sheet = _choose_sheet(name, book, data, options)
    except CalamineError as error:
        raise RocReportError(
            f"Cannot read {name} as a workbook ({error}). Unpack an archive first; save a "
            "protected workbook without its password."
        ) from error
    head, notes = sheet.head, [f"sheet {sheet.name}"]
    if options.columns and head:
        first, columns = 0, list(options.columns)
        if len(columns) != len(head[0]):
            raise RocReportError(
                Opt("columns"), f" names {len(columns)} columns, but {name} has {len(head[0])}."
            )
    else:
        header = header_by_name(head, options.label)
        if header is None and (header := header_by_shape(head)) is None:
            raise no_header(name, head)
        first, columns = header + 1, head[header]
        if header:
            notes.append(f"the header is in row {sheet.numbers[header]}")
    cells = [[row[column] for row in sheet.rows[first:]] for column in range(len(columns))]

    def place(row: int) -> str:
        return f"sheet {sheet.name!r}, row {sheet.numbers[first + row]}"

    table = MemoryTable(name, "workbook", list(zip(columns, cells, strict=True)), place, notes)
    if _counts_from_1904(data):
        table.day_zero = date(1904, 1, 1)
    return table


def _counts_from_1904(data: bytes) -> bool:
    """Calamine allows for this in date cells, but has no way to ask, which bare numbers need."""
    if not data.startswith(b"PK"):
        return _XLS_FROM_1904 in data
    with ZipFile(BytesIO(data)) as book:
        parts = _FROM_1904.keys() & book.namelist()
        return any(re.search(_FROM_1904[part], book.read(part)) for part in parts)


def _with_huge_numbers_plain(data: bytes) -> bytes:
    """Return an .xlsx workbook with no format on numbers that are too large to be a date or time.

    Calamine fails on a whole sheet for one such cell, which Excel merely shows as ####.
    """
    if not is_zipfile(BytesIO(data)):
        return data
    with ZipFile(BytesIO(data)) as book:
        sheets = (part for part in book.namelist() if "/worksheets/" in part)
        if not any(_STYLE_OF_HUGE.search(book.read(sheet)) for sheet in sheets):
            return data
        with ZipFile(plain := BytesIO(), "w") as copy:
            for part in dict.fromkeys(book.namelist()):
                copy.writestr(part, _STYLE_OF_HUGE.sub(b"", book.read(part)))
    return plain.getvalue()


def _cells(sheet: CalamineSheet) -> list[list[Any]]:
    try:
        return sheet.to_python()
    except BaseException as error:
        # A panic in Calamine's Rust code is no Exception, and its class cannot be imported.
        if not isinstance(error, OverflowError) and type(error).__name__ != "PanicException":
            raise
        raise RocReportError(
            f"Sheet {sheet.name!r} has a cell that is formatted as a date or time, but is too "
            "large to be one. Format it as a number, or save the workbook as .xlsx."
        ) from error


def _choose_sheet(name: str, book: CalamineWorkbook, data: bytes, options: Options) -> _Sheet:
    names = book.sheet_names
    if options.sheet is not None:
        for sheet in names:
            if folded(sheet) == folded(options.sheet):
                return _read_sheet(book, data, sheet)
        raise RocReportError(
            f"{name} has no sheet {options.sheet!r}.{nearest(options.sheet, names)} "
            f"Its sheets are {listing(names)}."
        )
    shown = (s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible)
    filled = [sheet for sheet in (_read_sheet(book, data, sheet) for sheet in shown) if sheet.rows]
    labelled = [sheet for sheet in filled if header_by_name(sheet.head, options.label) is not None]
    if not filled:
        raise no_header(name, [])
    candidates = [s for s in filled if not labelled or s in labelled or _may_hold_cases(s)]
    if len(candidates) > 1:
        raise AmbiguousError(
            f"{name} has several sheets with data: {listing([s.name for s in candidates])}.",
            *((f"To read {s.name!r}", [Opt("sheet", s.name)]) for s in candidates[:8]),
        )
    return candidates[0]


def _may_hold_cases(sheet: _Sheet) -> bool:
    """Return whether a sheet is named like a dataset, or has scores and a column of two values."""
    if folded(sheet.name) in ROLE_SPELLINGS:
        return True
    if (header := header_by_shape(head := sheet.head)) is None:
        return False
    columns = zip(*sheet.rows[header + 1 :], strict=True)
    has_classes = any(len({*cells} - {""}) == 2 < len(cells) / 2 for cells in columns)
    return has_classes and any(says_output(name) or says_model(name) for name in head[header])


def _read_sheet(book: CalamineWorkbook, data: bytes, name: str) -> _Sheet:
    sheet = book.get_sheet_by_name(name)
    (top, left), cells = sheet.start or (0, 0), _cells(sheet)
    # A value that is merged down a column holds for each of those rows.
    for (first, column), (last, _) in sheet.merged_cell_ranges or ():
        if first >= top and cells[first - top :] and 0 <= column - left < sheet.width:
            for row in cells[first - top + 1 : last - top + 1]:
                row[column - left] = cells[first - top][column - left]
    rows = dict(enumerate(cells, top + 1))
    blank = {n for n, row in rows.items() if all(isinstance(c, str) and not c.strip() for c in row)}
    if blank:
        blank -= _rows_with_errors(data, name)
    numbers = [number for number in rows if number not in blank]
    return _Sheet(name, numbers, [rows[number] for number in numbers])


def _rows_with_errors(data: bytes, sheet: str) -> set[int]:
    """Return the numbers of the rows that hold an error value, such as #N/A.

    Calamine reads an error as an empty cell, so a row of errors would be skipped as blank.
    """
    if (
        not is_zipfile(BytesIO(data))
        or "xl/workbook.xml" not in (book := ZipFile(BytesIO(data))).namelist()
    ):
        return set()
    sheets, links = (
        ElementTree.fromstring(book.read(f"xl/{part}"))
        for part in ("workbook.xml", "_rels/workbook.xml.rels")
    )
    own = next(entry for entry in sheets.iterfind(".//{*}sheet") if entry.get("name") == sheet)
    ids = [value for key, value in own.items() if key.endswith("}id")]
    target = next(link.attrib["Target"] for link in links if link.get("Id") in ids)
    markup = book.read(target.lstrip("/") if target.startswith("/") else f"xl/{target}")
    errors = re.findall(rb'<(?:\w+:)?c (?=[^>]*\bt="e")[^>]*?\br="[A-Z]+(\d+)"', markup)
    return set(map(int, errors))
