"""Keeping the game in progress, and the games that were left."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from storyrunner.core.text import Message
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.runtime.saves import SaveError, parse_save
from storyrunner.saves.store import SaveStore

AUTOSAVES = ("autosave", *(f"autosave-{number}" for number in range(2, 100)))
MOST_IN_A_SESSION = 20
"""So that one hard fight, loaded again and again, cannot push out the games of other days."""
_SMALL_SAVE = 50_000
_LETTERS_A_SECOND = 4_000_000


def is_autosave(name: str) -> bool:
    return name.casefold() in AUTOSAVES


@dataclass(slots=True)
class _Game:
    name: str | None = None
    is_finished: bool = False


class Autosave:
    """Each game has an autosave of its own, and replaces only what this session has written or loaded."""

    def __init__(self, store: SaveStore) -> None:
        self._store = store
        self._game = _Game()
        self._left: list[_Game] = []
        """The games that undo can go back to."""
        self._seen: dict[str, str] = {}
        """What each file held when this session last read or wrote it."""
        self._effort: dict[str, int] = {}
        """For each file that this session began, how many lines were played in it."""
        self._owners: dict[str, _Game] = {}
        self._unsaved: Playthrough | None = None
        self._lines = 0
        self._failing = self._written = False

    @property
    def name(self) -> str | None:
        """This game's, once it has one."""
        return self._game.name

    @property
    def is_current(self) -> bool:
        """It holds a game that will be offered next time."""
        return self._written and not self._unsaved and not self._game.is_finished

    @property
    def pause(self) -> float:
        """The least time between two writes. It grows with the save, so that a long game is as quick as a short one."""
        size = len(self._seen.get(self.name or "", ""))
        return size / _LETTERS_A_SECOND if size > _SMALL_SAVE else 0

    def earlier_games(self) -> Iterator[tuple[str, Playthrough | SaveError]]:
        """The latest first. A new game will take the file of the latest, if that has nothing to go on with."""
        for position, name in enumerate(filter(is_autosave, self._store.names())):
            try:
                text = self._store.read(name)
                play = Playthrough(self._store.program, saved=text)
            except SaveError as error:
                yield name, error
                continue
            self._seen[name] = text
            # An edit that ends a game, when the reader had not, may yet be taken back.
            if not position and is_finished(play) and play.turn.state == parse_save(text)["state"]:
                self._game = _Game(name, is_finished=True)
            yield name, play

    def note(self, play: Playthrough) -> None:
        """The game has changed. It must be written before it is left."""
        self._unsaved = play
        self._lines += 1

    def leave(self, name: str = "", text: str | None = None) -> None:
        """For a restart, or for a load of this save. A game from an autosave goes on in that one."""
        left = self._game
        self._left.append(left)
        self._game = _Game(left.name, is_finished=True) if left.is_finished else _Game()
        if is_autosave(name):
            self._game = _Game(name.casefold())
            if text:
                self._seen[name.casefold()] = text
        self._unsaved, self._written, self._lines = None, False, 0

    def come_back(self, play: Playthrough) -> None:
        """A load or a restart has been undone."""
        self._game = self._left.pop() if self._left else _Game()
        self._unsaved, self._written, self._lines = play if play.moves else None, False, 0

    def make_sure(self, play: Playthrough) -> None:
        """Another game may have taken the file while this one waited."""
        if self.is_current and self.name and not self._store.holds(self.name, self._seen.get(self.name)):
            self._unsaved = play

    def write(self) -> str | None:
        """Gives a warning if saving has just begun to fail, or has had to change files."""
        if not self._unsaved:
            return None
        game, text, was_failing = self._game, self._unsaved.save(), self._failing
        own, was_finished, catalogue = game.name, game.is_finished, self._store.program.catalogue
        try:
            game.name = name = next(name for name, old in self._choices() if self._store.swap(name, old, text))
        except SaveError as error:
            self._failing = True
            return None if was_failing else catalogue.message("store.autosave_fails", reason=error.words(catalogue))
        game.is_finished, self._seen[name], self._owners[name] = is_finished(self._unsaved), text, game
        if name in self._effort or name != own:
            self._effort[name] = self._effort.get(name, 0) + self._lines
        self._unsaved, self._failing, self._written, self._lines = None, False, True, 0
        if own and own != name and not was_finished:
            return catalogue.message("store.autosave_taken", old=self._store.shown(own), new=self._store.shown(name))
        return None

    def _choices(self) -> Iterator[tuple[str, str | None]]:
        """Files to write to, each with what it must still hold."""
        if self.name and self.name in self._seen:
            yield self.name, self._seen[self.name]
        used = list(filter(is_autosave, self._store.names()))
        spare = [(name, None) for name in AUTOSAVES if name not in used]
        slightest = sorted(self._effort, key=self._effort.__getitem__) if len(self._effort) >= MOST_IN_A_SESSION else []
        oldest = ((name, self._store.peek(name)) for name in reversed(used))
        for name, old in chain(((name, self._seen.get(name)) for name in slightest), spare, oldest):
            self._effort.pop(name, None)
            # If undo goes back to the game that had this file, that game must find another.
            self._owners.pop(name, _Game()).name = None
            yield name, old
        raise SaveError(Message("store.autosaves_in_use", {}))


def is_finished(play: Playthrough) -> bool:
    """There is nothing in it to go on with: it has ended, or has not begun."""
    return play.situation.state.ending is not None or not play.moves
