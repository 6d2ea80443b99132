"""Keeping the writer's place, and the way back from it, while the story is edited."""

from contextlib import suppress

from storyrunner.core.program import Program
from storyrunner.findings.finding import StoryError
from storyrunner.rendering.paragraphs import Paragraph, say
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.runtime.saves import SaveError
from storyrunner.saves.store import SaveStore
from storyrunner.session.session import FrontEnd, Session, undone
from storyrunner.walkthrough.recorder import Recorder

_VERSIONS_KEPT = 30


class ReloadingSession(Session):
    def __init__(self, front_end: FrontEnd, store: SaveStore, recorder: Recorder | None = None) -> None:
        super().__init__(front_end, store, recorder)
        self.binds = False
        self._newest = store.program
        self._earlier: list[Playthrough] = []
        """The game as it was left in earlier versions of the story, each with the moves made in it."""

    def reload(self, program: Program) -> bool:
        """False if the game must first have its answer. Raises SaveError if its place is gone, or StoryError."""
        self._newest = program
        return self._catch_up([])

    def _send_part(self, line: str) -> str:
        rest = super()._send_part(line)
        request, ok = self.play.request, self.play.turn.ok
        if request and request.name == "undo" and not ok and self._earlier:
            self._undo_past_an_edit()
            return request.then
        if ok and not self.leaving:
            # The writer's place may have been missing from the newest version until this move.
            with suppress(SaveError, StoryError):
                self._catch_up(self.play.paragraphs if self.play.moves else [])
        return rest

    def _undo_past_an_edit(self) -> None:
        """The line is taken back in the version in which it was played."""
        earlier = self._earlier.pop()
        earlier.undo()
        if self.autosave and earlier.came_back:
            self.autosave.come_back(earlier)
        self._switch(earlier, [])
        with suppress(SaveError, StoryError):
            self._switch(self._carried_over(earlier), [])
        self.play.reply([undone(earlier), *self.play.paragraphs])

    def _catch_up(self, shown: list[Paragraph]) -> bool:
        if self.play.program is self._newest or self.play.turn.asking:
            return False
        self._switch(self._carried_over(self.play), [*shown, say("The story has been reloaded.", "notice")])
        return True

    def _carried_over(self, play: Playthrough) -> Playthrough:
        """The same game in the newest version."""
        # Before the first move it is the opening that the writer is working on, so that is played again.
        edited = Playthrough(self._newest, play.seed, saved=play.save() if play.moves else None)
        edited.given_seed = play.given_seed
        if edited.lists_everything != play.lists_everything:
            edited.lists_everything = play.lists_everything
            edited.reply(edited.paragraphs)
        if play.history:
            self._earlier = [*self._earlier[1 - _VERSIONS_KEPT :], play]
        edited.has_earlier_moves = bool(self._earlier)
        return edited

    def _switch(self, play: Playthrough, lead: list[Paragraph]) -> None:
        self.take_on(play)
        if play.program is self._newest:
            self.store.follow(play.program, is_same_story=bool(play.moves))
        warning = self.recorder and self.recorder.jumped(play)
        play.reply([*lead, *([say(warning, "refusal")] if warning else []), *play.paragraphs])
        if self.autosave and play.moves:
            self.autosave.note(play)
