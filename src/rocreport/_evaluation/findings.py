"""The findings of a run, most serious first."""

from collections.abc import Iterable

from rocreport._evaluation import data_findings, decision_findings
from rocreport._evaluation.gates import CODES
from rocreport._evaluation.study import Study
from rocreport._lookup import Lookup
from rocreport._record import Finding
from rocreport._wording import Words


def findings_of(run: Lookup, study: Study, doubts: Iterable[str]) -> tuple[Finding, ...]:
    words = Words(run)
    found = [
        *(Finding("column_ignored", "warning", doubt) for doubt in doubts),
        *data_findings.findings(run, words, study),
        *decision_findings.findings(run, words),
    ]
    order = list(CODES)
    return tuple(
        sorted(dict.fromkeys(found), key=lambda f: (f.level != "warning", order.index(f.code)))
    )
