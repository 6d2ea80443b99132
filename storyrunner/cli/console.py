"""Writing to the terminal, or to whatever stands in for it."""

import errno
import io
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TextIO

from storyrunner.findings.finding import Finding
from storyrunner.findings.text_format import format_finding
from storyrunner.support.problems import Problem
from storyrunner.support.words import printable

_ENABLE_VIRTUAL_TERMINAL_PROCESSING = 4

_output_closed = False


def prepare_streams() -> None:
    """Pipes and files are UTF-8 whatever the locale. No character crashes a terminal, and no byte the keyboard."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_chosen = stream is not sys.stdin and os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if is_chosen or stream.isatty() else "utf-8", errors="replace")


def write_utf8() -> None:
    """From now on, results are UTF-8 with plain line feeds, whatever the platform would choose."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def wants_colour(stream: TextIO | None) -> bool:
    if not is_terminal(stream) or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return _obeys_colour_codes(stream)


@cache
def _obeys_colour_codes(stream: TextIO) -> bool:
    """A Windows console prints them as they stand until it is asked not to, and an old one cannot be asked."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        is_console = kernel.GetConsoleMode(handle, ctypes.byref(mode))
        return bool(is_console and kernel.SetConsoleMode(handle, mode.value | _ENABLE_VIRTUAL_TERMINAL_PROCESSING))
    return True


def out(text: str = "", end: str = "\n") -> None:
    """Write text that is already safe. When the reader of a pipe has gone, the rest is dropped quietly."""
    global _output_closed
    if sys.stdout is None:
        _output_closed = True
        return
    try:
        sys.stdout.write(text + end)
        sys.stdout.flush()
    except OSError as error:
        # Otherwise Python tries again to flush on its way out, and complains.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        _output_closed = True
        # Windows calls a closed pipe an invalid argument.
        if not isinstance(error, BrokenPipeError) and error.errno != errno.EINVAL:
            raise Problem(f"The output cannot be written: {error.strerror}.", "Check where it is sent.") from None


def output_is_closed() -> bool:
    return _output_closed


def err(text: str = "", end: str = "\n") -> None:
    """Write text that is already safe to standard error."""
    try:
        if sys.stderr is not None:
            sys.stderr.write(text + end)
            sys.stderr.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


def report_problem(problem: Problem) -> None:
    err(printable(f"error: {problem.message}" + (f"\n  help: {problem.help}" if problem.help else "")))


def report_findings(findings: list[Finding]) -> None:
    """On standard error, for commands whose result is something else."""
    for finding in findings:
        err(format_finding(finding, wants_colour(sys.stderr)) + "\n")


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """Gives a function that shows what a long job is doing. Only a terminal sees it, and only after a second."""
    due = time.monotonic() + 1
    shown, is_watched = 0, is_terminal(sys.stderr)

    def show(doing: str) -> None:
        nonlocal due, shown
        if is_watched and time.monotonic() >= due:
            from shutil import get_terminal_size

            due = time.monotonic() + 0.2
            line = printable(doing).replace("\n", " ")[: get_terminal_size().columns - 1]
            err(f"\r{line:<{shown}}", end="")
            shown = len(line)

    try:
        yield show
    finally:
        if shown:
            err(f"\r{'':<{shown}}\r", end="")
