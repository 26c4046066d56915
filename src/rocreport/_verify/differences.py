"""Finding where stored values differ from recomputed ones."""

from collections.abc import Iterator
from math import isclose
from typing import Any

import msgspec

TOLERANCE = 1e-9


def differences(stored: Any, fresh: Any, path: str) -> Iterator[str]:
    """A sentence for each value that differs, in dictionaries and lists of any depth.

    `path` says where `stored` is in the record. Thresholds must be equal, and other floats may
    differ by `TOLERANCE`.
    """
    if isinstance(stored, dict) and isinstance(fresh, dict):
        for key in stored:
            yield from differences(stored[key], fresh[key], f"{path}.{key}" if path else key)
    elif isinstance(stored, list | tuple) and isinstance(fresh, list | tuple):
        if len(stored) != len(fresh):
            yield f"{path} has {len(stored)} entries in the record and {len(fresh)} recomputed."
        elif stored != fresh:
            for index, pair in enumerate(zip(stored, fresh, strict=True)):
                yield from differences(*pair, f"{path}[{index}]")
    elif not _same(stored, fresh, exact="threshold" in path):
        yield f"{path} is {_shown(stored)} in the record and {_shown(fresh)} when recomputed."


def _same(stored: object, fresh: object, exact: bool) -> bool:
    if isinstance(stored, float) and isinstance(fresh, float) and not exact:
        return isclose(stored, fresh, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    return stored == fresh


def _shown(value: object) -> str:
    if value is msgspec.UNSET:
        return "absent"
    return msgspec.json.encode(_present(value)).decode()[:300]


def _present(value: object) -> object:
    """A value without the fields that a record leaves out."""
    if isinstance(value, dict):
        return {key: _present(each) for key, each in value.items() if each is not msgspec.UNSET}
    return [*map(_present, value)] if isinstance(value, list | tuple) else value
