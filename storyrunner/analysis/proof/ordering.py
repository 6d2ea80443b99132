"""The order of the variables' bits in the decision diagrams, which decides how large those grow."""

from storyrunner.analysis.flow.liveness import Reads
from storyrunner.analysis.flow.points import Flow
from storyrunner.language.expression import COMPARISONS, Expr
from storyrunner.support.graphs import reachable

_WIDE = 6
_KINDS_ON_TOP = ("control", "dice", "number")


def bit_order(flow: Flow, widths: list[int]) -> list[tuple[int, int]]:
    """Each variable's bits, from the top of the diagrams down.

    Counters stand above flags, and flags in the order in which the story sets them. Wide numbers that meet
    in one sum have their bits interleaved: apart, a comparison of two would take a node for every value.
    """
    written = [var for part in reversed(flow.parts) for point in part for var, _ in flow.points[point].writes]
    in_story_order = list(dict.fromkeys([*written, *range(len(flow.vars))]))

    def rank(number: int) -> tuple[int, bool]:
        kind = flow.vars[number].kind
        on_top = kind in _KINDS_ON_TOP and widths[number] > 1
        return _KINDS_ON_TOP.index(kind) if on_top else len(_KINDS_ON_TOP), on_top and widths[number] > _WIDE

    partners = _partners(flow, [number for number, width in enumerate(widths) if width > _WIDE])
    order: dict[tuple[int, int], None] = {}
    for number in sorted(in_story_order, key=rank):
        group = sorted(reachable([number], lambda member: partners.get(member, ())))
        for bit in reversed(range(max(widths[member] for member in group))):
            order.update({(member, bit): None for member in group if bit < widths[member]})
    return list(order)


def _partners(flow: Flow, wide: list[int]) -> dict[int, set[int]]:
    if len(wide) < 2:
        return {}
    reads, meetings = Reads(), set[int]()
    seen: set[Expr] = set()

    def visit(expr: Expr) -> None:
        if expr not in seen:
            seen.add(expr)
            if expr.op in COMPARISONS:
                meetings.add(reads.of(expr))
            for arg in expr.args:
                visit(arg)

    for point in flow.points:
        for condition in point.conditions + point.promises:
            visit(condition)
        for var, expr in point.writes:
            visit(expr)
            if flow.vars[var].bits > 1:
                meetings.add(1 << var | reads.of(expr))
    partners: dict[int, set[int]] = {number: set() for number in wide}
    for meeting in meetings:
        members = [number for number in wide if meeting >> number & 1]
        for number in members:
            partners[number].update(members)
    return partners
