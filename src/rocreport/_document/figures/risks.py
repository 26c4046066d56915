"""Figures for scores that are probabilities: calibration, and the decision curve."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from rocreport._document.figures import shown, ticks
from rocreport._document.figures.curves import named
from rocreport._document.figures.marks import threshold_of
from rocreport._document.figures.panel import GUIDE, Frame, Key, Label, closed
from rocreport._document.figures.shown import leading, line_of, model_keys
from rocreport._document.palette import FAINT, INK, MUTED
from rocreport._record.format import OperatingPoint, Reliability
from rocreport._text.run import Run

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_RISKS = np.arange(1, 100) / 100


def calibration(run: Run, model: str, fit: Reliability, axes: Axes) -> Frame:
    """Grouped observed rates with their intervals, a smooth curve, and the scores' histogram."""
    colour = line_of(run, model)["color"]
    dot: dict[str, Any] = {"color": colour, "marker": "o", "markersize": 3.5, "linestyle": "none"}
    curve: dict[str, Any] = line_of(run, model)
    ends = [end or 0 for group in fit.groups for end in (group.observed.value, group.observed.high)]
    top = min(1.05 * max(*ends, fit.groups[-1].mean_score, *fit.curve_scores), 1) or 1
    axes.plot([0, 1], [0, 1], **GUIDE)
    bars, edges = (
        np.array(fit.histogram),
        np.linspace(0, fit.highest_score, len(fit.histogram) + 1),
    )
    axes.stairs(bars / bars.max() * top / 6, edges, fill=True, color=FAINT, linewidth=0)
    axes.plot(fit.curve_scores, fit.curve_rates, **curve)
    for group in fit.groups:
        rate = group.observed
        if rate.low is not None and rate.high is not None:
            axes.plot([group.mean_score] * 2, [rate.low, rate.high], color=colour, linewidth=0.7)
        axes.plot(group.mean_score, rate.value or 0, zorder=4, **dot)
    ticks.limit(axes, (0, top), (0, top))
    keys: list[Key] = [
        ("groups of cases", dot),
        *[("smooth curve", curve)] * bool(fit.curve_rates),
    ]
    keys += [("spread of the scores", {"color": FAINT, "linewidth": 4}), ("ideal", GUIDE)]
    return Frame(shown.title(run, model, run.main), "Predicted risk", "Observed risk", keys)


def isotonic(run: Run, axes: Axes) -> Frame:
    """The share of positives on each edge of the hull, against the mean score there."""
    calibrated = {m: c for m in leading(run) if (c := run.calibration(run.result(run.main, m)))}
    keys, lines = model_keys(run, calibrated), {}
    axes.plot([0, 1], [0, 1], **GUIDE)
    per_tp, per_fp = map(float, run.balances[run.main].per_case)
    for model, own in calibrated.items():
        hull = run.result(run.main, model).hull
        tp, fp = np.diff(
            [[per_tp * p.totals.tp for p in hull], [per_fp * p.totals.fp for p in hull]]
        )
        dots: dict[str, Any] = {"marker": "o", "markersize": 2.2} if len(tp) <= 20 else {}
        [lines[model]] = axes.plot(own.mean_scores, tp / (tp + fp), **line_of(run, model) | dots)
    ticks.limit(axes, (0, 1), (0, 1))
    words = run.say.dataset_title(run.main), "Mean score", "Share that is positive"
    return Frame(*words, [*keys, ("ideal", GUIDE)], labels=named(run, lines))


def net_benefit(
    run: Run, models: Sequence[str], rules: Sequence[OperatingPoint], axes: Axes
) -> Frame:
    """A curve for each model that gives probabilities, and a line for each rule of the others."""
    balance, keys = run.balances[run.main], model_keys(run, models)
    share, odds, reach = float(balance.share), _RISKS / (1 - _RISKS), [0.05]
    lines, labels = {}, []
    for model in models:
        curve = run.result(run.main, model).net_benefit or ()
        points = [at.threshold for at in curve], [at.model for at in curve]
        [lines[model]] = axes.plot(*points, **line_of(run, model))
        reach += [at.threshold for at in curve if at.model > share / 50]
    for index, measured in enumerate(rules):
        caught, alarms = map(float, balance.shares_flagged(measured.point))
        style: dict[str, Any] = line_of(run, measured.model) | {"linewidth": 1.3 / (1 + index / 2)}
        axes.plot(_RISKS, caught - alarms * odds, **style)
        keys.append((f"{closed(measured.model)} at {run.say.rule(measured.point)}", style))
        reach.append(caught / (caught + alarms) if caught else 0)
    for point in {
        p.point.threshold: p.point for p in run.headline_points() if p.model in models
    }.values():
        if point.threshold and 0 < point.threshold < 1:
            upright = axes.axvline(point.threshold, color=MUTED, linewidth=0.6)
            labels.append(Label(threshold_of(run, point), upright))
            reach.append(point.threshold)
    [everyone] = axes.plot(_RISKS, share - (1 - share) * odds, color=GUIDE["color"], linewidth=0.9)
    no_one = axes.axhline(0, color=INK, linewidth=0.6)
    for whom, line in (("all", everyone), ("none", no_one)):
        labels.append(Label(f"{shown.action(run)} {whom}", line, MUTED))
    axes.set(xlim=(0, min(1.2 * max(reach), 1)), ylim=(-share / 5, 1.05 * share))
    ticks.as_percent(axes.xaxis)
    ticks.labelled(axes.yaxis)
    words = run.say.dataset_title(run.main), "Threshold probability", "Net benefit"
    return Frame(*words, keys, labels=[*labels, *named(run, lines)])
