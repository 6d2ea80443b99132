"""Whether a renamed story is the same story: the same core up to the name, in which old saves find their places."""

from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

from storyrunner.core.expression import Expr
from storyrunner.core.program import Program, Slot
from storyrunner.core.steps import State
from storyrunner.editor.index import Symbol, parts_of
from storyrunner.model.story import Effect, Event, Model, StateDef, chain, every_event
from storyrunner.runtime.carrying import Carrier
from storyrunner.runtime.menu_matching import way_into
from storyrunner.runtime.once_matching import match_marks
from storyrunner.story import Story, model_of, program_of
from storyrunner.support.memory import collector_paused
from storyrunner.support.places import Place
from storyrunner.support.words import code

_FOR_THE_WRITER = frozenset(("place", "path", "written", "caption", "cause"))
_FOR_SAVES = frozenset(("was", "marks", "mark", "renamed_events", "former_keys", "_digest"))
_HOLD_IDS = frozenset(("id", "state", "variables"))


def difference(old: Story, new: Story, symbol: Symbol, name: str) -> str | None:
    """The first one, in words."""

    def renamed(part: Symbol) -> Symbol:
        return part._replace(name=name) if part == symbol else part

    before, after = model_of(old), model_of(new)
    former = {part: {*was, part.name} for part, _, was in parts_of(after)}
    for part, _, was in parts_of(before):
        has_was = part != symbol or part.kind != "variable" or part.name not in before.formulas
        if former.pop(renamed(part), None) != {*was, *[part.name] * has_was, renamed(part).name}:
            return f"old saves would not find {code(part.name)}"
    if former:
        return f"the story would gain {code(min(former).name)}"
    # Listing a flag moves it among the variables, whose order only numbers the slots.
    order = (renamed(Symbol("variable", each)).name for each in before.variables)
    after.variables = {each: after.variables[each] for each in order}
    for holder in _with_effects(after) if symbol.kind in ("thing", "variable") else ():
        holder.effects = tuple(
            effect._replace(name=_SortedAs.old(name, symbol.name)) if _changes(effect, renamed(symbol)) else effect
            for effect in holder.effects
        )
    with collector_paused():
        programs = program_of(old), program_of(new)
        return _unlike(*programs, (symbol.name, name)) or _lost_mark(*programs)


class _SortedAs(str):
    """The compiler puts effects that happen together in the order of their names. This keeps the old order."""

    former: str

    @classmethod
    def old(cls, name: str, former: str) -> str:
        (made := cls(name)).former = former
        return made

    def __lt__(self, other: str) -> bool:
        return self.former < other

    def __gt__(self, other: str) -> bool:
        return self.former > other


def _with_effects(model: Model) -> list[StateDef | Event]:
    return [*model.states.values(), *chain(every_event(model))]


def _changes(effect: Effect, symbol: Symbol) -> bool:
    return symbol == ("thing" if effect.kind == "move" else "variable", effect.name)


def reordered_dice(model: Model, symbol: Symbol, name: str) -> Place | None:
    """Where the new name would put two rolls in the other order. The odds stay the same."""

    def rolls(effect: Effect) -> bool:
        parts = effect.formula.expr.walk() if effect.formula else ()
        named = model.formulas.get
        return any(
            part.op == "dice" or (part.op == "name" and (each := named(part.value)) and "dice" in each.restricted)
            for part in parts
        )

    low, high = sorted((symbol.name, name))
    for holder in _with_effects(model):
        own = next((effect for effect in holder.effects if _changes(effect, symbol) and rolls(effect)), None)
        if own and any(low < effect.name < high and rolls(effect) for effect in holder.effects):
            return own.place
    return None


def _unlike(old: Program, new: Program, names: tuple[str, str]) -> str | None:
    """Goes through both cores in step, whatever fields they have."""
    pending: list[tuple[Any, Any, str, Place]] = [(old, new, "", old.place)]
    seen = set()
    while pending:
        first, second, field, place = pending.pop()
        if first is second or (id(first), id(second)) in seen:
            continue
        olds, news = _parts(first), _parts(second)
        if olds is None or news is None:
            if first == second or (field in _HOLD_IDS and (first, second) == names):
                continue
        elif type(first) is type(second) and len(olds) == len(news):
            seen.add((id(first), id(second)))
            place = getattr(first, "place", None) or place
            pending += ((a, b, name or field, place) for (name, a), (_, b) in zip(olds, news, strict=True))
            continue
        return f"the story would play or read differently, at {place}"
    return None


def _parts(value: Any) -> list[tuple[str, Any]] | None:
    """None for a value that is compared whole."""
    if isinstance(value, State) and value.room:
        return [(name, getattr(value, "heading" if name == "title" else name)) for name in _fields(State)]
    if isinstance(value, Expr) and value.op == "text":
        return [("", value.value)]
    if names := _fields(value.__class__):
        return [(name, getattr(value, name)) for name in names]
    if isinstance(value, dict):
        return [("", part) for pair in value.items() for part in pair]
    return [("", part) for part in value] if isinstance(value, list | tuple) else None


@cache
def _fields(kind: type) -> list[str]:
    names = [field.name for field in fields(kind)] if is_dataclass(kind) else getattr(kind, "_fields", ())
    # A slot's name is for messages, and a thing may have gained its old id as an alias.
    skipped = _FOR_THE_WRITER | _FOR_SAVES | {"name" if kind is Slot else "aliases"}
    return ["op", "args", "value"] if kind is Expr else [name for name in names if name not in skipped]


def _lost_mark(old: Program, new: Program) -> str | None:
    carrier = Carrier(new)
    matched = match_marks([*map(carrier.mark, old.marks)], new.marks)
    for mark in old.marks:
        if matched.get(mark.slot) != mark.slot:
            return f"old saves would forget a spent `once` in {code(mark.owner[1] or 'the top level')}"
    for number, menu in enumerate(new.menus, 1):
        if carrier.menu(menu.wait.state, way_into(old, number)) != number:
            return f"old saves would lose their menu in {code(menu.wait.state.id)}"
    return None
