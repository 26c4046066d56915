"""Tables in memory: pandas, Polars and Arrow tables, mappings of columns, and rows of cells."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import Opt, RocReportError
from rocreport._inputs.formats.cells import as_array, cell_text
from rocreport._inputs.table import MISSING, SAMPLED_ROWS, Categories, Table


class MemoryTable(Table):
    def __init__(
        self,
        name: str,
        kind: str,
        columns: Sequence[tuple[object, Any]],
        place: Callable[[int], str] = lambda row: f"row {row} (counting from 0)",
        notes: Sequence[str] = (),
    ):
        super().__init__(name, kind, (cell_text(column) for column, _ in columns), notes)
        self._samples: dict[int, list[str]] = {}
        self._data = [data for _, data in columns]
        self._place = place
        self._used: dict[int, NDArray[Any]] = {}

    def sample(self, column: int) -> list[str]:
        if column not in self._samples:
            data = self._data[column]
            head = as_array(getattr(data, "iloc", data)[:SAMPLED_ROWS])
            self._samples[column] = [cell_text(cell).strip() for cell in head.tolist()]
        return self._samples[column].copy()

    def categories(self, column: int) -> Categories:
        cells = self._column(column)
        if cells.dtype.kind not in "biuf":
            return Categories.of(map(cell_text, cells.tolist()))
        # Labels take two values, which two comparisons tell apart far faster than a sort.
        differs = cells != cells[:1]
        ends = cells[[0, differs.argmax()]] if len(cells) else cells
        if np.array_equal(differs, cells == ends[1:]):
            return Categories.of_codes(differs.view(np.uint8), map(cell_text, ends))
        values = np.unique(cells)
        return Categories.of_codes(values.searchsorted(cells), map(cell_text, values))

    def floats(self, columns: Sequence[int]) -> list[NDArray[np.floating[Any]] | None]:
        return [_floats(self._column(column)) for column in columns]

    def recurs(self, column: int) -> bool:
        cells = self._column(column)
        if cells.dtype == object:
            return super().recurs(column)
        return bool((cells[1:] == cells[0]).any())

    def place(self, row: int) -> str:
        return self._place(row)

    def sha256(self, columns: Iterable[int]) -> str:
        """A hash of these columns' names, types and values."""
        digest = hashlib.sha256()
        for column in sorted(columns):
            cells = self._column(column)
            numeric = cells.dtype.kind in "biuf"
            digest.update(
                f"{self.columns[column]}\0{cells.dtype.str if numeric else ''}\0".encode()
            )
            if numeric:
                digest.update(np.ascontiguousarray(cells).data)
            else:
                digest.update("\0".join(map(cell_text, cells.tolist())).encode())
        return digest.hexdigest()

    def _column(self, column: int) -> NDArray[Any]:
        if column not in self._used:
            cells = as_array(self._data[column])
            if cells.ndim != 1:
                raise _not_flat(self.columns[column], self.name, cells.shape)
            self._used[column] = cells
        return self._used[column]


def frame_table(frame: Any, name: str) -> MemoryTable:
    columns = columns_of(frame)
    if isinstance(frame, Mapping):
        _check_mapping(columns, name)
    return MemoryTable(name, "memory", columns)


def columns_of(frame: Any) -> list[tuple[object, Any]]:
    """Return a user's table as (name, column) pairs, without importing the table's library."""
    if hasattr(type(frame), "to_spark"):
        raise RocReportError(
            "Pass a pandas-on-Spark frame as frame.to_spark(), with ", Opt("decimals", 4), "."
        )
    if isinstance(frame, Mapping):
        columns = [(k, list(v) if isinstance(v, deque) else v) for k, v in frame.items()]
    # Look at the type, because a pandas frame has an attribute for each of its columns.
    elif hasattr(type(frame), "column_names") and hasattr(type(frame), "columns"):
        columns = list(zip(frame.column_names, frame.columns, strict=True))
    elif hasattr(type(frame), "column_names") and hasattr(type(frame), "__len__"):
        columns = list(frame[:].items())
    elif hasattr(type(frame), "get_columns"):
        columns = [(series.name, series) for series in frame.get_columns()]
    elif hasattr(frame, "iloc") and frame.ndim == 2:
        levels = [level for level in frame.index.names if level and level not in frame.columns]
        columns = [*frame.items(), *((n, frame.index.get_level_values(n)) for n in levels)]
    elif getattr(getattr(frame, "dtype", None), "names", None):
        columns = [(field, frame[field]) for field in frame.dtype.names]
    else:
        raise RocReportError(
            f"Cannot read predictions from a {type(frame).__name__}. Give a path, a list of paths, "
            "a pandas, Polars or Arrow table, a mapping of columns, or labels and then scores."
            + (" Call .collect() on a lazy frame first." if "Lazy" in type(frame).__name__ else "")
        )
    return columns


def _check_mapping(columns: Sequence[tuple[object, Any]], name: str) -> None:
    for column, data in columns:
        if hasattr(type(data), "column_names") or is_spark(data):
            raise RocReportError(
                f"{column!r} in {name} is a whole table. Pass each under its role, as in "
                f"evaluate(test=data[{column!r}])."
            )
        sliceable = hasattr(data, "__len__") and hasattr(data, "__getitem__")
        if isinstance(data, str | bytes | Mapping) or not sliceable or not getattr(data, "ndim", 1):
            raise RocReportError(
                f"{column!r} in {name} ({type(data).__name__}) is not an array or a list. "
                "Give whole columns, such as {'label': [1, 0], 'model': [0.9, 0.2]}."
            )
        if getattr(data, "shape", (0,))[1:] not in ((), (1,)):
            raise _not_flat(str(column), name, data.shape)
    if len({len(data) for _, data in columns}) > 1:
        lengths = ", ".join(f"{column!r} has {len(data):,}" for column, data in columns)
        raise RocReportError(f"The columns of {name} differ in length: {lengths}.")
    indexed = [(column, data.index) for column, data in columns if hasattr(data, "iloc")]
    for column, index in indexed[1:]:
        if not index.equals(indexed[0][1]) and index.isin(indexed[0][1]).all():
            raise RocReportError(
                f"{indexed[0][0]!r} and {column!r} have the same index in different orders. Put "
                "them in a DataFrame to match by index, or pass .to_numpy() to match by position."
            )


def _not_flat(column: str, name: str, shape: Sequence[int]) -> RocReportError:
    return RocReportError(
        f"Column {column!r} of {name} has shape {tuple(shape)}, not one value per case. From "
        "predict_proba, pass the positive class: proba[:, 1]."
    )


def _floats(cells: NDArray[Any]) -> NDArray[np.floating[Any]] | None:
    if cells.dtype.kind == "f":
        return cells if cells.itemsize <= 8 else cells.astype(np.float64)
    if cells.dtype == object and all(map(_is_number_or_gap, cells)):
        texts = (cell_text(cell).strip().casefold() for cell in cells)
        return np.array([np.nan if text in MISSING else float(text) for text in texts])
    return cells.astype(np.float64) if cells.dtype.kind in "biu" else None


def _is_number_or_gap(cell: Any) -> bool:
    if isinstance(cell, int | float | np.integer | np.floating | Decimal):
        return not isinstance(cell, bool)
    return cell_text(cell).strip().casefold() in MISSING


def is_spark(data: Any) -> bool:
    return hasattr(type(data), "selectExpr")
