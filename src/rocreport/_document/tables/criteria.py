"""Tables for choosing a rule: rankings, assured and randomised rules, and who leads where."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rocreport._document.tables import table as cell
from rocreport._document.tables.table import (
    Cell,
    Confusion,
    Confusions,
    Group,
    Row,
    Table,
    ungrouped,
)
from rocreport._record.format import PROJECTED_CASES, Comparison, JointCorner, OperatingPoint
from rocreport._record.lookup import Decision
from rocreport._text.grammar import count, expected, joined, names, percent, rule, short, signed
from rocreport._text.review import Review

_MOST_CORNERS = 12
_ROUND_ALPHAS = (1000, 100, 10, 3, 1, 0.3, 0.1, 0.03, 0.01, 0.001)
_DIFFERENCES = {
    "auc": "AUC",
    "fpr": "FPR needed, points",
    "tpr": "TPR reached, points",
    "cost": "Lowest cost per case",
}


def ranking(run: Review, decision: Decision) -> Table:
    """Each model's best rule on each dataset, with its rank beside its AUC rank."""
    metric = run.criterion(decision).metric
    several = len(run.models) > 1
    groups = []
    for name in _datasets(run, decision):
        order = run.ranking(name, decision)
        rows = []
        for model, rank in zip(order.models, order.ranks, strict=True):
            found = run.own(order, model)
            auc = Cell(str(run.auc_rank(name, model)), run.say.auc(run.auc(name, model)))
            cells: list[Cell | str] = [model, rule(found.point, "")]
            if found.cost is not None:
                cells += [count(found.point.fn), count(found.point.fp), run.say.total_cost(found)]
                cells.append(run.say.value(found.cost.value, "cost"))
            else:
                cells += [cell.caught(run, found)] if metric == "fpr" else [cell.alarms(run, found)]
                cells.append(count(found.point.fp if metric == "fpr" else found.point.tp))
                cells.append(cell.estimate(run, getattr(found, metric), metric))
            rows.append(Row(cells + [str(rank), auc] * several, strong=several and rank == 1))
        hopeful = ", so optimistic" * (metric == "cost" and run.sampled(name))
        groups.append(Group(f"Chosen and measured on {run.say.dataset(name)}{hopeful}", rows))
    columns = {
        "fpr": ["TP (TPR)", "FP", "FPR needed"],
        "tpr": ["FP (FPR)", "TP", "TPR reached"],
        "cost": ["FN", "FP", cell.cost_heading(run), "Per case"],
    }[metric]
    caption = f"The best that each curve offers at {run.say.criterion(decision)}."
    if metric != "cost" and run.sampled(decision.chosen_on):
        caption += " The interval allows for the threshold being estimated too."
    return Table(caption, ["Model", "Score", *columns, *["Rank", "AUC rank"] * several], groups, 2)


def rechosen(run: Review, decision: Decision) -> Table | None:
    found = {
        name: run.comparisons(name, decision.criterion, decision.target, name)
        for name in _datasets(run, decision)
    }
    what = f"at {run.say.criterion(decision)}, each with its own best threshold"
    return pairs(run, found, what)


def pairs(run: Review, found: dict[str, list[Comparison]], what: str) -> Table | None:
    """Paired differences in one metric, by dataset."""
    metrics = [c.metric for family in found.values() for c in family]
    if not metrics:
        return None
    tested = run.sampled(*found)
    cells = {
        f"On {run.say.dataset(name)}": {
            (c.a, c.b): [cell.difference(run, c), *[cell.adjusted_p(run, c)] * tested]
            for c in family
        }
        for name, family in found.items()
    }
    caption = f"Model A minus model B {what}."
    caption += " A bold p marks a difference beyond sampling noise." * tested
    column = _DIFFERENCES[metrics[0]] + run.say.projected * (metrics[0] == "cost")
    return cell.of_pairs(caption, [column, *["Adjusted p"] * tested], cells)


def confusions(run: Review, points: Sequence[OperatingPoint]) -> Confusions:
    caption = f"Confusion tables, {run.say.where(points[0])}."
    return Confusions(caption, [confusion(point) for point in points])


def decision_confusions(run: Review, decision: Decision) -> Confusions:
    points = [run.deployed(decision, model=model) for model in decision.ranking.models]
    return confusions(run, [points[0], *filter(None, [run.safer(points[0])]), *points[1:]])


def confusion(found: OperatingPoint) -> Confusion:
    kind = "assured: " if found.is_assured else ""
    return Confusion(found.model, kind + rule(found.point), found.point)


def assured(run: Review, decision: Decision) -> Table | None:
    rows = []
    for model in decision.ranking.models:
        plain = run.deployed(decision, model=model)
        if (safer := run.assured(plain)) is None:
            return None
        cells: list[Cell | str] = [model, rule(plain.point, ""), rule(safer.point, "")]
        cells += [
            count(safer.point.tp),
            cell.estimate(run, safer.tpr, "tpr"),
            cell.alarms(run, safer),
        ]
        cells.append(signed(count(safer.point.fp - plain.point.fp)))
        rows.append(Row(cells + [cell.verdict(safer)] * bool(decision.judges)))
    columns = ["Model", "Plain", "Assured", "TP", "TPR", "FP (FPR)", "Extra FP"]
    return Table(
        f"Assured thresholds, {run.say.where(run.deployed(decision))}. The extra false positives "
        "are the price of the assurance.",
        columns + ["Verdict"] * bool(decision.judges),
        ungrouped(rows),
        3,
    )


def mixtures(run: Review, decision: Decision) -> Table | None:
    is_tpr = run.criterion(decision).metric == "fpr"
    rows = []
    for model in decision.ranking.models:
        found = run.own(decision.ranking, model)
        if mix := found.mixture:
            point = found.point
            mixed = mix.fpr * point.negatives if is_tpr else mix.tpr * point.positives
            rules = [rule(mix.strict, ""), rule(mix.lenient, ""), percent(mix.lenient_share)]
            rows.append(
                Row([model, *rules, count(point.fp if is_tpr else point.tp), f"{mixed:,.1f}"])
            )
    what = "FP" if is_tpr else "TP"
    caption = (
        "Randomised rules that beat every single threshold on "
        f"{run.say.dataset(decision.chosen_on)}: "
        "the lenient rule decides a random share of the cases, and the strict rule the rest. "
        "The report applies none of them."
    ) + " A small gain is usually noise." * (run.sampled(decision.chosen_on))
    columns = [
        "Model",
        "Strict",
        "Lenient",
        "Lenient share",
        f"{what}, one rule",
        f"{what}, expected",
    ]
    return Table(caption, columns, ungrouped(rows), 3) if rows else None


def tpr_leads(run: Review, dataset: str) -> Table | None:
    if len(run.models) == 1:
        return None
    leads = run.frontiers[dataset].tpr_leads
    rows = []
    for lead in leads:
        who = joined(lead.models, "or" if lead.alternating else "and", most=3)
        how = "by turns" if lead.alternating else "tied" if len(lead.models) > 1 else None
        ends = percent(lead.low, [lead.high]), percent(lead.high, [lead.low])
        rows.append(Row([Cell(who, how), *ends]))
    return Table(
        "Which model needs the fewest false positives on "
        f"{run.say.dataset(dataset)}, by required TPR.",
        ["Leader", "Above", "Up to"],
        ungrouped(rows),
    )


def alpha_ranges(run: Review, dataset: str) -> Table:
    corners = [c for c in run.frontiers[dataset].joint_hull if _wins_somewhere(c)]
    asked = [line.alpha for line in run.frontiers[dataset].cost_lines]
    caption = (
        f"The cheapest model and threshold on {run.say.dataset(dataset)} for each range of alpha."
    )
    if len(corners) > _MOST_CORNERS:
        caption += f" This is a spread of the {len(corners):,} ranges; the record has them all."
        alphas = [*_ROUND_ALPHAS, *asked]
        corners = [c for c in corners if any(_holds(c, alpha) for alpha in alphas)]
    rows = [
        Row(
            [
                joined(c.models, most=3) if c.point.threshold is not None else "any",
                rule(c.point, ""),
                _alpha_range(c.alpha_low, c.alpha_high),
                Cell(count(c.point.tp), run.say.tpr(c.point.tp / c.point.positives)),
                Cell(count(c.point.fp), run.say.fpr(c.point.fp / c.point.negatives)),
            ],
            strong=any(_holds(c, alpha) for alpha in asked),
        )
        for c in reversed(corners)
    ]
    return Table(caption, ["Model", "Score", "Alpha", "TP (TPR)", "FP (FPR)"], ungrouped(rows), 2)


def alpha_winners(run: Review, dataset: str) -> str | None:
    """Which model is cheapest for which alpha, and which never is."""
    corners = [c for c in run.frontiers[dataset].joint_hull if _wins_somewhere(c)]
    corners = [c for c in reversed(corners) if c.point.threshold is not None]
    if len(run.models) == 1 or not corners:
        return None
    ranges: dict[tuple[str, ...], list[str]] = {}
    for models, stretch in groupby(corners, lambda corner: corner.models):
        run_of = list(stretch)
        ranges.setdefault(models, []).append(
            _alpha_range(run_of[0].alpha_low, run_of[-1].alpha_high)
        )
    wins = [
        f"{names(models, 'or')} for alpha {joined(spans, most=5)}"
        for models, spans in ranges.items()
    ]
    text = f"On {run.say.dataset(dataset)} the cheapest model is {'; '.join(wins)}."
    if never := [m for m in run.models if not any(m in models for models in ranges)]:
        text += f" {names(never, most=24)} {'is' if len(never) == 1 else 'are'} never the cheapest."
    return text


def fixed(run: Review) -> Table:
    judged = bool(run.targets)
    groups = [
        Group(
            f"Measured on {run.say.dataset(name)}",
            [
                Row([p.model, rule(p.point, ""), *rates(run, p), *[cell.verdict(p)] * judged])
                for p in run.fixed(name)
            ],
        )
        for name in run.datasets
    ]
    columns = ["Model", "Score", *RATE_COLUMNS, *["Verdict"] * judged]
    several = len(run.targets) > 1
    caption = "The thresholds that were given, not chosen here."
    caption += " The verdict is the worst over the targets." * several + unprojected(run)
    return Table(caption, columns, groups, 2)


def unprojected(run: Review) -> str:
    """A caption's note that tells observed precision from the projected one."""
    note = " Precision is at the dataset's own share of positives."
    return "" if run.options.prevalence is None else note


RATE_COLUMNS = ("TP", "TPR", "FP", "FPR", "Precision")


def rates(run: Review, found: OperatingPoint) -> Sequence[Cell | str]:
    return (
        count(found.point.tp),
        cell.estimate(run, found.tpr, "tpr"),
        count(found.point.fp),
        cell.estimate(run, found.fpr, "fpr"),
        cell.estimate(run, found.precision, "precision"),
    )


def baselines(run: Review, dataset: str, alpha: float) -> str:
    """What flagging everything and flagging nothing cost, in the unit of the totals."""
    line = run.cost_line(dataset, alpha)
    cases = run.size(dataset) if run.options.prevalence is None else PROJECTED_CASES
    everything, nothing = (expected(round(cases * line.at(r, r), 9)) for r in (1, 0))
    return f"{everything} for flagging every case and {nothing} for flagging none"


def slope(run: Review, decision: Decision) -> str:
    dataset = run.datasets[decision.chosen_on]
    alpha, prevalence = run.criterion(decision).text, run.settings.prevalence
    if prevalence is None:
        formula = (
            f"alpha × N / P = {alpha} × {count(dataset.negatives)} / {count(dataset.positives)}"
        )
    else:
        formula = f"alpha × (1 − p) / p = {alpha} × (1 − {prevalence}) / {prevalence}"
    return f"{formula} ≈ {short(run.cost_line(dataset.name, decision.target).slope)}"


def _datasets(run: Review, decision: Decision) -> Iterator[str]:
    if run.options.choose_on is None:
        return iter([decision.chosen_on])
    return iter(run.datasets)


def _wins_somewhere(corner: JointCorner) -> bool:
    return corner.alpha_low is not None and corner.alpha_high != 0


def _holds(corner: JointCorner, alpha: float) -> bool:
    assert corner.alpha_low is not None
    return corner.alpha_low <= alpha and (corner.alpha_high is None or alpha < corner.alpha_high)


def _alpha_range(low: float | None, high: float | None) -> str:
    if high is None:
        return f"from {short(low)}" if low else "of any size"
    return f"{short(low)} to {short(high)}" if low else f"under {short(high)}"
