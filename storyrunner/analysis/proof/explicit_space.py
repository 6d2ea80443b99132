"""The sets of stops that an explicit-state search has found, for the proof's questions."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, partial

from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.explicit.simulation import onward_by_luck
from storyrunner.analysis.explicit.state_search import ExplicitSearch
from storyrunner.analysis.explicit.stepper import Stop
from storyrunner.analysis.proof.space import Allows, Gate, Trace
from storyrunner.core.expression import TRUE, Expr
from storyrunner.support.graphs import components, predecessors, reachable


class ExplicitSpace:
    """Regions are sets of stops by number. Unless the listing is whole, only `where` and `way_to` mean anything."""

    lists_all = True

    def __init__(self, explicit: ExplicitSearch) -> None:
        self._explicit = explicit
        self._stepper = explicit.stepper
        self._by_node = explicit.by_node()
        self._after = explicit.after
        self._entering = explicit.entering

    @cached_property
    def _before(self) -> list[list[int]]:
        return predecessors(self._after)

    def forget(self) -> None:
        vars(self).pop("_before", None)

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

    def both(self, region: set[int], other: set[int]) -> set[int]:
        return region & other

    def nodes_of(self, region: set[int]) -> set[int]:
        return {self._explicit.stops[number][0] for number in region}

    def reaching(self, region: set[int], *, allows: Allows | None = None) -> set[int]:
        if not region or not allows:
            return region and reachable(region, self._before.__getitem__)
        return reachable(region, self._before_by(allows))

    def _before_by(self, allows: Allows) -> Callable[[int], Iterator[int]]:
        after = cache(partial(self._after_by, allows))
        return lambda number: (other for other in self._before[number] if number in after(other))

    def _after_by(self, allows: Allows, number: int) -> set[int]:
        node, values = self._explicit.stops[number]
        is_dice = self._stepper.cfg.nodes[node].kind is Kind.DICE
        links = zip(self._stepper.choices(node, values), self._after[number], strict=True)
        return {other for choice, other in links if allows(node, 0 if is_dice else choice)}

    def before_move(self, waits: set[int], allows: Allows) -> set[int]:
        before = self._before_by(allows)
        near = reachable(waits, lambda number: (other for other in before(number) if not self._waits(other)))
        return {other for number in near for other in before(number) if self._waits(other)}

    def cycling(self, waits: set[int], allows: Allows) -> set[int]:
        @cache
        def after(number: int) -> set[int]:
            return {other for other in self._after_by(allows, number) if other in waits or not self._waits(other)}

        found = set[int]()
        for part in map(set, components(waits, after)):
            if any(not (part & after(number)).isdisjoint(self._entering.get(number, ())) for number in part):
                found |= part & waits
        return found

    def ways_into(self, region: set[int], gate: Gate, around: set[int]) -> Iterator[Trace]:
        explicit, stepper, before = self._explicit, self._stepper, self._before
        arrivals = self.at(gate.waits, region)
        near = reachable(arrivals, lambda number: (other for other in before[number] if not self._waits(other)))

        def is_near(stop: Stop) -> bool:
            return explicit.numbers[stop] in near

        if 0 in near and gate.allows(None):
            yield onward_by_luck(explicit.trace(0), None, stepper, is_near)
        tried = set()
        for number in sorted({other for later in near for other in before[later] if self._waits(other)} - around):
            stop = explicit.stops[number]
            for choice, other in zip(stepper.choices(*stop), self._after[number], strict=True):
                if other in near and (move := stepper.cfg.nodes[stop[0]].offers[choice]) not in tried:
                    tried.add(move)
                    if gate.allows(move):
                        yield onward_by_luck(explicit.trace(number), choice, stepper, is_near)

    def _waits(self, number: int) -> bool:
        return self._stepper.cfg.nodes[self._explicit.stops[number][0]].kind is Kind.WAIT

    def way_to(self, region: set[int]) -> Trace | None:
        explicit = self._explicit
        return explicit.trace(min(region), lambda stop: explicit.numbers[stop] in region) if region else None

    def is_reached(self, region: set[int]) -> bool:
        return bool(region)

    def can_pass(self, nodes: list[int]) -> bool:
        return any(self._stepper.passed[node] or node in self._by_node for node in nodes)
