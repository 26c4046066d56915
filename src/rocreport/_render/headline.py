"""The one line that says what to deploy under a criterion, or why nothing is recommended."""

from rocreport._lookup import Decision, Lookup
from rocreport._settings import exact
from rocreport._wording import BASELINES, Words, names, quoted, rule, short, target_percent


def headline(run: Lookup, words: Words, decision: Decision) -> str:
    if doubt := objection(run, words, decision) or _caution(run, words, decision):
        return f"{_aim(words, decision, 'For catching', 'For flagging')}, {doubt}."
    found = run.deployed(decision)
    choice = f"{quoted(decision.model)} at {rule(found.point)}"
    safer = run.safer(found)
    if safer and safer.point.threshold is not None and found.verdict == "inconclusive":
        choice += f", or {rule(safer.point, '')} to be safer"
    return f"{_aim(words, decision, 'To catch', 'To flag')}, use {choice}."


def objection(run: Lookup, words: Words, decision: Decision) -> str | None:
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


def overturned(run: Lookup, decision: Decision) -> bool:
    """Whether the judging dataset shows another model to be clearly better than the pick."""
    judged = run.ranking(decision.shown_on, decision)
    return judged.place(decision.model) > 1 and decision.model not in judged.rivals


def is_overfitted(run: Lookup, model: str) -> bool:
    gaps = (finding.text for finding in run.record.findings if finding.code == "overfit_gap")
    return any(text.startswith(quoted(model)) for text in gaps)


def _caution(run: Lookup, words: Words, decision: Decision) -> str | None:
    """A pick that the choosing dataset supports, but that falls short of a recommendation."""
    choice = f"{quoted(decision.model)} at {rule(run.deployed(decision).point)}"
    pointer = f"{words.dataset(decision.chosen_on)} points to {choice}"
    if run.datasets[decision.chosen_on].role == "train" and is_overfitted(run, decision.model):
        return f"{pointer}, but the model does clearly worse on new data"
    untested = run.has_finding("chosen_on_same_data") and not run.is_census(decision.chosen_on)
    return pointer if untested else None


def _aim(words: Words, decision: Decision, catch: str, flag: str) -> str:
    target = decision.target
    if decision.criterion == "min_tpr":
        return f"{catch} at least {target_percent(target)} of {words.positives}"
    if decision.criterion == "max_fpr":
        return f"{flag} at most {target_percent(target)} of {words.negatives}"
    alpha = exact(words.alpha(target))
    if alpha == 1:
        return "If a false alarm and a miss cost the same"
    ratio = max(alpha, 1 / alpha)
    times = (
        short(float(ratio))
        if exact(short(float(ratio))) == ratio
        else f"about {short(float(ratio))}"
    )
    if alpha < 1:
        return f"If a miss costs as much as {times} false alarms"
    return f"If a false alarm costs as much as {times} misses"
