"""Figures off the ROC axes: cost by threshold, precision, reliability and interval plots."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from rocreport._document.figures import canvas
from rocreport._document.figures.canvas import GUIDE, LINE, WIDTH, Key, wrapped
from rocreport._document.figures.roc import line_of, model_keys, rates, style_in_crowd
from rocreport._document.palette import FAINT, INK
from rocreport._record.format import Estimate, OperatingPoint
from rocreport._record.lookup import Decision
from rocreport._text.grammar import group, quoted
from rocreport._text.review import Review

_PLAIN = FuncFormatter(lambda value, _: f"{value:.6g}")


def cost_by_threshold(run: Review, decision: Decision) -> Figure:
    """The picked model's cost. Models' scores need not share a scale, so the rest are left out."""
    own = line_of(run, decision.model)
    lines = {decision.shown_on: {"color": FAINT, "linewidth": 1.6}, decision.chosen_on: own}
    keys: list[Key] = [(run.say.dataset(n).removeprefix("the "), lines[n]) for n in lines]
    keys += [("flag all or none", GUIDE), ("chosen", {"color": INK, "linewidth": 0.6})]
    figure, axes = canvas.square(
        decision.model, "Threshold", f"Cost per case{run.say.projected}", keys
    )
    chosen = run.deployed(decision)
    span = []
    for name, style in lines.items():
        curve = run.result(name, decision.model).curve
        assert curve is not None
        fpr, tpr = (rate[1:-1] for rate in rates(run, name, decision.model))
        thresholds = np.array(curve.threshold[1:-1], float)
        line = run.cost_line(name, decision.target)
        order = np.argsort(thresholds)
        steps = "steps-post" if decision.model in run.options.lower_is_positive else "steps-pre"
        costs = np.array(list(map(line.at, tpr, fpr)))
        axes.plot(thresholds[order], costs[order], drawstyle=steps, **style)
        span += thresholds[(fpr + tpr > 0.01) & (fpr + tpr < 1.9)].tolist()
    line = run.cost_line(decision.chosen_on, decision.target)
    baseline = min(line.at(0, 0), line.at(1, 1))
    axes.axhline(baseline, **GUIDE)
    axes.set_ylim(0, min(1.6 * baseline, 1.05 * (line.at(0, 0) + line.at(1, 1))))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(_PLAIN)
    if (threshold := chosen.point.threshold) is not None:
        axes.axvline(threshold, color=INK, linewidth=0.6)
        if chosen.cost and chosen.cost.value is not None:
            _interval(axes, chosen.cost, threshold, own["color"], upright=True)
        span.append(threshold)
    _threshold_axis(axes, span, threshold)
    return figure


def _threshold_axis(axes: Axes, span: Sequence[float], chosen: float | None) -> None:
    low, high = min(span, default=0), max(span, default=0)
    if low > 0 and high > 100 * low and (chosen or high) < high / 10:
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(numticks=5))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.set_xlim(max(low, (chosen or low) / 1000), high)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        if high - low > 1e-9 * max(abs(low), abs(high)):
            axes.set_xlim(low - (high - low) / 40, high + (high - low) / 40)
    axes.xaxis.set_major_formatter(_PLAIN)


def precision_recall(run: Review) -> Figure:
    keys = [*model_keys(run), ("random", GUIDE)]
    figure, axes = canvas.square(run.say.dataset_title(run.main), "Recall (TPR)", "Precision", keys)
    dataset = run.datasets[run.main]
    for model in run.models:
        fpr, tpr = (rate[1:] for rate in rates(run, run.main, model))
        precision = tpr * dataset.positives / (tpr * dataset.positives + fpr * dataset.negatives)
        steps = np.r_[0, tpr], np.r_[precision[0], precision]
        axes.plot(*steps, drawstyle="steps-pre", **style_in_crowd(run, model))
    axes.axhline(dataset.positives / run.size(run.main), **GUIDE)
    canvas.frame(axes, (0, 1), (0, 1))
    return figure


def reliability(run: Review) -> Figure:
    calibrated = {m: c for m in run.models if (c := run.result(run.main, m).calibration)}
    keys = [key for key in model_keys(run) if key[0] in calibrated or key[0] not in run.models]
    keys.append(("calibrated", GUIDE))
    title = run.say.dataset_title(run.main)
    figure, axes = canvas.square(title, "Mean score", "Share that is positive", keys)
    axes.plot([0, 1], [0, 1], **GUIDE)
    for model, calibration in calibrated.items():
        hull = run.result(run.main, model).hull
        shares = np.diff([p.tp for p in hull]) / np.diff([p.flagged for p in hull])
        dots: dict[str, Any] = {"marker": "o", "markersize": 2.2} if len(shares) <= 20 else {}
        axes.plot(calibration.mean_scores, shares, **style_in_crowd(run, model) | dots)
    canvas.frame(axes, (0, 1), (0, 1))
    return figure


@dataclass(frozen=True)
class _Entry:
    label: str
    colour: str
    estimates: Sequence[Estimate]
    hollow: bool = False


def _interval(
    axes: Axes, span: Estimate, at: float, colour: str, upright: bool = False, hollow: bool = False
) -> None:
    def draw(values: Sequence[Any], **style: Any) -> None:
        coordinates = [values, [at] * len(values)]
        axes.plot(*coordinates[:: -1 if upright else 1], color=colour, zorder=4, **style)

    if span.low is not None:
        draw([span.low, span.high], linewidth=1)
    if span.value is not None:
        draw([span.value], marker="o", markersize=4, markerfacecolor="white" if hollow else colour)


def _interval_plot(
    title: str, entries: Sequence[_Entry], panels: Sequence[str], width: float
) -> tuple[Figure, list[Axes]]:
    """One row for each entry, and one panel for each of its estimates."""
    labels = [wrapped(entry.label, 24 if width == WIDTH else 34) for entry in entries]
    lines = [label.split("\n") for label in labels]
    longest = max(len(line) + sum(c > "\u2e7f" for c in line) for own in lines for line in own)
    left = min(0.15 + 0.062 * longest, width / 2)
    row = max(LINE * max(map(len, lines)) + 0.03, min(0.3, 2.66 / len(entries)))
    title = wrapped(title, int(width * 15))
    above, below = 0.12 + LINE * (title.count("\n") + 1), 0.45
    height = above + row * len(entries) + below
    figure = Figure((width, height))
    figure.text(0.1 / width, 1 - 0.04 / height, title, va="top", weight="bold")
    for index, label in enumerate(labels):
        y = (height - above - row * (index + 0.5)) / height
        figure.text((left - 0.06) / width, y, label, ha="right", va="center", size=7)
    each = (width - left) / len(panels)
    drawn = []
    for panel, name in enumerate(panels):
        start, size = left + panel * each, each - 0.25
        tall = row * len(entries) / height
        axes = figure.add_axes((start / width, below / height, size / width, tall))
        figure.text((start + size / 2) / width, 0.12 / height, name, ha="center")
        for index, entry in enumerate(entries):
            _interval(axes, entry.estimates[panel], index, entry.colour, hollow=entry.hollow)
        axes.set(ylim=(len(entries) - 0.5, -0.5), yticks=[])
        axes.grid(True, axis="x")
        drawn.append(axes)
    return figure, drawn


def auc_intervals(run: Review, dataset: str) -> Figure:
    entries = [
        _Entry(model, line_of(run, model)["color"], [run.result(dataset, model).auc])
        for model in run.by_auc(dataset)
    ]
    figure, [axes] = _interval_plot(run.say.dataset_title(dataset), entries, ["AUC"], WIDTH)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(_PLAIN)
    return figure


def subgroup_intervals(run: Review, whole: OperatingPoint, column: str) -> Figure:
    colour = line_of(run, whole.model)["color"]
    entries = [_Entry("all cases", INK, [whole.tpr, whole.fpr])]
    for part in run.subgroups(whole):
        if part.subgroup and part.subgroup.column == column:
            below = part.standing == "below_target"
            label = group(part.subgroup) + (" (misses)" if below else "")
            small = part.standing == "too_small"
            entries.append(_Entry(label, colour, [part.tpr, part.fpr], small))
    title = f"{quoted(whole.model)} by {column}, on {run.say.dataset(whole.measured_on)}"
    figure, panels = _interval_plot(title, entries, ["TPR", "FPR"], canvas.FULL_WIDTH)
    canvas.as_percent(*(axes.xaxis for axes in panels))
    for axes, rate in zip(panels, ("tpr", "fpr"), strict=True):
        if not whole.is_given and run.criterion(whole).guide == rate:
            axes.axvline(whole.target, color=INK, linewidth=0.6)
    return figure
