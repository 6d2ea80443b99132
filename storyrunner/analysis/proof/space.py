"""What the questions need from a method of proof. Listing and decision diagrams both provide it."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol, TypeVar

from storyrunner.analysis.flow.stepper import Stop
from storyrunner.language.expression import Expr

Region = TypeVar("Region")
"""A set of stops. It may hold some that no reader can reach."""


class Trace(NamedTuple):
    """A way from the start: the point and the choice at each stop, and where it ends."""

    choices: list[tuple[int, int]]
    last: Stop
    is_shortest: bool = False
    too_long: bool = False
    """There is proved to be a way to the last point, but its choices and values are not known."""


class Space(Protocol[Region]):
    """Each method may raise OutOfBudget."""

    def where(self, conditions: dict[int, Expr]) -> Region:
        """The stops at each of these points at which its condition holds."""

    def at(self, points: Iterable[int]) -> Region:
        """All the stops at these points."""

    def either(self, *regions: Region) -> Region: ...

    def without(self, region: Region, other: Region) -> Region: ...

    def reaching(self, region: Region) -> Region:
        """The stops from which some moves and some luck lead into the region, and the region itself."""

    def ways_to_drift(self, lost: Region) -> list[Trace]:
        """Ways to a first wait in the region from which the reader can wait and enter states in it for ever.

        No way out of the region may lead back in. An empty list is a proof that there is none.
        """

    def way_to(self, region: Region) -> Trace | None:
        """None is a proof that no reader can get there."""

    def is_reached(self, region: Region) -> bool:
        """Like `way_to`, for when no witness is wanted."""

    def can_pass(self, points: list[int]) -> bool:
        """Whether any reader can come to one of these points, which need not be stops."""
