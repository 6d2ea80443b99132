"""Where a reader who can no longer win is left to find that out. docs/proof.md gives the exact meaning.

A branch that goes forward to a sad ending is a story. It is a fault only if the reader can go round in circles in it,
or is held in one place.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from itertools import islice
from typing import Generic

from storyrunner.analysis.cfg.answers import Asking
from storyrunner.analysis.cfg.graph import CFG, Kind
from storyrunner.analysis.proof.space import Allows, Gate, Region, Space, Trace
from storyrunner.core.expression import TRUE, any_of, negate
from storyrunner.core.program import Program
from storyrunner.support.graphs import components, predecessors, reachable

ROUNDS = 4
"""So often can a reader make one move and come back to it, if they are going round against a clock."""
HELD_MOVES = 10
"""More than a fight needs. With fewer to go, it may be only the clock that keeps a reader from getting on."""
_MOST_LOSING_MOVES = 20
_SIDE_SCENE = 40
"""The most nodes that one has."""


class Circles:
    """What the links alone show: where a reader might go round, or be held."""

    def __init__(self, program: Program, cfg: CFG) -> None:
        self.cfg, self._nodes = cfg, cfg.nodes
        self._top_level = set(program.options)
        self._health = program.health
        self._menus: dict[Hashable, set[int]] = defaultdict(set)
        for wait in cfg.of_kind(Kind.WAIT):
            self._menus[cfg.nodes[wait].place].add(wait)
        self._fights = self._luck_that_decides()
        self.loops = [
            set(part)
            for part in self._parts(self.is_idle)
            if any(cfg.nodes[n].kind is Kind.WAIT for n in part) and any(cfg.nodes[n].enters for n in part)
        ]
        has_clock = any(node.kind is Kind.END and node.in_turn for node in cfg.nodes)
        self.holds = [
            wait
            for menus in self._menus.values()
            if has_clock or any(not self._top_level.isdisjoint(cfg.nodes[wait].offers) for wait in menus)
            for wait in sorted(menus)
            if not self._has_sure_exit(wait)
        ]
        self.waits = {number for loop in self.loops for number in loop if cfg.nodes[number].kind is Kind.WAIT}
        """Those on the loops."""

    def menus(self, wait: int) -> set[int]:
        """The waits that are the same place as this one."""
        return self._menus[self._nodes[wait].place]

    def is_own(self, number: int, way: int) -> bool:
        """Any link but a top-level option."""
        offers = self._nodes[number].offers
        return not offers or offers[way] not in self._top_level

    def is_idle(self, number: int, way: int) -> bool:
        """Whether going round can use the link."""
        return number not in self._fights and self.is_own(number, way)

    def is_plain(self, number: int, way: int) -> bool:
        """An idle link that is no luck, and no move with a condition."""
        node = self._nodes[number]
        if node.kind is Kind.WAIT:
            return node.conditions[way] is TRUE and self.is_own(number, way)
        return node.kind <= Kind.SET or node.in_turn

    def within_a_move(self, firsts: list[int]) -> set[int]:
        return reachable(firsts, lambda n: self._nodes[n].next if self._nodes[n].kind < Kind.WAIT else ())

    def own_moves(self, wait: int) -> list[int]:
        return [way for way in range(len(self._nodes[wait].next)) if self.is_own(wait, way)]

    def _has_sure_exit(self, wait: int) -> bool:
        node = self._nodes[wait]
        sure = (node.next[way] for way in self.own_moves(wait) if node.conditions[way] is TRUE)
        return any(self.menus(wait).isdisjoint(self.within_a_move([first])) for first in sure)

    def _parts(self, allows: Allows) -> Iterator[list[int]]:
        def after(number: int) -> list[int]:
            return [other for way, other in enumerate(self._nodes[number].next) if allows(number, way)]

        return components((number for part in self.cfg.parts if len(part) > 1 for number in part), after)

    def _luck_that_decides(self) -> set[int]:
        """The rolls of a fight: the move may go on to change a number other than health, or to leave its loop."""
        nodes, variables = self._nodes, self.cfg.vars
        if not any(node.kind in (Kind.DRAW, Kind.DICE) for node in nodes):
            return set()
        part_of = {number: part[0] for part in self._parts(self.is_own) for number in part}
        moving = [number for number in part_of if nodes[number].kind < Kind.WAIT]
        before = predecessors(
            [node.next if n in part_of and node.kind < Kind.WAIT else () for n, node in enumerate(nodes)]
        )
        going_on = reachable((n for n in part_of if nodes[n].kind is Kind.WAIT), before.__getitem__)

        def decides(number: int) -> bool:
            written = (variables[var] for var, _ in nodes[number].writes)
            return any(var.kind == "number" and var.slot != self._health for var in written) or any(
                part_of[other] != part_of[number] and other in going_on for other in nodes[number].next
            )

        deciding = reachable((n for n in moving if not nodes[n].in_turn and decides(n)), before.__getitem__)
        return {
            number for number in deciding if nodes[number].kind > Kind.SET and type(nodes[number].origin) is not Asking
        }


class LostGames(Generic[Region]):
    def __init__(self, circles: Circles, space: Space[Region], wins: list[int]) -> None:
        self.circles, self.space, self.cfg = circles, space, circles.cfg
        self._wins = wins

    def ways(self, gates: list[Gate]) -> list[Trace]:
        """To the first wait at which the game is lost, for each losing move that the method can tell apart."""
        space, circles = self.space, self.circles
        waits = (circles.waits & loop for loop in circles.loops if self._may_go_round(loop))
        suspects = space.either(space.at(set[int]().union(*waits)), self._held)
        if not suspects or not space.is_reached(self._lost_among(suspects)):
            return []
        lost = self._lost_among(space.at(self.cfg.of_kind(Kind.WAIT)), everywhere=True)
        # One finding is all that diagrams give, and the plainest circles nearly always show it.
        for allows in (circles.is_plain,) * (not space.lists_all) + (None,):
            drifting = self._drifting(lost, allows)
            ways = (trace for gate in gates for trace in space.ways_into(drifting, gate, lost))
            if found := list(islice(ways, _MOST_LOSING_MOVES if space.lists_all else 1)):
                return found
        return []

    def _lost_among(self, region: Region, everywhere: bool = False) -> Region:
        """Those that can end, but not win. Only what lies ahead of them is searched."""
        space, cfg = self.space, self.cfg
        ahead = reachable(space.nodes_of(region), cfg.after)
        allows = None if everywhere or len(ahead) * 2 > len(cfg.nodes) else lambda number, _: number in ahead
        winning = space.reaching(space.at(self._wins), allows=allows)
        if not (region := space.without(region, winning)) or not (everywhere or space.is_reached(region)):
            return space.at(())
        return space.both(region, space.reaching(space.either(winning, space.at(cfg.of_kind(Kind.END))), allows=allows))

    def _drifting(self, lost: Region, allows: Allows | None) -> Region:
        """The lost waits that can come to go round or be held: all of them, or those that can by the links allowed."""
        space, circles = self.space, self.circles
        drifting, left = space.at(()), lost

        def note(stranded: Region) -> None:
            nonlocal drifting, left
            if stranded:
                drifting = space.both(lost, space.reaching(space.either(drifting, stranded), allows=allows))
                left = space.without(lost, drifting)

        note(space.both(lost, self._held))
        for loop in circles.loops:
            for stranded in self._going_round(loop, allows or circles.is_idle, lambda: left):
                note(stranded)
        return drifting

    def _may_go_round(self, loop: set[int]) -> bool:
        """A side scene that can be visited only once is soon ruled out, without asking who can win from it."""
        waits = self.space.at(self.circles.waits & loop)
        return len(loop) > _SIDE_SCENE or any(self._going_round(loop, self.circles.is_idle, lambda: waits))

    def _going_round(self, loop: set[int], allows: Allows, left: Callable[[], Region]) -> Iterator[Region]:
        """Of the waits that are still left, those that go round the loop: for ever, and then by each move."""
        space, circles, on_loop = self.space, self.circles, self._on(loop, allows)
        yield space.cycling(space.at(loop, left()), on_loop)
        for wait in sorted(loop & circles.waits):
            moves = [way for way in circles.own_moves(wait) if on_loop(wait, way)]
            for some in [moves, *([way] for way in moves)]:
                rounds = self._rounds(wait, set(some), loop, on_loop, left())
                if len(some) == 1:
                    yield rounds
                elif not rounds:
                    break

    def _on(self, loop: set[int], allows: Allows) -> Allows:
        nodes = self.cfg.nodes
        return lambda number, way: number in loop and nodes[number].next[way] in loop and allows(number, way)

    def _rounds(self, wait: int, moves: set[int], loop: set[int], on_loop: Allows, lost: Region) -> Region:
        """The stops at a wait that can leave by one of the moves and come back, time after time."""
        space, nodes = self.space, self.cfg.nodes
        region = space.at([wait], lost)

        def stays_in_call(number: int, way: int) -> bool:
            return on_loop(number, way) and (nodes[number].kind is not Kind.WAIT or nodes[number].depth >= depth)

        def leaves(number: int, way: int) -> bool:
            return way in moves and number == wait if nodes[number].kind is Kind.WAIT else on_loop(number, way)

        depth, elsewhere = nodes[wait].depth, (loop & self.circles.waits) - self.circles.menus(wait)
        for _ in range(ROUNDS):
            if not region:
                break
            away = space.at(elsewhere, space.reaching(region, allows=stays_in_call))
            region = space.before_move(away, leaves)
        return space.both(region, lost)

    @cached_property
    def _held(self) -> Region:
        """The stops whose own moves never lead on, and that have none or can go on making them for long."""
        space, circles, nodes = self.space, self.circles, self.cfg.nodes
        found: list[Region] = []
        for menus in {nodes[wait].place: circles.menus(wait) for wait in circles.holds}.values():
            firsts = [nodes[wait].next[way] for wait in menus for way in circles.own_moves(wait)]
            near = circles.within_a_move(firsts) - menus

            def is_local(number: int, way: int, menus: set[int] = menus, near: set[int] = near) -> bool:
                return (
                    circles.is_own(number, way)
                    if number in menus
                    else number in near and nodes[number].kind < Kind.WAIT
                )

            stops = [number for number in near if nodes[number].kind >= Kind.WAIT]
            exits = space.at(n for n in stops if not (nodes[n].kind is Kind.END and nodes[n].in_turn))
            staying = space.without(space.at(menus), space.reaching(exits, allows=is_local))
            for _ in range(HELD_MOVES):
                staying = staying and space.both(staying, space.before_move(staying, is_local))
            found.append(staying)
        own = {wait: any_of(nodes[wait].conditions[way] for way in circles.own_moves(wait)) for wait in circles.holds}
        return space.either(*found, space.where({wait: negate(own[wait]) for wait in own}))
