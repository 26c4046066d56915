"""The report as one HTML page, for the screen or for WeasyPrint."""

import base64
import hashlib
import re
from abc import ABC, abstractmethod
from collections import Counter
from functools import cache, cached_property
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

import jinja2
import msgspec
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup, escape

from rocreport._document.contents import Contents
from rocreport._document.figures.catalogue import Figures, figures_of
from rocreport._document.figures.plot import Plot
from rocreport._document.overview.figures import figures_over
from rocreport._document.overview.page import Front, OverviewContents
from rocreport._document.page_one import PageOne
from rocreport._document.views.front import Summary
from rocreport._errors import counted, visible
from rocreport._record.format import Audience, Record
from rocreport._record.overview import OverviewRecord
from rocreport._text.grammar import count, expected, sentence, share
from rocreport._text.overview import Survey
from rocreport._text.run import Run
from rocreport._text.terms import TERMS
from rocreport._version import VERSION
from rocreport._writers.house_style import BASE, HouseStyle

CUSTOM = "custom templates"
Medium = Literal["screen", "pdf", "word", "markdown"]
_UNNUMBERED = re.compile(r'(?<=<b class="label">)(Table|Figure)(?=\.</b>)')
_PERIOD = re.compile(r"\b\d{4}-[QW]?\d\d?(-\d\d)?\b")


def generator(custom: bool, release: str = VERSION) -> str:
    """What made a page. Only the same can make it again, which is how `verify` checks it."""
    style = f"; {CUSTOM}" if custom else ""
    return f"rocreport {release} (matplotlib {version('matplotlib')}{style})"


class Pages(ABC):
    """One record's pages. HTML and PDF share the figures, which are drawn once.

    `verify` gives the `release` that a stored page names, to make that page again.
    """

    def __init__(
        self,
        record: Record | OverviewRecord,
        audience: Audience,
        figures: Figures,
        templates: str | None,
        release: str,
    ):
        self.record, self.figures, self._audience, self._release = (
            record,
            figures,
            audience,
            release,
        )
        self._style = None if templates is None else HouseStyle(templates)

    @abstractmethod
    def _contents(self) -> Contents | OverviewContents: ...

    @abstractmethod
    def _front(self) -> Summary | Front: ...

    @property
    def template_files(self) -> set[Path]:
        """The user's files that the pages so far were made from."""
        return set() if self._style is None else self._style.files

    def html(self, medium: Medium = "screen") -> str:
        """The page for a screen, for the PDF, or for a working copy, whose figures are PNG."""
        context = self._context | {"for_print": medium != "screen", "medium": medium}
        if self._style is None:
            return _numbered(_built_in(self._audience).get_template(BASE).render(context))
        context["record"] = msgspec.to_builtins(self.record)
        environment = _environment(SandboxedEnvironment, self._audience, self._style)
        return _numbered(self._style.render(environment, context))

    def page_one(self) -> str:
        """Page one alone, with no record and no script."""
        view = self._front()
        page = _built_in(self._audience).get_template("rocreport/notebook.html")
        return _numbered(page.render(title=self.record.settings.title, view=view, medium="screen"))

    @cached_property
    def _context(self) -> dict[str, Any]:
        record = self.record
        contents = self._contents()
        scripts = ["downloads.js", "tables.js", *(["explorer.js"] if contents.explore else [])]
        script = "".join((files("rocreport.templates") / s).read_text("utf-8") for s in scripts)
        return {
            "title": record.settings.title,
            "date": contents.date,
            "contents": contents,
            "generator": generator(self._style is not None, self._release),
            "custom_stylesheet": None,
            "script": Markup(script),
            "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            "record_json": _script_json(record),
        }


class Document(Pages):
    def __init__(
        self,
        run: Run,
        templates: str | None = None,
        figures: Figures | None = None,
        release: str = VERSION,
    ):
        figures = figures or figures_of(run)
        super().__init__(run.record, run.options.audience, figures, templates, release)
        self.run = run

    def _contents(self) -> Contents:
        return Contents(self.run, self.figures)

    def _front(self) -> Summary:
        return Summary(self.run.on_pages, self.figures, PageOne(self.run.on_pages))


class OverviewDocument(Pages):
    def __init__(self, survey: Survey, templates: str | None = None, release: str = VERSION):
        audience = survey.first.options.audience
        super().__init__(survey.record, audience, figures_over(survey), templates, release)
        self._survey = survey

    def _contents(self) -> OverviewContents:
        return OverviewContents(self._survey, self.figures)

    def _front(self) -> Front:
        return Front(self._survey, self.figures)


def _numbered(page: str) -> str:
    """Numbers in the text itself can be searched for and copied, unlike those of CSS."""
    seen = Counter[str]()

    def number(label: re.Match[str]) -> str:
        seen[label[0]] += 1
        return f"{label[0]} {seen[label[0]]}"

    return _UNNUMBERED.sub(number, page)


@cache
def _built_in(audience: Audience) -> jinja2.Environment:
    return _environment(jinja2.Environment, audience)


def _environment(
    kind: type[jinja2.Environment], audience: Audience, *loaders: jinja2.BaseLoader
) -> jinja2.Environment:
    packaged = jinja2.PrefixLoader({"rocreport": jinja2.PackageLoader("rocreport.templates", "")})
    environment = kind(
        loader=jinja2.ChoiceLoader([packaged, *loaders]),
        autoescape=True,
        # A template is compiled for one use, so optimising it takes longer than it saves.
        optimized=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    environment.filters |= {
        "data_uri": _data_uri,
        "images": _images,
        "script_json": _script_json,
        "cases": count,
        "total": expected,
        "counted": counted,
        "of": share,
        "sentence": sentence,
        "unbroken": _unbroken,
    }
    environment.globals["terms"] = TERMS[audience]
    return environment


def _unbroken(text: str) -> Markup:
    """Keep a comparison, such as "score ≥ 0.5", and a period, such as "2026-Q1", on one line."""
    text = re.sub(r" ([≥≤<>]) ", "\u00a0\\1\u00a0", visible(text))
    return Markup(_PERIOD.sub(r'<span class="whole">\g<0></span>', str(escape(text))))


def _images(plot: Plot, medium: Medium) -> list[Markup]:
    if medium == "word":
        encoded = (base64.b64encode(picture).decode() for picture in plot.pictures)
        return [Markup(f"data:image/png;base64,{text}") for text in encoded]
    return [] if medium == "markdown" else [_data_uri(svg, "image/svg+xml") for svg in plot.images]


def _data_uri(text: str, kind: str) -> Markup:
    # Percent-encoding only what must be is a fifth smaller than base64. Quotes are encoded, so the
    # result is safe inside an attribute.
    return Markup(f"data:{kind}," + quote(text, safe=" =:/;,()'.-"))


def _script_json(value: object) -> Markup:
    """JSON that no text inside it can break out of a script element."""
    return Markup(msgspec.json.encode(value).decode().replace("<", "\\u003c"))
