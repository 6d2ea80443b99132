"""Listing situations one at a time, with whole-number weights. This suits stories that are small or narrow."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.flow.points import Flow, Kind, Point
from storyrunner.analysis.flow.stepper import Stepper, Stop
from storyrunner.analysis.odds.dice import ways_to_roll
from storyrunner.analysis.odds.outcomes import UNFINISHED, Outcomes
from storyrunner.language.expression import TRUE

_BYTES_A_NODE = 500
_BYTES_A_LINK = 50
# Arrays are faster once many situations are waiting, and there have been several at each point.
_WIDE = 200
_CROWDED = 8


class TooWide(Exception):
    pass


@dataclass
class Listing:
    """Each list has an entry for each node. The outcomes come first, and lead nowhere."""

    outcomes: int
    start: int
    points: list[int]
    targets: list[list[int]]
    weights: list[Sequence[int] | None]
    """None where the player chooses."""


def list_situations(
    flow: Flow, outcomes: Outcomes, budget: Budget, *, marks: bool = False, only_narrow: bool = False
) -> Listing:
    """With `marks`, each mark has nodes too. With `only_narrow`, it raises TooWide where arrays would be faster."""
    stepper, stops, first = Stepper(flow, stop_at_marks=marks), outcomes.of_points(flow), outcomes.count
    listing = Listing(first, 0, [-1] * first, [[] for _ in range(first)], [()] * first)
    numbers: dict[Stop, int] = {}
    pending: deque[Stop] = deque()

    def number(stop: Stop) -> int:
        node = stops.get(stop[0]) or numbers.get(stop)
        if node is None:
            node = numbers[stop] = first + len(numbers)
            pending.append(stop)
        return node

    listing.start = number(stepper.start())
    links = next_check = 0
    points_seen: set[int] = set()
    while pending:
        point, values = pending.popleft()
        here, choices = flow.points[point], stepper.choices(point, values)
        links += len(choices) + 1
        if links > next_check:
            next_check = links + 2_000
            budget.spend(f"listing situations: {len(numbers):,} so far")
            if len(numbers) * (_BYTES_A_NODE + stepper.width // 8) + links * _BYTES_A_LINK > budget.bytes:
                raise OutOfBudget
            if only_narrow and len(pending) > _WIDE and len(listing.points) > _CROWDED * len(points_seen):
                raise TooWide
        listing.points.append(point)
        points_seen.add(point)
        listing.targets.append([number(stepper.take(point, values, choice)) for choice in choices] or [UNFINISHED])
        listing.weights.append(None if here.kind is Kind.WAIT else weights_of(here, choices))
    return listing


def weights_of(here: Point, choices: Sequence[int]) -> Sequence[int]:
    """For each of the choices at a point where the player has no say."""
    if here.kind is Kind.DRAW:
        return [here.weights[choice] for choice in choices]
    return (1,) if here.rolled is None else ways_to_roll(here.origin.count, here.origin.sides)


def list_points(flow: Flow, outcomes: Outcomes) -> Listing:
    """The story with no values, in which the player may take any way that a value could open. That can only help."""
    stops, first = outcomes.of_points(flow), outcomes.count
    listing = Listing(first, first, [-1] * first, [[] for _ in range(first)], [()] * first)
    for number, point in enumerate(flow.points):
        targets = [stops[number]] if number in stops else [first + target for target in point.next]
        is_plain_luck = point.kind is Kind.DRAW and all(condition is TRUE for condition in point.conditions)
        listing.points.append(number)
        listing.targets.append(targets or [UNFINISHED])
        listing.weights.append(point.weights if is_plain_luck else None)
    return listing
