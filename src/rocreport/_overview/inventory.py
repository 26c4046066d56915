"""An overview of stored reports."""

import hashlib
import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from os import fspath
from os.path import exists
from pathlib import PurePath
from typing import Any, NamedTuple

from rocreport._errors import RocReportError, printable
from rocreport._evaluation.provenance import now, versions
from rocreport._evaluation.reopen import reopened
from rocreport._inputs.table import natural_order
from rocreport._options.declared import Options
from rocreport._options.sizes import check_members
from rocreport._record.format import Provenance, Record
from rocreport._record.named_files import files_to_keep
from rocreport._record.overview import (
    OVERVIEW_FORMAT,
    OverviewRecord,
    hashed_input,
    member_of,
    verdict_over,
)
from rocreport._record.stored import read_stored, to_json
from rocreport._report import Report, record_and_inputs


class _Found(NamedTuple):
    """A report, the name that it was given, and the files that no output may replace."""

    name: str | None
    path: str | None
    sha256: str
    record: Record
    kept: Sequence[PurePath]


def inventory_of(reports: Any, look: Options) -> tuple[OverviewRecord, list[PurePath]]:
    """The record, and the files that it rests on. `reports` are by name, or in a list."""
    items = _by_name(reports)
    if not items:
        raise RocReportError("No report was given. Name the files of the reports to list.")
    check_members(len(items))
    found = [_found(*item) for item in items]
    named = sorted(zip(_names(found), found, strict=True), key=lambda pair: natural_order(pair[0]))
    for name, times in Counter(name for name, _ in named).items():
        if times > 1:
            raise RocReportError(
                f"{times} reports are called {name!r}. Give each a name of its own, as in "
                "cards=review.pdf."
            )
    members = tuple(member_of(name, own.record) for name, own in named)
    inputs = tuple(hashed_input(own.path, "report", own.sha256) for _, own in named)
    words = (f"{name}={own.path or f'table{n}.json'}" for n, (name, own) in enumerate(named, 1))
    made = Provenance(inputs, versions(), now(), shlex.join(["rocreport", "overview", *words]))
    verdict, settings = verdict_over(members), look.recorded()
    record = OverviewRecord(OVERVIEW_FORMAT, "reports", members, verdict, settings, made)
    return record, [path for own in found for path in own.kept]


def _by_name(reports: Any) -> list[tuple[str | None, Any]]:
    if isinstance(reports, Mapping):
        return [(str(name), report) for name, report in reports.items()]
    items: list[tuple[str | None, Any]] = []
    for item in reports if isinstance(reports, list | tuple) else [reports]:
        is_named = isinstance(item, str) and "=" in item and not exists(item)  # noqa: PTH110
        name, _, path = item.partition("=") if is_named else (None, "", item)
        items.append((name, path))
    return items


def _found(name: str | None, report: Any) -> _Found:
    if isinstance(report, Report):
        record, kept = record_and_inputs(report)
        return _Found(name, None, hashlib.sha256(to_json(record)).hexdigest(), record, kept)
    if not isinstance(report, str | PurePath):
        raise RocReportError(f"A member is a report or its path, not a {type(report).__name__}.")
    record = reopened(stored := read_stored(report)).record
    sha256, kept = hashlib.sha256(stored.content).hexdigest(), files_to_keep(stored)
    return _Found(name, printable(fspath(report)), sha256, record, [stored.path.absolute(), *kept])


def _names(found: Sequence[_Found]) -> list[str]:
    """The given name, or else the first of its title, file, folder and path that no other has."""

    def choices(own: _Found) -> list[str | None]:
        title, path = own.record.settings.title, PurePath(own.path or "")
        return [title if title != Options.title else None, path.stem, path.parent.name, own.path]

    every = [choices(own) for own in found]
    unique = (
        [n for at, n in enumerate(own) if n and sum(other[at] == n for other in every) == 1]
        for own in every
    )
    return [
        printable(own.name or next(iter(names), own.record.settings.title))
        for own, names in zip(found, unique, strict=True)
    ]
