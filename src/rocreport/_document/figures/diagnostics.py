"""Figures off the ROC axes: cost by threshold, precision, and interval plots."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from rocreport._document.figures import shown, ticks
from rocreport._document.figures.curves import named, rates
from rocreport._document.figures.marks import threshold_of
from rocreport._document.figures.panel import GUIDE, Frame, Key, Label, closed
from rocreport._document.figures.shown import leading, line_of, model_keys
from rocreport._document.palette import INK, MUTED
from rocreport._document.tables.deployment import falls_short
from rocreport._record.format import Estimate, OperatingPoint, Quantity
from rocreport._record.reported import Decision
from rocreport._text.grammar import group, quoted, sentence
from rocreport._text.run import Run

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def by_threshold(run: Run, decision: Decision, axes: Axes) -> Frame:
    """The picked model's cost, or Youden's index. Other models' scores may have other scales."""
    criterion, own = run.criteria.of(decision), line_of(run, decision.model)
    is_cost, rule = criterion.judged == "cost", decision.rule(decision.shown_on)
    lines = {decision.shown_on: own | {"alpha": 0.35, "linewidth": 2.2}, decision.chosen_on: own}
    keys: list[Key] = [(run.say.dataset(n).removeprefix("the "), lines[n]) for n in lines]
    span, labels = [], []
    for name, style in lines.items():
        curve = run.result(name, decision.model).curve
        assert curve is not None
        fpr, tpr = (rate[1:-1] for rate in rates(run, name, decision.model))
        thresholds = np.array(curve.threshold[1:-1], float)
        if criterion.in_amounts and curve.amount_caught:
            held = np.array(curve.amount_caught[1:-1], float)
            fpr, tpr, thresholds = (each[~np.isnan(held)] for each in (fpr, held, thresholds))
        line, order = run.cost_line(name, criterion), np.argsort(thresholds)
        steps = "steps-post" if decision.model in run.options.lower_is_positive else "steps-pre"
        heights = np.array(list(map(line.at, tpr, fpr))) if is_cost else tpr - fpr
        axes.plot(thresholds[order], heights[order], drawstyle=steps, **style)
        span += thresholds[(fpr + tpr > 0.01) & (fpr + tpr < 1.9)].tolist()
    if (threshold := rule.point.threshold) is not None:
        upright = axes.axvline(threshold, color=INK, linewidth=0.6)
        labels.append(Label(threshold_of(run, rule.point), upright))
        if value := rule.cost if is_cost else run.quantity(criterion, rule):
            _interval(axes, value, threshold, own["color"], upright=True)
        span.append(threshold)
    if is_cost:
        line = run.cost_line(decision.chosen_on, criterion)
        baseline = axes.axhline(line.baseline, **GUIDE)
        cases = "all" if line.fpr_weight < line.fnr_weight else "none"
        labels.append(Label(f"{shown.action(run)} {cases}", baseline, MUTED))
        axes.set_ylim(0, min(1.6 * line.baseline, 1.05 * (line.at(0, 0) + line.at(1, 1))))
    else:
        axes.set_ylim(min(axes.dataLim.y0, 0), 1)
    ticks.linear(axes.yaxis, 5)
    _threshold_axis(axes, span, threshold)
    height = f"Cost per case{run.say.projected}" if is_cost else "Youden’s index"
    return Frame(decision.model, sentence(run.terms.threshold), height, keys, labels=labels)


def _threshold_axis(axes: Axes, span: Sequence[float], chosen: float | None) -> None:
    low, high = min(span, default=0), max(span, default=0)
    if low > 0 and high > 100 * low and (chosen or high) < high / 10:
        axes.set_xscale("log")
        ticks.logarithmic(axes.xaxis)
        axes.set_xlim(max(low, (chosen or low) / 1000), high)
    else:
        ticks.linear(axes.xaxis, 5)
        if high - low > 1e-9 * max(abs(low), abs(high)):
            axes.set_xlim(low - (high - low) / 40, high + (high - low) / 40)


def precision_recall(run: Run, axes: Axes) -> Frame:
    share = float(run.balances[run.main].share)
    lines = {}
    for model in leading(run):
        fpr, tpr = (rate[1:] for rate in rates(run, run.main, model))
        precision = tpr * share / (tpr * share + fpr * (1 - share))
        steps = np.r_[0, tpr], np.r_[precision[0], precision]
        [lines[model]] = axes.plot(*steps, drawstyle="steps-pre", **line_of(run, model))
    level = Label("prevalence", axes.axhline(share, **GUIDE), MUTED)
    ticks.limit(axes, (0, 1), (0, 1))
    return Frame(
        run.say.dataset_title(run.main),
        sentence(run.terms.recall_in_full),
        sentence(run.say.precision),
        model_keys(run, leading(run)),
        labels=[level, *named(run, lines)],
    )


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


def auc_intervals(run: Run, dataset: str, axes: Axes) -> Frame:
    models = run.by_auc(dataset)
    for row, model in enumerate(models):
        _interval(axes, run.result(dataset, model).auc, row, line_of(run, model)["color"])
    axes.set(ylim=(len(models) - 0.5, -0.5), yticks=[])
    ticks.linear(axes.xaxis, 5)
    return Frame(run.say.dataset_title(dataset), "AUC", rows=models)


def subgroup_intervals(
    run: Run, whole: OperatingPoint, column: str, rate: Quantity, axes: Axes
) -> Frame:
    """A forest plot of one rate."""
    rows, colour = [], line_of(run, whole.model)["color"]
    parts = [p for p in run.subgroups(whole) if p.subgroup and p.subgroup.column == column]
    judged = [target.judged for target in run.targets_of(whole)]
    for row, part in enumerate([whole, *parts]):
        small = part.standing == "too_small"
        _interval(axes, part.estimate(rate), row, INK if part is whole else colour, hollow=small)
        label = closed(group(part.subgroup)) if part.subgroup else "all cases"
        if part is not whole and falls_short(run, part) and rate in judged:
            label += ", too low" if rate in ("tpr", "precision") else ", too high"
        counts = run.say.counts(part, rate, is_marked=False).replace(" ", "\u00a0")
        rows.append(f"{label} ({counts})")
    for asked in run.targets_of(whole):
        if asked.judged == rate:
            axes.axvline(asked.target, color=INK, linewidth=0.6)
    axes.set(ylim=(len(rows) - 0.5, -0.5), yticks=[])
    ticks.as_percent(axes.xaxis, bins=4)
    subject = f"{closed(quoted(whole.model))} at {run.say.rule(whole.point)}, by {column}"
    return Frame(
        shown.title(run, subject, whole.measured_on),
        sentence(run.say.quantity(rate)),
        rows=rows,
    )
