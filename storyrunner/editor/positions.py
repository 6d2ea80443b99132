"""The protocol's lines and columns. pygls's own end a line at a form feed or U+2028 too, as no editor does."""

from bisect import bisect_left

from lsprotocol.types import Position, Range

from storyrunner.support.places import Place, Source

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Columns:
    """Counts in the units that the editor has chosen."""

    def __init__(self, encoding: str) -> None:
        self._codec, self._unit = _CODECS[encoding]

    def width(self, text: str) -> int:
        return len(text) if text.isascii() else len(text.encode(self._codec, "surrogatepass")) // self._unit

    def offset(self, source: Source, position: Position, marks: str = "") -> int:
        """`marks` is the byte-order mark that the editor's text starts with, and the source lacks."""
        if position.line >= len(source.line_starts):
            return len(source.text)
        line, start = source.line_text(position.line + 1), source.line_starts[position.line]
        column = position.character - (0 if position.line else self.width(marks))
        return start + bisect_left(range(len(line)), column, key=lambda length: self.width(line[:length]))

    def position(self, source: Source, offset: int, marks: str = "") -> Position:
        line = Place(source, offset, offset).line - 1
        return Position(line, self.width(("" if line else marks) + source.text[source.line_starts[line] : offset]))

    def range(self, place: Place, marks: str = "") -> Range:
        ends = (place.start, max(place.start, place.end))
        return Range(*(self.position(place.source, offset, marks) for offset in ends))
