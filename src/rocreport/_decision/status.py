"""A rule's status. This is the one place where checks become a status."""

from collections.abc import Sequence

from rocreport._record.format import Check, Status


def status_of(checks: Sequence[Check]) -> Status:
    """The status that follows from the required checks on one rule and on its model.

    A rule has a check against chance on each of its datasets, if anything is required of the
    threshold itself. Without one, the model's limits can reject it, but confirm nothing.
    """
    checks = [check for check in checks if check.counts]
    bases = {check.basis for check in checks if check.kind == "chance"}
    if any(check.verdict == "not_met" for check in checks):
        return "rejected"
    if bases and all(check.is_confirmed for check in checks):
        return "confirmed"
    if bases and all(check.is_confirmed or check.assured for check in checks):
        return "assured"
    return "unconfirmed" if bases & {"judge", "shared"} else "untested"
