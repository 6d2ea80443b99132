"""Finding all of a story's situations, whole arrays of them at a time."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.flow.points import Flow, Kind, Point
from storyrunner.analysis.odds.contests import Contest, find_contests
from storyrunner.analysis.odds.dice import shares
from storyrunner.analysis.odds.graph import Block, Graph, assemble
from storyrunner.analysis.odds.outcomes import CLOSED, UNFINISHED, UNKNOWN, Outcomes
from storyrunner.analysis.odds.packing import Array, Packed
from storyrunner.analysis.odds.traffic import Traffic

_BYTES_A_LINK = 16
_BYTES_A_NODE = 32
_BYTES_A_CHUNK = 500
_MOST_LAPS = 300
"""A search that is held to a width also gives up on a loop after this many laps."""


def explore(flow: Flow, outcomes: Outcomes, budget: Budget, *, marks: bool = False, width: int | None = None) -> Graph:
    """With `marks`, each mark has nodes too. With `width`, situations past that many at a point count as unknown."""
    return _Explorer(flow, outcomes, budget, marks, width).explore()


class _Index:
    """The numbers of the situations seen at one point. Sorted runs are merged as they come to a like size."""

    def __init__(self) -> None:
        self.size = 0
        self._runs: list[tuple[Array, Array]] = []

    def find(self, keys: Array) -> Array:
        """0 for a new one."""
        nodes = np.zeros(len(keys), np.int32)
        for known, numbers in self._runs:
            at = known.searchsorted(keys)
            nodes += numbers.take(at, mode="clip") * (known.take(at, mode="clip") == keys)
        return nodes

    def add(self, keys: Array, nodes: Array) -> None:
        self.size += len(keys)
        while self._runs and len(self._runs[-1][0]) < 4 * len(keys) + 2_000:
            older_keys, older_nodes = self._runs.pop()
            keys, nodes = np.concatenate((older_keys, keys)), np.concatenate((older_nodes, nodes))
            order = keys.argsort(kind="stable")
            keys, nodes = keys[order], nodes[order]
        self._runs.append((keys, nodes))


class _Chunk(NamedTuple):
    """Situations that were found together at one point."""

    first_node: int
    situations: int
    first_link: int
    ways: int
    chances: Array | None


class _Explorer:
    """A situation's tag is the link that leads to it, which is filled in once the situation has a number."""

    def __init__(self, flow: Flow, outcomes: Outcomes, budget: Budget, marks: bool, width: int | None) -> None:
        self.flow = flow
        self.outcomes = outcomes
        self.budget = budget
        self.width = width
        self.traffic = Traffic(flow)
        self.packing = self.traffic.packing
        self.halts = set(flow.of_kind(Kind.DRAW, Kind.DICE, Kind.WAIT, *[Kind.MARK] * marks))
        self.halts.update(*flow.cycles_among(Kind.MARK, Kind.TEST, Kind.SET))
        self.contests = find_contests(flow)
        self.nodes = outcomes.count
        self.links = np.zeros(1 << 16, np.int32)
        self.links_used = 1
        self.bytes_held = 0
        self.chunks: dict[int, list[_Chunk]] = defaultdict(list)
        self.indexes: dict[int, _Index] = defaultdict(_Index)

    def explore(self) -> Graph:
        traffic, stops, present_part = self.traffic, self.outcomes.of_points(self.flow), 0
        traffic.send(0, self.packing.start(), np.zeros(1, np.intp))
        for point, packed, tags in traffic:
            if point in stops:
                self.links[tags] = stops[point]
            elif point not in self.halts:
                traffic.pass_through(self.flow.points[point], packed, tags)
            else:
                self.budget.spend(f"finding situations: {self.nodes:,} so far")
                if traffic.order[point][0] != present_part:
                    present_part = traffic.order[point][0]
                    self.indexes.clear()
                self._arrive(point, packed, tags)
        self.indexes.clear()
        return self._graph()

    def _arrive(self, point: int, packed: Packed, tags: Array) -> None:
        keys = self.packing.keys(packed, self.flow.live[point])
        order = keys.argsort()
        keys = keys[order]
        is_first = np.ones(len(keys), bool)
        is_first[1:] = keys[1:] != keys[:-1]
        firsts = is_first.nonzero()[0]
        keys, index = keys[firsts], self.indexes[point]
        nodes = index.find(keys)
        new = (nodes == 0).nonzero()[0]
        if self.width is not None:
            nodes[new] = UNKNOWN
            # Those that the most links lead to are kept, since a plan is most likely to need them.
            room = self.width - index.size if self.traffic.lap < _MOST_LAPS else 0
            arrivals = np.diff(firsts, append=len(tags))[new]
            new = np.sort(new[np.argsort(-arrivals, kind="stable")[:room]])
        nodes[new] = np.arange(self.nodes, self.nodes + len(new))
        self.links[tags[order]] = nodes[is_first.cumsum() - 1]
        if len(new):
            index.add(keys[new], nodes[new])
            self._expand(point, packed.take(order[firsts[new]], axis=1))

    def _expand(self, point: int, packed: Packed) -> None:
        here, count = self.flow.points[point], packed.shape[1]
        if here.kind is Kind.WAIT:
            self._wait(point, here, packed)
        elif here.kind is Kind.DRAW:
            self._draw(point, here, packed)
        elif point in self.contests:
            self._contest(point, self.contests[point], packed)
        elif here.rolled is not None:
            chances = self.traffic.shares(here)
            tags = self._add_chunk(point, count, len(chances), chances[:, None], len(chances) * count)
            packed = np.tile(packed, len(chances))
            self.packing.store(packed, here.rolled, (np.arange(len(chances)) + here.origin.count).repeat(count))
            self.traffic.send(here.next[0], packed, np.arange(tags[0], tags[0] + packed.shape[1]))
        else:
            self.traffic.pass_through(here, packed, self._add_chunk(point, count, 1, np.ones((1, 1)), count))

    def _wait(self, point: int, here: Point, packed: Packed) -> None:
        count, is_open = packed.shape[1], self.traffic.open_ways(here, packed)
        moves = np.add.reduce(is_open, dtype=np.int32)
        tags = self._add_chunk(point, count, max(1, int(moves.max())), None, int(moves.sum()))
        self.links[tags[moves == 0]] = UNFINISHED
        for target, offered in zip(here.next, is_open, strict=True):
            taking = offered.nonzero()[0]
            if len(taking):
                self.traffic.send(target, packed.take(taking, axis=1), tags[taking])
                tags[taking] += count

    def _draw(self, point: int, here: Point, packed: Packed) -> None:
        if _is_fixed(here):
            weights = [weight * int(c.value) for weight, c in zip(here.weights, here.conditions, strict=True)]
            chances = np.array(shares(weights), float)[:, None]
        else:
            chances = self.traffic.shares(here)[:, None] * self.traffic.open_ways(here, packed)
            chances /= chances.sum(axis=0)
        self._scatter(point, here.next, packed, chances)

    def _contest(self, point: int, contest: Contest, packed: Packed) -> None:
        chances = contest.chances(self.packing, packed)
        # Nothing that depends on the rolls matters afterwards, so they need not be made.
        for step in contest.steps:
            self.packing.apply(step, packed)
        self._scatter(point, contest.test.next, packed, chances)

    def _scatter(self, point: int, targets: list[int], packed: Packed, chances: Array) -> None:
        count = packed.shape[1]
        tags = self._add_chunk(point, count, len(targets), chances, count * len(targets))
        for way, target in enumerate(targets):
            if chances[way].all():
                self.traffic.send(target, packed.copy(), tags + way * count)
            else:
                taking = chances[way].nonzero()[0]
                self.traffic.send(target, packed.take(taking, axis=1), tags[taking] + way * count)

    def _add_chunk(self, point: int, count: int, ways: int, chances: Array | None, sending: int) -> Array:
        """Gives the tags of the links for the first way. Those for each further way are `count` higher."""
        first = self.links_used
        self.links_used += count * ways
        self.bytes_held += count * (_BYTES_A_NODE + ways * _BYTES_A_LINK) + _BYTES_A_CHUNK
        self.bytes_held += 0 if chances is None or chances.shape[1] == 1 else 2 * chances.nbytes
        # Sorting and sending on make copies of all that is under way.
        passing = (self.traffic.under_way + sending) * (24 * self.packing.words + 40)
        indexed = (self.nodes + count) * 8 * (self.packing.words - 1)
        if self.bytes_held + passing + indexed > self.budget.bytes:
            raise OutOfBudget
        if self.links_used > len(self.links):
            longer = np.zeros(2 * self.links_used, np.int32)
            longer[:first] = self.links[:first]
            self.links = longer
        self.chunks[point].append(_Chunk(self.nodes, count, first, ways, chances))
        self.nodes += count
        return np.arange(first, first + count)

    def _graph(self) -> Graph:
        """Number the nodes afresh, so that those of one point are together."""
        points = sorted(self.chunks, key=self.traffic.order.__getitem__, reverse=True)
        numbers, spans, size = np.arange(self.nodes), [], self.outcomes.count
        for point in points:
            start = size
            for chunk in self.chunks[point]:
                numbers[chunk.first_node : chunk.first_node + chunk.situations] += size - chunk.first_node
                size += chunk.situations
            spans.append(slice(start, size))
        blocks = [self._block(point, nodes, numbers) for point, nodes in zip(points, spans, strict=True)]
        return assemble(self.traffic.order, self.outcomes.count, int(numbers[self.links[0]]), blocks)

    def _block(self, point: int, nodes: slice, numbers: Array) -> Block:
        self.budget.spend("putting the situations in order")
        chunks = self.chunks.pop(point)
        targets = np.zeros((max(chunk.ways for chunk in chunks), nodes.stop - nodes.start), np.intp)
        column = 0
        for chunk in chunks:
            first, ways, count = chunk.first_link, chunk.ways, chunk.situations
            targets[:ways, column : column + count] = self.links[first : first + ways * count].reshape(ways, count)
            column += count
        targets, chances = numbers.take(targets), chunks[0].chances
        if chances is not None:
            here = self.flow.points[point]
            if point in self.contests or (here.kind is Kind.DRAW and not _is_fixed(here)):
                chances = np.concatenate([chunk.chances for chunk in chunks], axis=1)
            if not chances.all():
                targets = np.where(targets == CLOSED, targets.max(axis=0), targets)
        return Block(point, nodes, targets, chances)


def _is_fixed(here: Point) -> bool:
    return all(condition.op == "const" for condition in here.conditions)
