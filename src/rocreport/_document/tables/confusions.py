"""Confusion tables: two by two for a rule, and a row for each threshold of the grid."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import inf

from rocreport._document.tables.table import PageTable, Row, only
from rocreport._record.format import DatasetSummary, OperatingPoint, Point
from rocreport._text.grammar import count, joined, number, percent, quoted, rule
from rocreport._text.limits import value_of
from rocreport._text.run import Run

# From so many cases on, the counts of two datasets do not fit one table.
_TOO_WIDE_TO_PAIR = 10**6
#: One threshold, on each dataset of a table.
_Line = tuple[Point, ...]


class Confusions:
    """The 2x2 tables of some rules on one dataset: each one's model, rule and counts."""

    def __init__(self, run: Run, points: Sequence[OperatingPoint]):
        tables = "tables" if len(points) > 1 else "table"
        self.caption = f"Confusion {tables}, {run.say.where(points[0])}."
        self.tables = [(p.model, run.say.rule(p.point), p.point) for p in points]


def grids(run: Run, model: str) -> Iterator[PageTable]:
    """A model's confusion tables over the grid, with its datasets side by side in pairs."""
    every = list(run.datasets.values())
    step = 2 if max(map(run.size, run.datasets)) < _TOO_WIDE_TO_PAIR else 1
    for start in range(0, len(every), step):
        yield _grid(run, model, every[start : start + step])


def _grid(run: Run, model: str, shown: Sequence[DatasetSummary]) -> PageTable:
    names, is_clinical = [dataset.name for dataset in shown], run.options.audience == "clinical"

    def cells(dataset: str, p: Point) -> list[str]:
        second = value_of(run, "specificity", 1 - p.fpr) if is_clinical else run.say.fpr(p.fpr)
        precision = percent(run.balances[dataset].precision(p))
        return [*map(count, (p.tp, p.fn, p.fp, p.tn)), run.say.tpr(p.tpr), second, precision]

    def row(lines: Sequence[_Line], is_a_rule: bool) -> Row:
        figures = (c for name, p in zip(names, lines[0], strict=True) for c in cells(name, p))
        return Row([_thresholds([line[0] for line in lines]), *figures], is_a_rule)

    rules = _rules(run, model, names)
    lines = [*zip(*(run.result(name, model).grid for name in names), strict=True)]
    lines = sorted(dict.fromkeys([*lines, *rules]), key=lambda line: _leniency(line[0]))
    # A rule keeps a row of its own, so that its threshold can be read off.
    alike = groupby(lines, lambda line: (line in rules and line, *((p.tp, p.fp) for p in line)))
    rows = [row([*own], bool(key[0])) for key, own in alike]

    where = joined(
        [
            f"{run.say.dataset(d.name)} (P = {count(d.positives)}, N = {count(d.negatives)})"
            for d in shown
        ]
    )
    caption = f"{quoted(model)} on {where}."
    caption += " Counts are of rows, and rates are weighted." if run.say.weighted else ""
    rates = ("Sens.", "Spec.") if is_clinical else ("TPR", "FPR")
    columns = ["TP", "FN", "FP", "TN", *rates, only(len(shown) == 1, run.say.precision)]
    # Unlike a caption, a heading is repeated after a page break.
    heading = quoted(model) if len(run.models) > 1 else ""
    table = PageTable(caption, [run.terms.threshold, *columns * len(shown)], {heading: rows})
    if len(shown) > 1:
        table.spans = [("", 1), *((run.say.dataset_title(name), 6) for name in names)]
    return table


def _rules(run: Run, model: str, datasets: Sequence[str]) -> list[_Line]:
    """The model's rules of page one that are measured on all of these datasets."""
    own = (r for r in run.recommendations if r.model == model and r.threshold is not None)
    lines = [tuple(r.points[n].point for n in datasets) for r in own if {*datasets} <= {*r.points}]
    given = zip(
        *([p.point for p in run.fixed(n) if p.model == model] for n in datasets), strict=True
    )
    return lines if run.recommendations else [*given]


def _leniency(point: Point) -> float:
    if point.threshold is None:
        return -inf if point.rule == "flag_none" else inf
    return -point.threshold if point.rule == "at_least" else point.threshold


def _thresholds(alike: Sequence[Point]) -> str:
    """The name of a row that stands for several thresholds with the same counts."""
    values = sorted(point.threshold for point in alike if point.threshold is not None)
    if not values:
        return rule(alike[0], "")
    first = next(point for point in alike if point.threshold == values[0])
    return rule(first, "") + (f" to {number(values[-1])}" if values[1:] else "")
