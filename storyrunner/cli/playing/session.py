"""A sitting: lines are read and turns shown until the player leaves."""

from __future__ import annotations

import threading
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from storyrunner.cli import console
from storyrunner.cli.playing.autosave import Autosave, is_autosave
from storyrunner.cli.playing.display import BookPage, Page
from storyrunner.cli.playing.keyboard import Keyboard
from storyrunner.cli.playing.save_store import QUICKSAVE, Shelf, is_path
from storyrunner.core.program import Program
from storyrunner.findings.finding import Roll
from storyrunner.parser.outcomes import Request
from storyrunner.rendering.paragraphs import Paragraph, say
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.runtime.saves import SaveError
from storyrunner.support.words import code, printable

if TYPE_CHECKING:
    from storyrunner.analysis.odds.hints import Adviser
    from storyrunner.cli.playing.recorder import Recorder

_SCRIPT_PAUSE = 0.25


class Desk(NamedTuple):
    """All that a sitting needs but its game."""

    page: Page
    keyboard: Keyboard
    shelf: Shelf
    autosave: Autosave | None
    recorder: Recorder | None


class Session:
    def __init__(self, desk: Desk, play: Playthrough) -> None:
        self.page, self.keyboard, self.shelf, self.autosave, self.recorder = desk
        self.take_on(play)
        self.status = 0
        self.leaving = False
        self.busy = threading.RLock()
        """Held by whatever is done while the next line is awaited."""
        self._written_at = self._pause = 0.0
        self._is_behind = False
        self._adviser: tuple[Program, Adviser] | None = None

    def take_on(self, play: Playthrough) -> None:
        self.play = play
        play.before_restart, play.after_part = self._before_restart, self._note

    def run(self) -> int:
        """Gives the exit status. The first turn has been shown."""
        try:
            while not self.leaving and (line := self.read()) is not None:
                # At a terminal, Enter alone is no mistake.
                if line.strip() or self.play.turn.asking or not (self.keyboard.is_live and self.page.prompt):
                    self.obey(line)
                    self.show()
        finally:
            self.keep_the_game()
            self.write_files()
        if self.recorder and (remark := self.recorder.parting_remark()):
            console.err(printable(remark))
        return 2 if self.recorder and self.recorder.is_failing else self.status

    def read(self) -> str | None:
        if not self._is_behind or self.keyboard.is_ahead:
            return self.keyboard.read(self.page.ask())
        timer = threading.Timer(self._pause, self.write_files)
        timer.start()
        try:
            return self.keyboard.read(self.page.ask())
        finally:
            timer.cancel()
            timer.join()

    def show(self) -> None:
        if self.leaving:
            self.keep_the_game()
            self.page.take_leave(self.play, kept=bool(self.autosave and self.autosave.is_current))
            return
        # A script in a hurry does not wait for the disk after each move.
        self._is_behind = True
        if time.monotonic() >= self._written_at + max(self._pause, _SCRIPT_PAUSE * self.keyboard.is_ahead):
            self.write_files()
        self.page.show(self.play)

    def obey(self, line: str) -> None:
        shown: list[Paragraph] = []
        while line := self.obey_part(line):
            shown += self.play.paragraphs
        self.leaving &= self.play.turn.ok
        if shown:
            self.play.preface(shown)

    def obey_part(self, line: str) -> str:
        """Play as far as the first of the player's own commands, and give what is left of the line."""
        play = self.play
        play.reports_values = not isinstance(self.page, BookPage)
        play.send_part(line)
        try:
            match play.request:
                case Request("save", name):
                    self._save(_unquoted(name) or QUICKSAVE)
                case Request("load", name, join, then) if then and self.shelf.has(whole := name + join + then):
                    play.request = Request("load", whole.strip())
                    self._load(whole.strip())
                case Request("load", name):
                    self._load(_unquoted(name) or self._latest_save())
                case Request("hint"):
                    play.reply([say(sentence, "notice") for sentence in self._hint()])
                case Request("quit"):
                    play.reply([])
                    self.leaving = True
                case Request("undo") if play.turn.ok and isinstance(self.page, BookPage):
                    play.reply([undone(play), *play.paragraphs[len(play.before_request) :]])
        except SaveError as error:
            play.reply([say(str(error), "refusal")], ok=False)
        return play.rest_of_line

    def _note(self, line: str, luck: Sequence[Roll]) -> None:
        """Keep up with a line that has been sent."""
        play = self.play
        if self.recorder:
            self.recorder.note(play, line, luck)
        if not self.autosave:
            return
        request = play.request.name if play.request and play.turn.ok else None
        if request == "restart":
            self.autosave.leave()
        elif play.came_back:
            self.autosave.come_back(play)
        elif play.taken or request == "undo":
            self.autosave.note(play)

    def write_files(self) -> None:
        with self.busy:
            for keeper in (self.autosave, self.recorder):
                if keeper and (warning := keeper.write()):
                    console.err(printable(f"warning: {warning}"))
            self._pause = self.autosave.pause if self.autosave else 0
            self._written_at, self._is_behind = time.monotonic(), False

    def _before_restart(self) -> None:
        if self.autosave and self.play.taken:
            self.autosave.note(self.play)
        self.keep_the_game()

    def keep_the_game(self) -> None:
        """It is about to be left."""
        if self.autosave:
            self.autosave.make_sure(self.play)
            if warning := self.autosave.write():
                console.err(printable(f"warning: {warning}"))

    def _save(self, name: str) -> None:
        if is_autosave(name):
            raise SaveError(f"The name {code(name)} is kept for the automatic saves. Choose another.")
        text = self.play.save()
        self.shelf.write(name, text)
        if self.recorder:
            self.recorder.saved(text)
        if name == QUICKSAVE:
            notice = "Saved. Type load to come back here."
        else:
            notice = f"Saved to `{name}`." if is_path(name) else f"Saved as {code(name)}."
        self.play.reply([say(notice, "notice")])

    def _latest_save(self) -> str:
        """One that the player made, or else the game that was left."""
        names = [name for name in self.shelf.names() if not self.autosave or name != self.autosave.name]
        return next((name for name in names if not is_autosave(name)), names[0] if names else QUICKSAVE)

    def _load(self, name: str) -> None:
        play, earlier = self.play, self.play.before_request
        self.keep_the_game()
        text = self.shelf.read(name)
        play.load(text)
        notices = [f"Loaded `{name}`.", self.recorder and self.recorder.jumped(play, text)]
        play.reply([*earlier, *(say(notice, "notice") for notice in notices if notice), *play.paragraphs])
        if self.autosave:
            self.autosave.leave(name, text)

    def _hint(self) -> list[str]:
        if self.play.turn.asking:
            return ["Any answer will do."]
        from storyrunner.analysis.odds.hints import Adviser

        program = self.play.program
        with self.page.thinking():
            if self._adviser is None or self._adviser[0] is not program:
                self._adviser = program, Adviser(program)
            return self._adviser[1].advise(self.play)


def undone(play: Playthrough) -> Paragraph:
    return say("Undone. You are back in the game that you left." if play.came_back else "Undone.", "notice")


def _unquoted(name: str) -> str:
    name = name.strip()
    return name[1:-1].strip() if len(name) > 1 and name[0] == name[-1] in "\"'" else name
