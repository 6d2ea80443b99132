"""What the methods of the proof can tell about a goal, in a story that is too large to solve."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from oxidd.util import DDMemoryError

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.flow.points import Flow, Kind
from storyrunner.analysis.flow.stepper import Stepper, Stop
from storyrunner.analysis.odds.outcomes import Bounds
from storyrunner.analysis.proof.guesses import proven_space
from storyrunner.analysis.proof.listing import Listing
from storyrunner.analysis.proof.space import Space
from storyrunner.analysis.proof.symbolic import Region, SymbolicSpace
from storyrunner.analysis.proof.walks import Walker
from storyrunner.core.steps import Offer
from storyrunner.support.graphs import finishing_order

_LISTED = 3_000
_OUTCOMES_FOLLOWED = 300
# One operation on diagrams cannot be interrupted, but it fails when they are full.
_NODES_A_SECOND = 600_000
_FEWEST_NODES, _MOST_NODES = 1 << 16, 1 << 22


class Searcher:
    """A goal is a set of points. Each question may raise OutOfBudget."""

    _budget: Budget

    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self._stepper = Stepper(flow)

    @cached_property
    def _diagrams(self) -> SymbolicSpace:
        walker = Walker(self._stepper, self._budget)
        walker.wander()
        nodes = int(min(max(self._budget.left * _NODES_A_SECOND, _FEWEST_NODES), _MOST_NODES))
        return proven_space(walker, Listing(self._stepper, self._budget), nodes, lambda work: self._pause())

    def _pause(self) -> None:
        self._budget.spend("searching for ways to the endings")

    @contextmanager
    def _within(self, budget: Budget) -> Iterator[None]:
        self._budget = budget
        self._pause()
        try:
            yield
        except DDMemoryError:
            raise OutOfBudget from None

    def way(self, goal: set[int], budget: Budget) -> list[Offer] | None:
        """Moves that reach the goal with some luck. None is a proof that there are none."""
        if not goal:
            return None
        with self._within(budget):
            listing = Listing(self._stepper, budget)
            space: Space[Any] = listing.space() if listing.grow(_LISTED) else self._diagrams
            trace = space.way_to(space.at(goal))
        points = self.flow.points
        return trace and [points[point].offers[way] for point, way in trace.choices if points[point].kind is Kind.WAIT]

    def bounds(self, goal: set[int], budget: Budget) -> Bounds:
        """On the best chance: it is 0, or it is 1, or nothing is known.

        A goal is certain from the largest region that can reach it without risking any luck that leads out.
        """
        with self._within(budget):
            space = self._diagrams
            target = space.at(point for part in self.flow.parts for point in part if point in goal)
            region = space.reaching(target)
            if not self._has_start(region):
                return Bounds(0, 0)
            while (safe := self._without_risks(region)) != region:
                region = space.reaching(target, safe)
                if not self._has_start(region):
                    return Bounds(0, 1)
            return Bounds(1, 1)

    def _has_start(self, region: Region) -> bool:
        return 0 in region and self._diagrams.encoding.holds(region[0], self._stepper.first_values)

    def _without_risks(self, region: Region) -> Region:
        """From the endings back, so that one pass carries a risk through all the points that lead to it."""
        encoding, safe = self._diagrams.encoding, dict(region)
        for number in (number for number in finishing_order(0, self.flow.after) if number in region):
            self._pause()
            point, onward, risky = self.flow.points[number], encoding.false, encoding.false
            for way, target in enumerate(point.next):
                backward = encoding.backward(number, way) or (lambda values: values)
                after = safe.get(target, encoding.false)
                onward |= backward(after)
                if point.kind in (Kind.DRAW, Kind.DICE):
                    risky |= backward(~after)
            if point.next:
                safe[number] &= onward & ~risky
        return {number: values for number, values in safe.items() if values != encoding.false}


def can_follow(flow: Flow, goals: set[int], moves: Sequence[Offer]) -> bool:
    """Whether just these moves are seen to reach one of these points with some luck."""
    stepper = Stepper(flow)
    stops = [stepper.start()]
    for move in moves:
        taken = [
            stepper.take(point, values, way)
            for point, values in stops
            if move in flow.points[point].offers
            for way in stepper.choices(point, values)
            if flow.points[point].offers[way] is move
        ]
        stops = _after_luck(stepper, taken)
    return any(point in goals for point, _ in stops)


def _after_luck(stepper: Stepper, stops: list[Stop]) -> list[Stop]:
    seen, settled = set(stops), []
    for point, values in stops:
        if stepper.flow.points[point].kind >= Kind.WAIT:
            settled.append((point, values))
        elif len(seen) < 20 * _OUTCOMES_FOLLOWED:
            for choice in stepper.choices(point, values):
                if (stop := stepper.take(point, values, choice)) not in seen:
                    seen.add(stop)
                    stops.append(stop)
    return settled[:_OUTCOMES_FOLLOWED]
