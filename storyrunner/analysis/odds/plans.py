"""The first move of a best way to a goal."""

from functools import cache, partial

import numpy as np

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg.answers import Asking
from storyrunner.analysis.cfg.graph import CFG
from storyrunner.analysis.explicit.stepper import Stepper
from storyrunner.analysis.odds.decision_process import Play, play_best
from storyrunner.analysis.odds.graph import Graph
from storyrunner.analysis.odds.linear_solver import costs_to
from storyrunner.analysis.odds.outcomes import CLOSED, TOLERANCE, UNKNOWN, Goal, Outcomes, Unsolved, to_float
from storyrunner.analysis.odds.packing import Array
from storyrunner.analysis.odds.solver import Solver
from storyrunner.analysis.odds.window import within_window
from storyrunner.analysis.odds.without_drops import without_tidying
from storyrunner.core.steps import Offer

_DEAREST_LUCK = 1e9


def best_plan(cfg: CFG, outcomes: Outcomes, goal: Goal, budget: Budget) -> tuple[list[Offer], float]:
    """The move and the parts of its answer, unless the goal is out of reach, and the chance. The CFG starts at a wait.

    Drops and huge numbers multiply the situations, and cannot better a sure win. Raises OutOfBudget or Unsolved.
    """
    untidy = without_tidying(cfg)
    stages = {within_window(untidy): False} if untidy is not cfg else {}
    for simpler, has_all_moves in (stages | {within_window(cfg): True, cfg: True}).items():
        graph = Solver(simpler, outcomes, budget).graph
        play = play_best(graph, goal, budget)
        low, high = play.bounds(graph.start)
        most = play_best(graph, goal | {UNKNOWN}, budget).worth[graph.start] if UNKNOWN in graph.reached else high
        if low == 1 or (has_all_moves and most - low < TOLERANCE and (low or not most)):
            return (_best_move(simpler, graph, play, goal), to_float(high, low == 1)) if high else ([], 0)
    raise Unsolved


def _best_move(cfg: CFG, graph: Graph, play: Play, goal: Goal) -> list[Offer]:
    stepper, distances = Stepper(cfg), cache(partial(_distances, graph, play, goal))
    stop, vertex, chosen = stepper.start(), graph.start, list[Offer]()
    while not chosen or type(cfg.nodes[stop[0]].origin) is Asking:
        block = next(block for block in graph.whole.blocks if vertex < block.nodes.stop)
        ahead = block.targets[:, vertex - block.nodes.start]
        ahead = ahead[ahead != CLOSED]
        keeps = _keeps_chance(play, np.full(len(ahead), vertex), ahead)
        choice = int(keeps.argmax())
        if len(set(ahead[keeps])) > 1:
            choice = int(np.where(keeps, distances()[ahead], np.inf).argmin())
        way = stepper.choices(*stop)[choice]
        chosen.append(cfg.nodes[stop[0]].offers[way])
        stop, vertex = stepper.take(*stop, way), int(ahead[choice])
    return chosen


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
