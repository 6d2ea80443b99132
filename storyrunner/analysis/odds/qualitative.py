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
from storyrunner.analysis.cfg.graph import CFG, Kind
from storyrunner.analysis.explicit.simulation import Simulator
from storyrunner.analysis.explicit.state_search import ExplicitSearch
from storyrunner.analysis.explicit.stepper import Stepper, Stop
from storyrunner.analysis.odds.listing import weights_of
from storyrunner.analysis.odds.outcomes import Bounds
from storyrunner.analysis.proof.explicit_space import ExplicitSpace
from storyrunner.analysis.proof.space import Space
from storyrunner.analysis.symbolic.acceleration import Region
from storyrunner.analysis.symbolic.backward_search import SymbolicSpace
from storyrunner.analysis.symbolic.encoding import room_for_nodes
from storyrunner.analysis.symbolic.invariant_inference import proven_space
from storyrunner.core.steps import Offer
from storyrunner.support.graphs import finishing_order

Answer = TypeVar("Answer")

_LISTED = 3_000
_OUTCOMES_FOLLOWED = 200
_DRAWS_FOLLOWED = 200
_NODES_A_SECOND = 600_000
_MOST_NODES = 1 << 22


class Searcher:
    """A goal is a set of nodes. Each question may raise OutOfBudget."""

    _budget: Budget

    def __init__(self, cfg: CFG) -> None:
        self.cfg = cfg
        self._stepper = Stepper(cfg)

    @cached_property
    def _diagrams(self) -> SymbolicSpace:
        simulator = Simulator(self._stepper, self._budget)
        simulator.wander()
        nodes = min(room_for_nodes(self._budget, _NODES_A_SECOND), _MOST_NODES)
        return proven_space(simulator, ExplicitSearch(self._stepper, self._budget), nodes, lambda work: self._pause())

    def _pause(self) -> None:
        self._budget.spend("searching for ways to the endings")

    def _ask(self, question: Callable[[], Answer], budget: Budget) -> Answer:
        self._budget, answers = budget, list[Answer]()
        self._pause()
        if "_diagrams" in vars(self):
            self._diagrams.simulator.budget = budget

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
        explicit = ExplicitSearch(self._stepper, self._budget)
        return ExplicitSpace(explicit) if explicit.grow(_LISTED) else self._diagrams

    def way(self, goal: set[int], budget: Budget) -> list[Offer] | None:
        """Moves that reach the goal with some luck. None is a proof that there are none.

        The list is empty if the way needs no move, or is too long to write down.
        """
        if not goal:
            return None
        trace = self._ask(lambda: self._space.way_to(self._space.at(goal)), budget)
        nodes = self.cfg.nodes
        return trace and [nodes[node].offers[way] for node, way in trace.choices if nodes[node].kind is Kind.WAIT]

    def bounds(self, goal: set[int], budget: Budget) -> Bounds:
        """On the best chance: it is 0, or it is 1, or nothing is known.

        A goal is certain from the largest region that can reach it without risking any luck that leads out.
        """
        return self._ask(lambda: self._bounds(goal), budget)

    def _bounds(self, goal: set[int]) -> Bounds:
        space = self._diagrams
        target = space.at(node for part in self.cfg.parts for node in part if node in goal)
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
        """From the endings back, so that one pass carries a risk through all the nodes that lead to it."""
        encoding, safe = self._diagrams.encoding, dict(region)
        for number in (number for number in finishing_order(0, self.cfg.after) if number in region):
            self._pause()
            node, onward, risky = self.cfg.nodes[number], encoding.false, encoding.false
            for way, target in enumerate(node.next):
                backward = encoding.backward(number, way) or (lambda values: values)
                after = safe.get(target, encoding.false)
                onward |= backward(after)
                if node.kind in (Kind.DRAW, Kind.DICE):
                    risky |= backward(~after)
            if node.next:
                safe[number] &= onward & ~risky
        return {number: values for number, values in safe.items() if values != encoding.false}


def chance_of_way(cfg: CFG, goal: set[int], moves: Sequence[Offer], budget: Budget, strictly: bool = False) -> Fraction:
    """A lower bound on the chance of a player who makes these moves in turn.

    A move that is not open is passed over, or with `strictly` it is the end of that attempt.
    """
    stepper, won = Stepper(cfg), Fraction(0)
    stops = _after_luck(stepper, {stepper.start(): Fraction(1)}, budget)
    for move in moves:
        taken: dict[Stop, Fraction] = defaultdict(Fraction)
        for (node, values), chance in stops.items():
            offers = cfg.nodes[node].offers
            ways = [way for way, offer in enumerate(offers) if offer is move]
            if node in goal:
                won += chance
            elif ways and stepper.is_open(node, values, ways[0]):
                taken[stepper.take(node, values, ways[0])] += chance
            elif offers and not strictly:
                taken[node, values] += chance
        stops = _after_luck(stepper, taken, budget)
    return won + sum(chance for (node, _), chance in stops.items() if node in goal)


def _after_luck(stepper: Stepper, stops: dict[Stop, Fraction], budget: Budget) -> dict[Stop, Fraction]:
    """Only the likeliest outcomes are followed, and only for so many draws."""
    settled: dict[Stop, Fraction] = defaultdict(Fraction)
    for _ in range(_DRAWS_FOLLOWED):
        drawn: dict[Stop, Fraction] = defaultdict(Fraction)
        for (node, values), chance in nlargest(_OUTCOMES_FOLLOWED, stops.items(), key=itemgetter(1)):
            budget.spend("trying a way to an ending")
            if stepper.cfg.nodes[node].kind >= Kind.WAIT:
                settled[node, values] += chance
                continue
            choices = stepper.choices(node, values)
            weights = weights_of(stepper.cfg.nodes[node], choices)
            total = sum(weights)
            for choice, weight in zip(choices, weights, strict=True):
                drawn[stepper.take(node, values, choice)] += chance * weight / total
        stops = drawn
    return settled
