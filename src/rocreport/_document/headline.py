"""The one line that says what to deploy under a criterion, or why nothing is recommended."""

from rocreport._record.lookup import Decision
from rocreport._text.grammar import BASELINES, names, quoted, rule
from rocreport._text.review import Review


def headline(run: Review, decision: Decision) -> tuple[str, str]:
    """The line, and how the next sentence refers to the picked rule."""
    criterion, picked = run.criterion(decision), run.deployed(decision)
    advice, no_advice = (run.say.fill(aim, criterion) for aim in criterion.aims)
    choice, safer = f"{quoted(decision.model)} at {rule(picked.point)}", run.safer(picked)
    if doubt := objection(run, decision):
        return f"{no_advice}, {doubt}.", BASELINES.get(picked.point.rule, choice)
    pointer = f"{no_advice}, {run.say.dataset(decision.chosen_on)} points to {choice}"
    fitted = run.datasets[decision.chosen_on].role == "train"
    if fitted and run.has_finding("overfit_gap", model=decision.model):
        return f"{pointer}, but the model does clearly worse on new data.", "it"
    if run.has_finding("chosen_on_same_data") and run.sampled(decision.chosen_on):
        return f"{pointer}.", "it"
    if safer and safer.point.threshold is not None and picked.verdict == "inconclusive":
        return f"{advice}, use {choice}, or {rule(safer.point, '')} to be safer.", "the first"
    return f"{advice}, use {choice}.", "it"


def objection(run: Review, decision: Decision) -> str | None:
    """What speaks against the picked rule, or against preferring its model."""
    found, model, rivals = run.deployed(decision), quoted(decision.model), decision.ranking.rivals
    if overturned(run, decision):
        return "no model is recommended: the datasets disagree on which is best"
    if found.point.threshold is None:
        whose = "any model" if len(run.models) > 1 else model
        return f"no threshold of {whose} does better than {BASELINES[found.point.rule]}"
    if run.auc(decision.shown_on, decision.model) <= 0.5:
        return f"nothing is recommended: {model} ranks no better than chance"
    if found.verdict == "not_met":
        return f"do not use {rule(found.point)} on {model}: it misses the target"
    if baseline := run.cheaper_baseline(found):
        return f"do not use {rule(found.point)} on {model}: {BASELINES[baseline]} costs less"
    if not rivals:
        return None
    tests = [run.versus_leader(decision.ranking, rival) for rival in rivals]
    tied = any(decision.ranking.place(rival) == 1 for rival in rivals)
    if tied or any(test and test.p is not None for test in tests):
        return f"the data cannot separate {names([decision.model, *rivals], most=3)}"
    return f"{model} comes first, but its lead could not be tested"


def overturned(run: Review, decision: Decision) -> bool:
    """Whether the judging dataset shows another model to be clearly better than the pick."""
    judged = run.ranking(decision.shown_on, decision)
    return judged.place(decision.model) > 1 and decision.model not in judged.rivals
