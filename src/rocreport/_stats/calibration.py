"""How well scores that are probabilities match the outcomes."""

import numpy as np

from rocreport._record.format import Calibration
from rocreport._stats.hull import Hull
from rocreport._stats.tally import Tally

_CHUNK = 1 << 16


def calibration(tally: Tally, hull: Hull) -> Calibration | None:
    """The Brier score, and the mean score on each hull edge. None unless scores lie in [0, 1].

    The hull's edges are the blocks of the isotonic regression, so the diagram needs no bins.
    """
    low, high = tally.extent
    if tally.lower_is_positive or low < 0 or high > 1:
        return None
    squared_error = 0.0
    sums = np.zeros(len(hull.scores) - 1)
    for side, outcome in zip(tally.classes, (1, 0), strict=True):
        counts = None if side.cumulative is None else np.diff(side.cumulative)
        bounds = side.ascending.searchsorted(hull.scores).tolist()
        for edge in range(len(sums)):
            for start in range(bounds[edge + 1], bounds[edge], _CHUNK):
                span = slice(start, min(start + _CHUNK, bounds[edge]))
                scores = side.ascending[span].astype(np.float64, copy=False)
                errors = np.square(scores - outcome)
                sums[edge] += (scores if counts is None else scores * counts[span]).sum()
                squared_error += (errors if counts is None else errors * counts[span]).sum()
    means = sums / np.diff(hull.tp + hull.fp)
    return Calibration(float(squared_error / sum(tally.size)), tuple(means.tolist()))
