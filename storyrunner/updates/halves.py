"""The parts of the joint graph, once it has been reduced."""

from collections.abc import Iterable
from typing import Any

from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.explicit.simulation import Footprint, onward_by_luck
from storyrunner.analysis.explicit.trace_shortening import without_detours
from storyrunner.analysis.proof.search import Search
from storyrunner.analysis.proof.space import Gate, Space, Trace
from storyrunner.core.program import Program
from storyrunner.core.steps import Offer
from storyrunner.support.graphs import reachable
from storyrunner.updates.troubles import Side


class Halves:
    def __init__(self, search: Search, old: Program, new: Program, saving: Offer) -> None:
        self.cfg, self.simulator, self._saving = search.cfg, search.simulator, saving
        old_nodes = self.later_in_old(0)
        self.loading_nodes = sorted(number for number in self._until_loaded(old_nodes) if not self._waits(number))
        self.old = Side(search, old, old_nodes, saving)
        self.loading = Side(search, new, self.loading_nodes)
        self.new = Side(search, new, set(range(len(self.cfg.nodes))).difference(old_nodes, self.loading_nodes))

    def later_in_old(self, number: int) -> set[int]:
        return reachable([number], lambda other: self._onward(other, by_saving=False))

    def arrivals(self, saves: Iterable[int]) -> list[int]:
        """The waits that loading can lead to, from the saves that are made at these nodes."""
        return sorted(filter(self._waits, self._until_loaded(saves)))

    def way_by_loading(self, space: Space[Any], region: Any, but_from: Any) -> Trace | None:
        """To a save outside `but_from` that loads in the region."""
        gate = Gate({*filter(self._waits, self.new.stops)}, lambda move: move is self._saving)
        return next(space.ways_into(region, gate, space.either(region, but_from)), None)

    def loading_after(self, step: Footprint) -> Trace | None:
        """The way to a save without its detours, and on through its loading. None if that does not come to a wait."""
        stepper, offers = self.simulator.stepper, self.cfg.nodes[step.stop[0]].offers
        for choice in (choice for choice in stepper.choices(*step.stop) if offers[choice] is self._saving):
            way = without_detours(step.trace(), stepper, step.stop.__eq__, self.simulator.budget)
            trace = onward_by_luck(way, choice, stepper, lambda stop: self.cfg.nodes[stop[0]].kind is not Kind.FAULT)
            if len(trace.choices) > len(way.choices) and self._waits(trace.last[0]):
                return trace
        return None

    def _onward(self, number: int, by_saving: bool) -> list[int]:
        node = self.cfg.nodes[number]
        if not node.offers:
            return [] if by_saving else node.next
        return [to for offer, to in zip(node.offers, node.next, strict=True) if (offer is self._saving) == by_saving]

    def _until_loaded(self, saves: Iterable[int]) -> set[int]:
        firsts = (first for number in saves for first in self._onward(number, by_saving=True))
        return reachable(firsts, lambda number: () if self._waits(number) else self.cfg.after(number))

    def _waits(self, number: int) -> bool:
        return self.cfg.nodes[number].kind is Kind.WAIT
