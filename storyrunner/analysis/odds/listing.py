"""Listing situations one at a time, with whole-number weights. This suits stories that are small or narrow."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.cfg.graph import CFG, Kind, Node
from storyrunner.analysis.explicit.stepper import Stepper, Stop
from storyrunner.analysis.odds.dice import ways_to_roll
from storyrunner.analysis.odds.outcomes import UNFINISHED, Outcomes

_BYTES_A_NODE = 500
_BYTES_A_LINK = 50
# Arrays are faster once many situations are waiting, and there have been several at each node.
_WIDE = 200
_CROWDED = 8


class TooWide(Exception):
    pass


@dataclass
class Listing:
    """Each list has an entry for each node. The outcomes come first, and lead nowhere."""

    outcomes: int
    start: int
    nodes: list[int]
    targets: list[list[int]]
    weights: list[Sequence[int] | None]
    """None where the player chooses."""


def list_situations(
    cfg: CFG, outcomes: Outcomes, budget: Budget, *, marks: bool = False, only_narrow: bool = False
) -> Listing:
    """With `marks`, each mark has nodes too. With `only_narrow`, it raises TooWide where arrays would be faster."""
    stepper, stops, first = Stepper(cfg, stop_at_marks=marks), outcomes.of_nodes(cfg), outcomes.count
    listing = Listing(first, 0, [-1] * first, [[] for _ in range(first)], [()] * first)
    numbers: dict[Stop, int] = {}
    pending: deque[Stop] = deque()

    def number(stop: Stop) -> int:
        vertex = stops.get(stop[0]) or numbers.get(stop)
        if vertex is None:
            vertex = numbers[stop] = first + len(numbers)
            pending.append(stop)
        return vertex

    listing.start = number(stepper.start())
    links = next_check = 0
    nodes_seen: set[int] = set()
    while pending:
        node, values = pending.popleft()
        here, choices = cfg.nodes[node], stepper.choices(node, values)
        links += len(choices) + 1
        if links > next_check:
            next_check = links + 2_000
            budget.spend(f"listing situations: {len(numbers):,} so far")
            if len(numbers) * (_BYTES_A_NODE + stepper.width // 8) + links * _BYTES_A_LINK > budget.bytes:
                raise OutOfBudget
            if only_narrow and len(pending) > _WIDE and len(listing.nodes) > _CROWDED * len(nodes_seen):
                raise TooWide
        listing.nodes.append(node)
        nodes_seen.add(node)
        listing.targets.append([number(stepper.take(node, values, choice)) for choice in choices] or [UNFINISHED])
        listing.weights.append(None if here.kind is Kind.WAIT else weights_of(here, choices))
    return listing


def weights_of(here: Node, choices: Sequence[int]) -> Sequence[int]:
    """For each of the choices at a node where the player has no say."""
    if here.kind is Kind.DRAW:
        return [here.weights[choice] for choice in choices]
    return (1,) if here.rolled is None else ways_to_roll(here.origin.count, here.origin.sides)
