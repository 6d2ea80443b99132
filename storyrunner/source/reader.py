"""YAML events to nodes. The library's own composer is slow, and crashes the process on deep nesting."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

from storyrunner.rules.finding import Log
from storyrunner.source.nodes import Mapping, Node, Scalar, Sequence, elements
from storyrunner.support.places import Place, Source
from storyrunner.support.words import code, nfc

MAX_DEPTH = 100
MAX_NODES = 5_000_000


class Reader:
    """Reads the files of one story, which share the limit on nodes."""

    def __init__(self, log: Log) -> None:
        self.log = log
        self.nodes = 0

    def read(self, source: Source) -> Node:
        """The file's tree. Raises StoryError if there is none to be had."""
        try:
            return self._build(source, YAML(typ="safe").parse(source.text))
        except YAMLError:
            pass
        try:
            return self._build(source, YAML(typ="safe", pure=True).parse(source.text))
        except YAMLError as error:
            at = getattr(getattr(error, "problem_mark", None), "index", 0)
            self.log.stop("syntax", Place(source, at, at + 1), "This line cannot be read.", "Check its quotes.")

    def _build(self, source: Source, stream: Iterable[Any]) -> Node:
        anchors: dict[str, tuple[Node, int]] = {}
        outer: list[tuple[list[Node], Any, int]] = []
        children: list[Node] = []
        count = self.nodes
        node: Node
        for event in stream:
            kind = type(event)
            if kind is events.ScalarEvent:
                node = Scalar(source, event.start_mark.index, event.end_mark.index, event.value, event.style or "")
                count += 1
                if event.anchor:
                    anchors[event.anchor] = node, 1
                children.append(node)
            elif kind is events.MappingStartEvent or kind is events.SequenceStartEvent:
                outer.append((children, event, count))
                children = []
                count += 1
                if len(outer) > MAX_DEPTH:
                    self.log.stop("limit", Place(source, event.start_mark.index, 0), "Too deep.", "Flatten it.")
            elif kind is events.MappingEndEvent or kind is events.SequenceEndEvent:
                inner = children
                children, opening, before = outer.pop()
                start, end = opening.start_mark.index, event.end_mark.index
                if kind is events.MappingEndEvent:
                    node = Mapping(source, start, end, self._entries(inner))
                else:
                    node = Sequence(source, start, end, inner)
                if opening.anchor:
                    anchors[opening.anchor] = node, count - before
                children.append(node)
            elif kind is events.AliasEvent:
                node, size = anchors[event.anchor]
                count += size
                children.append(node)
        self.nodes = count
        return children[0] if children else Scalar(source, 0, 0, "", "")

    def _entries(self, children: list[Node]) -> dict[str, tuple[Scalar, Node]]:
        entries: dict[str, tuple[Scalar, Node]] = {}
        pairs = iter(children)
        for key, value in zip(pairs, pairs, strict=True):
            assert isinstance(key, Scalar)
            name = nfc(key.text)
            if name == "<<" and not key.style:
                for merged in elements(value):
                    assert isinstance(merged, Mapping)
                    for other, entry in merged.entries.items():
                        entries.setdefault(other, entry)
            elif name in entries and entries[name][0].start > children[0].start - 1:
                self.log.add("duplicate-key", key, f"{code(name)} is here twice.", "Rename one.")
            else:
                entries[name] = key, value
        return entries
