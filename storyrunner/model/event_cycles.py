"""Checking that chains of events end, and stay within the limits when named events are written out."""

from collections.abc import Iterator

from storyrunner.findings.finding import Log
from storyrunner.model.flow import on_hit, on_miss
from storyrunner.model.size_limits import MAX_EVENTS, check_size
from storyrunner.model.story import Event, Model, chain, every_event
from storyrunner.support.graphs import components
from storyrunner.support.words import code

MAX_DEPTH = 100


def check_chains(model: Model, log: Log) -> None:
    tried = every_event(model)
    roots = [event for event in tried if event.then or event.otherwise or event.one_of or event.options]
    sizes: dict[Event, int] = {}
    depths: dict[Event, int] = {}
    for part in components([*roots, *model.events.values()], lambda event: event.children):
        members = set(part)
        _check_cycle(part, members, log)
        # A loop is written out once for each way into it.
        outside = [child for event in part for child in event.children if child not in members]
        size = len(part) + sum(sizes[child] for child in outside)
        depth = 1 + max((depths[child] for child in outside), default=0)
        if depth > MAX_DEPTH + 1:
            message = f"This chain of events is more than {MAX_DEPTH} deep."
            log.stop("limit", part[0].place, message, "List the events one after another in one `then`.")
        check_size(size, part[0].place, log)
        for event in part:
            sizes[event], depths[event] = size, depth
    total = len(tried) - len(roots)
    for event in roots:
        total += sizes[event]
        check_size(total, event.place, log)


def check_menus(model: Model, log: Log) -> None:
    """The nested menu of a top-level option is written out for each state, and that of a thing's for each room."""
    if not model.menus:
        return
    of_things = tuple(option for thing in model.things.values() for option in thing.options)
    rooms = sum(state.room is not None for state in model.states.values())
    for options, copies in ((model.options, len(model.states)), (of_things, rooms)):
        menus = [option for option in chain(options) if option.options]
        if len(menus) * copies > MAX_EVENTS:
            message = f"Counted once in each state that offers them, there are more than {MAX_EVENTS:,} nested menus."
            log.stop("limit", menus[0].place, message, "Put these options in a state, and `call` it.")


def _check_cycle(part: list[Event], members: set[Event], log: Log) -> None:
    for event in part:
        if any(child in members for child in _followed(event)):
            named = event if event.name is not None else next(other for other in part if other.name is not None)
            message = f"The event {code(named.name or '')} leads back into itself, and has more to do afterwards."
            help = "Make the repeat the last event of its `then` or `else`, with no `to`, `call` or `return` after it."
            log.add("event-cycle", named.place, message, help)
            return


def _followed(event: Event) -> Iterator[Event]:
    """The children after which the event still has something to do."""
    for draw, events, jump in (on_hit(event), on_miss(event)):
        if events or jump:
            yield from draw
        yield from events if jump else events[:-1]
