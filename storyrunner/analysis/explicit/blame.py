"""Which of a trace's rolls matter: those for which another outcome would spoil it."""

from collections.abc import Callable
from typing import NamedTuple

from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.explicit.stepper import Stepper, Stop
from storyrunner.analysis.proof.space import Choices, Trace

_WORK = 80_000
_GLANCE = 20
"""How far an outcome is followed once half the work is spent. One that is not seen to work is taken to spoil."""

Moment = tuple[int, Stop]
"""A stop, and the position of the first of the trace's choices that is still to be made."""


class Need(NamedTuple):
    outcomes: list[int]
    """All those that work."""
    is_unlucky: bool
    """Another would not merely lose the game sooner."""


def needed_luck(choices: Choices, stepper: Stepper, shows: Callable[[Stop], bool]) -> dict[int, Need]:
    """By position in the choices.

    Either of two rolls may be enough, and then one of them matters. So each roll is also tried after a `worst` past,
    in which every earlier one has come out as differently as it may.
    """
    replay, needs = _Replay(choices, stepper, shows), {}
    worst: Moment = (0, stepper.start())
    for position, (node, choice) in enumerate(choices if replay.has_luck else ()):
        stop = replay.stops[position]
        if replay.work < 0:
            needs[position] = Need([choice], True)
            continue
        while worst[0] < position and (after := replay.after(*worst)) and after[0][0] > worst[0]:
            worst = after[0]
        if worst[0] != position or worst[1][0] != node or not replay.works(worst):
            worst = position, stop
        if stepper.cfg.nodes[node].kind is Kind.WAIT or len(outcomes := stepper.choices(*stop)) == 1:
            continue
        pasts = [past for past in (stop, worst[1]) if stepper.is_open(*past, choice)]
        tried = {
            other: [(position + 1, stepper.take(*past, other)) for past in pasts if stepper.is_open(*past, other)]
            for other in outcomes
        }
        working = [other for other in outcomes if other == choice or all(map(replay.works, tried[other]))]
        if len(working) < len(outcomes):
            spoilt = (tried[other][0] for other in outcomes if other not in working)
            needs[position] = Need(working, not all(replay.works(moment, or_loses=True) for moment in spoilt))
        worst = tried[max(working, key=lambda other: abs(other - choice))][-1]
    return needs


def detached(trace: Trace, stepper: Stepper) -> Trace:
    """It remembers all that `needed_luck` will ask of `shows`, and so lets go of whatever that refers to."""
    shows, shown = trace.shows, set[Stop]()
    if shows:

        def noting(stop: Stop) -> bool:
            shown.update([stop] * shows(stop))
            return stop in shown

        needed_luck(trace.choices, stepper, noting)
    return trace._replace(shows=shows and shown.__contains__)


class _Replay:
    """Makes a trace's moves from other stops, with its luck wherever the same rolls come up."""

    def __init__(self, choices: Choices, stepper: Stepper, shows: Callable[[Stop], bool]) -> None:
        self._choices, self._stepper, self._nodes, self._shows = choices, stepper, stepper.cfg.nodes, shows
        self.has_luck = any(self._nodes[node].kind in (Kind.DRAW, Kind.DICE) for node, _ in choices)
        self.stops = [stepper.start()]
        for _, choice in choices if self.has_luck else ():
            self.stops.append(stepper.take(*self.stops[-1], choice))
        self._good, self._bad = set[Moment](enumerate(self.stops)), set[Moment]()
        self.work = _WORK

    def works(self, start: Moment, or_loses: bool = False) -> bool:
        """Whether the finding shows, however any new rolls come out."""
        pending, seen, is_straight = [start], {start}, not or_loses
        while pending:
            moment = pending.pop()
            self.work -= 1
            node = self._nodes[moment[1][0]]
            if moment in self._good or self._shows(moment[1]):
                continue
            if or_loses and node.kind is Kind.END and node.origin.state.ending != "win":
                continue
            is_known_bad = moment in self._bad and not or_loses
            after = [] if is_known_bad or len(seen) > max(self.work - _WORK // 2, _GLANCE) else self.after(*moment)
            if not after:
                self._bad |= seen if is_straight else set()
                return False
            is_straight &= len(after) == 1
            pending += (each for each in after if each not in seen)
            seen.update(after)
        self._good |= set() if or_loses else seen
        return True

    def after(self, position: int, stop: Stop) -> list[Moment]:
        stepper, here = self._stepper, self._nodes[stop[0]]
        for later in range(position, len(self._choices)):
            number, choice = self._choices[later]
            there = self._nodes[number]
            if there.kind is Kind.WAIT and here.kind is Kind.WAIT:
                if there.offers[choice] not in here.offers:
                    break
                way = choice if here is there else here.offers.index(there.offers[choice])
                return [(later + 1, stepper.take(*stop, way))] if stepper.is_open(*stop, way) else []
            if there.origin is here.origin and stepper.is_open(*stop, choice):
                return [(later + 1, stepper.take(*stop, choice))]
            if there.kind is Kind.WAIT:
                break
        ways = stepper.choices(*stop) if here.kind < Kind.WAIT else ()
        return [(position, stepper.take(*stop, way)) for way in ways]
