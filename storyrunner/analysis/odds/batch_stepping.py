"""Moving arrays of situations through a CFG. Exploring and sampling differ only in what they do at a fork."""

from collections.abc import Iterator
from functools import cache
from heapq import heappop, heappush

import numpy as np

from storyrunner.analysis.cfg.graph import CFG, Kind, Node
from storyrunner.analysis.odds.dice import shares, weights_of
from storyrunner.analysis.odds.packing import Array, Packed, Packing, Values
from storyrunner.core.expression import TRUE
from storyrunner.support.graphs import finishing_order

_CELLS_AT_ONCE = 1 << 20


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
        self.under_way = 0
        self.lap = 0
        """How many times the situations have gone round the present part."""
        self._waiting: dict[int, list[tuple[Packed, Array]]] = {}
        self._queue: list[tuple[int, int, int, int]] = []
        self._now = (-1, 0)
        self.shares = cache(_shares)

    def send(self, node: int, packed: Packed, tags: Array) -> None:
        """The arrays are handed over, and may be changed."""
        if not len(tags):
            return
        part, rank = self.order[node]
        self.under_way += len(tags)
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


class Runs(BatchStepper):
    """Each situation takes one way at a fork, by luck. Its tag is the number of its run."""

    def __init__(self, cfg: CFG, seed: int) -> None:
        super().__init__(cfg)
        self._luck = np.random.default_rng(seed)

    def start(self, runs: int) -> None:
        """Any that were left under way are dropped."""
        self._waiting, self._queue, self._now = {}, [], (-1, 0)
        self.send(0, self.packing.start(runs), np.arange(runs))

    def step(self, here: Node, packed: Packed, tags: Array) -> int:
        """Move on, as the random reader would. Gives the number of runs for which no way is open."""
        if not here.next:
            return len(tags)
        if here.kind not in (Kind.WAIT, Kind.DRAW) and here.rolled is None:
            self.pass_through(here, packed, tags)
            return 0
        if all(condition is TRUE for condition in here.conditions):
            ways = self.shares(here).cumsum()[:-1].searchsorted(self._luck.random(len(tags)), side="right")
        else:
            pieces = np.array_split(packed, 1 + len(tags) * len(here.next) // _CELLS_AT_ONCE, axis=1)
            ways = np.concatenate([self.draw(self.open_ways(here, p) * self.shares(here)[:, None]) for p in pieces])
        if here.rolled is None:
            return self.scatter(here, packed, tags, ways)
        self.packing.store(packed, here.rolled, ways + here.origin.count)
        self.send(here.next[0], packed, tags)
        return 0

    def draw(self, weights: Array) -> Array:
        """For each column a row, or one past the last if none has any weight."""
        rising = weights.cumsum(axis=0)
        ways: Array = np.add.reduce(rising <= self._luck.random(weights.shape[1]) * rising[-1])
        return ways

    def scatter(self, here: Node, packed: Packed, tags: Array, ways: Array) -> int:
        """Gives the number of runs whose way is one past the last."""
        # Small numbers are sorted by counting.
        order = ways.astype(np.min_scalar_type(len(here.next))).argsort(kind="stable")
        counts = np.bincount(ways, minlength=len(here.next) + 1)
        ends = counts.cumsum()
        for way in counts[:-1].nonzero()[0].tolist():
            taking = order[ends[way] - counts[way] : ends[way]]
            self.send(here.next[way], packed.take(taking, axis=1), tags[taking])
        return int(counts[-1])


def _shares(here: Node) -> Array:
    """The chance of each way if all are open, or of each total of dice."""
    return np.array(shares(weights_of(here, range(len(here.next)))), float)
