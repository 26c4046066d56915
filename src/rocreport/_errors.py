"""The one exception that bad input raises, and help with putting users' text in a message."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class RocReportError(Exception):
    """The data, an option or an output cannot be used. The message gives the cause and the fix."""


def listing(names: Sequence[str], most: int = 12) -> str:
    """Quote names for a message, cutting a long list short."""
    shown = ", ".join(repr(name[:80]) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def nearest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the closest known name, or nothing if none is close."""
    folded = {candidate.casefold(): candidate for candidate in known}
    matches = get_close_matches(name.casefold(), folded, n=1)
    return f" Did you mean {folded[matches[0]]!r}?" if matches else ""


def visible(text: str) -> str:
    """Text with its control characters spelled out, so that no terminal or page obeys them."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def printable(text: str) -> str:
    """Text that UTF-8 can hold. A file name or argument in another encoding may not be."""
    return text.encode(errors="replace").decode()


def counted(number: float, one: str) -> str:
    return f"{number:,.0f} {one if number == 1 else one + 's'}"
