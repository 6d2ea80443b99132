"""Bounds on the best play: from above by an abstraction, and from below by a strategy that is really played.

The strategy picks among the open moves by their worth in the abstraction, and by a liking for each that is learnt
from its wins (policy gradient). Wherever real play falls short of what the abstraction promised, the variables
that decided are blamed, and the next abstraction keeps the worst. Each round's luck is fresh, so its share of wins
is a fair sample of some strategy, and the best play does at least as well as any.
"""

from collections import defaultdict
from contextlib import suppress
from math import log2

import numpy as np

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.cfg.graph import CFG, Kind
from storyrunner.analysis.odds.abstraction import Abstraction, with_sources
from storyrunner.analysis.odds.batch_stepping import Runs
from storyrunner.analysis.odds.decision_process import discounted_worth, play_best
from storyrunner.analysis.odds.estimates import clopper_pearson
from storyrunner.analysis.odds.linear_solver import costs_to
from storyrunner.analysis.odds.outcomes import Bounds, Goal, Outcomes, Unsolved
from storyrunner.analysis.odds.packing import Array, Packed, members
from storyrunner.core.steps import Offer

_DOUBT = 1e-8
_FIRST_RUNS = 1_000
_MOST_RUNS = 16_000
_MOST_CELLS = 20_000_000
_MOST_LAPS = 200
_IDLE_ROUNDS = 6
_TRUST = 30
"""The power of a move's worth in its weight."""
_AFTER_A_BLIND_ROLL = 0.95
"""The abstraction makes light of rolls that it does not follow, so the strategy is wary of them."""
_DETOUR = 1.0
"""What is taken from a move's first liking for each move that it adds to the way by the links, up to two."""
_STRONGEST = 30.0
_HASTE = 1e-4
"""What a move takes from the reward for a win, so that stalling is unlearnt."""
_WORTH_KEEPING = 0.003
_BITS_AT_ONCE = 12
_SITUATIONS_A_SECOND = 500_000
_LEAST_SECONDS = 1.0


class Strategy:
    """Anything here may raise OutOfBudget or Unsolved."""

    def __init__(self, cfg: CFG, outcomes: Outcomes, budget: Budget) -> None:
        self._outcomes = outcomes
        self._coarsest = Abstraction(cfg, 0, outcomes, budget)
        numbers: dict[Offer, int] = {}
        self._moves = {
            node: np.array([numbers.setdefault(offer, len(numbers)) for offer in cfg.nodes[node].offers], int)
            for node in cfg.of_kind(Kind.WAIT)
        }
        self._likings = np.zeros(len(numbers))
        """The logarithm of a factor in each move's weight."""
        self._seconds = 0.0
        self._too_large: dict[int, float] = defaultdict(float)
        """For variables that could not be kept, the seconds that were allowed."""
        self.start_from(cfg)

    def start_from(self, cfg: CFG) -> None:
        """The same nodes, from a situation that can follow the last start."""
        self.cfg, self._batch, self._runs = cfg, Runs(cfg, seed=1), _FIRST_RUNS

    def aim(self, goal: Goal, budget: Budget) -> "Strategy":
        """It keeps its likings, since what helps towards one goal mostly helps towards another."""
        self._goal, self._ends = goal, self._outcomes.nodes_of(self.cfg, goal)
        self.bounds, self.share = Bounds(0, 1), 0.0
        self._idle, self._runs = 0, _FIRST_RUNS
        self._adopt(self._coarsest, budget)
        nodes = self.cfg.nodes
        links = np.array([(n, to, node.kind is Kind.WAIT) for n, node in enumerate(nodes) for to in node.next]).T
        distances = costs_to(sorted(self._ends), len(nodes), links[0], links[1], links[2] + 1e-6).clip(max=len(nodes))
        self._detours = np.full(len(self._likings), 2.0)
        for node, moves in self._moves.items():
            ahead = distances[nodes[node].next]
            np.minimum.at(self._detours, moves, ahead - ahead.min(initial=len(nodes)))
        return self

    @property
    def is_stuck(self) -> bool:
        return self._idle >= _IDLE_ROUNDS

    def improve(self, budget: Budget) -> None:
        """Play one round, and learn from it. `share` is how often it won."""
        left, runs = budget.left, min(self._runs, _MOST_CELLS // (len(self._likings) + 1) + 1)
        rewards, scores, blame = self._play(runs, budget)
        wins = int(np.count_nonzero(rewards))
        before, self.share = self.bounds, wins / runs
        self.bounds = before.within(Bounds(clopper_pearson(wins, wins, runs, _DOUBT)[0], 1))
        self._idle = 0 if self.bounds.low > before.low + _WORTH_KEEPING else self._idle + (1 if wins else 2)
        self._runs = min(2 * runs, _MOST_RUNS) if wins else runs
        scores *= rewards - rewards.mean()
        # A surplus within one standard deviation is taken for luck.
        surplus = scores.sum(axis=1) / np.sqrt(np.square(scores).sum(axis=1) + 1e-12)
        steps = np.sign(surplus) * np.clip(np.abs(surplus) - 1, 0, 2)
        self._likings = np.clip(self._likings + steps, -_STRONGEST, _STRONGEST)
        self._seconds += left - budget.left
        self._refine(blame, budget)

    def first_move(self, node: int, is_bold: bool) -> Offer | None:
        """At the wait where the CFG starts: the move that it likes most, or with `is_bold` one drawn as in play."""
        here, packed = self.cfg.nodes[node], self._batch.packing.start()
        weights = self._weights(node, self._promised(node, packed) * self._batch.open_ways(here, packed))
        way = self._batch.draw(weights)[0] if is_bold else weights.argmax()
        return here.offers[way] if weights.any() else None

    def _adopt(self, abstraction: Abstraction, budget: Budget) -> None:
        play = play_best(abstraction.graph, self._goal, budget)
        low, high = play.bounds(abstraction.graph.start)
        self.bounds = self.bounds.within(Bounds(low if abstraction.is_exact else 0, high))
        discounts = dict.fromkeys(abstraction.blind_rolls, _AFTER_A_BLIND_ROLL)
        worth = discounted_worth(abstraction.graph, self._goal, discounts, budget) if discounts else play.worth
        self._abstraction, self._worth = abstraction, worth
        choices = (block for block in abstraction.graph.whole.blocks if block.chances is None)
        self._decisive = {block.node for block in choices if np.ptp(worth[block.targets], axis=0).max() > 1e-6}

    def _refine(self, blame: dict[int, float], budget: Budget) -> None:
        """It takes about as long as all the playing has, and keeps first what costs most for its size."""
        seconds, old = min(max(self._seconds, _LEAST_SECONDS), max(budget.left / 2, 1e-3)), self._abstraction.kept
        wanted = {
            variables: with_sources(self.cfg, variables)
            for variables, loss in blame.items()
            if variables and loss > _WORTH_KEEPING and seconds > 3 * self._too_large[variables]
        }

        def bits(kept: int) -> int:
            return sum(self.cfg.vars[var].bits for var in members(kept & ~old))

        # The situations grow by at least the root of the values that are added.
        room = 2 * log2(seconds * _SITUATIONS_A_SECOND / self._abstraction.graph.size)
        kept, taken = old, list[int]()
        for variables in sorted(wanted, key=lambda each: bits(wanted[each]) ** 2 / min(blame[each], 1)):
            if bits(kept | wanted[variables]) <= (min(room, _BITS_AT_ONCE) if taken else room):
                kept |= wanted[variables]
                taken.append(variables)
        if taken:
            time = budget.share(seconds / budget.left)
            self._too_large[taken[-1]] = seconds
            with suppress(OutOfBudget, Unsolved, MemoryError):
                self._adopt(Abstraction(self.cfg, kept, self._outcomes, time), budget)
                self._idle = 0 if self.share else self._idle

    def _play(self, runs: int, budget: Budget) -> tuple[Array, Array, dict[int, float]]:
        """Each run's reward; how much oftener it made each move than was likely; and the loss by each set of variables.

        In the first round a run that loses goes on as promised, with no reward, so that all obstacles are blamed.
        """
        batch, blame = self._batch, defaultdict[int, float](float)
        rewards, moves = np.zeros((2, runs), np.float32)
        scores = np.zeros((len(self._likings), runs), np.float32)
        batch.start(runs)
        for node, packed, tags in batch:
            here = self.cfg.nodes[node]
            budget.spend("learning a good way to play")
            if node in self._ends:
                rewards[tags] = 1 / (1 + _HASTE * moves[tags])
            elif batch.lap > _MOST_LAPS or not here.next:
                continue
            elif here.kind is not Kind.WAIT and node not in self._decisive:
                batch.step(here, packed, tags)
            else:
                promised, is_open = self._promised(node, packed), batch.open_ways(here, packed)
                if here.kind is Kind.DRAW:
                    is_open = np.arange(len(here.next))[:, None] == batch.draw(is_open * batch.shares(here)[:, None])
                worth = promised * is_open
                losses = np.bincount(promised.argmax(axis=0), promised.max(axis=0) - worth.max(axis=0))
                for way in losses.nonzero()[0]:
                    blame[self._abstraction.forgotten(here.conditions[way])] += losses[way] / runs
                if not self._seconds and (lost := ~worth.any(axis=0)).any():
                    worth[:, lost], moves[tags[lost]] = promised[:, lost], np.inf
                weights = self._weights(node, worth)
                ways = batch.draw(weights)
                if here.kind is Kind.WAIT:
                    taken = np.arange(len(here.next))[:, None] == ways
                    scores[self._moves[node][:, None], tags] += taken - weights / (weights.sum(axis=0) + 1e-300)
                    moves[tags] += 1
                batch.scatter(here, packed, tags, ways)
        return rewards, scores, blame

    def _promised(self, node: int, packed: Packed) -> Array:
        worth: Array = self._worth[self._abstraction.ahead(node, self._batch.packing, packed)]
        return worth

    def _weights(self, node: int, worth: Array) -> Array:
        weights: Array = (worth / np.maximum(worth.max(axis=0), 1e-300)) ** _TRUST
        if (moves := self._moves.get(node)) is not None:
            weights *= np.exp(self._likings[moves] - _DETOUR * self._detours[moves])[:, None]
        return weights
