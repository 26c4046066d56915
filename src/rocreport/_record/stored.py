"""The record as JSON, and getting it back out of a JSON, HTML or PDF report."""

import io
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import msgspec

from rocreport._errors import RocReportError
from rocreport._record.format import WEIGHTED_FORMAT, Record
from rocreport._record.older import upgraded

ATTACHMENT = "rocreport.json"
#: pypdf unpacks no more than this, which stops a small PDF from filling the memory.
MOST_ATTACHED = 75_000_000
_IN_HTML = re.compile(
    rb'<script type="application/json" id="rocreport-record">(.*?)(?:</script>|\Z)', re.DOTALL
)


@dataclass(frozen=True)
class Stored:
    """A report file, its JSON, and its record, which has the right shape but any numbers."""

    path: Path
    kind: Literal["json", "html", "pdf"]
    content: bytes
    json: bytes
    record: Record


@dataclass(frozen=True)
class _Versioned:
    format: Any = None


def to_json(record: Record) -> bytes:
    return msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n"


def as_stored(record: Record) -> Record:
    """Return the record as it will be read back, in which a 0 in place of a float is 0.0.

    `verify` makes the page again from the stored record, so the first page must be made from the
    very same values.
    """
    return msgspec.json.decode(msgspec.json.encode(record), type=Record)


def schema() -> dict[str, Any]:
    """The JSON Schema of the record, as plain dictionaries and lists."""
    types = msgspec.json.decode(msgspec.json.encode(msgspec.json.schema(Record)))["$defs"]
    root = types.pop("Record")
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **root, "$defs": types}


def read_stored(file: str | PathLike[str]) -> Stored:
    path = Path(file)
    try:
        content = path.read_bytes()
    except OSError as error:
        raise RocReportError(f"Cannot read {path}: {error.strerror}.") from error
    text = content.removeprefix(b"\xef\xbb\xbf").lstrip()
    if text.startswith(b"{"):
        return Stored(path, "json", content, text, _decode(path, text))
    is_pdf = text.startswith(b"%PDF")
    found = _attachments(path, content) if is_pdf else _IN_HTML.findall(content)
    if len(found) != 1:
        raise RocReportError(
            f"{path} holds {'more than one' if found else 'no'} rocreport record. Give a .json, "
            ".html or .pdf file just as rocreport wrote it. Word, Excel and Markdown files and "
            "printed pages are working copies, which cannot be checked or opened."
        )
    return Stored(path, "pdf" if is_pdf else "html", content, found[0], _decode(path, found[0]))


def damaged(path: object, cause: object) -> RocReportError:
    return RocReportError(
        f"The record in {path} is damaged: {cause}. Use another copy, or build the report again."
    )


@contextmanager
def shown_from(path: object) -> Iterator[None]:
    """Around the showing of a stored record, whose numbers no check can hold to every range."""
    try:
        yield
    except (RocReportError, MemoryError):
        raise
    except Exception as error:
        if path is None:
            raise
        raise damaged(path, f"its values cannot be shown ({type(error).__name__})") from error


def _attachments(path: Path, content: bytes) -> list[bytes]:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        return PdfReader(io.BytesIO(content)).attachments.get(ATTACHMENT, [])
    except Exception as error:  # pypdf raises many kinds of error on a broken file
        raise damaged(path, f"the PDF cannot be read ({error})") from error


def _decode(path: Path, text: bytes) -> Record:
    try:
        version = msgspec.json.decode(text, type=_Versioned).format
        if version is None:
            raise RocReportError(f"{path} is not a rocreport record: it has no format number.")
        number = msgspec.convert(version, int)
        if number > WEIGHTED_FORMAT:
            raise RocReportError(
                f"{path} has record format {number}, and this rocreport reads formats up to "
                f"{WEIGHTED_FORMAT}. Upgrade rocreport to open it."
            )
        if number < 1:
            raise damaged(path, f"there is no format {number}")
        record = msgspec.json.decode(text, type=Record)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise damaged(path, error) from error
    with shown_from(path):
        return upgraded(record)
