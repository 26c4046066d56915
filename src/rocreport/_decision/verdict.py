"""The report's one verdict. This is the one place where it is decided."""

from collections.abc import Sequence
from dataclasses import replace

from rocreport._record.format import Finding, Record, ReportVerdict
from rocreport._record.lookup import Lookup

#: Warnings that undermine the result whichever model they name, as they are about the data.
ABOUT_THE_DATA = ("cases_overlap", "label_may_be_prediction", "train_only")
#: Warnings that undermine it if they name a model under review.
ABOUT_A_MODEL = ("below_chance", "worse_than_before", "auc_drop", "subgroup_below_target")


def with_verdict(run: Lookup, findings: Sequence[Finding]) -> Record:
    """The record with its findings, and the verdict that follows from them and the checks."""
    findings = tuple(
        replace(each, undermines=each.undermines or _undermines(run, each)) for each in findings
    )
    statuses = {advice.status for advice in run.asked}
    required = [c for c in run.record.checks if c.kind == "limit" and c.level == "require"]
    failures = ["rule_rejected"] if "rejected" in statuses else []
    if any(check.verdict == "not_met" for check in required):
        failures.append("target_not_met")
    cautions = [finding.code for finding in findings if finding.undermines]
    if statuses & {"unconfirmed", "untested"}:
        cautions.append("rule_unconfirmed")
    if any(check.verdict == "inconclusive" and not check.subgroup for check in required):
        cautions.append("target_inconclusive")
    if any(
        c.kind == "limit" and c.level == "watch" and c.verdict == "not_met"
        for c in run.record.checks
    ):
        cautions.append("limit_crossed")
    if reasons := tuple(dict.fromkeys([*failures, *cautions])):
        verdict = ReportVerdict("fail" if failures else "caution", reasons)
    else:
        verdict = ReportVerdict("pass" if run.is_anything_asked else "none", ())
    return replace(run.record, findings=findings, verdict=verdict)


def _undermines(run: Lookup, finding: Finding) -> bool:
    if finding.code == "subgroup_below_target" and not run.asked:
        # The target was a default.
        return False
    is_ours = finding.code in ABOUT_A_MODEL and finding.model in run.models_under_review
    return finding.level == "warning" and (is_ours or finding.code in ABOUT_THE_DATA)
