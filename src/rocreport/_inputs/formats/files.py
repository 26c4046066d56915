"""Opening a path: its format, its hash, and its table."""

import gzip
import hashlib
import re
import sys
import zlib
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from rocreport._errors import RocReportError, printable
from rocreport._inputs.formats.delimited import delimited_table
from rocreport._inputs.formats.json_rows import json_table
from rocreport._inputs.formats.npz import npz_table
from rocreport._inputs.formats.packed import check_archive, gunzipped
from rocreport._inputs.formats.parquet import MAGIC, parquet_parts, parquet_table
from rocreport._inputs.formats.sql import connect
from rocreport._inputs.formats.text import text_of
from rocreport._inputs.formats.unread import refuse_unread_format
from rocreport._inputs.formats.workbook import workbook_table
from rocreport._inputs.table import Table
from rocreport._options.declared import Options
from rocreport._parallel import in_background

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# A zip file whose first member is an array.
_NPZ = re.compile(rb"(?s)PK\x03\x04.{26}[^\0]{0,255}\.npy")
_GZIP = b"\x1f\x8b"
# JSON after a comment line also matches, so that the error points at the comment.
_JSON = re.compile(r'(?:(?:#|//|```).*\n)?\s*(?:(?:\[\s*)?\{\s*["}]|\[\s*[\[\]])')


def open_file(
    path: str, shown: str, options: Options, stack: ExitStack
) -> tuple[Table, Callable[[], str]]:
    """Return the file's table, named as `shown`, and a function that gives its SHA-256.

    Closing `stack` removes the temporary files that the table reads.
    """
    name = "standard input" if path == "-" else printable(shown)
    try:
        scratch = Path(stack.enter_context(TemporaryDirectory(prefix="rocreport-")))
        if path != "-" and (parts := parquet_parts(Path(path))):
            digest = in_background(lambda: _hash_files(Path(path), parts))
            table = parquet_table(name, Path(path), parts, scratch, stack.enter_context(connect()))
            return table, digest.result
        data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
        digest = in_background(lambda: hashlib.sha256(data).hexdigest())
        return _table(name, data, options, scratch, stack), digest.result
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise RocReportError(f"Cannot unpack {name}; it is damaged or cut short.") from error
    except OSError as error:
        raise RocReportError(f"Cannot read {name}: {error.strerror}.") from error


def _table(name: str, data: bytes, options: Options, scratch: Path, stack: ExitStack) -> Table:
    if data.startswith(_GZIP):
        data = gunzipped(name, data)
    if data.startswith(_WORKBOOKS[0]):
        check_archive(name, data)
    if _NPZ.match(data):
        return npz_table(name, data, options)
    if data.startswith(_WORKBOOKS):
        return workbook_table(name, data, options)
    refuse_unread_format(name, data)
    copy = scratch / "rows"
    if data.startswith(MAGIC):
        copy.write_bytes(data)
        return parquet_table(name, copy, [copy], scratch, stack.enter_context(connect()))
    text = text_of(name, data, options.encoding)
    if _JSON.match(text):
        return json_table(name, text)
    return delimited_table(name, text, options, copy, stack.enter_context(connect()))


def _hash_files(root: Path, parts: list[Path]) -> str:
    """Return a file's SHA-256. For a folder, hash what `sha256sum` prints for its parts."""
    digests = []
    for part in parts:
        with part.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    if not root.is_dir():
        return digests[0]
    lines = map("{}  {}\n".format, digests, (p.relative_to(root).as_posix() for p in parts))
    return hashlib.sha256(printable("".join(lines)).encode()).hexdigest()
