"""The lines on ROC axes: each model's curve, a hull and the diagonal."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rocreport._document.figures.panel import GUIDE, Key, Label, closed
from rocreport._document.figures.shown import line_of
from rocreport._document.palette import INK
from rocreport._errors import visible
from rocreport._record.format import Point
from rocreport._text.run import Run

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D

#: A curve that jumps so far is drawn in steps, as no threshold gives the points along a jump.
_LARGE_TIE = 0.05
#: On a curve in steps, both ends of a jump of this length get a dot.
_VISIBLE_JUMP = 0.02
#: A hull with more corners is drawn without dots, since they would run together.
_MOST_DOTS = 1000
# The diagonal has points near 0, so that it bends rightly on a logarithmic axis.
_DIAGONAL = np.r_[0, np.geomspace(1e-6, 1, 60)]
_HULL: dict[str, Any] = {"color": INK, "linewidth": 0.5}
HULL_KEY: Key = ("hull", _HULL | {"marker": "o", "markersize": 2, "markeredgewidth": 0})


def rates(run: Run, dataset: str, model: str) -> tuple[NDArray[Any], NDArray[Any]]:
    """The drawn curve's FPR and TPR."""
    curve = run.result(dataset, model).curve
    assert curve is not None
    tp, fp = np.array(curve.totals)
    return fp / fp[-1], tp / tp[-1]


def has_large_tie(run: Run, dataset: str, model: str) -> bool:
    fpr, tpr = rates(run, dataset, model)
    return bool(np.minimum(np.diff(fpr), np.diff(tpr)).max() >= _LARGE_TIE)


def draw_curve(run: Run, dataset: str, model: str, axes: Axes) -> Line2D:
    """Draw what thresholds attain. Large ties make steps, with a dot at each attainable end."""
    (fpr, tpr), style = rates(run, dataset, model), line_of(run, model)
    if has_large_tie(run, dataset, model):
        is_jump = np.hypot(np.diff(fpr), np.diff(tpr)) >= _VISIBLE_JUMP
        ends = np.flatnonzero(np.r_[is_jump, False] | np.r_[False, is_jump]).tolist()
        style |= {"drawstyle": "steps-post", "marker": "o", "markersize": 2.8, "markevery": ends}
    return axes.plot(fpr, tpr, zorder=3, **style)[0]


def named(run: Run, lines: dict[str, Line2D]) -> list[Label]:
    """The models' names, to go beside their lines where there is room and more than one."""
    labels = [Label(visible(m), line, line_of(run, m)["color"], False) for m, line in lines.items()]
    return labels if labels[1:] else []


def key_with_auc(run: Run, dataset: str, model: str) -> Key:
    auc = run.result(dataset, model).auc
    text = f"AUC {run.say.auc(auc.value)}"
    if interval := run.say.interval(auc, "auc"):
        text += f" ({run.say.confidence} CI {interval})"
    unbroken = text.replace(" ", "\u00a0")
    return f"{closed(model)}, {unbroken}", line_of(run, model)


def draw_diagonal(axes: Axes) -> None:
    axes.plot(_DIAGONAL, _DIAGONAL, **GUIDE)


def draw_hull(corners: Sequence[Point], axes: Axes, dot: float = 1.9) -> None:
    fpr, tpr = np.array([(corner.fpr, corner.tpr) for corner in corners]).T
    axes.plot(fpr, tpr, zorder=3.5, **_HULL)
    if len(corners) > _MOST_DOTS:
        return
    # The dots are one path of very short strokes, since a PDF pays dearly for each marker.
    gaps = np.full(len(fpr), np.nan)
    dots = np.c_[fpr, fpr + 1e-5, gaps].ravel(), np.c_[tpr, tpr, gaps].ravel()
    axes.plot(*dots, color=INK, linewidth=dot, solid_capstyle="round", snap=False, zorder=3.5)


def draw_joint_hull(run: Run, dataset: str, axes: Axes) -> None:
    draw_hull([corner.point for corner in run.frontiers[dataset].joint_hull], axes)
