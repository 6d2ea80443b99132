"""Traffic in which each situation takes one way at a fork, by luck."""

from collections import defaultdict
from functools import cache

import numpy as np

from storyrunner.analysis.cfg.graph import CFG, Kind, Node
from storyrunner.analysis.odds.batch_stepping import BatchStepper
from storyrunner.analysis.odds.packing import Array, Packed, Values
from storyrunner.core.expression import Expr

_CELLS_AT_ONCE = 1 << 20


class Runs(BatchStepper):
    """A situation's tag is the number of its run."""

    def __init__(self, cfg: CFG, seed: int) -> None:
        super().__init__(cfg)
        self.luck = np.random.default_rng(seed)
        self._forks = cache(self._fork_at)

    def start(self, runs: int) -> None:
        self.send(0, self.packing.start(runs), np.arange(runs))

    def step(self, here: Node, packed: Packed, tags: Array) -> int:
        """Move on, as the random reader would. Gives the number of runs for which no way is open."""
        if not here.next:
            return len(tags)
        if here.kind in (Kind.WAIT, Kind.DRAW):
            fork = self._forks(here)
            step = _CELLS_AT_ONCE // len(fork.conditions) + 1
            pieces = [packed[:, first : first + step] for first in range(0, len(tags), step)]
            ways = [fork.draw(Values(self.packing, piece), self.luck.random(piece.shape[1:])) for piece in pieces]
            return self.scatter(here, packed, tags, np.concatenate(ways))
        if here.rolled is None:
            self.pass_through(here, packed, tags)
        else:
            rolls = self.shares(here).cumsum()[:-1].searchsorted(self.luck.random(len(tags)), side="right")
            self.packing.store(packed, here.rolled, rolls + here.origin.count)
            self.send(here.next[0], packed, tags)
        return 0

    def scatter(self, here: Node, packed: Packed, tags: Array, ways: Array) -> int:
        """Gives the number of runs whose way is one past the last."""
        order, counts = ways.argsort(kind="stable"), np.bincount(ways, minlength=len(here.next) + 1)
        ends = counts.cumsum()
        for way in counts[:-1].nonzero()[0].tolist():
            taking = order[ends[way] - counts[way] : ends[way]]
            self.send(here.next[way], packed.take(taking, axis=1), tags[taking])
        return int(counts[-1])

    def _fork_at(self, here: Node) -> "_Fork":
        return _Fork(here, np.ones(len(here.next)) if here.kind is Kind.WAIT else self.shares(here))


class _Fork:
    """Ways with the same condition are drawn as one, and then among themselves, so a wide fork costs little."""

    def __init__(self, here: Node, weights: Array) -> None:
        groups: dict[Expr, list[int]] = defaultdict(list)
        for way, condition in enumerate(here.conditions):
            groups[condition].append(way)
        self.conditions = list(groups)
        self._groups = [(np.array(ways), weights[ways].cumsum()) for ways in groups.values()]
        self._weights = np.array([rising[-1] for _, rising in self._groups])
        self._is_plain = np.array([len(ways) == 1 for ways in groups.values()] + [True])
        # Small numbers are sorted by counting.
        self._firsts = np.array(
            [*(ways[0] for ways in groups.values()), len(weights)], np.min_scalar_type(len(weights))
        )

    def draw(self, values: Values, luck: Array) -> Array:
        """A way for each situation, or one past the last if none is open."""
        is_open = np.array([values.holds(condition) for condition in self.conditions])
        rising = (is_open * self._weights[:, None]).cumsum(axis=0)
        drawn = luck * rising[-1]
        groups = np.add.reduce(rising <= drawn)
        ways: Array = self._firsts[groups]
        for group in ((np.bincount(groups, minlength=len(self._is_plain)) > 0) & ~self._is_plain).nonzero()[0]:
            (members, within), taking = self._groups[group], (groups == group).nonzero()[0]
            rest = drawn[taking] - (rising[group - 1, taking] if group else 0)
            ways[taking] = members[within[:-1].searchsorted(rest, side="right")]
        return ways
