"""A flow in which numbers with no bounds keep to a window. A run that leaves it comes to an unknown end.

Such a number packs into few bits, and a loop that adds to it has an end.
"""

from dataclasses import replace

from storyrunner.analysis.flow.liveness import live_variables
from storyrunner.analysis.flow.points import Flow
from storyrunner.analysis.odds.outcomes import BEYOND
from storyrunner.core.limits import MAX_NUMBER
from storyrunner.language.expression import any_of, build, const
from storyrunner.support.graphs import reachable

_LEAST = 1_000_000


def within_window(flow: Flow) -> Flow:
    """Its marks and waits keep their numbers. It is the same object if no number is so wide."""
    if not any(max(-var.low, var.high) >= MAX_NUMBER for var in flow.vars):
        return flow
    roots = (expr for point in flow.points for expr in (*point.conditions, *(expr for _, expr in point.writes)))
    named = [abs(expr.value) for expr in reachable(roots, lambda expr: expr.args) if expr.op == "const"]
    size = max([_LEAST, *(2 * n for n in [*named, *(abs(var.start) for var in flow.vars)] if n < MAX_NUMBER)])
    if size >= MAX_NUMBER:
        return flow
    variables = [
        replace(
            var, low=-size if var.low <= -MAX_NUMBER else var.low, high=size if var.high >= MAX_NUMBER else var.high
        )
        for var in flow.vars
    ]
    if any(not var.low <= var.start <= var.high for var in variables):
        return flow
    narrow = Flow([replace(point, next=point.next[:]) for point in flow.points], variables)
    for number, point in enumerate(flow.points):
        escapes = []
        for var, expr in point.writes:
            low, high = narrow.range(expr)
            if max(low, flow.vars[var].low) < variables[var].low:
                escapes.append(build("<", expr, const(-size)))
            if min(high, flow.vars[var].high) > variables[var].high:
                escapes.append(build(">", expr, const(size)))
        if escapes:
            narrow.fail_before(number, any_of(escapes), BEYOND)
    narrow.live = live_variables(narrow)
    return narrow
