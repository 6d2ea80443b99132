"""Finding one way to a target: plan, search as far as the plan leads, and plan again from there."""

from collections import Counter
from collections.abc import Callable, Hashable
from contextlib import suppress
from itertools import islice
from math import inf
from operator import lt

from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.explicit.best_first import BestFirst, Estimate
from storyrunner.analysis.explicit.distance import Distances
from storyrunner.analysis.explicit.footprints import Footprint, Over, Tracker
from storyrunner.analysis.explicit.relaxed_plan import WHOLE, Plan, Relaxation, Targets
from storyrunner.analysis.explicit.stepper import Stop

_MOST_HISTORY = 1_000
_IDLE_PLANS = 6
_MARGIN = 0.25
_LEAST_SUPPLY = 5
_FULL_SUPPLY = 2 * WHOLE
_TOO_LATE = WHOLE**3

Supplies = dict[int, int]
"""Numbers that are worth keeping up, each with the most that it has been."""


class GuidedSearch:
    def __init__(self, tracker: Tracker, distances: Distances) -> None:
        self._tracker, self._stepper, self._cfg = tracker, tracker.stepper, tracker.stepper.cfg
        self._distances = distances
        self._parts = self._distances.parts
        self._looping = {node for loop in self._cfg.loops for node in loop}
        self._shared: dict[tuple[Stop, int], Relaxation] = {}

    def plan(self, targets: Targets, start: Stop, width: int) -> Plan | None:
        """Many targets are pursued from one start, so they share its relaxation."""
        if (start, width) not in self._shared:
            self._shared = {(start, width): self._relax(start, width, Counter())}
        return self._shared[start, width].plan(targets)

    def _relax(self, stop: Stop, width: int, doubts: Counter[object], is_strict: bool = False) -> Relaxation:
        """Only the narrowest attempt takes the cheapest plan, so that the others do not all make its mistake."""
        noise = self._tracker.random.random if width > 1 else lambda: 0.0
        return Relaxation(self._distances, stop, self._tracker.spend, noise, doubts, is_strict)

    def most_promising(self, plan: Plan) -> Footprint:
        """Of the footprints on the plan's route, and those that led to some of them: a value may have gone too far."""
        tracker, estimate = self._tracker, self._estimator(plan, 0, {})
        waits = {node for node in plan.route if self._cfg.nodes[node].kind is Kind.WAIT}

        def promise(step: Footprint) -> tuple[int, int, int]:
            return estimate(step), self._parts[step.stop[0]], step.length

        near = [tracker.origin, *(step for node in sorted(waits) for step in tracker.footprints.get(node, ()))]
        best = min(near, key=promise)
        for step in (best, *tracker.random.choices(near, k=2)) if estimate(best) else ():
            near += (past for past in islice(step.history(), _MOST_HISTORY) if past.stop[0] in waits)
        tracker.spend(len(near) // 4)
        return min(near, key=promise)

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
        last_part = min(self._parts.get(node, len(self._parts)) for node in targets)
        search = BestFirst(self._tracker, self._parts, self._looping, last_part, width, work, within)
        with self._stepper.watching(targets), suppress(Over):
            stuck, last_plan = self._follow(search, targets, start, plan, {})
            # What turned out to be needed, or to run short, may have had to be seen to earlier.
            if last_plan.gaps - plan.gaps and self._parts[stuck.stop[0]] < self._parts[start.stop[0]]:
                self._follow(search, targets, start, plan | last_plan, {})
            elif supplies := self._run_short(stuck, plan):
                self._follow(search, targets, start, plan, supplies)
        return search.found

    def _follow(
        self, search: BestFirst, targets: Targets, start: Footprint, plan: Plan, supplies: Supplies
    ) -> tuple[Footprint, Plan]:
        """Until the same gaps keep coming back, or they stop getting fewer or smaller. Gives where that was."""
        width, doubts, tries = search.width, Counter[object](), Counter[Hashable]()
        least, idle = [inf, inf], 0
        while True:
            tries[plan.gaps] += 1
            sizes = (sum(goal.first_gap for goal in plan.goals), len(plan.gaps))
            idle, least = 0 if any(map(lt, sizes, least)) else idle + 1, [*map(min, sizes, least)]
            before, start = start, search.climb(plan, start, self._estimator(plan, _MARGIN * (width - 1), supplies))
            failures = max(tries.total() - len(tries), idle // _IDLE_PLANS)
            if failures > width.bit_length() or (start is before and not plan.writers):
                return start, plan
            if start is before or tries[plan.gaps] > 1:
                doubts.update({self._cfg.nodes[node].origin for node in plan.writers})
            if not (fresh := self._relax(start.stop, width, doubts, width == 1).plan(targets, search.may_go_on)):
                return start, plan
            plan = fresh

    def _run_short(self, stuck: Footprint, plan: Plan) -> Supplies:
        """The numbers that have fallen most of the way from their peak, though the plan did not ask for that."""
        stepper, live, supplies = self._stepper, self._cfg.live[stuck.stop[0]], {}
        past = [step.stop[1] for step in islice(stuck.history(), _MOST_HISTORY)]
        asked = {var for condition, _ in plan.gaps for var in self._distances.reads(condition[0])}
        for number, var in enumerate(self._cfg.vars):
            if var.kind == "number" and live >> number & 1 and number not in asked:
                self._tracker.spend(len(past) // 16)
                peak = max(stepper.value(values, number) for values in past)
                if peak > _LEAST_SUPPLY and 0 <= stepper.value(past[0], number) < peak // 2:
                    supplies[number] = peak
        return supplies

    def _estimator(self, plan: Plan, margin: float, supplies: Supplies) -> Estimate:
        known: dict[int, tuple[int, int]] = {}

        def estimate(step: Footprint) -> int:
            values = step.stop[1] & plan.mask
            if values not in known:
                self._tracker.work += plan.size // 8
                known[values] = plan.estimate(values, margin)
            left, last_chance = known[values]
            for var, peak in supplies.items():
                left += _FULL_SUPPLY * max(peak - self._stepper.value(step.stop[1], var), 0) // peak
            return left + _TOO_LATE if self._parts[step.stop[0]] < last_chance else left

        return estimate
