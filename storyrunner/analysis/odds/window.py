"""A CFG in which numbers with no bounds keep to a window. A run that leaves it comes to an unknown end.

Such a number packs into few bits, and a loop that adds to it has an end.
"""

from dataclasses import replace

from storyrunner.analysis.cfg.graph import CFG
from storyrunner.analysis.cfg.liveness import live_variables
from storyrunner.analysis.odds.outcomes import BEYOND
from storyrunner.core.expression import any_of, build, const
from storyrunner.core.limits import MAX_NUMBER
from storyrunner.support.graphs import reachable

_LEAST = 1_000_000


def within_window(cfg: CFG) -> CFG:
    """Its marks and waits keep their numbers. It is the same object if no number is so wide."""
    if not any(max(-var.low, var.high) >= MAX_NUMBER for var in cfg.vars):
        return cfg
    roots = (expr for node in cfg.nodes for expr in (*node.conditions, *(expr for _, expr in node.writes)))
    named = [abs(expr.value) for expr in reachable(roots, lambda expr: expr.args) if expr.op == "const"]
    size = max([_LEAST, *(2 * n for n in [*named, *(abs(var.start) for var in cfg.vars)] if n < MAX_NUMBER)])
    if size >= MAX_NUMBER:
        return cfg
    variables = [
        replace(
            var, low=-size if var.low <= -MAX_NUMBER else var.low, high=size if var.high >= MAX_NUMBER else var.high
        )
        for var in cfg.vars
    ]
    if any(not var.low <= var.start <= var.high for var in variables):
        return cfg
    narrow = CFG([replace(node, next=node.next[:]) for node in cfg.nodes], variables)
    for number, node in enumerate(cfg.nodes):
        escapes = []
        for var, expr in node.writes:
            low, high = narrow.range(expr)
            if max(low, cfg.vars[var].low) < variables[var].low:
                escapes.append(build("<", expr, const(-size)))
            if min(high, cfg.vars[var].high) > variables[var].high:
                escapes.append(build(">", expr, const(size)))
        if escapes:
            narrow.fail_before(number, any_of(escapes), BEYOND)
    narrow.live = live_variables(narrow)
    return narrow
