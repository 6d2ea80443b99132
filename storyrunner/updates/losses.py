"""What the new story has no place for, and which of its new names look like old ones."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple, TypeVar

from storyrunner.analysis.cfg.inlining import Inliner
from storyrunner.checks.rules import lost_save
from storyrunner.core.expression import Value
from storyrunner.core.program import HERE, OnceMark, Thing
from storyrunner.core.steps import State, Wait
from storyrunner.core.text import sketch
from storyrunner.findings.finding import Finding
from storyrunner.model.story import Model, chain
from storyrunner.runtime.carrying import fit
from storyrunner.runtime.once_matching import match_marks
from storyrunner.support.words import closest
from storyrunner.updates.correspondence import Correspondence

Part = TypeVar("Part")

_ALIKE = 0.5


@dataclass(eq=False)
class Loss:
    finding: Finding
    values: list["LostValue"] = field(default_factory=list)
    """Any that are lost by it, as against the whole save."""
    rule = lost_save.RULE.id


class LostValue(NamedTuple):
    old: int
    """The old slot."""
    new: int | None
    """The new slot, which must be needed for this to be a loss. A thing is needed for as long as the game goes on."""
    kept: Value | set[int]
    """With this value, or in these places, nothing is lost."""
    loss: Loss

    def is_in(self, values: Sequence[Value]) -> bool:
        return values[self.old] not in (self.kept if isinstance(self.kept, set) else [self.kept])


class Losses:
    """A rename is only ever a guess. It decides what is said to be lost, never what a loaded save is taken to hold."""

    def __init__(self, matching: Correspondence, model: Model) -> None:
        self._matching, self._model = matching, model
        old, new, carrier = matching.old, matching.new, matching.carrier
        self._mended = {
            effect.name for event in chain((*(model.mends[m.id] for m in matching.mends),)) for effect in event.effects
        }
        """What a mend sets, the writer has seen to."""
        gone = [state for state in old.states if state.id not in carrier.states]
        fresh = [state for state in new.states if state.visits not in matching.visits]
        self._states = _renames(gone, fresh, _state_likeness)
        self._guesses = self._states or dict(zip(gone, fresh, strict=True) if len(gone) == len(fresh) == 1 else ())
        self._gone = {state.id: state for state in gone}
        self._dropped = sorted(set(old.variables.values()) - set(matching.variables.values()))
        self._retyped = {at: source for at, source in matching.variables.items() if not self._fits(source, at)}
        self.watched = {*self._dropped, *self._retyped.values(), *(state.visits for state in self._states)}
        """The old slots whose values may turn out to be lost."""
        self.state = cache(self._state)

    def _fits(self, old: int, new: int) -> bool:
        return fit(self._matching.old.slots[old].start, self._matching.new.slots[new]) is not None

    def _state(self, id: str) -> Loss:
        start = self._matching.new.first
        return Loss(lost_save.state_gone(id, self._guesses.get(self._gone[id]), start))

    def values(self, old: Inliner, new: Inliner, places: dict[int, set[int]]) -> list[LostValue]:
        """`places` has where each old thing may be."""
        found = [*self._variables(old, new), *self._of_things(places), *self._marks()]
        found += (LostValue(was.visits, now.visits, 0, self.state(was.id)) for was, now in self._states.items())
        for value in found:
            value.loss.values.append(value)
        return found

    def _variables(self, old: Inliner, new: Inliner) -> Iterator[LostValue]:
        matching = self._matching
        olds, news = matching.old.slots, matching.new.slots
        for number, source in self._retyped.items():
            if (name := news[number].name) not in self._mended:
                finding = lost_save.retyped(
                    name, olds[source].kind, news[number].kind, self._model.variables[name].place
                )
                yield LostValue(source, number, olds[source].start, Loss(finding))
        fresh = [number for number in matching.new.variables.values() if number not in matching.variables]
        if not (fresh and self._dropped):
            return
        homes = {was.id: now.id for was, now in self._guesses.items()}
        homes |= {id: state.id for id, state in matching.carrier.states.items()}
        old_uses, new_uses = _uses(old, homes), _uses(new, homes)

        def likeness(was: int, now: int) -> float:
            if not self._fits(was, now):
                return 0
            return _overlap(old_uses[was], new_uses[now]) + _ALIKE * _is_near(olds[was].name, news[now].name)

        for source, number in _renames(self._dropped, fresh, likeness).items():
            if (name := news[number].name) not in self._mended:
                finding = lost_save.renamed("variable", olds[source].name, name, self._model.variables[name].place)
                yield LostValue(source, number, news[number].start, Loss(finding))

    @cached_property
    def _things(self) -> dict[Thing, tuple[Thing, Loss]]:
        """Those that look renamed."""
        matching, old, new = self._matching, self._matching.old, self._matching.new
        gone = [thing for thing in old.world.things if thing.id not in matching.carrier.things]
        fresh = [thing for thing in new.world.things if thing.where not in matching.things]

        def likeness(was: Thing, now: Thing) -> float:
            if (was.is_character, was.fixed is None) != (now.is_character, now.fixed is None):
                return 0
            before, after = sketch(was.description), sketch(now.description)
            is_in_its_place = matching.place(now, int(old.slots[was.where].start)) == new.slots[now.where].start
            is_named_alike = was.name == now.name or _is_near(was.id, now.id)
            return is_named_alike + bool(before and before == after) + _ALIKE * (is_in_its_place and before == after)

        return {
            was: (now, Loss(lost_save.renamed("thing", was.id, now.id, self._model.things[now.id].place)))
            for was, now in _renames(gone, fresh, likeness).items()
        }

    def _of_things(self, places: dict[int, set[int]]) -> Iterator[LostValue]:
        matching, old, new = self._matching, self._matching.old, self._matching.new
        for was, (now, loss) in self._things.items():
            if now.id not in self._mended:
                kept = {at for at in places[was.where] if matching.place(now, at) in (None, new.slots[now.where].start)}
                yield LostValue(was.where, None, kept, loss)
                if was.opened is not None and now.opened is not None:
                    yield LostValue(was.opened, None, new.slots[now.opened].start, loss)
        for now in (thing for thing in new.world.things if thing.id not in self._mended):
            for was in matching.things.get(now.where, ()):
                # One that was still at its start has lost nothing by going to its new start.
                moved = places[was.where] - {old.slots[was.where].start}
                for at in sorted(at for at in moved if matching.place(now, at) is None):
                    yield LostValue(was.where, None, places[was.where] - {at}, self._displaced(now, at))

    def _displaced(self, thing: Thing, at: int) -> Loss:
        place = self._matching.old.world.places.get(at)
        if isinstance(place, State) and place.id in self._gone:
            return self.state(place.id)
        if isinstance(place, Thing) and place in self._things:
            return self._things[place][1]
        return Loss(lost_save.displaced(thing.id, place.id if place else None, self._model.things[thing.id].place))

    def _marks(self) -> Iterator[LostValue]:
        """Those of owners that look renamed."""
        matching = self._matching
        olds = _by_owner(map(matching.carrier.mark, matching.old.marks))
        news = _by_owner(mark for mark in matching.new.marks if mark.slot not in matching.marks)
        owners = [(("state", was.id), ("state", now.id), self.state(was.id)) for was, now in self._states.items()]
        owners += ((("thing", was.id), ("thing", now.id), loss) for was, (now, loss) in self._things.items())
        gone = [owner for owner in olds if owner[0] == "event" and owner[1] not in self._model.events]
        fresh = [owner for owner in news if owner[0] == "event" and owner not in olds]

        def likeness(was: tuple[str, str], now: tuple[str, str]) -> float:
            before, after = ({(mark.prose, mark.shape) for mark in marks} for marks in (olds[was], news[now]))
            return _overlap(before, after) + _ALIKE * _is_near(was[1], now[1])

        for was, now in _renames(gone, fresh, likeness).items():
            owners.append(
                (was, now, Loss(lost_save.renamed("event", was[1], now[1], self._model.events[now[1]].place)))
            )
        for was, now, loss in owners:
            for source, number in match_marks([mark._replace(owner=now) for mark in olds[was]], news[now]).items():
                yield LostValue(source, number, False, loss)


def _renames(gone: list[Part], fresh: list[Part], likeness: Callable[[Part, Part], float]) -> dict[Part, Part]:
    """The likeliest pairs first."""
    pairs = [(score, was, now) for was in gone for now in fresh if (score := likeness(was, now)) >= _ALIKE]
    found: dict[Part, Part] = {}
    taken = set()
    for _, was, now in sorted(pairs, key=lambda pair: -pair[0]):
        if was not in found and now not in taken:
            found[was] = now
            taken.add(now)
    return found


def _state_likeness(was: State, now: State) -> float:
    is_worded_alike = bool(was.digest and was.digest == now.digest) or bool(was.title and was.title == now.title)
    return is_worded_alike + _overlap(_labels(was), _labels(now)) + _ALIKE * _is_near(was.id, now.id)


def _labels(state: State) -> set[str]:
    return (
        {sketch(offer.label) or offer.typed for offer in state.stop.offers} if isinstance(state.stop, Wait) else set()
    )


def _is_near(old: str, new: str) -> bool:
    """A slip of the other, or the other with words added. `key1` and `key2` are two things."""
    old_words, new_words = set(old.split("_")), set(new.split("_"))
    is_slip = closest(old, [new]) is not None and old.rstrip("0123456789") != new.rstrip("0123456789")
    return is_slip or old_words < new_words or new_words < old_words


def _overlap(some: set[Part], others: set[Part]) -> float:
    return len(some & others) / len(some | others) if some else 0


def _uses(inliner: Inliner, homes: dict[str, str]) -> dict[int, set[tuple[str, bool]]]:
    """For each slot, the states in which it is read and those in which it is written, by their new ids."""
    variables, uses = inliner.expressions.vars, defaultdict(set)
    reads = cache(lambda test: {variables[part.value].slot for part in test.walk() if part.op == "slot"})
    for (_, context), number in inliner.numbers.items():
        node, id = inliner.nodes[number], inliner.program.states[context[HERE] or 0].id
        written = [*(variables[var].slot for var, _ in node.writes), *(offer.ask for offer in node.offers if offer.ask)]
        for is_written, slots in ((True, written), *((False, reads(test)) for test in node.conditions)):
            for slot in slots:
                uses[slot].add((homes.get(id, id), is_written))
    return uses


def _by_owner(marks: Iterable[OnceMark]) -> dict[tuple[str, str], list[OnceMark]]:
    owned = defaultdict(list)
    for mark in marks:
        owned[mark.owner].append(mark)
    return owned
