"""What `help` says: all that can be typed in this story, but for its secrets."""

from collections.abc import Sequence

from storyrunner.core.moves import offers
from storyrunner.core.program import Program
from storyrunner.core.situation import Situation
from storyrunner.core.steps import Wait
from storyrunner.parser.commands import RESERVED, Vocabulary
from storyrunner.parser.lexicon import SYNONYMS
from storyrunner.parser.scope import Scope
from storyrunner.parser.tokens import words_of
from storyrunner.rendering.menu import Entry
from storyrunner.rendering.paragraphs import Paragraph, say
from storyrunner.support.words import series

AFTER_THE_END = 'The story is over. You can "undo" your last move, "load" a save, "restart" or "quit".'
NO_WAY_ON = 'There is no move from here. You can "undo" your last move, "load" a save, "restart" or "quit".'


def is_stuck(situation: Situation) -> bool:
    """The story waits, and there is no move."""
    wait = situation.step
    return isinstance(wait, Wait) and not any(map(situation.can, offers(situation.program, wait, situation.in_sight())))


def help_for(scope: Scope, menu: Sequence[Entry]) -> list[Paragraph]:
    program = scope.situation.program
    has_rooms = any(state.room for state in program.states)
    lines = []
    if not scope.wait:
        lines.append(AFTER_THE_END)
    elif is_stuck(scope.situation):
        lines.append(NO_WAY_ON)
    elif menu:
        lines.append("Type the number of an option, or its words.")
    elif not scope.in_room:
        lines.append("Type what you want to do, in a word or two. The story's text suggests what to try.")
    if has_rooms:
        lines += _world(scope.vocabulary)
    elif program.world.things:
        lines.append("Your things: inventory (i), examine THING (x).")
    if program.status is not None or program.health is not None:
        lines.append("How you are doing: score or status.")
    if has_rooms:
        lines.append(
            'Join commands with "then" or a full stop. "again" (g) repeats one, and "it" is the last thing named.'
        )
    if has_rooms and program.adventure:
        lines.append("To play without typing: menu lists every move by number, and menu again hides them.")
    lines.append(
        "At any time: look, hint, undo, save [NAME], load [NAME], restart, help, quit (or 0). "
        "If the story uses one of these words itself, put a / in front."
    )
    return [say(line, "notice") for line in lines]


def _world(vocabulary: Vocabulary) -> list[str]:
    program = vocabulary.program
    things = program.world.things
    lines = ["Moving: the word for an exit (n, s, e, w, ne, nw, se, sw, u, d, in, out), go to ROOM, go back."]
    if things:
        reading = ", read THING" if any(thing.read for thing in things) else ""
        lines.append(f"Looking: look (l), examine THING (x){reading}, inventory (i).")
    if handling := _handling(program):
        lines.append(f"Things: {', '.join(handling)}.")
    if any(thing.is_character for thing in things):
        lines.append("Characters: talk to NAME.")
    verbs = _own_verbs(vocabulary)
    if verbs:
        lines.append(f"This story also knows: {', '.join(sorted(verbs.values()))}.")
    synonyms = [
        f"{series(words, 'or')} for {verb}"
        for verb, words in program.verbs.items()
        if words and (command := vocabulary.read(verb)) and (command.verb in SYNONYMS or command.verb in verbs)
    ]
    if synonyms:
        lines.append(f"You can also say {'; '.join(synonyms)}.")
    return lines


def _handling(program: Program) -> list[str]:
    moves = {verb for thing in program.world.things for verb in thing.moves}
    forms = {
        "take THING, take all": "take" in moves,
        "drop THING, drop all": "drop" in moves,
        "open THING": "open" in moves,
        "unlock THING with KEY": any(thing.key for thing in program.world.things),
        "close THING, put THING in THING": "close" in moves,
    }
    return [form for form, applies in forms.items() if applies]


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
