"""The curves that open a report in which nothing was asked: whole, and the corner that decides."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from rocreport._document.figures import curves, marks, roc, shown, ticks
from rocreport._document.figures.panel import GUIDE, Frame
from rocreport._document.figures.plot import Plot
from rocreport._text.run import Run

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SIZE = (2.66, 2.05)
_Window = tuple[tuple[float, float], tuple[float, float]]


def opening(run: Run, alt: str, remark: str) -> Plot:
    name = "The ROC curves" if run.models[1:] else "The ROC curve"
    caption = (
        f"{name} on {run.say.dataset(run.main)}. Each point is one {run.terms.threshold}, and top "
        "left is best. The thin dark line is the hull, which no mix of rules can beat. The "
        f"numbers are the rules below.{remark}"
    )
    return Plot(caption, alt, [partial(_whole, run), partial(_corner, run)])


def _window(run: Run) -> _Window:
    """The range of FPR that has every drawn model's rules, and of TPR that has the picks'."""
    models = shown.leading(run)
    rules = [decision.rule(run.main, model) for decision in run.main_decisions for model in models]
    crossings = marks.crossing_points(run, models)
    fprs = [rule.point.fpr for rule in (*rules, *run.headline_points())] + [x for x, _ in crossings]
    tprs = [rule.point.tpr for rule in run.headline_points()] + [y for _, y in crossings]
    right, bottom = 1.25 * max(fprs, default=1) + 0.02, min(tprs, default=0) - 0.06
    return (0, min(right, 1)), (max(bottom, 0), 1)


def _whole(run: Run, axes: Axes) -> Frame:
    frame = roc.plain(run, axes)
    (left, right), (bottom, top) = _window(run)
    axes.plot([left, right, right, left, left], [bottom, bottom, top, top, bottom], **GUIDE)
    curves.draw_joint_hull(run, run.main, axes)
    title = shown.title(run, "The whole curves" if run.models[1:] else "The whole curve", run.main)
    # The corner has the room for the models' names.
    return frame._replace(title=title, keys=[*frame.keys, curves.HULL_KEY], labels=(), size=_SIZE)


def _corner(run: Run, axes: Axes) -> Frame:
    models = shown.leading(run)
    lines = {model: curves.draw_curve(run, run.main, model, axes) for model in models}
    curves.draw_joint_hull(run, run.main, axes)
    ticks.limit(axes, *_window(run))
    labels = marks.crossings(run, models, axes)
    for decision in run.main_decisions:
        if (criterion := run.criteria.of(decision)).is_cost:
            labels.append(marks.tangent(run, decision.rule(run.main), axes))
        elif criterion.judged == "tpr":
            labels.append(marks.target(run, criterion, axes))
    labels += marks.rules(run, run.headline_points(), axes, numbered=True)
    labels += curves.named(run, lines)
    title = shown.title(run, "The corner that decides", run.main)
    return Frame(title, "False alarms (FPR)", "Caught (TPR)", size=_SIZE, labels=labels)
