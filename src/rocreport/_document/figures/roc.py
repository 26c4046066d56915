"""Figures on ROC axes: the curves, a zoom, the hulls and the cost tangent."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import product
from math import dist, floor, hypot, log10
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rocreport._document.figures import ticks
from rocreport._document.figures.panel import GUIDE, SMALL, Frame, Key, closed
from rocreport._document.palette import INK, MUTED, stroke
from rocreport._record.format import RATES, Estimate, OperatingPoint, Point
from rocreport._record.reported import Decision
from rocreport._text.grammar import sentence, short, target_percent
from rocreport._text.run import Run

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_TOGETHER, _MOST_NUMBERED = 6, 12
#: From this target down, the FPR axis is logarithmic.
_SMALL_FPR = 0.01
#: A curve that jumps so far is drawn in steps, as no threshold gives the points along a jump.
_LARGE_TIE = 0.05
TARGET: dict[str, Any] = {"color": MUTED, "linewidth": 0.6}
_DIAGONAL = np.r_[0, np.geomspace(1e-6, 1, 60)]
_MARKERS = {
    "min_tpr": "o",
    "max_fpr": "^",
    "min_precision": "v",
    "max_flagged": "X",
    "alpha": "s",
    "youden": "P",
}
_PERFECT: Key = ("perfect", {"marker": "*", "color": INK, "ms": 7, "ls": "none", "mew": 0})
_BAR: dict[str, Any] = {"linewidth": 0.6, "markersize": 4, "markeredgewidth": 0.6, "zorder": 4}
_HULL: dict[str, Any] = {"color": "#d9dde3", "linewidth": 4, "solid_joinstyle": "round"}


def line_of(run: Run, model: str) -> dict[str, Any]:
    colour, dashes = stroke(run.models.index(model))
    return {"color": colour, "linestyle": (0, dashes) if dashes else "-"}


def leading(run: Run) -> list[str]:
    """The models in a figure about the decision. More than a few would hide it."""
    leaders = [advice.model for advice in run.recommendations] + [d.model for d in run.decisions]
    leaders += [*filter(None, [run.options.champion]), *(p.model for p in run.headline_points())]
    order = run.decisions[0].ranking.models if run.decisions else run.by_auc(run.main)
    few = list(dict.fromkeys([*leaders, run.by_auc(run.main)[0], *order]))
    if len(few) > _MOST_TOGETHER:
        few = few[: _MOST_TOGETHER - 2]
    return [model for model in run.models if model in few]


def model_keys(run: Run, models: Iterable[str]) -> list[Key]:
    return [(model, line_of(run, model)) for model in models]


def _keys_with_auc(run: Run, dataset: str, models: Iterable[str]) -> list[Key]:
    def label(model: str) -> str:
        return f"{closed(model)} (AUC\u00a0{run.say.auc(run.auc(dataset, model))})"

    return [(label(model), line_of(run, model)) for model in models]


def rates(run: Run, dataset: str, model: str) -> tuple[NDArray[Any], NDArray[Any]]:
    """The drawn curve's FPR and TPR."""
    curve = run.result(dataset, model).curve
    assert curve is not None
    tp, fp = np.array(curve.totals)
    return fp / fp[-1], tp / tp[-1]


def _corners(points: Sequence[Point]) -> tuple[list[float], list[float]]:
    return [p.fpr for p in points], [p.tpr for p in points]


def has_large_tie(run: Run, dataset: str, model: str) -> bool:
    fpr, tpr = rates(run, dataset, model)
    return bool(np.minimum(np.diff(fpr), np.diff(tpr)).max() >= _LARGE_TIE)


def draw_curve(run: Run, dataset: str, model: str, axes: Axes, attainable: bool = True) -> None:
    """Draw what thresholds can attain or else, as AUC counts it, straight across each tie."""
    steps = "steps-post" if attainable and has_large_tie(run, dataset, model) else "default"
    axes.plot(*rates(run, dataset, model), zorder=3, drawstyle=steps, **line_of(run, model))


def _curves(
    run: Run,
    dataset: str,
    models: Sequence[str],
    axes: Axes,
    keys: Sequence[Key],
    attainable: bool = True,
) -> Frame:
    # The diagonal has points near 0, so that it bends rightly on a logarithmic axis.
    axes.plot(_DIAGONAL, _DIAGONAL, **GUIDE)
    for model in models:
        draw_curve(run, dataset, model, axes, attainable)
    ticks.limit(axes, (0, 1), (0, 1))
    labels = sentence(run.terms.fpr_in_full), sentence(run.terms.tpr_in_full)
    models = [model for model in run.by_auc(dataset) if model in models]
    return Frame(
        run.say.dataset_title(dataset), *labels, [*_keys_with_auc(run, dataset, models), *keys]
    )


def _name_diagonal(axes: Axes) -> None:
    along: dict[str, Any] = {"rotation_mode": "anchor", "transform_rotates_text": True}
    axes.text(0.62, 0.55, "guessing", rotation=45, color=MUTED, size=7.7, **along)


def _landmarks(axes: Axes) -> None:
    _name_diagonal(axes)
    axes.plot(0, 1, zorder=4, **_PERFECT[1])


def _marker(run: Run, point: OperatingPoint, colour: str) -> dict[str, Any]:
    shape = {
        "marker": "D" if point.is_given else _MARKERS[run.criteria.of(point).kind],
        "linestyle": "none",
    }
    return shape | {"mfc": colour, "mec": "white", "mew": 0.5, "ms": 4.5 if point.is_given else 6}


def _point_keys(run: Run, points: Sequence[OperatingPoint]) -> list[Key]:
    def label(point: OperatingPoint) -> str:
        if point.is_given:
            return f"given {run.terms.threshold}"
        same = [p for p in points if p.for_aim == point.for_aim]
        alone = all(p.target == point.target for p in same)
        return run.say.aim(point) if alone else run.say.title(run.criteria.of(point))

    return list({(label(point)): _marker(run, point, INK) for point in points}.items())


def _span(estimate: Estimate) -> list[float] | None:
    return None if estimate.low is None or estimate.high is None else [estimate.low, estimate.high]


def _mark(run: Run, axes: Axes, points: Sequence[OperatingPoint]) -> None:
    """Operating points, with a bar for each interval."""
    for point in points:
        colour = line_of(run, point.model)["color"]
        [x], [y] = _corners([point.point])
        if across := _span(point.fpr):
            axes.plot(across, [y, y], color=colour, marker="|", **_BAR)
        if upright := _span(point.tpr):
            axes.plot([x, x], upright, color=colour, marker="_", **_BAR)
        axes.plot(x, y, zorder=5, **_marker(run, point, colour))


def overview(run: Run, points: Sequence[OperatingPoint], axes: Axes) -> Frame:
    """The curves, with each rule's number and a line for each target on a rate."""
    models = leading(run)
    frame = _curves(run, run.main, models, axes, [])
    asked = {run.criteria.of(each) for advice in run.asked for each in advice.requirements}
    if small := [c.target for c in asked if c.judged == "fpr" and 0 < c.target <= _SMALL_FPR]:
        frame = _logarithmic(axes, frame, min(small))
    else:
        _name_diagonal(axes)
    for criterion in sorted((c for c in asked if c.judged in RATES), key=lambda c: c.target):
        (axes.axhline if criterion.judged == "tpr" else axes.axvline)(criterion.target, **TARGET)
        frame = frame._replace(
            keys=[*(k for k in frame.keys if k[1] is not TARGET), ("target", TARGET)]
        )
    number_rules(run, points, axes)
    if run.options.audience != "clinical":
        scale = ", log scale" if small else ""
        frame = frame._replace(x_label=f"False alarms (FPR){scale}", y_label="Caught (TPR)")
    return frame._replace(title="")


def number_rules(run: Run, points: Sequence[OperatingPoint], axes: Axes) -> None:
    """Mark each rule with the number of its card. The axes must have their limits already."""
    numbers = {point: advice.number for advice in run.recommendations for point in advice.shown}
    shown = [point for point in points if point.model in leading(run)][:_MOST_NUMBERED]
    taken: list[tuple[float, float]] = []
    for point in shown:
        colour = line_of(run, point.model)["color"]
        if point not in numbers:
            axes.plot(point.point.fpr, point.point.tpr, zorder=5, **_marker(run, point, colour))
            continue
        rates = max(point.point.fpr, axes.get_xlim()[0]), point.point.tpr
        at = tuple((axes.transScale + axes.transLimits).transform(rates).tolist())
        taken.append(place := _free_place(at, taken))
        on_top: dict[str, Any] = {"transform": axes.transAxes, "zorder": 6, "clip_on": False}
        if place != at:
            axes.plot(*zip(at, place, strict=True), color=INK, lw=0.5, marker=".", ms=3, **on_top)
        axes.plot(*place, "o", ms=10.5, mfc="white", mec=colour, mew=1.4, **on_top)
        label: dict[str, Any] = {"ha": "center", "va": "center_baseline", "weight": "bold"}
        axes.text(place[0], place[1], str(numbers[point]), size=7.5, **label, **on_top)


def _free_place(
    at: tuple[float, float], taken: Sequence[tuple[float, float]]
) -> tuple[float, float]:
    """Where a rule's number goes: on its point, or as near as it can be without hiding another."""
    x, y = at
    across, down = (-1 if x > 0.7 else 1), (1 if y < 0.3 else -1)
    steps = sorted(product(range(5), repeat=2), key=lambda step: hypot(*step))
    places = ((x + 0.09 * across * i, y + 0.09 * down * j) for i, j in steps)
    return next((p for p in places if all(dist(p, other) > 0.075 for other in taken)), at)


def joint(run: Run, dataset: str, axes: Axes) -> Frame:
    label = "joint hull" if len(run.models) > 1 else "convex hull"
    frame = _curves(run, dataset, run.models, axes, [(label, _HULL), _PERFECT], attainable=False)
    corners = [corner.point for corner in run.frontiers[dataset].joint_hull]
    axes.plot(*_corners(corners), zorder=1.8, **_HULL)
    _landmarks(axes)
    return frame


def zoom(
    run: Run, points: Sequence[OperatingPoint], decision: Decision | None, axes: Axes
) -> Frame:
    """The region around some operating points of one dataset, with the target of their aim."""
    first, guide = points[0], run.criteria.of(decision).judged if decision else None
    target = decision.ranking.working_target or decision.target if decision else 0
    keys = _point_keys(run, points)
    frame = _curves(run, first.measured_on, _with(run, points), axes, keys)
    xs, ys = _corners([point.point for point in points])
    for point in points:
        xs += _span(point.fpr) or []
        ys += _span(point.tpr) or []
    if guide == "tpr" and decision:
        axes.axhline(target, color=INK, linewidth=0.6)
        crossing = decision.ranking.leads_from
        ys += [1, target, max(crossing or 1, 1 - 4 * (1 - target))]
    if guide == "fpr":
        axes.axvline(target, color=INK, linewidth=0.6)
        xs += [0, target]
    ticks.limit(axes, _around(xs), _around(ys))
    if guide == "fpr" and 0 < target <= _SMALL_FPR:
        axes.set_ylim(-0.025, 1.025)
        frame = _logarithmic(axes, frame, target)
    _mark(run, axes, points)
    return frame


def _logarithmic(axes: Axes, frame: Frame, target: float) -> Frame:
    """Spread out the FPR axis, so that a small target does not lie on its edge."""
    axes.set_xscale("log")
    axes.set_xlim(10.0 ** floor(log10(target) - 1), 1)
    ticks.logarithmic(axes.xaxis, target_percent)
    return frame._replace(x_label=f"{frame.x_label}, log scale")


def _with(run: Run, points: Sequence[OperatingPoint]) -> list[str]:
    shown = {*leading(run), *(point.model for point in points)}
    return [model for model in run.models if model in shown]


def _around(values: Sequence[float]) -> tuple[float, float]:
    room = 0.4 * (max(values) - min(values)) or 0.1
    return max(min(values) - room, 0), min(max(values) + room, 1)


def tangent(run: Run, decision: Decision, axes: Axes) -> Frame:
    best = decision.rules(decision.chosen_on)[0]
    slope = run.cost_line(decision.chosen_on, run.criteria.of(decision)).slope
    line: dict[str, Any] = {"color": INK, "linewidth": 0.8}
    keys = [
        (f"tangent, slope {short(slope)}", line),
        (run.say.title(run.criteria.of(best)), _marker(run, best, INK)),
    ]
    frame = _curves(run, decision.chosen_on, _with(run, [best]), axes, keys)
    [x], [y] = _corners([best.point])
    reach = np.array([-2, 2]) / max(slope, 1)
    axes.plot(x + reach, y + slope * reach, zorder=4, **line)
    _mark(run, axes, [decision.rule(decision.chosen_on, model) for model in leading(run)])
    return frame


def hull(run: Run, dataset: str, model: str, axes: Axes) -> Frame:
    """One model's curve, its hull, and the dents between them."""
    (fpr, tpr), line = rates(run, dataset, model), line_of(run, model)
    hull_fpr, hull_tpr = _corners(run.result(dataset, model).hull)
    outline = [*fpr, *hull_fpr[::-1]], [*tpr, *hull_tpr[::-1]]
    axes.fill(*outline, color=line["color"], alpha=0.25, linewidth=0)
    axes.plot([0, 1], [0, 1], **GUIDE)
    axes.plot(fpr, tpr, **line)
    axes.plot(hull_fpr, hull_tpr, color=INK, linewidth=0.5, zorder=5)
    ticks.limit(axes, (0, 1), (0, 1))
    ticks.as_percent(axes.xaxis, axes.yaxis, bins=3)
    return Frame(model, sentence(run.terms.fpr), sentence(run.terms.tpr), size=(SMALL[0], SMALL[0]))
