"""Which values can still matter at each point."""

from functools import cache

from storyrunner.analysis.flow.points import Flow, Point
from storyrunner.language.expression import Expr


class Reads:
    """The variables that an expression reads, as bits."""

    def __init__(self) -> None:
        self.of = cache(self._of)

    def _of(self, expr: Expr) -> int:
        mask = 1 << expr.value if expr.op == "slot" else 0
        for arg in expr.args:
            mask |= self.of(arg)
        return mask


def live_variables(flow: Flow) -> list[int]:
    """A value matters if a condition may read it, or if it may be used to work out one that matters."""
    points, reads = flow.points, Reads()
    live = [0] * len(points)
    if not flow.vars:
        return live
    before: list[list[int]] = [[] for _ in points]
    for number, point in enumerate(points):
        for condition in point.conditions + point.promises:
            live[number] |= reads.of(condition)
        for other in point.next:
            before[other].append(number)
    for part in flow.parts:
        members, pending = set(part), part
        while pending:
            stale = set()
            for number in reversed(pending):
                needed = live[number] | _passed_on(points[number], live, reads)
                if needed != live[number] or pending is part:
                    # With thousands of variables each set is large, so one that equals the next is shared.
                    onward = live[points[number].next[0]] if points[number].next else 0
                    live[number] = onward if onward == needed else needed
                    stale.update(before[number])
            pending = sorted(stale & members)
    return live


def _passed_on(point: Point, live: list[int], reads: Reads) -> int:
    afterwards = 0
    for other in point.next:
        afterwards |= live[other]
    written = 0 if point.rolled is None else 1 << point.rolled
    used = 0
    for var, expr in point.writes:
        if afterwards >> var & 1:
            written |= 1 << var
            used |= reads.of(expr)
    return afterwards & ~written | used
