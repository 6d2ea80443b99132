"""Hints for a player: the next move of a best way to win, or how far back the story was lost."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Protocol

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.cfg.answers import is_told_apart
from storyrunner.analysis.cfg.graph import CFG
from storyrunner.analysis.cfg.reduce import cfg_for_odds
from storyrunner.analysis.odds.guide import Guide
from storyrunner.analysis.odds.outcomes import Goal, Outcomes, percent
from storyrunner.analysis.odds.qualitative import find_way
from storyrunner.core.expression import Value
from storyrunner.core.program import Program
from storyrunner.core.situation import Situation
from storyrunner.core.steps import End, Offer
from storyrunner.support.memory import collector_paused

_MEGABYTES = 600
_USABLE = 0.88
"""The share of the time that is planned for, since some steps cannot stop at once."""
_LONGER = 4
"""A hint that is asked for again, after none was found, gets this many times as long."""


class Game(Protocol):
    situation: Situation
    asked: Offer | None
    """The move that is waiting for its answer."""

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
        self._goals = _by_rank(outcomes, self._goal)
        self._guide: Guide | None = None
        self._guided_at: object = None
        self._was_stumped = False

    def advise(self, game: Game) -> list[str]:
        step, message = game.situation.step, self.program.catalogue.message
        self._budget = Budget(self._seconds * (_LONGER if self._was_stumped else 1), _MEGABYTES)
        if game.asked and not is_told_apart(self.program, game.asked.ask):
            return [message("hint.any_answer")]
        if not self._goal:
            return [message("hint.no_ending")]
        if isinstance(step, End):
            if any(self._outcomes.endings[node] is step.state for node in self._goal):
                return [message("hint.won" if self._outcomes.wins else "hint.ended")]
            return [message("hint.over"), self._way_back(game)]
        try:
            with collector_paused():
                if game.asked:
                    answer = self._answer(game, game.asked)
                    return [message("hint.any_answer") if answer is None else message("hint.try", line=str(answer))]
                move, chance, goal = self._best_in_reach(game)
        except (OutOfBudget, MemoryError):
            self._was_stumped = self._budget.left <= 0 and not self._was_stumped
            return [message("hint.ask_again" if self._was_stumped else "hint.ask_later")]
        self._was_stumped = False
        is_lost = move is None or goal > self._goal
        lines = [message(f"hint.lost_{self._aim}"), self._way_back(game)] if is_lost else []
        if move is None:
            return lines
        lines.append(message("hint.try", line=game.line_for(move)))
        with suppress(OutOfBudget, MemoryError):
            if is_told_apart(self.program, move.ask) and (answer := self._answer(game, move)) is not None:
                lines.append(message("hint.answer", answer=str(answer)))
        aim = self._aim if goal == self._goal else "best"
        if chance is None:
            return [*lines, message(f"hint.way_{aim}")]
        return [*lines, message(f"hint.chance_{aim}", chance=self.program.catalogue.number(percent(chance)))]

    def _best_in_reach(self, game: Game) -> tuple[Offer | None, float | None, Goal]:
        for guide in self._guides(game):
            self._guide = guide
            move, chance = guide.advise(self._budget)
            if move:
                break
        return move, chance, guide.goal

    def _answer(self, game: Game, move: Offer) -> Value | None:
        answers = (guide.answer(move, self._budget) for guide in self._guides(game))
        return next((answer for answer in answers if answer is not None), None)

    def _guides(self, game: Game) -> Iterator[Guide]:
        """One for each goal that is not known to be out of reach, the best first."""
        guide, now = self._guide, game.situation
        if not guide or not (
            self._guided_at == _snapshot(now)
            or (
                game.undoable
                and self._guided_at == _snapshot(game.situation_before(1))
                and guide.follow(now, self._budget)
            )
        ):
            earlier = guide if guide and guide.goal == self._goals[0] else None
            guide = Guide(self._cfg(now), self._outcomes, self._goals[0], earlier)
        self._guide, self._guided_at = guide, _snapshot(now)
        yield guide
        yield from (Guide(self._cfg(now), self._outcomes, goal, None) for goal in self._goals if goal > guide.goal)

    def _cfg(self, situation: Situation) -> CFG:
        return cfg_for_odds(self.program, self._budget, lambda mark: False, situation)

    def _way_back(self, game: Game) -> str:
        """Once lost, a game stays lost, so the moves can be halved."""
        message = self.program.catalogue.message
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


def _by_rank(outcomes: Outcomes, aim: Goal) -> list[Goal]:
    """The best endings, then those with the next best, and so on. Whatever its rank, a loss comes last."""
    if not any(state.rank for state in outcomes.endings.values()):
        return [aim]
    worth = {
        node: (state.ending != "lose", state.rank, state.ending == "win")
        for node, state in outcomes.endings.items()
        if state.rank or node in aim
    }
    levels = sorted(set(worth.values()), reverse=True)
    return [frozenset(node for node in worth if worth[node] >= level) for level in levels]


def _snapshot(situation: Situation) -> object:
    return situation.step, tuple(situation.values)
