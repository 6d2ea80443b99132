"""The values that each variable may yet take, each by itself. It is coarse, but no world is too large for it."""

from collections.abc import Callable, Container
from functools import cache

from storyrunner.analysis.cfg.liveness import Reads
from storyrunner.analysis.explicit.stepper import Stepper, Stop
from storyrunner.core.expression import COMPARISONS, TRUE, Expr
from storyrunner.core.ranges import Range, range_of
from storyrunner.support.graphs import reachable

Values = set[int] | range
Link = tuple[Expr, int, int, int]
"""A condition and the kept values that it reads, then the node that it leads to and those values there."""

_LONG_WORK = 1_000
_LEAST_ROOM, _ROOM_A_NODE = 20_000, 20


class Unproved(Exception):
    """A node that was to be ruled out may be reached, or the kept variables have too many combinations."""


class ValueSets:
    """No run from the stop ever leaves the `nodes` or the `values`. Some variables may be given `further` starts.

    Those that are `kept`, as bits, are also followed exactly at each node. They must be worked out from no others.
    """

    def __init__(
        self,
        stepper: Stepper,
        stop: Stop,
        pause: Callable[[int], None],
        kept: int = 0,
        further: dict[int, Values] | None = None,
        to_rule_out: Container[int] = (),
    ) -> None:
        self._stepper, self._cfg, self._kept, self._pause = stepper, stepper.cfg, kept, pause
        self._reads, self._mask, self._range = Reads().of, cache(stepper.mask_of), cache(self._evaluate)
        starts = (stepper.value(stop[1], var) for var in range(len(stepper.cfg.vars)))
        self.values = [(further or {}).get(var, {start}) for var, start in enumerate(starts)]
        self._to_rule_out = to_rule_out
        self._writes: dict[tuple[int, Expr | None], None] = {}
        self._entered, self._reached = set[int](), set[Stop]()
        """The nodes to which an open link leads; and where those land, with the kept values."""
        blocked = self._spread([(TRUE, 0, *stop)])
        while sum(self._write(*write) for write in self._writes):
            self._range.cache_clear()
            blocked = self._spread(blocked)
        landings = self._cfg.landings
        self.nodes = set(reachable(self._entered, lambda node: () if landings[node] == node else self._cfg.after(node)))

    def may_meet(self, targets: dict[int, Expr]) -> bool:
        if any(node in self.nodes and self._cfg.landings[node] != node for node in targets):
            return True
        stops = self._reached if self._kept else [(node, 0) for node in targets if node in self.nodes]
        return any(node in targets and self._may(targets[node], exact) for node, exact in stops)

    def may_hold(self, test: Expr, wanted: bool) -> bool:
        return wanted in self._range(test, None)

    def holds(self, stop: Stop) -> bool:
        live, value = self._cfg.live[stop[0]], self._stepper.value
        values = (value(stop[1], var) in some for var, some in enumerate(self.values) if live >> var & 1)
        return (stop[0], stop[1] & self._mask(live & self._kept)) in self._reached and all(values)

    def _spread(self, links: list[Link]) -> list[Link]:
        """Follow these and all that they open. Gives those that are closed."""
        cfg, kept, entered, reached, blocked = self._cfg, self._kept, self._entered, self._reached, []
        for done, link in enumerate(links, 1):
            if not done % _LONG_WORK:
                self._pause(_LONG_WORK // 2)
                if len(reached) > _LEAST_ROOM + _ROOM_A_NODE * len(cfg.nodes):
                    raise Unproved
            test, before, first, values = link
            node = cfg.landings[first]
            stop = node, kept and values & self._mask(cfg.live[node] & kept)
            if stop in reached and first in entered:
                continue
            if test is not TRUE and not self._may(test, before):
                blocked.append(link)
                continue
            if node in self._to_rule_out:
                raise Unproved
            entered.add(first)
            if stop not in reached:
                reached.add(stop)
                here, after = cfg.nodes[node], stop[1]
                if here.writes:
                    self._writes.update(dict.fromkeys(here.writes))
                    after = kept and self._stepper.action(node)(after)
                elif here.rolled is not None:
                    self._writes[here.rolled, None] = None
                links += [(test, stop[1], to, after) for test, to in zip(here.conditions, here.next, strict=False)]
        self._pause(len(links) % _LONG_WORK // 2 + len(self._writes))
        return blocked

    def _may(self, test: Expr, exact: int) -> bool:
        read = self._kept and self._reads(test) & self._kept
        return bool(self._range(test, exact & self._mask(read) if read else None)[1])

    def _write(self, var: int, expr: Expr | None) -> bool:
        """Says whether that adds anything. A number that is worked out goes at once as far as it can on that side."""
        variable, known = self._cfg.vars[var], self.values[var]
        ends = self._range(expr, None) if expr else (variable.low, variable.high)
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

    def _evaluate(self, expr: Expr, exact: int | None) -> Range:
        """With `exact`, the kept variables have those values."""
        op = expr.op
        if exact is not None and not self._reads(expr) & ~self._kept:
            return (int(self._stepper.run(expr)(exact)),) * 2
        if op in ("const", "slot"):
            return self._span(expr.value) if op == "slot" else (int(expr.value),) * 2
        args = [self._range(arg, exact if self._reads(arg) & self._kept else None) for arg in expr.args]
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
