"""Hints for a player: the next move of a best way to win, or how far back the story was lost."""

from __future__ import annotations

from contextlib import suppress
from typing import Protocol

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.cfg.graph import CFG
from storyrunner.analysis.cfg.reduce import cfg_for_odds
from storyrunner.analysis.odds.guide import Guide
from storyrunner.analysis.odds.outcomes import Outcomes, percent
from storyrunner.analysis.odds.qualitative import find_way
from storyrunner.core.program import Program
from storyrunner.core.situation import Situation
from storyrunner.core.steps import End, Offer
from storyrunner.messages import message
from storyrunner.support.memory import collector_paused

_MEGABYTES = 600
_USABLE = 0.88
"""The share of the time that is planned for, since some steps cannot stop at once."""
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
    """Each hint takes at most about `seconds`. What one has worked out serves the next, if that is one move later."""

    _budget: Budget

    def __init__(self, program: Program, seconds: float = 5.0) -> None:
        self.program = program
        self._seconds = seconds * _USABLE
        self._outcomes = outcomes = Outcomes(program)
        not_lost = frozenset(node for node, state in outcomes.endings.items() if state.ending != "lose")
        self._goal = outcomes.wins or not_lost or frozenset(outcomes.endings)
        self._aim = "win" if outcomes.wins else "survive" if not_lost else "end"
        self._guide: Guide | None = None
        self._guided_at: object = None
        self._was_stumped = False

    def advise(self, game: Game) -> list[str]:
        step = game.situation.step
        self._budget = Budget(self._seconds * (_LONGER if self._was_stumped else 1), _MEGABYTES)
        if not self._goal:
            return [message("hint.no_ending")]
        if isinstance(step, End):
            if any(self._outcomes.endings[node] is step.state for node in self._goal):
                return [message("hint.won" if self._outcomes.wins else "hint.ended")]
            return [message("hint.over"), self._way_back(game)]
        try:
            with collector_paused():
                move, chance = self._guide_for(game).advise(self._budget)
        except (OutOfBudget, MemoryError):
            self._was_stumped = self._budget.left <= 0 and not self._was_stumped
            return [message("hint.ask_again" if self._was_stumped else "hint.ask_later")]
        self._was_stumped = False
        if move is None:
            return [message(f"hint.lost_{self._aim}"), self._way_back(game)]
        advice = message("hint.try", line=game.line_for(move))
        if chance is None:
            return [advice, message(f"hint.way_{self._aim}")]
        return [advice, message(f"hint.chance_{self._aim}", chance=percent(chance))]

    def _guide_for(self, game: Game) -> Guide:
        guide, now = self._guide, game.situation
        if not guide or not (
            self._guided_at == _snapshot(now)
            or (
                game.undoable
                and self._guided_at == _snapshot(game.situation_before(1))
                and guide.follow(now, self._budget)
            )
        ):
            guide = Guide(self._cfg(now), self._outcomes, self._goal, guide)
        self._guide, self._guided_at = guide, _snapshot(now)
        return guide

    def _cfg(self, situation: Situation) -> CFG:
        return cfg_for_odds(self.program, self._budget, lambda mark: False, situation)

    def _way_back(self, game: Game) -> str:
        """Once lost, a game stays lost, so the moves can be halved."""
        lost, hopeful = 0, game.undoable + 1
        with suppress(OutOfBudget, MemoryError):
            while hopeful - lost > 1:
                undos = min((lost + hopeful) // 2, 2 * lost + 1)
                cfg = self._cfg(game.situation_before(undos))
                if find_way(cfg, self._outcomes.nodes_of(cfg, self._goal), self._budget) is not None:
                    hopeful = undos
                else:
                    lost = undos
        if hopeful <= game.undoable:
            return message(f"hint.undo_{self._aim}", moves=hopeful)
        if lost < game.undoable:
            return message("hint.undo_at_least", moves=lost + 1)
        return message("hint.no_way_back")


def _snapshot(situation: Situation) -> object:
    return situation.step, tuple(situation.values)
