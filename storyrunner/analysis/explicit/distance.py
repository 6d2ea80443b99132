"""How far given values are from making a condition hold: the branch distance of search-based testing."""

from collections.abc import Callable
from functools import cache
from itertools import product
from typing import NamedTuple

from storyrunner.analysis.explicit.stepper import Run, Stepper
from storyrunner.core.expression import Expr

Condition = tuple[Expr, bool]
"""An expression, and the truth that is wanted of it."""

_OPPOSITES = {"<": ">=", ">=": "<", ">": "<=", "<=": ">", "==": "!=", "!=": "=="}
_GAPS: dict[str, Callable[[int], int]] = {
    "<": lambda excess: excess + 1,
    "<=": lambda excess: excess,
    ">": lambda excess: 1 - excess,
    ">=": lambda excess: -excess,
    "==": abs,
    "!=": lambda excess: int(not excess),
}
_UNORDERED = ("place", "text", "control")
_MOST_DICE = 3


class Atom(NamedTuple):
    """A condition with no `and`, `or` or `not` at its top."""

    gap: Run
    """0 where it holds, given the best of rolls, or less if it holds with room to spare."""
    reads: tuple[int, ...]
    last_chance: int
    """The last part of the story in which what it reads is written."""
    needs: int | None = None
    """The one value that will do, if it asks that of one variable whose values have no order."""


class Distances:
    def __init__(self, stepper: Stepper) -> None:
        self.stepper, nodes = stepper, stepper.cfg.nodes
        self.parts = {node: number for number, part in enumerate(stepper.cfg.parts) for node in part}
        """Each node's strongly connected part, by a number that no step can raise."""
        self._last_writes = {var: self.parts[node] for node in reversed(self.parts) for var, _ in nodes[node].writes}
        self.atom = cache(self._atom)
        self.reads = cache(self._reads)
        self.rolls = cache(self._rolls)

    def _reads(self, expr: Expr) -> tuple[int, ...]:
        return tuple({part.value: None for part in expr.walk() if part.op == "slot"})

    def _rolls(self, expr: Expr) -> tuple[int, list[int]]:
        """A mask that clears the dice that it reads, and each set of extreme rolls to put there."""
        stepper = self.stepper
        dice = [var for var in self.reads(expr) if stepper.cfg.vars[var].kind == "dice"][:_MOST_DICE]
        extremes = [(0, stepper.store(0, var, stepper.cfg.vars[var].high)) for var in dice]
        return ~sum(stepper.fields[var] for var in dice), [sum(rolls) for rolls in product(*extremes)]

    def _atom(self, expr: Expr, wanted: bool) -> Atom:
        gap, (mask, rolls) = self._gap(expr, wanted), self._rolls(expr)
        reads = self.reads(expr)
        last_chance = min((self._last_writes[var] for var in reads if var in self._last_writes), default=0)
        if len(rolls) > 1:
            return Atom(lambda values: min([gap(values & mask | roll) for roll in rolls]), reads, last_chance)
        is_test = expr.op == ("==" if wanted else "!=") and self._is_unordered(expr) and expr.args[1].op == "const"
        return Atom(gap, reads, last_chance, expr.args[1].value if is_test else None)

    def _is_unordered(self, expr: Expr) -> bool:
        first = expr.args[0]
        return expr.op in ("==", "!=") and first.op == "slot" and self.stepper.cfg.vars[first.value].kind in _UNORDERED

    def _gap(self, expr: Expr, wanted: bool) -> Run:
        if expr.op not in _OPPOSITES or self._is_unordered(expr):
            test = self.stepper.run(expr)
            return lambda values: bool(test(values)) != wanted
        left, right = map(self.stepper.run, expr.args)
        gap = _GAPS[expr.op if wanted else _OPPOSITES[expr.op]]
        return lambda values: gap(left(values) - right(values))
