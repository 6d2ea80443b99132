"""The time and memory that an analysis may use."""

import threading
import time
from collections.abc import Callable
from math import inf

from storyrunner.support.memory import obtainable, resident

_GRACE = 0.2
"""The seconds that a job has to stop by itself."""
_GLANCE = 0.05


class OutOfBudget(Exception):
    """The time or the memory has run out, or the share of it that one method was given."""


class Budget:
    def __init__(self, seconds: float, megabytes: int = 2048, progress: Callable[[str], None] | None = None) -> None:
        self.seconds = seconds
        self.bytes = min(megabytes << 20, obtainable(megabytes << 21) // 2)
        """Each method works out from this how much it may hold. It is at most half of what the system will give."""
        self._progress = progress
        self._deadline = time.monotonic() + seconds

    @property
    def left(self) -> float:
        return self._deadline - time.monotonic()

    def share(self, part: float) -> "Budget":
        """That part of the time that is left, with all of the memory."""
        return Budget(self.left * part, self.bytes >> 20, self.spend)

    def set_aside(self, seconds: float) -> None:
        """For something that must be done afterwards."""
        self._deadline -= seconds

    def spend(self, doing: str) -> None:
        """Call this often. It shows progress, and raises OutOfBudget when the time is up."""
        if self.left <= 0:
            raise OutOfBudget
        if self._progress:
            self._progress(doing)

    def enforce(self, job: Callable[[], object], most_resident: float = inf) -> None:
        """Run the job, and cut it off wherever it is if it outlasts the time or the process outgrows so many bytes.

        It runs in a thread, since one operation on diagrams cannot be interrupted but can be left behind. Raises
        OutOfBudget or the job's own error. A job that is cut off does no more, but may leave a change half made.
        """
        errors: list[BaseException] = []

        def run() -> None:
            try:
                job()
            except BaseException as error:
                errors.append(error)

        thread = threading.Thread(target=run, daemon=True)
        try:
            thread.start()
        except RuntimeError:  # The system allows no more threads.
            run()
        try:
            while thread.is_alive():
                thread.join(_GLANCE)
                if thread.is_alive() and (self.left < -_GRACE or resident() > most_resident):
                    raise OutOfBudget
        finally:
            if thread.is_alive():
                _stop(thread)
        if errors:
            raise OutOfBudget if isinstance(errors[0], MemoryError) else errors.pop()


def _stop(thread: threading.Thread) -> None:
    """It gets SystemExit as soon as it next runs Python."""
    import ctypes

    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit))
    thread.join(_GLANCE)
