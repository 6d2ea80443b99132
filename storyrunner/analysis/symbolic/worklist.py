"""The order in which a backward search follows links. It changes no result, but decides how long one takes.

The final set is usually simple, and only those on the way are large. They stay small under saturation: within a
strongly connected part, a link is followed only when no cheaper one adds anything. By then the set has mostly ceased
to depend on whatever can be had for free, and a costly link finds nothing to tangle with it.

A link's tier is how many variables meet on the cheapest loop through it. Moves that carry things about come after all
those, one move at a time in all rooms at once, lowest in the diagrams first. That keeps the sets near to "this item
is anywhere within reach".
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator

from storyrunner.analysis.cfg.graph import CFG, Node
from storyrunner.analysis.cfg.liveness import Reads
from storyrunner.core.steps import Offer
from storyrunner.support.graphs import components, finishing_order

Link = tuple[int, int, int]
"""A node, the position of one of its ways, and the node that it leads to."""

_TIERS = 4
_LEAVING = 1 << 30
"""The tier of a link from an earlier part, which is followed once, when this part is finished."""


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
        tiers = self._tiers(cfg, _carrying(cfg, levels))
        self.into: list[dict[int, list[Link]]] = [defaultdict(list) for _ in nodes]
        """The links into each node, by tier."""
        for number, node in enumerate(nodes):
            for way, other in enumerate(node.next):
                self.into[other][tiers.get((number, way), _LEAVING)].append((number, way, other))

    def _tiers(self, cfg: CFG, carrying: dict[int, int]) -> dict[tuple[int, int], int]:
        reads, dice = Reads(), sum(1 << number for number, var in enumerate(cfg.vars) if var.kind == "dice")

        def cost(node: Node, way: int) -> int:
            meeting = reads.of(node.conditions[way])
            for var, expr in node.writes:
                meeting |= 1 << var | reads.of(expr)
            is_dear = any(part.op in ("*", "/", "%") for _, expr in node.writes for part in expr.walk())
            return min((meeting & ~dice).bit_count() + is_dear, _TIERS)

        waiting = {
            (number, way, other): _TIERS + 1 + carrying[number] if number in carrying else cost(node, way)
            for number, node in enumerate(cfg.nodes)
            for way, other in enumerate(node.next)
            if self.part[number] == self.part[other]
        }
        tiers, after = {}, defaultdict(list)
        for tier in sorted({max(1, cost) for cost in waiting.values() if cost <= _TIERS})[:-1]:
            for number, _, other in (link for link, cost in waiting.items() if max(1, cost) == tier):
                after[number].append(other)
            loops = components(list(after), lambda number: after.get(number, ()))
            loop_of = {number: loop[0] for loop in loops for number in loop}
            for link in [link for link, cost in waiting.items() if cost <= tier]:
                if loop_of[link[0]] == loop_of[link[2]]:
                    tiers[link[:2]] = tier
                    del waiting[link]
        return tiers | {link[:2]: max(cost, _TIERS) for link, cost in waiting.items()}


def _carrying(cfg: CFG, levels: list[list[int]]) -> dict[int, int]:
    """The turn of each node that moves a thing for a built-in move. Dropping, putting and closing seldom help."""
    nodes, moves = cfg.nodes, dict[int, Offer]()
    keys: dict[Offer, tuple[bool, int]] = {}
    for node in nodes:
        for offer, first in zip(node.offers, node.next, strict=False):
            if not offer.place and nodes[first].writes:
                var = nodes[first].writes[0][0]
                if offer.tidies or cfg.vars[var].kind == "place":
                    keys.setdefault(offer, (offer.tidies, -max(levels[var], default=0)))
                    moves[first] = offer
    turns = {offer: turn for turn, offer in enumerate(sorted(keys, key=keys.__getitem__))}
    return {number: turns[offer] for number, offer in moves.items()}


class Worklist:
    """Gives links to follow until none leads into a node that has grown."""

    def __init__(self, order: Order, grown: Iterable[int]) -> None:
        self.part = -1
        self.sweep = 0
        """How many times the search has been round in this part."""
        self._order = order
        self._queued: set[tuple[int, int]] = set()
        self._queue: list[tuple[int, int, int, int, int]] = []
        self._positions: dict[int, tuple[int, int]] = {}
        """The sweep and the rank that each tier has come to."""
        for node in grown:
            self.add(node)

    def add(self, node: int) -> None:
        part, rank = self._order.part[node], self._order.rank[node]
        for tier in self._order.into[node]:
            if (node, tier) not in self._queued:
                self._queued.add((node, tier))
                sweep, position = self._positions.get(tier, (0, -1)) if part == self.part else (0, -1)
                heapq.heappush(self._queue, (part, tier, sweep + (rank <= position), rank, node))

    def __iter__(self) -> Iterator[list[Link]]:
        queue, into = self._queue, self._order.into
        while queue:
            part, tier, sweep, rank, node = heapq.heappop(queue)
            if part != self.part:
                self.part, self.sweep, self._positions = part, 0, {}
            self.sweep += sweep > self._positions.get(tier, (0, 0))[0]
            self._positions[tier] = sweep, rank
            self._queued.remove((node, tier))
            links = into[node][tier][:]
            while tier > _TIERS and queue and queue[0][:2] == (part, tier):
                other = heapq.heappop(queue)[-1]
                self._queued.remove((other, tier))
                links += into[other][tier]
            yield links
