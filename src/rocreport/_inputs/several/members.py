"""The members that some sources hold, each as ordinary tables that are ready to be read."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import COLUMN, OneClassError, Opt, RocReportError, listing
from rocreport._inputs import pairing
from rocreport._inputs.columns.reading.schema import COLUMN_ROLES
from rocreport._inputs.formats.arrays import MODEL, Pair
from rocreport._inputs.opening import OpenTable, OpenTables, open_tables
from rocreport._inputs.pairing import Layout
from rocreport._inputs.several import nested
from rocreport._inputs.several.matrices import Arrays
from rocreport._inputs.several.parts import Part, Shared
from rocreport._inputs.several.spark import OpenedFrame
from rocreport._inputs.sources import Source
from rocreport._inputs.table import Column, folded, natural_order, no_rows
from rocreport._options.declared import Options
from rocreport._options.sizes import check_members
from rocreport._record.overview import MemberKind


class Members(NamedTuple):
    """`tables` takes one of the `names`. The scores may have been paired `by_position`."""

    kind: MemberKind
    names: list[str]
    tables: Callable[[str], OpenTables]
    by_position: bool = False


class _OpenedTable:
    """A source's table, from which each member takes its part."""

    def __init__(self, source: Source, opened: OpenTable, options: Options):
        self.source, self.table, self._own = source, Shared(opened.table), opened.own_options
        self.table.ignore(options.ignore)
        self.columns = [Column(n, self.table, at, at) for at, n in enumerate(self.table.columns)]
        self._sha256 = cache(opened.sha256)

    def with_every_value(self, column: Column) -> Column:
        return column

    def part(
        self, columns: Sequence[Column], rows: NDArray[np.intp] | None = None, **own: Any
    ) -> tuple[Source, OpenTable]:
        def sha256(used: Iterable[int]) -> str:
            # A file's hash is of all its bytes, so it is the same for every member.
            return self._sha256(frozenset(columns[c].origin for c in used if not self.source.path))

        return self.source, OpenTable(Part(self.table, columns, rows), sha256, {**self._own, **own})


_Opened = _OpenedTable | OpenedFrame


@contextmanager
def members_of(sources: Sequence[Source], options: Options) -> Iterator[Members]:
    """Open each source once. The members' tables can be read until the context ends."""
    pairs = {at: s.data for at, s in enumerate(sources) if isinstance(s.data, Pair)}
    arrays = {
        at: Arrays(pair, [*pairs.values()]) for at, pair in pairs.items() if options.each_label
    }
    sources = [
        replace(s, data=arrays[at].columns) if at in arrays else s for at, s in enumerate(sources)
    ]
    with open_tables(sources, options) as tables:
        opened = [
            _OpenedTable(source, table, options) if table else OpenedFrame(source, options)
            for source, table in tables.items()
        ]
        yield _of_values(opened, options) if options.each else _of_labels(opened, arrays, options)


def _of_values(opened: Sequence[_Opened], options: Options) -> Members:
    """A member for each value, or combination of values, of the `each` columns."""
    columns, spellings = sorted(options.each, key=folded), dict[str, str]()
    rows: list[dict[str, NDArray[np.intp]]] = []
    for one in opened:
        rows.append({})
        for name, own in _rows_by_value(one.table, columns):
            key = folded(name)
            spellings[key] = min(name, spellings.get(key, name))
            rows[-1][key] = np.sort(np.r_[rows[-1].get(key, own[:0]), own])
    check_members(len(spellings))

    def tables(name: str) -> OpenTables:
        parts = []
        for one, own in zip(opened, rows, strict=True):
            if folded(name) not in own:
                raise OneClassError(f"{one.table.name} has no rows for it.")
            taken = [one.table.find(column, "each") for column in columns]
            kept = [column for column in one.columns if column.at not in taken]
            parts.append(one.part(kept, own[folded(name)]))
        return dict(parts)

    return Members("values", sorted(spellings.values(), key=natural_order), tables)


def _rows_by_value(table: Shared, names: Sequence[str]) -> Iterator[tuple[str, NDArray[np.intp]]]:
    places = [table.find(name, "each") for name in names]
    columns = [table.categories(place) for place in places]
    combined = np.zeros(len(columns[0].codes), np.int64)
    for place, cells in zip(places, columns, strict=True):
        if "" in cells.values:
            row = cells.first_row([cells.values.index("")])
            raise RocReportError(f"{table.at(row, place)} is empty. Fill it in or remove the row.")
        found, combined = np.unique(combined * len(cells.values) + cells.codes, return_inverse=True)
        check_members(len(found))
    for code in range(int(combined.max(initial=-1)) + 1):
        rows = np.flatnonzero(combined == code)
        yield " / ".join(cells.values[cells.codes[rows[0]]] for cells in columns), rows


def _of_labels(
    opened: Sequence[_Opened], arrays: Mapping[int, Arrays], options: Options
) -> Members:
    """A member for each label, or for each class against the rest."""
    for option in (
        name for name in ("score", "predicted", "class_counts") if getattr(options, name)
    ):
        raise RocReportError(
            Opt("each_label", True),
            " finds each label's scores by their name, so leave out ",
            Opt(option),
            ". To pass over a column, use ",
            Opt("ignore", COLUMN),
            ".",
        )
    if arrays and len(arrays) < len(opened):
        raise RocReportError("Give every dataset as labels and scores, or every one as a table.")
    layouts = [arrays[at].layout(one.table) for at, one in enumerate(opened) if at in arrays]
    layouts = layouts or _by_name(opened, options)
    names: dict[str, str] = {}
    for key, name in (each for layout in layouts for each in layout.names.items()):
        names[key] = min(name, names.get(key, name))
    check_members(len(names))
    are_classes = any(layout.classes for layout in layouts)
    if are_classes and (options.positive or options.negative):
        raise RocReportError(
            "Each class is positive in its turn, so leave out ",
            Opt("positive" if options.positive else "negative"),
            ".",
        )
    for one, layout in zip(opened, layouts, strict=True):
        _check_complete(one, layout, names)
        scores = [column for own in layout.scores.values() for column in own.values()]
        one.table.read_ahead(
            *(
                [c.at for c in own if c.table is one.table]
                for own in (layout.truths.values(), scores)
            )
        )
    keys = {name: key for key, name in names.items()}

    def tables(name: str) -> OpenTables:
        others = tuple(other for other in keys if other != name)
        classes = {"positive": (name,), "negative": others} if are_classes else {}
        return dict(_parts(opened, layouts, keys[name], classes))

    by_position = bool(arrays) and all(each.by_position for each in arrays.values())
    if by_position and any([*layout.names] != [*names] for layout in layouts):
        raise RocReportError("Every dataset needs the same labels or classes, in the same order.")
    order = [*keys] if by_position else sorted(keys, key=natural_order)
    return Members("classes" if are_classes else "labels", order, tables, by_position)


def _by_name(opened: Sequence[_Opened], options: Options) -> list[Layout]:
    """Pair the columns that no option has taken."""
    for table in (one.table for one in opened):
        if not table.columns or not table.sample(0):
            raise no_rows(table.name)
    roles = (getattr(options, role) for role in COLUMN_ROLES if role != "label")
    taken = {folded(name) for name in (*roles, *options.by, *options.ignore) if name}
    set_aside = [[c for c in one.columns if folded(c.name) in taken] for one in opened]
    free = [[one.columns[at] for at in one.table.distinct()] for one in opened]
    free = _unpacked([[c for c in own if folded(c.name) not in taken] for own in free])
    named = [[c for c in own if folded(c.name) == folded(options.label or "\0")] for own in free]
    truths = [own[0] if own else None for own in named]
    keys = set[str]() if any(truths) else pairing.paired_labels(free)
    if len(keys) < 2 and not any(truths):
        truths = [pairing.class_column(own, free) for own in free]
    if any(truths):
        whole = (one.with_every_value(c) for one, c in zip(opened, truths, strict=True) if c)
        classes = {k: v for own in whole for k, v in pairing.classes_in(own).items()}
        check_members(len(classes))
        layouts = [pairing.by_class(*each, classes) for each in zip(free, truths, strict=True)]
    elif keys:
        layouts = [pairing.by_label(own, keys) for own in free]
    else:
        raise RocReportError(
            f"Found no labels with scores of their own in {opened[0].table.name}, whose columns "
            f"are {opened[0].table.listed}. Name them alike, as in spam and spam_score. For "
            "classes, name the column of true classes with ",
            Opt("label", COLUMN),
            ". For a row for each case and label, use ",
            Opt("each", COLUMN),
            " instead.",
        )
    for layout, own in zip(layouts, set_aside, strict=True):
        layout.others += own
    return layouts


def _unpacked(tables: Sequence[Sequence[Column]]) -> list[list[Column]]:
    """Replace each column of mappings or lists by a column for each label."""

    def with_scores(column: Column) -> list[Column]:
        return nested.from_mappings(column) if nested.holds_mappings(column) else [column]

    tables = [[own for column in table for own in with_scores(column)] for table in tables]
    scores = (c for table in tables for c in table if pairing.is_score(c) and c.name)
    labels = sorted({pairing.subject(c.name) for c in scores if pairing.subject(c.name) != c.name})

    def with_truths(column: Column) -> list[Column]:
        is_of_labels = labels and nested.holds_lists(column) and not pairing.is_predicted(column)
        return nested.from_lists(column, labels) if is_of_labels else [column]

    return [[own for column in table for own in with_truths(column)] for table in tables]


def _check_complete(one: _Opened, layout: Layout, names: Mapping[str, str]) -> None:
    """A table that has the truth or the scores of one member must have those of all."""
    for what, own in ("true labels", layout.truths), ("scores", layout.scores):
        if own and (lacking := sorted(names[key] for key in names if key not in own)):
            raise RocReportError(
                f"{one.table.name} has no {what} for {listing(lacking)}. Add them, or leave that "
                "label's columns out with ",
                Opt("ignore", COLUMN),
                ".",
            )


def _parts(
    opened: Sequence[_Opened], layouts: Sequence[Layout], key: str, classes: Mapping[str, Any]
) -> Iterator[tuple[Source, OpenTable | None]]:
    """Each table with one member's columns, and the options that name them."""
    for one, layout in zip(opened, layouts, strict=True):
        pairs = zip(opened, layouts, strict=True)
        beside = [own for other, own in pairs if other.source.dataset == one.source.dataset]
        truths = [own.classes or own.truths.get(key) for own in (layout, *beside)]
        if (label := next(filter(None, truths), None)) is None:
            raise RocReportError(
                f"{one.table.name} has no true labels, and no other file of its dataset has them."
            )
        has_rivals = sum(bool(own.scores) for own in beside) > 1
        unnamed = (has_rivals and one.source.model) or MODEL
        scores = {
            model or unnamed: _apart_from(label, column)
            for model, column in layout.scores.get(key, {}).items()
        }
        columns = [*filter(None, truths[:1]), *scores.values(), *layout.others]
        named = tuple(f"{model}={column.name}" for model, column in scores.items())
        yield one.part(columns, label=label.name, score=named, **classes)


def _apart_from(label: Column, score: Column) -> Column:
    """A competition has the truth and the scores under the same names, in two files."""
    is_alike = folded(label.name) == folded(score.name)
    return score._replace(name=f"{score.name} score") if is_alike else score
