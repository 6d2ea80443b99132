"""The parts of a story. They are filled in while it loads, and not changed afterwards.

Links hold ids as they were written, so a story with errors may link to states that do not exist.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from storyrunner.core.expression import Expr, Value
from storyrunner.core.operators import TRUTH, Range, Type
from storyrunner.core.text import Text, sketch
from storyrunner.messages import ENGLISH
from storyrunner.support.places import Place
from storyrunner.syntax.yaml.nodes import Scalar

Ending = Literal["win", "lose", "neutral"]

DEFAULT_BOUND = 1_000_000
"""What a number with no bounds counts as, when the size of an expression is checked."""
HEALTH = "health"
DEATH = "death"
PLAYER = "player"
HERE = "here"


class Formula(NamedTuple):
    expr: Expr
    written: str
    place: Place


@dataclass(slots=True, eq=False)
class NamedFormula:
    place: Place
    formula: Formula
    terms: int = 1
    depth: int = 0
    """Both with the formulas in it written out."""
    variables: frozenset[str] = frozenset()
    """The names that it reads, through other formulas too."""
    type: Type | None = None
    range: Range = TRUTH
    free: str | None = None
    """The variable that limits how its text can be compared."""
    restricted: dict[str, str] = field(default_factory=dict)
    """The parts of it that not every place allows, as written, by their kind."""
    read: bool = False


@dataclass(slots=True, eq=False)
class Variable:
    name: str
    place: Place
    type: Type
    start: Value
    low: int = 0
    high: int = 1
    was: tuple[str, ...] = ()
    free: bool = False
    """Text that is filled from other values, and so can only be shown."""
    asked: bool = False
    """Text that is filled by `ask`, and so can be compared only with fixed words."""
    read: bool = False
    open_sides: tuple[bool, bool] = (False, False)
    """Whether `low` and `high` are the product's limits, and not the writer's."""

    @property
    def nominal_range(self) -> tuple[int, int]:
        below, above = self.open_sides
        low = min(-DEFAULT_BOUND, int(self.start)) if below else self.low
        return low, max(DEFAULT_BOUND, int(self.start)) if above else self.high


class Effect(NamedTuple):
    """`set`, `add` and `fair` give the variable `name` a formula, or text.

    `move` sends the thing `name` to a room, a holder, PLAYER, HERE, or nowhere (None).
    """

    kind: Literal["set", "add", "fair", "move"]
    name: str
    place: Place
    formula: Formula | None = None
    text: Text = ()
    destination: str | None = None


@dataclass(slots=True, eq=False, repr=False)
class Event:
    """An event. Each use of a named one is the same object, so chains can be cyclic."""

    place: Place
    name: str | None = None
    condition: Formula | None = None
    chance: Fraction | None = None
    """None when it is certain."""
    once: bool = False
    effects: tuple[Effect, ...] = ()
    text: Text = ()
    """What it shows when it fires: for an option, its `result`."""
    one_of: tuple[Event, ...] = ()
    weight: int = 1
    then: tuple[Event, ...] = ()
    otherwise: tuple[Event, ...] = ()
    to: str | None = None
    call: str | None = None
    returns: bool = False
    type: str | None = None
    id: str | None = None
    was: tuple[str, ...] = ()
    options: tuple[Option, ...] = ()
    """Only an option can have any: its nested menu."""

    @property
    def leaves(self) -> bool:
        return self.returns or self.to is not None or self.call is not None

    @property
    def children(self) -> tuple[Event, ...]:
        return self.one_of + self.then + self.otherwise + self.options


@dataclass(slots=True, eq=False, repr=False)
class Option(Event):
    label: Text = ()
    visible: Formula | None = None
    locked: Text | None = None
    commands: tuple[str, ...] = ()
    ask: str | None = None
    exit: str | None = None
    """The word of the exit, if this is one."""

    @property
    def caption(self) -> str:
        """What to call it in a message or on a map."""
        return sketch(self.label) or self.exit or next(iter(self.commands), "")


@dataclass(slots=True, eq=False, repr=False)
class Room:
    exits: tuple[Option, ...] = ()
    things: tuple[str, ...] = ()
    article: str | None = None
    forms: dict[str, str] | None = None
    dark: Formula | None = None
    dark_text: Text = ()


@dataclass(slots=True, eq=False, repr=False)
class StateDef:
    id: str
    place: Place
    """Its id, where it is defined."""
    title: str | None = None
    chapter: str | None = None
    text: Text = ()
    effects: tuple[Effect, ...] = ()
    events: tuple[Event, ...] = ()
    last: Event | None = None
    """The state's own `call` or `return`, which acts as its last event."""
    options: tuple[Option, ...] = ()
    to: str | None = None
    ending: Ending | None = None
    rank: int = 0
    room: Room | None = None
    was: tuple[str, ...] = ()
    written: bool = True
    """False for the `death` that a story with health is given."""

    @property
    def heading(self) -> str:
        return self.title or self.id

    @property
    def own_options(self) -> tuple[Option, ...]:
        return self.options + self.room.exits if self.room else self.options

    @property
    def entry_events(self) -> tuple[Event, ...]:
        return (*self.events, self.last) if self.last else self.events


class Wandering(NamedTuple):
    chance: Fraction | None
    among: tuple[str, ...]


@dataclass(slots=True, eq=False, repr=False)
class ThingDef:
    id: str
    place: Place
    is_character: bool
    name: str
    article: str | None = None
    """None for `a` or `an`, and empty for a proper name."""
    forms: dict[str, str] | None = None
    plural: bool | None = None
    aliases: tuple[str, ...] = ()
    description: Text = ()
    options: tuple[Option, ...] = ()
    holds: tuple[str, ...] | None = None
    fixed: Text | None = None
    """None if it can be taken. Otherwise the refusal, which is empty for the usual one."""
    keep: bool = False
    read: Text = ()
    light: Formula | None = None
    closed: bool = False
    key: str | None = None
    talk: Event | None = None
    wanders: Wandering | None = None
    was: tuple[str, ...] = ()

    @property
    def is_container(self) -> bool:
        return self.holds is not None and not self.is_character


@dataclass(slots=True, eq=False, repr=False)
class PageDef:
    place: Place
    title: str | None = None
    text: Text = ()


class Promise(NamedTuple):
    kind: str
    """`never`, `possible` or `always_possible`."""
    formula: Formula


class Silence(NamedTuple):
    """An `ignore`, and the places that it covers."""

    rules: frozenset[str]
    places: tuple[Place, ...]
    """Empty for the whole story."""
    state: str | None = None
    """For places that aliases share between states, the one whose findings are meant."""


class Unconverted(NamedTuple):
    """A piece of logic that an import left out."""

    what: str
    place: Place
    state: str | None


@dataclass(eq=False, repr=False)
class Model:
    place: Place
    """The start of the main file."""
    start: str = ""
    id: str | None = None
    title: str | None = None
    author: str | None = None
    description: str | None = None
    language: str = ENGLISH
    language_place: Place | None = None
    messages: dict[str, str] = field(default_factory=dict)
    """The reworded sentences by id. A plural form's id ends in its category: `take.full.one`."""
    intro: Text = ()
    status: Text | None = None
    states: dict[str, StateDef] = field(default_factory=dict)
    variables: dict[str, Variable] = field(default_factory=dict)
    formulas: dict[str, NamedFormula] = field(default_factory=dict)
    health_name: str | None = None
    pages: dict[str, PageDef] = field(default_factory=dict)
    allows_undo: bool = True
    allows_hint: bool = True
    events: dict[str, Event] = field(default_factory=dict)
    every_turn: tuple[Event, ...] = ()
    mends: dict[str, Event] = field(default_factory=dict)
    options: tuple[Option, ...] = ()
    menus: list[Option] = field(default_factory=list)
    """Every option that has options, each after those inside it."""
    promises: list[Promise] = field(default_factory=list)
    adventure: bool = False
    things: dict[str, ThingDef] = field(default_factory=dict)
    inventory: tuple[str, ...] = ()
    carry: int | None = None
    verbs: dict[str, tuple[str, ...]] = field(default_factory=dict)
    media: list[tuple[Scalar, bool, str | None]] = field(default_factory=list)
    """Each `image` and `sound`: its file's name, whether it has an `alt`, and its state."""
    silences: list[Silence] = field(default_factory=list)
    unconverted: list[Unconverted] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    """The main file, then the included ones."""
    guesses: dict[str, str] = field(default_factory=dict)
    """For each unknown name, the one that was suggested, so that one slip makes one finding."""
    unknown_events: set[str] = field(default_factory=set)
    rolls_as: dict[tuple[bool, str], str] = field(default_factory=dict)
    """What stands for a name in `rank`, by whether it is a thing's, and the name."""

    @property
    def has_health(self) -> bool:
        return HEALTH in self.variables

    def rank(self, effect: Effect) -> str:
        """Effects that happen together are worked out, and roll their dice, in the order of this."""
        return self.rolls_as.get((effect.kind == "move", effect.name), effect.name)

    def meaning(self, expr: Expr) -> Expr:
        """The expression itself or, for the name of a formula, what that stands for."""
        while expr.op == "name" and expr.value in self.formulas:
            expr = self.formulas[expr.value].formula.expr
        return expr


def actions_of(thing: ThingDef) -> tuple[Event, ...]:
    return (*thing.options, thing.talk) if thing.talk else thing.options


def every_event(model: Model) -> tuple[Event, ...]:
    """The events and options that the story itself tries or offers. `chain` gives those that they lead to."""
    of_states = (event for state in model.states.values() for event in state.events + state.own_options)
    of_things = (event for thing in model.things.values() for event in actions_of(thing))
    return (*model.every_turn, *model.options, *model.mends.values(), *of_states, *of_things)


def chain(events: tuple[Event, ...]) -> Iterator[Event]:
    """These events and all that they can lead to, each once, in reading order."""
    seen: set[Event] = set()
    pending = list(reversed(events))
    while pending:
        event = pending.pop()
        if event not in seen:
            seen.add(event)
            yield event
            if event.then or event.otherwise or event.one_of or event.options:
                pending.extend(reversed(event.children))
