"""Tables about page one's rules in use: in the population, and in amounts."""

from collections.abc import Sequence

from rocreport._document.tables import accuracy
from rocreport._document.tables import table as cell
from rocreport._document.tables.table import Cell, PageTable, Row
from rocreport._record.format import LARGEST_AMOUNTS, OperatingPoint
from rocreport._text.grammar import expected, percent, rule
from rocreport._text.run import Run


def _in_use(run: Run) -> list[OperatingPoint]:
    """The recommended and the given rules, on each dataset that they are shown for."""
    given = [point for name in run.shown for point in run.fixed(name)]
    return [*dict.fromkeys([*run.advised_points(), *given])]


def projections(run: Run) -> PageTable:
    # Past two alphas the columns would not fit.
    costs = [criterion for criterion in run.criteria if criterion.judged == "cost"][:2]
    groups: dict[str, list[Row]] = {}
    for measured in _in_use(run):
        projected = measured.projection
        assert projected is not None
        counts = (expected(getattr(projected, name)) for name in run.heads.cells)
        precision = cell.measured(run, "precision", projected.precision)
        spent = (run.say.total_cost(measured, cost) for cost in costs)
        row = Row([measured.model, rule(measured.point, ""), *counts, precision, *spent])
        groups.setdefault(run.say.where(measured), []).append(row)
    caption = f"Projected counts per 100,000 cases of which {run.say.prevalence} are positive. "
    caption += "They are expected values, not observed counts."
    heads = [heading.name for heading in run.heads.cells.values()]
    columns = ["Model", run.terms.threshold, *heads, "Alerts right"]
    columns += [f"Cost at {run.say.label(cost)}" for cost in costs]
    hints = ["", "", *(h.hint for h in run.heads.cells.values()), run.terms.precision, "", ""]
    return PageTable(caption, columns, groups, 2, hints)


def amounts(run: Run) -> PageTable:
    """How much of the total amount each rule of page one, and each of its rivals, catches."""
    money = run.say.money

    def row(measured: OperatingPoint) -> Row:
        dataset, missed = run.datasets[measured.measured_on], measured.estimate("amount_missed")
        ends = [money(end) for end in (missed.low, missed.high) if end is not None]
        totals = money(dataset.amount or 0), percent(dataset.amount_in_largest)
        caught = money(max((dataset.amount or 0) - (missed.value or 0), 0))
        share = accuracy.rate(run, "amount_caught", measured)
        lost = Cell(money(missed.value or 0), " to ".join(ends) or None)
        projected = money(run.say.missed(measured))
        return Row(
            [measured.model, rule(measured.point, ""), *totals, caught, share, lost, projected]
        )

    groups: dict[str, list[Row]] = {}
    rivals = [point for d in run.decisions if d.advice for point in d.rules(d.shown_on)]
    for measured in dict.fromkeys([*run.advised_points(), *rivals]):
        groups.setdefault(run.say.where(measured), []).append(row(measured))
    columns = [
        "Total value",
        f"Share in the {LARGEST_AMOUNTS} largest",
        "Value caught",
        "Share caught",
        "Value missed",
    ]
    projected = cell.only(run.say.prevalence, "Missed per 100,000 cases")
    caption = f"The {run.say.weighted}amounts of the {run.terms.positives}."
    return PageTable(caption, ["Model", run.terms.threshold, *columns, projected], groups, 2)


def subgroup_rules(run: Run) -> Sequence[OperatingPoint]:
    """The rules to follow into the groups, on each dataset that is shown, the hardest first."""
    beside = [p for r in run.recommendations if r.for_comparison for p in r.shown]
    rules = [p for p in _in_use(run) if p.measured_on in run.shown and p not in beside]
    return sorted(rules, key=lambda point: point.measured_on != run.main)


def falls_short(run: Run, part: OperatingPoint) -> bool:
    """Whether a rule clearly misses a target or a limit in this subgroup."""
    return any(check.verdict == "not_met" for check in run.checks_on(part))
