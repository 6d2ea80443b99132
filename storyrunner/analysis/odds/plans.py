"""The first move of a best way to a goal."""

from typing import NamedTuple

import numpy as np

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.explicit.stepper import Stepper
from storyrunner.analysis.odds.decision_process import Play
from storyrunner.analysis.odds.graph import Graph
from storyrunner.analysis.odds.linear_solver import costs_to
from storyrunner.analysis.odds.outcomes import CLOSED, TOLERANCE, Goal, to_float
from storyrunner.analysis.odds.packing import Array
from storyrunner.analysis.odds.solver import Solver
from storyrunner.core.steps import Offer

_DEAREST_LUCK = 1e9


class Plan(NamedTuple):
    move: Offer | None
    """None if the goal cannot be reached."""
    chance: float


def best_plan(solver: Solver, goal: Goal, budget: Budget) -> Plan:
    """The CFG must start by waiting for a move. Raises OutOfBudget."""
    graph, play = solver.graph, solver.play(goal, budget)
    if not play.worth[graph.start]:
        return Plan(None, 0)
    block = next(block for block in graph.whole.blocks if graph.start < block.nodes.stop)
    ahead = block.targets[:, graph.start - block.nodes.start]
    ahead = ahead[ahead != CLOSED]
    keeps = _keeps_chance(play, np.full(len(ahead), graph.start), ahead)
    choice = int(keeps.argmax())
    if len(set(ahead[keeps])) > 1:
        choice = int(np.where(keeps, _distances(graph, play, goal)[ahead], np.inf).argmin())
    stepper = Stepper(solver.cfg)
    node, values = stepper.start()
    move = solver.cfg.nodes[node].offers[stepper.choices(node, values)[choice]]
    return Plan(move, to_float(play.worth[graph.start], bool(play.is_sure[graph.start])))


def _keeps_chance(play: Play, sources: Array, targets: Array) -> Array:
    before, after = play.worth[sources], play.worth[targets]
    close = (after > 0) & (after >= before - np.maximum(TOLERANCE * before, play.error))
    return np.where(play.is_sure[sources], play.is_sure[targets], close)


def _distances(graph: Graph, play: Play, goal: Goal) -> Array:
    """Pacing up and down keeps the best chance too. So of the moves that keep it, the one to take leads nearest.

    A move costs 1, and luck costs the tries that it would take. The distance depends only on the situation, so it
    goes on falling from one hint to the next.
    """
    sources, targets, chances = graph.whole.links()
    chosen = graph.whole.chooses()[sources - graph.outcomes]
    kept = np.where(chosen, _keeps_chance(play, sources, targets), play.worth[targets] > 0)
    costs = np.where(chosen, 1, np.minimum(1 / chances - 1, _DEAREST_LUCK) + 1e-3)
    return costs_to(sorted(goal), graph.size, sources[kept], targets[kept], costs[kept])
