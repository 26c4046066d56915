"""Figures on ROC axes: the curves, a zoom, the hulls and the cost tangent."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from rocreport._document.figures import canvas
from rocreport._document.figures.canvas import GUIDE, LINE, Key, wrapped
from rocreport._document.palette import FAINT, INK, MUTED, stroke
from rocreport._record.format import Estimate, OperatingPoint, Point
from rocreport._record.lookup import Decision
from rocreport._text.grammar import short
from rocreport._text.review import Review

_MOST_COLOURED = 5
_PERFECT: Key = ("perfect", {"marker": "*", "color": INK, "ms": 7, "ls": "none", "mew": 0})
_BAR: dict[str, Any] = {"linewidth": 0.6, "markersize": 4, "markeredgewidth": 0.6, "zorder": 4}
_HULL: dict[str, Any] = {"color": "#d9dde3", "linewidth": 4, "solid_joinstyle": "round"}


def line_of(run: Review, model: str) -> dict[str, Any]:
    colour, dashes = stroke(run.models.index(model))
    return {"color": colour, "linestyle": (0, dashes) if dashes else "-"}


def coloured(run: Review) -> list[str]:
    """The models that get a colour where all share one figure. More would be unreadable."""
    leaders = [decision.model for decision in run.decisions] + run.by_auc(run.main)[:1]
    order = run.decisions[0].ranking.models if run.decisions else run.by_auc(run.main)
    chosen = list(dict.fromkeys([*leaders, *order]))
    few = chosen if len(chosen) <= _MOST_COLOURED + 1 else chosen[: _MOST_COLOURED - 1]
    return [model for model in run.models if model in few]


def model_keys(run: Review) -> list[Key]:
    keys: list[Key] = [(model, line_of(run, model)) for model in coloured(run)]
    if others := len(run.models) - len(keys):
        keys.append((f"{others} other models", {"color": FAINT, "linewidth": 0.7}))
    return keys


def style_in_crowd(run: Review, model: str) -> dict[str, Any]:
    if model in coloured(run):
        return line_of(run, model) | {"zorder": 3}
    return {"color": FAINT, "linewidth": 0.7, "zorder": 2}


def rates(run: Review, dataset: str, model: str) -> tuple[NDArray[Any], NDArray[Any]]:
    """The drawn curve's FPR and TPR."""
    curve, size = run.result(dataset, model).curve, run.datasets[dataset]
    assert curve is not None
    return np.array(curve.fp) / size.negatives, np.array(curve.tp) / size.positives


def _corners(points: Sequence[Point]) -> tuple[list[float], list[float]]:
    return [p.fp / p.negatives for p in points], [p.tp / p.positives for p in points]


def _curves(run: Review, dataset: str, keys: Sequence[Key]) -> tuple[Figure, Axes]:
    labels = run.say.dataset_title(dataset), "False positive rate (FPR)", "True positive rate (TPR)"
    figure, axes = canvas.square(*labels, [*model_keys(run), *keys])
    axes.plot([0, 1], [0, 1], **GUIDE)
    for model in run.models:
        axes.plot(*rates(run, dataset, model), **style_in_crowd(run, model))
    canvas.frame(axes, (0, 1), (0, 1))
    return figure, axes


def _landmarks(axes: Axes) -> None:
    axes.text(0.62, 0.55, "random", rotation=45, rotation_mode="anchor", color=MUTED, size=7)
    axes.plot(0, 1, zorder=4, **_PERFECT[1])


def _marker(run: Review, point: OperatingPoint, colour: str) -> dict[str, Any]:
    shape = {"marker": "D" if point.is_given else run.criterion(point).marker, "linestyle": "none"}
    if point.is_assured:
        return shape | {"mfc": "white", "mec": colour, "mew": 1, "ms": 4.5}
    return shape | {"mfc": colour, "mec": "white", "mew": 0.5, "ms": 4.5 if point.is_given else 6}


def _point_keys(run: Review, points: Sequence[OperatingPoint]) -> list[Key]:
    def label(point: OperatingPoint) -> str:
        if point.is_assured or point.is_given:
            return "assured threshold" if point.is_assured else "fixed threshold"
        alone = all(p.target == point.target for p in points if p.criterion == point.criterion)
        return run.say.criterion(point) if alone else run.criterion(point).title

    return list({label(point): _marker(run, point, INK) for point in points}.items())


def _span(estimate: Estimate) -> list[float] | None:
    return None if estimate.low is None or estimate.high is None else [estimate.low, estimate.high]


def _mark(run: Review, axes: Axes, points: Sequence[OperatingPoint]) -> None:
    """Operating points, with a bar for each interval."""
    for point in points:
        colour = line_of(run, point.model)["color"]
        [x], [y] = _corners([point.point])
        if across := _span(point.fpr):
            axes.plot(across, [y, y], color=colour, marker="|", **_BAR)
        if upright := _span(point.tpr):
            axes.plot([x, x], upright, color=colour, marker="_", **_BAR)
        axes.plot(x, y, zorder=5, **_marker(run, point, colour))


def overview(run: Review, points: Sequence[OperatingPoint]) -> Figure:
    figure, axes = _curves(run, run.main, [*_point_keys(run, points), _PERFECT])
    _landmarks(axes)
    _mark(run, axes, points)
    return figure


def joint(run: Review, dataset: str) -> Figure:
    label = "joint hull" if len(run.models) > 1 else "convex hull"
    figure, axes = _curves(run, dataset, [(label, _HULL), _PERFECT])
    corners = [corner.point for corner in run.frontiers[dataset].joint_hull]
    axes.plot(*_corners(corners), zorder=1.8, **_HULL)
    _landmarks(axes)
    return figure


def zoom(run: Review, points: Sequence[OperatingPoint]) -> Figure:
    """The region around some operating points of one dataset, with the first one's target."""
    first = points[0]
    guide = None if first.is_given else run.criterion(first).guide
    keys = _point_keys(run, points)
    figure, axes = _curves(run, first.measured_on, keys)
    xs, ys = _corners([point.point for point in points])
    for point in points:
        xs += _span(point.fpr) or []
        ys += _span(point.tpr) or []
    if guide == "tpr":
        axes.axhline(first.target, color=INK, linewidth=0.6)
        crossing = run.ranking(first.measured_on, first).leads_from
        ys += [1, first.target, max(crossing or 1, 1 - 4 * (1 - first.target))]
    if guide == "fpr":
        axes.axvline(first.target, color=INK, linewidth=0.6)
        xs += [0, first.target]
    canvas.frame(axes, _around(xs), _around(ys))
    _mark(run, axes, points)
    return figure


def _around(values: Sequence[float]) -> tuple[float, float]:
    room = 0.4 * (max(values) - min(values)) or 0.1
    return max(min(values) - room, 0), min(max(values) + room, 1)


def tangent(run: Review, decision: Decision) -> Figure:
    best = run.own(decision.ranking)
    slope = run.cost_line(decision.chosen_on, decision.target).slope
    line: dict[str, Any] = {"color": INK, "linewidth": 0.8}
    keys = [(f"tangent, slope {short(slope)}", line), ("lowest cost", _marker(run, best, INK))]
    figure, axes = _curves(run, decision.chosen_on, keys)
    [x], [y] = _corners([best.point])
    reach = np.array([-2, 2]) / max(slope, 1)
    axes.plot(x + reach, y + slope * reach, zorder=4, **line)
    _mark(run, axes, [run.own(decision.ranking, model) for model in coloured(run)])
    return figure


def hulls(run: Review, dataset: str) -> Figure:
    """One small panel for each model: its curve, its hull, and the dents between them."""
    across = min(len(run.models), 3 if len(run.models) in (5, 6, 9) else 4)
    width = canvas.FULL_WIDTH
    cell = min(width / across, 1.95)
    titles = [wrapped(model, int(cell * 15)) for model in run.models]
    heading = 0.06 + LINE * max(title.count("\n") + 1 for title in titles)
    side = cell - 0.55
    row_height = heading + side + 0.3
    height = 0.42 + row_height * -(-len(run.models) // across)
    figure = Figure((width, height))
    name = wrapped(run.say.dataset_title(dataset), 100)
    margin = (width - across * cell) / 2
    figure.text((margin + 0.45) / width, 1 - 0.04 / height, name, va="top", weight="bold")
    figure.text(0.5, 0.06 / height, "TPR against FPR", ha="center")
    for index, (model, title) in enumerate(zip(run.models, titles, strict=True)):
        row, column = divmod(index, across)
        left, top = margin + column * cell + 0.45, height - 0.25 - row * row_height - heading
        axes = figure.add_axes((left / width, (top - side) / height, side / width, side / height))
        figure.text(left / width, (top + 0.05) / height, title, va="bottom", size=7)
        fpr, tpr = rates(run, dataset, model)
        hull_fpr, hull_tpr = _corners(run.result(dataset, model).hull)
        line = line_of(run, model)
        outline = [*fpr, *hull_fpr[::-1]], [*tpr, *hull_tpr[::-1]]
        axes.fill(*outline, color=line["color"], alpha=0.25, linewidth=0)
        axes.plot([0, 1], [0, 1], **GUIDE)
        axes.plot(fpr, tpr, **line)
        axes.plot(hull_fpr, hull_tpr, color=INK, linewidth=0.5, zorder=5)
        canvas.frame(axes, (0, 1), (0, 1))
        canvas.as_percent(axes.xaxis, axes.yaxis, bins=3)
    return figure
