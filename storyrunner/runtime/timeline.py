"""A game's present and its past: moving on, and going back."""

import os
from collections.abc import Callable, Iterable

from storyrunner.core.expression import Value
from storyrunner.core.program import HERE, Program
from storyrunner.core.situation import Situation
from storyrunner.core.steps import Offer, State
from storyrunner.findings.finding import Roll
from storyrunner.runtime.interpreter import Interpreter
from storyrunner.runtime.luck import Luck
from storyrunner.runtime.machine import StoryMachine
from storyrunner.runtime.saves import Saved
from storyrunner.support.mixing import WORD, mix

Checkpoint = tuple[int, int, int, int, int, int, str | None, int]
"""A moment of the game. It starts with the state's number, and ends with the length of the journal of values."""


class Timeline:
    """It knows nothing of lines or turns. Running the story may raise Fault, Vetoed or a callback's own exception."""

    def __init__(self, program: Program, seed: int | None, jump: Callable[[State], None]) -> None:
        self.program = program
        self.given_seed = seed
        """With none, each restart has new luck."""
        self.seed = self.moves = 0
        self.history: list[Checkpoint] = []
        """The game before each line that can be undone, and before each load and restart."""
        self.undoable = 0
        """How many lines can be undone without going back to another game."""
        self.situation = Situation(program)
        self.luck = Luck(0)
        self.machine = StoryMachine(self.situation, jump)
        self.interpreter = Interpreter(self.situation, self.luck, self.machine)

    def situation_before(self, undos: int) -> Situation:
        """A copy of the situation that this many undos would bring back."""
        past, checkpoint = Situation(self.program), self.history[-undos]
        changes = reversed(self.interpreter.journal[checkpoint[-1] :])
        for slot, value in (*enumerate(self.situation.values), *changes, (HERE, checkpoint[0])):
            past.write(slot, value)
        return past

    def _begin(self, luck: Iterable[Roll] = ()) -> None:
        for slot in list(self.interpreter.written):
            self.interpreter.write(slot, self.program.slots[slot].start)
        seed = int.from_bytes(os.urandom(4)) if self.given_seed is None else self.given_seed & WORD
        self._set_clock(seed, seed, 0)
        self.luck.fixed.extend(luck)
        self.interpreter.run(self.program.start, opening=True)
        self.luck.check_spent()

    def _take_up(self, saved: Saved) -> None:
        for slot, value in saved.values.items():
            self.interpreter.write(slot, value)
        self._set_clock(saved.seed, saved.luck, saved.moves)
        self.machine.return_to(saved.state)
        self.interpreter.run_restored(saved.mends)

    def _set_clock(self, seed: int, luck: int, moves: int) -> None:
        self.seed, self.luck.state, self.moves = seed, luck, moves
        self.situation.seed, self.situation.variation = seed, mix(seed) + moves

    def _advance(self, offer: Offer, answer: Value) -> None:
        """After an exception, the caller must fall back to a checkpoint."""
        self.moves += 1
        self.situation.variation += 1
        if offer.ask is not None:
            self.interpreter.write(offer.ask, answer)
        self.interpreter.run(offer.next)
        self.interpreter.reached.add(offer)

    def _step_back(self) -> bool:
        """Whether that led back to another game. The machine goes first, so that an exception undoes nothing."""
        present, leaves = self.situation.state, not self.undoable
        try:
            self.machine.return_to(self.program.states[self.history[-1][0]])
        except BaseException:
            self.machine.fall_back_to(present)
            raise
        self._fall_back(self.history.pop())
        return leaves

    def _leave_for(self, other_game: Callable[[], None]) -> None:
        """Another game takes this one's place, until that is undone. After an exception the game is as it was."""
        before = self._checkpoint()
        try:
            other_game()
        except BaseException:
            self._fall_back(before)
            raise
        self.history.append(before)
        self.undoable = 0

    def _checkpoint(self) -> Checkpoint:
        now, interpreter = self.situation, self.interpreter
        chapter, length = interpreter.chapter, len(interpreter.journal)
        return now.values[HERE], self.seed, self.luck.state, self.moves, self.undoable, now.variation, chapter, length

    def _fall_back(self, checkpoint: Checkpoint) -> None:
        now, journal = self.situation, self.interpreter.journal
        state, self.seed, self.luck.state, self.moves, self.undoable, now.variation, chapter, length = checkpoint
        self.interpreter.chapter, now.seed = chapter, self.seed
        while len(journal) > length:
            now.write(*journal.pop())
        self.machine.fall_back_to(self.program.states[state])
