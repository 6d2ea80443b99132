"""Expressions, in the one vocabulary to which Harlowe and SugarCube are both reduced."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import repeat
from typing import TypeGuard

Value = bool | int | Fraction | str | None


@dataclass(frozen=True, slots=True)
class Const:
    value: Value
    kind: type = field(init=False, repr=False)  # Python holds that True == 1. A story does not.

    def __post_init__(self) -> None:
        if isinstance(self.value, Fraction) and self.value.denominator == 1:
            object.__setattr__(self, "value", int(self.value))
        object.__setattr__(self, "kind", type(self.value))


@dataclass(frozen=True, slots=True)
class Var:
    name: str  # `$gold` lasts for the story and `_gold` for a passage. A part of a record is `$hero.gold`.


@dataclass(frozen=True, slots=True)
class Op:
    """An operator or a function. One with a name that the conversion does not know is left out."""

    name: str
    args: tuple["Term", ...] = ()
    depth: int = field(init=False, repr=False, compare=False)
    size: int = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        inner = [arg for arg in self.args if isinstance(arg, Op)]
        object.__setattr__(self, "depth", 1 + max((arg.depth for arg in inner), default=0))
        object.__setattr__(self, "size", 1 + len(self.args) + sum(arg.size - 1 for arg in inner))


Term = Const | Var | Op

TRUE = Const(True)
FALSE = Const(False)
UNKNOWN = Op("unknown")
MEDIA = ("image", "sound")  # Each takes a file's name and its `alt`. To print one is to show or play the file.
MOST_DEPTH = 60
_MOST_SIZE = 5000


def op(name: str, *args: Term) -> Op:
    """The operation, or an unknown one if it is too large to be walked safely."""
    made = Op(name, args)
    return made if made.depth <= MOST_DEPTH and made.size <= _MOST_SIZE else UNKNOWN


def parts(term: Term) -> Iterator[Term]:
    """The term and all the terms inside it."""
    pending = [term]
    while pending:
        part = pending.pop()
        yield part
        if isinstance(part, Op):
            pending.extend(reversed(part.args))


def is_op(term: Term, *names: str) -> TypeGuard[Op]:
    return isinstance(term, Op) and term.name in names


def uses(term: Term, *names: str) -> bool:
    return any(isinstance(part, Op) and part.name in names for part in parts(term))


def may_do_more(value: Term) -> bool:
    """It may do more than give a value."""
    return uses(value, "unknown", "call", "method", "macro", "=", "dialog", "alert", "play")


def rewrite(term: Term, change: Callable[[Term], Term]) -> Term:
    """The term with the change made to each part, from the inside out."""
    if isinstance(term, Op) and (args := tuple(rewrite(arg, change) for arg in term.args)) != term.args:
        term = op(term.name, *args)
    return change(term)


def substitute(term: Term, old: Term, new: Term, most: int = _MOST_SIZE) -> Term:
    """Two draws that are written alike are still two draws, so it may matter how many are replaced."""
    replacements = repeat(new, most)
    return rewrite(term, lambda part: next(replacements, part) if part == old else part)


def joined(name: str, terms: Sequence[Term]) -> Term:
    """All of these joined by `and`, `or` or `+`, as a balanced tree."""
    if not terms:
        return {"and": TRUE, "or": FALSE, "+": Const("")}[name]
    half = (len(terms) + 1) // 2
    return op(name, joined(name, terms[:half]), joined(name, terms[half:])) if len(terms) > 1 else terms[0]


def shown(value: Value) -> str:
    """A value as Twine prints it."""
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(float(value) if isinstance(value, Fraction) else value)
