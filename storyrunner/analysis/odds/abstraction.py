"""A story in which only some variables are kept, and the player has a say wherever another would decide.

That can only help, so its best chance is an upper bound. It also has a situation for each real one.
"""

from dataclasses import replace
from functools import cache

import numpy as np

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg.graph import CFG, Kind, Node
from storyrunner.analysis.cfg.liveness import Reads, live_variables
from storyrunner.analysis.odds.batch_search import BatchSearch
from storyrunner.analysis.odds.outcomes import CLOSED, Outcomes
from storyrunner.analysis.odds.packing import Array, Packed, Packing, members
from storyrunner.core.expression import Expr, build, const, negate


class Abstraction:
    """`kept` has a bit for each variable, and must include their sources. Raises OutOfBudget."""

    def __init__(self, real: CFG, kept: int, outcomes: Outcomes, budget: Budget) -> None:
        self.kept = kept | sum(1 << number for number, var in enumerate(real.vars) if var.kind == "dice")
        self._reads = Reads()
        self._weakened = cache(self._weaken)
        self.cfg = cfg = CFG([self._relaxed(node) for node in real.nodes], real.vars)
        self.is_exact = not any(self.forgotten(test) for node in real.nodes for test in node.conditions)
        cfg.live = live_variables(cfg)
        self.blind_rolls = [
            number
            for number in cfg.of_kind(Kind.DICE)
            if (rolled := cfg.nodes[number].rolled) is None or not cfg.live[cfg.after(number)[0]] >> rolled & 1
        ]
        """The dice that matter only to what is not kept."""
        for number in self.blind_rolls:
            cfg.nodes[number].rolled = None
        self._search = BatchSearch(cfg, outcomes, budget, keeps_index=True)
        self.graph = self._search.graph()
        self._blocks = {block.node: block for block in self.graph.whole.blocks}

    def forgotten(self, condition: Expr) -> int:
        """The variables that it reads and that are not kept."""
        return self._reads.of(condition) & ~self.kept

    def _relaxed(self, node: Node) -> Node:
        conditions = tuple(self._weakened(condition, True) for condition in node.conditions)
        writes = tuple(write for write in node.writes if self.kept >> write[0] & 1)
        kind = node.kind if conditions == node.conditions else Kind.WAIT
        return replace(node, kind=kind, conditions=conditions, writes=writes, promises=())

    def _weaken(self, condition: Expr, favoured: bool) -> Expr:
        if not self.forgotten(condition):
            return condition
        if condition.op == "not":
            return negate(self._weakened(condition.args[0], not favoured))
        if condition.op in ("and", "or"):
            return build(condition.op, *(self._weakened(part, favoured) for part in condition.args))
        return const(favoured)

    def ahead(self, node: int, packing: Packing, real: Packed) -> Array:
        """For real situations at a node where the player has a say here, where each way leads: a row for each."""
        batch, block = self._search.batch, self._blocks[node]
        packed = np.zeros((batch.packing.words, real.shape[1]), np.int64)
        for var in members(self.cfg.live[node]):
            batch.packing.store(packed, var, packing.read(real, var))
        is_open = batch.open_ways(self.cfg.nodes[node], packed)
        columns = self._search.find(node, packed) - block.nodes.start
        return np.where(is_open, block.targets[is_open.cumsum(axis=0) - 1, columns], CLOSED)


def with_sources(cfg: CFG, kept: int) -> int:
    """These variables, and all that their values are worked out from."""
    reads, before = Reads(), -1
    while kept != before:
        before = kept
        for node in cfg.nodes:
            for var, expr in node.writes:
                kept |= reads.of(expr) if kept >> var & 1 else 0
    return kept
