"""The sets of stops that an explicit-state search has found, for the proof's questions."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.explicit.simulation import onward_by_luck
from storyrunner.analysis.explicit.state_search import ExplicitSearch
from storyrunner.analysis.explicit.stepper import Stop
from storyrunner.analysis.proof.space import Gate, Trace
from storyrunner.core.expression import TRUE, Expr
from storyrunner.support.graphs import components, reachable

_MOST_LOSING_MOVES = 20


class ExplicitSpace:
    """Regions are sets of stops by number. Unless the listing is whole, only `where` and `way_to` mean anything."""

    def __init__(self, explicit: ExplicitSearch) -> None:
        self._explicit = explicit
        self._stepper = explicit.stepper
        self._by_node = explicit.by_node()
        self._after = explicit.after
        self._entering = explicit.entering

    @cached_property
    def _before(self) -> list[list[int]]:
        before: list[list[int]] = [[] for _ in self._after]
        for number, onward in enumerate(self._after):
            for other in onward:
                before[other].append(number)
        return before

    def where(self, conditions: dict[int, Expr]) -> set[int]:
        stops, region = self._explicit.stops, set[int]()
        for node, condition in conditions.items():
            numbers = self._by_node.get(node, ())
            test = self._stepper.run(condition)
            region.update(numbers if condition is TRUE else (number for number in numbers if test(stops[number][1])))
        return region

    def at(self, nodes: Iterable[int], region: set[int] | None = None) -> set[int]:
        if region is not None:
            stops, wanted = self._explicit.stops, set(nodes)
            return {number for number in region if stops[number][0] in wanted}
        return {number for node in nodes for number in self._by_node.get(node, ())}

    def either(self, *regions: set[int]) -> set[int]:
        return set[int]().union(*regions)

    def without(self, region: set[int], other: set[int]) -> set[int]:
        return region - other

    def reaching(self, region: set[int]) -> set[int]:
        return reachable(region, self._before.__getitem__) if region else region

    def ways_into(self, region: set[int], gate: Gate) -> Iterator[Trace]:
        explicit, stepper, before = self._explicit, self._stepper, self._before
        arrivals = self.at(gate.waits, region)
        near = reachable(arrivals, lambda number: (other for other in before[number] if not self._waits(other)))

        def is_near(stop: Stop) -> bool:
            return explicit.numbers[stop] in near

        if 0 in near and gate.allows(None):
            yield onward_by_luck(explicit.trace(0), None, stepper, is_near)
        tried = set()
        for number in sorted({other for later in near for other in before[later] if self._waits(other)} - region):
            stop = explicit.stops[number]
            for choice, other in zip(stepper.choices(*stop), self._after[number], strict=True):
                if other in near and (move := stepper.cfg.nodes[stop[0]].offers[choice]) not in tried:
                    tried.add(move)
                    if gate.allows(move):
                        yield onward_by_luck(explicit.trace(number), choice, stepper, is_near)

    def ways_to_drift(self, lost: set[int], gates: list[Gate]) -> list[Trace]:
        """One for each move that can lose the game."""
        drifting = self.reaching(self._cycling(lost)) & lost
        traces = [trace for gate in gates for trace in islice(self.ways_into(drifting, gate), _MOST_LOSING_MOVES)]
        return traces[:_MOST_LOSING_MOVES]

    def _waits(self, number: int) -> bool:
        return self._stepper.cfg.nodes[self._explicit.stops[number][0]].kind is Kind.WAIT

    def _cycling(self, region: set[int]) -> set[int]:
        found = set[int]()
        for part in components(region & self._entering.keys(), lambda number: region.intersection(self._after[number])):
            members = set(part)
            enters = any(not members.isdisjoint(self._entering.get(number, ())) for number in part)
            if enters and any(map(self._waits, part)):
                found |= members
        return found

    def way_to(self, region: set[int]) -> Trace | None:
        return self._explicit.trace(min(region)) if region else None

    def is_reached(self, region: set[int]) -> bool:
        return bool(region)

    def can_pass(self, nodes: list[int]) -> bool:
        return any(self._stepper.passed[node] or node in self._by_node for node in nodes)
