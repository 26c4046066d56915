"""Sorting, searching and gathering long columns faster than NumPy's plain calls do."""

from collections.abc import Callable
from functools import partial
from operator import call
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from rocreport._parallel import parallel_map
from rocreport._stats.exact import Integers, Scores

_CHUNK, _BLOCK = 1 << 18, 1 << 11
_Result = TypeVar("_Result")


def in_spans(work: Callable[[slice], Any], size: int) -> None:
    """Work on a column on several threads, in pieces that stay in cache."""
    starts = range(0, size, _CHUNK)
    together(size, *(partial(work, slice(start, min(start + _CHUNK, size))) for start in starts))


def by_spans(work: Callable[[slice], Any], size: int, kind: Any) -> NDArray[Any]:
    """A column that is worked out piece by piece."""
    if size <= _CHUNK:
        return np.asarray(work(slice(None)), kind)
    result = np.empty(size, kind)
    in_spans(lambda span: np.copyto(result[span], work(span), "unsafe"), size)
    return result


def by_chunks(work: Callable[[Any], Any], values: NDArray[Any], kind: Any) -> NDArray[Any]:
    return by_spans(lambda span: work(values[span]), len(values), kind)


def together(size: int, *tasks: Callable[[], _Result]) -> list[_Result]:
    """Tasks on columns of this size. Threads would cost more than short columns take."""
    return parallel_map(call, tasks) if size > _CHUNK else [task() for task in tasks]


def taken(values: NDArray[Any], places: NDArray[np.integer[Any]]) -> NDArray[Any]:
    return by_chunks(values.take, places, values.dtype)


def rows_below(ascending: Scores, scores: Scores) -> Integers:
    """`ascending.searchsorted(scores)`, for scores that are sorted or nearly so.

    Each block of them is searched only in the stretch that it spans, which stays in cache.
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
    """Each position rides in its score's last bits through a plain sort, far faster than argsort.

    The few scores that differ only in those bits are put right afterwards.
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
