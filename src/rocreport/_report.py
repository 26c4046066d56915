"""A report: one record, and the ways to show it."""

import html
import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from rocreport._decision.findings.glyphs import with_glyphs_checked
from rocreport._document.figures.second_process import dismiss, figures_for
from rocreport._document.tidy import metrics_of, tidy_tables
from rocreport._errors import RocReportError, listing, nearest
from rocreport._evaluation.provenance import command
from rocreport._evaluation.reopen import reopened
from rocreport._options.parse import parse
from rocreport._options.sizes import check_limit
from rocreport._record.named_files import files_to_keep
from rocreport._record.stored import ATTACHMENT, MOST_ATTACHED, read_stored, shown_from, to_json
from rocreport._rule import Rule, rule_for, the_rule
from rocreport._text.run import Run
from rocreport._writers.files import check_not_inputs, check_outputs, has_pages, write_all
from rocreport._writers.pdf import PangoMissingError, pdf_of
from rocreport._writers.terminal import summary

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from rocreport._writers.html import Document

_log = logging.getLogger("rocreport")
_Item = TypeVar("_Item")
FilePath = str | PathLike[str]


class Report:
    """The result of `evaluate` or `load`. It does not change once it is made."""

    def __init__(
        self,
        run: Run,
        inputs: Iterable[PurePath] = (),
        templates: str | None = None,
        stored_in: FilePath | None = None,
    ):
        # `templates` comes from the caller. The folder that a stored record names is never opened.
        self._run, self._record = run, run.record
        self._inputs = list(inputs)
        self._templates = templates
        self._stored_in = stored_in

    def to_dict(self) -> dict[str, Any]:
        """The record, as plain dictionaries and lists: a fresh copy of what the JSON holds."""
        record: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self._record))
        return record

    def summary(self) -> str:
        """What was read, the decision and the warnings, as plain text."""
        with shown_from(self._stored_in):
            return summary(self._run)

    @property
    def verdict(self) -> str | None:
        """The result: "pass", "caution" or "fail", or "none" if nothing was asked.

        It is None for a report of a release before 2.0.0, which had no verdict.
        """
        return self._record.verdict.result if self._record.verdict else None

    @property
    def recommendations(self) -> list[Rule]:
        """Every recommendation, rejected ones too."""
        return [rule_for(self._run, advice) for advice in self._run.recommendations]

    def rule(
        self, *, model: str | None = None, chosen_on: str | None = None, **criterion: Any
    ) -> Rule:
        """The rule to deploy: the only recommendation, or the one for `min_tpr=0.95` or the like.

        Raises `RocReportError` if that rule is rejected, or if several fit.
        """
        return the_rule(self._run, model, chosen_on, criterion)

    @property
    def table_names(self) -> list[str]:
        return list(tidy_tables(self._run))

    def table(self, name: str) -> dict[str, list[Any]]:
        """A tidy table, as equal lists by column name. `pandas.DataFrame` takes it."""
        return _named(tidy_tables(self._run), name, "table").columns(self._run)

    def metrics(self) -> dict[str, float]:
        """The main numbers, under keys that experiment trackers accept."""
        return metrics_of(self._run)

    @property
    def plot_names(self) -> list[str]:
        return list(self._document.figures)

    def plot(self, name: str = "overview", ax: "Axes | None" = None) -> "Axes":
        """Draw a figure on matplotlib axes, or on new ones, and return those."""
        plot = _named(self._document.figures, name, "plot")
        if ax is None:
            from matplotlib import pyplot

            ax = pyplot.figure(layout="constrained").add_subplot()
        plot.draw_on(ax)
        return ax

    def failed_gates(self) -> list[dict[str, Any]]:
        """The findings whose codes were given as `fail_on`."""
        gates = self._record.settings.fail_on
        return [msgspec.to_builtins(f) for f in self._record.findings if f.code in gates]

    def save(self, *paths: FilePath, figures: FilePath | None = None) -> None:
        """Write .html, .pdf, .json, .docx, .xlsx and .md files, and the figures in `figures`.

        If one cannot be written, none is changed. The exception is a PDF on a machine without
        Pango: the other files are written first, and then the error is raised.
        """
        if not paths and figures is None:
            raise RocReportError('Give a file to write, as in report.save("report.html").')
        targets = [Path(path) for path in paths]
        folder = None if figures is None else Path(figures)
        check_not_inputs([*targets, *([folder] if folder else [])], self._inputs)
        check_outputs(targets, folder)
        if has_pages(targets) and not self._run.options.brief:
            subgroups = {result.subgroup for result in self._record.results} - {None}
            size = len(self._record.models), len(self._record.datasets), len(subgroups)
            options, grades = self._run.options, {t.dataset: t.grades for t in self._record.grades}
            slices = len(self._record.periods) + sum(map(len, grades.values()))
            options.size(*size).check_pages(slices, len(options.require) + len(options.watch))
        contents, no_pango = {}, None
        for target in targets:
            _log.info("Laying out %s", target)
            try:
                contents[target] = self._content(target.suffix.lower())
            except PangoMissingError as error:
                no_pango = error
        written = ", ".join(map(str, contents))
        if folder is not None:
            _log.info("Drawing the figures")
            contents |= self._figures(folder)
        if self._templates is not None:
            # Only now is it known which of the folder's files the templates use.
            check_not_inputs(contents, self._document.template_files)
        write_all(contents)
        if no_pango is not None:
            done = f"Wrote {written}, but no PDF. " if written else ""
            raise PangoMissingError(f"{done}{no_pango}")

    def _content(self, suffix: str) -> bytes:
        if suffix == ".json":
            return to_json(self._record)
        with shown_from(self._stored_in):
            if suffix == ".xlsx":
                from rocreport._writers.workbook import workbook_of

                return workbook_of(self._run)
            return content_of(self._document, suffix)

    def _figures(self, folder: Path) -> dict[Path, bytes]:
        files = {}
        with shown_from(self._stored_in):
            for name, plot in self._document.figures.items():
                files[folder / f"{name}.svg"] = plot.svg().encode()
                files[folder / f"{name}.png"] = plot.png()
        return files

    @cached_property
    def _document(self) -> "Document":
        figures = figures_for(self._run)
        from rocreport._writers.html import Document

        return Document(self._run, self._templates, figures)

    def _repr_html_(self) -> str:
        # A frame keeps the report's styles and the notebook's apart.
        page = html.escape(self._document.page_one())
        style = "width: 100%; height: 62em; border: 0"
        attributes = f'title="Report" sandbox="" style="{style}" srcdoc="{page}"'
        return f"<iframe {attributes}></iframe>"

    def __repr__(self) -> str:
        datasets = [dataset.name for dataset in self._record.datasets]
        return f"<rocreport.Report of {list(self._record.models)} on {datasets}>"


def _named(known: Mapping[str, _Item], name: str, what: str) -> _Item:
    if name not in known:
        raise RocReportError(
            f"There is no {what} {name!r}.{nearest(name, known)} The {what}s of this report are "
            f"{listing([*known], 40)}."
        )
    return known[name]


def content_of(document: "Document", suffix: str) -> bytes:
    """The bytes of a file that is made from the templates."""
    if suffix == ".html":
        return document.html().encode()
    if suffix == ".md":
        from rocreport._writers.markdown import markdown_of

        return markdown_of(document).encode()
    if suffix == ".docx":
        from rocreport._writers.word import word_of

        return word_of(document)
    record = to_json(document.run.record)
    check_limit(len(record), MOST_ATTACHED, "bytes in a PDF's record", "Write .html or .json.")

    def page() -> str:
        markup = document.html("pdf")
        dismiss()
        return markup

    return pdf_of(page, ATTACHMENT, record, document.run.record.provenance.time)


def load(
    path: FilePath,
    *,
    title: str | None = None,
    author: str | None = None,
    note: str | Sequence[str] | None = None,
    brief: bool = False,
    paper: str | None = None,
    templates: FilePath | None = None,
) -> Report:
    """Open the record in a .json, .html or .pdf report. No data is needed.

    The keywords change how it is presented, and no number. A brief report opens as a full one.
    """
    run = reopened(stored := read_stored(path))
    record = run.record
    look = {"title": title, "author": author, "note": note, "paper": paper, "templates": templates}
    given = parse(look | {"brief": brief})
    changes = {name: getattr(given, name) for name in look if name not in given.defaults}
    changes |= {} if given.brief == run.options.brief else {"brief": given.brief}
    if changes:
        defaults = tuple(name for name in run.options.defaults if name not in changes)
        options = replace(run.options, **changes, defaults=defaults)
        settings = replace(record.settings, **changes, defaults=defaults)
        provenance = replace(record.provenance, command=command(record.provenance.inputs, settings))
        run = Run(replace(record, settings=settings, provenance=provenance), options)
    inputs = [stored.path.absolute(), *files_to_keep(stored)]
    return Report(with_glyphs_checked(run), inputs, given.templates, path)
