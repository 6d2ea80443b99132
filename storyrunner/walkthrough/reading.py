"""Reading a walkthrough, and finding its story."""

import os
import re

from storyrunner.findings.finding import Edit, Finding, Log, Roll, StoryError, correction
from storyrunner.model.fields import TRUTHS, FieldReader, Fields
from storyrunner.model.keys import Key, Section
from storyrunner.support.files import names_in
from storyrunner.support.memory import collector_paused
from storyrunner.support.places import Place
from storyrunner.support.words import closest, code, nfc
from storyrunner.syntax.decoding import read_source
from storyrunner.syntax.yaml.nodes import Mapping, Node, Scalar, Vocabulary, elements, is_null
from storyrunner.syntax.yaml.reader import Reader
from storyrunner.walkthrough.file_names import on_disk
from storyrunner.walkthrough.script import FORMAT, Expectation, Step, Walkthrough

MAX_STEPS = 1_000_000
MAX_EXPECTATIONS = 1_000_000

_SEED = re.compile(r"[-+]?[0-9]{1,100}")
_TOTAL = re.compile(r"[0-9]{1,9}")
_SMALLEST = "A walkthrough has `story:` with the story's file, and `steps:` with a list of lines to type."

_LUCK = Key("lines", "Outcomes to use in place of the seed's.")
_EXPECT = Key("expectations", "What must be so afterwards.")
TOP = Section(
    "a walkthrough",
    {
        "story": Key("line", "The story's path from this file, or the name of a bundled story."),
        "format": Key("whole", "The version of the walkthrough format."),
        "save": Key("line", "The path, from this file, of a save to begin with."),
        "seed": Key("whole", "Decides the luck."),
        "luck": _LUCK,
        "expect": _EXPECT,
        "steps": Key("steps", "The lines to type."),
    },
)
STEP = Section("a step", {"do": Key("line", "The line to type."), "luck": _LUCK, "expect": _EXPECT})
EXPECT = Section(
    "`expect`",
    {
        "state": Key("id", "The state that the story is in."),
        "ending": Key("ending", "How the story has ended."),
        "says": Key("lines", "Words that the story has just shown."),
        "if": Key("expressions", "A condition that holds."),
        "offers": Key("lines", "Labels of options that are open."),
        "locks": Key("lines", "Labels of options that are shown, but locked."),
        "hides": Key("lines", "Labels that are not in the menu."),
        "refused": Key("truth", "The line is refused."),
        "fault": Key("truth", "The line meets a fault or an endless loop."),
    },
)
_VOCABULARY = Vocabulary(
    keys=frozenset((*TOP.keys, *STEP.keys, *EXPECT.keys)),
    prose=frozenset(("steps", "do", "says", "offers", "locks", "hides")),
    conditions=frozenset(("if",)),
    entry_key="do",
)


def read_walkthrough(path: str) -> Walkthrough:
    """Raises StoryError with all of its mistakes, or OSError if the file cannot be read."""
    log = Log()
    walk = draft_walkthrough(path, log)
    if log.errors:
        raise StoryError(log.findings)
    return walk


def draft_walkthrough(path: str, log: Log) -> Walkthrough:
    """As far as it can be read, with its mistakes in the log. Raises StoryError if nothing can be."""
    with collector_paused():
        return _WalkthroughReader(log).read(path, Reader(log, _VOCABULARY).read(read_source(path, log)))


def locate_story(walk: Walkthrough, bundled: dict[str, str]) -> str:
    """The path of its story. A file wins over a bundled story of the same name. Raises StoryError."""
    if walk.story is None:
        message = "This walkthrough does not say which story it is for."
        raise StoryError([Finding("bad-value", walk.opening.place, message, "Add a line such as `story: tale.yaml`.")])
    name = walk.story.text.strip().replace("\\", "/")
    folder = os.path.dirname(walk.path)
    for file in (on_disk(folder, name + suffix) for suffix in ("", ".yaml")):
        if os.path.isfile(file):
            # Through a link, `..` may not be the folder that the path seems to name.
            short = os.path.normpath(file)
            return short if os.path.exists(short) and os.path.samefile(short, file) else file
    if name in bundled:
        return bundled[name]
    meant = _file_meant(on_disk(folder, name), name) or closest(name, bundled)
    help = f"Did you mean {code(meant)}?" if meant else "Give the story's path from the folder of this walkthrough."
    raise StoryError([Finding("bad-value", walk.story, f"There is no story {code(name)}.", help)])


def _file_meant(path: str, name: str) -> str | None:
    folder, file = os.path.split(path)
    if os.path.isfile(os.path.join(folder, os.pardir, file)) and "/" not in name:
        return f"../{name}"
    near = closest(file, names_in(folder))
    return name.removesuffix(file) + near if near and near != file else None


class _WalkthroughReader(FieldReader):
    _expectations_read = 0

    def read(self, path: str, root: Node) -> Walkthrough:
        top = self._top_level(root)
        opening = self._step(None, Place(root.source, root.start, root.start), top)
        for each in opening.expectations:
            if each.key == "refused" and "save" not in top:
                message = "Nothing has been typed yet, so nothing can be refused."
                self.log.add("bad-value", each.node, message, "Move this to the `expect` of a step.")
        listed = elements(top.get("steps"))
        if isinstance(lone := top.get("steps"), Scalar) and "\n" in lone.source.text[lone.start : lone.end].strip():
            self.log.add("bad-value", lone, "These lines run together as one step.", "Start each step with `- `.")
        if len(listed) > MAX_STEPS:
            message = f"A walkthrough can have at most {MAX_STEPS:,} steps."
            self.log.stop("limit", listed[MAX_STEPS], message, "Take a shorter way, or split it.")
        steps = [opening]
        for node in listed:
            self._add_step(node, steps)
        story, seed = self.scalar(top.get("story"), "the story's file"), self._seed(top.get("seed"))
        if len(steps) == 1 and not opening.expectations and not self.log.errors:
            message = "This walkthrough has no steps and expects nothing, so it tests nothing."
            help = "List the lines to type under `steps:`, or play the story with `--record FILE`."
            self.log.add("bad-value", opening.place, message, help)
        save = self.scalar(top.get("save"), "a save's file")
        if save and "seed" in top:
            self.log.add("bad-value", top["seed"], "A save has its own luck.", "Remove `seed`, or `save`.")
        return Walkthrough(path, story, seed, opening, steps[1:], self.log.findings, save)

    def _top_level(self, root: Node) -> Fields:
        if not isinstance(root, Mapping):
            problem = "This file is empty." if is_null(root) else "This is not a walkthrough: it has no `steps`."
            self.log.stop("bad-value", root, problem, _SMALLEST)
        if "states" in root.entries:
            help = "To check it, use `storyrunner check`. To make a walkthrough, play it with `--record FILE`."
            self.log.stop("bad-value", root.entries["states"][0], "This is a story, not a walkthrough.", help)
        self.check_format(root, "walkthrough", FORMAT)
        return self.fields(root, TOP)

    def _seed(self, node: Node | None) -> int:
        scalar = self.scalar(node, "a whole number")
        if scalar and _SEED.fullmatch(scalar.text.strip()):
            return int(scalar.text)
        if scalar:
            self.wrong(scalar, "a whole number", "Write only digits, such as `7`.")
        return 0

    def _add_step(self, node: Node, steps: list[Step]) -> None:
        if not isinstance(node, Mapping):
            if line := self.scalar(node, "a line to type"):
                steps.append(Step(line.text, line))
            return
        first = next(iter(node.entries), "")
        if len(node.entries) == 1 and first.lower() not in STEP.keys | EXPECT.keys and not closest(first, ["expect"]):
            message = "The colon in this line makes its first words a key."
            self.log.add("syntax", node, message, "Put the whole line in quotes.")
            return
        fields = self.fields(node, STEP)
        if line := self.scalar(fields.get("do"), "a line to type"):
            steps.append(self._step(line.text, line, fields))
        elif fields.keys() == {"expect"} and "do" not in node.entries:
            steps[-1].expectations += self._expectations(fields["expect"])
        elif "do" not in fields and node.entries.keys() <= STEP.keys.keys():
            self.log.add("bad-value", node, "This step has nothing to type.", "Give it `do:` and the line.")

    def _unknown_key(self, key: Scalar, value: Node, section: Section, around: Mapping) -> str | None:
        name = key.text
        meant = closest(name, section.keys)
        if name in EXPECT.keys:
            help = f"Put it under `expect`, as in `expect: {{{name}: …}}`."
        elif meant:
            help = correction(f"Did you mean `{meant}`?", Edit(key, meant, is_name=True))
        else:
            help = f"The keys here are {', '.join(map(code, section.keys))}."
        self.log.add("unknown-key", key, f"{code(name)} is not a key of {section.noun}.", help)
        return None if meant in around.entries or name in EXPECT.keys else meant

    def _step(self, line: str | None, place: Place, fields: Fields) -> Step:
        luck = tuple(self._roll(scalar) for scalar in self.scalars(fields.get("luck"), "`yes`, `no` or a number"))
        return Step(line, place, luck, fields.get("luck"), self._expectations(fields.get("expect")))

    def _roll(self, scalar: Scalar) -> Roll:
        text = scalar.text.strip().lower()
        if _TOTAL.fullmatch(text):
            return int(text)
        if text not in TRUTHS:
            help = "List `yes` or `no` for each chance, the total for dice, and the number of the event for a `one_of`."
            self.wrong(scalar, "`yes`, `no` or a number", help)
        return TRUTHS.get(text, False)

    def _expectations(self, node: Node | None) -> list[Expectation]:
        found = []
        for element in elements(node):
            fields = self.fields(element, EXPECT)
            for key, (written, value) in element.entries.items() if isinstance(element, Mapping) else ():
                if key == "ending" and is_null(value):
                    # This is how `play --json` says that the story goes on.
                    found.append(Expectation(key, False, written))
                elif key in EXPECT.keys and is_null(value):
                    self._report_empty(key, written)
            for key, value in fields.items():
                many = EXPECT.keys[key].shape in ("lines", "expressions")
                for each in elements(value) if many else [value]:
                    if scalar := self.scalar(each, "a condition" if key == "if" else "a few words"):
                        found.append(Expectation(key, self._wanted(key, scalar), scalar))
                        self._count_expectation(scalar)
        return found

    def _count_expectation(self, place: Place) -> None:
        self._expectations_read += 1
        if self._expectations_read > MAX_EXPECTATIONS:
            message = f"With aliases written out, a walkthrough can have at most {MAX_EXPECTATIONS:,} expectations."
            self.log.stop("limit", place, message, "Expect less, or split it.")

    def _wanted(self, key: str, scalar: Scalar) -> str | bool:
        if key in ("refused", "fault") or (key == "ending" and scalar.text.strip().lower() in TRUTHS):
            return self.truth(scalar)
        if key == "ending":
            return self.word(scalar, ("win", "lose", "neutral")) or False
        if key != "state" and not scalar.text.strip():
            self._report_empty(key, scalar)
        return nfc(scalar.text)

    def _report_empty(self, key: str, place: Place) -> None:
        self.log.add("bad-value", place, f"This `{key}` is empty, so it tests nothing.", "Fill it, or remove it.")
