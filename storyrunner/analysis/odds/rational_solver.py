"""Solving a listing in fractions, one strongly connected part at a time. No story is ill-conditioned for this."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from heapq import heapify, heappop, heappush

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.odds.listing import Listing
from storyrunner.analysis.odds.outcomes import UNFINISHED, Bounds, Goal, Reading, Unsolved
from storyrunner.support.graphs import components, reachable

Row = dict[int, Fraction]
"""Where a node leads, and with what chance."""

_ZERO, _ONE = Fraction(0), Fraction(1)
_KEPT_BITS = 128
_MOVES = -1
"""In a row, the moves that are made on the way. It is no node, and no part of the chances."""


class RationalSolver:
    """With `rounds`, long fractions are cut to 128 bits between parts, which moves no figure by 1 part in 10^25."""

    def __init__(self, listing: Listing, budget: Budget, *, rounds: bool = True) -> None:
        self.listing = listing
        self.budget = budget
        self._rounds = rounds
        self.effort: int | None = None
        self._rows: dict[int, Row] = {}
        self._work = self._next_check = 0
        self._parts = [
            part for part in components([listing.start], listing.targets.__getitem__) if part[0] >= listing.outcomes
        ]

    @cached_property
    def _sources(self) -> list[list[int]]:
        sources: list[list[int]] = [[] for _ in self.listing.targets]
        for node in self._part_numbers:
            for target in self.listing.targets[node]:
                sources[target].append(node)
        return sources

    @cached_property
    def _part_numbers(self) -> dict[int, int]:
        return {node: number for number, part in enumerate(self._parts) for node in part}

    def allowed(self, budget: Budget, effort: int | None) -> "RationalSolver":
        """With an `effort`, it raises Unsolved when one question takes about that many operations."""
        self.budget, self.effort = budget, effort
        return self

    def read(self) -> Reading:
        """Pour the random reader's chance forward from the start."""
        self._work = self._next_check = 0
        held: Row = defaultdict(Fraction, {self.listing.start: _ONE})
        for part in reversed(self._parts):
            rows = {node: self._row(node, counts_moves=True) for node in part}
            for node in self._eliminate(rows):
                chance = self._shortened(held.pop(node, _ZERO))
                self._spend(len(rows[node]), chance)
                for target, share in rows[node].items():
                    held[target] += chance * share
        moves = held.pop(_MOVES, _ZERO)
        return Reading(dict(held), None if UNFINISHED in held else moves)

    def bounds(self, goal: Goal) -> Bounds:
        """If every way to a goal passes one node, the chance of reaching that is kept for the goals that follow."""
        self._work = self._next_check = 0
        known, stages = self._chances_of_reaching, list[tuple[Goal, Fraction]]()
        while (chance := self._known_chance(goal)) is None:
            worth, gate = self._solve_backwards(goal)
            stages.append((goal, worth.get(self.listing.start if gate is None else gate, _ZERO)))
            if gate is None:
                chance = _ONE
                break
            goal = frozenset([gate])
        for goal, onward in reversed(stages):
            chance = self._shortened(chance * onward)
            if len(goal) == 1:
                known[min(goal)] = chance
        return Bounds(chance, chance)

    @cached_property
    def _chances_of_reaching(self) -> Row:
        """At first, of the nodes that need no luck."""
        targets, weights = self.listing.targets, self.listing.weights
        sure = reachable([self.listing.start], lambda n: () if weights[n] and len(set(targets[n])) > 1 else targets[n])
        return dict.fromkeys(sure, _ONE)

    def _known_chance(self, goal: Goal) -> Fraction | None:
        chance = max((self._chances_of_reaching.get(node, _ZERO) for node in goal), default=_ZERO)
        return chance if chance == 1 or (chance and len(goal) == 1) else None

    def _solve_backwards(self, goal: Goal) -> tuple[Row, int | None]:
        """A gate is a node that every way to the goal passes. If it stops at one, it gives that too."""
        worth = dict.fromkeys(goal, _ONE)
        waiting: dict[int, dict[int, set[int]]] = {}
        """By their parts, the nodes that lead to solved ones, and to which."""
        queue: list[int] = []
        solved: Iterable[int] = goal
        while True:
            for target in solved:
                for node in self._sources[target]:
                    if node not in worth:
                        if (number := self._part_numbers[node]) not in waiting:
                            heappush(queue, number)
                        waiting.setdefault(number, {}).setdefault(node, set()).add(target)
            if not queue or self.listing.start in worth:
                return worth, None
            exits = waiting.pop(number := heappop(queue))
            solved = part = self._parts[number]
            node, is_gate = min(exits), not queue and len(exits) == 1
            chooses = self.listing.weights[node] is None
            if len(part) > 1 and not (is_gate and chooses and node in self._chances_of_reaching):
                self._play_best(part, worth)
                worth.update((node, self._shortened(worth[node])) for node in part)
                continue
            if chooses:
                worth[node] = max(worth[target] for target in exits[node])
            else:
                row = self._onward(node)
                worth[node] = self._shortened(_total(row[target] * worth[target] for target in exits[node]))
            self._spend(1 if chooses else len(exits[node]), worth[node])
            if is_gate:
                return worth, node

    def _onward(self, node: int) -> Row:
        if node not in self._rows:
            self._rows[node] = self._row(node)
            _skip_loop(node, self._rows[node])
        return self._rows[node]

    def _play_best(self, part: list[int], worth: Row) -> None:
        """Policy iteration. The first policy leaves the part, and a change for a strict gain never makes it stall."""
        targets, weights = self.listing.targets, self.listing.weights
        policy = self._heading_out(part, worth)
        while True:
            rows = {node: {policy[node]: _ONE} if weights[node] is None else self._row(node) for node in part}
            for node in reversed(self._eliminate(rows)):
                worth[node] = _total(share * worth[target] for target, share in rows[node].items() if target in worth)
                self._spend(len(rows[node]), worth[node])
            improved = False
            for node in part:
                if weights[node] is None:
                    choice = max(targets[node], key=lambda target: worth.get(target, _ZERO))
                    if worth.get(choice, _ZERO) > worth[node]:
                        policy[node], improved = choice, True
            if not improved:
                return

    def _heading_out(self, part: list[int], worth: Row) -> dict[int, int]:
        """For each node, the next on a shortest way to the best exit."""
        members = set(part)
        exits = ((node, target) for node in part for target in self.listing.targets[node] if target in worth)
        policy = dict([max(exits, key=lambda link: worth[link[1]])])
        queue = list(policy)
        for target in queue:
            for node in self._sources[target]:
                if node in members and node not in policy:
                    policy[node] = target
                    queue.append(node)
        return policy

    def _row(self, node: int, counts_moves: bool = False) -> Row:
        targets, weights = self.listing.targets[node], self.listing.weights[node]
        sums = dict.fromkeys(targets, 0)
        for target, weight in zip(targets, weights or [1] * len(targets), strict=True):
            sums[target] += weight
        total = sum(sums.values())
        row = {target: Fraction(weight, total) for target, weight in sums.items()}
        if counts_moves and self.listing.nodes[node] in self.listing.moves:
            row[_MOVES] = _ONE
        return row

    def _eliminate(self, rows: dict[int, Row]) -> list[int]:
        """Rewrite the rows, and order their nodes, so that each leads only to later ones or out of the part."""
        if len(rows) == 1:
            _skip_loop(*next(iter(rows.items())))
            return list(rows)
        sources: dict[int, set[int]] = {node: set() for node in rows}
        for node, row in rows.items():
            for target in row.keys() & sources.keys():
                sources[target].add(node)
        queue = [(len(sources[node]) * len(rows[node]), node) for node in rows]
        heapify(queue)
        order = []
        while queue:
            cost, node = heappop(queue)
            row = rows[node]
            # The node that makes the fewest new links goes first.
            if (cost_now := len(sources[node]) * len(row)) > cost:
                heappush(queue, (cost_now, node))
                continue
            order.append(node)
            _skip_loop(node, row)
            leading_here = sources.pop(node) - {node}
            for source in leading_here:
                other = rows[source]
                through = other.pop(node)
                for target, share in row.items():
                    other[target] = through * share + other[target] if target in other else through * share
                self._spend(len(row), through)
            for target in row.keys() & sources.keys():
                sources[target].discard(node)
                sources[target] |= leading_here
        return order

    def _shortened(self, number: Fraction) -> Fraction:
        """0 and 1 stay as they are, and nothing else becomes either."""
        top, bottom = number.numerator, number.denominator
        if not self._rounds or top.bit_length() <= 2 * _KEPT_BITS:
            return number
        shift = max(0, _KEPT_BITS + bottom.bit_length() - top.bit_length())
        return Fraction((top << shift) // bottom, 1 << shift)

    def _spend(self, operations: int, typical: Fraction) -> None:
        self._work += operations * (1 + (typical.numerator.bit_length() >> 8))
        if self._work > self._next_check:
            self._next_check = self._work + 500
            self.budget.spend("working out the odds in fractions")
            if self.effort is not None and self._work > self.effort:
                raise Unsolved


def _skip_loop(node: int, row: Row) -> None:
    again = row.pop(node, None)
    if again == 1:
        row[UNFINISHED] = _ONE
    elif again:
        for target in row:
            row[target] /= 1 - again


def _total(terms: Iterable[Fraction]) -> Fraction:
    return sum(terms, _ZERO)
