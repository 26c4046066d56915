"""Tables of paired differences between models."""

from collections.abc import Iterator, Mapping, Sequence

from rocreport._document.tables import table as cell
from rocreport._document.tables.table import Cell, Row, Table, only
from rocreport._record.format import GIVEN, Comparison
from rocreport._record.lookup import Decision
from rocreport._text.evidence import DIFFERENCES
from rocreport._text.grammar import number, quoted, sentence
from rocreport._text.review import Review

_Families = Mapping[str, Sequence[Comparison]]


def aucs(run: Review) -> Table:
    return _in_one_metric(run, {name: run.comparisons(name) for name in run.datasets}, "in AUC")


def rechosen(run: Review, decision: Decision) -> Table:
    asked = decision.criterion, decision.target
    families = {name: run.comparisons(name, *asked, name) for name in run.ranked_on(decision)}
    what = f"at {run.say.criterion(decision)}, each with its own best threshold"
    return _in_one_metric(run, families, what)


def frozen(run: Review, decision: Decision) -> Table:
    asked = decision.criterion, decision.target, decision.chosen_on
    what = f"the rules for {run.say.criterion(decision)} from {run.say.dataset(decision.chosen_on)}"
    return _at_rules(run, {name: run.comparisons(name, *asked) for name in decision.judges}, what)


def fixed(run: Review) -> Iterator[Table]:
    for target in dict.fromkeys(c.target for c in run.record.comparisons if c.criterion == GIVEN):
        families = {name: run.comparisons(name, GIVEN, target) for name in run.fixed_judges}
        what = "their given thresholds" if target is None else f"threshold {number(target)}"
        yield _at_rules(run, families, what)


def _in_one_metric(run: Review, families: _Families, what: str) -> Table:
    metric = next((c.metric for family in families.values() for c in family), "auc")
    bold = (
        " Go by p, which is bold beyond sampling noise: intervals are not adjusted."
        if run.sampled(*families)
        else ""
    )
    column = sentence(DIFFERENCES.get(metric, "AUC")) + (
        run.say.projected if metric == "cost" else ""
    )
    columns = [column, only(bold, "Adjusted p")]
    return _table(run, f"Model A minus model B {what}.{bold}", columns, "On", families)


def _at_rules(run: Review, families: _Families, what: str) -> Table:
    """TPR and FPR differences side by side, since one is bought with the other."""
    p = only(run.sampled(*families), "Adj. p")
    columns = ["TPR, points", p, "FPR, points", p]
    if any(c.metric == "cost" for family in families.values() for c in family):
        columns = ["TPR, points", None, "FPR, points", None, f"Cost per case{run.say.projected}", p]
    return _table(run, f"Model A minus model B at {what}.", columns, "Measured on", families)


def _table(
    run: Review, caption: str, columns: Sequence[str | None], on: str, families: _Families
) -> Table:
    """A row for each pair, with a difference and a p for each metric. A lone A is named once."""
    cells: dict[str, dict[tuple[str, str], list[Cell]]] = {}
    for c in (c for family in families.values() for c in family):
        pairs = cells.setdefault(f"{on} {run.say.dataset(c.dataset)}", {})
        pairs.setdefault((c.a, c.b), []).extend(
            [
                Cell(*run.say.difference(c.difference, c.metric)),
                cell.p(run, c.p_adjusted, c.difference.reason),
            ]
        )
    once = all(len(pairs) > 3 and len({a for a, _ in pairs}) == 1 for pairs in cells.values())
    groups = {}
    for heading, pairs in cells.items():
        named = f"; model A is {quoted(next(iter(pairs))[0])}" if once else ""
        groups[heading + named] = [Row([*pair, *figures]) for pair, figures in pairs.items()]
    return Table(run, caption, [only(not once, "Model A"), "Model B", *columns], groups, 2 - once)
