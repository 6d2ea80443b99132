"""Cutting typed text into commands and words."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache

from storyrunner.parser.lexicon import ARTICLES
from storyrunner.support.words import nfc, printable, shorten

_STRAIGHT = str.maketrans("‘’‚“”„«»–—", '\'\'\'"""""--')
# A point inside a number and the sign of a number are part of it.
_PUNCTUATION = re.compile(r"""[,;:!?"()\[\]*_…¡¿。、，！？]|(?<!\d)\.|\.(?!\d)|(?<=\w)-|-(?!\d)""")
_SEPARATOR = re.compile(r"(?<!\S)(?:and\s+)?then(?![^\s,.])|;|(?<!\d)\.|\.(?!\d)", re.IGNORECASE)


def fold(text: str) -> str:
    """The text without its letter case, its spacing and the shape of its quotes."""
    text = " ".join(text.split())
    if text.isascii() and text.isprintable():
        return text.lower()
    return nfc(nfc(printable(text)).casefold()).translate(_STRAIGHT)


@lru_cache(maxsize=512)
def words_of(text: str) -> tuple[str, ...]:
    return tuple(_PUNCTUATION.sub(" ", fold(text).replace("'", "")).split())


def without_articles(words: Sequence[str]) -> list[str]:
    """One that ends the text is kept: `press a` and `plan a` mean something."""
    return [word for word in words[:-1] if word not in ARTICLES] + list(words[-1:])


def cut(line: str, abbreviations: Container[str] = ()) -> Iterator[tuple[str, int]]:
    """The commands that `then` or a full stop joins, each with where it starts."""
    start = 0
    for match in _SEPARATOR.finditer(line):
        before = words_of(line[max(start, match.start() - 20) : match.start()])
        if match[0] == "." and before and before[-1] in abbreviations:
            continue
        if command := line[start : match.start()].strip().strip(","):
            yield command, start
        start = match.end()
    if command := line[start:].strip().strip(","):
        yield command, start


def may_be_several(line: str) -> bool:
    return _SEPARATOR.search(line) is not None


def quote(text: str) -> str:
    """What the player typed, fit to be shown back."""
    return f'"{shorten(printable(text), 40)}"'
