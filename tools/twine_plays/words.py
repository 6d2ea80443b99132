"""Comparing the words of two pages, whatever their order and layout."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection

_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"(?:(?<![\w-])-)?\d+|[{_IDEOGRAPHS}]|[^\W\d_{_IDEOGRAPHS}]+")
_LIST_ITEM = re.compile(r"^\W*(\d+|\w)[.):](.+)$", re.MULTILINE)
_ADDRESS = re.compile(r"(?:https?://|mailto:)\S+")


def words(text: str) -> Counter[str]:
    """Web addresses are left out, since a story shows the one that a link hides."""
    return Counter(_WORD.findall(_ADDRESS.sub("", _folded(text))))


def list_marks(text: str, links: list[str]) -> list[str]:
    """The letters and numbers before links that stand alone on a line. A menu has numbers of its own."""
    return [mark for mark, rest in _LIST_ITEM.findall(text) if label_key(rest) in map(label_key, links)]


def label_key(label: str) -> str:
    return re.sub(r"[\s\u200b-\u200f]", "", _folded(label))


def _folded(text: str) -> str:
    """A style sheet may put any text in capitals."""
    return unicodedata.normalize("NFKC", text).casefold()


def lacking(wanted: Counter[str], found: Counter[str]) -> list[str]:
    """The wanted words that are not found. Where a link or a line touches a word, one side runs the two together."""
    known = wanted.keys() | found.keys()
    joined = [word for word in found if word not in wanted and _is_joined(word, known)] if wanted - found else []
    return [
        word
        for word in wanted - found
        if not word.isalpha() or not (_is_joined(word, found) or any(word in each for each in joined))
    ]


def _is_joined(word: str, parts: Collection[str]) -> bool:
    ends = [0]
    for end in range(1, len(word) + 1):
        if any(word[start:end] in parts and word[start:end] != word for start in ends):
            ends.append(end)
    return ends[-1] == len(word)
