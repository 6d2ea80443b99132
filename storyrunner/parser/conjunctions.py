"""Where one command ends and the next begins, and the marks in names that only look like that."""

import re
from collections.abc import Iterable, Iterator, Sequence

from storyrunner.parser.lexicon import PREPOSITIONS
from storyrunner.parser.tokens import stems, words_of

_SEPARATOR = re.compile(r"(?<!\S)(?:and\s+)?then(?![^\s,.])|;|(?<!\d)\.|\.(?!\d)", re.IGNORECASE)
_COMMA = re.compile(r",[\s,]*(?:and\s+)?")
_MARK = re.compile(f"{_SEPARATOR.pattern}|,", re.IGNORECASE)
_GOES_ON = re.compile(rf"\s*(?:$|[,.;]|(?:and|then|but|except)\b|(?:{'|'.join(PREPOSITIONS)})\s+(?!then\b)\w)", re.I)
"""What follows is no new command."""
_LONGEST_WORD = 40


def may_be_several(line: str) -> bool:
    return _SEPARATOR.search(line) is not None


class Joins:
    def __init__(self, names: Iterable[Sequence[str]]) -> None:
        """`names` has, for each thing and each room, all that it is called."""
        self._in_names: set[tuple[str, str, str]] = set()
        """A word, the mark after it, and any word that may come next: `Mr. Fox`, `old, rusty key`, `Now and Then`."""
        for group in names:
            for name in group:
                for mark in _MARK.finditer(name):
                    before, sign, after = _around(mark)
                    if before:
                        words = [*words_of(whole := " ".join(group)), *stems(whole)] if after else [""]
                        self._in_names.update((before, sign, word) for word in words)

    def cut(self, line: str) -> Iterator[tuple[str, int]]:
        """The commands that `then` or a full stop joins, each with where it starts."""
        start = 0
        for match in _SEPARATOR.finditer(line):
            if not self._is_in_a_name(match):
                if command := _trimmed(line[start : match.start()]):
                    yield command, start
                start = match.end()
        if command := _trimmed(line[start:]):
            yield command, start

    def commas_as_and(self, text: str) -> str:
        return _COMMA.sub(lambda comma: comma[0] if self._is_in_a_name(comma) else " and ", _trimmed(text))

    def _is_in_a_name(self, mark: re.Match[str]) -> bool:
        if not self._in_names:
            return False
        before, sign, after = _around(mark)
        ends_it = (before, sign, "") in self._in_names and _GOES_ON.match(mark.string, mark.end())
        return bool(ends_it) or (before, sign, after) in self._in_names


def _around(mark: re.Match[str]) -> tuple[str, str, str]:
    """The mark between the words on either side of it."""
    before = words_of(mark.string[max(0, mark.start() - _LONGEST_WORD) : mark.start()])
    after = words_of(mark.string[mark.end() : mark.end() + _LONGEST_WORD])
    return "".join(before[-1:]), mark[0][0].lower(), "".join(after[:1])


def _trimmed(text: str) -> str:
    return text.strip().strip(", \t")
