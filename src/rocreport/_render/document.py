"""The report as one HTML page, for the screen or for WeasyPrint."""

import base64
import hashlib
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
import matplotlib
import msgspec
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from rocreport import _wording
from rocreport._errors import visible
from rocreport._lookup import Lookup
from rocreport._record import Record
from rocreport._render.answers import answers_of
from rocreport._render.figures.catalogue import figures_of
from rocreport._render.house_style import BASE, HouseStyle
from rocreport._render.page_one import page_one
from rocreport._render.palette import stroke
from rocreport._render.tables import criteria, curves, data, deployment
from rocreport._version import VERSION

CUSTOM = "custom templates"
_MONTHS = "January February March April May June July August September October November December"


def generator(custom: bool) -> str:
    """What made a page. Only the same can make it again, which is how `verify` checks it."""
    return f"rocreport {VERSION} (matplotlib {matplotlib.__version__}{f'; {CUSTOM}' * custom})"


class Document:
    """One record's pages. HTML and PDF share the figures, which are drawn once."""

    def __init__(self, record: Record, templates: str | None = None):
        self.record = record
        self._style = None if templates is None else HouseStyle(templates)
        self._run = Lookup(record)
        self._words = _wording.Words(self._run)
        self.figures = figures_of(self._run, self._words)

    @property
    def template_files(self) -> set[Path]:
        """The user's files that the pages so far were made from."""
        return set() if self._style is None else self._style.files

    def html(self, *, for_print: bool = False) -> str:
        context = self._context | {"for_print": for_print}
        if self._style is None:
            return _built_in().get_template(BASE).render(context)
        context["record"] = msgspec.to_builtins(self.record)
        return self._style.render(_environment(SandboxedEnvironment, self._style), context)

    @cached_property
    def _context(self) -> dict[str, Any]:
        run, words, record = self._run, self._words, self.record
        answers = answers_of(run, words)
        year, month, day = map(int, record.provenance.time[:10].split("-"))
        script = _resource("explorer.js")
        return {
            "title": record.settings.title,
            "date": f"{day} {_MONTHS.split()[month - 1]} {year}",
            "run": run,
            "words": words,
            "text": _wording,
            "answers": answers,
            "page_one": page_one(run, words, answers),
            "figures": self.figures,
            "data": data,
            "criteria": criteria,
            "curves": curves,
            "deployment": deployment,
            "generator": generator(custom=self._style is not None),
            "stylesheet": Markup(_resource("report.css")),
            "screen_stylesheet": Markup(_resource("screen.css")),
            "print_stylesheet": Markup(_resource("print.css")),
            "custom_stylesheet": None,
            "script": Markup(script),
            "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            "strokes": _script_json([stroke(index) for index in range(len(record.models))]),
            "record_json": _script_json(record),
        }


@cache
def _built_in() -> jinja2.Environment:
    return _environment(jinja2.Environment)


def _environment(kind: type[jinja2.Environment], *loaders: jinja2.BaseLoader) -> jinja2.Environment:
    packaged = jinja2.PrefixLoader({"rocreport": jinja2.PackageLoader("rocreport.templates", "")})
    environment = kind(
        loader=jinja2.ChoiceLoader([packaged, *loaders]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    environment.filters["data_uri"] = _data_uri
    return environment


def _data_uri(svg: str) -> Markup:
    # Percent-encoding only what must be is a fifth smaller than base64. Quotes are encoded, so the
    # result is safe inside an attribute.
    return Markup("data:image/svg+xml," + quote(svg, safe=" =:/;,()'.-"))


def _script_json(value: object) -> Markup:
    """JSON that no text inside it can break out of a script element."""
    return Markup(msgspec.json.encode(value).decode().replace("<", "\\u003c"))


def _resource(name: str) -> str:
    return files("rocreport.templates").joinpath(name).read_text("utf-8")
