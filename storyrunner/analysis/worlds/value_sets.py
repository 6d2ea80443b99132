"""The values that each variable may yet take, each by itself. It is coarse, but no world is too large for it."""

from collections.abc import Callable, Iterable
from functools import cache, cached_property

from storyrunner.analysis.cfg.graph import CFG
from storyrunner.analysis.explicit.simulation import Simulator
from storyrunner.analysis.explicit.stepper import Stepper, Stop
from storyrunner.analysis.proof.space import Undecided
from storyrunner.core.expression import COMPARISONS, TRUE, Expr
from storyrunner.core.ranges import Range, range_of

Values = set[int] | range


class ValueSets:
    """No run that starts at the node, with values from these sets, ever leaves them or the `nodes`."""

    def __init__(self, cfg: CFG, node: int, values: Iterable[Values], pause: Callable[[int], None]) -> None:
        self._cfg, self.nodes = cfg, {node}
        self.values = list(values)
        self._range = cache(self._evaluate)
        pending, blocked, writes = [node], list[tuple[Expr, int]](), dict[tuple[int, Expr | None], None]()
        while True:
            for number in pending:
                here = cfg.nodes[number]
                writes.update(dict.fromkeys(here.writes if here.rolled is None else [(here.rolled, None)]))
                for test, other in zip(here.conditions, here.next, strict=False):
                    if other not in self.nodes and self._range(test)[1]:
                        self.nodes.add(other)
                        pending.append(other)
                    elif other not in self.nodes:
                        blocked.append((test, other))
            pause(len(pending) + len(blocked) + len(writes))
            if not sum(self._write(*write) for write in writes):
                return
            self._range.cache_clear()
            pending = sorted({other for test, other in blocked if other not in self.nodes and self._range(test)[1]})
            self.nodes.update(pending)
            blocked = [link for link in blocked if link[1] not in self.nodes]

    def may_meet(self, targets: dict[int, Expr]) -> bool:
        return any(node in self.nodes and self._range(test)[1] for node, test in targets.items())

    def holds(self, stepper: Stepper, stop: Stop) -> bool:
        live = self._cfg.live[stop[0]]
        values = enumerate(self.values)
        return stop[0] in self.nodes and all(stepper.value(stop[1], n) in some for n, some in values if live >> n & 1)

    def _write(self, var: int, expr: Expr | None) -> bool:
        """Says whether that adds anything. A number that is worked out goes at once as far as it can on that side."""
        variable, known = self._cfg.vars[var], self.values[var]
        ends = self._range(expr) if expr else (variable.low, variable.high)
        low, high = (min(max(end, variable.low), variable.high) for end in ends)
        least, most = self._span(var)
        if expr and expr.op == "const" and isinstance(known, set):
            self.values[var] = known | {low}
        else:
            self.values[var] = range(
                variable.low if low < least else least, (variable.high if high > most else most) + 1
            )
        return self.values[var] != known

    def _span(self, var: int) -> Range:
        known = self.values[var]
        return (known[0], known[-1]) if isinstance(known, range) else (min(known), max(known))

    def _evaluate(self, expr: Expr) -> Range:
        op = expr.op
        if op in ("const", "slot"):
            return self._span(expr.value) if op == "slot" else (int(expr.value),) * 2
        args = list(map(self._range, expr.args))
        if op in ("==", "!="):
            (low, high), (other_low, other_high) = args
            may_equal, may_differ = low <= other_high and other_low <= high, len({*args[0], *args[1]}) > 1
            if expr.args[0].op == "slot" and other_low == other_high:
                may_equal = other_low in self.values[expr.args[0].value]
            return (not may_differ, may_equal) if op == "==" else (not may_equal, may_differ)
        if op in COMPARISONS:
            truths = [COMPARISONS[op](one, other) for one in args[0] for other in args[1]]
            return min(truths), max(truths)
        if op == "not":
            return 1 - args[0][1], 1 - args[0][0]
        return range_of({"and": "min", "or": "max"}.get(op, op), args)


class CoarseSpace:
    """As much of a Space as value sets give: that a target is out of reach. Anything else is Undecided."""

    def __init__(self, simulator: Simulator, pause: Callable[[int], None]) -> None:
        self._simulator, self._pause = simulator, pause

    @cached_property
    def anything(self) -> ValueSets:
        cfg = self._simulator.stepper.cfg
        return ValueSets(cfg, 0, ({var.start} for var in cfg.vars), self._pause)

    def where(self, conditions: dict[int, Expr]) -> dict[int, Expr]:
        return conditions

    def way_to(self, conditions: dict[int, Expr]) -> None:
        if self.anything.may_meet(conditions):
            raise Undecided

    def is_reached(self, conditions: dict[int, Expr]) -> bool:
        self.way_to(conditions)
        return False

    def can_pass(self, nodes: list[int]) -> bool:
        is_seen = any(self._simulator.stepper.passed[node] or node in self._simulator.footprints for node in nodes)
        return is_seen or self.is_reached(dict.fromkeys(nodes, TRUE))
