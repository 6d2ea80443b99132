"""The steps of a compiled story. Each points at the next, so a story is a graph of them.

Expressions in steps never roll and never fail: dice and faults are steps of their own.
"""

from __future__ import annotations

import zlib
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Annotated, Literal, NamedTuple

from storyrunner.core.expression import FALSE, Expr
from storyrunner.core.text import Message, Text, stored_sketch
from storyrunner.messages import Catalogue
from storyrunner.support.places import Place

SlotNumber = Annotated[int, "slot"]
ThingNumber = Annotated[int, "thing"]
Words = Annotated[str, "words"]
"""Plain words that a reader sees. In JSON they stand among the texts, where a translation can replace them."""


def path_to(section: str, id: str) -> str:
    """Where a state, thing or event stands, as the start of its texts' ids. It is escaped as in a JSON pointer."""
    return f"{section}/{id.replace('~', '~0').replace('/', '~1')}"


class Step:
    __slots__ = ()


UNLINKED = Step()
"""Stands in for a step that the compiler has yet to make."""


@dataclass(slots=True, eq=False, repr=False)
class State:
    """A state of the story."""

    number: int
    id: str
    place: Place
    visits: SlotNumber
    """The slot that counts its visits."""
    title: Words | None
    chapter: Words | None
    ending: Literal["win", "lose", "neutral"] | None
    was: tuple[str, ...]
    written: bool
    rank: int = 0
    """Of an ending. Higher is better."""
    text: Text = ()
    room: int = 0
    """Its number as a place for things, if it is a room."""
    article: Words | None = None
    forms: dict[str, Words] | None = None
    dark_text: Text = ()
    exits: tuple[Offer, ...] = ()
    claims: dict[Command, list[Offer]] = field(default_factory=dict)
    """Its options and exits, by command."""
    opening: Step = UNLINKED
    """The first step after it is entered."""
    settle: Step = UNLINKED
    """Step 3 of entering it: end, fall through or wait."""
    stop: Step = UNLINKED
    """Its Wait or End, at which the story stands between moves, unless a nested menu is open."""
    _digest: int | None = None

    @property
    def digest(self) -> int:
        """Of its text as it was written. Saves know their story by this, so JSON keeps it apart from the words."""
        return zlib.crc32(stored_sketch(self.text).encode("utf-8", "replace")) if self._digest is None else self._digest

    @property
    def heading(self) -> str:
        return self.title or self.id

    name = heading
    """With `article` and `forms`, this lets a sentence name a room as it does a thing."""

    @property
    def path(self) -> str:
        return path_to("states", self.id)


@dataclass(slots=True, eq=False, repr=False)
class Site:
    """An event, option, state or wanderer as the author wrote it, however many copies of its steps there are."""

    caption: Message
    place: Place
    state: str | None
    path: str = ""
    """Where it stands in the story, such as `states/cave/events/2`."""

    @property
    def name(self) -> str:
        """How a message calls it, such as "the event `wave`"."""
        return str(self.caption)


class Command(NamedTuple):
    """What is typed, with synonyms resolved. A noun is a thing's number, or words that name no thing."""

    verb: str
    noun: ThingNumber | str = ""
    preposition: str = ""
    noun2: ThingNumber | str = ""


ANY_DIRECTION = Command("any direction")
ANYTHING_ELSE = Command("anything else")


@dataclass(slots=True, eq=False, repr=False)
class Offer:
    """Something that the player may do: an option, an exit, or a built-in move on a thing."""

    open: Expr
    next: Step
    label: Text
    """Its own label, which a command may lack."""
    place: Place | None = None
    """None for a built-in move, which nobody wrote."""
    state: str | None = None
    locked: Expr = FALSE
    """When it is shown with its reason instead."""
    reason: Text = ()
    commands: tuple[Command, ...] = ()
    command: Words | Message = ""
    """Its first command, as it is spelt."""
    built_in: bool = False
    """An exit or a move on a thing, which an option with the same command replaces."""
    tidies: bool = False
    """A drop, put or close, which the random reader never makes."""
    thing: ThingNumber | None = None
    """The thing whose option it is."""
    exit: str | None = None
    leads_to: State | None = None
    ask: SlotNumber | None = None
    """The slot that the player fills before `next`: any text, or a number in the slot's range."""
    around: Offer | None = None
    """The option in whose nested menu it stands."""
    claims: dict[Command, list[Offer]] | None = None
    """If it has a nested menu, the options there by command."""
    result: Step | None = None
    """If it has a nested menu, the Show of the words that the options there answer."""
    rank: int = 0
    """Among offers with one command, the lowest comes first in the menu."""
    is_sign: bool = False
    """It is `locked` with no `if`, so it is meant never to open."""
    path: str = ""
    """Where it stands in the story, such as `states/cave/options/2`."""
    translated: tuple[Words, ...] = ()
    """In a translation, what can be typed for it; an exit's word comes first. Its `commands` stay as they were."""

    @property
    def typed(self) -> str:
        """For the writer."""
        return str(self.command)

    def typed_in(self, catalogue: Catalogue) -> str:
        if isinstance(self.command, Message):
            return self.command.words(catalogue)
        return self.translated[0] if self.translated else self.command


@dataclass(slots=True, eq=False, repr=False)
class Assign(Step):
    """Work out all the values, then write each to its slot, clamped to the slot's range. See `Overflow`."""

    writes: tuple[tuple[SlotNumber, Expr], ...]
    next: Step


@dataclass(slots=True, eq=False, repr=False)
class Branch(Step):
    condition: Expr
    yes: Step
    no: Step


@dataclass(slots=True, eq=False, repr=False)
class Switch(Step):
    """Go by the value in a slot, which is always one of the keys."""

    slot: SlotNumber
    targets: dict[int, Step]


@dataclass(slots=True, eq=False, repr=False)
class Chance(Step):
    """Never 0 or 1: those draw no luck."""

    odds: Fraction
    yes: Step
    no: Step
    site: Site


@dataclass(slots=True, eq=False, repr=False)
class Roll(Step):
    slot: SlotNumber
    count: int
    sides: int
    next: Step
    site: Site


class Arm(NamedTuple):
    condition: Expr
    weight: int
    next: Step
    subject: Site | State
    """The event that is drawn, or the room that a character wanders to."""

    @property
    def outcome(self) -> str:
        return self.subject.name if isinstance(self.subject, Site) else self.subject.heading


@dataclass(slots=True, eq=False, repr=False)
class Pick(Step):
    """Draw by weight among the arms whose condition holds."""

    arms: tuple[Arm, ...]
    otherwise: Step
    site: Site


@dataclass(slots=True, eq=False, repr=False)
class Show(Step):
    text: Text
    next: Step
    kind: Literal["prose", "event"] = "prose"
    """An `event` is set apart with its label and the change in health since the last one."""
    label: Words | None = None
    path: str = ""
    """That of the event or option which shows it."""
    tally: SlotNumber | None = None
    """Goes up by 1 afterwards. Only text reads it, so the analyses pass it by."""


@dataclass(slots=True, eq=False, repr=False)
class Describe(Step):
    """Show the present state: its heading and text, and in a room its things and exits."""

    next: Step
    container: ThingNumber | None = None
    """Show instead what this thing holds."""


@dataclass(slots=True, eq=False, repr=False)
class Note(Step):
    """An event is being tried, or has fired."""

    site: Site
    fired: bool
    next: Step


@dataclass(slots=True, eq=False, repr=False)
class Enter(Step):
    """Make this the present state and, unless it is only resumed, count the visit."""

    state: State
    next: Step
    resumed: bool = False


@dataclass(slots=True, eq=False, repr=False)
class Wait(Step):
    state: State
    offers: tuple[Offer, ...]
    """The state's options, then its exits. `core.moves` adds those of things and of the top level."""
    around: Offer | None = None
    """In a nested menu, the option that opened it. The offers are then that option's own."""

    @property
    def claims(self) -> dict[Command, list[Offer]]:
        return (self.around.claims or {}) if self.around else self.state.claims

    @property
    def in_room(self) -> bool:
        """Whether things offer their moves here."""
        return bool(self.state.room) and not self.around


@dataclass(slots=True, eq=False, repr=False)
class End(Step):
    state: State


@dataclass(slots=True, eq=False, repr=False)
class Fail(Step):
    place: Place
    cause: Message
    """An entry under `fault`, beside which stands its help."""
    state: str | None

    @property
    def message(self) -> str:
        return str(self.cause)

    @property
    def help(self) -> str:
        return str(self.cause._replace(id=f"{self.cause.id}_help"))

    @property
    def rule(self) -> str:
        return "endless-loop" if self.cause.id == "fault.overrun" else "fault"

    @property
    def is_limit(self) -> bool:
        """It is one of the product's limits, and no step of the story leads to it."""
        return self.cause.id in ("fault.overflow", "fault.overrun")
