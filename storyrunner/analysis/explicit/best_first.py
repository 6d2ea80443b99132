"""Best-first search by a plan's estimate, pruned by novelty, that repeats any lap which gains."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import islice, pairwise
from math import inf

from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.explicit.footprints import Footprint, Over, Tracker
from storyrunner.analysis.explicit.relaxed_plan import Plan
from storyrunner.analysis.explicit.stepper import Stop
from storyrunner.analysis.proof.space import Choices

Estimate = Callable[[Footprint], int]

_LEAST_PATIENCE = 200
_LONGEST_LAP = 60
_MOST_LAPS = 2
_VALUES_TOLD_APART = 32
"""So that a counter is not new for ever."""
_WAIT, _DICE = Kind.WAIT, Kind.DICE


class BestFirst:
    def __init__(
        self,
        tracker: Tracker,
        parts: dict[int, int],
        looping: set[int],
        last_part: int,
        width: int,
        work: int,
        within: Callable[[Stop], bool] | None,
    ) -> None:
        self._tracker, self._stepper, self._nodes = tracker, tracker.stepper, tracker.stepper.cfg.nodes
        self._parts, self._looping, self._last_part = parts, looping, last_part
        self._most_work, self._within = tracker.work + work, within
        self.width = width
        self.found: Footprint | None = None

    def may_go_on(self, node: int) -> bool:
        return self._parts[node] >= self._last_part

    def climb(self, plan: Plan, start: Footprint, estimate: Estimate) -> Footprint:
        """The best situation found. Raises Over."""
        tracker, nodes, parts, width = self._tracker, self._nodes, self._parts, self.width
        on_route, records = {parts[node] for node in plan.route}, defaultdict[Hashable, list[int]](list)
        best = repeated = start
        least = lowest = estimate(start)
        deadline, patience = inf, width * (_LEAST_PATIENCE + len(nodes))
        queue: list[tuple[int, int, int, int, Footprint, Footprint]] = []
        seen: set[Stop] = set()

        def add(step: Footprint, moves: int, wait: Footprint) -> None:
            """Of equal estimates, the furthest along the plan's route comes first, and then the fewest moves."""
            if step.stop not in seen and (part := parts[step.stop[0]]) >= self._last_part:
                seen.add(step.stop)
                heappush(
                    queue, (estimate(step), part if part in on_route else len(nodes), moves, len(seen), step, wait)
                )

        add(start, 0, start)
        while queue and tracker.work < deadline:
            left, _, moves, _, step, wait = heappop(queue)
            node = nodes[step.stop[0]]
            if node.kind > _WAIT or not self._is_novel(step, wait, left, records):
                continue
            if left < least and (node.kind is _WAIT or step.stop[0] in self._looping):
                best, least = step, left
                # Where the story goes round, a new plan is soon worth its cost. Elsewhere it may be too late.
                deadline = tracker.work + patience if parts[step.stop[0]] == parts[wait.stop[0]] else inf
            if node.kind is _WAIT:
                wait, moves = step, moves + 1
            if left < lowest:
                lowest = left
                if step is not repeated:
                    laps = islice(_laps(step), _MOST_LAPS)
                    ends = (self._repeat(step, lap, step.length - start.length, estimate) for lap in laps)
                    add(repeated := min(ends, key=estimate, default=step), moves, wait)
            for choice in self._choices(step.stop, plan.tidies or width > 1):
                if after := self._step(step, choice):
                    is_idle = node.kind is _WAIT and node.offers[choice].tidies and estimate(after) >= left
                    if width > 2 or not is_idle:
                        add(after, moves, wait)
            # Only between menus: what the other moves show would cost as much again to come back for.
            if self._is_over():
                raise Over
        return best

    def _is_over(self) -> bool:
        return self.found is not None or self._tracker.work > self._most_work

    def _is_novel(self, step: Footprint, wait: Footprint, left: int, records: dict[Hashable, list[int]]) -> bool:
        """Whether it is among the best few so far to have one of its features.

        Those are its node, and each value that changed without the story moving on. Luck is judged within its move.
        """
        (node, values), stepper = step.stop, self._stepper
        scope: Hashable
        if self._nodes[node].kind is _WAIT:
            scope, room = self._parts[node], self.width
            features: list[Hashable] = [node]
            is_staying = scope == self._parts[wait.stop[0]]
        else:
            scope, room = (node, wait.stop), 2 * self.width
            features, is_staying = [scope], node in self._looping
        for var in stepper.differing(values ^ wait.stop[1]) if is_staying else ():
            features.append((scope, var, stepper.value(values, var) % _VALUES_TOLD_APART))
        is_novel = False
        for rivals in map(records.__getitem__, features):
            if (rank := bisect_right(rivals, left)) < room:
                rivals.insert(rank, left)
                del rivals[room:]
                is_novel = True
        return is_novel

    def _choices(self, stop: Stop, tidies: bool) -> Sequence[int]:
        """Of many totals, the extremes and a sample."""
        choices = self._tracker.choices(stop, tidies)
        if self._nodes[stop[0]].kind is _DICE and len(choices) > 3 * self.width:
            return [choices[0], choices[-1], *self._tracker.random.sample(choices[1:-1], 3 * self.width - 2)]
        return choices

    def _step(self, step: Footprint, choice: int) -> Footprint | None:
        self._stepper.has_met = False
        after = self._tracker.step(step, choice)
        has_met = self._stepper.has_met
        if self._within and not self._within(after.stop):
            return None
        if has_met:
            self.found = self.found or after
        return after

    def _repeat(self, step: Footprint, lap: Choices, so_far: int, estimate: Estimate) -> Footprint:
        """Go round again while that gains. A better lap may come to be possible, so it pauses now and then."""
        for _ in range(8 + so_far // len(lap) // 2):
            after = step
            for node, choice in lap:
                is_open = after.stop[0] == node and self._stepper.is_open(*after.stop, choice)
                if not is_open or not (onward := self._step(after, choice)):
                    return step
                after = onward
            if estimate(after) >= estimate(step) or self._is_over():
                break
            step = after
        return step


def _laps(step: Footprint) -> Iterator[Choices]:
    """The latest ways round to its node. One that is only the first over again is left out."""
    lap, first = list[tuple[int, int]](), None
    for later, earlier in pairwise(islice(step.history(), _LONGEST_LAP)):
        lap = [(earlier.stop[0], later.choice), *lap]
        if earlier.stop[0] == step.stop[0] and not (first and lap == first * (len(lap) // len(first))):
            first = first or lap
            yield lap
