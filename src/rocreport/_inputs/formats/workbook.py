"""Excel and OpenDocument workbooks."""

from dataclasses import dataclass
from io import BytesIO
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from rocreport._errors import RocReportError, listing, nearest
from rocreport._inputs.formats.header import HEAD_ROWS, header_by_name, header_by_shape, no_header
from rocreport._inputs.formats.memory import MemoryTable, cell_text
from rocreport._inputs.table import folded
from rocreport._options.declared import Options


@dataclass(frozen=True)
class _Sheet:
    """The rows that are not blank, with the numbers that a spreadsheet shows beside them."""

    name: str
    numbers: list[int]
    rows: list[list[Any]]

    @property
    def head(self) -> list[list[str]]:
        return [[cell_text(cell) for cell in row] for row in self.rows[:HEAD_ROWS]]


def workbook_table(name: str, data: bytes, options: Options) -> MemoryTable:
    try:
        with CalamineWorkbook.from_filelike(BytesIO(data)) as book:
            sheet = _choose_sheet(name, book, options)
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
                f"--columns names {len(columns)} columns, but {name} has {len(head[0])}."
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

    return MemoryTable(name, "workbook", list(zip(columns, cells, strict=True)), place, notes)


def _choose_sheet(name: str, book: CalamineWorkbook, options: Options) -> _Sheet:
    names = book.sheet_names
    if options.sheet is not None:
        for sheet in names:
            if folded(sheet) == folded(options.sheet):
                return _read_sheet(book, sheet)
        raise RocReportError(
            f"{name} has no sheet {options.sheet!r}.{nearest(options.sheet, names)} "
            f"Its sheets are {listing(names)}."
        )
    filled = [sheet for sheet in (_read_sheet(book, sheet) for sheet in names) if sheet.rows]
    labelled = [sheet for sheet in filled if header_by_name(sheet.head, options.label) is not None]
    if not filled:
        raise no_header(name, [])
    if len(candidates := labelled or filled) > 1:
        raise RocReportError(
            f"{name} has several sheets with data: {listing([s.name for s in candidates])}. "
            "Choose one with --sheet."
        )
    return candidates[0]


def _read_sheet(book: CalamineWorkbook, name: str) -> _Sheet:
    sheet = book.get_sheet_by_name(name)
    top = sheet.start[0] + 1 if sheet.start else 1
    rows = {
        number: row
        for number, row in enumerate(sheet.to_python(), top)
        if any(not isinstance(cell, str) or cell.strip() for cell in row)
    }
    return _Sheet(name, list(rows), list(rows.values()))
