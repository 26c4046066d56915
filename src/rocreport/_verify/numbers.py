"""Comparing a stored record with one that was computed again."""

from collections.abc import Iterator
from math import isclose
from typing import Any

import msgspec

from rocreport._record import Record
from rocreport._verify.outcome import Outcome

_TOLERANCE = 1e-9
_NOT_NUMBERS = ("settings", "provenance")
# These findings turn on a bootstrap's p-value.
_BOOTSTRAP_CODES = ("no_clear_winner", "ranking_reversal", "test_favours_other")


def compare_numbers(stored: Record, fresh: Record, outcome: Outcome) -> None:
    before, now = ({v.name: v.version for v in r.provenance.versions} for r in (stored, fresh))
    changed = [name for name in ("rocreport", "numpy") if before.get(name) != now[name]]
    if changed:
        versions = " and ".join(f"{name} {before.get(name)} (here {now[name]})" for name in changed)
        outcome.not_checked.append(
            f"the bootstrap figures, and the findings that rest on them: the report was made with "
            f"{versions}, whose random draws may differ."
        )
    if "rocreport" in changed:
        outcome.not_checked.append("the findings, whose rules and wording belong to each version.")
    differences = list(_differences(_comparable(stored, changed), _comparable(fresh, changed), ""))
    outcome.differences += differences
    if not differences:
        outcome.checked.append(
            f"every {'other ' * bool(changed)}number in the record, recomputed from the inputs: "
            f"counts and thresholds exactly, the rest within {_TOLERANCE:g}."
        )


def _comparable(record: Record, changed: list[str]) -> dict[str, Any]:
    found: dict[str, Any] = msgspec.to_builtins(record)
    for name in _NOT_NUMBERS:
        del found[name]
    if changed:
        for comparison in found["comparisons"]:
            if comparison["chosen_on"] == comparison["dataset"]:
                comparison.update(
                    difference=comparison["difference"]["value"], p=None, p_adjusted=None
                )
        for ranking in found["rankings"]:
            del ranking["rivals"]
        found["findings"] = [f for f in found["findings"] if f["code"] not in _BOOTSTRAP_CODES]
    if "rocreport" in changed:
        del found["findings"]
    return found


def _differences(stored: Any, fresh: Any, path: str) -> Iterator[str]:
    if isinstance(stored, dict) and isinstance(fresh, dict):
        for key in stored:
            yield from _differences(stored[key], fresh[key], f"{path}.{key}" if path else key)
    elif isinstance(stored, list | tuple) and isinstance(fresh, list | tuple):
        if len(stored) != len(fresh):
            yield f"{path} has {len(stored)} entries in the record and {len(fresh)} recomputed."
        elif stored != fresh:
            for index, pair in enumerate(zip(stored, fresh, strict=True)):
                yield from _differences(*pair, f"{path}[{index}]")
    elif not _same(stored, fresh, exact="threshold" in path):
        yield f"{path} is {_shown(stored)} in the record and {_shown(fresh)} when recomputed."


def _same(stored: object, fresh: object, exact: bool) -> bool:
    if isinstance(stored, float) and isinstance(fresh, float) and not exact:
        return isclose(stored, fresh, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)
    return stored == fresh


def _shown(value: object) -> str:
    return msgspec.json.encode(value).decode()[:300]
