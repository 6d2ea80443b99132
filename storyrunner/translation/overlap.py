"""Whether two conditions may hold at once. In doubt, they may."""

from collections.abc import Callable, Hashable
from itertools import product
from math import prod
from typing import Any

from storyrunner.core.evaluate import close_operation
from storyrunner.core.expression import COMPARISONS, Expr

_MOST_CASES = 2048


def may_both_hold(first: Expr, second: Expr) -> bool:
    """A slot that is compared with constants is tried at and beside each. Any other test is tried as true and false."""
    cases: dict[Hashable, set[Any]] = {}
    tests = _test(first, cases), _test(second, cases)
    if prod(map(len, cases.values())) > _MOST_CASES:
        return True
    trials = (dict(zip(cases, values, strict=True)) for values in product(*cases.values()))
    return any(tests[0](trial) and tests[1](trial) for trial in trials)


def _test(expr: Expr, cases: dict[Hashable, set[Any]]) -> Callable[[dict[Hashable, Any]], object]:
    if expr.op == "const":
        return lambda trial: expr.value
    if expr.op in ("and", "or", "not"):
        return close_operation(expr.op, [_test(arg, cases) for arg in expr.args])
    if expr.op in COMPARISONS and expr.args[1].op == "const" and type(value := expr.args[1].value) is not bool:
        left = _form(expr.args[0])
        cases.setdefault(left, set()).update((value, None) if isinstance(value, str) else range(value - 1, value + 2))
        return lambda trial: COMPARISONS[expr.op](trial[left], value)
    whole = _form(expr)
    cases[whole] = {False, True}
    return lambda trial: trial[whole]


def _form(expr: Expr) -> Hashable:
    return expr.op, id(expr.value) if expr.op == "case" else expr.value, *map(_form, expr.args)
