"""Dice that come to only a few results, such as `2d6 + skill > 2d6 + 7`, are folded into one draw."""

from dataclasses import dataclass
from math import prod

import numpy as np

from storyrunner.analysis.cfg.graph import CFG, Kind, Node
from storyrunner.analysis.cfg.liveness import Reads
from storyrunner.analysis.odds.dice import ways_to_roll
from storyrunner.analysis.odds.packing import Array, Packed, Packing, Values
from storyrunner.core.expression import Expr, equals, slot

_MOST_TOTALS = 1 << 20
_MOST_STEPS = 20
_WHOLE_FLOATS = 1 << 53


@dataclass
class FoldedDice:
    steps: list[Node]
    """Rolls and writes, in order."""
    conditions: tuple[Expr, ...]
    """After the steps, just one holds."""
    targets: list[int]
    result: int | None
    """The variable that keeps the result, if any does. It has a way for each of its values."""
    reads: int
    """The variables that decide the chances."""

    def chances(self, packing: Packing, packed: Packed) -> Array:
        """A row for each way. Situations that agree in what it reads are worked out once."""
        _, firsts, alike = np.unique(packing.keys(packed, self.reads), return_index=True, return_inverse=True)
        pieces = -(-len(firsts) * _totals(self.steps) // _MOST_TOTALS)
        chances = [self._chances(packing, packed[:, piece]) for piece in np.array_split(firsts, pieces)]
        return np.concatenate(chances, axis=1).take(alike, axis=1)

    def _chances(self, packing: Packing, packed: Packed) -> Array:
        count, weights = packed.shape[1], np.ones(1)
        for step in self.steps:
            if step.rolled is None:
                packing.apply(step, packed)
                continue
            ways = np.array(ways_to_roll(step.origin.count, step.origin.sides), float)
            totals = (np.arange(len(ways)) + step.origin.count).repeat(packed.shape[1])
            packed, weights = np.tile(packed, len(ways)), np.outer(ways, weights).ravel()
            packing.store(packed, step.rolled, totals)
        values = Values(packing, packed)
        held = [values.holds(condition).reshape(-1, count) for condition in self.conditions]
        return np.array([(holds * weights[:, None]).sum(axis=0) for holds in held]) / weights.sum()  # type: ignore[no-any-return]


def fold_dice(cfg: CFG) -> dict[int, FoldedDice]:
    """By the node of their first roll."""
    reads = Reads()
    found = {node: _fold(cfg, node, reads) for node in cfg.of_kind(Kind.DICE)}
    return {node: folded for node, folded in found.items() if folded}


def _fold(cfg: CFG, first: int, reads: Reads) -> FoldedDice | None:
    number, steps = first, list[Node]()
    by_luck = read = 0
    while (here := cfg.nodes[number]).kind in (Kind.DICE, Kind.SET) and len(steps) < _MOST_STEPS:
        steps.append(here)
        by_luck |= sum(1 << var for var, expr in here.writes if reads.of(expr) & by_luck)
        by_luck |= 0 if here.rolled is None else 1 << here.rolled
        for _, expr in here.writes:
            read |= reads.of(expr)
        number = here.next[0]
    # Whole numbers up to this size are added and multiplied exactly.
    rolls = prod(step.origin.sides**step.origin.count for step in steps if step.rolled is not None)
    if rolls > _WHOLE_FLOATS or _totals(steps) > _MOST_TOTALS:
        return None
    if here.kind is Kind.TEST and not any(cfg.live[node] & by_luck for node in here.next):
        for condition in here.conditions:
            read |= reads.of(condition)
        return FoldedDice(steps, here.conditions, here.next, None, read & cfg.live[first])
    if (lasting := cfg.live[number] & by_luck).bit_count() != 1:
        return None
    var = cfg.vars[result := lasting.bit_length() - 1]
    if var.high - var.low + 1 >= _totals(steps):
        return None
    conditions = tuple(equals(slot(result), value) for value in range(var.low, var.high + 1))
    return FoldedDice(steps, conditions, [number] * len(conditions), result, read & cfg.live[first])


def _totals(steps: list[Node]) -> int:
    return prod(step.origin.count * (step.origin.sides - 1) + 1 for step in steps if step.rolled is not None)
