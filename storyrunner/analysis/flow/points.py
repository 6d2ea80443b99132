"""A flow: numbered points over a few whole-number variables."""

from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import Any

from storyrunner.core.steps import Enter, Fail, Offer
from storyrunner.language.expression import TRUE, Expr, negate
from storyrunner.language.ranges import Range, range_of
from storyrunner.support.graphs import components

ALWAYS = (TRUE,)


class Kind(IntEnum):
    """What a point does, and in brackets the core step that is its `origin`."""

    MARK = 0
    """Nothing but pass by (Enter or Note). The first point is a mark with no origin."""
    TEST = 1
    """Take the one way whose condition holds."""
    SET = 2
    """Work out `writes`, then store them, each clamped to its variable's range."""
    DRAW = 3
    """Take one of the ways whose condition holds, by `weights`. At least one does (Chance or Pick)."""
    DICE = 4
    """Roll into the variable `rolled`, which is None if nothing will read it (Roll)."""
    WAIT = 5
    """The player takes one of the ways whose condition holds, each an offer (Wait)."""
    END = 6
    """(End)"""
    FAULT = 7
    """(Fail)"""


@dataclass(slots=True, eq=False, repr=False)
class Point:
    kind: Kind
    origin: Any
    next: list[int]
    conditions: tuple[Expr, ...] = ALWAYS
    """One for each of `next`. Their `slot`s are variables of the flow, and there is no `case` or `after`."""
    writes: tuple[tuple[int, Expr], ...] = ()
    weights: tuple[int, ...] = ()
    rolled: int | None = None
    offers: tuple[Offer, ...] = ()
    promises: tuple[Expr, ...] = ()
    """Where the story waits or ends: the condition of each of its promises."""

    @property
    def enters(self) -> bool:
        return self.kind is Kind.MARK and type(self.origin) is Enter and not self.origin.resumed


@dataclass(slots=True, eq=False)
class Var:
    """Truth values are 0 and 1, and each text has a number."""

    slot: int
    name: str
    kind: str
    start: int
    low: int
    high: int

    @property
    def bits(self) -> int:
        return (self.high - self.low).bit_length()


@dataclass(eq=False, repr=False)
class Flow:
    """Point 0 is the start."""

    points: list[Point]
    vars: list[Var]
    live: list[int] = field(default_factory=list)
    """For each point, a bit for each variable whose value on arrival can still matter. The rest can be forgotten."""
    is_near_limits: bool = False
    """Whether play might meet one of the product's limits, which this flow leaves out."""

    def after(self, point: int) -> list[int]:
        return self.points[point].next

    @cached_property
    def parts(self) -> list[list[int]]:
        """The strongly connected parts, from the endings back to the start."""
        return list(components([0], self.after))

    @cached_property
    def loops(self) -> list[list[int]]:
        """The groups of points that can lead round to themselves without waiting."""
        return self.cycles_among(Kind.MARK, Kind.TEST, Kind.SET, Kind.DRAW, Kind.DICE)

    @cached_property
    def loop_heads(self) -> set[int]:
        """Enough points that every loop with no luck and no wait passes through one."""
        inside = {point for loop in self.cycles_among(Kind.MARK, Kind.TEST, Kind.SET) for point in loop}
        # Every cycle has a link that does not lead to a higher number.
        return {other for point in inside for other in self.after(point) if other <= point and other in inside}

    def fail_before(self, number: int, condition: Expr, fail: Fail) -> int:
        """Put a test in front of a point, and give the point's new number."""
        moved = len(self.points)
        self.points += self.points[number], Point(Kind.FAULT, fail, [], ())
        self.points[number] = Point(Kind.TEST, None, [moved + 1, moved], (condition, negate(condition)))
        return moved

    def of_kind(self, *kinds: Kind) -> list[int]:
        return [number for number, point in enumerate(self.points) if point.kind in kinds]

    def cycles_among(self, *kinds: Kind) -> list[list[int]]:
        """The groups of points that can lead round to themselves through points of these kinds alone."""
        points = self.points

        def onward(point: int) -> list[int]:
            return [other for other in points[point].next if points[other].kind in kinds]

        starts = [point for point in self.of_kind(*kinds) if onward(point)]
        return [part for part in components(starts, onward) if len(part) > 1 or part[0] in points[part[0]].next]

    def range(self, expr: Expr) -> Range:
        if expr.op == "const":
            return int(expr.value), int(expr.value)
        if expr.op == "slot":
            return self.vars[expr.value].low, self.vars[expr.value].high
        return range_of(expr.op, [self.range(arg) for arg in expr.args])
