"""Letting random readers loose on a story, one by one and many at once."""

import random
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from functools import cache
from itertools import accumulate, count
from math import isqrt

import numpy as np

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.cfg.graph import CFG, Kind
from storyrunner.analysis.explicit.stepper import Stepper, Stop
from storyrunner.analysis.odds.batch_simulation import Runs
from storyrunner.analysis.odds.estimates import Sample
from storyrunner.analysis.odds.listing import weights_of
from storyrunner.analysis.odds.outcomes import UNFINISHED, Outcomes
from storyrunner.analysis.odds.packing import Array
from storyrunner.analysis.odds.traps import Traps, marks_passed
from storyrunner.support.graphs import reachable

_SEED = 0
_RUNS_ONE_BY_ONE = 1_000
_MOST_FORKS = 1 << 17
_LEAST_FORKS = 512
_FIRST_RUNS = 9_000
_FIRST_WORDS = 40_000
_RUNS_AT_ONCE = 110_000
_BYTES_AT_ONCE = 120 << 20
_FIRST_REVIEW = 64
"""A run is tested for a trap after this many forks, and again at each doubling."""
_STRAGGLERS = 20
_WAYS_A_GUESS = 16


def sample(cfg: CFG, outcomes: Outcomes, labels: Mapping[int, Hashable], budget: Budget, most: int) -> Sample:
    """The luck is always the same. Only the number of runs depends on the time, if there is too little for `most`.

    Runs in arrays are far quicker if they keep together, but none is over until nearly all are. So some are first
    made one by one, and so are the rest if arrays do no good. If many are cut off, more would narrow no range.
    """
    sampler = _Sampler(cfg, outcomes, labels, budget)
    total = sampler.one_by_one(min(most, _RUNS_ONE_BY_ONE), budget.share(0.3))
    if total.cut_off > isqrt(total.runs) or budget.left < 0:
        return total
    batch, first_runs = Runs(cfg, _SEED), total.runs
    room = max(1, _BYTES_AT_ONCE // (len(set(labels.values())) + 100 + 40 * batch.packing.words))
    runs = min(_FIRST_RUNS, _FIRST_WORDS // batch.packing.words + 1)
    with suppress(OutOfBudget):
        while runs := min(runs, room, most - total.runs):
            before = budget.left
            total += sampler.in_arrays(batch, runs, budget.share(0.6), total.runs)
            affordable = int(runs * budget.left / max(before - budget.left, 1e-6) / 2)
            runs = min(_RUNS_AT_ONCE, max(0, affordable - affordable % 1_000))
    return total + sampler.one_by_one(most - total.runs, budget) if total.runs == first_runs < most else total


class _Sampler:
    def __init__(self, cfg: CFG, outcomes: Outcomes, labels: Mapping[int, Hashable], budget: Budget) -> None:
        self.cfg = cfg
        self.labels = labels
        self.traps = Traps(cfg, budget)
        self.stops = outcomes.of_nodes(cfg)
        self._stepper = Stepper(cfg)
        self._luck = random.Random(_SEED)
        self._weights = cache(self._weights_of)
        self._ahead = cache(lambda node: self._labels_at(reachable([node], cfg.after)))
        self._longest = 0
        """The forks of the longest run that was over."""
        self._patience = _MOST_FORKS
        """It halves each time that a run is cut off, so that endless ones cost little."""

    def one_by_one(self, runs: int, budget: Budget) -> Sample:
        """It makes at least one run."""
        found = Sample()
        with suppress(OutOfBudget):
            while found.runs < runs:
                self._stepper.passed[:] = bytes(len(self.cfg.nodes))
                self._finish(found, self._stepper.start(), 0, set(), budget)
                budget.spend(f"sampling: {found.runs:,} readings so far")
        return found

    def in_arrays(self, batch: Runs, runs: int, budget: Budget, earlier: int) -> Sample:
        """Those that stay long in a loop are finished one by one."""
        found, doing = Sample(), f"sampling: {earlier:,} readings so far"
        passed: dict[Hashable, Array] = defaultdict(lambda: np.zeros(runs, bool))
        moves, kept_up = np.zeros(runs, np.int64), np.ones(runs, bool)
        batch.start(runs)
        for node, packed, tags in batch:
            budget.spend(doing)
            here = self.cfg.nodes[node]
            if node in self.labels:
                passed[self.labels[node]][tags] = True
            if node in self.stops:
                found.outcomes[self.stops[node]] += len(tags)
            elif batch.lap > _FIRST_REVIEW and (batch.lap > self._longest or batch.in_part + len(tags) < _STRAGGLERS):
                kept_up[tags] = False
                for column, run in zip(packed.T, tags.tolist(), strict=True):
                    budget.spend(doing)
                    values = batch.packing.for_stepper(column, self.cfg.live[node], self._stepper.shifts)
                    self._stepper.passed[:] = bytes(len(self.cfg.nodes))
                    behind = {label for label, flags in passed.items() if flags[run]}
                    self._finish(found, self._stepper.advance(node, values), int(moves[run]), behind, budget)
            else:
                if here.kind is Kind.WAIT:
                    moves[tags] += 1
                found.outcomes[UNFINISHED] += batch.step(here, packed, tags)
        moves = moves[kept_up]
        found.passed.update({label: int(np.count_nonzero(flags & kept_up)) for label, flags in passed.items()})
        squares = float(np.square(moves, dtype=float).sum())
        return found + Sample(len(moves), int(moves.sum()), squares, int(moves.max(initial=0)))

    def _finish(self, found: Sample, stop: Stop, moves: int, passed: set[Hashable], budget: Budget) -> None:
        """Go on with one run, for at most a third of the time that is left."""
        (node, values), nodes, time_to_stop = stop, self.cfg.nodes, budget.left * 2 / 3
        outcome, ahead, review = None, set[Hashable](), 0
        for fork in count():
            if (choice := self._choose(node, values)) is None:
                outcome, self._longest = self.stops.get(node, UNFINISHED), max(self._longest, fork)
                break
            if fork == review:
                review = max(2 * fork, _FIRST_REVIEW)
                if self.traps.holds((node, values), fork // 2):
                    outcome, ahead = UNFINISHED, self._labels_at(self.traps.inside)
                    break
                if fork >= max(self._patience, 4 * self._longest) or (
                    fork > _LEAST_FORKS and budget.left < time_to_stop
                ):
                    self._patience, ahead = max(fork // 2, _LEAST_FORKS), self._ahead(node)
                    break
            moves += nodes[node].kind is Kind.WAIT
            node, values = self._stepper.take(node, values, choice)
        passed |= self._labels_at(marks_passed(self._stepper))
        if outcome is None:
            found.cut_off += 1
            found.passed_before_cut.update(passed)
        else:
            found.outcomes[outcome] += 1
        found.runs += 1
        found.moves += moves
        found.squared_moves += moves**2
        found.most_moves = max(found.most_moves, moves)
        found.passed.update(passed)
        found.might_pass.update(ahead - passed)

    def _labels_at(self, nodes: Iterable[int]) -> set[Hashable]:
        return {self.labels[node] for node in nodes if node in self.labels}

    def _choose(self, node: int, values: int) -> int | None:
        stepper, luck, here = self._stepper, self._luck, self.cfg.nodes[node]
        if here.kind is Kind.DICE:
            return stepper.choices(node, values)[self._draw(self._weights(node))]
        # Of many ways, drawing until one is open is as fair as testing them all, and usually far quicker.
        for _ in range(len(here.next) // _WAYS_A_GUESS):
            way = self._draw(self._weights(node)) if here.weights else luck.randrange(len(here.next))
            if stepper.is_open(node, values, way):
                return way
        choices = stepper.choices(node, values)
        if len(choices) < 2:
            return choices[0] if choices else None
        if here.kind is Kind.WAIT:
            return luck.choice(choices)
        return choices[self._draw(list(accumulate(weights_of(here, choices))))]

    def _draw(self, rising: list[int]) -> int:
        return bisect_right(rising, self._luck.randrange(rising[-1]))

    def _weights_of(self, node: int) -> list[int]:
        here = self.cfg.nodes[node]
        return list(accumulate(weights_of(here, range(len(here.next)))))
