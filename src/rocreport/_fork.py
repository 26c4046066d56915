"""A forked helper process that prints no error, and never outlives the command line's own."""

import atexit
import io
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, NoReturn

from rocreport._process import STOPS

if TYPE_CHECKING:
    from multiprocessing.connection import Connection


def can_fork() -> bool:
    """Whether a fork has a core to run on, and is safe, which it is only on Linux."""
    # With standard error closed, the pipe could get its number, and with it libraries' warnings.
    has_stderr = sys.__stderr__ is not None
    return sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1 and has_stderr


@contextmanager
def forked(work: Callable[["Connection"], object]) -> Iterator["Connection"]:
    """Run `work` in a fork until the block ends. Each side gets one end of a pipe.

    If the work fails, or the system refuses a process, our end finds the pipe closed. Enter this
    before any thread starts.
    """
    from multiprocessing.connection import Pipe

    (ours, theirs), child = Pipe(), None
    # Signals wait until each process is ready for them.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, STOPS)
    with suppress(OSError), theirs:
        if (child := os.fork()) == 0:
            ours.close()
            _work_and_exit(work, theirs)
    try:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        yield ours
    finally:
        ours.close()
        # A caller that ignores SIGCHLD passes that on, and leaves no ended process to find.
        with suppress(ChildProcessError, ProcessLookupError):
            if child:
                os.kill(child, signal.SIGTERM)
                os.waitpid(child, 0)


def _work_and_exit(work: Callable[["Connection"], object], pipe: "Connection") -> NoReturn:
    """However the work ends, this never returns to its caller, whose job the parent does."""
    try:
        try:
            for number in STOPS:
                signal.signal(number, _stop)
            signal.pthread_sigmask(signal.SIG_UNBLOCK, STOPS)
            work(pipe)
        finally:
            _hush()
    finally:
        # With no cache folder to write in, matplotlib makes one, and removes it at exit.
        atexit._run_exitfuncs()
        os._exit(0)


def _stop(*_: object) -> NoReturn:
    """Unwind instead of dying at once, so that a library can remove its lock files."""
    _hush()
    raise KeyboardInterrupt


def _hush() -> None:
    """Ignore further signals, and drop what an interrupted library may print."""
    sys.stderr = io.StringIO()
    for number in STOPS:
        signal.signal(number, signal.SIG_IGN)
