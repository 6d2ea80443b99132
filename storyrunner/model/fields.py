"""Reading single values from nodes. Each reports its own mistakes, and then gives None or nothing."""

import re
from collections.abc import Iterable
from fractions import Fraction

from storyrunner.language.syntax import MAX_VALUE
from storyrunner.model import keys
from storyrunner.model.keys import Section
from storyrunner.rules.finding import Log
from storyrunner.source.nodes import Mapping, Node, Scalar, Sequence, elements, is_null
from storyrunner.support.words import closest, code, nfc, series

Fields = dict[str, Node]

TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
WHOLE = re.compile(r"[-+]?[0-9]+")
_CHANCE = re.compile(r"([0-9]{1,9}(?:\.[0-9]{0,18})?|\.[0-9]{1,18})\s*(%?)|([0-9]{1,18})\s*/\s*([0-9]{1,18})")

# What people who know other tools write, and the keys that they may mean.
_MEANT = {
    **dict.fromkeys(("goto", "go", "next", "target", "dest", "destination", "link"), ("to",)),
    **dict.fromkeys(("choices", "actions", "links", "transitions"), ("options",)),
    **dict.fromkeys(("condition", "when", "requires"), ("if",)),
    **dict.fromkeys(("description", "desc", "label", "message", "body"), ("description", "text")),
    **dict.fromkeys(("probability", "odds", "percent"), ("chance",)),
    **dict.fromkeys(("scenes", "rooms", "passages", "nodes"), ("states",)),
    **dict.fromkeys(("end", "final"), ("ending",)),
    "variables": ("vars",),
    "initial": ("start",),
    "name": ("title",),
    "unset": ("clear",),
    "hp": ("health",),
    "contains": ("holds",),
}
_SECTIONS = (keys.STATE, keys.OPTION, keys.DRAW, keys.STORY, keys.ITEM, keys.CHARACTER)


def describe(node: Node) -> str:
    if isinstance(node, Scalar):
        return "nothing" if is_null(node) else code(node.text)
    return "a list" if isinstance(node, Sequence) else "keys with values"


class FieldReader:
    def __init__(self, log: Log) -> None:
        self.log = log

    def wrong(self, node: Node, wanted: str, help: str) -> None:
        self.log.add("bad-value", node, f"Expected {wanted} here, but found {describe(node)}.", help)

    def fields(self, node: Node, section: Section) -> Fields:
        """The known keys that have values. A misspelt key is read as the one meant, to find more mistakes."""
        found: Fields = {}
        if type(node) is not Mapping:
            if not is_null(node):
                first = next(iter(section.keys))
                help = f"Write keys with values, such as `{first}: …`, each on its own indented line with no dash."
                self.wrong(node, f"the keys of {section.noun}", help)
            return found
        for name, (key, value) in node.entries.items():
            known = name if name in section.keys else self._unknown_key(key, value, section, node)
            if known and not is_null(value):
                found[known] = value
        return found

    def _unknown_key(self, key: Scalar, value: Node, section: Section, around: Mapping) -> str | None:
        name = key.text
        home = next((other for other in _SECTIONS if name in other.keys), None)
        meant = next((word for word in _MEANT.get(name.lower(), ()) if word in section.keys), None)
        meant = meant or (None if home and len(name) < 6 else closest(name, section.keys))
        if meant:
            help = f"Did you mean `{meant}`?"
        elif section is keys.DRAW and name in ("chance", "else"):
            help = "Give each event of a `one_of` a `weight` instead."
        elif section is keys.INCLUDED and name in keys.STORY.keys:
            help = f"Move `{name}` to the story's main file."
        elif home:
            help = f"`{name}` is a key of {home.noun}. Check how far this line is indented."
        elif isinstance(value, Mapping) and value.entries and value.entries.keys() <= keys.STATE.keys.keys():
            help = f"If {code(name)} is a state, put it under `states:`, indented as far as the other states."
        else:
            help = f"The keys here are {series([*map(code, section.keys)])}."
        self.log.add("unknown-key", key, f"{code(name)} is not a key of {section.noun}.", help)
        return None if meant in around.entries else meant

    def entries(self, node: Node | None, example: str) -> Iterable[tuple[str, tuple[Scalar, Node]]]:
        """The entries of a mapping whose keys the author chooses."""
        if isinstance(node, Mapping):
            return node.entries.items()
        if node is not None and not (isinstance(node, Sequence) and not node.items):
            self.wrong(node, "names with values", f"Write each as `{example}`, with no dash before it.")
        return ()

    def scalar(self, node: Node | None, wanted: str) -> Scalar | None:
        if node is None or (type(node) is Scalar and not is_null(node)):
            return node
        help = "Write just one, on the same line as its key. If it starts with `[` or `{`, put it in quotes."
        self.wrong(node, wanted, "Write it here, or remove this line." if is_null(node) else help)
        return None

    def scalars(self, node: Node | None, wanted: str) -> list[Scalar]:
        return [scalar for element in elements(node) if (scalar := self.scalar(element, wanted))]

    def id(self, node: Node | None) -> str | None:
        scalar = self.scalar(node, "an id")
        return nfc(scalar.text) if scalar else None

    def ids(self, node: Node | None) -> tuple[str, ...]:
        return tuple(nfc(scalar.text) for scalar in self.scalars(node, "a name"))

    def line(self, node: Node | None) -> str | None:
        scalar = self.scalar(node, "a few words")
        if not scalar:
            return None
        self.warn_if_cut(scalar)
        return scalar.text.strip()

    def warn_if_cut(self, prose: Scalar) -> None:
        written = prose.source.text
        if prose.style or not written.startswith(" #", prose.end):
            return
        end = written.find("\n", prose.end)
        rest = written[prose.end : len(written) if end < 0 else end].rstrip()
        self.log.add(
            "cut-text",
            Scalar(prose.source, prose.end + 1, prose.end + len(rest), rest, ""),
            f"The reader will not see {code(rest)}: after a space, `#` starts a comment.",
            "Put the whole text in quotes. If this is meant as a comment, put two spaces before it.",
        )

    def truth(self, node: Node | None) -> bool:
        scalar = self.scalar(node, "true or false")
        if scalar and scalar.text.strip().lower() not in TRUTHS:
            self.wrong(scalar, "true or false", "Write `true` or `false`.")
        return scalar is not None and TRUTHS.get(scalar.text.strip().lower(), False)

    def word(self, node: Node | None, allowed: tuple[str, ...]) -> str | None:
        wanted = series([*map(code, allowed)], "or")
        scalar = self.scalar(node, wanted)
        if not scalar:
            return None
        if (word := scalar.text.strip().lower()) in allowed:
            return word
        meant = closest(word, allowed)
        self.wrong(scalar, wanted, f"Did you mean `{meant}`?" if meant else f"Write {wanted}.")
        return meant

    def whole(self, node: Node | None, least: int = -MAX_VALUE) -> int | None:
        scalar = self.scalar(node, "a whole number")
        if not scalar:
            return None
        text = scalar.text.strip()
        if not WHOLE.fullmatch(text):
            self.wrong(scalar, "a whole number", "Write only digits, such as `1000`.")
            return None
        if len(text) > 100 or abs(int(text)) > MAX_VALUE:
            self.log.stop("limit", scalar, "This number is past ±2⁶².", "Use a smaller number.")
        if int(text) < least:
            self.wrong(scalar, f"a number from {least} up", f"Write {least} or more.")
            return None
        return int(text)

    def chance(self, node: Node | None) -> Fraction | None:
        """None for a certainty."""
        scalar = self.scalar(node, "a chance")
        if not scalar:
            return None
        match = _CHANCE.fullmatch(scalar.text.strip())
        chance = None
        if match and match[1]:
            chance = Fraction(match[1]) / 100
        elif match and int(match[4]):
            chance = Fraction(int(match[3]), int(match[4]))
        if not match or chance is None or chance > 1:
            help = "Write a percent such as `20`, or a fraction such as `1/6`. For dice or a variable, use `if`."
            self.wrong(scalar, "a chance from 0 to 100", help)
            return Fraction(1, 2)
        if match[1] and not match[2] and 0 < chance < Fraction(1, 100):
            message = f"Chances are in percent, so this is about 1 time in {round(1 / chance):,}."
            help = f"Did you mean `{float(chance * 10_000):g}`? If not, write `{match[1]}%`."
            self.log.add("chance-fraction", scalar, message, help)
        return None if chance == 1 else chance
