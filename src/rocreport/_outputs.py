"""Writing files so that a failure leaves every earlier one as it was."""

import os
import secrets
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from rocreport._errors import RocReportError

SUFFIXES = (".html", ".pdf", ".json")


def check_outputs(paths: Iterable[Path], figures: Path | None = None) -> None:
    """Refuse what can be seen to fail, before any work is done."""
    for path in paths:
        if path.suffix.lower() not in SUFFIXES:
            raise RocReportError(
                f"Cannot tell which format to write {path} in. End its name in .html, .pdf or .json."
            )
        _check_target(path)
        if not os.path.isdir(path.parent):  # noqa: PTH112 (Path.is_dir raises on some bad names)
            raise RocReportError(
                f"Cannot write {path}: there is no folder {path.parent}. Create it first."
            )
    if figures is not None and os.path.isfile(figures):  # noqa: PTH113
        raise RocReportError(f"--figures needs a folder, and {figures} is a file.")


def check_not_inputs(paths: Iterable[Path], inputs: Iterable[Path]) -> None:
    sources = [source for source in inputs if source.exists()]
    for path in paths:
        for source in sources:
            with suppress(OSError):
                if path.resolve().is_relative_to(source.resolve()) or path.samefile(source):
                    raise RocReportError(
                        f"Writing {path} would change the input {source.name}. Choose another output."
                    )


def write_all(contents: Mapping[Path, bytes]) -> None:
    """Write each file beside its target, and only then put them all in place."""
    staged: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            _check_target(path)
            target = path.resolve()
            target.parent.mkdir(parents=True, exist_ok=True)
            temporary = target.with_name(f".rocreport-{secrets.token_hex(6)}.tmp")
            staged[temporary] = target
            with temporary.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, temporary)
        for temporary, path in staged.items():
            temporary.replace(path)
    except OSError as error:
        raise RocReportError(
            f"Cannot write {path}: {error.strerror}. Free some space or choose another place; "
            "earlier files are as they were."
        ) from error
    finally:
        for temporary in staged:
            with suppress(OSError):
                temporary.unlink()


def _check_target(path: Path) -> None:
    try:
        if path.exists() and not path.is_file():
            raise RocReportError(
                f"Cannot write {path}: it is not a plain file. Choose another name."
            )
        if path.exists() and not os.access(path, os.W_OK):
            raise RocReportError(f"Cannot write {path}: it is read-only. Choose another name.")
    except OSError as error:
        raise RocReportError(f"Cannot write {path}: {error.strerror}.") from error
