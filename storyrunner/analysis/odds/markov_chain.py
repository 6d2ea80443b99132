"""What becomes of the random reader, in floats with a bound on the error."""

from collections.abc import Callable
from contextlib import suppress
from operator import mul

import numpy as np

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.odds.graph import ROUNDING, Graph, Links, Part
from storyrunner.analysis.odds.outcomes import TOLERANCE, UNFINISHED, Number, Reading, Unsolved
from storyrunner.analysis.odds.packing import Array

Gains = tuple[float, float]
"""What is added for each move, and for each draw of luck."""
Total = Callable[[int | None], tuple[float, float]]
"""The chance of an outcome, or with None the mean number of moves; and the most that it can be out."""

_MOST_LAPS = 60
"""Sweeps suit a part that the reader has nearly always left after this many laps."""
_MOST_SWEEPS = 2_000
_FEW_OUTCOMES = 16
"""Up to this many are each solved for alone."""
_REMEMBERED = 6
_QUICK = 0.2
"""While each sweep cuts the changes to this share, guessing ahead costs more than it saves."""
_RARE = 1e-4
"""A chance below this is not taken as what the others leave over, since that would lose its digits."""


def read(graph: Graph, budget: Budget) -> Reading:
    if len(graph.reached) > _FEW_OUTCOMES:
        with suppress(Unsolved, OutOfBudget):
            return _reading(*_factoring(graph, budget, all_at_once=True))
    try:
        return _reading(graph.reached, _sweeping(graph, budget))
    except Unsolved:
        return _reading(*_factoring(graph, budget))


def _reading(reached: set[int], total: Total) -> Reading:
    def checked(outcome: int | None) -> float:
        value, error = total(outcome)
        # A float has too few digits to give a very long mean to within the tolerance.
        if not error < max(TOLERANCE, value * 1e-12) / (1 if outcome is None else len(reached)):
            raise Unsolved
        return value

    moves = None if UNFINISHED in reached else checked(None)
    *others, last = sorted(reached)
    chances: dict[int, Number] = {outcome: checked(outcome) for outcome in others}
    rest = 1 - sum(chances.values())
    chances[last] = rest if rest > _RARE else checked(last)
    return Reading(chances, moves)


def _sweeping(graph: Graph, budget: Budget) -> Total:
    """If no equation of a part is out by more than r, no value is out by more than r times the mean stay in it."""
    stays = _longest_stays(graph, budget)
    share = TOLERANCE / len(graph.reached)
    allowed = share / 10 / max(1, sum(part.loops for part in graph.parts))

    def settle(values: Array, gains: list[Gains]) -> list[float]:
        return [
            _settle(part, values, gain, allowed / stay, budget)
            for part, gain, stay in zip(graph.parts, gains, stays, strict=True)
        ]

    def total(outcome: int | None) -> tuple[float, float]:
        values = np.zeros(graph.size)
        if outcome is not None:
            values[outcome] = 1
        misses = settle(values, [(outcome is None, 0)] * len(stays))
        value, error = float(values[graph.start]), sum(map(mul, misses, stays))
        if error > (TOLERANCE if outcome is None else share):
            # That supposes the longest stay in every part. Summing the misses along the reader's way is tighter.
            values[:] = 0
            misses = settle(values, [(miss, miss) for miss in misses])
            error = float(values[graph.start]) + sum(map(mul, misses, stays))
        return value, error

    return total


def _settle(part: Part, values: Array, gains: Gains, allowed: float, budget: Budget) -> float:
    """Sweep until the equations are nearly met. Gives the most that any can be out."""
    rounding = max(block.rounding for block in part.blocks) + ROUNDING
    guesser, change = _Guesser(), np.inf
    for _ in range(_MOST_SWEEPS):
        changes = _sweep(part, values, gains, budget)
        heads, before, change = values[part.head_nodes], change, _largest(changes)
        if change <= max(allowed, rounding * _largest(heads)):
            return change + rounding * _largest(values[part.nodes])
        if change > before * _QUICK:
            values[part.head_nodes] = guesser.guess(heads, changes)
    raise Unsolved


class _Guesser:
    """Anderson's acceleration: the mix of the last few sweeps whose changes come nearest to cancelling out."""

    def __init__(self) -> None:
        self._last: tuple[Array, Array] | None = None
        self._steps = 0
        self._products = np.zeros((_REMEMBERED, _REMEMBERED))

    def guess(self, values: Array, changes: Array) -> Array:
        last, self._last = self._last, (values, changes)
        if last is None:
            self._values, self._changes = np.zeros((2, _REMEMBERED, len(values)))
            return values
        row = self._steps % _REMEMBERED
        self._steps += 1
        scale = _largest(changes - last[1]) or 1.0
        self._values[row], self._changes[row] = (values - last[0]) / scale, (changes - last[1]) / scale
        known, count = self._changes[: self._steps], min(self._steps, _REMEMBERED)
        # Not `@`, which wakes a thread for each core.
        self._products[row, :count] = self._products[:count, row] = np.einsum("ik,k->i", known, self._changes[row])
        products = self._products[:count, :count] + 1e-12 * np.eye(count) * (1 + self._products.max())
        mix = np.linalg.solve(products, np.einsum("ik,k->i", known, changes))
        guess: Array = values - np.einsum("i,ik->k", mix, self._values[: self._steps])
        return guess


def _largest(values: Array) -> float:
    return float(np.abs(values).max(initial=0))


def _longest_stays(graph: Graph, budget: Budget) -> list[float]:
    """For each part, a bound on the mean number of steps that a run takes in it, wherever it starts."""
    steps, stays = np.zeros(graph.size), []
    for part in graph.parts:
        for _ in range(_MOST_LAPS):
            change = _largest(_sweep(part, steps, (1, 1), budget))
            if change < 0.5:
                break
        else:
            raise Unsolved
        stays.append(steps[part.nodes].max() / (1 - change) * (1 + TOLERANCE))
        steps[part.nodes] = 0
    return stays


def _sweep(part: Part, values: Array, gains: Gains, budget: Budget) -> Array:
    """Work out each value once more. Gives the changes at the loop heads: no equation is now out by more."""
    budget.spend("following the random reader")
    before, (for_move, for_luck) = values[part.head_nodes], gains
    for block in part.blocks:
        mean = block.mean(values.take(block.targets), out=values[block.nodes])
        if gain := for_move if block.is_move else for_luck:
            mean += gain
    changes: Array = values[part.head_nodes] - before
    return changes


def _factoring(graph: Graph, budget: Budget, all_at_once: bool = False) -> tuple[set[int], Total]:
    from storyrunner.analysis.odds.linear_solver import Chain, next_towards

    sources, targets, chances = graph.whole.links()
    trapped = next_towards(np.arange(graph.size) < graph.outcomes, sources, targets) < 0
    links = Links(sources, np.where(trapped[sources], UNFINISHED, targets), chances)
    chain = Chain(links, graph.size, budget)
    reached = graph.reached | {UNFINISHED} if trapped.any() else graph.reached
    if all_at_once:
        arrivals, error = chain.stops_from(graph.start)

    def total(outcome: int | None) -> tuple[float, float]:
        if all_at_once and outcome is not None:
            # The bound is on the sum of the errors, so each outcome answers for its share.
            return float(arrivals[outcome]), error / len(reached)
        values = np.zeros(graph.size)
        if outcome is not None:
            values[outcome] = 1
        errors = chain.totals(values, graph.whole.moves() if outcome is None else 0.0)
        return float(values[graph.start]), float(errors[graph.start])

    return reached, total
