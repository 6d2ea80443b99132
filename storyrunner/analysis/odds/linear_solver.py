"""Solving the equations of a chain of chances, with a checked bound on the error.

Importing this is slow, so it is kept for stories on which sweeping gets nowhere.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csgraph, csr_array, linalg

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.odds.graph import ROUNDING, Links
from storyrunner.analysis.odds.outcomes import Unsolved
from storyrunner.analysis.odds.packing import Array

Solve = Callable[[Array, bool], Array]
"""From gains to totals; or, transposed, from starts to visits."""

_DOING = "solving the story's loops"
_BYTES_A_LINK = 150
_SMALL_LOOP = 200
_OPERATIONS_A_SECOND = 1e9
_REFINEMENTS = 8


def next_towards(goals: Array, sources: Array, targets: Array) -> Array:
    """For each node, the next on a shortest way to one where `goals` is true. Negative if there is no way."""
    size, seeds = len(goals), goals.nonzero()[0]
    ends = np.concatenate((targets, np.full(len(seeds), size))), np.concatenate((sources, seeds))
    backwards = _matrix(np.ones(len(ends[0])), *ends, size + 1)
    following: Array = csgraph.breadth_first_order(backwards, size)[1][:size]
    return following


def costs_to(goals: list[int], size: int, sources: Array, targets: Array, costs: Array) -> Array:
    """For each node, the cost of its cheapest way to a goal. Of links with the same ends, the cheapest counts."""
    order = np.lexsort((costs, targets.astype(np.int64) * size + sources))
    sources, targets, costs = sources[order], targets[order], costs[order]
    first = (np.diff(sources, prepend=-1) != 0) | (np.diff(targets, prepend=-1) != 0)
    backwards = _matrix(costs[first], targets[first], sources[first], size)
    cheapest: Array = csgraph.dijkstra(backwards, indices=goals, min_only=True)
    return cheapest


def closed_loops(size: int, sources: Array, targets: Array) -> Array:
    """For each node, whether it is in a loop with no way out, or has no links at all."""
    count, loops = csgraph.connected_components(
        _matrix(np.ones(len(sources)), sources, targets, size), connection="strong"
    )
    is_closed = np.ones(count, bool)
    is_closed[loops[sources][loops[sources] != loops[targets]]] = False
    closed: Array = is_closed[loops]
    return closed


class Chain:
    """The nodes that have links. From each of them there must be a way to a node that has none."""

    def __init__(self, links: Links, size: int, budget: Budget) -> None:
        if len(links.sources) * _BYTES_A_LINK > budget.bytes:
            raise OutOfBudget
        self._budget = budget
        onward = links.sources != links.targets
        self._sources, self._targets, self._chances = (array[onward] for array in links)
        degrees = np.bincount(links.sources, minlength=size)
        self.nodes = degrees.nonzero()[0]
        self._size = size
        self._rounding = (2 * degrees[self.nodes] + 6) * ROUNDING
        numbers = np.full(size, -1)
        numbers[self.nodes] = diagonal = np.arange(len(self.nodes))
        self._rows, columns = numbers[self._sources], numbers[self._targets]
        inside = columns >= 0
        # The diagonal is the chance of moving on. Taking that of staying from 1 would lose a small one's digits.
        entries = np.concatenate((self._by_row(self._chances), -self._chances[inside]))
        ends = np.concatenate((diagonal, self._rows[inside])), np.concatenate((diagonal, columns[inside]))
        self._solve = _solver(_matrix(entries, *ends, len(self.nodes)), budget)

    def totals(self, values: Array, gains: Array | float = 0.0) -> Array:
        """Fill in each node's value: its gain plus the mean value one step on. Gives a bound on each one's error.

        What the equations still miss, and what rounding may hide, is itself a gain. Its total is the error.
        """
        values[self.nodes] = 0
        values[self.nodes] = self._solve(gains + self._drift(values)[0], False)
        drift, blur = self._drift(values)
        missing, blur = gains + drift, blur + self._rounding * gains
        # The correction is kept apart, which doubles the digits.
        correction, left = np.zeros(self._size), missing
        for _ in range(_REFINEMENTS):
            correction[self.nodes] += self._solve(left, False)
            drift, more_blur = self._drift(correction)
            left = missing + drift
            if np.abs(left).max() <= blur.max():
                break
        errors = self._total_at_most(np.abs(left) + blur + more_blur)
        values += correction
        errors[self.nodes] += 2 * ROUNDING * np.abs(values[self.nodes])
        return errors

    def _rough_totals(self, gains: Array) -> Array:
        totals = np.zeros(self._size)
        totals[self.nodes] = self._solve(gains, False)
        return totals

    def arrivals(self, starts: Array) -> Array:
        """For runs that start with these chances, the mean number of visits to each node. This is not checked."""
        visits = np.zeros(self._size)
        visits[self.nodes] = self._solve(starts[self.nodes], True)
        arrivals: Array = starts + np.bincount(self._targets, visits[self._sources] * self._chances, self._size)
        arrivals[self.nodes] = visits[self.nodes]
        return arrivals

    def stops_from(self, start: int) -> tuple[Array, float]:
        """The chance of stopping at each node that has no links, and a bound on the sum of their errors.

        Whatever chance is gained or lost on the way must stop somewhere, so the errors come to no more than that.
        """
        visits = np.zeros(self._size)
        missing: Array = np.zeros(self._size)
        missing[start] = 1
        for _ in range(3):
            self._budget.spend(_DOING)
            visits[self.nodes] += self._solve(missing[self.nodes], True)
            moving = visits[self._sources] * self._chances
            missing = np.bincount(self._targets, moving, self._size) - np.bincount(self._sources, moving, self._size)
            missing[start] += 1
        terms = np.bincount(self._targets, minlength=self._size)[self._targets]
        blur = (np.abs(moving) * (2 * self._rounding[self._rows] + terms * ROUNDING)).sum()
        return missing, float(np.abs(missing[self.nodes]).sum() + blur + 4 * ROUNDING)

    def _total_at_most(self, gains: Array) -> Array:
        """Whatever falls by at least the gain at each step, on average, and ends at 0, is above the total."""
        rough = np.abs(self._rough_totals(gains)).max()
        for margin in (1e-14, 1e-11, 1e-8):
            bound = 2 * self._rough_totals(gains + margin * rough)
            drift, blur = self._drift(bound)
            if np.all(-drift - blur >= gains):
                return bound
        raise Unsolved

    def _drift(self, values: Array) -> tuple[Array, Array]:
        """The mean change of these values in one step, and the most that rounding can have put that out."""
        self._budget.spend(_DOING)
        changes = self._chances * (values[self._targets] - values[self._sources])
        return self._by_row(changes), self._by_row(np.abs(changes)) * self._rounding

    def _by_row(self, terms: Array) -> Array:
        return np.bincount(self._rows, terms, len(self.nodes))


def _matrix(entries: Array, rows: Array, columns: Array, size: int) -> csr_array:
    return csr_array((entries, (rows.astype(np.int32), columns.astype(np.int32))), (size, size))


def _solver(matrix: csr_array, budget: Budget) -> Solve:
    budget.spend(_DOING)
    _, loops = csgraph.connected_components(matrix, connection="strong")
    entries, size = matrix.tocoo(), len(loops)
    rows, columns, ranks = entries.row, entries.col, np.arange(size)
    if np.bincount(loops).max() > _SMALL_LOOP:
        within = loops[rows] == loops[columns]
        looping = _matrix(entries.data[within], rows[within], columns[within], size)
        if not _can_factor(looping, loops, budget):
            return _iterating(matrix, budget)
        ranks = _factors(looping, "MMD_AT_PLUS_A").perm_c
    # Loops are numbered from the last, so in this order the factors gain few entries outside the loops.
    order = np.lexsort((ranks, loops))
    place = np.argsort(order)
    factors = _factors(_matrix(entries.data, place[rows], place[columns], size), "NATURAL")
    return lambda gains, transposed: _finite(factors.solve(gains[order], "T" if transposed else "N")[place])


def _factors(matrix: csr_array, ordering: str) -> Any:
    try:
        return linalg.splu(matrix.tocsc(), ordering, diag_pivot_thresh=0, options={"SymmetricMode": True})
    except (RuntimeError, MemoryError):
        raise Unsolved from None


def _can_factor(looping: csr_array, loops: Array, budget: Budget) -> bool:
    """Factoring cannot be interrupted, so its cost is guessed first, from how wide each loop is."""
    place = np.argsort(csgraph.reverse_cuthill_mckee(looping))
    entries, widths = looping.tocoo(), np.zeros(loops.max() + 1)
    np.maximum.at(widths, loops[entries.row], np.abs(place[entries.row] - place[entries.col]).astype(float))
    operations = (widths**3).sum() + 30 * widths[loops].sum()
    numbers = (widths**2).sum() + 20 * len(loops)
    return bool(operations < budget.left * _OPERATIONS_A_SECOND / 8 and 24 * numbers < budget.bytes)


def _iterating(matrix: csr_array, budget: Budget) -> Solve:
    def solve(gains: Array, transposed: bool) -> Array:
        scale, equations = np.abs(gains).max() or 1.0, matrix.T if transposed else matrix
        # The first is quicker, but may break down.
        for method in (linalg.bicgstab, linalg.lgmres):
            with np.errstate(all="ignore"):
                found, failure = method(equations, gains / scale, rtol=1e-9, callback=lambda _: budget.spend(_DOING))
            if not failure:
                break
        return _finite(found * scale)

    return solve


def _finite(values: Array) -> Array:
    if not np.all(np.abs(values) < 1e100):
        raise Unsolved
    return values
