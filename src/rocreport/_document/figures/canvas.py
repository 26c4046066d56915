"""The figures' common look, and drawing panels as SVG, PNG or PDF, or on a user's axes."""

import re
import string
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from itertools import groupby
from math import ceil, nan
from typing import Any

import matplotlib
import numpy as np
from lxml import etree
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patheffects import Normal

from rocreport._document.figures import labels
from rocreport._document.figures.panel import SIDE, Frame, Key, Panel, east_asian, wrapped
from rocreport._document.palette import INK, MUTED
from rocreport._errors import visible
from rocreport._fonts import BOLD, REGULAR, TEXT_FAMILY, embedded

_WIDTH, _LEFT, _BELOW, _LINE = 3.35, 0.56, 0.42, 0.135
_MOST_ACROSS = 3
# The style and the warning filters belong to the whole process.
_ONE_AT_A_TIME = threading.RLock()
#: In a legend: the margin, and the width of a sample line with the gap after it.
_INDENT, _SAMPLE = 0.12, 0.34
_TICK_GAP = 0.06
_GRID: dict[str, Any] = {"color": "#e9ecef", "linewidth": 0.5, "zorder": -1}
_SVG = "{http://www.w3.org/2000/svg}"
# A browser without our font takes the next one, scaled to the same x-height so that labels fit.
_SVG_FONT = (
    f"font-family: '{TEXT_FAMILY}', 'Source Sans Pro', 'Source Sans 3', 'Helvetica Neue', "
    "Helvetica, Arial, 'Liberation Sans', sans-serif; font-size-adjust: 0.486"
)
# No viewer finds missing glyphs for a PNG or a PDF, so they fall back on these where installed.
_FALLBACK_FONTS = ("Noto Sans CJK JP", "Hiragino Sans GB", "Microsoft YaHei")
_STYLE: dict[Any, Any] = {
    "font.size": 8.3,
    "text.color": INK,
    "text.parse_math": False,
    "pdf.fonttype": 42,  # TrueType, as journals ask
    "svg.fonttype": "none",
    "svg.hashsalt": "rocreport",
    "axes.edgecolor": "#8a939f",
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 5,
}


def draw_on(host: Axes, panels: Sequence[Panel]) -> None:
    """Draw on a user's axes, in their style. Several panels become insets of those axes."""
    across = min(len(panels), _MOST_ACROSS)
    down = ceil(len(panels) / across)
    for index, panel in enumerate(panels):
        axes, (row, column) = host, divmod(index, across)
        if len(panels) > 1:
            left, bottom = (column + 0.2) / across, 1 - (row + 0.85) / down
            axes = host.inset_axes((left, bottom, 0.75 / across, 0.7 / down))
            host.set_axis_off()
        frame = panel(axes)
        axes.set_title(visible(frame.title), parse_math=False)
        axes.set_xlabel(frame.x_label, parse_math=False)
        axes.set_ylabel(frame.y_label, parse_math=False)
        if frame.rows:
            axes.set_yticks(range(len(frame.rows)), map(visible, frame.rows), parse_math=False)
        if frame.keys:
            lines = [Line2D([], [], **style) for _, style in frame.keys]
            legend = axes.legend(lines, ["key"] * len(lines), fontsize="small")
            for text, (label, _) in zip(legend.get_texts(), frame.keys, strict=True):
                text.set(text=visible(label), parse_math=False)
        labels.place(axes, frame.labels)


def svg_file_of(panels: Sequence[Panel]) -> str:
    """Return the panels as an SVG file that carries its own font."""
    svg = svg_of(panels)
    # With ASCII and our own signs included, most figures share one cached cut of the font.
    characters = frozenset(svg + string.printable + "“”’≥≤−÷\u00a0")
    rules = "".join(embedded(face, characters) for face in (REGULAR, BOLD))
    return svg.replace(">", f"><defs><style>{rules}</style></defs>", 1)


def svg_of(panels: Sequence[Panel]) -> str:
    """Return the panels as SVG. Text stays text, so a viewer can supply glyphs that we lack."""
    no_metadata = dict.fromkeys(("Date", "Creator", "Format", "Type"))
    svg = _saved(panels, [], format="svg", metadata=no_metadata).decode()
    # The font is named once, on the root, instead of on every label. So is the one rule of
    # matplotlib's stylesheet.
    svg = re.sub(r'(<text [^>]*?)font-family: [^;"]*(?:; )?', r"\1", svg[svg.index("<svg") :])
    svg = svg.replace("<svg", f'<svg style="{_SVG_FONT}; stroke-linejoin: round"', 1)
    svg = re.sub(r' transform="rotate\(-0 [^"]*"', "", _lightened(svg))
    return re.sub(r' d="[^"]*"', _compact_path, re.sub(r">\s*\n\s*<", "><", svg))


def _lightened(svg: str) -> str:
    """Return the same drawing with fewer elements and rules, since a PDF pays for each."""
    root = etree.fromstring(svg)
    etree.strip_elements(root, "{*}style")
    for part in root.iter("{*}g", "{*}defs"):
        if part.keys() == ["id"] or not len(part):
            part.tag = "idle"
    etree.strip_tags(root, "idle")
    for clip, neighbours in groupby(list(root), lambda part: part.get("clip-path")):
        if clip and len(parts := list(neighbours)) > 1:
            parts[0].addprevious(group := root.makeelement(f"{_SVG}g", {"clip-path": clip}))
            group.extend(parts)
            for part in parts:
                del part.attrib["clip-path"]
    return str(etree.tostring(root, encoding="unicode"))


def png_of(panels: Sequence[Panel], dpi: int) -> bytes:
    return _saved(panels, _fallback_fonts(), format="png", dpi=dpi, metadata={"Software": None})


def pdf_of(panels: Sequence[Panel]) -> bytes:
    """Return the panels as a vector PDF, with its fonts embedded as TrueType."""
    no_metadata = dict.fromkeys(("CreationDate", "Creator", "Producer"))
    with styled(_fallback_fonts()):
        figure = composed(panels)
        # East Asian fonts are seldom TrueType, and cannot be embedded as such.
        for text in (*figure.texts, *(text for axes in figure.axes for text in axes.texts)):
            if east_asian(text.get_text()):
                text.set_path_effects([Normal()])
        figure.savefig(buffer := BytesIO(), format="pdf", metadata=no_metadata)
    return buffer.getvalue()


def _fallback_fonts() -> list[str]:
    return [font for font in _FALLBACK_FONTS if font in font_manager.get_font_names()]


def _saved(panels: Sequence[Panel], fallback_fonts: Sequence[str], **options: Any) -> bytes:
    with styled(fallback_fonts):
        composed(panels).savefig(buffer := BytesIO(), **options)
    return buffer.getvalue()


@contextmanager
def styled(fallback_fonts: Sequence[str] = ()) -> Iterator[None]:
    """Apply our style and font, whatever the user's matplotlibrc or notebook has set."""
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    fonts: dict[Any, Any] = {"font.family": [TEXT_FAMILY, "DejaVu Sans", *fallback_fonts]}
    with (
        _ONE_AT_A_TIME,
        matplotlib.rc_context(defaults | _STYLE | fonts),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        _register_font()
        yield


def _register_font() -> None:
    """Add our font to matplotlib's list, under our own family name."""
    if TEXT_FAMILY not in font_manager.get_font_names():
        font_manager.fontManager.ttflist += [
            font_manager.FontEntry(
                fname=str(face.path), name=face.family, weight=face.weight, size="scalable"
            )
            for face in (REGULAR, BOLD)
        ]


def _compact_path(path: re.Match[str]) -> str:
    return re.sub(r"\s+", " ", re.sub(r"(\.\d\d)\d+", r"\1", path[0]))


def _write(figure: Figure, x: float, y: float, text: str, **style: Any) -> None:
    """Write text at a position given in inches."""
    if not text:
        return
    effects = labels.effects_for(text)
    figure.text(x, y, text, transform=figure.dpi_scale_trans, path_effects=effects, **style)


def composed(panels: Sequence[Panel]) -> Figure:
    """Arrange the panels in rows. Fixed margins take half the time of a layout engine."""
    figure = Figure()
    boxes = [_Box(axes := figure.add_axes((0, 0, 1, 1)), panel(axes)) for panel in panels]
    across = min(len(boxes), _MOST_ACROSS)
    width, height = max(box.width for box in boxes), max(box.height for box in boxes)
    down = ceil(len(boxes) / across)
    figure.set_size_inches(across * width, down * height)
    for index, box in enumerate(boxes):
        box.place(figure, index % across * width, (down - index // across) * height)
    return figure


class _Box:
    """A panel with its title above, its labels around it and its legend below, in inches."""

    def __init__(self, axes: Axes, frame: Frame):
        self.axes, self.frame = axes, frame
        self.side, self.tall = frame.size
        self.width = self.side + _WIDTH - SIDE
        self.rows = [wrapped(label, 28) for label in frame.rows]
        self.left = _LEFT
        if self.rows:
            lines = [line for label in self.rows for line in label.split("\n")]
            longest = max(len(line) + east_asian(line) for line in lines)
            self.left = min(0.15 + 0.062 * longest, self.width / 2)
            self.side = self.width - self.left - 0.25
            row = max(max(map(_height, self.rows)) + 0.03, min(0.24, self.tall / len(self.rows)))
            self.tall = row * len(self.rows)
        self.title = wrapped(frame.title, int(self.side * 15 if not self.rows else 50))
        self.above = 0.12 + (_height(self.title) if self.title else 0)
        self.legend = _columns(frame.keys, self.width - _INDENT)
        legend = max(sum(_height(label) for label, _ in keys) for _, keys in self.legend)
        self.below = _BELOW if frame.x_label else _BELOW / 2
        self.height = self.above + self.tall + self.below + legend + 0.08

    def place(self, figure: Figure, x: float, top: float) -> None:
        inches, (width, height) = figure.dpi_scale_trans, figure.get_size_inches()
        write = partial(_write, figure)
        left, bottom = x + self.left, top - self.above - self.tall
        self.axes.set_position(
            (left / width, bottom / height, self.side / width, self.tall / height)
        )
        self._draw_ticks(figure, left, bottom)
        write(x + 0.1 if self.rows else left, top - 0.04, self.title, va="top", weight="bold")
        write(left + self.side / 2, bottom - 0.32, self.frame.x_label, ha="center")
        upright: dict[str, Any] = {"rotation": 90, "ha": "center", "rotation_mode": "anchor"}
        write(x + 0.1, bottom + self.tall / 2, self.frame.y_label, **upright)
        for index, label in enumerate(self.rows):
            y = bottom + self.tall * (1 - (index + 0.5) / len(self.rows))
            # Written one by one, lines keep their right edge in a viewer that uses another font.
            for number, line in enumerate(label.split("\n")):
                middle = y + _height(label) / 2 - _LINE * (number + 0.5)
                write(left - 0.06, middle, line, ha="right", va="center", size=labels.SIZE)
        labels.place(self.axes, self.frame.labels)
        for offset, column in self.legend:
            start, y = x + _INDENT + offset, bottom - self.below - 0.04
            for label, style in column:
                xs = [start + along for along in (0, 0.14, 0.28)]
                figure.add_artist(
                    Line2D(xs, [y - 0.055] * 3, markevery=[1], transform=inches, **style)
                )
                write(start + _SAMPLE, y, label, va="top", size=labels.SIZE)
                y -= _height(label)

    def _draw_ticks(self, figure: Figure, left: float, bottom: float) -> None:
        """The grid as one line, and its values. This takes half the time of matplotlib's ticks."""
        write = partial(_write, figure, color=MUTED, size=labels.SIZE)
        grid: list[tuple[float, float]] = []
        for share, text in _ticks(self.axes.xaxis):
            x = left + share * self.side
            grid += [(x, bottom), (x, bottom + self.tall), (nan, nan)]
            write(x, bottom - _TICK_GAP, text, ha="center", va="top")
        for share, text in _ticks(self.axes.yaxis):
            y = bottom + share * self.tall
            grid += [(left, y), (left + self.side, y), (nan, nan)]
            write(left - _TICK_GAP, y, text, ha="right", va="center_baseline")
        self.axes.xaxis.set_visible(False)
        self.axes.yaxis.set_visible(False)
        self.axes.patch.set_visible(False)
        xs, ys = np.reshape(grid, (-1, 2)).T
        figure.add_artist(Line2D(xs, ys, transform=figure.dpi_scale_trans, **_GRID))


def _ticks(axis: Axis) -> list[tuple[float, str]]:
    """The ticks that are in view: how far along the axis each is, and its text."""
    values = axis.get_majorticklocs()
    start, end, *places = axis.get_transform().transform(np.r_[axis.get_view_interval(), values])
    shares = ((place - start) / (end - start) for place in places)
    ticks = zip(shares, axis.get_major_formatter().format_ticks([*values]), strict=True)
    return [(share, text) for share, text in ticks if 0 <= round(share, 9) <= 1]


def _columns(keys: Sequence[Key], room: float) -> list[tuple[float, list[Key]]]:
    """A legend in two columns, as even as will fit, or else in one. Each comes with its offset."""
    fitted, widths = [], []
    for label, style in keys:
        text = visible(label)
        if (width := _SAMPLE + labels.width_of(text) / 72) > room:
            text, width = wrapped(label, int(room * 15.5)), room
        fitted.append((text, style))
        widths.append(width)
    for split in range(ceil(len(keys) / 2), len(keys)):
        first = max(widths[:split]) + 0.04
        if (spare := room - first - max(widths[split:])) >= 0:
            indent = min(spare / 3, _LEFT - _INDENT)
            return [
                (indent, fitted[:split]),
                (indent + first + min(spare / 3, 0.15), fitted[split:]),
            ]
    return [(min(room - max(widths, default=0), _LEFT - _INDENT), fitted)]


def _height(text: str) -> float:
    return _LINE * (text.count("\n") + 1)
