"""Which of a story's new names look like names that it has lost."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import cache
from typing import TypeVar

from storyrunner.analysis.cfg.inlining import Inliner
from storyrunner.core.expression import Expr
from storyrunner.core.program import HERE, OnceMark, Program, Thing
from storyrunner.core.steps import Offer, State, Wait
from storyrunner.core.text import sketch
from storyrunner.parser.grammar import plain_words
from storyrunner.support.words import closest
from storyrunner.updates.correspondence import Correspondence

Part = TypeVar("Part")
Owner = tuple[str, str]
Uses = dict[int, set[Hashable]]
Likeness = Callable[[Part, Part], float]

_ALIKE = 0.5
_MOST_PAIRS = 20_000
"""Where hundreds of names have changed, each is compared only with those that are written near its place."""


def renames(gone: list[Part], fresh: list[Part], likeness: Likeness[Part]) -> dict[Part, Part]:
    """The likeliest pairs first."""
    reach = max(_MOST_PAIRS // (len(gone) or 1), 1)
    middles = ((was, at * len(fresh) // len(gone)) for at, was in enumerate(gone))
    near = ((was, now) for was, middle in middles for now in fresh[max(middle - reach, 0) : middle + reach])
    pairs = [(score, was, now) for was, now in near if (score := likeness(was, now)) >= _ALIKE]
    found: dict[Part, Part] = {}
    taken = set()
    for _, was, now in sorted(pairs, key=lambda pair: -pair[0]):
        if was not in found and now not in taken:
            found[was] = now
            taken.add(now)
    return found


def of_states() -> Likeness[State]:
    labels = cache(lambda state: {*map(_label, state.stop.offers)} if isinstance(state.stop, Wait) else set())

    def likeness(was: State, now: State) -> float:
        is_worded_alike = bool(was.digest and was.digest == now.digest) or bool(was.title and was.title == now.title)
        return is_worded_alike + _overlap(labels(was), labels(now)) + _ALIKE * _is_near(was.id, now.id)

    return likeness


def of_events(olds: dict[Owner, list[OnceMark]], news: dict[Owner, list[OnceMark]]) -> Likeness[Owner]:
    def likeness(was: Owner, now: Owner) -> float:
        before, after = ({(mark.prose, mark.shape) for mark in marks} for marks in (olds[was], news[now]))
        return _overlap(before, after) + _ALIKE * _is_near(was[1], now[1])

    return likeness


def of_variables(old: Inliner, new: Inliner, homes: dict[str, str]) -> Likeness[int]:
    """By their slots. `homes` has the new id of each old state."""
    (old_states, old_ways), (new_states, new_ways) = _uses(old, homes), _uses(new, {})

    def likeness(was: int, now: int) -> float:
        before, after = old.program.slots[was], new.program.slots[now]
        if before.kind != after.kind:
            return 0
        score = _overlap(old_states[was], new_states[now]) + _ALIKE * _is_near(before.name, after.name)
        if before.kind == "flag":
            return score
        # Neither is enough alone, since many numbers start at 0, or go up by 1.
        is_declared_alike = (before.start, before.low, before.high) == (after.start, after.low, after.high)
        return score + 0.4 * _overlap(old_ways[was], new_ways[now]) + 0.2 * is_declared_alike

    return likeness


def _uses(inliner: Inliner, homes: dict[str, str]) -> tuple[Uses, Uses]:
    """For each slot, the states in which it is read or written, and the constants that it meets, with the operators."""
    variables = inliner.expressions.vars
    states: Uses = defaultdict(set)
    ways: Uses = defaultdict(set)

    @cache
    def read(expr: Expr) -> set[int]:
        for part in expr.walk():
            if [arg.op for arg in part.args] == ["slot", "const"]:
                ways[variables[part.args[0].value].slot].add((part.op, part.args[1].value))
        return {variables[part.value].slot for part in expr.walk() if part.op == "slot"}

    for (_, context), number in inliner.numbers.items():
        node, id = inliner.nodes[number], inliner.program.states[context[HERE] or 0].id
        asked = ((offer.ask, "ask") for offer in node.offers if offer.ask)
        written = ((variables[var].slot, None if read(expr) else expr.value) for var, expr in node.writes)
        for slot, way in (*asked, *written):
            states[slot].add((homes.get(id, id), "written"))
            ways[slot].update([way] * (way is not None))
        for slot in (slot for test in node.conditions for slot in read(test)):
            states[slot].add((homes.get(id, id), "read"))
    return states, ways


def of_things(matching: Correspondence) -> Likeness[Thing]:
    old, new = matching.old, matching.new
    traits = cache(_traits)

    def likeness(was: Thing, now: Thing) -> float:
        if (was.is_character, was.fixed is None) != (now.is_character, now.fixed is None):
            return 0
        is_in_its_place = matching.place(now, int(old.slots[was.where].start)) == new.slots[now.where].start
        is_described_alike = bool(was.description) and sketch(was.description) == sketch(now.description)
        shared = {kind for kind, _ in traits(was, old) & traits(now, new)}
        is_named_alike = was.name == now.name or _is_near(was.id, now.id)
        return is_named_alike + is_described_alike + (is_in_its_place + len(shared)) * _ALIKE / 2

    return likeness


def _traits(thing: Thing, program: Program) -> set[tuple[str, Hashable]]:
    """Its own name is left out of each, since that may have been replaced everywhere."""
    own = {*plain_words(f"{thing.id.replace('_', ' ')} {thing.name}")}

    def words(text: str) -> Hashable:
        return tuple(word for word in plain_words(text) if word not in own)

    def is_about_it(offer: Offer) -> bool:
        return offer.thing == thing.number or any((p.op, p.value) == ("slot", thing.where) for p in offer.open.walk())

    held = (other for other in program.world.things if thing.inside == program.slots[other.where].start != 0)
    return {
        ("description", words(sketch(thing.description))),
        *(("text", words(sketch(text))) for text in (thing.read, thing.fixed) if text),
        *(("alias", alias) for alias in thing.aliases),
        *(("holds", other.id) for other in held),
        *(("option", words(_label(offer))) for offer in program.written if is_about_it(offer)),
    }


def _label(offer: Offer) -> str:
    return sketch(offer.label) or offer.exit or offer.typed


def _is_near(old: str, new: str) -> bool:
    """A slip of the other, or the other with words added. `key1` and `key2` are two things."""
    old_words, new_words = set(old.split("_")), set(new.split("_"))
    is_slip = closest(old, [new]) is not None and old.rstrip("0123456789") != new.rstrip("0123456789")
    return is_slip or old_words < new_words or new_words < old_words


def _overlap(some: set[Part], others: set[Part]) -> float:
    return len(some & others) / len(some | others) if some else 0
