"""Provenance: the inputs, versions and time of a run, and the command that repeats it."""

import os
import platform
import shlex
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version

from rocreport._errors import ON_BY_DEFAULT, RocReportError, flag
from rocreport._options.declared import OPTIONS
from rocreport._record.format import Input, Provenance, Settings, Version
from rocreport._version import VERSION


def provenance_of(inputs: tuple[Input, ...], settings: Settings) -> Provenance:
    return Provenance(inputs, versions(), now(), command(inputs, settings))


def command(inputs: Sequence[Input], settings: Settings) -> str:
    """The build command, for a POSIX shell."""
    return shlex.join(_words(inputs, settings))


@cache
def versions() -> tuple[Version, ...]:
    libraries = (Version(name, version(name)) for name in ("numpy", "scipy", "duckdb"))
    return Version("rocreport", VERSION), Version("python", platform.python_version()), *libraries


def now() -> str:
    """The time in UTC; that of SOURCE_DATE_EPOCH, if it is set."""
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        moment = datetime.fromtimestamp(int(epoch), UTC) if epoch else datetime.now(UTC)
    except (ValueError, OverflowError, OSError) as error:
        raise RocReportError(
            f"SOURCE_DATE_EPOCH must be whole seconds since 1970, not {epoch!r}."
        ) from error
    return moment.isoformat(timespec="seconds").replace("+00:00", "Z")


def _words(inputs: Sequence[Input], settings: Settings) -> Iterator[str]:
    """The words of the command. A table in memory has no path, so it becomes `table1.parquet`."""
    yield from ("rocreport", "build")
    for number, source in enumerate(inputs, 1):
        path = source.path or f"table{number}.parquet"
        if source.dataset is not None:
            yield f"{source.dataset}={path}"
        else:
            yield f"./{path}" if path.startswith("-") and path != "-" else path
    for option in OPTIONS:
        value = getattr(settings, option)
        if option in ON_BY_DEFAULT:
            value = not value
        if option in settings.defaults or value is False or value is None or value == ():
            continue
        if value is True:
            yield flag(option)
        elif option in ("columns", "class_counts"):
            yield from (flag(option), ",".join(value))
        else:
            for item in value if isinstance(value, tuple) else [value]:
                yield from (flag(option), str(item))
