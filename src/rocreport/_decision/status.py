"""A rule's status. This is the one place where checks become a status."""

from collections.abc import Sequence

from rocreport._record.format import Check, Status


def status_of(checks: Sequence[Check]) -> Status:
    """The status that follows from all the checks on one rule. Subgroups have no say in it."""
    checks = [check for check in checks if check.subgroup is None]
    if not checks:
        return "untested"
    if any(check.verdict == "not_met" for check in checks):
        return "rejected"
    if all(check.is_confirmed for check in checks):
        return "confirmed"
    if all(check.is_confirmed or check.assured for check in checks):
        return "assured"
    has_a_judge = any(check.basis in ("judge", "shared") for check in checks)
    return "unconfirmed" if has_a_judge else "untested"
