"""A sitting during which the writer edits the story."""

import contextlib

from storyrunner.cli import console
from storyrunner.cli.playing.display import BookPage
from storyrunner.cli.playing.reload_history import Editions
from storyrunner.cli.playing.session import Desk, Session, undone
from storyrunner.cli.playing.watcher import Watcher
from storyrunner.findings.finding import StoryError
from storyrunner.rendering.paragraphs import Paragraph, say
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.runtime.saves import SaveError

_AS_BEFORE = "The game goes on with the story as it was."


class WatchedSession(Session):
    def __init__(self, desk: Desk, play: Playthrough, watcher: Watcher) -> None:
        super().__init__(desk, play)
        self._watcher = watcher
        self._editions = Editions(play.program)

    def read(self) -> str | None:
        with self._watcher.watching(self._interrupt):
            line = super().read()
        if line is not None and self._watcher.has_changed():
            self._reload(with_menu=False)
        return line

    def obey_part(self, line: str) -> str:
        rest = super().obey_part(line)
        request, ok = self.play.request, self.play.turn.ok
        if request and request.name == "undo" and not ok and (earlier := self._editions.undo()):
            rest = request.then
            if self.autosave and earlier.came_back:
                self.autosave.come_back(earlier)
            self._switch(earlier, [])
            with contextlib.suppress(SaveError, StoryError):
                self._switch(self._editions.carry_over(earlier), [])
            self.play.reply([undone(earlier), *self.play.paragraphs])
        elif ok and not self.leaving:
            # The writer's place may have been missing from the newest edition until this move.
            with contextlib.suppress(SaveError, StoryError):
                self._catch_up(self.play.paragraphs if self.play.moves else [])
        return rest

    def _interrupt(self) -> None:
        with self.busy, contextlib.suppress(console.Problem):
            self.keyboard.clear_prompt()
            self._reload(with_menu=isinstance(self.page, BookPage))
            self.keyboard.restore_prompt(self.page.ask())

    def _reload(self, with_menu: bool) -> None:
        try:
            self._editions.newest = self._watcher.reload()
            if self._catch_up([]):
                self.page.show(self.play, with_menu)
        except StoryError as error:
            console.err()
            console.report_findings([finding for finding in error.findings if finding.severity == "error"])
            self.page.tell(say(_AS_BEFORE, "refusal"))
        except OSError as error:
            self.page.tell(say(f"{console.file_problem(error).message} {_AS_BEFORE}", "refusal"))
        except SaveError as error:
            advice = f"{_AS_BEFORE} Move on, undo or restart to reach the new one."
            self.page.tell(say(f"Your place cannot be kept. {error} {advice}", "refusal"))

    def _catch_up(self, shown: list[Paragraph]) -> bool:
        if self.play.program is self._editions.newest or self.play.turn.asking:
            return False
        self._switch(self._editions.carry_over(self.play), [*shown, say("The story has been reloaded.", "notice")])
        return True

    def _switch(self, play: Playthrough, lead: list[Paragraph]) -> None:
        self.take_on(play)
        if play.program is self._editions.newest:
            self.shelf.follow(play.program, is_same_story=bool(play.moves))
        warning = self.recorder and self.recorder.jumped(play)
        play.reply([*lead, *([say(warning, "refusal")] if warning else []), *play.paragraphs])
        if self.autosave and play.moves:
            self.autosave.note(play)
