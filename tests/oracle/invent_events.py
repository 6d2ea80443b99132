"""Invent effects, events and options."""

import itertools
from typing import NamedTuple

from tests.oracle.invent_expressions import MOODS

# Findings about these rules are no part of the proof, so ignoring them changes no verdict.
IGNORABLE = ["unused", "no-effect", "cut-text"]


class Ways(NamedTuple):
    """Where the story may go from some point of the plot."""

    to: list
    call: list
    may_return: bool = False


class Events:
    def __init__(self, luck, features, expressions):
        self.luck = luck
        self.features = features
        self.expressions = expressions
        self.named = {}
        self.thing_effects = []  # (key, thing, place), for `give`, `remove` and `move`
        self.commands = ["whistle", "pray"] if "commands" in features else []
        self.serial = itertools.count(1)

    def chance(self):
        return self.luck.one(50, 50, 25, "30%", "12.5", "1/3", "5/6", 90, self.luck.one(0, 100))

    def effects(self):
        """Up to two effects, of which neither names what the other writes."""
        luck, expressions = self.luck, self.expressions
        names = [*expressions.flags, *[*expressions.numbers] * 2]
        names += [name for name, kind in expressions.counters.items() if kind == "growing to a maximum"] * 2
        names += ["health"] * 3 * ("health" in self.features)
        names += ["mood", "mood", "hero"] * ("text" in self.features)
        names += ["tally", "noted"] * ("dead" in self.features)
        if self.thing_effects and luck.maybe(0.35):
            # Moving a thing stands beside no expression, which might ask where it is.
            return self._thing_effects() | ({"set": luck.choice(expressions.flags)} if luck.maybe(0.2) else {})
        written = list(dict.fromkeys(luck.some(names, 2)))
        effects = {}
        for name in written:
            key, value = self._write(name, [other for other in written if other != name])
            if key == "health":
                effects[key] = value
            else:
                effects.setdefault(key, {})[name] = value
        if "clear" in effects:
            effects["clear"] = luck.alone(list(effects["clear"]))
        if "set" in effects and all(value is True for value in effects["set"].values()) and luck.maybe(0.8):
            effects["set"] = luck.alone(list(effects["set"]))
        return effects

    def _write(self, name, others):
        luck, expressions = self.luck, self.expressions
        if name in expressions.flags or name == "noted":
            if luck.maybe(0.2):
                return "set", expressions.condition(True, others)
            return luck.one(("set", True), ("set", True), ("set", True), ("clear", None), ("set", False))
        if name == "mood":
            return "set", luck.choice(MOODS)
        if name == "hero":
            shown = [number for number in expressions.numbers if number not in others]
            return "set", luck.one("Ash", *(f"Number {{{number}}}" for number in shown))
        if name in expressions.counters:
            return "add", luck.one(1, 1, 2)
        if name == "health" and luck.maybe(0.8):
            return "health", luck.one(-1, -1, -2, -3, -9, 1, 2, "-d3" if "dice" in self.features else "+1")
        key = luck.one("set", "add")
        if "division" in self.features and luck.maybe(0.4):
            return key, expressions.risky_number(others)
        if luck.maybe(0.5):
            return key, expressions.number(True, others)
        return "add", luck.one(1, 1, -1, -1, 2)

    def _thing_effects(self):
        effects = {}
        by_thing = {thing: (key, place) for key, thing, place in self.luck.some(self.thing_effects, 2)}
        for thing, (key, place) in by_thing.items():
            effects.setdefault(key, {})[thing] = place
        return {key: found if key == "move" else self.luck.alone(list(found)) for key, found in effects.items()}

    def _counting(self):
        """The keys with which an event or option writes a counter of the default range."""
        luck = self.luck
        for name, kind in self.expressions.counters.items():
            if kind == "guarded":
                return luck.one(
                    {"if": f"{name} < 3", "add": {name: 1}},
                    {"if": f"{name} <= 2", "set": {name: f"{name} + 2"}},
                    {"if": f"{name} >= 1", "add": {name: -1}},
                )
            if kind == "once":
                return {"once": True, "add": {name: luck.one(1, 2, -1)}}
            if kind == "growing" and luck.maybe(0.5):
                return {"add": {name: luck.one(1, 2)}} | ({"once": True} if luck.maybe(0.5) else {})
        return {}

    def leaving(self, ways):
        luck = self.luck
        if ways.may_return and luck.maybe(0.6):
            return {"return": luck.truth(True)} | ({"to": luck.choice(ways.to)} if luck.maybe(0.2) else {})
        if ways.call and luck.maybe(0.45):
            return {"call": luck.choice(ways.call)} | ({"to": luck.choice(ways.to)} if luck.maybe(0.4) else {})
        return {"to": luck.choice(ways.to)}

    def _shared_keys(self, ways, depth, rolls):
        """What events and options have in common. `rolls` allows dice in the `if` of events within."""
        luck = self.luck
        found = {}
        if self.expressions.counters and luck.maybe(0.35):
            found = self._counting()
        elif luck.maybe(0.65):
            found = self.effects()
        if luck.maybe(0.04 if "world" in self.features else 0.1):
            found["once"] = luck.truth(True)
        if "once" in found and luck.maybe(0.3):
            found["id"] = f"mark{next(self.serial)}"
        if depth and "chance" in self.features and luck.maybe(0.15):
            found["one_of"] = luck.alone([self._arm(ways, depth - 1) for _ in range(luck.randint(1, 3))])
        if depth and luck.maybe(0.2):
            found["then"] = self.events(ways, depth - 1, rolls)
        if luck.maybe(0.04):
            found["type"] = luck.one("combat", "luck")
        if luck.maybe(0.02):
            found["ignore"] = luck.alone(luck.some(IGNORABLE, 2))
        return found

    def _arm(self, ways, depth):
        arm = self._shared_keys(ways, depth, rolls=False)
        if self.luck.maybe(0.4):
            arm.setdefault("if", self.expressions.condition())
        if self.luck.maybe(0.5):
            arm["weight"] = self.luck.randint(1, 4)
        if self.luck.maybe(0.15):
            arm |= self.leaving(ways)
        return arm or {"text": "Nothing stirs."}

    def event(self, ways, depth=2, rolls=True):
        luck = self.luck
        event = self._shared_keys(ways, depth, rolls)
        if rolls and "division" in self.features and luck.maybe(0.15):
            event.setdefault("if", self.expressions.risky_condition())
        if luck.maybe(0.45):
            event.setdefault("if", self.expressions.condition(rolls))
        if "chance" in self.features and luck.maybe(0.55):
            event["chance"] = self.chance()
        may_fail = bool(event.keys() & {"if", "chance", "once"})
        if luck.maybe(0.35 if "chance" in event else 0.15 if may_fail else 0.01):
            event |= self.leaving(ways)
        if depth and may_fail and luck.maybe(0.25):
            event["else"] = self.events(ways, depth - 1, rolls)
        if not event or luck.maybe(0.2):
            event["text"] = self.expressions.text()
        return event

    def events(self, ways, depth=2, rolls=True):
        luck = self.luck
        return luck.alone(
            [
                luck.choice(list(self.named)) if self.named and luck.maybe(0.35) else self.event(ways, depth, rolls)
                for _ in range(luck.one(1, 1, 2))
            ]
        )

    def name_events(self, ways):
        """Each refers only to those before it, except for chains that come back as their last act."""
        luck = self.luck
        for id in luck.some(["storm", "ambush", "lucky find"], 3):
            self.named[id] = self.event(ways, depth=1)
        if "chains" not in self.features:
            return
        going_on = {"chance": luck.one(50, "1/3", "75%")}
        if luck.maybe(0.35):
            going_on = {"if": self.expressions.condition(rolls=True)} | (going_on if luck.maybe(0.5) else {})
        chain = luck.one(
            {"echo": going_on | self.effects() | {"then": "echo"}},
            {"echo": going_on | {"then": [self.event(ways, depth=0), "echo"]}},
            {"echo": going_on | self.effects() | {"else": [self.event(ways, depth=0), "echo"]}},
            {
                "echo": going_on | self.effects() | {"then": "reply"},
                "reply": {"chance": self.chance(), "else": "echo"} | self.effects(),
            },
        )
        self.named |= chain

    def label(self):
        return f"{self.luck.one('Choose', 'Risk', 'Attempt')} plan {next(self.serial)}"

    def option(self, ways, onward, leaves=0.6):
        """An option with no label yet. It leaves by `ways`, and the events within it by `onward`."""
        luck = self.luck
        option = self._shared_keys(onward, 2, rolls=True)
        if luck.maybe(0.3):
            option.setdefault("if", self.expressions.condition())
        if luck.maybe(0.25 if "if" in option else 0.02):
            option["locked"] = "Not yet."
        if "chance" in self.features and luck.maybe(0.3):
            option["chance"] = self.chance()
            if luck.maybe(0.6):
                option["else"] = self.events(ways, depth=1)
        if luck.maybe(leaves):
            option |= self.leaving(ways)
        if "text" in self.features and "set" not in option and luck.maybe(0.15):
            option["ask"] = "hero"
        if not option or luck.maybe(0.2):
            option["result"] = self.expressions.text()
        return option

    def labelled(self, option, commands=None, typed=0.3):
        """Give it a label, or with chance `typed` a command and perhaps a label."""
        luck = self.luck
        commands = commands or self.commands
        if not commands or not luck.maybe(typed):
            return {"text": self.label()} | option
        # Each entry is a command, or a tuple of ways to write one.
        chosen = [luck.choice(c) if isinstance(c, tuple) else c for c in luck.some(commands, luck.one(1, 1, 2))]
        return ({"text": self.label()} if luck.maybe(0.3) else {}) | {"command": luck.alone(chosen)} | option

    def menu(self, options):
        """The options as a list, or at times as a mapping from their labels."""
        if not all(isinstance(option, dict) and "text" in option for option in options) or self.luck.maybe(0.7):
            return self.luck.alone(options) if isinstance(options[0], str) else options
        mapping = {option.pop("text"): option for option in options}
        return {label: option["to"] if list(option) == ["to"] else option for label, option in mapping.items()}
