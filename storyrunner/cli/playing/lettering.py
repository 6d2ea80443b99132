"""Spelling text in the characters that a terminal has."""

import unicodedata
from functools import cache

from storyrunner.support.words import nfc, printable

_LOOKALIKES = {
    **dict.fromkeys("‘’‚‛′ʼ‹›", "'"),
    **dict.fromkeys("“”„‟″«»「」", '"'),
    **dict.fromkeys("‐‑‒–−─━·", "-"),
    **dict.fromkeys("•★☆✦❦⁂", "*"),
    **dict.fromkeys("│┃║", "|"),
    **dict.fromkeys("┌┐└┘├┤┬┴┼╔╗╚╝╭╮╰╯", "+"),
    **dict(zip("øØłŁđĐðÐı×÷⁄═¡¿", "oOlLdDdDix//=!?", strict=True)),
    "—": "--",
    "―": "--",
    "→": "->",
    "←": "<-",
    "©": "(c)",
    "°": " deg",
    "€": "EUR",
    "£": "GBP",
    "ß": "ss",
    "æ": "ae",
    "Æ": "Ae",
    "œ": "oe",
    "Œ": "Oe",
    "þ": "th",
    "Þ": "Th",
}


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
    if letter in _LOOKALIKES:
        return _LOOKALIKES[letter]
    if unicodedata.category(letter) in ("Mn", "Cf"):
        return ""
    parts = unicodedata.normalize("NFKD", letter)
    return "?" if parts == letter else "".join(_respell(part, encoding) for part in parts)
