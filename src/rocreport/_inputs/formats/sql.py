"""Tables that DuckDB reads. Users' text reaches a query only as a quoted literal or name."""

import glob
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
from numpy.typing import NDArray

from rocreport._errors import RocReportError
from rocreport._inputs.formats.cells import cell_text
from rocreport._inputs.numbers import decimal_mark
from rocreport._inputs.table import MISSING, SAMPLED_ROWS, Categories, Table
from rocreport._parallel import parallel_map

_FEW_VALUES = 64


def connect() -> duckdb.DuckDBPyConnection:
    """Return a connection to an in-memory database that fetches no extension and writes no file."""
    off: Any = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
    connection = duckdb.connect(config=off | {"temp_directory": ""})
    connection.execute("SET enable_progress_bar = false")
    return connection


def literal(text: str) -> str:
    return "'" + text.replace("'", "''").replace("\0", "' || chr(0) || '") + "'"


def path_literal(path: Path) -> str:
    return literal(glob.escape(str(path.absolute())))


def fetch(name: str, connection: duckdb.DuckDBPyConnection, sql: str) -> list[NDArray[Any]]:
    """Run a query and return its columns. `name` is the file's name, for errors."""
    try:
        # On the main thread, DuckDB answers Ctrl-C only once its workers have finished the query.
        [columns] = parallel_map(lambda query: connection.execute(query).fetchnumpy(), [sql])
    except KeyboardInterrupt:
        connection.interrupt()
        raise
    except duckdb.OutOfMemoryException as error:
        raise MemoryError from error
    except duckdb.Error as error:
        cause = f"it may be damaged or cut short. {str(error).splitlines()[0]}"
        raise RocReportError(f"Cannot read {name}; {cause}") from error
    return [np.asarray(column) for column in columns.values()]


class SqlTable(Table):
    """The rows of a query, which calls its columns c0, c1 and so on."""

    #: The columns that are stored as float16, which DuckDB widens.
    halves: Collection[int] = ()

    def __init__(
        self,
        name: str,
        kind: str,
        connection: duckdb.DuckDBPyConnection,
        query: str,
        columns: Sequence[str],
        notes: Sequence[str] = (),
    ):
        super().__init__(name, kind, columns, notes)
        self._connection = connection
        self._query = query
        self._types = list(self._fetch(f"DESCRIBE {query}")[1])

    def sample(self, column: int) -> list[str]:
        return [cell.strip() for cell in self._head[column]]

    @cached_property
    def _head(self) -> list[NDArray[Any]]:
        texts = [self._as_text(column) for column in range(len(self.columns))]
        return self._select(texts, f"LIMIT {SAMPLED_ROWS}")

    def categories(self, column: int) -> Categories:
        plain = self._types[column].endswith(("INT", "INTEGER", "BOOLEAN", "FLOAT", "DOUBLE"))
        cell = f"c{column}" if plain else self._as_text(column)
        [values] = self._fetch(
            f"SELECT coalesce(v::VARCHAR, '') FROM "
            f"(SELECT DISTINCT {cell} AS v FROM ({self._query}) LIMIT {_FEW_VALUES})"
        )
        if len(values) == _FEW_VALUES and self._types[column] == "DATE":
            # Millions of dates are few days, and an enum numbers them with no text for each row.
            distinct = f"(SELECT DISTINCT c{column} FROM ({self._query}))"
            [days] = self._fetch(f"SELECT {cell} FROM {distinct}")
            [codes] = self._select([f"enum_code({cell}::ENUM({', '.join(map(literal, days))}))"])
            return Categories.of_codes(codes, days)
        if len(values) == _FEW_VALUES or len(values) == 0:
            [cells] = self._select([self._as_text(column)])
            return Categories.of(self._tidy(column, cells.tolist()))
        kind = self._types[column] if plain else "VARCHAR"
        tests = [
            f"{cell} IS NULL" if plain and not value else f"{cell} = {literal(value)}::{kind}"
            for value in values
        ]
        cases = " ".join(f"WHEN {test} THEN {code}" for code, test in enumerate(tests))
        [codes] = self._select([f"(CASE {cases} ELSE error('Two reads differ.') END)::UTINYINT"])
        return Categories.of_codes(codes, self._tidy(column, values))

    def floats(self, columns: Sequence[int]) -> list[NDArray[np.floating[Any]] | None]:
        if not columns:
            return []
        read = zip(columns, self._select([self._as_float(c) for c in columns]), strict=True)
        typed = (numbers.astype(np.float16) if c in self.halves else numbers for c, numbers in read)
        return [None if np.isposinf(numbers).any() else numbers for numbers in typed]

    def recurs(self, column: int) -> bool:
        first = f"{literal(self._head[column][0])}::{self._types[column]}"
        matches = f"FROM ({self._query}) WHERE c{column} = {first} LIMIT 2"
        return bool(self._head[column][0]) and len(self._fetch(f"SELECT 1 {matches}")[0]) > 1

    def place(self, row: int) -> str:
        return f"row {row + 1:,}"

    def _tidy(self, column: int, texts: Iterable[str]) -> Iterable[str]:
        """Write numbers and truth values as a table in memory does."""
        if self._types[column] in ("FLOAT", "DOUBLE"):
            return (cell_text(float(text or "nan")) for text in texts)
        return map(str.title, texts) if self._types[column] == "BOOLEAN" else texts

    def _as_text(self, column: int) -> str:
        return f"coalesce(c{column}::VARCHAR, '')"

    def _as_float(self, column: int) -> str:
        """Return SQL for a column as numbers: NaN where missing, infinity where not plain."""
        name, kind = f"c{column}", self._types[column]
        if kind in ("FLOAT", "DOUBLE"):
            return f"coalesce({name}, 'nan'::{kind})"
        if kind.endswith(("INT", "INTEGER", "BOOLEAN")):
            return f"coalesce({name}::DOUBLE, 'nan'::DOUBLE)"
        text, mark = f"{name}::VARCHAR", decimal_mark(self.sample(column))
        if mark == ",":
            # In a column with decimal commas, turn a point into a letter so that the cast fails.
            text = f"replace(replace({text}, '.', 'x'), ',', '.')"
        elif mark is None and kind == "VARCHAR":
            # The point of 1.234 may separate thousands, which is for the caller to settle.
            text = f"replace({text}, '.', 'x')"
        missing = ", ".join(map(literal, sorted(MISSING)))
        is_missing = f"lower(trim({self._as_text(column)})) IN ({missing})"
        # DuckDB takes 1_0 and +-5 for numbers.
        is_odd = f"contains({name}::VARCHAR, '_') OR contains({name}::VARCHAR, '+-')"
        return (
            f"coalesce(CASE WHEN {is_odd} THEN NULL ELSE TRY_CAST({text} AS DOUBLE) END, "
            f"CASE WHEN {is_missing} THEN 'nan' ELSE 'inf' END::DOUBLE)"
        )

    def _select(self, expressions: Sequence[str], tail: str = "") -> list[NDArray[Any]]:
        named = ", ".join(f"{expression} AS r{i}" for i, expression in enumerate(expressions))
        return self._fetch(f"SELECT {named} FROM ({self._query}) {tail}")

    def _fetch(self, sql: str) -> list[NDArray[Any]]:
        return fetch(self.name, self._connection, sql)
