"""Cutting pointless detours out of a way that was not found shortest first."""

from collections.abc import Callable

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.explicit.stepper import Stepper, Stop
from storyrunner.analysis.proof.space import Choices, Trace

_MOST_LUCK = 4
_MOST_OUTCOMES = 40


def without_detours(trace: Trace, stepper: Stepper, arrived: Callable[[Stop], bool], budget: Budget) -> Trace:
    """No run of moves in the result can be left out, or replaced by one move. If time is short, it is less tidy."""
    way = _Way(trace, stepper, arrived)
    shortened = True
    while shortened:
        shortened = False
        position = 0
        while position < len(way.choices) and budget.left > 0:
            if way.cut_at(position):
                shortened = True
            else:
                position += 1
    return Trace(way.choices.copy, way.stops[-1])


class _Way:
    def __init__(self, trace: Trace, stepper: Stepper, arrived: Callable[[Stop], bool]) -> None:
        self.stepper = stepper
        self.arrived = arrived
        self.choices: Choices = []
        self.stops = [stepper.start()]
        self._positions: dict[int, list[int]] = {}
        self._extend(trace.choices)

    def _extend(self, choices: Choices) -> None:
        for node, choice in choices:
            if self.arrived(self.stops[-1]):
                break
            self.choices.append((node, choice))
            self.stops.append(self.stepper.take(*self.stops[-1], choice))
        self._positions = {}
        for position, (node, _) in enumerate(self.stops):
            if self._waits(node) or position == len(self.choices):
                self._positions.setdefault(node, []).append(position)

    def _waits(self, node: int) -> bool:
        return self.stepper.cfg.nodes[node].kind is Kind.WAIT

    def cut_at(self, position: int) -> bool:
        """Try to rejoin the way further on, from here, with no move or with one."""
        if not self._waits(self.stops[position][0]):
            return False
        next_wait = next((at for at in range(position + 1, len(self.stops)) if self._waits(self.stops[at][0])), None)
        if next_wait is None:
            return False
        shortcuts = [
            (rejoin, bridge, stop)
            for bridge, stop in self._bridges(self.stops[position])
            for rejoin in self._positions.get(stop[0], ())
            if rejoin > (next_wait if bridge else position)
        ]
        for rejoin, bridge, stop in sorted(shortcuts, key=lambda shortcut: (-shortcut[0], len(shortcut[1]))):
            if (rest := self._follow(stop, rejoin)) is not None:
                del self.choices[position:], self.stops[position + 1 :]
                self._extend(bridge + rest)
                return True
        return False

    def _bridges(self, stop: Stop) -> list[tuple[Choices, Stop]]:
        """Staying put, and each single move with a little luck."""
        found: list[tuple[Choices, Stop]] = [([], stop)]
        for bridge, (node, values) in found:
            if not bridge or (len(bridge) <= _MOST_LUCK and not self._waits(node)):
                choices = self.stepper.choices(node, values)
                # A built-in move on a thing stays in the room, so it is never a shortcut.
                offers = self.stepper.cfg.nodes[node].offers
                for choice in choices[:_MOST_OUTCOMES] if bridge else [way for way in choices if offers[way].place]:
                    found.append(([*bridge, (node, choice)], self.stepper.take(node, values, choice)))
            if len(found) > _MOST_OUTCOMES**2:
                break
        return found

    def _follow(self, stop: Stop, start: int) -> Choices | None:
        """The rest of the way, if it still works from this stop."""
        for position in range(start, len(self.choices)):
            if stop == self.stops[position]:
                return self.choices[start:]
            node, choice = self.choices[position]
            if stop[0] != node or not self.stepper.is_open(*stop, choice):
                return self.choices[start:position] if self.arrived(stop) else None
            stop = self.stepper.take(*stop, choice)
        return self.choices[start:] if self.arrived(stop) else None
