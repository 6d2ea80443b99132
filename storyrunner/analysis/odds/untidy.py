"""The flow of a reader who never drops, puts or closes."""

from collections import defaultdict
from dataclasses import replace
from functools import cache

from storyrunner.analysis.flow.points import Flow, Kind, Point
from storyrunner.language.expression import COMPARISONS, FALSE, Expr, build, const
from storyrunner.support.graphs import reachable

_ROUNDS = 2


def without_tidying(flow: Flow) -> Flow:
    """Its points keep their numbers. It is the same object if the story has no tidying."""
    if not any(offer.tidies for point in flow.points for offer in point.offers):
        return flow
    points = [
        _with(point, [FALSE if o.tidies else c for o, c in zip(point.offers, point.conditions, strict=True)])
        if point.offers
        else point
        for point in flow.points
    ]
    flow = Flow(points, flow.vars, flow.live)
    for _ in range(_ROUNDS):
        flow = _sharpened(flow)
    return flow


def _sharpened(flow: Flow) -> Flow:
    """A thing that is never dropped can be in few places, which settles most of the conditions on it."""
    written: dict[int, set[Expr]] = defaultdict(set)
    for number in reachable([0], flow.after):
        for var, expr in flow.points[number].writes:
            written[var].add(expr)
    values = {
        number: {var.start, *(min(max(expr.value, var.low), var.high) for expr in written[number])}
        for number, var in enumerate(flow.vars)
        if var.kind != "dice" and all(expr.op == "const" for expr in written[number])
    }

    @cache
    def sharpen(expr: Expr) -> Expr:
        if not expr.args:
            return expr
        if expr.op in COMPARISONS and expr.args[0].op == "slot" and expr.args[1].op == "const":
            truths = {COMPARISONS[expr.op](value, expr.args[1].value) for value in values.get(expr.args[0].value, ())}
            return const(truths.pop()) if len(truths) == 1 else expr
        return build(expr.op, *map(sharpen, expr.args))

    points = [
        _with(point, list(map(sharpen, point.conditions))) if point.kind in (Kind.WAIT, Kind.TEST) else point
        for point in flow.points
    ]
    return Flow(points, flow.vars, flow.live)


def _with(point: Point, conditions: list[Expr]) -> Point:
    """A copy with these conditions, and without the ways that they close."""
    ways = [way for way, condition in enumerate(conditions) if condition is not FALSE]
    return replace(
        point,
        next=[point.next[way] for way in ways],
        conditions=tuple(conditions[way] for way in ways),
        offers=tuple(point.offers[way] for way in ways if point.offers),
    )
