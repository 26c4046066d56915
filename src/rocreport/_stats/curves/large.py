"""Sorting, searching and gathering long columns faster than NumPy's plain calls do."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from operator import call
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from rocreport._parallel import parallel_map
from rocreport._stats.curves.exact import Integers, Scores

_CHUNK, _BLOCK = 1 << 18, 1 << 11
_Result = TypeVar("_Result")


def in_spans(work: Callable[[slice], Any], size: int) -> None:
    """Call `work` on consecutive slices of `size` rows, in threads. A slice fits the CPU cache."""
    starts = range(0, size, _CHUNK)
    together(size, *(partial(work, slice(start, min(start + _CHUNK, size))) for start in starts))


def by_spans(work: Callable[[slice], Any], size: int, kind: Any) -> NDArray[Any]:
    """Build an array of length `size` and dtype `kind` by calling `work` on each slice of it."""
    if size <= _CHUNK:
        return np.asarray(work(slice(None)), kind)
    result = np.empty(size, kind)
    in_spans(lambda span: np.copyto(result[span], work(span), "unsafe"), size)
    return result


def by_chunks(work: Callable[[Any], Any], values: NDArray[Any], kind: Any) -> NDArray[Any]:
    """Apply `work` to `values` piece by piece, and return the results as one array."""
    return by_spans(lambda span: work(values[span]), len(values), kind)


def together(size: int, *tasks: Callable[[], _Result]) -> list[_Result]:
    """Run the tasks and return their results, in threads only if `size` rows make that faster."""
    return parallel_map(call, tasks) if size > _CHUNK else [task() for task in tasks]


def taken(values: NDArray[Any], places: NDArray[np.integer[Any]]) -> NDArray[Any]:
    """`values[places]`, in threads if there are many places."""
    return by_chunks(values.take, places, values.dtype)


def selected(columns: Sequence[NDArray[Any]], mask: NDArray[np.bool]) -> list[NDArray[Any]]:
    """`column[mask]` for each column, faster than NumPy does it when the mask is irregular."""
    sizes = [np.count_nonzero(mask[at : at + _CHUNK]) for at in range(0, len(mask), _CHUNK)]
    starts = [0, *accumulate(sizes)]
    results = [np.empty(starts[-1], column.dtype) for column in columns]

    def fill(span: slice) -> None:
        places, start = np.flatnonzero(mask[span]), starts[span.start // _CHUNK]
        for column, result in zip(columns, results, strict=True):
            column[span].take(places, out=result[start : start + len(places)], mode="clip")

    in_spans(fill, len(mask))
    return results


def rows_below(ascending: Scores, scores: Scores) -> Integers:
    """`ascending.searchsorted(scores)`, but faster for scores that are sorted or nearly so.

    Each block of scores is searched only in the part of `ascending` that it spans, which stays in
    the CPU cache.
    """
    starts = np.arange(0, len(scores), _BLOCK)
    lows, highs = (
        ascending.searchsorted(end.reduceat(scores, starts)).tolist()
        for end in (np.minimum, np.maximum)
    )
    below = np.empty(len(scores), np.int64)
    for start, low, high in zip(starts.tolist(), lows, highs, strict=True):
        block = slice(start, start + _BLOCK)
        np.add(ascending[low:high].searchsorted(scores[block]), low, out=below[block])
    return below


def sorted_with_order(scores: Scores) -> tuple[Integers, Scores]:
    """The indices that sort the scores, and the sorted scores. Much faster than `argsort`.

    The last bits of each score are replaced by its index, so a plain sort also gives the order. The
    few scores that differ only in those bits are sorted again afterwards.
    """
    bits = len(scores).bit_length()

    def rising(part: Scores) -> Integers:
        raw = part.astype(np.float64).view(np.int64)
        keys: Integers = (raw ^ (raw >> 63 & (1 << 63) - 1)) >> bits << bits
        return keys

    keys = by_chunks(rising, scores, np.int64)
    keys |= np.arange(len(keys))
    keys.sort()
    order = keys & (1 << bits) - 1
    ascending = taken(scores, order)
    if (ascending[1:] < ascending[:-1]).any():
        keys >>= bits
        level = keys[1:] == keys[:-1]
        close = np.flatnonzero(np.r_[level, False] | np.r_[False, level])
        mended = close[np.argsort(ascending[close])]
        order[close], ascending[close] = order[mended], ascending[mended]
    return order, ascending
