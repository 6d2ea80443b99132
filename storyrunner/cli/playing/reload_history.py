"""Keeping the writer's place, and the way back from it, while the story is edited."""

from storyrunner.core.program import Program
from storyrunner.runtime.playthrough import Playthrough

_EDITIONS_KEPT = 30


class Editions:
    def __init__(self, program: Program) -> None:
        self.newest = program
        self._earlier: list[Playthrough] = []
        """The game as it was left in earlier editions, each with the moves made in it."""

    def carry_over(self, play: Playthrough) -> Playthrough:
        """The same game in the newest edition. Raises SaveError if its place is gone, or StoryError."""
        # Before the first move it is the opening that the writer is working on, so that is played again.
        edited = Playthrough(self.newest, play.seed, saved=play.save() if play.moves else None)
        edited.given_seed = play.given_seed
        if edited.lists_everything != play.lists_everything:
            edited.lists_everything = play.lists_everything
            edited.reply(edited.paragraphs)
        if play.history:
            self._earlier = [*self._earlier[1 - _EDITIONS_KEPT :], play]
        edited.has_earlier_moves = bool(self._earlier)
        return edited

    def undo(self) -> Playthrough | None:
        """Take back a line that was played before the last edit, in the edition of that time."""
        if not self._earlier:
            return None
        self._earlier[-1].undo()
        return self._earlier.pop()
