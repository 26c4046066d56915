"""A panel: a function that draws on axes, and returns the labels to put around them."""

import textwrap
from collections.abc import Callable, Sequence
from functools import partial
from math import ceil
from typing import TYPE_CHECKING, Any, NamedTuple
from unicodedata import bidirectional

from rocreport._document.palette import INK
from rocreport._errors import visible

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D

_MOST_LINES = 3

#: A line of reference, such as the diagonal. No model's line is so thin, or grey.
GUIDE: dict[str, Any] = {"color": "#9aa2ad", "linewidth": 0.6}

#: The width and height of a panel's axes, in inches.
SIDE = 2.66
#: The axes of a panel that is one of three or four across.
SMALL = (1.55, 1.3)

Key = tuple[str, dict[str, Any]]


class Label(NamedTuple):
    """Words inside the axes that name a line or a point. `labels.place` finds their place.

    With no room right beside it, one that `is_needed` gets a pointer, and any other is left out.
    A `number` goes in a ring before the text.
    """

    text: str
    of: "Line2D"
    colour: str = INK
    is_needed: bool = True
    number: int | None = None


class Frame(NamedTuple):
    """A panel's words. `rows` label the axes down the left; their `size` is in inches."""

    title: str
    x_label: str
    y_label: str = ""
    keys: Sequence[Key] = ()
    rows: Sequence[str] = ()
    size: tuple[float, float] = (SIDE, SIDE)
    labels: Sequence[Label] = ()


Panel = Callable[["Axes"], Frame]


def wrapped(text: str, width: int) -> str:
    """Return the text on at most three lines. A longer one loses its middle.

    Names tend to differ at their ends, and a legend's label ends in its model's AUC.
    """
    wrap, text = partial(textwrap.wrap, width=width, break_on_hyphens=False), visible(text)
    lines, kept = wrap(text), min(len(text), _MOST_LINES * width)
    while len(lines) > _MOST_LINES:
        kept -= 1
        lines = wrap(f"{text[: kept // 2]}…{text[len(text) - ceil(kept / 2) :]}")
    return "\n".join(lines)


def east_asian(text: str) -> int:
    """How many of its characters are East Asian, and so twice as wide as others."""
    return sum(character > "\u2e7f" for character in text)


def reads_leftward(text: str) -> bool:
    return any(bidirectional(character) in ("R", "AL") for character in text)


def closed(name: str) -> str:
    """Put a right-to-left name between left-to-right marks, so later numbers do not join it."""
    return f"\u200e{name}\u200e" if reads_leftward(name) else name
