"""Writing files so that a failure leaves every earlier one as it was."""

# The checks use os.path, which answers False for a bad name where pathlib raises.
# ruff: noqa: PTH110, PTH112, PTH113

import errno
import os
import secrets
import shutil
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path, PurePath, PureWindowsPath

from rocreport._errors import Opt, RocReportError

SUFFIXES = (".html", ".pdf", ".json", ".docx", ".xlsx", ".md")


def check_outputs(paths: Iterable[Path], figures: Path | None = None) -> None:
    """Refuse what can be seen to fail, before any work is done."""
    for path in paths:
        if path.suffix.lower() not in SUFFIXES:
            fix = f"End its name in {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}."
            raise RocReportError(f"Cannot tell which format to write {path} in. {fix}")
        _check_target(path)
        if not os.path.isdir(path.parent):
            raise RocReportError(
                f"Cannot write {path}: there is no folder {path.parent}. Create it first."
            )
    if figures is not None and os.path.exists(figures) and not os.path.isdir(figures):
        raise RocReportError(Opt("figures"), f" needs a folder, and {figures} is a file.")


def has_pages(paths: Iterable[str | Path]) -> bool:
    return any(Path(path).suffix.lower() in (".pdf", ".docx") for path in paths)


def check_not_inputs(paths: Iterable[Path], inputs: Collection[PurePath]) -> None:
    """Refuse an output that is an input under any name, or that lies in an input folder."""
    for path in paths:
        for source in inputs:
            if _would_change(path, source):
                harm = f"Writing {path} would change the input {source.name}."
                raise RocReportError(f"{harm} Choose another output.")


def _would_change(path: Path, source: PurePath) -> bool:
    with suppress(OSError, ValueError):
        if isinstance(source, Path):
            return _real(path).is_relative_to(_real(source)) or path.samefile(source)
        # A record's path on a server is only compared as text.
        return any(PureWindowsPath(str(p)).is_relative_to(source) for p in (path, _real(path)))
    return False


def write_all(contents: Mapping[Path, bytes]) -> None:
    """Write each file beside its target, and only then put them all in place."""
    staged: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            _check_target(path)
            target = _real(path)
            target.parent.mkdir(parents=True, exist_ok=True)
            temporary = target.with_name(f".rocreport-{secrets.token_hex(6)}.tmp")
            staged[temporary] = target
            with temporary.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, temporary)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        for temporary, path in staged.items():
            temporary.replace(path)
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        fix = "Free some space or choose" if full else "Choose"
        raise RocReportError(
            f"Cannot write {path}: {error.strerror}. {fix} another place; no partial file was left."
        ) from error
    finally:
        for temporary in staged:
            with suppress(OSError):
                temporary.unlink()


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _check_target(path: Path) -> None:
    try:
        path.stat()
    except FileNotFoundError:
        return
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise RocReportError(f"Cannot write {path}: {cause}. Choose another name.") from error
    if not os.path.isfile(path):
        raise RocReportError(f"Cannot write {path}: it is not a plain file. Choose another name.")
    if not os.access(path, os.W_OK):
        raise RocReportError(f"Cannot write {path}: it is read-only. Choose another name.")
