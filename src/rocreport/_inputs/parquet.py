"""Parquet: one file, or a folder of parts as Spark writes it."""

from itertools import groupby
from pathlib import Path
from urllib.parse import unquote

from duckdb import DuckDBPyConnection

from rocreport._inputs.sql import SqlTable, identifier, literal, path_literal

_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def parquet_table(
    name: str, root: Path, parts: list[Path], connection: DuckDBPyConnection
) -> SqlTable:
    """Read `parts` as one table. Folders named `column=value` below `root` are columns.

    DuckDB's own partition reading looks at the folders above `root` too, where a name such as
    `label=1` would overwrite the labels.
    """
    selects = []
    for folder, files in groupby(parts, lambda part: part.parent):
        below = folder.relative_to(root).parts if root.is_dir() else ()
        partitions = "".join(
            f", {literal('' if value == _NULL_PARTITION else unquote(value))} "
            f"AS {identifier(unquote(column))}"
            for column, equals, value in (step.partition("=") for step in below)
            if column and equals
        )
        selects.append(
            f"SELECT *{partitions} FROM read_parquet([{', '.join(map(path_literal, files))}], "
            "hive_partitioning = false, union_by_name = true)"
        )
    return SqlTable(name, "parquet", connection, " UNION ALL BY NAME ".join(selects))
