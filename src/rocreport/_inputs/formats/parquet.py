"""Parquet: one file, or a folder of parts as Spark writes it."""

import re
from collections import defaultdict
from itertools import product
from pathlib import Path
from urllib.parse import unquote

from duckdb import DuckDBPyConnection

from rocreport._errors import RocReportError, printable
from rocreport._inputs.formats.arrow_schema import time_zones
from rocreport._inputs.formats.pandas_periods import frequencies, period_text
from rocreport._inputs.formats.sql import SqlTable, fetch, literal, path_literal

MAGIC = b"PAR1"
_ZONED = ("TIMESTAMP WITH TIME ZONE", "TIMESTAMPTZ_NS")
_OFFSET = re.compile(r"([+-])([0-9]{2}):?([0-9]{2})")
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
    # Otherwise DuckDB uses this machine's zone wherever it converts a timestamp.
    fetch(name, connection, "SET TimeZone = 'UTC'; SELECT 1")
    paths = [path_literal(_reachable(part, scratch / str(i))) for i, part in enumerate(parts)]
    described, types = fetch(name, connection, f"DESCRIBE FROM {_scan(paths)}")[:2]
    stored = _stored_types(name, connection, paths)
    columns = _as_stored(list(described), list(stored))
    kinds = [_in_any_case(stored, column) for column in columns]
    has_times = any(kind.startswith("TIMESTAMP") for kind in types)
    zones = _zones(name, connection, paths) if has_times else {}
    periods = frequencies(_metadata(name, connection, paths, "pandas"))
    selected = []
    for i, (column, kind) in enumerate(zip(columns, types, strict=True)):
        cell = f"c{i}"
        if kind in _ZONED:
            cell = _wall_clock(cell, zones.get(column, "UTC"))
        elif "INT96" in kinds[i] and column in zones:
            # This older type is in UTC too, but does not say so.
            cell = _wall_clock(f"{cell}::TIMESTAMPTZ", zones[column])
        elif kind == "BIGINT" and column in periods:
            cell = period_text(cell, periods[column])
        selected.append(f"{cell} AS c{i}")
    # DuckDB unites float32 with integers or decimals as float32, which would round them. One more
    # part, with no rows, makes it unite them as float64.
    united = zip(described, types, kinds, strict=True)
    if mixed := [c for c, kind, own in united if kind == "FLOAT" and own - {"FLOAT", "HALF"}]:
        doubles = ", ".join('0::DOUBLE AS "{}"'.format(c.replace('"', '""')) for c in mixed)
        wide = scratch / "wide"
        fetch(
            name,
            connection,
            f"COPY (SELECT {doubles} LIMIT 0) TO {literal(str(wide))} (FORMAT parquet)",
        )
        paths.append(path_literal(wide))
    aliases = ", ".join(f"c{index}" for index in range(len(columns)))
    partitions = [_partitions(part.relative_to(root)) for part in parts]
    for column in dict.fromkeys(column for found in partitions for column in found):
        if column.casefold() not in map(str.casefold, columns):
            values = ", ".join(literal(found.get(column, "")) for found in partitions)
            selected.append(f"[{values}][file_index::BIGINT + 1] AS c{len(columns)}")
            columns.append(column)
    query = f"SELECT {', '.join(selected)} FROM {_scan(paths)} AS parts({aliases})"
    table = SqlTable(name, "parquet", connection, query, columns)
    table.halves = [index for index, own in enumerate(kinds) if own == {"HALF"}]
    return table


def _scan(paths: list[str]) -> str:
    # Parquet's statistics leave NaN out, and DuckDB trusts them unless told otherwise.
    options = "hive_partitioning = false, union_by_name = true, can_have_nan = true"
    return f"read_parquet([{', '.join(paths)}], {options})"


def _stored_types(
    name: str, connection: DuckDBPyConnection, paths: list[str]
) -> dict[str, set[str]]:
    """Return the types in which the parts store each column. Nested fields are left out."""
    kind = (
        "CASE WHEN logical_type LIKE 'Float16%' THEN 'HALF' "
        "WHEN logical_type LIKE 'Null%' THEN 'NULL' ELSE coalesce(type, '') END"
    )
    schemas = f"parquet_schema([{', '.join(paths)}])"
    query = f"SELECT file_name, name, coalesce(num_children, 0), {kind} FROM {schemas}"
    types: dict[str, set[str]] = defaultdict(set)
    # A part lists its root, and then each column followed by the fields nested in it.
    nested: dict[str, int] = {}
    for part, field, children, own in zip(*fetch(name, connection, query), strict=True):
        if part not in nested:
            nested[part] = 0
        elif nested[part]:
            nested[part] += children - 1
        else:
            nested[part] = children
            types[field] |= {own} - {"NULL"}
    return types


def _in_any_case(stored: dict[str, set[str]], column: str) -> set[str]:
    """Return a column's types under every spelling of its name, since DuckDB unites them all."""
    return {
        kind for field, own in stored.items() if field.lower() == column.lower() for kind in own
    }


def _metadata(name: str, connection: DuckDBPyConnection, paths: list[str], key: str) -> list[str]:
    """Return the distinct texts that the parts keep under a key."""
    entries = f"parquet_kv_metadata([{', '.join(paths)}])"
    query = f"SELECT DISTINCT coalesce(try(decode(value)), '') FROM {entries} WHERE key = '{key}'"
    return list(fetch(name, connection, query)[0])


def _zones(name: str, connection: DuckDBPyConnection, paths: list[str]) -> dict[str, str]:
    """Return the time zone of each column for which the parts name one, and all the same one."""
    schemas = _metadata(name, connection, paths, "ARROW:schema")
    [known] = fetch(name, connection, "SELECT name FROM pg_timezone_names()")
    named: dict[str, set[str]] = defaultdict(set)
    for schema in schemas:
        for column, zone in time_zones(schema).items():
            named[column].add(zone if zone in known or _OFFSET.fullmatch(zone) else "UTC")
    return {column: zones.pop() for column, zones in named.items() if len(zones) == 1}


def _wall_clock(cell: str, zone: str) -> str:
    """Return SQL for a timestamp by the clock of `zone`."""
    if offset := _OFFSET.fullmatch(zone):
        minutes = 60 * int(offset[2]) + int(offset[3])
        return f"timezone('UTC', {cell}) {offset[1]} to_minutes({minutes})"
    return f"timezone({literal(zone)}, {cell})"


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
