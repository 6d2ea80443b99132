"""The order in which a backward search follows links. It changes no result, but decides how long one takes.

Parts of the CFG are finished one at a time, from the endings back, and a part's nodes are swept in turn.
Moves that carry things about wait until nothing else is left. They are then followed one move at a time, in all
rooms at once, lowest in the diagrams first. That keeps the sets near to "this item is anywhere within reach",
which is a small diagram.
"""

import heapq
from collections.abc import Iterable, Iterator

from storyrunner.analysis.cfg.graph import CFG
from storyrunner.core.steps import Offer
from storyrunner.support.graphs import finishing_order

Link = tuple[int, int, int]
"""A node, the position of one of its ways, and the node that it leads to."""


class Order:
    def __init__(self, cfg: CFG, levels: list[list[int]]) -> None:
        nodes = cfg.nodes
        self.part = [0] * len(nodes)
        for index, part in enumerate(cfg.parts):
            for number in part:
                self.part[number] = index
        self.rank = [0] * len(nodes)
        for rank, number in enumerate(finishing_order(0, cfg.after)):
            self.rank[number] = rank
        self.turns: dict[Offer, tuple[bool, int, int]] = {}
        """Dropping, putting and closing seldom help, so they come last."""
        move_at: dict[int, Offer] = {}
        for node in nodes:
            for offer, first in zip(node.offers, node.next, strict=False):
                if not offer.place and nodes[first].writes:
                    var = nodes[first].writes[0][0]
                    if offer.tidies or cfg.vars[var].kind == "place":
                        self.turns.setdefault(offer, (offer.tidies, -max(levels[var], default=0), len(self.turns)))
                        move_at[first] = offer
        self.into: list[list[Link]] = [[] for _ in nodes]
        self.later: dict[int, list[tuple[Offer, Link]]] = {}
        for number, node in enumerate(nodes):
            for way, other in enumerate(node.next):
                if number in move_at and self.part[number] == self.part[other]:
                    self.later.setdefault(other, []).append((move_at[number], (number, way, other)))
                else:
                    self.into[other].append((number, way, other))


class Worklist:
    """Gives links to follow until none leads into a node that has grown."""

    def __init__(self, order: Order, grown: Iterable[int]) -> None:
        self.part = self.sweep = -1
        self._order = order
        self._position = 0
        self._queued = set(grown)
        self._queue = sorted((order.part[node], 0, order.rank[node], node) for node in self._queued)
        self._unoffered: set[int] = set()
        self._waiting: dict[Offer, set[Link]] = {}

    def add(self, node: int) -> None:
        if node not in self._queued:
            self._queued.add(node)
            part, rank = self._order.part[node], self._order.rank[node]
            sweep = self.sweep + (rank <= self._position) if part == self.part else 0
            heapq.heappush(self._queue, (part, sweep, rank, node))

    def __iter__(self) -> Iterator[list[Link]]:
        order, queue = self._order, self._queue
        while queue or self._unoffered or self._waiting:
            if (self._unoffered or self._waiting) and not (queue and queue[0][0] == self.part):
                self._position = -1
                yield self._next_move()
                continue
            self.part, self.sweep, self._position, node = heapq.heappop(queue)
            self._queued.remove(node)
            if node in order.later:
                self._unoffered.add(node)
            yield order.into[node]

    def _next_move(self) -> list[Link]:
        for node in self._unoffered:
            for offer, link in self._order.later[node]:
                self._waiting.setdefault(offer, set()).add(link)
        self._unoffered.clear()
        return sorted(self._waiting.pop(min(self._waiting, key=self._order.turns.__getitem__)))
