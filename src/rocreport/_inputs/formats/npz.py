"""Read NumPy's .npz archives. Pickled objects are never loaded, because they can run code."""

from collections.abc import Mapping
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocreport._errors import Opt, RocReportError, listing
from rocreport._inputs.formats.memory import MemoryTable
from rocreport._inputs.names import is_label_name
from rocreport._inputs.table import folded
from rocreport._options.declared import Options
from rocreport._options.sizes import MOST_MEMBERS, check_limit


def npz_table(name: str, data: bytes, options: Options) -> MemoryTable:
    """Return a table of the arrays that have one entry for each case.

    An array with two columns becomes `name_0` and `name_1`. For an overview of labels, so does one
    with more, and scikit-learn's stack of one such array for each label.
    """
    arrays = _arrays(name, data)
    if options.each_label:
        arrays = {name: own for key in arrays for name, own in _by_column(key, arrays[key]).items()}
    rows = _number_of_cases(arrays, options.label)
    columns: list[tuple[object, Any]] = []
    others = []
    for key, array in arrays.items():
        if array.shape in ((rows,), (rows, 1)):
            columns.append((key, array))
        elif array.shape == (rows, 2):
            columns += [(f"{key}_{side}", array[:, side]) for side in (0, 1)]
        elif array.ndim == 1 and _may_be_scores(key, len(array), rows, options):
            other = _of_length(arrays, rows)[0]
            raise RocReportError(
                f"In {name}, {key!r} has {len(array):,} entries, but {other!r} has {rows:,}. Save "
                f"one entry for each case or, if {key!r} is not needed, add ",
                Opt("ignore", key),
                ".",
            )
        else:
            others.append(key)
    if len(columns) < 2 and any(arrays[key].ndim for key in others):
        shapes = ", ".join(f"{key!r} has shape {arrays[key].shape}" for key in list(arrays)[:8])
        raise RocReportError(
            f"{name} needs arrays with one value for each case, but {shapes}. If a case has "
            "several labels or classes, add ",
            Opt("each_label", True),
            ".",
        )
    notes = [f"not one value for each case: {listing(others)}"] if others else []
    # An ignored array keeps its name, so that the option is seen to name something.
    columns += [
        (key, np.zeros(rows)) for key in others if folded(key) in map(folded, options.ignore)
    ]
    return MemoryTable(name, "npz", columns, notes=notes)


def _by_column(key: str, array: NDArray[Any]) -> dict[str, NDArray[Any]]:
    if array.ndim == 3 and array.shape[2] == 2:
        array = array[:, :, 1].T
    if array.ndim != 2 or array.shape[1] < 2:
        return {key: array}
    check_limit(array.shape[1], MOST_MEMBERS, f"columns in {key!r}", "Give fewer labels.")
    return {f"{key}_{index}": column for index, column in enumerate(array.T)}


def _arrays(name: str, data: bytes) -> dict[str, NDArray[Any]]:
    try:
        with np.load(BytesIO(data), allow_pickle=False) as archive:
            return {key: np.asarray(archive[key]) for key in archive.files}
    # NumPy parses an array's header as Python source, so a broken one may raise almost anything.
    except Exception as error:
        raise RocReportError(
            f"Cannot read {name}: it is damaged, or holds Python objects, which are never loaded. "
            "Save arrays of numbers or of dtype str."
        ) from error


def _of_length(arrays: Mapping[str, NDArray[Any]], rows: int) -> list[str]:
    return [key for key, array in arrays.items() if array.shape in ((rows,), (rows, 1), (rows, 2))]


def _number_of_cases(arrays: Mapping[str, NDArray[Any]], label: str | None) -> int:
    """Return the length that several arrays share. Of two, prefer the label's, then the longer."""

    def rank(rows: int) -> tuple[bool, bool, bool, int]:
        keys = _of_length(arrays, rows)
        is_named = label is not None and folded(label) in map(folded, keys)
        return is_named, len(keys) > 1, any(map(is_label_name, keys)), rows

    lengths = {len(array) for array in arrays.values() if array.ndim}
    return max((rows for rows in lengths if _of_length(arrays, rows)), key=rank, default=0)


def _may_be_scores(key: str, length: int, rows: int, options: Options) -> bool:
    """Return whether an array of another length could be a model's, with cases lost or added."""
    if folded(key) in map(folded, options.ignore):
        return False
    if options.score:
        return any(folded(key) == folded(score.rpartition("=")[2]) for score in options.score)
    return rows < 2 * length < 4 * rows
