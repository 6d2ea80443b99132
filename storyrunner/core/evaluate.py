"""Working out a core expression from the values of the slots."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from storyrunner.core.expression import COMPARISONS, OPERATIONS, Expr, fold

Run = Callable[[list[Any]], Any]
Values = TypeVar("Values")

# Kept beside the core, which is only data. A closure must not refer to its own expression, or neither would be freed.
_RUNS: WeakKeyDictionary[Expr, Run] = WeakKeyDictionary()


def evaluate(expr: Expr, values: list[Any]) -> Any:
    return expr.value if expr.op == "const" else runner(expr)(values)


def runner(expr: Expr) -> Run:
    """The expression as nested closures, made once, so that no move has to walk its tree."""
    try:
        return _RUNS[expr]
    except KeyError:
        return _RUNS.setdefault(expr, _close(expr))


def _close(expr: Expr) -> Run:
    op, value = expr.op, expr.value
    if op == "const":
        return lambda values: value
    if op == "slot":
        return itemgetter(value)
    runs = [runner(arg) for arg in expr.args]
    if op == "case":
        key, otherwise = runs[0], expr.args[1]
        return lambda values: evaluate(value.get(key(values), otherwise), values)
    if op == "fold":
        return lambda values: fold(runs[0](values))
    if op == "after":
        return _supposing(runs[0], value, runs[1])
    if op in COMPARISONS and expr.args[0].op == "slot" and expr.args[1].op == "const":
        compare, number, constant = COMPARISONS[op], expr.args[0].value, expr.args[1].value
        return lambda values: compare(values[number], constant)
    return close_operation(op, runs)


def close_operation(op: str, runs: Sequence[Callable[[Values], Any]]) -> Callable[[Values], Any]:
    """What an operator means, however the values that its arguments read are stored."""
    first, last = runs[0], runs[-1]
    if op in ("and", "or"):
        return _short_circuit(runs, op == "or")
    if op == "if":
        middle = runs[1]
        return lambda values: middle(values) if first(values) else last(values)
    operation = OPERATIONS[op]
    if len(runs) == 1:
        return lambda values: operation(first(values))
    if len(runs) > 2:
        return lambda values: operation(*[run(values) for run in runs])
    if op == "+":  # The commonest, and twice as fast without the call.
        return lambda values: first(values) + last(values)
    return lambda values: operation(first(values), last(values))


def _short_circuit(runs: Sequence[Callable[[Values], Any]], decisive: bool) -> Callable[[Values], bool]:
    def run(values: Values) -> bool:
        for part in runs:
            if part(values) == decisive:
                return decisive
        return not decisive

    return run


def _supposing(condition: Run, slot: int, supposed: Run) -> Run:
    def run(values: list[Any]) -> Any:
        real, values[slot] = values[slot], supposed(values)
        try:
            return condition(values)
        finally:
            values[slot] = real

    return run
