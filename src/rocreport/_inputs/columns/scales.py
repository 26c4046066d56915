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
# A little under 0.5, because a half that was saved as a rounded logarithm comes back smaller.
_HALF = 0.495


def spread(column: NDArray[Any]) -> NDArray[Any]:
    """Return at most 100,000 evenly spaced rows, which are enough to judge a column by."""
    return column[:: len(column) // _MOST_ROWS + 1]


def ranking(scores: Numbers, flags: Flags) -> float:
    """Return the AUC of the scores for the flags, on a `spread` of rows; 0.5 if undefined."""
    scores, flags = spread(scores), spread(flags)
    high, low = (np.sort(scores[side & ~np.isnan(scores)]) for side in (flags, ~flags))
    below = (low.searchsorted(high, "left") + low.searchsorted(high, "right")).sum()
    return float(below / (2 * len(high) * len(low))) if len(high) and len(low) else 0.5


def rise(scores: Numbers, flags: Flags) -> float:
    """Return by how many standard errors the scores' AUC for the flags is above 0.5."""
    rows, high = len(spread(flags)), np.count_nonzero(spread(flags))
    return (ranking(scores, flags) - 0.5) * sqrt(12 * high * (rows - high) / (rows + 1))


def correlation(first: NDArray[Any], second: NDArray[Any]) -> float:
    """Return Pearson's correlation, on a `spread` of rows; 0 if it is undefined."""
    both = np.array([spread(first), spread(second)], np.float64)
    both = both[:, ~np.isnan(both).any(axis=0)]
    with np.errstate(all="ignore"):
        return (
            float(np.nan_to_num(np.asarray(np.corrcoef(both))[0, 1])) if both.shape[1] > 1 else 0.0
        )


def is_share(scores: Numbers) -> bool:
    """Return whether no score is below 0 or above 1. The first rows often settle it."""
    return not any(((part < 0) | (part > 1)).any() for part in (scores[:SAMPLED_ROWS], scores))


def scale_of(scores: Numbers) -> Scale:
    """Return the scale on which these scores are written, supposing they are probabilities.

    A few values over 1 do not make them percentages: most must be.
    """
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
    """Return a `spread` of the scores as shares, or None if they cannot be confidences.

    The confidence in the likelier of two classes is a probability, and mostly at least a half.
    """
    shares = as_shares(spread(scores), scale_of(scores))
    return (
        shares
        if under_half(shares) < np.count_nonzero(shares >= _HALF) and is_share(shares)
        else None
    )


def stays_above_half(shares: Numbers) -> bool:
    """Return whether almost no share is under a half.

    One exception is allowed from 10 rows up, two from 60 rows, and so on: about 2% of the rows.
    """
    return under_half(shares) <= (int(np.count_nonzero(~np.isnan(shares))) + 40) // 50


def retells(other: Numbers, scores: Numbers) -> bool:
    """Return whether `other` is the same model again, going by the first rows.

    It is if it puts the rows in the order of the scores, in the reverse order, or in the order of
    the scores' distance from a half, as a confidence does.
    """
    size = min(len(other), SAMPLED_ROWS)
    own, theirs = scores[:size].astype(float), other[:size].astype(float)
    for key in (own, -own, np.abs(own - 0.5).round(9)):
        rising = theirs[np.lexsort((theirs, key))]
        if not (np.diff(rising) < -1e-6).any() and np.nanmax(rising, initial=-np.inf) > rising[0]:
            return True
    return False
