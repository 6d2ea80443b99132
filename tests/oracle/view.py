"""What is true in one situation: the terms of expressions, reach, sight and darkness."""

from tests.oracle.expressions import evaluate
from tests.oracle.situation import NOWHERE, PLAYER


class View:
    def __init__(self, story, situation):
        self.story = story
        self.now = situation

    def holds(self, condition):
        return evaluate(condition, self.lookup)

    def lookup(self, term):
        now = self.now
        match term:
            case ("name", name):
                return now.values[name]
            case ("says", name, words):
                typed = name in self.story.asked
                return now.values[name].casefold() == words.casefold() if typed else now.values[name] == words
            case ("visited", state):
                return now.visits[state] > 0
            case ("visits", state):
                return now.visits[state]
            case ("at", state):
                return now.state == state
            case ("at", thing, place):
                return now.places[thing] == self.place(place) != NOWHERE
            case ("has", thing):
                return self.has(thing)
            case ("opened", container):
                return container not in now.closed
            case ("dark",):
                return self.dark()
            case ("won",):
                return now.ending == "win"
            case ("ended",):
                return now.ending is not None
        raise ValueError(f"not a term: {term}")

    def place(self, written):
        if written == "player":
            return PLAYER
        if written == "here":
            written = self.now.room
        if written is None:
            return NOWHERE
        is_room = written in self.story.states and self.story.states[written].is_room
        return ("room" if is_room else "thing", written)

    def container_of(self, thing):
        place = self.now.places[thing]
        return place[1] if place[0] == "thing" and self.story.things[place[1]].is_container else None

    def has(self, thing):
        container = self.container_of(thing)
        return self.now.places[thing if container is None else container] == PLAYER

    def within_reach(self, thing):
        container = self.container_of(thing)
        if container is not None:
            return container not in self.now.closed and self.within_reach(container)
        return self.now.places[thing] in (PLAYER, ("room", self.now.room))

    def dark(self):
        if self.now.room is None or not self.holds(self.story.states[self.now.room].dark):
            return False
        things = self.story.things.items()
        return not any(self.within_reach(id) and self.holds(thing.light) for id, thing in things)

    def in_sight(self):
        dark = self.dark()
        return [id for id in self.story.things if self.within_reach(id) and (self.has(id) or not dark)]

    def is_open(self, option):
        return self.is_listed(option) and not option.always_locked and self.holds(option.condition)

    def is_listed(self, option):
        return option.path not in self.now.spent and self.holds(option.visible)

    def is_shown_locked(self, option):
        return option.locked and self.is_listed(option) and not self.is_open(option)
