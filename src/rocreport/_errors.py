"""The exception that bad input raises, and the messages that it carries.

An option is `--drop-missing` on the command line and `drop_missing=True` in Python. So a message
does not spell an option out, but leaves a place for it, which is filled when the message is shown:

>>> error = RocReportError("Fill it in, or pass ", Opt("drop_missing", True), ".")
>>> str(error)
'Fill it in, or pass drop_missing=True.'
>>> error.with_flags
'Fill it in, or pass --drop-missing.'

Text parts are only ever joined, so users' text in them is never interpreted or changed.
"""

import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import groupby
from typing import TypeAlias

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
#: The switches whose flag turns them off.
ON_BY_DEFAULT = ("margin",)


def flag(option: str) -> str:
    """Return the command line's spelling of an option: `--min-tpr` for `min_tpr`."""
    return "--" + ("no-" if option in ON_BY_DEFAULT else "") + option.replace("_", "-")


@dataclass(frozen=True)
class Placeholder:
    """A word that stands for a value that the user must supply. It is shown without quotes."""

    word: str

    def __repr__(self) -> str:
        return self.word


COLUMN = Placeholder("COLUMN")


@dataclass(frozen=True)
class Opt:
    """A place in a message for an option, given by its Python name, and perhaps for its value.

    Place                                 As a flag               As a keyword
    Opt("label")                          --label                 label=
    Opt("label", COLUMN)                  --label COLUMN          label=COLUMN
    Opt("label", "y")                     --label 'y'             label='y'
    Opt("dataset", "test", bare=True)     --dataset test          dataset='test'
    Opt("min_tpr", 0.9)                   --min-tpr 0.9           min_tpr=0.9
    Opt("brief", True)                    --brief                 brief=True
    Opt("by", ["a", "b"])                 --by 'a' --by 'b'       by=['a', 'b']

    With `bare`, the flag's value is quoted only if a shell needs that.
    """

    name: str
    value: str | float | Placeholder | list[str] | None = None
    bare: bool = field(default=False, kw_only=True)

    def as_flags(self) -> str:
        if self.value is None or isinstance(self.value, bool):
            return flag(self.name)
        values = self.value if isinstance(self.value, list) else [self.value]
        shown = (shlex.quote(str(value)) if self.bare else repr(value) for value in values)
        return " ".join(f"{flag(self.name)} {value}" for value in shown)

    def as_keywords(self) -> str:
        return f"{self.name}=" if self.value is None else f"{self.name}={self.value!r}"


class Together:
    """A place for options that are typed together: `--id 'a' --by 'b'`, or `id='a', by='b'`."""

    def __init__(self, *options: Opt):
        self.options = options

    def as_flags(self) -> str:
        return " ".join(option.as_flags() for option in self.options)

    def as_keywords(self) -> str:
        return ", ".join(option.as_keywords() for option in self.options)


Part: TypeAlias = "str | Opt | Together | Message"


class _NewLine(str):
    """A line break of the message's own, unlike one in a user's text."""


NEW_LINE = _NewLine("\n")


class Message:
    """Text with places for options. A part may be another message, and `+` joins messages."""

    def __init__(self, *parts: Part):
        self.parts = parts

    def __add__(self, other: Part) -> "Message":
        return Message(*self.parts, other)

    def __radd__(self, other: Part) -> "Message":
        return Message(other, *self.parts)

    def as_flags(self) -> str:
        """Return the text for the command line, and for a report's findings and notes."""
        return "".join(part if isinstance(part, str) else part.as_flags() for part in self.parts)

    def as_lines(self) -> list[str]:
        """Return the text for the command line, cut at each `NEW_LINE` among the parts."""
        lines = groupby(self.parts, lambda part: part is NEW_LINE)
        return [Message(*parts).as_flags() for is_break, parts in lines if not is_break]

    def as_keywords(self) -> str:
        """Return the text for a Python caller."""
        return "".join(part if isinstance(part, str) else part.as_keywords() for part in self.parts)


class RocReportError(Exception):
    """The data, an option or an output cannot be used. The message gives the cause and the fix."""

    def __init__(self, *parts: Part):
        #: Use this, not `str(error)`, to quote the error inside another message.
        self.message = Message(*parts)
        super().__init__(self.message.as_keywords())

    @property
    def with_flags(self) -> str:
        """The message with options as command-line flags. `str` gives them as Python keywords."""
        return self.message.as_flags()


class OneClassError(RocReportError):
    """The cases lack a class, so they have no ROC curve. An overview lists such a member.

    `lack` says so in one sentence, without the advice that is meant for a single report.
    """

    def __init__(self, *parts: Part, lack: str | None = None):
        super().__init__(*parts)
        self.lack = lack or self.with_flags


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
