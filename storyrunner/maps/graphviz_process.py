"""Running Graphviz, always in a child process and under a time limit."""

import os
import shutil
import subprocess
import sys
import time
from importlib.util import find_spec
from tempfile import TemporaryFile

_BUNDLED = os.path.join(os.path.dirname(os.path.abspath(__file__)), "bundled_dot.py")
_LONGEST_WAIT = 86_400.0

HOW_TO_INSTALL = (
    "Install it from https://graphviz.org/download/ or with your package manager, and put `dot` on the PATH."
)


class NoGraphviz(Exception):
    """There is neither a `dot` nor a pygraphviz, which is not built for every system."""


class LayoutError(Exception):
    """Graphviz gave no picture. The message says why, in words that follow "the layout"."""


def render(source: str, format: str, seconds: float) -> bytes:
    """The installed `dot` goes first. The bundled one takes over if that is missing, crashes or lacks the format."""
    seconds = min(seconds, _LONGEST_WAIT)
    if seconds <= 0:
        raise LayoutError("ran out of time")
    deadline = time.monotonic() + seconds
    # -P keeps the script's folder off the module path.
    commands = [[sys.executable, "-P", _BUNDLED, format, str(seconds)]] if find_spec("pygraphviz") else []
    if installed := shutil.which("dot"):
        commands.insert(0, [installed, f"-T{format}"])
    if not commands:
        raise NoGraphviz(f"A map in {format.upper()} needs the program Graphviz, which is not installed.")
    for command in commands:
        try:
            status, output, errors = _run(command, source.encode("utf-8"), deadline - time.monotonic())
        except subprocess.TimeoutExpired:
            raise LayoutError("ran out of time") from None
        except OSError as error:
            reason = str(error.strerror)
            continue
        if status == 0 and output:
            return output
        complaints = errors.decode("utf-8", "replace").strip().splitlines()
        reason = complaints[-1] if complaints else f"status {status}"
    raise LayoutError(f"failed in Graphviz ({reason})")


def _run(command: list[str], source: bytes, seconds: float) -> tuple[int, bytes, bytes]:
    # Files, not pipes: Windows waits past any time limit for a pipe that a child of the child still holds open.
    with TemporaryFile() as given, TemporaryFile() as output, TemporaryFile() as errors:
        given.write(source)
        given.seek(0)
        child = subprocess.Popen(command, stdin=given, stdout=output, stderr=errors)
        try:
            status = child.wait(seconds)
        finally:
            # Whether time is up or the user pressed Ctrl-C, no layout is left running.
            child.kill()
            child.wait()
        output.seek(0)
        errors.seek(0)
        return status, output.read(), errors.read()
