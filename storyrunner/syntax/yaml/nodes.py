"""The tree of a YAML file. Every scalar is text: its key decides what it means."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

from storyrunner.support.places import Place

NULLS = frozenset(("", "~", "null", "Null", "NULL"))
HIDDEN_COLON = "After a space, `#` starts a comment, so the colon that follows is not read."
# Finding a part takes time in proportion to its offset, and a text can have a part for every few characters.
_FARTHEST_PART = 10_000


@dataclass(slots=True, eq=False, repr=False)
class Scalar(Place):
    text: str
    style: str
    """Empty for a plain scalar, otherwise its quote, `|` or `>`."""

    def part(self, start: int, end: int) -> Place:
        """Where a slice of the text was written, even if quotes, escapes or folding have moved it."""
        written, piece = self.source.text, self.text[start:end]
        if end > _FARTHEST_PART:
            return self
        first = self.start + (self.style in ("'", '"'))
        if written.startswith(self.text[:end], first):
            return Place(self.source, first + start, first + end)
        found = self.start - 1
        for _ in range(self.text.count(piece, 0, end) if piece else 0):
            found = written.find(piece, found + 1, self.end)
            if found < 0:
                break
        return Place(self.source, found, found + len(piece)) if found >= self.start else self


@dataclass(slots=True, eq=False, repr=False)
class Sequence(Place):
    items: list[Node]


@dataclass(slots=True, eq=False, repr=False)
class Mapping(Place):
    entries: dict[str, tuple[Scalar, Node]]
    """By the key's text in NFC: the key as written, and its value."""


Node = Scalar | Sequence | Mapping


def is_null(node: Node) -> bool:
    return type(node) is Scalar and not node.style and node.text in NULLS


def elements(node: Node | None) -> list[Node]:
    """The elements of a list, or the one element that stands in its place."""
    if node is None:
        return []
    return node.items if isinstance(node, Sequence) else [node]


def quoted(words: str) -> str:
    """The words as a YAML scalar, in the quotes that need the fewest escapes."""
    if "'" not in words and ('"' in words or "\\" in words):
        return f"'{words}'"
    return '"' + words.replace("\\", "\\\\").replace('"', '\\"') + '"'


MARKUP = re.compile(r"\{\s*(?:sequence|cycle|shuffle|random|plural\s[^:{}]*)\s*:")
"""The start of a text that YAML takes for keys with values."""


class Vocabulary(NamedTuple):
    """What a kind of file is made of, which tells a mistyped key from prose when a line cannot be read."""

    keys: frozenset[str] = frozenset()
    prose: frozenset[str] = frozenset()
    """The keys whose values are prose."""
    conditions: frozenset[str] = frozenset()
    """The keys whose values are expressions."""
    free: frozenset[str] = frozenset()
    """The keys under which the writer chooses the keys."""
    sums: frozenset[str] = frozenset()
    """The keys under which each value is an expression."""
    entry_key: str = "text"
    """The key that words after a dash need, once there are other keys under them."""

    def is_key(self, word: str | None) -> bool:
        if not word:
            return False
        return word in self.keys if self.keys else word.isidentifier() and word.islower()
