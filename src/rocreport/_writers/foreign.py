"""Telling rocreport's own workbooks and JSON files from the predictions that look like them."""

import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

#: What the first sheet of each of our workbooks says.
_IN_A_WORKBOOK = b"A working copy of the report computed at "
_LOOKED_AT = 1 << 20


@dataclass
class _Provenance:
    command: str


@dataclass
class _Record:
    provenance: _Provenance


def is_foreign(path: Path) -> bool:
    """Return whether a path holds a workbook or JSON with content that rocreport did not write."""
    is_ours = {".json": _is_our_json, ".xlsx": _is_our_workbook}.get(path.suffix.lower())
    if is_ours is None or not (path.is_file() and path.stat().st_size):
        return False
    with suppress(OSError, KeyError, ValueError, RecursionError, zipfile.BadZipFile):
        return not is_ours(path)
    return True


def _is_our_json(path: Path) -> bool:
    text = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    return msgspec.json.decode(text, type=_Record).provenance.command.startswith("rocreport ")


def _is_our_workbook(path: Path) -> bool:
    with zipfile.ZipFile(path) as book, book.open("xl/sharedStrings.xml") as strings:
        return _IN_A_WORKBOOK in strings.read(_LOOKED_AT)
