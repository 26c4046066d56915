"""Tables for choosing a rule: each model's rule for an aim, and randomised and given rules."""

from collections.abc import Collection, Sequence

from rocreport._document.tables import table as cell
from rocreport._document.tables.table import Cell, Cells, PageTable, Row, only
from rocreport._record.format import RATES, OperatingPoint, Point
from rocreport._record.reported import Decision
from rocreport._text.grammar import count, expected, percent, rule, sentence
from rocreport._text.run import Run


def ranking(run: Run, decision: Decision) -> PageTable:
    """Each model's rule where it was chosen, with its rank and what its margin costs."""
    criterion, order, name = run.criteria.of(decision), decision.ranking, decision.chosen_on
    several, rules, heads = len(run.models) > 1, decision.rules(name), run.heads

    def figures(own: OperatingPoint) -> Cells:
        judged, merit = cell.judged(run, criterion, own), cell.merit(run, criterion, own)
        if criterion.is_cost:
            return count(own.point.fn), count(own.point.fp), merit, judged
        reached = cell.estimate(run, own.estimate(criterion.metric), criterion.metric)
        if criterion.metric == "fpr":
            return judged, cell.caught(run, own.point), count(own.point.fp), merit, reached
        return judged, cell.alarms(run, own.point), count(own.point.tp), merit, reached

    def row(own: OperatingPoint, plain: Point) -> Row:
        auc = Cell(str(run.auc_rank(name, own.model)), run.say.auc(run.auc(name, own.model)))
        without = Cell(rule(plain, ""), f"{count(plain.tp)} TP, {count(plain.fp)} FP")
        cells = own.model, rule(own.point, ""), *figures(own), str(order.place(own.model)), auc
        return Row([*cells, without], strong=several and own.model == decision.model)

    further, merit = cell.judged_column(run, criterion), cell.merit_column(run, criterion)
    columns = {
        "fpr": [further, heads.tp_and_rate, heads.fp, merit, heads.fpr],
        "tpr": [further, heads.fp_and_rate, heads.tp, merit, heads.tpr],
        "cost": [heads.fn, heads.fp, merit, further],
    }[criterion.metric]
    columns += [only(several, "Rank"), only(several, "AUC rank")]
    columns.append(only(order.without_margin, "Without a margin"))
    is_hopeful = criterion.judged not in RATES and run.sampled(name)
    heading = run.say.where(rules[0]) + (", so optimistic" if is_hopeful else "")
    rows = map(row, rules, order.without_margin or [own.point for own in rules])
    caption = f"Each model’s rule for {run.say.criterion(decision)}."
    if criterion.judged in RATES and run.sampled(name) and rules[0].criterion == criterion.kind:
        caption += f" The interval allows for the {run.terms.threshold} being estimated too."
    return PageTable(run, caption, ["Model", "Score", *columns], {heading: rows}, 2)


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
    for own in decision.rules(decision.chosen_on):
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
    is_judged = any(run.checks_on(point) for name in datasets for point in run.fixed(name))
    caption += " The verdict is the worst over all that is required." if is_judged else ""
    columns = [
        "Model",
        "Score",
        *cell.rate_columns(run),
        *further,
        only(is_judged, "Verdict"),
    ]
    return PageTable(run, caption, columns, groups, 2)
