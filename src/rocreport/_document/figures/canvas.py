"""The figures' common look, and turning one into SVG or PNG."""

import re
import textwrap
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator

from rocreport._document.palette import INK, MUTED
from rocreport._errors import visible

WIDTH, FULL_WIDTH = 3.35, 6.85
LINE = 0.135
_LEFT, _TOP, _BELOW, _SIDE = 0.56, 0.12, 0.42, 2.66
_FONTS = "font-family: 'Helvetica Neue', Helvetica, Arial, 'Liberation Sans', sans-serif"
# A PNG has no viewer to find missing glyphs for it, so it falls back on these where installed.
_PNG_FONTS = ("Noto Sans CJK JP", "Hiragino Sans GB", "Microsoft YaHei")
_STYLE: dict[Any, Any] = {
    "font.size": 7.5,
    "text.color": INK,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "rocreport",
    "axes.edgecolor": "#8a939f",
    "axes.linewidth": 0.6,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e9ecef",
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.3,
    "lines.markersize": 5,
    **{f"{axis}tick.color": MUTED for axis in "xy"},
    **{f"{axis}tick.labelsize": 7 for axis in "xy"},
    **{f"{axis}tick.major.size": 0 for axis in "xy"},
}

GUIDE: dict[str, Any] = {"color": MUTED, "linewidth": 0.7, "linestyle": (0, (2, 2))}

Key = tuple[str, dict[str, Any]]


@dataclass(frozen=True)
class Plot:
    """A figure that is drawn when it is first needed. `alt` is for readers who cannot see it."""

    caption: str
    alt: str
    draw: Callable[[], Figure]
    wide: bool = False

    @cached_property
    def svg(self) -> str:
        """Text stays text, so a viewer's own fonts supply the glyphs that ours lack."""
        no_metadata = dict.fromkeys(("Date", "Creator", "Format", "Type"))
        svg = self._saved([], format="svg", metadata=no_metadata).decode()
        svg = svg[svg.index("<svg") :].replace("font-family: 'DejaVu Sans'", _FONTS)
        return re.sub(r' d="[^"]*"', _compact_path, re.sub(r">\n\s*<", "><", svg))

    def png(self) -> bytes:
        fonts = [font for font in _PNG_FONTS if font in font_manager.get_font_names()]
        return self._saved(fonts, format="png", dpi=300, metadata={"Software": None})

    def _saved(self, fallback_fonts: Sequence[str], **options: Any) -> bytes:
        with styled(fallback_fonts):
            self.draw().savefig(buffer := BytesIO(), **options)
        return buffer.getvalue()


@contextmanager
def styled(fallback_fonts: Sequence[str] = ()) -> Iterator[None]:
    """Our style alone, whatever the user's matplotlibrc or notebook has set."""
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    fonts: dict[Any, Any] = {"font.family": ["DejaVu Sans", *fallback_fonts]}
    with matplotlib.rc_context(defaults | _STYLE | fonts), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def _compact_path(path: re.Match[str]) -> str:
    return re.sub(r"\s+", " ", re.sub(r"(\.\d\d)\d+", r"\1", path[0]))


def wrapped(text: str, width: int) -> str:
    return textwrap.fill(visible(text), width, max_lines=3, placeholder="…", break_on_hyphens=False)


def square(title: str, x_label: str, y_label: str, keys: Sequence[Key]) -> tuple[Figure, Axes]:
    """Square axes with the legend below. Fixed margins take half the time of a layout engine."""
    labels = [wrapped(label, 50) for label, _ in keys]
    columns = 2 if all(len(label) <= 25 for label in labels) else 1
    lines = -(-sum(label.count("\n") + 1 for label in labels) // columns)
    title = wrapped(title, 50)
    above = _TOP + LINE * (title.count("\n") + 1)
    below = _BELOW + LINE * lines + 0.08
    height = above + _SIDE + below
    figure = Figure((WIDTH, height))
    axes = figure.add_axes((_LEFT / WIDTH, below / height, _SIDE / WIDTH, _SIDE / height))
    figure.text(_LEFT / WIDTH, 1 - 0.04 / height, title, va="top", weight="bold")
    figure.text((_LEFT + _SIDE / 2) / WIDTH, (below - 0.32) / height, x_label, ha="center")
    upright: dict[str, Any] = {"rotation": 90, "ha": "center", "rotation_mode": "anchor"}
    figure.text(0.1 / WIDTH, (below + _SIDE / 2) / height, y_label, **upright)
    axes.grid(True)
    top = below - _BELOW - 0.04
    rows = -(-len(keys) // columns)
    for column in range(columns):
        left, y = 0.2 + column * 1.6, top
        for label, (_, style) in list(zip(labels, keys, strict=True))[column * rows :][:rows]:
            middle = (y - 0.055) / height
            xs = [(left + offset) / WIDTH for offset in (0, 0.14, 0.28)]
            figure.add_artist(Line2D(xs, [middle] * 3, markevery=[1], **style))
            figure.text((left + 0.34) / WIDTH, y / height, label, va="top", size=7)
            y -= LINE * (label.count("\n") + 1)
    return figure, axes


def as_percent(*axes: Any, bins: int = 5) -> None:
    for axis in axes:
        axis.set_major_locator(MaxNLocator(bins, steps=[1, 2, 2.5, 5, 10]))
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{round(100 * value, 9) + 0:g}%"))


def frame(axes: Axes, x: tuple[float, float], y: tuple[float, float]) -> None:
    """Limits with a little room, so that a curve along an edge is not hidden by the axis."""
    for limit, (low, high) in ((axes.set_xlim, x), (axes.set_ylim, y)):
        limit(low - 0.025 * (high - low), high + 0.025 * (high - low))
    as_percent(axes.xaxis, axes.yaxis)
