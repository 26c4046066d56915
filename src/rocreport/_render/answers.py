"""The answer to each criterion in plain words, for page one and the terminal."""

from collections.abc import Iterator
from dataclasses import dataclass

from rocreport._evidence import reversal, upset
from rocreport._lookup import Decision, Lookup
from rocreport._record import OperatingPoint, Verdict
from rocreport._render.headline import headline, is_overfitted, objection, overturned
from rocreport._render.tables import table as cell
from rocreport._render.tables.criteria import baselines, heading
from rocreport._render.tables.table import Cell, Row, Table, ungrouped
from rocreport._wording import (
    BASELINES,
    Words,
    count,
    counted,
    joined,
    quoted,
    rule,
    sentence,
)

_MOST_ROWS = 3
_OUTCOMES: dict[Verdict, str] = {
    "not_met": "missed",
    "inconclusive": "neither confirmed nor ruled out",
    "met": "met",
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
    """A threshold that the user gave comes first, as it is the one under review."""
    given = [_fixed_answer(run, words)] if run.settings.threshold else []
    return given + [_answer(run, words, decision) for decision in run.decisions]


def shown_models(run: Lookup, decision: Decision) -> list[str]:
    """The first few of the ranking, and the model with the best AUC."""
    first = decision.ranking.models[:_MOST_ROWS]
    return list(dict.fromkeys([*first, run.by_auc(decision.chosen_on)[0]]))


def _answer(run: Lookup, words: Words, decision: Decision) -> Answer:
    label = heading(run, words, decision)
    if decision.criterion in run.settings.defaults:
        label += " (a default: no criterion was given)"
    said = headline(run, words, decision)
    return Answer(
        decision=decision,
        label=label,
        headline=said,
        sentences=list(_sentences(run, words, decision, said)),
        reasons=list(_reasons(run, words, decision)),
        table=_table(run, words, decision),
        shown=run.deployed(decision),
    )


def _sentences(run: Lookup, words: Words, decision: Decision, said: str) -> Iterator[str]:
    """What follows the headline `said`, without naming its rule again."""
    found = run.deployed(decision)
    subject = f"{quoted(decision.model)} at {rule(found.point)}"
    if found.point.threshold is None:
        subject = BASELINES[found.point.rule]
    elif subject in said:
        subject = "the first" if said.endswith("to be safer.") else "it"
    opening = f"On {words.dataset(decision.shown_on)}"
    if decision.judges:
        opening = f"Chosen on {words.dataset(decision.chosen_on)} and measured on "
        opening += f"{words.dataset(decision.shown_on)},"
    outcome = f", so the target is {_OUTCOMES[found.verdict]}" if found.verdict else ""
    yield f"{opening} {subject} {_performance(words, found)}{outcome}."
    if found.cost is not None:
        yield _cost(run, words, found)
    if safer := run.safer(found):
        yield _assurance(words, found, safer)
    elif run.assured(found) and found.point.threshold is not None and found.verdict != "not_met":
        yield f"It is already as lenient as the {words.confidence} assured threshold."
    for name in decision.judges[1:]:
        if verdict := run.deployed(decision, name).verdict:
            yield f"On {words.dataset(name)} the target is {_OUTCOMES[verdict]}."


def _reasons(run: Lookup, words: Words, decision: Decision) -> Iterator[str]:
    found, judged = run.deployed(decision), run.ranking(decision.shown_on, decision)
    if judged.place(decision.model) > 1 and (
        overturned(run, decision) or not decision.ranking.rivals
    ):
        yield upset(run, words, decision, judged)
    elif best_auc := run.outranked(decision.ranking):
        yield reversal(run, words, decision.ranking, best_auc)
    if judged.place(decision.model) == 1 and decision.ranking.rivals and not judged.rivals:
        yield f"On {words.dataset(judged.dataset)}, {quoted(decision.model)} does lead clearly."
    if found.verdict == "not_met" and is_overfitted(run, found.model):
        offer = run.own(judged)
        yield (
            f"Overfitting is the likely cause. Chosen on {words.dataset(judged.dataset)} itself, "
            f"which is optimistic, {quoted(offer.model)} at {rule(offer.point)} would reach the "
            f"target with {count(offer.point.tp)} caught and "
            f"{counted(offer.point.fp, 'false alarm')}."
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
        cost = (
            f"Projected to 100,000 cases at {words.prevalence} prevalence, that costs as much as "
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
    outcome = {"met": "meets", "inconclusive": "does not confirm", "not_met": "misses"}
    return f"{subject} {result} and {outcome[safer.verdict]} the target, for {price}."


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
    clear = len(run.models) > 1 and not objection(run, words, decision)
    rows = [_row(run, words, p, clear and p is found[0]) for p in found]
    if (safer := run.safer(found[0])) and safer.point.threshold is not None:
        rows.insert(1, _row(run, words, safer))
    some = f"; {len(found)} of {len(run.models)} models" * (len(found) < len(run.models))
    caption = f"{sentence(words.where(found[0]))}{some}."
    return Table(caption, _columns(run, found[0]), ungrouped(rows), 2)


def _fixed_answer(run: Lookup, words: Words) -> Answer:
    given, picked = run.fixed(run.main), run.picked_points()
    first, *others = shown = sorted(given, key=lambda p: p not in picked)[: 2 * _MOST_ROWS]
    some = f"; {len(shown)} of {len(given)} rules" * (len(shown) < len(given))
    rows = ungrouped(_row(run, words, point) for point in shown)
    table = Table(f"{sentence(words.where(first))}{some}.", _columns(run, first), rows, 2)
    label = f"Fixed threshold{'s' * bool(others)}"
    return Answer(None, label, fixed_result(words, first), [], [], table, first)


def fixed_result(words: Words, found: OperatingPoint) -> str:
    outcomes = [
        f"{joined(targets)} {'is' if len(targets) == 1 else 'are'} {outcome}"
        for verdict, outcome in _OUTCOMES.items()
        if (targets := words.targets(found, verdict))
    ]
    return (
        f"On {words.dataset(found.measured_on)}, {quoted(found.model)} at {rule(found.point)} "
        f"{_performance(words, found)}{', so ' * bool(outcomes)}{'; '.join(outcomes)}."
    )
