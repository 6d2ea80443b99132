"""Looking up the ids and names that a story uses, with a suggestion for each that is unknown."""

import re
import unicodedata
from collections import ChainMap
from collections.abc import Collection
from functools import cached_property

from storyrunner.findings.finding import Edit, Log, correction
from storyrunner.model.lints.punctuation import report_cut_label, report_tight_colon
from storyrunner.model.mentions import NOTED, Mention, Term
from storyrunner.model.story import HEALTH, HERE, PLAYER, Model, ThingDef, Variable
from storyrunner.support.places import Place
from storyrunner.support.words import closest, code, did_you_mean, nfc
from storyrunner.syntax.yaml.nodes import Scalar

# Each suggestion reads every known name, so a large story full of unknown ones must stop asking.
_COMPARISONS_ALLOWED = 300_000
_BETWEEN_NAMES = re.compile(r" - |, ?| ")
_LINK = re.compile(r"\b(to|call): +$")
_WORD = re.compile(r"\w+")

_HOW_TO_DEFINE = {
    "state": "Add it under `states`, or name a state that exists.",
    "event": "Add it under the top-level `events`. To show these words, write `text:` before them.",
    "item": "Add it under the top-level `items`.",
    "character": "Add it under the top-level `characters`.",
    "item or character": "Add it under the top-level `items` or `characters`.",
    "place": "Name a room, a container, a character, `player` or `here`.",
    "variable": "Add it under `vars`, with its start value.",
    "flag or variable": "Set it somewhere with `set`, or add it under `flags` or `vars`.",
}


class Names:
    def __init__(self, model: Model, log: Log, lost: list[Place]) -> None:
        self.model = model
        self.log = log
        self._lost = lost
        self._lost_words: set[str] = set()
        self._suggestions: dict[tuple[str, str], str | None] = {}
        self._undeclared: set[str] = set()
        self._comparisons = 0
        self.expanded = 0
        """How many terms the uses of formulas have come to, when written out."""
        self.mentions = NOTED.get()

    def note(self, wanted: str, name: str, place: Place) -> None:
        if self.mentions is None:
            return
        # The value of a `health` effect stands for that name, but does not spell it.
        if isinstance(place, Term) or (isinstance(place, Scalar) and nfc(place.text) == name):
            self.mentions.append(Mention(wanted, name, place))

    def term(self, node: Scalar, start: int, end: int) -> Place:
        place = node.part(start, end)
        return place if self.mentions is None else Term(place.source, place.start, place.end, node, (start, end))

    def unknown(self, kind: str, name: str, place: Place, known: Collection[str], help: str | None = None) -> None:
        if self._may_be_lost(name):
            return
        if kind in ("state", "event") and isinstance(place, Scalar) and report_tight_colon(place, self.log):
            return
        if kind == "state" and isinstance(place, Scalar) and report_cut_label(place, self.log):
            return
        message, meant = f"There is no {kind} {code(name)}.", self._suggest(kind, name, known)
        if name == HEALTH and "variable" in kind:
            message, help, meant = "This story has no health.", "Add `health: 100` at the top level.", None
        elif meant:
            self.model.guesses[name] = meant
            help = correction(did_you_mean(name, meant), Edit(place, meant, is_name=True))
        elif len(parts := _BETWEEN_NAMES.split(name)) > 1 and all(part in known for part in parts):
            listed = code(f"[{', '.join(parts)}]")
            help = correction(f"Write {listed}.", Edit(place, f"[{', '.join(parts)}]"))
            if " - " in name:
                help = "These entries have run together. Line up their dashes."
            if kind == "state" and " - " not in name and _LINK.search(place.source.text, place.start - 9, place.start):
                help = f"Name one state. For a draw, write {code(f'one_of: [{{to: {parts[0]}}}, {{to: {parts[1]}}}]')}."
            self.model.guesses.update((part, part) for part in parts)
        if "variable" in kind and not meant:
            # One line under `vars` mends every use.
            if name in self._undeclared:
                return
            self._undeclared.add(name)
        self.log.add("unknown-name", place, message, help or _HOW_TO_DEFINE[kind])

    def _suggest(self, kind: str, name: str, known: Collection[str]) -> str | None:
        if (kind, name) not in self._suggestions:
            self._comparisons += len(known)
            typed = unicodedata.normalize("NFKC", name).strip("“”‘’")
            may_look = self._comparisons < _COMPARISONS_ALLOWED
            self._suggestions[kind, name] = closest(typed, known) if may_look else None
        return self._suggestions[kind, name]

    def _may_be_lost(self, name: str) -> bool:
        """Whether a part that could not be read, and has been reported, may define this name."""
        for place in set(self._lost):
            self._lost_words.update(_WORD.findall(nfc(place.source.text[place.start : place.end])))
        self._lost.clear()
        words = _WORD.findall(name)
        return bool(words) and self._lost_words.issuperset(words)

    def state(self, id: str, place: Place, wanted: str = "state", help: str | None = None) -> bool:
        self.note(wanted, id, place)
        if id in self.model.states:
            return True
        self.unknown("state", id, place, self.model.states, help)
        return False

    def room(self, id: str, place: Place) -> bool:
        if not self.state(id, place, "room"):
            return False
        if not self.model.states[id].room:
            help = "Give it `exits`, `items` or `characters` to make it one."
            self.log.add("bad-value", place, f"The state {code(id)} is not a room.", help)
        return self.model.states[id].room is not None

    def variable(self, name: str, place: Place, kind: str = "variable", help: str | None = None) -> Variable | None:
        self.note(kind, name, place)
        variable = self.model.variables.get(name)
        if name in self.model.formulas:
            self.model.formulas[name].read = True
            message = f"{code(name)} is a formula, so it is worked out and cannot be given a value."
            self.log.add("bad-value", place, message, "Change a variable that it uses, or move it to `vars`.")
        elif not variable:
            known = ChainMap[str, object](self.model.variables, self.model.formulas)  # type: ignore[arg-type]
            self.unknown(kind, name, place, known if self.model.formulas else self.model.variables, help)
        return variable

    def thing(self, id: str, place: Place, kind: str = "item or character") -> ThingDef | None:
        self.note(kind, id, place)
        thing = self.model.things.get(id)
        if not thing:
            self.unknown(kind, id, place, self.model.things)
        elif kind == ("item" if thing.is_character else "character"):
            is_not = "a character, not an item" if thing.is_character else "an item, not a character"
            self.log.add("bad-value", place, f"{code(id)} is {is_not}.", f"Name one of the story's `{kind}s` here.")
            return None
        return thing

    def place(self, id: str, place: Place) -> None:
        """Somewhere that a thing can be."""
        self.note("place", id, place)
        states, holder = self.model.states, self.model.things.get(id)
        if id in (PLAYER, HERE) or (id in states and states[id].room):
            return
        if holder and not holder.is_character and not holder.is_container:
            message = f"The item {code(id)} is not a container."
            self.log.add("bad-value", place, message, "Give it `holds: []` to make it one.")
        elif not holder and id in states:
            self.room(id, place)
        elif not holder:
            self.unknown("place", id, place, self._places)

    @cached_property
    def _places(self) -> dict[str, None]:
        return dict.fromkeys([*self.model.states, *self.model.things, PLAYER, HERE])
