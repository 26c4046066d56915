"""A panel: a function that draws on axes, and returns the labels to put around them."""

import textwrap
from collections.abc import Callable, Sequence
from functools import partial
from math import ceil
from typing import TYPE_CHECKING, Any, NamedTuple
from unicodedata import bidirectional

from rocreport._document.palette import MUTED
from rocreport._errors import visible

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_LINES = 3

GUIDE: dict[str, Any] = {"color": MUTED, "linewidth": 0.7, "linestyle": (0, (2, 2))}

#: The width and height of a panel's axes, in inches.
SIDE = 2.66
#: The axes of a panel that is one of three or four across.
SMALL = (1.55, 1.3)

Key = tuple[str, dict[str, Any]]


class Frame(NamedTuple):
    """What surrounds a panel's axes. `rows` label them down the left; `size` is in inches."""

    title: str
    x_label: str
    y_label: str = ""
    keys: Sequence[Key] = ()
    rows: Sequence[str] = ()
    size: tuple[float, float] = (SIDE, SIDE)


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


def reads_leftward(text: str) -> bool:
    return any(bidirectional(character) in ("R", "AL") for character in text)


def closed(name: str) -> str:
    """Put a right-to-left name between left-to-right marks, so later numbers do not join it."""
    return f"\u200e{name}\u200e" if reads_leftward(name) else name
