"""How a save carries over into a story that may have been edited. Loading and the proof of an update both ask here."""

from collections.abc import Container, Iterable
from typing import NamedTuple, TypeVar

from storyrunner.core.expression import Value
from storyrunner.core.program import CARRIED, NOWHERE, Mend, OnceMark, Program, Slot, Thing, remembered
from storyrunner.core.steps import State
from storyrunner.runtime.interpreter import MAX_TEXT
from storyrunner.runtime.menu_matching import Level, follow, way_into
from storyrunner.support.words import nfc

Named = TypeVar("Named", State, Thing, Mend)


class Whereabouts(NamedTuple):
    """Where a thing is, by ids. With none of these it is nowhere."""

    carried: bool = False
    room: str | None = None
    holder: str | None = None


class Position(NamedTuple):
    """A place that a `call` has remembered, by ids."""

    state: str
    resume: bool
    menu: list[Level]


def whereabouts(program: Program, number: int) -> Whereabouts:
    place = program.world.places.get(number)
    if place is None:
        return Whereabouts(carried=number == CARRIED)
    return Whereabouts(room=place.id) if isinstance(place, State) else Whereabouts(holder=place.id)


def position(program: Program, place: int) -> Position:
    """Of what a slot of the stack holds."""
    if (menu := place - 2 * len(program.states)) > 0:
        return Position(program.menus[menu - 1].wait.state.id, True, way_into(program, menu))
    number, enter = divmod(place - 1, 2)
    return Position(program.states[number].id, not enter, [])


def fit(value: Value, slot: Slot) -> Value | None:
    """The value that the slot takes. None if it is of another type."""
    if type(value) is not type(slot.start):
        return None
    if isinstance(value, str):
        # Normalizing can make a text longer.
        return nfc(value[:MAX_TEXT])[:MAX_TEXT]
    return value if isinstance(value, bool) else min(max(value, slot.low), slot.high)


def _by_any_id(parts: Iterable[Named]) -> dict[str, Named]:
    """A present id wins over another part's former one."""
    return {old: part for part in parts for old in part.was} | {part.id: part for part in parts}


class Carrier:
    """Finds in one story what a save has named."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.states = _by_any_id(program.states)
        self.things = _by_any_id(program.world.things)
        self.keys = dict(program.former_keys)

    def source(self, name: str, saved: Container[str]) -> str | None:
        """Which of the saved names a variable takes its value from."""
        variables = self.program.variables
        former = [old for old in self.program.slots[variables[name]].was if old not in variables]
        return next((known for known in (name, *former) if known in saved), None)

    def room(self, state: State, saved: str | None) -> int:
        """The player's room, in a game that stands at this state."""
        room = None if saved is None else self.states.get(saved)
        return state.room or (room.room if room else NOWHERE)

    def place(self, thing: Thing, saved: Whereabouts) -> int | None:
        """None if the thing can no longer be there."""
        if saved.room is not None:
            return (self.states[saved.room].room or None) if saved.room in self.states else None
        if saved.holder is not None:
            holder = self.things.get(saved.holder)
            fits = holder and not thing.is_character and (holder.is_character or not thing.inside)
            return (holder.inside or None) if holder and fits else None
        if saved.carried:
            return None if thing.is_character else CARRIED
        return NOWHERE

    def menu(self, state: State, levels: list[Level]) -> int:
        """0 for the state's own, and for one that is gone."""
        way = [[(self.mark(mark), is_picked) for mark, is_picked in level] for level in levels]
        return follow(self.program, state, way) if way else 0

    def remembered(self, state: State, resume: bool, menu: int) -> int:
        return 2 * len(self.program.states) + menu if menu else remembered(state, resume)

    def mark(self, saved: OnceMark) -> OnceMark:
        """In the story's present names, as `match_marks` takes it."""
        kind, id = saved.owner
        if kind == "event":
            id = self.program.renamed_events.get(id, id)
        elif part := self.states.get(id) if kind == "state" else self.things.get(id) if kind == "thing" else None:
            id = part.id
        traits = saved.label, saved.prose, saved.shape, saved.within
        return OnceMark(saved.slot, (kind, id), saved.id, *(self.keys.get(key, key) for key in traits))

    def mends(self, done: Iterable[str]) -> list[Mend]:
        """Those that a save is from before."""
        by_id = _by_any_id(self.program.mends)
        had = {by_id[id].id for id in done if id in by_id}
        return [mend for mend in self.program.mends if mend.id not in had]
