"""Figures for scores that are probabilities: calibration, and the decision curve."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from rocreport._document.figures import ticks
from rocreport._document.figures.panel import GUIDE, Frame, Key, closed
from rocreport._document.figures.roc import leading, line_of, model_keys
from rocreport._document.palette import FAINT, INK
from rocreport._record.format import OperatingPoint, Reliability
from rocreport._text.run import Run

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_RISKS = np.arange(1, 100) / 100


def calibration(run: Run, model: str, shown: Reliability, axes: Axes) -> Frame:
    """Grouped observed rates with their intervals, a smooth curve, and the scores' histogram."""
    colour = line_of(run, model)["color"]
    dot: dict[str, Any] = {"color": colour, "marker": "o", "markersize": 3.5, "linestyle": "none"}
    curve: dict[str, Any] = {"color": colour, "linewidth": 1}
    ends = [
        end or 0 for group in shown.groups for end in (group.observed.value, group.observed.high)
    ]
    top = min(1.05 * max(*ends, shown.groups[-1].mean_score, *shown.curve_scores), 1) or 1
    axes.plot([0, 1], [0, 1], **GUIDE)
    bars, edges = (
        np.array(shown.histogram),
        np.linspace(0, shown.highest_score, len(shown.histogram) + 1),
    )
    axes.stairs(bars / bars.max() * top / 6, edges, fill=True, color=FAINT, linewidth=0)
    axes.plot(shown.curve_scores, shown.curve_rates, **curve)
    for group in shown.groups:
        rate = group.observed
        if rate.low is not None and rate.high is not None:
            axes.plot([group.mean_score] * 2, [rate.low, rate.high], color=colour, linewidth=0.7)
        axes.plot(group.mean_score, rate.value or 0, zorder=4, **dot)
    ticks.limit(axes, (0, top), (0, top))
    keys: list[Key] = [
        ("groups of cases", dot),
        *[("smooth curve", curve)] * bool(shown.curve_rates),
    ]
    keys += [("spread of the scores", {"color": FAINT, "linewidth": 4}), ("ideal", GUIDE)]
    return Frame(model, "Predicted risk", "Observed risk", keys)


def isotonic(run: Run, axes: Axes) -> Frame:
    """The share of positives on each edge of the hull, against the mean score there."""
    calibrated = {m: c for m in leading(run) if (c := run.calibration(run.result(run.main, m)))}
    keys = model_keys(run, calibrated)
    axes.plot([0, 1], [0, 1], **GUIDE)
    per_tp, per_fp = map(float, run.balances[run.main].per_case)
    for model, own in calibrated.items():
        hull = run.result(run.main, model).hull
        tp, fp = np.diff(
            [[per_tp * p.totals.tp for p in hull], [per_fp * p.totals.fp for p in hull]]
        )
        dots: dict[str, Any] = {"marker": "o", "markersize": 2.2} if len(tp) <= 20 else {}
        axes.plot(own.mean_scores, tp / (tp + fp), **line_of(run, model) | dots)
    ticks.limit(axes, (0, 1), (0, 1))
    labels = "Mean score", "Share that is positive"
    return Frame(run.say.dataset_title(run.main), *labels, [*keys, ("calibrated", GUIDE)])


def net_benefit(
    run: Run, models: Sequence[str], rules: Sequence[OperatingPoint], axes: Axes
) -> Frame:
    """A curve for each model that gives probabilities, and a line for each rule of the others."""
    balance, keys = run.balances[run.main], model_keys(run, models)
    share, odds, reach = float(balance.share), _RISKS / (1 - _RISKS), [0.05]
    for model in models:
        curve = run.result(run.main, model).net_benefit or ()
        axes.plot([at.threshold for at in curve], [at.model for at in curve], **line_of(run, model))
        reach += [at.threshold for at in curve if at.model > share / 50]
    for index, measured in enumerate(rules):
        caught, alarms = map(float, balance.shares_flagged(measured.point))
        style: dict[str, Any] = line_of(run, measured.model) | {"linewidth": 1.3 / (1 + index / 2)}
        axes.plot(_RISKS, caught - alarms * odds, **style)
        keys.append((f"{closed(measured.model)} at {run.say.rule(measured.point)}", style))
        reach.append(caught / (caught + alarms) if caught else 0)
    used = {p.point.threshold for p in run.headline_points() if p.model in models} - {None}
    mark: dict[str, Any] = {"color": FAINT, "linewidth": 1}
    for threshold in sorted(t for t in used if t and 0 < t < 1):
        axes.axvline(threshold, **mark)
        reach.append(threshold)
    none: dict[str, Any] = {"color": INK, "linewidth": 0.6}
    axes.plot(_RISKS, share - (1 - share) * odds, **GUIDE)
    axes.axhline(0, **none)
    axes.set(xlim=(0, min(1.2 * max(reach), 1)), ylim=(-share / 5, 1.05 * share))
    ticks.as_percent(axes.xaxis)
    ticks.labelled(axes.yaxis)
    keys += [("flag all", GUIDE), ("flag none", none), *[("threshold in use", mark)] * bool(used)]
    return Frame(run.say.dataset_title(run.main), "Threshold probability", "Net benefit", keys)
