"""The PDF: tagged PDF/A-3, with the record attached."""

import contextlib
import hashlib
import io
import platform
import sys
from collections.abc import Callable
from datetime import datetime
from functools import partial
from types import ModuleType
from typing import Any

from rocreport._errors import RocReportError
from rocreport._fonts import all_faces

_INSTALL = {
    "darwin": "brew install pango",
    "win32": "pacman -S mingw-w64-x86_64-pango (in an MSYS2 shell)",
    "debian": "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0",
    "fedora": "sudo dnf install pango",
    "suse": "sudo zypper install pango",
    "arch": "sudo pacman -S pango",
    "alpine": "apk add pango font-dejavu",
}


class PangoMissingError(RocReportError):
    """WeasyPrint's system library is not installed. Every other output still works."""


def pdf_of(html: Callable[[], str], name: str, record_json: bytes, time: str) -> bytes:
    """Lay out the HTML page as a PDF, with the record attached under `name`.

    The page is asked for last, so that its figures can be drawn while WeasyPrint loads.
    """
    weasyprint = _import_weasyprint()
    fonts = _font_configuration(weasyprint)
    made = datetime.fromisoformat(time)
    about = {"name": name, "description": "The record: every number in this report"}
    attachment = weasyprint.Attachment(
        file_obj=io.BytesIO(record_json), relationship="Data", created=made, modified=made, **about
    )
    page = weasyprint.HTML(
        string=html(), url_fetcher=weasyprint.URLFetcher(allowed_protocols=["data"])
    )
    options = {
        "pdf_variant": "pdf/a-3a",
        "attachments": [attachment],
        "pdf_identifier": hashlib.sha256(record_json).hexdigest()[:32].encode(),
    }
    pdf: bytes = page.write_pdf(font_config=fonts, **options)
    return pdf


def _font_configuration(weasyprint: ModuleType) -> Any:
    """Return the machine's fonts with ours added. These rules may read files; the page may not."""
    fonts = weasyprint.text.fonts.FontConfiguration()
    weasyprint.CSS(
        string="".join(face.css(face.path.as_uri()) for face in all_faces()),
        font_config=fonts,
        url_fetcher=weasyprint.URLFetcher(allowed_protocols=["file"]),
    )
    return fonts


def _import_weasyprint() -> ModuleType:
    """Import WeasyPrint, or say how to install the system library that it needs."""
    try:
        import weasyprint
    except OSError as error:
        raise PangoMissingError(
            f"A PDF needs the Pango library, which is not installed. Install it with: {_install()}"
        ) from error
    from fontTools.ttLib import TTFont

    # WeasyPrint rewrites a colour or variable font, and fontTools would put the time of day in it.
    weasyprint.pdf.fonts.TTFont = partial(TTFont, recalcTimestamp=False)
    module: ModuleType = weasyprint
    return module


def _install() -> str:
    """Return the command that installs Pango on this system."""
    systems = [sys.platform]
    with contextlib.suppress(OSError):
        release = platform.freedesktop_os_release()
        systems += [release["ID"], *release.get("ID_LIKE", "").split()]
    known = (_INSTALL[system] for system in systems if system in _INSTALL)
    return next(known, "your system's package manager (the package is usually called pango)")
