"""Games that are lost near the end, where so little lies ahead that it can be listed."""

from collections.abc import Iterator
from functools import cache
from itertools import islice, pairwise, takewhile
from typing import Literal

from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.explicit.footprints import Footprint, Tracker
from storyrunner.analysis.explicit.stepper import Stop
from storyrunner.analysis.proof.going_on import GoingOn
from storyrunner.analysis.proof.space import Gate, Trace
from storyrunner.analysis.proof.unwinnable import Circles
from storyrunner.support.graphs import reachable

_LATE_NODES = 150
_MOST_WORK = 100_000
_MOST_LISTED = 4_000
_MOST_LUCK = 50


class LateLosses:
    def __init__(self, circles: Circles, tracker: Tracker, wins: list[int]) -> None:
        self._circles, self._tracker, self._stepper, self._wins = circles, tracker, tracker.stepper, set(wins)
        self._nodes, self._work_left = circles.cfg.nodes, _MOST_WORK
        self._waits = set(circles.cfg.of_kind(Kind.WAIT))
        self._suspects = circles.waits.union(circles.holds)
        self._prospect = cache(self._list_from)

    def way(self, gates: list[Gate]) -> Trace | None:
        """None proves nothing."""
        going_on = GoingOn(self._circles, self._stepper)
        for step in self._slips():
            if step.trace().comes_through(gates, self._circles.cfg) and going_on.is_seen(step.stop, self._is_lost):
                return self._tidied(step)._replace(shows=lambda stop: stop[0] in self._waits and self._is_lost(stop))
        return None

    def _tidied(self, step: Footprint) -> Trace:
        """Without the rounds that a walk made, each back to where it had been."""
        way: dict[Stop, int] = {}
        for later, earlier in reversed(list(pairwise(step.history()))):
            while earlier.stop in way:
                way.popitem()
            way[earlier.stop] = later.choice
        return Trace(lambda: [(stop[0], choice) for stop, choice in way.items()], step.stop)

    def _slips(self) -> Iterator[Footprint]:
        """Waits that are lost, one move after a known wait that can be won."""
        cfg, footprints = self._circles.cfg, self._tracker.footprints
        ahead, late = dict[int, int](), list[Footprint]()
        for part in cfg.parts:
            if len(ahead) + len(part) > _LATE_NODES:
                break
            ahead |= dict.fromkeys(part, len(ahead))
            late += (step for node in part for step in footprints.get(node, ()))
        passed = (past for step in late for past in takewhile(lambda past: past.stop[0] in ahead, step.history()))
        waits = {step.stop: step for step in passed if step.stop[0] in self._waits}
        leads_on = cache(lambda node: not self._suspects.isdisjoint(reachable([node], cfg.after)))
        for wait in sorted(waits.values(), key=lambda step: ahead[step.stop[0]]):
            if self._work_left > 0 and leads_on(wait.stop[0]) and self._prospect(wait.stop) == "won":
                yield from (step for step in self._after_a_move(wait) if self._is_lost(step.stop))

    def _is_lost(self, stop: Stop) -> bool:
        return self._prospect(stop) == "lost"

    def _after_a_move(self, wait: Footprint) -> Iterator[Footprint]:
        queue = [wait]
        for step in islice(queue, _MOST_LUCK):
            if step is wait or self._nodes[step.stop[0]].kind < Kind.WAIT:
                for choice in self._stepper.choices(*step.stop):
                    queue.append(Footprint(self._stepper.take(*step.stop, choice), step, choice, step.length + 1))
            elif step.stop[0] in self._waits:
                yield step

    def _list_from(self, first: Stop) -> Literal["won", "lost"] | None:
        """The best that can follow. None if that is no ending, or takes too long to tell."""
        stack, seen, can_end = [first], {first}, False
        while stack:
            stop = stack.pop()
            self._work_left -= 1
            if stop[0] in self._wins:
                return "won"
            if len(seen) > _MOST_LISTED:
                return None
            can_end |= self._nodes[stop[0]].kind is Kind.END
            fresh = {self._stepper.take(*stop, choice) for choice in self._stepper.choices(*stop)} - seen
            seen |= fresh
            stack += sorted(fresh)
        return "lost" if can_end else None
