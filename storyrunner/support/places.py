"""Where something was written."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property


class Source:
    """The text of one file, with plain line feeds."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text
        self.has_hash = "#" in text
        """Without one there are no comments to look out for."""

    @cached_property
    def line_starts(self) -> Sequence[int]:
        """An array, since a list would take ten times the memory."""
        return array("I", map(re.Match.start, re.finditer("\n", f"\n{self.text}")))

    def line_text(self, line: int) -> str:
        start = self.line_starts[line - 1]
        end = self.text.find("\n", start)
        return self.text[start:] if end < 0 else self.text[start:end]


@dataclass(slots=True, eq=False, repr=False)
class Place:
    """A run of characters. Lines and columns count from 1, and are worked out only when asked for."""

    source: Source
    start: int
    end: int

    @property
    def line(self) -> int:
        return bisect_right(self.source.line_starts, self.start)

    @property
    def column(self) -> int:
        return self.start - self.source.line_starts[self.line - 1] + 1

    def holds(self, other: "Place") -> bool:
        return self.source is other.source and self.start <= other.start < max(self.end, self.start + 1)

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"
