"""Split the used columns of a table into blocks: one per dataset and, in a long table, model."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import Opt, RocReportError, listing
from rocreport._inputs.columns.reading.schema import Reading, check_few
from rocreport._inputs.dates import read_dates
from rocreport._inputs.design import NO_KEY, read_keys, read_weights
from rocreport._inputs.labels import POSITIVE
from rocreport._inputs.numbers import read_counts, read_numbers
from rocreport._inputs.sources import Source, dataset_named
from rocreport._inputs.table import MISSING, Categories, Table, folded, natural_order
from rocreport._options import sizes
from rocreport._options.declared import Options
from rocreport._record.format import Role


@dataclass
class Vocabulary:
    """The integer codes given to ids, clusters and subgroup values, shared by all tables."""

    ids: dict[str, int] = field(default_factory=dict)
    keys: dict[str, int] = field(default_factory=dict)
    groups: dict[str, dict[str, int]] = field(default_factory=dict)
    #: For each subgroup column and code, the ways in which the tables spell that value.
    spellings: dict[tuple[str, int], set[str]] = field(default_factory=dict)
    grades: dict[str, int] = field(default_factory=dict)

    def subgroups(self, column: str) -> dict[str, int]:
        """Return a column's codes by value, in natural order. "North" is preferred to "NORTH"."""
        codes = {
            min(self.spellings[column, code], key=lambda s: (s.isupper(), s.islower(), s)): code
            for code in self.groups[column].values()
        }
        return {value: codes[value] for value in sorted(codes, key=natural_order)}


#: The roles that have a number for each row, and how each is read. NaN or NO_KEY means missing.
PER_ROW: dict[str, Callable[[Table, int, Vocabulary], NDArray[Any]]] = {
    "weight": lambda table, column, _: read_weights(table, column),
    "cluster": lambda table, column, vocabulary: read_keys(table, column, vocabulary.keys),
    "date": lambda table, column, _: read_dates(table, column),
    "grade": lambda table, column, vocabulary: _grades(table, column, vocabulary.grades),
}


@dataclass(frozen=True, eq=False)
class Block:
    """Some rows of one table. `rows` has their positions in the table; None means every row."""

    origin: str
    reading: Reading
    rows: NDArray[np.intp] | None
    classes: NDArray[np.int8]
    scores: dict[str, NDArray[np.floating[Any]]]
    counts: NDArray[np.int64] | None
    ids: NDArray[np.int64] | None
    groups: tuple[NDArray[np.uint8], ...]
    #: The numbers of each role in `PER_ROW` that the table has, and its amounts.
    values: dict[str, NDArray[Any]]

    def take(self, index: NDArray[np.intp]) -> Self:
        return replace(
            self,
            rows=index if self.rows is None else self.rows[index],
            classes=self.classes[index],
            scores={model: scores[index] for model, scores in self.scores.items()},
            counts=None if self.counts is None else self.counts[index],
            ids=None if self.ids is None else self.ids[index],
            groups=tuple(codes[index] for codes in self.groups),
            values={role: own[index] for role, own in self.values.items()},
        )

    def row(self, position: int) -> int:
        return position if self.rows is None else int(self.rows[position])

    def place(self, position: int) -> str:
        return self.reading.table.place(self.row(position))


def blocks_of(
    source: Source,
    reading: Reading,
    classes: NDArray[np.int8],
    scores: dict[str, NDArray[np.floating[Any]]],
    options: Options,
    vocabulary: Vocabulary,
) -> Iterator[tuple[str, Role, Block]]:
    """Yield each block of a table, after the name and role of its dataset."""
    counts, ids = _counts(reading), _ids(reading, vocabulary)
    by = zip(options.by, reading.by, strict=True)
    groups = tuple(_groups(reading, name, column, vocabulary) for name, column in by)
    table, named = reading.table, reading.named
    values = {r: read(table, named[r], vocabulary) for r, read in PER_ROW.items() if r in named}
    if "amount" in named:
        values["amount"] = read_numbers(
            table, named["amount"], "amount", needed=classes == POSITIVE
        )
    whole = Block(table.name, reading, None, classes, scores, counts, ids, groups, values)
    models = None
    if (column := reading.named.get("model_column")) is not None:
        models = _few(reading, column, "model_column")
        _check_filled(reading, column, models, "model")
    for name, role, block in _by_dataset(source, whole, options):
        if models is None:
            yield name, role, block
            continue
        codes = models.codes if block.rows is None else models.codes[block.rows]
        for model in sorted(models.values, key=natural_order):
            if len(index := np.flatnonzero(codes == models.values.index(model))):
                part = block.take(index)
                [own] = part.scores.values()
                origin = f"model {model!r} in {block.origin}"
                yield name, role, replace(part, origin=origin, scores={model: own})


def _by_dataset(
    source: Source, whole: Block, options: Options
) -> Iterator[tuple[str, Role, Block]]:
    column = whole.reading.named.get("split")
    if column is None:
        named = dataset_named(source.dataset or options.dataset or "", options)
        if named is None:
            raise RocReportError(
                f"The dataset {source.dataset!r} has no role. Add ", Opt("role"), "."
            )
        yield *named, whole
        return
    cells = _few(whole.reading, column, "split")
    _check_filled(whole.reading, column, cells, "dataset")
    spelled: dict[str, list[int]] = {}
    for code, value in enumerate(cells.values):
        spelled.setdefault(folded(value), []).append(code)
    datasets = {key: named for key in spelled if (named := dataset_named(key, options))}
    if unknown := sorted(cells.values[spelled[key][0]] for key in spelled.keys() - datasets.keys()):
        raise RocReportError(
            f"{whole.reading.table.at(cells.first_row(spelled[folded(unknown[0])]), column)}: the "
            f"role of {listing(unknown)} is not known. Add ",
            Opt("role", unknown[0] + "=ROLE", bare=True),
            ", where ROLE is train, validation, test or population.",
        )
    taken = [name for name, _ in datasets.values()]
    for key, (name, role) in datasets.items():
        # "test" and "holdout" in one column are two datasets, and must not be pooled.
        own_name = name if taken.count(name) == 1 else key
        yield own_name, role, whole.take(np.flatnonzero(np.isin(cells.codes, spelled[key])))


def _few(reading: Reading, column: int, option: str) -> Categories:
    cells = reading.table.categories(column)
    check_few(reading.table, column, option, cells.values)
    return cells


def _check_filled(reading: Reading, column: int, cells: Categories, what: str) -> None:
    if "" in cells.values:
        row = cells.first_row([cells.values.index("")])
        raise RocReportError(
            f"{reading.table.at(row, column)}: the {what} is missing. Fill it in or remove the row."
        )


def _counts(reading: Reading) -> NDArray[np.int64] | None:
    if "count" not in reading.named:
        return None
    counts = read_counts(reading.table, reading.named["count"])
    # A loose limit, as a long table repeats the cases for each model. `build_dataset` is exact.
    if (
        counts.max() > sizes.MOST_CASES
        or counts.sum() > sizes.MOST_CASES * sizes.MOST_MODELS * sizes.MOST_DATASETS
    ):
        raise too_many_cases(reading.table.name)
    return counts.astype(np.int64)


def too_many_cases(where: str) -> RocReportError:
    return RocReportError(
        f"The counts in {where} add up to more than 10^15 cases, which is the limit. Check that ",
        Opt("count"),
        " names the right column.",
    )


def _ids(reading: Reading, vocabulary: Vocabulary) -> NDArray[np.int64] | None:
    if "id" not in reading.named:
        return None
    cells = reading.table.categories(reading.named["id"])
    _check_filled(reading, reading.named["id"], cells, "id")
    return cells.recoded(_numbered(cells.values, vocabulary.ids), np.int64)


def _groups(reading: Reading, name: str, column: int, vocabulary: Vocabulary) -> NDArray[np.uint8]:
    cells = _few(reading, column, "by")
    known = vocabulary.groups.setdefault(name, {})
    codes = _numbered([*map(folded, cells.values)], known)
    for code, value in zip(codes, cells.values, strict=True):
        spelled = unicodedata.normalize("NFC", value)
        vocabulary.spellings.setdefault((name, code), set()).add(spelled)
    sizes.check_limit(
        len(known), sizes.MOST_GROUPS, f"values of {name!r} in all the files", "Merge some."
    )
    return cells.recoded(codes, np.uint8)


def _grades(table: Table, column: int, known: dict[str, int]) -> NDArray[np.int8]:
    """Return each row's grade as a code. Letter case counts, as Aa and AA can be two grades."""
    cells = table.categories(column)
    check_few(table, column, "grade", cells.values)
    names = (re.sub(r"^([0-9]+)\.0$", r"\1", unicodedata.normalize("NFC", v)) for v in cells.values)
    codes = [NO_KEY if folded(n) in MISSING else known.setdefault(n, len(known)) for n in names]
    sizes.check_limit(len(known), sizes.MOST_GROUPS, "grades in all the files", "Merge some.")
    return cells.recoded(codes, np.int8)


def _numbered(values: Sequence[str], known: dict[str, int]) -> list[int]:
    return [known.setdefault(value, len(known)) for value in values]
