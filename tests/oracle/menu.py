"""Which moves are open in a waiting situation, and what to type for each."""

from typing import NamedTuple

from tests.oracle.situation import PLAYER, Situation
from tests.oracle.story import Event
from tests.oracle.view import View

DIRECTIONS = [
    "southwest",
    "northwest",
    "southeast",
    "northeast",
    "north",
    "south",
    "east",
    "west",
    "up",
    "down",
]
ARTICLES = ("the", "a", "an")
# The format lists no built-in synonyms. These are the ones that any parser has.
SYNONYMS = {"get": "take", "pick up": "take", "talk to": "talk", "x": "examine", "shut": "close"}
ANY_DIRECTION = ("any", "direction")
ANYTHING_ELSE = ("anything", "else")


class Choice(NamedTuple):
    line: str
    after: Situation  # with the work of a take, open, drop, put or close done
    option: Event | None = None
    talk: Event | None = None
    tidying: bool = False  # a built-in drop, put or close


class Menus:
    def __init__(self, story):
        self.story = story
        self.meanings = {}

    def choices(self, now):
        story, view = self.story, View(self.story, now)
        state = story.states[now.state]
        in_sight = view.in_sight() if state.is_room and not now.menu else []
        exits = {} if now.menu else state.exits
        options = [
            *(now.menu or state).options,
            *(o for id in in_sight for o in story.things[id].options),
            *story.options,
        ]

        choices = []
        taken = set()
        for option in filter(view.is_open, options):
            free = [command for command in option.commands if self.meaning(command) not in taken]
            if free or not option.commands:
                choices.append(Choice(option.label or free[0], now, option))
            taken.update(map(self.meaning, option.commands))
        for option in filter(view.is_shown_locked, options):
            taken.update(map(self.meaning, option.commands))

        built_in = [Choice(f"go {word}", now, way) for word, way in exits.items() if view.is_open(way)]
        built_in += self._handling(view, in_sight)
        if story.adventure:
            built_in += [c for c in self._tidying(now, in_sight) if not View(story, c.after).dark()]
        choices += [choice for choice in built_in if self.meaning(choice.line) not in taken]

        taken.update(self.meaning(choice.line) for choice in built_in)
        taken.update(self.meaning(f"go {word}") for word in exits)
        return [self._typeable(choice, taken, in_sight) for choice in choices]

    def _handling(self, view, in_sight):
        now = view.now
        has_a_hand_free = len(now.inventory) < self.story.carry
        for id in in_sight:
            thing = self.story.things[id]
            if thing.is_item and not thing.fixed and now.places[id] != PLAYER and has_a_hand_free:
                yield Choice(f"take {thing.name}", _moved(now, id, PLAYER))
            if id in now.closed and (thing.key is None or view.has(thing.key)):
                yield Choice(f"open {thing.name}", now._replace(closed=now.closed - {id}))
            if thing.talk is not None:
                yield Choice(f"talk to {thing.name}", now, talk=thing.talk)

    def _tidying(self, now, in_sight):
        things = self.story.things
        boxes = [id for id in in_sight if things[id].is_container and id not in now.closed]
        for box in boxes:
            yield Choice(f"close {things[box].name}", now._replace(closed=now.closed | {box}), tidying=True)
        for id in in_sight:
            item = things[id]
            if now.places[id] != PLAYER or item.keep:
                continue
            yield Choice(f"drop {item.name}", _moved(now, id, ("room", now.room)), tidying=True)
            for box in [] if item.is_container else boxes:
                line = f"put {item.name} in {things[box].name}"
                yield Choice(line, _moved(now, id, ("thing", box)), tidying=True)

    def _typeable(self, choice, taken, in_sight):
        """Swap a reserved command for a line that it would match."""
        meaning = self.meaning(choice.line)
        if meaning not in (ANY_DIRECTION, ANYTHING_ELSE):
            return choice
        lines = [f"go {direction}" for direction in DIRECTIONS]
        if meaning == ANYTHING_ELSE:
            names = [self.story.things[id].name for id in (*in_sight, *self.story.things)]
            handling = [f"{verb} {name}" for name in names for verb in ("take", "open")]
            lines = handling if ANY_DIRECTION in taken else lines
        return choice._replace(line=next(line for line in lines if self.meaning(line) not in taken))

    def meaning(self, command):
        """A value that is equal for two ways of typing one command."""
        if command not in self.meanings:
            self.meanings[command] = self._parse(command)
        return self.meanings[command]

    def _parse(self, command):
        story = self.story
        words = [word for word in command.lower().split() if word not in ARTICLES]
        own = {synonym: verb for verb, synonyms in story.verbs.items() for synonym in synonyms}
        for synonyms in (own, SYNONYMS):
            for length in (2, 1):
                if verb := synonyms.get(" ".join(words[:length])):
                    words[:length] = verb.split()
                    break
        exits = {word.lower() for state in story.states.values() for word in state.exits}
        if " ".join(words) in {*DIRECTIONS, *exits}:
            words.insert(0, "go")
        nouns = {
            tuple(name.lower().split()): ("thing", id)
            for id, thing in story.things.items()
            for name in (id, thing.name, *thing.aliases)
        }
        meaning, rest = words[:1], words[1:]
        while rest:
            length = next((n for n in range(len(rest), 1, -1) if tuple(rest[:n]) in nouns), 1)
            meaning.append(nouns.get(tuple(rest[:length]), "in" if rest[0] == "on" else rest[0]))
            rest = rest[length:]
        return tuple(meaning)


def _moved(now, thing, place):
    return now._replace(places=now.places.but({thing: place}))
