"""Reading lines and showing turns until the player leaves."""

import threading
import time

from storyrunner.cli import console
from storyrunner.cli.playing.display import Page
from storyrunner.cli.playing.keyboard import Keyboard
from storyrunner.session.session import Session
from storyrunner.support.words import printable

_SCRIPT_PAUSE = 0.25


class Loop:
    def __init__(self, page: Page, keyboard: Keyboard, session: Session) -> None:
        self.page, self.keyboard, self.session = page, keyboard, session
        page.catalogue = session.store.program.catalogue
        self.status = 0
        self.busy = threading.RLock()
        """Held by whatever is done while the next line is awaited."""
        self._written_at = self._pause = 0.0
        self._is_behind = False

    def run(self) -> int:
        """Gives the exit status. The first turn has been shown."""
        session, recorder = self.session, self.session.recorder
        try:
            while not session.leaving and (line := self.read()) is not None:
                # At a terminal, Enter alone is no mistake.
                if line.strip() or session.play.turn.asking or not (self.keyboard.is_live and self.page.prompt):
                    session.send(line)
                    self.show()
        finally:
            session.keep_the_game()
            self.write_files()
        if recorder and (remark := recorder.parting_remark()):
            console.err(printable(remark))
        return 2 if recorder and recorder.is_failing else self.status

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
        session = self.session
        if session.leaving:
            session.keep_the_game()
            self.page.take_leave(session.play, kept=bool(session.autosave and session.autosave.is_current))
            return
        # A script in a hurry does not wait for the disk after each move.
        self._is_behind = True
        if time.monotonic() >= self._written_at + max(self._pause, _SCRIPT_PAUSE * self.keyboard.is_ahead):
            self.write_files()
        self.page.show(session.play, found=session.count_ending())

    def write_files(self) -> None:
        with self.busy:
            self.session.write_files()
            self._pause = self.session.autosave.pause if self.session.autosave else 0
            self._written_at, self._is_behind = time.monotonic(), False
