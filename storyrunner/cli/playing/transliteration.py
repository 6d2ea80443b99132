"""Spelling text in the characters that a terminal has."""

import unicodedata
from functools import cache

from storyrunner.support.words import nfc, printable


def showable(text: str, encoding: str) -> str:
    """Text that a terminal with this encoding can show, and will not obey."""
    text = printable(text)
    return text if _fits(text, encoding) else "".join(_respell(letter, encoding) for letter in nfc(text))


def _fits(text: str, encoding: str) -> bool:
    try:
        text.encode(encoding)
    except UnicodeError:
        return False
    return True


@cache
def _respell(letter: str, encoding: str) -> str:
    if _fits(letter, encoding):
        return letter
    from anyascii import anyascii

    return anyascii(letter) or ("" if unicodedata.category(letter) in ("Mn", "Cf") else "?")
