"""What a player types for an option with `ask`."""

import re

from storyrunner.core.expression import Value
from storyrunner.core.program import Slot
from storyrunner.messages import message
from storyrunner.runtime.interpreter import MAX_TEXT
from storyrunner.support.words import nfc, printable

_NUMBER = re.compile(r"([-+]?(?:\d{1,20}|\d{1,3}(?:,\d{3}){1,6}))\.?")


def read_answer(line: str, slot: Slot) -> Value | None:
    """None if it will not do."""
    words = nfc(printable(" ".join(line.split())))[:MAX_TEXT]
    if slot.kind != "number":
        return words or None
    match = _NUMBER.fullmatch(words.replace("−", "-"))
    return number if match and slot.low <= (number := int(match[1].replace(",", ""))) <= slot.high else None


def prompt(slot: Slot, again: bool = False) -> str:
    if slot.kind != "number":
        return message("game.answer_or_undo" if again else "game.answer")
    return message("game.number_or_undo" if again else "game.number", low=slot.low, high=slot.high)
