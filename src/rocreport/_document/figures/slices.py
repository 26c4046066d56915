"""Figures of results by period and by grade."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from math import ceil, nan
from typing import TYPE_CHECKING, Any

from rocreport._document.figures import shown, ticks
from rocreport._document.figures.panel import Frame, Key, Label, closed, wrapped
from rocreport._document.figures.shown import line_of
from rocreport._document.palette import FAINT, INK
from rocreport._document.series import Series, periods_of
from rocreport._record.format import GradeTable, LimitLevel
from rocreport._text.grammar import quoted, sentence
from rocreport._text.limits import is_share, value_of
from rocreport._text.run import Run

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SIZE = (2.66, 1.15)
# About so many characters of labels fit under a panel.
_LABEL_ROOM = 44
#: With more periods past a limit than this, their values are left to the table.
_MOST_VALUES = 4
_MARK: dict[str, Any] = {"ls": "none", "mec": INK, "mew": 0.6}
_PAST: dict[LimitLevel, Key] = {
    "require": ("past the limit", _MARK | {"marker": "s", "color": "#b3261e", "ms": 5}),
    "watch": ("warning", _MARK | {"marker": "^", "color": "#f2b01e", "ms": 6.5}),
}


def named_periods(run: Run, every: Sequence[Series]) -> list[str]:
    """The periods that a verdict on these series can name, the likeliest first.

    Those are the worst, the start of a run past the limit that lasts to the end, and the latest.
    """
    names = []
    for series in every:
        worst = (outcome.worst_slice for outcome in series.limits if outcome.missed)
        names += [check.subgroup.value for check in worst if check and check.subgroup]
        names += list(takewhile(series.marks.__contains__, reversed(series.values)))[-1:]
    periods = periods_of(run, every[0].dataset)
    return names + [period.name for period in periods if period.positives or period.negatives][-1:]


def trend(run: Run, series: Series, named: Sequence[str], axes: Axes) -> Frame:
    """A metric in each period, with its intervals, a line for each limit, and what is past one."""
    periods, colour = periods_of(run, series.dataset), line_of(run, series.model)["color"]
    values = [series.values.get(period.name) for period in periods]
    heights = [nan if each is None or each.value is None else each.value for each in values]
    size = 3.5 if len(periods) <= 40 else 1.2
    axes.plot(heights, marker="o", markersize=size, zorder=4, **line_of(run, series.model))
    bars = [
        (at, each.low, each.high) for at, each in enumerate(values) if each and each.low is not None
    ]
    if bars:
        axes.vlines(*zip(*bars, strict=True), color=colour, linewidth=0.7, alpha=0.7)
    keys: dict[str, dict[str, Any]] = {}
    for outcome in series.limits:
        is_required = outcome.first.level == "require"
        style: dict[str, Any] = {"color": INK, "linewidth": 0.9}
        style["linestyle"] = "-" if is_required else (0, (4, 2))
        axes.axhline(outcome.first.bound or 0, **style)
        keys[
            ("limit" if is_required else "warning level")
            + ("" if outcome.first.each else ", all periods")
        ] = style
    past, labels = series.marks, []
    for at, period in enumerate(periods):
        if period.name in past:
            name, style = _PAST[past[period.name]]
            [mark], keys[name] = axes.plot(at, heights[at], zorder=5, **style), style
            labels.append(Label(value_of(run, series.metric, heights[at]), mark))
        if period.unlabelled and values[at] is None:
            axes.axvspan(at - 0.5, at + 0.5, color=FAINT, alpha=0.4, linewidth=0)
            keys["outcomes not known"] = {"color": FAINT, "alpha": 0.5, "linewidth": 5}
    _label(axes, [period.name for period in periods], named)
    axes.margins(y=0.12)
    if is_share(series.metric):
        ticks.as_percent(axes.yaxis, bins=4)
    else:
        ticks.linear(axes.yaxis, 4, steps=ticks.WITH_QUARTERS)
    whose = f", for {closed(quoted(series.model))}" if len(run.models) > 1 else ""
    title = shown.title(run, sentence(series.name + whose), series.dataset)
    labels = labels if len(labels) <= _MOST_VALUES else []
    return Frame(title, "", keys=list(keys.items()), size=_SIZE, labels=labels)


def _label(axes: Axes, names: list[str], wanted: Sequence[str] = ()) -> None:
    """Label as many places as there is room for: those `wanted`, and then others in step."""
    step = ceil(len(names) * (max(map(len, names)) + 1) / _LABEL_ROOM)
    first = [names.index(name) for name in wanted if name in names] or [len(names) - 1]
    places: list[int] = []
    for place in (*first, *range(first[0] % step, len(names), step)):
        if all(abs(place - other) >= step for other in places):
            places.append(place)
    places.sort()
    axes.set_xticks(places, [wrapped(names[place], 14) for place in places])
    # The last label needs room to its right.
    axes.set_xlim(-0.6, max(len(names) - 0.4, 1.08 * (len(names) - 1)))


def grades(run: Run, table: GradeTable, axes: Axes) -> Frame:
    """Each grade's observed rate with its interval, beside the rate that was predicted."""
    colour = line_of(run, table.model)["color"]
    observed: dict[str, Any] = {"color": colour, "marker": "o", "markersize": 4, "ls": "none"}
    predicted: dict[str, Any] = {"color": INK, "marker": "_", "markersize": 9, "ls": "none"}
    keys: list[Key] = [("observed", observed)]
    for at, rate in enumerate(grade.observed for grade in table.grades):
        if rate.low is not None and rate.high is not None:
            axes.plot([at, at], [rate.low, rate.high], color=colour, linewidth=0.8)
        if rate.value is not None:
            axes.plot(at, rate.value, zorder=4, **observed)
    if table.whole.jeffreys_p.reason != "no_probability":
        axes.plot([grade.mean_score for grade in table.grades], zorder=5, **predicted)
        keys.append(("predicted", predicted))
    _label(axes, [grade.name for grade in table.grades])
    axes.set_ylim(bottom=0)
    ticks.as_percent(axes.yaxis)
    title, share = run.say.dataset_title(table.dataset), f"Share of {run.terms.positives}"
    return Frame(title, "Grade", share, keys, size=(2.66, 1.9))
