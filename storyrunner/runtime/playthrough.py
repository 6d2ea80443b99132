"""Lines in, turns out. `Game` is the public face of this; play, walkthroughs and witnesses use it directly."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from storyrunner.core.expression import TRUE, Value
from storyrunner.core.program import CARRIED, Program
from storyrunner.core.steps import Enter, Offer, State
from storyrunner.findings.finding import Finding, Roll, StoryError
from storyrunner.parser.dispatcher import Dispatcher, Parser
from storyrunner.parser.help import choice_in_hand, is_stuck
from storyrunner.parser.outcomes import Move, Reply, Request
from storyrunner.rendering.describe import describe
from storyrunner.rendering.menu import Entry, menu, status
from storyrunner.rendering.paragraphs import Paragraph, say
from storyrunner.runtime.answers import prompt, read_answer
from storyrunner.runtime.interpreter import Fault
from storyrunner.runtime.machine import Vetoed
from storyrunner.runtime.menu_cache import MenuCache
from storyrunner.runtime.saves import SaveError, SaveWriter, read_save
from storyrunner.runtime.timeline import Checkpoint, Timeline
from storyrunner.runtime.turn import Choice, Turn

_HEADINGS = ("heading", "chapter")
_BUSY = "The game is in the middle of a move. Send, undo or save after the callback has returned."


class Playthrough(Timeline):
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
        super().__init__(program, seed, self.send_part)
        self.lists_everything = False
        """The `menu` command has asked for an adventure's moves to be listed."""
        self.reports_values = True
        """Whether turns have their `values`, which take as long to gather as the story has variables."""
        self.before_restart: Callable[[], None] = lambda: None
        """The last chance to save the game."""
        self.after_part: Callable[[str, Sequence[Roll]], None] | None = None
        """Is told of each part of a line once it has been played, with its fixed luck."""
        self.has_earlier_moves = False
        """Whoever runs the game can undo further back than its history goes."""
        self.dispatcher = Dispatcher(self.situation, parser, lambda: menu(self.situation, self.lists_everything))
        self.asked: Offer | None = None
        """The option that is waiting for its answer."""
        self._busy = False
        self._menus = MenuCache()
        # What the latest line gave, beside `turn`.
        self.paragraphs: list[Paragraph] = []
        self.menu: list[Entry] = []
        self.status: Paragraph | None = None
        self.taken: list[Offer] = []
        self.fault: Finding | None = None
        self.request: Request | None = None
        """One of the player's own commands. Save, load, hint and quit are for whoever runs the game to answer."""
        self.before_request: list[Paragraph] = []
        """What the commands before it on the line have shown."""
        self.came_back = False
        """It was an undo that took back a load or a restart."""
        self._start_turn()
        if saved is not None:
            self.luck.fixed.extend(luck)
            self.load(saved)
            self.luck.check_spent()
            self.history.clear()
            return
        try:
            self._begin(luck)
        except Fault as fault:
            raise StoryError([fault.finding]) from None
        self._end_turn(True)

    def bind(self) -> None:
        """Hold the player to the story's `allow`."""
        allowed = {"undo": self.program.allows_undo, "hint": self.program.allows_hint}
        self.situation.barred = frozenset(command for command in allowed if not allowed[command])

    def send(self, line: str, luck: Sequence[Roll] = ()) -> Turn:
        """Raises WrongLuck if `luck` does not fit what the line draws. After any exception the game is as it was,
        or as the last undo or restart on the line left it."""
        self.send_part(line, luck)
        if self.request and self.rest_of_line:
            shown = []
            while rest := self.rest_of_line:
                shown += self.paragraphs
                self.send_part(rest)
            self.preface(shown)
        return self.turn

    def send_part(self, line: str | State, luck: Sequence[Roll] = ()) -> None:
        """Play a line as far as the first of the player's own commands. A program's own trigger sends a state."""
        if self._busy:
            raise RuntimeError(_BUSY)
        self._start_turn()
        before, asked = self._checkpoint(), self.asked
        self._busy = True
        try:
            if luck:
                self.luck.fixed.extend(luck)
            ok = self._obey(line, before) if isinstance(line, str) else self._jump(line, before)
            if luck:
                self.luck.check_spent()
        except BaseException:
            self.luck.fixed.clear()
            self.asked = asked
            self._fall_back(before)
            raise
        finally:
            self._busy = False
        if self.taken:
            self.history.append(before)
            self.undoable += "undo" not in self.situation.barred
        if self.request and ok:
            self._grant(self.request)
        else:
            self._end_turn(ok)
        if self.after_part and isinstance(line, str):
            self.after_part(line, luck)

    @property
    def rest_of_line(self) -> str:
        """What is still to be played after the request, if that has been granted."""
        rest = self.request.then if self.request and self.turn.ok else ""
        # It was typed as a command, so it must not be taken for the answer to a question.
        return f"/{rest.removeprefix('/')}" if rest and self.asked else rest

    def preface(self, shown: list[Paragraph]) -> None:
        """Put what the earlier parts of the line have shown in front of the latest turn."""
        self.paragraphs = [*shown, *self.paragraphs]
        self._end_turn(self.turn.ok)

    def undo(self) -> Turn:
        if self._busy:
            raise RuntimeError(_BUSY)
        self._start_turn()
        return self._grant(Request("undo"))

    def reply(self, paragraphs: list[Paragraph], ok: bool = True) -> Turn:
        """Make the latest turn an answer to its request, from whoever runs the game."""
        self.paragraphs = [*self.before_request, *paragraphs]
        return self._end_turn(ok)

    @property
    def is_stuck(self) -> bool:
        return is_stuck(self.situation)

    def line_for(self, offer: Offer) -> str:
        return self.dispatcher.line_for(offer, self.menu)

    def save(self) -> str:
        if self._busy:
            raise RuntimeError(_BUSY)
        return self._save_writer.write(self.situation, self.interpreter.written, self.seed, self.luck.state, self.moves)

    @cached_property
    def _save_writer(self) -> SaveWriter:
        return SaveWriter(self.program)

    def load(self, text: str) -> Turn:
        """Raises SaveError, with the game as it was."""
        saved = read_save(self.program, text)
        earlier, request = self.before_request, self.request
        self._start_turn()
        self.request = request
        self.paragraphs += (say(notice, "notice") for notice in saved.notices)
        try:
            self._leave_for(lambda: self._take_up(saved))
        except Fault as fault:
            self.before_request = earlier
            raise SaveError(self.situation.catalogue.message("save.faults", fault=str(fault.finding))) from None
        self._forget_the_conversation()
        if self.is_stuck:
            self.paragraphs.append(say(self.situation.catalogue.message("save.no_move"), "notice"))
        return self._end_turn(True)

    def _obey(self, line: str, before: Checkpoint) -> bool:
        if line.startswith("／"):
            # As a Japanese keyboard types it.
            line = f"/{line[1:]}"
        if (offer := self.asked) and offer.ask is not None and not line.lstrip().startswith("/"):
            slot = self.program.slots[offer.ask]
            if (answer := read_answer(self.situation.catalogue, line, slot)) is not None:
                self.asked = None
                return self._move(offer, before, answer)
            # Words are no number, so here the player's own need no slash.
            if not self.dispatcher.is_own(line):
                return self._refuse(prompt(self.situation.catalogue, slot, again=True))
            line = f"/{line.strip()}"
        self.dispatcher.is_asking = offer is not None
        for outcome in self.dispatcher.understand(line, self.menu):
            if isinstance(outcome, Move):
                self.asked = None if outcome.offer.ask is None else outcome.offer
                if self.asked:
                    break
                if not self._move(outcome.offer, self._checkpoint() if self.taken else before):
                    return False
            elif isinstance(outcome, Reply):
                self.paragraphs += outcome.paragraphs
                if not outcome.ok:
                    return False
            else:
                self.request, self.before_request = outcome, self.paragraphs[:]
                break
        return True

    def _jump(self, state: State, before: Checkpoint) -> bool:
        if ok := self._move(Offer(TRUE, Enter(state, state.opening), ()), before):
            self._forget_the_conversation()
        return ok

    def _move(self, offer: Offer, before: Checkpoint, answer: Value = "") -> bool:
        shown = len(self.paragraphs)
        try:
            self._advance(offer, answer)
        except (Fault, Vetoed) as stop:
            self._fall_back(before)
            self._stopped(stop, shown)
            return False
        self.taken.append(offer)
        return True

    def _grant(self, request: Request) -> Turn:
        if request.name == "restart":
            self.before_restart()
        ok, shown, self._busy = False, len(self.paragraphs), True
        try:
            ok = self._carry_out(request.name)
        except (Fault, Vetoed) as stop:
            self._stopped(stop, shown)
        except BaseException:
            del self.paragraphs[shown:]
            raise
        finally:
            self._busy = False
            self._end_turn(ok)
        return self.turn

    def _carry_out(self, command: str) -> bool:
        if command == "undo":
            if not self.asked:
                if command in self.situation.barred:
                    return self._refuse(self.situation.catalogue.message("game.no_undo"))
                if not self.history:
                    return self._refuse(self.situation.catalogue.message("game.nothing_to_undo"))
                self.came_back = self._step_back()
            self._forget_the_conversation()
            self.paragraphs += describe(self.situation) + choice_in_hand(self.situation)
        elif command == "restart":
            self._leave_for(self._begin)
            self._forget_the_conversation()
        elif command == "menu":
            self.lists_everything = not self.lists_everything
        elif command in self.situation.barred:
            return self._refuse(self.situation.catalogue.message("game.no_hints"))
        elif command not in ("look", "help"):
            return self._refuse(self.situation.catalogue.message("game.only_in_play", command=command))
        return True

    def _stopped(self, stop: Fault | Vetoed, shown: int) -> None:
        """Keep only the paragraphs that were `shown` before, and end the turn with the reason."""
        self.fault = stop.finding if isinstance(stop, Fault) else None
        self.paragraphs[shown:] = [
            say(str(self.fault or self.situation.catalogue.message("game.vetoed")), "refusal", verbatim=True)
        ]

    def _refuse(self, reason: str) -> bool:
        self.paragraphs.append(say(reason, "refusal"))
        return False

    def _forget_the_conversation(self) -> None:
        self.dispatcher.forget()
        self.asked = None

    def _start_turn(self) -> None:
        self.paragraphs = self.interpreter.paragraphs = []
        self.taken, self.before_request = [], []
        self.fault = self.request = None
        self.came_back = False

    def _end_turn(self, ok: bool) -> Turn:
        situation, program, asked = self.situation, self.program, self.asked
        state, variables = situation.state, program.variables
        if asked and asked.ask is not None:
            slot = program.slots[asked.ask]
            asking, self.menu, choices = slot.name, [], list[Choice]()
            question = say(prompt(self.situation.catalogue, slot), "notice")
            if not self.paragraphs or (ok and slot.kind == "number" and question not in self.paragraphs):
                self.paragraphs.append(question)
        else:
            asking, (self.menu, choices) = None, self._menus.now(situation, self.lists_everything)
        self.status = status(situation)
        self.turn = Turn(
            state.id,
            [paragraph.text for paragraph in self.paragraphs if paragraph.runs and paragraph.kind not in _HEADINGS],
            ok,
            state.ending,
            choices,
            dict(zip(variables, map(situation.values.__getitem__, variables.values()), strict=True))
            if variables and self.reports_values
            else {},
            [thing.id for thing in situation.contents(CARRIED)] if program.world.things else [],
            self.status.text if self.status else None,
            asking,
        )
        return self.turn
