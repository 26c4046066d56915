"""An overview's figures: each member against its target, and a small curve for each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from rocreport._document.figures import roc, ticks
from rocreport._document.figures.catalogue import Figures
from rocreport._document.figures.panel import Frame
from rocreport._document.figures.plot import Plot
from rocreport._document.overview.rows import Shown, shown_in
from rocreport._document.palette import INK, MUTED
from rocreport._record.format import Estimate
from rocreport._record.overview import Member
from rocreport._text.grammar import quoted, sentence
from rocreport._text.limits import is_share, label_of
from rocreport._text.overview import Survey

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_DRAWN = 24
_MARKS: dict[str, dict[str, Any]] = {
    "fail": {"color": "#b3261e", "marker": "s"},
    "caution": {"color": "#b86e00", "marker": "^"},
    "pass": {"color": "#14633a", "marker": "o"},
    "none": {"color": MUTED, "marker": "o"},
}


class _Bar(NamedTuple):
    member: Member
    estimate: Estimate
    bounds: list[float]


def figures_over(survey: Survey) -> Figures:
    """The figure of page one, and then `roc-1` and so on, in the order of the members."""
    every, numbers = shown_in(survey), {m.name: n for n, m in enumerate(survey.record.members, 1)}
    curves = {f"roc-{numbers[name]}": _curve(name, shown) for name, shown in every.items()}
    return {"overview": _against_targets(survey, every)} | curves


def _against_targets(survey: Survey, every: Mapping[str, Shown]) -> Plot:
    """The metric that most members are held to first, or else AUC."""
    checks = {name: shown.checks for name, shown in every.items()}
    firsts = Counter(sorted(own[0].metric for own in checks.values() if own))
    metric, bars = firsts.most_common(1)[0][0] if firsts else "auc", []
    for member in (member for member in survey.worst_first if member.record):
        shown, own = every[member.name], [c for c in checks[member.name] if c.metric == metric]
        if own or not firsts:
            estimate = own[0].estimate if own else shown.run.result(shown.dataset, shown.model).auc
            bars.append(_Bar(member, estimate, [check.bound or 0 for check in own]))
    label, drawn = sentence(label_of(survey.first, metric)), bars[:_MOST_DRAWN]
    caption = f"{label} for each {survey.noun}, on its dataset in the table."
    caption += " A black line is its limit." if firsts else ""
    levels = {every[bar.member.name].run.say.confidence for bar in drawn}
    if any(bar.estimate.low is not None for bar in drawn):
        caption += f" Bars are {levels.pop() if len(levels) == 1 else 'confidence'} intervals."
    if len(drawn) < len(survey.record.members):
        caption += f" It has {len(drawn)} of the {len(survey.record.members)}, the worst first."
    return Plot(caption, caption, [partial(_bars, drawn, label, is_share(metric))], is_wide=True)


def _bars(bars: Sequence[_Bar], label: str, is_a_share: bool, axes: Axes) -> Frame:
    for row, (member, estimate, bounds) in enumerate(bars):
        mark = _MARKS[member.verdict]
        if estimate.low is not None and estimate.high is not None:
            axes.plot([estimate.low, estimate.high], [row, row], color=mark["color"], linewidth=0.9)
        axes.plot(estimate.value or 0, row, zorder=4, **mark)
        axes.vlines(bounds, row - 0.5, row + 0.5, color=INK, linewidth=1)
    axes.set_ylim(len(bars) - 0.5, -0.5)
    axes.set_yticks([])
    if is_a_share:
        ticks.as_percent(axes.xaxis, bins=8)
    else:
        ticks.linear(axes.xaxis, 8)
    return Frame("", label, rows=[bar.member.name for bar in bars], size=(3.7, 2.0))


def _curve(name: str, shown: Shown) -> Plot:
    where = f"{quoted(name)} on {shown.run.say.dataset(shown.dataset)}"
    return Plot(f"The ROC curve of {where}.", f"The ROC curve of {where}.", [partial(_roc, shown)])


def _roc(shown: Shown, axes: Axes) -> Frame:
    frame = roc.alone(shown.run, shown.dataset, shown.model, axes)
    ticks.as_percent(axes.xaxis, axes.yaxis, bins=2)
    if measured := shown.point:
        axes.plot(measured.point.fpr, measured.point.tpr, "o", color=INK, mec="white", zorder=6)
    return frame._replace(title="", size=(0.95, 0.95))
