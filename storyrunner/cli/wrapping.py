"""Breaking text into lines by the columns that it fills in a terminal."""

import re
from collections.abc import Iterator
from itertools import pairwise

# Letters and punctuation that are one column each: text made of these never waits for wcwidth to load.
_NOT_SIMPLE = re.compile(
    "[^\x20-\xac\xae-\u02ff\u0370-\u0482\u2010-\u2027\u2030-\u205e\u20ac\u2190-\u2212\u2500-\u25fc]"
)
# What Unicode's rules would part, and French or Korean keeps together. A German « closes, so it follows a word.
_BOUND = re.compile(r"(?<![\w.,!?…])[«‹]\s?[ \u2009]++|\s(?=[\xa0\u202f%]|[»›](?![\w…]))|[가-힣](?=[가-힣])")

Span = tuple[int, int]


def columns(text: str) -> int:
    if not _NOT_SIMPLE.search(text):
        return len(text)
    from wcwidth import wcswidth

    width = int(wcswidth(text))
    return len(text) if width < 0 else width


def wrap(line: str, width: int) -> list[Span]:
    """The parts of a line that each fit the width. Spaces are dropped only where it breaks."""
    if len(line) <= width and columns(line) <= width:
        return [(0, len(line.rstrip(" ")))]
    spans: list[Span] = []
    start = end = used = 0
    for begin, finish in _pieces(line, width):
        needed = begin - end + columns(line[begin:finish])
        if used + needed > width:
            if end > start:
                spans.append((start, end))
            start, used, needed = begin, 0, needed - (begin - end)
        end, used = finish, used + needed
    return [*spans, (start, end)]


def _pieces(line: str, width: int) -> Iterator[Span]:
    """The runs of characters that stay together.

    `wcwidth.wrap` gives no positions, splits Korean words, and takes quadratic time over a long word.
    """
    from wcwidth import iter_graphemes, iter_line_breaks

    bound = {match.end() for match in _BOUND.finditer(line)}
    breaks = (chance.index for chance in iter_line_breaks(line) if chance.index not in bound)
    for start, end in pairwise([0, *breaks, len(line)]):
        word = line[start:end].rstrip(" ")
        for piece in iter_graphemes(word) if columns(word) > width else [word]:
            if piece.strip(" "):
                yield start, start + len(piece)
            start += len(piece)
