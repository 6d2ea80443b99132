"""The tree of an expression. Stories, the core and the analyses share it, and differ in their leaves."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from storyrunner.core.operators import OPERATORS, Precedence
from storyrunner.support.words import nfc

Value = int | str
"""A truth value is a bool, which is an int."""

OPERATIONS = {op: each.apply for op, each in OPERATORS.items()}
COMPARISONS = {op: each.apply for op, each in OPERATORS.items() if each.precedence == Precedence.COMPARISON}


class Expr:
    """An operator and its arguments.

    Besides OPERATORS there is `const` (value). A story also has `name`, `dice` (value: count, sides) and
    QUERIES, whose arguments are `id`s. The core has instead:

    - `slot`: the value in the slot numbered `value`;
    - `case`: the expression in the table `value` under the first argument, or else the second argument;
    - `after`: the first argument, as it would be if the slot numbered `value` held the second;
    - `fold`: its argument, the slot of a text that the player types, as `fold` gives it;
    - `text`: the story text `value`, as the whole of what is written to a variable that can only be shown.
    """

    __slots__ = ("__weakref__", "args", "end", "op", "start", "value", "written")

    def __init__(self, op: str, args: tuple[Expr, ...] = (), value: Any = None, start: int = 0, end: int = 0) -> None:
        self.op = op
        self.args = args
        self.value = value
        self.start = start
        self.end = end
        self.written = ""
        """For an insert in the core's text, how the story spells it. For a `text`, its id."""

    def walk(self) -> Iterator[Expr]:
        pending = [self]
        while pending:
            part = pending.pop()
            yield part
            pending.extend(reversed(part.args))

    def __repr__(self) -> str:
        return f"{self.op}({', '.join(map(repr, self.args or (self.value,)))})"


TRUE = Expr("const", value=True)
FALSE = Expr("const", value=False)


def const(value: Value) -> Expr:
    return TRUE if value is True else FALSE if value is False else Expr("const", value=value)


def slot(number: int) -> Expr:
    return Expr("slot", value=number)


def equals(left: Expr, value: Value) -> Expr:
    return build("==", left, const(value))


def negate(condition: Expr) -> Expr:
    return condition.args[0] if condition.op == "not" else build("not", condition)


def all_of(conditions: Iterable[Expr]) -> Expr:
    return _join("and", conditions, TRUE, FALSE)


def any_of(conditions: Iterable[Expr]) -> Expr:
    return _join("or", conditions, FALSE, TRUE)


def build(op: str, *args: Expr) -> Expr:
    """An operation on arguments that neither roll nor fail, worked out now as far as constants allow."""
    if op == "and":
        return all_of(args)
    if op == "or":
        return any_of(args)
    if op == "if":
        return args[1 if args[0].value else 2] if args[0].op == "const" else Expr(op, args)
    if all(arg.op == "const" for arg in args):
        return const(OPERATIONS[op](*(arg.value for arg in args)))
    return Expr(op, args)


def _join(op: str, conditions: Iterable[Expr], neutral: Expr, decisive: Expr) -> Expr:
    parts = []
    for condition in conditions:
        if condition.op != "const":
            parts.append(condition)
        elif bool(condition.value) == decisive.value:
            return decisive
    return Expr(op, tuple(parts)) if len(parts) > 1 else parts[0] if parts else neutral


def fold(words: str) -> str:
    """What an answer is compared as: capitals and spacing do not count."""
    return " ".join(nfc(nfc(words).casefold()).split())


def show(value: Value) -> str:
    """A value as a story writes it."""
    return str(value).lower() if isinstance(value, bool) else str(value)
