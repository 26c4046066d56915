"""Tables about deployed rules: on new data, in the population, and in subgroups."""

from collections.abc import Iterator, Sequence

from rocreport._document.tables import table as cell
from rocreport._document.tables.criteria import RATE_COLUMNS, rates, unprojected
from rocreport._document.tables.table import Cell, Group, Row, Table
from rocreport._record.format import GIVEN, PROJECTED_CASES, Comparison, OperatingPoint
from rocreport._record.lookup import Decision
from rocreport._text.grammar import count, expected, group, number, quoted, rule, sentence
from rocreport._text.review import Review

_STANDINGS = {
    "below_target": Cell("misses target", mark="not_met"),
    "too_small": Cell("too small to tell", mark="muted"),
    None: Cell(""),
}


def frozen(run: Review, decision: Decision) -> Table:
    is_cost = run.criterion(decision).metric == "cost"
    groups = []
    for name in run.datasets:
        if name == decision.chosen_on:
            continue
        rows = []
        for model in decision.ranking.models:
            found = run.deployed(decision, name, model)
            last = cell.estimate(run, found.cost, "cost") if found.cost else cell.verdict(found)
            rows.append(Row([model, *rates(run, found), last], _is_pick(run, decision, model)))
            if model == decision.model and (safer := run.safer(found)):
                rows.append(Row([Cell(model, "assured"), *rates(run, safer), cell.verdict(safer)]))
        groups.append(Group(f"Measured on {run.say.dataset(name)}", rows))
    return Table(
        f"The rules for {run.say.criterion(decision)}, frozen on "
        f"{run.say.dataset(decision.chosen_on)}.{unprojected(run)}",
        ["Model", *RATE_COLUMNS, f"Cost per case{run.say.projected}" if is_cost else "Verdict"],
        groups,
    )


def frozen_pairs(run: Review, decision: Decision) -> Table | None:
    found = {
        name: run.comparisons(name, decision.criterion, decision.target, decision.chosen_on)
        for name in decision.judges
    }
    criterion = run.say.criterion(decision)
    return _rule_pairs(
        run, found, f"the rules for {criterion} from {run.say.dataset(decision.chosen_on)}"
    )


def fixed_pairs(run: Review) -> Iterator[Table]:
    targets = dict.fromkeys(c.target for c in run.record.comparisons if c.criterion == GIVEN)
    for target in targets:
        found = {name: run.comparisons(name, GIVEN, target) for name in run.fixed_judges}
        what = "their given thresholds" if target is None else f"threshold {number(target)}"
        if table := _rule_pairs(run, found, what):
            yield table


def _rule_pairs(run: Review, found: dict[str, list[Comparison]], what: str) -> Table | None:
    """TPR and FPR differences side by side, since one is bought with the other."""
    metrics = {c.metric for family in found.values() for c in family}
    if not metrics:
        return None
    tested = run.sampled(*found)
    cells = {}
    for name, family in found.items():
        by_pair: dict[tuple[str, str], dict[str, Comparison]] = {}
        for comparison in family:
            by_pair.setdefault((comparison.a, comparison.b), {})[comparison.metric] = comparison
        cells[f"Measured on {run.say.dataset(name)}"] = {
            pair: list(_differences(run, each, tested)) for pair, each in by_pair.items()
        }
    p = ["Adj. p"] * tested
    columns = ["TPR, points", *p, "FPR, points", *p]
    if "cost" in metrics:
        columns = ["TPR, points", "FPR, points", f"Cost per case{run.say.projected}", *p]
    return cell.of_pairs(f"Model A minus model B at {what}.", columns, cells)


def _differences(run: Review, metrics: dict[str, Comparison], tested: bool) -> Iterator[Cell]:
    for metric, comparison in metrics.items():
        yield cell.difference(run, comparison)
        if tested and (metric == "cost" or "cost" not in metrics):
            yield cell.adjusted_p(run, comparison)


def projections(run: Review) -> Table | None:
    if run.options.prevalence is None:
        return None
    # Past two alphas the columns would not fit; each alpha's own optimum shows its cost anyway.
    alphas = run.settings.alpha[:2]

    def row(found: OperatingPoint, name: Cell, strong: bool = False) -> Row:
        projected = found.projection
        assert projected is not None
        counts = map(expected, (projected.tp, projected.fp, projected.fn, projected.tn))
        costs = [
            expected(PROJECTED_CASES * (cost.value or 0)) for cost in projected.costs[: len(alphas)]
        ]
        precision = cell.estimate(run, projected.precision, "precision")
        return Row([name, rule(found.point, ""), *counts, precision, *costs], strong)

    groups = []
    for decision in run.decisions:
        rows = []
        for model in decision.ranking.models:
            found = run.deployed(decision, model=model)
            rows.append(row(found, Cell(model), _is_pick(run, decision, model)))
            if model == decision.model and (safer := run.safer(found)):
                rows.append(row(safer, Cell(model, "assured")))
        criterion = sentence(run.say.criterion(decision))
        groups.append(Group(f"{criterion}, {run.say.where(run.deployed(decision))}", rows))
    if given := run.fixed(run.main):
        rows = [row(found, Cell(found.model)) for found in given]
        groups.append(Group(f"Fixed thresholds, {run.say.where(given[0])}", rows))
    return Table(
        f"Projected counts per 100,000 cases of which {run.say.prevalence} are positive. They are "
        "expected values, not observed counts.",
        [
            "Model",
            "Score",
            "TP",
            "FP",
            "FN",
            "TN",
            "Precision",
            *(f"Cost, alpha {a}" for a in alphas),
        ],
        groups,
        2,
    )


def subgroup_rules(run: Review) -> Sequence[OperatingPoint]:
    """The picked rules and their assured ones, on the dataset that the report shows."""
    rules = []
    for point in run.picked_points():
        if point.measured_on == run.main and run.subgroups(point):
            rules.append(point)
            if (safer := run.safer(point)) and safer.point.threshold is not None:
                rules.append(safer)
    return rules


def subgroups(run: Review, whole: OperatingPoint) -> Table:
    flagged = any(part.standing for part in run.subgroups(whole))
    by_column: dict[str, list[Row]] = {}
    for part in run.subgroups(whole):
        assert part.subgroup is not None
        point, auc = part.point, run.result(part.measured_on, part.model, part.subgroup).auc
        cells = [
            Cell(group(part.subgroup)),
            Cell(f"{count(point.tp)} of {count(point.positives)}"),
            cell.estimate(run, part.tpr, "tpr"),
            Cell(f"{count(point.fp)} of {count(point.negatives)}"),
            cell.estimate(run, part.fpr, "fpr"),
            cell.estimate(run, auc, "auc"),
            *[_STANDINGS[part.standing]] * flagged,
        ]
        by_column.setdefault(part.subgroup.column, []).append(Row(cells))
    aim = f" for {run.say.criterion(whole)}" * (whole.chosen_on is not None)
    return Table(
        f"{quoted(whole.model)} at {rule(whole.point)}{aim}, {run.say.where(whole)}.",
        ["Group", "TP of P", "TPR", "FP of N", "FPR", "AUC", *["Flag"] * flagged],
        [Group(f"By {column}", rows) for column, rows in by_column.items()],
    )


def _is_pick(run: Review, decision: Decision, model: str) -> bool:
    return len(run.models) > 1 and model == decision.model
