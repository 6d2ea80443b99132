"""Turn a valid story's plain data into one spelling of each thing. Text that is only shown is left out."""

import math
import re
import unicodedata
from dataclasses import dataclass, field
from fractions import Fraction

from tests.oracle.expressions import COMPARISONS, nodes, parse, parse_template
from tests.oracle.situation import NOWHERE, PLAYER

LIMIT = 10**15
TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
ALWAYS = ("literal", True)


@dataclass(eq=False)
class Event:
    """An event or an option. `path` is where it is written: a tuple of keys and indexes."""

    path: tuple
    condition: tuple = ALWAYS
    chance: Fraction | int = 1
    once: bool = False
    weight: int = 1
    writes: list = field(default_factory=list)  # (name, expression of its new value)
    moves: list = field(default_factory=list)  # (thing id, place as written, or None for nowhere)
    one_of: tuple = ()
    then: tuple = ()  # events, and ids of named events
    otherwise: tuple = ()
    to: str | None = None
    call: str | None = None
    returns: bool = False
    id: str | None = None
    # Only on options:
    label: str | None = None
    commands: tuple = ()
    locked: bool = False
    always_locked: bool = False
    ask: str | None = None
    to_on_failure: str | None = None
    visible: tuple = ALWAYS
    options: tuple = ()


@dataclass(eq=False)
class State:
    effects: Event
    events: tuple
    options: list
    exits: dict
    to: str | None
    ending: str | None
    is_room: bool
    dark: tuple


@dataclass(eq=False)
class Thing:
    is_item: bool
    is_container: bool
    name: str
    aliases: list
    options: list
    fixed: bool
    keep: bool
    closed: bool
    key: str | None
    light: tuple
    talk: Event | None
    wander_chance: Fraction | int
    wander_among: list


def as_text(data):
    """The same data with every scalar as text and `<<` merged, as the format reads it."""
    if isinstance(data, dict):
        entries = {as_text(key): as_text(value) for key, value in data.items()}
        for merged in listed(entries.pop("<<", None)):
            entries = {**merged, **entries}
        return entries
    if isinstance(data, list):
        return [as_text(element) for element in data]
    if data is None:
        return ""
    return str(data).lower() if isinstance(data, bool) else unicodedata.normalize("NFC", str(data))


def given(mapping):
    """The keys that have a value. Plain data cannot tell `key: ""` from `key:`, so both are absent."""
    return {key: value for key, value in (mapping or {}).items() if value not in ("", "~", "null")}


def listed(value):
    return [] if value is None else value if isinstance(value, list) else [value]


def located(data, key, path):
    """(path, element) for the list under `key`. An element that stands alone has no index."""
    value = data.get(key)
    if isinstance(value, list):
        return [((*path, key, index), element) for index, element in enumerate(value)]
    return [] if value is None else [((*path, key), value)]


def truth(text):
    return TRUTHS[(text or "false").lower()]


def chance_of(data):
    text = data.get("chance", "100")
    chance = Fraction(text.replace(" ", "")) if "/" in text else Fraction(text.rstrip("% ")) / 100
    return int(chance) if chance.denominator == 1 else chance


def _hand_down(options, to):
    """Give the `to` around these options to those that have none nearer."""
    for option in options:
        if option.to_on_failure is None:
            option.to_on_failure = to
        if option.to is None and not option.returns:
            option.to = to
            _hand_down(option.options, to)


class Story:
    def __init__(self, data):
        data = given(as_text(data))
        if "include" in data:
            raise ValueError("the oracle reads no files: give it the story in one piece")
        self.values = {}  # name -> start value
        self.ranges = {}  # name of a number -> (min, max)
        self.limits = {}  # the same, but past these a write is a fault
        self.visit_caps = {}  # state id -> the count past which no expression can tell a difference
        self.formulas = data.get("formulas", {})
        self.asked = set()  # names
        self.words = {}  # name of a text -> the words that it is compared with, without their capitals
        self.carry = int(data["carry"]) if "carry" in data else math.inf
        self._declare(data)

        written = {id: given(state) for id, state in data["states"].items()}
        self.written_states = list(written)
        self.has_health = "health" in data
        if self.has_health:
            written.setdefault("death", {"ending": "lose"})
        self.titles = {id: state.get("title", id) for id, state in written.items()}
        self.states = {id: self._state(state, ("states", id)) for id, state in written.items()}
        self.start = data.get("start", self.written_states[0])
        self.named = {id: self._event(event, ("events", id)) for id, event in data.get("events", {}).items()}
        self.every_turn = self._events(data, "every_turn", ())
        self.mends = {id: self._event(event, ("mends", id)) for id, event in data.get("mends", {}).items()}
        self.options = self._options(data, ())
        self.promises = [
            (kind, self._condition(condition))
            for promise in listed(data.get("promises"))
            for kind, condition in given(promise).items()
        ]

        self.adventure = data.get("style") == "adventure"
        self.verbs = {verb: listed(synonyms) for verb, synonyms in data.get("verbs", {}).items()}
        self.things = {}
        self.places = dict.fromkeys(listed(data.get("inventory")), PLAYER)
        for id, state in written.items():
            for thing in listed(state.get("items")) + listed(state.get("characters")):
                self.places[thing] = ("room", id)
        for section in ("items", "characters"):
            for id, thing in data.get(section, {}).items():
                thing = given(thing) if isinstance(thing, dict) else {}
                self.things[id] = self._thing(thing, (section, id))
                self.places.setdefault(id, NOWHERE)
                self.places.update(dict.fromkeys(listed(thing.get("holds")), ("thing", id)))

    def _declare(self, data):
        if "health" in data:
            health = data["health"]
            health = given(health) if isinstance(health, dict) else {"start": health, "max": health}
            most = int(health.get("max", LIMIT))
            self.values["health"] = int(health["start"])
            self.ranges["health"] = (-most, most)
            self.limits["health"] = (-math.inf, math.inf) if "max" in health else (-LIMIT, LIMIT)
        flags = data.get("flags")
        flags = flags if isinstance(flags, dict) else dict.fromkeys(listed(flags))
        self.values.update({name: truth(start) for name, start in flags.items()})
        for name, var in data.get("vars", {}).items():
            var = given(var) if isinstance(var, dict) else {"start": var}
            start = var.get("start", "")
            guess = "flag" if start.lower() in ("true", "false") else "text"
            kind = var.get("type", "number" if re.fullmatch(r"[-+]?[0-9]+", start) else guess)
            if kind == "number":
                self.values[name] = int(start or 0)
                self.ranges[name] = (int(var.get("min", -LIMIT)), int(var.get("max", LIMIT)))
                self.limits[name] = (-math.inf if "min" in var else -LIMIT, math.inf if "max" in var else LIMIT)
            else:
                self.values[name] = truth(start) if kind == "flag" else start

    def _expression(self, source):
        tree = self._spelt_out(parse(source))
        self._note_visits(tree)
        return tree

    def _spelt_out(self, tree):
        """With each formula in place of its name, and each comparison of a name with words marked."""
        if tree[0] == "name" and tree[1] in self.formulas:
            return self._spelt_out(parse(self.formulas[tree[1]]))
        tree = tuple(self._spelt_out(part) if isinstance(part, tuple) else part for part in tree)
        sides = {side[0]: side[-1] for side in tree[1:]} if tree[0] in ("==", "!=") else {}
        if "name" in sides and isinstance(sides.get("literal"), str):
            self.words.setdefault(sides["name"], set()).add(sides["literal"].casefold())
            return (tree[0], ("says", sides["name"], sides["literal"]), ALWAYS)
        return tree

    def _condition(self, source):
        if source.lower() in TRUTHS and source not in self.values:
            return ("literal", truth(source))
        return self._expression(source)

    def _note_visits(self, tree):
        """Count visits only as far as they matter, which is all the way unless they meet a constant."""
        for parent in nodes(("whole", tree)):
            operands = [part for part in parent[1:] if isinstance(part, tuple)]
            constants = [operand[1] for operand in operands if operand[0] == "literal"]
            for kind, *arguments in operands:
                if kind == "visited":
                    cap = 1
                elif kind != "visits":
                    continue
                elif constants and (parent[0] in COMPARISONS or parent[0] == "min"):
                    cap = min(constants[0] + 1, LIMIT)
                else:
                    cap = LIMIT
                self.visit_caps[arguments[0]] = max(cap, self.visit_caps.get(arguments[0], 0))

    def _effects(self, data, path):
        event = Event(path)
        sets = data.get("set")
        sets = sets if isinstance(sets, dict) else dict.fromkeys(listed(sets), "true")
        for name, source in (sets | dict.fromkeys(listed(data.get("clear")), "false")).items():
            start = self.values.setdefault(name, False)
            if isinstance(start, str):
                value = parse_template(source)
                self._note_visits(value)
            else:
                value = self._condition(source) if isinstance(start, bool) else self._expression(source)
            event.writes.append((name, value))
        adds = data.get("add", {}) | ({"health": data["health"]} if "health" in data else {})
        for name, source in adds.items():
            event.writes.append((name, ("+", ("name", name), self._expression(source))))
        for name, source in data.get("fair", {}).items():
            now, (least, most) = ("name", name), self.ranges[name]
            least = 0 if name == "health" else least
            share = ("max", ("literal", -100), ("min", self._expression(source), ("literal", 100)))
            rise = ("/", ("*", ("-", ("literal", most), now), share), ("literal", 100))
            fall = ("/", ("*", ("-", ("literal", least), now), share), ("literal", 100))
            event.writes.append((name, ("if", (">", share, ("literal", 0)), ("+", now, rise), ("-", now, fall))))
        event.moves += [(item, "player") for item in listed(data.get("give"))]
        event.moves += [(thing, None) for thing in listed(data.get("remove"))]
        event.moves += data.get("move", {}).items()
        return event

    def _event(self, data, path):
        data = given(data)
        event = self._effects(data, path)
        event.condition = self._condition(data.get("if", "true"))
        event.chance = chance_of(data)
        event.once = truth(data.get("once"))
        event.id = data.get("id")
        event.weight = int(data.get("weight", 1))
        event.one_of = self._events(data, "one_of", path)
        event.then = self._events(data, "then", path)
        event.otherwise = self._events(data, "else", path)
        event.to, event.call, event.returns = data.get("to"), data.get("call"), truth(data.get("return"))
        return event

    def _events(self, data, key, path):
        return tuple(
            event if isinstance(event, str) else self._event(event, where) for where, event in located(data, key, path)
        )

    def _option(self, data, path, label):
        data = given(data if isinstance(data, dict) else {"to": data})
        option = self._event(data, path)
        option.label = data.get("text", label)
        option.commands = tuple(listed(data.get("command")))
        option.locked = "locked" in data
        option.always_locked = option.locked and "if" not in data
        option.ask = data.get("ask")
        self.asked.add(option.ask)
        option.visible = self._condition(data.get("visible", "true"))
        option.options = tuple(self._options(data, path))
        _hand_down(option.options, option.to)
        return option

    def _options(self, data, path):
        if isinstance(data.get("options"), dict):
            return [self._option(option, (*path, "options", label), label) for label, option in data["options"].items()]
        return [
            self._option(option, where, self.titles[option] if isinstance(option, str) else None)
            for where, option in located(data, "options", path)
        ]

    def _state(self, data, path):
        events = self._events(data, "events", path)
        if "call" in data:
            events += (Event((*path, "call"), call=data["call"]),)
        if truth(data.get("return")):
            events += (Event((*path, "return"), returns=True),)
        options = self._options(data, path)
        _hand_down(options, data.get("to"))
        ending = data.get("ending", "false")
        if ending.lower() in TRUTHS:
            ending = "neutral" if truth(ending) else None
        return State(
            effects=self._effects(data, path),
            events=events,
            options=options,
            exits={
                word: self._option(way, (*path, "exits", word), None) for word, way in data.get("exits", {}).items()
            },
            to=data.get("to"),
            ending=ending,
            is_room=any(key in data for key in ("exits", "items", "characters")),
            dark=self._condition(data.get("dark", "false")),
        )

    def _thing(self, data, path):
        section, id = path
        talk = data.get("talk")
        if talk is not None:
            talk = self._event(talk if isinstance(talk, dict) else {}, (*path, "talk"))
        wanders = given(data.get("wanders"))
        return Thing(
            is_item=section == "items",
            is_container=section == "items" and "holds" in data,
            name=data.get("name", id),
            aliases=listed(data.get("aliases")),
            options=self._options(data, path),
            fixed=TRUTHS.get(str(data.get("fixed", "false")).lower(), True),
            keep=truth(data.get("keep")),
            closed=truth(data.get("closed")),
            key=data.get("key"),
            light=self._condition(data.get("light", "false")),
            talk=talk,
            wander_chance=chance_of(wanders),
            wander_among=listed(wanders.get("among")),
        )
