"""Outside programs that some tests need. Without one a test is skipped, or with CI set it fails."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

BUILD = Path(__file__).parent.parent / "build"


def chromium():
    return _needed(shutil.which("chromium"), "chromium is not on PATH")


def firefox():
    """The browser and its driver."""
    paths = [BUILD / "firefox/bin" / name for name in ("FirefoxApp/firefox", "geckodriver")]
    return _needed(
        paths[1].exists() and [*map(str, paths)], "Firefox is missing: run make checkers"
    )


def pyspark():
    """The folder that holds it."""
    _needed(shutil.which("java"), "java is not on PATH")
    return _needed((BUILD / "spark").exists() and str(BUILD / "spark"), "run make checkers")


def axe():
    path = BUILD / "node_modules/axe-core/axe.min.js"
    return _needed(path.exists() and path, "axe-core is missing: run make checkers")


def verapdf(*arguments):
    path = BUILD / "verapdf/bin/verapdf"
    _needed(path.exists(), "veraPDF is missing: run make checkers")
    environment = os.environ | {
        "PATH": f"{path.parent}{os.pathsep}{os.environ['PATH']}",  # its Java lies beside it
        "JAVA_OPTS": "-XX:TieredStopAtLevel=1",  # starts sooner
    }
    return subprocess.run([path, *arguments], capture_output=True, text=True, env=environment)


def pdftotext(path):
    program = _needed(shutil.which("pdftotext"), "poppler's pdftotext is not on PATH")
    return subprocess.check_output([program, "-enc", "UTF-8", path, "-"]).decode()


def font_files(pattern, name):
    """The installed fonts that match a fontconfig pattern."""
    program = _needed(shutil.which("fc-list"), "fontconfig's fc-list is not on PATH")
    files = subprocess.check_output([program, "--format=%{file}\n", pattern], text=True)
    return _needed(files.splitlines(), f"no {name} font is installed")


def _needed(found, reason):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return found
