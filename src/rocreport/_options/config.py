"""Read a config file: the options of `build` in TOML, with paths relative to the file."""

import tomllib
from collections.abc import Mapping, Sequence
from decimal import Decimal
from os import PathLike
from pathlib import Path
from typing import Any

from rocreport._errors import RocReportError, listing, nearest
from rocreport._options.declared import OPTIONS
from rocreport._options.values import ROLES

DATA_KEYS = ("data", *ROLES)
_PATH_LISTS = (*DATA_KEYS, "output")
_PATHS = ("templates", "figures", "previous")
KEYS = (*OPTIONS, *_PATH_LISTS, "figures", "quiet", "gate", "member")
FilePath = str | PathLike[str]


def configs_in(given: Mapping[str, Any]) -> list[FilePath]:
    files = given.get("config", ())
    return [files] if isinstance(files, str | PathLike) else [*files]


def with_config(given: Mapping[str, Any]) -> dict[str, Any]:
    """Return the given options, with those that they lack filled in from their config files.

    The files' limits add up, and any other key of a later file replaces the earlier one. If any
    data is given, all the data that the files name is ignored.
    """
    stored: dict[str, Any] = {}
    for own in map(_read, configs_in(given)):
        levels = (level for level in ("require", "watch") if level in stored and level in own)
        stored |= own | {level: [*_each(stored[level]), *_each(own[level])] for level in levels}
    if any(key in given for key in DATA_KEYS):
        stored = {key: value for key, value in stored.items() if key not in DATA_KEYS}
    return stored | dict(given)


def _each(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def as_recorded(path: str, configs: Sequence[FilePath]) -> str:
    """Return a path without the folders that only an absolute path to a config file added.

    It is relative to the current folder if the config file is in there, and else to that file.
    """
    here = Path.cwd()
    for folder in (Path(config).parent for config in reversed(configs)):
        if folder.is_absolute() and Path(path).is_relative_to(folder):
            is_here = folder.is_relative_to(here) and here != here.parent
            return str(Path(path).relative_to(here if is_here else folder))
    return path


def _read(file: FilePath) -> dict[str, Any]:
    """Return the file's options by their Python names. Decimals are read exactly, not as floats."""
    path = Path(file)
    try:
        table = tomllib.loads(path.read_text("utf-8-sig"), parse_float=Decimal)
    except OSError as error:
        raise RocReportError(f"Cannot read the config file {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise RocReportError(f"{path} is not valid TOML in UTF-8: {error}.") from error
    options: dict[str, Any] = {}
    for key, value in table.items():
        name = key.replace("-", "_")
        if name not in KEYS:
            hint = nearest(name, KEYS) or f" The keys are {listing(KEYS, len(KEYS))}."
            raise RocReportError(f"{path} has an unknown key, {key!r}.{hint}")
        if name in options:
            raise RocReportError(f"{path} sets {name} twice. Keep one.")
        if name in ("quiet", "gate") and not isinstance(value, bool):
            raise RocReportError(f"In {path}, {name} must be true or false.")
        if name in _PATH_LISTS:
            value = [_beside(path, key, p) for p in _each(value)]
        elif name in _PATHS:
            value = _beside(path, key, value)
        options[name] = value
    return options


def _beside(config: Path, key: str, value: object) -> str:
    """Return a path from the config file, taken relative to that file's folder."""
    if not isinstance(value, str) or "\0" in value:
        raise RocReportError(f"In {config}, {key} takes a path in quotes, not {value!r}.")
    if value == "-":
        return value
    name, equals, rest = value.partition("=")
    if key == "data" and equals and not (config.parent / value).exists():
        return f"{name}={config.parent / rest}"
    return str(config.parent / value)
