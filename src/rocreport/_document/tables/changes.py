"""The table of what changed since the previous report."""

from rocreport._document.tables import table as cell
from rocreport._document.tables.table import Cell, PageTable, Row, only
from rocreport._record.format import Change, Previous
from rocreport._text.grammar import number, quoted, sentence
from rocreport._text.run import Run


def changes(run: Run, previous: Previous) -> PageTable:
    groups: dict[str, list[Row]] = {}
    for change in run.record.changes:
        at = "" if change.threshold is None else f" at {number(change.threshold)}"
        values = (run.say.value(x, change.metric) for x in (change.before, change.after))
        cells = [
            change.model,
            sentence(f"{run.say.quantity(change.metric)}{at}"),
            *values,
            Cell(*run.say.difference(change.difference, change.metric)),
            cell.p(run, change.p_adjusted, change.difference.reason),
            Cell("worse", mark="not_met") if change.worse else "",
        ]
        before = f"the earlier dataset {quoted(_earlier_dataset(previous, change))}"
        groups.setdefault(f"On {run.say.dataset(change.dataset)}, against {before}", []).append(
            Row(cells)
        )
    flag = only(any(change.worse for change in run.record.changes), "Flag")
    columns = ["Model", "Measure", "Before", "Now", "Change", "Adjusted p", flag]
    caption = "This report against the previous one. Rates change by percentage points."
    return PageTable(caption, columns, groups, 2)


def _earlier_dataset(previous: Previous, change: Change) -> str:
    rules = {
        rule.model: rule.dataset for rule in previous.rules if rule.threshold == change.threshold
    }
    return ({past.model: past.dataset for past in previous.models} | rules)[change.model]
