"""Telling the stars that mark emphasis from those in `f**k`, `2*3*4` and drawings."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache

from storyrunner.core.text import EMPHASIS, STRONG

Span = tuple[int, int]

# Chinese, Japanese and Thai have no spaces, and Korean, Hebrew and Arabic join small words to their neighbours.
_UNSPACED = ("HEBREW", "ARABIC", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN", "HANGUL", "HALFWIDTH")
_WORD = r"[^\W_]|[{}?!…？！]"
_STROKE = r"[-=_/\\|\u2500-\u259f]"


def marks(text: str, stars: Iterable[Span]) -> Iterator[tuple[Span, int]]:
    """Those of one paragraph's runs of stars that turn a style on or off, each with that style."""
    opened: dict[int, Span] = {}
    # A star inside a word, as in `*un*done`, closes only if no better one follows, as in `*sh*t*`.
    reserve: dict[int, Span] = {}

    def close(style: int, closer: Span | None) -> list[tuple[Span, int]]:
        start, end = opener = opened.pop(style)
        reserve.pop(style, None)
        if not closer or not _are_words(inside := text[end : closer[0]], style):
            return []
        if _is_in_word(text, start, end) and not _is_word_ending(text[max(0, start - 2) : start], inside):
            return []
        return [(opener, style), (closer, style)]

    for start, end in stars:
        styles = [style for style in (STRONG, EMPHASIS) if (end - start) & style and end - start <= 3]
        in_word, opens = _is_in_word(text, start, end), _can_open(text, start, end)
        closes = bool(text[start - 1 : start].strip())
        if not opens and not all(style in opened for style in styles):
            continue
        for style in styles:
            if in_word and style in opened and not _is_in_word(text, *opened[style]):
                if not (text[start - 1] + text[end]).isdigit():
                    reserve.setdefault(style, (start, end))
            elif closes and not in_word and style in opened and (pair := close(style, (start, end))):
                yield from pair
            elif opens:
                if style in opened:
                    yield from close(style, reserve.get(style))
                opened[style] = start, end
    for style in list(opened):
        yield from close(style, reserve.get(style))


@cache
def _is_unspaced(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF" or unicodedata.name(character, "").startswith(_UNSPACED)


def _is_letter(side: str) -> bool:
    """`side` reads away from the star. An insert counts as a letter, unless it has quoted text at that end."""
    if side[:1] in ("{", "}"):
        return side[1:] not in "{}\"'"
    return bool(side) and unicodedata.category(side[0])[0] in "LMN" and not _is_unspaced(side[0])


def _is_in_word(text: str, start: int, end: int) -> bool:
    return _is_letter(text[max(0, start - 2) : start][::-1]) and _is_letter(text[end : end + 2])


def _can_open(text: str, start: int, end: int) -> bool:
    before, after = text[max(0, start - 2) : start][::-1], text[end : end + 2]
    if not after[:1].strip() or after[0] in ")],;":
        return False
    if _is_unspaced(after[0]) or after[0] in "“‘{":
        return True
    # Not the stars of `(a+b)*c`, `price*.` and `"*"`.
    return before[:1] != ")" and (_is_letter(after) or not (_is_letter(before) or before[:1] == after[0]))


def _is_word_ending(before: str, inside: str) -> bool:
    """As in `un*done*`, but not `f*c*`."""
    return (len(before) == 2 and (before.isalpha() or before[1] == "}")) and inside.rstrip(".,!?…").isalpha()


def _are_words(inside: str, style: int) -> bool:
    """As against a part of a drawing, where stars stand among gaps and strokes."""
    first, last = re.search(_WORD, inside), re.search(_WORD, inside[::-1])
    if not first or not last:
        is_sign = style == STRONG and not re.search(rf"[\s.:*]|{_STROKE}", inside)
        return is_sign or inside == "..." or any(unicodedata.east_asian_width(each) == "W" for each in inside)
    ends = inside[: first.start()], inside[len(inside) - last.start() :]
    if any("\n" in end or "  " in end for end in ends):
        return False
    return style == STRONG or not all(re.search(_STROKE, end) for end in ends)
