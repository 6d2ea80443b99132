"""A situation: all that a story remembers, as one hashable value."""

from typing import NamedTuple

# The outcomes of a move that are not situations.
FAULT = "fault"
NEVER_WAITS = "never waits"

# A thing's place is one of these two, ("room", id) or ("thing", id).
PLAYER = ("player",)
NOWHERE = ("nowhere",)


class TooBig(Exception):
    """There is more to list than the limit allows."""


class Frozen(dict):
    """A dict that is never changed, and so can be hashed."""

    __slots__ = ("_hash",)

    def __init__(self, entries):
        super().__init__(entries)
        self._hash = hash(frozenset(self.items()))

    def __hash__(self):
        return self._hash

    def but(self, changes):
        return Frozen({**self, **changes}) if changes else self


class Situation(NamedTuple):
    state: str | None
    ending: str | None  # "win", "lose" or "neutral" once the story is over
    values: Frozen  # health, flags and variables by name
    visits: Frozen  # only of states whose visits are read
    spent: frozenset  # paths of the `once` events and options that are used up
    remembered: tuple  # ("enter", state id) or ("resume", state id, menu), oldest first
    room: str | None
    places: Frozen  # thing id -> place
    closed: frozenset
    menu: object = None  # the option whose own options are waiting

    @property
    def inventory(self):
        """The ids of the items carried directly, sorted."""
        return sorted(thing for thing, place in self.places.items() if place == PLAYER)
