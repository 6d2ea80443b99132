"""Proof by listing every situation. It is quickest for a small story, and its witnesses are the shortest."""

from collections.abc import Callable
from functools import partial
from math import inf

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.explicit.stepper import Stepper, Stop
from storyrunner.analysis.proof.space import Choices, Trace

_BYTES_A_STOP = 500
_BYTES_A_LINK = 30
_WAIT, _END = Kind.WAIT, Kind.END
_NEAR = 10_000


class ExplicitSearch:
    """Stops are numbered in the order of the fewest moves that reach them. It can be grown a bit at a time."""

    def __init__(self, stepper: Stepper, budget: Budget) -> None:
        self.stepper = stepper
        self.budget = budget
        self.stops: list[Stop] = [stepper.start()]
        self.situations = 0
        self.is_whole = self.is_full = False
        self.numbers = {self.stops[0]: 0}
        self._parents = [0]
        self.after: list[list[int]] = [[]]
        self.entering: dict[int, list[int]] = {}
        """Those of a stop's links that enter a state."""
        self._links = self.work = 0
        self._settled = 0
        """The stops before this have been looked at: expanded, or queued to move on from."""
        self._waiting: list[int] = []
        self._moving: list[int] = []

    def grow(self, work: float = inf, most_situations: float = inf) -> bool:
        """List more for so much work, or as much as the memory allows. Says whether the list is whole."""
        nodes, stops = self.stepper.cfg.nodes, self.stops
        size = _BYTES_A_STOP + self.stepper.width // 7
        most_work, next_look = self.work + work, 0
        while not self.is_whole:
            if self.work >= next_look:
                next_look = self.work + 1_000
                self.is_full = len(stops) * size + self._links * _BYTES_A_LINK > self.budget.bytes // 2
                if self.is_full or self.work > most_work or self.situations > most_situations:
                    break
                self.budget.spend(f"listing situations: {self.situations:,}")
            # All of one move's luck is played out before any further move is made.
            if self._moving:
                self._expand(self._moving.pop())
            elif self._settled < len(stops):
                kind = nodes[stops[self._settled][0]].kind
                if kind < _WAIT:
                    self._expand(self._settled)
                elif kind is _WAIT:
                    self._waiting.append(self._settled)
                self._settled += 1
            else:
                self._moving, self._waiting = self._waiting[::-1], []
                self.is_whole = not self._moving
        return self.is_whole

    @property
    def frontier(self) -> int:
        """How many stops have been found but not yet expanded."""
        return len(self.stops) - self._settled + len(self._waiting) + len(self._moving)

    def _expand(self, number: int) -> None:
        stepper, numbers, stops, after = self.stepper, self.numbers, self.stops, self.after[number]
        nodes, (node, values) = stepper.cfg.nodes, stops[number]
        for choice in stepper.choices(node, values):
            entries = stepper.entries
            stop = stepper.take(node, values, choice)
            other = numbers.setdefault(stop, len(stops))
            if other == len(stops):
                stops.append(stop)
                self.situations += _WAIT <= nodes[stop[0]].kind <= _END
                self._parents.append(number)
                self.after.append([])
            after.append(other)
            if stepper.entries != entries:
                self.entering.setdefault(number, []).append(other)
        self._links += len(after)
        self.work += max(len(after), len(nodes[node].next))

    def by_node(self) -> dict[int, list[int]]:
        numbers: dict[int, list[int]] = {}
        for number, (node, _) in enumerate(self.stops):
            numbers.setdefault(node, []).append(number)
        return numbers

    def nearest(self, arrived: Callable[[Stop], bool]) -> Trace | None:
        """The shortest way to such a stop, if one is near the start."""
        return next((self.trace(at, arrived) for at, stop in enumerate(self.stops[:_NEAR]) if arrived(stop)), None)

    def trace(self, number: int, shows: Callable[[Stop], bool] | None = None) -> Trace:
        return Trace(partial(self._choices, number), self.stops[number], is_shortest=True, shows=shows)

    def _choices(self, number: int) -> Choices:
        choices = []
        while number:
            parent = self._parents[number]
            way = self.after[parent].index(number)
            choices.append((self.stops[parent][0], self.stepper.choices(*self.stops[parent])[way]))
            number = parent
        return choices[::-1]
