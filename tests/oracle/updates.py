"""What an update does to saves, decided by making every save, carrying it over as docs/saves.md says, and playing on.

It cannot tell a reworded `once` from a new one, so each `once` and each nested menu must have an `id` of its own.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from tests.oracle.explore import closure
from tests.oracle.interpreter import Interpreter
from tests.oracle.situation import FAULT, NEVER_WAITS, NOWHERE, PLAYER, Frozen, Situation, TooBig
from tests.oracle.story import as_text, listed

ENDING, WIN = "ending", "win"


@dataclass
class UpdateVerdict:
    saves: int = 0
    refused: bool = False
    drops_a_value: bool = False
    hopeless: bool = False
    """A save could reach an ending or a win, and no longer can."""
    troubles: set = field(default_factory=set)
    """Those that a save can now meet, and no new game can: (rule, state), FAULT or NEVER_WAITS."""
    may_fault: bool = False
    """A save can meet a fault or a loop. One of those is not told from another here."""


class Futures:
    """Every situation that can follow these, with all that can be met from each."""

    def __init__(self, interpreter, firsts, limit):
        self.moves, sources, queue = {}, defaultdict(set), list(firsts)
        for now in queue:
            if isinstance(now, Situation) and now not in self.moves:
                self.moves[now] = interpreter.moves(now)
                for result in (result for move in self.moves[now] for result in move.results):
                    sources[result.outcome].add(now)
                    queue.append(result.outcome)
            if len(self.moves) > limit:
                raise TooBig
        ended = {now for now in self.moves if now.ending}
        stuck = {now for now in self.moves if not now.ending and not self.moves[now]}
        sights = defaultdict(set, {FAULT: {FAULT}, NEVER_WAITS: {NEVER_WAITS}, ENDING: ended})
        sights[WIN] = {now for now in ended if now.ending == "win"}
        has_ending = any(state.ending for state in interpreter.story.states.values())
        trapped = self.moves.keys() - closure([*ended, *stuck, FAULT, NEVER_WAITS], sources) if has_ending else ()
        for rule, situations in (("dead-end", stuck), ("trap", trapped)):
            for now in situations:
                sights[rule, now.state].add(now)
        self.ahead = defaultdict(set)
        for sight, situations in sights.items():
            for now in closure(situations, sources):
                self.ahead[now].add(sight)


def _heirs(*sections):
    """Each id and former id, with the id that it has now."""
    parts = {id: part if isinstance(part, dict) else {} for section in sections for id, part in (section or {}).items()}
    return {old: id for id, part in parts.items() for old in listed(part.get("was"))} | {id: id for id in parts}


def _events(story):
    """Every event and option."""
    pending = [*story.named.values(), *story.every_turn, *story.options, *story.mends.values()]
    for state in story.states.values():
        pending += (*state.events, *state.options, *state.exits.values())
    for thing in story.things.values():
        pending += (*thing.options, *filter(None, [thing.talk]))
    return [*_within(pending, lambda event: (*event.one_of, *event.then, *event.otherwise, *event.options))]


def _within(events, inside):
    for event in events:
        if not isinstance(event, str):
            yield event
            yield from _within(inside(event), inside)


class Update:
    def __init__(self, old_data, new_data):
        self.old, self.new = Interpreter(old_data, 1000), Interpreter(new_data, 1000)
        old, new, data = self.old.story, self.new.story, as_text(new_data)
        self.states = _heirs(dict.fromkeys(new.states), data["states"])
        self.things = _heirs(data.get("items"), data.get("characters"))
        names = _heirs(dict.fromkeys(new.values), data.get("vars"))
        self.sources = {
            now: was for was, now in names.items() if was in old.values and (was == now or now not in old.values)
        }
        had = {_heirs(data.get("mends")).get(id) for id in old.mends}
        self.mends = [mend for id, mend in new.mends.items() if id not in had]
        by_id = {event.id: event.path for event in _events(new) if event.once}
        self.marks = {event.path: by_id.get(event.id) for event in _events(old) if event.once}
        # The old game must remember all that the new one will ask.
        for id in old.states:
            if self.states.get(id) in new.visit_caps:
                old.visit_caps[id] = max(old.visit_caps.get(id, 0), new.visit_caps[self.states[id]])
        for now, was in self.sources.items():
            old.words[was] = old.words.get(was, set()) | new.words.get(now, set())
        self.drops_a_value = False

    def carry(self, save):
        """None if it is refused."""
        new = self.new.story
        if not self.states.keys() >= {save.state, *(place[1] for place in save.remembered)}:
            return None
        state, values, visits = self.states[save.state], dict(new.values), dict.fromkeys(new.visit_caps, 0)
        for name, source in self.sources.items():
            if type(save.values[source]) is type(values[name]):
                values[name] = self.new.clamp(name, save.values[source])
            else:
                self.drops_a_value = True
        for id, count in save.visits.items():
            if (heir := self.states.get(id)) in visits:
                visits[heir] = min(visits[heir] + count, new.visit_caps[heir])
        places, closed = dict(new.places), {id for id, thing in new.things.items() if thing.closed}
        for id in filter(self.things.get, self.old.story.things):
            heir = self.things[id]
            places[heir] = self._place(new.things[heir], save.places[id]) or places[heir]
            if new.things[heir].is_container and self.old.story.things[id].is_container:
                closed = closed - {heir} | ({heir} if id in save.closed else set())
        room = state if new.states[state].is_room else self._room(save.room)
        stack = tuple(
            (how, self.states[id], *(self._menu(self.states[id], each) for each in menu))
            for how, id, *menu in save.remembered
        )
        spent = frozenset(filter(None, map(self.marks.get, save.spent)))
        parts = Frozen(values), Frozen(visits), spent, stack, room, Frozen(places), frozenset(closed)
        return Situation(state, None, *parts, self._menu(state, save.menu))

    def _room(self, id):
        return self.states[id] if id in self.states and self.new.story.states[self.states[id]].is_room else None

    def _place(self, thing, place):
        holder = self.new.story.things.get(self.things.get(place[-1])) if place[0] == "thing" else None
        if place == NOWHERE or (place == PLAYER and thing.is_item):
            return place
        if place[0] == "room" and self._room(place[1]):
            return "room", self._room(place[1])
        if holder and thing.is_item and (not holder.is_item or (holder.is_container and not thing.is_container)):
            return "thing", self.things[place[1]]
        self.drops_a_value = True
        return None

    def _menu(self, id, option):
        new = self.new.story
        state = new.states[id]
        of_things = (each for thing in new.things.values() for each in thing.options if state.is_room)
        offered = _within([*state.options, *state.exits.values(), *of_things, *new.options], lambda each: each.options)
        return next(
            (each for each in offered if option and each.id == option.id and each.options and not state.ending), None
        )

    def drops_a_name(self, new_data):
        old, events = self.old.story, _heirs(as_text(new_data).get("events"))
        known = [
            (old.values, {*self.sources.values()}),
            (old.things, self.things),
            (old.states, self.states),
            (old.named, events),
        ]
        return any(id not in kept for ids, kept in known for id in ids)


def judge_update(old_data, new_data, limit=600):
    """None if either story has more than `limit` situations."""
    try:
        update = Update(old_data, new_data)
        before = Futures(update.old, update.old.start().outcomes, limit)
        carried = {save: update.carry(save) for save in before.moves}
        loads = {save: update.new.load(now, update.mends) if now else {FAULT} for save, now in carried.items()}
        openings = update.new.start().outcomes
        after = Futures(update.new, [*openings, *(now for outcomes in loads.values() for now in outcomes)], 2 * limit)
    except TooBig:
        return None
    verdict = UpdateVerdict(len(loads), drops_a_value=update.drops_a_value or update.drops_a_name(new_data))
    usual = {sight for now in openings for sight in after.ahead[now]}
    for save, outcomes in loads.items():
        could = {
            (sight[0], update.states.get(sight[1])) if type(sight) is tuple else sight for sight in before.ahead[save]
        }
        for now in outcomes:
            if not isinstance(now, Situation):
                verdict.refused = True
                continue
            can = after.ahead[now]
            verdict.hopeless |= bool(could & {ENDING, WIN} - can)
            verdict.troubles |= can - could - usual - {ENDING, WIN}
            verdict.may_fault |= bool(can & {FAULT, NEVER_WAITS})
    return verdict
