"""What a column of scores looks like: its scale, and how it ranks the cases."""

from math import sqrt
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from rocreport._inputs.table import SAMPLED_ROWS

Numbers = NDArray[np.floating[Any]]
Flags = NDArray[np.bool]
Scale = Literal["share", "percentage", "natural logarithm"]

_MOST_ROWS = 100_000
# A half, as it comes back from a rounded logarithm.
_HALF = 0.495


def spread(column: NDArray[Any]) -> NDArray[Any]:
    """Enough rows to judge by, from all through the column."""
    return column[:: len(column) // _MOST_ROWS + 1]


def ranking(scores: Numbers, flags: Flags) -> float:
    """The AUC of the scores for the flags, on a spread of the rows; 1/2 if that is undefined."""
    scores, flags = spread(scores), spread(flags)
    high, low = (np.sort(scores[side & ~np.isnan(scores)]) for side in (flags, ~flags))
    below = (low.searchsorted(high, "left") + low.searchsorted(high, "right")).sum()
    return float(below / (2 * len(high) * len(low))) if len(high) and len(low) else 0.5


def rise(scores: Numbers, flags: Flags) -> float:
    """By how many standard errors the ranking is above chance."""
    rows, high = len(spread(flags)), np.count_nonzero(spread(flags))
    return (ranking(scores, flags) - 0.5) * sqrt(12 * high * (rows - high) / (rows + 1))


def correlation(first: NDArray[Any], second: NDArray[Any]) -> float:
    """On a spread of the rows; 0 if it is undefined."""
    both = np.array([spread(first), spread(second)], np.float64)
    both = both[:, ~np.isnan(both).any(axis=0)]
    with np.errstate(all="ignore"):
        return (
            float(np.nan_to_num(np.asarray(np.corrcoef(both))[0, 1])) if both.shape[1] > 1 else 0.0
        )


def is_share(scores: Numbers) -> bool:
    return not any(((part < 0) | (part > 1)).any() for part in (scores[:SAMPLED_ROWS], scores))


def scale_of(scores: Numbers) -> Scale:
    """How the scores are written, if they are probabilities. Most rows decide, not a stray."""
    some = spread(scores)
    if (some < 0).any() and not (some > 0).any():
        return "natural logarithm"
    return "percentage" if np.count_nonzero(some > 1) > np.count_nonzero(some <= 1) else "share"


def as_shares(scores: Numbers, scale: Scale) -> Numbers:
    if scale == "share":
        return scores
    wide = scores.astype(np.float64)
    return wide / 100 if scale == "percentage" else np.exp(wide)


def under_half(shares: Numbers) -> int:
    return int(np.count_nonzero(shares < _HALF))


def as_confidences(scores: Numbers) -> Numbers | None:
    """A spread of the scores from 0 to 1, if they are probabilities and most are over a half."""
    shares = as_shares(spread(scores), scale_of(scores))
    return (
        shares
        if under_half(shares) < np.count_nonzero(shares >= _HALF) and is_share(shares)
        else None
    )


def is_high(shares: Numbers) -> bool:
    """Never under a half, but for a stray in ten rows and another in each further fifty."""
    return under_half(shares) <= (int(np.count_nonzero(~np.isnan(shares))) + 40) // 50


def retells(other: Numbers, scores: Numbers) -> bool:
    """Return whether a column ranks the first rows as the scores do, or as their confidence."""
    size = min(len(other), SAMPLED_ROWS)
    own, theirs = scores[:size].astype(float), other[:size].astype(float)
    for key in (own, -own, np.abs(own - 0.5).round(9)):
        rising = theirs[np.lexsort((theirs, key))]
        if not (np.diff(rising) < -1e-6).any() and np.nanmax(rising, initial=-np.inf) > rising[0]:
            return True
    return False
