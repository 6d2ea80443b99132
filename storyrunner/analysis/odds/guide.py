"""The next move towards a goal, by the best method that the size of the story allows."""

from __future__ import annotations

from contextlib import suppress
from copy import copy
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.cfg.answers import Asking
from storyrunner.analysis.cfg.graph import CFG
from storyrunner.analysis.explicit.stepper import Stepper, Stop
from storyrunner.analysis.odds.beam_search import short_way
from storyrunner.analysis.odds.numerics import make_room_for_numerics
from storyrunner.analysis.odds.outcomes import Goal, Outcomes, Unsolved
from storyrunner.analysis.odds.qualitative import cautious_way, certainty, find_way
from storyrunner.analysis.odds.ways import (
    Way,
    Within,
    after_luck,
    after_move,
    chance_of_way,
    starting_at,
    with_usual_luck,
)
from storyrunner.analysis.odds.without_drops import without_tidying
from storyrunner.core.expression import Value
from storyrunner.core.situation import Situation
from storyrunner.core.steps import Offer

if TYPE_CHECKING:
    from storyrunner.analysis.odds.strategies import Strategy

_MOST_FAILED_BEAMS = 2
_HINTS_THAT_SEEK_CERTAINTY = 6
_GOOD_ENOUGH = 0.9


class Guide:
    """It follows one reading, from the wait at which the CFG starts. Anything here may raise OutOfBudget."""

    def __init__(self, cfg: CFG, outcomes: Outcomes, goal: Goal, earlier: Guide | None) -> None:
        self._outcomes, self.goal, self._ends = outcomes, goal, outcomes.nodes_of(cfg, goal)
        self._real, self._usual = Stepper(cfg), Stepper(with_usual_luck(cfg))
        self._stop = self._real.start()
        self._visited: set[Stop] = set()
        self._is_too_large: bool = bool(earlier and earlier._is_too_large)
        self._way: Way = Way(earlier._way.moves if earlier else [], {})
        self._chance: Fraction = earlier._chance if earlier else Fraction(0)
        """Of the way, where it was found."""
        self._needs_luck = False
        """The guided search found no way with the usual luck."""
        self._leg: dict[Stop, Offer] = {}
        """The beginning of one that the beam search had no time to finish."""
        self._plan: list[Offer] = []
        """The best move from here and the parts of its answer, if they are known."""
        self._is_sure: Within | None = None
        self._tries = self._failed_beams = 0
        self._strategy: Strategy | None = None

    def follow(self, situation: Situation, budget: Budget) -> bool:
        """Move on to a situation that is one move later. Says whether its stop could be told."""
        stepper, cfg = self._real, self._real.cfg

        def fits(node: int, values: int) -> bool:
            return cfg.nodes[node].origin is situation.step and all(
                stepper.value(values, number) == min(max(situation.values[var.slot], var.low), var.high)
                for number, var in enumerate(cfg.vars)
                if cfg.live[node] >> number & 1 and var.slot >= 0 and var.kind not in ("text", "control")
            )

        moved = [stepper.take(*self._stop, choice) for choice in stepper.choices(*self._stop)]
        if any(type(cfg.nodes[node].origin) is Asking for node, _ in moved):
            return False
        found = {stop for first in moved for stop in after_luck(stepper, {first: Fraction(1)}, budget) if fits(*stop)}
        if len(found) == 1:
            self._visited.add(self._stop)
            self._stop, self._plan = min(found), []
        return len(found) == 1

    def advise(self, budget: Budget) -> tuple[Offer | None, float | None]:
        """The move, unless the goal is out of reach; and the best chance, if that is known."""
        if self._chance == 1:
            if move := self._rejoin(self._real, budget.share(0.2), least=1):
                return move, 1
            self._chance = Fraction(0)
        cfg = starting_at(self._real, self._stop)
        with suppress(OutOfBudget, Unsolved, MemoryError):
            # What was too large a move ago most likely still is.
            time, self._is_too_large = budget.share(0.02 if self._is_too_large else 0.25), True
            make_room_for_numerics()
            from storyrunner.analysis.odds.plans import best_plan

            self._plan, chance = best_plan(cfg, self._outcomes, self.goal, time)
            self._is_too_large = False
            return next(iter(self._plan), None), chance
        if self._usual.cfg is not self._real.cfg and not self._within and self._tries < _HINTS_THAT_SEEK_CERTAINTY:
            self._seek_certainty(cfg, budget)
            if self._chance == 1:
                return self._way.moves[0], 1
        move = None
        if self._within or not (self._strategy and self._strategy.share > self._chance):
            if not (move := self._along_a_way(cfg, budget)):
                return None, 0
            if self._within or self._chance == 1:
                return move, 1
        return self._by_strategy(cfg, budget) or move or self._along_a_way(cfg, budget), None

    def answer(self, move: Offer, budget: Budget) -> Value | None:
        """The best one to a move that asks. None if the answer makes no difference."""
        nodes, answer, ahead = self._real.cfg.nodes, None, copy(self)
        ahead._stop, ahead._strategy = after_move(self._real, self._stop, move) or self._stop, None
        ahead._plan = self._plan if self._plan[:1] == [move] else []
        while isinstance(asking := nodes[ahead._stop[0]].origin, Asking):
            ahead._plan = ahead._plan[1:]
            if not (part := ahead._plan[0] if ahead._plan else ahead.advise(budget.share(0.7))[0]):
                return None
            # A way past the last part starts the answer afresh.
            if (way := nodes[ahead._stop[0]].offers.index(part)) < len(asking.parts):
                answer = asking.answer(answer, way)
            ahead._stop = self._real.take(*ahead._stop, way)
        return answer

    @property
    def _within(self) -> Within | None:
        """If the goal is certain from here, the stops that keep it so."""
        return self._is_sure if self._is_sure and self._is_sure(self._stop) else None

    def _seek_certainty(self, cfg: CFG, budget: Budget) -> None:
        """The first hint has little time to spare, so the next few try again."""
        self._tries += 1
        way = cautious_way(with_usual_luck(cfg), self._ends, budget.share(0.8)) if self._tries > 1 else None
        if way and self._chance_of(way.moves) == 1:
            self._way, self._chance = way, Fraction(1)
        elif not self._is_sure and self._tries <= _HINTS_THAT_SEEK_CERTAINTY // 2:
            time = budget.share(0.3 if self._tries == 1 else 0.6)
            with suppress(OutOfBudget):
                self._is_sure = certainty(without_tidying(cfg), self._ends, time)

    def _along_a_way(self, cfg: CFG, budget: Budget) -> Offer | None:
        """A fresh search might turn back on the last one, so its way is kept for as long as it works."""
        move = self._leg.get(self._stop) or self._rejoin(self._usual, budget.share(0.1))
        if not move and self._needs_luck:
            move = self._by_beam(budget.share(0.6)) or self._rejoin(self._real, budget.share(0.2))
        if move or not (way := find_way(cfg, self._ends, budget, self._within)):
            return move
        if not way.moves:
            raise OutOfBudget
        self._way, self._chance, self._leg = way, self._chance_of(way.moves), {}
        self._needs_luck = not chance_of_way(self._usual, self._stop, self._ends, way.moves, Budget(1))
        return self._by_beam(budget.share(0.8 if self._within or self._chance == 1 else 0.2)) or way.moves[0]

    def _by_beam(self, budget: Budget) -> Offer | None:
        """A shorter way that is as safe. In place of one that needs luck, the first leg of another will do."""
        if self._failed_beams >= _MOST_FAILED_BEAMS:
            return None
        nodes = self._real.cfg.nodes
        end = short_way(self._usual, self._stop, self._ends, self._way, self._within, budget)
        steps = [(earlier.stop, later.choice) for later, earlier in pairwise(end.history())][::-1]
        leg = {stop: nodes[stop[0]].offers[way] for stop, way in steps if nodes[stop[0]].offers}
        moves, is_whole = list(leg.values()), end.stop[0] in self._ends
        is_better = is_whole and (self._needs_luck or len(moves) < len(self._way.moves))
        if is_better and ((chance := self._chance_of(moves)) >= self._chance or self._within):
            self._way, self._chance, self._leg = self._way._replace(moves=moves), chance, {}
        elif moves and self._needs_luck and self._within:
            self._leg = leg
        else:
            self._failed_beams += 1
            return None
        return moves[0]

    def _chance_of(self, moves: list[Offer]) -> Fraction:
        """Where the goal is certain anyway, it is not worth knowing."""
        return Fraction(0) if self._within else chance_of_way(self._real, self._stop, self._ends, moves, Budget(0.2))

    def _rejoin(self, stepper: Stepper, budget: Budget, least: float = 0) -> Offer | None:
        """The first move of the shortest end of the way that works from here, with at least that chance."""
        moves, within = self._way.moves, self._within
        for first in reversed(range(len(moves))):
            if (onward := after_move(stepper, self._stop, moves[first])) and (not within or within(onward)):
                chance = chance_of_way(stepper, onward, self._ends, moves[first + 1 :], budget, least)
                if chance and chance >= least:
                    return moves[first]
        return None

    def _by_strategy(self, cfg: CFG, budget: Budget) -> Offer | None:
        """Where the reader has been before, it draws the move, so that it cannot go round for ever."""
        strategy = self._strategy
        if strategy and strategy.is_stuck and not strategy.share:
            return None
        with suppress(OutOfBudget, Unsolved, MemoryError):
            make_room_for_numerics()
            from storyrunner.analysis.odds.strategies import Strategy

            self._strategy = strategy = strategy or Strategy(cfg, self._outcomes, budget).aim(self.goal, budget)
            strategy.start_from(cfg)
            strategy.improve(budget)
            while strategy.share < _GOOD_ENOUGH * strategy.bounds.high and not strategy.is_stuck:
                strategy.improve(budget)
        if not strategy or strategy.share <= self._chance:
            return None
        return strategy.first_move(self._stop[0], is_bold=self._stop in self._visited)
