"""Questions settled by searching backward with decision diagrams, as far as a way that is known."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cached_property, partial

from oxidd.bcdd import BCDDFunction as Diagram

from storyrunner.analysis.cfg.cones import Cones
from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.explicit.blame import detached
from storyrunner.analysis.explicit.simulation import Footprint, Simulator, onward_by_luck
from storyrunner.analysis.explicit.state_search import ExplicitSearch
from storyrunner.analysis.explicit.stepper import Stop
from storyrunner.analysis.explicit.trace_shortening import without_detours
from storyrunner.analysis.proof.space import Allows, Gate, Trace
from storyrunner.analysis.symbolic.acceleration import Region
from storyrunner.analysis.symbolic.boxes import condition_within
from storyrunner.analysis.symbolic.encoding import Encoding
from storyrunner.analysis.symbolic.regions import Regions, Scope
from storyrunner.core.expression import TRUE

History = dict[int, list[tuple[int, Diagram]]]
"""For each node, when its set grew, and to what. A stop always has a next stop that got in earlier."""

_WALK_ON = 40
_PURSUIT = 200_000
_LONGEST_CRAWL = 3_000_000


class SymbolicSpace(Regions):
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
        super().__init__(encode, simulator.stepper, pause)
        self.simulator = simulator
        self.explicit = explicit
        self._too_coarse: set[object] = set()
        self._hopeless: Region = {}
        """The widest region that a search has shown no reader to reach. Questions often overlap."""

    @cached_property
    def _cones(self) -> Cones:
        return Cones(self.cfg)

    def forget(self) -> None:
        self._hopeless, self._too_coarse = {}, set()
        super().forget()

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
            if footprint := self._meet(self.both(region, within), Scope(within), may_accelerate=False):
                return footprint
        found = dict(region)
        if not (footprint := self._meet(found, Scope(), may_accelerate)) and may_accelerate:
            self._note_hopeless(found)
        return footprint

    def _meet(self, found: Region, scope: Scope, may_accelerate: bool) -> Footprint | None:
        """Grow the region until it holds a footprint."""
        accelerations, effort = self._accelerations, 0
        history: History = {node: [(0, values)] for node, values in found.items()}
        for time, (node, values) in enumerate(self._spread(found, scope, may_accelerate), 1):
            history.setdefault(node, []).append((time, values))
            if footprint := self._met(node, values):
                return self._descend(footprint, history) if self._accelerations == accelerations else footprint
            if self._holds_start({node: values}):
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
            for node, values in self._spread(found, Scope(hidden=hidden), may_accelerate=True):
                if self._met(node, values) or self._holds_start({node: values}):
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
