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
from rocreport._writers.foreign import is_foreign

SUFFIXES = (".html", ".pdf", ".json", ".docx", ".xlsx", ".md")


def check_outputs(paths: Iterable[Path], figures: Path | None = None) -> None:
    """Refuse what can be seen to fail, before any work is done."""
    for path in paths:
        if path.suffix.lower() not in SUFFIXES:
            fix = f"End its name in {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}."
            raise RocReportError(f"Cannot tell which format to write {path} in. {fix}")
        _check_target(path)
        if is_foreign(path):
            raise RocReportError(
                f"Writing {path} would replace a file that rocreport did not write, and that may "
                "hold your predictions. Choose another output, or remove that file first."
            )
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


def check_not_outputs(figures: Iterable[Path], outputs: Collection[Path]) -> None:
    """Refuse a figure whose file is also an output, such as overview.pdf."""
    for figure in figures:
        for output in outputs:
            if _would_change(figure, output):
                raise RocReportError(
                    f"A figure would replace the output {output}. Choose another output, or "
                    "another folder for ",
                    Opt("figures"),
                    ".",
                )


def _would_change(path: Path, source: PurePath) -> bool:
    with suppress(OSError, ValueError):
        if isinstance(source, Path):
            return _real(path).is_relative_to(_real(source)) or path.samefile(source)
        # A record's path on a server is only compared as text.
        return any(PureWindowsPath(str(p)).is_relative_to(source) for p in (path, _real(path)))
    return False


def write_all(contents: Mapping[Path, bytes]) -> None:
    """Write all the files or none.

    Each is written beside its target, with a copy of the file that it replaces. If one cannot be
    put in place, as when Word on Windows has it open, the copies undo the others.
    """
    staged: dict[Path, _Replacement] = {}
    try:
        for path, content in contents.items():
            _check_target(path)
            staged[path] = _Replacement(_real(path))
            staged[path].write(content)
        for path in staged:
            staged[path].keep_a_copy()
        for path in staged:
            staged[path].put_in_place()
    except BaseException as error:
        stuck = [each for each in staged.values() if not each.undo()]
        if isinstance(error, OSError):
            raise RocReportError(_failure(path, error, stuck)) from error
        raise
    for each in staged.values():
        each.clean_up()


class _Replacement:
    """One target, with its new content and its old in scratch files beside it."""

    def __init__(self, target: Path):
        stem = f".rocreport-{secrets.token_hex(6)}"
        self.target, self._is_begun, self._is_new = target, False, not target.exists()
        self._new, self._old = target.with_name(f"{stem}.tmp"), target.with_name(f"{stem}.old")

    def write(self, content: bytes) -> None:
        self.target.parent.mkdir(parents=True, exist_ok=True)
        self._write(self._new, content)

    def keep_a_copy(self) -> None:
        if not self._is_new:
            self._write(self._old, self.target.read_bytes())
            shutil.copystat(self.target, self._old)

    def put_in_place(self) -> None:
        self._is_begun = True
        self._new.replace(self.target)

    def undo(self) -> bool:
        """Leave the target as it was, and return whether that worked. If not, the copy is kept."""
        try:
            # Ctrl-C can come just before or after the renaming, so only the files can tell.
            if self._is_begun and not self._new.exists():
                if self._is_new:
                    self.target.unlink(missing_ok=True)
                else:
                    self._old.replace(self.target)
        except OSError:
            return False
        self.clean_up()
        return True

    def clean_up(self) -> None:
        for scratch in (self._new, self._old):
            with suppress(OSError):
                scratch.unlink()

    def what_is_left(self) -> str:
        copy = "" if self._is_new else f", and its old content is in {self._old.name} beside it"
        return f"{self.target} was already written{copy}."

    def _write(self, scratch: Path, content: bytes) -> None:
        with scratch.open("xb") as file:
            if not self._is_new:
                shutil.copymode(self.target, scratch)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())


def _failure(path: Path, error: OSError, stuck: Iterable[_Replacement]) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        fix = "Free some space or choose another place."
    elif isinstance(error, PermissionError):
        fix = "Close any program that has it open, or choose another place."
    else:
        fix = "Choose another place."
    left = " ".join(each.what_is_left() for each in stuck) or "No file was changed."
    return f"Cannot write {path}: {error.strerror}. {fix} {left}"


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
