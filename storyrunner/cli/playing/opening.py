"""The ways in which a sitting begins: afresh, from a save, from the autosave, or by a walkthrough."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING

from storyrunner.cli import console
from storyrunner.cli.playing.autosave import is_finished
from storyrunner.cli.playing.session import Desk, Session
from storyrunner.core.program import Program
from storyrunner.findings.finding import StoryError
from storyrunner.rendering.paragraphs import say
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.runtime.saves import SaveError
from storyrunner.story import Story
from storyrunner.support.words import code, plural, printable, series, shorten

if TYPE_CHECKING:
    from storyrunner.walkthrough.script import Walkthrough

Sit = Callable[[Playthrough], Session]
"""Makes the session for a game."""

_MOST_OFFERED = 5
_ANSWERS = {"": True, "y": True, "yes": True, "1": True, "n": False, "no": False, "2": False, "restart": False}


def from_save(desk: Desk, sit: Sit, program: Program, seed: int | None, name: str) -> Session:
    try:
        text = desk.shelf.read(name)
        play = Playthrough(program, seed, saved=text)
    except SaveError as error:
        raise console.Problem(f"`{name}` cannot be loaded.", str(error)) from None
    return _resume(sit(play), name, text)


def afresh(desk: Desk, sit: Sit, program: Program, seed: int | None) -> Session | None:
    """Offers the game that was left, if there is one. None if the player leaves instead of answering."""
    games = list(islice(desk.autosave.earlier_games(), _MOST_OFFERED)) if desk.autosave else []
    unfinished = [(name, play) for name, play in games if isinstance(play, Playthrough) and not is_finished(play)]
    if games and isinstance(error := games[0][1], SaveError):
        _remark(f"Your last game cannot be taken up, and its autosave is left as it is. {error}")
    left = unfinished.pop(0) if unfinished and unfinished[0] == games[0] else None
    if unfinished:
        others = series([f"{code(f'/load {name}')} ({_where(play)})" for name, play in unfinished], "or")
        remark = f"To go back to an earlier game, type {others}."
        if desk.keyboard.is_live:
            desk.page.tell(say(remark, "notice"))
        else:
            _remark(remark)
    if left:
        name, play = left
        where = _where(play)
        # A script's first line is a move, not an answer; and its transcript must not depend on earlier games.
        if not desk.keyboard.is_live or seed is not None or desk.recorder:
            _remark(f"You have a saved game at {where}. To continue it, type {code(f'/load {name}')}.")
        elif (going_on := _ask_to_continue(desk, where)) is None:
            return None
        elif going_on:
            return _resume(sit(play), name)
        else:
            desk.page.tell(say(f"That game is kept. Type {code(f'load {name}')} to go back to it.", "notice"))
    session = sit(Playthrough(program, seed))
    if desk.recorder:
        desk.recorder.begin(session.play)
    session.show()
    return session


def by_walkthrough(desk: Desk, sit: Sit, story: Story, walk: Walkthrough) -> Session:
    """If a step fails, the player takes over from there, and the session ends with status 1."""
    from storyrunner.walkthrough.replay import Replay

    replay, session = Replay(walk, story), None
    for step in replay:
        if session is None:
            session = sit(replay.play)
            if desk.recorder:
                desk.recorder.begin(replay.play, step.luck)
        if step.line is not None:
            desk.page.retype(step.line)
        desk.page.show(replay.play, with_menu=False)
    if session is None:
        raise StoryError([replay.opening_fault] if replay.opening_fault else replay.failures)
    if replay.failures:
        console.err()
        console.report_findings(replay.failures)
        session.status = 1
    session.write_files()
    desk.page.hand_over(replay.play)
    return session


def _where(play: Playthrough) -> str:
    return f"{shorten(play.situation.state.heading, 40)}, after {plural(play.moves, 'move')}"


def _resume(session: Session, name: str, text: str | None = None) -> Session:
    play = session.play
    if session.autosave:
        session.autosave.leave(name, text)
    if play.program.title:
        session.page.show_title(play.program.title)
    session.show()
    return session


def _ask_to_continue(desk: Desk, where: str) -> bool | None:
    desk.page.tell(say(f"You have a saved game at {where}. Continue it? (Y/n)", "notice"))
    while (line := desk.keyboard.read(desk.page.ask())) is not None:
        answer = line.strip().casefold().removeprefix("/")
        if answer in _ANSWERS:
            return _ANSWERS[answer]
        if answer in ("quit", "q", "0"):
            break
        desk.page.tell(say("Type yes to continue, or no to start again.", "refusal"))
    return None


def _remark(text: str) -> None:
    console.err(printable(text))
