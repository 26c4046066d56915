"""The finding about the previous report."""

from rocreport._decision.findings.registry import Evidence, Findings, Raised, finding
from rocreport._errors import Message, Opt
from rocreport._text.grammar import joined, number, quoted


@finding(
    35,
    "warning",
    (Message(Opt("previous")), lambda run: run.record.changes),
    caution="model",
    scope="every_rule",
)
def worse_than_before(run: Evidence) -> Findings:
    """Since the previous report, AUC or a rule's TPR clearly fell, or its FPR rose, after Holm."""
    worse: dict[tuple[str, str], list[str]] = {}
    for change in (change for change in run.record.changes if change.worse):
        before, after = (run.say.value(x, change.metric) for x in (change.before, change.after))
        rule = (
            ""
            if change.threshold is None
            else f" at the {run.terms.threshold} {number(change.threshold)}"
        )
        what = {
            "auc": "its AUC",
            "tpr": "the share caught",
            "fpr": f"the rate of {run.terms.alarm}s",
        }
        moved = "rose" if change.after > change.before else "fell"
        text = f"{what[change.metric]}{rule} {moved} from {before} to {after}"
        worse.setdefault((change.model, change.dataset), []).append(text)
    for (model, name), losses in worse.items():
        text = (
            f"On {run.say.dataset(name)}, {quoted(model)} does clearly worse than in the previous "
        )
        advice = "Find out whether the cases or the model's inputs have changed."
        yield Raised(f"{text}report: {joined(losses)}. {advice}", model, name)
