"""Tables about the data: the datasets, the confusion tables over the grid, and the provenance."""

from collections.abc import Iterator

from rocreport._lookup import Lookup
from rocreport._record import Input
from rocreport._render.tables.table import Cell, Row, Table, ungrouped
from rocreport._wording import (
    Words,
    count,
    counted,
    names,
    quoted,
    rule,
    share,
)


def datasets(run: Lookup, words: Words) -> Table:
    rows = [
        Row(
            [
                words.dataset_title(name),
                use_of(run, name),
                count(run.size(name) + dataset.dropped),
                Cell(
                    count(dataset.dropped),
                    ", ".join(f"{d.reason}: {counted(d.rows, 'row')}" for d in dataset.drops)
                    or None,
                ),
                count(dataset.positives),
                count(dataset.negatives),
                share(dataset.positives, run.size(name)),
            ]
        )
        for name, dataset in run.datasets.items()
    ]
    columns = [
        "Dataset",
        "Use",
        "Cases read",
        "Dropped",
        "Positives, P",
        "Negatives, N",
        "Share positive",
    ]
    return Table(
        "Every case read is a positive, a negative or dropped.", columns, ungrouped(rows), 2
    )


def use_of(run: Lookup, dataset: str) -> str:
    if not run.decisions or dataset in run.judges:
        return "tests the rules"
    if run.settings.choose_on in (None, dataset):
        return "chooses the rules" if run.judges else "chooses and measures"
    return "shown for comparison"


def reading(run: Lookup, source: Input) -> str:
    """How one input was read, with what rocreport chose by itself."""

    def how(option: str) -> str:
        return " (found automatically)" * (option in run.settings.defaults)

    classes = f"positive {names(source.positive, 'or')}" if source.positive else "no positives"
    parts = [
        counted(source.rows, "row"),
        f"true class in {quoted(source.label)}{how('label')}, {classes}",
        f"scores in {names(source.scores, most=24)}{how('score')}",
        *source.notes,
    ]
    return f"{source_name(source)}: {'; '.join(parts)}."


def source_name(source: Input) -> str:
    if source.path is None:
        return f"Table in memory ({source.dataset})" if source.dataset else "Table in memory"
    return "Standard input" if source.path == "-" else source.path


def grids(run: Lookup, words: Words) -> Iterator[Table]:
    for model in run.models:
        for name, dataset in run.datasets.items():
            rows = [
                Row(
                    [
                        rule(p, ""),
                        *map(count, (p.tp, p.fp, p.fn, p.tn)),
                        words.tpr(p.tp / p.positives),
                        words.fpr(p.fp / p.negatives),
                        share(p.tp, p.flagged),
                    ]
                )
                for p in run.result(name, model).grid
            ]
            yield Table(
                f"{quoted(model)} on {words.dataset(name)} (P = {count(dataset.positives)}, "
                f"N = {count(dataset.negatives)}).",
                ["Score", "TP", "FP", "FN", "TN", "TPR", "FPR", "Precision"],
                ungrouped(rows),
            )
