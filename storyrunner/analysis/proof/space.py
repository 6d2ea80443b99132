"""What the questions need from a method of proof. Listing and decision diagrams both provide it."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, Protocol, TypeVar

from storyrunner.analysis.cfg.graph import CFG, Kind
from storyrunner.analysis.explicit.stepper import Stop
from storyrunner.core.expression import Expr
from storyrunner.core.steps import Offer

Region = TypeVar("Region")
"""A set of stops. It may hold some that no reader can reach."""


Choices = list[tuple[int, int]]
"""The node and the choice at each stop."""
Allows = Callable[[int, int], bool]
"""Whether a search may follow a link, given its node and its position there."""


class Undecided(Exception):
    """A method cannot settle a question, however long it is given."""


class Trace(NamedTuple):
    """A way from the start, and where it ends."""

    spell: Callable[[], Choices]
    """A thousand long ways would fill the memory, so each is spelt out only when it is wanted."""
    last: Stop
    is_shortest: bool = False
    too_long: bool = False
    """There is proved to be a way to the last node, but at most its last move is known, and no values."""
    shows: Callable[[Stop], bool] | None = None
    """Whether another stop would do as well as the last."""

    @property
    def choices(self) -> Choices:
        return self.spell()

    def last_move(self, cfg: CFG) -> Offer | None:
        moves = ((cfg.nodes[node], way) for node, way in reversed(self.choices))
        return next((node.offers[way] for node, way in moves if node.kind is Kind.WAIT), None)

    def comes_through(self, gates: list["Gate"], cfg: CFG) -> bool:
        move = self.last_move(cfg)
        return any(self.last[0] in gate.waits and gate.allows(move) for gate in gates)


class Gate(NamedTuple):
    """Some of the ways into a region: those that come to one of these waits, by a move that is allowed."""

    waits: set[int]
    allows: Callable[[Offer | None], bool]
    """None is the story's opening."""


class Space(Protocol[Region]):
    """Each method may raise OutOfBudget."""

    lists_all: bool
    """Whether `ways_into` gives a way for each move, and not only the first."""

    def forget(self) -> None:
        """Give up whatever can be worked out again."""

    def where(self, conditions: dict[int, Expr]) -> Region:
        """The stops at each of these nodes at which its condition holds."""

    def at(self, nodes: Iterable[int], region: Region | None = None) -> Region:
        """The stops at these nodes: all of them, or those in the region."""

    def either(self, *regions: Region) -> Region: ...

    def without(self, region: Region, other: Region) -> Region: ...

    def both(self, region: Region, other: Region) -> Region: ...

    def nodes_of(self, region: Region) -> Iterable[int]: ...

    def reaching(self, region: Region, *, allows: Allows | None = None) -> Region:
        """The stops from which some moves and some luck lead into the region, and the region itself."""

    def before_move(self, waits: Region, allows: Allows) -> Region:
        """The waits from which one move, with some luck, leads to one of these."""

    def cycling(self, waits: Region, allows: Allows) -> Region:
        """Some of the waits that can go on entering states for ever among these. All such waits can reach them."""

    def ways_into(self, region: Region, gate: Gate, around: Region) -> Iterator[Trace]:
        """Ways through the gate to a wait in the region, by a move from outside `around`, which holds the region.

        There is at most one for each move, the nearest first. None at all is a proof that there is none.
        """

    def way_to(self, region: Region) -> Trace | None:
        """None is a proof that no reader can get there."""

    def is_reached(self, region: Region) -> bool:
        """Like `way_to`, for when no witness is wanted."""

    def can_pass(self, nodes: list[int]) -> bool:
        """Whether any reader can come to one of these nodes, which need not be stops."""
