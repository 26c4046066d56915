"""Scores and counts from cells: percentages, decimal commas and thousands separators."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import RocReportError
from rocreport._inputs.table import MISSING, Categories, Table

_PLAIN = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,4})?", re.ASCII)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,' ])\d{3}(\1\d{3})*((?!\1)[.,]\d*)?", re.ASCII)
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", re.ASCII)
_TYPOGRAPHY = str.maketrans("\u2212\xa0\u202f\u2009\u2019", "-   '")
_WORDS = {"true": "1", "false": "0"}
_OTHER_MARK = {".": ",", ",": "."}


def looks_numeric(cell: str) -> bool:
    text = _bare(cell)
    return bool(_PLAIN.fullmatch(text) or _GROUPED.fullmatch(text))


def read_scores(table: Table, columns: Sequence[int]) -> list[NDArray[np.floating[Any]]]:
    """Finite numbers, with NaN for the missing ones."""
    found = []
    for column, scores in zip(columns, table.floats(columns), strict=True):
        if scores is None:
            scores = _parse(table, column, whole=False)
        if (infinite := np.isinf(scores)).any():
            raise _infinite(table, int(infinite.argmax()), column, str(scores[infinite][0]))
        found.append(scores)
    return found


def read_counts(table: Table, column: int) -> NDArray[np.float64]:
    """Whole numbers from 0 up, as floats so that their sum cannot wrap around."""
    plain = all(cell.isdigit() for cell in table.sample(column)) and table.format != "text"
    typed = table.floats([column])[0] if plain else None
    counts = (_parse(table, column, whole=True) if typed is None else typed).astype(np.float64)
    wrong = ~((counts >= 0) & (counts == np.floor(counts)) & np.isfinite(counts))
    if wrong.any():
        row = int(wrong.argmax())
        shown = "is missing" if np.isnan(counts[row]) else f"is {counts[row]:.15g}"
        raise RocReportError(
            f"{table.at(row, column)}: the count {shown}. --count takes whole numbers from 0 up, "
            "each the number of cases that a row stands for; it is not for sampling weights."
        )
    return counts


def _bare(cell: str) -> str:
    text = cell.strip() if cell.isascii() else cell.translate(_TYPOGRAPHY).strip()
    return text.removesuffix("%").rstrip()


def _parse(table: Table, column: int, whole: bool) -> NDArray[np.float64]:
    cells = table.categories(column)
    texts = [_WORDS.get(cell.casefold()) or _bare(cell) for cell in cells.values]
    numbers = np.full(len(texts), np.nan)
    marks, unsure, wrong = set(), [], []
    for code, text in enumerate(texts):
        if _EITHER.fullmatch(text):
            unsure.append(code)
        elif _PLAIN.fullmatch(text):
            marks.add("," if "," in text else "." if "." in text else "")
            numbers[code] = _value(text, ",", cells.values[code])
        elif grouped := _GROUPED.fullmatch(text):
            marks.add(grouped[3][0] if grouped[3] else _OTHER_MARK.get(grouped[1], ""))
            numbers[code] = _value(text.replace(grouped[1], ""), ",", cells.values[code])
        elif cells.values[code].casefold() not in MISSING:
            wrong.append(code)
    if wrong:
        raise _not_a_number(table, column, cells, wrong)
    for code in unsure:
        mark = _decimal_mark(table, texts[code][-4], marks, whole)
        if mark is None:
            raise RocReportError(
                f"{table.at(cells.first_row([code]), column)}: {cells.values[code]!r} could be "
                f"{texts[code][:-4]}{texts[code][-3:]} or a number with three decimals. Save the "
                "column without thousands separators, or with another number of decimals."
            )
        numbers[code] = _value(texts[code].replace(_OTHER_MARK[mark], ""), mark, cells.values[code])
    _check_percentages(table, column, cells, numbers)
    return numbers.take(cells.codes)


def _value(text: str, mark: str, cell: str) -> float:
    text = text.replace(mark, ".")
    if not cell.endswith("%"):
        return float(text)
    # Moving the exponent gives the float nearest 0.55 for 55%; dividing by 100 need not.
    digits, _, exponent = text.lower().partition("e")
    return float(f"{digits}e{int(exponent or 0) - 2}")


def _decimal_mark(table: Table, mark: str, marks: set[str], whole: bool) -> str | None:
    """The decimal mark of a number like 1,234 that holds `mark`, going by the rest of its column.

    `marks` has the decimal marks seen there, and "" if a number had none.
    """
    if seen := marks - {""}:
        return seen.pop() if len(seen) == 1 else None
    usual = "," if table.expects_decimal_comma else "."
    if mark == usual:
        return None if whole else usual
    return usual if whole and "" in marks else None


def _check_percentages(
    table: Table, column: int, cells: Categories, numbers: NDArray[np.float64]
) -> None:
    signed = np.array([cell.endswith("%") for cell in cells.values], bool)
    unsigned = np.flatnonzero(~signed & (np.abs(numbers) > 1))
    if signed.any() and len(unsigned):
        row = cells.first_row(unsigned)
        raise RocReportError(
            f"{table.at(row, column)}: {cells.values[cells.codes[row]]!r} has no % sign, but other "
            "values in the column do. Write them all the same way."
        )


def _not_a_number(table: Table, column: int, cells: Categories, codes: list[int]) -> RocReportError:
    row = cells.first_row(codes)
    cell = cells.values[cells.codes[row]]
    if cell.casefold().lstrip("+-") in ("inf", "infinity", "∞"):
        return _infinite(table, row, column, cell)
    fix = "Correct it, or empty the cell and pass --drop-missing."
    if cell.casefold() == table.columns[column].casefold():
        fix = "It repeats the header: remove that row."
    elif cell.startswith(("[", "{")):
        fix = "Save the positive class's score in a column of its own."
    return RocReportError(f"{table.at(row, column)}: {cell[:60]!r} is not a number. {fix}")


def _infinite(table: Table, row: int, column: int, cell: str) -> RocReportError:
    return RocReportError(
        f"{table.at(row, column)}: {cell!r} is infinite. Scores must be finite: replace it with a "
        "number beyond all the others, which keeps its rank."
    )
