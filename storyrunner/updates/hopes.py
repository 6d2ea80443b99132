"""Whether a save could reach a win, or any ending, and no longer can."""

from collections.abc import Callable
from functools import partial
from typing import Any

from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.proof.properties import Question
from storyrunner.analysis.proof.search import Search
from storyrunner.analysis.proof.space import Allows, Space, Trace
from storyrunner.core.expression import TRUE
from storyrunner.support.graphs import reachable
from storyrunner.updates.halves import Halves

_MOST_TARGETS = 3


class Hope:
    def __init__(self, halves: Halves, saves: set[int], is_win: bool, is_lost: Callable[[Trace, bool], bool]) -> None:
        """`saves` has the nodes of those to ask about. `is_lost` tries the game that one way has just loaded."""
        self._is_lost, self._tries, self._is_sampled = is_lost, 0, False
        self._halves, self._cfg, self.is_win = halves, halves.cfg, is_win
        self._old_targets, self._targets = (side.wins if is_win else side.ends for side in (halves.old, halves.new))
        before: list[list[int]] = [[] for _ in self._cfg.nodes]
        for number, node in enumerate(self._cfg.nodes):
            for other in node.next:
                before[other].append(number)
        self.saves = saves & reachable(self._old_targets, before.__getitem__)
        self._is_safe = self._is_answered = False

    def questions(self) -> list[Question]:
        """The last is the question itself. The others are short cuts, which can only spare it the work."""
        self._is_answered = False
        endings: dict[object, list[int]] = {}
        for number in self._targets:
            endings.setdefault(self._cfg.nodes[number].origin, []).append(number)
        short_cuts = (Search.query(partial(self._plainly, nodes)) for nodes in [*endings.values()][:_MOST_TARGETS])
        return [*short_cuts, Search.query(partial(self._way))] if self.saves else []

    def _ahead(self, space: Space[Any]) -> dict[str, Allows]:
        """Where that saves much, a search on diagrams keeps to what lies ahead of the saves."""
        ahead = reachable(self.saves, self._cfg.after)
        is_worth_it = _is_plain_diagrams(space) and len(ahead) < 0.9 * len(self._cfg.nodes)
        return {"allows": lambda number, way: number in ahead} if is_worth_it else {}

    def _plainly(self, targets: list[int], space: Space[Any]) -> None:
        """Often every save can reach one ending by moves that have no condition, which few values bear on."""
        if self._is_answered or not _is_plain_diagrams(space):
            return
        nodes, ahead = self._cfg.nodes, reachable(self.saves, self._cfg.after)

        def is_plain(number: int, way: int) -> bool:
            return number in ahead and (nodes[number].kind is not Kind.WAIT or nodes[number].conditions[way] is TRUE)

        arrivals = space.at(self._halves.arrivals(self.saves))
        if not space.without(arrivals, space.reaching(space.at(targets), allows=is_plain)):
            self._is_safe = self._is_answered = True

    def _way(self, space: Space[Any]) -> Trace | None:
        if self._is_safe:
            return None
        self._tries += 1
        is_hard = self._tries > 1 if _is_plain_diagrams(space) else not hasattr(space, "lists_all")
        if is_hard and not self._is_sampled and (sample := self._sample()):
            return sample
        halves, ahead = self._halves, self._ahead(space)
        lost = space.without(space.at(halves.arrivals(self.saves)), space.reaching(space.at(self._targets), **ahead))
        trace = None
        # In a world that is one refinement the fewer. Elsewhere it might be a hard search for nothing.
        if lost and (_is_plain_diagrams(space) or space.is_reached(lost)):
            hopeful = space.at(self.saves, space.reaching(space.at(self._old_targets), **ahead))
            trace = halves.way_by_loading(space, lost, space.without(space.at(halves.old.stops), hopeful))
        self._is_answered = True
        return trace

    def _sample(self) -> Trace | None:
        """Saves on one old way to the target had their hope, and it is far easier to ask about one save than all."""
        halves = self._halves
        ways = (step for number in self._old_targets for step in halves.simulator.footprints.get(number, ()))
        way = min(ways, key=lambda step: step.length, default=None)
        passed = [step for step in way.history() if step.stop[0] in self.saves] if way else []
        # The latest is the likeliest to lack something, and the earliest has the shortest witness.
        found, self._is_sampled = None, bool(passed)
        for step in passed[:1] + passed[1:][-1:]:
            if not (trace := halves.loading_after(step)) or not self._is_lost(trace, self.is_win):
                break
            found = trace
        return found


def _is_plain_diagrams(space: object) -> bool:
    """As against a listing, and the abstraction of a world."""
    return getattr(space, "lists_all", None) is False
