"""Tables about the data: the datasets, the confusion tables over the grid, and the provenance."""

from collections.abc import Iterator

from rocreport._document.tables.table import Cell, Row, Table, ungrouped
from rocreport._record.format import Input
from rocreport._text.grammar import count, counted, names, quoted, rule, share
from rocreport._text.review import Review


def datasets(run: Review) -> Table:
    rows = [
        Row(
            [
                run.say.dataset_title(name),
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


def use_of(run: Review, dataset: str) -> str:
    if not run.decisions or dataset in run.judges:
        return "tests the rules"
    if run.options.choose_on in (None, dataset):
        return "chooses the rules" if run.judges else "chooses and measures"
    return "shown for comparison"


def reading(run: Review, source: Input) -> str:
    """How one input was read, with what rocreport chose by itself."""

    def how(option: str) -> str:
        return " (found automatically)" * (option in run.options.defaults)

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


def grids(run: Review) -> Iterator[Table]:
    for model in run.models:
        for name, dataset in run.datasets.items():
            rows = [
                Row(
                    [
                        rule(p, ""),
                        *map(count, (p.tp, p.fp, p.fn, p.tn)),
                        run.say.tpr(p.tp / p.positives),
                        run.say.fpr(p.fp / p.negatives),
                        share(p.tp, p.flagged),
                    ]
                )
                for p in run.result(name, model).grid
            ]
            yield Table(
                f"{quoted(model)} on {run.say.dataset(name)} (P = {count(dataset.positives)}, "
                f"N = {count(dataset.negatives)}).",
                ["Score", "TP", "FP", "FN", "TN", "TPR", "FPR", "Precision"],
                ungrouped(rows),
            )
