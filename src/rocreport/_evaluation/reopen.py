"""A stored record as a run again, with its options typed."""

from rocreport._errors import RocReportError
from rocreport._options.parse import options_of
from rocreport._record.integrity import contradiction, first_fault
from rocreport._record.overview import member_of, verdict_over
from rocreport._record.stored import Stored, StoredOverview, damaged, shown_from
from rocreport._text.overview import Survey
from rocreport._text.run import Run


def run_in(stored: Stored) -> Run:
    """The stored run, whether or not its numbers hang together."""
    try:
        options = options_of(stored.record.settings)
    except RocReportError as error:
        raise damaged(stored.path, error.with_flags.rstrip(".")) from error
    with shown_from(stored.path):
        return Run(stored.record, options)


def fault_of(run: Run) -> str | None:
    """What is wrong with a stored run, if anything shows without its data."""
    goals = {(c.kind, c.target) for c in run.criteria}
    return first_fault(run, goals) or contradiction(run)


def reopened(stored: Stored) -> Run:
    """The stored run. A damaged one is refused."""
    run = run_in(stored)
    if fault := fault_of(run):
        raise damaged(stored.path, fault)
    return run


def survey_in(stored: StoredOverview) -> Survey:
    """The stored overview. A damaged one is refused, as is one with a damaged member."""
    record = stored.record
    runs = {m.name: reopened(stored.member(m.record)) for m in record.members if m.record}
    for member in record.members:
        if member.record and member != member_of(member.name, member.record):
            raise damaged(stored.path, f"the verdict of {member.name!r} is not that of its report")
        if not member.record and (member.verdict == "pass" or not member.reason or not runs):
            raise damaged(stored.path, f"it lacks the report of {member.name!r}")
    if record.verdict != verdict_over(record.members):
        raise damaged(stored.path, "its verdict is not the worst of its members'")
    if len({member.name for member in record.members}) < len(record.members):
        raise damaged(stored.path, "two members have one name")
    return Survey(record, runs)
