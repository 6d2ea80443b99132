"""What the new story has no place for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

from storyrunner.analysis.cfg.inlining import Inliner
from storyrunner.checks.rules import lost_save
from storyrunner.core.expression import Value
from storyrunner.core.program import OnceMark, Thing
from storyrunner.core.steps import State
from storyrunner.findings.finding import Finding
from storyrunner.model.story import Model, chain
from storyrunner.runtime.carrying import fit
from storyrunner.runtime.once_matching import match_marks
from storyrunner.updates import likeness
from storyrunner.updates.correspondence import Correspondence
from storyrunner.updates.likeness import renames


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
        self._states = renames(gone, fresh, likeness.of_states())
        # What stands in the place of a state is worth suggesting, though it may be another one.
        spare = {state.number: state for state in {*fresh}.difference(self._states.values())}
        in_place = {was: spare[was.number] for was in gone if was.number in spare}
        self._guesses = ({gone[0]: fresh[0]} if len(gone) == len(fresh) == 1 else in_place) | self._states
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
        for source, number in renames(self._dropped, fresh, likeness.of_variables(old, new, homes)).items():
            if (name := news[number].name) not in self._mended:
                finding = lost_save.renamed(
                    olds[source].kind, olds[source].name, name, self._model.variables[name].place
                )
                yield LostValue(source, number, news[number].start, Loss(finding))

    @cached_property
    def _things(self) -> dict[Thing, tuple[Thing, Loss]]:
        """Those that look renamed."""
        matching, old, new = self._matching, self._matching.old, self._matching.new
        gone = [thing for thing in old.world.things if thing.id not in matching.carrier.things]
        fresh = [thing for thing in new.world.things if thing.where not in matching.things]
        return {
            was: (now, Loss(lost_save.renamed("thing", was.id, now.id, self._model.things[now.id].place)))
            for was, now in renames(gone, fresh, likeness.of_things(matching)).items()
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
        for was, now in renames(gone, fresh, likeness.of_events(olds, news)).items():
            owners.append(
                (was, now, Loss(lost_save.renamed("event", was[1], now[1], self._model.events[now[1]].place)))
            )
        for was, now, loss in owners:
            for source, number in match_marks([mark._replace(owner=now) for mark in olds[was]], news[now]).items():
                yield LostValue(source, number, False, loss)


def _by_owner(marks: Iterable[OnceMark]) -> dict[tuple[str, str], list[OnceMark]]:
    owned = defaultdict(list)
    for mark in marks:
        owned[mark.owner].append(mark)
    return owned
