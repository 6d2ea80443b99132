"""The answers to an `ask`, as forks of the CFG.

A wide range is chosen a digit at a time, so no node has many ways, and diagrams cover it without listing it.
"""

from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from typing import Any

from storyrunner.analysis.cfg.graph import ALWAYS, CFG, Kind, Node
from storyrunner.analysis.cfg.liveness import live_variables
from storyrunner.core.expression import TRUE, Value, build, const, fold, slot
from storyrunner.core.program import Program
from storyrunner.core.steps import UNLINKED, Offer
from storyrunner.support.places import Place

MOST_AT_ONCE = 128
BASE = 10


@dataclass(eq=False)
class Asking:
    """The origin of a fork. Each way gives one of the parts, which after the first fork are added up."""

    parts: tuple[Value, ...] | range
    place: Place | None
    is_first: bool = True

    def answer(self, so_far: Any, way: int) -> Any:
        return self.parts[way] if self.is_first else so_far + self.parts[way]

    def way_to(self, answer: Any, so_far: Any) -> int:
        if isinstance(self.parts, range):
            return max(bisect_right(self.parts, answer - (0 if self.is_first else so_far)) - 1, 0)
        return next((way for way, part in enumerate(self.parts) if fold(str(part)) == fold(answer)), 0)


def is_told_apart(program: Program, asked: int | None) -> bool:
    """Whether one answer might lead elsewhere than another. Text that is only shown cannot."""
    return asked is not None and (asked in program.answers or program.slots[asked].kind == "number")


def answers_to(program: Program, asked: int) -> tuple[str, ...] | range:
    """Every number. Of texts, one that stands for all the rest, then each known one that can be typed."""
    variable, words = program.slots[asked], program.answers.get(asked, ())
    if variable.kind == "number":
        return range(variable.low, variable.high + 1)
    others = (f"Sam{' I' * length}" for length in count())
    # Play refuses an empty answer, and takes a slash for the start of a command.
    typed = (word for word in words if fold(word)[:1] not in ("", "/", "／"))
    return (next(other for other in others if fold(other) not in map(fold, words)), *typed)


def add_forks(cfg: CFG, stored: dict[int, tuple[int, ...] | range], kind: Kind) -> CFG:
    """Each of these nodes writes an answer. Where it can matter, the node becomes a fork among the stored values.

    The proof asks only what can happen, so there the fork is a DRAW, and part of its move. For the odds it is a WAIT.
    """
    live = live_variables(cfg) if stored else []
    for number, values in stored.items():
        node = cfg.nodes[number]
        if live[node.next[0]] >> node.writes[0][0] & 1:
            _add_fork(cfg, number, values, kind)
    return CFG(cfg.nodes, cfg.vars)


def _add_fork(cfg: CFG, first: int, values: tuple[int, ...] | range, kind: Kind) -> None:
    asked = cfg.nodes[first]
    whole, var = asked.origin, asked.writes[0][0]

    def add(node: Node) -> int:
        cfg.nodes.append(node)
        return len(cfg.nodes) - 1

    def fork(asking: Asking, parts: tuple[int, ...] | range, size: int, unit: int) -> Node:
        ways = []
        for way, part in enumerate(parts):
            value = const(part) if asking.is_first else build("+", slot(var), const(part))
            onward = digits(min(unit, size - way * unit), unit // BASE)
            ways.append(add(replace(asked, origin=None, next=[onward], writes=((var, value),))))
        node = replace(asked, kind=kind, origin=asking, next=ways, writes=())
        if kind is Kind.WAIT:
            # As in play, an answer past the range is asked for again. That keeps the random reader's answers even.
            ways += [first] * (0 if asking.is_first else BASE - len(ways))
            node.offers = tuple(Offer(TRUE, UNLINKED, (), asking.place) for _ in ways)
        else:
            node.weights = (1,) * len(ways)
        node.conditions = ALWAYS * len(ways)
        return node

    @cache
    def digits(size: int, unit: int) -> int:
        parts = range(0, size, unit or 1)
        return add(fork(replace(whole, parts=parts, is_first=False), parts, size, unit)) if unit else asked.next[0]

    unit = 1
    while len(values[::unit]) > MOST_AT_ONCE and isinstance(values, range):
        unit *= BASE
    cfg.nodes[first] = fork(replace(whole, parts=whole.parts[::unit]), values[::unit], len(values), unit)
