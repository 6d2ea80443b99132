"""Running a CFG one situation at a time, with all its values packed into one number."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from storyrunner.analysis.cfg.graph import CFG, Kind
from storyrunner.core.evaluate import close_operation
from storyrunner.core.expression import COMPARISONS, TRUE, Expr
from storyrunner.core.steps import Enter

Run = Callable[[int], Any]
Stop = tuple[int, int]
"""A node at which the story forks, ends or may loop, and the packed values that matter there."""
Ways = tuple[Sequence[int], list[tuple[int, Run | None]]]
"""A node's choices if they are always the same, or else each with its test."""

# Looking a member up in an enum is slow enough to show.
_MARK, _SET, _DICE = Kind.MARK, Kind.SET, Kind.DICE


class Stepper:
    def __init__(self, cfg: CFG, stop_at_marks: bool = False) -> None:
        self.cfg = cfg
        self.shifts: list[int] = []
        self.fields: list[int] = []
        self.first_values = width = 0
        for var in cfg.vars:
            self.shifts.append(width)
            self.fields.append((1 << var.bits) - 1 << width)
            self.first_values |= var.start - var.low << width
            width += var.bits
        self.width = width
        self.passed = bytearray(len(cfg.nodes))
        """The marks that any run has passed."""
        self.entries = 0
        """How many times any run has entered a state."""
        self.trail: list[str] | None = None
        """If this is a list, each state that a run enters or resumes is added to it."""
        self._halts = [node.kind > _SET or (stop_at_marks and node.kind is _MARK) for node in cfg.nodes]
        for node in cfg.loop_heads:
            self._halts[node] = True
        self._watched: dict[int, Expr] = {}
        self.has_met = False
        # Each of these is worked out for a node when it is first needed.
        self._actions: list[Run | None] = [None] * len(cfg.nodes)
        self._ways: list[Ways | None] = [None] * len(cfg.nodes)
        self._masks: list[int | None] = [None] * len(cfg.nodes)
        self.run = cache(self._close)
        self._last_mask = (0, 0)

    def value(self, values: int, var: int) -> int:
        return ((values & self.fields[var]) >> self.shifts[var]) + self.cfg.vars[var].low

    def differing(self, bits: int) -> Iterator[int]:
        """The variables that have any of these bits."""
        while bits:
            var = bisect_right(self.shifts, bits.bit_length() - 1) - 1
            bits &= ~self.fields[var]
            yield var

    def start(self) -> Stop:
        return self.advance(0, self.first_values)

    def choices(self, node: int, values: int) -> Sequence[int]:
        """The ways that are open at a stop, by their position; for dice, the totals."""
        always, tests = self._ways[node] or self._find_ways(node)
        return [way for way, test in tests if test is None or test(values)] if tests else always

    def _find_ways(self, node: int) -> Ways:
        here = self.cfg.nodes[node]
        ways: Ways = range(len(here.next)), []
        if here.kind is Kind.DICE:
            roll = here.origin
            ways = range(roll.count, (roll.count if here.rolled is None else roll.count * roll.sides) + 1), []
        elif any(condition is not TRUE for condition in here.conditions):
            ways = (), [(way, None if test is TRUE else self.run(test)) for way, test in enumerate(here.conditions)]
        self._ways[node] = ways
        return ways

    def is_open(self, node: int, values: int, choice: int) -> bool:
        here = self.cfg.nodes[node]
        return here.kind is Kind.DICE or bool(self.run(here.conditions[choice])(values))

    def take(self, node: int, values: int, choice: int) -> Stop:
        here = self.cfg.nodes[node]
        if here.kind <= _SET:
            return self.advance(node, values, leaving=True)
        if here.kind is not _DICE:
            return self.advance(here.next[choice], values)
        return self.advance(here.next[0], values if here.rolled is None else self.store(values, here.rolled, choice))

    def meets(self, targets: dict[int, Expr], node: int, values: int) -> bool:
        return node in targets and bool(self.run(targets[node])(values))

    @contextmanager
    def watching(self, targets: dict[int, Expr]) -> Iterator[None]:
        """Meanwhile, a run that comes to one of the nodes while its condition holds sets `has_met`."""
        self._watched = targets
        try:
            yield
        finally:
            self._watched = {}

    def advance(self, node: int, values: int, leaving: bool = False) -> Stop:
        nodes, halts, actions, watched = self.cfg.nodes, self._halts, self._actions, self._watched
        while True:
            if node in watched and self.meets(watched, node, values):
                self.has_met = True
            if halts[node] and not leaving:
                break
            leaving = False
            here = nodes[node]
            if here.kind is _MARK:
                self.passed[node] = True
                if type(here.origin) is Enter:
                    self.entries += not here.origin.resumed
                    if self.trail is not None:
                        self.trail.append(here.origin.state.id)
                node = here.next[0]
            elif here.kind is _SET:
                values = (actions[node] or self._setter(node))(values)
                node = here.next[0]
            else:
                node = here.next[(actions[node] or self._chooser(node))(values)]
        mask = self._masks[node]
        if mask is None:
            mask = self._masks[node] = self.mask_of(self.cfg.live[node])
        return node, values & mask

    def action(self, node: int) -> Run:
        """From the values, those after a SET, or the way that a TEST takes."""
        return self._actions[node] or (self._setter if self.cfg.nodes[node].kind is _SET else self._chooser)(node)

    def _chooser(self, node: int) -> Run:
        conditions = self.cfg.nodes[node].conditions
        # Of two ways the second is taken when its condition holds, and True is 1.
        self._actions[node] = chooser = (
            self.run(conditions[1]) if len(conditions) == 2 else lambda values: self.choices(node, values)[0]
        )
        return chooser

    def mask_of(self, live: int) -> int:
        """From the last one, since few variables come or go between one stop and the next."""
        last, mask = self._last_mask
        differing = live ^ last
        while differing:
            var = differing.bit_length() - 1
            differing ^= 1 << var
            mask ^= self.fields[var]
        self._last_mask = live, mask
        return mask

    def store(self, values: int, number: int, value: int) -> int:
        var = self.cfg.vars[number]
        return values & ~self.fields[number] | min(max(value, var.low), var.high) - var.low << self.shifts[number]

    def _setter(self, node: int) -> Run:
        kept, constants, computed = -1, 0, []
        for number, expr in self.cfg.nodes[node].writes:
            kept &= ~self.fields[number]
            if expr.op == "const":
                constants = self.store(constants, number, expr.value)
            else:
                var = self.cfg.vars[number]
                computed.append((self.run(expr), var.low, var.high, self.shifts[number]))

        def setter(values: int) -> int:
            result = values & kept | constants
            for run, low, high, shift in computed:
                value = run(values)
                if value > low:
                    result |= (value if value < high else high) - low << shift
            return result

        self._actions[node] = setter
        return setter

    def _close(self, expr: Expr) -> Run:
        if expr.op == "const":
            constant = expr.value
            return lambda values: constant
        if expr.op == "slot":
            field, shift, low = self.fields[expr.value], self.shifts[expr.value], self.cfg.vars[expr.value].low
            return lambda values: ((values & field) >> shift) + low
        if expr.op in COMPARISONS and expr.args[0].op == "slot" and expr.args[1].op == "const":
            var, compare = expr.args[0].value, COMPARISONS[expr.op]
            field, shifted = self.fields[var], expr.args[1].value - self.cfg.vars[var].low << self.shifts[var]
            return lambda values: compare(values & field, shifted)
        return close_operation(expr.op, [self.run(arg) for arg in expr.args])
