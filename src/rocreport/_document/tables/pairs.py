"""Tables of paired differences between models."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from rocreport._document.tables import table as cell
from rocreport._document.tables.table import Cell, PageTable, Row, only
from rocreport._record.format import GIVEN, Comparison, Estimate
from rocreport._record.reported import Decision
from rocreport._text.grammar import number, percent, quoted, signed
from rocreport._text.run import Run

_Families = Mapping[str, Sequence[Comparison]]
#: A difference as a cell.
_Shown = Callable[[Comparison], Cell]


def aucs(run: Run) -> PageTable:
    """The champion comes second in its pairs, as on page one. Otherwise the higher AUC leads."""
    order = sorted(run.by_auc(run.main), key=lambda model: model == run.options.champion)
    families = {name: _in_order(run.comparisons(name), order) for name in run.shown}

    def shown(test: Comparison) -> Cell:
        return cell.measured(run, "auc_less_champion", test.difference)

    return _table(run, "Model A minus model B, in AUC.", ["AUC"], families, shown)


def rechosen(run: Run, decision: Decision) -> PageTable:
    criterion, name, say = run.criteria.of(decision), decision.chosen_on, run.say
    tests = run.comparisons(name, decision.criterion, decision.target, name)
    what = f"at {say.criterion(decision)}, each with its own {run.terms.threshold}"
    if (working := decision.ranking.working_target) not in (None, criterion.target):
        what = f"at {say.criterion(decision)}, which is {percent(working)} with the margin"
    elif decision.ranking.without_margin and working is None and not criterion.is_cost:
        what += " without a margin"

    def shown(test: Comparison) -> Cell:
        gap = test.difference
        if criterion.judged == "index":
            # At Youden's alpha, the cost per case is (1 - index) times the share of positives.
            gap = gap.opposite.times(1 / run.cost_line(name, criterion).fnr_weight)
            return _signed(gap, lambda value: say.value(value, "index"))
        if criterion.judged == "cost":
            return _signed(gap.times(run.cases_costed(name)), lambda x: say.cost(x, criterion))
        return Cell(*say.difference(gap, test.metric))

    column = {"fpr": f"{run.heads.fpr}, points", "tpr": f"{run.heads.tpr}, points"}.get(
        criterion.metric, say.quantity(criterion.judged)
    )
    column += " per 100,000" if say.prevalence and criterion.judged == "cost" else ""
    families = {name: _in_order(tests, decision.ranking.models)}
    return _table(run, f"Model A minus model B {what}.", [column], families, shown)


def fixed(run: Run) -> Iterator[PageTable]:
    """TPR and FPR differences side by side, since one is bought with the other."""
    for target in dict.fromkeys(c.target for c in run.record.comparisons if c.criterion == GIVEN):
        names = run.held_out or run.datasets
        families = {name: run.comparisons(name, GIVEN, target) for name in names}
        at = f"their given {run.terms.thresholds}"
        at = at if target is None else f"{run.terms.threshold} {number(target)}"
        columns = [f"{run.heads.tpr}, points", f"{run.heads.fpr}, points"]
        yield _table(
            run,
            f"Model A minus model B at {at}.",
            columns,
            families,
            lambda test: Cell(*run.say.difference(test.difference, test.metric)),
        )


def _signed(gap: Estimate, text: Callable[[float], str]) -> Cell:
    value, *ends = (
        signed(text(x).replace("−", "-"))
        for x in (gap.value or 0, gap.low, gap.high)
        if x is not None
    )
    return Cell(value, " to ".join(ends) or None)


def _in_order(tests: Sequence[Comparison], models: Sequence[str]) -> list[Comparison]:
    """The comparisons, turned so that model A comes before model B among these models."""
    turned = [
        c
        if models.index(c.a) < models.index(c.b)
        else replace(c, a=c.b, b=c.a, difference=c.difference.opposite)
        for c in tests
    ]
    return sorted(turned, key=lambda c: (models.index(c.a), models.index(c.b)))


def _table(
    run: Run, caption: str, measures: Sequence[str], families: _Families, shown: _Shown
) -> PageTable:
    """A row for each pair of models, with a difference and its p-values for each measure.

    Where model A is the same in every row, the heading names it and its column is left out.
    """
    cells: dict[str, dict[tuple[str, str], list[Cell]]] = {}
    for c in (c for family in families.values() for c in family):
        tests = (cell.p(run, p, c.difference.reason) for p in (c.p, c.p_adjusted))
        pairs = cells.setdefault(f"On {run.say.dataset(c.dataset)}", {})
        pairs.setdefault((c.a, c.b), []).extend([shown(c), *tests])
    once = all(len(pairs) > 3 and len({a for a, _ in pairs}) == 1 for pairs in cells.values())
    groups = {}
    for heading, pairs in cells.items():
        named = f"; model A is {quoted(next(iter(pairs))[0])}" if once else ""
        groups[heading + named] = [Row([*pair, *figures]) for pair, figures in pairs.items()]

    is_tested = run.sampled(*families)
    is_adjusted = is_tested and any(c.p != c.p_adjusted for own in families.values() for c in own)
    caption += " A bold p means that the gap is too large to be luck." if is_tested else ""
    if is_adjusted:
        caption += " Only the adjusted p allows for the number of pairs, so go by that one."
    ps = only(is_tested, "p-value"), only(is_adjusted, "Adjusted p")
    columns = [column for measure in measures for column in (measure, *ps)]
    return PageTable(caption, [only(not once, "Model A"), "Model B", *columns], groups, 2 - once)
