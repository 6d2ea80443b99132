"""Writing a game down as a walkthrough while it is played."""

import os
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from storyrunner.cli.console import Problem, file_problem, report_findings
from storyrunner.cli.recognise import has_walkthrough_name, looks_like_a_walkthrough, text_of
from storyrunner.cli.stories import bundled_stories
from storyrunner.engine.luck import WrongLuck
from storyrunner.engine.playthrough import Playthrough
from storyrunner.rules.finding import Roll, StoryError
from storyrunner.story import Story
from storyrunner.support.files import is_one_of, write_atomically
from storyrunner.walkthrough.replay import Replay
from storyrunner.walkthrough.script import Walkthrough
from storyrunner.walkthrough.writing import Recording, story_reference

_PAUSED = "A walkthrough cannot reach this point, so recording is paused. It goes on if you restart."


class _Move(NamedTuple):
    lines: tuple[str, ...]
    luck: Sequence[Roll]
    number: int
    """How many moves the game had made afterwards."""


class Recorder:
    """Keeps only the moves that stand, in words that need no pronoun or menu number.

    A second game follows the player's by those words alone, as `test` will.
    """

    _follower: Playthrough
    _recording: Recording

    def __init__(self, path: str, story_path: str) -> None:
        """Raises Problem if the file is something other than a walkthrough."""
        _check_replaceable(path)
        self._path = path
        self._story = story_reference(story_path, path, bundled_stories())
        self._moves: list[_Move] = []
        self._saves: dict[str, list[_Move]] = {}
        self._written: str | None = None
        self._paused = self.is_failing = False

    def begin(self, play: Playthrough, luck: Sequence[Roll] = ()) -> None:
        """Raises OSError, so that a file that cannot be written is known before the game is played."""
        # A walkthrough has one seed, so a restart must not pick another.
        play.given_seed = self._seed = play.seed
        self._program, self._luck = play.program, luck
        self._follow([])
        write_atomically(self._path, self._recording.text())

    def note(self, play: Playthrough, line: str, luck: Sequence[Roll] = ()) -> None:
        """The line has just been sent."""
        if not self._paused:
            self._note_moves(play, line, luck)
        request = play.request.name if play.request and play.turn.ok else None
        if request == "restart":
            if self._follower.program is not play.program:
                self._luck = ()
                self._follow([])
            self._make(["/restart"], ())
            self._paused = False
        elif request == "undo" and not self._paused and self._follower.moves > play.moves:
            self._follow(_up_to(self._moves, play.moves))

    def saved(self, save: str) -> None:
        if not self._paused:
            self._saves[save] = self._moves[:]

    def jumped(self, play: Playthrough, save: str | None = None) -> str | None:
        """The game has been loaded from this save, or carried over to an edited story. Gives a warning if need be."""
        self._program, was_paused = play.program, self._paused
        moves, before = (
            self._saves.get(save or "", _up_to(self._moves, play.moves)),
            (self._moves, self._follower, self._recording),
        )
        try:
            self._follow(moves)
            self._paused = self._follower.save() != play.save()
        except (StoryError, WrongLuck):
            self._paused = True
        if self._paused:
            self._moves, self._follower, self._recording = before
        return _PAUSED if self._paused and not was_paused else None

    def write(self) -> str | None:
        """Gives a warning if writing has just begun to fail."""
        text, was_failing = self._recording.text(), self.is_failing
        try:
            if text != self._written:
                write_atomically(self._path, text)
        except OSError as error:
            self.is_failing = True
            return None if was_failing else f"The recording is not being kept. {file_problem(error).message}"
        self._written, self.is_failing = text, False
        return None

    def _note_moves(self, play: Playthrough, line: str, luck: Sequence[Roll]) -> None:
        if luck and len(play.taken) > 1:
            self._make([line], luck)
            return
        for offer in play.taken:
            words = self._follower.line_for(offer)
            self._make([words] if offer.ask is None else [words, line.strip()], luck)

    def _follow(self, moves: list[_Move]) -> None:
        self._follower = Playthrough(self._program, self._seed, luck=self._luck)
        self._recording = Recording(self._story, self._follower, self._luck)
        self._moves = []
        for move in moves:
            self._make(move.lines, move.luck)

    def _make(self, lines: Sequence[str], luck: Sequence[Roll]) -> None:
        # An option that asks is rolled only when the answer comes.
        for line, drawn in (*((line, ()) for line in lines[:-1]), (lines[-1], luck)):
            self._follower.send(line, drawn)
            self._recording.add(line, self._follower, drawn)
        self._moves.append(_Move(tuple(lines), luck, self._follower.moves))


def _up_to(moves: list[_Move], number: int) -> list[_Move]:
    kept = moves[:]
    while kept and kept[-1].number > number:
        kept.pop()
    return kept


def check_nothing_is_cut(path: str, walk: Walkthrough, story: Story) -> None:
    """A replay stops at a step that fails, so recording over its own file would lose the steps after that."""
    if is_one_of(path, [walk.path]):
        replay = Replay(walk, story)
        deque(replay, maxlen=0)
        if replay.failures:
            report_findings(replay.failures)
            message = f"`{path}` is left as it is: recording over it would lose the steps from this one on."
            raise Problem(message, "Mend that step, or record to another name.", status=1)


def _check_replaceable(path: str) -> None:
    holds_something = os.path.isfile(path) and os.path.getsize(path)
    if holds_something and not has_walkthrough_name(path) and not looks_like_a_walkthrough(text_of(path) or ""):
        message = f"`{path}` is not a walkthrough, so it is left as it is."
        raise Problem(message, "Record to another name, such as `win.walk.yaml`.")
