"""What follows what in a story. The compiler lowers this to steps, and `model.links` makes a graph of it."""

from typing import NamedTuple

from storyrunner.model.story import DEATH, HEALTH, Effect, Event, Option, StateDef
from storyrunner.support.places import Place


class Go(NamedTuple):
    to: str


class Call(NamedTuple):
    state: str
    to: str | None
    """Where its `return` leads. With None, the caller is resumed."""
    place: Place


class Return(NamedTuple):
    to: str | None
    """Where to go instead of the remembered place, which is forgotten."""
    place: Place


Jump = Go | Call | Return


class Outcome(NamedTuple):
    """One of `draw` fires, each of `events` is tried, and then the story takes `jump`. The first to leave ends it.

    With no jump, an event goes on with whatever comes after it, and an option or a state settles where it is.
    """

    draw: tuple[Event, ...]
    events: tuple[Event, ...]
    jump: Jump | None


def on_hit(event: Event, default: str | None = None) -> Outcome:
    """After an event fires or an option works. For an option, `default` is the nearest `to` around it."""
    if event.options:
        # Its `to` waits for the options inside it.
        return Outcome(event.one_of, event.then, None if event.call is None else Call(event.call, None, event.place))
    return Outcome(event.one_of, event.then, _jump(event, default))


def inner_default(option: Event, default: str | None) -> str | None:
    """Where the options inside this one lead unless they leave, and where it leads if none of them is open."""
    return default if option.to is None else option.to


def on_miss(event: Event, default: str | None = None) -> Outcome:
    """After an event is tried and does not fire, or an option fails its chance."""
    return Outcome((), event.otherwise, None if default is None else Go(default))


def on_entry(state: StateDef) -> Outcome:
    """After a state's effects and text."""
    return Outcome((), state.events, _jump(state.last, None) if state.last else None)


def _jump(event: Event, default: str | None) -> Jump | None:
    if event.returns:
        return Return(event.to, event.place)
    to = default if event.to is None else event.to
    if event.call is not None:
        return Call(event.call, to, event.place)
    return None if to is None else Go(to)


def is_certain(event: Event) -> bool:
    return event.condition is None and event.chance in (None, 1) and not event.once


def is_sign(option: Option) -> bool:
    """It is `locked` with no `if`, so it is meant never to open."""
    return option.locked is not None and option.condition is None


def is_always_open(option: Option) -> bool:
    """A state that has such an option never falls through to its `to`."""
    return option.condition is None and option.visible is None and option.locked is None and not option.once


def changes_health(effects: tuple[Effect, ...]) -> bool:
    return any(effect.name == HEALTH and effect.kind != "move" for effect in effects)


def death_preempts(state: StateDef) -> bool:
    """Whether a reader with no health left dies instead of entering this state, or of waiting in it."""
    return not state.ending and state.id != DEATH
