"""Which slots of the old story each slot of the new one is loaded from, as the loader's own `Carrier` says."""

from collections import defaultdict
from itertools import compress, count, product

from storyrunner.core.expression import Expr, all_of, any_of, negate, slot
from storyrunner.core.program import CARRIED, NOWHERE, OnceMark, Program, Thing
from storyrunner.core.steps import State
from storyrunner.runtime.carrying import Carrier, position, whereabouts
from storyrunner.runtime.menu_matching import way_into
from storyrunner.runtime.once_matching import match_marks, rivalries

_MOST_RIVALS = 8
"""Where the marks of so many owners compete, each set of them that a save may hold is tried."""


class Correspondence:
    """Each table is by the new slot."""

    def __init__(self, old: Program, new: Program) -> None:
        self.old, self.new = old, new
        self.carrier = carrier = Carrier(new)
        self.mends = carrier.mends(mend.id for mend in old.mends)
        self.variables = {
            number: old.variables[source]
            for name, number in new.variables.items()
            if (source := carrier.source(name, old.variables)) is not None
        }
        """The old slot may be of another type."""
        self.visits: dict[int, list[int]] = defaultdict(list)
        for state in old.states:
            if home := carrier.states.get(state.id):
                self.visits[home.visits].append(state.visits)
        self.things: dict[int, list[Thing]] = defaultdict(list)
        """In the order in which they are loaded."""
        self.opened: dict[int, int] = {}
        for thing in old.world.things:
            if heir := carrier.things.get(thing.id):
                self.things[heir.where].append(thing)
                if heir.opened is not None and thing.opened is not None:
                    self.opened[heir.opened] = thing.opened
        self.places = self._number_places()
        self.marks: dict[int, Expr] = {}
        """Conditions over the old slots."""
        self.tangled_marks: set[int] = set()
        self._owners = {mark.slot: mark.owner for mark in old.marks}
        for rivals in rivalries([*map(carrier.mark, old.marks)], new.marks):
            self._match(*rivals)

    def _number_places(self) -> dict[int, int]:
        """A number for each old place: that of its heir, so that most things carry over as they are, or a spare one."""
        numbers, spare = {NOWHERE: NOWHERE, CARRIED: CARRIED}, count(CARRIED + len(self.new.world.places) + 1)
        taken = set(numbers)
        for number, place in self.old.world.places.items():
            heir = (self.carrier.states if isinstance(place, State) else self.carrier.things).get(place.id)
            wanted = NOWHERE if heir is None else heir.room if isinstance(heir, State) else heir.inside
            numbers[number] = next(spare) if wanted in taken else wanted
            taken.add(wanted)
        return numbers

    def _match(self, olds: list[OnceMark], news: list[OnceMark]) -> None:
        """A save holds the marks of those owners that have one spent, and what it holds can decide a match."""
        owned: dict[object, list[OnceMark]] = defaultdict(list)
        for mark in olds:
            owned[self._owners[mark.slot]].append(mark)
        if len(owned) > _MOST_RIVALS:
            self.tangled_marks.update(mark.slot for mark in news)
            return
        is_held = [any_of(slot(mark.slot) for mark in marks) for marks in owned.values()]
        owner_of = {mark.slot: at for at, marks in enumerate(owned.values()) for mark in marks}
        ways: dict[int, dict[int, list[tuple[bool, ...]]]] = defaultdict(lambda: defaultdict(list))
        for held in filter(any, product((True, False), repeat=len(owned))):
            saved = [mark for marks in compress(owned.values(), held) for mark in marks]
            for source, target in match_marks(saved, news).items():
                ways[target][source].append(held)

        def spent(source: int, cases: list[tuple[bool, ...]]) -> Expr:
            if len(cases) == 2 ** (len(owned) - 1):
                return slot(source)
            others = [at for at in range(len(owned)) if at != owner_of[source]]
            when = (all_of(is_held[at] if held[at] else negate(is_held[at]) for at in others) for held in cases)
            return all_of((slot(source), any_of(when)))

        self.marks |= {target: any_of(spent(*way) for way in sources.items()) for target, sources in ways.items()}

    def place(self, thing: Thing, number: int) -> int | None:
        """Where a new thing is put that was saved in this old place. None if it can no longer be there."""
        return self.carrier.place(thing, whereabouts(self.old, number))

    def room(self, state: State, number: int) -> int:
        return self.carrier.room(state, whereabouts(self.old, number).room)

    def menu(self, state: State, number: int) -> int:
        return self.carrier.menu(state, way_into(self.old, number)) if number else 0

    def remembered(self, place: int) -> int | str:
        """What a slot of the stack is to hold, or the id of the state that is gone."""
        id, resume, levels = position(self.old, place)
        state = self.carrier.states.get(id)
        return self.carrier.remembered(state, resume, self.carrier.menu(state, levels)) if state else id
