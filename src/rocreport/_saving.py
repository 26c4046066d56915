"""What a report and an overview have in common: one record, and the files that show it."""

import html
import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from rocreport._document.figures.second_process import dismiss
from rocreport._errors import RocReportError, listing, nearest
from rocreport._options.sizes import check_limit
from rocreport._record.format import Record
from rocreport._record.overview import OverviewRecord
from rocreport._record.stored import ATTACHMENT, MOST_ATTACHED, shown_from, to_json
from rocreport._writers.files import (
    check_not_inputs,
    check_not_outputs,
    check_outputs,
    has_pages,
    write_all,
)
from rocreport._writers.pdf import PangoMissingError, pdf_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from rocreport._writers.html import Pages

_log = logging.getLogger("rocreport")
_Item = TypeVar("_Item")
FilePath = str | PathLike[str]


class Savable(ABC):
    def __init__(
        self,
        record: Record | OverviewRecord,
        inputs: Iterable[PurePath],
        templates: str | None,
        stored_in: FilePath | None,
    ):
        # `templates` comes from the caller. The folder that a stored record names is never opened.
        self._record, self._inputs = record, list(inputs)
        self._templates, self._stored_in = templates, stored_in

    @property
    @abstractmethod
    def _document(self) -> "Pages": ...

    @abstractmethod
    def _workbook(self) -> bytes: ...

    def _check_pages(self) -> None:  # noqa: B027 (an overview is always short enough)
        """Refuse to lay out a document that would have too many pages."""

    def to_dict(self) -> dict[str, Any]:
        """The record, as plain dictionaries and lists: a fresh copy of what the JSON holds."""
        record: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self._record))
        return record

    @property
    def plot_names(self) -> list[str]:
        return list(self._document.figures)

    def plot(self, name: str = "overview", ax: "Axes | None" = None) -> "Axes":
        """Draw a figure on matplotlib axes, or on new ones, and return those."""
        plot = named(self._document.figures, name, "plot")
        if ax is None:
            from matplotlib import pyplot

            ax = pyplot.figure(layout="constrained").add_subplot()
        plot.draw_on(ax)
        return ax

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
        if has_pages(targets):
            self._check_pages()
        drawings = {} if folder is None else self._figures(folder)
        check_not_inputs(drawings, self._inputs)
        check_not_outputs(drawings, targets)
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
            with shown_from(self._stored_in):
                contents |= {path: draw() for path, draw in drawings.items()}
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
            return self._workbook() if suffix == ".xlsx" else content_of(self._document, suffix)

    def _figures(self, folder: Path) -> dict[Path, Callable[[], bytes]]:
        """Each figure's files, with what draws them."""
        with shown_from(self._stored_in):
            plots = self._document.figures.items()
        return {
            folder / f"{name}.{kind}": draw
            for name, plot in plots
            for kind, draw in (("svg", plot.svg), ("png", plot.png), ("pdf", plot.pdf))
        }

    def _repr_html_(self) -> str:
        # A frame keeps the report's styles and the notebook's apart.
        page = html.escape(self._document.page_one())
        style = "width: 100%; height: 62em; border: 0"
        attributes = f'title="Report" sandbox="" style="{style}" srcdoc="{page}"'
        return f"<iframe {attributes}></iframe>"


def named(known: Mapping[str, _Item], name: str, what: str) -> _Item:
    if name not in known:
        raise RocReportError(
            f"There is no {what} {name!r}.{nearest(name, known)} The {what}s of this report are "
            f"{listing([*known], 40)}."
        )
    return known[name]


def content_of(document: "Pages", suffix: str) -> bytes:
    """The bytes of a file that is made from the templates."""
    if suffix == ".html":
        return document.html().encode()
    if suffix == ".md":
        from rocreport._writers.markdown import markdown_of

        return markdown_of(document).encode()
    if suffix == ".docx":
        from rocreport._writers.word import word_of

        return word_of(document)
    record = to_json(document.record)
    check_limit(len(record), MOST_ATTACHED, "bytes in a PDF's record", "Write .html or .json.")

    def page() -> str:
        markup = document.html("pdf")
        dismiss()
        return markup

    return pdf_of(page, ATTACHMENT, record, document.record.provenance.time)
