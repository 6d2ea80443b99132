"""Working out now whatever part of an expression does not depend on the reader."""

import math
import operator
import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

from storyrunner.core.operators import OPERATORS
from storyrunner.twine.terms import FALSE, TRUE, Const, Op, Term, Var, is_op, joined, op, parts, rewrite, shown, uses

_LARGEST = 10**15
_LONGEST = 10_000
_ARITHMETIC: dict[tuple[str, int], Callable[..., Any]] = {
    **{(sign, 2): OPERATORS[sign].apply for sign in ("+", "*", "<", "<=", ">", ">=")},
    ("-", 2): operator.sub,
    ("/", 2): Fraction,
    ("%", 2): lambda a, b: a - b * math.trunc(Fraction(a, b)),
    ("negative", 1): operator.neg,
    **{(function.__name__, 2): function for function in (min, max)},
    **{(function.__name__, 1): function for function in (abs, math.floor, math.ceil, math.trunc)},
    ("round", 1): lambda value: math.floor(value + Fraction(1, 2)),
}
_ON_TEXT: dict[str, Callable[[str], str | int]] = {"upper": str.upper, "lower": str.lower, "trim": str.strip}
_ON_TEXT |= {"length": len, "capital": lambda text: text[:1].upper() + text[1:]}
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
LUCK = ("random", "either", "fraction")


def fold(term: Term) -> Term:
    return rewrite(term, fold_step)


def fold_step(term: Term) -> Term:
    """Simplify an operation whose arguments are simplified already."""
    if not isinstance(term, Op):
        return term
    return _arithmetic(term) or _logic(term) or _collection(term) or _text(term) or _luck(term) or term


def negated(condition: Term) -> Term:
    return fold_step(op("not", condition))


def both(first: Term, second: Term) -> Term:
    return fold_step(op("and", first, second))


def implies(test: Term, other: Term) -> bool:
    """As `n == 2` does `n != 1`. Only comparisons of one variable with constants are looked into."""
    match test, other:
        case Op(sign, (Var() as left, Const() as mark)), Op(other_sign, (right, Const() as limit)) if left == right:
            if sign == "==" and mark.kind is limit.kind:
                return fold_step(op(other_sign, mark, limit)) == TRUE
            marks = [each.value for each in (mark, limit) if type(each.value) is int]
            trials = [Const(value + step) for value in marks for step in (-1, 0, 1)]
            holding = [trial for trial in trials if fold_step(op(sign, trial, mark)) != FALSE]
            return len(marks) == 2 and all(fold_step(op(other_sign, trial, limit)) == TRUE for trial in holding)
    return False


def is_data(term: Term) -> bool:
    """A constant, or a list or record of constants."""
    return all(isinstance(p, Const) or (is_op(p, "list", "record")) for p in parts(term))


def _arithmetic(term: Op) -> Term | None:
    name, args = term.name, term.args
    if name in ("min", "max") and len(args) > 2:
        return fold(joined(name, list(args)))
    if name == "clamp" and len(args) == 3:
        return fold_step(op("min", fold_step(op("max", args[0], args[1])), args[2]))
    numbers = [arg.value for arg in args if isinstance(arg, Const) and arg.kind in (int, Fraction)]
    if (name, len(args)) not in _ARITHMETIC or len(numbers) < len(args) or (name in "/%" and not numbers[1]):
        return None
    value = _ARITHMETIC[name, len(args)](*numbers)
    return Const(value) if abs(value.numerator) < _LARGEST and value.denominator < _LARGEST else None


def _logic(term: Op) -> Term | None:
    match term.name, term.args:
        case "not", (Const(value),):
            return Const(not value)
        case "not", (Op(name, sides),) if name in _OPPOSITES:
            return op(_OPPOSITES[name], *sides)
        case "and" | "or", (Const(value) as left, right):
            return right if bool(value) == (term.name == "and") else left
        case ("and", (left, Const(True))) | ("or" | "default", (left, Const(False | 0 | "" | None))):
            return left  # For `??`, a variable starts at just that value.
        case "default", (left, right):
            return fold_step(op("if", fold_step(op("defined", left)), left, right))
        case "defined", (known,) if is_data(known):
            return Const(known != Const(None))
        case "==" | "!=", (Op("typeof", (subject,)), Const("undefined")):
            defined = fold_step(op("defined", subject))
            return defined if term.name == "!=" else negated(defined)
        case "==" | "!=", (Const() as left, Const() as right):
            return Const((left == right) == (term.name == "=="))
        case "if", (Const(value), chosen, other):
            return chosen if value else other
    return None


def _collection(term: Op) -> Term | None:
    match term.name, term.args:
        case "nth", (owner, Const(str()) as key):
            return fold_step(op("get", owner, key))
        case "nth", (Op("list", items) as owner, Const(int(place))) if place < 0:
            return fold_step(op("get", owner, Const(len(items) + place)))
        case "nth", (owner, Const(int(place))) if place > 0:
            return fold_step(op("get", owner, Const(place - 1)))
        case "get", (Var(name), Const(str() | int() as key)):
            return Var(f"{name}.{key}")
        case "get" | "nth", (Op("if", (test, *owners)), key) if not uses(key, *LUCK):
            return op("if", test, *(fold_step(op(term.name, owner, key)) for owner in owners))
        case "get" | "nth", (Const(None), _):
            return Const(None)
        case "get" | "nth", (Op("list" | "record") as owner, key):
            return _look_up(owner, key, first=int(term.name == "nth"))
        case "length", (Op("list", items),) if not any(is_op(item, "spread") for item in items):
            return Const(len(items))
        case "+", (Op("list", first), Op("list", second)):
            return op("list", *first, *second)
        case "range", (Const(int(low)), Const(int(high))) if abs(high - low) < 1000:
            return op("list", *map(Const, range(min(low, high), max(low, high) + 1)))
        case "==" | "!=", (Var() as bag, Op("list", ())):
            return op(term.name, op("length", bag), Const(0))
        case "==" | "!=" | ">" | ">=" | "<", (Op("index", pair), Const(-1 | 0) as mark):
            absent, *found = (fold_step(op(term.name, Const(place), mark)) for place in (-1, 0, 1))
            test = fold_step(op("contains", *pair))
            return None if absent in found else negated(test) if absent == TRUE else test
        case "contains", (Op("record", entries), wanted):
            return fold_step(op("contains", op("list", *entries[::2]), wanted))
        case "contains", (owner, Op("all" | "some" as which, wanted)):
            return fold(joined("and" if which == "all" else "or", [op("contains", owner, item) for item in wanted]))
        case "contains", (Op("list", items), wanted) if not uses(wanted, *LUCK):
            return fold(joined("or", [op("==", wanted, item) for item in dict.fromkeys(items)]))
        case "join", (Op("list", items), Const(str(between))):
            return fold(joined("+", [part for item in items for part in (Const(between), op("text", item))][1:]))
        case "list" | "either" | "all" | "some", args if any(_spread(term, arg) for arg in args):
            return fold_step(op(term.name, *(item for arg in args for item in _spread(term, arg) or (arg,))))
    return None


def _spread(owner: Op, argument: Term) -> tuple[Term, ...]:
    items = argument.args[0] if is_op(argument, "spread") else argument if owner.name != "list" else TRUE
    return items.args if is_op(items, "list") else ()


def entries_of(owner: Op, first: int) -> list[tuple[Term, Term]]:
    """The keys and values of a record, or of a list whose places count from `first`."""
    if owner.name == "record":
        return list(zip(owner.args[::2], owner.args[1::2], strict=False))
    return [(Const(place), item) for place, item in enumerate(owner.args, first)]


def _look_up(owner: Op, key: Term, first: int) -> Term | None:
    entries = entries_of(owner, first)
    if isinstance(key, Const):
        return dict(entries).get(key, Const(None) if owner.name == "record" or key.kind in (int, Fraction) else None)
    if not entries or uses(key, *LUCK):
        by_place = entries and key == op("random", entries[0][0], entries[-1][0])
        return op("either", *owner.args) if by_place and owner.name == "list" else None
    return by_cases(key, entries, Const(None))


def by_cases(key: Term, entries: Sequence[tuple[Term, Term]], otherwise: Term) -> Term:
    return reduce(lambda rest, entry: op("if", op("==", key, entry[0]), entry[1], rest), reversed(entries), otherwise)


def _text(term: Op) -> Term | None:
    match term.name, term.args:
        case "text", (Const(value),):
            return Const(shown(value))
        case "number", (Const(str(text)),) if re.fullmatch(r"\s*(-?[0-9]{1,15})?\s*", text):
            return Const(int(text.strip() or 0))
        case "number", (Const(int() | Fraction()) | Op("random" | "-" | "*" | "/") as number,):
            return number
        case "text", (_, _, *_):
            return fold(joined("+", [op("text", arg) for arg in term.args]))
        case "+", (Const(left), Const(right)) if isinstance(left, str) or isinstance(right, str):
            return Const(text) if len(text := shown(left) + shown(right)) < _LONGEST else None
        case name, (Const(str(text)),) if name in _ON_TEXT:
            return Const(_ON_TEXT[name](text))
        case "contains", (Const(str(text)), Const(str(wanted))):
            return TRUE if wanted in text else FALSE
    return None


def _luck(term: Op) -> Term | None:
    match term.name, term.args:
        case "either", (Const() as only,):
            return only
        case "+", (Op("random", (Const(int(low)), Const(int(high)))), Const(int(step))):
            return op("random", Const(low + step), Const(high + step))
        case "random", (Op("+", (base, Const() as low)), Op("+", (same, Const() as high))) if base == same:
            return None if uses(base, *LUCK) else op("+", base, fold_step(op("random", low, high)))
        case "random", (Const(int(low)), Const(int(high))) if low >= high:
            return Const(low) if low == high else op("random", Const(high), Const(low))
        case "floor" | "ceil" | "trunc", (Op("*", (Op("fraction"), Const(int(n))) | (Const(int(n)), Op("fraction"))),):
            low = int(term.name == "ceil")
            return op("random", Const(low), Const(low + n - 1)) if n > 1 else None
        case "<" | "<=" | ">" | ">=", (Op("fraction"), Const(Fraction() as share)) if 0 < share < 1:
            roll = op("random", Const(1), Const(share.denominator))
            return op("<=" if term.name[0] == "<" else ">", roll, Const(share.numerator))
    return None
