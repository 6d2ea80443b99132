"""How a story's odds are found within a budget: exactly if possible, and otherwise by samples and bounds."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.cfg.graph import CFG, Kind
from storyrunner.analysis.cfg.reduce import cfg_for_odds
from storyrunner.analysis.explicit.stepper import Stepper
from storyrunner.analysis.odds.death_causes import Marked, marked_cfg
from storyrunner.analysis.odds.estimates import Estimate, Sample
from storyrunner.analysis.odds.listing import list_situations
from storyrunner.analysis.odds.numerics import make_room_for_numerics
from storyrunner.analysis.odds.outcomes import (
    ALMOST_ZERO,
    TOLERANCE,
    UNFINISHED,
    UNKNOWN,
    Bounds,
    Goal,
    Outcomes,
    Reading,
    Unsolved,
)
from storyrunner.analysis.odds.rational_solver import RationalSolver
from storyrunner.analysis.odds.solver import Solver
from storyrunner.analysis.odds.ways import chance_of_way
from storyrunner.analysis.odds.window import within_window
from storyrunner.analysis.odds.without_drops import without_tidying
from storyrunner.core.program import Program
from storyrunner.support.graphs import reachable

Progress = Callable[[str], None] | None

_RUNS = 1_000_000
_RUNS_FOR_TUNING = 120_000
_NEAR_ENOUGH = 0.02
_TRIES_AT_CERTAINTY = 2
_NEGLIGIBLE = 1e-30
_NO_REAL_DOUBT = 1e-12
_LEAST_SECONDS = 1.5
"""Sampling gets this long even if the budget is spent, so that there is always some answer."""
_LEAST_SECONDS_TO_READ = 20.0
_MOST_SECONDS_TO_TUNE = 10.0
"""For solving, and as much again for sampling if that fails."""
_MOST_SECONDS = 1e7


@dataclass
class Tuning:
    chances: dict[Hashable, Estimate]
    """By the labels of a marked CFG. One that is missing cannot be passed."""
    runs: int = 0
    """0 if they were solved."""


class Weighing:
    """Afterwards there is a `reading` or else a `sample`. Raises OutOfBudget if there can be neither."""

    def __init__(self, program: Program, seconds: float, fractions: bool = False, progress: Progress = None) -> None:
        self.program = program
        self._progress = progress
        self.budget = budget = self._lasting(min(seconds, _MOST_SECONDS))
        self.outcomes = outcomes = Outcomes(program)
        self.reading: Reading | None = None
        self.sample: Sample | None = None
        self.cfg = cfg_for_odds(program, self._at_least(_LEAST_SECONDS_TO_READ), lambda mark: False)
        self._readers_cfg = without_tidying(self.cfg)
        stops = outcomes.of_nodes(self.cfg)
        self._fits_window = not fractions
        self.linked = {stops[node] for node in reachable([0], self.cfg.after) if node in stops}
        """The outcomes that the links alone do not rule out."""
        goals = (*(frozenset([ending]) for ending in outcomes.endings), outcomes.wins)
        self.best = {goal: Bounds(0, int(not goal.isdisjoint(self.linked))) for goal in goals}
        if fractions:
            self._solve_in_fractions()
        else:
            with suppress(OutOfBudget, MemoryError):
                self._solve()
            if not self.reading:
                self._estimate()
            if self._open_goals():
                with suppress(OutOfBudget, Unsolved, MemoryError):
                    self._play_strategies(budget.share(0.9))
                # Where no strategy gets far, there is time for a longer search.
                self._prove(budget.share(0.7))
        self._seconds_left = budget.left

    @property
    def is_exact(self) -> bool:
        return self.reading is not None and not self._open_goals()

    def _open_goals(self) -> list[Goal]:
        return [goal for goal, bounds in self.best.items() if not bounds.is_tight]

    def _at_least(self, seconds: float) -> Budget:
        return self._lasting(max(seconds, self.budget.left))

    def _lasting(self, seconds: float) -> Budget:
        return Budget(seconds, progress=self._progress)

    def _learn(self, goal: Goal, bounds: Bounds, cfg: CFG) -> None:
        """A player who never tidies may do worse than the best."""
        self.best[goal] = self.best[goal].within(bounds if cfg is self.cfg else Bounds(bounds.low, 1))
        if goal < self.outcomes.wins:
            self._learn(self.outcomes.wins, Bounds(bounds.low, 1), cfg)

    def _solve(self) -> None:
        solver = self._read()
        assert self.reading
        for goal in self._open_goals():
            # The margin also keeps these bounds from passing for an answer.
            at_random = sum(self.reading.chances.get(ending, 0) for ending in goal)
            self._learn(goal, Bounds(max(0, at_random - 2 * TOLERANCE), 1), self.cfg)
        self._play(solver, self._readers_cfg, self.budget.share(0.9))
        if self._open_goals() and (self._readers_cfg is not self.cfg or solver.meets_unknown):
            del solver
            self._prove(self.budget.share(0.35))
            if self._open_goals() and self._readers_cfg is not self.cfg:
                solver = Solver(self._as_solved(self.cfg), self.outcomes, self.budget.share(0.5))
                self._play(solver, self.cfg, self.budget.share(0.8))

    def _read(self) -> Solver:
        """Numbers with no bounds are kept to a window, unless the random reader may really leave it."""
        reading_time = self.budget.share(0.7)
        solver = Solver(self._as_solved(self._readers_cfg), self.outcomes, self.budget.share(0.4))
        reading = solver.read(reading_time)
        beyond = reading.chances.pop(UNKNOWN, None)
        if beyond is not None:
            if beyond > _NEGLIGIBLE:
                self._fits_window = False
                del solver
                return self._read()
            reading.chances = dict.fromkeys(self.linked - {UNFINISHED}, ALMOST_ZERO) | reading.chances
        self.reading = reading
        return solver

    def _as_solved(self, cfg: CFG) -> CFG:
        return within_window(cfg) if self._fits_window else cfg

    def _play(self, solver: Solver, cfg: CFG, budget: Budget) -> None:
        for goal in self._open_goals():
            self._learn(goal, solver.best(goal, budget), cfg)

    def _solve_in_fractions(self) -> None:
        for cfg in dict.fromkeys((self._readers_cfg, self.cfg)):
            goals = [goal for goal, (low, high) in self.best.items() if low != high]
            if goals or not self.reading:
                solver = RationalSolver(list_situations(cfg, self.outcomes, self.budget), self.budget, rounds=False)
                self.reading = self.reading or solver.read()
                for goal in goals:
                    self._learn(goal, solver.bounds(goal), cfg)

    def _estimate(self) -> None:
        make_room_for_numerics()
        from storyrunner.analysis.odds.sampling import sample

        cfg, labels = self._marked
        time = self._lasting(max(self.budget.left * 0.3, _LEAST_SECONDS))
        self.sample = found = sample(cfg, self.outcomes, labels, time, _RUNS)
        for goal in self._open_goals():
            self._learn(goal, Bounds(found.chance_of(goal, _NO_REAL_DOUBT).low, 1), cfg)
        self._prove(self.budget.share(0.4))

    def _prove(self, budget: Budget) -> None:
        """Whether a goal is certain, or impossible, can often be proved however many situations there are."""
        from storyrunner.analysis.odds.qualitative import certainty, find_way

        cfg, stepper, unsettled = self.cfg, Stepper(self.cfg), 0
        for goal, time in self._in_turn(budget):
            ends = self.outcomes.nodes_of(cfg, goal)
            with suppress(OutOfBudget):
                way = find_way(cfg, ends, time.share(0.7))
                chance = chance_of_way(stepper, stepper.start(), ends, way.moves, time.share(0.1)) if way else 0
                self._learn(goal, Bounds(chance, int(way is not None)), cfg)
            # Diagrams that were too large for a few goals most likely are for all.
            if self.best[goal].low < 1 == self.best[goal].high and unsettled < _TRIES_AT_CERTAINTY:
                try:
                    self._learn(goal, Bounds(int(certainty(self._readers_cfg, ends, time)(stepper.start())), 1), cfg)
                except OutOfBudget:
                    unsettled += 1

    def _in_turn(self, budget: Budget) -> Iterator[tuple[Goal, Budget]]:
        """The open goals, the wins first, each with its share of the time."""
        wins = self.outcomes.wins
        goals = sorted(self._open_goals(), key=lambda goal: (goal != wins, not goal <= wins))
        for number, goal in enumerate(goals):
            if budget.left > 0 and not self.best[goal].is_tight:
                share = 1 / (len(goals) - number)
                yield goal, budget.share(max(share, 0.6 if goal == wins else 0.05))

    def _play_strategies(self, budget: Budget) -> None:
        make_room_for_numerics()
        from storyrunner.analysis.odds.strategies import Strategy

        # With dropping there is too much to learn, but only then does an upper bound hold.
        for cfg in dict.fromkeys((self.cfg, self._readers_cfg)):
            strategy = Strategy(cfg, self.outcomes, budget)
            for goal, time in self._in_turn(budget):
                with suppress(OutOfBudget, Unsolved):
                    self._learn(goal, strategy.aim(goal, time).bounds, cfg)
                    while cfg is self._readers_cfg and self.best[goal].width > _NEAR_ENOUGH and not strategy.is_stuck:
                        strategy.improve(time)
                        self._learn(goal, strategy.bounds, cfg)

    @cached_property
    def _marked(self) -> Marked:
        cfg, labels = marked_cfg(self.program, self._at_least(_LEAST_SECONDS_TO_READ))
        return Marked(without_tidying(cfg), labels)

    def tune(self) -> Tuning:
        """This costs about as much again as the odds, unless they were sampled."""
        make_room_for_numerics()
        from storyrunner.analysis.odds.hitting_chances import chances_of_passing
        from storyrunner.analysis.odds.sampling import sample

        found, marked = self.sample, self._marked
        if not found:
            seconds = min(max(self._seconds_left / 2, _LEAST_SECONDS), _MOST_SECONDS_TO_TUNE)
            with suppress(OutOfBudget, Unsolved, MemoryError):
                time = self._lasting(seconds)
                graph = Solver(narrow := self._as_solved(marked.cfg), self.outcomes, time, marks=True).graph
                chances = chances_of_passing(Marked(narrow, marked.labels), graph, time)
                return Tuning({label: Estimate(chance, chance, chance) for label, chance in chances.items()})
            found = sample(marked.cfg, self.outcomes, marked.labels, self._lasting(seconds), _RUNS_FOR_TUNING)
        cfg, labels = marked
        estimates = {labels[n]: found.chance_of_passing(labels[n]) for n in reachable([0], cfg.after) if n in labels}
        before_any_fork = reachable([0], lambda n: cfg.after(n) if cfg.nodes[n].kind in (Kind.MARK, Kind.SET) else ())
        return Tuning(
            estimates | {labels[n]: Estimate(1.0, 1.0, 1.0) for n in before_any_fork if n in labels}, found.runs
        )
