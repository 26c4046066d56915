"""Tables about deployed rules: on new data, in the population, and in subgroups."""

from collections.abc import Callable, Iterator, Sequence

from rocreport._document.tables import table as cell
from rocreport._document.tables.table import Cell, Cells, PageTable, Row, only
from rocreport._record.format import LARGEST_AMOUNTS, PROJECTED_CASES, OperatingPoint
from rocreport._record.reported import Decision
from rocreport._text.grammar import (
    count,
    expected,
    group,
    money,
    number,
    percent,
    quoted,
    rule,
)
from rocreport._text.run import Run


def _rows(
    points: Sequence[OperatingPoint], pick: str | None, figures: Callable[[OperatingPoint], Cells]
) -> Iterator[Row]:
    return (Row([p.model, *figures(p)], len(points) > 1 and p.model == pick) for p in points)


def frozen(run: Run, decision: Decision) -> PageTable:
    """Each model's rule on the judges."""
    criterion = run.criteria.of(decision)
    further = cell.beyond_rates(run, [criterion])

    def figures(p: OperatingPoint) -> Cells:
        judged = (cell.judged(run, criterion, p) for _ in further)
        rates = _ranged(cell.rates(run, p), not criterion.is_cost)
        merit = cell.merit(run, criterion, p)
        return rule(p.point, ""), *rates, merit, *judged, cell.verdict(run, p)

    groups = {
        f"Measured on {run.say.dataset(name)}": _rows(decision.rules(name), decision.model, figures)
        for name in decision.judges
    }
    caption = f"The rules for {run.say.criterion(decision)}, frozen on "
    caption += f"{run.say.dataset(decision.chosen_on)}."
    columns = [
        "Model",
        "Score",
        *cell.rate_columns(run),
        cell.merit_column(run, criterion),
        *further,
    ]
    is_judged = decision.advice is not None and not criterion.is_cost
    return PageTable(run, caption, [*columns, only(is_judged, "Verdict")], groups, 2)


def _ranged(rates: Cells, with_intervals: bool) -> Cells:
    """A cost has its own interval, and leaves no room for those of the rates."""
    return [rate if with_intervals or isinstance(rate, str) else rate.text for rate in rates]


def projections(run: Run) -> PageTable:
    def figures(measured: OperatingPoint) -> Cells:
        p = measured.projection
        assert p is not None
        costs = (expected(PROJECTED_CASES * (cost.value or 0)) for cost in p.costs)
        precision = cell.estimate(run, p.precision, "precision")
        return rule(measured.point, ""), *map(expected, (p.tp, p.fp, p.fn, p.tn)), precision, *costs

    rules: list[tuple[str, Sequence[OperatingPoint], str | None]] = [
        (run.say.criterion(d), d.rules(d.shown_on), d.model) for d in run.decisions
    ]
    groups = {
        f"{what}, {run.say.where(points[0])}": _rows(points, pick, figures)
        for what, points, pick in [
            *rules,
            (f"Fixed {run.terms.thresholds}", run.fixed(run.main), None),
        ]
        if points
    }
    caption = f"Projected counts per 100,000 cases of which {run.say.prevalence} are positive. "
    caption += "They are expected values, not observed counts."
    # Past two alphas the columns would not fit; each alpha's own optimum shows its cost anyway.
    alphas = [f"Cost, {run.say.label(c)}" for c in run.criteria.costs[:2]]
    columns = ["Model", "Score", "TP", "FP", "FN", "TN", run.terms.precision, *alphas]
    return PageTable(run, caption, columns, groups, 2)


def amounts(run: Run) -> PageTable:
    """How much of the total amount each of page one's rules catches and misses."""

    def row(measured: OperatingPoint) -> Row:
        dataset, missed = run.datasets[measured.measured_on], measured.estimate("amount_missed")
        ends = [money(end) for end in (missed.low, missed.high) if end is not None]
        caught = cell.estimate(run, measured.estimate("amount_caught"), "amount_caught")
        totals = money(dataset.amount or 0), percent(dataset.amount_in_largest)
        lost = Cell(money(missed.value or 0), " to ".join(ends) or None)
        return Row([measured.model, rule(measured.point, ""), *totals, caught, lost])

    groups: dict[str, list[Row]] = {}
    for measured in run.advised_points():
        groups.setdefault(run.say.where(measured), []).append(row(measured))
    columns = ["Total amount", f"In the {LARGEST_AMOUNTS} largest", "Share caught", "Amount missed"]
    caption = f"The {run.say.weighted}amounts of the {run.terms.positives}."
    return PageTable(run, caption, ["Model", "Score", *columns], groups, 2)


def subgroup_rules(run: Run) -> Sequence[OperatingPoint]:
    """The recommended and the given rules on each dataset that is shown, the hardest first."""
    given = [point for name in run.shown for point in run.fixed(name)]
    rules = [
        p for p in dict.fromkeys([*run.advised_points(), *given]) if p.measured_on in run.shown
    ]
    return sorted(rules, key=lambda point: point.measured_on != run.main)


def subgroups(run: Run, whole: OperatingPoint) -> PageTable:
    groups: dict[str, list[Row]] = {}
    asked = run.targets_of(whole)
    further = cell.beyond_rates(run, asked, ())
    for part in run.subgroups(whole):
        assert part.subgroup is not None
        (tp, tpr, fp, fpr, _), point = cell.rates(run, part), part.point
        of_p, of_n = (
            Cell(f"{tp} of {count(point.positives)}"),
            Cell(f"{fp} of {count(point.negatives)}"),
        )
        auc = cell.estimate(run, run.result(part.measured_on, part.model, part.subgroup).auc, "auc")
        judged = (cell.judged(run, criterion, part) for criterion in further.values())
        held = cell.estimate(run, part.amount_caught, "amount_caught") if part.amount_caught else ""
        figures = of_p, tpr, of_n, fpr, *judged, held, auc
        cells = group(part.subgroup), *figures, _standing(run, part)
        groups.setdefault(f"By {quoted(part.subgroup.column)}", []).append(Row(cells))
    aim = "" if whole.is_given else f" for {run.say.criterion(whole)}"
    caption = f"{quoted(whole.model)} at {run.say.rule(whole.point)}{aim}, {run.say.where(whole)}."
    flag = only(any(_standing(run, part).text for part in run.subgroups(whole)), "Flag")
    heads = run.heads
    rates = heads.of_rows("TP of P"), heads.tpr, heads.of_rows("FP of N"), heads.fpr
    columns = ["Group", *rates, *further, only(run.options.amount, "Amount caught"), "AUC", flag]
    return PageTable(run, caption, columns, groups)


def falls_short(run: Run, part: OperatingPoint) -> bool:
    """Whether a rule clearly misses a target or a limit in this subgroup."""
    return any(check.verdict == "not_met" for check in run.checks_on(part))


def _standing(run: Run, part: OperatingPoint) -> Cell:
    if falls_short(run, part):
        return Cell("misses target", mark="not_met")
    return Cell("too small to tell", mark="muted") if part.standing == "too_small" else Cell("")


def model_subgroups(run: Run) -> PageTable:
    """Each group's size and AUC, for a review that has no rule."""
    groups: dict[str, list[Row]] = {}
    for result in run.record.results:
        if result.subgroup and result.dataset in run.shown and result.model in run.models_measured:
            sizes = count(result.grid[0].positives), count(result.grid[0].negatives)
            auc = cell.estimate(run, result.auc, "auc")
            where = f"{quoted(result.model)} by {quoted(result.subgroup.column)}"
            heading = f"{where}, on {run.say.dataset(result.dataset)}"
            groups.setdefault(heading, []).append(Row([group(result.subgroup), *sizes, auc]))
    columns = ["Group", run.heads.of_rows("P"), run.heads.of_rows("N"), "AUC"]
    return PageTable(run, "How well the scores rank the cases within each group.", columns, groups)


def group_tests(run: Run) -> PageTable:
    groups: dict[str, dict[tuple[str, ...], list[Cell]]] = {}
    for test in run.record.group_tests:
        rules = groups.setdefault(f"Measured on {run.say.dataset(test.dataset)}", {})
        at = "–" if test.threshold is None else number(test.threshold)
        rules.setdefault((test.column, test.model, at), []).append(cell.p(run, test.p, test.reason))
    rows = {h: [Row([*rule, *ps]) for rule, ps in rules.items()] for h, rules in groups.items()}
    caption = "Whether a rate differs among a column's groups at all: Pearson's test, unadjusted."
    columns = ["Column", "Model", run.terms.threshold]
    columns += [f"Test of {run.terms.tpr}, p", f"Test of {run.terms.fpr}, p"]
    return PageTable(run, caption, columns, rows, 3)
