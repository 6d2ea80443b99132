"""Letting random readers loose on a story, one by one and many at once."""

import random
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from functools import cache
from itertools import accumulate
from math import isqrt

import numpy as np

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.cfg.graph import CFG, Kind
from storyrunner.analysis.explicit.stepper import Stepper
from storyrunner.analysis.odds.batch_simulation import Runs
from storyrunner.analysis.odds.estimates import Sample
from storyrunner.analysis.odds.listing import weights_of
from storyrunner.analysis.odds.outcomes import UNFINISHED, Outcomes
from storyrunner.analysis.odds.packing import Array, Packed
from storyrunner.analysis.odds.traps import Traps, marks_passed
from storyrunner.support.graphs import reachable

_SEED = 0
_RUNS_ONE_BY_ONE = 1_000
_LONGEST_RUN = 1 << 17
"""In forks, for a run that is made alone."""
_FIRST_RUNS = 9_000
_FIRST_WORDS = 40_000
_RUNS_AT_ONCE = 110_000
_BYTES_AT_ONCE = 120 << 20
_FIRST_REVIEW = 64
"""A run is tested for a trap after this many laps or forks, and again at each doubling."""
_WAYS_A_GUESS = 16


def sample(cfg: CFG, outcomes: Outcomes, labels: Mapping[int, Hashable], budget: Budget, most: int) -> Sample:
    """The luck is always the same. Only the number of runs depends on the time, if there is too little for `most`.

    Runs in arrays are far quicker if they keep together, but none is over until nearly all are. So some are first
    made one by one, and so are the rest if arrays do no good.
    """
    alone = _OneByOne(cfg, outcomes, labels, Traps(cfg, budget))
    total = alone.run(min(most, _RUNS_ONE_BY_ONE), budget.share(0.3))
    if budget.left < 0:
        return total
    together = _InArrays(alone, budget.left / 4)
    runs = min(_FIRST_RUNS, _FIRST_WORDS // together.batch.packing.words + 1, together.room, most - total.runs)
    while runs:
        before = budget.left
        batch = together.run(runs, total.runs, budget.share(0.6))
        if (pooled := total + batch).vagueness >= total.vagueness:
            if total.runs <= _RUNS_ONE_BY_ONE and total.cut_off <= isqrt(total.runs) and budget.left > 0:
                total += alone.run(most - total.runs, budget)
            break
        total = pooled
        affordable = int(runs * budget.left / max(before - budget.left, 1e-6) / 2)
        runs = min(_RUNS_AT_ONCE, together.room, most - total.runs, max(0, affordable - affordable % 1_000))
    return total


def _has_time(budget: Budget, runs: int) -> bool:
    try:
        budget.spend(f"sampling: {runs:,} readings so far")
    except OutOfBudget:
        return False
    return True


def _is_review(count: int) -> bool:
    return count >= _FIRST_REVIEW and not count & count - 1


class _OneByOne:
    def __init__(self, cfg: CFG, outcomes: Outcomes, labels: Mapping[int, Hashable], traps: Traps) -> None:
        self.cfg = cfg
        self.labels = labels
        self.traps = traps
        self.stops = outcomes.of_nodes(cfg)
        self._stepper = Stepper(cfg)
        self._luck = random.Random(_SEED)
        self._weights = cache(self._weights_of)

    def labels_at(self, nodes: Iterable[int]) -> set[Hashable]:
        return {self.labels[node] for node in nodes if node in self.labels}

    def run(self, runs: int, budget: Budget) -> Sample:
        """It makes at least one run."""
        found = Sample()
        while found.runs < runs and (not found.runs or _has_time(budget, found.runs)):
            self._read(found, budget)
        return found

    def _read(self, found: Sample, budget: Budget) -> None:
        stepper, nodes = self._stepper, self.cfg.nodes
        stepper.passed[:] = bytes(len(nodes))
        node, values = stepper.start()
        outcome, moves, ahead = None, 0, set[int]()
        for step in range(_LONGEST_RUN):
            choice = self._choose(node, values)
            if choice is None:
                outcome = self.stops.get(node, UNFINISHED)
                break
            if step % _FIRST_REVIEW == 0 and step:
                if _is_review(step) and self.traps.holds((node, values), step // 2):
                    outcome, ahead = UNFINISHED, self.traps.inside
                    break
                if not _has_time(budget, found.runs):
                    break
            moves += nodes[node].kind is Kind.WAIT
            node, values = stepper.take(node, values, choice)
        passed = self.labels_at(marks_passed(stepper))
        if outcome is None:
            found.cut_off += 1
            found.passed_before_cut.update(passed)
            ahead = reachable([node], self.cfg.after)
        else:
            found.outcomes[outcome] += 1
        found.runs += 1
        found.moves += moves
        found.squared_moves += moves**2
        found.most_moves = max(found.most_moves, moves)
        found.passed.update(passed)
        found.might_pass.update(self.labels_at(ahead) - passed)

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


class _InArrays:
    def __init__(self, alone: _OneByOne, patience: float) -> None:
        self.alone = alone
        self.cfg = alone.cfg
        self.batch = Runs(alone.cfg, _SEED)
        self.room = max(1, _BYTES_AT_ONCE // (len(set(alone.labels.values())) + 100 + 40 * self.batch.packing.words))
        self._patience = patience
        """The seconds for which a few runs may keep all the others waiting."""

    def run(self, runs: int, earlier: int, budget: Budget) -> Sample:
        batch, alone, found = self.batch, self.alone, Sample(runs)
        passed: dict[Hashable, Array] = defaultdict(lambda: np.zeros(runs, bool))
        moves, is_cut, is_trapped = np.zeros(runs, np.int64), np.zeros(runs, bool), np.zeros(runs, bool)
        cut_at: set[int] = set()
        part, time_to_move_on, few, patience = -1, 0.0, isqrt(runs), self._patience
        batch.start(runs)
        for node, packed, tags in batch:
            here = self.cfg.nodes[node]
            if batch.order[node][0] != part:
                # Runs that never leave this loop must not use up the time of those that are waiting beyond it.
                part, time_to_move_on = batch.order[node][0], budget.left / 10
            if batch.lap >= _FIRST_REVIEW and batch.in_part + len(tags) <= few:
                time_to_move_on = max(time_to_move_on, budget.left - patience)
            if node in alone.labels:
                passed[alone.labels[node]][tags] = True
            if _is_review(batch.lap) and len(tags) * batch.lap > batch.in_part:
                trapped = self._trapped(node, packed)
                is_trapped[tags[trapped]] = True
                packed, tags = packed[:, ~trapped], tags[~trapped]
            if not len(tags):
                continue
            if node in alone.stops:
                found.outcomes[alone.stops[node]] += len(tags)
            elif not _has_time(budget, earlier) or (batch.lap and budget.left < time_to_move_on):
                is_cut[tags] = True
                cut_at.add(node)
                self._patience = patience / 4
            else:
                if here.kind is Kind.WAIT:
                    moves[tags] += 1
                found.outcomes[UNFINISHED] += batch.step(here, packed, tags)
        found.moves, found.most_moves = int(moves.sum()), int(moves.max())
        found.squared_moves = float(np.square(moves, dtype=float).sum())
        cut, trapped = is_cut.nonzero()[0], is_trapped.nonzero()[0]
        found.cut_off = len(cut)
        found.outcomes[UNFINISHED] += len(trapped)
        for label, flags in passed.items():
            found.passed[label] = int(np.count_nonzero(flags))
            found.passed_before_cut[label] = int(np.count_nonzero(flags[cut]))
        for left, ahead in ((cut, reachable(cut_at, self.cfg.after)), (trapped, alone.traps.inside)):
            for label in alone.labels_at(ahead):
                found.might_pass[label] += len(left) - int(np.count_nonzero(passed[label][left]))
        return found

    def _trapped(self, node: int, packed: Packed) -> Array:
        """Runs at one node are mostly alike in this, so the first that is not shown to be trapped ends the tests."""
        traps, packing, live = self.alone.traps, self.batch.packing, self.cfg.live[node]
        if traps.is_hopeless(node):
            return np.ones(packed.shape[1], bool)
        _, firsts, alike = np.unique(packing.keys(packed, live), return_index=True, return_inverse=True)
        is_trapped = np.zeros(len(firsts), bool)
        for number, column in enumerate(firsts):
            values = packing.for_stepper(packed[:, column], live, traps.stepper.shifts)
            if not traps.holds((node, values), 2 * self.batch.lap):
                break
            is_trapped[number] = True
        return is_trapped[alike]
