"""The operators: how each is written, what it takes and gives, and what it comes to.

The parser, the type checker, the compiler, evaluation, ranges and the printers all read these tables.
"""

import operator
from collections.abc import Callable
from enum import IntEnum
from typing import Any, Literal, NamedTuple

Type = Literal["number", "flag", "text"]
Range = tuple[int, int]
TRUTH: Range = (0, 1)


class Precedence(IntEnum):
    """From the loosest to the tightest."""

    IF = 1
    OR = 2
    AND = 3
    NOT = 4
    COMPARISON = 5
    SUM = 6
    PRODUCT = 7
    SIGN = 8
    ATOM = 9


class Operator(NamedTuple):
    spelling: str
    form: Literal["prefix", "infix", "chain", "function", "choice"]
    """A `chain` is an infix that takes any number of arguments, so that a long one is wide and not deep."""
    precedence: Precedence
    takes: tuple[Type | None, ...]
    """The type of each argument. Those that are None may be of any type, if it is the same one."""
    gives: Type | None
    apply: Callable[..., Any]
    range: Callable[..., Range]
    """The least and greatest result, from those of the arguments. Never too narrow."""
    divides: bool = False
    """The story faults if the last argument is 0. The core tests that first, so `apply` may give anything then."""

    def wants(self, count: int) -> tuple[Type | None, ...]:
        """The types of its arguments, where a chain has this many."""
        return self.takes[:1] * max(count, 1) if self.form == "chain" else self.takes


def _truth(*args: Range) -> Range:
    return TRUTH


def _rising(apply: Callable[..., int]) -> Callable[..., Range]:
    """For an operation that never falls as an argument rises."""
    return lambda *args: (apply(*[low for low, _ in args]), apply(*[high for _, high in args]))


def _corners(apply: Callable[[int, int], int]) -> Callable[[Range, Range], Range]:
    """For an operation whose extremes lie where each argument is at an end, or the second is beside 0."""

    def span(first: Range, second: Range) -> Range:
        low, high = second
        results = [apply(a, b) for b in (low, high, -1, 0, 1) if low <= b <= high for a in first]
        return min(results), max(results)

    return span


def hull(first: Range, second: Range) -> Range:
    return min(first[0], second[0]), max(first[1], second[1])


def _add(*terms: int) -> int:
    return sum(terms)


def _divide(a: int, b: int) -> int:
    return a // b if b else 0


def _remainder(a: int, b: int) -> int:
    return a % b if b else 0


def _remainders(_: Range, divisor: Range) -> Range:
    return min(divisor[0] + 1, 0), max(divisor[1] - 1, 0)


def _comparison(spelling: str, takes: Type | None, apply: Callable[[Any, Any], bool]) -> Operator:
    return Operator(spelling, "infix", Precedence.COMPARISON, (takes, takes), "flag", apply, _truth)


_FLAGS: tuple[Type, ...] = ("flag", "flag")
_NUMBERS: tuple[Type, ...] = ("number", "number")

OPERATORS = {
    "if": Operator(
        "if",
        "choice",
        Precedence.IF,
        ("flag", None, None),
        None,
        lambda condition, yes, no: yes if condition else no,
        lambda condition, yes, no: hull(yes, no),
    ),
    "or": Operator("or", "chain", Precedence.OR, _FLAGS, "flag", lambda *parts: any(parts), _truth),
    "and": Operator("and", "chain", Precedence.AND, _FLAGS, "flag", lambda *parts: all(parts), _truth),
    "not": Operator("not", "prefix", Precedence.NOT, ("flag",), "flag", operator.not_, _truth),
    "==": _comparison("==", None, operator.eq),
    "!=": _comparison("!=", None, operator.ne),
    "<": _comparison("<", "number", operator.lt),
    "<=": _comparison("<=", "number", operator.le),
    ">": _comparison(">", "number", operator.gt),
    ">=": _comparison(">=", "number", operator.ge),
    # `a - b` is read as `a + -b`, and written back as it was.
    "+": Operator("+", "chain", Precedence.SUM, _NUMBERS, "number", _add, _rising(_add)),
    "*": Operator("*", "infix", Precedence.PRODUCT, _NUMBERS, "number", operator.mul, _corners(operator.mul)),
    "/": Operator("/", "infix", Precedence.PRODUCT, _NUMBERS, "number", _divide, _corners(_divide), divides=True),
    "%": Operator("%", "infix", Precedence.PRODUCT, _NUMBERS, "number", _remainder, _remainders, divides=True),
    "neg": Operator("-", "prefix", Precedence.SIGN, ("number",), "number", operator.neg, lambda a: (-a[1], -a[0])),
    "min": Operator("min", "function", Precedence.ATOM, _NUMBERS, "number", min, _rising(min)),
    "max": Operator("max", "function", Precedence.ATOM, _NUMBERS, "number", max, _rising(max)),
}

INFIX = {each.spelling: op for op, each in OPERATORS.items() if each.form in ("infix", "chain", "choice")} | {"-": "+"}
"""The operator that each sign or word stands for, after a term."""
PREFIX = {each.spelling: op for op, each in OPERATORS.items() if each.form == "prefix"}


class Query(NamedTuple):
    """A function that asks about the game. Its arguments are ids, and the compiler turns it into operators."""

    example: str
    arity: tuple[int, ...]
    gives: Type


QUERIES = {
    "visited": Query("visited(cave)", (1,), "flag"),
    "visits": Query("visits(cave)", (1,), "number"),
    "at": Query("at(cave)` or `at(key, cave)", (1, 2), "flag"),
    "has": Query("has(key)", (1,), "flag"),
    "opened": Query("opened(box)", (1,), "flag"),
    "dark": Query("dark()", (0,), "flag"),
    "won": Query("won()", (0,), "flag"),
    "ended": Query("ended()", (0,), "flag"),
}
