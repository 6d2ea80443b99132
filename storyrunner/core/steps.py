"""The steps of a compiled story. Each points at the next, so a story is a graph of them.

Expressions in steps never roll and never fail: dice and faults are steps of their own.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from storyrunner.core.expression import FALSE, Expr
from storyrunner.core.text import Text
from storyrunner.support.places import Place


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
    visits: int
    """The slot that counts its visits."""
    title: str | None
    chapter: str | None
    ending: str | None
    was: tuple[str, ...]
    written: bool
    text: Text = ()
    room: int = 0
    """Its number as a place for things, if it is a room."""
    article: str | None = None
    dark_text: Text = ()
    exits: tuple[Offer, ...] = ()
    claims: dict[Command, list[Offer]] = field(default_factory=dict)
    """Its options and exits, by command."""
    opening: Step = UNLINKED
    """The first step after it is entered."""
    settle: Step = UNLINKED
    """Step 3 of entering it: end, fall through or wait."""
    stop: Step = UNLINKED
    """Its Wait or End, at which the story stands between moves."""
    digest: int = 0
    """Of its text as the writer wrote it. Saves know their story by this, so a translation keeps it."""

    @property
    def heading(self) -> str:
        return self.title or self.id


@dataclass(slots=True, eq=False, repr=False)
class Site:
    """An event as the author wrote it, however many copies of its steps there are."""

    name: str
    """How a message calls it, such as "the event `wave`"."""
    place: Place
    state: str | None


class Command(NamedTuple):
    """What is typed, with synonyms resolved. A noun is a thing's number, or words that name no thing."""

    verb: str
    noun: int | str = ""
    preposition: str = ""
    noun2: int | str = ""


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
    typed: str = ""
    """Its first command, in words."""
    built_in: bool = False
    """An exit or a move on a thing, which an option with the same command replaces."""
    tidies: bool = False
    """A drop, put or close, which the random reader never makes."""
    thing: int | None = None
    """The thing whose option it is."""
    exit: str | None = None
    leads_to: State | None = None
    ask: int | None = None
    """The slot that the player fills."""
    rank: int = 0
    """Among offers with one command, the lowest comes first in the menu."""
    is_sign: bool = False
    """It is `locked` with no `if`, so it is meant never to open."""


@dataclass(slots=True, eq=False, repr=False)
class Assign(Step):
    """Work out all the values, then write each to its slot, clamped to the slot's range. See `Overflow`."""

    writes: tuple[tuple[int, Expr], ...]
    next: Step


@dataclass(slots=True, eq=False, repr=False)
class Branch(Step):
    condition: Expr
    yes: Step
    no: Step


@dataclass(slots=True, eq=False, repr=False)
class Switch(Step):
    """Go by the value in a slot, which is always one of the keys."""

    slot: int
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
    slot: int
    count: int
    sides: int
    next: Step
    site: Site


class Arm(NamedTuple):
    condition: Expr
    weight: int
    next: Step
    outcome: str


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
    kind: str = "prose"
    """Or `event`, which is set apart with its label and the change in health since the last one."""
    label: str | None = None


@dataclass(slots=True, eq=False, repr=False)
class Describe(Step):
    """Show the present state: its heading and text, and in a room its things and exits."""

    next: Step
    container: int | None = None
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


@dataclass(slots=True, eq=False, repr=False)
class End(Step):
    state: State


@dataclass(slots=True, eq=False, repr=False)
class Fail(Step):
    place: Place
    message: str
    help: str
    state: str | None
    rule: str = "fault"
    is_limit: bool = False
    """It is one of the product's limits, and no step of the story leads to it."""
