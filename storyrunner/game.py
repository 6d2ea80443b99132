"""Playing a story from a program."""

from __future__ import annotations

from transitions import Machine

from storyrunner.parser.dispatcher import Parser
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.runtime.turn import Turn
from storyrunner.story import Story, program_of


class Game:
    """One reading of a story. The same story, seed and lines always give the same turns.

    `parser` replaces the built-in grammar: it takes one typed command, and gives an `Intent` or None.
    Raises StoryError if the story faults before its first move.
    """

    def __init__(self, story: Story, seed: int | None = None, *, parser: Parser | None = None) -> None:
        self._play = Playthrough(program_of(story), seed, parser)
        self._play.bind()

    @classmethod
    def restore(cls, story: Story, saved: str, *, parser: Parser | None = None) -> Game:
        """Take up a game from the text that `save` gave. The story may have been edited. Raises SaveError."""
        game = cls.__new__(cls)
        game._play = Playthrough(program_of(story), None, parser, saved=saved)
        game._play.bind()
        return game

    @property
    def turn(self) -> Turn:
        """The latest turn."""
        return self._play.turn

    @property
    def machine(self) -> Machine:
        """The state machine that runs the game, for adding callbacks, conditions, models and triggers."""
        self._play.machine.complete()
        return self._play.machine

    def send(self, line: str) -> Turn:
        """Play a line: an option's number, its label, or a command."""
        return self._play.send(line)

    def undo(self) -> Turn:
        """Take back the last restart, or line that made a move, and its luck.

        The turn is not `ok` at the start, or if the story does not allow undo.
        """
        return self._play.undo()

    def save(self) -> str:
        """The game as JSON text."""
        return self._play.save()
