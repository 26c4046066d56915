"""The curves that open a report in which nothing was asked: whole, and the corner that decides."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from rocreport._document.figures import roc, ticks
from rocreport._document.figures.panel import Frame, Key
from rocreport._document.figures.plot import Plot
from rocreport._document.palette import INK, MUTED
from rocreport._record.reported import Decision
from rocreport._text.evidence import crossing_at
from rocreport._text.grammar import target_percent
from rocreport._text.run import Run

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SIZE = (2.66, 2.05)
_HULL: dict[str, Any] = {"color": INK, "linewidth": 0.5, "zorder": 3.5}
_EQUAL_COST: dict[str, Any] = {"color": MUTED, "linewidth": 0.7, "linestyle": (0, (5, 2))}
_CROSSING: dict[str, Any] = {"color": INK, "marker": "x", "ms": 7, "mew": 1, "ls": "none"}
_Window = tuple[tuple[float, float], tuple[float, float]]


def opening(run: Run, alt: str, remark: str) -> Plot:
    name = "The ROC curves" if run.models[1:] else "The ROC curve"
    caption = (
        f"{name} on {run.say.dataset(run.main)}. Each point is one {run.terms.threshold}, and top "
        f"left is best. The numbers are the rules below.{remark}"
    )
    return Plot(caption, alt, [partial(_whole, run), partial(_corner, run)])


def _window(run: Run) -> _Window:
    """The range of FPR that has every drawn model's rules, and of TPR that has the picks'."""
    rules = (d.rule(run.main, model) for d in run.main_decisions for model in roc.leading(run))
    points = [rule.point for rule in (*rules, *run.headline_points())]
    tprs = [rule.point.tpr for rule in run.headline_points()]
    tprs += filter(None, (run.crossing(d.ranking) for d in run.main_decisions))
    widest = max((point.fpr for point in points), default=1)
    return (0, min(1.25 * widest + 0.02, 1)), (max(min(tprs, default=0) - 0.06, 0), 1)


def _hull(run: Run, axes: Axes) -> Key:
    corners = [corner.point for corner in run.frontiers[run.main].joint_hull]
    axes.plot([point.fpr for point in corners], [point.tpr for point in corners], **_HULL)
    return "hull: best of any mix", _HULL


def _whole(run: Run, axes: Axes) -> Frame:
    frame = roc.overview(run, [], axes)
    (left, right), (bottom, top) = _window(run)
    outline = [left, right, right, left, left], [bottom, bottom, top, top, bottom]
    axes.plot(*outline, color=MUTED, linewidth=0.4)
    keys = [*frame.keys, _hull(run, axes)]
    title = "The whole curves" if run.models[1:] else "The whole curve"
    return frame._replace(title=title, keys=keys, size=_SIZE)


def _corner(run: Run, axes: Axes) -> Frame:
    for model in roc.leading(run):
        roc.draw_curve(run, run.main, model, axes)
    _hull(run, axes)
    keys = [key for decision in run.main_decisions for key in _guides(run, decision, axes)]
    ticks.limit(axes, *_window(run))
    roc.number_rules(run, run.headline_points(), axes)
    title = "The corner that decides"
    return Frame(title, "False alarms (FPR)", "Caught (TPR)", keys, size=_SIZE)


def _guides(run: Run, decision: Decision, axes: Axes) -> list[Key]:
    """An aim's line, and the crossing if it was found on the drawn dataset."""
    criterion, ranking = run.criteria.of(decision), decision.ranking
    if criterion.is_cost:
        point, slope = decision.rule(run.main).point, run.cost_line(run.main, criterion).slope
        reach = np.array([-2, 2]) / max(slope, 1)
        axes.plot(point.fpr + reach, point.tpr + slope * reach, **_EQUAL_COST)
        return [("equal cost", _EQUAL_COST)]
    if criterion.judged != "tpr":
        return []
    axes.axhline(criterion.target, **roc.TARGET)
    keys: list[Key] = [(f"{target_percent(criterion.target)} caught", roc.TARGET)]
    if ranking.dataset == run.main and (rate := run.crossing(ranking)) is not None:
        # At the crossing, the leader needs the false alarms of its first rule that catches more.
        fpr, tpr = roc.rates(run, run.main, ranking.models[0])
        needed = fpr[tpr >= rate][0] if rate == ranking.leads_to else fpr[tpr > rate][0]
        # Larger than a rule's number, which may lie on top of it.
        axes.plot(needed, rate, "x", color=INK, ms=14, mew=1, zorder=5)
        keys.append((f"crossing, at {crossing_at(ranking, rate)}", _CROSSING))
    return keys
