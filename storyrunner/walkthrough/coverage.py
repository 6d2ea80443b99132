"""The parts of a story that no walkthrough reaches."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from storyrunner.core.program import Program
from storyrunner.core.steps import Offer, Site, State
from storyrunner.core.text import sketch
from storyrunner.model.story import Event, Model, Option, chain, every_event
from storyrunner.support.places import Place
from storyrunner.support.words import code, shorten

Reached = State | Site | Offer


class Part(NamedTuple):
    name: str
    """An id, a label, or the start of an event's text."""
    words: str
    """What to call it in a sentence."""
    state: str | None
    place: Place

    def to_json(self) -> dict[str, Any]:
        place = self.place
        where = {"file": place.source.name, "line": place.line, "column": place.column}
        return {"name": self.name, "state": self.state, **where}


class Tally(NamedTuple):
    total: int
    missed: list[Part]

    def to_json(self) -> dict[str, Any]:
        return {"total": self.total, "missed": [part.to_json() for part in self.missed]}


def coverage(model: Model, program: Program, reached: Collection[Reached]) -> dict[str, Tally]:
    """States entered, options picked, events fired and endings reached."""
    states = [(state, Part(state.id, code(state.id), state.id, state.place)) for state in program.states]
    kinds: dict[str, list[tuple[Reached | None, Part]]] = {
        "states": [(state, part) for state, part in states if state.written],
        "options": list(_options(model, program)),
        "events": list(_events(model, program)),
        "endings": [(state, part) for state, part in states if state.ending],
    }
    return {
        kind: Tally(len(parts), sorted((part for key, part in parts if key not in reached), key=_reading_order))
        for kind, parts in kinds.items()
    }


def _options(model: Model, program: Program) -> Iterator[tuple[Offer, Part]]:
    captions = {option.place: option.caption for option in chain(every_event(model)) if isinstance(option, Option)}
    for offer in program.written:
        # A `locked` with no `if` is never meant to be picked.
        if offer.place and not offer.is_sign:
            yield offer, _quoted(captions[offer.place], offer.state, offer.place)


def _events(model: Model, program: Program) -> Iterator[tuple[Site | None, Part]]:
    written = {event.place: event for event in chain(every_event(model))}
    for site in program.sites:
        yield site, _event_part(written[site.place], site.state)
    # An event that nothing uses is not compiled.
    compiled = {site.place for site in program.sites}
    yield from ((None, _event_part(event, None)) for event in model.events.values() if event.place not in compiled)


def _event_part(event: Event, state: str | None) -> Part:
    if event.name is not None:
        return Part(event.name, code(event.name), state, event.place)
    if text := sketch(event.text):
        return _quoted(shorten(text), state, event.place)
    words = "the one with no text" if event.to is None else f"to {code(event.to)}"
    return Part("", _within(words, state), state, event.place)


def _quoted(name: str, state: str | None, place: Place) -> Part:
    return Part(name, _within(f'"{shorten(name)}"', state), state, place)


def _within(words: str, state: str | None) -> str:
    return words if state is None else f"{words} in {code(state)}"


def _reading_order(part: Part) -> tuple[str, int]:
    return part.place.source.name, part.place.start
