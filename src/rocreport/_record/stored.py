"""The record as JSON, and getting it back out of a JSON, HTML or PDF report."""

import io
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import msgspec

from rocreport._errors import Opt, Placeholder, RocReportError
from rocreport._record.format import WEIGHTED_FORMAT, Record
from rocreport._record.older import upgraded
from rocreport._record.overview import OVERVIEW_FORMAT, OverviewRecord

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
class StoredOverview:
    """As `Stored`, for an overview."""

    path: Path
    kind: Literal["json", "html", "pdf"]
    content: bytes
    json: bytes
    record: OverviewRecord

    def member(self, record: Record) -> Stored:
        """One member's record, as if it were all that this file holds."""
        return Stored(self.path, "json", self.content, msgspec.json.encode(record), record)


AnyStored = Stored | StoredOverview


@dataclass(frozen=True)
class _Unread:
    """An object whose fields are passed over."""


@dataclass(frozen=True)
class _Versioned:
    format: Any = None
    members: list[_Unread] | None = None


def to_json(record: Record | OverviewRecord) -> bytes:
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
    """Read the file of a single report."""
    if isinstance(stored := read_either(file), StoredOverview):
        raise RocReportError(
            f"{stored.path} is an overview, and a single report is needed here. Write one of its "
            "members with rocreport render and ",
            Opt("member", Placeholder("NAME")),
            ". To review all its members again, use ",
            Opt("each_label", True),
            " or ",
            Opt("each"),
            ".",
        )
    return stored


def read_either(file: str | PathLike[str]) -> AnyStored:
    """Read the file of a report or of an overview."""
    path = Path(file)
    try:
        content = path.read_bytes()
    except OSError as error:
        raise RocReportError(f"Cannot read {path}: {error.strerror}.") from error
    text = content.removeprefix(b"\xef\xbb\xbf").lstrip()
    if text.startswith(b"{"):
        return _decoded(path, "json", content, text)
    is_pdf = text.startswith(b"%PDF")
    found = _attachments(path, content) if is_pdf else _IN_HTML.findall(content)
    if len(found) != 1:
        raise RocReportError(
            f"{path} holds {'more than one' if found else 'no'} rocreport record. Give a .json, "
            ".html or .pdf file just as rocreport wrote it. Word, Excel and Markdown files and "
            "printed pages are working copies, which cannot be checked or opened."
        )
    return _decoded(path, "pdf" if is_pdf else "html", content, found[0])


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


def _decoded(
    path: Path, kind: Literal["json", "html", "pdf"], content: bytes, text: bytes
) -> AnyStored:
    try:
        head = msgspec.json.decode(text, type=_Versioned)
        if head.format is None:
            raise RocReportError(f"{path} is not a rocreport record: it has no format number.")
        newest = OVERVIEW_FORMAT if head.members else WEIGHTED_FORMAT
        _check_format(path, msgspec.convert(head.format, int), newest)
        record = msgspec.json.decode(text, type=OverviewRecord if head.members else Record)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise damaged(path, error) from error
    with shown_from(path):
        if isinstance(record, Record):
            return Stored(path, kind, content, text, upgraded(record))
        for own in filter(None, (member.record for member in record.members)):
            _check_format(path, own.format, WEIGHTED_FORMAT)
        members = tuple(replace(m, record=m.record and upgraded(m.record)) for m in record.members)
        return StoredOverview(path, kind, content, text, replace(record, members=members))


def _check_format(path: Path, number: int, newest: int) -> None:
    if number > newest:
        raise RocReportError(
            f"{path} has record format {number}, and this rocreport reads formats up to "
            f"{newest}. Upgrade rocreport to open it."
        )
    if number < 1:
        raise damaged(path, f"there is no format {number}")
