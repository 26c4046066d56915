"""Read NumPy's .npz archives. Pickled objects are never loaded, because they can run code."""

from io import BytesIO
from typing import Any
from zipfile import BadZipFile

import numpy as np

from rocreport._errors import RocReportError, listing
from rocreport._inputs.formats.memory import MemoryTable


def npz_table(name: str, data: bytes) -> MemoryTable:
    """Return a table of the arrays that have one entry for each case.

    An array with two columns becomes `name_0` and `name_1`.
    """
    try:
        with np.load(BytesIO(data), allow_pickle=False) as archive:
            arrays = {key: np.asarray(archive[key]) for key in archive.files}
    except (ValueError, BadZipFile, EOFError) as error:
        raise RocReportError(
            f"Cannot read {name}: it is damaged, or holds Python objects, which are never loaded. "
            "Save arrays of numbers or of dtype str."
        ) from error
    rows = max((len(array) for array in arrays.values() if array.ndim), default=0)
    columns: list[tuple[object, Any]] = []
    others = []
    for key, array in arrays.items():
        if array.shape in ((rows,), (rows, 1)):
            columns.append((key, array))
        elif array.shape == (rows, 2):
            columns += [(f"{key}_{side}", array[:, side]) for side in (0, 1)]
        elif array.ndim == 1 and 2 * len(array) > rows:
            raise RocReportError(f"In {name}, {key!r} has {len(array):,} entries, not {rows:,}.")
        else:
            others.append(key)
    notes = [f"not one value for each case: {listing(others)}"] if others else []
    return MemoryTable(name, "npz", columns, notes=notes)
