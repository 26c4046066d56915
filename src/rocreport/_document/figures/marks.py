"""What is marked on ROC axes: rules, targets, lines of equal cost and crossings.

Each function draws, and returns the labels that are to be placed.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rocreport._document.figures import shown
from rocreport._document.figures.curves import has_large_tie, rates
from rocreport._document.figures.panel import Key, Label
from rocreport._document.palette import INK, MUTED
from rocreport._options.criteria import Criterion
from rocreport._record.format import Estimate, OperatingPoint, Point
from rocreport._record.reported import Crossing
from rocreport._text.evidence import crossing_at
from rocreport._text.grammar import number, rule
from rocreport._text.run import Run

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_LABELLED = 12
_MARKERS = {
    "min_tpr": "o",
    "max_fpr": "^",
    "min_precision": "v",
    "max_flagged": "X",
    "alpha": "s",
    "youden": "P",
}
_BAR: dict[str, Any] = {"linewidth": 0.6, "markersize": 4, "markeredgewidth": 0.6, "zorder": 4}
TANGENT: dict[str, Any] = {"color": MUTED, "linewidth": 0.8}
_AIM: dict[str, Any] = {"color": MUTED, "linewidth": 0.6}


def threshold_of(run: Run, point: Point) -> str:
    if point.threshold is None:
        return f"{shown.action(run)} {'none' if point.rule == 'flag_none' else 'all'}"
    return f"{run.terms.threshold} {number(point.threshold)}"


def _marker(run: Run, point: OperatingPoint, colour: str) -> dict[str, Any]:
    shape = "D" if point.is_given else _MARKERS[run.criteria.of(point).kind]
    size = {"D": 4.8, "s": 4.8, "P": 7.5, "X": 7.5}.get(shape, 6)
    return {"marker": shape, "ls": "none", "mfc": colour, "mec": "white", "mew": 0.5, "ms": size}


def keys(run: Run, points: Sequence[OperatingPoint]) -> list[Key]:
    """What each shape of marker stands for."""

    def label(point: OperatingPoint) -> str:
        if point.is_given:
            return "given"
        same = [p for p in points if p.for_aim == point.for_aim]
        alone = all(p.target == point.target for p in same)
        aim = run.say.aim(point) if alone else run.say.title(run.criteria.of(point))
        return f"rules for {aim}" if len(same) > 1 else f"rule for {aim}"

    return list({label(point): _marker(run, point, INK) for point in points}.items())


def span(estimate: Estimate) -> list[float]:
    return [] if estimate.low is None or estimate.high is None else [estimate.low, estimate.high]


def intervals(run: Run, points: Sequence[OperatingPoint], axes: Axes) -> None:
    for point in points:
        colour = shown.line_of(run, point.model)["color"]
        if across := span(point.fpr):
            axes.plot(across, [point.point.tpr] * 2, color=colour, marker="|", **_BAR)
        if upright := span(point.tpr):
            axes.plot([point.point.fpr] * 2, upright, color=colour, marker="_", **_BAR)


def rules(
    run: Run, points: Sequence[OperatingPoint], axes: Axes, numbered: bool = False
) -> list[Label]:
    """A marker for each rule. Those of page one get their thresholds, and maybe their numbers.

    The axes must have their limits already.
    """
    numbers = {p: advice.number for advice in run.recommendations for p in advice.points.values()}
    labels = []
    for point in points:
        colour = shown.line_of(run, point.model)["color"]
        # A logarithmic axis has no 0.
        fpr = point.point.fpr or max(1.001 * axes.get_xlim()[0], 0)
        [dot] = axes.plot(fpr, point.point.tpr, zorder=5, **_marker(run, point, colour))
        if numbered and point in numbers:
            labels.append(Label(rule(point.point, ""), dot, colour, number=numbers[point]))
        elif point in numbers or point.is_given:
            labels.append(Label(threshold_of(run, point.point), dot))
    return labels[:_MOST_LABELLED]


def target(run: Run, criterion: Criterion, axes: Axes, working: float | None = None) -> Label:
    """The line of a required TPR or FPR. A `working` target is one with its margin."""
    at = working or criterion.target
    line = (axes.axhline if criterion.judged == "tpr" else axes.axvline)(at, **_AIM)
    if at == criterion.target:
        return Label(run.say.label(criterion), line, MUTED)
    return Label(f"{run.say.label(criterion)}\nwith its margin", line, MUTED)


def tangent(run: Run, through: OperatingPoint, axes: Axes) -> Label:
    """The line through a rule on which the cost, or Youden's index, is the same."""
    criterion, point = run.criteria.of(through), through.point
    slope = run.cost_line(through.measured_on, criterion).slope
    reach = np.array([-2, 2]) / max(slope, 1)
    [line] = axes.plot(point.fpr + reach, point.tpr + slope * reach, zorder=4, **TANGENT)
    return Label("equal cost" if criterion.judged == "cost" else "equal index", line, MUTED)


def crossings(run: Run, models: Sequence[str], axes: Axes) -> list[Label]:
    """Where the curve with the best AUC is overtaken, on the dataset of page one's figure."""
    labels = []
    for (fpr, tpr), text in crossing_points(run, models).items():
        [cross] = axes.plot(fpr, tpr, "x", color=INK, ms=5.5, mew=0.9, zorder=6)
        labels.append(Label(f"the curves cross\nat {text}", cross))
    return labels


def crossing_points(run: Run, models: Sequence[str]) -> dict[tuple[float, float], str]:
    """The FPR and TPR of each crossing of two of these models, with its rate in words."""
    found: dict[tuple[float, float], str] = {}
    for ranking in shown.reversals(run):
        pair = ranking.models[0], run.outranked(ranking) or ""
        if (crossing := run.crossing(ranking)) is not None and {*pair} <= {*models}:
            text = f"{crossing_at(ranking, crossing.rate)} {run.say.quantity(crossing.metric)}"
            found.setdefault(_meeting(run, pair, crossing), text)
    return found


def _meeting(run: Run, pair: Sequence[str], crossing: Crossing) -> tuple[float, float]:
    """The point at which both drawn curves have this rate."""
    curves = [(*rates(run, run.main, m), has_large_tie(run, run.main, m)) for m in pair]
    rate = crossing.rate
    if crossing.metric == "tpr":
        return max(_reached(fpr, tpr, rate, steps) for fpr, tpr, steps in curves), rate
    # Seen from its upper right end, a curve has its two rates exchanged.
    missed = (_reached(1 - tpr[::-1], 1 - fpr[::-1], 1 - rate, steps) for fpr, tpr, steps in curves)
    return rate, 1 - max(missed)


def _reached(x: NDArray[Any], y: NDArray[Any], height: float, in_steps: bool) -> float:
    """The x at which a rising curve first has this height."""
    end = max(int(y.searchsorted(height - 1e-12)), 1)
    piece = slice(end - 1, end + 1)
    return float(x[end] if in_steps else np.interp(height, y[piece], x[piece]))
