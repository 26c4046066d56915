"""Turn a column of any table library into a NumPy array, and a cell into text.

No such library is imported. A timestamp becomes `2026-01-31 23:30:00`, by its own zone's clock.
"""

import re
from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import printable

_NULL_TYPES = ("NoneType", "NAType", "NaTType", "MaskedConstant")
_OFFSET = re.compile(r"(Z|[+-]\d{4})$")
#: From here on, a float cannot hold every whole number.
_INEXACT = 2.0**53


def cell_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell if cell.isascii() else printable(cell)
    if isinstance(cell, float | np.floating):
        return "" if cell != cell else str(cell).removesuffix(".0")
    if isinstance(cell, dict):
        return str({k: v.tolist() if isinstance(v, np.ndarray) else v for k, v in cell.items()})
    if isinstance(cell, np.ndarray):
        return str(cell.tolist())
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    if type(cell).__name__ in _NULL_TYPES:
        return ""
    if isinstance(cell, datetime):
        return _timestamp(cell.replace(tzinfo=None).isoformat())
    return _timestamp(str(cell)) if isinstance(cell, np.datetime64) else str(cell)


def as_array(data: Any) -> NDArray[Any]:
    """Return a column as an array. Dates become text, and large whole numbers keep their digits."""
    if hasattr(type(data), "detach"):
        data = data.detach().cpu()
        data = data.float() if str(data.dtype).endswith("bfloat16") else data
    dtype = getattr(data, "dtype", None)
    if isinstance(data, list | tuple):
        cells = _from_list(data)
    elif hasattr(type(data), "to_pylist"):
        cells = _from_arrow(data)
    elif re.search(r"time|union", str(getattr(dtype, "pyarrow_dtype", ""))):
        cells = _from_arrow(data.array.__arrow_array__())
    elif getattr(dtype, "tz", None):  # pandas
        cells = np.asarray(data.array.tz_localize(None))
    elif getattr(dtype, "time_zone", None):  # Polars
        cells = np.asarray(data.dt.replace_time_zone(None))
    elif str(dtype).startswith(("Struct(", "List(Struct(")):  # Polars would drop the fields' names
        cells = np.fromiter(data.to_list(), object)
    elif str(dtype).endswith("Int128"):
        cells = _from_list(data.to_list())
    elif isinstance(data, np.ma.MaskedArray):
        cells = np.ma.filled(data.astype(data.dtype if data.dtype.kind == "f" else object), np.nan)
    else:
        cells = np.asarray(data)
    cells = np.asarray(cells[:, 0] if cells.shape[1:] == (1,) else cells)
    if cells.dtype.kind == "M":
        moments, codes = np.unique(cells, return_inverse=True)
        return np.array([_timestamp(text) for text in moments.astype(str).tolist()], object)[codes]
    return cells.astype(str) if cells.dtype.kind == "m" else _with_all_digits(data, cells)


def _timestamp(iso: str) -> str:
    """Return ISO text with a space before the time, and no zeros at the end of a fraction."""
    day, _, time = iso.partition("T")
    if iso == "NaT" or not time:
        return "" if iso == "NaT" else day
    clock, _, fraction = time.partition(".")
    return f"{day} {clock}{':00' * (2 - clock.count(':'))}.{fraction.rstrip('0')}".rstrip(".")


def _from_list(data: Any) -> NDArray[Any]:
    kinds = set(map(type, data))
    if tensors := {kind for kind in kinds if hasattr(kind, "detach") or kind is np.ndarray}:
        data = [_unwrapped(cell) if type(cell) in tensors else cell for cell in data]
        kinds = set(map(type, data))
    if all(issubclass(kind, int | float | np.number | np.bool) for kind in kinds):
        return np.asarray(data)
    return np.fromiter(data, object, len(data))


def _unwrapped(tensor: Any) -> Any:
    """Return a tensor's value if it has just one, as when a loop collects a model's outputs."""
    values = as_array(tensor)
    return values.flat[0] if values.size == 1 else values


def _from_arrow(data: Any) -> NDArray[Any]:
    kind = str(data.type)
    if kind.startswith("dictionary"):
        return _from_list(data.to_pylist())
    if kind.startswith("time64"):
        data = data.cast("string")
    elif getattr(data.type, "tz", None):
        # As numbers, the times would be in UTC. As text, they are by the zone's clock.
        texts = (_OFFSET.sub("", text or "NaT") for text in data.cast("string").to_pylist())
        return np.array(list(texts), f"datetime64[{data.type.unit}]")
    try:
        return np.asarray(data.to_numpy(zero_copy_only=False))
    except (NotImplementedError, ValueError):  # NumPy has no such type, as for a union.
        return _from_list(data.to_pylist())


def _with_all_digits(data: Any, cells: NDArray[Any]) -> NDArray[Any]:
    """Return `cells`, or the column's own integers if turning them into floats rounded them.

    Libraries turn integers into floats when a value is missing, which would merge long ids.
    """
    declared = str(getattr(data, "dtype", getattr(data, "type", ""))).lower()
    is_floats = cells.dtype == np.float64 and cells.ndim == 1
    if not is_floats or "float" in declared or "double" in declared:
        return cells
    if not (np.abs(cells) >= _INEXACT).any():
        return cells
    own = data.to_pylist() if hasattr(type(data), "to_pylist") else list(data)
    has_integers = any(isinstance(cell, int | np.integer) for cell in own)
    return np.fromiter(own, object, len(own)) if has_integers else cells
