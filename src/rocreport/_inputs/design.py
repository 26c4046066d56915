"""The columns that say how a sample was drawn: its weights and its clusters."""

import re
from fractions import Fraction
from math import floor, log10

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import RocReportError
from rocreport._inputs.numbers import read_numbers
from rocreport._inputs.table import MISSING, SAMPLED_ROWS, Table
from rocreport._options.sizes import MOST_CASES

#: The key of an empty cell.
NO_KEY = -1
_WHOLE = re.compile(r"0|[1-9][0-9]{0,14}")
_MOST_DECIMALS = 9


def read_weights(table: Table, column: int) -> NDArray[np.float64]:
    """Return a column of sampling weights, with NaN where missing. Negative ones are refused."""
    weights = read_numbers(table, column, "weight").astype(np.float64, copy=False)
    if (wrong := (weights < 0) | (weights > 1e100)).any():
        row = int(wrong.argmax())
        raise RocReportError(
            f"{table.at(row, column)}: the weight is {weights[row]:.15g}. A sampling weight is a "
            "finite number above 0, such as 10 for cases of which one in ten was kept."
        )
    return weights


def whole_weights(weights: NDArray[np.float64]) -> tuple[NDArray[np.int64], Fraction]:
    """Return the weights as whole numbers with no common factor, and the weight that 1 stands for.

    Weights with few decimals stay exact. Others are rounded so that the total is at most 10^15.
    """
    total = float(weights.sum())
    for scale in (10**decimals for decimals in range(_MOST_DECIMALS + 1)):
        tries = (
            np.rint(part * scale) / scale == part for part in (weights[:SAMPLED_ROWS], weights)
        )
        if total * scale <= MOST_CASES and all(map(np.all, tries)):
            counts, unit = np.rint(weights * scale).astype(np.int64), Fraction(1, scale)
            break
    else:
        # Scale by the smallest weight, so that weights such as 1/3 and 2/3 keep their exact ratio.
        least = float(weights.min())
        unit = Fraction(least) / Fraction(10) ** min(floor(log10(MOST_CASES * least / total)), 12)
        counts = np.maximum(np.rint(weights / float(unit)), 1).astype(np.int64)
    common = int(np.gcd.reduce(counts[:SAMPLED_ROWS]))
    if common > 1 and (common := int(np.gcd.reduce(counts))) > 1:
        counts //= common
    return counts, unit * common


def read_keys(table: Table, column: int, known: dict[str, int]) -> NDArray[np.int64]:
    """Return an integer key for each row. Tables that share `known` give equal values equal keys.

    A whole number is its own key, because millions of them are read much faster as numbers than as
    text. Other values get negative keys.
    """
    if all(map(_WHOLE.fullmatch, table.sample(column))):
        [numbers] = table.floats([column])
        if (
            numbers is not None
            and ((numbers >= 0) & (numbers < 1e15) & (np.floor(numbers) == numbers)).all()
        ):
            return numbers.astype(np.int64)

    def key(value: str) -> int:
        if _WHOLE.fullmatch(value):
            return int(value)
        return (
            NO_KEY
            if value.casefold() in MISSING
            else known.setdefault(value, NO_KEY - 1 - len(known))
        )

    cells = table.categories(column)
    return cells.recoded([key(value) for value in cells.values], np.int64)
