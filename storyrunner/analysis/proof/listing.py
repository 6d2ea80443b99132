"""Proof by listing every situation. It is quickest for a small story, and its witnesses are the shortest."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from itertools import islice
from math import inf

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.flow.points import Kind
from storyrunner.analysis.flow.stepper import Stepper, Stop
from storyrunner.analysis.proof.space import Choices, Gate, Trace
from storyrunner.analysis.proof.walks import onward_by_luck
from storyrunner.language.expression import TRUE, Expr
from storyrunner.support.graphs import components, reachable

_BYTES_A_STOP = 500
_BYTES_A_LINK = 30
_WAIT, _END = Kind.WAIT, Kind.END
_NEAR = 10_000
_MOST_LOSING_MOVES = 20


class Listing:
    """Stops are numbered in the order of the fewest moves that reach them. It can be grown a bit at a time."""

    def __init__(self, stepper: Stepper, budget: Budget) -> None:
        self.stepper = stepper
        self.budget = budget
        self.stops: list[Stop] = [stepper.start()]
        self.situations = 0
        self.is_whole = False
        self.numbers = {self.stops[0]: 0}
        self._parents = [0]
        self._after: list[list[int]] = [[]]
        self._entering: dict[int, list[int]] = {}
        """Those of a stop's links that enter a state."""
        self._links = self.work = 0
        self._settled = 0
        """The stops before this have been looked at: expanded, or queued to move on from."""
        self._waiting: list[int] = []
        self._moving: list[int] = []

    def grow(self, work: float = inf, most_situations: float = inf) -> bool:
        """List more for so much work, or as much as the memory allows. Says whether the list is whole."""
        points, stops = self.stepper.flow.points, self.stops
        size = _BYTES_A_STOP + self.stepper.width // 7
        most_work, next_look = self.work + work, 0
        while not self.is_whole:
            if self.work >= next_look:
                next_look = self.work + 1_000
                is_full = len(stops) * size + self._links * _BYTES_A_LINK > self.budget.bytes // 2
                if is_full or self.work > most_work or self.situations > most_situations:
                    break
                self.budget.spend(f"listing situations: {self.situations:,}")
            # All of one move's luck is played out before any further move is made.
            if self._moving:
                self._expand(self._moving.pop())
            elif self._settled < len(stops):
                kind = points[stops[self._settled][0]].kind
                if kind < _WAIT:
                    self._expand(self._settled)
                elif kind is _WAIT:
                    self._waiting.append(self._settled)
                self._settled += 1
            else:
                self._moving, self._waiting = self._waiting[::-1], []
                self.is_whole = not self._moving
        return self.is_whole

    def _expand(self, number: int) -> None:
        stepper, numbers, stops, after = self.stepper, self.numbers, self.stops, self._after[number]
        points, (point, values) = stepper.flow.points, stops[number]
        for choice in stepper.choices(point, values):
            entries = stepper.entries
            stop = stepper.take(point, values, choice)
            other = numbers.setdefault(stop, len(stops))
            if other == len(stops):
                stops.append(stop)
                self.situations += _WAIT <= points[stop[0]].kind <= _END
                self._parents.append(number)
                self._after.append([])
            after.append(other)
            if stepper.entries != entries:
                self._entering.setdefault(number, []).append(other)
        self._links += len(after)
        self.work += max(len(after), len(points[point].next))

    def by_point(self) -> dict[int, list[int]]:
        numbers: dict[int, list[int]] = {}
        for number, (point, _) in enumerate(self.stops):
            numbers.setdefault(point, []).append(number)
        return numbers

    def nearest(self, arrived: Callable[[Stop], bool]) -> Trace | None:
        """The shortest way to such a stop, if one is near the start."""
        return next((self.trace(number) for number, stop in enumerate(self.stops[:_NEAR]) if arrived(stop)), None)

    def trace(self, number: int) -> Trace:
        return Trace(partial(self._choices, number), self.stops[number], is_shortest=True)

    def _choices(self, number: int) -> Choices:
        choices = []
        while number:
            parent = self._parents[number]
            way = self._after[parent].index(number)
            choices.append((self.stops[parent][0], self.stepper.choices(*self.stops[parent])[way]))
            number = parent
        return choices[::-1]

    def space(self) -> "ListedSpace":
        return ListedSpace(self, self._after, self._entering)


class ListedSpace:
    """Regions are sets of stops by number. Unless the listing is whole, only `where` and `way_to` mean anything."""

    def __init__(self, listing: Listing, after: list[list[int]], entering: dict[int, list[int]]) -> None:
        self._listing = listing
        self._stepper = listing.stepper
        self._by_point = listing.by_point()
        self._after = after
        self._entering = entering

    @cached_property
    def _before(self) -> list[list[int]]:
        before: list[list[int]] = [[] for _ in self._after]
        for number, onward in enumerate(self._after):
            for other in onward:
                before[other].append(number)
        return before

    def where(self, conditions: dict[int, Expr]) -> set[int]:
        stops, region = self._listing.stops, set[int]()
        for point, condition in conditions.items():
            numbers = self._by_point.get(point, ())
            test = self._stepper.run(condition)
            region.update(numbers if condition is TRUE else (number for number in numbers if test(stops[number][1])))
        return region

    def at(self, points: Iterable[int], region: set[int] | None = None) -> set[int]:
        if region is not None:
            stops, wanted = self._listing.stops, set(points)
            return {number for number in region if stops[number][0] in wanted}
        return {number for point in points for number in self._by_point.get(point, ())}

    def either(self, *regions: set[int]) -> set[int]:
        return set[int]().union(*regions)

    def without(self, region: set[int], other: set[int]) -> set[int]:
        return region - other

    def reaching(self, region: set[int]) -> set[int]:
        return reachable(region, self._before.__getitem__) if region else region

    def ways_into(self, region: set[int], gate: Gate) -> Iterator[Trace]:
        listing, stepper, before = self._listing, self._stepper, self._before
        arrivals = self.at(gate.waits, region)
        near = reachable(arrivals, lambda number: (other for other in before[number] if not self._waits(other)))

        def is_near(stop: Stop) -> bool:
            return listing.numbers[stop] in near

        if 0 in near and gate.allows(None):
            yield onward_by_luck(listing.trace(0), None, stepper, is_near)
        tried = set()
        for number in sorted({other for later in near for other in before[later] if self._waits(other)} - region):
            stop = listing.stops[number]
            for choice, other in zip(stepper.choices(*stop), self._after[number], strict=True):
                if other in near and (move := stepper.flow.points[stop[0]].offers[choice]) not in tried:
                    tried.add(move)
                    if gate.allows(move):
                        yield onward_by_luck(listing.trace(number), choice, stepper, is_near)

    def ways_to_drift(self, lost: set[int], gates: list[Gate]) -> list[Trace]:
        """One for each move that can lose the game."""
        drifting = self.reaching(self._cycling(lost)) & lost
        traces = [trace for gate in gates for trace in islice(self.ways_into(drifting, gate), _MOST_LOSING_MOVES)]
        return traces[:_MOST_LOSING_MOVES]

    def _waits(self, number: int) -> bool:
        return self._stepper.flow.points[self._listing.stops[number][0]].kind is Kind.WAIT

    def _cycling(self, region: set[int]) -> set[int]:
        found = set[int]()
        for part in components(region & self._entering.keys(), lambda number: region.intersection(self._after[number])):
            members = set(part)
            enters = any(not members.isdisjoint(self._entering.get(number, ())) for number in part)
            if enters and any(map(self._waits, part)):
                found |= members
        return found

    def way_to(self, region: set[int]) -> Trace | None:
        return self._listing.trace(min(region)) if region else None

    def is_reached(self, region: set[int]) -> bool:
        return bool(region)

    def can_pass(self, points: list[int]) -> bool:
        return any(self._stepper.passed[point] or point in self._by_point for point in points)
