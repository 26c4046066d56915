"""The answer to each criterion in plain words, for page one and the terminal."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rocreport._document.headline import headline, objection, overturned
from rocreport._document.tables import table as cell
from rocreport._document.tables.criteria import baselines
from rocreport._document.tables.table import Cell, Row, Table, ungrouped
from rocreport._record.format import Finding, OperatingPoint, Verdict
from rocreport._record.lookup import Decision
from rocreport._text.evidence import reversal, upset
from rocreport._text.grammar import count, counted, joined, quoted, rule, sentence
from rocreport._text.review import Review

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
    retold: tuple[str, str] | None
    table: Table
    shown: OperatingPoint

    @property
    def paragraphs(self) -> list[list[str]]:
        return [texts for texts in (self.sentences, self.reasons) if texts]


def untold(run: Review, answers: Iterable[Answer]) -> list[Finding]:
    """The findings that these answers do not retell."""
    told = {(a.retold, a.shown.criterion, a.shown.target) for a in answers}
    return [
        f for f in run.record.findings if ((f.code, f.dataset), f.criterion, f.target) not in told
    ]


def answers_of(run: Review) -> list[Answer]:
    """A threshold that the user gave comes first, as it is the one under review."""
    given = [_fixed_answer(run)] if run.options.threshold else []
    return given + [_answer(run, decision) for decision in run.decisions]


def shown_models(run: Review, decision: Decision) -> list[str]:
    """The first few of the ranking, and the model with the best AUC."""
    first = decision.ranking.models[:_MOST_ROWS]
    return list(dict.fromkeys([*first, run.by_auc(decision.chosen_on)[0]]))


def _answer(run: Review, decision: Decision) -> Answer:
    label = sentence(run.say.criterion(decision))
    if run.options.choose_on is None and len(run.datasets) > 1:
        label += f" on {run.say.dataset(decision.chosen_on)}"
    if decision.criterion in run.options.defaults:
        label += " (a default: no criterion was given)"
    said, subject = headline(run, decision)
    sentences, table = list(_sentences(run, decision, subject)), _table(run, decision)
    retold, reasons = _reasons(run, decision)
    return Answer(decision, label, said, sentences, reasons, retold, table, run.deployed(decision))


def _sentences(run: Review, decision: Decision, subject: str) -> Iterator[str]:
    shown = run.deployed(decision)
    opening = f"On {run.say.dataset(decision.shown_on)}"
    if decision.judges:
        opening = f"Chosen on {run.say.dataset(decision.chosen_on)} and measured on "
        opening += f"{run.say.dataset(decision.shown_on)},"
    outcome = f", so the target is {_OUTCOMES[shown.verdict]}" if shown.verdict else ""
    yield f"{opening} {subject} {_performance(run, shown)}{outcome}."
    if shown.cost is not None:
        yield _cost(run, shown)
    if safer := run.safer(shown):
        yield _assurance(run, shown, safer)
    elif run.assured(shown) and shown.point.threshold is not None and shown.verdict != "not_met":
        yield f"It is already as lenient as the {run.say.confidence} assured threshold."
    for name in decision.judges[1:]:
        if verdict := run.deployed(decision, name).verdict:
            yield f"On {run.say.dataset(name)} the target is {_OUTCOMES[verdict]}."


def _reasons(run: Review, decision: Decision) -> tuple[tuple[str, str] | None, list[str]]:
    """The code and dataset of a finding that the sentences retell, and the sentences."""
    model, judged = decision.model, run.ranking(decision.shown_on, decision)
    retold, reasons, rivals = None, [], decision.ranking.rivals
    if judged.place(model) > 1 and (overturned(run, decision) or not rivals):
        retold, reasons = ("test_favours_other", judged.dataset), [upset(run, decision, judged)]
    elif best_auc := run.outranked(decision.ranking):
        retold = ("ranking_reversal", decision.chosen_on)
        reasons = [reversal(run, decision.ranking, best_auc)]
    if judged.place(model) == 1 and rivals and not judged.rivals:
        reasons.append(f"On {run.say.dataset(judged.dataset)}, {quoted(model)} does lead clearly.")
    if run.deployed(decision).verdict == "not_met" and run.has_finding("overfit_gap", model=model):
        offer = run.own(judged)
        reasons.append(
            f"Overfitting is the likely cause. Chosen on {run.say.dataset(judged.dataset)} itself, "
            f"which is optimistic, {quoted(offer.model)} at {rule(offer.point)} would reach the "
            f"target with {count(offer.point.tp)} caught and "
            f"{counted(offer.point.fp, 'false alarm')}."
        )
    return retold, reasons


def _performance(run: Review, shown: OperatingPoint) -> str:
    # One interval is enough for a sentence: that of the rate with a target on it.
    on_fpr = not shown.is_given and run.criterion(shown).judged == "fpr"
    caught, alarms = (
        run.say.flagged(shown, "tpr", not on_fpr),
        run.say.flagged(shown, "fpr", on_fpr),
    )
    return f"catches {caught} and flags {alarms}"


def _cost(run: Review, shown: OperatingPoint) -> str:
    cost = f"Counted in misses, that costs {run.say.total_cost(shown)}"
    if run.options.prevalence is not None:
        cost = (
            f"Projected to 100,000 cases at {run.say.prevalence} prevalence, that costs as much as "
            f"{run.say.total_cost(shown)} misses"
        )
    return f"{cost}, against {baselines(run, shown.measured_on, shown.target)}."


def _assurance(run: Review, plain: OperatingPoint, safer: OperatingPoint) -> str:
    price = counted(safer.point.fp - plain.point.fp, "more false alarm")
    if safer.point.rule == "flag_all":
        return f"Only flagging every case assures the target with {run.say.confidence} confidence."
    subject = f"The assured threshold, {rule(safer.point)},"
    if safer.verdict is None:
        return f"{subject} holds on new cases with {run.say.confidence} confidence, for {price}."
    result = f"catches {count(safer.point.tp)} ({run.say.rate(safer.tpr, 'tpr')})"
    outcome = {"met": "meets", "inconclusive": "does not confirm", "not_met": "misses"}
    return f"{subject} {result} and {outcome[safer.verdict]} the target, for {price}."


def _row(run: Review, found: OperatingPoint, strong: bool = False) -> Row:
    cells: list[Cell | str] = [
        Cell(found.model, "assured" if found.is_assured else None),
        rule(found.point, ""),
        run.say.auc(run.auc(found.measured_on, found.model)),
        cell.caught(run, found),
        cell.alarms(run, found),
    ]
    if found.cost is not None:
        cells.append(run.say.total_cost(found))
    elif found.verdict is not None:
        cells.append(cell.verdict(found))
    return Row(cells, strong)


def _columns(run: Review, found: OperatingPoint) -> list[str]:
    last = [cell.cost_heading(run)] if found.cost else ["Target"] if found.verdict else []
    return ["Model", "Score", "AUC", "Caught (TPR)", "False alarms (FPR)", *last]


def _table(run: Review, decision: Decision) -> Table:
    found = [run.deployed(decision, model=model) for model in shown_models(run, decision)]
    clear = len(run.models) > 1 and not objection(run, decision)
    rows = [_row(run, p, clear and p is found[0]) for p in found]
    if (safer := run.safer(found[0])) and safer.point.threshold is not None:
        rows.insert(1, _row(run, safer))
    some = f"; {len(found)} of {len(run.models)} models" * (len(found) < len(run.models))
    caption = f"{sentence(run.say.where(found[0]))}{some}."
    return Table(caption, _columns(run, found[0]), ungrouped(rows), 2)


def _fixed_answer(run: Review) -> Answer:
    given, picked = run.fixed(run.main), run.picked_points()
    first, *others = shown = sorted(given, key=lambda p: p not in picked)[: 2 * _MOST_ROWS]
    some = f"; {len(shown)} of {len(given)} rules" * (len(shown) < len(given))
    rows = ungrouped(_row(run, point) for point in shown)
    table = Table(f"{sentence(run.say.where(first))}{some}.", _columns(run, first), rows, 2)
    label = f"Fixed threshold{'s' * bool(others)}"
    return Answer(None, label, fixed_result(run, first), [], [], None, table, first)


def fixed_result(run: Review, found: OperatingPoint) -> str:
    outcomes = [
        f"{joined(targets)} {'is' if len(targets) == 1 else 'are'} {outcome}"
        for verdict, outcome in _OUTCOMES.items()
        if (
            targets := [run.say.criterion(t) for t in found.target_verdicts if t.verdict == verdict]
        )
    ]
    return (
        f"On {run.say.dataset(found.measured_on)}, {quoted(found.model)} at {rule(found.point)} "
        f"{_performance(run, found)}{', so ' * bool(outcomes)}{'; '.join(outcomes)}."
    )
