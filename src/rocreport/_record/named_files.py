"""Finding the files that a stored record names: its inputs, and the previous report.

`verify` looks for them to read them, and `Report.save` to keep from overwriting them.
"""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path, PurePath, PureWindowsPath

from rocreport._record.stored import AnyStored, Stored

# Windows contacts the server as soon as it is asked about \\server\share or \??\UNC\server\share.
_ON_A_SERVER = re.compile(r"[\\/]([\\/]|\?\?)")


def located(stored: AnyStored, recorded: str) -> Path | None:
    """Return the first plain file or folder that a recorded path may stand for, if any."""
    return next(iter(_at_its_path(stored, recorded) or _by_its_name(stored, recorded)), None)


def files_to_keep(stored: AnyStored) -> list[PurePath]:
    """Return everything that the record may have been made from, wherever `verify` would look.

    A path on a server is a `PureWindowsPath`, which can be compared but not opened.
    """
    record = stored.record
    inputs = [each.path for each in record.provenance.inputs if each.path and each.path != "-"]
    found = [path for name in inputs for path in _at_its_path(stored, name)]
    found += [path for name in inputs for path in _by_its_name(stored, name)]
    if previous := record.settings.previous:
        found += (originals := _at_its_path(stored, previous))
        # Each year's folder may have its own report.html, so a namesake need not be a copy.
        namesakes = _by_its_name(stored, previous)
        found += [path for path in namesakes if not originals or _is_previous(stored, path)]
    if templates := record.settings.templates:
        found += _at_its_path(stored, f"{templates}/report.html")
    remote = filter(_ON_A_SERVER.match, [*inputs, previous or ""])
    return [*(path.absolute() for path in found), *map(PureWindowsPath, remote)]


def _at_its_path(stored: AnyStored, recorded: str) -> list[Path]:
    """Look from the current folder and from the report's, but never on a server."""
    if _ON_A_SERVER.match(recorded):
        return []
    return _existing(Path(recorded), stored.path.parent / recorded)


def _by_its_name(stored: AnyStored, recorded: str) -> list[Path]:
    """Look beside the report. Either kind of slash is read, as it may be from another system."""
    name = PureWindowsPath(recorded).name
    return _existing(stored.path.parent / name) if name else []


def _existing(*paths: Path) -> list[Path]:
    # os.path answers False for a bad name, where pathlib raises.
    return [p for p in paths if os.path.isfile(p) or os.path.isdir(p)]  # noqa: PTH112, PTH113


def _is_previous(stored: AnyStored, path: Path) -> bool:
    with suppress(OSError):
        if isinstance(stored, Stored) and (previous := stored.record.previous):
            return hashlib.sha256(path.read_bytes()).hexdigest() == previous.sha256
    return False
