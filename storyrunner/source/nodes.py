"""The tree of a YAML file. Every scalar is text: its key decides what it means."""

from __future__ import annotations

from storyrunner.support.places import Place, Source

_NULLS = frozenset(("", "~", "null", "Null", "NULL"))


class Scalar(Place):
    __slots__ = ("style", "text")

    def __init__(self, source: Source, start: int, end: int, text: str, style: str) -> None:
        self.source = source
        self.start = start
        self.end = end
        self.text = text
        self.style = style
        """Empty for a plain scalar, otherwise its quote, `|` or `>`."""

    def part(self, start: int, end: int) -> Place:
        """Where a slice of the text was written, even if quotes, escapes or folding have moved it."""
        written, piece = self.source.text, self.text[start:end]
        if written.startswith(self.text[:end], self.start):
            return Place(self.source, self.start + start, self.start + end)
        found = self.start - 1
        for _ in range(self.text.count(piece, 0, end) if piece else 0):
            found = written.find(piece, found + 1, self.end)
            if found < 0:
                break
        return Place(self.source, found, found + len(piece)) if found >= self.start else self


class Sequence(Place):
    __slots__ = ("items",)

    def __init__(self, source: Source, start: int, end: int, items: list[Node]) -> None:
        self.source = source
        self.start = start
        self.end = end
        self.items = items


class Mapping(Place):
    __slots__ = ("entries",)

    def __init__(self, source: Source, start: int, end: int, entries: dict[str, tuple[Scalar, Node]]) -> None:
        self.source = source
        self.start = start
        self.end = end
        self.entries = entries
        """By the key's text in NFC: the key as written, and its value."""


Node = Scalar | Sequence | Mapping


def is_null(node: Node) -> bool:
    return type(node) is Scalar and not node.style and node.text in _NULLS


def elements(node: Node | None) -> list[Node]:
    """The elements of a list, or the one element that stands in its place."""
    if node is None:
        return []
    return node.items if isinstance(node, Sequence) else [node]
