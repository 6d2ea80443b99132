"""Remembering the menus that are always the same."""

from storyrunner.core.expression import TRUE
from storyrunner.core.situation import Situation
from storyrunner.core.steps import State, Wait
from storyrunner.core.text import literal
from storyrunner.rendering.menu import Entry, menu
from storyrunner.runtime.turn import Choice

Menu = tuple[list[Entry], list[Choice]]


class MenuCache:
    def __init__(self) -> None:
        self._fixed: dict[State, Menu | None] = {}

    def now(self, situation: Situation, state: State, everything: bool) -> Menu:
        """The choices are new each time, since they are handed to programs."""
        if fixed := self._fixed.get(state):
            return fixed[0], list(map(Choice, fixed[1]))
        entries = menu(situation, everything)
        choices = [Choice(text=label.text, locked=reason.text if reason else None) for _, label, reason in entries]
        if state not in self._fixed:
            self._fixed[state] = (entries, list(map(Choice, choices))) if _is_fixed(situation) else None
        return entries, choices


def _is_fixed(situation: Situation) -> bool:
    wait = situation.step
    if not isinstance(wait, Wait) or wait.state.room:
        return False
    return all(
        offer.open is TRUE and not offer.commands and literal(offer.label) is not None
        for offer in (*wait.offers, *situation.program.options)
    )
