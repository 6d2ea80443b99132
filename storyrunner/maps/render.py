"""Running Graphviz, always in a child process and under a time limit."""

import os
import shutil
import subprocess
import sys
import time

_BUNDLED = os.path.join(os.path.dirname(os.path.abspath(__file__)), "bundled_dot.py")
_LONGEST_WAIT = 86_400.0


class LayoutError(Exception):
    """Graphviz gave no picture. The message says why, in words that follow "the layout"."""


def render(source: str, format: str, seconds: float) -> bytes:
    """The installed `dot` goes first. The bundled one takes over if that is missing, crashes or lacks the format."""
    seconds = min(seconds, _LONGEST_WAIT)
    if seconds <= 0:
        raise LayoutError("ran out of time")
    deadline = time.monotonic() + seconds
    # -P keeps the script's folder off the module path.
    commands = [[sys.executable, "-P", _BUNDLED, format, str(seconds)]]
    if installed := shutil.which("dot"):
        commands.insert(0, [installed, f"-T{format}"])
    for command in commands:
        try:
            # `run` kills the child when time is up, and on Ctrl-C.
            done = subprocess.run(
                command, input=source.encode("utf-8"), capture_output=True, timeout=deadline - time.monotonic()
            )
        except subprocess.TimeoutExpired:
            raise LayoutError("ran out of time") from None
        except OSError as error:
            reason = str(error.strerror)
            continue
        if done.returncode == 0 and done.stdout:
            return done.stdout
        complaints = done.stderr.decode("utf-8", "replace").strip().splitlines()
        reason = complaints[-1] if complaints else f"status {done.returncode}"
    raise LayoutError(f"failed in Graphviz ({reason})")
