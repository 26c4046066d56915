"""Drawing a page's figures on a second core, for the command line.

The second process imports matplotlib while the first reads and evaluates. It then draws while the
first prepares the pages. Both run the same code on the same record, so the bytes are the same.
"""

import atexit
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NoReturn

from rocreport._document.figures.panel import Frame
from rocreport._document.figures.plot import Plot
from rocreport._text.run import Run

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

    from rocreport._document.figures.catalogue import Figures

_waiting: ContextVar["Connection | None"] = ContextVar("waiting", default=None)


@contextmanager
def second_process() -> Iterator[None]:
    """Have a process ready for the next call of `figures_for`. Enter this before any thread starts.

    It is a fork, which costs no time and shares our memory, but is safe only on Linux.
    """
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:
        yield
        return
    from multiprocessing.connection import Pipe

    ours, theirs = Pipe()
    if (child := os.fork()) == 0:
        ours.close()
        _serve(theirs)
    theirs.close()
    _waiting.set(ours)
    try:
        yield
    finally:
        _waiting.set(None)
        ours.close()
        os.waitpid(child, 0)


def figures_for(run: Run) -> "Figures":
    """Return the run's figures. If a second process is waiting, it starts to draw them now."""
    if pipe := _waiting.get():
        _waiting.set(None)
        with suppress(OSError):
            pipe.send((run.record, run.options))
    from rocreport._document.figures.catalogue import figures_of

    figures = figures_of(run)
    if pipe is None:
        return figures
    return {name: replace(p, fetch=partial(_fetch, pipe, name)) for name, p in figures.items()}


def _fetch(pipe: "Connection", name: str) -> list[str] | None:
    """Return a figure's images, or None if the second process has ended.

    The figure is then drawn here, which also raises any error that ended that process.
    """
    try:
        pipe.send(name)
        images: list[str] = pipe.recv()
    except (EOFError, OSError):
        return None
    return images


def _serve(pipe: "Connection") -> NoReturn:
    """Draw until the pipe closes, an error comes or a signal does. Then exit without a word."""
    try:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
        from rocreport._document.figures.catalogue import figures_of

        # A first figure loads matplotlib and the fonts, while the record is still being made.
        _ = Plot("", "", [lambda axes: Frame("Title", "Label")]).images
        run = Run(*pipe.recv())
        figures = figures_of(run)
        # A full report shows nearly every figure, so they are drawn before they are asked for.
        ahead = [] if run.options.brief else list(figures.values())
        while True:
            if ahead and not pipe.poll():
                _ = ahead.pop(0).images
            else:
                pipe.send(figures[pipe.recv()].images)
    finally:
        # With no cache folder to write in, matplotlib makes one, and removes it at exit.
        atexit._run_exitfuncs()
        os._exit(0)
