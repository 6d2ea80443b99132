"""Reading single values from nodes. Each reports its own mistakes, and then gives None or nothing."""

import re
from collections.abc import Iterable
from fractions import Fraction

from storyrunner.findings.finding import Edit, Log, correction
from storyrunner.model import keys
from storyrunner.model.keys import Section
from storyrunner.model.lints.misread_values import SUSPECT_KEYS, MisreadValues
from storyrunner.model.lints.punctuation import (
    corrected,
    report_bare_markup,
    report_swallowed_brace,
    report_tight_colon,
    warn_if_cut,
)
from storyrunner.support.places import Place
from storyrunner.support.words import closest, code, did_you_mean, nfc, series
from storyrunner.syntax.expressions import MAX_VALUE
from storyrunner.syntax.numerals import chance_meant, split_meant, whole_meant
from storyrunner.syntax.yaml.nodes import MARKUP, NULLS, Mapping, Node, Scalar, Sequence, elements, is_null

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
    **dict.fromkeys(("shown", "show_if", "visible_if"), ("visible",)),
    **dict.fromkeys(("fairmath", "fair_math"), ("fair",)),
    "title": ("name",),
    "variables": ("vars",),
    "initial": ("start",),
    "name": ("title",),
    "unset": ("clear",),
    "hp": ("health",),
    "contains": ("holds",),
}
# Keys that belong elsewhere, with how to put them there.
_ELSEWHERE = {
    (keys.STORY.noun, "undo"): "Write `allow: {undo: false}`.",
    (keys.STORY.noun, "hint"): "Write `allow: {hint: false}`.",
    (keys.STORY.noun, "chapter"): "Put `chapter` on a state, or at the top of an included file.",
    (keys.OPTION.noun, "hidden"): "Say when it is shown instead, as in `visible: not asleep`.",
    (keys.EVENT.noun, "options"): "Only a state or an option waits for a choice. Put them on the one around this.",
    (keys.PAGE.noun, "if"): "A page can always be opened. Put the condition in its text: `{if …}…{end}`.",
}
_EQUATION = re.compile(r"(\w+) *= *([^=\n]+)")
_SECTIONS = (keys.STATE, keys.OPTION, keys.DRAW, keys.STORY, keys.ITEM, keys.CHARACTER)
_STATE_KEYS = keys.STATE.keys.keys()


def describe(node: Node) -> str:
    if isinstance(node, Scalar):
        return "nothing" if is_null(node) else code(node.text)
    return "a list" if isinstance(node, Sequence) else "keys with values"


def _key_meant(name: str, section: Section, around: Mapping, home: Section | None) -> str | None:
    if alike := next((word for word in _MEANT.get(name.lower(), ()) if word in section.keys), None):
        return alike
    if home and len(name) < 6:
        return None
    return closest(name, (key for key in section.keys if key not in around.entries)) or closest(name, section.keys)


class FieldReader:
    def __init__(self, log: Log) -> None:
        self.log = log
        self.misread = MisreadValues(log)
        self.lost: list[Place] = []
        """What could not be read. A name that is written there may well be defined there."""
        self._misindented: Mapping | None = None
        """The last mapping that had another's keys. They come in runs, from one slip."""

    def wrong(self, node: Node, wanted: str, help: str) -> None:
        self.log.add("bad-value", node, f"Expected {wanted} here, but found {describe(node)}.", help)

    def check_format(self, root: Mapping, noun: str, newest: int) -> None:
        version = root.entries.get("format", (root, None))[1]
        if version and not is_null(version) and (self.whole(version, 1) or 1) > newest:
            message = f"This {noun} is in a newer format than {newest}, the newest that this storyrunner reads."
            self.log.stop("bad-value", version, message, "Upgrade storyrunner.")

    def fields(self, node: Node, section: Section) -> Fields:
        """The known keys that have values. A misspelt key is read as the one meant, to find more mistakes."""
        found: Fields = {}
        if type(node) is not Mapping:
            self._not_keys(node, section)
            return found
        for name, (key, value) in node.entries.items():
            known = name if name in section.keys else self._unknown_key(key, value, section, node)
            if known and (type(value) is not Scalar or value.style or value.text not in NULLS):
                is_clear = type(value) is Scalar and known not in SUSPECT_KEYS and value.style not in ("|", ">")
                found[known] = value if is_clear else self.misread.check(known, value, section, node)
            elif known and isinstance(value, Scalar) and not value.text and known in keys.VOCABULARY.prose:
                warn_if_cut(value, self.log)
        return found

    def _not_keys(self, node: Node, section: Section) -> None:
        if is_null(node):
            return
        self.lost.append(node)
        first = "text" if "text" in section.keys else next(iter(section.keys))
        help = f"Write keys with values, such as `{first}: …`, each on its own indented line with no dash."
        if section is keys.ALLOW:
            help = "Write `allow: {undo: false, hint: false}`, with only what you want to forbid."
        elif isinstance(node, Scalar):
            if report_tight_colon(node, self.log):
                return
            word, _, rest = node.text.partition(" ")
            if word in section.keys and rest:
                mended = f"{word}:" if rest.startswith("- ") else f"{word}: {rest}"
                colon = Edit(node.part(0, len(word)), f"{word}:")
                help = correction(f"Write a colon after the key: {code(mended)}.", colon)
            elif first == "text":
                help = f"To show these words, write {code(f'text: {node.text}')} on an indented line of its own."
        self.wrong(node, f"the keys of {section.noun}", help)

    def _unknown_key(self, key: Scalar, value: Node, section: Section, around: Mapping) -> str | None:
        name = key.text
        if self._is_broken(key, value):
            return None
        if MARKUP.match(around.source.text, around.start, around.end):
            takes_text = section in (keys.PAGE, keys.ITEM, keys.CHARACTER)
            report_bare_markup(around, self.log, "" if takes_text else "text")
            return None
        home = next((other for other in _SECTIONS if name in other.keys), None)
        is_state = isinstance(value, Mapping) and bool(value.entries) and value.entries.keys() <= _STATE_KEYS
        advice = _ELSEWHERE.get((section.noun, name))
        meant = None if advice or (is_state and "states" in section.keys) else _key_meant(name, section, around, home)
        if advice:
            help = advice
        elif meant:
            help = did_you_mean(name, meant) + " Keys are in lower case." * (name.lower() == meant)
            help = correction(help, Edit(key, meant, is_name=True))
        elif section is keys.DRAW and name in ("chance", "else"):
            help = "Give each event of a `one_of` a `weight` instead."
        elif section is keys.INCLUDED and name in keys.STORY.keys:
            help = f"Move `{name}` to the story's main file."
        elif section is keys.STATE and name in ("if", "chance", "once", "then", "else", "one_of"):
            help = f"`{name}` is a key of an option or an event. Put it under `options` or `events`."
        elif home:
            if self._misindented is around:
                self.lost += key, value
                return None
            self._misindented = around
            help = f"`{name}` is a key of {home.noun}. Check how far this line is indented."
        elif section is keys.OPTION and not name[:1].islower() and "text" not in around.entries:
            help = f"If {code(name)} is a choice that follows this one, write `options:` above it, and indent it."
            help += " If it is an alternative to this one, indent it less."
        elif is_state:
            help = f"If {code(name)} is a state, put it under `states:`, indented as far as the other states."
        else:
            help = f"The keys here are {series([*map(code, section.keys)])}."
            if "text" in around.entries and (" " in name or name[:1].isupper()):
                help = "If this line is part of the text, indent it further, and put `>` after `text:`. " + help
        self.log.add("unknown-key", key, f"{code(name)} is not a key of {section.noun}.", help)
        # `Two` may as well be a line of prose as a slip for `to`.
        if meant and meant not in around.entries and (name.islower() or name.lower() == meant or len(name) > 4):
            return meant
        self.lost += key, value
        return None

    def entries(self, node: Node | None, example: str) -> Iterable[tuple[str, tuple[Scalar, Node]]]:
        """The entries of a mapping whose keys the author chooses."""
        if isinstance(node, Mapping):
            return (entry for entry in node.entries.items() if "{" not in entry[0] or not self._is_broken(*entry[1]))
        if node is not None and not (isinstance(node, Sequence) and not node.items):
            self.lost.append(node)
            if not (isinstance(node, Scalar) and report_tight_colon(node, self.log)):
                help = f"Write each as `{example}`, on its own indented line with no dash before it."
                if isinstance(node, Scalar) and (equation := _EQUATION.fullmatch(node.text)):
                    help = f"Write {code(f'{equation[1]}: {equation[2]}')}, on an indented line of its own."
                self.wrong(node, "names with values", help)
        return ()

    def _is_broken(self, key: Scalar, value: Node) -> bool:
        if is_broken := report_swallowed_brace(key, self.log):
            self.lost += key, value
        return is_broken

    def scalar(self, node: Node | None, wanted: str) -> Scalar | None:
        if node is None or (type(node) is Scalar and (node.style or node.text not in NULLS)):
            return node
        self.lost.append(node)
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

    def line(self, node: Node | None, is_prose: bool = True) -> str | None:
        scalar = node and self.scalar(node, "a few words")
        if not scalar:
            return None
        if is_prose and scalar.source.has_hash:
            warn_if_cut(scalar, self.log)
        return nfc(scalar.text.strip())

    def truth(self, node: Node | None, also: str = "") -> bool:
        scalar = self.scalar(node, "true or false")
        if scalar and scalar.text.strip().lower() not in TRUTHS:
            meant = "false" if scalar.text.lower() in ("0", "n", "none", "never") else "true"
            self.wrong(scalar, "true or false", corrected(scalar, meant, "Write `true` or `false`, as in {}." + also))
        return scalar is not None and TRUTHS.get(scalar.text.strip().lower(), False)

    def word(self, node: Node | None, allowed: tuple[str, ...]) -> str | None:
        wanted = series([*map(code, allowed)], "or")
        scalar = self.scalar(node, wanted)
        if not scalar:
            return None
        if (word := scalar.text.strip().lower()) in allowed:
            return word
        meant = closest(word, allowed)
        help = correction(did_you_mean(word, meant), Edit(scalar, meant, is_name=True)) if meant else f"Write {wanted}."
        self.wrong(scalar, wanted, help)
        return meant

    def whole(self, node: Node | None, least: int = -MAX_VALUE) -> int | None:
        scalar = self.scalar(node, "a whole number")
        if not scalar:
            return None
        text = scalar.text.strip()
        if not WHOLE.fullmatch(text):
            meant = whole_meant(text)
            help = corrected(scalar, meant, "Write only digits: {}.") if meant else "Write only digits, such as `1000`."
            self.wrong(scalar, "a whole number", help)
            return None
        if len(text) > 1000 or abs(int(text)) > MAX_VALUE:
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
        written = scalar.text.strip()
        match = _CHANCE.fullmatch(written)
        chance = None
        if match and match[1]:
            chance = Fraction(match[1]) / 100
        elif match and int(match[4]):
            chance = Fraction(int(match[3]), int(match[4]))
        if not match or chance is None or chance > 1:
            help = "Write a percent such as `20`, or a fraction such as `1/6`. For dice or a variable, use `if`."
            if meant := chance_meant(written):
                help = corrected(scalar, meant, "Write a percent or a fraction: {}.")
            self.wrong(scalar, "a chance from 0 to 100", help)
            return Fraction(1, 2)
        if meant := split_meant(written):
            message = f"{code(written)} is a fraction here, so this is a chance of {float(chance):.0%}."
            self.log.add("bad-value", scalar, message, corrected(scalar, meant, "Write the percent: {}."))
        if match[1] and not match[2] and "." in written and 0 < chance <= Fraction(1, 100):
            message = f"Chances are in percent, so this is about 1 time in {round(1 / chance):,}."
            meant = f"{float(chance * 10_000):g}"
            help = correction(f"Did you mean `{meant}`? If not, write `{match[1]}%`.", Edit(scalar, meant))
            self.log.add("chance-fraction", scalar, message, help)
        return None if chance == 1 else chance
