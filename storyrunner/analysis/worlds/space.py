"""The proof's sets of situations, each known only between a set that is too small and one that is too large."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, partial, reduce
from itertools import accumulate, chain, islice
from math import inf

from oxidd.bcdd import BCDDFunction as Diagram
from oxidd.util import DDMemoryError

from storyrunner.analysis.cfg.graph import CFG, Kind
from storyrunner.analysis.explicit.simulation import Footprint, Simulator
from storyrunner.analysis.explicit.stepper import Stepper, Stop
from storyrunner.analysis.explicit.trace_shortening import without_detours
from storyrunner.analysis.proof.space import Choices, Gate, Trace, Undecided
from storyrunner.analysis.worlds.abstraction import Mentions
from storyrunner.analysis.worlds.encoding import VAGUE, Focus, WorldEncoding
from storyrunner.analysis.worlds.may import Image, MayModel
from storyrunner.analysis.worlds.must import Gain, MustModel
from storyrunner.analysis.worlds.relations import Move, Relations
from storyrunner.analysis.worlds.witness import descend, holds, outcomes
from storyrunner.core.expression import Expr

Region = Callable[[Focus, bool], Diagram]
"""With a focus, the situations that are surely in it, or else those that may be. It is worked out when it is asked."""

_NODES_TO_BUILD, _NODES_A_LINK = 1_500_000, 50
"""If its moves take more nodes than this, a world is too tangled for the method."""
WORK_FOR_BLAME = 250_000
_WALK_ON = 40
_LONGEST_KNOWN_WAY = 3_000
_FIRST_SUSPECTS = 3


class WorldSpace:
    def __init__(
        self,
        simulator: Simulator,
        mentions: Mentions,
        nodes: int,
        pause: Callable[[int], None],
        suspects: dict[int, None],
    ) -> None:
        self.simulator, self._count = simulator, pause
        self._work, self._most_work = 0, inf
        """When the work passes the most, a search is given up as Undecided."""
        self.cfg = cfg = simulator.stepper.cfg
        # A diagram does not forget a value that has ceased to matter, so its situations must not either.
        self.stepper = Stepper(CFG(cfg.nodes, cfg.vars, [(1 << len(cfg.vars)) - 1] * len(cfg.nodes)))
        self._origin = Footprint(self.stepper.start())

        def spend(work: int) -> None:
            """What is built here cannot be left half done, so it keeps to the budget and not to a slice."""
            simulator.budget.spend("working out what each move does")

        def build(work: int) -> None:
            spend(work)
            if self.encoding.manager.approx_num_inner_nodes() > most_nodes:
                raise DDMemoryError

        most_nodes = _NODES_TO_BUILD + _NODES_A_LINK * sum(len(node.next) for node in cfg.nodes)
        self.encoding = WorldEncoding(self.stepper, cfg.live, mentions.named_places, nodes, spend)
        self._relations = Relations(self.encoding, build)
        self._relations.pause = self._pause
        self.may = MayModel(self.encoding, self._relations, mentions, self._pause)
        self._must = MustModel(self.may)
        self._may_reach = cache(self.may.reaching)
        self._searches: dict[tuple[Diagram, Focus], list[Gain]] = {}
        self._finished: set[tuple[Diagram, Focus]] = set()
        self._suspects = suspects

    def _pause(self, work: int) -> None:
        self._work += work
        if self._work > self._most_work:
            raise Undecided
        # A search with a limit of its own is not cut short by its slice, only to be begun again in the next.
        self._count(work if self._most_work == inf else 0)

    def where(self, conditions: dict[int, Expr]) -> Region:
        encoding = self.encoding

        def bound(focus: Focus, is_sure: bool) -> Diagram:
            parts = (encoding.at(node) & encoding.bound(test, focus, is_sure) for node, test in conditions.items())
            return reduce(Diagram.__or__, parts, encoding.false)

        return cache(bound)

    def at(self, nodes: Iterable[int], region: Region | None = None) -> Region:
        among = self.encoding.among(node for node in nodes if node in self.encoding.stops)
        return self.both(lambda *_: among, region) if region else lambda *_: among

    def either(self, *regions: Region) -> Region:
        return lambda *how: reduce(Diagram.__or__, (region(*how) for region in regions), self.encoding.false)

    def without(self, region: Region, other: Region) -> Region:
        return self.both(region, lambda focus, is_sure: ~other(focus, not is_sure))

    def both(self, region: Region, other: Region) -> Region:
        def common(focus: Focus, is_sure: bool) -> Diagram:
            found = region(focus, is_sure) & self.may.invariant(focus)
            return found & other(focus, is_sure) if found.satisfiable() else found

        return common

    def reaching(self, region: Region) -> Region:
        def reach(focus: Focus, is_sure: bool) -> Diagram:
            target = region(focus, is_sure) & self.may.invariant(focus)
            return self._search(target, focus)[-1].found if is_sure else self._may_reach(target, focus)

        return reach

    def lasting(self, region: Region, moves: int) -> Region:
        """Those from which so many moves can be made without leaving the region."""

        @cache
        def last(focus: Focus, is_sure: bool) -> Diagram:
            found, before = region(focus, is_sure), self.encoding.false
            for _ in range(moves):
                if found != before:
                    before, found = found, found & self._before(found, self.may.moves, self._image(focus, is_sure))
            return found

        return last

    def _image(self, focus: Focus, is_sure: bool) -> Image:
        return (self._must if is_sure else self.may).backward(focus)

    def _before(self, found: Diagram, moves: list[Move], image: Image) -> Diagram:
        self._pause(len(moves))
        return reduce(Diagram.__or__, (image(move, found) for move in moves), self.encoding.false)

    def _search(self, target: Diagram, focus: Focus, enough: Diagram | None = None) -> list[Gain]:
        """How the situations that surely reach the target were found: all of them, or until one of `enough` was."""
        key = target, focus
        if key not in self._searches:
            gains = [Gain(target)]
            for (other, other_focus), known in self._searches.items():
                if other_focus <= focus and not target.imp_strict(other & self.may.invariant(focus)).satisfiable():
                    gains.append(Gain(gains[-1].found | known[-1].found, errand=known.copy()))
            self._searches[key] = gains
        gains = self._searches[key]
        onward = self._must.reaching(gains[-1].found, focus)
        while key not in self._finished and not (enough and (gains[-1].found & enough).satisfiable()):
            if gain := next(onward, None):
                gains.append(gain)
            else:
                self._finished.add(key)
        return gains

    def find(self, region: Region) -> tuple[Footprint, Focus] | None:
        """A way to a situation that is surely in the region, and the focus that shows it. None is a proof."""
        may, doubtful = self.may, self.encoding.true
        for focus in self._refinements(lambda: doubtful):  # noqa: B023
            self._suspects.update(dict.fromkeys([*may.clocks, *focus]))
            sure = region(focus, True) & may.invariant(focus)
            if sure.satisfiable() and (step := self._way(sure, focus)):
                return step, focus
            doubtful &= may.vague(region(focus, False) & may.invariant(focus)) & may.invariant(VAGUE)
            if not doubtful.satisfiable():
                return None
        raise Undecided

    def _way(self, target: Diagram, focus: Focus) -> Footprint | None:
        """The things in focus seldom matter before they are dropped, and the search is far quicker without them."""
        encoding = self.encoding
        if things := focus & encoding.named.keys():
            unmoved = ~reduce(Diagram.__or__, map(encoding.away, things))
            gains = self._search(target, focus, unmoved).copy()
            if step := self._way(encoding.project(gains[-1].found & unmoved, VAGUE, True), VAGUE):
                return descend(encoding, step, gains, self._pause)
        steps, situations = self._known_way
        gains = self._search(target, focus, situations)
        if not (gains[-1].found & situations).satisfiable():
            return None
        first = next(step for step in steps if holds(encoding, gains[-1].found, step.stop))
        return descend(encoding, first, gains, self._pause)

    @cached_property
    def _known_way(self) -> tuple[list[Footprint], Diagram]:
        """The guided search's way to its furthest ending opens most doors, which spares a search back to the start."""
        ends = (steps[0] for node in self.cfg.of_kind(Kind.END) if (steps := self.simulator.footprints.get(node)))
        furthest = max(ends, key=lambda step: step.length, default=self.simulator.origin)
        way = islice(self._replayed(furthest.trace().choices), _LONGEST_KNOWN_WAY)
        known = [step for step in way if step.stop[0] in self.encoding.stops]
        return known, reduce(Diagram.__or__, (self.encoding.situation(step.stop) for step in known))

    def _replayed(self, choices: Choices) -> Iterator[Footprint]:
        def take(step: Footprint, choice: tuple[int, int]) -> Footprint:
            return Footprint(self.stepper.take(*step.stop, choice[1]), step, choice[1], step.length + 1)

        return accumulate(choices, take, initial=self._origin)

    def _refinements(self, doubtful: Callable[[], Diagram]) -> Iterator[Focus]:
        """Each thing alone, the likeliest first; the first few together, then with the clocks; and at last all."""
        yield VAGUE
        tried: list[int] = []
        while left := self.encoding.likeliest(doubtful(), self.may.invariant(VAGUE), frozenset(tried)):
            tried.append(left[0])
            yield frozenset(left[:1])
            if 1 < len(tried) <= _FIRST_SUSPECTS:
                yield frozenset(tried)
            if len(tried) == _FIRST_SUSPECTS and self.may.clocks:
                yield frozenset(self.may.clocks)
                yield frozenset([tried[0], *self.may.clocks])
        yield frozenset([*tried, *self.may.clocks])

    def way_to(self, region: Region) -> Trace | None:
        found = self.find(region)
        return found and self.real(self.earliest(region, self.tidied(region, *found), found[1])).trace()

    def is_reached(self, region: Region) -> bool:
        if found := self.find(region):
            self.simulator.walk(self.real(found[0]), _WALK_ON)
        return found is not None

    def can_pass(self, nodes: list[int]) -> bool:
        simulator, stops = self.simulator, self.encoding.stops
        if any(simulator.stepper.passed[node] or node in simulator.footprints for node in nodes):
            return True
        passing = self._relations.passing([node for node in nodes if node not in stops])
        there = self.at(nodes)
        return self.is_reached(self.either(there, lambda *how: self._image(*how)(passing, self.encoding.true)))

    def ways_into(self, region: Region, gate: Gate, around: Region) -> Iterator[Trace]:
        """Only one."""
        if found := self.entry(region, gate, around):
            yield self.real(found[0]).trace()

    def entry(self, region: Region, gate: Gate, around: Region) -> tuple[Footprint, Focus] | None:
        """Like `find`, by a last move through the gate that is surely made from outside `around`."""
        encoding, nodes, may = self.encoding, self.cfg.nodes, self.may
        waits, arrivals = encoding.among(self.cfg.of_kind(Kind.WAIT)), self.at(gate.waits, region)

        def through_gate(move: Move) -> Move:
            offered = {way: nodes[way[0]].offers[way[1] : way[1] + 1] for way in move.ways}
            ways = {way: effect for way, effect in move.ways.items() if any(map(gate.allows, offered[way]))}
            return move if len(ways) == len(move.ways) else self._relations.move(ways)

        allowed = list(map(through_gate, may.moves))

        @cache
        def near(focus: Focus, is_sure: bool) -> list[Gain]:
            found, image = arrivals(focus, is_sure), self._image(focus, is_sure)
            return [Gain(found), *(Gain(*gain) for gain in may.grow(found, ~waits, image, may.moves))]

        def moving(focus: Focus, is_sure: bool) -> Diagram:
            return self._before(near(focus, is_sure)[-1].found, allowed, self._image(focus, is_sure))

        def opening(focus: Focus, is_sure: bool) -> Diagram:
            return near(focus, is_sure)[-1].found & may.start if gate.allows(None) else encoding.false

        brink = self.either(opening, self.without(moving, around))
        if not (found := self.find(brink)):
            return None
        step, focus = self.tidied(brink, *found), found[1]
        if not holds(encoding, opening(focus, True), step.stop):
            onward = (after for move in allowed for after in outcomes(encoding, step, move))
            step = next(after for after in onward if holds(encoding, near(focus, True)[-1].found, after.stop))
        return descend(encoding, step, near(focus, True), self._pause), focus

    def has(self, region: Region, focus: Focus) -> Callable[[Stop], bool]:
        """A test of whether a stop that was reached is surely in the region."""
        return partial(holds, self.encoding, region(focus, True))

    def tidied(self, region: Region, step: Footprint, focus: Focus) -> Footprint:
        """The way without its detours, as far as its first stop that is surely in the region."""
        way = without_detours(step.trace(), self.stepper, self.has(region, focus), self.simulator.budget)
        return list(self._replayed(way.choices))[-1]

    def earliest(self, region: Region, step: Footprint, first_focus: Focus) -> Footprint:
        """The first stop of a way that is in the region, as far as a limited amount of work can tell."""
        way = [other for other in step.history() if other.stop[0] in self.encoding.stops][::-1]
        self._most_work = self._work + WORK_FOR_BLAME
        try:
            for focus in chain(
                [first_focus], self._refinements(lambda: self.may.vague(self.encoding.situation(way[-2].stop)))
            ):
                is_in = self.has(region, focus)
                del way[next((at for at, other in enumerate(way, 1) if is_in(other.stop)), len(way)) :]
                waits = [other.stop for other in way[:-1] if self.cfg.nodes[other.stop[0]].kind is Kind.WAIT]
                if not waits or not holds(self.encoding, region(focus, False), waits[-1]):
                    break
        except Undecided:
            pass
        finally:
            self._most_work = inf
        return way[-1]

    def real(self, step: Footprint) -> Footprint:
        """The same way as the other methods see it, so that they know what it passes."""
        return reduce(self.simulator.step, (choice for _, choice in step.trace().choices), self.simulator.origin)
