"""Working out a core expression from the values of the slots."""

from collections.abc import Callable
from operator import itemgetter
from typing import Any

from storyrunner.language.expression import OPERATIONS, Expr

Run = Callable[[list[Any]], Any]


def evaluate(expr: Expr, values: list[Any]) -> Any:
    return (expr.run or runner(expr))(values)


def runner(expr: Expr) -> Run:
    """The expression as nested closures, made once: three times as fast as walking the tree."""
    if expr.run is None:
        expr.run = _close(expr)
    return expr.run


def _close(expr: Expr) -> Run:
    op, value = expr.op, expr.value
    if op == "const":
        return lambda values: value
    if op == "slot":
        return itemgetter(value)
    runs = [runner(arg) for arg in expr.args]
    first, last = runs[0], runs[-1]
    if op in ("and", "or"):
        return _short_circuit(runs, op == "or")
    if op == "if":
        middle = runs[1]
        return lambda values: middle(values) if first(values) else last(values)
    if op == "case":
        return lambda values: evaluate(value.get(first(values), expr.args[1]), values)
    if op == "after":
        return _supposing(first, value, last)
    operation = OPERATIONS[op]
    if len(runs) == 1:
        return lambda values: operation(first(values))
    if len(runs) > 2:
        return lambda values: operation(*[run(values) for run in runs])
    if expr.args[0].op == "slot" and expr.args[1].op == "const":
        number, constant = expr.args[0].value, expr.args[1].value
        return lambda values: operation(values[number], constant)
    return lambda values: operation(first(values), last(values))


def _short_circuit(runs: list[Run], decisive: bool) -> Run:
    def run(values: list[Any]) -> bool:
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
