"""Lost games and traps in a world that is too tangled for diagrams: a few likely situations, tried by value sets."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property, reduce

from storyrunner.analysis.cfg.graph import CFG, Kind
from storyrunner.analysis.cfg.restless import restless
from storyrunner.analysis.explicit.relaxed_plan import Targets
from storyrunner.analysis.explicit.simulation import Footprint, Simulator
from storyrunner.analysis.explicit.stepper import Stop
from storyrunner.analysis.explicit.trace_shortening import without_detours
from storyrunner.analysis.explicit.value_sets import Unproved, Values, ValueSets
from storyrunner.analysis.proof.going_on import GoingOn
from storyrunner.analysis.proof.space import Gate, Trace, Undecided
from storyrunner.analysis.proof.unwinnable import Circles
from storyrunner.core.expression import TRUE
from storyrunner.core.program import CARRIED, NOWHERE

_SAMPLES = 6
_SHORTEST_WALK = 30
_MOST_LUCK = 100
_LEAST_WORK, _WORK_A_NODE = 100_000, 60


class SampledLosses:
    """It looks for waits from which none of the goals can be met. To find none proves nothing."""

    def __init__(self, simulator: Simulator, goals: Targets, pause: Callable[[int], None]) -> None:
        self._simulator, self._stepper, self._cfg = simulator, simulator.stepper, simulator.stepper.cfg
        self._goals, self._pause = goals, pause
        self._sure_goals = {node for node, condition in goals.items() if condition is TRUE}
        # A search that is cut short soon comes back to where it was.
        self._is_lost = cache(lambda *how: self._lost(*how) is not None)
        self._is_fatal = cache(self._leaves_no_goal)

    def lost_game(self, circles: Circles, gates: list[Gate], anything: ValueSets) -> Trace:
        going_on, ends = GoingOn(circles, self._stepper), dict.fromkeys(self._cfg.of_kind(Kind.END), TRUE)
        # Its ways do not begin at the start, so they are kept apart.
        scout = Simulator(self._stepper, self._simulator.budget)
        for step in self._losses(anything):
            if self._is_wanted(step, gates) and going_on.is_seen(
                step.stop, lambda stop: scout.pursue(ends, _work(self._cfg), Footprint(stop)) is not None
            ):
                return step.trace()
        raise Undecided

    def trap(self, waits: set[int], anything: ValueSets) -> Trace | None:
        """A way into one at these waits. None only if they are all out of reach."""
        if waits.isdisjoint(anything.nodes):
            return None
        ends = self._cfg.of_kind(Kind.END, Kind.FAULT)
        for step in self._losses(anything):
            if step.stop[0] in waits and was_open(step, self._simulator, ends):
                return step.trace()
        raise Undecided

    def _losses(self, anything: ValueSets) -> Iterator[Footprint]:
        """Each is the first wait of its way that is proved to be lost."""
        kept = (step for node in self._cfg.of_kind(Kind.WAIT) for step in self._simulator.footprints.get(node, ()))
        far_out = sorted(kept, key=lambda step: -step.length)[:_SAMPLES]
        near = [*self._walked, *far_out]
        for samples, exact in ((self._after_fatal_writes(anything), 0), (near, 0), (near, restless(self._cfg))):
            for last in samples:
                if self._is_lost(last.stop, exact):
                    yield self._first_lost(self._tidied(self._first_lost(last, exact), exact), exact)

    @cached_property
    def _walked(self) -> list[Footprint]:
        """Where careless readers are, after ever longer walks that never take a last step to an ending."""
        simulator, waits = self._simulator, []
        for number in range(_SAMPLES):
            step = simulator.origin
            for _ in range(_SHORTEST_WALK << number):
                if choices := simulator.choices(step.stop, tidies=False):
                    after = simulator.step(step, simulator.random.choice(choices))
                    step = after if self._cfg.after(after.stop[0]) else step
            waits += _waits(step, self._cfg)[:1]
        return waits

    def _first_lost(self, last: Footprint, kept: int) -> Footprint:
        waits = _waits(last, self._cfg)[::-1]
        return waits[bisect_left(waits, True, hi=len(waits) - 1, key=lambda step: self._is_lost(step.stop, kept))]

    def _after_fatal_writes(self, anything: ValueSets) -> Iterator[Footprint]:
        """Waits that follow a write after which no goal is met, whatever else has been done."""
        cfg, simulator = self._cfg, self._simulator
        writers: dict[tuple[int, int], list[int]] = defaultdict(list)
        built_in = {
            first for node in cfg.nodes for offer, first in zip(node.offers, node.next, strict=False) if offer.tidies
        }
        for number in sorted(anything.nodes - built_in):
            for var, expr in cfg.nodes[number].writes:
                if expr.op == "const":
                    writers[var, expr.value].append(number)
        rooms = {node.origin.state.room for node in cfg.nodes if node.offers}
        for (var, value), numbers in writers.items():
            if cfg.vars[var].kind == "place" and (value == CARRIED or value in rooms - {NOWHERE}):
                continue
            if self._is_fatal(numbers[0], var, value, anything):
                step = simulator.pursue(dict.fromkeys(numbers, TRUE), _work(cfg))
                for _ in range(_MOST_LUCK):
                    if step and cfg.nodes[step.stop[0]].kind < Kind.WAIT:
                        step = simulator.step(step, self._stepper.choices(*step.stop)[-1])
                if step and cfg.nodes[step.stop[0]].kind is Kind.WAIT:
                    yield step

    def _leaves_no_goal(self, node: int, var: int, value: int, anything: ValueSets) -> bool:
        return self._without_goals((node, 0), 0, {**dict(enumerate(anything.values)), var: {value}}) is not None

    def _lost(self, stop: Stop, kept: int, restored: tuple[int, ...] = ()) -> ValueSets | None:
        """What may follow the stop, if no goal does, even if some variables may also be as they were at the start."""
        value, variables = self._stepper.value, self._cfg.vars
        return self._without_goals(stop, kept, {var: {value(stop[1], var), variables[var].start} for var in restored})

    def _without_goals(self, stop: Stop, kept: int, further: dict[int, Values]) -> ValueSets | None:
        with suppress(Unproved):
            sets = ValueSets(self._stepper, stop, self._pause, kept, further, self._sure_goals)
            return None if sets.may_meet(self._goals) else sets
        return None

    def _tidied(self, step: Footprint, kept: int) -> Footprint:
        """A way that changes only what the loss depends on."""
        stepper, stop, restored = self._stepper, step.stop, tuple[int, ...]()
        changed = (number for number, var in enumerate(self._cfg.vars) if stepper.value(stop[1], number) != var.start)
        groups = [tuple(var for var in changed if not kept >> var & 1)]
        for group in groups:
            if self._is_lost(stop, kept, restored + group):
                restored += group
            elif len(group) > 1:
                groups += group[::2], group[1::2]
        sets = self._lost(stop, kept, restored)

        def is_lost(stop: Stop) -> bool:
            return sets is not None and self._cfg.nodes[stop[0]].kind is Kind.WAIT and sets.holds(stop)

        choices = without_detours(step.trace(), stepper, is_lost, self._simulator.budget).choices
        return reduce(self._simulator.step, (choice for _, choice in choices), self._simulator.origin)

    def _is_wanted(self, step: Footprint, gates: list[Gate]) -> bool:
        """Where moves are ignored, an earlier one of those must not be what lost the game."""
        if admits_all(gates, self._cfg):
            return True
        return step.trace().comes_through(gates, self._cfg) and was_open(step, self._simulator, list(self._goals))


def _waits(last: Footprint, cfg: CFG) -> list[Footprint]:
    """On its way, the latest first."""
    return [step for step in last.history() if cfg.nodes[step.stop[0]].kind is Kind.WAIT]


def _work(cfg: CFG) -> int:
    return _LEAST_WORK + _WORK_A_NODE * len(cfg.nodes)


def admits_all(gates: list[Gate], cfg: CFG) -> bool:
    return len(gates) == 1 and all(gates[0].allows(offer) for node in cfg.nodes for offer in node.offers)


def was_open(step: Footprint, simulator: Simulator, goals: list[int]) -> bool:
    """Whether a way to one of the nodes is found from the wait before this one, if there is any."""
    cfg = simulator.stepper.cfg
    before = next((other for other in _waits(step, cfg) if other is not step), None)
    return not before or simulator.pursue(dict.fromkeys(goals, TRUE), _work(cfg), before) is not None
