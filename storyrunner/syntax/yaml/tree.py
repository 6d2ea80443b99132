"""YAML events to nodes. The library's own composer is slow, and crashes the process on deep nesting."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, NoReturn

from ruamel.yaml import events

from storyrunner.findings.finding import Finding, Log
from storyrunner.support.places import Place, Source
from storyrunner.support.words import code, nfc
from storyrunner.syntax.yaml.nodes import Mapping, Node, Scalar, Sequence, elements, is_null

MAX_DEPTH = 100
MAX_NODES = 5_000_000
MAX_REPEATED = 64 * 1024 * 1024

_COLON = re.compile(r"(?:\s|#.*)*+:")
_COMMENT = re.compile(r"\s*+#.*")


class TreeError(Exception):
    """YAML that parses, but cannot be what its writer meant. The kinds are listed in `diagnosis`."""

    def __init__(self, kind: str, mark: Any, name: str = "") -> None:
        super().__init__(kind)
        self.kind = kind
        self.mark = mark
        self.name = name


class Size(NamedTuple):
    nodes: int = 0
    repeated: int = 0
    """The characters that aliases repeat."""


class _Anchor(NamedTuple):
    node: Node
    size: Size
    height: int
    hidden: _Anchor | None
    """The earlier anchor of the same name."""


class Level(NamedTuple):
    """A collection that is still open."""

    children: list[Node]
    is_mapping: bool
    is_flow: bool


class TreeBuilder:
    """Can be fed by one parser, wound back, and fed by another."""

    def __init__(self, source: Source, log: Log, size: Size, keys: frozenset[str]) -> None:
        self.source = source
        self.log = log
        self.keys = keys
        self.size = self._size_at_start = size
        self.anchors: dict[str, _Anchor] = {}
        self.findings: list[Finding] = []
        """Not logged until the end, since what is read just before a syntax error may be misread."""
        self.lost: list[Place] = []
        """What is in the file but not in the tree."""
        self.is_repaired: Callable[[int], bool] = lambda offset: False
        """Whether the parser reads something else than the source has, on the line at this offset."""
        self.gained_colon: Callable[[int], bool] = lambda offset: False
        """Whether a missing colon was mended on the line at this offset."""
        self._roots: list[Node] = []
        self._open: list[tuple[list[Node], Any, int, int, int]] = []
        """For each open collection: its children, its opening event, its start, and the two sizes before it."""
        self._defined: list[str] = []
        self._aliased: set[int] = set()
        self._heights: dict[Node, int] = {}

    @property
    def root(self) -> Node:
        return self._roots[0] if self._roots else Scalar(self.source, 0, 0, "", "")

    @property
    def levels(self) -> list[Level]:
        return [
            Level(children, type(opening) is events.MappingStartEvent, bool(opening.flow_style))
            for children, opening, *_ in self._open
        ]

    def feed(self, stream: Iterable[Any], locate: Callable[[Any], int]) -> None:
        """`locate` turns a parser's mark into an offset. This loop is most of the time that loading takes."""
        source, written, stack = self.source, self.source.text, self._open
        children = stack[-1][0] if stack else self._roots
        count, repeated = self.size
        scalar_event, mapping_start, mapping_end = events.ScalarEvent, events.MappingStartEvent, events.MappingEndEvent
        end, has_comments, new = 0, source.has_hash, object.__new__
        node: Node
        for event in stream:
            kind = type(event)
            if kind is scalar_event:
                value, style = event.value, event.style
                if value or style or event.anchor:
                    # Calling the class takes twice as long.
                    node = new(Scalar)
                    node.source = source
                    node.start = locate(event.start_mark)
                    node.end = end = locate(event.end_mark)
                    node.text = value
                    node.style = style or ""
                    if style and event.start_mark.line != event.end_mark.line:
                        self._check_lines(node, event)
                else:
                    node = self._nothing(event, locate, end)
                    end = node.end
                count += 1
                if event.ctag is not None:
                    raise TreeError("tag", event.start_mark)
                if event.anchor:
                    self._define(event.anchor, node, 1, 0)
            elif kind is mapping_start or kind is events.SequenceStartEvent:
                if event.ctag is not None:
                    raise TreeError("tag", event.start_mark)
                if not len(children) % 2:
                    self._refuse_as_key(event)
                children, end = [], locate(event.start_mark)
                stack.append((children, event, end, count, repeated))
                count += 1
                if len(stack) > MAX_DEPTH:
                    self._too_deep(end)
                continue
            elif kind is mapping_end or kind is events.SequenceEndEvent:
                inner, opening, start, count_before, repeated_before = stack.pop()
                children = stack[-1][0] if stack else self._roots
                # The parser ends a block where the next thing starts, which may be many lines on.
                end = locate(event.end_mark) if opening.flow_style else end
                # A comment counts as part of it, so that `ignore` covers text that a `#` has cut off.
                comment = has_comments and _COMMENT.match(written, end)
                last = comment.end() if comment else end
                if kind is mapping_end:
                    node = Mapping(source, start, last, self._entries(inner))
                else:
                    node = Sequence(source, start, last, inner)
                if opening.anchor:
                    self._define(opening.anchor, node, count - count_before, repeated - repeated_before)
            elif kind is events.AliasEvent:
                end = locate(event.end_mark)
                node, size = self._follow(event, locate(event.start_mark))
                count, repeated = count + size.nodes, repeated + size.repeated
                if repeated > MAX_REPEATED and count <= MAX_NODES:
                    self._too_large(locate(event.start_mark), "64 MB of repeated text")
            else:
                if kind is events.DocumentStartEvent and self._roots:
                    raise TreeError("document", event.start_mark)
                continue
            if count > MAX_NODES:
                self._too_large(locate(event.start_mark), f"{MAX_NODES:,} keys and values")
            children.append(node)
        self.size = Size(count, repeated)

    def count_first(self, stream: Iterable[Any]) -> None:
        """Refuse a file with too many nodes before building them, which would take most of a gigabyte."""
        count, depth = self.size.nodes, 0
        for event in stream:
            if isinstance(event, events.NodeEvent):
                count += 1
                depth += isinstance(event, events.CollectionStartEvent)
                if depth > MAX_DEPTH:
                    self._too_deep(event.start_mark.index)
                if count > MAX_NODES:
                    self._too_large(event.start_mark.index, f"{MAX_NODES:,} keys and values")
            elif isinstance(event, events.CollectionEndEvent):
                depth -= 1

    def rewind(self, depth: int, kept: int) -> None:
        """Forget all after the first `kept` children of the collection at that depth. Depth 0 forgets everything."""
        position = self._open[depth - 1][0][kept].start if depth else 0
        if depth:
            self.size = Size(*self._open[min(depth, len(self._open) - 1)][3:])
            del self._open[depth - 1][0][kept:]
        else:
            self.size = self._size_at_start
            self._roots.clear()
        del self._open[depth:]
        while self.findings and self.findings[-1].place.start >= position:
            self.findings.pop()
        while self._defined and self.anchors[self._defined[-1]].node.start >= position:
            name = self._defined.pop()
            if hidden := self.anchors.pop(name).hidden:
                self.anchors[name] = hidden

    def _nothing(self, event: Any, locate: Callable[[Any], int], after: int) -> Scalar:
        """The value that is left out of `key:`, or of a lone dash."""
        at = max(after, min(locate(event.start_mark), len(self.source.text)))
        if self._open and type(self._open[-1][1]) is events.MappingStartEvent and len(self._open[-1][0]) % 2:
            colon = _COLON.match(self.source.text, after)
            if colon:
                at = colon.end()
            elif event.ctag is None and not self.gained_colon(after):
                raise TreeError("no colon", event.start_mark)
        return Scalar(self.source, at, at, "", "")

    def _check_lines(self, text: Scalar, event: Any) -> None:
        """The parsers let an unclosed quote run on over other keys, up to whatever quote comes next."""
        if text.style in "|>" or not self._open or self._open[-1][1].flow_style:
            return
        margin = self._open[-1][1].start_mark.column
        swallowed = re.compile(rf"\n {{0,{margin}}}(?:- |\w+:\s)").search(self.source.text, text.start, text.end)
        if swallowed and not self.is_repaired(text.start):
            raise TreeError("open quote", event.start_mark)

    def _refuse_as_key(self, event: Any) -> None:
        if self._open and not len(self._open[-1][0]) % 2 and type(self._open[-1][1]) is events.MappingStartEvent:
            raise TreeError("complex key", event.start_mark)

    def _define(self, name: str, node: Node, nodes: int, repeated: int) -> None:
        size = Size(nodes, repeated + node.end - node.start)
        self.anchors[name] = _Anchor(node, size, self._height(node), self.anchors.get(name))
        self._defined.append(name)

    def _height(self, node: Node) -> int:
        if isinstance(node, Scalar):
            return 0
        if node not in self._heights:
            inner = node.items if isinstance(node, Sequence) else [value for _, value in node.entries.values()]
            self._heights[node] = 1 + max(map(self._height, inner), default=0)
        return self._heights[node]

    def _follow(self, alias: Any, start: int) -> tuple[Node, Size]:
        anchor = self.anchors.get(alias.anchor)
        since = anchor.node.start if anchor else -1
        if any(opening.anchor == alias.anchor and at > since for _, opening, at, *_ in self._open):
            raise TreeError("recursive alias", alias.start_mark, alias.anchor)
        if not anchor:
            raise TreeError("unknown alias", alias.start_mark, alias.anchor)
        if anchor.height:
            self._refuse_as_key(alias)
        if len(self._open) + anchor.height > MAX_DEPTH + self._merged_levels():
            self._too_deep(start)
        self._aliased.add(since)
        return anchor.node, anchor.size

    def _merged_levels(self) -> int:
        """A merged mapping does not sit inside the one that takes its keys."""
        siblings = self._open[-1][0] if self._open else []
        return int(bool(siblings) and _is_merge(siblings[-1]))

    def _entries(self, children: list[Node]) -> dict[str, tuple[Scalar, Node]]:
        entries: dict[str, tuple[Scalar, Node]] = {}
        pairs: Any = iter(children)
        for key in pairs:
            name = key.text
            entries[name if name.isascii() else nfc(name)] = key, next(pairs)
        return entries if 2 * len(entries) == len(children) and "<<" not in entries else self._merged_entries(children)

    def _merged_entries(self, children: list[Node]) -> dict[str, tuple[Scalar, Node]]:
        """A mapping's own keys win over merged ones, and an earlier merge over a later."""
        entries: dict[str, tuple[Scalar, Node]] = {}
        own: dict[str, Scalar] = {}
        is_run_together = False
        for key, value in zip(children[::2], children[1::2], strict=True):
            assert isinstance(key, Scalar)
            name = nfc(key.text)
            if _is_merge(key):
                for merged in elements(value):
                    if isinstance(merged, Mapping):
                        for other, entry in merged.entries.items():
                            entries.setdefault(other, entry)
                    elif not is_null(merged):
                        help = "Mark the keys to copy with `&name`, and write `<<: *name` here."
                        self.findings.append(Finding("bad-value", key, "`<<` can copy only keys with values.", help))
            elif name in own:
                message = f"{code(name)} is written twice here: first on line {own[name].line}."
                help = "Rename one of the two, or join them."
                if name in self.keys:
                    help = "Keep one, or join the two. If this starts something new, check its dash and indentation."
                # One lost dash or id runs two groups of keys together, and repeats several.
                if not (is_run_together and name in self.keys):
                    self.findings.append(Finding("duplicate-key", key, message, help))
                is_run_together = True
                self.lost.append(value)
            else:
                own[name] = key
                entries[name] = key, value
        return entries

    def idle_anchors(self) -> list[tuple[str, Scalar]]:
        """Anchors on unquoted words that no alias uses, as in `text: &Co is shut`."""
        return [
            (name, node)
            for name, (node, *_) in self.anchors.items()
            if isinstance(node, Scalar) and not node.style and node.start not in self._aliased
        ]

    def _too_deep(self, at: int) -> NoReturn:
        message = f"This is nested more than {MAX_DEPTH} deep."
        help = "Move the inner parts to states or named events of their own."
        self.log.stop("limit", Place(self.source, at, at + 1), message, help)

    def _too_large(self, at: int, what: str) -> NoReturn:
        message = f"By this point, counting what aliases repeat, the story has more than {what}."
        help = "Make it smaller. A part that is used many times can be a state that others `call`."
        self.log.stop("limit", Place(self.source, at, at + 1), message, help)


def _is_merge(key: Node) -> bool:
    return isinstance(key, Scalar) and key.text == "<<" and not key.style
