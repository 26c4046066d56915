"""Placing labels inside the axes, clear of every line, marker and other label.

Lengths are in points, from the lower left corner of the axes. What is drawn is noted on a grid of
one-point cells. Each label then tries many places around what it names, and takes the clearest.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.patheffects import AbstractPathEffect, Normal
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Transform
from numpy.typing import NDArray

from rocreport._document.figures.panel import Label, east_asian, reads_leftward
from rocreport._document.palette import INK, MUTED

SIZE = 7.7
_LINE_HEIGHT, _BADGE = 9.2, 12.0
# A browser that lacks our font takes one that is a little wider.
_SPARE = 1.06
#: The gap between a label and what it names. Anything else must be `_APART`, or a pointer is drawn.
_GAP, _APART = 1.5, 4.0
_POINTER_LENGTHS = np.array([7, 10, 14, 19, 25, 32, 40, 50, 62, 76, 92, 110, 130])
_MOST_TRIES = 4
_ANGLES = np.arange(24) * np.pi / 12
_DIRECTIONS = np.c_[np.cos(_ANGLES), np.sin(_ANGLES)].round(3)

_Array = NDArray[Any]


def width_of(text: str) -> float:
    """The width of a label's longest line, in the current font."""
    font = FontProperties(size=SIZE)

    def width(line: str) -> float:
        # Our font has no East Asian characters, and its stand-in for them is too narrow.
        wide = east_asian(line) * SIZE / 2
        return text_to_path.get_text_width_height_descent(line, font, False)[0] + wide

    return round(_SPARE * max(map(width, text.split("\n"))), 1)


def effects_for(text: str) -> list[AbstractPathEffect]:
    """Right-to-left text is drawn as outlines, as WeasyPrint sets all SVG text left to right."""
    return [Normal()] if reads_leftward(text) else []


def place(axes: Axes, labels: Sequence[Label]) -> None:
    """Write the labels, giving the first the best places. The axes must have their final size."""
    if not labels:
        return
    size, spots = _arranged(axes, labels)
    pointers = []
    for label in labels:
        if spot := spots[label]:
            _write(axes, label, spot.centre, _box_of(label), size)
            pointers += [] if spot.pointer is None else [*spot.pointer, (np.nan, np.nan)]
    if pointers:
        ends = np.transpose(pointers / size)
        axes.add_artist(Line2D(*ends, color=MUTED, lw=0.45, transform=axes.transAxes, zorder=4.5))


def _arranged(axes: Axes, labels: Sequence[Label]) -> tuple[_Array, dict[Label, "_Spot | None"]]:
    """The axes' size and each label's place. A label that is shut out goes first in a new try."""
    tries = []
    for _ in range(_MOST_TRIES):
        sheet = _Sheet(axes)
        spots = {each: sheet.take(each.of, _box_of(each), each.is_needed) for each in labels}
        lost = [each for each in labels if each.is_needed and not spots[each]]
        tries.append((len(lost), spots))
        if not (lost := [each for each in lost if len(sheet.points_of(each.of))]):
            break
        labels = list(dict.fromkeys([*lost, *labels]))
    return sheet.size, min(tries, key=lambda each: each[0])[1]


def _box_of(label: Label) -> _Array:
    badge = _BADGE if label.number else 0
    height = max(_LINE_HEIGHT * (label.text.count("\n") + 1), badge)
    return np.array([width_of(label.text) + badge + 1, height])


def _write(axes: Axes, label: Label, centre: _Array, box: _Array, size: _Array) -> None:
    def write(across: float, text: str, **style: Any) -> None:
        x, y = (centre + np.array([across, 0])) / size
        style |= {"ha": "center", "va": "center", "parse_math": False, "zorder": 7}
        axes.text(x, y, text, transform=axes.transAxes, path_effects=effects_for(text), **style)

    if label.number:
        ring = {"boxstyle": "circle,pad=0.2", "fc": "white", "ec": label.colour, "lw": 0.9}
        write((_BADGE - box[0]) / 2, str(label.number), size=7, weight="bold", color=INK, bbox=ring)
        write(_BADGE / 2, label.text, size=SIZE, color=INK)
    else:
        write(0, label.text, size=SIZE, color=label.colour)


class _Spot(NamedTuple):
    centre: _Array
    pointer: _Array | None = None


class _Sheet:
    """The cells of the axes that are in use."""

    def __init__(self, axes: Axes):
        # Asking for the limits settles any that are automatic.
        axes.get_xlim()
        scale = 72 / axes.figure.dpi
        self.size = (np.array(axes.bbox.size) * scale).round(3)
        self._to_points = Affine2D().translate(*-axes.bbox.p0).scale(scale)
        self._shape = tuple(np.ceil(self.size).astype(int))
        self._written = np.zeros(self._shape, bool)
        #: For each cell, how many things are drawn on it.
        self._drawn = np.zeros(self._shape, np.int16)
        self._cells = {line: self._cells_of(line) for line in axes.lines}
        for cells in self._cells.values():
            self._drawn += cells
        outlines = [(patch.get_path(), patch.get_transform()) for patch in axes.patches]
        outlines += [
            (p, bars.get_transform()) for bars in axes.collections for p in bars.get_paths()
        ]
        if outlines:
            self._drawn += self._around(np.vstack([self._along(*each) for each in outlines]), 1)

    def points_of(self, line: Line2D) -> _Array:
        """The points of a line that are in view."""
        if _is_point(line):
            return self._vertices(line)
        return self._along(line.get_path(), line.get_transform())

    def take(self, line: Line2D, box: _Array, may_point: bool) -> _Spot | None:
        """Find and reserve a place for a box that names a line, if there is any."""
        points, is_point = self.points_of(line), _is_point(line)
        if not len(points):
            return None
        used = _Sums((self._drawn > 0) | self._written)
        others = _Sums((self._drawn > self._cells[line]) | self._written)
        # Where a line runs along another, a label could mean either.
        alone = points[others.within(points, np.array([2.0, 2.0])) == 0]
        points = alone if len(alone) else points
        radius = line.get_markersize() / 2 + 1 if is_point else 1
        spot = self._beside(_some(points, 40), box, radius, used, others)
        if spot is None and may_point:
            spot = self._pointing(_some(points, 6), box, radius if is_point else 0, used)
        if spot:
            low, high = np.floor(spot.centre - box / 2), np.ceil(spot.centre + box / 2)
            self._written[int(low[0]) : int(high[0]), int(low[1]) : int(high[1])] = True
            if spot.pointer is not None:
                self._drawn += self._around(np.linspace(spot.pointer[0], spot.pointer[1], 140), 1)
        return spot

    def _beside(
        self, points: _Array, box: _Array, radius: float, used: "_Sums", others: "_Sums"
    ) -> _Spot | None:
        """Right next to one of the points, as far from other things as can be, near the middle."""
        starts, _, centres = _candidates(points, np.array([radius + _GAP, radius + 2 * _GAP]), box)
        is_free = self._is_free(centres, box, used)
        is_free &= others.within(centres, box / 2 + _APART) == 0
        if not is_free.any():
            return None
        starts, centres = starts[is_free], centres[is_free]
        crowding = sum(others.within(centres, box / 2 + room) > 0 for room in (6, 9, 13))
        off_centre = np.hypot(*(starts - points[len(points) // 2]).T)
        cost = 100 * crowding + off_centre + np.hypot(*(centres - starts).T)
        return _Spot(centres[cost.round(2).argmin()])

    def _pointing(self, points: _Array, box: _Array, radius: float, used: "_Sums") -> _Spot | None:
        """At the end of a short pointer that crosses no label, and as few lines as it can."""
        starts, ends, centres = _candidates(points, radius + _POINTER_LENGTHS, box)
        is_free = self._is_free(centres, box, used)
        starts, ends, centres = starts[is_free], ends[is_free], centres[is_free]
        lengths = np.hypot(*(ends - starts).T)
        shares = np.linspace(0, 1, 60)[:, None, None]
        x, y = (starts + shares * (ends - starts)).astype(int).transpose(2, 0, 1)
        cost = lengths * (1 + 3 * (self._drawn[x, y] > 0).mean(axis=0))
        cost += 8 * (used.within(centres, box / 2 + 3) > 0)
        cost[self._written[x, y].any(axis=0)] = np.inf
        if not np.isfinite(cost).any():
            return None
        best = cost.round(2).argmin()
        return _Spot(centres[best], np.array([starts[best], ends[best]]))

    def _is_free(self, centres: _Array, box: _Array, used: "_Sums") -> _Array:
        is_inside = ((centres - box / 2 >= 1) & (centres + box / 2 <= self.size - 1)).all(axis=1)
        is_free: _Array = is_inside & (used.within(centres, box / 2) == 0)
        return is_free

    def _cells_of(self, line: Line2D) -> _Array:
        cells = np.zeros(self._shape, bool)
        if line.get_linestyle() != "None":
            cells |= self._around(self._along(line.get_path(), line.get_transform()), 1)
        if line.get_marker() != "None":
            cells |= self._around(self._vertices(line), round(line.get_markersize() / 2 + 0.6))
        return cells

    def _vertices(self, line: Line2D) -> _Array:
        return self._inside((line.get_transform() + self._to_points).transform(line.get_xydata()))

    def _along(self, path: Path, transform: Transform) -> _Array:
        """Points on the visible part of a path, at most one point apart."""
        placed = (transform + self._to_points).transform_path(path)
        visible = placed.cleaned(remove_nans=True, clip=(0, 0, self.size[0], self.size[1]))
        vertices, is_drawn = np.asarray(visible.vertices), np.asarray(visible.codes) == Path.LINETO
        starts, ends = vertices[:-1][is_drawn[1:]], vertices[1:][is_drawn[1:]]
        counts = np.hypot(*(ends - starts).T).round(3).astype(int) + 1
        piece = np.repeat(np.arange(len(counts)), counts)
        shares = (np.arange(len(piece)) - (counts.cumsum() - counts)[piece] + 0.5) / counts[piece]
        return self._inside(starts[piece] + shares[:, None] * (ends - starts)[piece])

    def _inside(self, points: _Array) -> _Array:
        points = points.round(3)
        inside: _Array = points[((points >= 0) & (points < self.size)).all(axis=1)]
        return inside

    def _around(self, points: _Array, reach: int) -> _Array:
        """The cells within `reach` of any of the points."""
        cells, steps = np.zeros(np.add(self._shape, 2 * reach), bool), np.arange(2 * reach + 1)
        x, y = points.astype(int).T
        cells[x[:, None, None] + steps[:, None], y[:, None, None] + steps] = True
        return cells[reach:-reach, reach:-reach]


class _Sums:
    """Running sums over a grid, which count the used cells of any box in four look-ups."""

    def __init__(self, cells: _Array):
        self._shape = cells.shape
        self._sums = np.zeros(np.add(cells.shape, 1), np.int32)
        self._sums[1:, 1:] = cells.cumsum(0, np.int32).cumsum(1, np.int32)

    def within(self, centres: _Array, reach: _Array) -> _Array:
        left, bottom = np.floor(centres - reach).astype(int).clip(0, self._shape).T
        right, top = np.ceil(centres + reach).astype(int).clip(0, self._shape).T
        sums = self._sums
        count: _Array = (
            sums[right, top] - sums[left, top] - sums[right, bottom] + sums[left, bottom]
        )
        return count


def _is_point(line: Line2D) -> bool:
    return np.size(line.get_xdata()) == 1


def _some(points: _Array, most: int) -> _Array:
    return points[:: len(points) // most + 1]


def _candidates(points: _Array, gaps: _Array, box: _Array) -> tuple[_Array, _Array, _Array]:
    """For each point, gap and direction: the point, the gap's end, and a box's middle there."""
    starts = points[:, None, None]
    ends = starts + gaps[:, None, None] * _DIRECTIONS
    centres = ends + box / 2 * (1.5 * _DIRECTIONS).clip(-1, 1)
    starts = np.broadcast_to(starts, ends.shape)
    return starts.reshape(-1, 2), ends.reshape(-1, 2), centres.reshape(-1, 2)
