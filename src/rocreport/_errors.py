"""The one exception that bad input raises, and help with putting users' text in a message."""

import re
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from functools import wraps
from typing import ParamSpec, TypeVar

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_QUOTED = "'[^']*'|\"[^\"]*\""
_WORD = r"[^\s]*[^\s.,;:)]"
# A user's text is in quotes, and stays as it is. A flag's value is quoted, or a placeholder, or has
# a digit or a sign that prose lacks, or is a role, or is the last word of its clause.
_FLAG = re.compile(
    rf"(?<!\w)(?:{_QUOTED})|(?<![^\s(])--(?P<name>[a-z][a-z-]+)(?: (?!--|options?\b|values\b)"
    rf"(?P<value>{_QUOTED}|(?=\S*(?:[\d=_]|,\S)|[A-Z]{{3}}|(?:train|validation|test|population)\b)"
    rf"{_WORD}|(?!instead)[\w-]+(?=[.;](?:\s|$))))?"
)
_SWITCHES = ("drop_missing", "youden", "brief")
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class RocReportError(Exception):
    """The data, an option or an output cannot be used. The message gives the cause and the fix."""

    #: The message that names options as flags, if `str` now gives them as Python keywords.
    with_flags: str | None = None


def with_keywords(door: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Make a public function's errors name `drop_missing=True`, not `--drop-missing`."""

    @wraps(door)
    def entered(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        try:
            return door(*arguments, **keywords)
        except RocReportError as error:
            error.with_flags = error.with_flags or str(error)
            error.args = (_FLAG.sub(_keyword, error.with_flags),)
            raise

    return entered


def _keyword(flag: re.Match[str]) -> str:
    if flag["name"] is None:
        return flag[0]
    name, value = flag["name"].replace("-", "_"), flag["value"] or ""
    if name in _SWITCHES:
        return f"{name}=True {value}".rstrip()
    is_literal = re.fullmatch(r"""|[A-Z]{3,}|-?[\d.]+|['"].*""", value)
    return f"{name}={value if is_literal else repr(value)}"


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
