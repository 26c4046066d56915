"""Comparing a stored record with one that was computed again."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict
from math import isclose
from operator import itemgetter
from typing import Any

import msgspec

from rocreport._record.format import Record
from rocreport._record.stored import Stored
from rocreport._verify.first_release import as_first_release, is_of_first_release
from rocreport._verify.outcome import Outcome

_TOLERANCE = 1e-9
_NOT_NUMBERS = ("settings", "provenance")
# These findings turn on a bootstrap's p-value.
_BOOTSTRAP_CODES = ("no_clear_winner", "ranking_reversal", "test_favours_other")


def changed_versions(stored: Record, fresh: Record) -> dict[str, str]:
    """Those of rocreport and NumPy that differ, each with words for the two versions."""
    before, now = ({v.name: v.version for v in r.provenance.versions} for r in (stored, fresh))
    return {
        name: f"{name} {before.get(name, 'of no known version')} (here {now[name]})"
        for name in ("rocreport", "numpy")
        if before.get(name) != now[name]
    }


def compare_form(stored: Stored, fresh: Record, outcome: Outcome) -> None:
    """What no number covers: text that loading passes over, and the list of versions."""

    def as_written(text: bytes) -> Any:
        return json.loads(text, object_pairs_hook=lambda pairs: sorted(pairs, key=itemgetter(0)))

    if "rocreport" in changed_versions(stored.record, fresh):
        return
    if as_written(stored.json) != as_written(msgspec.json.encode(stored.record)):
        outcome.differences.append("the record repeats, lacks or adds a field.")
    ours, claimed = fresh.provenance.versions, stored.record.provenance.versions
    is_plain = all(re.fullmatch(r"[0-9][\w.+-]{0,30}", entry.version) for entry in claimed)
    if not is_plain or [entry.name for entry in claimed] != [entry.name for entry in ours]:
        outcome.differences.append("the list of versions is not one that rocreport writes.")


def compare_numbers(stored: Stored, fresh: Record, outcome: Outcome) -> None:
    changed = changed_versions(stored.record, fresh)
    if is_of_first_release(stored.record):
        fresh = as_first_release(fresh, stored.record)
    before, now = (_comparable(record, bool(changed)) for record in (stored.record, fresh))
    if changed:
        outcome.skip(
            "the bootstrap and cross-validation, and what rests on them",
            f"the report was made with {' and '.join(changed.values())}, whose random draws may "
            "differ.",
        )
    if "rocreport" in changed:
        outcome.skip("the findings", "their rules and wording belong to each version.")
        del before["findings"]
        _keep_written(before, msgspec.json.decode(stored.json))
    differences = list(_differences(before, now, ""))
    outcome.differences += differences
    if not differences:
        outcome.checked.append(
            f"every {'other ' if changed else ''}number in the record, recomputed from the inputs: "
            f"counts and thresholds exactly, the rest within {_TOLERANCE:g}."
        )


def _comparable(record: Record, without_bootstrap: bool) -> dict[str, Any]:
    # msgspec would leave out a field that was deleted from the file, and so hide the deletion.
    found = asdict(record)
    for name in _NOT_NUMBERS:
        del found[name]
    # That finding is about the fonts of one machine.
    found["findings"] = [f for f in found["findings"] if f["code"] != "missing_glyphs"]
    if without_bootstrap:
        for comparison in found["comparisons"]:
            if comparison["chosen_on"] == comparison["dataset"]:
                comparison["difference"] = {"value": comparison["difference"]["value"]}
                del comparison["p"], comparison["p_adjusted"]
        for ranking in found["rankings"]:
            del ranking["rivals"]
        for challenge in found["challenges"]:
            del challenge["p_adjusted"]
        for advice in found["recommendations"]:
            del advice["rivals"], advice["cross_validated"]
        found["findings"] = [f for f in found["findings"] if f["code"] not in _BOOTSTRAP_CODES]
    return found


def _keep_written(found: Any, written: Any) -> None:
    """Drop what another version did not write, which has only a default, and its wording."""
    if isinstance(found, dict):
        for key in list(found):
            if key in written and key != "reason":
                _keep_written(found[key], written[key])
            else:
                del found[key]
    elif isinstance(found, list | tuple):
        for pair in zip(found, written, strict=True):
            _keep_written(*pair)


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
    return "absent" if value is msgspec.UNSET else msgspec.json.encode(value).decode()[:300]
