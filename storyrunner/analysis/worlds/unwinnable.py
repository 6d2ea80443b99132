"""Lost games in a world: the diagrams find one, and a few moves that are really played show that it goes on."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from math import inf

from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.explicit.simulation import Footprint
from storyrunner.analysis.explicit.stepper import Stop
from storyrunner.analysis.proof.space import Allows, Gate, Trace, Undecided
from storyrunner.analysis.proof.unwinnable import HELD_MOVES, ROUNDS, Circles
from storyrunner.analysis.worlds.encoding import Focus
from storyrunner.analysis.worlds.space import Region, WorldSpace
from storyrunner.core.expression import TRUE
from storyrunner.support.graphs import reachable

_MOVES_LEFT = 40
"""With so many moves to go, a lost game is almost sure to show it."""
WORK_FOR_BLAME = 500_000
_WORK_TO_WIN = 100_000
_PLACES_TRIED = 20
_MOST_HELD = 20_000


class LostWorlds:
    def __init__(self, circles: Circles, space: WorldSpace, wins: list[int]) -> None:
        self._circles, self._space, self._wins = circles, space, wins
        self._nodes, self._stepper = circles.cfg.nodes, space.stepper

    def ways(self, gates: list[Gate]) -> list[Trace]:
        """One at most."""
        space, circles, cfg, lost = self._space, self._circles, self._circles.cfg, self._lost
        round_about = space.at(circles.waits, space.lasting(lost, 2 * ROUNDS))
        suspects = space.either(round_about, space.at(circles.holds, lost))
        if not (circles.waits or circles.holds) or not (found := space.find(suspects)):
            return []
        if len(gates) > 1 or not all(gates[0].allows(offer) for node in cfg.nodes for offer in node.offers):
            return self._by_losing_move(gates)
        if not self._goes_on(*found):
            found = space.find(space.at([*circles.waits, *circles.holds], space.lasting(lost, _MOVES_LEFT)))
            if not found or not self._goes_on(*found):
                raise Undecided
        step = space.real(space.tidied(space.at(cfg.of_kind(Kind.WAIT), lost), *found))
        before = step.previous
        while before and cfg.nodes[before.stop[0]].kind is not Kind.WAIT:
            before = before.previous
        # This is the first wait that is proved to be lost. The game may have been lost before it.
        if before and not space.simulator.pursue(dict.fromkeys(self._wins, TRUE), _WORK_TO_WIN, before):
            space.most_work = space.work + WORK_FOR_BLAME
            try:
                return self._by_losing_move(gates)
            except Undecided:
                pass
            finally:
                space.most_work = inf
        return [step.trace()]

    @cached_property
    def _lost(self) -> Region:
        space, ends = self._space, self._circles.cfg.of_kind(Kind.END)
        going_on = space.at(node for node in space.encoding.stops if self._nodes[node].next)
        return space.both(space.without(going_on, space.reaching(space.at(self._wins))), space.reaching(space.at(ends)))

    def _by_losing_move(self, gates: list[Gate]) -> list[Trace]:
        for found in filter(None, (self._space.entry(self._lost, gate, self._lost) for gate in gates)):
            if not self._goes_on(*found):
                raise Undecided
            return [self._space.real(found[0]).trace()]
        return []

    def _goes_on(self, step: Footprint, focus: Focus) -> bool:
        """Whether a reader is seen to come to go round in circles, or to be held, with the game still lost."""
        circles, stepper, is_lost = self._circles, self._stepper, self._space.has(self._lost, focus)
        nearby = (stop for stop in self._tour(step.stop, lambda *_: True) if self._nodes[stop[0]].kind is Kind.WAIT)
        for stop in islice(filter(is_lost, nearby), _PLACES_TRIED):
            if stop[0] in circles.holds and self._is_held(stop):
                return True
            for way in stepper.choices(*stop) if stop[0] in circles.waits else ():
                if circles.is_idle(stop[0], way) and (last := self._rounds(stop, way)) and is_lost(last):
                    return True
        return False

    def _tour(self, first: Stop, allows: Allows, end: int | None = None) -> Iterator[Stop]:
        """One stop at each node, the nearest first."""
        queue, seen = [first], {first[0]}
        for stop in queue:
            yield stop
            for choice in self._stepper.choices(*stop) if stop[0] != end else ():
                if allows(stop[0], choice) and (after := self._stepper.take(*stop, choice))[0] not in seen:
                    seen.add(after[0])
                    queue.append(after)

    def _rounds(self, stop: Stop, way: int) -> Stop | None:
        """Where the reader is after leaving by one move and coming back from another wait, time after time."""
        nodes, wait, is_idle = self._nodes, stop[0], self._circles.is_idle

        def leaves(number: int, choice: int) -> bool:
            return nodes[number].kind is not Kind.WAIT and is_idle(number, choice)

        def stays_in_call(number: int, choice: int) -> bool:
            return is_idle(number, choice) and (nodes[number].kind is not Kind.WAIT or nodes[number].depth >= depth)

        depth, menus = nodes[wait].depth, self._circles.menus(wait)
        for _ in range(ROUNDS):
            left = self._tour(self._stepper.take(*stop, way), leaves) if self._stepper.is_open(*stop, way) else ()
            away = (other for other in left if nodes[other[0]].kind is Kind.WAIT and other[0] not in menus)
            back = (other for there in away for other in self._tour(there, stays_in_call, wait) if other[0] == wait)
            if not (after := next(back, None)):
                return None
            stop = after
        return stop

    def _is_held(self, first: Stop) -> bool:
        """Whether the wait's own moves never lead on, and there are none or they can be made for long."""
        nodes, stepper, menus = self._nodes, self._stepper, self._circles.menus(first[0])

        def after(stop: Stop) -> list[Stop]:
            ways = stepper.choices(*stop)
            return [stepper.take(*stop, way) for way in ways if self._circles.is_own(stop[0], way)]

        queue, seen = [first], {first}
        for stop in queue:
            node = nodes[stop[0]]
            if stop[0] not in menus and node.kind >= Kind.WAIT and not (node.kind is Kind.END and node.in_turn):
                return False
            if len(queue) > _MOST_HELD:
                return False
            queue += (fresh := [other for other in dict.fromkeys(after(stop)) if other not in seen])
            seen.update(fresh)
        staying = {first}
        for _ in range(HELD_MOVES):
            moved = [other for stop in staying for other in after(stop)]
            staying = {s for s in reachable(moved, lambda s: () if s[0] in menus else after(s)) if s[0] in menus}
        return bool(staying) or not after(first)
