"""A CFG's values, conditions and steps as decision diagrams."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, partial, reduce

from oxidd.bcdd import BCDDFunction as Diagram
from oxidd.util import BooleanOperator

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.explicit.stepper import Stepper
from storyrunner.analysis.symbolic.bit_vectors import VECTOR_OPERATIONS, BitVectors, Number
from storyrunner.analysis.symbolic.manager import BYTES_A_NODE, new_manager
from storyrunner.analysis.symbolic.variable_order import bit_order
from storyrunner.core.expression import TRUE, Expr
from storyrunner.core.ranges import Range

Backward = Callable[[Diagram], Diagram]
"""From the values after a step, to those before it that can lead to them."""

Writes = tuple[tuple[int, Expr], ...]

MIRRORED = 9
_MOST_COUNTED = 50_000
_MOST_CACHED = 1 << 21
_FEWEST_NODES = 1 << 17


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
        self.manager = new_manager(nodes, min(_MOST_CACHED, 1 << 12 + stepper.width // 3), 3 * stepper.width)
        self.false, self.true = self.manager.false(), self.manager.true()
        self.vectors = BitVectors(self.false, pause)
        widths = [(high - low).bit_length() for low, high in ranges]
        self.mirrored = {var for var, width in enumerate(widths) if width > MIRRORED}
        """Each bit of these has two spare ones below it: a mirror for acceleration, and its value after a write."""
        order = bit_order(self.cfg, widths)
        bits = [(var, bit) for var, bit in order for _ in range(3 if var in self.mirrored else 1)]
        self.levels = [[0] * width for width in widths]
        self.manager.add_vars(len(bits))
        for level, (var, bit) in reversed(list(enumerate(bits))):
            self.levels[var][bit] = level
        self._owners = [var for var, _ in bits]
        self._readings = [self._reading(var, bit) for var, bit in bits]
        self.truth = cache(self._truth)
        self.number = cache(self._number)
        self._variable = cache(self._read)
        self._assignment = cache(self._assign)
        self._stored = cache(self._store)
        self._relation = cache(self._relate)
        self.bits_of = cache(self._bits_of)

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
            return partial(self._before_writes, node.writes)
        if node.kind is Kind.DICE and node.rolled is not None:
            rolled = self.bits_of(node.rolled)
            return lambda after: after.exists(rolled)
        return None if node.conditions[way] is TRUE else self.truth(node.conditions[way]).__and__

    def _before_writes(self, writes: Writes, after: Diagram) -> Diagram:
        """Arithmetic is dear, so it is built only for the variables that the set depends on."""
        if after == self.true:
            return after
        needed = tuple(write for write in writes if self.depends_on(after, write[0]))
        return self._assignment(needed)(after) if needed else after

    def depends_on(self, diagram: Diagram, var: int) -> bool:
        return diagram.exists(self.bits_of(var)) != diagram

    def _bits_of(self, var: int) -> Diagram:
        return self.all_bits([var])

    def all_bits(self, variables: Iterable[int]) -> Diagram:
        levels = sorted((level for var in variables for level in self.levels[var]), reverse=True)
        return reduce(Diagram.__and__, map(self.manager.var, levels), self.true)

    def census(self, diagram: Diagram) -> Counter[int]:
        """How many nodes each variable has in a diagram, or in the first part of a very large one."""
        counts, seen, queue = Counter[int](), {diagram}, [diagram]
        for node in queue:
            if (level := node.node_var()) is not None and len(seen) < _MOST_COUNTED:
                counts[self._owners[level]] += 1
                fresh = [child for child in node.cofactors() or () if child not in seen]
                seen.update(fresh)
                queue += fresh
        return counts

    def _assign(self, writes: Writes) -> Backward:
        pairs = [pair for write in writes for pair in self._stored(*write)]
        if all(expr.op == "const" for _, expr in writes):
            # A substitution takes time for every level, whether or not the set has it.
            literals = (self.manager.var(level).equiv(bit) for level, bit in pairs)
            written = reduce(Diagram.__and__, (self.bits_of(var) for var, _ in writes))
            values = reduce(Diagram.__and__, literals)
            return lambda after: after.apply_exists(BooleanOperator.AND, values, written)
        # To substitute a sum takes time as the square of its width, so a wide one goes through a relation.
        wide = {level for var, _ in writes if var in self.mirrored for level in self.levels[var]}
        primed = {level: self.manager.var(level + 2) for level in sorted(wide, reverse=True)}
        substitution = Diagram.make_substitution((level, primed.get(level, bit)) for level, bit in pairs)
        if not wide:
            return lambda after: after.substitute(substitution)
        relation = reduce(Diagram.__and__, (self._relation(*write) for write in writes if write[0] in self.mirrored))
        new = reduce(Diagram.__and__, primed.values())
        return lambda after: after.substitute(substitution).apply_exists(BooleanOperator.AND, relation, new)

    def _relate(self, var: int, expr: Expr) -> Diagram:
        return reduce(
            Diagram.__and__, (self.manager.var(level + 2).equiv(bit) for level, bit in self._stored(var, expr))
        )

    def _store(self, var: int, expr: Expr) -> list[tuple[int, Diagram]]:
        low, high = self.ranges[var]
        stored = self.vectors.add(self.vectors.clamp(self.number(expr), low, high), self.vectors.constant(-low))
        return list(zip(self.levels[var], stored.widened(len(self.levels[var])), strict=True))

    def _read(self, var: int) -> Number:
        vectors, (low, high) = self.vectors, self.ranges[var]
        stored = vectors.unsigned([self.manager.var(level) for level in self.levels[var]])
        return vectors.add(vectors.least(stored, vectors.constant(high - low)), vectors.constant(low))

    def _truth(self, expr: Expr) -> Diagram:
        return self.number(expr).bits[0]

    def _number(self, expr: Expr) -> Number:
        if expr.op == "const":
            return self.vectors.constant(int(expr.value))
        if expr.op == "slot":
            return self._variable(expr.value)
        return VECTOR_OPERATIONS[expr.op](self.vectors, *map(self.number, expr.args))
