"""Keeping the game in progress."""

from storyrunner.cli.playing.shelf import AUTOSAVES, Shelf
from storyrunner.core.program import Program
from storyrunner.engine.playthrough import Playthrough
from storyrunner.engine.saves import SaveError


class Autosave:
    """Each game has an autosave of its own, so starting afresh never costs the game that was left."""

    def __init__(self, shelf: Shelf) -> None:
        self.name: str | None = None
        """This game's, once it has one."""
        self._shelf = shelf
        self._unsaved: str | None = None
        self._failing = self._finished = self._written = False

    @property
    def is_current(self) -> bool:
        """It holds a game that will be offered next time."""
        return self._written and not self._unsaved and not self._finished

    def left_off(self, program: Program) -> tuple[str, Playthrough] | None:
        """The latest game with its name, unless there is nothing in it to go on with. Raises SaveError."""
        name = next((name for name in self._shelf.names() if name in AUTOSAVES), None)
        if name is None:
            return None
        play = Playthrough(program, saved=self._shelf.read(name))
        if _is_finished(play):
            self.name, self._finished = name, True
            return None
        return name, play

    def note(self, play: Playthrough) -> None:
        """The game has changed."""
        self._unsaved, self._finished = play.save(), _is_finished(play)

    def take_over(self, name: str) -> None:
        """A save has been loaded. If it is an autosave, the game goes on in that one."""
        if name in AUTOSAVES:
            self.name = name
        self._written = False

    def set_aside(self) -> None:
        """The game has been restarted. One that was not finished keeps its autosave."""
        if not self._finished:
            self.name = None
        self._unsaved, self._written = None, False

    def write(self) -> str | None:
        """Gives a warning if saving has just begun to fail."""
        if not self._unsaved:
            return None
        self.name = self.name or self._spare_name()
        was_failing = self._failing
        try:
            self._shelf.write(self.name, self._unsaved)
        except SaveError as error:
            self._failing = True
            return None if was_failing else f"The game is not being saved automatically. {error}"
        self._unsaved, self._failing, self._written = None, False, True
        return None

    def _spare_name(self) -> str:
        used = [name for name in self._shelf.names() if name in AUTOSAVES]
        return next((name for name in AUTOSAVES if name not in used), None) or used[-1]


def _is_finished(play: Playthrough) -> bool:
    """There is nothing in it to go on with: it has ended, or has not begun."""
    return bool(play.turn.ending) or not play.moves
