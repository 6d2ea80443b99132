"""A precedence-climbing parser, to which each story format gives its tokens, operators and kinds of value."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from fractions import Fraction
from typing import ClassVar, NamedTuple, TypeVar

from storyrunner.twine.terms import MOST_DEPTH, Const, Term, op

# An escaped quote starts no string. Otherwise each of a row of them would be scanned to the end of the text.
STRING = r"""(?<!\\)(?:"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+')"""
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)", re.DOTALL)
LONGEST_CODE = 1_000_000
_MOST_TOKENS = 100_000
_MOST_DIGITS = 18
_Part = TypeVar("_Part")
_LETTERS = {"n": "\n", "t": " ", "r": "", "\n": ""}


class Unreadable(Exception):
    """The code is not an expression of the kinds that are understood."""


class Token(NamedTuple):
    kind: str
    text: str


END = Token("end", "")


def by_level(*levels: dict[str, str]) -> dict[str, tuple[int, str]]:
    """Each level maps operators as written to their names. The loosest comes first."""
    return {text: (level, name) for level, names in enumerate(levels) for text, name in names.items()}


class Parser(ABC):
    TOKEN: ClassVar[re.Pattern[str]]
    BINARY: ClassVar[dict[str, tuple[int, str]]]
    PREFIXES: ClassVar[dict[str, Callable[[Term], Term]]]

    def __init__(self, source: str) -> None:
        self._tokens: list[Token] = []
        self._depth, position, end = 0, 0, len(source.rstrip())
        while position < end:
            match = self.TOKEN.match(source, position, end) if len(source) <= LONGEST_CODE else None
            if not match or len(self._tokens) > _MOST_TOKENS:
                raise Unreadable
            if match.lastgroup:
                self._tokens.append(Token(match.lastgroup, match[match.lastgroup]))
            position = match.end()
        self._tokens.reverse()

    @property
    def ahead(self) -> Token:
        return self._tokens[-1] if self._tokens else END

    @property
    def sign(self) -> str:
        """The next token, as the tables would spell it."""
        return " ".join(self.ahead.text.split())

    def take(self) -> Token:
        if not self._tokens:
            raise Unreadable
        return self._tokens.pop()

    def skip(self, text: str) -> bool:
        return self.ahead.text == text and self.take() is not END

    def nested(self, read: Callable[[], _Part], closer: str = "") -> _Part:
        """A term one level further in, and the closer after it."""
        self._depth += 1
        if self._depth > MOST_DEPTH:
            raise Unreadable
        term = read()
        self._depth -= 1
        if closer and not self.skip(closer):
            raise Unreadable
        return term

    def listed(self, read: Callable[[], _Part], closer: str) -> list[_Part]:
        """The terms between commas, up to the closer."""
        found = []
        while not self.skip(closer):
            found.append(self.nested(read))
            if self.ahead.text != closer and not self.skip(","):
                raise Unreadable
        return found

    def expression(self) -> Term:
        return self.binary(0)

    def binary(self, lowest: int, left: Term | None = None) -> Term:
        term = left or self.unary()
        while (found := self.BINARY.get(self.sign)) and found[0] >= lowest:
            self.take()
            term = self.infix(term, *found)
        return term

    def infix(self, left: Term, level: int, name: str) -> Term:
        return op(name, left, self.binary(level + 1))

    def unary(self) -> Term:
        if prefix := self.PREFIXES.get(self.sign):
            self.take()
            return prefix(self.nested(self.unary))
        return self.postfix(self.primary())

    def postfix(self, term: Term) -> Term:
        while True:
            if self.skip("["):
                term = op("get", term, self.nested(self.expression, "]"))
            elif self.skip("."):
                name = self.take().text
                term = self.member(term, name, self.listed(self.expression, ")") if self.skip("(") else None)
            else:
                return term

    def primary(self) -> Term:
        kind, text = self.take()
        if kind == "number" and len(text) <= _MOST_DIGITS:
            return Const(Fraction(text))
        if kind == "string":
            return Const(string_value(text))
        return self.nested(self.expression, ")") if text == "(" else self.atom(kind, text)

    @abstractmethod
    def member(self, owner: Term, name: str, args: list[Term] | None) -> Term:
        """`owner.name`, or `owner.name(args)`."""

    @abstractmethod
    def atom(self, kind: str, text: str) -> Term:
        """The value that starts with this token, which has been taken. Raises Unreadable if none does."""


def string_value(literal: str) -> str:
    def character(escape: re.Match[str]) -> str:
        return chr(int(escape[1][1:], 16)) if len(escape[1]) > 1 else _LETTERS.get(escape[1], escape[1])

    # JavaScript writes an emoji as two escapes.
    return _ESCAPE.sub(character, literal[1:-1]).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
