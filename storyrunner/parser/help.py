"""What `help` says: all that can be typed in this story, but for its secrets."""

from collections.abc import Sequence

from storyrunner.core.moves import offers
from storyrunner.core.situation import Situation
from storyrunner.core.steps import Wait
from storyrunner.messages import message
from storyrunner.parser.lexicon import SYNONYMS
from storyrunner.parser.scope import Scope
from storyrunner.parser.tokens import words_of
from storyrunner.parser.vocabulary import RESERVED, Vocabulary
from storyrunner.rendering.menu import Entry
from storyrunner.rendering.paragraphs import Paragraph, say


def is_stuck(situation: Situation) -> bool:
    """The story waits, and there is no move."""
    wait = situation.step
    return isinstance(wait, Wait) and not any(map(situation.can, offers(situation.program, wait, situation.in_sight())))


def help_for(scope: Scope, menu: Sequence[Entry]) -> list[Paragraph]:
    program = scope.situation.program
    has_rooms = any(state.room for state in program.states)
    lines = [message(first)] if (first := _what_now(scope, menu)) else []
    if has_rooms:
        lines += _world(scope.vocabulary)
    lines += _those_that_apply(
        ("help.belongings", program.world.things and not has_rooms),
        ("help.score", program.status is not None or program.health is not None),
        ("help.joining", has_rooms),
        ("help.menu", has_rooms and program.adventure),
        ("help.own_commands", True),
    )
    return [say(line, "notice") for line in lines]


def _what_now(scope: Scope, menu: Sequence[Entry]) -> str | None:
    if not scope.wait:
        return "help.story_over"
    if is_stuck(scope.situation):
        return "help.stuck"
    return "help.options" if menu else None if scope.in_room else "help.free_text"


def _those_that_apply(*entries: tuple[str, object]) -> list[str]:
    return [message(id) for id, applies in entries if applies]


def _world(vocabulary: Vocabulary) -> list[str]:
    program, verbs = vocabulary.program, _own_verbs(vocabulary)
    things = program.world.things
    moves = {verb for thing in things for verb in thing.moves}
    forms = _those_that_apply(
        ("help.take", "take" in moves),
        ("help.drop", "drop" in moves),
        ("help.open", "open" in moves),
        ("help.unlock", any(thing.key for thing in things)),
        ("help.close", "close" in moves),
    )
    synonyms = [
        message("help.synonym", words=words, verb=verb)
        for verb, words in program.verbs.items()
        if words and (command := vocabulary.read(verb)) and (command.verb in SYNONYMS or command.verb in verbs)
    ]
    looking = "help.looking_and_reading" if any(thing.read for thing in things) else "help.looking"
    lines = (
        (message("help.moving"), True),
        (message(looking), things),
        (message("help.handling", forms=forms), forms),
        (message("help.talking"), any(thing.is_character for thing in things)),
        (message("help.verbs", verbs=sorted(verbs.values())), verbs),
        (message("help.synonyms", synonyms=synonyms), synonyms),
    )
    return [line for line, applies in lines if applies]


def _own_verbs(vocabulary: Vocabulary) -> dict[str, str]:
    """The verbs of the options about things, as first written. Any other command is a secret."""
    verbs: dict[str, str] = {}
    for offer in vocabulary.program.written:
        for command in offer.commands[:1] if offer.exit is None else ():
            about_things = offer.thing is not None or any(isinstance(noun, int) for noun in command)
            if about_things and command not in RESERVED and command.verb not in SYNONYMS:
                # A command has `in` for `on`, which would read oddly in `turn on`.
                is_on = "on" in words_of(offer.typed)
                verbs.setdefault(command.verb, command.verb.replace(" in", " on") if is_on else command.verb)
    return verbs
