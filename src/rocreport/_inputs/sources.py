"""The data arguments: paths with an optional `ROLE=`, or tables in memory."""

import glob
import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Any

from rocreport._errors import COLUMN, Opt, Placeholder, RocReportError, listing, nearest, printable
from rocreport._inputs.formats.arrays import Pair, is_pair, is_table
from rocreport._inputs.table import folded
from rocreport._options.declared import Options
from rocreport._options.values import ROLE_SPELLINGS, ROLES
from rocreport._record.format import Role, Schema

_EXTENSIONS = re.compile(r"(?<=.)(\.[A-Za-z]\w{1,6})?(\.gz)?$", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Source:
    """One input: a path or a table, its dataset's name, and the name to give its model.

    An input of a stored report has its `schema` and `encoding`, and is read with nothing guessed.
    A report calls a file by its path, or by its `short_path` if it has one.
    """

    data: Any
    dataset: str | None = None
    model: str | None = None
    schema: Schema | None = None
    encoding: str | None = None
    short_path: str | None = None

    @property
    def path(self) -> str | None:
        return self.data if isinstance(self.data, str) else None


def gather(data: Any, by_role: Mapping[str, Any], options: Options) -> list[Source]:
    """Return every source, in the order given, without reading any."""
    sources = [_prefixed(item, options) for item in _items(data)]
    for role, given in by_role.items():
        named = named_datasets(given) or {role: given}
        sources += [Source(item, name) for name, own in named.items() for item in _items(own)]
    return [replace(source, data=item) for source in sources for item in _expanded(source)]


def as_arguments(typed: Mapping[str, Any]) -> list[str]:
    """Return the data among the typed options as the command line's `[ROLE=]FILE` arguments."""
    prefixes = {"data": "", **{str(role): f"{role}=" for role in ROLES}}
    return [
        prefix + (item if isinstance(item, str) else "TABLE")
        for key, prefix in prefixes.items()
        for item in _items(typed.get(key))
    ]


def named_datasets(given: Any) -> dict[str, Any]:
    """Return the datasets in a mapping such as `{"2025": frame, "2026": (y, p)}`, by name.

    For anything else, such as a mapping of columns, the result is empty.
    """

    def is_data(value: Any) -> bool:
        return (
            isinstance(value, Pair)
            or is_pair(value)
            or is_table(value)
            or (isinstance(value, str | os.PathLike) and _exists(os.fsdecode(value)))
        )

    several = isinstance(given, Mapping) and all(map(is_data, given.values()))
    return {str(name): data for name, data in given.items()} if several else {}


def _expanded(source: Source) -> list[Any]:
    """Return the files that match a path with `*`, or else the source's data as it is.

    The shell does not expand a `*` after ROLE= or in a config file.
    """
    if source.path is None or "*" not in source.path or _exists(source.path):
        return [source.data]
    pattern = "*".join(map(glob.escape, source.path.split("*")))
    return sorted(glob.glob(pattern)) or [source.path]  # noqa: PTH207 (it may be absolute)


def prepare(sources: Sequence[Source], options: Options) -> list[Source]:
    """Check that each source exists and has a role, and name the models of files that need it."""
    if not sources:
        raise RocReportError("No data was given. Name a file with its role, as in test=preds.csv.")
    for source in sources:
        if source.path not in (None, "-"):
            _check_exists(source.data)
    if sum(source.path == "-" for source in sources) > 1:
        raise RocReportError("Standard input (-) can be read only once.")
    bare = [source for source in sources if source.dataset is None]
    if bare and options.dataset is None and options.split is None:
        shown = bare[0].path or "FILE"
        raise RocReportError(
            f"Say which dataset {bare[0].path or 'the table'} is: counts on training data mean "
            "something else than counts on test data. Add ",
            Opt("dataset", Placeholder("ROLE")),
            f", where ROLE is {', '.join(ROLES[:-1])} or {ROLES[-1]}; or write test={shown}; or "
            "name a column that holds each row's dataset with ",
            Opt("split", COLUMN),
            ".",
        )
    if options.split is not None and not bare:
        raise RocReportError(
            Opt("split"), " applies to files without a ROLE= prefix, and there are none."
        )
    groups: dict[str | None, list[Source]] = {}
    for source in sources:
        groups.setdefault(source.dataset or options.dataset, []).append(source)
    named = {id(s): name for group in groups.values() for s, name in _model_names(group)}
    return [replace(source, model=source.model or named.get(id(source))) for source in sources]


def dataset_named(value: str, options: Options) -> tuple[str, Role] | None:
    """Return the dataset name and role that a prefix or a split value stands for, or None."""
    for name, role in options.roles.items():
        if folded(name) == folded(value):
            return name, role
    usual = ROLE_SPELLINGS.get(folded(value))
    return None if usual is None else (usual, usual)


def _items(data: Any) -> list[Any]:
    if isinstance(data, Pair) or is_pair(data):
        if is_pair(data[0]):
            raise RocReportError(
                "Name each dataset of a role: test={'a': (y1, p1), 'b': (y2, p2)}."
            )
        return [Pair(*data)]
    if isinstance(data, list) and data and _is_record(data[0]):
        raise RocReportError("A list of records is not read. Pass pandas.DataFrame(records).")
    items = [] if data is None else list(data) if isinstance(data, list | tuple) else [data]
    return [os.fsdecode(item) if isinstance(item, os.PathLike) else item for item in items]


def _is_record(item: Any) -> bool:
    return isinstance(item, Mapping) and any(isinstance(v, int | float) for v in item.values())


def _prefixed(item: Any, options: Options) -> Source:
    if not isinstance(item, str) or "=" not in item or _exists(item):
        return Source(item)
    prefix, _, path = item.partition("=")
    if (dataset := dataset_named(prefix, options)) is not None:
        return Source(path, dataset[0])
    if _exists(path):
        raise RocReportError(
            f"{prefix!r} in {item} is not a role.{nearest(prefix, ROLES)} The roles are "
            f"{listing(ROLES)}. If it names a model, drop it: a model takes its file's name. If "
            "it names a dataset, add ",
            Opt("role", prefix + "=ROLE", bare=True),
            ".",
        )
    return Source(item)


def _exists(path: str) -> bool:
    return os.path.exists(path)  # noqa: PTH110 (Path.exists raises on a name that is too long)


def _check_exists(path: str) -> None:
    if not _exists(path):
        folder = Path(path).parent
        beside = (str(folder / p.name) for p in folder.glob("*")) if _exists(str(folder)) else ()
        hint = nearest(path, beside) or " Check the path; it is relative to the current folder."
        if re.fullmatch(r"[\w-]+|[\d.]+", path):
            hint += " An option takes one value; repeat the option to give more."
        raise RocReportError(f"There is no file {path}.{hint}")


def _model_names(group: Sequence[Source]) -> list[tuple[Source, str]]:
    """Return a model name for each file, if several sources make up one dataset.

    The name is the file's stem or, if stems repeat, the nearest folder that tells the files apart.
    """
    files = [(source, PurePath(source.data)) for source in group if source.path is not None]
    if len(group) < 2:
        return []
    spellings = [
        [_EXTENSIONS.sub("", path.name, 1), *(up.name for up in path.parents if up.name)]
        for _, path in files
    ]
    stems = Counter(spelling[0] for spelling in spellings)
    named = []
    for (source, path), own in zip(files, spellings, strict=True):
        rivals = [other for other in spellings if other is not own and other[0] == own[0]]
        unique = (n for i, n in enumerate(own) if all(other[i : i + 1] != [n] for other in rivals))
        named.append((source, printable(next(unique, str(path)) if stems[own[0]] > 1 else own[0])))
    return named
