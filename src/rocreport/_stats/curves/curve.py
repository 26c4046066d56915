"""The ROC curve, thinned for drawing. Every point that is kept is exact."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from rocreport._record.format import Curve
from rocreport._stats.curves.exact import Scores
from rocreport._stats.curves.hull import Hull
from rocreport._stats.curves.rules import Cutoff, measure_all, rules_flagging
from rocreport._stats.curves.tally import Tally

_WHOLE_UP_TO = 500
_EVEN, _TAIL = 80, 25


def drawn_curve(tally: Tally, hull: Hull, chosen: Iterable[Cutoff] = ()) -> Curve:
    """The ROC points to draw: all of them if there are few distinct scores, or else a selection.

    The selection always includes the hull's corners and the `chosen` rules.
    """
    scores = tally.few_distinct(_WHOLE_UP_TO)
    if scores is None:
        scores = _spread(tally)
    kept = np.unique(np.concatenate([scores, hull.scores]))
    points = measure_all(tally, [*rules_flagging(tally, kept), *chosen])
    ordered = sorted({(p.fp, p.tp): p for p in reversed(points)}.items())
    curve = Curve(*zip(*((p.threshold, p.tp, p.fp) for _, p in ordered), strict=True))
    if tally.unit is None:
        return curve
    tp, fp = zip(*((p.totals.tp, p.totals.fp) for _, p in ordered), strict=True)
    return replace(curve, weighted_tp=tp, weighted_fp=fp)


def _spread(tally: Tally) -> Scores:
    """The scores to draw a long curve through: evenly spaced by rank within each class.

    More are taken near both ends, where the figures zoom in.
    """
    tail = np.geomspace(1e-4, 0.1, _TAIL)
    shares = np.concatenate([np.linspace(0, 1, _EVEN), tail, 1 - tail])
    scores = np.concatenate(
        [side.ranked((shares * (side.total - 1)).astype(np.int64) + 1) for side in tally.classes]
    )
    # A large tie is one long straight step, so the point where it begins is kept as well.
    large = np.zeros(len(scores), bool)
    for side in tally.classes:
        large |= side.at_least(scores) - side.above(scores) > max(1, side.total // 1000)
    starts = [
        side.ascending.take(side.ascending.searchsorted(scores[large], "right"), mode="clip")
        for side in tally.classes
    ]
    return np.concatenate([scores, *starts])
