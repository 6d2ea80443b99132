"""One reading of a story. `Game` is its public face; play, walkthroughs and witnesses use it directly."""

import os
from collections.abc import Iterable

from storyrunner.core.moves import offers
from storyrunner.core.program import CARRIED, HERE, Program
from storyrunner.core.situation import Situation
from storyrunner.core.steps import End, Offer, Step, Wait
from storyrunner.engine.luck import Luck, WrongLuck
from storyrunner.engine.machine import StoryMachine, Vetoed
from storyrunner.engine.menus import menus_of
from storyrunner.engine.runner import MAX_TEXT, Fault, Runner
from storyrunner.engine.saves import Saved, SaveError, SaveWriter, read_save
from storyrunner.engine.sharing import per_program
from storyrunner.engine.turn import Choice, Turn
from storyrunner.parser.dispatcher import Dispatcher, Parser
from storyrunner.parser.outcomes import Move, Reply, Request
from storyrunner.prose.describe import describe
from storyrunner.prose.menu import Entry, status
from storyrunner.prose.passages import Passage, render, say
from storyrunner.rules.finding import Finding, Roll, StoryError
from storyrunner.support.mixing import WORD, mix
from storyrunner.support.words import nfc, printable

_HEADINGS = ("heading", "chapter")
_BUSY = "The game is in the middle of a move. Send, undo or save after the callback has returned."
_save_writer = per_program(SaveWriter)


Checkpoint = tuple[Step, int, int, str | None, int]
"""A moment of the game: its step, luck, moves, chapter, and the length of the journal, which holds the rest."""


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
        self.given_seed = seed
        """With none, each restart has new luck."""
        self.situation = Situation(program)
        self._choose_seed()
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
        self._busy = False
        self._menus = menus_of(program)
        # What the latest line gave, beside `turn`.
        self.passages: list[Passage] = []
        self.menu: list[Entry] = []
        self.status: Passage | None = None
        self.taken: list[Offer] = []
        self.fault: Finding | None = None
        self.request: Request | None = None
        """One of the player's own commands. Save, load, hint and quit are for whoever runs the game to answer."""
        self.before_request: list[Passage] = []
        """What the commands before it on the line have shown."""
        self._start_turn()
        if saved is None:
            self._open(luck)
            self._end_turn(True)
        else:
            self.load(saved)

    def send(self, line: str, luck: Iterable[Roll] = ()) -> Turn:
        """Raises WrongLuck if `luck` does not fit what the line draws. After any exception the game is as it was."""
        if self._busy:
            raise RuntimeError(_BUSY)
        self._start_turn()
        before, asked = self._checkpoint(), self._asked
        self._busy = True
        try:
            if luck:
                self.luck.fixed.extend(luck)
            ok = self._obey(line, before)
            if luck:
                self._check_luck_is_spent()
        except BaseException:
            self.luck.fixed.clear()
            self._asked = asked
            self._fall_back(before)
            raise
        finally:
            self._busy = False
        if self.taken:
            self.history.append(before)
        return self._grant(self.request) if self.request and ok else self._end_turn(ok)

    def undo(self) -> Turn:
        if self._busy:
            raise RuntimeError(_BUSY)
        self._start_turn()
        return self._grant(Request("undo"))

    def reply(self, passages: list[Passage], ok: bool = True) -> Turn:
        """Make the latest turn an answer to its request, from whoever runs the game."""
        self.passages = [*self.before_request, *passages]
        return self._end_turn(ok)

    @property
    def is_stuck(self) -> bool:
        """The story waits, and there is no move."""
        situation, wait = self.situation, self.situation.step
        return isinstance(wait, Wait) and not any(map(situation.can, offers(self.program, wait, situation.in_sight())))

    @property
    def undoable(self) -> int:
        return len(self.history)

    def situation_before(self, undos: int) -> Situation:
        """A copy of the situation that this many undos would bring back."""
        past = Situation(self.program)
        past.step, *_, length = self.history[-undos]
        for slot, value in (*enumerate(self.situation.values), *reversed(self.runner.journal[length:])):
            past.write(slot, value)
        return past

    def line_for(self, offer: Offer) -> str:
        return self.dispatcher.line_for(offer, self.menu)

    def save(self) -> str:
        if self._busy:
            raise RuntimeError(_BUSY)
        writer = _save_writer(self.program)
        return writer.write(self.situation, self.runner.written, self.seed, self.luck.state, self.moves)

    def load(self, text: str) -> Turn:
        """Raises SaveError, with the game as it was."""
        saved = read_save(self.program, text)
        earlier = self.before_request
        self._start_turn()
        before, seed = self._checkpoint(), self.seed
        try:
            self._take_up(saved)
        except Fault as fault:
            self._set_seed(seed)
            self._fall_back(before)
            self.before_request = earlier
            raise SaveError(f"The story cannot go on from this save.\n{fault.finding}") from None
        self._forget_the_past()
        return self._end_turn(True)

    def _take_up(self, saved: Saved) -> None:
        for slot, value in enumerate(saved.values):
            self.runner.write(slot, value)
        self._set_seed(saved.seed)
        self.luck.state = saved.luck
        self._count_moves(saved.moves)
        scene = self.situation.scene
        self.machine.return_to(scene)
        self.passages += (say(notice, "notice") for notice in saved.notices)
        self.runner.chapter = None
        self.runner.describe_state()
        # After an edit, the state may no longer be one that waits.
        self.runner.run(scene.settle)

    def _open(self, luck: Iterable[Roll]) -> None:
        program = self.program
        self.luck.state = self.seed
        self.luck.fixed.extend(luck)
        self._count_moves(0)
        self.runner.chapter = None
        if program.title:
            self.passages.append(say(program.title, "title"))
        if program.author:
            self.passages.append(say(f"by {program.author}", "byline"))
        self.passages += render(program.intro, self.situation)
        self.machine.expect_start()
        try:
            self.runner.run(program.start, opening=True)
        except Fault as fault:
            raise StoryError([fault.finding]) from None
        self._check_luck_is_spent()
        self._forget_the_past()

    def _obey(self, line: str, before: Checkpoint) -> bool:
        if self._asked and not line.lstrip().startswith("/"):
            answer = nfc(printable(" ".join(line.split())))[:MAX_TEXT]
            if not answer:
                return self._refuse("Type your answer, or /undo to choose again.")
            offer, self._asked = self._asked, None
            return self._move(offer, before, answer)
        for outcome in self.dispatcher.understand(line, self.menu):
            if isinstance(outcome, Move):
                self._asked = None if outcome.offer.ask is None else outcome.offer
                if self._asked:
                    break
                if not self._move(outcome.offer, self._checkpoint() if self.taken else before):
                    return False
            elif isinstance(outcome, Reply):
                self.passages += outcome.passages
                if not outcome.ok:
                    return False
            else:
                self.request, self.before_request = outcome, self.passages[:]
                break
        return True

    def _move(self, offer: Offer, before: Checkpoint, answer: str = "") -> bool:
        shown = len(self.passages)
        self.moves += 1
        self.situation.variation += 1
        try:
            if offer.ask is not None:
                self.runner.write(offer.ask, answer)
            self.runner.run(offer.next)
        except (Fault, Vetoed) as stop:
            self._fall_back(before)
            del self.passages[shown:]
            return self._stopped(stop.finding if isinstance(stop, Fault) else None)
        self.runner.reached.add(offer)
        self.taken.append(offer)
        return True

    def _grant(self, request: Request) -> Turn:
        ok = False
        self._busy = True
        try:
            if request.name == "undo":
                ok = self._undo()
            elif request.name == "restart":
                ok = self._restart()
            elif request.name == "menu":
                self.lists_everything, ok = not self.lists_everything, True
            else:
                self._refuse(f"`{request.name}` works only in `storyrunner play`.")
        finally:
            self._busy = False
            self._end_turn(ok)
        return self.turn

    def _undo(self) -> bool:
        if self._asked:
            self._asked = None
        elif not self.history:
            return self._refuse("There is nothing to undo.")
        else:
            # The machine goes first, so that a callback that objects finds nothing undone.
            past = self.history[-1][0]
            assert isinstance(past, Wait)
            try:
                self.machine.return_to(past.scene)
            except BaseException as stop:
                self.machine.fall_back_to(self.situation.scene)
                if isinstance(stop, Vetoed):
                    return self._stopped(None)
                raise
            self._rewind(self.history.pop())
        self.dispatcher.forget()
        self.passages += describe(self.situation)
        return True

    def _restart(self) -> bool:
        before, seed, shown = self._checkpoint(), self.seed, len(self.passages)
        self._choose_seed()
        try:
            for slot in list(self.runner.written):
                self.runner.write(slot, self.program.slots[slot].start)
            self._open(())
        except BaseException as stop:
            self._set_seed(seed)
            self._fall_back(before)
            del self.passages[shown:]
            if isinstance(stop, StoryError | Vetoed):
                return self._stopped(stop.findings[0] if isinstance(stop, StoryError) else None)
            raise
        return True

    def _stopped(self, fault: Finding | None) -> bool:
        """By a fault, or else by a program's veto. This is the last passage of its turn."""
        self.fault = fault
        self.passages.append(say(str(fault or "You cannot go that way now."), "refusal", verbatim=True))
        return False

    def _refuse(self, reason: str) -> bool:
        self.passages.append(say(reason, "refusal"))
        return False

    def _check_luck_is_spent(self) -> None:
        if self.luck.fixed:
            raise WrongLuck("The story draws less luck here than is listed.")

    def _choose_seed(self) -> None:
        self._set_seed(int.from_bytes(os.urandom(4)) if self.given_seed is None else self.given_seed & WORD)

    def _set_seed(self, seed: int) -> None:
        self.seed, self._first_variation = seed, mix(seed)

    def _count_moves(self, moves: int) -> None:
        self.moves = moves
        self.situation.variation = self._first_variation + moves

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
        self.machine.fall_back_to(self.situation.scene)

    def _forget_the_past(self) -> None:
        self.history.clear()
        self.runner.journal.clear()
        self.dispatcher.forget()
        self._asked = None

    def _start_turn(self) -> None:
        self.passages = self.runner.passages = []
        self.taken, self.before_request = [], []
        self.fault = self.request = None

    def _end_turn(self, ok: bool) -> Turn:
        situation, program, asked = self.situation, self.program, self._asked
        if asked and asked.ask is not None:
            asking, self.menu, choices = program.slots[asked.ask].name, [], list[Choice]()
            if not self.passages:
                self.passages.append(say("Type your answer.", "notice"))
        else:
            asking, (self.menu, choices) = None, self._menus.now(situation, self.lists_everything)
        self.status = status(situation)
        step, variables = situation.step, program.variables
        self.turn = Turn(
            program.scenes[situation.values[HERE]].id,
            [passage.text for passage in self.passages if passage.runs and passage.kind not in _HEADINGS],
            ok,
            step.scene.ending if type(step) is End else None,
            choices,
            dict(zip(variables, map(situation.values.__getitem__, variables.values()), strict=True))
            if variables
            else {},
            [prop.id for prop in situation.contents(CARRIED)] if program.world.props else [],
            self.status.text if self.status else None,
            asking,
        )
        return self.turn
