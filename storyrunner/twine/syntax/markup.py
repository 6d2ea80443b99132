"""The markup that all story formats share: prose, links, comments and HTML."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import ClassVar

from storyrunner.twine.passages import Lost, Origin, Passage, Reason, Remark
from storyrunner.twine.reading.published import attributes, unescape
from storyrunner.twine.syntax import controls
from storyrunner.twine.syntax.style_sheets import background, hidden_by, page_backgrounds
from storyrunner.twine.terms import Const, Term, op
from storyrunner.twine.traversal import raw_text
from storyrunner.twine.tree import Body, Goto, Group, Link, Node, Role, Text

_MOST_NESTING = 100
_MOST_PIECES = 20_000
_MOST_CHARACTERS = 1_000_000
_MOST_OPEN_MARKS = 12
PARAGRAPH = Text("\n\n")
COMMON = {
    "comment": r"<!--",
    "tag": r"</?(?P<name>[A-Za-z][\w:-]*+)(?:\s(?:[^<>=]++|<[./]?\w*+(?=>)|"  # A tag that lacks its `>` takes the next.
    r"""=\s*+(?:"[^"]{0,2000}+"|'[^']{0,2000}+')?)*+)?/?>""",
    "entity": r"&#?\w{1,32};",
    "address": r"\b(?:https?|ftp)://[^\s<>\"'\[\]()]+",
}
_CLOSERS = {"<!--": "-->", "/*": "*/", "/%": "%/", "{{{": "}}}", "<nowiki>": "</nowiki>"}
_ADDRESS = re.compile(r"(?:https?|ftp|file)://|mailto:", re.IGNORECASE)
_UNSEEN = {"noscript", "template", "title", "dialog"}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = {"p", "div", "hr", "ul", "ol", "dl", "table", "blockquote", "center", "pre", "figure", "section", *_HEADINGS}
_BLOCKS |= {"article", "header", "footer", "main", "nav", "aside", "details", "summary", "form", "fieldset"}
_LINES = {"br": "\n", "tr": "\n", "dt": "\n", "dd": "\n", "li": "\n- ", "td": " ", "th": " "}
_STYLES = dict.fromkeys(("b", "strong", *_HEADINGS), Role.STRONG) | dict.fromkeys(("i", "em", "cite"), Role.EMPHASIS)
_OPAQUE = {"script": Reason.SCRIPT, "style": Reason.STYLE, "select": Reason.SCRIPT}
_OPAQUE |= dict.fromkeys(("audio", "video", "svg", "canvas", "iframe", "object"), Reason.MEDIA)
_SET_ASIDE = _OPAQUE | {"link": Reason.STYLE, "input": Reason.SCRIPT, "textarea": Reason.SCRIPT, "embed": Reason.MEDIA}
_ONLY_JUMPS = re.compile(r"""(?:window\.)?SugarCube\.Engine\.play\(["']([^"'\\]++)["']\);?""")
_SOURCE = re.compile(r"<(?:audio|source)\b([^<>]*)", re.IGNORECASE)


def pattern(**kinds: str) -> re.Pattern[str]:
    """A search for the next piece of markup. One of the kind `x` is read by `on_x`, or else by `on_words`."""
    return re.compile("|".join(f"(?P<{kind}>{form})" for kind, form in kinds.items()), re.MULTILINE)


@dataclass
class Run:
    """The nodes of one hook or macro body, as they are read."""

    nodes: list[Node] = field(default_factory=list)
    openings: list[tuple[str, int, Callable[[Body], Body]]] = field(default_factory=list)
    """Marks and tags, each with its index and how it wraps what follows if its partner turns up."""
    finished: bool = False
    last_condition: Node | None = None  # What Harlowe's `(else:)` follows on from.
    last_changer: int = 0  # Where the last of Harlowe's hooks ends that has a changer but no condition.

    def open(self, key: str, wrap: Callable[[Body], Body], unpaired: str = "") -> None:
        self.openings = [*self.openings, (key, len(self.nodes), wrap)][-_MOST_OPEN_MARKS:]
        self.nodes.append(Text(unpaired))

    def close(self, key: str) -> bool:
        for place in reversed(range(len(self.openings))):
            name, index, wrap = self.openings[place]
            if name == key:
                del self.openings[place:]
                self.nodes[index:] = wrap(self.nodes[index + 1 :])
                return True
        return False


class Markup:
    """Reads links and text. A story format adds its own markup in a subclass."""

    PATTERN: ClassVar[re.Pattern[str]]
    OPEN_ENDED: ClassVar[tuple[str, ...]] = ("line",)  # What the end of a run closes.

    def __init__(
        self, passage: Passage, text: str | None = None, origin: Origin | None = None, collapsing: bool = False
    ) -> None:
        """With `text`, reads that string from the passage's code, and places all of it at `origin`."""
        self.passage, self.collapsing, self._origin = passage, collapsing, origin
        self.text = passage.text if text is None else text
        self.gave_up = False  # A limit ended the reading, so what is still open may well be closed further on.
        self.position = self.failed_scans = self._depth = self._pieces = self._characters = 0
        self._next_found: dict[str, int] = {}

    def sequence(self) -> list[Node]:
        """Nodes up to the end of the text, or until a handler finishes the run."""
        run = Run()
        self._depth += 1
        if self._depth > _MOST_NESTING:
            self._give_up(f"Macros and hooks are nested {_MOST_NESTING} deep here. Check that each is closed.", run)
        while not run.finished and self.position < len(self.text):
            self._read_on(run)
        for key in reversed([key for key, _, _ in run.openings if key in self.OPEN_ENDED]):
            run.close(key)
        self._depth -= 1
        return run.nodes

    parse = sequence

    def _read_on(self, run: Run) -> None:
        """Read the text up to the next piece of markup, and that piece."""
        horizon = min(len(self.text), self.position + _MOST_CHARACTERS - self._characters)
        match = self.PATTERN.search(self.text, self.position, horizon)
        end = match.start() if match else horizon
        self.say(self.text[self.position : end], run)
        self._characters, self.position = self._characters + end - self.position, end
        if match and self._pieces < _MOST_PIECES:
            self._pieces, self.position = self._pieces + 1, match.end()
            getattr(self, f"on_{match.lastgroup}", self.on_words)(match, run)
        elif end < len(self.text):
            limit = f"{_MOST_PIECES:,} pieces of markup" if match else f"{_MOST_CHARACTERS:,} characters of text"
            self._give_up(f"The passage has more than {limit}. Split it into several.", run)

    def _give_up(self, detail: str, run: Run) -> None:
        start, self.position, self.gave_up = self.position, len(self.text), True
        run.nodes.append(Lost(Reason.LIMIT, self.origin(start), detail))

    def say(self, text: str, run: Run) -> None:
        if self.collapsing:
            text = re.sub(r"\s+", " ", text)
        elif "\n" in text and any(key == "line" for key, _, _ in run.openings):
            line, rest = text.split("\n", 1)
            run.nodes.append(Text(line))
            run.close("line")
            text = "\n" + rest
        run.nodes += [Text(text)] if text else ()

    def origin(self, start: int, end: int | None = None) -> Origin:
        return self._origin or Origin(self.passage, start, self.position if end is None else end)

    def inline(self, text: str, origin: Origin) -> list[Node]:
        """A label or another string that may have markup of its own."""
        if not self.PATTERN.search(text) or (self._origin and "[[" in text):
            return [Text(text)]
        return type(self)(self.passage, text, origin).parse()

    def find(self, wanted: str) -> int:
        """Where this next stands, or -1. Remembered, so that a text full of openers is read in one pass."""
        known = self._next_found.get(wanted)
        if known is None or 0 <= known < self.position:
            known = self._next_found[wanted] = self.text.find(wanted, self.position)
        return known

    def scan_limit(self, start: int) -> int:
        """How far to look for the end of a macro. Each one that has none would cost a scan of all the rest."""
        return len(self.text) if self.failed_scans < 20 else start + 300

    def until(self, closer: str) -> str | None:
        """The text up to the closer, which is passed. None, and nothing is passed, if there is none."""
        if (end := self.find(closer)) < 0:
            return None
        inside, self.position = self.text[self.position : end], end + len(closer)
        return inside

    def passed(self, pattern: re.Pattern[str]) -> str:
        """What the pattern matches here, which is passed."""
        match = pattern.match(self.text, self.position)
        self.position = match.end() if match else self.position
        return match[0] if match else ""

    def mistake(self, start: int, detail: str) -> Lost:
        """A mistake in the markup, which takes the rest of its line with it."""
        self.position = len(self.text) if (end := self.find("\n")) < 0 else end
        return Lost(Reason.SYNTAX, self.origin(start), detail)

    def on_words(self, match: re.Match[str], run: Run) -> None:
        """Markup that only stands for some text, or for none."""
        fixed = {"nothing": "", "rule": PARAGRAPH.text, "dollar": "$", "entity": unescape(match[0])}
        fixed["bullet"] = "\n- " if self.collapsing else "- "
        run.nodes += [Text(text)] if (text := fixed.get(match.lastgroup or "", match[0])) else ()

    def on_comment(self, match: re.Match[str], run: Run) -> None:
        inside = self.until(_CLOSERS.get(match[0], match[0]))
        kept = Text(inside or "") if match.lastgroup == "verbatim" else Remark((inside or "").strip())
        run.nodes.append(Text(match[0]) if inside is None else kept)

    on_verbatim = on_comment

    def on_heading(self, match: re.Match[str], run: Run) -> None:
        origin = self.origin(match.start())
        run.open("line", lambda body: [PARAGRAPH, Group(Role.STRONG, body, origin), PARAGRAPH])

    def on_style(self, match: re.Match[str], run: Run) -> None:
        mark, origin = match[0], self.origin(match.start())
        role = {"''": Role.STRONG, "**": Role.STRONG, "//": Role.EMPHASIS, "*": Role.EMPHASIS}.get(mark)
        if not run.close(mark):
            run.open(mark, lambda body: [Group(role, body, origin)] if role else body, unpaired=mark)

    def on_link(self, match: re.Match[str], run: Run) -> None:
        """Brackets may pair up inside, as in `[[Yard [1]]]`."""
        end, line_end = self.find("]]"), self.find("\n\n")
        if end < 0 or 0 <= line_end < end or 0 <= self.find("[[") < end:
            run.nodes.append(Text(match[0]))
            return
        inside = self.text[self.position : end]
        if inside.count("[") > inside.count("]") and "][" not in inside and self.text.startswith("]]]", end):
            inside += "]"
        self.position += len(inside) + 2
        run.nodes += self.link(inside, self.origin(match.start()))

    def link(self, inside: str, origin: Origin) -> Body:
        label, target = split_link(inside)
        return link_to(self.inline(label, origin), Const(target), (), origin)

    def on_tag(self, match: re.Match[str], run: Run) -> None:
        name = match["name"].lower()
        if match[0].startswith("</"):
            run.close(f"<{name}")
            run.nodes += [PARAGRAPH] * (name in _BLOCKS)
            return
        details, origin = attributes(self.text[match.end("name") : match.end()]), self.origin(match.start())
        if jump := _ONLY_JUMPS.fullmatch(details.get("onclick", "")):
            details = {key: value for key, value in details.items() if key != "onclick"} | {"data-passage": jump[1]}
        if any(key.startswith("on") for key in details) or details.get("href", "").startswith("javascript:"):
            run.nodes.append(Lost(Reason.SCRIPT, origin))
        if name in _OPAQUE or (name in _SET_ASIDE and "data-passage" not in details):
            inside = self.until(f"</{match['name']}>") if name in _OPAQUE and not match[0].endswith("/>") else None
            origin = self.origin(match.start())
            tags = _SOURCE.findall(self.text, match.start(), self.position) if name == "audio" else ()
            files = [file for tag in tags if (file := self.attribute(attributes(tag), "src"))]
            lost = controls.script(inside or "", origin) if name == "script" else [Lost(_SET_ASIDE[name], origin)]
            run.nodes += controls.media("sound", op("files", *files), "", origin) if files else lost
            run.nodes += page_backgrounds(origin).get("", ()) if name == "style" else ()
        elif name in ("img", "area"):
            source, alt = self.attribute(details, "src"), details.get("alt") or details.get("title", "")
            picture = controls.media("image", source, alt, origin) if source else [Text(alt)]
            run.nodes += self._element(name, details, picture, origin)
        elif text := _LINES.get(name):  # A row or an item that already starts a line needs no second break.
            on_new_line = raw_text(run.nodes[-1:]).rstrip(" \t").endswith("\n")
            run.nodes.append(Text(text[1:] if on_new_line and text[1:] else text))
        else:
            run.nodes += [*[PARAGRAPH] * (name in _BLOCKS), *background(details.get("style", ""), origin)]
            if name != "hr":
                run.open(f"<{name}", lambda body: self._element(name, details, body, origin))

    def _element(self, name: str, details: dict[str, str], body: Body, origin: Origin) -> Body:
        if name in _STYLES:
            body = [Group(_STYLES[name], body, origin)]
        if "disabled" not in details and (target := self.attribute(details, "data-passage")):
            effects = self.setter(details["data-setter"], origin) if "data-setter" in details else ()
            body = link_to(body, target, effects, origin)
        elif _ADDRESS.match(details.get("href", "")):
            body = link_to(body, Const(details["href"]), (), origin)
        for selector in [*(f".{name}" for name in details.get("class", "").split()), "#" + details.get("id", "")]:
            body = [Group(Role.REGION, body, origin, selector)] if selector[1:] else body
        is_hidden = "hidden" in details or (name in _UNSEEN and "open" not in details)
        return hidden_by("display:none" if is_hidden else details.get("style", ""), body, origin)

    def attribute(self, details: dict[str, str], name: str) -> Term | None:
        return Const(details[name].strip()) if name in details else None

    def setter(self, source: str, origin: Origin) -> Body:
        """The effects that a link has when it is followed."""
        return [Lost(Reason.SCRIPT, origin)]


def split_link(inside: str) -> tuple[str, str]:
    """The label and the target. The rightmost `->` wins, then the leftmost `<-`, as in Twine's editor."""
    sign = next((arrow for arrow in ("->", "<-") if arrow in inside), "|")
    label, _, target = inside.partition(sign)[::-1] if sign == "<-" else inside.rpartition(sign)
    return label.strip() or target.strip(), target


def link_to(label: Body, target: Term, effects: Body, origin: Origin) -> Body:
    if isinstance(target, Const) and isinstance(target.value, str) and _ADDRESS.match(address := target.value.strip()):
        return label if list(label) == [Text(address)] else [*label, Text(f" ({address})")]
    return [Link(label, [*effects, Goto(target, origin)], origin)]


class OtherFormat(Markup):
    """The code of Snowman and Chapbook is recognised, so as to be set aside."""

    PATTERN = pattern(
        link=r"\[\[(?!\[)",
        script=r"<%",
        code=r"\{[^{}\n]{1,300}\}|^\[[^\[\]\n]{1,300}\][ \t]*$",
        **COMMON,
        heading=r"^#{1,6} +",
        bullet=r"^ *\* +",
        style=r"\*\*?",
    )

    def parse(self) -> list[Node]:
        variables = re.search(r"^--$", self.text, re.MULTILINE) if not self._origin else None
        if not variables:
            return self.sequence()
        self.position = variables.end()
        return [Lost(Reason.SCRIPT, self.origin(0)), *self.sequence()]

    def on_script(self, match: re.Match[str], run: Run) -> None:
        closed = self.until("%>") is not None
        run.nodes.append(Lost(Reason.SCRIPT, self.origin(match.start())) if closed else Text(match[0]))

    def on_code(self, match: re.Match[str], run: Run) -> None:
        run.nodes.append(Lost(Reason.MACRO, self.origin(match.start())))
