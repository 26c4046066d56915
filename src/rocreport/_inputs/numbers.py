"""Read numbers, allowing for percentages, currencies, decimal commas and thousands separators."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import Message, Opt, Part, RocReportError
from rocreport._inputs.table import MISSING, Categories, Table

_PLAIN = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,4})?", re.ASCII)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,' ])\d{3}(\1\d{3})*((?!\1)[.,]\d*)?", re.ASCII)
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", re.ASCII)
_FLOAT = r"\s*(-?\d+\.?\d*(?:[eE][+-]?\d+)?)\s*"
#: Two numbers in brackets, perhaps inside the structure in which Spark stores a dense vector.
VECTOR = re.compile(rf"(?:{{'type': 1,.*'values': )?\[{_FLOAT}[, ]{_FLOAT}\]}}?", re.ASCII)
_TYPOGRAPHY = str.maketrans("\u2212\xa0\u202f\u2009\u2019", "-   '")
_WORDS = {"true": "1", "false": "0"}
_OTHER_MARK = {".": ",", ",": "."}
_MONTH = re.compile(r"\d\d?\.(19|20)\d\d|(19|20)\d\d\.\d\d")
_CURRENCY = (
    r"[A-Z]{0,3}[$£¥\u20a0-\u20c0]|kr\.?|zł|Kč|Ft|Fr\.|円|元|"
    r"USD|EUR|GBP|JPY|CNY|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|INR|BRL|MXN|ZAR|SGD|HKD|KRW"
)
_MONEY = re.compile(rf"([+-]?)(?:({_CURRENCY}) *(.+)|(.+?) *({_CURRENCY}))")

_Kind = Literal["score", "count", "weight", "amount"]


def looks_numeric(cell: str) -> bool:
    text = _bare(cell)
    return bool(_PLAIN.fullmatch(text) or _GROUPED.fullmatch(text))


def is_vector(cells: Sequence[str]) -> bool:
    """Whether the cells hold a number for each of two classes, such as [0.1,0.9]."""
    return any(VECTOR.fullmatch(cell) for cell in cells[:10])


def decimal_mark(cells: Sequence[str]) -> str | None:
    """Return the decimal mark of the first cell that clearly shows one, or None."""
    return next(filter(None, map(_mark_shown, cells)), None)


def _mark_shown(text: str) -> str:
    """Return the decimal mark that a number shows, or "". The comma of 1,234 may be none."""
    if _EITHER.fullmatch(text):
        return ""
    if _PLAIN.fullmatch(text):
        return "," if "," in text else "." if "." in text else ""
    if grouped := _GROUPED.fullmatch(text):
        return grouped[3][0] if grouped[3] else _OTHER_MARK.get(grouped[1], "")
    return ""


def _marks_of_file(table: Table) -> set[str]:
    """Return the decimal marks that the first rows show, in all columns of numbers as text."""
    marks = set()
    for column in range(len(table.columns)):
        cells = (cell for cell in table.sample(column) if cell.casefold() not in MISSING)
        texts = [_without_currency(_bare(cell))[0] for cell in cells]
        if all(map(looks_numeric, texts)) and not all(map(_MONTH.fullmatch, texts)):
            shown = {*map(_mark_shown, texts)} - {""}
            # A number that is stored as one has no mark, though its sample shows a point.
            if shown and (table.format == "text" or table.floats([column])[0] is None):
                marks |= shown
    return marks


def read_scores(
    table: Table,
    columns: Sequence[int],
    positive: Sequence[str] = ("1",),
    seconds: Mapping[int, NDArray[np.bool]] | None = None,
) -> list[NDArray[np.floating[Any]]]:
    """Return each column's scores as finite numbers, with NaN where missing.

    A cell may hold a vector of two numbers, which are taken to be for the classes 0 and 1. To
    override that order, `seconds` marks the rows of a column in which the positive class is second.
    """
    read = []
    for column, scores in zip(columns, table.floats(columns), strict=True):
        if scores is None and is_vector(table.sample(column)):
            second = (seconds or {}).get(column)
            second = _is_second(table, column, positive) if second is None else second
            scores = _from_vectors(table, column, second)
        elif scores is None:
            scores = _parse(table, column, "score")
        if (infinite := np.isinf(scores)).any():
            raise _infinite(table, int(infinite.argmax()), column, str(scores[infinite][0]))
        read.append(scores)
    return read


def read_numbers(
    table: Table, column: int, kind: _Kind, needed: NDArray[np.bool] | None = None
) -> NDArray[np.floating[Any]]:
    """Return a column's numbers. In a row that is not `needed`, other text counts as missing."""
    [numbers] = table.floats([column])
    return _parse(table, column, kind, needed) if numbers is None else numbers


def loose_number(cell: str) -> float:
    """Return a cell's number, or NaN. This is for a first look at a column, and refuses nothing."""
    return _value(text, cell) if _PLAIN.fullmatch(text := _bare(cell)) else np.nan


def add_up(pairs: NDArray[np.floating[Any]]) -> bool:
    """Return whether each row holds two probabilities that add up to 1, allowing for rounding."""
    return not ((np.abs(pairs.sum(axis=1) - 1) > 0.012).any() or ((pairs < 0) | (pairs > 1)).any())


def _is_second(table: Table, column: int, positive: Sequence[str]) -> NDArray[np.bool]:
    keys = {value.casefold() for value in positive}
    if not (keys <= {"1", "true"} or keys <= {"0", "false"}):
        raise RocReportError(
            f"Column {table.columns[column]!r} of {table.name} has a number for each class, and "
            "only the labels 0 and 1, or a list of the classes beside it, tell which is which. "
            "Save the positive class's score in a column of its own."
        )
    return np.array(keys <= {"1", "true"})


def _from_vectors(table: Table, column: int, second: NDArray[np.bool]) -> NDArray[np.float64]:
    """Return a score from each cell's vector of two numbers.

    If they are probabilities, it is the positive class's. Otherwise it is the positive class's
    number minus the other.
    """
    cells = table.categories(column)
    pairs = np.full((len(cells.values), 2), np.nan)
    for code, cell in enumerate(cells.values):
        if vector := VECTOR.fullmatch(cell):
            pairs[code] = float(vector[1]), float(vector[2])
        elif cell.casefold() not in MISSING:
            raise _not_a_number(table, column, cells, [code])
    first, last = pairs.take(cells.codes, axis=0).T
    own, other = np.array([np.where(second, last, first), np.where(second, first, last)])
    scores: NDArray[np.float64] = own if add_up(pairs) else own - other
    return scores


def read_counts(table: Table, column: int) -> NDArray[np.float64]:
    """Return a column of whole numbers from 0 up. They are floats, so their sum cannot overflow."""
    plain = all(cell.isdigit() for cell in table.sample(column)) and table.format != "text"
    typed = table.floats([column])[0] if plain else None
    counts = (_parse(table, column, "count") if typed is None else typed).astype(np.float64)
    wrong = ~((counts >= 0) & (counts == np.floor(counts)) & np.isfinite(counts))
    if wrong.any():
        row = int(wrong.argmax())
        shown = "is missing" if np.isnan(counts[row]) else f"is {counts[row]:.15g}"
        raise RocReportError(
            f"{table.at(row, column)}: the count {shown}. ",
            Opt("count"),
            " takes whole numbers from 0 up, each the number of cases that a row stands for. For "
            "sampling weights, use ",
            Opt("weight"),
            ".",
        )
    return counts


def _bare(cell: str) -> str:
    text = cell.strip() if cell.isascii() else cell.translate(_TYPOGRAPHY).strip()
    return text.removesuffix("%").rstrip()


def _without_currency(text: str) -> tuple[str, str]:
    """Split a sum of money into its number and its currency. Other text has the currency ""."""
    if (money := _MONEY.fullmatch(text)) and looks_numeric(money[3] or money[4]):
        return money[1] + (money[3] or money[4]), money[2] or money[5]
    return text, ""


def _in_one_currency(table: Table, column: int, cells: Categories, texts: list[str]) -> list[str]:
    """Return the texts of a column's values without their currency, which must be the same."""
    split = [*map(_without_currency, texts)]
    currencies = sorted({currency for _, currency in split} - {""})
    if len(currencies) > 1:
        row = cells.first_row(code for code, own in enumerate(split) if own[1] == currencies[1])
        raise RocReportError(
            f"{table.at(row, column)}: {cells.values[cells.codes[row]]!r} is in {currencies[1]}, "
            f"but other amounts are in {currencies[0]}. Convert them all to one currency."
        )
    return [number for number, _ in split]


def _parse(
    table: Table, column: int, kind: _Kind, needed: NDArray[np.bool] | None = None
) -> NDArray[np.float64]:
    """Return the numbers in a column of text, with NaN where missing."""
    cells = table.categories(column)
    texts = [_WORDS.get(cell.casefold()) or _bare(cell) for cell in cells.values]
    if kind == "amount":
        texts = _in_one_currency(table, column, cells, texts)
    numbers = np.full(len(texts), np.nan)
    shown, unsure, wrong = set(), [], []
    for code, (text, cell) in enumerate(zip(texts, cells.values, strict=True)):
        if _EITHER.fullmatch(text) and not cell.endswith("%"):
            unsure.append(code)
        elif _PLAIN.fullmatch(text):
            shown.add("," if "," in text else "." if "." in text else "")
            numbers[code] = _value(text, cell)
        elif grouped := _GROUPED.fullmatch(text):
            shown.add(_mark_shown(text))
            numbers[code] = _value(text.replace(grouped[1], ""), cell)
        elif cell.casefold() not in MISSING:
            wrong.append(code)
    refused = cells if needed is None else _only(cells, needed)
    if wrong and np.isin(refused.codes, wrong).any():
        raise _not_a_number(table, column, refused, wrong)
    meanings = _meanings(table, kind, texts, shown) if unsure else {}
    if unsettled := [code for code in unsure if texts[code][-4] not in meanings]:
        row = cells.first_row(unsettled)
        text, cell = texts[cells.codes[row]], cells.values[cells.codes[row]]
        raise RocReportError(
            f"{table.at(row, column)}: {cell!r} could be {text.replace(text[-4], '')} or a number "
            "with three decimals, and the file's other numbers do not settle which. Save the "
            "column without thousands separators, or with another number of decimals."
        )
    for code in unsure:
        text = texts[code]
        numbers[code] = float(text.replace(text[-4], meanings[text[-4]]))
    _check_percentages(table, column, cells, numbers)
    return numbers.take(cells.codes)


def _meanings(table: Table, kind: _Kind, texts: list[str], shown: set[str]) -> dict[str, str]:
    """Return what replaces each mark in a cell such as 1,234: a point, or nothing for thousands.

    A mark that stays in doubt is left out. `shown` has the decimal marks of the column's other
    cells, and "" if some are whole numbers. If they show no mark, the file's other columns decide.
    """
    own = shown - {""}
    marks = own or _marks_of_file(table)
    # The delimiter is a weak sign. It does for counts beside whole numbers, and for scores that all
    # have three decimals, but never for amounts.
    if not marks and (kind, bool(shown)) in (("count", True), ("score", False)):
        marks = {"," if table.expects_decimal_comma else "."}
    if len(marks) != 1:
        return {}
    [mark] = marks
    if kind == "count" and shown == {""}:
        return {_OTHER_MARK[mark]: ""}
    # No program writes 1.080 beside 463 as decimals, so this column does not follow the others.
    if shown == {""} and any(_EITHER.fullmatch(text) and text[-1] == "0" for text in texts):
        return {_OTHER_MARK[mark]: ""}
    # Among scores such as 0,5, a lone 1.234 is more likely a slip than a thousand.
    is_grouped = any(_GROUPED.fullmatch(text) and not _EITHER.fullmatch(text) for text in texts)
    if kind == "score" and shown != {""} and not is_grouped:
        return {mark: "."}
    return {mark: ".", _OTHER_MARK[mark]: ""}


def _only(cells: Categories, rows: NDArray[np.bool]) -> Categories:
    """Return the column with every other row empty."""
    codes = np.where(rows, cells.codes.astype(np.int64), len(cells.values))
    return Categories(codes, [*cells.values, ""])


def _value(text: str, cell: str) -> float:
    text = text.replace(",", ".")
    if not cell.endswith("%"):
        return float(text)
    # Moving the exponent gives the float nearest 0.55 for 55%; dividing by 100 need not.
    digits, _, exponent = text.lower().partition("e")
    return float(f"{digits}e{int(exponent or 0) - 2}")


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
    table.refuse_repeated_header(column, cells)
    row = cells.first_row(codes)
    cell = cells.values[cells.codes[row]]
    if cell.casefold().lstrip("+-") in ("inf", "infinity", "∞"):
        return _infinite(table, row, column, cell)
    fix: Part = Message("Correct it, or empty the cell and pass ", Opt("drop_missing", True), ".")
    if cell.startswith(("[", "{")):
        fix = "Save the positive class's score in a column of its own."
    elif cell.startswith("*"):
        fix = "Remove the * that marks the predicted class, and name each class's column."
    return RocReportError(f"{table.at(row, column)}: {cell[:60]!r} is not a number. ", fix)


def _infinite(table: Table, row: int, column: int, cell: str) -> RocReportError:
    return RocReportError(
        f"{table.at(row, column)}: {cell!r} is infinite, and must be finite. For a score, a number "
        "beyond all the others keeps its rank."
    )
