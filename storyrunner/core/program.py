"""A compiled story: its slots, its states and its world."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from storyrunner.core.expression import FALSE, Expr, Value
from storyrunner.core.steps import UNLINKED, Command, Fail, Offer, Site, State, Step
from storyrunner.core.text import Text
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

# Places for things. Holders and rooms take the numbers after these.
NOWHERE = 0
CARRIED = 1


def remembered(state: State, resume: bool) -> int:
    """What a slot of STACK holds for a state to resume or to enter. An empty one holds 0."""
    return 2 * state.number + (1 if resume else 2)


class Slot(NamedTuple):
    kind: str
    """`number`, `flag` or `text` for a variable; else `control`, `visits`, `once`, `dice`, `place`, `open`."""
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

    slot: int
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


@dataclass(slots=True, eq=False, repr=False)
class Thing:
    """An item or a character."""

    number: int
    id: str
    name: str
    article: str | None
    """None for `a` or `an`, and empty for a proper name."""
    aliases: tuple[str, ...]
    was: tuple[str, ...]
    is_character: bool
    keep: bool
    where: int
    """The slot that holds its place."""
    inside: int = 0
    """Its own number as a place, if it can hold things."""
    opened: int | None = None
    """For a container, the slot that says whether it is open."""
    key: Thing | None = None
    description: Text = ()
    read: Text = ()
    fixed: Text | None = None
    in_sight: Expr = FALSE
    options: tuple[Offer, ...] = ()
    moves: dict[str, Offer] = field(default_factory=dict)
    """Its built-in moves by verb: take, open, talk, drop and close, where they apply."""


@dataclass(eq=False, repr=False)
class World:
    things: list[Thing] = field(default_factory=list)
    places: dict[int, State | Thing] = field(default_factory=dict)
    dark: Expr = FALSE
    claims: dict[Command, list[Offer]] = field(default_factory=dict)
    """The things' options, by command."""
    has_labels: bool = False
    """Whether any of those has a label. If none has, an adventure's menu need not look at what is in sight."""
    put: Callable[[Thing, Thing], Offer | None] = lambda item, container: None
    """Made when first asked for, since there is one for each item and each container."""


@dataclass(eq=False, repr=False)
class Program:
    place: Place
    title: str | None
    author: str | None
    adventure: bool
    verbs: dict[str, tuple[str, ...]]
    intro: Text = ()
    status: Text | None = None
    start: Step = UNLINKED
    first: State = field(init=False)
    slots: list[Slot] = field(default_factory=list)
    variables: dict[str, int] = field(default_factory=dict)
    overflows: dict[int, Overflow] = field(default_factory=dict)
    health: int | None = None
    counted: set[int] = field(default_factory=set)
    """The slots of the visits that the story asks about."""
    unchanging: set[int] = field(default_factory=set)
    """The slots of things that never move."""
    states: list[State] = field(default_factory=list)
    options: tuple[Offer, ...] = ()
    """The top-level ones."""
    claims: dict[Command, list[Offer]] = field(default_factory=dict)
    world: World = field(default_factory=World)
    written: list[Offer] = field(default_factory=list)
    """Every option and exit that the author wrote."""
    sites: list[Site] = field(default_factory=list)
    marks: list[OnceMark] = field(default_factory=list)
    promises: list[Promise] = field(default_factory=list)
    renamed_events: dict[str, str] = field(default_factory=dict)
    """The present name of each named event, by its former ones."""


class Promise(NamedTuple):
    kind: str
    condition: Expr
    written: str
    place: Place
