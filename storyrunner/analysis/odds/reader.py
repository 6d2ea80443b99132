"""What becomes of the random reader, in floats with a bound on the error."""

from collections.abc import Callable

import numpy as np

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.odds.graph import ROUNDING, Graph, Links, Part
from storyrunner.analysis.odds.outcomes import TOLERANCE, UNFINISHED, Number, Reading, Unsolved
from storyrunner.analysis.odds.packing import Array

Total = Callable[[int | None], tuple[float, float]]
"""The chance of an outcome, or with None the mean number of moves; and the most that it can be out."""

_MOST_LAPS = 60
"""Sweeps suit a part that the reader has nearly always left after this many laps."""


def read(graph: Graph, budget: Budget) -> Reading:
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
    chances: dict[int, Number] = {outcome: checked(outcome) if len(reached) > 1 else 1.0 for outcome in reached}
    return Reading(chances, moves)


def _sweeping(graph: Graph, budget: Budget) -> Total:
    """If no equation of a part is out by more than r, no value is out by more than r times the mean stay in it."""
    stays = _longest_stays(graph, budget)
    allowed = TOLERANCE / 1_000 / max(1, sum(part.loops for part in graph.parts))

    def total(outcome: int | None) -> tuple[float, float]:
        values, error = np.zeros(graph.size), 0.0
        if outcome is not None:
            values[outcome] = 1
        for part, stay in zip(graph.parts, stays, strict=True):
            rounding = max(block.rounding for block in part.blocks) + ROUNDING
            while True:
                change = _sweep(part, values, budget, for_move=float(outcome is None))
                blur = rounding * values[part.nodes].max()
                if change <= max(allowed / stay, blur):
                    break
            error += stay * (change + blur)
        return float(values[graph.start]), error

    return total


def _longest_stays(graph: Graph, budget: Budget) -> list[float]:
    """For each part, a bound on the mean number of steps that a run takes in it, wherever it starts."""
    steps, stays = np.zeros(graph.size), []
    for part in graph.parts:
        for _ in range(_MOST_LAPS):
            change = _sweep(part, steps, budget, for_move=1, for_luck=1)
            if change < 0.5:
                break
        else:
            raise Unsolved
        stays.append(steps[part.nodes].max() / (1 - change) * (1 + TOLERANCE))
        steps[part.nodes] = 0
    return stays


def _sweep(part: Part, values: Array, budget: Budget, for_move: float, for_luck: float = 0) -> float:
    """Work out each value once more. Gives the most that any equation can now be out, apart from rounding."""
    budget.spend("following the random reader")
    change = 0.0
    for block in part.blocks:
        mean = block.mean(values.take(block.targets))
        if gain := for_move if block.chances is None else for_luck:
            mean += gain
        if block in part.loop_heads:
            change = max(change, float(np.abs(mean - values[block.nodes]).max()))
        values[block.nodes] = mean
    return change


def _factoring(graph: Graph, budget: Budget) -> tuple[set[int], Total]:
    from storyrunner.analysis.odds.chains import Chain, next_towards

    sources, targets, chances = graph.whole.links()
    trapped = next_towards(np.arange(graph.size) < graph.outcomes, sources, targets) < 0
    links = Links(sources, np.where(trapped[sources], UNFINISHED, targets), chances)
    chain = Chain(links, graph.size, budget)

    def total(outcome: int | None) -> tuple[float, float]:
        values = np.zeros(graph.size)
        if outcome is not None:
            values[outcome] = 1
        errors = chain.totals(values, graph.whole.chooses().astype(float) if outcome is None else 0.0)
        return float(values[graph.start]), float(errors[graph.start])

    return graph.reached | {UNFINISHED} if trapped.any() else graph.reached, total
