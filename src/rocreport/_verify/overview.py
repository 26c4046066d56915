"""Checking an overview: one that a run made by running it again, and an inventory by its files."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from rocreport._errors import RocReportError
from rocreport._inputs.sources import Source
from rocreport._options.members import own_options
from rocreport._options.parse import options_of
from rocreport._overview.making import overview_of
from rocreport._record.format import Record
from rocreport._record.named_files import located
from rocreport._record.overview import OverviewRecord
from rocreport._record.stored import StoredOverview, read_stored, shown_from
from rocreport._verify.differences import differences
from rocreport._verify.numbers import compare_form, compare_numbers
from rocreport._verify.outcome import Outcome

_OF_THE_PAGE = ("title", "author", "note", "brief", "paper", "templates", "defaults")


def run_again(stored: StoredOverview, sources: Sequence[Source]) -> OverviewRecord:
    options, recorded = options_of(stored.record.settings), stored.record.settings.previous
    previous = recorded and located(stored, recorded)
    if recorded and not previous:
        raise RocReportError(
            f"Cannot find the previous overview, {recorded}. Put it beside this one."
        )
    options = replace(options, previous=str(previous) if previous else None)

    def as_recorded(path: str) -> str:
        return recorded if recorded and path == options.previous else path

    with shown_from(stored.path):
        return overview_of(sources, options, own_options(stored.record.own), as_recorded)


def compare_members(stored: StoredOverview, fresh: OverviewRecord, outcome: Outcome) -> None:
    """Compare every member's numbers, and those that are about them all."""
    record, found = stored.record, Outcome()
    compare_form(stored, fresh, found)
    found.differences += differences(_own_part(record), _own_part(fresh), "")
    for before, now in zip(record.members, fresh.members, strict=False):
        if before.record and now.record:
            compare_numbers(before.record, now.record, own := Outcome())
            own.differences += differences(_settings(before.record), _settings(now.record), "")
            own.checked = []
            found.add(own.about(before.name))
    if not found.differences:
        found.checked.append(
            f"every number of the {len(record.members)} members and of the overview, recomputed "
            "from the inputs."
        )
    outcome.add(found)


def _own_part(record: OverviewRecord) -> dict[str, Any]:
    """All but the members' records, and what depends on where and when it was made."""
    members = tuple(replace(m, record=None, reason=m.reason and "a reason") for m in record.members)
    part = asdict(replace(record, members=members))
    return {name: value for name, value in part.items() if name not in ("settings", "provenance")}


def _settings(record: Record) -> dict[str, Any]:
    settings = asdict(record.settings)
    return {"settings": {k: v for k, v in settings.items() if k not in _OF_THE_PAGE}}


def compare_reports(
    stored: StoredOverview, verified: Callable[[Path], Outcome], outcome: Outcome
) -> None:
    """Check that each member is the report in its file, and verify that file."""
    inputs = stored.record.provenance.inputs
    if len(inputs) != len(stored.record.members):
        outcome.differences.append("the record does not name a file for each member.")
    for member, source in zip(stored.record.members, inputs, strict=False):
        own = Outcome()
        try:
            if (path := located(stored, source.path) if source.path else None) is None:
                raise RocReportError(f"Cannot find its file, {source.path or 'as it had none'}.")
            report = read_stored(path)
            if hashlib.sha256(report.content).hexdigest() != source.sha256:
                own.differences.append(f"the bytes of {path}.")
            elif report.record != member.record:
                own.differences.append(f"its record, and the one in {path}.")
            else:
                own = verified(path)
                own.checked = [f"{path}, as far as it was checked."] if own.checked else []
        except RocReportError as error:
            own.skip("its numbers", error.with_flags)
        outcome.add(own.about(member.name))
