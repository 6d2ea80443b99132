"""What the methods of the proof can tell about a goal, in a story that is too large to solve."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from heapq import nlargest
from operator import itemgetter
from typing import Any, TypeVar

from oxidd.util import DDMemoryError

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.flow.points import Flow, Kind
from storyrunner.analysis.flow.stepper import Stepper, Stop
from storyrunner.analysis.odds.listing import weights_of
from storyrunner.analysis.odds.outcomes import Bounds
from storyrunner.analysis.proof.encoding import room_for_nodes
from storyrunner.analysis.proof.guesses import proven_space
from storyrunner.analysis.proof.leaps import Region
from storyrunner.analysis.proof.listing import Listing
from storyrunner.analysis.proof.space import Space
from storyrunner.analysis.proof.symbolic import SymbolicSpace
from storyrunner.analysis.proof.walks import Walker
from storyrunner.core.steps import Offer
from storyrunner.support.graphs import finishing_order

Answer = TypeVar("Answer")

_LISTED = 3_000
_OUTCOMES_FOLLOWED = 200
_DRAWS_FOLLOWED = 200
_NODES_A_SECOND = 600_000
_MOST_NODES = 1 << 22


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
        nodes = min(room_for_nodes(self._budget, _NODES_A_SECOND), _MOST_NODES)
        return proven_space(walker, Listing(self._stepper, self._budget), nodes, lambda work: self._pause())

    def _pause(self) -> None:
        self._budget.spend("searching for ways to the endings")

    def _ask(self, question: Callable[[], Answer], budget: Budget) -> Answer:
        self._budget, answers = budget, list[Answer]()
        self._pause()
        if "_diagrams" in vars(self):
            self._diagrams.walker.budget = budget

        def job() -> None:
            with suppress(OutOfBudget):
                with suppress(DDMemoryError):
                    answers.append(question())
                # Dead nodes would make every later question fail too.
                if not answers and "_diagrams" in vars(self):
                    self._diagrams.forget()

        try:
            budget.enforce(job)
        except OutOfBudget:
            # A question that was cut off may have left them half changed.
            for name in ("_diagrams", "_space"):
                vars(self).pop(name, None)
        if not answers:
            raise OutOfBudget
        return answers[0]

    @cached_property
    def _space(self) -> Space[Any]:
        listing = Listing(self._stepper, self._budget)
        return listing.space() if listing.grow(_LISTED) else self._diagrams

    def way(self, goal: set[int], budget: Budget) -> list[Offer] | None:
        """Moves that reach the goal with some luck. None is a proof that there are none.

        The list is empty if the way needs no move, or is too long to write down.
        """
        if not goal:
            return None
        trace = self._ask(lambda: self._space.way_to(self._space.at(goal)), budget)
        points = self.flow.points
        return trace and [points[point].offers[way] for point, way in trace.choices if points[point].kind is Kind.WAIT]

    def bounds(self, goal: set[int], budget: Budget) -> Bounds:
        """On the best chance: it is 0, or it is 1, or nothing is known.

        A goal is certain from the largest region that can reach it without risking any luck that leads out.
        """
        return self._ask(lambda: self._bounds(goal), budget)

    def _bounds(self, goal: set[int]) -> Bounds:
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


def chance_of_way(
    flow: Flow, goal: set[int], moves: Sequence[Offer], budget: Budget, strictly: bool = False
) -> Fraction:
    """A lower bound on the chance of a player who makes these moves in turn.

    A move that is not open is passed over, or with `strictly` it is the end of that attempt.
    """
    stepper, won = Stepper(flow), Fraction(0)
    stops = _after_luck(stepper, {stepper.start(): Fraction(1)}, budget)
    for move in moves:
        taken: dict[Stop, Fraction] = defaultdict(Fraction)
        for (point, values), chance in stops.items():
            offers = flow.points[point].offers
            ways = [way for way, offer in enumerate(offers) if offer is move]
            if point in goal:
                won += chance
            elif ways and stepper.is_open(point, values, ways[0]):
                taken[stepper.take(point, values, ways[0])] += chance
            elif offers and not strictly:
                taken[point, values] += chance
        stops = _after_luck(stepper, taken, budget)
    return won + sum(chance for (point, _), chance in stops.items() if point in goal)


def _after_luck(stepper: Stepper, stops: dict[Stop, Fraction], budget: Budget) -> dict[Stop, Fraction]:
    """Only the likeliest outcomes are followed, and only for so many draws."""
    settled: dict[Stop, Fraction] = defaultdict(Fraction)
    for _ in range(_DRAWS_FOLLOWED):
        drawn: dict[Stop, Fraction] = defaultdict(Fraction)
        for (point, values), chance in nlargest(_OUTCOMES_FOLLOWED, stops.items(), key=itemgetter(1)):
            budget.spend("trying a way to an ending")
            if stepper.flow.points[point].kind >= Kind.WAIT:
                settled[point, values] += chance
                continue
            choices = stepper.choices(point, values)
            weights = weights_of(stepper.flow.points[point], choices)
            total = sum(weights)
            for choice, weight in zip(choices, weights, strict=True):
                drawn[stepper.take(point, values, choice)] += chance * weight / total
        stops = drawn
    return settled
