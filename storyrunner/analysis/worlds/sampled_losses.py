"""Lost games in a world that is too tangled for diagrams: a few likely situations, each tried by its value sets."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import reduce
from itertools import chain

from storyrunner.analysis.cfg.graph import CFG, Kind
from storyrunner.analysis.explicit.simulation import Footprint, Simulator
from storyrunner.analysis.explicit.stepper import Stop
from storyrunner.analysis.explicit.trace_shortening import without_detours
from storyrunner.analysis.proof.space import Gate, Trace, Undecided
from storyrunner.analysis.proof.unwinnable import Circles
from storyrunner.analysis.worlds.going_on import GoingOn
from storyrunner.analysis.worlds.value_sets import ValueSets
from storyrunner.core.expression import TRUE
from storyrunner.core.program import CARRIED, NOWHERE

_SAMPLES = 6
_MOST_LUCK = 100
_WORK_TO_END = 100_000


class SampledLosses:
    def __init__(self, circles: Circles, simulator: Simulator, wins: list[int], pause: Callable[[int], None]) -> None:
        self._simulator, self._stepper, self._cfg = simulator, simulator.stepper, circles.cfg
        self._wins, self._pause = wins, pause
        self._going_on = GoingOn(circles, self._stepper)
        self._scout = Simulator(self._stepper, simulator.budget)
        """Its ways do not begin at the start, so they are kept apart."""

    def ways(self, gates: list[Gate], anything: ValueSets) -> list[Trace]:
        """One. To find none proves nothing."""
        for last in chain(self._after_fatal_writes(anything), self._far_out()):
            if self._lost(last.stop):
                waits = [step for step in last.history() if self._cfg.nodes[step.stop[0]].kind is Kind.WAIT][::-1]
                step = self._tidied(waits[bisect_left(waits, True, key=lambda step: bool(self._lost(step.stop)))])
                if self._is_wanted(step, gates) and self._going_on.is_seen(step.stop, self._can_end):
                    return [step.trace()]
        raise Undecided

    def _far_out(self) -> Iterator[Footprint]:
        kept = (step for node in self._cfg.of_kind(Kind.WAIT) for step in self._simulator.footprints.get(node, ()))
        yield from sorted(kept, key=lambda step: -step.length)[:_SAMPLES]

    def _after_fatal_writes(self, anything: ValueSets) -> Iterator[Footprint]:
        """Waits that follow a write after which there is no win, whatever else has been done."""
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
            values = [*anything.values[:var], {value}, *anything.values[var + 1 :]]
            if ValueSets(cfg, numbers[0], values, self._pause).nodes.isdisjoint(self._wins):
                step = simulator.pursue(dict.fromkeys(numbers, TRUE), _WORK_TO_END)
                for _ in range(_MOST_LUCK):
                    if step and cfg.nodes[step.stop[0]].kind < Kind.WAIT:
                        step = simulator.step(step, self._stepper.choices(*step.stop)[-1])
                if step and cfg.nodes[step.stop[0]].kind is Kind.WAIT:
                    yield step

    def _lost(self, stop: Stop, restored: list[int] | None = None) -> ValueSets | None:
        """What may follow the stop, if no win does, even if some variables may also be as they were at the start."""
        values = [{self._stepper.value(stop[1], var)} for var in range(len(self._cfg.vars))]
        for var in restored or ():
            values[var].add(self._cfg.vars[var].start)
        sets = ValueSets(self._cfg, stop[0], values, self._pause)
        return sets if sets.nodes.isdisjoint(self._wins) else None

    def _tidied(self, step: Footprint) -> Footprint:
        """A way that changes only what the loss depends on."""
        stepper, stop, restored = self._stepper, step.stop, list[int]()
        sets = self._lost(stop)
        groups = [[number for number, var in enumerate(self._cfg.vars) if stepper.value(stop[1], number) != var.start]]
        for group in groups:
            if wider := self._lost(stop, restored + group):
                sets, restored = wider, restored + group
            elif len(group) > 1:
                groups += group[::2], group[1::2]

        def is_lost(stop: Stop) -> bool:
            return sets is not None and self._cfg.nodes[stop[0]].kind is Kind.WAIT and sets.holds(stepper, stop)

        choices = without_detours(step.trace(), stepper, is_lost, self._simulator.budget).choices
        return reduce(self._simulator.step, (choice for _, choice in choices), self._simulator.origin)

    def _is_wanted(self, step: Footprint, gates: list[Gate]) -> bool:
        """Where moves are ignored, an earlier one of those must not be what lost the game."""
        if admits_all(gates, self._cfg):
            return True
        move = step.trace().last_move(self._cfg)
        is_let_in = any(step.stop[0] in gate.waits and gate.allows(move) for gate in gates)
        return is_let_in and was_winnable(step, self._simulator, self._wins)

    def _can_end(self, stop: Stop) -> bool:
        ends = dict.fromkeys(self._cfg.of_kind(Kind.END), TRUE)
        return self._scout.pursue(ends, _WORK_TO_END, Footprint(stop)) is not None


def admits_all(gates: list[Gate], cfg: CFG) -> bool:
    return len(gates) == 1 and all(gates[0].allows(offer) for node in cfg.nodes for offer in node.offers)


def was_winnable(step: Footprint, simulator: Simulator, wins: list[int]) -> bool:
    """Whether a win is found from the wait before this one, if there is any."""
    nodes = simulator.stepper.cfg.nodes
    before = next(
        (other for other in step.history() if other is not step and nodes[other.stop[0]].kind is Kind.WAIT), None
    )
    return not before or simulator.pursue(dict.fromkeys(wins, TRUE), _WORK_TO_END, before) is not None
