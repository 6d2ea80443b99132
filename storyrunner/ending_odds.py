"""The odds of a story's endings, as programs see them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal

from storyrunner.analysis.budget import OutOfBudget
from storyrunner.analysis.odds.estimates import Estimate
from storyrunner.analysis.odds.method import Tuning, Weighing
from storyrunner.analysis.odds.outcomes import UNFINISHED, Goal, Number, to_float
from storyrunner.core.steps import Site
from storyrunner.story import Story, model_of, program_of
from storyrunner.support.memory import collector_paused
from storyrunner.support.words import plural

Range = tuple[float, float]


class TooLarge(ValueError):
    """The story is too large for what was asked, within the budget."""


@dataclass(frozen=True)
class Chance:
    random: Number
    """For a reader who picks evenly among the open moves, but never drops, puts or closes."""
    best: Number | None
    """For a player who wants it and sees all values. None if only `best_range` is known."""
    random_range: Range | None
    """When sampled: a range with 99% confidence."""
    best_range: Range | None
    """When sampled: a range that holds whenever `random_range` does."""


@dataclass(frozen=True)
class Ending(Chance):
    kind: str
    rank: int = 0


@dataclass(frozen=True)
class Death:
    """An event, option or state, and the chance that it takes the random reader to `death`."""

    cause: str
    chance: float
    file: str
    line: int
    chance_range: Range | None = None
    """When sampled: a range with 99% confidence."""


@dataclass(frozen=True)
class Odds:
    method: Literal["exact", "sampled"]
    moves: Number | None
    """The random reader's mean number of moves. None if `unfinished` or `cut_off` is not 0."""
    unfinished: Number
    win: Chance
    endings: dict[str, Ending]
    runs: int
    """How many readings were sampled. 0 if the random reader's figures are exact."""
    cut_off: int
    """How many of those were still going when they were stopped. They widen the ranges."""
    unfinished_range: Range | None
    """When sampled: a range with 99% confidence."""
    moves_range: Range | None
    """When sampled, unless some reading never ends. It has no upper end, `inf`, if any was cut off."""
    unconverted: list[str]
    """The logic that an import left out. The figures are for the story as it stands, without it."""
    _weighing: Weighing = field(repr=False, compare=False)

    @cached_property
    def _tuning(self) -> Tuning:
        try:
            with collector_paused():
                return self._weighing.tune()
        except OutOfBudget:
            raise TooLarge(
                "The story is too large to find how often each state is reached within the budget."
            ) from None

    @property
    def tuning_method(self) -> Literal["solved", "sampled"]:
        """How `states` and `deaths` were found. All of these are worked out when one is first read.

        That raises ValueError if the story is too large for them.
        """
        return "sampled" if self._tuning.runs else "solved"

    @cached_property
    def states(self) -> dict[str, float]:
        """The chance that the random reader ever enters each state."""
        return {id: estimate.value for id, estimate in self._states.items()}

    @cached_property
    def state_ranges(self) -> dict[str, Range] | None:
        """When `states` is sampled: a range with 99% confidence for each."""
        return {id: estimate.range for id, estimate in self._states.items()} if self._tuning.runs else None

    @property
    def _states(self) -> dict[str, Estimate]:
        never = Estimate(0.0, 0.0, 0.0)
        return {state.id: self._tuning.chances.get(state, never) for state in self._weighing.program.states}

    @property
    def tuning_runs(self) -> int:
        """How many readings `states` and `deaths` come from. 0 if they were solved."""
        return self._tuning.runs

    @cached_property
    def deaths(self) -> list[Death]:
        """The deadliest first."""
        found = [
            Death(site.name, value, site.place.source.name, site.place.line, (low, high) if self.tuning_runs else None)
            for site, (value, low, high) in self._tuning.chances.items()
            if isinstance(site, Site) and value
        ]
        return sorted(found, key=lambda death: (-round(death.chance, 12), death.file, death.line))


def odds(
    story: Story, *, budget: float = 60.0, fractions: bool = False, progress: Callable[[str], None] | None = None
) -> Odds:
    """How likely each ending is: exact if that takes less than about `budget` seconds, and otherwise sampled.

    With `fractions` the figures are Fractions, and a story too large for that raises ValueError.
    `progress` is called often with a few words on what is being done.
    """
    if not budget > 0:
        raise ValueError("The budget is a number of seconds above 0.")
    try:
        with collector_paused():
            weighing = Weighing(program_of(story), budget, fractions, progress)
    except OutOfBudget:
        what = "give its odds as fractions" if fractions else "weigh"
        raise TooLarge(f"The story is too large to {what} within the budget.") from None
    return _Report(weighing, fractions).odds([entry.what for entry in model_of(story).unconverted])


def as_it_stands(odds: Odds) -> str:
    pieces = plural(len(odds.unconverted), "piece")
    return f"These figures are for the story as it stands, without {pieces} of logic that its import left out."


class _Report:
    def __init__(self, weighing: Weighing, fractions: bool) -> None:
        self.weighing = weighing
        self.fractions = fractions
        self.is_exact = weighing.is_exact

    def odds(self, unconverted: list[str]) -> Odds:
        weighing, outcomes = self.weighing, self.weighing.outcomes
        endings = {
            state.id: Ending(*self._figures(frozenset([node])), str(state.ending), state.rank)
            for node, state in outcomes.endings.items()
        }
        unfinished, unfinished_range = self._random(frozenset([UNFINISHED]))
        moves, moves_range = self._moves()
        return Odds(
            method="exact" if self.is_exact else "sampled",
            moves=moves,
            unfinished=unfinished,
            win=Chance(*self._figures(outcomes.wins)),
            endings=endings,
            runs=weighing.sample.runs if weighing.sample else 0,
            cut_off=weighing.sample.cut_off if weighing.sample else 0,
            unfinished_range=None if self.is_exact else unfinished_range,
            moves_range=None if self.is_exact else moves_range,
            unconverted=unconverted,
            _weighing=weighing,
        )

    def _moves(self) -> tuple[Number | None, Range | None]:
        reading, sample = self.weighing.reading, self.weighing.sample
        if sample and (mean := sample.mean_moves()):
            return None if sample.cut_off else mean.value, mean.range
        if reading and reading.moves is not None:
            moves = _mean(reading.moves)
            return Fraction(reading.moves) if self.fractions else moves, (moves, moves)
        return None, None

    def _figures(self, goal: Goal) -> tuple[Number, Number | None, Range | None, Range | None]:
        random, random_range = self._random(goal)
        low, high = bounds = self.weighing.best[goal]
        best = self._number(high, high > 0, low == 1) if bounds.is_tight else None
        if best is not None:
            # Where nothing is better than chance, rounding must not make the best play look worse.
            best = max(best, random)
        if self.is_exact:
            return random, best, None, None
        return random, best, random_range, (max(float(low), random_range[0]), max(float(high), random_range[1]))

    def _random(self, goal: Goal) -> tuple[Number, Range]:
        if sample := self.weighing.sample:
            # The random reader cannot beat the best play. A sample that says so was one of the rare misleading ones.
            ceiling = float(self.weighing.best[goal].high) if goal in self.weighing.best else 1.0
            value, low, high = sample.chance_of(goal)
            if low >= ceiling:
                low = max(0.0, ceiling - (high - low))
            return min(value, ceiling), (low, min(high, ceiling))
        assert self.weighing.reading
        chances = self.weighing.reading.chances
        possible = goal & chances.keys()
        chance = self._number(sum(chances[n] for n in possible), bool(possible), len(possible) == len(chances))
        return chance, (float(chance), float(chance))

    def _number(self, chance: Number, is_possible: bool, is_certain: bool) -> Number:
        if self.fractions:
            return Fraction(chance)
        return to_float(chance, is_certain) if is_possible else 0.0


def _mean(moves: Number) -> float:
    """A story can make a mean that no float can hold."""
    return float(min(moves, Fraction(10**308)))
