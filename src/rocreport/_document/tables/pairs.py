"""Tables of paired differences between models."""

from collections.abc import Iterator, Mapping, Sequence

from rocreport._document.tables import table as cell
from rocreport._document.tables.table import Cell, PageTable, Row, only
from rocreport._record.format import GIVEN, RATES, Comparison
from rocreport._record.reported import Decision
from rocreport._text.evidence import difference_in
from rocreport._text.grammar import number, percent, quoted
from rocreport._text.run import Run

_Families = Mapping[str, Sequence[Comparison]]


def aucs(run: Run) -> PageTable:
    return _in_one_metric(run, {name: run.comparisons(name) for name in run.shown}, "in AUC")


def rechosen(run: Run, decision: Decision) -> PageTable:
    asked = decision.criterion, decision.target
    families = {decision.chosen_on: run.comparisons(decision.chosen_on, *asked, decision.chosen_on)}
    what = f"at {run.say.criterion(decision)}, each with its own {run.terms.threshold}"
    if decision.ranking.without_margin:
        what += " without a margin"
        if (working := decision.ranking.working_target) is not None:
            what = f"at {run.say.criterion(decision)}, or {percent(working)} with the margin"
    return _in_one_metric(run, families, what)


def fixed(run: Run) -> Iterator[PageTable]:
    for target in dict.fromkeys(c.target for c in run.record.comparisons if c.criterion == GIVEN):
        families = {
            name: run.comparisons(name, GIVEN, target) for name in run.held_out or run.datasets
        }
        what = (
            f"their given {run.terms.thresholds}"
            if target is None
            else f"{run.terms.threshold} {number(target)}"
        )
        yield _at_rules(run, families, what)


def _in_one_metric(run: Run, families: _Families, what: str) -> PageTable:
    metric = next((c.metric for family in families.values() for c in family), "auc")
    bold = (
        " A bold p means that the gap is too large to be luck. Only p allows for the "
        "number of pairs."
        if run.sampled(*families)
        else ""
    )
    column = difference_in(run, metric) + (run.say.projected if metric == "cost" else "")
    columns = [run.heads.weighted(column) if metric in RATES else column, only(bold, "Adjusted p")]
    return _table(run, f"Model A minus model B {what}.{bold}", columns, "On", families)


def _at_rules(run: Run, families: _Families, what: str) -> PageTable:
    """TPR and FPR differences side by side, since one is bought with the other."""
    p = only(run.sampled(*families), "Adj. p")
    tpr, fpr = f"{run.heads.tpr}, points", f"{run.heads.fpr}, points"
    columns = [tpr, p, fpr, p]
    return _table(run, f"Model A minus model B at {what}.", columns, "Measured on", families)


def _table(
    run: Run, caption: str, columns: Sequence[str | None], on: str, families: _Families
) -> PageTable:
    """A row for each pair of models, with a difference and a p-value for each metric.

    Where model A is the same in every row, the heading names it and its column is left out.
    """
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
    return PageTable(
        run, caption, [only(not once, "Model A"), "Model B", *columns], groups, 2 - once
    )
