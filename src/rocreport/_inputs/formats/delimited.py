"""Read delimited text, such as CSV.

The `csv` module reads the first rows, to find the delimiter and the header. DuckDB then reads all
the rows, with its own detection turned off.
"""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import duckdb
from numpy.typing import NDArray

from rocreport._errors import Opt, RocReportError, counted
from rocreport._inputs.formats import header
from rocreport._inputs.formats.header import HEAD_ROWS, usual_width
from rocreport._inputs.formats.packed import long_row
from rocreport._inputs.formats.sql import SqlTable, literal, path_literal
from rocreport._options.declared import Options
from rocreport._options.sizes import LONGEST_ROW

# The comma is last: rows split by any of the others may hold decimal commas. Spaces separate
# only where none of these does.
_DELIMITERS = "\t;|,"
_STRAY_QUOTE = re.compile(r'"(?<![^\t\n]")(?!(?:[^"\t\n]|"")*+" *(?![^\t\n]))[^\t\n]*')
_HEAD_CHARACTERS = 100_000


class DelimitedTable(SqlTable):
    """A table of delimited text.

    `body` is a file with a cleaned copy of the rows below the header. `header_end` is the header's
    last line in the original, so that errors can give the original line numbers.
    """

    def __init__(
        self,
        name: str,
        connection: duckdb.DuckDBPyConnection,
        body: Path,
        delimiter: str,
        columns: Sequence[str],
        header_end: int,
        notes: Sequence[str],
    ):
        self._body, self._delimiter, self._header_end = body, delimiter, header_end
        self.expects_decimal_comma = delimiter == ";"
        types = ", ".join(f"c{index}: 'VARCHAR'" for index in range(len(columns)))
        query = (
            f"FROM read_csv({path_literal(body)}, columns = {{{types}}}, header = false, "
            f"delim = {literal(delimiter)}, quote = '\"', escape = '\"', comment = '', "
            "auto_detect = false, strict_mode = true, hive_partitioning = false)"
        )
        super().__init__(name, "text", connection, query, columns, notes)

    def place(self, row: int) -> str:
        start, _, _ = next(islice(self._rows(), row, None))
        return f"line {start}"

    def _fetch(self, sql: str) -> list[NDArray[Any]]:
        try:
            return super()._fetch(sql)
        except RocReportError as error:
            raise self._malformed(str(error)) from error

    def _malformed(self, cause: str) -> RocReportError:
        width = len(self.columns)
        for start, end, cells in self._rows():
            if not cells:
                return self._unclosed(f", line {start}")
            if len(cells) < width or any(cells[width:]):
                fix = "Check its quotation marks." if end > start else "Mend or remove the line."
                if len(cells) > width and self._delimiter == ",":
                    fix += " A value with a comma in it, such as 0,5, needs quotation marks."
                return RocReportError(
                    f"{self.name}, line {start}: the row has {counted(len(cells), 'value')} where "
                    f"there are {width} columns ({self._delimiter.join(cells)[:60]!r}). {fix}"
                )
        line = re.search(r"on Line: (\d+)", cause)
        return self._unclosed(f", line {int(line[1]) + self._header_end}" if line else "")

    def _unclosed(self, where: str) -> RocReportError:
        return RocReportError(
            f"{self.name}{where}: a quoted value does not end properly, or the line is over 2 MB. "
            'Inside a quoted value, write " as "".'
        )

    def _rows(self) -> Iterator[tuple[int, int, list[str]]]:
        with self._body.open(encoding="utf-8", newline="") as lines:
            for start, end, cells in _records(lines, self._delimiter):
                yield start + self._header_end, end + self._header_end, cells


def delimited_table(
    name: str, text: str, options: Options, body: Path, connection: duckdb.DuckDBPyConnection
) -> DelimitedTable:
    """Read text whose lines end in LF. `body` is a scratch file to write."""
    # Refuse a huge line now, because the search for the header would parse it several times.
    for number, line in enumerate(islice(_lines(text), HEAD_ROWS), 1):
        if len(line) > LONGEST_ROW:
            raise long_row(f"{name}, line {number},")
    heads = {d: list(islice(_records(_lines(text), d), HEAD_ROWS)) for d in _DELIMITERS}
    if all(usual_width([cells for *_, cells in head]) < 2 for head in heads.values()):
        text = re.sub(r'("[^"\n]*")|(?m:^ +| +$)| +(?= )', lambda spaces: spaces[1] or "", text)
        heads[" "] = list(islice(_records(_lines(text), " "), HEAD_ROWS))
    rows = {delimiter: [cells for _, _, cells in head] for delimiter, head in heads.items()}
    notes = []
    if options.columns:
        delimiter = _delimiter_for(name, rows, len(options.columns))
        start, end, columns = 1, 0, list(options.columns)
        if skipped := header.comments(rows[delimiter]):
            end = heads[delimiter][skipped - 1][1]
    else:
        delimiter, index, columns = _find_header(name, rows, options.label)
        start, end, _ = heads[delimiter][index]
        below = rows[delimiter][index + 1 :]
        if described := header.described_by(rows[delimiter], index):
            end, below = heads[delimiter][index + described][1], below[described:]
            notes.append("the types and roles under the header are skipped")
        if _has_row_names(columns, below, delimiter):
            columns = ["", *columns]
            notes.append("each row begins with a name that the header leaves out")
        while columns and not columns[-1].strip() and len(columns) > usual_width(below) > 0:
            columns.pop()
    offset = sum(map(len, islice(_lines(text), end)))
    body.write_text(_cleaned(text[offset:], delimiter, len(columns)), encoding="utf-8", newline="")
    if start > 1:
        notes.append(f"the header is on line {start}")
    return DelimitedTable(name, connection, body, delimiter, columns, end, notes)


def _cleaned(rows: str, delimiter: str, width: int) -> str:
    """Return the rows as strict CSV, without changing their line numbers."""
    # A separate statement, so that Python frees the old copy of a large file before the next.
    rows = "\n" + rows
    rows = re.sub(f'\n(?:[ \t\xa0{delimiter}]|"")+(?=\n|\\Z)', "\n", rows)[1:]
    # DuckDB sees a quoted value behind one space, but not behind the several that align columns.
    if '  "' in rows[:_HEAD_CHARACTERS]:
        rows = re.sub(f'(?<![^\n{delimiter}]) +"', '"', rows)
    # TSV is often written without quoting. Where each line is a whole row, a quotation mark that
    # opens a value and does not close it is text, and must not swallow the rows below.
    stray = delimiter == "\t" and '"' in rows and _STRAY_QUOTE.search(rows)
    if stray and all(line == "\n" or line.count("\t") == width - 1 for line in _lines(rows)):
        rows = _STRAY_QUOTE.sub(lambda cell: '"' + cell[0].replace('"', '""') + '"', rows)
    return rows


def _usable(rows: dict[str, list[list[str]]]) -> list[str]:
    """Return the delimiters that give several columns, those that give a numeric column first."""
    usable = [delimiter for delimiter in rows if usual_width(rows[delimiter]) > 1]
    return sorted(usable, key=lambda delimiter: not header.numeric_columns(rows[delimiter]))


def _find_header(
    name: str, rows: dict[str, list[list[str]]], label: str | None
) -> tuple[str, int, list[str]]:
    """Return the delimiter, the index of the header row, and the column names."""
    usable = _usable(rows)
    for delimiter in usable:
        if header.described_by(rows[delimiter], 0):
            return delimiter, 0, rows[delimiter][0]
    if usable and (commented := header.header_in_comment(rows[usable[0]])):
        return usable[0], *commented
    for delimiter in (*usable, *_DELIMITERS):
        if (index := header.header_by_name(rows[delimiter], label)) is not None:
            return delimiter, index, rows[delimiter][index]
    for delimiter in usable or [","]:
        if (index := header.header_by_shape(rows[delimiter])) is not None:
            return delimiter, index, rows[delimiter][index]
    raise header.no_header(name, rows[usable[0] if usable else ","])


def _delimiter_for(name: str, rows: dict[str, list[list[str]]], width: int) -> str:
    usable = _usable(rows)
    for delimiter in usable:
        if usual_width(rows[delimiter]) == width:
            return delimiter
    found = usual_width(rows[usable[0] if usable else ","])
    raise RocReportError(Opt("columns"), f" names {width} columns, but {name} has {found}.")


def _has_row_names(header: list[str], rows: list[list[str]], delimiter: str) -> bool:
    """Return whether each row starts with a name that has no header, as R's write.table writes.

    Never true with commas, where a decimal comma (1,0,9) gives an extra cell too.
    """
    if delimiter == "," or len(rows) < 3 or any(len(row) != len(header) + 1 for row in rows):
        return False
    return len({row[0] for row in rows}) == len(rows) and any(row[-1] for row in rows)


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in re.finditer(r"[^\n]*\n|[^\n]+", text))


def _records(lines: Iterator[str], delimiter: str) -> Iterator[tuple[int, int, list[str]]]:
    """Yield the first line number, last line number and cells of each row that is not blank."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_ROW))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield start, reader.line_num, cells
            start = reader.line_num + 1
    except csv.Error:
        # A quote that never closes swallows the rest of the file into one value.
        yield start, reader.line_num + 1, []
