"""The terms that page one uses, each explained in a sentence. It explains no others."""

from collections.abc import Iterator

from rocreport._text.grammar import joined, names
from rocreport._text.limits import outcomes_of
from rocreport._text.run import Run

#: A sentence in three parts. The middle one is the term, which is set in bold.
Entry = tuple[str, str, str]


def terms_on_page_one(run: Run) -> Iterator[Entry]:
    terms = run.terms
    if run.has_rules:
        yield "A ", "rule", f" flags each case whose score passes its {terms.threshold}."
        yield from _rates(run)
        yield from _aims(run)
    yield from _statuses(run)
    if run.record.zones:
        yield "A zone's ", "likelihood ratio", " is the factor by which it changes a case's odds."
    yield (
        "",
        "AUC",
        " tells how well a model ranks the cases: 0.5 is guessing, and 1 is perfect.",
    )
    yield from _metrics(run)
    if run.options.champion:
        yield "The ", "champion", " is the model in use."
    if run.say.weighted:
        yield (
            "The rows are ",
            "weighted",
            ", so rates and estimated counts are for all the cases that they stand for.",
        )
    if run.sampled(*run.shown):
        yield (
            "A ",
            "range in brackets",
            f" holds the true value with {run.say.confidence} confidence.",
        )


def _rates(run: Run) -> Iterator[Entry]:
    positives, negatives = run.terms.positives, run.terms.negatives
    if run.options.audience == "clinical":
        yield "", "Sensitivity", " is the share of positives that it flags, and"
        yield "", "specificity", " the share of negatives that it clears."
        yield "", "PPV", " is the share of flagged cases that are positive, and"
        yield "", "NPV", " the share of cleared cases that are negative."
    else:
        yield "", "Caught", f" (TPR) is the share of the {positives} that it flags, and"
        yield "", "false alarms", f" (FPR) the share of the {negatives}."


def _aims(run: Run) -> Iterator[Entry]:
    terms, judged = run.terms, {criterion.judged for criterion in run.criteria}
    if "cost" in judged:
        misses = "the missed amounts" if run.options.amount else f"1 for each {terms.miss}"
        yield "The ", "cost", f" is {misses}, plus"
        yield "", "alpha", f" for each {terms.alarm}."
    if "index" in judged:
        yield "", "Youden’s index", f" is {terms.tpr_less_fpr}."


def _statuses(run: Run) -> Iterator[Entry]:
    stamped = run.asked if run.record.verdict else run.recommendations
    statuses = {advice.status for advice in stamped}
    if statuses & {"confirmed", "unconfirmed"}:
        yield (
            "A rule is ",
            "confirmed",
            " if it clearly meets its target on data that played no part in choosing it.",
        )
    if "assured" in statuses:
        yield (
            "A rule is ",
            "assured",
            " if no test proves it, but its margin should cover new cases like these.",
        )


def _metrics(run: Run) -> Iterator[Entry]:
    outcomes = outcomes_of(run)
    used = {outcome.first.metric for outcome in outcomes}
    used |= {
        "general": set[str](),
        "clinical": {"calibration_slope", "brier"} if _has_risks(run) else set(),
        "credit": {"gini", "psi"},
    }[run.options.audience]
    reference = run.say.reference()
    entries: dict[str, Entry] = {
        "gini": ("", "Gini", " does the same on a scale from 0 to 1."),
        "ks": ("", "KS", " is the widest gap between the two classes' scores."),
        "average_precision": (
            "",
            "Average precision",
            " tells how many alerts are right, over all thresholds.",
        ),
        "psi": (
            "",
            "PSI",
            f" tells how far the cases have moved {_bands(run)}. It is measured from {reference}.",
        ),
        "auc_drop": ("A ", "fall", f" is measured from {reference}."),
        "calibration_slope": (
            "A ",
            "calibration slope",
            " under 1 means that high risks are overstated, and low ones understated.",
        ),
        "brier": (
            "The ",
            "Brier score",
            " measures the error of the predicted risks; 0 is perfect.",
        ),
        "jeffreys_p": ("A small ", "Jeffreys p", " means that the predicted risk is too low."),
        "npv": ("", "NPV", " is the share of the cleared cases that are rightly cleared."),
        "f1": ("", "F1", " rates a rule by its misses and false alarms together; 1 is perfect."),
        "mcc": ("", "MCC", " is the correlation between the flags and the true classes."),
    }
    used |= {"gini"} if "gini_less_champion" in used else set()
    used |= {"gini", "auc_drop"} if "gini_drop" in used else set()
    used -= {"npv"} if run.options.audience == "clinical" else set()
    yield from (entry for metric, entry in entries.items() if metric in used)
    if any(outcome.first.each == "grade" for outcome in outcomes):
        yield "A ", "grade", " is one step of the model's rating scale."
    if any(outcome.first.level == "watch" for outcome in outcomes):
        yield (
            "A limit that gives a ",
            "warning",
            " calls for caution, but does not fail the review.",
        )


def _bands(run: Run) -> str:
    """What PSI counts the cases in, for each model that page one gives it for."""
    models = run.models if run.options.audience == "credit" else run.models_under_review
    kinds: dict[str, list[str]] = {}
    for shift in (s for s in run.record.shifts if s.model in models and s.subgroup is None):
        kind = "the grades" if shift.bands[0].grade else f"{len(shift.bands)} bands of scores"
        kinds.setdefault(kind, []).append(shift.model)
    if len(kinds) < 2:
        return f"among {next(iter(kinds), 'the bands of scores')}"
    return "among " + joined(
        [f"{kind} for {names([*dict.fromkeys(own)])}" for kind, own in kinds.items()]
    )


def _has_risks(run: Run) -> bool:
    return any(run.calibration(run.result(run.main, model)) for model in run.models)
