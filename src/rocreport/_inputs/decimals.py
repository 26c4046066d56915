"""Cutting scores down to a number of decimals, so that every threshold on a step stays exact.

Flooring the product is not enough: 0.29 * 100 is 28.999999999999996. So round to the nearest step,
and go one step down if the score is below it. The NumPy and Spark versions must give identical
results, so they are kept together here.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# A score is left as it is if cutting it would need more than a double's 15 digits.
_MOST_STEPS = 1e15


def cut(scores: NDArray[np.floating[Any]], decimals: int, upward: bool) -> NDArray[Any]:
    """Return the scores rounded down to `decimals` decimals, or up if `upward`."""
    if upward:
        return -cut(-scores, decimals, False)
    with np.errstate(over="ignore"):
        step = np.rint(scores.astype(float) * 10.0**decimals)
        nearest, below = ((s / 10.0**decimals).astype(scores.dtype) for s in (step, step - 1))
    return np.where(
        np.abs(step) >= _MOST_STEPS, scores, np.where(scores >= nearest, nearest, below)
    )


def cut_in_sql(score: str, kind: str, decimals: int, upward: bool) -> str:
    """Return Spark SQL that does what `cut` does. `kind` is the score's type, FLOAT or DOUBLE."""
    if upward:
        return f"-({cut_in_sql(f'(-{score})', kind, decimals, False)})"
    step = f"rint(CAST({score} AS DOUBLE) * 1e{decimals})"
    nearest, below = (f"CAST({s} / 1e{decimals} AS {kind})" for s in (step, f"({step} - 1)"))
    return (
        f"CASE WHEN abs({step}) >= {_MOST_STEPS:e} THEN {score} "
        f"WHEN {score} >= {nearest} THEN {nearest} ELSE {below} END"
    )
