"""The commands that a stop prints: the user's own, with the options that settle the doubt."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from rocreport._errors import NEW_LINE, ON_BY_DEFAULT, Opt, Part, RocReportError, Together, flag
from rocreport._inputs.ambiguous import AmbiguousError, several
from rocreport._inputs.sources import Source, as_arguments
from rocreport._options.config import configs_in
from rocreport._options.declared import DELIVERY, OPTIONS, Options


class Call(NamedTuple):
    """What the user typed, by Python name, and what that came to once a config file was read."""

    typed: Mapping[str, Any]
    sources: Sequence[Source]
    options: Options


def with_commands(stop: AmbiguousError, call: Call) -> RocReportError:
    """Return the error with a command for each reading."""
    is_one_dataset = len({source.dataset for source in call.sources}) == 1
    parts: list[Part] = [stop.message]
    for when, added in stop.choices:
        splits = any(option.name == "split" for option in added)
        if splits and not is_one_dataset:
            continue
        # A flag can replace a key of the config file, but cannot take one away.
        clashes = splits and call.options.dataset and "dataset" not in call.typed
        configs = " or ".join(map(str, configs_in(call.typed)))
        first = f", remove dataset from {configs}, and then" if clashes else ""
        parts += [NEW_LINE, f"{when}{first}:", NEW_LINE, "  ", _Command(call, added)]
    return RocReportError(*parts)


class _Command(Together):
    """The user's command with options added. In Python it is the added keywords alone."""

    def __init__(self, call: Call, added: Sequence[Opt]):
        ignored = call.options.ignore
        super().__init__(
            *(
                several("ignore", [*ignored, *_values(o.value)]) if o.name == "ignore" else o
                for o in added
            )
        )
        self._call = call

    def as_flags(self) -> str:
        typed, sources, options = self._call
        replaced, data = {option.name for option in self.options}, as_arguments(typed)
        if "split" in replaced:
            # The column now gives the roles, so the files lose theirs.
            replaced.add("dataset")
            data = [source.path or "TABLE" for source in sources]
        words = ["rocreport", "build", *data]
        values = {**typed, **vars(options.recorded())}
        for name, option in (OPTIONS | DELIVERY).items():
            if name not in typed or name in replaced:
                continue
            spelled, value = "-o" if name == "output" else flag(name), values[name]
            if option.value:
                items = _values(value) if option.repeats else [",".join(_values(value))]
                words += [word for item in items for word in (spelled, item)]
            elif value != (name in ON_BY_DEFAULT):
                words.append(spelled)
        added = (text for option in self.options for text in _as_typed(option))
        return " ".join([shlex.join(words), *added])


def _as_typed(option: Opt) -> list[str]:
    if option.value is True:
        return [flag(option.name)]
    return [f"{flag(option.name)} {_quoted(value)}" for value in _values(option.value)]


def _values(value: Any) -> list[str]:
    return [*map(str, value)] if isinstance(value, list | tuple) else [str(value)]


def _quoted(text: str) -> str:
    """Return a name in quotes that a shell accepts, even where it needs none."""
    return quoted if (quoted := shlex.quote(text)) != text else f"'{text}'"
