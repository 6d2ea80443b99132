"""Finding all of a story's situations, whole arrays of them at a time."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.cfg.graph import CFG, Kind, Node
from storyrunner.analysis.odds.batch_stepping import BatchStepper
from storyrunner.analysis.odds.dice import shares
from storyrunner.analysis.odds.dice_folding import FoldedDice, fold_dice
from storyrunner.analysis.odds.graph import Block, Graph, assemble
from storyrunner.analysis.odds.outcomes import CLOSED, UNFINISHED, Outcomes
from storyrunner.analysis.odds.packing import Array, Packed

_BYTES_A_LINK = 16
_BYTES_A_NODE = 32
_BYTES_A_CHUNK = 500


class _Index:
    """The numbers of the situations seen at one node. Sorted runs are merged as they come to a like size."""

    def __init__(self) -> None:
        self._runs: list[tuple[Array, Array]] = []

    def find(self, keys: Array) -> Array:
        """0 for a new one."""
        nodes = np.zeros(len(keys), np.int32)
        for known, numbers in self._runs:
            at = known.searchsorted(keys)
            nodes += numbers.take(at, mode="clip") * (known.take(at, mode="clip") == keys)
        return nodes

    def add(self, keys: Array, nodes: Array) -> None:
        while self._runs and len(self._runs[-1][0]) < 4 * len(keys) + 2_000:
            older_keys, older_nodes = self._runs.pop()
            keys, nodes = np.concatenate((older_keys, keys)), np.concatenate((older_nodes, nodes))
            order = keys.argsort(kind="stable")
            keys, nodes = keys[order], nodes[order]
        self._runs.append((keys, nodes))


class _Chunk(NamedTuple):
    """Situations that were found together at one node."""

    first_node: int
    situations: int
    first_link: int
    ways: int
    chances: Array | None


class BatchSearch:
    """With `marks`, each mark has situations too. With `keeps_index`, those at waits can be found afterwards.

    A situation's tag is the link that leads to it, which is filled in once the situation has a number.
    """

    def __init__(
        self, cfg: CFG, outcomes: Outcomes, budget: Budget, marks: bool = False, keeps_index: bool = False
    ) -> None:
        self.cfg = cfg
        self.outcomes = outcomes
        self.budget = budget
        self.keeps_index = keeps_index
        self.batch = BatchStepper(cfg)
        self.packing = self.batch.packing
        self.halts = set(cfg.of_kind(Kind.DRAW, Kind.DICE, Kind.WAIT, *[Kind.MARK] * marks))
        self.halts.update(*cfg.cycles_among(Kind.MARK, Kind.TEST, Kind.SET))
        self.folded = fold_dice(cfg)
        self.nodes = outcomes.count
        self.links = np.zeros(1 << 16, np.int32)
        self.links_used = 1
        self.bytes_held = 0
        self.chunks: dict[int, list[_Chunk]] = defaultdict(list)
        self.indexes: dict[int, _Index] = defaultdict(_Index)
        self._kept: dict[int, _Index] = {}

    def graph(self) -> Graph:
        batch, stops, present_part = self.batch, self.outcomes.of_nodes(self.cfg), 0
        batch.send(0, self.packing.start(), np.zeros(1, np.intp))
        for node, packed, tags in batch:
            if node in stops:
                self.links[tags] = stops[node]
            elif node not in self.halts:
                batch.pass_through(self.cfg.nodes[node], packed, tags)
            else:
                self.budget.spend(f"finding situations: {self.nodes:,} so far")
                if batch.order[node][0] != present_part:
                    present_part = batch.order[node][0]
                    self._forget_indexes()
                self._arrive(node, packed, tags)
        self._forget_indexes()
        return self._graph()

    def find(self, node: int, packed: Packed) -> Array:
        """The graph's numbers for situations at a wait."""
        return self._numbers.take(self._kept[node].find(self.packing.keys(packed, self.cfg.live[node])))

    def _forget_indexes(self) -> None:
        if self.keeps_index:
            self._kept |= {
                node: index for node, index in self.indexes.items() if self.cfg.nodes[node].kind is Kind.WAIT
            }
        self.indexes.clear()

    def _arrive(self, node: int, packed: Packed, tags: Array) -> None:
        keys = self.packing.keys(packed, self.cfg.live[node])
        order = keys.argsort()
        keys = keys[order]
        is_first = np.ones(len(keys), bool)
        is_first[1:] = keys[1:] != keys[:-1]
        firsts = is_first.nonzero()[0]
        keys, index = keys[firsts], self.indexes[node]
        nodes = index.find(keys)
        new = (nodes == 0).nonzero()[0]
        nodes[new] = np.arange(self.nodes, self.nodes + len(new))
        self.links[tags[order]] = nodes[is_first.cumsum() - 1]
        if len(new):
            index.add(keys[new], nodes[new])
            self._expand(node, packed.take(order[firsts[new]], axis=1))

    def _expand(self, node: int, packed: Packed) -> None:
        here, count = self.cfg.nodes[node], packed.shape[1]
        if here.kind is Kind.WAIT:
            self._wait(node, here, packed)
        elif here.kind is Kind.DRAW:
            self._draw(node, here, packed)
        elif node in self.folded:
            self._roll_folded(node, self.folded[node], packed)
        elif here.rolled is not None:
            chances = self.batch.shares(here)
            tags = self._add_chunk(node, count, len(chances), chances[:, None], len(chances) * count)
            packed = np.tile(packed, len(chances))
            self.packing.store(packed, here.rolled, (np.arange(len(chances)) + here.origin.count).repeat(count))
            self.batch.send(here.next[0], packed, np.arange(tags[0], tags[0] + packed.shape[1]))
        else:
            self.batch.pass_through(here, packed, self._add_chunk(node, count, 1, np.ones((1, 1)), count))

    def _wait(self, node: int, here: Node, packed: Packed) -> None:
        count, is_open = packed.shape[1], self.batch.open_ways(here, packed)
        moves = np.add.reduce(is_open, dtype=np.int32)
        tags = self._add_chunk(node, count, max(1, int(moves.max())), None, int(moves.sum()))
        self.links[tags[moves == 0]] = UNFINISHED
        for target, offered in zip(here.next, is_open, strict=True):
            taking = offered.nonzero()[0]
            if len(taking):
                self.batch.send(target, packed.take(taking, axis=1), tags[taking])
                tags[taking] += count

    def _draw(self, node: int, here: Node, packed: Packed) -> None:
        if _is_fixed(here):
            weights = [weight * int(c.value) for weight, c in zip(here.weights, here.conditions, strict=True)]
            chances = np.array(shares(weights), float)[:, None]
        else:
            chances = self.batch.shares(here)[:, None] * self.batch.open_ways(here, packed)
            chances /= chances.sum(axis=0)
        self._scatter(node, here.next, packed, chances)

    def _roll_folded(self, node: int, dice: FoldedDice, packed: Packed) -> None:
        chances = dice.chances(self.packing, packed)
        # Nothing but the result depends on the rolls, so they need not be made.
        for step in dice.steps:
            self.packing.apply(step, packed)
        self._scatter(node, dice.targets, packed, chances, dice.result)

    def _scatter(
        self, node: int, targets: list[int], packed: Packed, chances: Array, result: int | None = None
    ) -> None:
        count = packed.shape[1]
        tags = self._add_chunk(node, count, len(targets), chances, count * len(targets))
        for way, target in enumerate(targets):
            if result is not None:
                self.packing.store(packed, result, self.cfg.vars[result].low + way)
            if chances[way].all():
                self.batch.send(target, packed.copy(), tags + way * count)
            else:
                taking = chances[way].nonzero()[0]
                self.batch.send(target, packed.take(taking, axis=1), tags[taking] + way * count)

    def _add_chunk(self, node: int, count: int, ways: int, chances: Array | None, sending: int) -> Array:
        """Gives the tags of the links for the first way. Those for each further way are `count` higher."""
        first = self.links_used
        self.links_used += count * ways
        self.bytes_held += count * (_BYTES_A_NODE + ways * _BYTES_A_LINK) + _BYTES_A_CHUNK
        self.bytes_held += 0 if chances is None or chances.shape[1] == 1 else 2 * chances.nbytes
        # Sorting and sending on make copies of all that is under way.
        passing = (self.batch.under_way + sending) * (24 * self.packing.words + 40)
        indexed = (self.nodes + count) * 8 * (self.packing.words - 1)
        if self.bytes_held + passing + indexed > self.budget.bytes:
            raise OutOfBudget
        if self.links_used > len(self.links):
            longer = np.zeros(2 * self.links_used, np.int32)
            longer[:first] = self.links[:first]
            self.links = longer
        self.chunks[node].append(_Chunk(self.nodes, count, first, ways, chances))
        self.nodes += count
        return np.arange(first, first + count)

    def _graph(self) -> Graph:
        """Number the nodes afresh, so that those of one node are together."""
        nodes = sorted(self.chunks, key=self.batch.order.__getitem__, reverse=True)
        numbers, spans, size = np.arange(self.nodes), [], self.outcomes.count
        for node in nodes:
            start = size
            for chunk in self.chunks[node]:
                numbers[chunk.first_node : chunk.first_node + chunk.situations] += size - chunk.first_node
                size += chunk.situations
            spans.append(slice(start, size))
        blocks = [self._block(node, vertices, numbers) for node, vertices in zip(nodes, spans, strict=True)]
        self._numbers, self.links = numbers, self.links[:1].copy()
        return assemble(self.batch.order, self.outcomes.count, int(numbers[self.links[0]]), blocks)

    def _block(self, node: int, nodes: slice, numbers: Array) -> Block:
        self.budget.spend("putting the situations in order")
        chunks = self.chunks.pop(node)
        targets = np.zeros((max(chunk.ways for chunk in chunks), nodes.stop - nodes.start), np.intp)
        column = 0
        for chunk in chunks:
            first, ways, count = chunk.first_link, chunk.ways, chunk.situations
            targets[:ways, column : column + count] = self.links[first : first + ways * count].reshape(ways, count)
            column += count
        targets, chances = numbers.take(targets), chunks[0].chances
        if chances is not None:
            here = self.cfg.nodes[node]
            if node in self.folded or (here.kind is Kind.DRAW and not _is_fixed(here)):
                chances = np.concatenate([chunk.chances for chunk in chunks], axis=1)
            if not chances.all():
                targets = np.where(targets == CLOSED, targets.max(axis=0), targets)
        return Block(node, nodes, targets, chances, self.cfg.nodes[node].is_move)


def _is_fixed(here: Node) -> bool:
    return all(condition.op == "const" for condition in here.conditions)
