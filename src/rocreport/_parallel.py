"""Threads for work that releases the GIL, such as NumPy's sort."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, Generic, TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# Each thread holds temporary arrays the size of a column, so more cores must not mean more threads.
_MOST_THREADS = 4
# Work on fewer rows is nearly all Python's own, so threads would only wait for each other.
_FEWEST_ROWS = 10_000


class _Kept(Generic[_Result]):
    """Like `functools.cached_property`, whose one lock in Python 3.11 makes threads take turns."""

    def __init__(self, work: Callable[[Any], _Result]):
        self._work, self.__doc__ = work, work.__doc__

    def __get__(self, owner: object, kind: type | None = None) -> _Result:
        if owner is None:
            return self  # type: ignore[return-value]
        result = vars(owner)[self._work.__name__] = self._work(owner)
        return result


if TYPE_CHECKING:
    from functools import cached_property as kept
else:
    kept = _Kept
__all__ = ["in_background", "kept", "parallel_map"]


def parallel_map(
    work: Callable[[_Item], _Result], items: Iterable[_Item], rows: int | None = None
) -> list[_Result]:
    """Apply `work` to each item, keeping their order. Ctrl-C drops the items not yet begun.

    Give the number of `rows` if the time depends on it. Few rows then get no threads.
    """
    if rows is not None and rows < _FEWEST_ROWS:
        return [*map(work, items)]
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def in_background(work: Callable[[], _Result]) -> Future[_Result]:
    pool = ThreadPoolExecutor(1)
    try:
        return pool.submit(work)
    finally:
        pool.shutdown(wait=False)
