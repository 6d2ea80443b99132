"""Describing each `once` and each nested menu, so that a save can find it again in an edited story."""

import zlib
from collections.abc import Callable, Iterator

from storyrunner.compiler.slot_layout import Layout
from storyrunner.core.program import MENU, OnceMark, Slot
from storyrunner.core.text import Text, sketch, stored_sketch
from storyrunner.model.story import Event, Model, Option, actions_of
from storyrunner.support.words import shorten


def lay_out_marks(layout: Layout) -> tuple[dict[Event, int], dict[Event, OnceMark]]:
    """The slot that says whether each `once` is spent, and the mark of each option that has options."""
    slots, menus = {}, {}
    for owner, roots in _owners(layout.model):
        pending = [
            (event, "")
            for event in reversed(roots)
            if event.once or event.then or event.otherwise or event.one_of or event.options
        ]
        while pending:
            event, within = pending.pop()
            if event.name is not None and (within or owner != ("event", event.name)):
                continue
            label = _label(event, stored_sketch)
            if event.options:
                menus[event] = _mark(MENU, owner, event, label, within)
            if event.once:
                slots[event] = layout.add_slot(Slot("once", _label(event, sketch), False))
                mark = _mark(slots[event], owner, event, label, within)
                layout.program.marks.append(mark if event.name is None else mark._replace(label="", within="itself"))
            pending += ((child, f"in {label}") for child in reversed(event.children))
    return slots, menus


def _mark(slot: int, owner: tuple[str, str], event: Event, label: str, within: str) -> OnceMark:
    return OnceMark(slot, owner, event.id, label, _digest(stored_sketch(event.text)), _shape(event), within)


def _owners(model: Model) -> Iterator[tuple[tuple[str, str], tuple[Event, ...]]]:
    yield ("story", ""), (*model.every_turn, *model.options, *model.mends.values())
    for id, state in model.states.items():
        yield ("state", id), state.events + state.own_options
    for id, event in model.events.items():
        yield ("event", id), (event,)
    for id, thing in model.things.items():
        yield ("thing", id), actions_of(thing)


def _label(event: Event, words: Callable[[Text], str]) -> str:
    if isinstance(event, Option):
        return shorten(words(event.label) or event.exit or next(iter(event.commands), ""), 200)
    return shorten(event.name or words(event.text), 200)


def _shape(event: Event) -> str:
    effects = sorted(f"{e.kind} {e.name} {e.formula.written if e.formula else e.destination}" for e in event.effects)
    condition = event.condition.written if event.condition else ""
    parts = (event.to, event.call, event.returns, event.chance, condition, len(event.children), *effects)
    return ("o" if isinstance(event, Option) else "e") + _digest("\n".join(map(str, parts)))


def _digest(text: str) -> str:
    return f"{zlib.crc32(text.encode('utf-8', 'replace')):08x}" if text else ""
