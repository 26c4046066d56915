"""The command line's process: its signals, its standard streams and its exit codes.

This is imported before Ctrl-C can be caught, so it imports only what loads at once.
"""

import errno
import io
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

BAD_INPUT, FAILED, INTERRUPTED = 2, 3, 130
#: The signals that end a run. Windows has no SIGHUP.
STOPS = tuple(n for n in signal.Signals if n.name in ("SIGINT", "SIGTERM", "SIGHUP"))


@contextmanager
def interruptible() -> Iterator[None]:
    """Turn Ctrl-C, a cancelled pipeline or a closed terminal into a line and an exit code.

    A library that is interrupted may raise an error of its own, such as an ImportError. So after
    a signal, any error counts as the interruption.
    """
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    # A background job starts with Ctrl-C ignored, and nohup ignores SIGHUP. They must stay so.
    numbers = [n for n in STOPS if signal.getsignal(n) != signal.SIG_IGN]
    try:
        for number in numbers:
            signal.signal(number, stop)
        yield
    except (KeyboardInterrupt, Exception) as error:
        if not (received or isinstance(error, KeyboardInterrupt)):
            raise
        exit_interrupted()
    finally:
        # While Python shuts down, a KeyboardInterrupt would only print a traceback.
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


def exit_interrupted() -> None:
    _say("Interrupted. No partial file was left.")
    sys.exit(INTERRUPTED)


@contextmanager
def guarded_streams() -> Iterator[None]:
    """Let the command finish if standard output or error is full or closed.

    Lost output then gives a line and exit code 2, unless the command has failed already.
    """
    # A closed standard input is read as an empty one.
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())
    output = _Outlet(sys.stdout)
    with redirect_stdout(output.as_text()), redirect_stderr(_Outlet(sys.stderr).as_text()):
        try:
            yield
        except SystemExit as stop:
            sys.stdout.flush()
            if output.failure is None:
                raise
            _say(
                f"Error: Cannot write to standard output: {output.failure}. The command ran to "
                "its end, but what it printed is lost. Send that somewhere else."
            )
            sys.exit(stop.code or BAD_INPUT)


class _Outlet(io.RawIOBase):
    """Passes bytes on to a standard stream. If that fails, it keeps the cause and drops them."""

    def __init__(self, stream: object):
        self.failure: str | None = None
        # Python gives None for a stream that was closed before it started.
        self._stream = stream if isinstance(stream, io.TextIOWrapper) else None

    def as_text(self) -> io.TextIOWrapper:
        """Return a stream that writes as the terminal does, or else UTF-8.

        For a file or a pipe Windows would take its ANSI code page, which has no ≥.
        """
        encoding = self._stream.encoding if self._stream and self.isatty() else "utf-8"
        buffer = io.BufferedWriter(self)
        return io.TextIOWrapper(buffer, encoding, "backslashreplace", line_buffering=True)

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._stream is not None and self._stream.isatty()

    def fileno(self) -> int:
        return self._stream.fileno() if self._stream else super().fileno()

    def write(self, data: "ReadableBuffer") -> int | None:
        try:
            if self._stream is None:
                raise OSError(errno.EBADF, "it is closed")
            # Bytes left in the stream's own buffer would fail again when Python exits.
            buffer = self._stream.buffer
            raw = buffer.raw if isinstance(buffer, io.BufferedWriter) else buffer
            written: int | None = raw.write(data)
        except OSError as error:
            self.failure = error.strerror or str(error)
            return memoryview(data).nbytes
        return written


def _say(line: str) -> None:
    if sys.stderr is not None:
        with suppress(OSError):
            print(line, file=sys.stderr, flush=True)
