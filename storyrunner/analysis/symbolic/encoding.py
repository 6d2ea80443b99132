"""A CFG's values, conditions and steps as decision diagrams."""

from collections.abc import Callable
from functools import cache, reduce

from oxidd.bcdd import BCDDFunction as Diagram

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.explicit.stepper import Stepper
from storyrunner.analysis.symbolic.bit_vectors import BitVectors, Number
from storyrunner.analysis.symbolic.manager import BYTES_A_NODE, new_manager
from storyrunner.analysis.symbolic.variable_order import bit_order
from storyrunner.core.expression import COMPARISONS, TRUE, Expr
from storyrunner.core.ranges import Range

Backward = Callable[[Diagram], Diagram]
"""From the values after a step, to those before it that can lead to them."""

MIRRORED = 9
_MOST_CACHED = 1 << 21
_FEWEST_NODES = 1 << 17
_TRUTH_OPS = frozenset(("and", "or", "not", *COMPARISONS))


def room_for_nodes(budget: Budget, nodes_a_second: int) -> int:
    """One operation on diagrams cannot be interrupted, but it fails when they are full. So time limits their size too.

    Half of the memory is left for a listing.
    """
    return max(int(min(budget.bytes // 2 // BYTES_A_NODE, budget.left * nodes_a_second)), _FEWEST_NODES)


class Encoding:
    """A variable's bits hold its value less its `ranges` low. Bit patterns past the top count as the top."""

    def __init__(self, stepper: Stepper, ranges: list[Range], nodes: int, pause: Callable[[int], None]) -> None:
        self.stepper = stepper
        self.cfg = stepper.cfg
        self.ranges = ranges
        self.manager = new_manager(nodes, min(_MOST_CACHED, 1 << 12 + stepper.width // 3), 2 * stepper.width)
        self.false, self.true = self.manager.false(), self.manager.true()
        self.vectors = BitVectors(self.false, pause)
        widths = [(high - low).bit_length() for low, high in ranges]
        self.mirrored = {var for var, width in enumerate(widths) if width > MIRRORED}
        """Each bit of these has a spare one on the level below it, for `accelerations`."""
        order = bit_order(self.cfg, widths)
        bits = [(var, bit) for var, bit in order for _ in range(2 if var in self.mirrored else 1)]
        self.levels = [[0] * width for width in widths]
        self.manager.add_vars(len(bits))
        for level, (var, bit) in reversed(list(enumerate(bits))):
            self.levels[var][bit] = level
        self._readings = [self._reading(var, bit) for var, bit in bits]
        self.truth = cache(self._truth)
        self.number = cache(self._number)
        self._variable = cache(self._read)
        self._assignment = cache(self._assign)

    def _reading(self, var: int, bit: int) -> tuple[int, int, int, int]:
        """How to get a level's bit from packed values, which count from the CFG's low and not from `ranges`."""
        variable = self.cfg.vars[var]
        return self.stepper.shifts[var], (1 << variable.bits) - 1, variable.low - self.ranges[var][0], bit

    def holds(self, diagram: Diagram, values: int) -> bool:
        """Whether packed values are in the set. One that has been forgotten may be out of range, and is ignored."""
        readings = self._readings
        while (level := diagram.node_var()) is not None:
            shift, mask, offset, bit = readings[level]
            is_set = (values >> shift & mask) + offset >> bit & 1
            diagram = (diagram.cofactor_true() if is_set else diagram.cofactor_false()) or self.false
        return diagram == self.true

    def backward(self, number: int, way: int) -> Backward | None:
        """None if the way changes and tests nothing."""
        node = self.cfg.nodes[number]
        if node.kind is Kind.SET and node.writes:
            return self._assignment(node.writes)
        if node.kind is Kind.DICE and node.rolled is not None:
            rolled = reduce(Diagram.__and__, map(self.manager.var, self.levels[node.rolled]), self.true)
            return lambda after: after.exists(rolled)
        return None if node.conditions[way] is TRUE else self.truth(node.conditions[way]).__and__

    def _assign(self, writes: tuple[tuple[int, Expr], ...]) -> Backward | None:
        pairs: list[tuple[int, Diagram]] = []
        for var, expr in writes:
            low, high = self.ranges[var]
            stored = self.vectors.add(self.vectors.clamp(self.number(expr), low, high), self.vectors.constant(-low))
            pairs += zip(self.levels[var], stored.widened(len(self.levels[var])), strict=True)
        if not pairs:
            return None
        substitution = Diagram.make_substitution(pairs)
        return lambda after: after.substitute(substitution)

    def _read(self, var: int) -> Number:
        vectors, (low, high) = self.vectors, self.ranges[var]
        stored = vectors.unsigned([self.manager.var(level) for level in self.levels[var]])
        return vectors.add(vectors.least(stored, vectors.constant(high - low)), vectors.constant(low))

    def _truth(self, expr: Expr) -> Diagram:
        op = expr.op
        if op == "not":
            return ~self.truth(expr.args[0])
        if op in ("and", "or"):
            return reduce(Diagram.__and__ if op == "and" else Diagram.__or__, map(self.truth, expr.args))
        if op not in COMPARISONS:
            return self.number(expr).bits[0]
        left, right = map(self.number, expr.args)
        if op in ("==", "!="):
            holds = self.vectors.equal(left, right)
        else:
            holds = self.vectors.less(left, right) if op in ("<", ">=") else self.vectors.less(right, left)
        return holds if op in ("==", "<", ">") else ~holds

    def _number(self, expr: Expr) -> Number:
        op, vectors = expr.op, self.vectors
        if op == "const":
            return vectors.constant(int(expr.value))
        if op == "slot":
            return self._variable(expr.value)
        if op in _TRUTH_OPS:
            return vectors.unsigned([self.truth(expr)])
        if op == "if":
            return vectors.choose(self.truth(expr.args[0]), self.number(expr.args[1]), self.number(expr.args[2]))
        args = [self.number(arg) for arg in expr.args]
        if op == "neg":
            return vectors.negate(args[0])
        if op in ("/", "%"):
            return vectors.divide(*args)[op == "%"]
        return reduce({"+": vectors.add, "*": vectors.multiply, "min": vectors.least, "max": vectors.most}[op], args)
