"""Parquet: one file, or a folder of parts as Spark writes it."""

import re
from itertools import product
from pathlib import Path
from urllib.parse import unquote

from duckdb import DuckDBPyConnection

from rocreport._errors import RocReportError, printable
from rocreport._inputs.formats.sql import SqlTable, fetch, literal, path_literal

MAGIC = b"PAR1"
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"
# These logs mark table formats whose Parquet files still hold deleted rows.
_LOGS = {"_delta_log": "a Delta", ".hoodie": "a Hudi", "metadata/*.metadata.json*": "an Iceberg"}


def parquet_parts(path: Path) -> list[Path]:
    """Return the Parquet files at a path: a folder's parts, or the file if it is Parquet."""
    if not path.is_dir():
        return [path] if path.is_file() and _is_parquet(path) else []
    if (path / "_temporary").exists():
        raise RocReportError(
            f"{path} holds _temporary, so the job that writes it has not finished. Write it again."
        )
    for folder, (marker, kind) in product([path.resolve(), *path.resolve().parents], _LOGS.items()):
        if any(folder.glob(marker)):
            raise RocReportError(
                f"{path} is {'' if folder == path.resolve() else 'part of '}{kind} table, which "
                "keeps deleted rows. Export it as plain Parquet."
            )
    parts = sorted(_files_below(path))
    strays = [part for part in parts if not _is_parquet(part)]
    if strays or not parts:
        raise RocReportError(
            f"{path} is a folder, and "
            + (f"{strays[0]} in it is not Parquet." if strays else "it holds no Parquet files.")
            + " A folder is read as the parts of one Parquet table; name other files one by one."
        )
    return parts


def parquet_table(
    name: str, root: Path, parts: list[Path], scratch: Path, connection: DuckDBPyConnection
) -> SqlTable:
    """Read `parts` as one table. Folders named `column=value` below `root` add columns.

    DuckDB's own partition reading looks at the folders above `root` too, and lets one named
    `label=1` overwrite the labels.
    """
    paths = [path_literal(_reachable(part, scratch / str(i))) for i, part in enumerate(parts)]
    # Parquet's statistics leave NaN out, and DuckDB trusts them unless told otherwise.
    options = "hive_partitioning = false, union_by_name = true, can_have_nan = true"
    scan = f"read_parquet([{', '.join(paths)}], {options})"
    described = fetch(name, connection, f"DESCRIBE FROM {scan}")[0]
    is_half = "coalesce(logical_type LIKE 'Float16%', false)"
    stored, half = fetch(
        name, connection, f"SELECT name, {is_half} FROM parquet_schema({paths[0]})"
    )
    columns = _as_stored(list(described), list(stored))
    aliases = ", ".join(f"c{index}" for index in range(len(columns)))
    selected = [aliases]
    partitions = [_partitions(part.relative_to(root)) for part in parts]
    for column in dict.fromkeys(column for found in partitions for column in found):
        if column.casefold() not in map(str.casefold, columns):
            values = ", ".join(literal(found.get(column, "")) for found in partitions)
            selected.append(f"[{values}][file_index::BIGINT + 1] AS c{len(columns)}")
            columns.append(column)
    query = f"SELECT {', '.join(selected)} FROM {scan} AS parts({aliases})"
    table = SqlTable(name, "parquet", connection, query, columns)
    table.halves = [index for index, column in enumerate(columns) if column in stored[half]]
    return table


def _files_below(folder: Path) -> list[Path]:
    """Return the files in and below a folder, skipping names that start with `_` or `.`.

    Unlike a glob, this follows links and fails on a folder that it may not list.
    """
    entries = [entry for entry in folder.iterdir() if not entry.name.startswith(("_", "."))]
    return [file for e in entries for file in (_files_below(e) if e.is_dir() else [e])]


def _is_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def _reachable(part: Path, link: Path) -> Path:
    """Return a path by which DuckDB can open `part`, making a symbolic link at `link` if needed.

    DuckDB reads a backslash as a separator, and accepts only paths that are valid UTF-8.
    """
    text = part.absolute().as_posix()
    if "\\" not in text and printable(text) == text:
        return part
    link.symlink_to(part.absolute())
    return link


def _as_stored(described: list[str], stored: list[str]) -> list[str]:
    """Return the column names as the file has them.

    DuckDB renames `score` to `score_1` if an earlier column is called `Score` or `score`.
    """
    columns = []
    for column in described:
        stem = re.sub(r"(_\d+)+$", "", column)
        columns.append(stem if column not in stored and stem in stored else column)
    return columns


def _partitions(part: Path) -> dict[str, str]:
    steps = (printable(step).partition("=") for step in part.parent.parts)
    return {
        unquote(column): "" if value == _NULL_PARTITION else unquote(value)
        for column, equals, value in steps
        if column and equals
    }
