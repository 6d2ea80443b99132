"""The best chance of a goal, in floats with bounds that hold whatever the rounding.

The best chances are the least values that no step can raise. So any values that no step can raise, even with its
rounding pushed upward, lie above them. A loop in which the player can stall needs no special care.
"""

from dataclasses import dataclass

import numpy as np

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.odds.graph import Graph, Links, Part
from storyrunner.analysis.odds.outcomes import ALMOST_ONE, ALMOST_ZERO, Bounds, Goal
from storyrunner.analysis.odds.packing import Array

_MOST_SWEEPS = 400
_SWEEPS_BEFORE_POLICIES = 300
_MOST_POLICIES = 200
_MOST_SEARCHES = 20
_GAIN = 1e-14


@dataclass
class Play:
    worth: Array
    """For each node, at least its best chance."""
    error: float
    """The most that any of those can be too high."""
    is_sure: Array
    """The nodes from which the goal is known to be certain."""

    def bounds(self, node: int) -> Bounds:
        high = float(self.worth[node])
        if self.is_sure[node] or not high:
            return Bounds(high, high)
        return Bounds(min(max(high - self.error, ALMOST_ZERO), ALMOST_ONE), high)


def play_best(graph: Graph, goal: Goal, budget: Budget) -> Play:
    """Raises Unsolved if some loop defeats it."""
    play = Play(np.zeros(graph.size), 0.0, np.zeros(graph.size, bool))
    play.worth[list(goal)] = play.is_sure[list(goal)] = True
    for part in graph.parts:
        _find_the_sure(part, play.is_sure, budget)
        play.worth[part.nodes] = play.is_sure[part.nodes]
        if play.is_sure[part.nodes].all():
            continue
        sweeps = _raise_until_steady(part, play.worth, budget, _SWEEPS_BEFORE_POLICIES if part.loops else 1)
        if sweeps is None:
            play.error += _solve_by_policies(part, play, budget)
        else:
            # Starting from below, a value is too high only by what the rounding has added.
            play.error += sweeps * sum(2 * block.rounding for block in part.blocks if block.chances is not None)
    return play


def discounted_worth(graph: Graph, goal: Goal, discounts: dict[int, float], budget: Budget) -> Array:
    """About each node's best chance, if each of these nodes of the CFG let only that share of runs go on."""
    worth = np.zeros(graph.size)
    worth[list(goal)] = 1
    for part in graph.parts:
        _raise_until_steady(part, worth, budget, _SWEEPS_BEFORE_POLICIES if part.loops else 1, discounts)
    return worth


def _find_the_sure(part: Part, is_sure: Array, budget: Budget) -> None:
    """Keep the nodes that can reach a sure one, with no luck that leads away from those kept. If slow, keep none."""
    sweeps = 0

    def settle(truth: Array, among: Array | None) -> None:
        nonlocal sweeps
        changed = True
        while changed and sweeps < _MOST_SWEEPS:
            budget.spend("finding the best play")
            before, sweeps = truth[part.head_nodes], sweeps + 1
            for block in part.blocks:
                ahead = truth.take(block.targets)
                holds = ahead.all(axis=0) if among is None and block.chances is not None else ahead.any(axis=0)
                truth[block.nodes] = holds & (truth if among is None else among)[block.nodes]
            changed = not np.array_equal(before, truth[part.head_nodes])

    is_sure[part.nodes] = True
    settle(is_sure, None)
    while part.loops and is_sure[part.nodes].any():
        can_leave = is_sure[: part.nodes.stop].copy()
        can_leave[part.nodes] = False
        settle(can_leave, is_sure)
        if np.array_equal(can_leave[part.nodes], is_sure[part.nodes]):
            break
        is_sure[part.nodes] = can_leave[part.nodes]
        settle(is_sure, None)
    if sweeps >= _MOST_SWEEPS:
        is_sure[part.nodes] = False


def _raise_until_steady(
    part: Part, worth: Array, budget: Budget, most: int, discounts: dict[int, float] | None = None
) -> int | None:
    """Gives the number of sweeps that it took."""
    for sweeps in range(1, most + 1):
        budget.spend("finding the best play")
        before = worth[part.head_nodes]
        for block in part.blocks:
            ahead = worth.take(block.targets)
            raised = np.maximum.reduce(ahead, out=worth[block.nodes])
            if block.chances is not None:
                # A mean is never above the greatest, which stops the upward rounding from creeping for ever.
                np.minimum(raised, block.mean(ahead) + block.rounding, out=raised)
            if discounts and block.node in discounts:
                raised *= discounts[block.node]
        worth[part.head_nodes] = after = np.maximum(before, worth[part.head_nodes])
        if np.array_equal(before, after):
            return sweeps
    return None


def _solve_by_policies(part: Part, play: Play, budget: Budget) -> float:
    """Improve one policy until no move gains. Its chances are a lower bound, and a start for the upper one."""
    worth, size = play.worth[: part.nodes.stop], part.nodes.stop
    links, chooses = part.links(), np.zeros(size, bool)
    chooses[part.nodes] = part.chooses()
    _search_for_the_sure(part, links, chooses, play, budget)
    policy = _first_policy(part, links, chooses, play)
    if (policy < 0).all():
        return 0.0
    errors = _iterate_policies(part, links, chooses, policy, worth, 0, budget)
    floor = (worth - errors)[part.nodes]
    # With a bonus for each draw that outweighs the rounding, the best policy's chances are nearly steady already.
    _iterate_policies(part, links, chooses, policy, worth, 4 * max(block.rounding for block in part.blocks), budget)
    ceiling = worth[: part.nodes.start][links.targets[links.targets < part.nodes.start]].max()
    worth[part.nodes] = np.clip(worth[part.nodes], 0, ceiling)
    if _raise_until_steady(part, worth, budget, 10 * _MOST_SWEEPS) is None:
        worth[part.nodes] = ceiling
    return float((worth[part.nodes] - floor).max())


def _iterate_policies(
    part: Part, links: Links, chooses: Array, policy: Array, worth: Array, bonus: float, budget: Budget
) -> Array:
    """Leaves the last policy's chances in `worth`, and gives bounds on their errors."""
    from storyrunner.analysis.odds.linear_solver import Chain, next_towards

    luck = ~chooses[links.sources] & (policy[links.sources] >= 0)
    choosers = (chooses & (policy >= 0)).nonzero()[0]

    def followed() -> Links:
        chosen = Links(choosers, policy[choosers], np.ones(len(choosers)))
        return Links(*(np.concatenate((every[luck], more)) for every, more in zip(links, chosen, strict=True)))

    for _ in range(_MOST_POLICIES):
        chain = Chain(followed(), len(worth), budget)
        errors, before = chain.totals(worth, bonus * ~chooses[chain.nodes]), policy.copy()
        _improve(part, policy, worth, bonus / 4 or _GAIN)
        # A gain that is only rounding or bonus may be for a way round in circles.
        circling = next_towards(before < 0, *followed()[:2]) < 0
        policy[circling] = before[circling]
        if np.array_equal(policy, before):
            break
    return errors


def _search_for_the_sure(part: Part, links: Links, chooses: Array, play: Play, budget: Budget) -> None:
    """As `_find_the_sure`, but a search follows a long chain in one go."""
    from storyrunner.analysis.odds.linear_solver import next_towards

    sure = play.is_sure[: part.nodes.stop]
    kept = sure | (np.arange(len(sure)) >= part.nodes.start)
    for _ in range(_MOST_SEARCHES):
        budget.spend("finding the best play")
        risky = np.zeros(len(sure), bool)
        risky[links.sources[~kept[links.targets] & ~chooses[links.sources]]] = True
        safe = kept[links.sources] & ~risky[links.sources]
        before, kept = kept, next_towards(sure, links.sources[safe], links.targets[safe]) >= 0
        if np.array_equal(before, kept):
            sure |= kept
            play.worth[: len(sure)][sure] = 1
            return


def _first_policy(part: Part, links: Links, chooses: Array, play: Play) -> Array:
    """For each unsettled node that has any chance, the next on a way out that keeps to the best-looking moves."""
    from storyrunner.analysis.odds.linear_solver import next_towards

    worth = play.worth[: part.nodes.stop]
    exits = (worth > 0) & ((np.arange(len(worth)) < part.nodes.start) | play.is_sure[: len(worth)])
    looks_best = ~chooses[links.sources] | (worth[links.targets] >= worth[links.sources])
    policy = next_towards(exits, links.sources[looks_best], links.targets[looks_best])
    policy = np.where(policy >= 0, policy, next_towards(policy >= 0, links.sources, links.targets))
    policy[exits] = -1
    return policy


def _improve(part: Part, policy: Array, worth: Array, least_gain: float) -> None:
    for block in part.blocks:
        if block.chances is None:
            ahead, chosen = worth.take(block.targets), policy[block.nodes]
            gaining = ((ahead.max(axis=0) > worth[block.nodes] + least_gain) & (chosen >= 0)).nonzero()[0]
            chosen[gaining] = block.targets[ahead[:, gaining].argmax(axis=0), gaining]
