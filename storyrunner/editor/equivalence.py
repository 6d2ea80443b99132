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
    # Nor does the order of effects matter, but for their dice.
    if symbol.kind in ("thing", "variable") and not moves_dice(before, symbol, name):
        after.rolls_as.setdefault((symbol.kind == "thing", name), symbol.name)
    with collector_paused():
        programs = program_of(old), program_of(new)
        return _unlike(*programs, (symbol.name, name)) or _lost_mark(*programs)


def moves_dice(model: Model, symbol: Symbol, name: str) -> bool:
    """Whether the new name would put two rolls in the other order."""
    if symbol.kind != "variable" or (False, symbol.name) in model.rolls_as:
        return False
    rolled = {name for name, formula in model.formulas.items() if "dice" in formula.restricted}

    def rolls(effect: Effect) -> bool:
        parts = effect.formula.expr.walk() if effect.formula else ()
        return any(part.op == "dice" or (part.op == "name" and part.value in rolled) for part in parts)

    low, high = sorted((symbol.name, name))
    holders: list[StateDef | Event] = [*model.states.values(), *chain(every_event(model))]
    for holder in holders:
        ranks = {effect.name: model.rank(effect) for effect in holder.effects if rolls(effect)}
        if ranks.pop(symbol.name, None) and any(low <= rank <= high for rank in ranks.values()):
            return True
    return False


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
