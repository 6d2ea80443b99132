"""The values of one game, and what the player can see and do with them."""

from collections import defaultdict
from typing import Any

from storyrunner.core.evaluate import evaluate
from storyrunner.core.expression import Expr, Value
from storyrunner.core.moves import claimants, is_contested, keeps_command
from storyrunner.core.program import CARRIED, HERE, ROOM, Program, Thing
from storyrunner.core.steps import Command, Offer, State, Step, Wait


class Situation:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.catalogue = program.catalogue
        self.by_menu = program.by_menu
        self.is_typed = program.adventure and not self.by_menu
        """The reader asks for moves and descriptions by typing. Otherwise they are shown unasked."""
        self.values: list[Any] = [slot.start for slot in program.slots]
        self.variation = 0
        """Decides among the variations of a text. It changes only with a move."""
        self.seed = 0
        """Decides how a `shuffle` or a `random` in a text falls."""
        self.barred: frozenset[str] = frozenset()
        """The player's own commands that the story does not allow, where that binds."""
        self.worded_exits: dict[Offer, tuple[str, str | None]] = {}
        """The words of each exit that has been shown, without and with its room. They never vary."""
        self._things_by_slot = {thing.where: thing for thing in program.world.things}
        # So that looking round costs what is in the room, not what is in the world.
        self._contents: dict[int, set[int]] = defaultdict(set)
        for thing in program.world.things:
            self._contents[self.values[thing.where]].add(thing.number)

    def write(self, slot: int, value: Value) -> None:
        if thing := self._things_by_slot.get(slot):
            self._contents[self.values[slot]].remove(thing.number)
            self._contents[int(value)].add(thing.number)
        self.values[slot] = value

    def holds(self, condition: Expr) -> bool:
        return bool(evaluate(condition, self.values))

    @property
    def state(self) -> State:
        number: int = self.values[HERE]
        return self.program.states[number]

    @property
    def step(self) -> Step:
        """The Wait or End at which the story stands."""
        return self.program.stop(self.values)

    @property
    def dark(self) -> bool:
        return self.holds(self.program.world.dark)

    def contents(self, place: int) -> list[Thing]:
        """What is directly in a place, in the story's order."""
        things = self.program.world.things
        return [things[number] for number in sorted(self._contents.get(place, ()))]

    def in_sight(self) -> list[Thing]:
        """The things that the conditions `Thing.in_sight` pick out, found from where the player is."""
        near = self.contents(CARRIED)
        if self.values[ROOM] and not self.dark:
            near += self.contents(self.values[ROOM])
        for thing in near[:]:
            if thing.opened is not None and self.values[thing.opened]:
                near += self.contents(thing.inside)
        return sorted(near, key=lambda thing: thing.number)

    def can(self, offer: Offer) -> bool:
        """Whether this offer, which is one of the present state's, is a move now."""
        return isinstance(self.step, Wait) and self.holds(offer.open) and not self.is_displaced(offer)

    def is_displaced(self, offer: Offer) -> bool:
        """Whether other offers have taken its commands."""
        program, wait = self.program, self.step
        if not isinstance(wait, Wait) or not is_contested(program, wait, offer):
            return False
        return not self.holds(keeps_command(program, wait, offer))

    def is_shown(self, offer: Offer) -> bool:
        """It is open, or locked with a reason."""
        return self.holds(offer.open) or self.holds(offer.locked)

    def claimant(self, command: Command) -> Offer | None:
        """The option or exit that takes this command now: the move if there is one, or else a locked one."""
        if not isinstance(self.step, Wait):
            return None
        rivals = claimants(self.program, self.step, command)
        for built_in in (False, True):
            group = [rival for rival in rivals if rival.built_in == built_in]
            for rival in group:
                if self.holds(rival.open) and (not built_in or self.can(rival)):
                    return rival
            for rival in group:
                if self.holds(rival.locked):
                    return rival
        return None
