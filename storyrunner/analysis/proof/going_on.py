"""Showing, by moves that are really played, that a lost game goes on as `proof.unwinnable` means it."""

from collections.abc import Callable, Iterator
from itertools import islice

from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.explicit.stepper import Stepper, Stop
from storyrunner.analysis.proof.space import Allows
from storyrunner.analysis.proof.unwinnable import HELD_MOVES, ROUNDS, Circles
from storyrunner.support.graphs import reachable

_PLACES_TRIED = 20
_MOST_HELD = 20_000


class GoingOn:
    def __init__(self, circles: Circles, stepper: Stepper) -> None:
        self._circles, self._nodes, self._stepper = circles, circles.cfg.nodes, stepper

    def is_seen(self, first: Stop, is_lost: Callable[[Stop], bool]) -> bool:
        """Whether a reader is seen to come to go round in circles, or to be held, with the game still lost."""
        circles, stepper = self._circles, self._stepper
        nearby = (stop for stop in self._tour(first, lambda *_: True) if self._nodes[stop[0]].kind is Kind.WAIT)
        for stop in filter(is_lost, islice(nearby, _PLACES_TRIED)):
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
