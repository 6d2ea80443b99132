"""A file as its writer sees it: lines with an indentation, perhaps a dash, perhaps a key, and a value."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from storyrunner.syntax.yaml.nodes import Vocabulary, quoted

DOUBLE_QUOTED = r'"(?:[^"\\]|\\[\s\S])*+"'
SINGLE_QUOTED = r"'(?:[^']|'')*+'"
QUOTED = f"{DOUBLE_QUOTED}|{SINGLE_QUOTED}"
ANCHOR = r"&[\w-]++(?:[ \t]++|$)"
QUOTE_IT = "Put the whole text in quotes"

_LEAD = re.compile(r"[ \t]*+(?:-(?:[ \t]++|$))*+")
_KEY = re.compile(rf"""({QUOTED}|(?![\[{{"'#])(?:(?![ \t]#).)+?)[ \t]*+:(?:[ \t]++|$)""")
_ANCHOR = re.compile(ANCHOR)
_FAR = 100
_FARTHEST = 5000


class Point(NamedTuple):
    """Counted from 0."""

    line: int
    column: int


class Failure(NamedTuple):
    point: Point
    reached: Point
    """The start of the last thing that the parser did read."""
    brackets: list[Point]
    """The brackets that are open."""
    json_key: Point | None
    """If reading began inside braces, the key at which it did."""
    kind: str
    """Empty for a parser's error. Otherwise the kind of the tree's TreeError."""
    name: str


class Repair(NamedTuple):
    point: Point
    width: int
    message: str
    """Empty if there is nothing to report."""
    help: str
    lines: dict[int, str]
    """The lines as they should be. With none, reading cannot go on."""
    is_layout: bool = False
    """The line was moved, so whatever else seems wrong with it may come from a wrong guess."""
    is_advised: bool = True
    """The lines are what the help advises, and not just a way to read on."""


class Line(NamedTuple):
    document: Document
    number: int
    text: str
    indent: int
    start: int
    """The column after any dashes."""
    key: str | None
    value_start: int
    """The column after the key and any anchor."""

    @property
    def has_dash(self) -> bool:
        return self.start > self.indent

    @property
    def value(self) -> str:
        value = self.text[self.value_start :].rstrip()
        return "" if value.startswith("#") else value

    @property
    def margin(self) -> int:
        """Lines that are indented further than this belong to its value."""
        return self.text.rindex("-", 0, self.start) if self.key is None and self.has_dash else self.start

    @property
    def has_known_key(self) -> bool:
        return self.document.vocabulary.is_key(self.key)

    @property
    def above(self) -> Line | None:
        return next(self.document.before(self.number), None)

    @property
    def below(self) -> Line | None:
        return next(self.document.after(self.number), None)

    @property
    def parent_key(self) -> str | None:
        return next((other.key for other in self.document.around(self)), None)

    def excerpt(self, column: int) -> Excerpt:
        return Excerpt(self.document, Point(self.number, column), self.number)

    def indented(self, width: int) -> str:
        return " " * width + self.text[self.indent :]


class Document:
    def __init__(self, lines: list[str], vocabulary: Vocabulary) -> None:
        self.lines = lines
        self.vocabulary = vocabulary
        self._parents: dict[tuple[int, int, bool], int] = {}
        """Far parents are remembered: each state would otherwise look through all the others for `states:`."""

    def __getitem__(self, number: int) -> Line:
        text = self.lines[number]
        start = end = match_end(_LEAD, text, 0)
        if key := _KEY.match(text, start, start + 1100):
            end = key.end()
        return Line(self, number, text, indentation(text), start, key and key[1], match_end(_ANCHOR, text, end))

    def is_blank(self, number: int) -> bool:
        return self.lines[number].lstrip(" \t")[:1] in ("", "#")

    def after(self, number: int) -> Iterator[Line]:
        """The lines below that are neither empty nor comments."""
        return (self[n] for n in range(number + 1, len(self.lines)) if not self.is_blank(n))

    def before(self, number: int) -> Iterator[Line]:
        return (self[n] for n in range(number - 1, max(-1, number - _FARTHEST), -1) if not self.is_blank(n))

    def around(self, line: Line) -> Iterator[Line]:
        """The lines that this one stands under, nearest first."""
        while (parent := self._parent(line)) is not None:
            if line.number - parent > _FAR:
                self._parents[line.number, line.indent, line.has_dash] = parent
            yield (line := self[parent])

    def _parent(self, line: Line) -> int | None:
        indent, has_dash = line.indent, line.has_dash
        for number in range(line.number, -1, -1) if indent or has_dash else ():
            if (number, indent, has_dash) in self._parents:
                return self._parents[number, indent, has_dash]
            if number < line.number and indentation(self.lines[number]) <= indent and not self.is_blank(number):
                other = self[number]
                if other.indent < indent or (has_dash and not other.has_dash):
                    return number
        return None

    def last_under(self, number: int, margin: int, at_most: int | None = None) -> int:
        """The last of the lines from this one on that are indented past the margin."""
        last = number
        for following in range(number + 1, len(self.lines))[:at_most]:
            if not self.is_blank(following):
                if indentation(self.lines[following]) <= margin:
                    break
                last = following
        return last


class Excerpt:
    """Some lines from a point on, as one text."""

    def __init__(self, document: Document, start: Point, last: int) -> None:
        self.document = document
        self.start = start
        self.last = last
        self.text = "\n".join(document.lines[start.line : last + 1])[start.column :]

    def point(self, offset: int) -> Point:
        breaks = self.text.count("\n", 0, offset)
        column = offset - self.text.rindex("\n", 0, offset) - 1 if breaks else self.start.column + offset
        return Point(self.start.line + breaks, column)

    def repair(self, at: int, width: int, message: str, advice: str, start: int, end: int, new: str) -> Repair:
        """Put `new`, which has as many lines, in place of a stretch. The help ends with the corrected line."""
        (first, left), (last, right) = self.point(start), self.point(end)
        lines = (self.document.lines[first][:left] + new + self.document.lines[last][right:]).split("\n")
        if len(lines) == 1:
            help = f"{advice}: {shown(lines[0], left)}"
        else:
            help = f"{advice}, from {shown(lines[0][: left + 30] + '…')} to {shown('…' + lines[-1].strip()[-30:])}."
        return Repair(self.point(at), width, message, help, dict(enumerate(lines, first)))

    def quote(self, at: int, width: int, message: str, start: int, end: int) -> Repair:
        words = self.text[start:end].rstrip()
        advice = QUOTE_IT
        end = start + len(words)
        if words[:1] in "“‘" and words[-1:] in "”’" and not any(mark in words[1:-1] for mark in "“”"):
            advice, words = "Curly quotes are only letters to YAML. Use straight ones", words[1:-1]
        return self.repair(at, width, message, advice, start, end, quoted(words))


def indentation(text: str) -> int:
    return len(text) - len(text.lstrip(" \t"))


def match_end(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


def shown(line: str, column: int = 0) -> str:
    """A corrected line, for a help. Of a long one, the part from just before that column, and its end."""
    if len(line) > 160 and column > 60:
        line = "…" + line[column - 30 :]
    line = line.strip()
    return f"`{line}`" if len(line) <= 160 else f"`{line[:90]} … {line[-40:]}`"
