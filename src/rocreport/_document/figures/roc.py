"""The panels on ROC axes: the curves, a zoom, the hulls and the tangent."""

from __future__ import annotations

from collections.abc import Sequence
from math import floor, log10
from typing import TYPE_CHECKING

import numpy as np

from rocreport._document.figures import curves, marks, shown, ticks
from rocreport._document.figures.panel import SMALL, Frame, Key, Label
from rocreport._record.format import RATES, OperatingPoint
from rocreport._record.reported import Decision
from rocreport._text.grammar import sentence, short, target_percent
from rocreport._text.run import Run

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: From this target down, the FPR axis is logarithmic.
_SMALL_FPR = 0.01


def _curves(run: Run, dataset: str, models: Sequence[str], axes: Axes) -> Frame:
    curves.draw_diagonal(axes)
    lines = {model: curves.draw_curve(run, dataset, model, axes) for model in models}
    ticks.limit(axes, (0, 1), (0, 1))
    return Frame(
        run.say.dataset_title(dataset),
        sentence(run.terms.fpr_in_full),
        sentence(run.terms.tpr_in_full),
        [curves.key_with_auc(run, dataset, m) for m in run.by_auc(dataset) if m in models],
        labels=curves.named(run, lines),
    )


def _with(frame: Frame, labels: Sequence[Label], keys: Sequence[Key] = ()) -> Frame:
    """Add to a frame. These labels are placed first, and the models' names take what is left."""
    return frame._replace(labels=[*labels, *frame.labels], keys=[*frame.keys, *keys])


def plain(run: Run, axes: Axes) -> Frame:
    """The leading models' curves, in the words of page one."""
    frame = _curves(run, run.main, shown.leading(run), axes)
    if run.options.audience != "clinical":
        frame = frame._replace(x_label="False alarms (FPR)", y_label="Caught (TPR)")
    return frame._replace(title=shown.title(run, "", run.main))


def overview(run: Run, points: Sequence[OperatingPoint], axes: Axes) -> Frame:
    """The curves and their crossing, with the numbered rules and a line for each target."""
    frame, models = plain(run, axes), shown.leading(run)
    asked = {run.criteria.of(each) for advice in run.asked for each in advice.requirements}
    if small := [c.target for c in asked if c.judged == "fpr" and 0 < c.target <= _SMALL_FPR]:
        frame = _logarithmic(axes, frame, min(small))
    labels = marks.rules(run, [p for p in points if p.model in models], axes, numbered=True)
    labels += marks.crossings(run, models, axes)
    targets = sorted((c for c in asked if c.judged in RATES), key=lambda c: (c.target, c.kind))
    lines = [marks.target(run, each, axes) for each in targets]
    return frame._replace(labels=[*labels, *frame.labels, *lines])


def joint(run: Run, axes: Axes) -> Frame:
    """Every model's curve, with the rules of page one, the crossing and the joint hull."""
    frame = _curves(run, run.main, run.models, axes)
    labels = marks.rules(run, run.headline_points(), axes) + marks.crossings(run, run.models, axes)
    if not shown.has_hulls(run):
        return _with(frame, labels)
    curves.draw_joint_hull(run, run.main, axes)
    return _with(frame, labels, [curves.HULL_KEY])


def zoom(
    run: Run, points: Sequence[OperatingPoint], decision: Decision | None, axes: Axes
) -> Frame:
    """The region around some operating points of one dataset, with the target of their aim."""
    dataset, models = points[0].measured_on, _models_of(run, points)
    frame, guides = _curves(run, dataset, models, axes), []
    xs = [x for point in points for x in (point.point.fpr, *marks.span(point.fpr))]
    ys = [y for point in points for y in (point.point.tpr, *marks.span(point.tpr))]
    guide = run.criteria.of(decision).judged if decision else None
    target = decision.ranking.working_target or decision.target if decision else 0
    if decision and guide in RATES:
        guides.append(marks.target(run, run.criteria.of(decision), axes, target))
    if decision and guide == "tpr":
        ys += [1, target, max(decision.ranking.leads_from or 1, 1 - 4 * (1 - target))]
    if guide == "fpr":
        xs += [0, target]
    ticks.limit(axes, _around(xs), _around(ys))
    if guide == "fpr" and 0 < target <= _SMALL_FPR:
        axes.set_ylim(-0.025, 1.025)
        frame = _logarithmic(axes, frame, target)
    marks.intervals(run, points, axes)
    labels = marks.rules(run, points, axes)
    labels += marks.crossings(run, models, axes) if dataset == run.main else []
    return _with(frame, [*labels, *guides], marks.keys(run, points))


def _logarithmic(axes: Axes, frame: Frame, target: float) -> Frame:
    """Spread out the FPR axis, so that a small target does not lie on its edge."""
    axes.set_xscale("log")
    axes.set_xlim(10.0 ** floor(log10(target) - 1), 1)
    ticks.logarithmic(axes.xaxis, target_percent)
    return frame._replace(x_label=f"{frame.x_label}, log scale")


def _models_of(run: Run, points: Sequence[OperatingPoint]) -> list[str]:
    models = {*shown.leading(run), *(point.model for point in points)}
    return [model for model in run.models if model in models]


def _around(values: Sequence[float]) -> tuple[float, float]:
    room = 0.4 * (max(values) - min(values)) or 0.1
    return max(min(values) - room, 0), min(max(values) + room, 1)


def tangent(run: Run, decision: Decision, axes: Axes) -> Frame:
    best = decision.rules(decision.chosen_on)[0]
    frame = _curves(run, decision.chosen_on, _models_of(run, [best]), axes)
    line = marks.tangent(run, best, axes)
    points = [decision.rule(decision.chosen_on, model) for model in shown.leading(run)]
    marks.intervals(run, points, axes)
    slope = run.cost_line(decision.chosen_on, run.criteria.of(decision)).slope
    key = f"{line.text}, slope {short(slope)}", marks.TANGENT
    return _with(frame, marks.rules(run, points, axes), [key])


def alone(run: Run, dataset: str, model: str, axes: Axes) -> Frame:
    """One model's curve, small."""
    curves.draw_diagonal(axes)
    curves.draw_curve(run, dataset, model, axes)
    ticks.limit(axes, (0, 1), (0, 1))
    ticks.as_percent(axes.xaxis, axes.yaxis, bins=3)
    labels = sentence(run.terms.fpr), sentence(run.terms.tpr)
    return Frame(shown.title(run, model, dataset), *labels, size=(SMALL[0], SMALL[0]))


def hull(run: Run, dataset: str, model: str, axes: Axes) -> Frame:
    """One model's curve, its hull, and the dents between them."""
    frame, corners = alone(run, dataset, model, axes), run.result(dataset, model).hull
    back = [(corner.fpr, corner.tpr) for corner in corners[::-1]]
    outline = np.vstack([axes.lines[-1].get_path().vertices, back])
    axes.fill(*outline.T, color=shown.line_of(run, model)["color"], alpha=0.2, linewidth=0)
    curves.draw_hull(corners, axes, dot=1.5)
    return frame._replace(keys=[("curve", shown.line_of(run, model)), curves.HULL_KEY])
