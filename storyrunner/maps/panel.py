"""All that a writer wrote for a state, a thing, a named event or the story itself, as rows for the HTML map's panel."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from storyrunner.core.expression import show
from storyrunner.core.printing import spelled
from storyrunner.core.text import Media, Prose, Text, Varying, When, literal, sketch
from storyrunner.maps import wording
from storyrunner.model.flow import Call, Go, Outcome, Return, on_entry, on_hit, on_miss
from storyrunner.model.story import DEATH, Effect, Event, Model, Option, StateDef, ThingDef


class Row(NamedTuple):
    text: str
    style: str
    """That of a Line, or `prose`."""
    depth: int = 0
    lead: str = ""
    """The map's own words before the text, which a search passes over."""
    target: int | None = None
    """The number of what the text links to."""


Subject = StateDef | ThingDef | Event
Sections = dict[str, Iterable[Row]]
_NOT_CONVERTED = "Left out by the import"
_ARROWS = {Go: "→", Call: "on its return →", Return: "instead →"}


class Panel:
    """A thing or a named event is written out once and linked to, so the rows grow only with the story."""

    def __init__(self, model: Model, number_of: Callable[[Subject], int | None]) -> None:
        self.model = model
        self.number_of = number_of
        self.unconverted: dict[str | None, list[Row]] = {}
        for what, _, state in model.unconverted:
            self.unconverted.setdefault(state, []).append(Row(what, "warning"))
        # Aliases can bring one long paragraph here a great many times.
        self._words: dict[int, str] = {}

    def of(self, subject: Subject) -> Sections:
        if isinstance(subject, StateDef):
            return self._state(subject)
        return self._thing(subject) if isinstance(subject, ThingDef) else {"Event": self._event(subject, 0)}

    def story(self) -> Sections:
        model = self.model
        return {
            _NOT_CONVERTED: self.unconverted.get(None, ()),
            "Author": _notes("", model.author),
            "Description": _notes("", model.description),
            "Facts": [
                *_notes("id:", model.id),
                *_notes("health is called", model.health_name),
                *_notes("", "no undo" * (not model.allows_undo)),
                *_notes("", "no hints" * (not model.allows_hint)),
            ],
            "Intro": self._text(model.intro),
            "Status": self._text(model.status or ()),
            "Formulas": (Row(formula, "condition") for formula in wording.formulas(model)),
            "Promises": (Row(wording.written(formula), "condition", 0, kind) for kind, formula in model.promises),
            "Verbs": (Row(f"{verb}: {', '.join(words)}", "note") for verb, words in model.verbs.items()),
            "At the start": (Row(f"{name} = {show(each.start)}", "effect") for name, each in model.variables.items()),
        }

    def anywhere(self) -> Sections:
        model = self.model
        return {
            _NOT_CONVERTED: self.unconverted.get(None, ()),
            "After each move": self._events(model.every_turn),
            "To mend an older save": self._events(model.mends.values()),
            "Options": self._options(model.options),
            "Pages": self._pages(),
            "Carried at the start": self._things(model.inventory),
            "Limit": [Row(limit, "condition") for limit in wording.carry(model)],
            "When health runs out": self._link(DEATH if model.has_health else None, "→"),
        }

    def _pages(self) -> Iterator[Row]:
        for id, page in self.model.pages.items():
            yield Row(f"{page.title} ({id})" if page.title else id, "option")
            yield from self._text(page.text, 1)

    def _state(self, state: StateDef) -> Sections:
        room = state.room
        sections: Sections = {_NOT_CONVERTED: self.unconverted.get(state.id, ()), "Text": self._text(state.text)}
        if room:
            dark = [Row(wording.darkness(room.dark), "condition")] if room.dark else []
            sections["In the dark"] = [*dark, *self._text(room.dark_text)]
        if state.effects or state.entry_events:
            sections["On entering"] = [*self._effects(state.effects, 0), *self._outcome(on_entry(state), 0)]
        sections["Rank"] = _notes("", f"rank {state.rank}" * bool(state.rank))
        sections["Options"] = self._options(state.options)
        sections["With no other way on" if state.options else "Then"] = self._link(state.to, "→")
        if room:
            sections["Exits"] = self._options(room.exits)
            sections["Here at the start"] = self._things(room.things)
            sections["Article"] = _notes("", room.article)
        return sections

    def _thing(self, thing: ThingDef) -> Sections:
        facts = wording.traits(self.model, thing), "fixed" * (thing.fixed == ()), "cannot be dropped" * thing.keep
        return {
            "Text": [
                *self._text(thing.description),
                *self._text(thing.read, 0, "read:"),
                *self._text(thing.fixed or (), 0, "take:"),
            ],
            "Facts": [
                *(Row(fact, "condition") for fact in facts if fact),
                *_notes("also called", ", ".join(thing.aliases)),
                *_notes("article:", thing.article),
            ],
            "Talk": self._event(thing.talk, 0, "talk") if thing.talk else (),
            "Options": self._options(thing.options),
            "Holds at the start": self._things(thing.holds or ()),
        }

    def _things(self, ids: Iterable[str]) -> Iterator[Row]:
        for thing in filter(None, map(self.model.things.get, ids)):
            yield Row(thing.name, "thing", 0, "◆" if thing.is_character else "◇", self.number_of(thing))

    def _options(self, options: Iterable[Option], depth: int = 0) -> Iterator[Row]:
        inner = depth + 1
        for option in options:
            head, *terms = wording.option_head(self.model, option)
            yield Row(head.text, head.style, depth, "»" if option.options else "•" * bool(depth))
            if literal(option.label) is None and not all(isinstance(each, Prose) for each in option.label):
                yield from self._text(option.label, inner, "label:")
            if option.commands:
                yield Row(", ".join(option.commands), "note", inner, "type:")
            for term in terms:
                yield Row(term.text, term.style, inner)
            if option.locked:
                yield from self._text(option.locked, inner, "locked:")
            if option.chance is not None or option.type:
                yield Row(wording.event_head(option), "event", inner)
            yield from self._body(option, inner)
            if option.options:
                yield from self._options(option.options, inner)
                yield from self._link(option.to, "after these →", inner)

    def _events(self, events: Iterable[Event], depth: int = 0, lead: str = "") -> Iterator[Row]:
        for event in events:
            if event.name is None:
                yield from self._event(event, depth, lead)
            else:
                yield Row(event.name, "event", depth, lead or "event", self.number_of(event))

    def _event(self, event: Event, depth: int, lead: str = "") -> Iterator[Row]:
        yield Row(f"{lead} {wording.guards(event, named=False)}".strip() or "always", "event", depth)
        yield from self._body(event, depth + 1)

    def _body(self, event: Event, depth: int) -> Iterator[Row]:
        if event.effects or event.text:
            yield from self._effects(event.effects, depth)
            yield from self._text(event.text, depth)
        yield from self._outcome(on_hit(event), depth, "then")
        if event.otherwise:
            yield from self._outcome(on_miss(event), depth, "else")

    def _outcome(self, outcome: Outcome, depth: int, lead: str = "") -> Iterator[Row]:
        draw, events, jump = outcome
        for drawn, share in wording.shares(draw) if draw else ():
            yield from self._event(drawn, depth, share)
        yield from self._events(events, depth, lead)
        if isinstance(jump, Call):
            yield from self._link(jump.state, "calls", depth)
        elif isinstance(jump, Return):
            yield Row("return", "call", depth)
        if jump:
            yield from self._link(jump.to, _ARROWS[type(jump)], depth)

    def _link(self, id: str | None, lead: str, depth: int = 0) -> list[Row]:
        if id is None:
            return []
        if state := self.model.states.get(id):
            return [Row(state.heading, "option", depth, lead, self.number_of(state))]
        return [Row(f"{id} (missing)", "error", depth, lead)]

    def _effects(self, effects: tuple[Effect, ...], depth: int) -> list[Row]:
        for effect in effects:
            if effect.kind == "move" and effect.name in self.model.things:
                # A map of one chapter has the things that it brings in.
                self.number_of(self.model.things[effect.name])
        return [Row(wording.effects(self.model, effects), "effect", depth)] if effects else []

    def _text(self, text: Text, depth: int = 0, lead: str = "") -> Iterator[Row]:
        for paragraph in text:
            if isinstance(paragraph, Media):
                yield Row(paragraph.file, "note", depth, f"{lead} {paragraph.kind}:".lstrip())
                yield from self._text(paragraph.alt, depth + 1, "alt:")
                continue
            if not isinstance(paragraph, When | Varying):
                if id(paragraph) not in self._words:
                    self._words[id(paragraph)] = sketch((paragraph,))
                yield Row(self._words[id(paragraph)], "prose", depth, lead)
                continue
            if isinstance(paragraph, When):
                branches = [(f"if {spelled(paragraph.condition)}", paragraph.text)]
                branches += [("otherwise", paragraph.otherwise)] * bool(paragraph.otherwise)
            else:
                branches = [("or" if number else "either", each) for number, each in enumerate(paragraph.texts)]
            for when, branch in branches:
                yield Row(when, "condition", depth, lead)
                yield from self._text(branch, depth + 1)


def _notes(lead: str, words: str | None) -> list[Row]:
    return [Row(words, "note", 0, lead)] if words else []
