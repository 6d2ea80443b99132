"""What to say of the key or the name under the pointer."""

import re
from collections.abc import Iterator

from storyrunner.core.expression import show
from storyrunner.core.text import sketch
from storyrunner.editor.cursor import spot_at
from storyrunner.editor.grammar import FileKind, keys_at
from storyrunner.editor.index import Symbol
from storyrunner.model.story import Model, Variable
from storyrunner.support.words import series, shorten

_KEY = re.compile(r"""([\w.<-]+)["']? *:""")
_LINES, _WIDTH = 3, 240


def key_meaning(text: str, offset: int, kind: FileKind) -> tuple[str, int, int] | None:
    """With the span of the key."""
    spot = spot_at(text, offset)
    key = _KEY.match(text, spot.start) if spot and spot.role != "value" else None
    if spot and key and offset <= key.end(1) and (meaning := keys_at(kind, spot.path).get(key[1])):
        return f"{key[1]}: {meaning}", *key.span(1)
    return None


def description(model: Model, symbol: Symbol) -> str:
    return "\n\n".join(filter(None, _paragraphs(model, symbol)))


def _paragraphs(model: Model, symbol: Symbol) -> Iterator[str]:
    kind, name = symbol
    if kind == "state":
        state = model.states[name]
        noun = f"ending ({state.ending})" if state.ending else "room" if state.room else "state"
        yield f"{noun} {name}" + f": {state.title}" * bool(state.title) + f", in {state.chapter}" * bool(state.chapter)
        yield from _first_lines(sketch(state.text))
    elif kind == "event":
        event = model.events[name]
        facts = [f"if {event.condition.written}"] if event.condition else []
        facts += [f"chance {float(event.chance * 100):.3g}%"] if event.chance is not None else []
        yield ", ".join([f"event {name}", *facts, *["once"] * event.once])
        yield from _first_lines(sketch(event.text))
    elif kind == "thing":
        thing = model.things[name]
        noun = "character" if thing.is_character else "container" if thing.is_container else "item"
        yield f"{noun} {name}" + f": {thing.name}" * (thing.name != name)
        yield from _first_lines(sketch(thing.description))
    elif name in model.formulas:
        yield f"formula {name}: {shorten(model.formulas[name].formula.written, _WIDTH)}"
    else:
        yield _bounds(model.variables[name])


def _first_lines(text: str) -> list[str]:
    return [shorten(line, _WIDTH) for line in text.split("\n\n", _LINES)[:_LINES]]


def _bounds(variable: Variable) -> str:
    start = f'"{shorten(variable.start)}"' if isinstance(variable.start, str) else show(variable.start)
    facts = [f"starts as {start}"]
    if variable.type == "number":
        sides = zip(("min", "max"), (variable.low, variable.high), variable.open_sides, strict=True)
        facts += (f"has no {side}" if is_open else f"has {side} {bound}" for side, bound, is_open in sides)
    return f"{variable.type} {variable.name}: {series(facts)}"
