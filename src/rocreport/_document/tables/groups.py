"""The tables of the --by columns: a row for each group, and one for all the cases."""

from collections.abc import Iterator, Sequence
from functools import partial
from statistics import fmean, stdev
from typing import NamedTuple

from rocreport._document.tables import accuracy
from rocreport._document.tables import table as cell
from rocreport._document.tables.deployment import subgroup_rules
from rocreport._document.tables.models import AUDIENCE_METRICS
from rocreport._document.tables.table import Cell, Column, PageTable, Row, tables_of
from rocreport._record.format import Estimate, OperatingPoint, Subgroup
from rocreport._text.grammar import count, group, number, quoted
from rocreport._text.headings import Heading
from rocreport._text.limits import is_a_metric_of_rules, label_of, value_of
from rocreport._text.run import Run

#: The metrics that an operating point has itself, also in a record that has no measures.
_OF_A_POINT = ("tpr", "fpr", "specificity", "precision", "flagged", "amount_caught")


class _Cases(NamedTuple):
    """A model and any `rule` of it, on one group of a dataset or, with no `group`, on all of it."""

    dataset: str
    model: str
    group: Subgroup | None
    rule: OperatingPoint | None


class _Spread(NamedTuple):
    """The mean or the standard deviation over the folds."""

    is_mean: bool
    folds: Sequence[_Cases]


_Line = _Cases | _Spread


def by_column(run: Run, column: str) -> list[PageTable]:
    groups: dict[str, list[_Line]] = {}
    for heading, parts, whole in _subjects(run, column):
        spread = [_Spread(True, parts), _Spread(False, parts)] if column in run.record.folds else []
        groups[heading] = [*parts, whole, *(spread if len(parts) > 1 else [])]
    every = [line for lines in groups.values() for line in lines if isinstance(line, _Cases)]
    has_rule = any(cases.rule for cases in every)

    classes = run.terms.positives, run.terms.negatives
    counts: list[Column[_Line]] = [
        Column(Heading(run.heads.of_rows(name), letter), partial(_size, run, letter))
        for name, letter in zip(classes, "PN", strict=True)
    ]
    for name in ("tp", "fp") if has_rule else ():
        counts.append(Column(run.heads.cells[name], partial(_count, run, name)))
    metrics: list[Column[_Line]] = [
        Column(run.heads.rates.get(m) or Heading(label_of(run, m)), partial(_metric, run, m))
        for m in dict.fromkeys(_metrics(run, has_rule))
        if any(_estimate(run, m, cases) for cases in every)
    ]
    names: list[Column[_Line]] = [Column(Heading("group"), partial(_name, run))]
    return tables_of(
        f"The groups of {quoted(column)}.{run.heads.of_weights if has_rule else ''}",
        names,
        [counts, *([metric] for metric in metrics)],
        groups,
        lambda line: isinstance(line, _Cases) and line.group is None,
    )


def _subjects(run: Run, column: str) -> Iterator[tuple[str, list[_Cases], _Cases]]:
    """Each rule or else each model, on each dataset: a heading, its groups and its whole."""
    for rule in (rules := subgroup_rules(run)):
        where = rule.measured_on, rule.model
        parts = (p for p in run.subgroups(rule) if p.subgroup and p.subgroup.column == column)
        heading = f"{quoted(rule.model)} at {run.say.rule(rule.point)}, {run.say.where(rule)}"
        yield heading, [_Cases(*where, p.subgroup, p) for p in parts], _Cases(*where, None, rule)
    for where in () if rules else ((name, m) for name in run.shown for m in run.models_measured):
        own = (r.subgroup for r in run.record.results if (r.dataset, r.model) == where)
        groups = [_Cases(*where, each, None) for each in own if each and each.column == column]
        heading = f"{quoted(where[1])}, on {run.say.dataset(where[0])}"
        yield heading, groups, _Cases(*where, None, None)


def _metrics(run: Run, has_rule: bool) -> Iterator[str]:
    """The rule's rates and AUC, all that a group is held to, and then the audience's metrics."""
    yield from run.heads.rates if has_rule else ()
    yield "auc"
    held = (c for c in run.record.checks if c.subgroup and c.subgroup.column in run.options.by)
    held_to = (c.metric for c in held if c.bound is not None and c.column is None)
    yield from (metric for metric in held_to if metric not in ("fpr", "specificity"))
    judged = {criterion.judged for criterion in run.criteria}
    yield from ["precision"] if "precision" in judged else []
    yield from ["flagged"] if "share_flagged" in judged else []
    yield from ["amount_caught"] if run.options.amount else []
    yield from AUDIENCE_METRICS[run.options.audience]


def _estimate(run: Run, metric: str, cases: _Cases) -> Estimate | None:
    if metric == "auc":
        return run.result(cases.dataset, cases.model, cases.group).auc
    if cases.rule and metric in _OF_A_POINT and (own := accuracy.estimate_of(cases.rule, metric)):
        return own
    return run.measure(cases.dataset, cases.model, metric, _threshold(metric, cases), cases.group)


def _threshold(metric: str, cases: _Cases) -> float | None:
    return cases.rule.point.threshold if cases.rule and is_a_metric_of_rules(metric) else None


def _name(run: Run, line: _Line) -> Cell | str:
    if isinstance(line, _Spread):
        return "Mean" if line.is_mean else Cell("Standard deviation", mark="wraps")
    if line.group is None:
        return "All cases"
    checks = run.checks_on(line.rule) if line.rule else []
    if any(check.kind == "chance" and check.verdict == "not_met" for check in checks):
        return Cell(f"▲ {group(line.group)}", "worse than chance", "crossed")
    is_small = line.rule is not None and line.rule.standing == "too_small"
    return Cell(group(line.group), "too small to tell") if is_small else group(line.group)


def _size(run: Run, letter: str, line: _Line) -> str:
    if isinstance(line, _Spread):
        return ""
    point = run.result(line.dataset, line.model, line.group).grid[0]
    return count(point.positives if letter == "P" else point.negatives)


def _count(run: Run, name: str, line: _Line) -> Cell | str:
    if isinstance(line, _Spread) or line.rule is None:
        return ""
    return cell.total(run, line.rule.point, name)


def _metric(run: Run, metric: str, line: _Line) -> Cell | str:
    if isinstance(line, _Spread):
        estimates = (_estimate(run, metric, fold) for fold in line.folds)
        values = [each.value for each in estimates if each and each.value is not None]
        if len(values) < len(line.folds):
            return "–"
        return value_of(run, metric, fmean(values) if line.is_mean else stdev(values))
    if line.rule and metric in run.heads.rates:
        return accuracy.rate(run, metric, line.rule)
    value = _estimate(run, metric, line)
    shown = (
        cell.estimate(run, value, "auc")
        if value and metric == "auc"
        else cell.measured(run, metric, value)
    )
    where = _threshold(metric, line), line.group
    return cell.marked(shown, run.missed(line.dataset, line.model, metric, *where))


def tests(run: Run) -> PageTable:
    groups: dict[str, dict[tuple[str, ...], list[Cell]]] = {}
    for test in run.record.group_tests:
        rules = groups.setdefault(f"Measured on {run.say.dataset(test.dataset)}", {})
        at = "–" if test.threshold is None else number(test.threshold)
        rules.setdefault((test.column, test.model, at), []).append(cell.p(run, test.p, test.reason))
    rows = {h: [Row([*rule, *ps]) for rule, ps in rules.items()] for h, rules in groups.items()}
    caption = "Whether a rate differs among a column's groups at all: Pearson's test, unadjusted."
    columns = ["Column", "Model", run.terms.threshold]
    columns += [f"Test of {run.terms.tpr}, p", f"Test of {run.terms.fpr}, p"]
    return PageTable(caption, columns, rows, 3)
