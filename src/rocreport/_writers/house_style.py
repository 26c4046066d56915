"""A user's template folder: its blocks, its stylesheet and its images."""

import base64
import mimetypes
import os
import re
import traceback
from pathlib import Path

import jinja2

from rocreport._errors import Opt, RocReportError

BASE = "rocreport/report.html"
_PAGE, _STYLESHEET = "report.html", "style.css"
_LOADING_ATTRIBUTES = ("src", "srcset", "href", "xlink:href", "data", "poster", "background")
_CSS_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
_CSS_ADDRESS = re.compile(
    r"""(?:url\(|@import\s*(?=["']))\s*(?:"([^"]*)"|'([^']*)'|([^)\s]*))""", re.IGNORECASE
)


class HouseStyle(jinja2.BaseLoader):
    """Reads files in one folder and, links included, nowhere else."""

    def __init__(self, folder: str):
        self._name = folder
        self._root = Path(os.path.realpath(folder))
        self._templates: set[str] = set()
        #: What no output may replace. A page written as report.html would become the template.
        self.files = {self._root / _PAGE}
        self.stylesheet = _STYLESHEET if self._has(_STYLESHEET) else None
        if not (self.stylesheet or self._has(_PAGE)):
            raise RocReportError(
                Opt("templates"),
                f" needs a folder that holds {_PAGE} or {_STYLESHEET}, and {folder} is not one.",
            )

    def render(self, environment: jinja2.Environment, context: dict[str, object]) -> str:
        """The page in this style. `environment` must have this object among its loaders."""
        own = {"asset": self._asset, "custom_stylesheet": self.stylesheet}
        try:
            page = environment.select_template([_PAGE, BASE]).render(context | own)
            _check_loads_nothing(page)
        except RocReportError:
            raise
        except Exception as error:  # a template is a program, and can raise anything
            frames = traceback.extract_tb(error.__traceback__)
            places = [f" ({f.filename}, line {f.lineno})" for f in frames if self._is_template(f)]
            raise RocReportError(
                f"The templates in {self._name} failed{''.join(places[-1:])}: "
                f"{type(error).__name__}: {error}"
            ) from error
        return page

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, str, None]:
        if not self._has(template):
            raise jinja2.TemplateNotFound(template)
        self._templates.add(template)
        source = self._read(template).decode("utf-8-sig")
        if template == _PAGE and not re.search(rf"""{{%-?\s*extends\s+["']{BASE}["']""", source):
            raise RocReportError(
                f'{_PAGE} in {self._name} must begin with {{% extends "{BASE}" %}}, or the report '
                "would lose its sections and its record."
            )
        return source, template, None

    def _is_template(self, frame: traceback.FrameSummary) -> bool:
        return frame.filename in self._templates

    def _asset(self, name: str) -> str:
        """A file of the folder as a data URI, so that the report stays one file."""
        kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
        return f"data:{kind};base64,{base64.b64encode(self._read(name)).decode()}"

    def _has(self, name: str) -> bool:
        return os.path.isfile(self._root / name)  # noqa: PTH113 (Path.is_file can raise)

    def _read(self, name: str) -> bytes:
        path = (self._root / name).resolve()
        if not (path.is_relative_to(self._root) and self._has(name)):
            raise RocReportError(f"A template asks for {name!r}, which is no file in {self._name}.")
        self.files.add(path)
        return path.read_bytes()


def _check_loads_nothing(page: str) -> None:
    """Refuse a page that names something to load, which would leave a hole in the report.

    This only gives the message. The page's security policy and the PDF's fetcher do the blocking.
    """
    import lxml.html

    # Without huge_tree, lxml silently stops at a text or an embedded image of over 10 MB.
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    root = lxml.html.document_fromstring(page.encode(errors="replace"), parser)
    # Unlike root.iter(), this also finds elements that follow a stray </html>.
    for element in root.xpath("//*"):
        for name, value in element.items():
            if name == "style":
                _check_css(value)
            elif name in _LOADING_ATTRIBUTES and element.tag != "a":
                _check_address(value)
        if element.tag == "style":
            _check_css(element.text or "")


def _check_css(css: str) -> None:
    for spellings in _CSS_ADDRESS.findall(_CSS_COMMENT.sub("", css)):
        _check_address("".join(spellings))


def _check_address(address: str) -> None:
    if not address.strip().startswith(("data:", "#")):
        raise RocReportError(
            f"A template loads {address[:80]!r}, but a report is one file and loads nothing. "
            "Put the file in the template folder and write {{ asset('logo.svg') }}."
        )
