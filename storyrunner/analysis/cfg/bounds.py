"""Narrowing the ranges of variables, without changing what can happen."""

from collections import defaultdict

from storyrunner.analysis.cfg.graph import CFG
from storyrunner.core.expression import COMPARISONS, Expr, slot

_ROUNDS = 3


def narrow_ranges(cfg: CFG) -> None:
    """A variable holds only its start and what is written to it."""
    written: dict[int, set[Expr]] = defaultdict(set)
    rolled = {node.rolled for node in cfg.nodes}
    for node in cfg.nodes:
        for number, expr in node.writes:
            written[number].add(expr)
    for _ in range(_ROUNDS):
        for number, var in enumerate(cfg.vars):
            if number in rolled:
                continue
            low = high = var.start
            for expr in written[number]:
                least, most = cfg.range(expr)
                if change := _change(cfg, number, expr):
                    # Adding only moves a counter away from values that it already had.
                    least, most = least if change[0] < 0 else low, most if change[1] > 0 else high
                low, high = min(low, least, most), max(high, least, most)
            var.low, var.high = max(var.low, low), min(var.high, high)


def _change(cfg: CFG, var: int, expr: Expr) -> tuple[int, int] | None:
    """The range of what this adds to the variable, if that is all that it does."""
    if expr.op != "+" or expr.args[0].op != "slot" or expr.args[0].value != var:
        return None
    return cfg.range(Expr("+", expr.args[1:]))


def cap_counters(cfg: CFG) -> None:
    """To a counter that only grows and is only compared with constants, all values past them are alike."""
    compared: dict[int, list[int]] = defaultdict(list)
    # A high value matters if the counter can fall from it, or if it is read as it is; likewise a low one.
    high_matters, low_matters = set[int](), set[int]()
    seen: set[Expr] = set()

    def note(expr: Expr) -> None:
        if expr in seen:
            return
        seen.add(expr)
        sides = {arg.op: arg.value for arg in expr.args}
        if expr.op in (*COMPARISONS, "min", "max") and sides.keys() == {"slot", "const"}:
            compared[sides["slot"]].append(sides["const"])
            if expr.op in ("min", "max"):
                (low_matters if expr.op == "min" else high_matters).add(sides["slot"])
        elif expr.op == "slot":
            high_matters.add(expr.value)
            low_matters.add(expr.value)
        else:
            for arg in expr.args:
                note(arg)

    for node in cfg.nodes:
        for condition in node.conditions + node.promises:
            note(condition)
        if node.rolled is not None:
            note(slot(node.rolled))
        for number, expr in node.writes:
            change = _change(cfg, number, expr)
            for part in expr.args[1:] if change else (expr,):
                note(part)
            if change and change[0] < 0:
                high_matters.add(number)
            if change and change[1] > 0:
                low_matters.add(number)
    for number, constants in compared.items():
        var = cfg.vars[number]
        if number not in high_matters:
            var.high = max(var.low, min(var.high, max(constants) + 1))
        if number not in low_matters:
            var.low = min(var.high, max(var.low, min(constants) - 1))
        var.start = min(max(var.start, var.low), var.high)
