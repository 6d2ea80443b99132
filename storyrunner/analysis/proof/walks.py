"""Quick walks through a story. Whatever they reach needs no proof, and a search can stop where they have been."""

import random
from collections import Counter
from typing import NamedTuple

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.flow.points import Kind
from storyrunner.analysis.flow.stepper import Stepper, Stop
from storyrunner.analysis.proof.space import Trace

_KEPT_AT_A_POINT = 6
_ROUND = 2_000
_STEPS_A_SEARCH = 50
_RETRIES = 40


class Footprint(NamedTuple):
    """A stop that was reached, and how."""

    stop: Stop
    previous: "Footprint | None" = None
    choice: int = 0
    length: int = 0

    def trace(self) -> Trace:
        choices, step = [], self
        while step.previous:
            choices.append((step.previous.stop[0], step.choice))
            step = step.previous
        return Trace(choices[::-1], self.stop)


class Walker:
    def __init__(self, stepper: Stepper, budget: Budget) -> None:
        self.stepper = stepper
        self.budget = budget
        self.origin = Footprint(stepper.start())
        self.footprints: dict[int, list[Footprint]] = {self.origin.stop[0]: [self.origin]}
        """A few for each point, of which the first is the nearest to the start."""
        self.offered: set[tuple[int, int]] = set()
        """The point and the position of each move that has been seen open."""
        self._uses: Counter[tuple[int, int]] = Counter()
        self._random = random.Random(0)

    def wander(self) -> None:
        """Walk for as long as that keeps finding more than a search would in the same time."""
        longest = max(_ROUND // 4, len(self.stepper.flow.points) // 4)
        while True:
            known = self._known()
            steps = 0
            while steps < max(_ROUND, longest):
                steps += self.walk(self.origin, longest)
                self.budget.spend("walking through the story")
            if (self._known() - known) * _STEPS_A_SEARCH < steps:
                return

    def _known(self) -> int:
        return self.stepper.passed.count(1) + len(self.offered)

    def walk(self, step: Footprint, most: int) -> int:
        """Go on from a footprint, backing away from endings. Gives the number of steps taken."""
        stepper, points, uses, chance = self.stepper, self.stepper.flow.points, self._uses, self._random.random
        retries = 0
        for taken in range(1, most):
            point, values = step.stop
            choices = stepper.choices(point, values)
            if not choices:
                retries += 1
                if retries > _RETRIES:
                    return taken
                for _ in range(2 + int(chance() * retries * 2)):
                    step = step.previous or step
                continue
            if points[point].kind is Kind.WAIT:
                self.offered.update([(point, choice) for choice in choices])
            choice = choices[int(chance() * len(choices))]
            if len(choices) > 1:
                rival = choices[int(chance() * len(choices))]
                if uses[point, rival] < uses[point, choice]:
                    choice = rival
                uses[point, choice] += 1
            step = self.step(step, choice)
        return most

    def step(self, step: Footprint, choice: int) -> Footprint:
        step = Footprint(self.stepper.take(*step.stop, choice), step, choice, step.length + 1)
        kept = self.footprints.setdefault(step.stop[0], [])
        if len(kept) < _KEPT_AT_A_POINT:
            kept.append(step)
        else:
            kept[1 + int(self._random.random() * (_KEPT_AT_A_POINT - 1))] = step
        if step.length < kept[0].length:
            kept[0] = step
        return step
