"""A game's present and its past: moving on, and going back."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from storyrunner.core.program import Program
from storyrunner.core.situation import Situation
from storyrunner.core.steps import UNLINKED, End, Offer, Step, Wait
from storyrunner.findings.finding import Roll
from storyrunner.runtime.interpreter import Runner
from storyrunner.runtime.luck import Luck
from storyrunner.runtime.machine import StoryMachine
from storyrunner.runtime.saves import Saved
from storyrunner.support.mixing import WORD, mix

Checkpoint = tuple[Step, int, int, str | None, int]
"""A moment of the game: its step, luck, moves, chapter, and the length of the journal, which holds the rest."""


class Timeline:
    """It knows nothing of lines or turns. Running the story may raise Fault, Vetoed or a callback's own exception."""

    def __init__(self, program: Program, seed: int | None) -> None:
        self.program = program
        self.given_seed = seed
        """With none, each restart has new luck."""
        self.situation = Situation(program)
        self._choose_seed()
        self.luck = Luck(self.seed)
        self.moves = 0
        self.history: list[Checkpoint] = []
        """The game before each line that can be undone, and before each load and restart."""
        self._left: list[tuple[int, int]] = []
        """For each game that was left by a load or a restart, its place in the history and its seed."""
        self.machine = StoryMachine(program)
        self.runner = Runner(self.situation, self.luck, self.machine.go)

    @property
    def undoable(self) -> int:
        """How many lines can be undone without going back to another game."""
        return len(self.history) - (self._left[-1][0] + 1 if self._left else 0)

    def situation_before(self, undos: int) -> Situation:
        """A copy of the situation that this many undos would bring back."""
        past = Situation(self.program)
        past.step, *_, length = self.history[-undos]
        for slot, value in (*enumerate(self.situation.values), *reversed(self.runner.journal[length:])):
            past.write(slot, value)
        return past

    def _begin(self, luck: Iterable[Roll] = ()) -> None:
        self.luck.state = self.seed
        self.luck.fixed.extend(luck)
        self._count_moves(0)
        self.machine.expect_start()
        self.runner.run_opening()
        self.luck.check_spent()

    def _advance(self, offer: Offer, answer: str) -> None:
        """After an exception, the caller must fall back to a checkpoint."""
        self.moves += 1
        self.situation.variation += 1
        if offer.ask is not None:
            self.runner.write(offer.ask, answer)
        self.runner.run(offer.next)
        self.runner.reached.add(offer)

    def _step_back(self) -> None:
        """After an exception nothing is undone, which is why the machine goes first."""
        past = self.history[-1][0]
        assert isinstance(past, Wait | End)
        try:
            self.machine.return_to(past.state)
        except BaseException:
            self.machine.fall_back_to(self.situation.state)
            raise
        if not self.undoable:
            self._set_seed(self._left.pop()[1])
        self._rewind(self.history.pop())

    def _begin_again(self) -> None:
        with self._leaving():
            self._choose_seed()
            for slot in list(self.runner.written):
                self.runner.write(slot, self.program.slots[slot].start)
            self._begin()

    def _take_up(self, saved: Saved) -> None:
        with self._leaving():
            for slot, value in enumerate(saved.values):
                self.runner.write(slot, value)
            self._set_seed(saved.seed)
            self.luck.state = saved.luck
            self._count_moves(saved.moves)
            self.machine.return_to(self.situation.state)
            self.runner.run_restored()

    @contextmanager
    def _leaving(self) -> Iterator[None]:
        """Another game takes this one's place, until that is undone. After an exception the game is as it was."""
        before, seed = self._checkpoint(), self.seed
        try:
            yield
        except BaseException:
            self._set_seed(seed)
            self._fall_back(before)
            raise
        if before[0] is not UNLINKED:
            self._left.append((len(self.history), seed))
            self.history.append(before)

    def _checkpoint(self) -> Checkpoint:
        runner = self.runner
        return self.situation.step, self.luck.state, self.moves, runner.chapter, len(runner.journal)

    def _rewind(self, checkpoint: Checkpoint) -> None:
        situation, journal = self.situation, self.runner.journal
        situation.step, self.luck.state, moves, self.runner.chapter, length = checkpoint
        while len(journal) > length:
            situation.write(*journal.pop())
        self._count_moves(moves)

    def _fall_back(self, checkpoint: Checkpoint) -> None:
        self._rewind(checkpoint)
        self.machine.fall_back_to(self.situation.state)

    def _choose_seed(self) -> None:
        self._set_seed(int.from_bytes(os.urandom(4)) if self.given_seed is None else self.given_seed & WORD)

    def _set_seed(self, seed: int) -> None:
        self.seed, self._first_variation = seed, mix(seed)

    def _count_moves(self, moves: int) -> None:
        self.moves = moves
        self.situation.variation = self._first_variation + moves
