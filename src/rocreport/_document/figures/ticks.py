"""The limits of a panel's axes, and where their ticks go and how they read."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

WITH_QUARTERS = (1, 2, 2.5, 5, 10)


def plain(value: float) -> str:
    return f"{round(value, 12) + 0:.6g}".replace("-", "−")


def labelled(axis: Axis, label: Callable[[float], str] = plain) -> None:
    axis.set_major_formatter(lambda value, _: label(value))


def linear(
    axis: Axis,
    bins: int,
    label: Callable[[float], str] = plain,
    steps: Sequence[float] = (1, 2, 5, 10),
) -> None:
    """Tick at round numbers, which split the axis into at most so many `bins`."""
    from matplotlib.ticker import MaxNLocator

    axis.set_major_locator(MaxNLocator(bins, steps=steps))
    labelled(axis, label)


def logarithmic(axis: Axis, label: Callable[[float], str] = plain) -> None:
    """Tick at a few powers of ten, and nowhere between them."""
    from matplotlib.ticker import LogLocator, NullLocator

    axis.set_major_locator(LogLocator(numticks=5))
    axis.set_minor_locator(NullLocator())
    labelled(axis, label)


def as_percent(*axes: Axis, bins: int = 5) -> None:
    for axis in axes:
        linear(axis, bins, lambda value: f"{round(100 * value, 9) + 0:g}%", WITH_QUARTERS)


def limit(axes: Axes, x: tuple[float, float], y: tuple[float, float]) -> None:
    """Set the axes' limits with a little room, so that an axis hides no curve along an edge."""
    for setter, (low, high) in ((axes.set_xlim, x), (axes.set_ylim, y)):
        setter(low - 0.025 * (high - low), high + 0.025 * (high - low))
    as_percent(axes.xaxis, axes.yaxis)
