"""`--watch`: showing the story afresh whenever the writer saves it."""

import contextlib

from storyrunner.cli import console
from storyrunner.cli.playing.display import Page
from storyrunner.cli.playing.keyboard import Keyboard
from storyrunner.cli.playing.loop import Loop
from storyrunner.findings.finding import StoryError
from storyrunner.rendering.paragraphs import say
from storyrunner.runtime.saves import SaveError
from storyrunner.session.reloading import ReloadingSession
from storyrunner.session.watcher import Watcher
from storyrunner.support.problems import Problem, file_problem

_AS_BEFORE = "The game goes on with the story as it was."


class WatchingLoop(Loop):
    session: ReloadingSession

    def __init__(self, page: Page, keyboard: Keyboard, session: ReloadingSession, watcher: Watcher) -> None:
        super().__init__(page, keyboard, session)
        self._watcher = watcher

    def read(self) -> str | None:
        with self._watcher.watching(self._interrupt):
            line = super().read()
        if line is not None and self._watcher.has_changed():
            self._reload(with_menu=False)
        return line

    def _interrupt(self) -> None:
        with self.busy, contextlib.suppress(Problem):
            self.keyboard.clear_prompt()
            self._reload(with_menu=self.page.has_reader)
            self.keyboard.restore_prompt(self.page.ask())

    def _reload(self, with_menu: bool) -> None:
        try:
            if self.session.reload(self._watcher.reload()):
                self.page.show(self.session.play, with_menu)
        except StoryError as error:
            console.err()
            console.report_findings([finding for finding in error.findings if finding.severity == "error"])
            self.page.tell(say(_AS_BEFORE, "refusal"))
        except OSError as error:
            self.page.tell(say(f"{file_problem(error).message} {_AS_BEFORE}", "refusal"))
        except SaveError as error:
            advice = f"{_AS_BEFORE} Move on, undo or restart to reach the new one."
            self.page.tell(say(f"Your place cannot be kept. {error} {advice}", "refusal"))
