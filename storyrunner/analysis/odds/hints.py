"""Hints for a player: the next move of a best way to win, or how far back the story was lost."""

from __future__ import annotations

from contextlib import suppress
from typing import Protocol

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.cfg.graph import CFG
from storyrunner.analysis.cfg.reduce import cfg_for_odds
from storyrunner.analysis.odds.numerics import make_room_for_numerics
from storyrunner.analysis.odds.outcomes import Outcomes, percent
from storyrunner.analysis.odds.qualitative import Searcher, chance_of_way
from storyrunner.analysis.odds.solver import Solver
from storyrunner.analysis.odds.window import within_window
from storyrunner.analysis.odds.without_drops import without_tidying
from storyrunner.core.program import Program
from storyrunner.core.situation import Situation
from storyrunner.core.steps import End, Offer
from storyrunner.support.memory import collector_paused
from storyrunner.support.words import plural

_MEGABYTES = 600
_LONGER = 4
"""A hint that is asked for again, after none was found, gets this many times as long."""


class Game(Protocol):
    situation: Situation

    @property
    def undoable(self) -> int:
        """How many times `undo` would work."""

    def situation_before(self, undos: int) -> Situation: ...

    def line_for(self, offer: Offer) -> str: ...


class Adviser:
    """Each hint is worked out from the present situation, within about `seconds`."""

    _budget: Budget

    def __init__(self, program: Program, seconds: float = 5.0) -> None:
        self.program = program
        self._seconds = seconds
        self._outcomes = outcomes = Outcomes(program)
        not_lost = frozenset(node for node, state in outcomes.endings.items() if state.ending != "lose")
        self._goal = outcomes.wins or not_lost or frozenset(outcomes.endings)
        self._aim = "win" if outcomes.wins else "reach an ending that is no loss" if not_lost else "reach an ending"
        self._way: list[Offer] = []
        """The way that the last hint began, if the story was too large to solve."""
        self._was_stumped = False

    def advise(self, game: Game) -> list[str]:
        step = game.situation.step
        self._budget = Budget(self._seconds * (_LONGER if self._was_stumped else 1), _MEGABYTES)
        if not self._goal:
            return ["This story has no ending, so there is nothing to aim for."]
        if isinstance(step, End):
            if any(self._outcomes.endings[node] is step.state for node in self._goal):
                return ["You have won." if self._outcomes.wins else "You have reached an ending."]
            return ["The story is over.", self._way_back(game)]
        try:
            with collector_paused():
                advice = self._advise(game)
        except (OutOfBudget, MemoryError):
            self._was_stumped = self._budget.left <= 0 and not self._was_stumped
            again = "to search for longer" if self._was_stumped else "when you are further on"
            return [f"This story is too large for a hint from here. Ask again {again}."]
        self._was_stumped = False
        return advice

    def _advise(self, game: Game) -> list[str]:
        cfg, plan = self._cfg(game.situation), None
        with suppress(OutOfBudget, MemoryError):
            plan = self._solve(cfg)
        if plan:
            move, chance = plan
            outlook = f"With the best play from here, your chance to {self._aim} is {percent(chance)}."
            self._way = []
        else:
            way = self._way_on(cfg) or self._search(cfg)
            if way == []:
                # There is a way, but too long a one for its first move to be known.
                raise OutOfBudget
            self._way = way or []
            move = next(iter(self._way), None)
            outlook = f"The story is too large to find the best play from here, but this way can {self._aim}."
        if move is None:
            lost = "be won" if self._outcomes.wins else self._aim
            return [f"The story can no longer {lost}.", self._way_back(game)]
        return [f"Try: {game.line_for(move)}", outlook]

    def _cfg(self, situation: Situation) -> CFG:
        return cfg_for_odds(self.program, self._budget, lambda mark: False, situation)

    def _solve(self, cfg: CFG) -> tuple[Offer | None, float]:
        """Dropping things multiplies the situations, and cannot better a sure win."""
        make_room_for_numerics()
        from storyrunner.analysis.odds.plans import best_plan

        # What was too large a move ago most likely still is.
        budget, untidy = self._budget.share(0.1 if self._way else 0.5), without_tidying(cfg)
        for simpler in dict.fromkeys((untidy, cfg)):
            solver = Solver(within_window(simpler), self._outcomes, budget)
            plan = best_plan(solver, self._goal, budget)
            if plan.chance == 1:
                return plan
        if solver.meets_unknown and not (plan.move and solver.best(self._goal, budget).is_tight):
            return best_plan(Solver(cfg, self._outcomes, budget), self._goal, budget)
        return plan

    def _goal_nodes(self, cfg: CFG) -> set[int]:
        return {node for node, outcome in self._outcomes.of_nodes(cfg).items() if outcome in self._goal}

    def _way_on(self, cfg: CFG) -> list[Offer] | None:
        """A fresh search might turn back on the last one, so its way is kept for as long as it works."""
        goal, budget = self._goal_nodes(cfg), self._budget
        rests = (self._way[1:], self._way)
        return next((rest for rest in rests if rest and chance_of_way(cfg, goal, rest, budget, strictly=True)), None)

    def _search(self, cfg: CFG) -> list[Offer] | None:
        goals, untidy = self._goal_nodes(cfg), without_tidying(cfg)
        if untidy is not cfg:
            with suppress(OutOfBudget):
                way = Searcher(untidy).way(goals, self._budget.share(0.8))
                if way is not None:
                    return way
        return Searcher(cfg).way(goals, self._budget)

    def _way_back(self, game: Game) -> str:
        """Once lost, a game stays lost, so the moves can be halved."""
        lost, hopeful = 0, game.undoable + 1
        with suppress(OutOfBudget, MemoryError):
            while hopeful - lost > 1:
                undos = min((lost + hopeful) // 2, 2 * lost + 1)
                if self._search(self._cfg(game.situation_before(undos))) is not None:
                    hopeful = undos
                else:
                    lost = undos
        if hopeful <= game.undoable:
            return f"Undo {plural(hopeful, 'move')}, and you can still {self._aim}."
        if lost < game.undoable:
            return f"You would have to undo at least {plural(lost + 1, 'move')}."
        return "Undoing will not help. Load an earlier save, or restart."
