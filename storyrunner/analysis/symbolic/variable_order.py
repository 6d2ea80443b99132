"""The order of the variables' bits in the decision diagrams, which decides how large those grow."""

from collections import deque
from collections.abc import Iterator

from storyrunner.analysis.cfg.graph import CFG, Kind
from storyrunner.analysis.cfg.liveness import Reads
from storyrunner.core.expression import COMPARISONS, Expr
from storyrunner.support.graphs import reachable

_WIDE = 6
_OPEN = 32
"""A number with more bits has been left open on one side."""
_KINDS_ON_TOP = ("control", "dice", "number")


def bit_order(cfg: CFG, widths: list[int]) -> list[tuple[int, int]]:
    """Each variable's bits, from the top of the diagrams down.

    What many conditions depend on stands on top: counters, then containers. The rest follow as the story
    comes to them, so that an item is next to the flag of the puzzle that it solves. Wide numbers that meet
    in one sum have their bits interleaved: apart, a comparison of two would take a node for every value.
    """
    containers = {var.name for var in cfg.vars if var.kind == "open"}
    in_story_order = list(dict.fromkeys([*_as_met(cfg), *range(len(cfg.vars))]))

    def rank(number: int) -> tuple[int, bool]:
        var = cfg.vars[number]
        if var.kind in _KINDS_ON_TOP and widths[number] > 1:
            return _KINDS_ON_TOP.index(var.kind), widths[number] > _WIDE
        return len(_KINDS_ON_TOP), not (var.kind in ("open", "place") and var.name in containers)

    partners = _partners(cfg, [number for number, width in enumerate(widths) if width > _WIDE])
    order: dict[tuple[int, int], None] = {}
    for number in sorted(in_story_order, key=rank):
        group = sorted(reachable([number], lambda member: partners.get(member, ())))
        for bit in reversed(range(max(widths[member] for member in group))):
            order.update({(member, bit): None for member in group if bit < widths[member]})
    if max(widths, default=0) <= _OPEN:
        return list(order)
    # The bits above any that the story names are the same for every threshold. On top, they are held only once.
    tests = {test for node in cfg.nodes for test in node.conditions}
    named = max((abs(part.value) for test in tests for part in test.walk() if part.op == "const"), default=0)
    lowest = max(named.bit_length() + 1, _WIDE)
    return sorted(order, key=lambda place: not (widths[place[0]] > _OPEN and place[1] >= lowest))


def _as_met(cfg: CFG) -> Iterator[int]:
    """Depth first through each written move, so that what it tests and what it sets come together."""
    nodes, seen, read = cfg.nodes, set[int](), set[Expr]()

    def mentioned(expr: Expr) -> Iterator[int]:
        if expr not in read:
            read.add(expr)
            if expr.op == "slot":
                yield expr.value
            for arg in expr.args:
                yield from mentioned(arg)

    ways = deque([(0, 0)])
    while ways:
        number, way = ways.popleft()
        yield from mentioned(nodes[number].conditions[way])
        yield from (var for var, _ in nodes[number].writes)
        if (onward := nodes[number].next[way]) not in seen:
            seen.add(onward)
            there = nodes[onward]
            if there.kind is Kind.WAIT:
                ways.extend(
                    (onward, way)
                    for way, offer in enumerate(there.offers)
                    if offer.place or offer.commands[0].verb == "talk"
                )
            else:
                ways.extendleft((onward, way) for way in range(len(there.next)))


def _partners(cfg: CFG, wide: list[int]) -> dict[int, set[int]]:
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

    for node in cfg.nodes:
        for condition in node.conditions + node.promises:
            visit(condition)
        for var, expr in node.writes:
            visit(expr)
            if cfg.vars[var].bits > 1:
                meetings.add(1 << var | reads.of(expr))
    partners: dict[int, set[int]] = {number: set() for number in wide}
    for meeting in meetings:
        members = [number for number in wide if meeting >> number & 1]
        for number in members:
            partners[number].update(members)
    return partners
