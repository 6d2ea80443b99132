"""A world's situations as decision diagrams, laid out so that leaving a thing's place vague is one quantification."""

from collections.abc import Callable, Iterable
from functools import cache, reduce

from oxidd.bcdd import BCDDFunction as Diagram

from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.explicit.stepper import Stepper, Stop
from storyrunner.analysis.symbolic.bit_vectors import BitVectors, Number
from storyrunner.analysis.symbolic.encoding import Encoding
from storyrunner.analysis.symbolic.manager import new_manager
from storyrunner.analysis.symbolic.variable_order import bit_order
from storyrunner.core.expression import Expr

Focus = frozenset[int]
"""The things and clocks that are followed exactly, by their variables."""
VAGUE: Focus = frozenset()

_CACHED = 1 << 20
_AWAY = 0


class WorldEncoding(Encoding):
    """On top is the node, then the exact place of each thing that can lie about, then all the rest.

    Among the rest, such a thing has a tag: one of its named places, or away. Its exact place is read only when it is
    away. Each bit has its value after a move on the level below it.
    """

    def __init__(
        self, stepper: Stepper, live: list[int], named: dict[int, list[int]], nodes: int, pause: Callable[[int], None]
    ) -> None:
        self.stepper, self.cfg, self.named = stepper, stepper.cfg, named
        cfg = self.cfg
        self.ranges = [(var.low, var.high) for var in cfg.vars]
        on_loops = [n for loop in cfg.loops for n in loop if n in cfg.loop_heads or cfg.nodes[n].kind > Kind.SET]
        stops = sorted({stepper.start()[0], *cfg.of_kind(Kind.WAIT, Kind.END, Kind.FAULT), *on_loops})
        self.stops = {node: number for number, node in enumerate(stops)}
        """The nodes between which a move is one step."""
        widths = [len(named[var]).bit_length() if var in named else v.bits for var, v in enumerate(cfg.vars)]
        free = iter(range(0, 1 << 30, 2))
        self.node_levels = [next(free) for _ in range((len(stops) - 1).bit_length())][::-1]
        self.spots = {var: [next(free) for _ in range(cfg.vars[var].bits)][::-1] for var in named}
        self.levels = [[0] * width for width in widths]
        for var, bit in bit_order(cfg, widths):
            self.levels[var][bit] = next(free)
        self.manager = new_manager(nodes, _CACHED, count := next(free))
        self.manager.add_vars(count)
        self.false, self.true = self.manager.false(), self.manager.true()
        self.vectors = BitVectors(self.false, pause)
        self.truth, self.number, self._variable = cache(self._truth), cache(self._number), cache(self._read)
        self.at, self.away = cache(self._at), cache(self._away)
        self.hidden, self.stored, self._is = cache(self._hidden), cache(self._bits_stored), cache(self._has_value)
        lasting = reduce(int.__or__, (live[node] for node in stops))
        self.lasting = [var for var in range(len(cfg.vars)) if lasting >> var & 1]
        """The rest matter only within a move."""
        self.waiting = self.among(node for node in stops if cfg.nodes[node].next)

    def cube(self, levels: Iterable[int]) -> Diagram:
        return reduce(Diagram.__and__, map(self.manager.var, sorted(levels, reverse=True)), self.true)

    def spells(self, levels: list[int], value: int) -> Diagram:
        literals = (
            self.manager.var(n) if value >> bit & 1 else self.manager.not_var(n) for bit, n in enumerate(levels)
        )
        return reduce(Diagram.__and__, literals, self.true)

    def all_levels(self, var: int) -> list[int]:
        return self.levels[var] + self.spots.get(var, [])

    def _hidden(self, focus: Focus) -> Diagram:
        """The bits of the exact places that are out of focus."""
        return self.cube(level for var in self.spots.keys() - focus for level in self.spots[var])

    def _at(self, node: int) -> Diagram:
        return self.spells(self.node_levels, self.stops[node])

    def among(self, nodes: Iterable[int]) -> Diagram:
        return reduce(Diagram.__or__, map(self.at, nodes), self.false)

    def _away(self, var: int) -> Diagram:
        return self.spells(self.levels[var], _AWAY)

    def _has_value(self, var: int, value: int) -> Diagram:
        low, high = self.ranges[var]
        if var not in self.named:
            return self.spells(self.levels[var], value - low)
        if value in self.named[var]:
            return self.spells(self.levels[var], self.named[var].index(value) + 1)
        return self.away(var) & self.spells(self.spots[var], value - low) if low <= value <= high else self.false

    def situation(self, stop: Stop) -> Diagram:
        """Its values must not have been forgotten where they ceased to matter."""
        values = (self._is(var, self.stepper.value(stop[1], var)) for var in reversed(self.lasting))
        return reduce(Diagram.__and__, values, self.true) & self.at(stop[0])

    def _read(self, var: int) -> Number:
        if var not in self.named:
            return super()._read(var)
        vectors = self.vectors
        spot = vectors.unsigned([self.manager.var(level) for level in self.spots[var]])
        number = vectors.add(spot, vectors.constant(self.ranges[var][0]))
        for place in self.named[var]:
            number = vectors.choose(self._is(var, place), vectors.constant(place), number)
        return number

    def _number(self, expr: Expr) -> Number:
        """To ask whether a thing is at a named place must not read its exact one, or sums of those would be huge."""
        if expr.op in ("==", "!=") and [arg.op for arg in expr.args] == ["slot", "const"]:
            var, place = (arg.value for arg in expr.args)
            if var in self.named:
                return self.vectors.unsigned([self._is(var, place) if expr.op == "==" else ~self._is(var, place)])
        return super()._number(expr)

    def _bits_stored(self, var: int, expr: Expr) -> list[tuple[int, Diagram]]:
        """What a write puts on each level. A named place leaves the exact one alone, which keeps relations small."""
        vectors, (low, high) = self.vectors, self.ranges[var]
        value = vectors.clamp(self.number(expr), low, high)
        bits = vectors.add(value, vectors.constant(-low)).widened(self.cfg.vars[var].bits)
        if var in self.named:
            tag = vectors.constant(_AWAY)
            for number, place in enumerate(self.named[var], 1):
                tag = vectors.choose(vectors.equal(value, vectors.constant(place)), vectors.constant(number), tag)
            if expr.op == "const" and expr.value in self.named[var]:
                bits = [self.manager.var(level) for level in self.spots[var]]
            bits[:0] = tag.widened(len(self.levels[var]))
        return list(zip(self.all_levels(var), bits, strict=True))

    def bound(self, expr: Expr, focus: Focus, is_sure: bool) -> Diagram:
        """Where a condition holds for every exact place that is out of focus, or else where it may for some.

        It is worked out part by part, since "none of these things is here" has a huge diagram.
        """
        if expr.op == "not":
            return ~self.bound(expr.args[0], focus, not is_sure)
        if expr.op in ("and", "or"):
            parts = (self.bound(arg, focus, is_sure) for arg in expr.args)
            return reduce(Diagram.__and__ if expr.op == "and" else Diagram.__or__, parts)
        return self.project(self.truth(expr), focus, is_sure)

    def project(self, exact: Diagram, focus: Focus, is_sure: bool) -> Diagram:
        return (exact.forall if is_sure else exact.exists)(self.hidden(focus))

    def likeliest(self, doubtful: Diagram, within: Diagram, focus: Focus) -> list[int]:
        """The things out of focus, first those whose being away is most tied to a situation's being in doubt."""
        count = self.manager.num_vars()

        def shares(found: Diagram) -> dict[int, float]:
            total = found.sat_count(count) or 1
            return {var: (found & self.away(var)).sat_count(count) / total for var in self.named if var not in focus}

        seen, usual = shares(doubtful & self.waiting), shares(within & self.waiting)
        return sorted(seen, key=lambda var: -abs(seen[var] - usual[var]))
