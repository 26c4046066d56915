"""Sentences about a judge that has no outcomes yet, or only one class."""

from rocreport._text.grammar import joined, sentence
from rocreport._text.run import Run


def lack(run: Run, name: str) -> str:
    dataset, what = run.incomplete[name], "outcomes yet"
    if dataset.positives or dataset.negatives:
        what = run.terms.negatives if dataset.positives else run.terms.positives
    return f"{sentence(run.say.dataset(name))} has no {what}."


def consequence(run: Run, name: str) -> str:
    """What cannot be measured there, and where the report's numbers for that come from."""
    dataset, terms = run.incomplete[name], run.terms
    rates = ((terms.tpr, dataset.positives), (terms.fpr, dataset.negatives))
    lacking = joined(["AUC", *(rate for rate, cases in rates if not cases), terms.precision])
    shown = joined([run.say.dataset(each) for each in run.shown])
    return (
        f"So {lacking} cannot be measured there. Those in this report are of {shown}, and may "
        "not hold for these cases."
    )
