"""Planning a rename: the edits to every file, tried out before any is made."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from storyrunner.core.program import Program
from storyrunner.core.text import plain
from storyrunner.editor.equivalence import difference, moves_dice
from storyrunner.editor.index import Index, Symbol, Walk, parts_of
from storyrunner.editor.spelling import as_written, edited, in_order
from storyrunner.editor.translations import translation_edits
from storyrunner.editor.yaml_edits import Values, add_definition, add_keys, give_label, give_value
from storyrunner.findings.finding import Edit, StoryError
from storyrunner.model.fields import TRUTHS
from storyrunner.model.story import DEATH, HEALTH, HERE, PLAYER, Model, Option, chain, every_event
from storyrunner.parser.names import Fit, Names
from storyrunner.parser.vocabulary import Vocabulary
from storyrunner.project.search import StorySearch
from storyrunner.project.stories import bundled_stories
from storyrunner.story import load, program_of
from storyrunner.support.places import Place
from storyrunner.support.problems import Problem
from storyrunner.support.words import code, nfc, printable
from storyrunner.syntax.decoding import files_as
from storyrunner.syntax.expressions import is_name
from storyrunner.syntax.yaml.nodes import Mapping, Node, Scalar, elements, is_null
from storyrunner.walkthrough.suite import Suite

_UNDER = {"variable": "start", "thing": "description"}
"""The key that a value which stands alone is short for."""
_ANOTHER = "Choose another name."


class Plan(NamedTuple):
    files: dict[str, list[Edit]]
    """By real path, in order."""
    notes: list[str]
    """What was added besides the `was` and why, and what a reader could notice."""


def check_renamable(index: Index, symbol: Symbol) -> Model:
    """Raises Problem."""
    if not index.model or index.draft.has_errors:
        first = next(finding for finding in index.draft.findings if finding.severity == "error")
        message = f"The story has an error at {first.place}, so some uses of the name could be missed."
        raise Problem(message, f"Mend it first: {first.message}", 1)
    if symbol == ("variable", HEALTH):
        raise Problem("`health` is built in.", "To change what the reader sees, write `health: {name: Stamina}`.", 1)
    if symbol == ("state", DEATH) and index.model.has_health:
        raise Problem("`death` is where the story goes when health runs out.", "Give it a `title` instead.", 1)
    return index.model


def plan_rename(index: Index, symbol: Symbol, new: str, home: str | None) -> Plan:
    """`home` is where the writer works, and may keep walkthroughs. Raises Problem if it cannot be done safely."""
    renames = [_Rename(index, symbol, nfc(new), home)]
    seen = {os.path.realpath(index.path)}
    for rename in renames:
        # Another story that includes one of the changed files has to change with it.
        changed = {place.source.name for place in (rename.definition, *rename.uses)} & {*rename.index.files[1:]}
        for other in StorySearch(sorted(changed), changed=True).targets:
            if os.path.realpath(other.path) not in seen:
                seen.add(os.path.realpath(other.path))
                if symbol in (sharer := Index(other.path)).definitions or sharer.draft.has_errors:
                    renames.append(_Rename(sharer, symbol, nfc(new), home))
    try:
        return _tried(renames, keeps_own_name=False)
    except Problem:
        if renames[0].was[:1] != (renames[0].new,):
            raise
    # Varying text goes by the first id in `was`, even if that is the present one again.
    return _tried(renames, keeps_own_name=True)


def _tried(renames: list["_Rename"], keeps_own_name: bool) -> Plan:
    by_file = defaultdict(list)
    for rename in renames:
        for edit in rename.edits(keeps_own_name):
            by_file[os.path.realpath(edit.place.source.name)].append(edit)
    files = {path: in_order(edits) for path, edits in by_file.items()}
    for rename in renames:
        rename.verify({path: edited(edits) for path, edits in files.items()})
    return Plan(files, [*dict.fromkeys(note for rename in renames for note in rename.notes)])


class _Rename:
    """In one story."""

    def __init__(self, index: Index, symbol: Symbol, new: str, home: str | None) -> None:
        self.index, self.symbol, self.new = index, symbol, new
        self.kind, self.old = symbol
        self.model = check_renamable(index, symbol)
        self.story = index.draft.story()
        self._former = {part: was for part, _, was in parts_of(self.model)}
        self.was, self.definition = self._former[symbol], index.definitions[symbol]
        self._check_new_name()
        self.walks = index.walks(home)
        for walk in self.walks:
            self._check_walk(walk)
        self.uses = index.uses(symbol, self.walks)
        self.notes: list[str] = []

    def _check_new_name(self) -> None:
        kind, old, new, model = self.kind, self.old, self.new, self.model
        if new == old:
            raise Problem(f"It is already called {code(new)}.", _ANOTHER, 1)
        if not new or new != new.strip() or "\n" in new or printable(new) != new:
            raise Problem("A name is one line, with no space at either end.", _ANOTHER, 1)
        if kind == "variable" and (not is_name(new) or new == HEALTH or new.lower() in TRUTHS):
            help = "Use letters, digits and `_`, as in `met_king`, but no word of the language and no dice."
            raise Problem(f"{code(new)} cannot be the name of a flag, a variable or a formula.", help, 1)
        is_place = kind == "thing" or (kind == "state" and model.states[old].room)
        if (is_place and new in (PLAYER, HERE)) or (model.has_health and (kind, new) == ("state", DEATH)):
            raise Problem(f"{code(new)} has a meaning of its own in a story.", _ANOTHER, 1)
        if taken := self.index.definitions.get(Symbol(kind, new)):
            raise Problem(f"{code(new)} is taken, at {taken}.", _ANOTHER, 1)
        for part, was in self._former.items():
            if part.kind == kind and part != self.symbol and (name := new if new in was else old) in was:
                message = f"{code(name)} is in the `was` of {code(part.name)}, so old saves could mix the two up."
                raise Problem(message, _ANOTHER if name == new else "Take it out of that `was` first.", 1)

    def _check_walk(self, walk: Walk) -> None:
        for finding in walk.findings:
            if finding.severity == "error" and self.old in nfc(finding.place.source.text):
                message = f"The walkthrough has an error at {finding.place}, so some uses of the name could be missed."
                raise Problem(message, f"Mend it first: {finding.message}", 1)

    def edits(self, keeps_own_name: bool) -> Iterator[Edit]:
        for place in (self.definition, *self.uses):
            yield from as_written(Edit(place, self.new, is_name=True))
        yield from translation_edits(self.index, self.symbol, self.new)
        yield from self._labels()
        if self.kind != "variable" or self.old not in self.model.formulas:
            yield from self._additions(keeps_own_name)

    def _additions(self, keeps_own_name: bool) -> Iterator[Edit]:
        at = self.definition
        entries = self.index.entries(at.source.name)
        key, value = next(((key, value) for _, key, value in entries if key.start == at.start), (None, None))
        values = self._shown_names(value)
        if own := None if keeps_own_name else _in_was(value, self.new):
            yield from as_written(Edit(own, self.old, is_name=True))
        elif self.old not in self.was:
            values["was"] = [self.old]
        if moves_dice(self.model, self.symbol, self.new):
            self.notes.append("Dice are rolled in the order of their names, so the old one is kept under `rolls_as`.")
            values["rolls_as"] = self.old
        if key and value:
            yield from add_keys(key, value, values, _UNDER.get(self.kind, ""))
        elif key:
            yield from give_value(key, values)
        elif root := self.index.tree(self.index.path):
            self.notes.append("The flag was not listed, so it is added under `vars`, to have a place for its `was`.")
            yield from add_definition(root, "vars", self.new, {"start": False, **values, "was": self.old})

    def _shown_names(self, definition: Node | None) -> Values:
        """The keys that keep what the reader sees and types, where that came from the id."""
        values: Values = {}
        if self.kind == "state" and (state := self.model.states[self.old]).room and not state.title:
            values["title"] = self.old
        elif self.kind == "thing":
            name = definition.entries.get("name") if isinstance(definition, Mapping) else None
            if not name or is_null(name[1]):
                values["name"] = self.old
            elif not _is_covered(program_of(self.story), self.old):
                values["aliases"] = [self.old]
        for key in values:
            verb = "typed" if key == "aliases" else "saw"
            self.notes.append(f"The reader {verb} the old id, so it is kept under `{key}`.")
        return values

    def _labels(self) -> Iterator[Edit]:
        """A `title` would also show as a heading, unless the state is a room, which has one anyway."""
        if self.kind != "state" or (state := self.model.states[self.old]).room or state.title:
            return
        if state.ending:
            self.notes.append("It has no `title`, so the page's list of endings will show the new id.")
        links = set[Place](self.uses)
        for option in chain(every_event(self.model)):
            if not isinstance(option, Option) or option.label != plain(self.old):
                continue
            node = option.place
            if node in links or (isinstance(node, Mapping) and "text" not in node.entries):
                assert isinstance(node, Scalar | Mapping)
                self.notes.append("The old id was the label of an option, so it is kept as its `text`.")
                yield from give_label(node, re.sub(r"[{}]", r"\g<0>\g<0>", self.old))

    def verify(self, texts: dict[str, str]) -> None:
        passed = _passing(self.walks)
        with files_as(texts):
            try:
                renamed = load(self.index.path)
                problem = difference(self.story, renamed, self.symbol, self.new)
            except StoryError as error:
                first = next(finding for finding in error.findings if finding.severity == "error")
                problem = f"the story would have an error at {first.place}: {first.message.removesuffix('.')}"
            if not problem and (failing := passed - _passing(self.walks)):
                problem = f"the walkthrough {code(os.path.basename(min(failing)))} would fail"
        if problem:
            help = "Nothing was changed. Choose another name, or make this change by hand."
            raise Problem(f"With {code(self.old)} renamed to {code(self.new)}, {problem}.", help, 1)


def _in_was(definition: Node | None, name: str) -> Scalar | None:
    was = definition.entries.get("was") if isinstance(definition, Mapping) else None
    former = (each for each in elements(was and was[1]) if isinstance(each, Scalar))
    return next((each for each in former if nfc(each.text) == name and definition and definition.holds(each)), None)


def _is_covered(program: Program, id: str) -> bool:
    """Whether the thing's name and aliases would make its id understood anyway."""
    thing, words = next(thing for thing in program.world.things if thing.id == id), Vocabulary(program)
    names = Names([replace(thing, number=0, id="")], words.plain, words.glossary)
    phrase = " ".join(words.plain(id))
    return not phrase or (bool(names.among(phrase)) and names.fit(phrase, 0) < Fit.PART)


def _passing(walks: list[Walk]) -> set[str]:
    suite = Suite(bundled_stories())
    return {walk.path for walk in walks if suite.run(walk.path).passed}
