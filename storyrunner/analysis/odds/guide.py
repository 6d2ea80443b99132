"""The next move towards a goal, by the best method that the size of the story allows."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from typing import TYPE_CHECKING

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.cfg.graph import CFG
from storyrunner.analysis.explicit.stepper import Stepper, Stop
from storyrunner.analysis.odds.numerics import make_room_for_numerics
from storyrunner.analysis.odds.outcomes import Goal, Outcomes, Unsolved
from storyrunner.analysis.odds.qualitative import IsSure, Searcher, find_way
from storyrunner.analysis.odds.solver import Solver
from storyrunner.analysis.odds.ways import after_luck, after_move, chance_of_way, starting_at, with_usual_luck
from storyrunner.analysis.odds.window import within_window
from storyrunner.analysis.odds.without_drops import without_tidying
from storyrunner.core.situation import Situation
from storyrunner.core.steps import Offer

if TYPE_CHECKING:
    from storyrunner.analysis.odds.strategies import Strategy

Advice = tuple[Offer | None, float | None]
"""The move, unless the goal is out of reach; and the best chance, if that is known."""

_TRIES_AT_CERTAINTY = 2
_GOOD_ENOUGH = 0.9


class Guide:
    """It follows one reading, from the wait at which the CFG starts. Anything here may raise OutOfBudget."""

    def __init__(self, cfg: CFG, outcomes: Outcomes, goal: Goal, earlier: Guide | None) -> None:
        self._outcomes = outcomes
        self._goal = goal
        self._ends = outcomes.nodes_of(cfg, goal)
        self._stepper = Stepper(cfg)
        self._usual = Stepper(with_usual_luck(cfg))
        self._stop = self._stepper.start()
        self._visited: set[Stop] = set()
        self._way: list[Offer] = earlier._way if earlier else []
        self._way_chance = Fraction(0)
        self._is_too_large: bool = bool(earlier and earlier._is_too_large)
        self._is_sure: IsSure | None = None
        self._tries_at_certainty = 0
        self._strategy: Strategy | None = None

    def follow(self, situation: Situation, budget: Budget) -> bool:
        """Move on to a situation that is one move later. Says whether its stop could be told."""
        stepper, cfg = self._stepper, self._stepper.cfg

        def fits(node: int, values: int) -> bool:
            return cfg.nodes[node].origin is situation.step and all(
                stepper.value(values, number) == min(max(situation.values[var.slot], var.low), var.high)
                for number, var in enumerate(cfg.vars)
                if cfg.live[node] >> number & 1 and var.slot >= 0 and var.kind not in ("text", "control")
            )

        moved = (stepper.take(*self._stop, choice) for choice in stepper.choices(*self._stop))
        found = {stop for first in moved for stop in after_luck(stepper, {first: Fraction(1)}, budget) if fits(*stop)}
        if len(found) != 1:
            return False
        self._visited.add(self._stop)
        self._stop = found.pop()
        return True

    def advise(self, budget: Budget) -> Advice:
        """In order: the best play; a way that cannot fail; a way on which the goal stays certain; the likelier of
        a learnt strategy and a way that needs luck.
        """
        if move := self._rejoin(self._stepper, 1, budget.share(0.2)):
            return move, 1
        cfg = starting_at(self._stepper, self._stop)
        with suppress(OutOfBudget, MemoryError):
            # What was too large a move ago most likely still is.
            time, self._is_too_large = budget.share(0.02 if self._is_too_large else 0.3), True
            advice, self._is_too_large, self._way = self._solve(cfg, time), False, []
            return advice
        move = None
        if self._is_certain or not (self._strategy and self._strategy.share > self._way_chance):
            if not (move := self._along_a_way(cfg, budget)):
                return None, 0
            if self._way_chance == 1:
                return move, 1
        if not self._is_sure and self._tries_at_certainty < _TRIES_AT_CERTAINTY:
            self._tries_at_certainty += 1
            with suppress(OutOfBudget):
                self._is_sure = Searcher(without_tidying(cfg)).certainty(self._ends, budget.share(0.5))
        if self._is_certain:
            return self._along_a_way(cfg, budget), 1
        return self._by_strategy(cfg, budget) or move or self._along_a_way(cfg, budget), None

    @property
    def _is_certain(self) -> bool:
        return self._is_sure is not None and self._is_sure(self._stop)

    def _solve(self, cfg: CFG, budget: Budget) -> Advice:
        """Dropping things multiplies the situations, and cannot better a sure win."""
        make_room_for_numerics()
        from storyrunner.analysis.odds.plans import best_plan

        for simpler in dict.fromkeys((without_tidying(cfg), cfg)):
            solver = Solver(within_window(simpler), self._outcomes, budget)
            plan = best_plan(solver, self._goal, budget)
            if plan.chance == 1:
                return plan
        if solver.meets_unknown and not (plan.move and solver.best(self._goal, budget).is_tight):
            return best_plan(Solver(cfg, self._outcomes, budget), self._goal, budget)
        return plan

    def _along_a_way(self, cfg: CFG, budget: Budget) -> Offer | None:
        """A fresh search might turn back on the last one, so its way is kept for as long as it works."""
        if move := self._rejoin(self._usual, 0, budget.share(0.2)):
            return move
        if self._needs_luck and (move := self._rejoin(self._stepper, 0, budget.share(0.2))):
            return move
        way = find_way(cfg, self._ends, budget, self._is_sure if self._is_certain else None)
        if way is None:
            return None
        if not way:
            # There is one, but too long a one for its first move to be known.
            raise OutOfBudget
        self._way, self._way_chance = way, Fraction(0)
        with suppress(OutOfBudget):
            self._needs_luck = not chance_of_way(self._usual, self._stop, self._ends, way, budget)
            self._way_chance = chance_of_way(self._stepper, self._stop, self._ends, way, budget.share(0.2), 0.01)
        return way[0]

    _needs_luck = False

    def _rejoin(self, stepper: Stepper, least: float, budget: Budget) -> Offer | None:
        """The first move of the shortest end of the way that works from here, with at least that chance."""
        is_sure = self._is_sure if self._is_certain else None
        with suppress(OutOfBudget):
            for first in reversed(range(len(self._way))):
                onward = after_move(stepper, self._stop, self._way[first])
                if onward and (not is_sure or is_sure(onward)):
                    chance = chance_of_way(stepper, onward, self._ends, self._way[first + 1 :], budget, least)
                    if chance and chance >= least:
                        return self._way[first]
        return None

    def _by_strategy(self, cfg: CFG, budget: Budget) -> Offer | None:
        """Where the reader has been before, it draws the move, so that it cannot go round for ever."""
        if self._strategy and self._strategy.is_stuck and not self._strategy.share:
            return None
        with suppress(OutOfBudget, Unsolved, MemoryError):
            make_room_for_numerics()
            from storyrunner.analysis.odds.strategies import Strategy

            if not (strategy := self._strategy):
                strategy = Strategy(cfg, self._outcomes, budget)
                strategy.aim(self._goal, budget)
            self._strategy = strategy
            strategy.start_from(cfg)
            strategy.improve(budget)
            while strategy.share < _GOOD_ENOUGH * strategy.bounds.high and not strategy.is_stuck:
                strategy.improve(budget)
        if not self._strategy or self._strategy.share <= self._way_chance:
            return None
        return self._strategy.first_move(self._stop[0], is_bold=self._stop in self._visited)
