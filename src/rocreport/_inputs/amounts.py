"""The amounts of the positives: what missing each one costs."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import Opt, RocReportError
from rocreport._inputs.blocks import Block
from rocreport._inputs.cases import Cases
from rocreport._inputs.design import whole_weights
from rocreport._options.sizes import MOST_CASES, MOST_COUNTED_WITH_AMOUNTS

# A plain float would overflow when it is compared with a column of 32-bit floats.
_LARGEST = np.float64(1e100)


def check_amounts(block: Block, positives: NDArray[np.bool], cases: int) -> None:
    """Refuse amounts that cannot be costs, and too many counted `cases` to give each a row."""
    amounts, table = block.values["amount"], block.reading.table
    column = block.reading.named["amount"]
    if (wrong := positives & ((amounts < 0) | (amounts > _LARGEST))).any():
        row = int(wrong.argmax())
        raise RocReportError(
            f"{table.at(block.row(row), column)}: the amount is {amounts[row]:.15g}. What a missed "
            "positive costs must be a finite number, from 0 up."
        )
    if not (positives & (amounts != 0)).any():
        raise RocReportError(
            f"Every positive in {block.origin} has 0 in {table.columns[column]!r}, so no miss "
            "would cost anything. Check ",
            Opt("amount"),
            ".",
        )
    if block.counts is not None and cases > MOST_COUNTED_WITH_AMOUNTS:
        raise RocReportError(
            f"{block.origin} counts {cases:,} cases. With ",
            Opt("amount"),
            f" the limit is {MOST_COUNTED_WITH_AMOUNTS:,}, as the intervals need a row for each "
            "case. Draw a sample, and give its weights with ",
            Opt("weight"),
            ".",
        )


def with_amounts(cases: Cases, are_positive: bool) -> Cases:
    """Return the cases with a row for each, and the positives' amounts as whole numbers."""
    if cases.counts is not None and cases.unit is None:
        cases = replace(
            cases.take(np.repeat(np.arange(len(cases.counts)), cases.counts)), counts=None
        )
    values = dict(cases.values)
    amounts = values.pop("amount")
    if not are_positive:
        return replace(cases, values=values)
    units, worth = _whole(amounts)
    if cases.counts is not None:
        weighted = units * cases.counts.astype(float)
        units, scale = (
            (units * cases.counts, 1) if weighted.sum() <= MOST_CASES else _whole(weighted)
        )
        worth *= scale
    return replace(cases, values=values | {"amount": units}, worth=worth)


def _whole(amounts: NDArray[Any]) -> tuple[NDArray[np.int64], Fraction]:
    """Return the amounts as whole numbers, and the amount that 1 stands for."""
    units, held = np.zeros(len(amounts), np.int64), amounts > 0
    units[held], worth = whole_weights(amounts[held].astype(np.float64))
    return units, worth
