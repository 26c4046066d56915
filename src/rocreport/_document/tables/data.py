"""Tables about the data: the datasets, the confusion tables over the grid, and the provenance."""

from rocreport._document.tables.table import Cell, PageTable, Row, only
from rocreport._errors import counted
from rocreport._record.format import DatasetSummary, Input, Provenance
from rocreport._text.grammar import (
    count,
    date,
    expected,
    joined,
    names,
    quoted,
    share,
)
from rocreport._text.run import Run


def datasets(run: Run) -> PageTable:
    rows = []
    for name, d in run.every_dataset.items():
        why = ", ".join(f"{drop.reason}: {counted(drop.rows, 'row')}" for drop in d.drops)
        cases = run.size(name) + d.dropped + d.unlabelled
        read = count(cases), Cell(count(d.dropped), why or None), count(d.unlabelled)
        sizes = count(d.positives), count(d.negatives), share(d.totals[0], sum(d.totals))
        rows.append(Row([run.say.dataset_title(name), use_of(run, name), *read, *sizes]))
    columns: list[str | None] = [
        "Cases read",
        "Dropped",
        f"{run.terms.positives} (P)",
        f"{run.terms.negatives} (N)",
    ]
    if run.say.weighted:
        columns = ["Rows read", "Dropped", "Positive rows", "Negative rows"]
    unknown = only(any(d.unlabelled for d in run.every_dataset.values()), "Outcome not known")
    columns = ["Dataset", "Use", *columns[:2], unknown, *columns[2:]]
    columns.append(run.heads.weighted(f"share of {run.terms.positives}"))
    caption = "What became of every case that was read."
    return PageTable(caption, columns, {"": rows}, 2)


def in_short(run: Run) -> PageTable:
    """The datasets as page one shows them."""
    every = run.every_dataset.values()
    rows = [
        Row(
            [
                Cell(run.say.dataset_title(d.name), _dates(d), "wraps"),
                *map(count, (d.positives, d.negatives)),
                share(d.totals[0], sum(d.totals)),
                count(d.unlabelled),
            ]
        )
        for d in every
    ]
    columns = [
        "Dataset",
        f"{run.heads.of_rows('positive') if run.say.weighted else run.terms.positives} (P)",
        f"{run.heads.of_rows('negative') if run.say.weighted else run.terms.negatives} (N)",
        run.heads.weighted(f"share of {run.terms.positives}"),
        only(any(d.unlabelled for d in every), "Outcome not known"),
    ]
    return PageTable("", columns, {"": rows})


def _dates(dataset: DatasetSummary) -> str | None:
    ends = dict.fromkeys(filter(None, (dataset.first_date, dataset.last_date)))
    return " to ".join(map(date, ends)) or None


def design(run: Run) -> PageTable:
    """What weights and clusters make of each dataset's rows. Without either it is empty."""
    options, rows = run.options, []
    for name, d in run.datasets.items() if options.is_designed else ():
        effective = map(count, d.effective) if run.sampled(name) else ("a census",) * 2
        sizes = count(d.clusters or 0), *map(expected, d.totals), *effective
        rows.append(Row([run.say.dataset_title(name), *sizes]))
    classes = run.terms.positives, run.terms.negatives
    columns = ["Dataset", only(options.cluster, "Clusters")]
    columns += [only(options.weight, f"Estimated {cases}") for cases in classes]
    columns += [f"Effective {cases}" for cases in classes]
    caption = (
        "An effective size is the number of independent cases that would be about as informative."
    )
    return PageTable(caption, columns, {"": rows})


def use_of(run: Run, dataset: str) -> str:
    """What the report uses a dataset for."""
    if dataset in run.incomplete:
        return "tests what it can measure"
    if run.incomplete and dataset == run.plan.reference and not run.recommendations:
        return "the reference"
    if not run.has_rules:
        is_reference = dataset == run.plan.reference and dataset not in run.shown
        use = "the reference" if is_reference else "shown for comparison"
        return "under review" if dataset in run.shown else use
    if dataset in run.plan.judges:
        return "tests the rules"
    if run.reviews_given_rules or not run.decisions:
        return "measures, but cannot test" if dataset in run.shown else "shown for comparison"
    if dataset in run.plan.choosers:
        return "chooses the rules" if run.plan.tests_the_choice else "chooses and measures"
    return "shown for comparison"


def reading(run: Run, source: Input) -> str:
    """How one input was read, with what rocreport chose by itself."""

    def how(option: str) -> str:
        return " (found automatically)" if option in run.options.defaults else ""

    classes = f"positive {names(source.positive, 'or')}" if source.positive else "no positives"
    parts = [
        counted(source.rows, "row"),
        f"true class in {quoted(source.label)}{how('label')}, {classes}"
        if source.label or (source.schema and source.schema.label is not None)
        else "no column for the true class",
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


def working_copy(made: Provenance) -> str:
    """What a copy without the record says of itself."""
    inputs = joined([source_name(source) for source in made.inputs], most=len(made.inputs))
    return (
        f"A working copy of the report computed at {made.time} from {inputs}. It does not carry "
        "the record, so rocreport verify cannot check it."
    )
