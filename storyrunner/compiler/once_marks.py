"""Describing each `once` and each nested menu, so that a save can find it again in an edited story."""

import zlib
from collections.abc import Callable, Iterator
from functools import partial

from storyrunner.compiler.former_names import Spelling
from storyrunner.compiler.slot_layout import Layout
from storyrunner.core.program import MENU, OnceMark, Slot
from storyrunner.core.text import Text, sketch, stored_sketch
from storyrunner.model.story import Event, Model, Option, actions_of
from storyrunner.support.words import shorten

_PRESENT = Spelling()


def lay_out_marks(layout: Layout) -> tuple[dict[Event, int], dict[Event, OnceMark]]:
    """The slot that says whether each `once` is spent, and the mark of each option that has options."""
    slots, menus, former = {}, {}, layout.former
    present, renamed = set[str](), dict[str, str]()
    for owner, roots in _owners(layout.model):
        pending: list[tuple[Event, Event | None]] = [
            (event, None)
            for event in reversed(roots)
            if event.once or event.then or event.otherwise or event.one_of or event.options
        ]
        while pending:
            event, around = pending.pop()
            if event.name is not None and (around or owner != ("event", event.name)):
                continue
            pending += ((child, event) for child in reversed(event.children))
            if not event.options and not event.once:
                continue
            traits = _traits(event, around, _PRESENT)
            present.update(traits)
            for earlier in former.each(partial(_traits, event, around)) if former.was else ():
                renamed.update(zip(earlier, traits, strict=True))
            if event.options:
                menus[event] = OnceMark(MENU, owner, event.id, *traits)
            if event.once:
                slots[event] = layout.add_slot(Slot("once", _label(event, sketch), False))
                mark = OnceMark(slots[event], owner, event.id, *traits)
                layout.program.marks.append(mark if event.name is None else mark._replace(label="", within="itself"))
    former.keys.update((old, new) for old, new in renamed.items() if old not in present)
    return slots, menus


def _traits(event: Event, around: Event | None, spelling: Spelling) -> tuple[str, str, str, str]:
    """Its label, prose, shape and within."""

    def words(text: Text) -> str:
        return stored_sketch(text, partial(spelling.name, "variable"))

    def label(event: Event) -> str:
        return _label(event, words, spelling)

    return label(event), _digest(words(event.text)), _shape(event, spelling), f"in {label(around)}" if around else ""


def _owners(model: Model) -> Iterator[tuple[tuple[str, str], tuple[Event, ...]]]:
    yield ("story", ""), (*model.every_turn, *model.options, *model.mends.values())
    for id, state in model.states.items():
        yield ("state", id), state.events + state.own_options
    for id, event in model.events.items():
        yield ("event", id), (event,)
    for id, thing in model.things.items():
        yield ("thing", id), actions_of(thing)


def _label(event: Event, words: Callable[[Text], str], spelling: Spelling = _PRESENT) -> str:
    if isinstance(event, Option):
        return shorten(words(event.label) or event.exit or next(iter(event.commands), ""), 200)
    return shorten(spelling.name("event", event.name) or words(event.text), 200)


def _shape(event: Event, spelling: Spelling) -> str:
    name, formula = spelling.name, spelling.formula
    effects = sorted(
        f"{e.kind} {name('thing' if e.kind == 'move' else 'variable', e.name)} "
        f"{formula(e.formula) if e.formula else name('place', e.destination)}"
        for e in event.effects
    )
    links, condition = (
        (name("state", event.to), name("state", event.call)),
        event.condition and formula(event.condition),
    )
    parts = (*links, event.returns, event.chance, condition or "", len(event.children), *effects)
    return ("o" if isinstance(event, Option) else "e") + _digest("\n".join(map(str, parts)))


def _digest(text: str) -> str:
    return f"{zlib.crc32(text.encode('utf-8', 'replace')):08x}" if text else ""
