"""Regions as a diagram at each node, and growing one backward: from which values can it be reached?"""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property, reduce
from itertools import chain, takewhile
from typing import NamedTuple

from oxidd.bcdd import BCDDFunction as Diagram

from storyrunner.analysis.explicit.stepper import Stepper
from storyrunner.analysis.proof.space import Allows
from storyrunner.analysis.symbolic.acceleration import Region, accelerate
from storyrunner.analysis.symbolic.bit_vectors import work_on
from storyrunner.analysis.symbolic.encoding import Backward, Encoding
from storyrunner.analysis.symbolic.worklist import Order, Worklist
from storyrunner.core.expression import Expr, equals, slot

FIRST_ACCELERATION = 24
"""The sweeps through one part after which a search is thought to be crawling."""
_LEAST_TO_ACCELERATE = 2_000
_LINKS_A_PAUSE = 17
_FIRST_CENSUS, _LAST_CENSUS = 10, 200
_MOST_SUBSPACES = 12
_MOST_SEED_STEPS = 400_000


class Scope(NamedTuple):
    """What a search keeps to."""

    within: Region | None = None
    allows: Allows | None = None
    hidden: Diagram | None = None
    """The bits of variables that are taken to hold whatever suits. The search then finds too much, never too little."""


@dataclass
class _Search:
    """How far a search for all that can reach a region has come."""

    found: Region
    tries: int = 0
    seeds: dict[int, Region] = field(default_factory=dict)
    seed_steps: int = 0
    is_seeded: bool = False
    is_whole: bool = False


class Regions:
    def __init__(self, encode: Callable[[], Encoding], stepper: Stepper, pause: Callable[[int], None]) -> None:
        self._encode = encode
        self.stepper = stepper
        self.cfg = stepper.cfg
        self._pause = pause
        self.entangled = Counter[int]()
        """How much of the larger diagrams each variable has filled."""
        self._next_census = _FIRST_CENSUS
        self._reaching: dict[object, _Search] = {}
        self._accelerations = self._links_followed = self._work = 0
        self._never: set[int] = set()
        """Nodes that a search has shown no reader to reach."""

    @cached_property
    def encoding(self) -> Encoding:
        return self._encode()

    @cached_property
    def _order(self) -> Order:
        return Order(self.cfg, self.encoding.levels)

    @cached_property
    def _false(self) -> Diagram:
        return self.encoding.false

    @cached_property
    def _backward(self) -> Callable[[int, int], Backward | None]:
        return cache(self.encoding.backward)

    def forget(self) -> None:
        """Give up the manager and its diagrams, as after a DDMemoryError. A new one is made when it is needed.

        Collecting dead nodes will not do: oxidd ignores that while its own collector is running.
        """
        self._reaching = {}
        if "encoding" in vars(self):
            # It refers to itself, and Python's collector may be paused.
            vars(self.encoding).clear()
        for name in ("encoding", "_false", "_backward"):
            vars(self).pop(name, None)

    def where(self, conditions: dict[int, Expr]) -> Region:
        return self._tidy((node, self.encoding.truth(condition)) for node, condition in conditions.items())

    def at(self, nodes: Iterable[int], region: Region | None = None) -> Region:
        if region is None:
            return dict.fromkeys(nodes, self.encoding.true)
        return {node: region[node] for node in nodes if node in region}

    def either(self, *regions: Region) -> Region:
        union: Region = {}
        for region in regions:
            for node, values in region.items():
                union[node] = union[node] | values if node in union else values
        return union

    def without(self, region: Region, other: Region) -> Region:
        return self._tidy((node, values & ~other.get(node, self._false)) for node, values in region.items())

    def both(self, region: Region, other: Region) -> Region:
        return self._tidy((node, values & other[node]) for node, values in region.items() if node in other)

    def nodes_of(self, region: Region) -> Iterable[int]:
        return region.keys()

    def _tidy(self, sets: Iterable[tuple[int, Diagram]]) -> Region:
        return {node: values for node, values in sets if values != self._false and node not in self._never}

    def reaching(self, region: Region, within: Region | None = None, *, allows: Allows | None = None) -> Region:
        """A search that is cut off goes on from where it was when it is next asked for."""
        scope = Scope(within, allows)
        if within is not None or allows is not None:
            return self._saturate(dict(region), scope)
        search = self._reaching.setdefault(frozenset(region.items()), _Search(dict(region)))
        search.tries += 1
        if not search.is_whole:
            if search.tries > 1 and not search.is_seeded:
                search.found, search.is_seeded = self.either(self._seed(region, search), search.found), True
            self._saturate(search.found, scope)
            search.is_whole = True
        return search.found

    def _saturate(self, found: Region, scope: Scope) -> Region:
        deque(self._spread(found, scope, may_accelerate=True), 0)
        return found

    def _seed(self, region: Region, search: _Search) -> Region:
        """Stops that can reach the region, found at first with most numbers held still.

        Grown from there, the sets never have to tell apart the many ways of being near the region.
        """

        def grow(found: Region, within: Region | None) -> None:
            for _ in self._spread(found, Scope(within), may_accelerate=False):
                search.seed_steps += 1
                if search.seed_steps > _MOST_SEED_STEPS:
                    return

        seed = region
        for number, within in enumerate(self._subspaces(region)):
            found = search.seeds.setdefault(number, self.both(seed, within))
            if number == len(search.seeds) - 1:
                grow(found, within)
            if self._holds_start(found):
                seed = found
        if seed is region:
            return {}
        # Only from the loops, or the way out of them would bring the region back in.
        loops = (node for part in self.cfg.parts if len(part) > 1 for node in part)
        seed = search.seeds.setdefault(-1, self.at(loops, seed))
        grow(seed, None)
        return seed

    def _holds_start(self, region: Region) -> bool:
        return 0 in region and self.encoding.holds(region[0], self.stepper.first_values)

    def _subspaces(self, region: Region) -> Iterator[Region]:
        """In each, only one of the numbers that the region does not ask about may leave its start value.

        Five goods that can all be sold make a large diagram, though trading in one is enough to get rich.
        """
        encoding, variables = self.encoding, self.cfg.vars
        sets = chain(region.values(), (values for _, values in self._spread(dict(region), Scope(), False)))
        asked = next(filter(None, map(encoding.census, sets)), Counter[int]()).keys() | encoding.mirrored
        numbers = [n for n, var in enumerate(variables) if var.kind == "number" and var.bits > 1 and n not in asked]
        for free in numbers if 1 < len(numbers) <= _MOST_SUBSPACES else ():
            still = {n: encoding.truth(equals(slot(n), variables[n].start)) for n in numbers if n != free}
            held = sum(1 << n for n in still)
            # A value that is forgotten at a node is not held there.
            sets_by_live = {
                live: reduce(Diagram.__and__, (still[n] for n in still if live >> n & 1), encoding.true)
                for live in {live & held for live in self.cfg.live}
            }
            yield {node: sets_by_live[live & held] for node, live in enumerate(self.cfg.live)}

    def _spread(
        self, found: Region, scope: Scope, may_accelerate: bool, most_sweeps: int | None = None
    ) -> Iterator[tuple[int, Diagram]]:
        """Grow the region backward, giving each set as it grows."""
        within, allows, hidden = scope
        worklist = Worklist(self._order, found)
        tried: dict[int, tuple[int, int]] = {}
        """For each part, the sweep of the last acceleration, and the work to have done before the next."""
        begun = self._work
        for links in worklist:
            if worklist.sweep == most_sweeps:
                return
            for source, way, node in links:
                if source in self._never or (within is not None and source not in within):
                    continue
                if found.get(source) != self.encoding.true and (allows is None or allows(source, way)):
                    values = self._before(source, way, found[node])
                    if self._gain(found, source, values if hidden is None else values.exists(hidden), within):
                        worklist.add(source)
                        yield source, found[source]
            last_sweep, last_work = tried.get(worklist.part, (0, begun))
            if may_accelerate and worklist.sweep >= last_sweep + FIRST_ACCELERATION and self._work >= last_work:
                before, is_gain = self._work, False
                # A try may take about as long as the search has so far, and then waits, the longer if it failed.
                until = before + _LEAST_TO_ACCELERATE + 2 * (before - begun)
                for node, values in self._accelerate(
                    self.cfg.parts[worklist.part], found, scope, worklist.sweep, until
                ):
                    if self._gain(found, node, values, within):
                        is_gain = True
                        worklist.add(node)
                        yield node, found[node]
                tried[worklist.part] = worklist.sweep + 1, self._work + (self._work - before) * (1 if is_gain else 6)

    def _before(self, source: int, way: int, values: Diagram) -> Diagram:
        self._links_followed += 1
        if self._links_followed % _LINKS_A_PAUSE == 0:
            work = work_on(values)
            if self._next_census <= work <= _LAST_CENSUS:
                self._next_census = work * 2
                self.entangled = self.encoding.census(values)
            self._work += _LINKS_A_PAUSE * work
            self._pause(_LINKS_A_PAUSE * work)
        backward = self._backward(source, way)
        return backward(values) if backward else values

    def _gain(self, found: Region, node: int, values: Diagram, within: Region | None) -> bool:
        old = found.get(node, self._false)
        values = old | (values if within is None else values & within[node])
        if values == old:
            return False
        found[node] = values
        return True

    def _accelerate(
        self, part: list[int], found: Region, scope: Scope, sweeps: int, until: int
    ) -> list[tuple[int, Diagram]]:
        inside, target = self.at(part, scope.within), self.at(part, found)

        def reaching(region: Region) -> Region:
            growth = self._spread(region, scope._replace(within=inside), False, 3 + sweeps // 4)
            deque(takewhile(lambda _: self._work < until, growth), 0)
            return region

        counters = {var for node in part for var, _ in self.cfg.nodes[node].writes} & self.encoding.mirrored
        for var in sorted(counters):
            for upward in (True, False) if self._work < until else ():
                if gained := accelerate(self.encoding, var, upward, target, reaching, inside):
                    target = gained
                    self._accelerations += 1
        return list(target.items())
