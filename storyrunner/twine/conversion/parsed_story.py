"""A story's passages, parsed, and sorted by the part that each plays. Its scripts are only ever read, never run."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from storyrunner.support.words import code
from storyrunner.twine.conversion.constant_folding import fold, is_data
from storyrunner.twine.conversion.slips import Slips
from storyrunner.twine.media import Media
from storyrunner.twine.passages import UNTITLED, Lost, Notice, Origin, Passage, Reason, TwineError, TwineStory
from storyrunner.twine.reading.published import attributes
from storyrunner.twine.syntax import controls, oddities, style_sheets
from storyrunner.twine.syntax.expression_parser import STRING
from storyrunner.twine.syntax.harlowe import Harlowe
from storyrunner.twine.syntax.markup import Markup, OtherFormat
from storyrunner.twine.syntax.sugarcube import SugarCube
from storyrunner.twine.syntax.sugarcube_expressions import expression
from storyrunner.twine.terms import Const, Op, Term, Var, is_op, op
from storyrunner.twine.traversal import concatenated, contains, find
from storyrunner.twine.tree import Body, Group, Node, Print, Role, Set, when

_CODE_TAGS = {"script": Reason.SCRIPT, "stylesheet": Reason.STYLE, "Twine.video": Reason.MEDIA}
_HARLOWE_TRACK = re.compile(r"""^[ \t]*+["']?([^:\n"']+)["']?:[ \t]*+["']?([^,\n"']+)""", re.MULTILINE)
_TWO_ARROWS = re.compile(r"\[\[(?:[^\]\"]{0,300}?(?:->|<-|\|)){2}")
_MARKED_UP = re.compile(r"\[.{0,99}\]|(\*|''|//)\S.{0,99}\1|_[A-Za-z]|\A(?:#|\* )|\(\w+:|&\w+;")
_ACTS = re.compile(r"\AStoryInterface|\[\[|<<")  # An interface decides which menus there are.
_NOTE_TAGS = {"Twine.private", "Twine.vtt", "annotation", "debug-startup", "debug-header", "debug-footer"}
_ODDITIES = {Harlowe: oddities.HARLOWE, SugarCube: oddities.SUGARCUBE}
_HARLOWE_PARTS = ("startup", "header", "footer")
_SUGARCUBE_PARTS = {
    "StoryInit": "startup",
    **{f"Passage{part.title()}": part for part in ("ready", "header", "footer", "done")},
    **{f"Story{part.title()}": part for part in ("author", "subtitle")},
    **dict.fromkeys(("StoryCaption", "StoryMenu"), "sidebar"),
    **dict.fromkeys(("StoryInterface", "StoryBanner", "StoryShare", "StoryDisplayTitle"), "layout"),
}
_PLACES = {"StoryCaption": ["#ui-bar", "#story-caption"], "StoryMenu": ["#ui-bar", "#menu", "#menu-story"]}
SPECIAL_TAGS = frozenset({*_HARLOWE_PARTS, "nobr", "widget", "init", "bookmark", "noreturn", "start"})
_ASSIGNMENT = re.compile(r"^(?:window\.)?((?:setup|State\.variables)(?:\.\w+)*+\s*=[^;=]{1,20000}+);", re.MULTILINE)
_SETTING = re.compile(rf"Setting\.add(?:Toggle|List|Range)\(\s*({STRING})\s*,\s*\{{([^{{}}]{{0,1000}})")
_DEFAULT = re.compile(rf"\bdefault\s*:\s*({STRING}|[\w.]+)")
_FIRST_LISTED = re.compile(rf"\blist\s*:\s*\[\s*({STRING})")
_NO_LINE_BREAKS = re.compile(r"^\s{0,40}Config\.passages\.nobr\s*=\s*true", re.MULTILINE)
_LAST_PASSAGE = re.compile(
    r"""tags(?:\(\))?\.(?:includes|contains)\(["'](\w+)["']\)\s*(?:\)\s*\{|\|\|\s*\()\s*"""
    r"State\.variables\.(\w+)\s*=\s*(?:(?:\w+\.)*passage\.(?:title|name)|passage\(\)|State\.passage)"
)


class ParsedStory:
    def __init__(self, story: TwineStory) -> None:
        self.notices = story.notices
        self.media = Media(story)
        self.tracks: dict[Term, Term] = {}  # The file of each sound that the story has given a name.
        self.format, self.markup = self._dialect(story)
        self.is_harlowe = self.markup is Harlowe
        is_known = self.markup is not OtherFormat or self.format.lower().startswith(("snowman", "chapbook"))
        self.unconverted = [] if is_known else ["Any logic in this story format, which is read as links and text."]
        self.passages: dict[str, Passage] = {}
        self.trees: dict[Passage, Body] = {}
        self.ordinary: list[Passage] = []
        self.set_aside: list[Lost] = []  # Whole passages that are not story at all, such as scripts.
        self.notes: list[Passage] = []
        self.parts: dict[str, list[Passage]] = defaultdict(list)  # The `startup`, `header`, `footer` and so on.
        readable = [p for p in story.passages if "script" in p.tags or p.name == "StoryInit"]
        sources = [p.whole for p in readable if self.markup is SugarCube]
        self._joins_lines = any(_NO_LINE_BREAKS.search(script.source) for script in sources)
        self.first_values: list[Node] = [change for source in sources for change in _first_values(source)]
        self.on_each_passage = [node for source in sources for node in _on_each_passage(source)]
        for passage in story.passages:
            self._add(passage)
        for passages in self.parts.values() if self.is_harlowe else ():
            passages.sort(key=lambda p: re.sub("[0-9]+", lambda number: number[0].zfill(20), p.name.casefold()))
        self._apply_style_sheets()
        self.everything = concatenated(self.trees.values())
        self.slips = Slips(self.everything, self.is_harlowe, self.passages)
        self.widgets = {g.name: g for g in reversed([*find(self.everything, Group)]) if g.role is Role.WIDGET}
        tracks = (node.value for node in find(self.everything, Print) if is_op(node.value, "track"))
        self.tracks |= {track.args[0]: op("files", *track.args[1:]) for track in tracks}
        self.replaced = {group.name for group in find(self.everything, Group) if group.role is Role.CLEAR}
        losses = (lost for lost in find([*self.set_aside, *self.everything], Lost) if lost.reason is not Reason.MEDIA)
        self.mentions = Counter(word for lost in losses for word in re.findall(r"[\w-]+", lost.origin.source))
        self._trimmed = {name.strip(): name for name in self.passages}
        self.start = self._start(story)

    def _apply_style_sheets(self) -> None:
        sheets = [lost.origin for lost in self.set_aside if lost.reason is Reason.STYLE]
        local = [lost.origin for lost in find(concatenated(self.trees.values()), Lost) if lost.reason is Reason.STYLE]
        self.hidden = style_sheets.hidden_names(sheets, local)
        pictures = {tag: body for sheet in sheets for tag, body in style_sheets.page_backgrounds(sheet).items()}
        for passage, tree in self.trees.items():
            for name in filter(self.hidden.__contains__, _PLACES.get(passage.name, [self._part_of(passage) or ""])):
                tree = [Group(Role.REGION, tree, Origin(passage, 0, 0), name)]
            self.trees[passage] = [*concatenated(pictures.get(tag, ()) for tag in passage.tags), *tree]

    def may_restyle(self, element: Group) -> bool:
        """A script, a macro or a second rule of the style sheet names this hidden element, and so may show it."""
        details, own = attributes(element.origin.source), element.name.lstrip("#.")
        names = {own, details.get("id", ""), *details.get("class", "").split()}
        return any(self.mentions[name] > (name == own) for name in names if name)

    def named(self, name: str) -> str:
        """The name that a link means. Spaces at its ends count only where they tell two passages apart."""
        return name if name in self.passages else self._trimmed.get(name.strip(), name.strip())

    def target(self, written: str, link: Origin) -> str:
        name = self.named(written)
        is_misread = _MARKED_UP.search(name) and (link.source != f"[[{name}]]" or name.endswith("]"))
        is_misread = is_misread and link.source.startswith(("[[", "(link"))
        is_broken = name != written or (is_misread if self.is_harlowe else _TWO_ARROWS.match(link.source))
        if is_broken and name in self.passages:
            cause = "a stray space" if name != written else "markup in its target" if self.is_harlowe else "two arrows"
            link.departs(f"Twine cannot follow this link, which has {cause}. It now leads to {code(name)}.")
        return name or UNTITLED

    def _dialect(self, story: TwineStory) -> tuple[str, type[Markup]]:
        if (name := story.format.strip()).lower().startswith(("harlowe", "sugarcube", "sugarcane")):
            return name, Harlowe if name.lower().startswith("harlowe") else SugarCube
        if name:
            message = f"The story format {code(name)} is imported as links and text only. "
            message += "Macros are converted from Harlowe and SugarCube."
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
        oddities.name_oddities(passage, oddities.CSS if reason in (None, Reason.STYLE) else {})
        if passage.name == "hal.tracks":
            self.tracks |= {Const(name.strip()): Const(file) for name, file in _HARLOWE_TRACK.findall(passage.text)}
        elif {"Twine.image", "Twine.audio"}.intersection(passage.tags):
            self.tracks[Const(passage.name)] = Const(passage.name)
        elif passage.copy_of and (part or passage.copy_of in _SUGARCUBE_PARTS):
            self.notes.append(passage)
        elif reason is Reason.SCRIPT and contains(music := controls.script(passage.text, passage.whole), Print):
            self.first_values += music
        elif reason or part == "layout":
            reason = reason or (Reason.MACRO if _ACTS.search(passage.name + passage.text) else Reason.STYLE)
            self.set_aside += [Lost(reason, passage.whole)] if passage.text.strip() else ()
        elif _NOTE_TAGS.intersection(passage.tags) or passage.name == "hal.config":
            self.notes.append(passage)
        else:
            self.passages[passage.name] = passage
            self.trees[passage] = self.markup(passage, collapsing=self._joins_lines).parse()
            oddities.name_oddities(passage, _ODDITIES.get(self.markup, {}))
            for each in {part, *(tag for tag in passage.tags if tag in _HARLOWE_PARTS and self.is_harlowe)}:
                (self.parts[each] if each else self.ordinary).append(passage)

    def _part_of(self, passage: Passage) -> str | None:
        if self.markup is Harlowe:
            return next((tag for tag in passage.tags if tag in _HARLOWE_PARTS), None)
        by_tag = "widget" if "widget" in passage.tags else "startup" if "init" in passage.tags else None
        return _SUGARCUBE_PARTS.get(passage.name, by_tag) if self.markup is SugarCube else None

    def _start(self, story: TwineStory) -> Passage:
        if (name := self.named(story.start)) in self.passages:
            return self.passages[name]
        if not self.ordinary:
            raise TwineError(story.place, "This story has no passages to read.", "Add a passage called `Start`.")
        named = (p for p in self.ordinary if p.name.lower() == "start" or "start" in p.tags)
        start = self.passages.get("Start") or next(named, self.ordinary[0])
        if story.start or start.name != "Start":
            missing = f"The first passage, {code(story.start)}, does not exist"
            cause = missing if story.start else "No passage is marked as the first"
            self.notices.append(Notice(story.place, f"{cause}, so the story starts at {code(start.name)}."))
        return start


def _first_values(script: Origin) -> Iterator[Set]:
    """The plain data that a script puts in `setup` and in variables, and the defaults of its settings."""
    for match in _ASSIGNMENT.finditer(script.source):
        for node in controls.statement(expression(match[1]), Origin(script.passage, *match.span())):
            if isinstance(node, Set) and is_data(fold(node.value)):
                yield node
    for match in _SETTING.finditer(script.source):
        found = _DEFAULT.search(match[2]) or _FIRST_LISTED.search(match[2])
        if isinstance(value := expression(found[1] if found else "false"), Const):
            yield Set(Var(f"$settings.{match[1][1:-1]}"), value, Origin(script.passage, *match.span()))


def _on_each_passage(script: Origin) -> Iterator[Node]:
    """SugarCube's manual has a recipe that keeps the name of the last passage that is not a menu."""
    for match in _LAST_PASSAGE.finditer(script.source):
        origin = Origin(script.passage, *match.span())
        is_menu = op("contains", op("tags", Op("passage")), Const(match[1]))
        yield when(op("not", is_menu), [Set(Var(f"${match[2]}"), Op("passage"), origin)], origin)
