"""Small, valid, seeded stories that between them use the whole format.

A plot is a row of scenes that leads to a win, with endings and routines to call beside it. In a careful
story each scene has a sure way on, and events only jump forward. In the others anything may lead anywhere.
"""

import json

from tests.oracle.invent_events import IGNORABLE, Events, Ways
from tests.oracle.invent_expressions import MOODS, Expressions, Luck, quoted
from tests.oracle.invent_extras import Extras
from tests.oracle.invent_world import World
from tests.oracle.story import listed

PROFILES = {
    "plain": set(),
    "chance": {"chance", "named", "chains", "numbers"},
    "calls": {"calls"},
    "turns": {"every_turn", "top_options", "commands"},
    "death": {"health", "death", "chance"},
    "dice": {"numbers", "dice", "division"},
    "text": {"text", "dead"},
    "counters": {"counters", "visits"},
    "choices world": {"world", "commands"},
    "adventure": {"world", "adventure"},
    "dialogue world": {"world", "calls"},
    "busy adventure": {"world", "adventure", "commands", "top_options"},
}
# The chance of each feature in a story whose profile does not call for it.
EXTRAS = {
    "chance": 0.5,
    "promises": 0.45,
    "numbers": 0.35,
    "named": 0.25,
    "health": 0.25,
    "calls": 0.2,
    "dice": 0.2,
    "visits": 0.2,
    "every_turn": 0.2,
    "death": 0.4,
    "chains": 0.4,
    "top_options": 0.1,
    "commands": 0.1,
    "counters": 0.1,
    "dead": 0.1,
    "text": 0.05,
}
SCENES = ["gate", "yard", "Ready Room", "mill", "010", "étang", "tower"]
EXTRAS_FROM = 1_000_000
"""Stories from this seed on also have the keys of invent_extras.py."""
ROUTINES = ["chat", "duel", "riddle"]


def profile(seed):
    return list(PROFILES)[seed % len(PROFILES)]


def generate(seed):
    """The story for this seed, as data that JSON can hold."""
    plot = _Plot(seed)
    story = Extras(plot, plot.story()).add() if seed >= EXTRAS_FROM else plot.story()
    # The round trip leaves no object in two places, which YAML would write as an alias.
    return json.loads(json.dumps(story))


def in_two_files(story):
    """File name -> data, for the same story with `include`. The main file is "story.json"."""
    sections = ("events", "flags", "vars", "items", "characters")
    first, *others = story["states"].items()
    main = {key: value for key, value in story.items() if key not in sections}
    part = {key: value for key, value in story.items() if key in sections}
    return {
        "story.json": main | {"states": dict([first]), "include": "part-*.json"},
        "part-1.json": part | {"states": dict(others)},
    }


class _Plot:
    def __init__(self, seed):
        self.luck = luck = Luck(seed)
        features = PROFILES[profile(seed)]
        world = "world" in features
        self.features = features = features | {
            feature for feature, chance in EXTRAS.items() if luck.maybe(chance * (0.7 if world else 1))
        }
        self.careful = luck.maybe(0.5)
        self.scenes = luck.sample(SCENES, luck.randint(2, 4) if world else luck.randint(3, 7))
        self.routines = luck.some(ROUTINES, 2 if world else 3) if "calls" in features else []
        self.endings = {"home": "win"}
        if luck.maybe(0.75):
            self.endings["ditch"] = "lose"
        if luck.maybe(0.3):
            self.endings["exile"] = luck.one("neutral", True, "win")
        if not self.careful and luck.maybe(0.08):
            self.endings = luck.one({}, {"ditch": "lose"})
        # The win needs a pass, which can be given up: the usual way for a game to become unwinnable.
        self.needs_pass = "ditch" in self.endings and luck.maybe(0.25)
        self.free_endings = ["ditch"] if self.needs_pass else list(self.endings)
        # Left to luck, most stories would never link to these.
        links = [{"call": id} for id in self.routines] + [{"to": id} for id in self.free_endings[-2:]]
        self.links = [(luck.choice(self.scenes), link) for link in links if luck.maybe(0.7)]
        self.expressions = Expressions(luck, features, self.scenes + self.routines)
        self.events = Events(luck, features, self.expressions)
        self.world = None
        if world:
            rooms = [id for id in self.scenes if luck.maybe(0.85)][:3] or self.scenes[-1:]
            self.world = World(luck, features, self.events, rooms)

    def story(self):
        luck, features, events = self.luck, self.features, self.events
        anywhere = Ways(self.free_endings, []) if self.careful else self._ways(self.scenes)
        if "named" in features:
            events.name_events(anywhere)
        states = {id: self._scene(id) for id in self.scenes}
        states |= {id: self._routine(id) for id in self.routines}
        states |= {id: self._ending(kind) for id, kind in self.endings.items()}
        if {"health", "death"} <= features:
            states["death"] = self._death()
        story = {"states": states}
        if luck.maybe(0.15):
            story = {"start": self.scenes[0], "states": dict(luck.sample(list(states.items()), len(states)))}
        if events.named:
            story["events"] = events.named
            if luck.maybe(0.1):
                luck.choice(list(events.named.values()))["was"] = "old event"
        if "every_turn" in features:
            story["every_turn"] = events.events(anywhere, depth=1)
        if "top_options" in features:
            options = [events.option(anywhere, anywhere, leaves=0.3) for _ in range(luck.randint(1, 2))]
            story["options"] = events.menu([events.labelled(option, typed=0.6) for option in options])
        if self.needs_pass:
            scene = states[luck.choice(self.scenes)]
            risk = luck.one({"chance": 25}, {"if": self.expressions.condition()})
            scene["events"] = [risk | {"clear": "pass"}, *listed(scene.get("events"))]
        if self.world:
            self.world.furnish(story, anywhere._replace(call=self.routines))
        if "promises" in features:
            story["promises"] = luck.alone([self._promise(states) for _ in range(luck.randint(1, 3))])
        trimmings = {
            "title": "A Generated Story",
            "author": "The test suite",
            "intro": "It begins.",
            "format": 1,
            "status": f"So far: {{{self.expressions.number()}}}",
            "ignore": luck.alone(luck.some(IGNORABLE, 2)),
        }
        story |= {key: value for key, value in trimmings.items() if luck.maybe(0.1)}
        return self._declarations(story) | story

    def ways_from(self, id):
        return Ways(self.free_endings or self.scenes, [], True) if id in self.routines else self._ways(self.scenes)

    def _ways(self, scenes):
        to = [*scenes * 3, *self.free_endings]
        if self.careful:
            return Ways(to, self.routines)
        # Now and then a routine is entered with nothing remembered, or a scene returns.
        to += self.routines * self.luck.maybe(0.3) + ["death"] * ("health" in self.features)
        return Ways(to, self.routines, may_return=bool(self.routines) and self.luck.maybe(0.12))

    def _entrance(self, onward):
        luck = self.luck
        state = self.events.effects() if luck.maybe(0.25) else {}
        if luck.maybe(0.5):
            state["text"] = self.expressions.text()
        if luck.maybe(0.55 if "chance" in self.features else 0.3):
            state["events"] = self.events.events(onward)
        serial = next(self.events.serial)
        keys = {"title": f"Place {serial}", "chapter": "One", "was": f"old{serial}", "ignore": "unused"}
        return state | {key: value for key, value in keys.items() if luck.maybe(0.05)}

    def _scene(self, id):
        luck, events = self.luck, self.events
        later = self.scenes[self.scenes.index(id) + 1 :]
        ways = self._ways(self.scenes)
        onward = self._ways(later) if self.careful else ways
        following = [*later, *self.endings, self.scenes[0]][0]
        way_on = {"to": following}
        if not later and self.needs_pass:
            way_on["if"] = "pass"
        elif luck.maybe(0.4 if not later else 0 if self.careful else 0.12):
            way_on["if"] = self.expressions.condition()
        links = [link for scene, link in self.links if scene == id]
        state = self._entrance(onward)
        if not self.careful and luck.maybe(0.06):
            back = {"if": self.expressions.condition(rolls=True), "to": luck.choice([id, self.scenes[0]])}
            state["events"] = [*listed(state.get("events")), back]
        if self.routines and luck.maybe(0.15):
            state["call"] = luck.choice(self.routines)
        if self.world and id in self.world.rooms:
            state |= self.world.room(way_on if "if" in way_on else following, ways, onward)
            state["exits"] |= dict(zip(["northwest", "southeast"], links, strict=False))
            if "if" in way_on and self.careful:
                state["exits"]["northeast"] = self.free_endings[-1]
            return state

        if luck.maybe(0.3):
            state["to"] = following if self.careful or luck.maybe(0.6) else luck.choice(ways.to)
            if luck.maybe(0.35):
                return state
        options = [events.option(ways, onward) for _ in range(luck.randint(1, 3))] + links
        if "to" in state:
            # An option that is always open would keep the story from ever falling through.
            options = [luck.one({"once": True}, {"if": self.expressions.condition()}, {}) | o for o in options]
            options[0].pop("to", None)
        if "to" not in state and (self.careful or luck.maybe(0.85)):
            options.insert(luck.randint(0, len(options)), way_on)
            if "if" in way_on and self.careful:
                options.append({"to": self.free_endings[-1]})
            if not self.careful and luck.maybe(0.3):
                options = [luck.one({"once": True}, {"if": self.expressions.condition()}) | o for o in options[:2]]
        # An id that is a number makes a label that cannot be typed.
        bare = way_on == {"to": following} and not following.isdigit() and luck.maybe(0.3)
        options = [following if bare and o is way_on else events.labelled(o) for o in options]
        return state | {"options": events.menu(options)}

    def _routine(self, id):
        luck, events = self.luck, self.events
        deeper = self.routines[self.routines.index(id) + 1 :]
        ways = Ways(deeper or self.free_endings or self.scenes, deeper, may_return=True)
        if not self.careful and luck.maybe(0.4):
            # It may leave with its place still remembered, or call itself.
            ways = Ways(self.scenes + self.routines, luck.one(deeper, self.routines), may_return=True)
        state = self._entrance(ways)
        if luck.maybe(0.3):
            return state | {"return": luck.truth(True)}
        if deeper and luck.maybe(0.2):
            state["call"] = luck.choice(deeper)
        options = [events.option(ways, ways) for _ in range(luck.randint(1, 2))]
        if self.careful or luck.maybe(0.6):
            options.append({"return": True})
        return state | {"options": events.menu([events.labelled(option) for option in options])}

    def _ending(self, kind):
        luck = self.luck
        ways = Ways(list(self.endings) if self.careful else self.scenes, [] if self.careful else self.routines)
        state = self._entrance(ways) if luck.maybe(0.05 if self.careful else 0.3) else {}
        return state | {"ending": kind}

    def _death(self):
        luck, events = self.luck, self.events
        ways = self._ways(self.scenes)
        revival = {"set": {"health": luck.one(1, 2)}, "to": luck.choice(self.scenes)}
        ending = luck.choice(list(self.endings) or self.scenes)
        return luck.one(
            {"ending": luck.one("lose", "lose", "neutral", "win")},
            {"events": {"once": True} | revival, "ending": "lose"},
            {"health": luck.one(1, 3), "to": luck.choice(self.scenes)},
            {"options": [events.labelled(revival), events.labelled({"to": ending})]},
            self._entrance(ways) | {"options": [events.labelled(events.option(ways, ways))]},
        )

    def _promise(self, states):
        luck = self.luck
        # at() may name only a state that can wait or end.
        stops = [
            id for id, state in states.items() if state.keys() & {"options", "exits", "ending"} and "call" not in state
        ]
        passing = [f"at({quoted(id)})" for id in states if id not in stops]
        condition = self.expressions.condition(without=passing)
        place = f"at({quoted(luck.choice(stops))})" if stops else "ended()"
        return luck.one(
            {"never": f"{luck.one(place, 'won()')} and ({condition})"},
            {"never": luck.one("won() and not ended()", f"ended() and {place} and ({condition})")},
            {"possible": luck.one(condition, place, f"won() and ({condition})")},
            {"possible": luck.one("won()", f"not ended() and ({condition})")},
            {"always_possible": luck.one("won()", "ended()")},
            {"always_possible": luck.one(place, condition, f"ended() or ({condition})")},
        )

    def _declarations(self, story):
        luck, features, expressions = self.luck, self.features, self.expressions
        found, flags, variables = {}, {}, {}
        if "health" in features:
            found["health"] = luck.one(2, 3, 4, {"start": 2, "max": 4}, {"start": 1, "max": 3})
            if luck.maybe(0.05):
                found["health"] = {"start": 3}
        plainly_set = set(_plainly_set(story))
        for name in expressions.flags + ["noted"] * ("dead" in features):
            if name in plainly_set and luck.maybe(0.4):
                continue
            start = luck.maybe(0.25)
            if luck.maybe(0.7):
                flags[name] = start
            else:
                variables[name] = luck.one(start, {"start": start, "type": "flag"})
        for name, (low, high) in expressions.numbers.items():
            variables[name] = {"start": luck.randint(low, high), "min": low, "max": high}
            variables[name] |= luck.one({}, {}, {}, {"type": "number"}, {"was": f"old_{name}"})
        for name, kind in expressions.counters.items():
            variables[name] = {"start": 0, "max": 9} if kind == "growing to a maximum" else luck.one(0, 0, 1)
        if self.needs_pass:
            flags["pass"] = True
        if "dead" in features:
            variables["tally"] = {"start": 0, "min": 0, "max": 2}
        if "text" in features:
            variables["mood"] = luck.choice(MOODS)
            variables["hero"] = luck.one("Nobody", {"start": "1.5", "type": "text"})
        if any(flags.values()) or (flags and luck.maybe(0.3)):
            found["flags"] = {name: luck.truth(start) for name, start in flags.items()}
        elif flags:
            found["flags"] = luck.alone(list(flags))
        return found | ({"vars": variables} if variables else {})


def _plainly_set(data):
    """The flags that need no declaring, because a `set` or `clear` lists them."""
    if isinstance(data, dict):
        for names in (data.get("set", {}), data.get("clear", {})):
            if not isinstance(names, dict):
                yield from [names] if isinstance(names, str) else names
        data = list(data.values())
    for part in data if isinstance(data, list) else []:
        yield from _plainly_set(part)
