"""Counting words."""

import re

from storyrunner.core.expression import Expr
from storyrunner.core.text import Fork, Media, Paragraph, Piece, Prose, Text, Varying, When

# Han characters, kana and bopomofo, without their punctuation.
_UNSPACED = (
    "\u3005-\u3007\u3041-\u3096\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\u3105-\u312f\u31f0-\u31ff\u3400-\u4dbf"
    "\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9d\U00020000-\U0003ffff"
)
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_](?:(?!--)[^\s—―…{_UNSPACED}])*")
_A_VALUE = "0"


def count_words(words: str) -> int:
    """A word has a letter or a digit, and runs to a space or a long dash. A Chinese or Japanese character is one."""
    return len(_WORD.findall(words))


def all_words(text: Text) -> str:
    """Of every case and variation. An insert stands as one word."""
    return " ".join(map(_words, text))


def _words(part: Paragraph | Piece) -> str:
    if isinstance(part, str):
        return part
    if isinstance(part, Prose):
        return "".join(_words(piece) for piece, _ in part.runs)
    if isinstance(part, Fork | Varying):
        return " ".join(filter(None, map(all_words, part.texts)))
    if isinstance(part, When):
        return all_words(part.text + part.otherwise)
    if isinstance(part, Media):
        return all_words(part.alt)
    if isinstance(part, Expr) and part.op == "if":
        return " ".join(map(_words, part.args[1:]))
    return str(part.value) if isinstance(part, Expr) and part.op == "const" else _A_VALUE
