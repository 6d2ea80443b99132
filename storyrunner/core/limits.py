"""The limits that play, the proof and the odds share."""

from storyrunner.core.steps import Fail
from storyrunner.core.text import Message
from storyrunner.support.places import Place
from storyrunner.support.words import code

MAX_NUMBER = 10**15
"""How far a number can go on a side that its writer left open. Any runtime can hold this exactly, even in a double."""
MAX_WITHOUT_WAITING = 100_000
"""States entered and events tried, in one move."""


def overflow(name: str, place: Place) -> Fail:
    bounds = "`health: {start: …, max: …}`" if name == "health" else code(f"{name}: {{start: …, min: …, max: …}}")
    return Fail(place, Message("fault.overflow", {"name": code(name), "limit": MAX_NUMBER, "bounds": bounds}), None)


def overrun(place: Place, state: str | None) -> Fail:
    return Fail(place, Message("fault.overrun", {"limit": MAX_WITHOUT_WAITING}), state)
