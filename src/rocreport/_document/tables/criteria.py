"""Tables for choosing a rule: rankings, and assured, randomised and given rules."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial

from rocreport._document.tables import table as cell
from rocreport._document.tables.table import Cell, Cells, PageTable, Row, only
from rocreport._record.format import RATES, OperatingPoint, Ranking
from rocreport._record.lookup import Decision
from rocreport._text.grammar import count, expected, percent, rule, sentence
from rocreport._text.run import Run


def ranking(run: Run, decision: Decision, datasets: Iterable[str]) -> PageTable:
    """Each model's best rule on these datasets, with its rank beside its AUC rank."""
    criterion, several = run.criteria.of(decision), len(run.models) > 1
    metric, further = criterion.metric, cell.judged_column(run, criterion)

    def figures(own: OperatingPoint) -> Cells:
        judged = cell.judged(run, criterion, own)
        if criterion.is_cost:
            return count(own.point.fn), count(own.point.fp), run.say.total_cost(own), judged
        held, paid = (cell.caught, own.point.fp) if metric == "fpr" else (cell.alarms, own.point.tp)
        reached = cell.estimate(run, own.estimate(metric), metric)
        return judged, held(run, own.point), count(paid), reached

    def row(order: Ranking, model: str) -> Row:
        own, rank, name = run.optimum(order, model), order.place(model), order.dataset
        auc = Cell(str(run.auc_rank(name, model)), run.say.auc(run.auc(name, model)))
        cells = [model, rule(own.point, ""), *figures(own), str(rank), auc]
        return Row(cells, strong=several and rank == 1)

    groups = {}
    for order in (run.ranking(name, decision) for name in datasets):
        hopeful = (
            ", so optimistic"
            if criterion.judged not in RATES and run.sampled(order.dataset)
            else ""
        )
        groups[sentence(run.say.where(run.optimum(order))) + hopeful] = map(
            partial(row, order), order.models
        )
    heads = run.heads
    columns = {
        "fpr": [further, heads.tp_and_rate, heads.fp, f"{heads.fpr} needed"],
        "tpr": [further, heads.fp_and_rate, heads.tp, f"{heads.tpr} reached"],
        "cost": [heads.fn, heads.fp, cell.cost_heading(run), further],
    }[metric]
    caption = f"The best that each curve offers at {run.say.criterion(decision)}."
    if criterion.judged in RATES and run.sampled(decision.chosen_on):
        caption += f" The interval allows for the {run.terms.threshold} being estimated too."
    ranks = only(several, "Rank"), only(several, "AUC rank")
    return PageTable(run, caption, ["Model", "Score", *columns, *ranks], groups, 2)


class Confusions:
    """The 2x2 tables of some rules on one dataset: each one's model, rule and counts."""

    def __init__(self, run: Run, points: Sequence[OperatingPoint]):
        def named(p: OperatingPoint) -> str:
            aim = "" if p.is_given else f", for {run.say.criterion(p)}"
            return run.say.rule(p.point) + aim

        tables = "tables" if len(points) > 1 else "table"
        self.caption = f"Confusion {tables}, {run.say.where(points[0])}."
        self.tables = [(p.model, named(p), p.point) for p in points]


def mixtures(run: Run, decision: Decision) -> PageTable:
    paid, rows = "FP" if run.criteria.of(decision).metric == "fpr" else "TP", []
    for own in (run.optimum(decision.ranking, model) for model in decision.ranking.models):
        if mix := own.mixture:
            positives, negatives = run.datasets[own.measured_on].totals
            plain, mixed = own.point.totals.tp, mix.tpr * positives
            if paid == "FP":
                plain, mixed = own.point.totals.fp, mix.fpr * negatives
            rules = rule(mix.strict, ""), rule(mix.lenient, ""), percent(mix.lenient_share)
            rows.append(Row([own.model, *rules, expected(plain), f"{mixed:,.1f}"]))
    noise = " A small gain is usually noise." if run.sampled(decision.chosen_on) else ""
    caption = (
        f"Randomised rules that beat every single {run.terms.threshold} on "
        f"{run.say.dataset(decision.chosen_on)}: the lenient rule decides a random share of the "
        f"cases, and the strict rule the rest. The report applies none of them.{noise}"
    )
    columns, paid = (
        ["Model", "Strict", "Lenient", "Lenient share"],
        sentence(run.say.weighted + paid),
    )
    return PageTable(
        run, caption, [*columns, f"{paid}, one rule", f"{paid}, expected"], {"": rows}, 3
    )


def fixed(run: Run, datasets: Collection[str], most: int | None = None) -> PageTable:
    further = cell.beyond_rates(run, run.criteria.targets)

    def row(given: OperatingPoint) -> Row:
        figures = *cell.rates(run, given), *(cell.judged(run, c, given) for c in further.values())
        return Row([given.model, rule(given.point, ""), *figures, cell.verdict(run, given)])

    each = most and max(most // len(datasets), 1)
    groups = {f"Measured on {run.say.dataset(n)}": map(row, run.fixed(n)[:each]) for n in datasets}
    caption = f"The {run.terms.thresholds} that were given, not chosen here."
    caption += f" These are the first {each}." if each and len(run.fixed(run.main)) > each else ""
    caption += " The verdict is the worst over the targets." if len(run.criteria) > 1 else ""
    columns = [
        "Model",
        "Score",
        *cell.rate_columns(run),
        *further,
        only(run.criteria, "Verdict"),
    ]
    return PageTable(run, caption, columns, groups, 2)
