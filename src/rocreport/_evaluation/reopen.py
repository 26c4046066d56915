"""A stored record as a run again, with its options typed."""

from rocreport._errors import RocReportError
from rocreport._options.parse import options_of
from rocreport._record.integrity import contradiction, first_fault
from rocreport._record.stored import Stored, damaged, shown_from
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
