"""A user's template folder: its blocks, its stylesheet and its images."""

import base64
import mimetypes
from pathlib import Path

import jinja2

from rocreport._errors import RocReportError

_PAGE, _STYLESHEET = "report.html", "style.css"


class HouseStyle(jinja2.BaseLoader):
    """Reads files in one folder and, links included, nowhere else."""

    def __init__(self, folder: str):
        self.name = folder
        self._root = Path(folder).resolve()
        if not any((self._root / file).is_file() for file in (_PAGE, _STYLESHEET)):
            raise RocReportError(
                f"--templates needs a folder that holds {_PAGE} or {_STYLESHEET}, and {folder} "
                "is not one."
            )

    @property
    def stylesheet(self) -> str | None:
        return _STYLESHEET if (self._root / _STYLESHEET).is_file() else None

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, str, None]:
        if not (self._root / template).is_file():
            raise jinja2.TemplateNotFound(template)
        return self._read(template).decode("utf-8-sig"), template, None

    def asset(self, name: str) -> str:
        """A file of the folder as a data URI, so that the report stays one file."""
        kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
        return f"data:{kind};base64,{base64.b64encode(self._read(name)).decode()}"

    def _read(self, name: str) -> bytes:
        path = (self._root / name).resolve()
        if not path.is_relative_to(self._root) or not path.is_file():
            raise RocReportError(f"A template asks for {name!r}, which is no file in {self.name}.")
        return path.read_bytes()
