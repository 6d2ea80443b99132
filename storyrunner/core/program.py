"""A compiled story: its slots, its states and its world."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from storyrunner.core.expression import FALSE, TRUE, Expr, Value, all_of, const, equals, negate, slot
from storyrunner.core.steps import (
    UNLINKED,
    Assign,
    Command,
    Describe,
    Fail,
    Offer,
    Show,
    Site,
    SlotNumber,
    State,
    Step,
    Wait,
    Words,
    path_to,
)
from storyrunner.core.text import Message, Text
from storyrunner.messages import ENGLISH, Catalogue, catalogue_for
from storyrunner.messages.languages import BY_MENU
from storyrunner.support.places import Place

# The slots that every story has.
HERE = 0
"""The number of the present state. In play it is the machine's model's `state`, which only `transitions` writes."""
MOVED = 1
"""A move has been made, and `every_turn` is still to be tried."""
ROOM = 2
"""The player's room, as a place for things."""
SEEN_DARK = 3
"""Whether the room was dark when it was last described. Only play reads it."""
STACK = range(4, 12)
"""The remembered places, newest first. See `remembered`."""
MENU = 12
"""The nested menu that is open, counting from 1 in `Program.menus`, or 0 for the state's own."""
CONTROLS = 13
"""How many of these there are."""

# Places for things. Holders and rooms take the numbers after these.
NOWHERE = 0
CARRIED = 1


def remembered(state: State, resume: bool) -> int:
    """What a slot of STACK holds for a state to resume or to enter. An empty one holds 0.

    The numbers after the last state's resume the nested menus, in order.
    """
    return 2 * state.number + (1 if resume else 2)


class Slot(NamedTuple):
    kind: Literal["number", "flag", "text", "control", "visits", "tally", "once", "dice", "place", "open"]
    """The first three are for variables."""
    name: str
    start: Value
    low: int = 0
    high: int = 1
    was: tuple[str, ...] = ()


class Overflow(NamedTuple):
    """The sides of a number that its writer left open. To write a value past one is a fault, and not a clamp."""

    below: bool
    above: bool
    fail: Fail


class OnceMark(NamedTuple):
    """All that a save can use to find a `once` again after the story is edited."""

    slot: SlotNumber
    owner: tuple[str, str]
    """`state`, `event`, `thing` or `story`, and its id."""
    id: str | None
    label: str
    prose: str
    """A digest of what it shows."""
    shape: str
    """A digest of what it does."""
    within: str
    """The label of the option or event around it."""


class Menu(NamedTuple):
    """The options of an option, in one state."""

    wait: Wait
    settle: Step
    """Its step 3: close if none of them is open, or else wait."""
    mark: OnceMark
    """How a save finds its option again."""


class Mend(NamedTuple):
    """An event that is tried when a save is loaded that has neither its id nor a former one."""

    id: str
    step: Step
    """Unless it leaves, it stops where the story stands, without settling: a later mend may be what opens a way."""
    was: tuple[str, ...] = ()


class Page(NamedTuple):
    id: str
    title: Words
    text: Text


@dataclass(slots=True, eq=False, repr=False)
class Thing:
    """An item or a character."""

    number: int
    id: str
    name: Words
    article: Words | None
    """None for `a` or `an`, and empty for a proper name."""
    aliases: tuple[Words, ...]
    was: tuple[str, ...]
    is_character: bool
    keep: bool
    where: SlotNumber
    """The slot that holds its place."""
    forms: dict[str, Words] | None = None
    """Its name as sentences need it, such as `the` and `a`."""
    plural: bool | None = None
    inside: int = 0
    """Its own number as a place, if it can hold things."""
    opened: SlotNumber | None = None
    """For a container, the slot that says whether it is open."""
    key: Thing | None = None
    description: Text = ()
    read: Text = ()
    fixed: Text | None = None
    in_sight: Expr = FALSE
    options: tuple[Offer, ...] = ()
    moves: dict[str, Offer] = field(default_factory=dict)
    """Its built-in moves by verb: take, open, talk, drop and close, where they apply."""

    @property
    def path(self) -> str:
        return path_to("things", self.id)


@dataclass(eq=False, repr=False)
class World:
    things: list[Thing] = field(default_factory=list)
    places: dict[int, State | Thing] = field(default_factory=dict)
    dark: Expr = FALSE
    carry: int | None = None
    can_take: Expr = TRUE
    """Whether fewer than `carry` items are carried directly. Each `take` needs it."""
    claims: dict[Command, list[Offer]] = field(default_factory=dict)
    """The things' options, by command."""
    has_labels: bool = False
    """Whether any of those has a label. If none has, an adventure's menu need not look at what is in sight."""
    counts_moves: bool = False
    """Whether anything happens on every turn, so that each move has to set MOVED."""
    back: Step = UNLINKED
    """Step 3 of the present state or nested menu, whichever that is."""
    _puts: dict[tuple[Thing, Thing], Offer] = field(default_factory=dict, metadata={"stored": False})

    def put(self, item: Thing, container: Thing) -> Offer | None:
        """Made when first asked for, and never stored, since there is one for each item and each container."""
        if "drop" not in item.moves or item.inside or container.opened is None:
            return None
        if (item, container) not in self._puts:
            can = all_of((equals(slot(item.where), CARRIED), slot(container.opened), container.in_sight))
            self._puts[item, container] = self.change("put", item, can, item.where, const(container.inside), container)
        return self._puts[item, container]

    def change(self, verb: str, thing: Thing, can: Expr, written: int, value: Expr, into: Thing | None = None) -> Offer:
        """A built-in move that writes one slot. One that only tidies is refused if it would leave the room dark."""
        tidies = verb in ("drop", "put", "close")
        if tidies and self.dark.op != "const":
            can = all_of((can, negate(Expr("after", (self.dark, value), written))))
        step = Describe(self.back, thing.number) if verb == "open" else self.back
        step = Show((_about(f"done.{verb}", thing, into),), step)
        offer = self.move(verb, thing, can, Assign(((written, value),), step), into)
        offer.tidies = tidies
        return offer

    def move(self, verb: str, thing: Thing, can: Expr, step: Step, into: Thing | None = None) -> Offer:
        command = Command(verb, thing.number, "in", into.number) if into else Command(verb, thing.number)
        typed = _about(f"command.{verb}", thing, into)
        return Offer(can, self.moved(step), (), commands=(command,), command=typed, built_in=True)

    def moved(self, step: Step) -> Step:
        return Assign(((MOVED, TRUE),), step) if self.counts_moves else step


def _about(id: str, thing: Thing, container: Thing | None) -> Message:
    return Message(id, {"thing": thing, "container": container} if container else {"thing": thing})


@dataclass(eq=False, repr=False)
class Program:
    place: Place
    title: Words | None
    author: Words | None
    adventure: bool
    verbs: dict[str, tuple[str, ...]]
    id: str | None = None
    language: str = ENGLISH
    """That of what the reader sees and types."""
    written_in: str | None = None
    """In a translation, the original's language, in which the commands were compiled."""
    messages: dict[str, Words] | None = None
    """The reworded sentences by id. A plural form's id ends in its category: `take.full.one`."""
    allows_undo: bool = True
    allows_hint: bool = True
    health_name: Words | None = None
    pages: list[Page] = field(default_factory=list)
    intro: Text = ()
    status: Text | None = None
    start: Step = UNLINKED
    first: State = field(init=False)
    slots: list[Slot] = field(default_factory=list)
    variables: dict[str, SlotNumber] = field(default_factory=dict)
    overflows: dict[SlotNumber, Overflow] = field(default_factory=dict)
    health: SlotNumber | None = None
    answers: dict[SlotNumber, tuple[str, ...]] = field(default_factory=dict)
    """The words that each asked text is compared with, one spelling of each. All other answers play alike."""
    counted: set[SlotNumber] = field(default_factory=set)
    """The slots of the visits that the story asks about."""
    unchanging: set[SlotNumber] = field(default_factory=set)
    """The slots of things that never move."""
    states: list[State] = field(default_factory=list)
    options: tuple[Offer, ...] = ()
    """The top-level ones."""
    claims: dict[Command, list[Offer]] = field(default_factory=dict)
    menus: list[Menu] = field(default_factory=list)
    world: World = field(default_factory=World)
    written: list[Offer] = field(default_factory=list)
    """Every option and exit that the author wrote."""
    sites: list[Site] = field(default_factory=list)
    marks: list[OnceMark] = field(default_factory=list)
    promises: list[Promise] = field(default_factory=list)
    mends: tuple[Mend, ...] = ()
    renamed_events: dict[str, str] = field(default_factory=dict)
    """The present name of each named event, by its former ones."""
    former_keys: tuple[tuple[str, str], ...] = ()
    """A mark's label, prose, shape or within, or a tally's name: as it was before a rename, and as it is."""
    original: Program | None = field(default=None, metadata={"stored": False})
    """In a translation, the story as it was written, by whose words saves know it."""

    @property
    def catalogue(self) -> Catalogue:
        return catalogue_for(self.language, tuple(self.messages.items()) if self.messages else ())

    @property
    def by_menu(self) -> bool:
        """A world whose reader cannot be asked to type. Every move is listed, so the proof holds for them too."""
        return self.language.partition("-")[0] in BY_MENU and bool(self.world.places or self.world.things)

    def stop(self, values: Sequence[Any]) -> Step:
        """The Wait or End at which a game with these values stands."""
        menu: int = values[MENU]
        here: int = values[HERE]
        return self.menus[menu - 1].wait if menu else self.states[here].stop


class Promise(NamedTuple):
    kind: str
    condition: Expr
    written: str
    place: Place
