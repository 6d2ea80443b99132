"""The new story's own variables, where they are sure to hold one value in every game that began as an old save."""

from functools import cache

from storyrunner.analysis.cfg.liveness import Reads
from storyrunner.core.expression import FALSE, Expr, build, const
from storyrunner.updates.joint import Joint

Known = frozenset[tuple[int, int]]
"""Variables with their values."""

_MOST_KNOWN = 32


class Constants:
    def __init__(self, joint: Joint, live: list[int]) -> None:
        self._joint, self._live, self._reads = joint, live, Reads()
        self.new_only = sum(1 << var for var in joint.variables.new_only)
        self.put_in, self._table = cache(self._put_in), cache(dict[int, int])

    def after_loading(self) -> dict[int, Known]:
        """By node."""
        nodes = self._joint.nodes
        known = {save.load: Known() for save in self._joint.saves if save.load}
        pending = list(known)
        while pending:
            node = nodes[number := pending.pop()]
            after = self._after(number, known[number])
            for test, other in zip(node.conditions, node.next, strict=True):
                common = known.get(other, after) & after
                if common != known.get(other) and self.put_in(test, known[number]) is not FALSE:
                    known[other] = common
                    pending.append(other)
        return known

    def _after(self, number: int, before: Known) -> Known:
        node = self._joint.nodes[number]
        written = {var: self.put_in(expr, before) for var, expr in node.writes if self.new_only >> var & 1}
        if not written and node.rolled is None:
            return before
        values = {var: value for var, value in before if var not in written and var != node.rolled}
        # An answer is written as the first that it can be.
        for at, expr in () if number in self._joint.answers else written.items():
            if expr.op == "const" and self._live[node.next[0]] >> at & 1 and len(values) < _MOST_KNOWN:
                var = self._joint.variables.all[at]
                values[at] = min(max(int(expr.value), var.low), var.high)
        return frozenset(values.items())

    def _put_in(self, expr: Expr, known: Known) -> Expr:
        if not (known and self._reads.of(expr) & self.new_only):
            return expr
        variables, values = self._joint.variables, self._table(known)
        if expr.op != "slot":
            return variables.of_new(build(expr.op, *(self.put_in(arg, known) for arg in expr.args)))
        if expr.value not in values:
            return expr
        is_truth = variables.all[expr.value].kind in ("flag", "once", "open")
        return variables.of_new(const(bool(values[expr.value]) if is_truth else values[expr.value]))
