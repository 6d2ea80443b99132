"""What a player types for an option with `ask`."""

import re

from storyrunner.core.expression import Value
from storyrunner.core.program import Slot
from storyrunner.messages import Catalogue
from storyrunner.runtime.interpreter import MAX_TEXT
from storyrunner.support.words import nfc, printable

_NUMBER = re.compile(r"([-+]?(?:\d{1,20}|\d{1,3}(?:,\d{3}){1,6}))")


def read_answer(catalogue: Catalogue, line: str, slot: Slot) -> Value | None:
    """None if it will not do."""
    words = nfc(printable(" ".join(line.split())))[:MAX_TEXT]
    if slot.kind != "number":
        return words or None
    # `1,500` is no whole number where the comma is the decimal mark.
    mark = " ".join(catalogue.message("list.thousands").split()) or " "
    match = _NUMBER.fullmatch(
        words.removesuffix(".").translate({ord("−"): "-", ord(","): "?"} | dict.fromkeys(map(ord, mark), ","))
    )
    return number if match and slot.low <= (number := int(match[1].replace(",", ""))) <= slot.high else None


def prompt(catalogue: Catalogue, slot: Slot, again: bool = False) -> str:
    if slot.kind != "number":
        return catalogue.message("game.answer_or_undo" if again else "game.answer")
    return catalogue.message("game.number_or_undo" if again else "game.number", low=slot.low, high=slot.high)
