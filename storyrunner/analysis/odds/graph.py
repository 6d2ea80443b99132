"""The graph of a story's situations, held in arrays."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from storyrunner.analysis.cfg.graph import CFG
from storyrunner.analysis.odds.batch_stepping import node_order
from storyrunner.analysis.odds.dice import shares
from storyrunner.analysis.odds.listing import Listing
from storyrunner.analysis.odds.outcomes import CLOSED
from storyrunner.analysis.odds.packing import Array

ROUNDING = 2.0**-53
"""The most that one operation on floats can be out, as a share of its result."""


@dataclass(eq=False)
class Block:
    """All the situations at one node."""

    node: int
    nodes: slice
    targets: Array
    """A column for each situation. A player's open moves come first, in order, and then CLOSED."""
    chances: Array | None
    """None where the player chooses. It has one column if they are the same for all. A way with no chance
    leads where one of the others does."""
    is_move: bool

    @cached_property
    def even_share(self) -> Array:
        """The chance that the random reader gives to each open move."""
        share: Array = 1 / np.count_nonzero(self.targets, axis=0)
        return share

    @property
    def rounding(self) -> float:
        """The most that a mean of values up to 1 can be out, counting the rounding of the chances themselves."""
        varies = self.chances is not None and self.chances.shape[1] > 1
        return (len(self.targets) * (1 + varies) + 3) * ROUNDING

    def mean(self, ahead: Array, out: Array | None = None) -> Array:
        """For each situation, the mean of what is ahead, given as `values[targets]`. It changes `ahead`."""
        if self.chances is not None:
            ahead *= self.chances
        total: Array = np.add(ahead[0], ahead[1] if len(ahead) > 1 else 0, out=out)
        if len(ahead) > 2:
            total += ahead[2] if len(ahead) == 3 else np.add.reduce(ahead[2:])
        if self.chances is None:
            total *= self.even_share
        return total


class Links(NamedTuple):
    """In order of their sources, with the random reader's chances."""

    sources: Array
    targets: Array
    chances: Array


@dataclass(eq=False)
class Part:
    """The blocks of a strongly connected part of the CFG, last first. Its nodes are numbered together."""

    blocks: list[Block]

    @property
    def nodes(self) -> slice:
        return slice(self.blocks[0].nodes.start, self.blocks[-1].nodes.stop)

    @cached_property
    def head_nodes(self) -> Array:
        """The nodes that a pass over the blocks reads before it has worked them out. Once they stay put, all do."""
        first = self.nodes.start
        is_head = np.zeros(self.nodes.stop - first, bool)
        for block in self.blocks:
            is_head[block.targets[block.targets >= block.nodes.start] - first] = True
        heads: Array = is_head.nonzero()[0] + first
        return heads

    @property
    def loops(self) -> bool:
        return len(self.head_nodes) > 0

    def links(self) -> Links:
        pieces = []
        for block in self.blocks:
            targets = block.targets.T
            chances = block.even_share[:, None] if block.chances is None else block.chances.T
            chances = np.broadcast_to(chances, targets.shape)
            real = (targets != CLOSED) & (chances > 0)
            pieces.append((real.nonzero()[0] + block.nodes.start, targets[real], chances[real]))
        return Links(*map(np.concatenate, zip(*pieces, strict=True)))

    def moves(self) -> Array:
        """For each of its nodes, 1 if the player makes a move there."""
        return np.repeat([float(b.is_move) for b in self.blocks], [b.targets.shape[1] for b in self.blocks])

    def chooses(self) -> Array:
        """For each of its nodes, whether the player chooses there."""
        return np.repeat([b.chances is None for b in self.blocks], [b.targets.shape[1] for b in self.blocks])


@dataclass(eq=False)
class Graph:
    """Nodes are numbered from the outcomes back to the start, so only a link that closes a loop leads up."""

    outcomes: int
    start: int
    parts: list[Part]
    reached: set[int]
    """The outcomes that some link leads to."""

    @property
    def size(self) -> int:
        return int(self.parts[-1].nodes.stop) if self.parts else self.outcomes

    @property
    def whole(self) -> Part:
        return Part([block for part in self.parts for block in part.blocks])


def assemble(order: dict[int, tuple[int, int]], outcomes: int, start: int, blocks: list[Block]) -> Graph:
    parts = [Part(list(group)) for _, group in groupby(blocks, lambda block: order[block.node][0])]
    reached = np.zeros(outcomes + 1, bool)
    reached[min(start, outcomes)] = True
    for block in blocks:
        reached[block.targets[block.targets < outcomes]] = True
    return Graph(outcomes, start, parts, set(reached[:outcomes].nonzero()[0].tolist()) - {CLOSED})


def graph_of(listing: Listing, cfg: CFG) -> Graph:
    order, first = node_order(cfg), listing.outcomes
    at_node = defaultdict(list)
    for vertex in range(first, len(listing.nodes)):
        at_node[listing.nodes[vertex]].append(vertex)
    nodes = sorted(at_node, key=order.__getitem__, reverse=True)
    numbers = np.argsort([*range(first), *(vertex for node in nodes for vertex in at_node[node])])
    blocks = []
    for node in nodes:
        vertices = at_node[node]
        rows, all_weights = (
            [listing.targets[vertex] for vertex in vertices],
            [listing.weights[vertex] for vertex in vertices],
        )
        ways, chances = max(map(len, rows)), None
        if all_weights[0] is not None:
            alike = all_weights.count(all_weights[0]) == len(vertices)
            chances = np.array([_chances(list(w or ()), ways) for w in all_weights[: 1 if alike else None]]).T
        padded = [row + [CLOSED if chances is None else row[0]] * (ways - len(row)) for row in rows]
        start = int(numbers[vertices[0]])
        targets = numbers[np.array(padded).T.copy()]
        blocks.append(Block(node, slice(start, start + len(vertices)), targets, chances, cfg.nodes[node].is_move))
    return assemble(order, first, int(numbers[listing.start]), blocks)


def _chances(weights: list[int], ways: int) -> list[float]:
    return shares(weights) + [0.0] * (ways - len(weights))
