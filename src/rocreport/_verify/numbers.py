"""Comparing a record that this release made with the same record computed again."""

import json
import re
from dataclasses import asdict
from operator import itemgetter
from typing import Any

import msgspec

from rocreport._decision.findings.glyphs import possible_finding
from rocreport._record.format import Record
from rocreport._record.overview import OverviewRecord
from rocreport._record.stored import AnyStored
from rocreport._text.run import Run
from rocreport._verify.differences import TOLERANCE, differences
from rocreport._verify.outcome import Outcome

# A version is printed on the page, so it may hold no words.
A_VERSION = (
    r"[0-9]+(\.[0-9]+)*((a|b|rc)[0-9]+)?(\.post[0-9]+)?(\.dev[0-9]+)?(\+(git[0-9]+\.|g)?[0-9a-f]*)?"
)
_NOT_NUMBERS = ("settings", "provenance")
# These findings depend on a bootstrap's p-value.
_BOOTSTRAP_CODES = ("no_clear_winner", "ranking_reversal", "test_favours_other")


def compare_form(stored: AnyStored, fresh: Record | OverviewRecord, outcome: Outcome) -> None:
    """Check that the record's JSON has exactly the expected fields, and a sound list of versions.

    Loading ignores an unknown or repeated field, so comparing the numbers would not find one.
    """

    def as_written(text: bytes) -> Any:
        return json.loads(text, object_pairs_hook=lambda pairs: sorted(pairs, key=itemgetter(0)))

    if as_written(stored.json) != as_written(msgspec.json.encode(stored.record)):
        outcome.differences.append("the record repeats, lacks or adds a field.")
    ours, claimed = fresh.provenance.versions, stored.record.provenance.versions
    is_plain = all(re.fullmatch(A_VERSION, entry.version) for entry in claimed)
    if not is_plain or [entry.name for entry in claimed] != [entry.name for entry in ours]:
        outcome.differences.append("the list of versions is not one that rocreport writes.")


def compare_missing_glyphs(run: Run, outcome: Outcome) -> None:
    """Check the finding that depends on the machine's fonts. If it is there, it has one form."""
    stored = [finding for finding in run.record.findings if finding.code == "missing_glyphs"]
    if stored and stored != [possible_finding(run)]:
        outcome.differences.append(
            f"the finding missing_glyphs is not what rocreport writes: {stored[-1].text[:300]!r}."
        )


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
    # Whether a character is missing depends on the machine; see `compare_missing_glyphs`.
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
