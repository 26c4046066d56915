"""Read a config file: the options of `build` in TOML, with paths relative to the file."""

import tomllib
from collections.abc import Mapping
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
KEYS = (*OPTIONS, *_PATH_LISTS, "figures", "quiet", "gate")


def with_config(given: Mapping[str, Any]) -> dict[str, Any]:
    """Return the given options, with those that they lack filled in from their config file.

    If any data is given, all the data that the file names is ignored.
    """
    stored = _read(given["config"]) if "config" in given else {}
    if any(key in given for key in DATA_KEYS):
        stored = {key: value for key, value in stored.items() if key not in DATA_KEYS}
    return stored | dict(given)


def as_recorded(path: str, config: str | PathLike[str] | None) -> str:
    """Return a path without the folders that only an absolute path to the config file added.

    It is relative to the current folder if the config file is in there, and else to that file.
    """
    folder, here = Path(config or "").parent, Path.cwd()
    if not (folder.is_absolute() and Path(path).is_relative_to(folder)):
        return path
    is_here = folder.is_relative_to(here) and here != here.parent
    return str(Path(path).relative_to(here if is_here else folder))


def _read(file: str | PathLike[str]) -> dict[str, Any]:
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
            value = [_beside(path, key, p) for p in (value if isinstance(value, list) else [value])]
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
