"""Letting random readers loose on a story, one by one and many at once."""

import random
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Mapping
from contextlib import suppress
from functools import cache
from itertools import accumulate, count
from math import isqrt

import numpy as np

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.cfg.graph import CFG, Kind
from storyrunner.analysis.explicit.stepper import Stepper, Stop
from storyrunner.analysis.odds.batch_stepping import Runs
from storyrunner.analysis.odds.dice import weights_of
from storyrunner.analysis.odds.estimates import Sample
from storyrunner.analysis.odds.outcomes import UNFINISHED, Outcomes
from storyrunner.analysis.odds.packing import Array
from storyrunner.support.graphs import predecessors, reachable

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
_MOST_REMEMBERED = 200_000
_WAYS_A_GUESS = 16


def sample(cfg: CFG, outcomes: Outcomes, labels: Mapping[int, Hashable], budget: Budget, most: int) -> Sample:
    """The luck is always the same. Only the number of runs depends on the time, if there is too little for `most`.

    Runs in arrays are far quicker if they keep together, but none is over until nearly all are. So some are first
    made one by one, and so are the rest if arrays do no good. If many are cut off, more would narrow no range.
    """
    sampler = _Sampler(cfg, outcomes, labels)
    total = sampler.one_by_one(min(most, _RUNS_ONE_BY_ONE), budget.share(0.3))
    if total.cut_off > isqrt(total.runs) or budget.left < 0:
        return total + sampler.one_by_one(min(most, _RUNS_ONE_BY_ONE) - total.runs, budget)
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
    def __init__(self, cfg: CFG, outcomes: Outcomes, labels: Mapping[int, Hashable]) -> None:
        self.cfg = cfg
        self.labels = labels
        self.stops = outcomes.of_nodes(cfg)
        self._stepper, self._scout = Stepper(cfg), Stepper(cfg)
        self._can_end = reachable(cfg.of_kind(Kind.END), predecessors([node.next for node in cfg.nodes]).__getitem__)
        self._traps: dict[Stop, set[Hashable]] = {}
        self._luck = random.Random(_SEED)
        self._weights = cache(lambda here: list(accumulate(weights_of(here, range(len(here.next))))))
        self._ahead = cache(lambda node: {labels[other] for other in reachable([node], cfg.after) if other in labels})
        self._longest = 0
        """The forks of the longest run that was over."""
        self._patience = _MOST_FORKS
        """It halves each time that a run is cut off, so that endless ones cost little."""

    def one_by_one(self, runs: int, budget: Budget) -> Sample:
        """However short the time, it makes a run if one is asked for."""
        found = Sample()
        with suppress(OutOfBudget):
            while found.runs < runs:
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
            elif batch.lap > max(self._longest, _FIRST_REVIEW):
                kept_up[tags] = False
                for column, run in zip(packed.T, tags.tolist(), strict=True):
                    budget.spend(doing)
                    values = batch.packing.for_stepper(column, self.cfg.live[node], self._stepper.shifts)
                    behind = {label for label, flags in passed.items() if flags[run]}
                    self._finish(found, self._stepper.advance(node, values), int(moves[run]), behind, budget)
            else:
                if here.is_move:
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
                if (in_trap := self._trap((node, values), fork // 2)) is not None:
                    outcome, ahead = UNFINISHED, in_trap
                    break
                if fork >= max(self._patience, 4 * self._longest) or (
                    fork > _LEAST_FORKS and budget.left < time_to_stop
                ):
                    self._patience, ahead = max(fork // 2, _LEAST_FORKS), self._ahead(node)
                    break
            moves += nodes[node].is_move
            node, values = self._stepper.take(node, values, choice)
        passed |= self._labels_passed(self._stepper)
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

    def _trap(self, stop: Stop, effort: int) -> set[Hashable] | None:
        """If about this many steps show that no ending can follow, the labels that may yet be passed."""
        if stop[0] not in self._can_end:
            return self._ahead(stop[0])
        if stop in self._traps or not effort:
            return self._traps.get(stop)
        scout, seen, pending = self._scout, {stop}, [stop]
        self._labels_passed(scout)
        for node, values in pending:
            choices = scout.choices(node, values)
            effort -= len(choices) + 1
            if effort < 0 or self.cfg.nodes[node].kind is Kind.END:
                return None
            fresh = {scout.take(node, values, choice) for choice in choices} - seen
            seen |= fresh
            pending += fresh
        inside = self._labels_passed(scout)
        if len(self._traps) < _MOST_REMEMBERED:
            self._traps |= dict.fromkeys(seen, inside)
        return inside

    def _labels_passed(self, stepper: Stepper) -> set[Hashable]:
        """Since it was last asked."""
        marks = np.frombuffer(stepper.passed, bool).nonzero()[0].tolist()
        stepper.passed[:] = bytes(len(stepper.passed))
        return {self.labels[mark] for mark in marks if mark in self.labels}

    def _choose(self, node: int, values: int) -> int | None:
        stepper, luck, here = self._stepper, self._luck, self.cfg.nodes[node]
        if here.kind is Kind.DICE:
            return stepper.choices(node, values)[self._draw(self._weights(here))]
        # Of many ways, drawing until one is open is as fair as testing them all, and usually far quicker.
        for _ in range(len(here.next) // _WAYS_A_GUESS):
            way = self._draw(self._weights(here))
            if stepper.is_open(node, values, way):
                return way
        choices = stepper.choices(node, values)
        if len(choices) < 2 or here.kind is Kind.WAIT:
            return luck.choice(choices) if choices else None
        return choices[self._draw(list(accumulate(weights_of(here, choices))))]

    def _draw(self, rising: list[int]) -> int:
        return bisect_right(rising, self._luck.randrange(rising[-1]))
