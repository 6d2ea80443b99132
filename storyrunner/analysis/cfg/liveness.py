"""Which values can still matter at each node."""

from functools import cache

from storyrunner.analysis.cfg.graph import CFG, Node
from storyrunner.core.expression import Expr
from storyrunner.support.graphs import predecessors


class Reads:
    """The variables that an expression reads, as bits."""

    def __init__(self) -> None:
        self.of = cache(self._of)

    def _of(self, expr: Expr) -> int:
        mask = 1 << expr.value if expr.op == "slot" else 0
        for arg in expr.args:
            mask |= self.of(arg)
        return mask


def live_variables(cfg: CFG) -> list[int]:
    """A value matters if a condition may read it, or if it may be used to work out one that matters."""
    nodes, reads = cfg.nodes, Reads()
    live = [0] * len(nodes)
    if not cfg.vars:
        return live
    before = predecessors([node.next for node in nodes])
    for number, node in enumerate(nodes):
        for condition in node.conditions + node.promises:
            live[number] |= reads.of(condition)
    for part in cfg.parts:
        members, pending = set(part), part
        while pending:
            stale = set()
            for number in reversed(pending):
                needed = live[number] | _passed_on(nodes[number], live, reads)
                if needed != live[number] or pending is part:
                    # With thousands of variables each set is large, so one that equals the next is shared.
                    onward = live[nodes[number].next[0]] if nodes[number].next else 0
                    live[number] = onward if onward == needed else needed
                    stale.update(before[number])
            pending = sorted(stale & members)
    return live


def _passed_on(node: Node, live: list[int], reads: Reads) -> int:
    afterwards = 0
    for other in node.next:
        afterwards |= live[other]
    written = 0 if node.rolled is None else 1 << node.rolled
    used = 0
    for var, expr in node.writes:
        if afterwards >> var & 1:
            written |= 1 << var
            used |= reads.of(expr)
    return afterwards & ~written | used
