"""What a sample of random readings shows, and how far that can be out."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field, fields
from functools import lru_cache
from math import inf, log, sqrt
from statistics import NormalDist
from typing import NamedTuple

from storyrunner.analysis.odds.outcomes import UNFINISHED

DOUBT = 0.01
"""The chance that a range misses the truth."""


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def range(self) -> tuple[float, float]:
        return self.low, self.high


@dataclass
class Sample:
    runs: int = 0
    moves: int = 0
    squared_moves: float = 0
    most_moves: int = 0
    outcomes: Counter[int] = field(default_factory=Counter)
    cut_off: int = 0
    """The runs that were still going when they were stopped. They have no outcome."""
    passed: Counter[Hashable] = field(default_factory=Counter)
    """For each label, the runs that passed a mark with it."""
    passed_before_cut: Counter[Hashable] = field(default_factory=Counter)
    """Those of them that were then cut off."""
    might_pass: Counter[Hashable] = field(default_factory=Counter)
    """The runs that were cut off, or left in a trap, with such a mark still ahead."""

    def __add__(self, other: "Sample") -> "Sample":
        total = Sample(*(getattr(self, each.name) + getattr(other, each.name) for each in fields(self)))
        total.most_moves = max(self.most_moves, other.most_moves)
        return total

    def chance_of(self, goal: frozenset[int], doubt: float = DOUBT) -> Estimate:
        count = sum(self.outcomes[outcome] for outcome in goal)
        # With no run over, there is nothing to share the others by.
        share = count / (self.runs - self.cut_off) if self.runs > self.cut_off else float(UNFINISHED in goal)
        return Estimate(share, *clopper_pearson(count, count + self.cut_off, self.runs, doubt))

    def chance_of_passing(self, label: Hashable) -> Estimate:
        count, unknown = self.passed[label], self.might_pass[label]
        share = (count - self.passed_before_cut[label]) / max(1, self.runs - self.cut_off)
        return Estimate((count + unknown * share) / self.runs, *clopper_pearson(count, count + unknown, self.runs))

    def mean_moves(self) -> Estimate | None:
        """None if some run never ends. Runs that were cut off leave only the lower end known.

        Lengths are skewed, so the normal range is widened for as many runs as a sample may miss, taking them to be
        empty at one end and as long as the longest seen at the other.
        """
        if self.outcomes[UNFINISHED]:
            return None
        mean, missed = self.moves / self.runs, log(2 / DOUBT) / self.runs
        variance = max(0, self.squared_moves / self.runs - mean**2) / max(1, self.runs - 1)
        spread = NormalDist().inv_cdf(1 - DOUBT / 2) * sqrt(variance)
        high = inf if self.cut_off else mean + spread + missed * max(1, self.most_moves)
        return Estimate(mean, max(0.0, mean - spread - missed * mean), high)


@lru_cache(maxsize=1024)
def clopper_pearson(least: int, most: int, runs: int, doubt: float = DOUBT) -> tuple[float, float]:
    """The range for a chance, if the number of runs in which it came true is between these two."""
    from scipy.special import betaincinv

    low = betaincinv(least, runs - least + 1, doubt / 2) if least else 0
    high = 1 - betaincinv(runs - most, most + 1, doubt / 2) if most < runs else 1
    return float(low), float(high)
