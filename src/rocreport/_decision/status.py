"""A rule's status. This is the one place where checks become a status."""

from collections.abc import Sequence

from rocreport._record.format import Check, Status


def status_of(checks: Sequence[Check]) -> Status:
    """The status that follows from all the checks on one rule. Subgroups have no say in it."""
    verdicts = {check.verdict for check in checks if check.subgroup is None}
    if not verdicts:
        return "untested"
    if "not_met" in verdicts:
        return "rejected"
    return "unconfirmed" if "inconclusive" in verdicts else "confirmed"
