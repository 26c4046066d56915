"""A spinner on the terminal that names the current step, once the work has taken a second."""

import logging
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from rocreport._errors import visible

_DELAY = 1.0


class _Spinner(logging.Handler):
    step = "Starting"

    def __init__(self) -> None:
        super().__init__()
        self.finished = threading.Event()

    def emit(self, record: logging.LogRecord) -> None:
        self.step = visible(record.getMessage())

    def spin(self) -> None:
        if self.finished.wait(_DELAY):
            return
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status(Text(self.step)) as status:
            while not self.finished.wait(0.1):
                status.update(Text(self.step))


@contextmanager
def progress(quiet: bool = False) -> Iterator[None]:
    """Show the steps that the package logs, if standard error is a terminal."""
    if quiet or not sys.stderr.isatty():
        yield
        return
    log, spinner = logging.getLogger("rocreport"), _Spinner()
    thread = threading.Thread(target=spinner.spin, daemon=True)
    level = log.level
    log.setLevel(logging.INFO)
    log.addHandler(spinner)
    thread.start()
    try:
        yield
    finally:
        spinner.finished.set()
        thread.join()
        log.removeHandler(spinner)
        log.setLevel(level)
