"""A typed command to an Intent. This knows nothing of any world."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from storyrunner.core.moves import DIRECTIONS
from storyrunner.support.words import nfc


class Intent(NamedTuple):
    verb: str
    noun: str | None = None
    preposition: str | None = None
    noun2: str | None = None


_WAYS = dict(zip(["n", "s", "e", "w", "ne", "nw", "se", "sw", "u", "d", "in", "out"], DIRECTIONS, strict=True)) | {
    way: way for way in DIRECTIONS
}
_VERBS = {"get": "take", "grab": "take", "x": "examine", "i": "inventory", "l": "look", "talk to": "talk"}
_PREPOSITIONS = {"in": "in", "on": "in", "into": "in", "with": "with", "to": "to", "from": "from"}


def words_of(text: str) -> list[str]:
    return [word for word in nfc(text).casefold().split() if word not in ("a", "an", "the", "some")]


class Grammar:
    def __init__(self, verbs: Mapping[str, Sequence[str]]) -> None:
        self._verbs = _VERBS | {word: verb for verb, words in verbs.items() for word in words}

    def __call__(self, command: str) -> Intent | None:
        words = words_of(command)
        if not words:
            return None
        if words[-1] in _WAYS and words[:-1] in ([], ["go"]):
            return Intent("go", _WAYS[words[-1]])
        length = 2 if " ".join(words[:2]) in self._verbs else 1
        verb, rest = " ".join(words[:length]), words[length:]
        verb = self._verbs.get(verb, verb)
        for at, word in enumerate(rest):
            if word in _PREPOSITIONS:
                return Intent(verb, " ".join(rest[:at]) or None, _PREPOSITIONS[word], " ".join(rest[at + 1 :]) or None)
        return Intent(verb, " ".join(rest) or None)
