"""A model's scores by class, from the exact counts of its drawn curve."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from rocreport._document.figures import shown, ticks
from rocreport._document.figures.curves import rates
from rocreport._document.figures.panel import SMALL, Frame, Key, Label
from rocreport._document.palette import FAINT, INK
from rocreport._text.grammar import number
from rocreport._text.run import Run

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_Floats = NDArray[np.float64]
_BINS, _TAIL = 24, 0.002
# matplotlib overflows near the limit of floats.
_LARGEST = 1e150
_RISKS = (1e-12, 1e-8, 1e-5, 0.001, 0.01, 0.1, 0.5, 0.9, 0.99, 0.999, 0.99999)


def distribution(run: Run, model: str, axes: Axes) -> Frame:
    scores, below, has_all = _cumulative(run, model)
    middle = below.mean(axis=0)
    ends = scores[[(middle[1:] > _TAIL).argmax(), (middle[1:] >= 1 - _TAIL).argmax()]]
    marks = thresholds_of(run, model)
    ends = np.array([min([ends[0], *marks]), max([ends[1], *marks])]).clip(-_LARGEST, _LARGEST)
    # Probabilities that crowd at an end are spread out as log odds.
    medians = scores[(below[:, 1:] >= 0.5).argmax(axis=1)]
    as_odds = 0 < ends[0] < ends[1] < 1 and np.abs(medians - 0.5).max() > 0.4

    def placed(values: _Floats) -> _Floats:
        inside: _Floats = values.clip(*ends)
        return np.log(inside / (1 - inside)) if as_odds else inside

    low, high = placed(ends)
    room = max((high - low) / _BINS / 2, 1e-9 * abs(low)) if high > low else max(abs(low) / 10, 0.5)
    edges = np.linspace(low - room, high + room, _BINS + 2)
    own = shown.line_of(run, model)["color"]
    looks = {"facecolor": (own, 0.25), "edgecolor": own}, {"facecolor": FAINT, "zorder": 0.9}
    for side, look in zip(below, looks, strict=True):
        if has_all:
            shares = np.histogram(placed(scores), edges, weights=np.diff(side))[0]
        else:
            known = side[1:] if model in run.options.lower_is_positive else side[:-1]
            shares = np.diff(np.r_[0, np.interp(edges[1:-1], placed(scores), known), 1])
        axes.stairs(shares, edges, fill=True, linewidth=0.8, **look)
    # The room above the bars is for the thresholds' values.
    axes.set_ylim(0, 1.22 * axes.dataLim.y1)
    labels = []
    for threshold, is_advised in marks.items():
        at, dashes = placed(np.array([threshold]))[0], "-" if is_advised else ":"
        line = axes.axvline(at, color=INK, linewidth=0.8, linestyle=dashes)
        labels += [Label(number(threshold), line)] if is_advised else []
    axes.set_xlim(edges[0], edges[-1])
    ticks.as_percent(axes.yaxis, bins=3)
    if as_odds:
        _risk_ticks(axes, low, high)
    else:
        ticks.linear(axes.xaxis, 4, lambda value: f"{value:.4g}")
    swatch = {"marker": "s", "markersize": 6, "linestyle": "none"}
    keys: list[Key] = [
        (run.terms.positives, swatch | {"mfc": (own, 0.25), "mec": own}),
        (run.terms.negatives, swatch | {"mfc": FAINT, "mec": FAINT}),
    ]
    x_label = "Score, spaced as log odds" if as_odds else "Score"
    title = shown.title(run, model, run.main)
    return Frame(title, x_label, "Share of class", keys, size=SMALL, labels=labels)


def _cumulative(run: Run, model: str) -> tuple[_Floats, _Floats, bool]:
    """A model's distribution of scores, as far as its drawn curve shows it.

    Returns the scores in rising order; for each class, the share of its cases below each score,
    followed by 1; and whether the curve has every score.
    """
    curve = run.result(run.main, model).curve
    assert curve is not None
    fpr, tpr = rates(run, run.main, model)
    known = [t for t in curve.threshold if t is not None] or [0.0]
    # Flagging all has no threshold, so the last score is drawn one step past the one before.
    step = (known[-1] / 2 - known[0] / 2) / max(len(known) - 1, 1) * 2
    is_lower = model in run.options.lower_is_positive
    last = known[-1] + (step or (1 if is_lower else -1))
    is_risk = run.result(run.main, model).calibration is not None
    last = min(max(last, 0), 1) if is_risk else last
    scores = np.array([*curve.threshold[1:-1], last], float).clip(-_LARGEST, _LARGEST)
    flagged = np.array([tpr, fpr])
    has_all = bool((np.diff(curve.tp) + np.diff(curve.fp) == 1).all()) or len(scores) <= 4 * _BINS
    return (scores, flagged, has_all) if is_lower else (scores[::-1], 1 - flagged[:, ::-1], has_all)


def thresholds_of(run: Run, model: str) -> dict[float, bool]:
    """The thresholds to mark for a model, and whether each is one of page one's.

    A model with none there gets its own threshold for the first criterion.
    """
    points = [point for point in run.headline_points() if point.model == model]
    decisions = [d for d in run.decisions if run.plan.chooser or d.chosen_on == run.main]
    own = [decision.rule(run.main, model) for decision in decisions[:1]]
    thresholds = (p.point.threshold for p in points or own)
    return {t: bool(points) for t in thresholds if t is not None}


def _risk_ticks(axes: Axes, low: float, high: float) -> None:
    ticks: dict[float, str] = {}
    for risk in _RISKS:
        at = float(np.log(risk / (1 - risk)))
        if low <= at <= high and all(at - other > (high - low) / 6 for other in ticks):
            ticks[at] = f"{risk:g}"
    axes.set_xticks([*ticks], [*ticks.values()])
