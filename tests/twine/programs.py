"""Random Twine stories, their source in both story formats, and a naive reader that plays them as Twine does.

A program is a mapping of passage names to lists of tuples. It shares no code with the importer.
"""

import operator
import random

FLAGS, NUMBERS, TEXTS = ("lit", "open"), ("gold", "fear"), ("mood",)
START = {"lit": False, "open": True, "gold": 1, "fear": 0, "mood": "calm"}
MOODS = ("calm", "wild", "grim")
SIGNS = {"is": operator.eq, ">": operator.gt, "<=": operator.le}


class Maker:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.count = 0
        self.names = ["Start", "Hall", "The well", "Loft"]
        self.program = {"Part": self.body(1, None)}
        for place, name in enumerate(self.names):
            self.program[name] = [*self.body(3, place), ("say", "\n"), self.link(place)]

    def word(self, letter):
        self.count += 1
        return f"{letter}{self.count}"

    def condition(self, depth=1):
        pick = self.random.choice
        kind = pick(["flag", "flag", "number", "number", "text", "seen"] + ["and", "or", "not"] * depth)
        if kind == "flag":
            return "flag", pick(FLAGS)
        if kind == "number":
            return "compare", pick(NUMBERS), pick(list(SIGNS)), pick([0, 1, 2])
        if kind == "text":
            return "compare", "mood", "is", pick(MOODS)
        if kind == "seen":
            return "seen", pick(self.names)
        return (kind, self.condition(0)) if kind == "not" else (kind, self.condition(0), self.condition(0))

    def change(self):
        pick = self.random.choice
        return pick(
            [
                ("set", pick(FLAGS), pick([True, False])),
                ("set", pick(NUMBERS), pick([0, 1, 2])),
                ("set", "mood", pick(MOODS)),
                ("add", pick(NUMBERS), pick([1, -1])),
                ("copy", *self.random.sample(NUMBERS, 2)),
                ("flip", pick(FLAGS)),
            ]
        )

    def link(self, place):
        return "link", self.word("L"), self.random.choice(self.names), [self.change()] * self.random.randrange(2)

    def body(self, depth, place):
        return [self.node(depth, place) for _ in range(self.random.randrange(1, 5))]

    def node(self, depth, place):
        pick = self.random.choice
        kinds = ["say", "say", "show", "change", "change"] + ["if", "if"] * bool(depth)
        if place is not None:
            kinds += ["link", "include"] + ["reveal", "jump"] * bool(depth)
        kind = pick(kinds)
        if kind == "say":
            return "say", f" {self.word('w')}{pick([' ', ' ', '. ', '.' + chr(10), '.' + chr(10) * 2])}"
        if kind == "show":
            return "show", pick(NUMBERS + TEXTS)
        if kind == "change":
            return self.change()
        if kind == "link":
            return self.link(place)
        if kind == "include":
            return ("include",)
        if kind == "reveal":
            return "reveal", self.word("L"), [("say", f" {self.word('w')} "), *self.body(depth - 1, place)]
        if kind == "jump" and self.names[place + 1 :]:
            return "if", [(self.condition(), [("goto", pick(self.names[place + 1 :]))])]
        branches = [(self.condition(), self.body(depth - 1, place)) for _ in range(self.random.randrange(1, 3))]
        return "if", branches + [(None, self.body(depth - 1, place))] * self.random.randrange(2)


def _value(value):
    return f'"{value}"' if isinstance(value, str) else str(value).lower()


def _condition(test, harlowe):
    match test:
        case "flag", name:
            return f"${name}"
        case "compare", name, sign, value:
            return f"${name} {sign} {_value(value)}"
        case "seen", name:
            return f'((history:) contains "{name}")' if harlowe else f'visited("{name}")'
        case "not", inner:
            return f"not ({_condition(inner, harlowe)})"
    return f"({_condition(test[1], harlowe)}) {test[0]} ({_condition(test[2], harlowe)})"


def _assignment(node):
    kind, name, *rest = node
    value = _value(rest[0]) if rest else ""
    return f"${name} to " + {"set": value, "add": f"${name} + {value}", "flip": f"not ${name}"}.get(
        kind, "$" + value.strip('"')
    )


def _source(body, harlowe):
    return "".join(_node(node, harlowe) for node in body)


def _node(node, harlowe):
    match node:
        case "say", text:
            return text
        case "show", name:
            return f" v${name} "
        case ("include",):
            return '(display: "Part")' if harlowe else '<<include "Part">>'
        case "goto", target:
            return f'(go-to: "{target}")' if harlowe else f'<<goto "{target}">>'
        case "link", label, target, []:
            return f" [[{label}->{target}]] "
        case "link", label, target, [change]:
            if harlowe:
                return f' (link: "{label}")[(set: {_assignment(change)})(go-to: "{target}")] '
            return f" [[{label}|{target}][{_assignment(change)}]] "
        case "reveal", label, body:
            inside = _source(body, harlowe)
            return (
                f' (link: "{label}")[{inside}] ' if harlowe else f' <<linkreplace "{label}">>{inside}<</linkreplace>> '
            )
        case "if", branches:
            source = ""
            for index, (test, body) in enumerate(branches):
                name = "else" if test is None else "elseif" if index else "if"
                code, inside = _condition(test, harlowe) if test else "", _source(body, harlowe)
                source += f"({name}: {code})[{inside} ]" if harlowe else f"<<{name} {code}>>{inside} "
            return source if harlowe else source + "<</if>>"
    return f"(set: {_assignment(node)})" if harlowe else f"<<set {_assignment(node)}>>"


def passages(program, harlowe):
    """Name, tags and text."""
    first_values = _source([("set", name, value) for name, value in START.items()], harlowe)
    setup = ("Setup", "startup", first_values) if harlowe else ("StoryInit", "", first_values)
    return [setup, *((name, "", _source(body, harlowe)) for name, body in program.items())]


def twee(program, harlowe):
    data = f':: StoryData\n{{"format": "{"Harlowe" if harlowe else "SugarCube"}", "start": "Start"}}\n'
    return data + "".join(f"\n:: {name} [{tags}]\n{text}\n" for name, tags, text in passages(program, harlowe))


class Reader:
    """Harlowe stops at a jump. SugarCube runs on to the end, unseen, and takes the last jump that it met."""

    def __init__(self, program, harlowe):
        self.program, self.harlowe = program, harlowe
        self.values, self.history, self.words = dict(START), [], []
        self.enter("Start")

    def enter(self, name):
        self.history.append(name)
        self.links = {}
        self.perform(self.program[name])

    def perform(self, body):
        self.jumps = []
        self.run(body)
        if self.jumps:
            self.enter(self.jumps[-1])

    def click(self, label):
        self.words = []
        node = self.links.pop(label)
        self.perform(node[2] if node[0] == "reveal" else [*node[3], ("goto", node[2])])

    def holds(self, test):
        match test:
            case None:
                return True
            case "flag", name:
                return self.values[name]
            case "compare", name, sign, value:
                return SIGNS[sign](self.values[name], value)
            case "seen", name:
                return name in (self.history[:-1] if self.harlowe else self.history)
            case "not", inner:
                return not self.holds(inner)
        return {"and": all, "or": any}[test[0]](map(self.holds, test[1:]))

    def run(self, body):
        for node in body:
            if self.jumps and self.harlowe:
                return
            match node:
                case "say", text:
                    self.words += [] if self.jumps else text.replace(".", " ").split()
                case "show", name:
                    self.words += [] if self.jumps else [f"v{self.values[name]}"]
                case ("include",):
                    self.run(self.program["Part"])
                case "goto", target:
                    self.jumps.append(target)
                case "link" | "reveal", label, *_:
                    self.links[label] = node
                case "if", branches:
                    self.run(next((inner for test, inner in branches if self.holds(test)), []))
                case "set", name, value:
                    self.values[name] = value
                case "add", name, amount:
                    self.values[name] += amount
                case "copy", name, other:
                    self.values[name] = self.values[other]
                case "flip", name:
                    self.values[name] = not self.values[name]
