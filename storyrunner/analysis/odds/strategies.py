"""A lower bound on the best play, from a strategy that is learnt by playing it.

A strategy is a liking for each move: of those that are open, it picks at random by that. After each round, the moves
that the winners took more often than their likings would explain are liked more. A round's luck is fresh, so its
share of wins is a fair sample of its strategy, and the best play does at least as well as any strategy.
"""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.cfg.graph import CFG, Kind
from storyrunner.analysis.odds.batch_simulation import Runs
from storyrunner.analysis.odds.estimates import clopper_pearson
from storyrunner.analysis.odds.packing import Array
from storyrunner.core.steps import Offer

_DOUBT = 1e-8
_MOST_ROUNDS = 40
_IDLE_ROUNDS = 5
_FIRST_RUNS = 2_000
_MOST_RUNS = 10_000
_CELLS_KEPT = 20_000_000
_MOST_LAPS = 300
_STRONGEST = 30.0
_BOLDNESS = 12

Choices = list[tuple[Array, Array, Array, Array]]
"""For each time that runs waited together: the moves, the chance of each for each run, the ways taken, the runs."""


def chance_of_strategy(cfg: CFG, goal: set[int], way: Sequence[Offer], budget: Budget) -> float:
    """It begins with a liking for the moves of the way, if one is known."""
    learner = _Learner(cfg, goal, way)
    runs, low, idle = _FIRST_RUNS, 0.0, 0
    with suppress(OutOfBudget):
        for _ in range(_MOST_ROUNDS):
            wins, cells = learner.play(runs, budget)
            bound = clopper_pearson(wins, wins, runs, _DOUBT)[0]
            low, idle = max(low, bound), 0 if bound > low + 0.002 else idle + 1
            if idle == _IDLE_ROUNDS or not wins:
                break
            runs = max(100, min(_MOST_RUNS, int(0.7 * runs * _CELLS_KEPT / max(cells, 1))))
    return low


class _Learner:
    def __init__(self, cfg: CFG, goal: set[int], way: Sequence[Offer]) -> None:
        self.cfg = cfg
        self.goal = goal
        self.batch = Runs(cfg, seed=1)
        numbers: dict[Offer, int] = {}
        self.moves = {
            node: np.array([numbers.setdefault(offer, len(numbers)) for offer in cfg.nodes[node].offers])
            for node in cfg.of_kind(Kind.WAIT)
        }
        self.likings = np.zeros(len(numbers))
        """Logarithms. Those of the way are just high enough that a run leaves it now and then."""
        self.likings[[numbers[offer] for offer in way if offer in numbers]] = np.log(1 + len(set(way)))

    def play(self, runs: int, budget: Budget) -> tuple[int, int]:
        """Gives the wins, and the numbers that had to be kept. A run that goes on too long counts as lost."""
        batch, has_won, cells = self.batch, np.zeros(runs, bool), 0
        weights, choices = np.exp(self.likings), Choices()
        batch.start(runs)
        for node, packed, tags in batch:
            here = self.cfg.nodes[node]
            budget.spend("learning a good way to play")
            if node in self.goal:
                has_won[tags] = True
            elif not here.next or batch.lap > _MOST_LAPS or cells > _CELLS_KEPT:
                continue
            elif here.kind is Kind.WAIT:
                chances = batch.open_ways(here, packed) * weights[self.moves[node], None]
                rising = chances.cumsum(axis=0)
                ways = np.add.reduce(rising <= batch.luck.random(len(tags)) * rising[-1])
                chances /= np.maximum(rising[-1], 1e-300)
                choices.append((self.moves[node], chances.astype(np.float32), ways, tags))
                cells += chances.size + 4 * len(tags) + 100
                batch.scatter(here, packed, tags, ways)
            else:
                batch.step(here, packed, tags)
        self._learn(choices, has_won)
        return int(has_won.sum()), cells

    def _learn(self, choices: Choices, has_won: Array) -> None:
        surplus, variance = np.zeros((2, len(self.likings)))
        for moves, chances, ways, tags in choices:
            winners = has_won[tags]
            expected = chances[:, winners]
            surplus[moves] += np.bincount(ways[winners], minlength=len(moves)) - expected.sum(axis=1)
            variance[moves] += (expected * (1 - expected)).sum(axis=1)
        # A surplus within one standard deviation is taken for luck, and a sure but slight one moves a liking slightly.
        steps = np.clip(np.abs(surplus) / np.sqrt(variance + 1) - 1, 0, 4) / 2
        self.likings += np.clip(_BOLDNESS * surplus / (variance + 1), -steps, steps)
        np.clip(self.likings, -_STRONGEST, _STRONGEST, out=self.likings)
