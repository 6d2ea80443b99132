"""Every part of a story and all its words, in the order in which a reader comes to them. The story has no errors."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heappop, heappush
from typing import NamedTuple

from storyrunner.core.expression import Expr
from storyrunner.core.steps import path_to
from storyrunner.core.text import Formatted, Text, is_fixed, literal, parts
from storyrunner.model.story import (
    Event,
    Model,
    NamedFormula,
    Option,
    PageDef,
    StateDef,
    ThingDef,
    Variable,
)
from storyrunner.support.words import nfc

Subject = Model | StateDef | ThingDef | PageDef | Event | Variable | NamedFormula


class Part(NamedTuple):
    key: str
    """What it stands under, such as `states` or `then`. The top level is two parts: `opening` and `throughout`."""
    path: str
    """The start of the ids of its texts, as in the core."""
    subject: Subject
    around: Part | None = None
    id: str = ""

    @property
    def section(self) -> Part:
        return self.around.section if self.around else self

    @property
    def is_mention(self) -> bool:
        """It is a use of a named event, whose words stand in a section of their own."""
        return self.around is not None and isinstance(self.subject, Event) and self.subject.name is not None


class Wording(NamedTuple):
    key: str
    """The rest of its id."""
    words: Text | str | list[str]
    """A list has the ways to type one thing."""


class Manuscript:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.sources: dict[str, list[Part]] = {}
        """For each state, event and thing, by its path, the parts that lead to it."""
        self._sections = {
            part.path: part
            for key in ("states", "events", "things", "mends")
            for id, subject in getattr(model, key).items()
            if (part := Part(key, path_to(key, id), subject, None, id))
        }
        self._within: dict[str, list[Part]] = {}
        opening, throughout = Part("opening", "story", model), Part("throughout", "story", model)
        self.sections = [opening, *self._in_order(throughout)]
        """The parts that stand in no other."""
        self.sections += (Part("pages", path_to("pages", id), page, None, id) for id, page in model.pages.items())
        self.values = _shown_values(model, list(self.parts()))
        """The fixed words of each text variable and formula that is shown."""
        for name in self.values:
            key, subject = ("vars", model.variables) if name in model.variables else ("formulas", model.formulas)
            self.sections.append(Part(key, path_to(key, name), subject[name], None, name))

    def parts(self) -> Iterator[Part]:
        for section in self.sections:
            yield from self.within(section)

    def within(self, section: Part) -> list[Part]:
        """The section, and all that is written in it."""
        if section.key == "opening":
            return [section]
        if section.path not in self._within:
            found, pending = self._within.setdefault(section.path, []), [section]
            while pending:
                found.append(part := pending.pop())
                pending += reversed(inner_parts(part))
        return self._within[section.path]

    def chapters(self) -> Iterator[tuple[str | None, Part]]:
        """Each section with its chapter. A named event or a thing belongs to the state that it follows."""
        chapter = None
        for section in self.sections:
            if isinstance(section.subject, StateDef):
                chapter = section.subject.chapter
            elif section.key not in ("events", "things") or section.path not in self.sources:
                chapter = None
            yield chapter, section

    def _in_order(self, throughout: Part) -> list[Part]:
        """The writer's order of states, but each after one that leads to it, and those of a chapter together."""
        states = [part for part in self._sections.values() if part.key == "states"]
        positions = {part.path: position for position, part in enumerate(states)}
        start = path_to("states", self.model.start)
        met, reached = {start}, [positions[start]]

        def with_what_it_uses(section: Part) -> list[Part]:
            run, pending = [], [section]
            while pending:
                run.append(pending.pop())
                used = []
                for part in self.within(run[-1]):
                    for path in _leads_to(part):
                        self.sources.setdefault(path, []).append(part)
                        if path in met:
                            continue
                        met.add(path)
                        if path in positions:
                            heappush(reached, positions[path])
                        else:
                            used.append(self._sections[path])
                pending += reversed(used)
            return run

        chapters: dict[str | None, list[Part]] = {}
        shared, chapter, unmet = list[Part](), None, (part for part in states if part.path not in met)
        # Death, and what only the top level leads to, come after the rest.
        while state := states[heappop(reached)] if reached else next(unmet, None):
            assert isinstance(state.subject, StateDef)
            met.add(state.path)
            chapter = state.subject.chapter or chapter
            chapters.setdefault(chapter, []).extend(with_what_it_uses(state))
            if not reached and not shared:
                shared = with_what_it_uses(throughout)
        for section in self._sections.values():
            if section.path not in met:
                met.add(section.path)
                shared += with_what_it_uses(section)
        return [*(section for sections in chapters.values() for section in sections), *shared]


def _leads_to(part: Part) -> Iterator[str]:
    """The paths of the states, named events and things."""
    subject = part.subject
    things: tuple[str, ...] = ()
    if part.is_mention:
        yield path_to("events", part.id)
    elif isinstance(subject, StateDef | Event):
        if isinstance(subject, Event) and subject.call is not None:
            yield path_to("states", subject.call)
        if subject.to is not None:
            yield path_to("states", subject.to)
        if isinstance(subject, StateDef) and subject.room:
            things = subject.room.things
        if subject.effects:
            things += tuple(effect.name for effect in subject.effects if effect.kind == "move" and effect.destination)
    elif isinstance(subject, ThingDef):
        things = subject.holds or ()
    elif isinstance(subject, Model):
        things = subject.inventory
    for id in things:
        yield path_to("things", id)


def inner_parts(part: Part) -> list[Part]:
    """The events and options that are written directly in it."""
    subject = part.subject
    lists: dict[str, tuple[Event, ...]] = {}
    if isinstance(subject, Event):
        if not subject.children or part.is_mention:
            return []
        lists = {"one_of": subject.one_of, "then": subject.then, "options": subject.options, "else": subject.otherwise}
    elif isinstance(subject, StateDef):
        exits = subject.room.exits if subject.room else ()
        lists = {"events": subject.entry_events, "options": subject.options, "exits": exits}
    elif isinstance(subject, ThingDef):
        lists = {"talk": (subject.talk,) if subject.talk else (), "options": subject.options}
    elif isinstance(subject, Model) and part.key == "throughout":
        lists = {"options": subject.options, "every_turn": subject.every_turn}
    return [
        Part(key, f"{part.path}/{key}/{position}", event, part, event.name or "")
        for key, events in lists.items()
        for position, event in enumerate(events, 1)
    ]


def wordings(part: Part) -> list[Wording]:
    """The words that stand in the part itself."""
    found: dict[str, Text | str | list[str] | None] = {}
    match subject := part.subject:
        case Option():
            found = {"exit": subject.exit, "label": subject.label, "command": [*subject.commands]}
            found |= {"reason": subject.locked, "text": subject.text, "type": subject.type}
        case Event() if not part.is_mention:
            found = {"text": subject.text, "type": subject.type}
        case StateDef() if subject.written:
            # The id stands in for the title where a room is described, and in the list of endings.
            found = {"title": subject.heading if subject.room or subject.ending else subject.title}
            found["text"] = subject.text
            if subject.room:
                found |= {"article": subject.room.article, "dark_text": subject.room.dark_text}
        case ThingDef():
            found = {"name": subject.name, "article": subject.article, "aliases": [*subject.aliases]}
            found |= {"description": subject.description, "read": subject.read, "fixed": subject.fixed}
        case PageDef():
            found = {"title": subject.title or part.id, "text": subject.text}
        case Model() if part.key == "opening":
            found = {"title": subject.title, "author": subject.author}
            found |= {"description": subject.description, "intro": subject.intro}
        case Model():
            found = {"health_name": subject.health_name, "status": subject.status}
    if isinstance(subject, StateDef | Event) and subject.effects and not part.is_mention:
        found |= {path_to("set", each.name): each.text for each in subject.effects if literal(each.text) is None}
    return [Wording(key, words) for key, words in found.items() if words]


def _shown_values(model: Model, everything: list[Part]) -> dict[str, list[str]]:
    values: dict[str, dict[str, None]] = {}
    if "text" not in {each.type for each in model.variables.values()} | {each.type for each in model.formulas.values()}:
        return {}

    def show(expr: Expr, formula: str | None = None) -> None:
        if expr.op == "if":
            show(expr.args[1], formula)
            show(expr.args[2], formula)
        elif expr.op == "const" and formula:
            values[formula][expr.value] = None
        elif expr.op == "name" and expr.value not in values:
            if (variable := model.variables.get(expr.value)) and variable.type == "text":
                values[expr.value] = {str(variable.start): None}
            elif not variable and model.formulas[expr.value].type == "text":
                values[expr.value] = {}
                show(model.formulas[expr.value].formula.expr, expr.value)

    for text in (words for part in everything for _, words in wordings(part) if isinstance(words, tuple)):
        for piece in () if is_fixed(text) else parts(text):
            if isinstance(piece, Expr | Formatted):
                show(piece if isinstance(piece, Expr) else piece.value)
    for holder in (part.subject for part in everything if isinstance(part.subject, StateDef | Event)):
        for effect in holder.effects:
            if effect.kind == "set" and effect.name in values and (words := literal(effect.text)):
                values[effect.name][nfc(words)] = None
    return {name: shown for name, found in values.items() if (shown := [each for each in found if each.strip()])}
