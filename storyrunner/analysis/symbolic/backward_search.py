"""Proof by searching backward with decision diagrams: at each node, from which values can a target be reached?"""

from bisect import bisect_left
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property, partial, reduce
from itertools import chain, takewhile
from typing import NamedTuple

from oxidd.bcdd import BCDDFunction as Diagram

from storyrunner.analysis.cfg.cones import Cones
from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.explicit.blame import detached
from storyrunner.analysis.explicit.simulation import Footprint, Simulator, onward_by_luck
from storyrunner.analysis.explicit.state_search import ExplicitSearch
from storyrunner.analysis.explicit.stepper import Stop
from storyrunner.analysis.explicit.trace_shortening import without_detours
from storyrunner.analysis.proof.space import Allows, Gate, Trace
from storyrunner.analysis.symbolic.acceleration import Region, accelerate
from storyrunner.analysis.symbolic.bit_vectors import work_on
from storyrunner.analysis.symbolic.boxes import condition_within
from storyrunner.analysis.symbolic.encoding import Backward, Encoding
from storyrunner.analysis.symbolic.worklist import Order, Worklist
from storyrunner.core.expression import TRUE, Expr, equals, slot

History = dict[int, list[tuple[int, Diagram]]]
"""For each node, when its set grew, and to what. A stop always has a next stop that got in earlier."""

FIRST_ACCELERATION = 24
"""The sweeps through one part after which a search is thought to be crawling."""
_LEAST_TO_ACCELERATE = 2_000
_WALK_ON = 40
_LINKS_A_PAUSE = 17
_FIRST_CENSUS, _LAST_CENSUS = 10, 200
_MOST_SUBSPACES = 12
_MOST_SEED_STEPS = 400_000
_PURSUIT = 200_000
_LONGEST_CRAWL = 3_000_000


class _Scope(NamedTuple):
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


class SymbolicSpace:
    lists_all = False
    abstracts = False
    """Whether to try a search on a few variables first. It pays only when the whole search is hard."""

    def __init__(
        self,
        encode: Callable[[], Encoding],
        simulator: Simulator,
        explicit: ExplicitSearch,
        pause: Callable[[int], None],
    ) -> None:
        self._encode = encode
        self.simulator = simulator
        self.explicit = explicit
        self.stepper = simulator.stepper
        self.cfg = simulator.stepper.cfg
        self._pause = pause
        self.entangled = Counter[int]()
        """How much of the larger diagrams each variable has filled."""
        self._next_census = _FIRST_CENSUS
        self._too_coarse: set[object] = set()
        self._reaching: dict[object, _Search] = {}
        self._accelerations = self._links_followed = self._work = 0
        self._hopeless: Region = {}
        """The widest region that a search has shown no reader to reach. Questions often overlap."""
        self._never: set[int] = set()
        """Nodes that a search has shown no reader to reach."""

    @cached_property
    def encoding(self) -> Encoding:
        return self._encode()

    @cached_property
    def _order(self) -> Order:
        return Order(self.cfg, self.encoding.levels)

    @cached_property
    def _cones(self) -> Cones:
        return Cones(self.cfg)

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
        self._reaching, self._hopeless, self._too_coarse = {}, {}, set()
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
        scope = _Scope(within, allows)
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

    def _saturate(self, found: Region, scope: _Scope) -> Region:
        deque(self._spread(found, scope, may_accelerate=True), 0)
        return found

    def _seed(self, region: Region, search: _Search) -> Region:
        """Stops that can reach the region, found at first with most numbers held still.

        Grown from there, the sets never have to tell apart the many ways of being near the region.
        """

        def grow(found: Region, within: Region | None) -> None:
            for _ in self._spread(found, _Scope(within), may_accelerate=False):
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
        sets = chain(region.values(), (values for _, values in self._spread(dict(region), _Scope(), False)))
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
        self, found: Region, scope: _Scope, may_accelerate: bool, most_sweeps: int | None = None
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
        self, part: list[int], found: Region, scope: _Scope, sweeps: int, until: int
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

    def _near(self, waits: Region, allows: Allows = lambda number, way: True) -> Region:
        """The stops from which luck alone can lead to one of the waits."""
        nodes = self.cfg.nodes
        return self.reaching(waits, allows=lambda number, way: nodes[number].kind < Kind.WAIT and allows(number, way))

    def before_move(self, waits: Region, allows: Allows) -> Region:
        near, into = self._near(waits, allows), self._order.into
        links = (link for node in near for tier in into[node].values() for link in tier)
        moves = [link for link in links if self.cfg.nodes[link[0]].kind is Kind.WAIT and allows(*link[:2])]
        return self._tidy(
            self.either(*({wait: self._before(wait, way, near[node])} for wait, way, node in moves)).items()
        )

    def cycling(self, waits: Region, allows: Allows) -> Region:
        """Keep only what can enter a state and then wait without leaving what is kept, until nothing more goes."""
        nodes = self.cfg.nodes
        while waits:
            kept = self.at(number for number, node in enumerate(nodes) if node.kind < Kind.WAIT) | waits
            waiting = self.reaching(waits, kept, allows=allows)
            entering = self.reaching(self.at((n for n in waiting if nodes[n].enters), waiting), kept, allows=allows)
            before, waits = waits, self.at(waits, entering)
            if waits == before:
                break
        return waits

    def ways_into(self, region: Region, gate: Gate, around: Region) -> Iterator[Trace]:
        nodes, near = self.cfg.nodes, self._near(self.at(gate.waits, region))
        is_near = partial(self._has, near)
        if gate.allows(None) and is_near(self.simulator.origin.stop):
            yield detached(onward_by_luck(self.explicit.trace(0), None, self.stepper, is_near), self.stepper)
            return
        # For each move, where it can be made from outside the region and lead in.
        brinks = {
            (number, way): self.without({number: self.encoding.truth(test) & near[onward]}, around)
            for number in self.cfg.of_kind(Kind.WAIT)
            for way, (test, onward) in enumerate(zip(nodes[number].conditions, nodes[number].next, strict=False))
            if onward in near and gate.allows(nodes[number].offers[way])
        }
        trace = self.way_to(self.either(*brinks.values()))
        if trace and trace.too_long:
            yield self._far_way_into(
                region, gate, around, next(move for move in brinks if self.is_reached(brinks[move]))
            )
        elif trace:
            way = next(way for (_, way), brink in brinks.items() if self._has(brink, trace.last))
            yield detached(onward_by_luck(trace, way, self.stepper, is_near), self.stepper)

    def _far_way_into(self, region: Region, gate: Gate, around: Region, move: tuple[int, int]) -> Trace:
        """Finds at which of the gate's waits a move arrives, when the way to the move cannot be written down."""
        number, way = move
        node = self.cfg.nodes[number]

        def arrives(wait: int) -> bool:
            near = self._near({wait: region[wait]})
            brink = self.encoding.truth(node.conditions[way]) & near.get(node.next[way], self._false)
            return self.is_reached(self.without({number: brink}, around))

        return Trace(lambda: [move], (next(filter(arrives, sorted(gate.waits & region.keys()))), 0), too_long=True)

    def can_pass(self, nodes: list[int]) -> bool:
        if any(self.stepper.passed[node] or node in self.simulator.footprints for node in nodes):
            return True
        return self.is_reached(self.where(dict.fromkeys(nodes, TRUE)))

    def is_reached(self, region: Region) -> bool:
        footprint = self._search(region, may_accelerate=True)
        if footprint:
            self.simulator.walk(footprint, _WALK_ON)
        return footprint is not None

    def way_to(self, region: Region) -> Trace | None:
        if not region:
            return None
        if nearest := self.explicit.nearest(partial(self._has, region)):
            return detached(nearest, self.stepper)
        accelerations = self._accelerations
        footprint = self._search(region, may_accelerate=True)
        if not footprint:
            return None
        # Acceleration shows that there is a way, but not what it is.
        if self._accelerations != accelerations:
            footprint = self._pursue(region) or self._search(region, may_accelerate=False)
        if not footprint:
            node = next(node for node in region if self.is_reached({node: region[node]}))
            return Trace(list, (node, 0), too_long=True)
        trace = without_detours(footprint.trace(), self.stepper, partial(self._has, region), self.simulator.budget)
        return detached(trace, self.stepper)

    def _pursue(self, region: Region) -> Footprint | None:
        conditions = {values: condition_within(self.encoding, values) for values in set(region.values())}
        found = self.simulator.pursue({node: conditions[values] for node, values in region.items()}, _PURSUIT)
        return found if found and self._has(region, found.stop) else None

    def _has(self, region: Region, stop: Stop) -> bool:
        return stop[0] in region and self.encoding.holds(region[stop[0]], stop[1])

    def _search(self, region: Region, may_accelerate: bool) -> Footprint | None:
        """A stop that can lead into the region: one in it, if the region is at stops and there was no acceleration.

        None is a proof only with `may_accelerate`. Without, the search gives up after a while.
        """
        met = [footprint for node, values in region.items() if (footprint := self._met(node, values))]
        if met:
            return min(met, key=lambda footprint: footprint.length)
        if not self.without(region, self._hopeless):
            return None
        if self.abstracts and may_accelerate and self._is_out_of_reach(region):
            return None
        for within in self._subspaces(region) if self.abstracts else ():
            if footprint := self._meet(self.both(region, within), _Scope(within), may_accelerate=False):
                return footprint
        found = dict(region)
        if not (footprint := self._meet(found, _Scope(), may_accelerate)) and may_accelerate:
            self._note_hopeless(found)
        return footprint

    def _meet(self, found: Region, scope: _Scope, may_accelerate: bool) -> Footprint | None:
        """Grow the region until it holds a footprint."""
        accelerations, effort = self._accelerations, 0
        history: History = {node: [(0, values)] for node, values in found.items()}
        for time, (node, values) in enumerate(self._spread(found, scope, may_accelerate), 1):
            history.setdefault(node, []).append((time, values))
            if footprint := self._met(node, values):
                return self._descend(footprint, history) if self._accelerations == accelerations else footprint
            if node == 0 and self.encoding.holds(values, self.stepper.first_values):
                return self.simulator.origin
            effort += 0 if may_accelerate else 20 + (0 if scope.within else values.node_count())
            if effort > _LONGEST_CRAWL:
                break
        return None

    def _note_hopeless(self, found: Region) -> None:
        if len(found) >= len(self._hopeless):
            self._hopeless = found
        self._never.update(node for node, values in found.items() if values == self.encoding.true)

    def _is_out_of_reach(self, region: Region) -> bool:
        """Whether that shows on a few variables, even if all the rest hold whatever suits. False proves nothing."""
        encoding = self.encoding
        for visible in self._cones.around({var for values in set(region.values()) for var in encoding.census(values)}):
            if (key := (frozenset(region.items()), visible)) in self._too_coarse:
                continue
            hidden = encoding.all_bits(var for var in range(len(self.cfg.vars)) if var not in visible)
            found = dict(region)
            for node, values in self._spread(found, _Scope(hidden=hidden), may_accelerate=True):
                if self._met(node, values) or (node == 0 and encoding.holds(values, self.stepper.first_values)):
                    self._too_coarse.add(key)
                    break
            else:
                self._note_hopeless(found)
                return True
        return False

    def _met(self, node: int, values: Diagram) -> Footprint | None:
        footprints = self.simulator.footprints.get(node, ())
        return next((footprint for footprint in footprints if self.encoding.holds(values, footprint.stop[1])), None)

    def _descend(self, footprint: Footprint, history: History) -> Footprint:
        """Follow the search forward again, always to the stop that it found first."""
        time = self._time(footprint.stop, history)
        while time:
            self._pause(10)
            options = []
            for choice in self.stepper.choices(*footprint.stop):
                arrival = self._time(self.stepper.take(*footprint.stop, choice), history)
                if arrival is not None and arrival < time:
                    options.append((arrival, choice))
            if not options:
                break
            time, choice = min(options)
            footprint = self.simulator.step(footprint, choice)
        return footprint

    def _time(self, stop: Stop, history: History) -> int | None:
        growth = history.get(stop[0], [])
        first = bisect_left(growth, True, key=lambda entry: self.encoding.holds(entry[1], stop[1]))
        return growth[first][0] if first < len(growth) else None
