"""Reading every source into datasets that have the same models."""

from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from rocreport._errors import (
    COLUMN,
    Message,
    OneClassError,
    Opt,
    RocReportError,
    listing,
    nearest,
    printable,
)
from rocreport._inputs.align import align
from rocreport._inputs.answers import Joined, answer_key, has_scores, label_in, recorded_key
from rocreport._inputs.blocks import Block, Vocabulary, blocks_of
from rocreport._inputs.class_counts import ByClass
from rocreport._inputs.columns.asked import split_score
from rocreport._inputs.columns.choose import choose
from rocreport._inputs.columns.guessing.several_labels import of_other_labels
from rocreport._inputs.columns.reading.schema import find_score, read_by
from rocreport._inputs.dataset import Dataset, build_dataset
from rocreport._inputs.decimals import cut
from rocreport._inputs.formats.header import one_column
from rocreport._inputs.new_cases import Labelled, WithoutLabels, for_one_class, lacks_labels
from rocreport._inputs.opening import OpenTables, count_in_spark, open_tables
from rocreport._inputs.overlap import Overlap, overlaps_of
from rocreport._inputs.periods import period_for, stamps_in
from rocreport._inputs.shapes import refuse_unread_shapes
from rocreport._inputs.sources import Source, dataset_named
from rocreport._inputs.spark.counting import Counted
from rocreport._inputs.table import Table, folded, natural_order
from rocreport._options.declared import Options
from rocreport._options.sizes import MOST_DATASETS, MOST_MODELS, check_limit
from rocreport._options.values import ROLES
from rocreport._parallel import in_background
from rocreport._record.format import Input, PeriodKind, Role, Schema, final_datasets

_Blocks = dict[tuple[str, Role], list[Block]]


@dataclass(frozen=True, eq=False)
class Data:
    """The datasets of a run, with what was learned while reading them.

    `groups` maps each subgroup column to its values, in natural order, and their codes. The
    `inputs` have no hashes yet: those are computed in the background, and `hashed_inputs` adds
    them.
    """

    datasets: list[Dataset]
    groups: dict[str, dict[str, int]]
    inputs: tuple[Input, ...]
    doubts: tuple[str, ...]
    overlaps: dict[frozenset[str], Overlap]
    hashes: Sequence[Future[str]]
    #: Each grade's code, in natural order.
    grades: dict[str, int]
    period: PeriodKind | None
    #: The periods and grades of all the datasets together.
    slices: int = 0
    #: The judges that lack a class or both. They are not among the `datasets`.
    incomplete: Sequence[Dataset] = ()

    def hashed_inputs(self) -> tuple[Input, ...]:
        pairs = zip(self.inputs, self.hashes, strict=True)
        return tuple(replace(source, sha256=digest.result()) for source, digest in pairs)


def read_data(sources: Sequence[Source], options: Options) -> Data:
    with open_tables(sources, options) as tables:
        return data_from(tables, options)


def data_from(
    tables: OpenTables, options: Options, rows: dict[str, list[Block]] | None = None
) -> Data:
    """Choose the columns of open tables, and read them. This adds to each table's `notes`.

    `rows` is given each dataset's blocks, which still have every row, in the tables' order.
    """
    vocabulary = Vocabulary()
    blocks: _Blocks = {}
    opened = _with_options(tables, options)
    refuse_unread_shapes(((o.source, o.table) for o in opened if not o.counted), options)
    opened = _without_other_labels(opened)
    inputs, hashes = zip(*(_read(one, opened, vocabulary, blocks) for one in opened), strict=True)
    readings = {block.reading: None for group in blocks.values() for block in group}
    # A Spark frame has been checked for its own columns, and a schema needs no check.
    is_checked = any(one.counted or one.source.schema for one in opened)
    asked = replace(options, score=()) if is_checked else options
    _check_options_were_used(asked, [reading.table for reading in readings], blocks)
    check_limit(len(blocks), MOST_DATASETS, "datasets", "Give fewer.")
    overlaps = overlaps_of({name: own for (name, _), own in blocks.items()}, vocabulary.keys)
    final = final_datasets(dict(blocks.keys()))
    period = _period_of(options, [b for d in blocks if d[0] in final for b in blocks[d]])
    datasets, has_others = [], len(blocks) > 1
    for name, role in sorted(blocks, key=lambda d: (ROLES.index(d[1]), natural_order(d[0]))):
        _check_distinct_models(name, blocks[name, role])
        aligned, pairing = align(blocks.pop((name, role)), vocabulary)
        aligned = [_with_decimals(block, options) for block in aligned]
        if rows is not None:
            rows[name] = aligned
        may_lack = has_others and name in final and role != "train"
        datasets.append(
            build_dataset(name, role, aligned, pairing, options, period, name in final, may_lack)
        )
    groups = {column: vocabulary.subgroups(column) for column in vocabulary.groups}
    grades = {
        name: vocabulary.grades[name] for name in sorted(vocabulary.grades, key=natural_order)
    }
    doubts = tuple(dict.fromkeys(hint for i in inputs if i.schema for hint in i.schema.hints))
    datasets = [_with_models_of(datasets[0], dataset) for dataset in datasets]
    slices = sum(len(d.periods) + len(grades) for d in datasets if d.summary.name in final)
    complete = [dataset for dataset in datasets if dataset.summary.has_both_classes]
    incomplete = [dataset for dataset in datasets if not dataset.summary.has_both_classes]
    if not complete:
        raise OneClassError(
            "No dataset has both classes, which an ROC curve needs. Add one that has, such as last "
            "year's file as the validation set."
        )
    return Data(
        complete, groups, inputs, doubts, overlaps, hashes, grades, period, slices, incomplete
    )


def _period_of(options: Options, blocks: Sequence[Block]) -> PeriodKind | None:
    """Return the period into which these blocks are cut, if there is a column of dates."""
    if options.date is None:
        return None
    for block in blocks:
        block.reading.table.find(options.date, "date")
    return period_for([stamps_in(block.values["date"]) for block in blocks], options.period)


class _Opened(NamedTuple):
    """A source with its open table, and the options by which to read it."""

    source: Source
    table: Table
    options: Options
    sha256: Callable[[Iterable[int]], str]
    counted: Counted | None = None


def _with_options(tables: OpenTables, options: Options) -> list[_Opened]:
    """Return each table with its options."""
    columns = [name for one in tables.values() if one for name in one.table.columns]
    columns += [name for source, one in tables.items() if not one for name in source.data.columns]
    present = {*map(folded, columns)}
    # With a previous report, ignoring a column also says that it is gone.
    if options.previous is None and not any(source.schema for source in tables):
        for name in (name for name in options.ignore if folded(name) not in present):
            raise RocReportError(
                Opt("ignore"),
                f" names {name!r}, and no input has such a column.{nearest(name, columns)} The "
                f"columns are {listing([*dict.fromkeys(columns)], 30)}.",
            )
    if options.previous is not None:
        _check_carried_columns(options, present)
    opened = []
    for source, one in tables.items():
        if one:
            own = replace(options, **one.own_options)
            opened.append(_Opened(source, one.table, own, one.sha256))
        else:
            spark = count_in_spark(source, options)
            opened.append(_Opened(source, spark.table, spark.options, spark.table.sha256, spark))
        opened[-1].table.ignore(options.ignore)
    return opened


def _without_other_labels(opened: list[_Opened]) -> list[_Opened]:
    """Ignore the columns of all labels but the one that was asked for."""
    if any(one.counted or one.source.schema for one in opened):
        return opened
    first = opened[0].options
    ignore = (*first.ignore, *of_other_labels([one.table for one in opened], first))
    for one in opened:
        one.table.ignore(ignore)
    return [one._replace(options=replace(one.options, ignore=ignore)) for one in opened]


def _check_carried_columns(options: Options, present: Collection[str]) -> None:
    """Stop if a column that the previous report judged by is gone, as its checks would be too."""
    for option in ("weight", "cluster", "count", "amount", "date", "grade", "by"):
        names = options.by if option == "by" else [getattr(options, option)]
        for name in names if option in options.defaults else ():
            if name is not None and folded(name) not in present:
                raise RocReportError(
                    "The previous report used ",
                    Opt(option, name),
                    ", and the new data has no such column. Without it this review would not "
                    "check what that one did. Name the new column with ",
                    Opt(option, COLUMN),
                    "; or, if the new data has none, say so with ",
                    Opt("ignore", name),
                    ".",
                )


def _read(
    one: _Opened, every: Sequence[_Opened], vocabulary: Vocabulary, blocks: _Blocks
) -> tuple[Input, Future[str]]:
    """Add a source's blocks to `blocks`. Return its entry for the record, and its pending hash."""
    source, table, options, sha256, counted = one
    key = _key_for(one, every)
    if key and key[0] is not table:
        table = Joined(table, *key, options)
    if options.class_counts:
        table = ByClass(table, options)
        options = table.reading(options)
    elif not (key or counted):
        others = _labelled_beside(one, every)
        if source.schema.label is None if source.schema else lacks_labels(table, others, options):
            table = WithoutLabels(table, options)
            options = table.reading(options)
        else:
            options = for_one_class(table, others, options)
    if len(table.columns) == 1:
        raise one_column(table.name, repr(table.columns[0][:40]))
    schema, values = counted.reading if counted else source.schema, None
    if schema is None and key and key[0] is table and not has_scores(table):
        schema = Schema(label=table.columns[key[1]])
    elif schema is None:
        schema, values = choose(table, source, options)
    # An answer key has no scores, and may lack the columns of the other roles.
    own = schema if schema.scores else Schema(label=schema.label)
    added = {table.label} if isinstance(table, WithoutLabels) else set()
    if added:
        own, schema = replace(own, label=options.label), replace(schema, label=None)
    reading, labels, scores = read_by(table, own, options, values)
    if scores:
        parts = blocks_of(source, reading, labels.classes, scores, options, vocabulary)
        for name, role, block in parts:
            blocks.setdefault((name, role), []).append(block)
    schema = counted.schema if counted else schema
    described = Input(
        path=None if source.path is None else printable(source.short_path or source.path),
        dataset=source.dataset,
        model=source.model,
        format=table.format,
        sha256="",
        rows=len(labels.classes) // (2 if options.class_counts else 1),
        label="" if added else table.columns[reading.named["label"]],
        positive=labels.positive,
        negative=labels.negative,
        scores=tuple(score.column for score in schema.scores),
        schema=schema,
        notes=tuple(table.notes),
    )
    return described, in_background(partial(sha256, reading.used - added))


def _labelled_beside(one: _Opened, every: Sequence[_Opened]) -> list[Labelled]:
    """Return the other datasets' tables that have labels, if this table may be of new cases."""
    named = dataset_named(one.source.dataset or one.options.dataset or "", one.options)
    if named is None or named[1] == "train":
        return []
    found = []
    for other in (other for other in every if other.source.dataset != one.source.dataset):
        if schema := other.source.schema:
            columns = other.table.matches(schema.label)[:1] if schema.label else []
        else:
            columns = [c for c in [label_in(other.table, other.options)] if c is not None]
        found += [(other.table, column) for column in columns]
    return found


def _key_for(one: _Opened, every: Sequence[_Opened]) -> tuple[Table, int] | None:
    """Return the table and column that have the true classes for all the files of a dataset."""
    if one.source.path is None:
        return None
    files = [o for o in every if o.source.dataset == one.source.dataset and o.source.path]
    if one.source.schema:
        return recorded_key([(o.table, o.source.schema) for o in files if o.source.schema])
    return answer_key([o.table for o in files], one.options)


def _with_decimals(block: Block, options: Options) -> Block:
    if (decimals := options.decimals) is None:
        return block
    lower = {folded(model) for model in options.lower_is_positive}
    scores = {
        model: cut(own, decimals, folded(model) in lower) + 0.0
        for model, own in block.scores.items()
    }
    return replace(block, scores=scores)


def _check_options_were_used(options: Options, tables: Sequence[Table], blocks: _Blocks) -> None:
    for text in options.score:
        if not any(find_score(table, split_score(table, text)[1]) for table in tables):
            tables[0].find(split_score(tables[0], text)[1], "score")
    names = [name for name, _ in blocks]
    for value in options.roles:
        if value not in names:
            raise RocReportError(
                Opt("role"),
                f" names {value!r}, which is neither a value of the ",
                Opt("split"),
                f" column nor a file's prefix.{nearest(value, names)}",
            )
    if len(set(names)) < len(names):
        raise RocReportError(Opt("role"), " gives a dataset the name of another role. Rename it.")


def _check_distinct_models(dataset: str, blocks: Sequence[Block]) -> None:
    origins: dict[str, Block] = {}
    for block in blocks:
        for model in block.scores:
            if origins.setdefault(model, block) is not block:
                raise RocReportError(
                    f"The dataset {dataset!r} has the model {model!r} twice: from "
                    f"{origins[model].origin} and from {block.origin}. Rename or remove one."
                )
    check_limit(
        len(origins),
        MOST_MODELS,
        "models",
        Message("Give fewer files or ", Opt("score"), " options."),
    )


def _with_models_of(first: Dataset, dataset: Dataset) -> Dataset:
    """Return `dataset` with its models ordered and spelled as in `first`."""
    spelled = {folded(model): model for model in dataset.models}
    own = {m: m if m in dataset.models else spelled.get(folded(m), m) for m in first.models}
    if sorted(own.values()) != sorted(dataset.models):
        raise RocReportError(
            f"The dataset {first.summary.name!r} has the models {listing(list(first.models))}, but "
            f"{dataset.summary.name!r} has {listing(list(dataset.models))}. Model names must match "
            "across datasets: they are the score columns' names or, with a file per model, the "
            "files' names (val/forest.csv and test/forest.csv)."
        )
    models = {model: dataset.models[name] for model, name in own.items()}
    pending = {model: dataset.unlabelled[name] for model, name in own.items() if dataset.unlabelled}
    return replace(dataset, models=models, unlabelled=pending)
