"""A CFG: numbered nodes over a few whole-number variables."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import Any

from storyrunner.core.expression import TRUE, Expr, negate
from storyrunner.core.ranges import Range, range_of
from storyrunner.core.steps import Enter, Fail, Offer, Wait
from storyrunner.support.graphs import components

ALWAYS = (TRUE,)


class Kind(IntEnum):
    """What a node does, and in brackets the core step that is its `origin`."""

    MARK = 0
    """Nothing but pass by (Enter or Note). The first node is a mark with no origin."""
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
class Node:
    kind: Kind
    origin: Any
    next: list[int]
    conditions: tuple[Expr, ...] = ALWAYS
    """One for each of `next`. Their `slot`s are variables of the CFG, and there is no `case` or `after`."""
    writes: tuple[tuple[int, Expr], ...] = ()
    weights: tuple[int, ...] = ()
    rolled: int | None = None
    offers: tuple[Offer, ...] = ()
    promises: tuple[Expr, ...] = ()
    """Where the story waits or ends: the condition of each of its promises."""
    depth: int = 0
    """How many places are remembered."""
    place: Hashable = None
    """Of a wait: its state and what is remembered. A state's nested menus are all one place."""
    in_turn: bool = False
    """The reader's move is over, and `every_turn` or the wanderers have begun."""

    @property
    def is_move(self) -> bool:
        """A wait for a move, and not for the answer that completes one."""
        return type(self.origin) is Wait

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
class CFG:
    """Node 0 is the start."""

    nodes: list[Node]
    vars: list[Var]
    live: list[int] = field(default_factory=list)
    """For each node, a bit for each variable whose value on arrival can still matter. The rest can be forgotten."""
    is_near_limits: bool = False
    """Whether play might meet one of the product's limits, which this CFG leaves out."""

    def after(self, node: int) -> list[int]:
        return self.nodes[node].next

    @cached_property
    def parts(self) -> list[list[int]]:
        """The strongly connected parts, from the endings back to the start."""
        return list(components([0], self.after))

    @cached_property
    def loops(self) -> list[list[int]]:
        """The groups of nodes that can lead round to themselves without waiting."""
        return self.cycles_among(Kind.MARK, Kind.TEST, Kind.SET, Kind.DRAW, Kind.DICE)

    @cached_property
    def loop_heads(self) -> set[int]:
        """Enough nodes that every loop with no luck and no wait passes through one."""
        inside = {node for loop in self.cycles_among(Kind.MARK, Kind.TEST, Kind.SET) for node in loop}
        # Every cycle has a link that does not lead to a higher number.
        return {other for node in inside for other in self.after(node) if other <= node and other in inside}

    @cached_property
    def landings(self) -> list[int]:
        return self.past_marks(frozenset())

    def past_marks(self, halts: frozenset[int]) -> list[int]:
        """For each node, the first from there on that is no mark, or is one of these or a loop's head."""
        nodes, landings, halts = self.nodes, list(range(len(self.nodes))), halts | self.loop_heads
        for number in reversed(range(len(nodes))):
            while nodes[landing := landings[number]].kind is Kind.MARK and landing not in halts:
                landings[number] = landings[nodes[landing].next[0]]
        return landings

    def fail_before(self, number: int, condition: Expr, fail: Fail) -> int:
        """Put a test in front of a node, and give the node's new number."""
        moved = len(self.nodes)
        self.nodes += self.nodes[number], Node(Kind.FAULT, fail, [], ())
        self.nodes[number] = Node(Kind.TEST, None, [moved + 1, moved], (condition, negate(condition)))
        return moved

    def of_kind(self, *kinds: Kind) -> list[int]:
        return [number for number, node in enumerate(self.nodes) if node.kind in kinds]

    def cycles_among(self, *kinds: Kind) -> list[list[int]]:
        """The groups of nodes that can lead round to themselves through nodes of these kinds alone."""
        nodes = self.nodes

        def onward(node: int) -> list[int]:
            return [other for other in nodes[node].next if nodes[other].kind in kinds]

        starts = [node for node in self.of_kind(*kinds) if onward(node)]
        return [part for part in components(starts, onward) if len(part) > 1 or part[0] in nodes[part[0]].next]

    def range(self, expr: Expr) -> Range:
        if expr.op == "const":
            return int(expr.value), int(expr.value)
        if expr.op == "slot":
            return self.vars[expr.value].low, self.vars[expr.value].high
        return range_of(expr.op, [self.range(arg) for arg in expr.args])
