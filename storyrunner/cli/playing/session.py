"""A sitting: lines are read and turns shown until the player leaves."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from storyrunner.cli import console
from storyrunner.cli.playing.autosave import Autosave
from storyrunner.cli.playing.keyboard import Keyboard
from storyrunner.cli.playing.pages import BookPage, Page
from storyrunner.cli.playing.shelf import AUTOSAVES, QUICKSAVE, Shelf, is_path
from storyrunner.core.program import Program
from storyrunner.engine.playthrough import Playthrough
from storyrunner.engine.saves import SaveError
from storyrunner.parser.outcomes import Request
from storyrunner.prose.passages import say
from storyrunner.rules.finding import Roll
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
        self.play = play
        self.status = 0
        self.leaving = False
        self._next_write = 0.0
        self._adviser: tuple[Program, Adviser] | None = None

    def run(self) -> int:
        """Gives the exit status. The first turn has been shown."""
        try:
            while not self.leaving and (line := self.read()) is not None:
                # At a terminal, Enter alone is no mistake.
                if line.strip() or self.play.turn.asking or not (self.keyboard.is_live and self.page.prompt):
                    self.obey(line)
                    self.show()
        finally:
            self.write_files()
        return 2 if self.recorder and self.recorder.is_failing else self.status

    def read(self) -> str | None:
        return self.keyboard.read(self.page.ask())

    def show(self) -> None:
        self.write_files(hurried=self.keyboard.is_ahead and not self.leaving)
        if self.leaving:
            self.page.take_leave(self.play, kept=bool(self.autosave and self.autosave.is_current))
        else:
            self.page.show(self.play)

    def obey(self, line: str) -> None:
        play = self.play
        play.send(line)
        self.note(line)
        try:
            match play.request:
                case Request("save", name):
                    self._save(_unquoted(name) or QUICKSAVE)
                case Request("load", name):
                    self._load(_unquoted(name) or self._latest_save())
                case Request("hint"):
                    play.reply([say(sentence, "notice") for sentence in self._hint()])
                case Request("quit"):
                    play.reply([])
                    self.leaving = True
                case Request("undo") if play.turn.ok and isinstance(self.page, BookPage):
                    play.reply([say("Undone.", "notice"), *play.passages[len(play.before_request) :]])
        except SaveError as error:
            play.reply([say(str(error), "refusal")], ok=False)

    def note(self, line: str, luck: Sequence[Roll] = ()) -> None:
        """Keep up with a line that has been sent."""
        play = self.play
        if self.recorder:
            self.recorder.note(play, line, luck)
        request = play.request.name if play.request and play.turn.ok else None
        if self.autosave and request == "restart":
            self.write_files()
            self.autosave.set_aside()
        elif self.autosave and (play.taken or request == "undo"):
            self.autosave.note(play)

    def write_files(self, hurried: bool = False) -> None:
        """A script in a hurry does not wait for the disk after each move."""
        if hurried and time.monotonic() < self._next_write:
            return
        for keeper in (self.autosave, self.recorder):
            if keeper and (warning := keeper.write()):
                console.err(printable(f"warning: {warning}"))
        self._next_write = time.monotonic() + _SCRIPT_PAUSE

    def _save(self, name: str) -> None:
        if name.casefold() in AUTOSAVES:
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
        return next((name for name in names if name not in AUTOSAVES), names[0] if names else QUICKSAVE)

    def _load(self, name: str) -> None:
        play, earlier = self.play, self.play.before_request
        self.write_files()
        text = self.shelf.read(name)
        play.load(text)
        notices = [f"Loaded `{name}`.", self.recorder and self.recorder.jumped(play, text)]
        play.reply([*earlier, *(say(notice, "notice") for notice in notices if notice), *play.passages])
        self.loaded(name)

    def loaded(self, name: str) -> None:
        if self.autosave:
            self.autosave.take_over(name.casefold())

    def _hint(self) -> list[str]:
        if self.play.turn.asking:
            return ["Any answer will do."]
        from storyrunner.analysis.odds.hints import Adviser

        program = self.play.program
        with self.page.thinking():
            if self._adviser is None or self._adviser[0] is not program:
                self._adviser = program, Adviser(program)
            return self._adviser[1].advise(self.play)


def _unquoted(name: str) -> str:
    name = name.strip()
    return name[1:-1].strip() if len(name) > 1 and name[0] == name[-1] in "\"'" else name
