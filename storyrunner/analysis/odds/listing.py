"""Listing situations one at a time, with whole-number weights. This suits stories that are small or narrow."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.cfg.graph import CFG, Kind
from storyrunner.analysis.explicit.state_search import ExplicitSearch
from storyrunner.analysis.explicit.stepper import Stepper
from storyrunner.analysis.odds.dice import weights_of
from storyrunner.analysis.odds.outcomes import UNFINISHED, Outcomes

_TURN = 2_000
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
    moves: set[int]
    """The CFG's nodes at which a choice counts as a move."""


def list_situations(
    cfg: CFG, outcomes: Outcomes, budget: Budget, *, marks: bool = False, only_narrow: bool = False
) -> Listing:
    """With `marks`, each mark has nodes too. With `only_narrow`, it raises TooWide where arrays would be faster."""
    search, nodes_seen, looked = ExplicitSearch(Stepper(cfg, stop_at_marks=marks), budget), set[int](), 0
    while not search.grow(_TURN):
        if search.is_full:
            raise OutOfBudget
        nodes_seen.update(node for node, _ in search.stops[looked:])
        looked = len(search.stops)
        if only_narrow and search.frontier > _WIDE and looked - search.frontier > _CROWDED * len(nodes_seen):
            raise TooWide
    ends, first = outcomes.of_nodes(cfg), outcomes.count
    numbers = count(first)
    vertices = [ends[node] if node in ends else next(numbers) for node, _ in search.stops]
    moves = {number for number, node in enumerate(cfg.nodes) if node.is_move}
    listing = Listing(first, vertices[0], [-1] * first, [[] for _ in range(first)], [()] * first, moves)
    for (node, values), after in zip(search.stops, search.after, strict=True):
        if node not in ends:
            here = cfg.nodes[node]
            listing.nodes.append(node)
            listing.targets.append([vertices[other] for other in after] or [UNFINISHED])
            is_chosen = here.kind is Kind.WAIT
            listing.weights.append(None if is_chosen else weights_of(here, search.stepper.choices(node, values)))
    return listing
