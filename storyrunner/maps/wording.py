"""Chances, effects and things in the few words that fit on a map."""

import re
from collections.abc import Iterable
from fractions import Fraction

from storyrunner.core.text import Text, sketch
from storyrunner.maps.diagram import Line
from storyrunner.model.flow import is_certain
from storyrunner.model.story import HERE, PLAYER, Effect, Event, Formula, Model, Option, ThingDef
from storyrunner.support.words import plural, series, shorten

_WORDINGS = re.compile(r"\{(?:sequence|cycle|shuffle|random): ([^|]{0,1000}?) \| (?:[^{}]|\{[^{}]*+\})*+\}")
"""A list of wordings, and the first of them."""
_LOOSE_QUOTE = re.compile(r'["“”](?![^{]*\})')


def chance(exact: Fraction) -> str:
    """A percentage if that is exact, and otherwise a fraction."""
    if (exact * 10**6).denominator > 1:
        return str(exact)
    return f"{float(exact * 100):.4f}".rstrip("0").rstrip(".") + "%"


def rounded_chance(figure: float) -> str:
    """A computed chance, rounded, but never to 0% or 100% unless it is that."""
    if figure <= 0 or figure >= 1:
        return "0%" if figure <= 0 else "100%"
    if not 0.001 <= figure <= 0.999:
        return "under 0.1%" if figure < 0.5 else "over 99.9%"
    return f"{figure * 100:.1f}".removesuffix(".0") + "%"


def opening(text: Text) -> str:
    """Enough of a text to know it by."""
    whole = " ".join(_LOOSE_QUOTE.sub("", _WORDINGS.sub(r"\1", sketch(text))[:1000]).split())
    start = shorten(whole, 28)
    if start != whole:
        start = start.rpartition(" ")[0].rstrip(",;:.") or start[:-1]
        if start.count("{") > start.count("}"):
            # Half an insert would read as another one.
            start = whole[: whole.find("}", len(start)) + 1] or start
        start += "…" * (start != whole)
    return f"“{start}”"


def option_head(model: Model, option: Option) -> list[Line]:
    label = sketch(option.label)
    if option.exit and label not in ("", option.exit):
        label = f"{option.exit}: {label}"
    guards = ["once"] if option.once else []
    if option.visible:
        guards.append(f"visible if {written(option.visible)}")
    if option.condition:
        guards.append(f"if {written(option.condition)}" + ", else locked" * (option.locked is not None))
    elif option.locked is not None:
        guards.append("always locked")
    lines = [Line(label or option.caption, "option")]
    if guards:
        lines.append(Line(", ".join(guards), "condition"))
    if option.ask:
        asked = model.variables.get(option.ask)
        bounds = f", {asked.low} to {asked.high}" if asked and asked.type == "number" else ""
        lines.append(Line(f"ask for {option.ask}{bounds}", "effect"))
    return lines


def event_head(event: Event, named: bool = True) -> str:
    name = event.name if named else None
    parts = [
        "once" if event.once and not isinstance(event, Option) else "",
        "" if event.chance is None else chance(event.chance),
        name,
        f"({event.type})" if event.type and name else event.type,
    ]
    return " ".join(filter(None, parts))


def guards(event: Event, named: bool = True) -> str:
    condition = event.condition and f"if {written(event.condition)}"
    return ", ".join(filter(None, (condition, event_head(event, named))))


def miss_label(event: Event) -> Line:
    if event.chance is not None and (isinstance(event, Option) or not (event.condition or event.once)):
        return Line(f"else {chance(1 - event.chance)}", "event")
    if event.condition and event.chance is None and not event.once:
        return Line(f"unless {written(event.condition)}", "condition")
    return Line(f"else, after {guards(event) or 'an event'}", "event")


def shares(draw: tuple[Event, ...]) -> list[tuple[Event, str]]:
    """The events of a `one_of`, with their shares. Those are known only if all of them can always fire."""
    if not all(map(is_certain, draw)):
        return [(drawn, f"draw (weight {drawn.weight})") for drawn in draw]
    total = sum(drawn.weight for drawn in draw)
    return [(drawn, f"{chance(Fraction(drawn.weight, total))} draw") for drawn in draw]


def darkness(dark: Formula) -> str:
    return "dark" if written(dark) == "true" else f"dark if {written(dark)}"


def written(formula: Formula) -> str:
    return formula.written.strip()


def effects(model: Model, all_effects: Iterable[Effect]) -> str:
    return ", ".join(_effect(model, effect) for effect in all_effects)


def _effect(model: Model, effect: Effect) -> str:
    if effect.kind == "move":
        return _move(model, effect)
    if not effect.formula:
        return f'{effect.name} = "{sketch(effect.text)}"'
    value = written(effect.formula)
    if effect.kind == "set":
        verb = {"true": "set", "false": "clear"}.get(value)
        return f"{verb} {effect.name}" if verb else f"{effect.name} = {value}"
    size = value.removeprefix("-") if value.startswith("-") else value.removeprefix("+")
    is_simple = size.replace("_", "").isalnum()
    if effect.kind == "fair":
        way = f"{size}% of the way to its {'min' if value.startswith('-') else 'max'}"
        return f"{effect.name} {way}" if is_simple and size[0].isdigit() else f"{effect.name} fairly by ({value})%"
    if not is_simple:
        return f"{effect.name} +({value})"
    return f"{effect.name} {'−' if value.startswith('-') else '+'}{size}"


def _move(model: Model, effect: Effect) -> str:
    name = thing_name(model, effect.name)
    if effect.destination is None:
        return f"remove {name}"
    if effect.destination == PLAYER:
        return f"give {name}"
    if effect.destination == HERE:
        return f"move {name} here"
    room = model.states.get(effect.destination)
    return f"move {name} to {room.heading if room else thing_name(model, effect.destination)}"


def formulas(model: Model) -> list[str]:
    return [f"{name} = {written(each.formula)}" for name, each in model.formulas.items()]


def carry(model: Model) -> list[str]:
    return [] if model.carry is None else [f"can carry {plural(model.carry, 'thing')}"]


def state_name(model: Model, id: str) -> str:
    return model.states[id].heading if id in model.states else id


def thing_name(model: Model, id: str) -> str:
    return model.things[id].name if id in model.things else id


def traits(model: Model, thing: ThingDef) -> str:
    """What about a thing bears on the way through the story."""
    found = []
    if thing.key is not None:
        found.append(f"locked, needs {thing_name(model, thing.key)}")
    elif thing.closed:
        found.append("closed")
    if thing.light:
        found.append("light" if written(thing.light) == "true" else f"light if {written(thing.light)}")
    if thing.wanders:
        rooms = [state_name(model, id) for id in thing.wanders.among]
        found.append(
            f"wanders {chance(thing.wanders.chance or Fraction(thing.wanders.chance is None))}: {series(rooms)}"
        )
    return "; ".join(found)
