"""What the two expression parsers share: a stream of tokens, and literals."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple, TypeVar

from storyrunner.twine.syntax.terms import MOST_DEPTH, Const

# An escaped quote starts no string. Otherwise each of a row of them would be scanned to the end of the text.
STRING = r"""(?<!\\)(?:"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+')"""
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)", re.DOTALL)
LONGEST_CODE = 1_000_000
_MOST_TOKENS = 100_000
_Part = TypeVar("_Part")
_LETTERS = {"n": "\n", "t": " ", "r": "", "\n": ""}


class Unreadable(Exception):
    """The code is not an expression of the kinds that are understood."""


class Token(NamedTuple):
    kind: str
    text: str


END = Token("end", "")


class Tokens:
    def __init__(self, pattern: re.Pattern[str], source: str) -> None:
        if len(source) > LONGEST_CODE:
            raise Unreadable
        self._tokens: list[Token] = []
        position = 0
        source = source.rstrip()
        while position < len(source):
            match = pattern.match(source, position)
            if not match or len(self._tokens) > _MOST_TOKENS:
                raise Unreadable
            if match.lastgroup:
                self._tokens.append(Token(match.lastgroup, match[match.lastgroup]))
            position = match.end()
        self._tokens.reverse()
        self._depth = 0

    @property
    def ahead(self) -> Token:
        return self._tokens[-1] if self._tokens else END

    def take(self) -> Token:
        if not self._tokens:
            raise Unreadable
        return self._tokens.pop()

    def skip(self, text: str) -> bool:
        found = self.ahead.text == text
        if found:
            self._tokens.pop()
        return found

    def expect(self, text: str) -> None:
        if not self.skip(text):
            raise Unreadable

    def nested(self, read: Callable[[], _Part], closer: str = "") -> _Part:
        """A term one level further in, and the closer after it."""
        self._depth += 1
        if self._depth > MOST_DEPTH:
            raise Unreadable
        term = read()
        self._depth -= 1
        if closer:
            self.expect(closer)
        return term

    def listed(self, read: Callable[[], _Part], closer: str) -> list[_Part]:
        """The terms between commas, up to the closer."""
        found = []
        while not self.skip(closer):
            found.append(self.nested(read))
            if self.ahead.text != closer:
                self.expect(",")
        return found


def string_value(literal: str) -> str:
    def character(escape: re.Match[str]) -> str:
        return chr(int(escape[1][1:], 16)) if len(escape[1]) > 1 else _LETTERS.get(escape[1], escape[1])

    text = _ESCAPE.sub(character, literal[1:-1])
    # JavaScript writes an emoji as two escapes.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def number(literal: str) -> Const:
    if len(literal) > 18:
        raise Unreadable
    return Const(Fraction(literal))
