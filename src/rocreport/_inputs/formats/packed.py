"""Unpack compressed files, refusing those that would fill the memory."""

import gzip
import re
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from rocreport._errors import RocReportError
from rocreport._options.sizes import LONGEST_ROW

#: A file may unpack to this many bytes, or to so many times its size if that is more.
_ALWAYS, _TIMES = 500_000_000, 100
# A spreadsheet library holds a sheet as a full rectangle, with a copy of its text in each cell.
_MOST_CELLS = 50_000_000
_CHUNK = LONGEST_ROW // 2
# JSON may be one long line, and so may an archive or Parquet.
_NO_ROWS = re.compile(rb"(\xef\xbb\xbf|\xff\xfe)?\s*[\[{]|PK\x03\x04|PAR1|\xd0\xcf")
_FAR_CELL = re.compile(rb' r="([A-Z]{2,3})\d+"[^>]*(?<!/)>')
_SHARED = re.compile(rb' t="s"[^>]*><(?:\w+:)?v>(\d+)')


def gunzipped(name: str, data: bytes) -> bytes:
    chunks: list[bytes] = []
    unbroken = 0
    with gzip.open(BytesIO(data)) as file:
        while chunk := file.read(_CHUNK):
            chunks.append(chunk)
            unbroken = 0 if b"\n" in chunk or b"\r" in chunk else unbroken + len(chunk)
            if unbroken > LONGEST_ROW and not _NO_ROWS.match(chunks[0]):
                raise long_row(name)
            _check_unpacked(name, len(data), len(chunks) * _CHUNK)
    return b"".join(chunks)


def long_row(where: str) -> RocReportError:
    return RocReportError(
        f"{where} has a row of over {LONGEST_ROW // 10**6} MB, which is the limit. Check "
        "that it is a table with a line for each case."
    )


def check_archive(name: str, data: bytes) -> None:
    """Refuse a workbook or .npz file that is damaged, or would be too large when unpacked.

    A member that is larger than the archive says counts as damage.
    """
    try:
        with ZipFile(BytesIO(data)) as archive:
            _check_unpacked(name, len(data), sum(member.file_size for member in archive.infolist()))
            parts = {part: archive.read(part) for part in archive.namelist() if ".npy" not in part}
    except (BadZipFile, NotImplementedError, RuntimeError) as error:
        raise RocReportError(f"Cannot unpack {name}; it is damaged or cut short.") from error
    texts = re.split(rb"<(?:\w+:)?si\b", parts.get("xl/sharedStrings.xml", b""))[1:]
    lengths, longest = dict(enumerate(map(len, texts))), max(map(len, texts), default=0)
    for sheet in (markup for part, markup in parts.items() if "/worksheets/" in part):
        _check_area(name, sheet)
        if longest * sheet.count(b' t="s"') > _ALWAYS:
            copies = sum(lengths.get(int(text[1]), 0) for text in _SHARED.finditer(sheet))
            _check_unpacked(name, len(data), copies)


def _check_area(name: str, sheet: bytes) -> None:
    far = {cell[1] for cell in _FAR_CELL.finditer(sheet)}
    width = max((sum((c - 64) * 26**i for i, c in enumerate(own[::-1])) for own in far), default=0)
    rows = re.finditer(rb' r="[A-Z]+(\d{4,})"[^>]*(?<!/)>', sheet) if width else ()
    if width * max((int(row[1]) for row in rows), default=0) > _MOST_CELLS:
        raise RocReportError(
            f"A sheet of {name} spans more than {_MOST_CELLS:,} cells, which is the limit. Remove "
            "the stray cells far from the table, or save it as CSV."
        )


def _check_unpacked(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(_ALWAYS, _TIMES * packed):
        raise RocReportError(
            f"{name} unpacks to over {_ALWAYS // 10**6} MB and over {_TIMES} times its size, which "
            "is the limit. If it is sound, unpack it yourself or save it as Parquet."
        )
