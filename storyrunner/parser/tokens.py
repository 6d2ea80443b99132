"""Cutting typed text into words."""

import re
from collections.abc import Sequence
from functools import lru_cache

from storyrunner.parser.lexicon import ARTICLES
from storyrunner.support.words import nfc, printable, shorten

_STRAIGHT = str.maketrans("‘’‚“”„«»–—", '\'\'\'"""""--')
# A point inside a number and the sign of a number are part of it.
_PUNCTUATION = re.compile(r"""[,;:!?"()\[\]*_…¡¿。、，！？]|(?<!\d)\.|\.(?!\d)|(?<=\w)-|-(?!\d)""")


def fold(text: str) -> str:
    """The text without its letter case, its spacing and the shape of its quotes."""
    text = " ".join(text.split())
    if text.isascii() and text.isprintable():
        return text.lower()
    return nfc(nfc(printable(text)).casefold()).translate(_STRAIGHT)


@lru_cache(maxsize=512)
def words_of(text: str) -> tuple[str, ...]:
    return tuple(_PUNCTUATION.sub(" ", fold(text).replace("'", "")).split())


def stems(text: str) -> list[str]:
    """The owners in a name: `pell` for `Dr. Pell's tonic`."""
    return re.findall(r"(\w+)'s\b", fold(text))


def without_articles(words: Sequence[str]) -> list[str]:
    """One that ends the text is kept: `press a` and `plan a` mean something."""
    return [word for word in words[:-1] if word not in ARTICLES] + list(words[-1:])


def excerpt(text: str) -> str:
    """What the player typed, fit to be shown back."""
    return shorten(printable(text), 40)
