"""The ways in which a run can stop, and what is known of their chances."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor
from typing import Any, NamedTuple

from storyrunner.analysis.cfg.graph import CFG, Kind
from storyrunner.core.program import Program

Number = float | Fraction
Goal = frozenset[int]
"""The outcomes that a player wants."""

# In every graph of situations, the first nodes are the outcomes.
CLOSED = 0
"""Stands for a move that is not open. No run comes here."""
UNFINISHED = 1
UNKNOWN = 2
"""Stands for every situation that there was no room or time to look at."""
FIRST_ENDING = 3

BEYOND: Any = object()
"""The origin of a fault that stands for whatever follows, and so is UNKNOWN."""

TOLERANCE = 1e-9
ALMOST_ONE = 1 - 2.0**-53
ALMOST_ZERO = 1e-300


class Outcomes:
    def __init__(self, program: Program) -> None:
        endings = [state for state in program.states if state.ending]
        self.endings = dict(enumerate(endings, FIRST_ENDING))
        self.count = FIRST_ENDING + len(endings)
        self.wins: Goal = frozenset(node for node, state in self.endings.items() if state.ending == "win")
        self._nodes = {state: node for node, state in self.endings.items()}

    def of_nodes(self, cfg: CFG) -> dict[int, int]:
        """The outcome of each node at which a run stops."""
        stops = {n: UNKNOWN if cfg.nodes[n].origin is BEYOND else UNFINISHED for n in cfg.of_kind(Kind.FAULT)}
        return stops | {node: self._nodes[cfg.nodes[node].origin.state] for node in cfg.of_kind(Kind.END)}

    def nodes_of(self, cfg: CFG, goal: Goal) -> set[int]:
        return {node for node, outcome in self.of_nodes(cfg).items() if outcome in goal}


class Bounds(NamedTuple):
    low: Number
    high: Number

    @property
    def width(self) -> Number:
        return self.high - self.low

    @property
    def is_tight(self) -> bool:
        return self.width < TOLERANCE

    def within(self, other: "Bounds") -> "Bounds":
        """Both hold."""
        low = max(self.low, other.low)
        return Bounds(low, max(low, min(self.high, other.high)))


@dataclass
class Reading:
    """What becomes of the random reader, with every figure within the tolerance."""

    chances: dict[int, Number]
    """Of just the outcomes that can happen."""
    moves: Number | None


class Unsolved(Exception):
    """A method cannot vouch for its answer on this story. Another may."""


def percent(chance: Number) -> str:
    """Never 0% or 100% unless it is that."""
    if chance in (0, 1):
        return f"{int(chance)}00%" if chance else "0%"
    if not 0.0001 <= chance <= 0.9999:
        return "<0.01%" if chance < 0.5 else ">99.99%"
    return f"{float(chance):.1%}" if 0.01 <= chance <= 0.99 else f"{float(chance):.2%}"


def percent_range(low: float, high: float) -> str:
    """Rounded outward, so that it still holds, and never shrinks to one figure unless it is one."""
    if low == high:
        return percent(low)
    return f"{_rounded(low, floor)} to {_rounded(high, ceil)}"


def _rounded(chance: float, way: Callable[[float], int]) -> str:
    digits = 1 if 0.01 <= chance <= 0.99 else 2
    chance = way(chance * 10 ** (digits + 2)) / 10 ** (digits + 2)
    return percent(chance) if chance in (0, 1) else f"{chance:.{digits}%}"


def to_float(chance: Number, is_certain: bool) -> float:
    """For a chance that is not 0: rounding never makes it look impossible or certain."""
    return 1.0 if is_certain else min(max(float(chance), ALMOST_ZERO), ALMOST_ONE)
