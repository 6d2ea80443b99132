"""Remembering the menus that are always the same."""

from storyrunner.core.expression import TRUE
from storyrunner.core.situation import Situation
from storyrunner.core.steps import Step, Wait
from storyrunner.core.text import literal
from storyrunner.rendering.menu import Entry, menu
from storyrunner.runtime.turn import Choice

Menu = tuple[list[Entry], list[Choice]]


class MenuCache:
    def __init__(self) -> None:
        self._fixed: dict[Step, Menu | None] = {}

    def now(self, situation: Situation, everything: bool) -> Menu:
        """The choices are new each time, since they are handed to programs."""
        stop = situation.step
        if fixed := self._fixed.get(stop):
            return fixed[0], list(map(Choice, fixed[1]))
        entries = menu(situation, everything)
        choices = [Choice(text=label.text, locked=reason.text if reason else None) for _, label, reason in entries]
        if stop not in self._fixed:
            self._fixed[stop] = (entries, list(map(Choice, choices))) if _is_fixed(situation) else None
        return entries, choices


def _is_fixed(situation: Situation) -> bool:
    wait = situation.step
    if not isinstance(wait, Wait) or wait.in_room:
        return False
    return all(
        offer.open is TRUE and not offer.commands and literal(offer.label) is not None
        for offer in (*wait.offers, *situation.program.options)
    )
