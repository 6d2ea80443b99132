"""What runs of a story have reached, and how."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from math import inf
from typing import NamedTuple

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.explicit.stepper import Stepper, Stop
from storyrunner.analysis.proof.space import Choices, Trace
from storyrunner.core.steps import Offer

_KEPT_AT_A_NODE = 6
_WAYS_A_STEP = 8
"""Looking at so many ways of a menu is as much work as one step."""


class Over(Exception):
    """A target that the stepper watches has been met, or the work is spent."""


class Footprint(NamedTuple):
    """A stop that was reached, and how."""

    stop: Stop
    previous: "Footprint | None" = None
    choice: int = 0
    length: int = 0

    def trace(self) -> Trace:
        return Trace(self._choices, self.stop)

    def history(self) -> Iterator["Footprint"]:
        """Itself, and each before it back to the start."""
        step: Footprint | None = self
        while step:
            yield step
            step = step.previous

    def _choices(self) -> Choices:
        return [(earlier.stop[0], later.choice) for later, earlier in pairwise(self.history())][::-1]


class Tracker:
    """Takes steps, counts them as work, and remembers what they reach."""

    def __init__(self, stepper: Stepper, budget: Budget) -> None:
        self.stepper = stepper
        self.budget = budget
        self.origin = Footprint(stepper.start())
        self.footprints: dict[int, list[Footprint]] = {self.origin.stop[0]: [self.origin]}
        """A few for each node, of which the first is the nearest to the start."""
        self.offered: set[Offer] = set()
        """Those that have been seen open."""
        self.work = self._next_look = 0
        self._most_work = inf
        self.random = random.Random(0)
        self.obstacles = Counter[int]()
        """The variables, as bits, that searches have tried in vain to change."""
        self.pinned = Counter[int]()

    def spend(self, work: int) -> None:
        self.work += work
        if self.work >= self._next_look:
            self._next_look = self.work + 500
            self.budget.spend("looking for ways through the story")
            if self.work > self._most_work:
                raise Over

    @contextmanager
    def limited(self, work: int) -> Iterator[None]:
        """Meanwhile, to spend more than this raises Over."""
        self._most_work = self.work + work
        try:
            yield
        finally:
            self._most_work = inf

    def choices(self, stop: Stop, tidies: bool = True) -> Sequence[int]:
        choices = self.stepper.choices(*stop)
        if offers := self.stepper.cfg.nodes[stop[0]].offers:
            self.work += len(offers) // _WAYS_A_STEP
            self.offered.update([offers[choice] for choice in choices])
            return choices if tidies else [choice for choice in choices if not offers[choice].tidies]
        return choices

    def step(self, step: Footprint, choice: int) -> Footprint:
        self.spend(1)
        step = Footprint(self.stepper.take(*step.stop, choice), step, choice, step.length + 1)
        kept = self.footprints.setdefault(step.stop[0], [])
        if len(kept) < _KEPT_AT_A_NODE + self.pinned.get(step.stop[0], 0):
            kept.append(step)
        else:
            kept[-1 - int(self.random.random() * (_KEPT_AT_A_NODE - 1))] = step
        if step.length < kept[0].length:
            kept[0] = step
        return step

    def pin(self, step: Footprint) -> None:
        """Keep it among the footprints for good."""
        self.footprints[step.stop[0]].insert(1, step)
        self.pinned[step.stop[0]] += 1
