"""Finding some way to a goal in a story that is too large to solve, with the methods of the proof."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.flow.points import Flow, Kind
from storyrunner.analysis.flow.stepper import Stepper, Stop
from storyrunner.analysis.proof.listing import Listing
from storyrunner.analysis.proof.space import Space
from storyrunner.analysis.proof.walks import Walker
from storyrunner.core.steps import Offer

_LISTED = 3_000
_DIAGRAM_NODES = 1 << 22
_OUTCOMES_FOLLOWED = 300


def find_way(flow: Flow, goals: set[int], budget: Budget) -> list[Offer] | None:
    """Moves that reach one of these points with some luck. None is a proof that there are none."""
    from oxidd.util import DDMemoryError

    from storyrunner.analysis.proof.guesses import proven_space

    if not goals:
        return None
    stepper = Stepper(flow)
    listing = Listing(stepper, budget)
    space: Space[Any]
    try:
        if listing.grow(_LISTED):
            space = listing.space()
        else:
            walker = Walker(stepper, budget)
            walker.wander()
            space = proven_space(walker, listing, Counter(), _DIAGRAM_NODES, lambda: budget.spend("looking for a way"))
        trace = space.way_to(space.at(goals))
    except DDMemoryError:
        raise OutOfBudget from None
    if trace is None:
        return None
    return [flow.points[point].offers[way] for point, way in trace.choices if flow.points[point].kind is Kind.WAIT]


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
