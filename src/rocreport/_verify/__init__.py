"""Checking a report against its inputs.

The record is untrusted. The only things named in it that are opened are its inputs, and those only
if they are plain files or folders, and only to be read as tables.
"""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, replace
from functools import partial
from os import fspath
from os.path import exists
from pathlib import Path
from typing import Any

from rocreport._decision.findings.registry import check_codes
from rocreport._errors import RocReportError, visible
from rocreport._evaluation.previous import values_of
from rocreport._evaluation.provenance import command
from rocreport._evaluation.reopen import reopened, run_in, survey_in
from rocreport._inputs.columns.reading.schema import COLUMN_ROLES
from rocreport._inputs.formats.memory import is_spark
from rocreport._inputs.read import read_data
from rocreport._inputs.sources import Source, gather
from rocreport._inputs.table import folded
from rocreport._options.declared import SEARCHES, Options
from rocreport._options.parse import options_of
from rocreport._pipeline import run_of
from rocreport._record.format import Input, Record, Schema
from rocreport._record.integrity import contradiction
from rocreport._record.named_files import located
from rocreport._record.stored import (
    AnyStored,
    Stored,
    StoredOverview,
    read_either,
    read_stored,
    shown_from,
)
from rocreport._saving import FilePath
from rocreport._text.run import Run
from rocreport._verify.numbers import compare_form, compare_missing_glyphs, compare_numbers
from rocreport._verify.other_release import compare_counts_and_auc
from rocreport._verify.outcome import Outcome
from rocreport._verify.overview import compare_members, compare_reports, run_again
from rocreport._verify.page import compare_page
from rocreport._version import VERSION, is_of_this_major

_MOST_SHOWN = 20


@dataclass(frozen=True)
class Verification:
    """What `verify` found, as sentences. It is true when all was checked and nothing differs.

    If it is not `strict`, it is enough that nothing that was checked differs.
    """

    checked: tuple[str, ...]
    not_checked: tuple[str, ...]
    differences: tuple[str, ...]
    left_out: tuple[str, ...] = ()
    strict: bool = True

    @property
    def ok(self) -> bool:
        return not (self.differences or (self.strict and self.not_checked))

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        lines = [f"Matches: {text}" for text in self.checked]
        lines += [f"Not checked: {text}" for text in self.not_checked]
        lines += [f"DIFFERS: {text}" for text in self.differences[:_MOST_SHOWN]]
        if len(self.differences) > _MOST_SHOWN:
            lines.append(f"... and {len(self.differences) - _MOST_SHOWN:,} more differences.")
        verdict = "Verification failed." if self.differences else "Verified."
        if self.not_checked and not self.differences:
            verdict = f"Partly verified. Left out: {'; '.join(self.left_out)}."
        return "\n".join(map(visible, [*lines, verdict]))


def verify(
    path: FilePath,
    data: Any = None,
    *,
    train: Any = None,
    validation: Any = None,
    test: Any = None,
    population: Any = None,
    templates: FilePath | None = None,
    strict: bool = True,
) -> Verification:
    """Recompute a .json, .html or .pdf report or overview from its inputs, and compare.

    The inputs are looked for where the record says: from the current folder, then from the
    report's. Give them as for `evaluate` if they have moved or were tables in memory. A page made
    with custom templates is checked only if they are given again. A report of another release
    is checked in full if it has the same major version and all of it matches. Otherwise only the
    hashes, the counts and AUC are. A partial check fails, unless `strict` is False.
    """
    by_role = {"train": train, "validation": validation, "test": test, "population": population}
    style = None if templates is None else fspath(templates)
    outcome = _verified(read_either(path), partial(gather, data, by_role), style)
    checked, not_checked, differences, left_out = map(tuple, astuple(outcome))
    return Verification(checked, not_checked, differences, left_out, strict)


def _verified(
    stored: AnyStored, given: Callable[[Options], Sequence[Source]], templates: str | None
) -> Outcome:
    """`given` has the sources that the caller gave in place of the recorded files."""
    if isinstance(stored, StoredOverview):
        return _verified_overview(stored, given, templates)
    if member := stored.record.membership:
        raise RocReportError(
            f"{stored.path} is the member {member.name!r} of an overview, and its numbers depend "
            "on the other members. Verify that overview."
        )
    run = run_in(stored)
    options = _to_repeat(run)
    sources = _sources(stored, given(options))
    release = stored.record.provenance.release
    outcome = _compare_record(stored, run, sources, options, in_full=is_of_this_major(release))
    if outcome.differences and is_of_this_major(release) and release != VERSION:
        # A fix may have changed a result, which is no fault of the report's.
        outcome = _compare_record(stored, run, sources, options, in_full=False)
    compare_page(stored, run, templates, outcome)
    return outcome


def _verified_overview(
    stored: StoredOverview, given: Callable[[Options], Sequence[Source]], templates: str | None
) -> Outcome:
    record, outcome = stored.record, Outcome()
    try:
        survey = survey_in(stored)
    except RocReportError as error:
        return Outcome(differences=[error.with_flags])
    sources = given(options_of(record.settings))
    if record.kind == "reports":
        if sources:
            raise RocReportError(
                "An overview of reports takes no data. Each is verified with its own."
            )
        compare_reports(
            stored, lambda path: _verified(read_stored(path), given, templates), outcome
        )
    else:
        sources, found = _sources(stored, sources), Outcome()
        try:
            fresh = run_again(stored, sources)
            _compare_hashes(record.provenance.inputs, fresh.provenance.inputs, outcome)
            compare_members(stored, fresh, found)
        except RocReportError as error:
            found.differences.append(f"the overview cannot be recomputed. {error.with_flags}")
        if found.differences and (release := record.provenance.release) != VERSION:
            why = f"they differ here, but rocreport {release} made them. Verify with that version."
            found = Outcome()
            found.skip("the members' numbers", why)
        outcome.add(found)
    compare_page(stored, survey, templates, outcome)
    return outcome


def _compare_record(
    stored: Stored, run: Run, sources: Sequence[Source], options: Options, in_full: bool
) -> Outcome:
    outcome = Outcome()
    try:
        if in_full:
            _compare_in_full(stored, sources, options, outcome)
        else:
            _compare_in_part(stored.record, sources, options, outcome)
            with shown_from(stored.path):
                if fault := contradiction(run):
                    outcome.differences.append(f"the record contradicts itself: {fault}.")
    except RocReportError as error:
        outcome.differences.append(
            f"the report cannot be recomputed from these inputs. {error.with_flags}"
        )
    _compare_schemas(stored.record, outcome)
    _compare_previous(stored, run, outcome, in_full)
    return outcome


def _compare_in_full(
    stored: Stored, sources: Sequence[Source], options: Options, outcome: Outcome
) -> None:
    """Run the whole evaluation again, and compare the two records."""
    record = stored.record
    check_codes(record.settings.fail_on)
    # The values of a previous report come from the record, and may fit nothing in the data.
    with shown_from(stored.path if record.previous else None):
        fresh = run_of(sources, options, previous=record.previous).record
    _compare_hashes(record.provenance.inputs, fresh.provenance.inputs, outcome)
    _compare_readings(record.provenance.inputs, fresh.provenance.inputs, outcome)
    _compare_command(record, outcome)
    compare_form(stored, fresh, outcome)
    compare_numbers(record, fresh, outcome)
    compare_missing_glyphs(run_in(stored), outcome)


def _compare_in_part(
    record: Record, sources: Sequence[Source], options: Options, outcome: Outcome
) -> None:
    """Read the inputs, and compare only what is the same in every release."""
    data = read_data(sources, options)
    _compare_hashes(record.provenance.inputs, data.hashed_inputs(), outcome)
    compare_counts_and_auc(record, data, outcome)


def _to_repeat(run: Run) -> Options:
    """The options that repeat a report's run. Its inputs' schemas say which columns to read."""
    unasked = tuple(name for name in run.options.defaults if name in (*SEARCHES, "threshold"))
    # Spark counts by a period that is given, and else by day.
    period = (
        None if "period" in run.options.defaults and not run.record.previous else run.options.period
    )
    # Without the values that were taken from it, the run would open the previous report's path.
    previous = run.options.previous if run.record.previous else None
    return replace(
        run.options, fail_on=(), templates=None, period=period, previous=previous, defaults=unasked
    )


def _sources(stored: AnyStored, given: Sequence[Source]) -> list[Source]:
    """A source for each of the record's inputs: one that the caller gave, or the recorded file.

    A given source stands for the input of the same role whose path is most like its own.
    """
    inputs = stored.record.provenance.inputs
    found: dict[int, Any] = {}
    for source in sorted(given, key=lambda source: source.dataset is None):
        free = [
            index
            for index, recorded in enumerate(inputs)
            if index not in found
            and source.dataset in (None, recorded.dataset or stored.record.settings.dataset)
        ]
        if not free:
            raise RocReportError(
                f"{source.path or 'A table'} matches no input of the report, whose inputs are "
                f"{', '.join(map(_describe, inputs))}."
            )
        if source.path not in (None, "-") and not exists(source.data):  # noqa: PTH110
            raise RocReportError(f"There is no file {source.path}.")
        found[min(free, key=lambda index: -_likeness(source, inputs[index]))] = source.data
    for index, recorded in enumerate(inputs):
        _check_counted_alike(recorded, found.get(index))
    data = (found[i] if i in found else _as_recorded(stored, r) for i, r in enumerate(inputs))
    pairs = zip(data, inputs, strict=True)
    return [Source(table, r.dataset, r.model, r.schema, r.encoding) for table, r in pairs]


def _check_counted_alike(recorded: Input, given: Any) -> None:
    """Refuse a Spark frame in place of any other input, and the reverse.

    Spark pairs cases and drops rows in its own way, so the same rows could give other numbers.
    """
    if recorded.format == "spark" and not is_spark(given):
        raise RocReportError(
            f"Spark counted the input {_describe(recorded)}, and only Spark can repeat that. Read "
            "its rows into a Spark frame, and pass that to rocreport.verify in Python."
        )
    if recorded.format != "spark" and is_spark(given):
        raise RocReportError(
            f"The input {_describe(recorded)} was read without Spark. Give the file or table "
            "itself, not a Spark frame."
        )


def _likeness(source: Source, recorded: Input) -> int:
    """How many parts the two paths have in common, counted from their ends."""
    a, b = (Path(path or "").parts[::-1] for path in (source.path, recorded.path))
    return sum(a[:n] == b[:n] for n in range(1, len(a) + 1))


def _as_recorded(stored: AnyStored, recorded: Input) -> str:
    if recorded.path not in (None, "-") and (path := located(stored, recorded.path or "")):
        return str(path)
    role = f"{recorded.dataset}=" if recorded.dataset else ""
    raise RocReportError(
        f"Cannot find the input {_describe(recorded)}. Give it after the report: "
        f"rocreport verify {stored.path} {role}FILE (in Python, pass it to verify as to evaluate)."
    )


def _compare_previous(stored: Stored, run: Run, outcome: Outcome, in_full: bool) -> None:
    """Check the hash of the --previous report and, `in_full`, the values taken from it."""
    if (previous := stored.record.previous) is None:
        if run.options.previous is not None:
            outcome.differences.append("the record names a previous report, but has none of it.")
        return
    name = run.options.previous or ""
    if (path := located(stored, name)) is None or path.is_dir():
        what = f"the values taken from the previous report, {name}"
        outcome.skip(what, "it was not found. Put it beside this one.")
        return
    try:
        earlier = read_stored(path)
        if hashlib.sha256(earlier.content).hexdigest() != previous.sha256:
            outcome.differences.append(f"the bytes of the previous report, {path}.")
        elif not in_full:
            outcome.checked.append(f"the SHA-256 of {path}.")
        elif values_of(earlier, reopened(earlier), run.options, run.models) == previous:
            outcome.checked.append(f"the SHA-256 of {path}, and the values taken from it.")
        else:
            outcome.differences.append(f"the values taken from the previous report, {path}.")
    except RocReportError as error:
        outcome.differences.append(f"the previous report. {error.with_flags}")


def _describe(recorded: Input) -> str:
    name = {None: "(a table in memory)", "-": "(standard input)"}.get(recorded.path, recorded.path)
    return f"{recorded.dataset}={name}" if recorded.dataset else f"{name}"


def _compare_command(stored: Record, outcome: Outcome) -> None:
    made = stored.provenance
    due = command(made.inputs, stored.settings)
    if made.command != due:
        outcome.differences.append(
            f"the recorded command is {made.command!r}, and the recorded settings give {due!r}."
        )


def _compare_schemas(record: Record, outcome: Outcome) -> None:
    """Check that each input was read by the columns that the recorded settings name."""
    settings = record.settings
    for source in record.provenance.inputs:
        schema = source.schema or Schema()
        # These can be filled without their options: by a known tool, or from class counts.
        found = {"label", "predicted", *(["count"] if settings.class_counts else [])}
        pairs = [
            ([getattr(settings, role)], [getattr(schema, role)])
            for role in COLUMN_ROLES
            if (role not in found or getattr(settings, role))
            and not (role == "split" and source.dataset)
            and not (role in ("date", "label") and getattr(schema, role) is None)
        ]
        pairs.append(([*settings.by], [*schema.by]))
        differs = any(
            [folded(n or "") for n in a] != [folded(n or "") for n in b] for a, b in pairs
        )
        if schema.scores and differs:
            outcome.differences.append(f"the settings, and the schema of {_describe(source)}.")


def _compare_readings(stored: Sequence[Input], fresh: Sequence[Input], outcome: Outcome) -> None:
    """For each unchanged input, check what the record says of its format, rows and columns."""
    for before, now in zip(stored, fresh, strict=True):
        if before.sha256 != now.sha256:
            continue
        name = now.path or _describe(before)
        if replace(now, path=before.path, notes=before.notes) != before:
            outcome.differences.append(f"the record's account of how {name} was read.")
        elif now.notes != before.notes:
            outcome.skip(f"the notes on how {name} was read", f"here they are {now.notes}.")


def _compare_hashes(stored: Sequence[Input], fresh: Sequence[Input], outcome: Outcome) -> None:
    for before, now in zip(stored, fresh, strict=True):
        name = now.path or _describe(before)
        if before.sha256 == now.sha256:
            outcome.checked.append(f"the SHA-256 of {name}.")
        elif (before.path is None) != (now.path is None):
            why = "a file and a table in memory are hashed differently."
            outcome.skip(f"the SHA-256 of {name}", why)
        else:
            outcome.differences.append(
                f"the bytes of {name}: its SHA-256 is {now.sha256}, and the report has "
                f"{before.sha256}."
            )
