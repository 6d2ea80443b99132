"""Making a way short that was not found shortest first."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.explicit.footprints import Footprint
from storyrunner.analysis.explicit.stepper import Stepper, Stop
from storyrunner.analysis.proof.space import Choices, Trace
from storyrunner.core.steps import Offer

_MOST_LUCK = 4
_MOST_OUTCOMES = 40
_WORK = 100_000
_WORK_A_CHOICE = 20
_LEAST_BEAM = 10
_WORK_IN_THE_BEAM = 20
"""For one situation at one depth, roughly."""


def without_detours(
    trace: Trace,
    stepper: Stepper,
    arrived: Callable[[Stop], bool],
    budget: Budget,
    within: Callable[[Stop], bool] | None = None,
) -> Trace:
    """No run of moves in the result can be left out, or replaced by one move, unless the work or the time ran out.

    A way that keeps `within` still does.
    """
    way = _Way(trace.choices, stepper, arrived, budget, within)
    for improve in (way.cut, way.reorder, way.cut):
        way.work = _WORK + _WORK_A_CHOICE * len(way.choices)
        with suppress(OutOfBudget):
            improve()
    return Trace(way.choices.copy, way.stops[-1], shows=arrived)


class _Way:
    def __init__(
        self,
        choices: Choices,
        stepper: Stepper,
        arrived: Callable[[Stop], bool],
        budget: Budget,
        within: Callable[[Stop], bool] | None,
    ) -> None:
        self._stepper, self._nodes = stepper, stepper.cfg.nodes
        self._arrived, self._budget, self._within = arrived, budget, within
        self.work = 0
        self.choices: Choices = []
        self.stops = [stepper.start()]
        self._positions: dict[int, list[int]] = {}
        self._is_cut = False
        self._replace(0, choices)

    def _replace(self, start: int, choices: Choices) -> None:
        """All from this position on, as far as the first arrival, and with no circle that changes nothing."""
        del self.choices[start:], self.stops[start + 1 :]
        passed = {self.stops[-1]: start}
        for node, choice in choices:
            if self._arrived(self.stops[-1]):
                break
            self.choices.append((node, choice))
            self.stops.append(stop := self._stepper.take(*self.stops[-1], choice))
            earlier = passed.setdefault(stop, len(self.choices))
            while len(self.choices) > earlier:
                del self.choices[-1], self.stops[-1]
                if len(self.choices) > earlier:
                    del passed[self.stops[-1]]
        self.work -= len(choices)
        self._is_cut, self._positions = False, defaultdict(list)
        for position, stop in enumerate(self.stops):
            if self._waits(stop) or position == len(self.choices):
                self._positions[stop[0]].append(position)

    def _waits(self, stop: Stop) -> bool:
        return self._nodes[stop[0]].kind is Kind.WAIT

    def _take(self, stop: Stop, choice: int) -> Stop | None:
        """None if the way is closed, or leads out of bounds."""
        self.work -= 1
        if self.work < 0 or (self.work % 256 == 0 and self._budget.left <= 0):
            raise OutOfBudget
        if not self._stepper.is_open(*stop, choice):
            return None
        stop = self._stepper.take(*stop, choice)
        return stop if not self._within or self._within(stop) else None

    def _written(self, stop: Stop, others: dict[Offer, int]) -> list[int]:
        """A built-in move on a thing stays in the room, so it is never a shortcut."""
        offers = self._nodes[stop[0]].offers
        return [way for way in self._stepper.choices(*stop) if offers[way].place or offers[way] in others]

    def cut(self) -> None:
        while not self._is_cut:
            self._is_cut, position = True, 0
            while position < len(self.choices):
                position += not (self._waits(self.stops[position]) and self._cut_at(position))

    def _cut_at(self, position: int) -> bool:
        """Try to rejoin the way further on, from here, with no move or with one."""
        if (next_wait := self._next_wait(position)) is None:
            return False
        shortcuts = [
            (rejoin, bridge, stop)
            for bridge, stop in self._bridges(self.stops[position])
            for rejoin in self._positions.get(stop[0], ())
            if rejoin > (next_wait if bridge else position)
        ]
        for rejoin, bridge, stop in sorted(shortcuts, key=lambda shortcut: (-shortcut[0], len(shortcut[1]))):
            if (rest := self._follow(stop, rejoin)) is not None:
                self._replace(position, bridge + rest)
                return True
        return False

    def _bridges(self, start: Stop) -> list[tuple[Choices, Stop]]:
        """Staying put, and each single move with a little luck."""
        found: list[tuple[Choices, Stop]] = [([], start)]
        for bridge, stop in found:
            if not bridge or (len(bridge) <= _MOST_LUCK and not self._waits(stop)):
                for choice in self._stepper.choices(*stop)[:_MOST_OUTCOMES] if bridge else self._written(stop, {}):
                    if after := self._take(stop, choice):
                        found.append(([*bridge, (stop[0], choice)], after))
            if len(found) > _MOST_OUTCOMES**2:
                break
        return found

    def _follow(self, stop: Stop, position: int) -> Choices | None:
        """The rest of the way, if it still works from this stop. An errand that is not open is left out too."""
        rest: Choices = []
        while position < len(self.choices) and stop != self.stops[position]:
            node, choice = self.choices[position]
            if stop[0] == node and (after := self._take(stop, choice)):
                rest.append((node, choice))
                stop, position = after, position + 1
            elif stop[0] == node and (later := self._next_wait(position)) and self.stops[later][0] == node:
                position = later
            else:
                break
        if stop == self.stops[position]:
            return rest + self.choices[position:]
        return rest if self._arrived(stop) else None

    def _next_wait(self, position: int) -> int | None:
        return next((at for at in range(position + 1, len(self.stops)) if self._waits(self.stops[at])), None)

    def reorder(self) -> None:
        """Run the same errands in a better order: a beam search by moves, that favours having run the most.

        An errand is a move that stays in its state. Each time that one is run has a bit.
        """
        nodes, errands = self._nodes, defaultdict[Offer, int](int)
        waits = [position for position, stop in enumerate(self.stops) if self._waits(stop)]
        for number, (here, there) in enumerate(pairwise(waits)):
            if (node := self.stops[here][0]) == self.stops[there][0]:
                errands[nodes[node].offers[self.choices[here][1]]] |= 1 << number
        moves = sum(position < len(self.choices) for position in waits)
        width = self.work // (moves * _WORK_IN_THE_BEAM + 1)
        if len(errands) < 2 or width < _LEAST_BEAM:
            return
        luck = {nodes[node].origin: choice for node, choice in self.choices if nodes[node].kind is not Kind.WAIT}
        beam, seen = [(0, Footprint(self.stops[waits[0]]))], set[tuple[int, int]]()
        for _ in range(moves - 1):
            reached = []
            for done, step in beam:
                for choice in self._written(step.stop, errands):
                    if not (after := self._move(step, choice, luck)):
                        continue
                    if self._arrived(after.stop):
                        self._replace(waits[0], after.trace().choices)
                        return
                    left = errands.get(nodes[step.stop[0]].offers[choice], 0) & ~done
                    if self._waits(after.stop) and (cell := (done | left & -left, after.stop[0])) not in seen:
                        seen.add(cell)
                        reached.append((cell[0], after))
            beam = sorted(reached, key=lambda entry: -entry[0].bit_count())[:width]

    def _move(self, step: Footprint, choice: int, luck: dict[object, int]) -> Footprint | None:
        """With the luck that the way had, where it can."""
        while stop := self._take(step.stop, choice):
            step = Footprint(stop, step, choice)
            if self._nodes[stop[0]].kind >= Kind.WAIT or self._arrived(stop):
                return step
            ways, liked = self._stepper.choices(*stop), luck.get(self._nodes[stop[0]].origin)
            choice = liked if liked is not None and liked in ways else ways[-1]
        return None
