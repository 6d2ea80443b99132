"""The limits that play, the proof and the odds share."""

from storyrunner.core.steps import Fail
from storyrunner.support.places import Place
from storyrunner.support.words import code

MAX_NUMBER = 10**15
"""How far a number can go on a side that its writer left open. Any runtime can hold this exactly, even in a double."""
MAX_WITHOUT_WAITING = 100_000
"""States entered and events tried, in one move."""


def overflow(name: str, place: Place) -> Fail:
    message = f"{code(name)} passes ±{MAX_NUMBER:,}, the most that a number with no bounds can hold."
    how = "`health: {start: …, max: …}`" if name == "health" else code(f"{name}: {{start: …, min: …, max: …}}")
    return Fail(
        place,
        message,
        f"Give it bounds at which it stops, as in {how}, or make it grow more slowly.",
        None,
        is_limit=True,
    )


def overrun(place: Place, state: str | None) -> Fail:
    message = (
        f"The story enters states or tries events {MAX_WITHOUT_WAITING:,} times without waiting, and play gives up."
    )
    help = "Make this loop end sooner, or give a state on it an option. A sum can often do the work of a loop."
    return Fail(place, message, help, state, "endless-loop", is_limit=True)
