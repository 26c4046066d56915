"""Findings that give a recommendation's status to the gates."""

from rocreport._decision.findings.registry import Evidence, Findings, Need, Raised, finding
from rocreport._errors import Message, Opt
from rocreport._record.format import Status, Verdict
from rocreport._text.evidence import outcome
from rocreport._text.grammar import STATUSES, sentence
from rocreport._text.run import Run

_JUDGED: Need = (
    Message(
        "a criterion, and a dataset that judges the rule: a validation and a test set, or ",
        Opt("threshold"),
        " with a test set",
    ),
    lambda run: any(advice.judged for advice in run.recommendations),
)
_OPEN: Need = (
    "a recommended rule that a sample judges, or that nothing does",
    lambda run: any(
        not advice.judged or run.sampled(*(judged.dataset for judged in advice.judged))
        for advice in run.recommendations
    ),
)


@finding(5, "warning", _JUDGED)
def rule_rejected(run: Evidence) -> Findings:
    """A recommended rule clearly fails a requirement on a judge."""
    return _each_judge(run, "rejected", "not_met")


@finding(155, "warning", _OPEN)
def rule_unconfirmed(run: Evidence) -> Findings:
    """A recommended rule is not rejected, but a judge cannot confirm it, or nothing tests it."""
    yield from _each_judge(run, "unconfirmed", "inconclusive")
    for advice in (r for r in run.recommendations if r.status == "untested"):
        lack = "no held-out dataset judges it" if advice.requirements else "it has no requirement"
        text = f"{sentence(run.say.advice(advice))} is not tested: {lack}."
        yield Raised(text, advice.model, advice.chosen_on, advice)


def _each_judge(run: Run, status: Status, verdict: Verdict) -> Findings:
    for advice in (r for r in run.recommendations if r.status == status):
        for judged in (j for j in advice.judged if j.verdict == verdict):
            text = (
                f"{sentence(run.say.advice(advice))} is {STATUSES[status].lower()}. "
                f"{outcome(run, advice, [judged])}"
            )
            yield Raised(text, advice.model, judged.dataset, advice)
