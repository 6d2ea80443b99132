"""Writing a game down as a walkthrough while it is played."""

from collections.abc import Sequence
from typing import NamedTuple

from storyrunner.core.program import Program
from storyrunner.findings.finding import Roll, StoryError
from storyrunner.project.stories import bundled_stories
from storyrunner.runtime.luck import WrongLuck
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.support.problems import file_problem
from storyrunner.walkthrough.recording_file import Entry, RecordingFile, parting
from storyrunner.walkthrough.writing import recorded_step, recording_head, story_reference

_PAUSED = "A walkthrough cannot reach this point, so recording is paused. It goes on if you undo or restart."
RESTART = ("/restart",)


class _Mark(NamedTuple):
    """A moment that the game can come back to."""

    last: Entry
    is_paused: bool
    follower: Playthrough
    depth: int
    """How much history the follower had."""


class Recorder:
    """Keeps only the moves that stand, in words that need no pronoun or menu number.

    A second game follows the player's by those words alone, as `test` will.
    """

    _follower: Playthrough
    _last: Entry

    def __init__(self, path: str, story_path: str) -> None:
        self._file = RecordingFile(path)
        self._story = story_reference(story_path, path, bundled_stories())
        self._saves: dict[str, _Mark] = {}
        self._trail: list[_Mark] = []
        """The moment before each line, load and restart that can be undone."""
        self._is_paused = self._is_asking = self._is_undoing = self.is_failing = False

    def begin(self, play: Playthrough, luck: Sequence[Roll] = ()) -> None:
        # A walkthrough has one seed, so a restart must not pick another.
        play.given_seed = self._seed = play.seed
        self._start(play.program, luck)

    def note(self, play: Playthrough, line: str, luck: Sequence[Roll] = ()) -> None:
        """The line has just been sent."""
        if play.taken:
            self._trail.append(self._mark())
            self._is_asking = False
            if not self._is_paused:
                self._note_moves(play, line, luck)
        request = play.request.name if play.request and play.turn.ok else None
        if request == "restart":
            self._trail.append(self._mark())
            if self._follower.program is not play.program:
                self._start(play.program, ())
            self._make(RESTART, ())
            self._is_paused = False
        elif request == "undo" and not self._is_asking:
            self._undo()
        self._is_undoing = bool(play.request and play.request.name == "undo" and not play.turn.ok)
        self._is_asking = bool(play.turn.asking)

    def saved(self, save: str) -> None:
        if not self._is_paused:
            self._saves[save] = self._mark()

    def jumped(self, play: Playthrough, save: str | None = None) -> str | None:
        """The game has been loaded from this save, or carried over to an edited story. Gives a warning if need be."""
        was_paused, mark = self._is_paused, self._saves.get(save or "")
        if save is not None:
            self._trail.append(self._mark())
        if self._is_undoing:
            # An undo that reaches past an edit is refused at first, and then made in the earlier version.
            self._undo()
        if save and mark and mark.follower.program is play.program is self._follower.program:
            self._follower.load(save)
            self._last, self._is_paused = mark.last, False
        elif save is not None or self._follower.program is not play.program:
            self._retrace(play, mark.last if mark else self._last)
        self._is_asking = self._is_undoing = False
        return _PAUSED if self._is_paused and not was_paused else None

    def write(self) -> str | None:
        """Gives a warning if writing has just begun to fail, or has moved to another file."""
        path, was_failing = self._file.path, self.is_failing
        try:
            self._file.write(self._last)
        except OSError as error:
            self.is_failing = True
            return None if was_failing else f"The recording is not being kept. {file_problem(error).message}"
        self.is_failing = False
        if path == self._file.path:
            return None
        return f"`{path}` has been changed, so it is left as it is. The recording goes on in `{self._file.path}`."

    def parting_remark(self) -> str | None:
        return f"There was no move to record, so `{self._file.path}` was not written." if self._last.is_empty else None

    def _mark(self) -> _Mark:
        return _Mark(self._last, self._is_paused, self._follower, len(self._follower.history))

    def _undo(self) -> None:
        if self._trail:
            self._last, self._is_paused, self._follower, depth = self._trail.pop()
            for _ in range(len(self._follower.history) - depth):
                self._follower.undo()

    def _note_moves(self, play: Playthrough, line: str, luck: Sequence[Roll]) -> None:
        if luck and len(play.taken) > 1:
            self._make([line], luck)
            return
        for offer in play.taken:
            words = self._follower.line_for(offer)
            self._make([words] if offer.ask is None else [words, line.strip()], luck)

    def _retrace(self, play: Playthrough, last: Entry) -> None:
        """Play the recording again, and pause it unless it leads to where the game is."""
        before = self._last, self._follower
        opening, *entries = parting(None, last)[1]
        while entries and entries[-1].moves > play.moves:
            entries.pop()
        try:
            self._start(play.program, opening.luck)
            for entry in entries:
                self._make(entry.lines, entry.luck)
            self._is_paused = self._follower.save() != play.save()
        except (StoryError, WrongLuck):
            self._is_paused = True
        if self._is_paused:
            self._last, self._follower = before

    def _start(self, program: Program, luck: Sequence[Roll]) -> None:
        self._follower = Playthrough(program, self._seed, luck=luck)
        text = recording_head(self._story, self._seed, luck).encode()
        self._last = Entry(None, text, len(text), self._follower.turn.state, luck=luck)

    def _make(self, lines: Sequence[str], luck: Sequence[Roll]) -> None:
        follower, last = self._follower, self._last
        text, state = b"", last.state
        # An option that asks is rolled only when the answer comes.
        for line, drawn in (*((line, ()) for line in lines[:-1]), (lines[-1], luck)):
            follower.send(line, drawn)
            text += recorded_step(line, follower, state, drawn).encode()
            state = follower.turn.state
        is_empty = last.is_empty and lines == RESTART
        self._last = Entry(last, text, last.end + len(text), state, follower.moves, tuple(lines), luck, is_empty)
