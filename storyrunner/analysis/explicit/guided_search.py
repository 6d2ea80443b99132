"""Finding one way to a target: best-first search by a relaxed plan, pruned by novelty, that repeats what works."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from heapq import heappop, heappush
from itertools import count, islice, pairwise
from math import inf

from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.explicit.distance import Distances
from storyrunner.analysis.explicit.footprints import Footprint, Tracker
from storyrunner.analysis.explicit.relaxed_plan import Plan, Relaxation, Targets
from storyrunner.analysis.explicit.stepper import Stop
from storyrunner.analysis.proof.space import Choices

_LONGEST_LAP = 60
_MOST_LAPS = 2
_MOST_HISTORY = 1_000
_VALUES_TOLD_APART = 32
"""So that a counter is not new for ever."""
_MARGIN = 0.25
_TOO_LATE = 1 << 200
_WAIT, _DICE = Kind.WAIT, Kind.DICE


class _Over(Exception):
    """The target is met, or the work is spent."""


class GuidedSearch:
    def __init__(self, tracker: Tracker) -> None:
        self._tracker, self._stepper, self._cfg = tracker, tracker.stepper, tracker.stepper.cfg
        self._distances = Distances(tracker.stepper)
        self._parts = self._distances.parts
        self._shared: dict[tuple[Stop, int], Relaxation] = {}
        self._most_work: float = inf
        self._found: Footprint | None = None
        self._within: Callable[[Stop], bool] | None = None
        self._last_part = 0

    @cached_property
    def _looping(self) -> set[int]:
        return {node for loop in self._cfg.loops for node in loop}

    def plan(self, targets: Targets, start: Stop, width: int) -> Plan | None:
        """Many targets are pursued from one start, so they share its relaxation."""
        if (start, width) not in self._shared:
            self._shared = {(start, width): self._relax(start, width, Counter())}
        return self._shared[start, width].plan(targets)

    def most_promising(self, plan: Plan) -> Footprint:
        """Of the footprints on the plan's route, and those that led to some of them: a value may have gone too far."""
        tracker, nodes, estimate = self._tracker, self._cfg.nodes, self._estimator(plan, 0)

        def promise(step: Footprint) -> tuple[int, int, int]:
            return estimate(step), self._parts[step.stop[0]], step.length

        waits = (node for node in sorted(plan.route) if nodes[node].kind is _WAIT)
        near = [tracker.origin, *(step for node in waits for step in tracker.footprints.get(node, ()))]
        best = min(near, key=promise)
        for step in (best, *tracker.random.choices(near, k=2)) if estimate(best) else ():
            near += (past for past in islice(step.history(), _MOST_HISTORY) if past.stop[0] in plan.route)
        tracker.spend(len(near) // 4)
        return min((step for step in near if step is tracker.origin or nodes[step.stop[0]].kind is _WAIT), key=promise)

    def _relax(self, stop: Stop, width: int, doubts: Counter[object]) -> Relaxation:
        noise = self._tracker.random.random if width > 1 else float
        return Relaxation(self._distances, stop, self._tracker.spend, noise, doubts)

    def attempt(
        self,
        targets: Targets,
        start: Footprint,
        plan: Plan,
        width: int,
        work: int,
        within: Callable[[Stop], bool] | None = None,
    ) -> Footprint | None:
        """A wider attempt takes longer, and misses less."""
        self._most_work, self._found, self._within = self._tracker.work + work, None, within
        self._last_part = min(self._parts.get(node, len(self._cfg.parts)) for node in targets)
        with self._stepper.watching(targets), suppress(_Over):
            stuck, last_plan = self._follow(targets, start, plan, width)
            # Where the story has moved on, what turned out to be needed may have had to be seen to earlier.
            if last_plan.gaps - plan.gaps and self._parts[stuck.stop[0]] < self._parts[start.stop[0]]:
                self._follow(targets, start, plan | last_plan, width)
        return self._found

    def _follow(self, targets: Targets, start: Footprint, plan: Plan, width: int) -> tuple[Footprint, Plan]:
        """Climb as far as the plan leads, plan again from there, and so on, until the same gaps keep coming back."""
        doubts, tries = Counter[object](), Counter[Hashable]()
        while True:
            tries[plan.gaps] += 1
            before, start = start, self._climb(plan, start, width)
            if tries.total() - len(tries) > width.bit_length() or (start is before and not plan.writers):
                return start, plan
            if start is before or tries[plan.gaps] > 1:
                doubts.update({self._cfg.nodes[node].origin for node in plan.writers})
            relaxation = self._relax(start.stop, width, doubts)
            relaxation.is_strict = width == 1
            if not (better := relaxation.plan(targets, self._may_lead_on)):
                return start, plan
            plan = better

    def _may_lead_on(self, node: int) -> bool:
        return self._parts[node] >= self._last_part

    def _climb(self, plan: Plan, start: Footprint, width: int) -> Footprint:
        """The best situation found. A stop is expanded only if it is among the best few to have one of its features."""
        tracker, nodes, parts = self._tracker, self._cfg.nodes, self._parts
        estimate, on_route = self._estimator(plan, _MARGIN * (width - 1)), {parts[node] for node in plan.route}
        records: dict[Hashable, list[int]] = defaultdict(list)
        best = start
        least = lowest = estimate(start)
        deadline: float = inf
        patience = width * (200 + len(nodes))
        # Of equal estimates, the furthest along the plan's route comes first, and then the fewest moves.
        queue = [(least, 0, 0, 0, start, start)]
        seen, order, repeated = {start.stop}, count(1), start

        def add(step: Footprint, moves: int, wait: Footprint) -> None:
            if step.stop not in seen and (part := parts[step.stop[0]]) >= self._last_part:
                seen.add(step.stop)
                ahead = part if part in on_route else len(nodes)
                heappush(queue, (estimate(step), ahead, moves, next(order), step, wait))

        while queue and tracker.work < deadline:
            left, _, moves, _, step, wait = heappop(queue)
            is_novel, kind = False, nodes[step.stop[0]].kind
            for feature in self._features(step, wait):
                rivals = records[feature]
                if (rank := bisect_right(rivals, left)) < (width if kind is _WAIT else 2 * width):
                    rivals.insert(rank, left)
                    del rivals[2 * width :]
                    is_novel = True
            if not is_novel or kind > _WAIT:
                continue
            if left < least and (kind is _WAIT or step.stop[0] in self._looping):
                best, least = step, left
                # Where the story goes round, a new plan is soon worth its cost. Elsewhere it may be too late.
                deadline = tracker.work + patience if parts[step.stop[0]] == parts[wait.stop[0]] else inf
            if kind is _WAIT:
                wait, moves = step, moves + 1
            if left < lowest:
                lowest = left
                if step is not repeated:
                    laps = islice(_laps(step), _MOST_LAPS)
                    ends = (self._repeat(step, lap, step.length - start.length, estimate) for lap in laps)
                    add(repeated := min(ends, key=estimate, default=step), moves, wait)
            for choice in self._choices(step.stop, width, plan.tidies or width > 1):
                if after := self._step(step, choice):
                    is_idle = kind is _WAIT and nodes[step.stop[0]].offers[choice].tidies and estimate(after) >= left
                    if width > 2 or not is_idle:
                        add(after, moves, wait)
            # Only between menus: what the other moves show would cost as much again to come back for.
            if self._found or tracker.work > self._most_work:
                raise _Over
        return best

    def _estimator(self, plan: Plan, margin: float) -> Callable[[Footprint], int]:
        known: dict[int, tuple[int, int]] = {}

        def estimate(step: Footprint) -> int:
            values = step.stop[1] & plan.mask
            if values not in known:
                self._tracker.work += plan.size // 8
                known[values] = plan.estimate(values, margin)
            left, last_chance = known[values]
            return left + _TOO_LATE if self._parts[step.stop[0]] < last_chance else left

        return estimate

    def _features(self, step: Footprint, wait: Footprint) -> Iterator[Hashable]:
        """Its node, and each value that changed without the story moving on. Luck is judged within its own move."""
        node, values = step.stop
        if self._cfg.nodes[node].kind is _WAIT:
            yield node
            scope: Hashable = self._parts[node]
            is_staying = scope == self._parts[wait.stop[0]]
        else:
            yield (scope := (node, wait.stop))
            is_staying = node in self._looping
        for var in self._stepper.differing(values ^ wait.stop[1]) if is_staying else ():
            yield scope, var, self._stepper.value(values, var) % _VALUES_TOLD_APART

    def _choices(self, stop: Stop, width: int, tidies: bool) -> Sequence[int]:
        choices = self._tracker.choices(stop, tidies)
        if self._cfg.nodes[stop[0]].kind is _DICE and len(choices) > 3 * width:
            return [choices[0], choices[-1], *self._tracker.random.sample(choices[1:-1], 3 * width - 2)]
        return choices

    def _step(self, step: Footprint, choice: int) -> Footprint | None:
        self._stepper.has_met = False
        after = self._tracker.step(step, choice)
        has_met = self._stepper.has_met
        if self._within and not self._within(after.stop):
            return None
        if has_met:
            self._found = self._found or after
        return after

    def _repeat(self, step: Footprint, lap: Choices, so_far: int, estimate: Callable[[Footprint], int]) -> Footprint:
        """Go round again while that gains. A better lap may come to be possible, so it pauses now and then."""
        for _ in range(8 + so_far // len(lap) // 2):
            after: Footprint | None = step
            for node, choice in lap:
                if not after or after.stop[0] != node or not self._stepper.is_open(*after.stop, choice):
                    return step
                after = self._step(after, choice)
            if not after or estimate(after) >= estimate(step) or self._found or self._tracker.work > self._most_work:
                break
            step = after
        return step


def _laps(step: Footprint) -> Iterator[Choices]:
    """The latest ways round to its node. One that is only the first over again is left out."""
    lap, laps = list[tuple[int, int]](), list[Choices]()
    for later, earlier in pairwise(islice(step.history(), _LONGEST_LAP)):
        lap.insert(0, (earlier.stop[0], later.choice))
        if earlier.stop[0] == step.stop[0] and not (laps and lap == laps[0] * (len(lap) // len(laps[0]))):
            laps.append(lap.copy())
            yield laps[-1]
