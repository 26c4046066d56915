"""Opening a stored report or overview, and listing stored reports in an overview."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from rocreport._decision.findings.glyphs import with_glyphs_checked
from rocreport._errors import Opt, RocReportError
from rocreport._evaluation.provenance import command
from rocreport._evaluation.reopen import reopened, survey_in
from rocreport._options.declared import Options
from rocreport._options.parse import parse
from rocreport._overview.inventory import inventory_of
from rocreport._overview.result import Overview
from rocreport._record.format import Settings
from rocreport._record.named_files import files_to_keep
from rocreport._record.stored import Stored, read_either
from rocreport._report import Report, record_and_inputs
from rocreport._saving import FilePath
from rocreport._text.run import Run

_LOOK = ("title", "author", "note", "paper", "templates")


def load(
    path: FilePath,
    *,
    title: str | None = None,
    author: str | None = None,
    note: str | Sequence[str] | None = None,
    brief: bool = False,
    paper: str | None = None,
    templates: FilePath | None = None,
) -> Report | Overview:
    """Open the record in a .json, .html or .pdf report or overview. No data is needed.

    The keywords change how it is presented, and no number. A brief report opens as a full one.
    """
    look = {"title": title, "author": author, "note": note, "paper": paper, "templates": templates}
    return opened(path, None, look | {"brief": brief})


def opened(path: FilePath, member: str | None, look: Mapping[str, Any]) -> Report | Overview:
    """As `load`, or only one `member` of an overview."""
    stored, given = read_either(path), parse(look)
    if isinstance(stored, Stored):
        if member is not None:
            raise RocReportError(
                Opt("member"), f" needs an overview, and {path} is a single report."
            )
        return _report(stored, given)
    record = survey_in(stored).record
    record = replace(record, settings=replace(record.settings, **_changes(record.settings, given)))
    found = Overview(
        record, [stored.path.absolute(), *files_to_keep(stored)], given.templates, path
    )
    if member is None:
        return found
    return _report(stored.member(record_and_inputs(found[member])[0]), given)


def _changes(settings: Settings, given: Options) -> dict[str, Any]:
    """The settings that present a stored record in another way."""
    changes = {name: getattr(given, name) for name in _LOOK if name not in given.defaults}
    changes |= {} if given.brief == settings.brief else {"brief": given.brief}
    defaults = tuple(name for name in settings.defaults if name not in changes)
    return changes | {"defaults": defaults} if changes else {}


def _report(stored: Stored, given: Options) -> Report:
    run = reopened(stored)
    if changes := _changes(run.settings, given):
        record, settings = run.record, replace(run.settings, **changes)
        made = record.provenance
        # A member's command is that of its overview.
        made = made if record.membership else replace(made, command=command(made.inputs, settings))
        record = replace(record, settings=settings, provenance=made)
        run = Run(record, replace(run.options, **changes))
    inputs = [stored.path.absolute(), *files_to_keep(stored)]
    return Report(with_glyphs_checked(run), inputs, given.templates, stored.path)


def overview(
    reports: Mapping[str, Report | FilePath] | Sequence[Report | FilePath],
    *,
    title: str | None = None,
    author: str | None = None,
    note: str | Sequence[str] | None = None,
    brief: bool = False,
    paper: str | None = None,
    templates: FilePath | None = None,
) -> Overview:
    """List reports, or their .json, .html or .pdf files, in one overview. No data is needed.

    Give them by name, or in a list, where each is named by its title or else by its file.
    """
    look = {"author": author, "note": note, "paper": paper, "templates": templates}
    given = parse(look | {"title": title or "Overview of reviews", "brief": brief})
    return Overview(*inventory_of(reports, given), given.templates)
