"""Drawing a page's figures on a second core, for the command line.

The second process imports matplotlib while the first reads and evaluates. It then draws while the
first prepares the pages. Both run the same code on the same record, so the bytes are the same.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NoReturn

from rocreport._document.figures.catalogue import SELDOM_IN_A_PAGE, Figures, figures_of
from rocreport._document.figures.panel import Frame
from rocreport._document.figures.plot import Plot
from rocreport._fork import can_fork, forked
from rocreport._text.run import Run

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

#: The pipe to the second process: while it waits for a run, and while it draws that run's figures.
_waiting: ContextVar["Connection | None"] = ContextVar("waiting", default=None)
_drawing: ContextVar["Connection | None"] = ContextVar("drawing", default=None)


@contextmanager
def second_process() -> Iterator[None]:
    """Have a process ready for the next call of `figures_for`. Enter before any thread starts."""
    with forked(_serve) if can_fork() else nullcontext() as pipe:
        _waiting.set(pipe)
        try:
            yield
        finally:
            _waiting.set(None)


def figures_for(run: Run) -> Figures:
    """Return the run's figures. If a second process is waiting, it starts to draw them now."""
    if pipe := _waiting.get():
        _waiting.set(None)
        _drawing.set(pipe)
        with suppress(OSError):
            pipe.send((run.record, run.options))
    figures = figures_of(run)
    if pipe is None:
        return figures
    return {name: replace(p, fetch=partial(_fetch, pipe, name)) for name, p in figures.items()}


def dismiss() -> None:
    """Let the second process end, so that its memory is free before a PDF is laid out."""
    if pipe := _drawing.get():
        pipe.close()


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
    """Take a run, and then answer each figure's name with its images."""
    # A first figure loads matplotlib and the fonts, while the record is still being made.
    _ = Plot("", "", [lambda axes: Frame("Title", "Label")]).images
    # What is loaded by now lives to the end, but each finished figure is garbage.
    gc.freeze()
    gc.enable()
    run = Run(*pipe.recv())
    figures = figures_of(run)
    # A full report shows nearly every figure, so they are drawn before they are asked for.
    for name, plot in () if run.options.brief else figures.items():
        if not pipe.poll() and name not in SELDOM_IN_A_PAGE:
            _ = plot.images
    while True:
        pipe.send(figures[pipe.recv()].images)
