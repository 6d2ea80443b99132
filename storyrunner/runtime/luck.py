"""Seeded, exact luck. Which rolls a seed gives is promised: walkthroughs rely on it."""

from collections import deque
from collections.abc import Sequence
from fractions import Fraction

from storyrunner.findings.finding import Roll
from storyrunner.support.mixing import WORD, mix

_STRIDE = 0x9E3779B97F4A7C15


class WrongLuck(Exception):
    """Luck that was fixed does not fit what the story draws."""


class Luck:
    """SplitMix64. Its whole state is one number, so undo and saves can restore it."""

    def __init__(self, seed: int) -> None:
        self.state = seed & WORD
        self.fixed: deque[Roll] = deque()
        """Outcomes to give before drawing any. They leave the state as it is."""

    def _below(self, bound: int) -> int:
        """Exactly even: a draw past the last whole multiple of the bound is thrown away."""
        words = (bound.bit_length() + 63) // 64
        limit = (1 << 64 * words) // bound * bound
        while True:
            number = 0
            for _ in range(words):
                self.state = self.state + _STRIDE & WORD
                number = number << 64 | mix(self.state)
            if number < limit:
                return number % bound

    def comes_up(self, odds: Fraction) -> bool:
        if not self.fixed:
            return self._below(odds.denominator) < odds.numerator
        outcome = self.fixed.popleft()
        if not isinstance(outcome, bool):
            raise WrongLuck(f"The story tries a chance here, which is `yes` or `no`, but the luck is {outcome}.")
        return outcome

    def roll(self, count: int, sides: int) -> int:
        if self.fixed:
            return self._fixed_number(range(count, count * sides + 1), f"The story rolls {count}d{sides} here")
        return sum(self._below(sides) + 1 for _ in range(count))

    def pick(self, weights: dict[int, int]) -> int:
        """One of the keys, which count from 1. Only one key takes no luck."""
        if len(weights) == 1:
            return next(iter(weights))
        if self.fixed:
            return self._fixed_number(list(weights), f"The story draws one of {len(weights)} here")
        drawn = self._below(sum(weights.values()))
        for number, weight in weights.items():
            drawn -= weight
            if drawn < 0:
                return number
        raise AssertionError

    def check_spent(self) -> None:
        if self.fixed:
            raise WrongLuck("The story draws less luck here than is listed.")

    def _fixed_number(self, possible: Sequence[int], draw: str) -> int:
        outcome = self.fixed.popleft()
        if isinstance(outcome, bool) or outcome not in possible:
            shown = ("yes" if outcome else "no") if isinstance(outcome, bool) else outcome
            raise WrongLuck(f"{draw}, which cannot give `{shown}`.")
        return outcome
