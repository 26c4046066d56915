"""How well scores that are probabilities match the outcomes."""

from collections.abc import Sequence

import numpy as np

from rocreport._record.format import Calibration
from rocreport._stats.curves.hull import Hull
from rocreport._stats.curves.tally import Tally

_CHUNK = 1 << 16


def calibrations(tally: Tally, hull: Hull, per_negative: Sequence[float]) -> list[Calibration]:
    """The Brier score and the mean score on each hull edge; empty unless scores lie in [0, 1].

    There is one result for each value in `per_negative`, the weight of a negative relative to a
    positive. The hull's edges are the blocks of the isotonic regression, so no bins are needed.
    """
    if not tally.is_probability:
        return []
    squares, sums = np.zeros(2), np.zeros((2, len(hull.scores) - 1))
    for index, side in enumerate(tally.classes):
        counts = None if side.cumulative is None else np.diff(side.cumulative)
        bounds = side.ascending.searchsorted(hull.scores).tolist()
        for edge in range(sums.shape[1]):
            for start in range(bounds[edge + 1], bounds[edge], _CHUNK):
                span = slice(start, min(start + _CHUNK, bounds[edge]))
                scores = side.ascending[span].astype(np.float64, copy=False)
                errors = np.square(scores - (1 - index))
                sums[index, edge] += (scores if counts is None else scores * counts[span]).sum()
                squares[index] += (errors if counts is None else errors * counts[span]).sum()
    cases = np.diff([hull.tp, hull.fp])
    return [
        Calibration(float(w @ squares / (w @ tally.size)), tuple((w @ sums / (w @ cases)).tolist()))
        for w in (np.array([1.0, weight]) for weight in per_negative)
    ]
