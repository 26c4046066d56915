"""The answer to each criterion in plain words, for page one and the terminal."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rocreport._document.headline import headline, objection, overturned
from rocreport._document.tables import table as cell
from rocreport._document.tables.table import Cell, Row, Table
from rocreport._errors import counted
from rocreport._record.format import PROJECTED_CASES, Finding, OperatingPoint, Verdict
from rocreport._record.lookup import Decision
from rocreport._text.evidence import reversal, upset
from rocreport._text.grammar import count, expected, joined, quoted, rule, sentence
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


def _answer(run: Review, decision: Decision) -> Answer:
    label = sentence(run.say.criterion(decision))
    if run.options.choose_on is None and len(run.datasets) > 1:
        label += f" on {run.say.dataset(decision.chosen_on)}"
    if decision.criterion in run.options.defaults:
        label += " (a default: no criterion was given)"
    said, subject = headline(run, decision)
    sentences, table = list(_sentences(run, decision, subject)), _leaders(run, decision)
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
    caught = run.say.flagged(shown, "tpr", not on_fpr)
    return f"catches {caught} and flags {run.say.flagged(shown, 'fpr', on_fpr)}"


def _cost(run: Review, shown: OperatingPoint) -> str:
    line, cases = run.cost_line(shown.measured_on, shown.target), run.size(shown.measured_on)
    cost = f"Counted in misses, that costs {run.say.total_cost(shown)}"
    if run.options.prevalence is not None:
        cost = f"Projected to 100,000 cases at {run.say.prevalence} prevalence, that costs as much "
        cost, cases = f"{cost}as {run.say.total_cost(shown)} misses", PROJECTED_CASES
    every, none = (expected(round(cases * line.at(r, r), 9)) for r in (1, 0))
    return f"{cost}, against {every} for flagging every case and {none} for flagging none."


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


def _table(run: Review, points: Sequence[OperatingPoint], some: str, clear: bool = False) -> Table:
    first, rows = points[0], []
    for p in points:
        model = Cell(p.model, "assured" if p.is_assured else None)
        auc = run.say.auc(run.auc(p.measured_on, p.model))
        last = run.say.total_cost(p) if p.cost else cell.verdict(p)
        counts = cell.caught(run, p.point), cell.alarms(run, p.point)
        rows.append(Row([model, rule(p.point, ""), auc, *counts, last], clear and p is first))
    outcome = cell.cost_heading(run) if first.cost else cell.only(first.verdict, "Target")
    columns = ["Model", "Score", "AUC", "Caught (TPR)", "False alarms (FPR)", outcome]
    return Table(f"{sentence(run.say.where(first))}{some}.", columns, {"": rows}, 2)


def _leaders(run: Review, decision: Decision) -> Table:
    """The first few of the ranking, and the model with the best AUC."""
    models = dict.fromkeys(
        [*decision.ranking.models[:_MOST_ROWS], run.by_auc(decision.chosen_on)[0]]
    )
    points = [run.deployed(decision, model=model) for model in models]
    if (safer := run.safer(points[0])) and safer.point.threshold is not None:
        points.insert(1, safer)
    some = f"; {len(models)} of {len(run.models)} models" if len(models) < len(run.models) else ""
    return _table(run, points, some, len(run.models) > 1 and not objection(run, decision))


def _fixed_answer(run: Review) -> Answer:
    given, picked = run.fixed(run.main), run.picked_points()
    first, *others = shown = sorted(given, key=lambda p: p not in picked)[: 2 * _MOST_ROWS]
    some = f"; {len(shown)} of {len(given)} rules" if len(shown) < len(given) else ""
    label, table = "Fixed thresholds" if others else "Fixed threshold", _table(run, shown, some)
    return Answer(None, label, fixed_result(run, first), [], [], None, table, first)


def fixed_result(run: Review, given: OperatingPoint) -> str:
    outcomes = []
    for verdict, outcome in _OUTCOMES.items():
        if targets := [run.say.criterion(t) for t in given.target_verdicts if t.verdict == verdict]:
            outcomes.append(f"{joined(targets)} {'is' if len(targets) == 1 else 'are'} {outcome}")
    return (
        f"On {run.say.dataset(given.measured_on)}, {quoted(given.model)} at {rule(given.point)} "
        f"{_performance(run, given)}{', so ' if outcomes else ''}{'; '.join(outcomes)}."
    )
