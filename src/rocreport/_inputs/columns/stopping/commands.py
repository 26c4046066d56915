"""The commands that a stop prints: the user's own, with the options that settle the doubt."""

import shlex
from collections.abc import Sequence
from typing import Any

from rocreport._errors import NEW_LINE, Opt, Part, RocReportError, Together
from rocreport._inputs.ambiguous import AmbiguousError, several
from rocreport._options.declared import OPTIONS, Options


def with_commands(
    stop: AmbiguousError, paths: Sequence[tuple[str | None, str]], options: Options
) -> RocReportError:
    """Return the error with a command for each reading. `paths` has each input's dataset."""
    is_one_dataset = len({dataset for dataset, _ in paths}) == 1
    parts: list[Part] = [stop.message]
    for when, added in stop.choices:
        if is_one_dataset or all(option.name != "split" for option in added):
            parts += [NEW_LINE, f"{when}:", NEW_LINE, "  ", _Command(paths, options, added)]
    return RocReportError(*parts)


class _Command(Together):
    """The user's command with options added. In Python it is the added keywords alone."""

    def __init__(
        self, paths: Sequence[tuple[str | None, str]], given: Options, added: Sequence[Opt]
    ):
        super().__init__(
            *(
                several("ignore", [*given.ignore, *_values(o.value)]) if o.name == "ignore" else o
                for o in added
            )
        )
        self._paths, self._given = paths, given

    def as_flags(self) -> str:
        replaced = {option.name for option in self.options}
        if splits := "split" in replaced:
            replaced.add("dataset")
        words = ["rocreport", "build"]
        words += [path if splits or not name else f"{name}={path}" for name, path in self._paths]
        settings = self._given.recorded()
        for name in (n for n in OPTIONS if n not in (*replaced, *settings.defaults)):
            value = getattr(settings, name)
            if value is True:
                words.append(Opt(name).as_flags())
            elif value is not None and value is not False:
                items = _values(value) if OPTIONS[name].repeats else [",".join(_values(value))]
                words += [word for item in items for word in (Opt(name).as_flags(), item)]
        added = (
            f"{Opt(o.name).as_flags()} {_quoted(v)}" for o in self.options for v in _values(o.value)
        )
        return " ".join([shlex.join(words), *added])


def _values(value: Any) -> list[str]:
    return [*map(str, value)] if isinstance(value, list | tuple) else [str(value)]


def _quoted(text: str) -> str:
    """Return a name in quotes that a shell accepts, even where it needs none."""
    return quoted if (quoted := shlex.quote(text)) != text else f"'{text}'"
