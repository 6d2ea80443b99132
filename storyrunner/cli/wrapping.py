"""Breaking text into lines by the columns that it fills in a terminal."""

import re
import unicodedata
from collections.abc import Iterator

# Letters and punctuation that are one column each: text made of these never waits for wcwidth to load.
_NOT_SIMPLE = re.compile(
    "[^\x20-\xac\xae-\u02ff\u0370-\u0482\u2010-\u2027\u2030-\u205e\u20ac\u2190-\u2212\u2500-\u25fc]"
)
_WORDS = re.compile(r"[^ ]+?(?:(?<=\w)[-–—](?=\w)(?!\d)|(?= )|$)")
_NEVER_FIRST = frozenset("、。，．・：；？！ー々ゝゞヽヾぁぃぅぇぉっゃゅょァィゥェォッャュョ…‥.,:;!?%")
_JOINER = "\u200d"

Span = tuple[int, int]


def columns(text: str) -> int:
    if not _NOT_SIMPLE.search(text):
        return len(text)
    from wcwidth import wcswidth

    width = int(wcswidth(text))
    return len(text) if width < 0 else width


def wrap(line: str, width: int) -> list[Span]:
    """The parts of a line that each fit the width. Spaces are dropped only where it breaks."""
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
    """The runs of characters that stay together."""
    for word in _WORDS.finditer(line):
        for start, end in _phrases(line, *word.span()) if _NOT_SIMPLE.search(word[0]) else [word.span()]:
            if columns(line[start:end]) > width:
                yield from _letters(line, start, end)
            else:
                yield start, end


def _phrases(line: str, start: int, end: int) -> Iterator[Span]:
    """Chinese and Japanese have no spaces, and break between any two letters that punctuation does not bind."""
    for at, _ in _letters(line, start, end):
        if at > start and _may_break(line[at - 1], line[at]):
            yield start, at
            start = at
    yield start, end


def _may_break(before: str, after: str) -> bool:
    if after in _NEVER_FIRST or unicodedata.category(after) in ("Pe", "Pf"):
        return False
    if unicodedata.category(before) in ("Ps", "Pi"):
        return False
    return before == "\u200b" or _stands_alone(before) or _stands_alone(after)


def _stands_alone(letter: str) -> bool:
    # Korean is wide too, but has spaces between its words.
    return unicodedata.east_asian_width(letter) in "WF" and not "\uac00" <= letter <= "\ud7a3"


def _letters(line: str, start: int, end: int) -> Iterator[Span]:
    """Each character with its accents, and each emoji with the parts that are joined to it."""
    for at in range(start + 1, end):
        letter = line[at]
        is_skin_tone = "\U0001f3fb" <= letter <= "\U0001f3ff"
        if not (unicodedata.category(letter)[0] == "M" or _JOINER in (letter, line[at - 1]) or is_skin_tone):
            yield start, at
            start = at
    yield start, end
