"""Finding a way through a world by means-ends analysis: plan a route, see to what it needs, and plan it again.

A need that cannot be seen to beforehand, such as breath for a dive, has its variables kept in the next route.
"""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial, reduce

from storyrunner.analysis.cfg.restless import restless
from storyrunner.analysis.explicit.distance import Condition, Distances
from storyrunner.analysis.explicit.footprints import Footprint, Over, Tracker
from storyrunner.analysis.explicit.relaxed_plan import Targets
from storyrunner.analysis.explicit.routes import Need, Router, Rules
from storyrunner.analysis.explicit.value_sets import ValueSets

_MOST_READ = 2
"""A condition that reads more variables is taken for a sum, such as the carrying limit, and none of them is kept."""
_TRIES = 2
_DEEPEST = 40
_NOISE = 60
_AFTER_A_FAILURE = 100
"""What it adds to the price of any need of that variable."""


@dataclass
class _Task:
    """One goal, and what has been learnt about it."""

    goal: Targets | Need
    start: Footprint
    guarded: tuple[Need, ...]
    pending: tuple[Condition, ...]
    """The needs that it serves."""
    kept: int = 0
    juggled: int = 0
    hopeless: set[Condition] = field(default_factory=set)
    urgent: set[Condition] = field(default_factory=set)
    """They failed once others had been seen to, so they go first."""
    tries: Counter[Condition] = field(default_factory=Counter)


class MeansEnds:
    def __init__(self, tracker: Tracker, distances: Distances) -> None:
        self._tracker, self._stepper, self._cfg = tracker, tracker.stepper, tracker.stepper.cfg
        self._router = Router(tracker, distances)
        self._milestones: list[Footprint] = []
        """Where needs were met. Unlike a random walk, the way to one has spoilt nothing idly."""
        self._restless = restless(self._cfg)
        self._switches = sum(1 << number for number, var in enumerate(self._cfg.vars) if var.bits == 1) & self._restless
        self._places = sum(1 << number for number, var in enumerate(self._cfg.vars) if var.kind == "place")
        self._value_sets = lru_cache(1)(lambda stop: ValueSets(self._stepper, stop, tracker.spend))

    def attempt(self, targets: Targets, start: Footprint, work: int, width: int, may_jump: bool) -> Footprint | None:
        """A wider one takes longer, and not the cheapest routes. With `may_jump`, it may begin at a milestone."""
        tracker = self._tracker
        self._noise: Callable[[Condition], int] = cache(lambda _: (width > 1) * tracker.random.randrange(_NOISE))
        self._width, self._jumps_from = width, start if may_jump else None
        self._failed: set[Condition] = set()
        """Since the latest need was met."""
        self._failures = Counter[int]()
        self._possible = self._value_sets(start.stop)
        with suppress(Over), tracker.limited(work):
            return self._reach(_Task(targets, start, (), ())) if self._possible.may_meet(targets) else None
        return None

    def _reach(self, task: _Task) -> Footprint | None:
        step, reads = task.start, self._router.reads
        while True:
            kept, price = task.kept | self._switches, partial(self._price, task)
            rules = Rules(self._possible.nodes, kept, task.juggled, task.guarded, price, self._width)
            route = self._router.route(step.stop, task.goal, rules)
            if route and not route.needs:
                return reduce(self._step, route.choices, step)
            if route:
                read = reduce(int.__or__, (reads(need.condition[0]) for need in route.needs))
                if passing := read & ~kept & (self._restless | ~self._cfg.live[step.stop[0]]):
                    task.kept |= passing
                else:
                    step = self._prepare(task, step, route.needs)
            elif isinstance(task.goal, Need) and task.kept & self._restless and not task.juggled and self._width > 1:
                task.juggled = reads(task.goal.condition[0])
            else:
                return None

    def _price(self, task: _Task, condition: Condition) -> int | None:
        is_hopeless = condition in task.hopeless or condition in task.pending or condition in self._failed
        if is_hopeless or not self._possible.may_hold(*condition):
            return None
        return self._noise(condition) + _AFTER_A_FAILURE * self._failures[self._router.reads(condition[0])]

    def _prepare(self, task: _Task, step: Footprint, needs: list[Need]) -> Footprint:
        """See to a route's needs, or learn why not. Gives the place from which to plan again."""
        router, guarded = self._router, task.guarded
        for condition, shortfall in sorted(needs, key=lambda need: need.condition not in task.urgent):
            read = router.reads(condition[0])
            is_sum = read.bit_count() > _MOST_READ
            need = Need(condition, router.gap(condition, step.stop[1]) - shortfall if is_sum else 0)
            is_met = router.is_met(need, step.stop)
            if is_met and guarded is not task.guarded:
                continue
            task.tries[condition] += 1
            is_undoing = task.tries[condition[0], not condition[1]] and not is_sum
            is_in_vain = task.tries[condition] > _TRIES + len(task.urgent) or len(task.pending) > _DEEPEST
            if is_met or is_undoing or is_in_vain:
                task.hopeless.add(condition)
                task.kept |= 0 if is_sum else read
                task.juggled |= 0 if is_sum or is_undoing else read
                return task.start if is_undoing else step
            after = self._known(need, step) or self._reach(_Task(need, step, guarded, (*task.pending, condition)))
            if not after and step is not task.start and condition not in task.urgent:
                task.urgent.add(condition)
                self._failed.clear()
                return task.start
            if not after:
                self._failed.add(condition)
                self._failures[read] += 1
                self._tracker.obstacles[read] += not is_sum
                task.hopeless.add(condition)
                task.kept |= 0 if is_sum else read & ~self._places
                break
            if self._jumps_from:
                self._milestones.append(after)
            self._failed.clear()
            step, guarded = after, (*guarded, need)
            if is_sum:
                break
        return step

    def _known(self, need: Need, step: Footprint) -> Footprint | None:
        """While nothing has been done, any way that is known to meet the need will do."""
        if step is not self._jumps_from:
            return None
        self._tracker.spend(len(self._milestones) // 16)
        found = [other for other in self._milestones if self._router.is_met(need, other.stop)]
        if found and self._width > 1:
            return self._tracker.random.choice(found)
        return min(found, key=lambda other: other.length, default=None)

    def _step(self, step: Footprint, choice: int) -> Footprint:
        """The tracker sees the menu too."""
        self._tracker.choices(step.stop)
        return self._tracker.step(step, choice)
