"""Letting many random readers loose on a story at once."""

import random
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from itertools import accumulate

import numpy as np

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.flow.points import Flow, Kind, Point
from storyrunner.analysis.flow.stepper import Stepper
from storyrunner.analysis.odds.listing import weights_of
from storyrunner.analysis.odds.outcomes import UNFINISHED, Bounds, Outcomes
from storyrunner.analysis.odds.packing import Array, Packed
from storyrunner.analysis.odds.traffic import Traffic
from storyrunner.support.graphs import reachable

_SEED = 0
_RUNS_ONE_BY_ONE = 1_000
_LONGEST_RUN = 100_000
"""In forks, for a run that is made alone."""
_FIRST_RUNS = 9_000
_RUNS_AT_ONCE = 110_000
_LAPS_WITHOUT_HOPE = 50
"""A run that no link can take to an ending goes on this long, to see which states it enters."""


@dataclass
class Sample:
    runs: int = 0
    moves: int = 0
    outcomes: Counter[int] = field(default_factory=Counter)
    cut_off: int = 0
    """The runs that were still going when the time ran out, or went on too long. They have no outcome."""
    passed: Counter[Hashable] = field(default_factory=Counter)
    """For each label, the runs that passed a mark with it."""

    def __add__(self, other: "Sample") -> "Sample":
        return Sample(*(getattr(self, each.name) + getattr(other, each.name) for each in fields(self)))

    @property
    def vagueness(self) -> float:
        """About how wide a range is."""
        return float(self.cut_off / self.runs + 2 / self.runs**0.5)

    def bounds(self, count: int, doubt: float) -> Bounds:
        """Clopper and Pearson's range for a chance, wide enough for the runs cut off to have gone either way."""
        from scipy.special import betaincinv

        most = count + self.cut_off
        low = betaincinv(count, self.runs - count + 1, doubt / 2) if count else 0
        high = 1 - betaincinv(self.runs - most, most + 1, doubt / 2) if most < self.runs else 1
        return Bounds(float(low), float(high))


def sample(flow: Flow, outcomes: Outcomes, labels: Mapping[int, Hashable], budget: Budget, most: int) -> Sample:
    """The luck is always the same. Only the number of runs depends on the time, if there is too little for `most`.

    Runs in arrays are far quicker, but none is over until nearly all are. So some are first made one by one.
    """
    total = _one_by_one(flow, outcomes, labels, budget.share(0.4))
    sampler = _Sampler(flow, outcomes, labels, budget)
    room = budget.bytes // (2 * len(set(labels.values())) + 100 * sampler.traffic.packing.words)
    runs = min(_FIRST_RUNS, room, most - total.runs)
    while runs:
        before = budget.left
        batch = sampler.run(runs, total.runs)
        if (pooled := total + batch).vagueness < total.vagueness:
            total = pooled
        if batch.cut_off:
            break
        affordable = int(runs * budget.left / max(before - budget.left, 1e-6) / 2)
        runs = min(_RUNS_AT_ONCE, room, most - total.runs, max(0, affordable - affordable % 1_000))
    return total


def _one_by_one(flow: Flow, outcomes: Outcomes, labels: Mapping[int, Hashable], budget: Budget) -> Sample:
    stepper, stops, luck, found = Stepper(flow), outcomes.of_points(flow), random.Random(_SEED), Sample()
    passed = np.frombuffer(stepper.passed, np.uint8)
    rising = cache(lambda point, choices: list(accumulate(weights_of(flow.points[point], choices))))
    while found.runs < _RUNS_ONE_BY_ONE and (not found.runs or _has_time(budget, found.runs)):
        passed[:] = 0
        point, values = stepper.start()
        for step in range(_LONGEST_RUN):
            choices = stepper.choices(point, values)
            if not choices or (step % 1_000 == 999 and not _has_time(budget, found.runs)):
                break
            if flow.points[point].kind is Kind.WAIT:
                found.moves += 1
                choice = luck.choice(choices)
            else:
                sums = rising(point, choices if isinstance(choices, range) else tuple(choices))
                choice = choices[bisect_right(sums, luck.randrange(sums[-1]))]
            point, values = stepper.take(point, values, choice)
        found.runs += 1
        found.passed.update({labels[mark] for mark in passed.nonzero()[0].tolist() if mark in labels})
        if stepper.choices(point, values):
            found.cut_off += 1
        else:
            found.outcomes[stops.get(point, UNFINISHED)] += 1
    return found


def _has_time(budget: Budget, runs: int) -> bool:
    try:
        budget.spend(f"sampling: {runs:,} readings so far")
    except OutOfBudget:
        return False
    return True


class _Sampler:
    """A situation's tag is the number of its run."""

    def __init__(self, flow: Flow, outcomes: Outcomes, labels: Mapping[int, Hashable], budget: Budget) -> None:
        self.flow = flow
        self.labels = labels
        self.budget = budget
        self.traffic = Traffic(flow)
        self.luck = np.random.default_rng(_SEED)
        before = defaultdict(list)
        for number, point in enumerate(flow.points):
            for other in point.next:
                before[other].append(number)
        can_end = reachable(flow.of_kind(Kind.END), before.__getitem__)
        self.hopeless = set(self.traffic.order) - can_end
        self.stops = outcomes.of_points(flow)

    def run(self, runs: int, earlier: int) -> Sample:
        traffic, found = self.traffic, Sample(runs)
        passed: dict[Hashable, Array] = defaultdict(lambda: np.zeros(runs, bool))
        part, time_to_move_on = -1, 0.0
        traffic.send(0, traffic.packing.start(runs), np.arange(runs))
        for point, packed, tags in traffic:
            here = self.flow.points[point]
            if traffic.order[point][0] != part:
                # Runs that never leave this loop must not use up the time of those that are waiting beyond it.
                part, time_to_move_on = traffic.order[point][0], self.budget.left / 10
            if point in self.labels:
                passed[self.labels[point]][tags] = True
            if point in self.stops:
                found.outcomes[self.stops[point]] += len(tags)
            elif point in self.hopeless and (traffic.lap > _LAPS_WITHOUT_HOPE or not here.next):
                found.outcomes[UNFINISHED] += len(tags)
            elif not _has_time(self.budget, earlier) or (traffic.lap and self.budget.left < time_to_move_on):
                found.cut_off += len(tags)
            elif here.kind in (Kind.WAIT, Kind.DRAW):
                self._fork(here, packed, tags, found)
            elif here.rolled is not None:
                rolls = traffic.shares(here).cumsum()[:-1].searchsorted(self.luck.random(len(tags)), side="right")
                traffic.packing.store(packed, here.rolled, rolls + here.origin.count)
                traffic.send(here.next[0], packed, tags)
            else:
                traffic.pass_through(here, packed, tags)
        found.passed.update({label: int(np.count_nonzero(flags)) for label, flags in passed.items()})
        return found

    def _fork(self, here: Point, packed: Packed, tags: Array, found: Sample) -> None:
        is_open = self.traffic.open_ways(here, packed)
        ways = np.flatnonzero(is_open.any(axis=1))
        is_open = is_open[ways]
        weights = is_open if here.kind is Kind.WAIT else is_open * self.traffic.shares(here)[ways, None]
        rising = weights.cumsum(axis=0)
        drawn = self.luck.random(len(tags)) * (rising[-1] if len(ways) else 0)
        chosen = np.add.reduce(rising <= drawn)
        for position, way in enumerate(ways):
            taking = (chosen == position).nonzero()[0]
            self.traffic.send(here.next[way], packed.take(taking, axis=1), tags[taking])
        if stuck := int(np.count_nonzero(chosen == len(ways))):
            found.outcomes[UNFINISHED] += stuck
        if here.kind is Kind.WAIT:
            found.moves += len(tags)
