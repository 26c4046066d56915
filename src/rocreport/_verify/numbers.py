"""Comparing a record that this release made with the same record computed again."""

import json
import re
from dataclasses import asdict
from operator import itemgetter
from typing import Any

import msgspec

from rocreport._record.format import Record
from rocreport._record.stored import Stored
from rocreport._verify.differences import TOLERANCE, differences
from rocreport._verify.outcome import Outcome

_NOT_NUMBERS = ("settings", "provenance")
# These findings depend on a bootstrap's p-value.
_BOOTSTRAP_CODES = ("no_clear_winner", "ranking_reversal", "test_favours_other")


def compare_form(stored: Stored, fresh: Record, outcome: Outcome) -> None:
    """Check that the record's JSON has exactly the expected fields, and a sound list of versions.

    Loading ignores an unknown or repeated field, so comparing the numbers would not find one.
    """

    def as_written(text: bytes) -> Any:
        return json.loads(text, object_pairs_hook=lambda pairs: sorted(pairs, key=itemgetter(0)))

    if as_written(stored.json) != as_written(msgspec.json.encode(stored.record)):
        outcome.differences.append("the record repeats, lacks or adds a field.")
    ours, claimed = fresh.provenance.versions, stored.record.provenance.versions
    is_plain = all(re.fullmatch(r"[0-9][\w.+-]{0,30}", entry.version) for entry in claimed)
    if not is_plain or [entry.name for entry in claimed] != [entry.name for entry in ours]:
        outcome.differences.append("the list of versions is not one that rocreport writes.")


def compare_numbers(stored: Record, fresh: Record, outcome: Outcome) -> None:
    """Compare every number and finding, except those that another NumPy may draw differently."""
    then, here = _numpy_version(stored), _numpy_version(fresh)
    other_numpy = then != here
    if other_numpy:
        outcome.skip(
            "the bootstrap and cross-validation, and what rests on them",
            f"the report was made with numpy {then} (here {here}), whose random draws may differ.",
        )
    found = [*differences(_comparable(stored, other_numpy), _comparable(fresh, other_numpy), "")]
    outcome.differences += found
    if not found:
        outcome.checked.append(
            f"every {'other ' if other_numpy else ''}number in the record, recomputed from the "
            f"inputs: counts and thresholds exactly, the rest within {TOLERANCE:g}."
        )


def _numpy_version(record: Record) -> str:
    versions = {entry.name: entry.version for entry in record.provenance.versions}
    return versions.get("numpy", "of no known version")


def _comparable(record: Record, without_bootstrap: bool) -> dict[str, Any]:
    """The parts of a record that must come out the same here, as dictionaries and lists."""
    # msgspec would leave out a field that was deleted from the file, and so hide the deletion.
    found = asdict(record)
    for name in _NOT_NUMBERS:
        del found[name]
    # Whether a character is missing depends on the fonts of the machine.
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
