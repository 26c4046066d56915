"""The report's one verdict. This is the one place where it is decided."""

from collections.abc import Sequence

from rocreport._record.format import Finding, ReportVerdict
from rocreport._record.lookup import Lookup


def verdict_of(run: Lookup, findings: Sequence[Finding]) -> ReportVerdict:
    """The verdict that follows from the rules' statuses, the limits' checks and the findings."""
    statuses = {rule.status for rule in run.asked}
    checks = [check for check in run.limit_checks if check.counts]
    missed = {check.level for check in checks if check.verdict == "not_met"}
    # A rule that was asked for has its own doubts in its status.
    in_a_status = {rule.number - 1 for rule in run.asked}
    is_open = any(
        check.verdict == "inconclusive" and not check.is_default
        for check in checks
        if check.recommendation not in in_a_status
    )
    failures = {"rule_rejected": "rejected" in statuses, "target_not_met": "require" in missed}
    cautions = {finding.code: True for finding in findings if finding.undermines} | {
        "rule_unconfirmed": bool(statuses & {"unconfirmed", "untested"}),
        "target_inconclusive": is_open,
        "limit_crossed": "watch" in missed,
    }
    if reasons := tuple(code for code, holds in (failures | cautions).items() if holds):
        return ReportVerdict("fail" if any(failures.values()) else "caution", reasons)
    return ReportVerdict("pass" if run.is_anything_asked else "none", ())
