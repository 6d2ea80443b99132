"""Where one command ends and the next begins, and the marks in names that only look like that."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from storyrunner.parser.glossary import Glossary
from storyrunner.parser.lexicon import PREPOSITIONS
from storyrunner.parser.tokens import stems, words_of

_LONGEST_WORD = 40


@lru_cache(maxsize=64)
def _separator(glossary: Glossary) -> re.Pattern[str]:
    and_, then = glossary.pattern("and"), glossary.pattern("then")
    return re.compile(rf"(?<!\S)(?:{and_}\s+)?{then}(?![^\s,.])|;|(?<!\d)\.|\.(?!\d)", re.IGNORECASE)


def may_be_several(line: str, glossary: Glossary) -> bool:
    return _separator(glossary).search(line) is not None


class Joins:
    def __init__(self, names: Iterable[Sequence[str]], glossary: Glossary) -> None:
        """`names` has, for each thing and each room, all that it is called."""
        words, self._separator = glossary.pattern, _separator(glossary)
        self._comma = re.compile(rf",[\s,]*(?:{words('and')}\s+)?")
        joining, linking = words("and", "then", "but", "except"), words(*PREPOSITIONS)
        self._goes_on = re.compile(rf"\s*(?:$|[,.;]|{joining}\b|{linking}\s+(?!{words('then')}\b)\w)", re.IGNORECASE)
        """What follows is no new command."""
        self.and_ = re.compile(rf"(?<!\S){words('and')}(?!\S)", re.IGNORECASE)
        marks = re.compile(f"{self._separator.pattern}|,", re.IGNORECASE)
        self._in_names: set[tuple[str, str, str]] = set()
        """A word, the mark after it, and any word that may come next: `Mr. Fox`, `old, rusty key`, `Now and Then`."""
        for group in names:
            for name in group:
                for mark in marks.finditer(name):
                    before, sign, after = _around(mark)
                    if before:
                        later = [*words_of(whole := " ".join(group)), *stems(whole)] if after else [""]
                        self._in_names.update((before, sign, word) for word in later)

    def cut(self, line: str) -> Iterator[tuple[str, int]]:
        """The commands that `then` or a full stop joins, each with where it starts."""
        start = 0
        for match in self._separator.finditer(line):
            if not self._is_in_a_name(match):
                if command := _trimmed(line[start : match.start()]):
                    yield command, start
                start = match.end()
        if command := _trimmed(line[start:]):
            yield command, start

    def commas_as_and(self, text: str) -> str:
        return self._comma.sub(lambda comma: comma[0] if self._is_in_a_name(comma) else " and ", _trimmed(text))

    def _is_in_a_name(self, mark: re.Match[str]) -> bool:
        if not self._in_names:
            return False
        before, sign, after = _around(mark)
        ends_it = (before, sign, "") in self._in_names and self._goes_on.match(mark.string, mark.end())
        return bool(ends_it) or (before, sign, after) in self._in_names


def _around(mark: re.Match[str]) -> tuple[str, str, str]:
    """The mark between the words on either side of it."""
    before = words_of(mark.string[max(0, mark.start() - _LONGEST_WORD) : mark.start()])
    after = words_of(mark.string[mark.end() : mark.end() + _LONGEST_WORD])
    return "".join(before[-1:]), mark[0][0].lower(), "".join(after[:1])


def _trimmed(text: str) -> str:
    return text.strip().strip(", \t")
