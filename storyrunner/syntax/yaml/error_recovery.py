"""Reading a file that the C parser stopped on: good YAML that it refuses, or a file with mistakes.

Each mistake is reported and then mended in a copy of the lines, so that one run finds them all. Reading goes on
from a key shortly before it, so the time is linear however many there are.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from ruamel.yaml import events
from ruamel.yaml.error import YAMLError

from storyrunner.findings.finding import Edit, StoryError, correction
from storyrunner.support.places import Place
from storyrunner.syntax.yaml.characters import clean_lines, hide_from_c, reveal
from storyrunner.syntax.yaml.diagnosis.causes import UNEXPLAINED, diagnose
from storyrunner.syntax.yaml.diagnosis.lines import Document, Failure, Point, Repair, indentation
from storyrunner.syntax.yaml.nodes import Scalar, Vocabulary
from storyrunner.syntax.yaml.parsers import exact_events, fast_events
from storyrunner.syntax.yaml.tree import Level, TreeBuilder, TreeError

MAX_REPAIRS = 1000
_ENDS = (events.MappingEndEvent, events.SequenceEndEvent)
_TIGHT_COMMENT = re.compile(r"(?<=\S),?#")
_TIGHT_HEADER = re.compile(r"[|>][-+0-9]*#")
_REPAIRS_ON_A_LINE = 12
_ECHO = 3
_LINES_AT_ONCE = 16
# Where a file gives no key to go on from, each mistake means reading it again.
_CHARACTERS_REREAD = 30_000_000
# What the exact parser can read in a few seconds.
MAX_STRETCH = 500_000


class _Restart(NamedTuple):
    """A key from which a new parser can go on, once `opening` has brought it to the same depth."""

    point: Point = Point(0, 0)
    opening: str = ""
    depth: int = 0
    kept: int = 0


class _Text:
    """The lines from a restart on, as a stream, so that nothing is copied that is not read."""

    def __init__(self, lines: list[str], restart: _Restart, for_c: bool) -> None:
        self._pieces = self._cut(lines, restart)
        self._for_c = for_c

    def read(self, size: int) -> str:
        piece = next(self._pieces, "")
        return hide_from_c(piece) if self._for_c else piece

    @staticmethod
    def _cut(lines: list[str], restart: _Restart) -> Iterator[str]:
        if restart.opening:
            yield restart.opening
        first, column = restart.point
        for number in range(first, len(lines), _LINES_AT_ONCE):
            line = "\n".join(lines[number : number + _LINES_AT_ONCE])
            while len(line) - column > 4000:
                # A piece ends with a line where it can, so that no mark is parted from what it stands beside.
                end = line.rfind("\n", column, column + 4000) + 1 or column + 4000
                yield line[column:end]
                column = end
            yield line[column:] + "\n" * (number + _LINES_AT_ONCE < len(lines))
            column = 0


class ErrorRecovery:
    def __init__(self, builder: TreeBuilder, vocabulary: Vocabulary) -> None:
        self.builder = builder
        self.source = builder.source
        self.log = builder.log
        self.document = Document(clean_lines(self.source, self.log), vocabulary)
        self._starts = self.source.line_starts
        self._originals: dict[int, str] = {}
        self._alike: dict[int, tuple[int, int]] = {}
        """For each mended line, how much of its start and of its end is as it was written."""
        self._repairs: Counter[int] = Counter()
        self._repaired: list[Place] = []
        self._guessed = range(0)
        """The lines around the last one that was moved. If the guess was wrong, they seem out of line too."""
        self._restart = _Restart()
        self._opening_lines = 0
        self._reached = Point(0, 0)
        self._brackets: list[Point] = []
        builder.is_repaired = lambda offset: self._line_of(offset) in self._alike
        builder.gained_colon = lambda offset: self._gained_colon(self._line_of(offset))

    def read(self, only_first: bool) -> list[Place]:
        """Finish the builder's tree, and give the places that were mended. Raises StoryError if one cannot be."""
        restart = self._find_restart(len(self._starts))
        reread = 0
        while failure := self._read_on(restart):
            repair = diagnose(self.document, failure, list(self.builder.anchors) if failure.name else [])
            self._apply(repair)
            if only_first and repair.message:
                raise StoryError(self.log.findings)
            restart = self._find_restart(min(*repair.lines, failure.point.line))
            reread += self._offset(failure.point) - self._offset(restart.point)
            if self._repairs.total() >= MAX_REPAIRS or reread > _CHARACTERS_REREAD:
                message = "There are so many mistakes that the rest of the file was not read."
                self.log.stop("syntax", self._place(failure.point, 1), message, "Mend these, and check it again.")
        return self._repaired

    def _read_on(self, restart: _Restart) -> Failure | None:
        """Read up to the next mistake. Where the C parser fails, the exact one decides."""
        end = Point(len(self._starts) - 1, len(self.document.lines[-1]))
        passed = Point(-1, 0)
        while failure := self._run(restart):
            # Both parsers fail on a quote or a bracket that is open at the end, and the exact one takes long to.
            if failure.kind or failure.point >= end:
                return failure
            # Should the C parser get no further than last time, the exact one reads all the rest.
            passed = failure.point if failure.point > passed else end
            restart = self._find_restart(failure.point.line + 1)
            if self._offset(failure.point) - self._offset(restart.point) > MAX_STRETCH:
                message = f"There is a mistake here, in a value of more than {MAX_STRETCH:,} characters."
                help = "Check the indentation, quotes and colons. With the value shorter, `check` names the cause."
                self.log.stop("limit", self._place(failure.point, 1), message, help)
            if second := self._run(restart, past=passed):
                return second if second.point >= failure.point or second.kind else failure
            if not self.builder.levels:
                break
            restart = self._find_restart(len(self._starts))
        return None

    def _run(self, restart: _Restart, past: Point | None = None) -> Failure | None:
        """Read on with the C parser to the end, or with the exact one until it is `past` what the other refused."""
        self.builder.rewind(restart.depth, restart.kept)
        self._restart, self._opening_lines = restart, restart.opening.count("\n")
        self._reached, self._brackets = restart.point, []
        text = _Text(self.document.lines, restart, for_c=past is None)
        stream = fast_events(text) if past is None else exact_events(text)
        try:
            # The opening gives the starts of the stream and the document, then a mapping and a key for each level.
            stream = islice(stream, 2 * restart.depth + 1 if restart.depth else 0, None)
            self.builder.feed(self._watch(stream, past), lambda mark: self._offset(self._point(mark)))
        except TreeError as obstacle:
            return self._failure(obstacle.mark, obstacle.kind, obstacle.name)
        except YAMLError as error:
            return self._failure(getattr(error, "problem_mark", None))
        return None

    def _watch(self, stream: Iterator[Any], past: Point | None) -> Iterator[Any]:
        """Pass events on, noting how far they have come."""
        for event in stream:
            kind = type(event)
            if kind is events.ScalarEvent:
                event.value = reveal(event.value, event.style)
                if event.value or event.style:
                    self._reached = self._point(event.start_mark)
            elif kind in (events.MappingStartEvent, events.SequenceStartEvent) and event.flow_style:
                self._brackets.append(self._point(event.start_mark))
            elif kind in _ENDS and self._brackets:
                self._reached = self._brackets.pop()
            yield event
            if getattr(event, "style", None) or kind in _ENDS or (kind is events.ScalarEvent and self._brackets):
                self._check_comment(event)
            if past and self._reached > past and self._find_restart(len(self._starts)).point > past:
                return

    def _check_comment(self, event: Any) -> None:
        """The parsers take `#` for a comment even with no space before it, which would cut text silently."""
        is_block = getattr(event, "style", None) in ("|", ">")
        line, column = self._point(event.start_mark if is_block else event.end_mark)
        if column and (_TIGHT_HEADER if is_block else _TIGHT_COMMENT).match(self.document.lines[line], column):
            raise TreeError("tight comment", event.start_mark if is_block else event.end_mark)

    def _failure(self, mark: Any, kind: str = "", name: str = "") -> Failure:
        outer = [level for level in self.builder.levels[: self._restart.depth] if level.is_flow]
        point = self._point(mark) if mark else self._reached
        return Failure(point, self._reached, self._brackets, self._restart.point if outer else None, kind, name)

    def _find_restart(self, line: int) -> _Restart:
        """The last key above that line which has only mappings around it."""
        found, opening = _Restart(), ""
        for depth, level in enumerate(self.builder.levels, 1):
            if not level.is_mapping or not level.children:
                break
            last = (len(level.children) - 1) // 2 * 2
            for kept in range(last, max(-1, last - 200), -2):
                point = self._key_point(level, kept)
                if point and point.line < line:
                    break
            else:
                break
            found = _Restart(point, opening + "{" * level.is_flow + "\n", depth, kept)
            if kept < len(level.children) - 1:
                break
            opening += "{x: " if level.is_flow else f"\n{' ' * indentation(self.document.lines[point.line])}x: "
        return found

    def _key_point(self, level: Level, index: int) -> Point | None:
        """Where a key starts, if a parser can start there: it is no alias, and in a block it opens its line."""
        key = level.children[index]
        if not isinstance(key, Scalar) or self.source.text.startswith("&", key.start) or key.start == key.end:
            return None
        number = self._line_of(key.start)
        column = key.start - self._starts[number]
        if level.is_flow:
            # Brackets inside a block are short, and are judged whole.
            is_json = self.builder.levels[0].is_flow and self.source.text.startswith('"', key.start)
            return Point(number, column) if is_json and number not in self._alike else None
        written, line = self.source.text[self._starts[number] : key.start], self.document.lines[number]
        above = next(self.document.before(number), None)
        is_explicit = above is not None and above.text.lstrip().startswith("?")
        return None if written.strip() or line.lstrip().startswith("- ") or is_explicit else Point(number, 0)

    def _line_of(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def _gained_colon(self, line: int) -> bool:
        return line in self._originals and self.document.lines[line].count(":") > self._originals[line].count(":")

    def _point(self, mark: Any) -> Point:
        first, column = self._restart.point
        line = mark.line - self._opening_lines
        if first + line >= len(self._starts):
            return Point(len(self._starts) - 1, len(self.document.lines[-1]))
        return Point(first + line, mark.column) if line > 0 else Point(first, column + mark.column)

    def _offset(self, point: Point) -> int:
        """Where a point of the mended lines is in the file."""
        line, column = point
        if line in self._alike:
            (head, tail), old, new = self._alike[line], self._originals[line], self.document.lines[line]
            if column <= indentation(new):
                column = indentation(old)
            elif column > head and column >= len(new) - tail:
                column += len(old) - len(new)
            elif column > head:
                column = min(column + indentation(old) - indentation(new), len(old) - tail)
        return self._starts[line] + max(column, 0)

    def _place(self, point: Point, width: int) -> Place:
        start = self._offset(point) if point.column else self._starts[point.line]
        return Place(self.source, start, max(start + 1, self._offset(Point(point.line, point.column + width))))

    def _edits(self, repair: Repair) -> Iterator[Edit]:
        """None for a line that has been mended already: its columns are not those of the file."""
        for number, line in repair.lines.items() if repair.is_advised and not repair.lines.keys() & self._alike else ():
            old, start = self.document.lines[number], self._starts[number]
            head, tail = _shared_ends(old, line)
            place = Place(self.source, start + head, start + len(old) - tail)
            yield Edit(place, reveal(line[head : len(line) - tail]))

    def _apply(self, repair: Repair) -> None:
        place = self._place(repair.point, repair.width)
        is_echo = repair.point.line in self._guessed and (repair.is_layout or not repair.lines)
        if repair.message and not is_echo:
            self.log.add("syntax", place, reveal(repair.message), correction(reveal(repair.help), *self._edits(repair)))
        self._repairs[repair.point.line] += 1
        changed = {number: line for number, line in repair.lines.items() if line != self.document.lines[number]}
        if not changed or self._repairs[repair.point.line] > _REPAIRS_ON_A_LINE:
            if not repair.message:
                self.log.add("syntax", place, *UNEXPLAINED[""])
            raise StoryError(self.log.findings)
        for number, line in changed.items():
            old = self._originals.setdefault(number, self.document.lines[number])
            self.document.lines[number] = line
            head, tail = self._alike[number] = _shared_ends(old, line)
            if repair.message and old.strip() != line.strip():
                start = self._starts[number]
                self._repaired.append(Place(self.source, start + head, start + len(old) - tail))
        if repair.message and repair.is_layout:
            moved = self.document[repair.point.line]
            last = self.document.last_under(moved.number, max(moved.indent - 3, 2), at_most=_ECHO)
            self._guessed = range(moved.number, last + 1)
            start = self._starts[moved.number]
            self._repaired.append(Place(self.source, start, start + len(self.source.line_text(moved.number + 1))))


def _shared_ends(first: str, second: str) -> tuple[int, int]:
    head = _shared_start(first, second)
    return head, _shared_start(first[head:][::-1], second[head:][::-1])


def _shared_start(first: str, second: str) -> int:
    """How many characters the two have in common at the start. A line can be a whole file, so this halves."""
    return bisect_left(range(len(first)), True, key=lambda last: not second.startswith(first[: last + 1]))
