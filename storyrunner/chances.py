"""The odds of a story's endings, as programs see them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal

from storyrunner.analysis.budget import OutOfBudget
from storyrunner.analysis.odds.method import Tuning, Weighing
from storyrunner.analysis.odds.outcomes import UNFINISHED, Goal, Number, to_float
from storyrunner.core.steps import Site
from storyrunner.story import Story, program_of
from storyrunner.support.memory import collector_paused

Range = tuple[float, float]

_DOUBT = 0.01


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
    """When sampled: bounds."""


@dataclass(frozen=True)
class Ending(Chance):
    kind: str


@dataclass(frozen=True)
class Death:
    """An event, option or state, and the chance that it takes the random reader to `death`."""

    cause: str
    chance: float
    file: str
    line: int


@dataclass(frozen=True)
class Odds:
    method: Literal["exact", "sampled"]
    moves: Number | None
    """The random reader's mean number of moves. None if `unfinished` is not 0."""
    unfinished: Number
    win: Chance
    endings: dict[str, Ending]
    runs: int
    """How many readings were sampled. 0 if the random reader's figures are exact."""
    cut_off: int
    """How many of those were still going when the time ran out. They count as unfinished."""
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
        """How `states` and `deaths` were found. All three are worked out when one is first read.

        That raises ValueError if the story is too large for them.
        """
        return "sampled" if self._tuning.is_sampled else "solved"

    @cached_property
    def states(self) -> dict[str, float]:
        """The chance that the random reader ever enters each state."""
        return {scene.id: self._tuning.chances.get(scene, 0.0) for scene in self._weighing.program.scenes}

    @cached_property
    def deaths(self) -> list[Death]:
        """The deadliest first."""
        found = [
            Death(site.name, chance, site.place.source.name, site.place.line)
            for site, chance in self._tuning.chances.items()
            if isinstance(site, Site) and chance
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
    return _Report(weighing, fractions).odds()


class _Report:
    def __init__(self, weighing: Weighing, fractions: bool) -> None:
        self.weighing = weighing
        self.fractions = fractions
        self.is_exact = weighing.is_exact

    def odds(self) -> Odds:
        weighing, outcomes = self.weighing, self.weighing.outcomes
        endings = {
            scene.id: Ending(*self._figures(frozenset([node])), str(scene.ending))
            for node, scene in outcomes.endings.items()
        }
        unfinished, runs, cut_off = self._random(frozenset([UNFINISHED]))[0], 0, 0
        moves: Number | None = None
        if sample := weighing.sample:
            runs, cut_off = sample.runs, sample.cut_off
            unfinished = (sample.outcomes[UNFINISHED] + cut_off) / runs
            moves = None if unfinished else sample.moves / runs
        elif weighing.reading and weighing.reading.moves is not None:
            moves = Fraction(weighing.reading.moves) if self.fractions else _mean(weighing.reading.moves)
        win = Chance(*self._figures(outcomes.wins))
        return Odds("exact" if self.is_exact else "sampled", moves, unfinished, win, endings, runs, cut_off, weighing)

    def _figures(self, goal: Goal) -> tuple[Number, Number | None, Range | None, Range | None]:
        random, random_range = self._random(goal)
        low, high = bounds = self.weighing.best[goal]
        best = self._number(high, high > 0, low == 1) if bounds.is_tight else None
        if best is not None and self.weighing.reading:
            # Where nothing is better than chance, rounding must not make the best play look worse.
            best = max(best, random)
        if self.is_exact:
            return random, best, None, None
        return random, best, random_range, (float(low), float(high))

    def _random(self, goal: Goal) -> tuple[Number, Range]:
        if sample := self.weighing.sample:
            count = sum(sample.outcomes[outcome] for outcome in goal)
            low, high = sample.bounds(count, _DOUBT)
            ceiling = self.weighing.best[goal].high if goal in self.weighing.best else 1
            return count / sample.runs, (float(low), float(max(min(high, ceiling), count / sample.runs)))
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
