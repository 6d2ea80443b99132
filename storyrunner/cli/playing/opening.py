"""The ways in which a reader begins: afresh, from a save, or from the autosave."""

from itertools import islice

from storyrunner.cli import console
from storyrunner.cli.playing.loop import Loop
from storyrunner.messages import Hole
from storyrunner.parser.glossary import Glossary, glossary_of
from storyrunner.parser.meta_commands import own_command
from storyrunner.rendering.paragraphs import say
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.runtime.saves import SaveError
from storyrunner.saves.autosave import is_finished
from storyrunner.support.problems import Problem
from storyrunner.support.words import printable, shorten

_MOST_OFFERED = 5
_ANSWERS = {"": True, "y": True, "yes": True, "1": True, "n": False, "no": False, "2": False}


def from_save(loop: Loop, seed: int | None, name: str) -> None:
    store = loop.session.store
    name = store.meant(name)
    try:
        text = store.read(name)
        play = Playthrough(store.program, seed, saved=text)
    except SaveError as error:
        catalogue = store.program.catalogue
        raise Problem(catalogue.message("opening.cannot_load", name=name), error.words(catalogue)) from None
    _resume(loop, play, name, text)


def afresh(loop: Loop, seed: int | None) -> bool:
    """Offers the game that was left, if there is one. False if the player leaves instead of answering."""
    session, catalogue = loop.session, loop.page.catalogue
    message = catalogue.message
    games = list(islice(session.autosave.earlier_games(), _MOST_OFFERED)) if session.autosave else []
    unfinished = [(name, play) for name, play in games if isinstance(play, Playthrough) and not is_finished(play)]
    if games and isinstance(error := games[0][1], SaveError):
        _remark(message("opening.unreadable", reason=error.words(catalogue)))
    left = unfinished.pop(0) if unfinished and unfinished[0] == games[0] else None
    if unfinished:
        others = [message("opening.earlier_game", **_holes(loop, *game)) for game in unfinished]
        remark = message("opening.earlier_games", games=others)
        if loop.keyboard.is_live:
            loop.page.tell(say(remark, "notice"))
        else:
            _remark(remark)
    if left:
        name, play = left
        # A script's first line is a move, not an answer; and its transcript must not depend on earlier games.
        if not loop.keyboard.is_live or seed is not None or session.recorder:
            _remark(message("opening.saved_game", **_holes(loop, name, play)))
        elif (going_on := _ask(loop, message("opening.continue", **_holes(loop, name, play)))) is None:
            return False
        elif going_on:
            _resume(loop, play, name)
            return True
        else:
            loop.page.tell(say(message("opening.kept", name=session.store.shown(name)), "notice"))
    session.take_on(Playthrough(session.store.program, seed))
    if session.recorder:
        session.recorder.begin(session.play)
    loop.show()
    return True


def _holes(loop: Loop, name: str, play: Playthrough) -> dict[str, Hole]:
    place = shorten(play.situation.state.heading, 40)
    return {"name": loop.session.store.shown(name), "place": place, "moves": play.moves}


def _resume(loop: Loop, play: Playthrough, name: str, text: str | None = None) -> None:
    loop.session.take_on(play)
    if loop.session.autosave:
        loop.session.autosave.leave(name, text)
    if play.program.title:
        loop.page.show_title(play.program.title)
    loop.show()


def _ask(loop: Loop, question: str) -> bool | None:
    glossary = glossary_of(loop.session.store.program)
    answers = _answers(glossary)
    loop.page.tell(say(question, "notice"))
    while (line := loop.keyboard.read(loop.page.ask())) is not None:
        if (answer := answers.get(glossary.fold(line).removeprefix("/"))) is not None:
            return answer
        if (own := own_command(line, glossary)) and own.name in ("restart", "quit"):
            return False if own.name == "restart" else None
        loop.page.tell(say(loop.page.catalogue.message("opening.yes_or_no"), "refusal"))
    return None


def _answers(glossary: Glossary) -> dict[str, bool]:
    """The language's own words, and their first letters where those differ."""
    yes, no = ({*map(glossary.fold, glossary.spellings.get(meaning, ()))} for meaning in ("yes", "no"))
    initials = {word[0] for word in yes}, {word[0] for word in no}
    yes, no = yes | (initials[0] - initials[1]), no | (initials[1] - initials[0])
    return _ANSWERS | dict.fromkeys(yes, True) | dict.fromkeys(no, False)


def _remark(text: str) -> None:
    console.err(printable(text))
