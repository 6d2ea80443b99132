"""The figures of `odds`, by linear algebra over every situation.

Node 0 is the moment before the story starts. A row is one move, as a list of `Step`s.
"""

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.linalg import splu

from tests.oracle.explore import Exploration, closure
from tests.oracle.situation import Situation, TooBig

Wide = np.longdouble
# A move must be better by this much to be switched to, so that rounding never picks one that stalls.
BETTER = 1e-15


class Step(NamedTuple):
    chance: Wide
    target: int
    entered: frozenset


def odds(data, limit=3000, states=False):
    """The figures as `odds --json` has them, or None if there are more than `limit` situations.

    With `states`, the key "states" maps each state to the chance that the random reader ever enters it.
    """
    try:
        seen = Exploration(data, limit)
    except TooBig:
        return None
    number = {outcome: index for index, outcome in enumerate(seen.depth, start=1)}
    menus = [[seen.start], *(seen.moves.get(outcome, []) for outcome in number)]
    choices = [[_row([move], number) for move in menu] for menu in menus]
    reader = [_row([move for move in menu if not move.tidying], number) for menu in menus]
    ended = {node: at for at, node in number.items() if isinstance(at, Situation) and at.ending}

    def figures(goal):
        random = _chances(reader, lambda step: step.target in goal)[0]
        return {"random": float(random), "best": float(_best(choices, goal))}

    can_end = closure(ended, _sources(reader))
    visited = closure([0], {node: [step.target for step in row] for node, row in enumerate(reader)})
    found = {
        "endings": {
            id: figures({node for node, at in ended.items() if at.state == id})
            for id, state in seen.story.states.items()
            if state.ending
        },
        "win": figures({node for node, at in ended.items() if at.ending == "win"}),
        "unfinished": float(_chances(reader, lambda step: step.target not in can_end)[0]),
        "moves": None,
    }
    if visited <= can_end:
        costs = {node: Wide(node != 0) for node in visited - ended.keys()}
        found["moves"] = float(_totals(reader, costs)[0])
    if states:
        found["states"] = {
            id: float(_chances(reader, lambda step, id=id: id in step.entered)[0]) for id in seen.story.states
        }
    return found


def _row(moves, number):
    """The steps of an even pick among these moves, and then among the answers to one that asks."""
    shares = sum(move.share for move in moves)
    return [
        Step(_wide(Fraction(chance * move.share, shares)), number[outcome], entered)
        for move in moves
        for (outcome, entered, *_), chance in move.results.items()
    ]


def _wide(fraction):
    rough = float(fraction)
    return Wide(rough) + Wide(float(fraction - Fraction(rough)))


def _sources(rows):
    sources = defaultdict(list)
    for node, row in enumerate(rows):
        for step in row:
            sources[step.target].append(node)
    return sources


def _chances(rows, succeeds):
    """For each node, the chance of ever taking a step that `succeeds`."""
    at_once = [sum((step.chance for step in row if succeeds(step)), Wide(0)) for row in rows]
    # A step that succeeds leads out of the chain, to a node that is no part of it.
    rows = [[step._replace(target=None) if succeeds(step) else step for step in row] for row in rows]
    hopeful = closure([None], _sources(rows)) - {None}
    return _totals(rows, {node: at_once[node] for node in hopeful})


def _totals(rows, gains):
    """Solve x[node] = gains[node] + the mean of x one step on, where x is 0 outside `gains`."""
    totals = np.zeros(len(rows), Wide)
    if not gains:
        return totals
    size = len(gains)
    index = {node: position for position, node in enumerate(gains)}
    steps = [(index[n], index.get(step.target, size), step.chance) for n in gains for step in rows[n]]
    source, target, chance = map(np.array, zip(*steps, strict=True))
    entries = np.concatenate([chance, -chance]).astype(float)
    matrix = coo_matrix((entries, (np.tile(source, 2), np.concatenate([source, target]))), (size, size + 1))
    solver = splu(matrix.tocsc()[:, :size])
    x = np.zeros(size + 1, Wide)
    # Each round solves for what is still missing. Written as differences, that loses almost no digits.
    for _ in range(50):
        missing = np.array(list(gains.values()), Wide)
        np.add.at(missing, source, chance * (x[target] - x[source]))
        correction = solver.solve(missing.astype(float))
        x[:size] += correction
        if np.all(np.abs(correction) <= 1e-14 * np.maximum(1, np.abs(x[:size]))):
            totals[list(gains)] = x[:size]
            return totals
    raise ArithmeticError("the equations are too ill-conditioned to solve")


def _best(choices, goal):
    """Policy iteration. Switching moves only for a gain never makes the player stall."""
    policy = _heading_for(choices, goal)
    while True:
        worth = _chances(policy, lambda step: step.target in goal)
        worth[list(goal)] = 1
        worth = list(worth)
        improved = False
        for node, rows in enumerate(choices):
            gains = [sum(step.chance * (worth[step.target] - worth[node]) for step in row) for row in rows]
            if rows and max(gains) > BETTER and rows[gains.index(max(gains))] is not policy[node]:
                policy[node] = rows[gains.index(max(gains))]
                improved = True
        if not improved:
            return worth[0]


def _heading_for(choices, goal):
    """A policy that has some chance of the goal wherever any policy has."""
    leading_to = defaultdict(list)
    for node, rows in enumerate(choices):
        for row in rows:
            for step in row:
                leading_to[step.target].append((node, row))
    policy = [[] for _ in choices]
    queue = list(goal)
    for target in queue:
        for node, row in leading_to[target]:
            if not policy[node]:
                policy[node] = row
                queue.append(node)
    return policy
