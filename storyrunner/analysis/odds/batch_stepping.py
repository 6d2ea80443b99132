"""Moving arrays of situations through a CFG. Exploring and sampling differ only in what they do at a fork."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from heapq import heappop, heappush

import numpy as np

from storyrunner.analysis.cfg.graph import CFG, Kind, Node
from storyrunner.analysis.odds.dice import shares, ways_to_roll
from storyrunner.analysis.odds.packing import Array, Packed, Packing, Values
from storyrunner.support.graphs import finishing_order


def node_order(cfg: CFG) -> dict[int, tuple[int, int]]:
    """For each node, its part and its rank. Both rise along every link, but for the rank where a loop closes."""
    parts = {node: number for number, part in enumerate(reversed(cfg.parts)) for node in part}
    return {node: (parts[node], -rank) for rank, node in enumerate(finishing_order(0, cfg.after))}


class BatchStepper:
    """Gathers all that is bound for a node before serving it, so that the arrays stay long.

    Each situation travels with a tag, a number that means something only to the sender.
    """

    def __init__(self, cfg: CFG) -> None:
        self.cfg = cfg
        self.packing = Packing(cfg)
        self.order = node_order(cfg)
        self._under_way: Counter[int] = Counter()
        self.under_way = 0
        self.lap = 0
        """How many times the traffic has gone round the present part."""
        self._waiting: dict[int, list[tuple[Packed, Array]]] = {}
        self._queue: list[tuple[int, int, int, int]] = []
        self._now = (-1, 0)
        self.shares = cache(_shares)

    @property
    def in_part(self) -> int:
        """How many of those under way are in the present part."""
        return self._under_way[self._now[0]]

    def send(self, node: int, packed: Packed, tags: Array) -> None:
        """The arrays are handed over, and may be changed."""
        if not len(tags):
            return
        part, rank = self.order[node]
        self.under_way += len(tags)
        self._under_way[part] += len(tags)
        if node not in self._waiting:
            self._waiting[node] = []
            lap = 0 if part != self._now[0] else self.lap + (rank <= self._now[1])
            heappush(self._queue, (part, lap, rank, node))
        self._waiting[node].append((packed, tags))

    def __iter__(self) -> Iterator[tuple[int, Packed, Array]]:
        while self._queue:
            part, self.lap, rank, node = heappop(self._queue)
            self._now = part, rank
            batches = self._waiting.pop(node)
            packed, tags = batches[0]
            if len(batches) > 1:
                packed = np.concatenate([batch[0] for batch in batches], axis=1)
                tags = np.concatenate([batch[1] for batch in batches])
            del batches
            self.under_way -= len(tags)
            self._under_way[part] -= len(tags)
            yield node, packed, tags
        self._now = (-1, 0)

    def pass_through(self, here: Node, packed: Packed, tags: Array) -> None:
        """Serve a node that leaves nothing to luck or to the player."""
        if here.kind is Kind.TEST:
            values = Values(self.packing, packed)
            for target, condition in zip(here.next, here.conditions, strict=True):
                taking = values.holds(condition).nonzero()[0]
                if len(taking) == len(tags):
                    self.send(target, packed, tags)
                    return
                self.send(target, packed.take(taking, axis=1), tags[taking])
        else:
            self.packing.apply(here, packed)
            self.send(here.next[0], packed, tags)

    def open_ways(self, here: Node, packed: Packed) -> Array:
        """A row of truth values for each way."""
        values = Values(self.packing, packed)
        is_open = np.empty((len(here.next), packed.shape[1]), bool)
        for way, condition in enumerate(here.conditions):
            is_open[way] = values.of(condition)
        return is_open


def _shares(here: Node) -> Array:
    """The chance of each way of a draw if all are open, or of each total of dice."""
    return np.array(shares(here.weights or ways_to_roll(here.origin.count, here.origin.sides)), float)
