"""The answer to each criterion in plain words, for page one and the terminal."""

from collections.abc import Iterator
from dataclasses import dataclass

from rocreport._evidence import reversal, upset
from rocreport._lookup import Decision, Lookup
from rocreport._record import OperatingPoint, Verdict
from rocreport._render.tables import table as cell
from rocreport._render.tables.criteria import baselines, heading
from rocreport._render.tables.table import Cell, Row, Table, ungrouped
from rocreport._settings import exact
from rocreport._wording import (
    Words,
    count,
    counted,
    names,
    quoted,
    rule,
    sentence,
    short,
    target_percent,
)

_MOST_ROWS = 3
_OUTCOMES: dict[Verdict | None, str] = {
    "met": ", so the target is met.",
    "inconclusive": ", so the target is neither confirmed nor ruled out.",
    "not_met": ", so the target is missed.",
    None: ".",
}


@dataclass(frozen=True)
class Answer:
    """`sentences` say how the rule `shown` does, and `reasons` how it stands among the models.

    Fixed thresholds have no decision.
    """

    decision: Decision | None
    label: str
    headline: str
    sentences: list[str]
    reasons: list[str]
    table: Table
    shown: OperatingPoint

    @property
    def paragraphs(self) -> list[list[str]]:
        return [texts for texts in (self.sentences, self.reasons) if texts]


def answers_of(run: Lookup, words: Words) -> list[Answer]:
    found = [_answer(run, words, decision) for decision in run.decisions]
    return found + ([_fixed_answer(run, words)] if run.settings.threshold else [])


def shown_models(run: Lookup, decision: Decision) -> list[str]:
    """The first few of the ranking, and the model with the best AUC."""
    first = decision.ranking.models[:_MOST_ROWS]
    return list(dict.fromkeys([*first, run.by_auc(decision.chosen_on)[0]]))


def _answer(run: Lookup, words: Words, decision: Decision) -> Answer:
    label = heading(run, words, decision)
    if decision.criterion in run.settings.defaults:
        label += " (a default: no criterion was given)"
    return Answer(
        decision=decision,
        label=label,
        headline=_headline(run, words, decision),
        sentences=list(_sentences(run, words, decision)),
        reasons=list(_reasons(run, words, decision)),
        table=_table(run, words, decision),
        shown=run.deployed(decision),
    )


def _aim(words: Words, decision: Decision) -> str:
    target = decision.target
    if decision.criterion == "min_tpr":
        return f"To catch at least {target_percent(target)} of {words.positives}"
    if decision.criterion == "max_fpr":
        return f"To flag at most {target_percent(target)} of {words.negatives}"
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


def _overturned(run: Lookup, decision: Decision) -> bool:
    """Whether the judging dataset shows another model to be clearly better than the pick."""
    judged = run.ranking(decision.shown_on, decision)
    return judged.place(decision.model) > 1 and decision.model not in judged.rivals


def _headline(run: Lookup, words: Words, decision: Decision) -> str:
    aim, found = _aim(words, decision), run.deployed(decision)
    model, rivals = quoted(decision.model), decision.ranking.rivals
    choice = f"{model} at {rule(found.point)}"
    if _overturned(run, decision):
        return f"{aim}, no model is recommended: the datasets disagree on which is best."
    if found.point.threshold is None:
        action = "flagging every case" if found.point.rule == "flag_all" else "flagging none"
        whose = "any model" if len(run.models) > 1 else model
        return f"{aim}, no threshold of {whose} does better than {action}."
    if run.auc(decision.shown_on, decision.model) <= 0.5:
        return f"{aim}, nothing is recommended: {model} ranks no better than chance."
    if found.verdict == "not_met":
        return f"{aim}, do not use {rule(found.point)} on {model}: it misses the target."
    if rivals:
        tests = [run.versus_leader(decision.ranking, rival) for rival in rivals]
        tied = any(decision.ranking.place(rival) == 1 for rival in rivals)
        if tied or any(test and test.p is not None for test in tests):
            return f"{aim}, the data cannot separate {names([decision.model, *rivals], most=3)}."
        return f"{aim}, {model} comes first, but its lead could not be tested."
    if not decision.judges and not run.is_census(decision.chosen_on):
        return f"{aim}, {words.dataset(decision.chosen_on)} points to {choice}."
    return f"{aim}, use {choice}."


def _sentences(run: Lookup, words: Words, decision: Decision) -> Iterator[str]:
    found = run.deployed(decision)
    subject = f"{quoted(decision.model)} at {rule(found.point)}"
    if found.point.threshold is None:
        subject = "flagging every case" if found.point.rule == "flag_all" else "flagging none"
    elif subject in _headline(run, words, decision):
        subject = "it"
    opening = f"On {words.dataset(decision.shown_on)}"
    if decision.judges:
        opening = f"Chosen on {words.dataset(decision.chosen_on)} and measured on "
        opening += f"{words.dataset(decision.shown_on)},"
    yield f"{opening} {subject} {_performance(words, found)}{_OUTCOMES[found.verdict]}"
    if found.cost is not None:
        yield _cost(run, words, found)
    if safer := run.assured(found):
        yield _assurance(words, found, safer)
    for name in decision.judges[1:]:
        if verdict := run.deployed(decision, name).verdict:
            yield f"On {words.dataset(name)}{_OUTCOMES[verdict].removeprefix(', so')}"


def _reasons(run: Lookup, words: Words, decision: Decision) -> Iterator[str]:
    found, judged = run.deployed(decision), run.ranking(decision.shown_on, decision)
    if judged.place(decision.model) > 1 and (
        _overturned(run, decision) or not decision.ranking.rivals
    ):
        yield upset(run, words, decision, judged)
    elif best_auc := run.outranked(decision.ranking):
        yield reversal(run, words, decision.ranking, best_auc)
    if judged.place(decision.model) == 1 and decision.ranking.rivals and not judged.rivals:
        yield f"On {words.dataset(judged.dataset)}, {quoted(decision.model)} does lead clearly."
    overfitted = (f.text for f in run.record.findings if f.code == "overfit_gap")
    if found.verdict == "not_met" and any(t.startswith(quoted(found.model)) for t in overfitted):
        offer = run.own(judged)
        yield (
            f"The model is overfitted. Chosen on {words.dataset(judged.dataset)} itself, which is "
            f"optimistic, {quoted(offer.model)} at {rule(offer.point)} would reach the target with "
            f"{count(offer.point.tp)} caught and {counted(offer.point.fp, 'false alarm')}."
        )


def _performance(words: Words, found: OperatingPoint) -> str:
    point = found.point
    # One interval is enough for a sentence: that of the rate with a target on it.
    on_fpr = found.criterion == "max_fpr"
    tpr = words.tpr(found.tpr.value) if on_fpr else words.rate(found.tpr, "tpr")
    fpr = words.rate(found.fpr, "fpr") if on_fpr else words.fpr(found.fpr.value)
    return (
        f"catches {count(point.tp)} of {count(point.positives)} {words.positives} ({tpr}) and "
        f"flags {count(point.fp)} of {count(point.negatives)} {words.negatives} ({fpr})"
    )


def _cost(run: Lookup, words: Words, found: OperatingPoint) -> str:
    cost = f"Counted in misses, that costs {words.total_cost(found)}"
    if run.settings.prevalence is not None:
        prevalence = target_percent(float(exact(run.settings.prevalence)))
        cost = (
            f"Projected to 100,000 cases at {prevalence} prevalence, that costs as much as "
            f"{words.total_cost(found)} misses"
        )
    return f"{cost}, against {baselines(run, words, found.measured_on, found.target)}."


def _assurance(words: Words, plain: OperatingPoint, safer: OperatingPoint) -> str:
    price = counted(safer.point.fp - plain.point.fp, "more false alarm")
    if safer.point.rule == "flag_all":
        return f"Only flagging every case assures the target with {words.confidence} confidence."
    subject = f"The assured threshold, {rule(safer.point)},"
    if safer.verdict is None:
        return f"{subject} holds on new cases with {words.confidence} confidence, for {price}."
    result = f"catches {count(safer.point.tp)} ({words.rate(safer.tpr, 'tpr')})"
    outcome = {"met": "confirms it", "inconclusive": "leaves it open", "not_met": "misses it"}
    return f"{subject} {result} and {outcome[safer.verdict]}, for {price}."


def _row(run: Lookup, words: Words, found: OperatingPoint, strong: bool = False) -> Row:
    cells: list[Cell | str] = [
        Cell(found.model, "assured" if found.criterion == "assured_tpr" else None),
        rule(found.point, ""),
        words.auc(run.auc(found.measured_on, found.model)),
        cell.caught(words, found),
        cell.alarms(words, found),
    ]
    if found.cost is not None:
        cells.append(words.total_cost(found))
    elif found.verdict is not None:
        cells.append(cell.verdict(found))
    return Row(cells, strong)


def _columns(run: Lookup, found: OperatingPoint) -> list[str]:
    last = [cell.cost_heading(run)] if found.cost else ["Target"] if found.verdict else []
    return ["Model", "Score", "AUC", "Caught (TPR)", "False alarms (FPR)", *last]


def _table(run: Lookup, words: Words, decision: Decision) -> Table:
    found = [run.deployed(decision, model=model) for model in shown_models(run, decision)]
    clear = len(run.models) > 1 and not decision.ranking.rivals and found[0].verdict != "not_met"
    rows = [
        _row(run, words, p, clear and p is found[0] and not _overturned(run, decision))
        for p in found
    ]
    if (safer := run.assured(found[0])) and safer.point.threshold is not None:
        rows.insert(1, _row(run, words, safer))
    some = f"; {len(found)} of {len(run.models)} models" * (len(found) < len(run.models))
    caption = f"{sentence(words.where(found[0]))}{some}."
    return Table(caption, _columns(run, found[0]), ungrouped(rows), 2)


def _fixed_answer(run: Lookup, words: Words) -> Answer:
    given = run.fixed(run.main)
    picked = [point for point in given if point in run.picked_points()]
    first, *others = shown = list(dict.fromkeys([*picked, *given]))[: 2 * _MOST_ROWS]
    headline = (
        f"On {words.dataset(run.main)}, {quoted(first.model)} at {rule(first.point)} "
        f"{_performance(words, first)}{_OUTCOMES[first.verdict]}"
    )
    some = f"; {len(shown)} of {len(given)} rules" * (len(shown) < len(given))
    rows = ungrouped(_row(run, words, point) for point in shown)
    table = Table(f"{sentence(words.where(first))}{some}.", _columns(run, first), rows, 2)
    return Answer(None, f"Fixed threshold{'s' * bool(others)}", headline, [], [], table, first)
