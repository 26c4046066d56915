"""Figures of results by period and by grade."""

from __future__ import annotations

from math import ceil, nan
from typing import TYPE_CHECKING, Any

from rocreport._document.figures import ticks
from rocreport._document.figures.panel import Frame, Key, closed, wrapped
from rocreport._document.figures.roc import line_of
from rocreport._document.palette import FAINT, INK
from rocreport._document.series import Series, periods_of
from rocreport._record.format import GradeTable
from rocreport._text.grammar import quoted, sentence
from rocreport._text.limits import is_share
from rocreport._text.run import Run

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SIZE = (2.66, 1.15)
# About so many characters of labels fit under a panel.
_LABEL_ROOM = 44


def trend(run: Run, series: Series, axes: Axes) -> Frame:
    """A metric in each period, with its intervals and a line for each limit."""
    periods, colour = periods_of(run, series.dataset), line_of(run, series.model)["color"]
    values = [series.values.get(period.name) for period in periods]
    heights = [nan if each is None or each.value is None else each.value for each in values]
    axes.plot(
        heights, color=colour, marker="o", markersize=3.5 if len(periods) <= 40 else 1.2, zorder=4
    )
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
            + ("" if outcome.first.each else " on the total")
        ] = style
    for at, period in enumerate(periods):
        if period.unlabelled and values[at] is None:
            axes.axvspan(at - 0.5, at + 0.5, color=FAINT, alpha=0.4, linewidth=0)
            keys["outcomes not known"] = {"color": FAINT, "alpha": 0.5, "linewidth": 5}
    _label(axes, [period.name for period in periods])
    axes.margins(y=0.12)
    if is_share(series.metric):
        ticks.as_percent(axes.yaxis, bins=4)
    else:
        ticks.linear(axes.yaxis, 4, steps=ticks.WITH_QUARTERS)
    whose = f", for {closed(quoted(series.model))}" if len(run.models) > 1 else ""
    return Frame(sentence(series.name + whose), "", keys=list(keys.items()), size=_SIZE)


def _label(axes: Axes, names: list[str]) -> None:
    """Label as many of the places as there is room for, always the last."""
    step = ceil(len(names) * (max(map(len, names)) + 1) / _LABEL_ROOM)
    places = range(len(names) - 1, -1, -step)[::-1]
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
