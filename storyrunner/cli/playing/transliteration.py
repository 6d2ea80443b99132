"""Spelling text in the characters that a terminal has."""

import codecs
import unicodedata

from storyrunner.support.words import nfc, printable


def showable(text: str, encoding: str) -> str:
    """Text that a terminal with this encoding can show, and will not obey."""
    return nfc(printable(text)).encode(encoding, "anyascii").decode(encoding)


def _respell(error: UnicodeError) -> tuple[str, int]:
    from anyascii import anyascii

    assert isinstance(error, UnicodeEncodeError)
    letters = error.object[error.start : error.end]
    spelt = (anyascii(letter) or ("" if unicodedata.category(letter) in ("Mn", "Cf") else "?") for letter in letters)
    return "".join(spelt), error.end


codecs.register_error("anyascii", _respell)
