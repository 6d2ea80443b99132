"""A story's passages, parsed, and sorted by the part that each plays."""

import re

from storyrunner.support.words import code
from storyrunner.twine.conversion import scripts
from storyrunner.twine.notes import Lost, Reason
from storyrunner.twine.passages import Notice, Passage, TwineError, TwineStory
from storyrunner.twine.syntax.harlowe import Harlowe
from storyrunner.twine.syntax.markup import Markup
from storyrunner.twine.syntax.other_formats import OtherFormat
from storyrunner.twine.syntax.sugarcube import SugarCube
from storyrunner.twine.traversal import concatenated, contains, find
from storyrunner.twine.tree import Body, Goto, Group, Include, Link, Role

_CODE_TAGS = {"script": Reason.SCRIPT, "stylesheet": Reason.STYLE} | dict.fromkeys(
    ("Twine.image", "Twine.audio", "Twine.video", "Twine.vtt"), Reason.MEDIA
)
_NOTE_TAGS = {"Twine.private", "annotation", "debug-startup", "debug-header", "debug-footer"}
_HARLOWE_PARTS = ("startup", "header", "footer")
_SUGARCUBE_PARTS = {
    "StoryInit": "startup",
    "PassageReady": "ready",
    "PassageHeader": "header",
    "PassageFooter": "footer",
    "PassageDone": "done",
    "StoryCaption": "sidebar",
    "StoryMenu": "sidebar",
    "StoryAuthor": "author",
    "StorySubtitle": "subtitle",
    **dict.fromkeys(("StoryInterface", "StoryBanner", "StoryShare", "StoryDisplayTitle"), "layout"),
}
SPECIAL_TAGS = frozenset({*_HARLOWE_PARTS, "nobr", "widget", "init", "bookmark", "noreturn", "start"})


class ParsedStory:
    def __init__(self, story: TwineStory) -> None:
        self.notices = story.notices
        self.format, self.markup = self._dialect(story)
        is_known = self.markup is not OtherFormat or self.format.lower().startswith(("snowman", "chapbook"))
        self.unconverted = [] if is_known else ["Any logic in this story format, which is read as links and text."]
        self.passages: dict[str, Passage] = {}
        self.trees: dict[Passage, Body] = {}
        self.ordinary: list[Passage] = []
        self.set_aside: list[Lost] = []
        """Whole passages that are not story at all, such as scripts."""
        self.notes: list[Passage] = []
        self._parts: dict[str, list[Passage]] = {}
        readable = [p for p in story.passages if "script" in p.tags or p.name == "StoryInit"]
        sources = [p.whole for p in readable if self.markup is SugarCube]
        self._joins_lines = any(map(scripts.joins_lines, sources))
        self.first_values = [change for source in sources for change in scripts.first_values(source)]
        self.on_each_passage = [node for source in sources for node in scripts.on_each_passage(source)]
        self.functions = {name: function for source in sources for name, function in scripts.functions(source)}
        for passage in story.passages:
            self._add(passage)
        for name, link in (found for source in sources for found in scripts.onward_links(source, self.passages)):
            if not contains(tree := self.trees[self.passages[name]], Link, Goto, Include):
                self.trees[self.passages[name]] = [*tree, link]
        if self.markup is Harlowe:
            for passages in self._parts.values():
                passages.sort(key=lambda passage: passage.name)
        self.everything = concatenated(self.trees.values())
        self.widgets = {group.name: group for group in find(self.everything, Group) if group.role is Role.WIDGET}
        self._trimmed = {name.strip(): name for name in self.passages}
        self.start = self._start(story)

    def named(self, name: str) -> str:
        """The name that a link means. Spaces at its ends count only where they tell two passages apart."""
        return name if name in self.passages else self._trimmed.get(name.strip(), name.strip())

    def part(self, name: str) -> list[Passage]:
        """The passages that are the `startup`, `header`, `footer` and so on."""
        return self._parts.get(name, [])

    def _dialect(self, story: TwineStory) -> tuple[str, type[Markup]]:
        name = story.format.strip()
        if name.lower().startswith("harlowe"):
            return name, Harlowe
        if name.lower().startswith(("sugarcube", "sugarcane")):
            return name, SugarCube
        if name:
            message = (
                f"The story format {code(name)} is imported as links and text only. "
                "Macros are converted from Harlowe and SugarCube."
            )
            self.notices.append(Notice(story.place, message))
            return name, OtherFormat
        prose = [passage.text for passage in story.passages if _CODE_TAGS.keys().isdisjoint(passage.tags)]
        harlowe = sum(len(re.findall(r"\([a-z-]{1,30}:", text)) for text in prose)
        sugarcube = sum(len(re.findall(r"<<[a-z/=]|\]\[\$", text)) for text in prose)
        sugarcube += sum(passage.name in _SUGARCUBE_PARTS for passage in story.passages)
        name, markup = ("SugarCube", SugarCube) if sugarcube > harlowe else ("Harlowe", Harlowe)
        self.notices.append(Notice(story.place, f"The story names no story format, so it is read as {name}."))
        return name, markup

    def _add(self, passage: Passage) -> None:
        reason = next((_CODE_TAGS[tag] for tag in passage.tags if tag in _CODE_TAGS), None)
        part = self._part_of(passage)
        if passage.copy_of and (part or passage.copy_of in _SUGARCUBE_PARTS):
            self.notes.append(passage)
        elif reason or part == "layout":
            if passage.text.strip():
                self.set_aside.append(Lost(reason or Reason.STYLE, passage.whole))
        elif _NOTE_TAGS.intersection(passage.tags):
            self.notes.append(passage)
        else:
            self.passages[passage.name] = passage
            self.trees[passage] = self.markup(passage, collapsing=self._joins_lines).parse()
            (self._parts.setdefault(part, []) if part else self.ordinary).append(passage)

    def _part_of(self, passage: Passage) -> str | None:
        if self.markup is Harlowe:
            return next((tag for tag in passage.tags if tag in _HARLOWE_PARTS), None)
        if self.markup is SugarCube:
            by_tag = "widget" if "widget" in passage.tags else "startup" if "init" in passage.tags else None
            return _SUGARCUBE_PARTS.get(passage.name, by_tag)
        return None

    def _start(self, story: TwineStory) -> Passage:
        if (name := self.named(story.start)) in self.passages:
            return self.passages[name]
        if not self.ordinary:
            raise TwineError(story.place, "This story has no passages to read.", "Add a passage called `Start`.")
        named = (p for p in self.ordinary if p.name.lower() == "start" or "start" in p.tags)
        start = self.passages.get("Start") or next(named, self.ordinary[0])
        if story.start or start.name != "Start":
            cause = (
                f"The first passage, {code(story.start)}, does not exist"
                if story.start
                else "No passage is marked as the first"
            )
            self.notices.append(Notice(story.place, f"{cause}, so the story starts at {code(start.name)}."))
        return start
