"""Seeded edits to a generated story. An edit may leave a story that does not load, which the caller passes over."""

import json
import random
import re
from itertools import count

from tests.oracle.generate import generate
from tests.oracle.story import Story, listed

_EFFECTS = ("set", "clear", "add", "give", "remove", "move", "health", "fair")
_NAMED = ("states", "vars", "items", "characters", "events", "mends")


def edited_pair(seed, make=generate):
    """The old story and the new, and the names of the edits."""
    rng, old = random.Random(seed), _with_ids(json.loads(json.dumps(make(seed)))) | {"id": "tale"}
    if rng.random() < 0.1:
        _Editor(old, rng, "early").add_mend()
    editor = _Editor(json.loads(json.dumps(old)), rng, "fresh")
    names = rng.choices(EDITS, k=rng.choice((1, 1, 2, 3))) + ["add_mend"] * rng.choice((0, 0, 0, 0, 1, 2))
    for name in names:
        getattr(editor, name)()
    new = _with_ids(editor.story, "new")
    return (new, old, [*names, "backwards"]) if rng.random() < 0.2 else (old, new, names)


def _parts(data, kind="story"):
    """Each mapping that is a state, an event or an option, with which it is."""
    if kind != "story":
        yield kind, data
    by_id = {"states": "state", "events": "event", "mends": "event", "items": "thing", "characters": "thing"}
    inside = {"options": "option", "exits": "option"} | dict.fromkeys(("then", "else", "one_of", "talk"), "event")
    inside |= by_id | {"every_turn": "event"} if kind == "story" else {"events": "event"}
    for key, inner in inside.items():
        value = data.get(key)
        is_named = isinstance(value, dict) and (inner == "option" or (kind == "story" and key in by_id))
        for part in value.values() if is_named else listed(value):
            if isinstance(part, dict):
                yield from _parts(part, inner)


def _with_ids(story, prefix="old"):
    parts = [part for kind, part in _parts(story) if kind in ("event", "option")]
    for number, part in enumerate(parts):
        if ("once" in part or "options" in part) and not str(part.get("id")).startswith(("old_", "new_")):
            part["id"] = f"{prefix}_{number}"
    return story


def _remove(part, *keys):
    return [part.pop(key) for key in keys if key in part]


class _Editor:
    def __init__(self, story, rng, prefix):
        self.story, self.rng = story, rng
        self._names = (f"{prefix}{letter}{letter}" for number in count() for letter in chr(97 + number))

    def _pick(self, some):
        some = list(some)
        return self.rng.choice(some) if some else {}

    def _part(self, *kinds, having=()):
        parts = (part for kind, part in _parts(self.story) if kind in kinds)
        return self._pick(part for part in parts if not having or not part.keys().isdisjoint(having))

    def _state(self, is_ending=None):
        states = self.story["states"]
        return self._pick(id for id in states if is_ending in (None, "ending" in (states[id] or {})))

    def _things(self):
        return [*self.story.get("items", ()), *self.story.get("characters", ())]

    def _variables(self, kind):
        return [name for name, start in Story(self.story).values.items() if type(start) is kind]

    def _condition(self):
        """Often about a value that the old story has no more use for."""
        rng, state = self.rng, json.dumps(self._state(), ensure_ascii=False)
        choices = [f"visited({state})", f"visits({state}) < 2", f"at({state})", *self._variables(bool)]
        choices += (f"{name} {rng.choice(('>=', '<', '=='))} {rng.randint(0, 3)}" for name in self._variables(int))
        choices += (f"{name} == '{rng.choice(('calm', 'Xyzzy'))}'" for name in self._variables(str))
        choices += (
            f"{test}({thing}{where})"
            for thing in self.story.get("items", ())
            for test, where in (("has", ""), ("at", ", here"))
        )
        return rng.choice(("", "not ")) + rng.choice(choices)

    def _effect(self):
        rng = self.rng
        choices = [{}, *({rng.choice(("set", "clear")): name} for name in self._variables(bool))]
        choices += ({rng.choice(("add", "set")): {name: rng.choice((-1, 1, "d2"))}} for name in self._variables(int))
        choices += ({rng.choice(("give", "remove")): thing} for thing in self.story.get("items", ()))
        return rng.choice(choices)

    def _add_option(self, state, option):
        options = state.get("options")
        label = f"Try {next(self._names)}"
        if isinstance(options, dict):
            state["options"] = {label: option} | options
        else:
            state["options"] = self.rng.choice(
                ([{"text": label} | option, *listed(options)], [*listed(options), {"text": label} | option])
            )

    def _waiting(self):
        return self._pick(part for kind, part in _parts(self.story) if kind == "state" and "ending" not in part)

    def _replace(self, old, new):
        pattern = rf"(?<![\w.]){re.escape(old)}(?![\w.])"
        self.story = json.loads(re.sub(pattern, new, json.dumps(self.story, ensure_ascii=False)))

    def _rename(self, section, old, new, has_was):
        self._replace(old, new)
        parts = self.story.setdefault(section, {})
        if has_was:
            part = parts[new] if isinstance(parts[new], dict) else {"start": parts[new]} if section == "vars" else {}
            parts[new] = part | {"was": [old, *listed(part.get("was"))]}

    def rename(self):
        section = self._pick(key for key in _NAMED if self.story.get(key))
        self._rename(section, self._pick(self.story[section]), next(self._names), self.rng.random() < 0.7)

    def merge(self):
        section = self.rng.choice(["states", "states", *filter(self.story.get, ["items"])])
        if len(self.story[section]) > 1:
            old, new = self.rng.sample(list(self.story[section]), 2)
            del self.story[section][old]
            for _, part in _parts(self.story) if section == "items" else ():
                part |= {
                    key: [id for id in listed(part[key]) if id != old] for key in ("items", "holds") if key in part
                }
            self._rename(section, old, new, self.rng.random() < 0.8)

    def reword(self):
        for kind, part in _parts(self.story):
            if kind == "state" and "text" not in part:
                part["text"] = "New words."

    def reorder(self):
        self.story.setdefault("start", next(iter(self.story["states"])))
        for section in filter(self.story.get, ("states", "items", "vars")):
            self.story[section] = dict(self.rng.sample(list(self.story[section].items()), len(self.story[section])))

    def change_a_number(self):
        part = self._part("event", "option", "state", having=("if", "add", "set", "health"))
        for key in filter(part.get, ("if", "add", "set", "health")):
            text = json.dumps(part[key])
            part[key] = json.loads(re.sub(r"(?<![\w\\])[0-8](?![\w])", lambda old: str(int(old[0]) + 1), text, count=1))

    def change_a_variable(self):
        rng, variables = self.rng, self.story.get("vars", {})
        if name := self._pick(name for name in self._variables(int) if isinstance(variables.get(name), dict)):
            least, most = rng.randint(-1, 1), rng.randint(1, 5)
            bounds = rng.choice(({"min": least, "max": most}, {}))
            variables[name] |= bounds | {"start": rng.randint(max(least, 0), most) if bounds else 1}

    def retype(self):
        """The old one goes on under a new name, and a flag takes its own."""
        if name := self._pick(self.story.get("vars", ())):
            self._replace(name, next(self._names))
            self.story["vars"][name] = True
            self._part("option")["if"] = name

    def tighten(self):
        self._part("option", "event")["if"] = self._condition()

    def loosen(self):
        self._part("option", "event", having=["if"]).pop("if", None)

    def need_a_new_flag(self):
        flag = next(self._names)
        self.story.setdefault("vars", {})[flag] = False
        giver = self.rng.choice((self.story["states"][next(iter(self.story["states"]))] or {}, self._waiting()))
        giver["events"] = [{"set": flag}, *listed(giver.get("events"))]
        self._part("option")["if"] = flag

    def drop_an_effect(self):
        part = self._part("option", "event", "state", having=_EFFECTS)
        part.pop(self._pick(filter(part.get, _EFFECTS)) or None, None)

    def add_an_event(self):
        state = self._waiting()
        event = self._effect() | self.rng.choice(({}, {"if": self._condition()}, {"chance": 50}, {"once": True}))
        state["events"] = [event, *listed(state.get("events"))]

    def add_an_option(self):
        condition = self.rng.choice(({}, {"if": self._condition()}))
        self._add_option(self._waiting(), self._effect() | condition | self.rng.choice(({}, {"to": self._state()})))

    def drop_an_option(self):
        options = self._part("state", "option", having=["options"]).get("options")
        if options and not isinstance(options, str):
            del options[self.rng.choice(list(options) if isinstance(options, dict) else range(len(options)))]

    def put_a_scene_between(self):
        if option := self._part("option", having=["to"]):
            name = next(self._names)
            ways = [{"text": "Go on", "to": option["to"]} | self.rng.choice(({}, self._effect()))]
            self.story["states"][name] = {
                "options": ways + [{"text": "Stray", "to": self._state()}] * self.rng.randint(0, 1)
            }
            option["to"] = name

    def redirect(self):
        self._part("option", "event", "state", having=["to"])["to"] = self._state()

    def change_an_ending(self):
        if state := self._part("state", having=["ending"]):
            state.pop("rank", None)
            state["ending"] = self.rng.choice(("win", "lose"))
            if self.rng.random() < 0.4:
                del state["ending"]
                self._add_option(state, {"to": self._state()})

    def toggle_once(self):
        part = self._part("option", "event")
        part["once"] = not part.get("once")

    def change_a_room(self):
        state = self._waiting()
        if not _remove(state, "exits", "items", "characters", "dark", "dark_text", "article"):
            state["exits"] = {"up": self._state()}

    def move_a_thing(self):
        if thing := self._pick(self.story.get("items", ())):
            for part in (self.story, *(part for _, part in _parts(self.story))):
                keys = ("inventory",) if part is self.story else ("items", "holds")
                part |= {key: [id for id in listed(part[key]) if id != thing] for key in keys if key in part}
            room = self._part("state", having=["exits", "items"])
            room["items"] = [thing, *listed(room.get("items"))]

    def change_a_container(self):
        thing = self._pick(part for part in self.story.get("items", {}).values() if isinstance(part, dict))
        if not _remove(thing, "holds", "closed", "key"):
            thing["holds"] = []

    def change_a_thing(self):
        thing, rng = self._part("thing"), self.rng
        if any(thing is each for each in self.story.get("characters", {}).values()):
            rooms = [id for id, state in self.story["states"].items() if "exits" in (state or {})]
            if not _remove(thing, "wanders"):
                thing["wanders"] = {"chance": 50, "among": rooms[:2]}
        elif not _remove(thing, key := rng.choice(("fixed", "fixed", "keep", "closed", "light"))):
            thing[key] = True

    def add_a_thing(self):
        name = next(self._names)
        self.story.setdefault("items", {})[name] = {}
        room = self._part("state", having=["exits", "items"])
        room["items"] = [name, *listed(room.get("items"))]
        self._part("option")["if"] = f"has({name})"

    def change_a_setting(self):
        key, value = self.rng.choice((("carry", 1), ("style", "adventure"), ("start", self._state()), ("health", 2)))
        if key == "health" or not _remove(self.story, key):
            self.story[key] = value

    def change_the_health(self):
        if "health" in self.story:
            self.story["health"] = self.rng.choice((1, 3, {"start": 2, "max": 6}))
            self._part("option")["health"] = -1

    def toggle_a_call(self):
        part = self._part("option", "event", having=("to", "call", "return"))
        if _remove(part, "return"):
            part["to"] = self._state()
        elif "call" in part:
            part["to"] = part.pop("call")
        elif "to" in part:
            part |= self.rng.choice(({"call": part.pop("to")}, {"return": True}))

    def toggle_a_question(self):
        option = self._part("option", having=self.rng.choice(((), ["ask"])))
        if not _remove(option, "ask") and (name := self._pick(self._variables(str) + self._variables(int))):
            option["ask"] = name

    def toggle_a_menu(self):
        option = self._part("option", having=self.rng.choice(((), ["options"])))
        if not _remove(option, "options"):
            self._add_option(option, self._effect())
            self._add_option(option, {"if": self._condition(), "to": self._state()})

    def change_the_luck(self):
        part = self._part("option", "event", having=self.rng.choice(((), ["chance"], ["one_of"])))
        if isinstance(part.get("one_of"), list):
            part["one_of"].pop()
        else:
            part["chance"] = self.rng.choice((0, 50, 100))

    def add_something_everywhere(self):
        if self.rng.random() < 0.5:
            self._add_option(self.story, self._effect() | {"if": self._condition()})
        elif not _remove(self.story, "every_turn"):
            self.story["every_turn"] = self._effect() | self.rng.choice(({}, {"if": self._condition()}))

    def add_mend(self):
        rng = self.rng
        when = rng.choice(({}, {}, {"if": self._condition()}, {"chance": 50}))
        leaving = rng.choice(({},) * 5 + ({"to": self._state()}, {"call": self._state()}, {"return": True}))
        self.story.setdefault("mends", {})[next(self._names)] = when | self._effect() | leaving


EDITS = [name for name in vars(_Editor) if not name.startswith("_")]
