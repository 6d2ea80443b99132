"""All the situations of a CFG, with each question put to the quickest method that can vouch for its answer."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.cfg.graph import CFG
from storyrunner.analysis.odds.listing import Listing, TooWide, list_situations
from storyrunner.analysis.odds.numerics import make_room_for_numerics
from storyrunner.analysis.odds.outcomes import UNKNOWN, Bounds, Goal, Outcomes, Reading, Unsolved
from storyrunner.analysis.odds.rational_solver import RationalSolver

if TYPE_CHECKING:
    from storyrunner.analysis.odds.graph import Graph

_MOST_LINKS_IN_FRACTIONS = 100_000
_NODES_A_SECOND_IN_FRACTIONS = 100_000
_EFFORT_A_LINK = 3
_SPARE_EFFORT = 20_000


class Solver:
    """Small stories are solved in fractions, which spares them the wait for numpy. Large ones are solved in floats,
    and in fractions after all if floats prove too coarse. Anything here may raise OutOfBudget.
    """

    def __init__(self, cfg: CFG, outcomes: Outcomes, budget: Budget, marks: bool = False) -> None:
        self.cfg = cfg
        self.outcomes = outcomes
        self._budget = budget
        self._marks = marks
        self._listing: Listing | None = None
        with suppress(TooWide):
            self._listing = list_situations(cfg, outcomes, budget, marks=marks, only_narrow=True)

    @cached_property
    def graph(self) -> Graph:
        make_room_for_numerics()
        from storyrunner.analysis.odds.batch_search import BatchSearch
        from storyrunner.analysis.odds.graph import graph_of

        if self._listing:
            return graph_of(self._listing, self.cfg)
        return BatchSearch(self.cfg, self.outcomes, self._budget, self._marks).graph()

    def read(self, budget: Budget) -> Reading:
        with suppress(Unsolved):
            return self._quick_fractions(budget, questions=self.outcomes.count).read()
        graph = self.graph
        from storyrunner.analysis.odds.markov_chain import read

        with suppress(Unsolved, OutOfBudget):
            return read(graph, budget)
        return self._fractions(budget).read()

    @cached_property
    def meets_unknown(self) -> bool:
        return any(UNKNOWN in row for row in (self._listing.targets if self._listing else [self.graph.reached]))

    def best(self, goal: Goal, budget: Budget) -> Bounds:
        low, high = self._best(goal, budget)
        return Bounds(low, self._best(goal | {UNKNOWN}, budget).high if low < 1 and self.meets_unknown else high)

    def _best(self, goal: Goal, budget: Budget) -> Bounds:
        with suppress(Unsolved):
            return self._quick_fractions(budget).bounds(goal)
        budget.spend("finding the best play")
        graph, bounds = self.graph, Bounds(0, 1)
        from storyrunner.analysis.odds.decision_process import play_best

        with suppress(Unsolved, OutOfBudget):
            bounds = play_best(graph, goal, budget).bounds(graph.start)
        with suppress(OutOfBudget):
            return bounds if bounds.is_tight else self._fractions(budget).bounds(goal)
        return bounds

    def _quick_fractions(self, budget: Budget, questions: int = 0) -> RationalSolver:
        """Floats cost a few calls to numpy for each node and each question, however few situations it has."""
        if not self._listing:
            raise Unsolved
        links, nodes = self._size
        if links > _MOST_LINKS_IN_FRACTIONS * (20 if links < 20 * nodes else 1):
            raise Unsolved
        return self._rational.allowed(budget, _SPARE_EFFORT + links * _EFFORT_A_LINK + questions * nodes)

    @cached_property
    def _size(self) -> tuple[int, int]:
        """The listing's distinct links and nodes."""
        assert self._listing
        return sum(len(set(targets)) for targets in self._listing.targets), len(set(self._listing.nodes))

    def _fractions(self, budget: Budget) -> RationalSolver:
        if self.graph.size > budget.left * _NODES_A_SECOND_IN_FRACTIONS:
            raise OutOfBudget
        self._budget = budget
        return self._rational.allowed(budget, None)

    @cached_property
    def _rational(self) -> RationalSolver:
        return RationalSolver(self._listing or list_situations(self.cfg, self.outcomes, self._budget), self._budget)
