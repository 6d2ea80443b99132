"""One reading of a story. `Game` is its public face; play, walkthroughs and witnesses use it directly."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from storyrunner.core.program import CARRIED, Program
from storyrunner.core.situation import Situation
from storyrunner.core.steps import End, Offer, Step
from storyrunner.engine.luck import Luck, WrongLuck
from storyrunner.engine.machine import StoryMachine, Vetoed
from storyrunner.engine.runner import MAX_TEXT, Fault, Runner
from storyrunner.engine.saves import Saved, SaveError, read_save, write_save
from storyrunner.engine.turn import Choice, Turn
from storyrunner.parser.dispatcher import Dispatcher, Parser
from storyrunner.parser.outcomes import Move, Reply, Request
from storyrunner.prose.describe import describe
from storyrunner.prose.menu import Entry, menu, status
from storyrunner.prose.passages import Passage, render, say
from storyrunner.rules.finding import Finding, Roll, StoryError
from storyrunner.support.mixing import WORD, mix
from storyrunner.support.words import nfc, printable

_HEADINGS = ("heading", "chapter")


class Checkpoint(NamedTuple):
    """A moment of the game. The journal holds what has changed since, so it costs the same in any story."""

    step: Step
    luck: int
    moves: int
    journal_length: int


class Playthrough:
    turn: Turn

    def __init__(
        self,
        program: Program,
        seed: int | None = None,
        parser: Parser | None = None,
        *,
        luck: Iterable[Roll] = (),
        saved: str | None = None,
    ) -> None:
        """Raises StoryError if the opening faults, WrongLuck if `luck` does not fit it, or SaveError."""
        self.program = program
        self.seeded = seed is not None
        self.seed = _fresh_seed() if seed is None else seed & WORD
        self.situation = Situation(program)
        self.luck = Luck(self.seed)
        self.moves = 0
        self.history: list[Checkpoint] = []
        """The game before each line that can be undone."""
        self.lists_everything = False
        """The `menu` command has asked for an adventure's moves to be listed."""
        self.dispatcher = Dispatcher(self.situation, parser)
        self.machine = StoryMachine(program)
        self.runner = Runner(self.situation, self.luck, self.machine.go)
        self._asked: Offer | None = None
        self._chapter: str | None = None
        # What the latest line gave, beside `turn`.
        self.passages: list[Passage] = []
        self.menu: list[Entry] = []
        self.status: Passage | None = None
        self.taken: list[Offer] = []
        self.fault: Finding | None = None
        self.request: Request | None = None
        """One of the player's own commands. Save, load, hint and quit are for whoever runs the game to answer."""
        self._start_turn()
        if saved is None:
            self._open(luck)
            self._end_turn(True)
        else:
            self.load(saved)

    def send(self, line: str, luck: Iterable[Roll] = ()) -> Turn:
        """Raises WrongLuck, with the game as it was, if `luck` does not fit what the line draws."""
        self._start_turn()
        before, asked = self._checkpoint(), self._asked
        self.luck.fixed.extend(luck)
        try:
            ok = self._obey(line)
            self._check_luck_is_spent()
        except BaseException:
            self.luck.fixed.clear()
            self._asked = asked
            self._rewind(before)
            raise
        if self.taken:
            self.history.append(before)
        if self.request and ok:
            ok = self._answer(self.request.name, asked is not None)
        return self._end_turn(ok)

    def undo(self) -> Turn:
        self._start_turn()
        asking, self._asked = self._asked is not None, None
        return self._end_turn(self._answer("undo", asking))

    def reply(self, passages: list[Passage], ok: bool = True) -> Turn:
        """Make the latest turn an answer from whoever runs the game."""
        self.passages = passages
        return self._end_turn(ok)

    def line_for(self, offer: Offer) -> str:
        return self.dispatcher.line_for(offer, self.menu)

    def save(self) -> str:
        return write_save(self.situation, self.seed, self.luck.state, self.moves)

    def load(self, text: str) -> Turn:
        """Raises SaveError, with the game as it was."""
        saved = read_save(self.program, text)
        self._start_turn()
        before, seed = self._checkpoint(), self.seed
        try:
            self._take_up(saved)
        except Fault as fault:
            self.seed = seed
            self._rewind(before)
            raise SaveError(f"The story cannot go on from this save.\n{fault.finding}") from None
        self._forget_the_past()
        return self._end_turn(True)

    def _take_up(self, saved: Saved) -> None:
        for slot, value in enumerate(saved.values):
            self.runner.write(slot, value)
        self.seed, self.luck.state = saved.seed, saved.luck
        self._count_moves(saved.moves)
        scene = self.situation.scene
        self.machine.return_to(scene)
        self.passages += [*(say(notice, "notice") for notice in saved.notices), *describe(self.situation)]
        self.runner.remember_light()
        # After an edit, the state may no longer be one that waits.
        self._run(scene.settle)

    def _open(self, luck: Iterable[Roll]) -> None:
        program = self.program
        self.luck.state = self.seed
        self.luck.fixed.extend(luck)
        self._count_moves(0)
        self._chapter = None
        if program.title:
            self.passages.append(say(program.title, "title"))
        if program.author:
            self.passages.append(say(f"by {program.author}", "byline"))
        self.passages += render(program.intro, self.situation)
        self.machine.expect_start()
        try:
            self._run(program.start)
        except Fault as fault:
            raise StoryError([fault.finding]) from None
        self._check_luck_is_spent()
        self._forget_the_past()

    def _obey(self, line: str) -> bool:
        if self._asked and not line.lstrip().startswith("/"):
            answer = nfc(printable(" ".join(line.split())))[:MAX_TEXT]
            if not answer:
                return self._refuse("Type your answer, or /undo to choose again.")
            offer, self._asked = self._asked, None
            return self._move(offer, answer)
        self._asked = None
        for outcome in self.dispatcher.understand(line, self.menu):
            if isinstance(outcome, Move):
                if outcome.offer.ask is not None:
                    self._asked = outcome.offer
                    break
                if not self._move(outcome.offer):
                    return False
            elif isinstance(outcome, Reply):
                self.passages += outcome.passages
                if not outcome.ok:
                    return False
            else:
                self.request = outcome
                break
        return True

    def _move(self, offer: Offer, answer: str = "") -> bool:
        before, shown = self._checkpoint(), len(self.passages)
        self._count_moves(self.moves + 1)
        try:
            if offer.ask is not None:
                self.runner.write(offer.ask, answer)
            self._run(offer.next)
        except (Fault, Vetoed) as stop:
            self._rewind(before)
            del self.passages[shown:]
            self.fault = stop.finding if isinstance(stop, Fault) else None
            self.passages.append(say(str(self.fault or "You cannot go that way now."), "refusal", verbatim=True))
            return False
        self.runner.reached.add(offer)
        self.taken.append(offer)
        return True

    def _answer(self, request: str, asking: bool) -> bool:
        if request == "undo":
            if not asking and not self.history:
                return self._refuse("There is nothing to undo.")
            if not asking:
                self._rewind(self.history.pop())
            self.dispatcher.forget()
            self.passages += describe(self.situation)
        elif request == "restart":
            return self._restart()
        elif request == "menu":
            self.lists_everything = not self.lists_everything
        else:
            return self._refuse(f"`{request}` works only in `storyrunner play`.")
        return True

    def _restart(self) -> bool:
        before, seed = self._checkpoint(), self.seed
        self.seed = seed if self.seeded else _fresh_seed()
        for number, slot in enumerate(self.program.slots):
            self.runner.write(number, slot.start)
        try:
            self._open(())
        except StoryError as error:
            self.seed = seed
            self._rewind(before)
            self.fault = error.findings[0]
            self.passages[:] = [say(str(error), "refusal", verbatim=True)]
        return self.fault is None

    def _run(self, step: Step) -> None:
        self._chapter = self.runner.run(step, self._chapter)

    def _refuse(self, reason: str) -> bool:
        self.passages.append(say(reason, "refusal"))
        return False

    def _check_luck_is_spent(self) -> None:
        if self.luck.fixed:
            raise WrongLuck("The story draws less luck here than is listed.")

    def _count_moves(self, moves: int) -> None:
        self.moves = moves
        self.situation.variation = mix(self.seed) + moves

    def _checkpoint(self) -> Checkpoint:
        return Checkpoint(self.situation.step, self.luck.state, self.moves, len(self.runner.journal))

    def _rewind(self, checkpoint: Checkpoint) -> None:
        situation, journal = self.situation, self.runner.journal
        while len(journal) > checkpoint.journal_length:
            situation.write(*journal.pop())
        situation.step, self.luck.state = checkpoint.step, checkpoint.luck
        self._count_moves(checkpoint.moves)
        self._chapter = situation.scene.chapter or self._chapter
        self.machine.return_to(situation.scene)

    def _forget_the_past(self) -> None:
        self.history.clear()
        self.runner.journal.clear()
        self.dispatcher.forget()
        self._asked = None

    def _start_turn(self) -> None:
        self.passages = self.runner.passages = []
        self.taken = []
        self.fault = self.request = None

    def _end_turn(self, ok: bool) -> Turn:
        situation, program, values = self.situation, self.program, self.situation.values
        asking = None if not self._asked or self._asked.ask is None else program.slots[self._asked.ask].name
        self.menu = [] if asking else menu(situation, self.lists_everything)
        self.status = status(situation)
        if asking and not self.passages:
            self.passages.append(say("Type your answer.", "notice"))
        self.turn = Turn(
            situation.scene.id,
            [passage.text for passage in self.passages if passage.runs and passage.kind not in _HEADINGS],
            ok,
            situation.scene.ending if isinstance(situation.step, End) else None,
            [Choice(text=label.text, locked=reason.text if reason else None) for _, label, reason in self.menu],
            {name: values[slot] for name, slot in program.variables.items()},
            [prop.id for prop in situation.contents(CARRIED)] if program.world.props else [],
            self.status.text if self.status else None,
            asking,
        )
        return self.turn


def _fresh_seed() -> int:
    return int.from_bytes(os.urandom(4))
