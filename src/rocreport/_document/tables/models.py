"""The models side by side, on page one: AUC, an audience's figures, and each criterion."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from rocreport._document.tables.audiences import figures_of, of_model
from rocreport._document.tables.table import Cell, PageTable, Row, estimate, marked, measured
from rocreport._options.criteria import Criterion
from rocreport._record.format import Audience, Estimate, OperatingPoint
from rocreport._record.reported import Decision
from rocreport._text.grammar import expected, rule
from rocreport._text.limits import label_of, value_of
from rocreport._text.run import Run

MOST_MODELS_SHOWN = 6
AUDIENCE_METRICS: dict[Audience, tuple[str, ...]] = {
    "general": (),
    "clinical": ("observed_expected", "calibration_slope", "brier"),
    "credit": ("gini", "psi", "observed_expected"),
}
_PERIODS = {False: "all periods together", True: "the later periods together"}
_MOST_CRITERIA, _MOST_ACROSS, _MOST_ROWS = 3, 4, 8


class _Column(NamedTuple):
    """`cell` takes a dataset and a model."""

    name: str
    hint: str
    cell: Callable[[str, str], Cell]


def side_by_side(run: Run) -> list[PageTable]:
    """One table, or two if the columns are too many for one."""
    models, decisions = leaders(run), compared(run)
    has_room = len(run.shown) * len(models) <= _MOST_ROWS or run.options.audience != "general"
    datasets = run.shown if has_room and run.plan.chooser else [run.main]
    auc, of_audience = _Column("AUC", "higher is better", partial(_auc, run)), [*_audience(run)]
    of_rules = [_criterion(run, decision, datasets) for decision in decisions]
    if run.options.champion:
        gap = partial(_against_champion, run)
        of_rules.insert(0, _Column("Against the champion", "the difference in AUC", gap))
    parts = [[auc, *of_rules, *of_audience]]
    if len(parts[0]) > _MOST_ACROSS:
        parts = [[auc, *of_rules], of_audience]
    return [_table(run, columns, datasets, models) for columns in parts if columns]


def leaders(run: Run) -> list[str]:
    """The models that page one shows, by AUC. Those with a rule and the champion always are."""
    needed = [*(advice.model for advice in run.recommendations), run.options.champion]
    needed += [run.by_auc(run.main)[0], *(decision.model for decision in run.decisions)]
    shown = list(dict.fromkeys(filter(None, needed)))
    shown += [m for m in run.by_auc(run.main) if m not in shown][
        : max(MOST_MODELS_SHOWN - len(shown), 0)
    ]
    return [model for model in run.by_auc(run.main) if model in shown]


def compared(run: Run) -> list[Decision]:
    """The criteria that have a column."""
    # Beside a given rule, a searched one is of use only to compare the models.
    if run.reviews_given_rules and len(run.models) == 1:
        return []
    return run.main_decisions[:_MOST_CRITERIA]


def _table(
    run: Run, columns: Sequence[_Column], datasets: Sequence[str], models: Sequence[str]
) -> PageTable:
    def row(dataset: str, model: str) -> Row:
        name = Cell(model, "in use") if model == run.options.champion else model
        return Row([name, *(column.cell(dataset, model) for column in columns)])

    groups = {
        f"On {run.say.dataset(name)}" if len(datasets) > 1 else "": [row(name, m) for m in models]
        for name in datasets
    }
    names, hints = [c.name for c in columns], ["", *(c.hint for c in columns)]
    return PageTable("", ["Model", *names], groups, hints=hints)


def where_measured(run: Run, tables: Sequence[PageTable]) -> str:
    """The datasets behind the tables, as far as their own headings do not name them."""
    places = [f"on {run.say.dataset(run.main)}"] if "" in tables[0].groups else []
    if decisions := compared(run):
        chooser = decisions[0].chosen_on
        there = "the same cases" if places and chooser == run.main else run.say.dataset(chooser)
        how = (
            "chosen"
            if any(decision.advice for decision in decisions)
            else "searched for comparison"
        )
        places.append(f"at {run.terms.thresholds} {how} on {there}")
    return ", ".join(places)


def _auc(run: Run, dataset: str, model: str) -> Cell:
    is_best = len(run.models) > 1 and run.auc_rank(dataset, model) == 1
    shown = estimate(run, run.result(dataset, model).auc, "auc")
    return marked(
        shown._replace(mark="best" if is_best else None), run.missed(dataset, model, "auc")
    )


def _against_champion(run: Run, dataset: str, model: str) -> Cell:
    """A challenger's difference in AUC, with its paired interval if the cases can be matched."""
    champion, metric = run.options.champion or "", "auc_less_champion"
    if model == champion:
        return Cell("–")
    gap = Estimate(run.auc(dataset, model) - run.auc(dataset, champion))
    for pair in (c for c in run.comparisons(dataset) if {c.a, c.b} == {model, champion}):
        gap = pair.difference if pair.a == model else pair.difference.opposite
    return marked(measured(run, metric, gap), run.missed(dataset, model, metric))


def _audience(run: Run) -> Iterator[_Column]:
    hints = {
        "gini": "higher is better",
        "psi": _PERIODS[bool(run.plan.reference_period)]
        if run.record.periods
        else "under 0.1 is stable",
        "observed_expected": "1 is ideal",
        "calibration_slope": "1 is ideal",
        "brier": "lower is better",
    }

    def cell(metric: str, dataset: str, model: str) -> Cell:
        return of_model(run, run.result(dataset, model), metric)

    results = [run.result(name, model) for name in run.shown for model in run.models]
    for metric in AUDIENCE_METRICS[run.options.audience]:
        if any(metric in figures_of(run, result) for result in results):
            yield _Column(label_of(run, metric), hints[metric], partial(cell, metric))


def _merit(run: Run, criterion: Criterion, own: OperatingPoint) -> str:
    """What the models are compared by: a rule's false alarms, its catch, its cost or its index."""
    point = own.point
    if criterion.judged == "index":
        return run.say.value(run.quantity(criterion, own).value, "index")
    if criterion.judged == "cost":
        return run.say.total_cost(own, criterion)
    return expected(point.totals.fp if criterion.metric == "fpr" else point.totals.tp)


def _criterion(run: Run, decision: Decision, datasets: Sequence[str]) -> _Column:
    criterion, say = run.criteria.of(decision), run.say

    def cell(dataset: str, model: str) -> Cell:
        own = decision.rule(dataset, model)
        point, shown = own.point, _merit(run, criterion, own)
        is_pick = decision.advice and model == decision.model and point.threshold is not None
        mark = "best" if is_pick and len(run.models) > 1 else None
        at = rule(point, "" if point.threshold is None else "at ")
        if criterion.is_cost:
            return Cell(shown, at, mark)
        # Each rule lands a little off its target on new cases, so the cell says where.
        held = say.value(own.estimate(criterion.judged).value, criterion.judged)
        note = f"{held} {'sensitivity' if run.options.audience == 'clinical' else 'caught'}"
        if criterion.judged == "fpr" and run.options.audience == "clinical":
            note = f"{value_of(run, 'specificity', 1 - point.fpr)} specificity"
        elif criterion.judged != "tpr":
            note = f"{held} {_HELD[criterion.judged]}"
        return Cell(shown, f"{note}, {at}", mark)

    hint = "higher is better"
    if criterion.judged == "cost":
        hint = f"{'per 100,000 cases; ' if say.prevalence else ''}lower is better"
    elif criterion.judged != "index":
        side = int(criterion.metric == "fpr")
        hint = f"{'fewer' if side else 'more'} is better"
        if len(datasets) == 1:
            hint = f"of {say.amount(run.datasets[datasets[0]].totals[side])}; {hint}"
        elif say.weighted:
            hint = f"estimated; {hint}"
    has_margin = decision.ranking.working_target not in (None, criterion.target)
    name = say.fill(say.wording(criterion).column, criterion) + (", with a margin" * has_margin)
    return _Column(name, hint, cell)


_HELD = {"fpr": "false alarms", "precision": "of alerts right", "share_flagged": "flagged"}
