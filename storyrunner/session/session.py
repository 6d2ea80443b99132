"""Answering the player's own commands, and keeping the autosave and the recording up to date."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Protocol

from storyrunner.findings.finding import Roll
from storyrunner.parser.outcomes import Request
from storyrunner.rendering.paragraphs import Paragraph, say
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.runtime.saves import SaveError
from storyrunner.saves.autosave import Autosave, is_autosave
from storyrunner.saves.endings import FoundEndings
from storyrunner.saves.store import QUICKSAVE, SaveStore, is_path
from storyrunner.support.words import code

if TYPE_CHECKING:
    from storyrunner.analysis.odds.hints import Adviser
    from storyrunner.walkthrough.recorder import Recorder


class FrontEnd(Protocol):
    has_reader: bool
    """A program in a reader's place gets no autosave and no word about an undo, but the values of each turn."""

    def warn(self, text: str) -> None: ...

    def thinking(self) -> AbstractContextManager[None]:
        """Is entered while a hint is worked out."""


class Session:
    play: Playthrough

    def __init__(self, front_end: FrontEnd, store: SaveStore, recorder: Recorder | None = None) -> None:
        """`take_on` gives it a game."""
        self._front_end, self.store, self.recorder = front_end, store, recorder
        self.autosave = Autosave(store) if front_end.has_reader else None
        self.leaving = False
        self.binds = recorder is None
        """Whether the story's `allow` holds. It is for readers, and not for a writer at work."""
        self._endings = FoundEndings(store)
        self._adviser: Adviser | None = None

    def take_on(self, play: Playthrough) -> None:
        self.play = play
        if self.binds:
            play.bind()
        play.before_restart, play.after_part = self._before_restart, self._note

    def send(self, line: str) -> None:
        """The result is the game's latest turn."""
        shown: list[Paragraph] = []
        while line := self._send_part(line):
            shown += self.play.paragraphs
        self.leaving &= self.play.turn.ok
        if shown:
            self.play.preface(shown)

    def count_ending(self) -> tuple[int, int] | None:
        """If a reader stands at an ending, how many they have found with it, and how many there are."""
        state = self.play.situation.state
        return self._endings.add(state) if state.ending and self._front_end.has_reader else None

    def write_files(self) -> None:
        """The front end says when, since only it knows whether the next line is already waiting."""
        for keeper in (self.autosave, self.recorder):
            if keeper and (warning := keeper.write()):
                self._front_end.warn(warning)

    def keep_the_game(self) -> None:
        """It is about to be left."""
        if self.autosave:
            self.autosave.make_sure(self.play)
            if warning := self.autosave.write():
                self._front_end.warn(warning)

    def _send_part(self, line: str) -> str:
        """Play as far as the first of the player's own commands, and give what is left of the line."""
        play = self.play
        play.reports_values = not self._front_end.has_reader
        play.send_part(line)
        try:
            match play.request:
                case Request("save", name):
                    self._save(self.store.meant(_unquoted(name)) or QUICKSAVE)
                case Request("load", name, join, then) if then and self.store.has(whole := name + join + then):
                    play.request = Request("load", whole.strip())
                    self._load(whole.strip())
                case Request("load", name):
                    self._load(self.store.meant(_unquoted(name)) or self._latest_save())
                case Request("hint") if "hint" not in play.situation.barred:
                    play.reply([say(sentence, "notice") for sentence in self._hint()])
                case Request("quit"):
                    play.reply([])
                    self.leaving = True
                case Request("undo") if play.turn.ok and self._front_end.has_reader:
                    play.reply([undone(play), *play.paragraphs[len(play.before_request) :]])
        except SaveError as error:
            play.reply([say(error.words(play.situation.catalogue), "refusal")], ok=False)
        return play.rest_of_line

    def _note(self, line: str, luck: Sequence[Roll]) -> None:
        """Keep up with a line that has been sent."""
        play = self.play
        if self.recorder:
            self.recorder.note(play, line, luck)
        if not self.autosave:
            return
        request = play.request.name if play.request and play.turn.ok else None
        if request == "restart":
            self.autosave.leave()
        elif play.came_back:
            self.autosave.come_back(play)
        elif play.taken or request == "undo":
            self.autosave.note(play)

    def _before_restart(self) -> None:
        if self.autosave and self.play.taken:
            self.autosave.note(self.play)
        self.keep_the_game()

    def _save(self, name: str) -> None:
        if is_autosave(name):
            raise SaveError(
                self.play.situation.catalogue.message("store.reserved_name", name=code(self.store.shown(name)))
            )
        text = self.play.save()
        self.store.write(name, text)
        if self.recorder:
            self.recorder.saved(text)
        id = "session.saved" if name == QUICKSAVE else "session.saved_to" if is_path(name) else "session.saved_as"
        self.play.reply([say(self.play.situation.catalogue.message(id, path=name, name=code(name)), "notice")])

    def _latest_save(self) -> str:
        """One that the player made, or else the game that was left."""
        names = [name for name in self.store.names() if not self.autosave or name != self.autosave.name]
        return next((name for name in names if not is_autosave(name)), names[0] if names else QUICKSAVE)

    def _load(self, name: str) -> None:
        play, earlier = self.play, self.play.before_request
        self.keep_the_game()
        text = self.store.read(name)
        play.load(text)
        notices = [
            self.play.situation.catalogue.message("session.loaded", name=self.store.shown(name)),
            self.recorder and self.recorder.jumped(play, text),
        ]
        play.reply([*earlier, *(say(notice, "notice") for notice in notices if notice), *play.paragraphs])
        if self.autosave:
            self.autosave.leave(name, text)

    def _hint(self) -> list[str]:
        from storyrunner.analysis.odds.hints import Adviser

        with self._front_end.thinking():
            if not self._adviser or self._adviser.program is not self.play.program:
                self._adviser = Adviser(self.play.program)
            advice = self._adviser.advise(self.play)
        if "undo" in self.play.situation.barred and advice[-1] == self.play.situation.catalogue.message(
            "hint.no_way_back"
        ):
            advice[-1] = self.play.situation.catalogue.message("hint.start_again")
        return advice


def undone(play: Playthrough) -> Paragraph:
    return say(play.situation.catalogue.message("session.came_back" if play.came_back else "session.undone"), "notice")


def _unquoted(name: str) -> str:
    name = name.strip()
    return name[1:-1].strip() if len(name) > 1 and name[0] == name[-1] in "\"'" else name
