"""The time and memory that an analysis may use."""

import time
from collections.abc import Callable

from storyrunner.support.memory import obtainable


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

    def spend(self, doing: str) -> None:
        """Call this often. It shows progress, and raises OutOfBudget when the time is up."""
        if self.left <= 0:
            raise OutOfBudget
        if self._progress:
            self._progress(doing)
