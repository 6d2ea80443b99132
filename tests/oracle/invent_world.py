"""Invent things, and turn states into rooms."""

from tests.oracle.invent_expressions import quoted

EXIT_WORDS = ["north", "south", "east", "west", "up", "down", "swim"]
# Id -> (another name, an alias).
WORDS = {
    "lamp": ("lantern", "torch"),
    "key": ("latchkey", "opener"),
    "coin": ("ducat", "money"),
    "box": ("casket", "crate"),
    "bag": ("satchel", "sack"),
    "cook": ("chef", "baker"),
    "cat": ("tabby", "mouser"),
}
NO_DARK = ["dark()"]


class World:
    def __init__(self, luck, features, events, rooms):
        self.luck = luck
        self.events = events
        self.expressions = events.expressions
        self.rooms = rooms
        self.adventure = "adventure" in features
        self.darkness = luck.maybe(0.55)
        # What can be dropped can be anywhere, so an adventure has fewer things.
        self.loose = luck.some(["key", "coin"], 1 if self.adventure else 2)
        if self.darkness:
            self.loose = ["lamp", *self.loose][: luck.one(1, 2, 2) if self.adventure else 3]
        self.boxes = luck.some(["box", "bag"], 1 if self.adventure else 2) if luck.maybe(0.65) else []
        self.people = luck.some(["cook", "cat"], luck.one(1, 1, 2)) if luck.maybe(0.6) else []
        self.verbs = {"take": ["nab"], "rub": "burnish"} if luck.maybe(0.4) else {}
        self.things = {id: self._names(id) for id in self.loose + self.boxes + self.people}
        self._offer_terms_and_effects()
        if events.commands:
            events.commands = events.commands + luck.some(self._commands(luck.choice(self.loose)), 3)

    def _names(self, id):
        luck, (name, alias) = self.luck, WORDS[id]
        keys = {
            "name": name,
            "aliases": luck.alone([alias]),
            "article": luck.one("the", "none", "some"),
            "description": "It has seen better days.",
        }
        return {key: value for key, value in keys.items() if luck.maybe(0.35)}

    def _offer_terms_and_effects(self):
        terms, effects = self.expressions.world_terms, self.events.thing_effects
        for id in self.things:
            places = [*self.rooms, "here"]
            if id not in self.people:
                places += ["player", *self.people, *(self.boxes if id in self.loose else [])]
                terms += [f"has({id})"] * 4
                effects += [("give", id, None)] * 3
            terms += [f"at({id}, {quoted(place)})" for place in self.luck.some(places, 3)]
            effects += [("move", id, place) for place in self.luck.some(places, 3)] + [("remove", id, None)]
        terms += [f"opened({box})" for box in self.boxes] * 2 + NO_DARK * 3 * self.darkness

    def _nouns(self, id):
        thing = self.things[id]
        name = thing.get("name", id)
        return [name, f"the {name}", *([WORDS[id][1]] if "aliases" in thing else [])]

    def _commands(self, id):
        """Commands about a thing, each as the ways to write it."""

        def spellings(*verbs, rest=""):
            return tuple(f"{verb} {noun}{rest}" for verb in verbs for noun in self._nouns(id))

        commands = [spellings("rub", *["burnish"] * bool(self.verbs)), spellings("examine")]
        if id in self.people:
            return [*commands, spellings("talk to")]
        commands += [spellings("take", *["nab"] * bool(self.verbs)), spellings("drop"), spellings("read")]
        if id in self.boxes:
            return [*commands, spellings("open"), spellings("close")]
        for box in self.boxes:
            noun = self.luck.choice(self._nouns(box))
            commands.append(spellings("put", rest=f" in {noun}") + spellings("put", rest=f" on {noun}"))
        return commands

    def room(self, sure_exit, ways, onward):
        """A room's own keys. `sure_exit` is the way on: a state id or an option."""
        luck, events = self.luck, self.events
        exits = [sure_exit]
        for _ in range(luck.randint(1, 2)):
            plain = luck.choice(self.rooms if luck.maybe(0.7) else ways.to)
            exits.append(plain if luck.maybe(0.6) else {"to": plain} | events.option(ways, onward, leaves=0))
        words = luck.sample(EXIT_WORDS, len(exits))
        room = {"exits": dict(zip(words, exits, strict=True))}
        if luck.maybe(0.5):
            commands = [(f"go {word}", *[word] * (word != "swim")) for word in words[1:]]
            commands += ["any direction", "anything else"]
            commands += luck.some(self._commands(luck.choice(list(self.things))), 2)
            options = [events.option(ways, onward, leaves=0.3) for _ in range(luck.randint(1, 2))]
            room["options"] = events.menu([events.labelled(option, commands, 0.8) for option in options])
        if self.darkness and luck.maybe(0.5):
            room["dark"] = luck.one(True, self.expressions.condition(without=NO_DARK))
            if luck.maybe(0.5):
                room["dark_text"] = "You can see nothing."
        if luck.maybe(0.1):
            room["article"] = "the"
        return room

    def furnish(self, story, ways):
        """Finish the things, and put them and their places into the story."""
        luck, events = self.luck, self.events
        for id, thing in self.things.items():
            thing |= self._character(ways) if id in self.people else self._item(id)
            if luck.maybe(0.35):
                commands = luck.some(self._commands(id), 2)
                options = [events.option(ways, ways, leaves=0.1) for _ in range(luck.one(1, 1, 2))]
                thing["options"] = events.menu([events.labelled(option, commands, 0.8) for option in options])
        for id in self.things:
            section = "characters" if id in self.people else "items"
            places = [(story["states"][room], section) for room in self.rooms] * 2
            if id not in self.people:
                holders = self.people + (self.boxes * 3 if id in self.loose else [])
                places += [(story, "inventory")] * 2 + [(self.things[holder], "holds") for holder in holders]
            if luck.maybe(0.93):
                holder, key = luck.choice(places)
                holder.setdefault(key, []).append(id)
        for id, thing in self.things.items():
            only_described = thing.keys() == {"description"}
            section = story.setdefault("characters" if id in self.people else "items", {})
            section[id] = thing["description"] if only_described else thing
        if self.adventure or luck.maybe(0.3):
            story["style"] = "adventure" if self.adventure else "choices"
        if self.verbs:
            story["verbs"] = self.verbs

    def _item(self, id):
        luck = self.luck
        item = {}
        if id in self.boxes:
            item["holds"] = []
            if luck.maybe(0.65):
                item["closed"] = luck.truth(True)
            if luck.maybe(0.4):
                item["key"] = luck.choice(self.loose)
        if luck.maybe(0.6 if id in self.boxes else 0.08):
            item["fixed"] = luck.one(True, "It will not budge.")
        if luck.maybe(0.2):
            item["keep"] = luck.truth(True)
        if id == "lamp":
            item["light"] = luck.one(True, self.expressions.condition(without=NO_DARK))
        if luck.maybe(0.1):
            item["read"] = "The letters have worn away."
        if luck.maybe(0.05):
            item["was"] = f"old {id}"
        return item

    def _character(self, ways):
        luck = self.luck
        character = {}
        if ways.call and luck.maybe(0.7):
            character["talk"] = {"call": luck.choice(ways.call)}
        elif luck.maybe(0.8):
            character["talk"] = luck.one("Not now.", self.events.event(ways, depth=1))
        if luck.maybe(0.5):
            among = self.rooms if luck.maybe(0.6) else luck.some(self.rooms, 2)
            character["wanders"] = {"chance": self.events.chance(), "among": luck.alone(list(among))}
        return character
