"""Finding the header among the first rows of a text file or a sheet."""

import re
from collections import Counter
from collections.abc import Sequence

from rocreport._errors import Opt, RocReportError
from rocreport._inputs.names import is_label_name
from rocreport._inputs.numbers import looks_numeric
from rocreport._inputs.table import MISSING, folded

HEAD_ROWS = 200
Rows = Sequence[Sequence[str]]


def header_by_name(rows: Rows, label: str | None) -> int | None:
    """Return the index of the row that names the label column, or None.

    A title may hold that name too, so a row with one filled cell is usually passed over.
    """

    def names_label(index: int) -> bool:
        return any(
            (folded(cell) == folded(label) if label else is_label_name(cell))
            and not _recurs(rows, index, column)
            for column, cell in enumerate(rows[index])
        )

    def fits(index: int) -> bool:
        return len(rows[index]) == usual_width(rows) > 1

    # pandas heads unnamed columns 0, 1, ..., which look like a case unless --label names one.
    numbered = [cell.strip() for cell in rows[0] if cell] if rows else []
    if label in numbered and numbered == list(map(str, range(len(numbered)))):
        return 0
    above = _above_data(rows)
    # A lone name is a title, unless it is right above rows as wide as its own.
    full = [i for i in above if _filled(rows[i]) > 1 or (i == above[-1] and fits(i))]
    # With no numbers to show where the data begins, a last row labelled "target" could pass too.
    candidates = list(filter(names_label, full))
    return _likeliest(rows, candidates if numeric_columns(rows) else candidates[:1])


def header_by_shape(rows: Rows) -> int | None:
    """Return the index of the row above the data that looks most like a header, or None.

    It must be as wide as the data and hold only names, none of which occurs again in its column.
    """
    width = usual_width(rows)
    candidates = [
        index
        for index in _above_data(rows)
        if len(row := rows[index]) == width
        and (_filled(row) > 1 or (width == 1 and numeric_columns(rows)))
        and all(_is_name(cell) for cell in row if cell.strip())
        and not any(_recurs(rows, index, column) for column, cell in enumerate(row) if cell.strip())
    ]
    # With no numbers to show where the data begins, any row could pass for the header.
    return _likeliest(rows, candidates if numeric_columns(rows) else candidates[:1])


def described_by(rows: Rows, index: int) -> int:
    """Return how many rows under the header give column types and roles, as Orange writes them."""
    below, numeric = rows[index + 1 : _above_data(rows).stop][:3], numeric_columns(rows)
    typed = below and any(below[0][column : column + 1] == ["continuous"] for column in numeric)
    return min(len(below), 2) if typed else 0


def comments(rows: Rows) -> int:
    """Return the number of rows above the data if all begin with `#` (numpy.savetxt), or else 0."""
    above = _above_data(rows)
    # A first case whose id is `#1` and whose score is missing is above the data too.
    are_comments = all(rows[i][0].startswith("#") for i in above) and len(above) < len(rows)
    return len(above) if are_comments and not rows[len(above)][0].startswith("#") else 0


def header_in_comment(rows: Rows) -> tuple[int, list[str]] | None:
    """Return the index and column names of a header in the last comment row, or None.

    This handles a comment that does not line up with the data, because its `#` is a cell of its own
    or it uses another delimiter.
    """
    index, width = comments(rows) - 1, usual_width(rows)
    if index < 0 or (len(rows[index]) == width and rows[index][0] != "#"):
        return None
    cells = [cell for cell in (rows[index][0].lstrip("# "), *rows[index][1:]) if cell]
    line = " ".join(cells)
    splits = (cells, re.split(r" *[,;|\t] *", line), line.split())
    return next(((index, names) for names in splits if len(names) == width), None)


def usual_width(rows: Rows) -> int:
    """Return the commonest number of cells in a row. The first half is skipped, to avoid titles."""
    return Counter(map(len, rows[len(rows) // 2 :])).most_common(1)[0][0] if rows else 0


def numeric_columns(rows: Rows) -> list[int]:
    later = rows[len(rows) // 2 :]
    return [
        column
        for column in range(usual_width(rows))
        if 2 * sum(column < len(row) and looks_numeric(row[column]) for row in later) > len(later)
    ]


def no_header(name: str, rows: Rows) -> RocReportError:
    if not rows:
        return RocReportError(f"{name} is empty. It needs a header and one row for each case.")
    first = ", ".join(repr(cell[:40]) for cell in rows[0][:6])
    if usual_width(rows) < 2:
        return one_column(name, first)
    return RocReportError(
        f"{name} has no header: its first row is {first}. Name its {usual_width(rows)} columns in "
        "order with ",
        Opt("columns"),
        ", such as ",
        Opt("columns", "score,label", bare=True),
        ". If it has a header, name the true class with ",
        Opt("label"),
        ", and remove any figures above the header.",
    )


def one_column(name: str, first: str) -> RocReportError:
    return RocReportError(
        f"{name} has only one column (it begins with {first}). It needs a label and a score, "
        "separated by a comma, semicolon, tab or pipe, or by spaces. If it holds the scores of "
        "one class, or lists the positives alone, make one table with a label for every case: "
        "docs/formats.md shows how. New scores with no outcomes yet need a header, and last "
        "year's file as the validation set."
    )


def _likeliest(rows: Rows, candidates: Sequence[int]) -> int | None:
    """Return the candidate row that is most likely the header, or None.

    Rows no wider than the data come first, then those with the most names, then the latest.
    """
    width = usual_width(rows)
    ranks = {i: (_filled(rows[i]) <= width, sum(map(_is_name, rows[i])), i) for i in candidates}
    return max(ranks, key=ranks.__getitem__, default=None)


def _is_name(cell: str) -> bool:
    """Return whether a cell could be a column's name: it is neither a number nor missing."""
    return folded(cell) not in MISSING and not looks_numeric(cell)


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _recurs(rows: Rows, index: int, column: int) -> bool:
    cell = folded(rows[index][column])
    below = (row for row in rows[index + 1 :] if row != rows[index] and column < len(row))
    return any(folded(row[column]) == cell for row in below)


def _above_data(rows: Rows) -> range:
    """Return the indices of the rows above the data.

    The data starts at the first row that has a number in every numeric column. No header is looked
    for below that row, so a case is never skipped as if it were a title.
    """
    numeric = numeric_columns(rows)
    for index, row in enumerate(rows):
        like_data = numeric and all(c < len(row) and looks_numeric(row[c]) for c in numeric)
        words = [c for c, cell in enumerate(row) if cell.strip() and not looks_numeric(cell)]
        if like_data and (not words or any(_recurs(rows, index, c) for c in words)):
            return range(index)
    return range(len(rows))
