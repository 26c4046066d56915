"""Tables about the data: the datasets, the confusion tables over the grid, and the provenance."""

from collections.abc import Iterator

from rocreport._document.tables.table import Cell, Row, Table, only
from rocreport._errors import counted
from rocreport._record.format import Input, Point
from rocreport._text.grammar import count, expected, joined, names, percent, quoted, rule, share
from rocreport._text.review import Review


def datasets(run: Review) -> Table:
    rows = []
    for name, d in run.datasets.items():
        why = ", ".join(f"{drop.reason}: {counted(drop.rows, 'row')}" for drop in d.drops)
        read = count(run.size(name) + d.dropped), Cell(count(d.dropped), why or None)
        sizes = count(d.positives), count(d.negatives), share(d.totals[0], sum(d.totals))
        rows.append(Row([run.say.dataset_title(name), use_of(run, name), *read, *sizes]))
    columns = ["Dataset", "Use", "Cases read", "Dropped", "Positives, P", "Negatives, N"]
    caption = "Every case read is a positive, a negative or dropped."
    return Table(run, caption, [*columns, "Share positive"], {"": rows}, 2)


def design(run: Review) -> Table:
    """What weights and clusters make of each dataset's rows. Without either it is empty."""
    options, rows = run.options, []
    for name, d in run.datasets.items() if options.is_designed else ():
        effective = map(count, d.effective) if run.sampled(name) else ("a census",) * 2
        sizes = count(d.clusters or 0), *map(expected, d.totals), *effective
        rows.append(Row([run.say.dataset_title(name), *sizes]))
    columns = ["Dataset", only(options.cluster, "Clusters")]
    columns += [only(options.weight, f"Estimated {cases}") for cases in ("positives", "negatives")]
    caption = (
        "An effective size is the number of independent cases that would be about as informative."
    )
    return Table(run, caption, [*columns, "Effective positives", "Effective negatives"], {"": rows})


def use_of(run: Review, dataset: str) -> str:
    if run.is_under_review or not run.decisions:
        other = "measures, but cannot test" if dataset in run.shown else "shown for comparison"
        return "tests the rules" if dataset in run.final_judges else other
    if run.options.choose_on in (None, dataset):
        return "chooses the rules" if run.judges else "chooses and measures"
    return "tests the rules" if dataset in run.judges else "shown for comparison"


def reading(run: Review, source: Input) -> str:
    """How one input was read, with what rocreport chose by itself."""

    def how(option: str) -> str:
        return " (found automatically)" if option in run.options.defaults else ""

    classes = f"positive {names(source.positive, 'or')}" if source.positive else "no positives"
    parts = [
        counted(source.rows, "row"),
        f"true class in {quoted(source.label)}{how('label')}, {classes}",
        f"scores in {names(source.scores, most=24)}{how('score')}"
        if source.scores
        else "no scores",
        *([f"each for the class in {quoted(by)}"] if (by := run.options.predicted) else []),
        *source.notes,
    ]
    return f"{source_name(source)}: {'; '.join(parts)}."


def source_name(source: Input) -> str:
    if source.path is None:
        return f"Table in memory ({source.dataset})" if source.dataset else "Table in memory"
    return "Standard input" if source.path == "-" else source.path


def working_copy(run: Review) -> str:
    """What a copy without the record says of itself."""
    made = run.record.provenance
    inputs = joined([source_name(source) for source in made.inputs], most=len(made.inputs))
    return (
        f"A working copy of the report computed at {made.time} from {inputs}. It does not carry "
        "the record, so rocreport verify cannot check it."
    )


def grids(run: Review, model: str) -> Iterator[Table]:
    def row(p: Point) -> Row:
        rates = run.say.tpr(p.tpr), run.say.fpr(p.fpr)
        return Row(
            [rule(p, ""), *map(count, (p.tp, p.fp, p.fn, p.tn)), *rates, percent(run.precision(p))]
        )

    columns = ["Score", "TP", "FP", "FN", "TN", "TPR", "FPR", run.say.precision]
    for dataset in run.datasets.values():
        sizes = f"P = {count(dataset.positives)}, N = {count(dataset.negatives)}"
        sizes += " rows" if run.say.weighted else ""
        caption = f"{quoted(model)} on {run.say.dataset(dataset.name)} ({sizes})."
        yield Table(run, caption, columns, {"": map(row, run.result(dataset.name, model).grid)})
