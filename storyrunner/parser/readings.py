"""Choosing among the things that a command can mean. Unlikely readings are dropped, and only a tie is asked about."""

from collections.abc import Iterator
from typing import NamedTuple

from storyrunner.core.steps import Command
from storyrunner.parser.answers import Answer, Question, Refusal, Why, is_settled
from storyrunner.parser.commands import is_direction, splits
from storyrunner.parser.lexicon import KIN
from storyrunner.parser.names import Fit
from storyrunner.parser.outcomes import Move, Reply
from storyrunner.parser.scope import Scope
from storyrunner.parser.verbs import VERBS, Handler
from storyrunner.parser.ways import by_exit_word, by_name
from storyrunner.parser.words import may_be_several
from storyrunner.prose.english import definite
from storyrunner.support.words import series

_GIVING = ("give", "offer", "hand", "feed", "show", "throw")
_IDLE_PARTICLES = ("in", "at", "to", "up", "with", "through")
_WAYS_OF_VERBS = {"enter": "in", "get in": "in", "go in": "in", "leave": "out", "exit": "out", "get out": "out"}
_WAYS_OF_VERBS |= {"go out": "out", "climb": "up", "climb up": "up", "go up": "up", "climb down": "down"}
_WAYS_OF_VERBS |= {"go down": "down", "return": "back", "back": "back"}


class Reading(NamedTuple):
    command: Command
    """With things for its nouns, where they name things."""
    answer: Answer
    typed: Command
    claimed: bool = False
    """An option or an exit has this command."""


def interpret(scope: Scope, typed: Command) -> Reading | None:
    """None if nothing here has any use for the command."""
    first = read(scope, typed)
    if first and is_settled(first.answer):
        return first
    for guess in _guesses(scope, typed):
        reading = read(scope, guess)
        if reading and is_settled(reading.answer):
            return reading
        # That there is no such way says little about `climb tree`.
        if guess.verb != "go" or not typed.noun or typed.noun in guess:
            first = first or reading
    if not first and typed.verb not in VERBS and (way := by_name(scope, _words(typed))):
        return Reading(typed, way, typed)
    return first


def read(scope: Scope, typed: Command, claimed_only: bool = False) -> Reading | None:
    """The likeliest reading of the command with exactly this verb."""
    if is_direction(typed):
        answer = scope.try_command(typed) if claimed_only else VERBS["go"](scope, typed)
        return answer and Reading(typed, answer, typed)
    readings = []
    for split in splits(typed) if typed.preposition else (typed,):
        seconds = _meanings(scope, split.noun2)
        for noun, is_plain in _meanings(scope, split.noun):
            for noun2, is_plain2 in seconds:
                command = Command(typed.verb, noun, split.preposition, noun2)
                handler = VERBS.get(typed.verb) if is_plain and is_plain2 else None
                reading = _try(scope, command, split, handler)
                if reading and (reading.claimed or not claimed_only):
                    readings.append(reading)
    if len(readings) < 2:
        return readings[0] if readings else None
    ranks = [_rank(scope, reading) for reading in readings]
    best = [reading for reading, rank in zip(readings, ranks, strict=True) if rank == min(ranks)]
    return _ask(scope, best) or best[0]


def claimed(scope: Scope, text: str) -> Answer | None:
    """By an option or an exit that has all this text as one command, whatever stops or commas are in it."""
    if answer := by_exit_word(scope, text):
        return answer
    command = scope.vocabulary.read(text)
    # `north. east` is two commands.
    if not command or (is_direction(command) and (may_be_several(text) or "," in text)):
        return None
    reading = read(scope, command, claimed_only=True)
    return reading and reading.answer


def _meanings(scope: Scope, noun: int | str) -> list[tuple[int | str, bool]]:
    """Each with whether a built-in verb can take it: a thing in sight, or words that name none."""
    if isinstance(noun, int):
        return [(noun, noun in scope.seen)]
    if not noun or not scope.props:
        return [(noun, True)]
    things, seen = scope.things(noun), scope.seen
    meanings: list[tuple[int | str, bool]] = [(thing, thing in seen) for thing in things]
    if seen.isdisjoint(things) or noun in scope.vocabulary.phrases:
        meanings.append((noun, seen.isdisjoint(things)))
    return meanings


def _try(scope: Scope, command: Command, typed: Command, handler: Handler | None) -> Reading | None:
    claim = scope.vocabulary.simplest(command) if command.preposition and command not in scope.claims else command
    by_story = scope.try_command(claim) if claim in scope.vocabulary.written else None
    # An exit that is spelled like a built-in command, such as `l` for left, does not take that command's synonyms.
    if by_story and (command.verb == "go" or ((offer := scope.situation.claimant(claim)) and not offer.built_in)):
        return Reading(command, by_story, typed, True)
    answer = handler(scope, command) if handler else None
    if by_story and not isinstance(answer, Move | Reply):
        return Reading(command, by_story, typed, True)
    return answer and Reading(command, answer, typed)


def _rank(scope: Scope, reading: Reading) -> tuple[int, int, int]:
    """The author's very words come first, then what can be done, then a whole name before a part of one."""
    command, answer, typed, by_story = reading
    literal = inexact = 0
    hidden = False
    for noun, phrase in ((command.noun, typed.noun), (command.noun2, typed.noun2)):
        if isinstance(noun, int):
            hidden |= noun not in scope.seen
            inexact += isinstance(phrase, str) and scope.vocabulary.names.fit(phrase, noun) != Fit.NAME
        elif noun and by_story and command in scope.claims:
            literal += 1
    if not is_settled(answer):
        return 0, 4, inexact
    return -literal, 2 * hidden + (isinstance(answer, Refusal) and answer.why is Why.LOCKED), inexact


def _ask(scope: Scope, tied: list[Reading]) -> Reading | None:
    """No question is worth asking if the answer changes nothing, or if the things have one name."""
    first = tied[0]
    tied = [reading for reading in tied if reading.typed == first.typed]
    if isinstance(first.answer, Refusal) or all(reading.answer == first.answer for reading in tied):
        return None
    for second in (False, True):
        nouns = [reading.command.noun2 if second else reading.command.noun for reading in tied]
        things: dict[str, int] = {}
        for noun in nouns:
            if isinstance(noun, int) and noun in scope.seen:
                things.setdefault(definite(scope.props[noun]), noun)
        if len(things) > 1:
            text = f"Which do you mean, {series(list(things), 'or')}?"
            return Reading(first.typed, Question(text, first.typed, second, tuple(things.values())), first.typed)
    return None


def _words(typed: Command) -> str:
    return " ".join(part for part in typed if part and isinstance(part, str))


def _guesses(scope: Scope, typed: Command) -> Iterator[Command]:
    """Other ways to say what the player may mean, likeliest first."""
    verb, noun, preposition, noun2 = typed
    head, _, particle = verb.partition(" ")
    stem = head if particle in _IDLE_PARTICLES and verb not in KIN else verb
    verbs = list(dict.fromkeys((verb, stem, *KIN.get(stem, ()), *([head] if particle in _IDLE_PARTICLES else []))))
    verbs = [scope.vocabulary.grammar.own.get(other, other) for other in verbs]
    here = {command.verb for command in scope.claims}
    verbs += sorted(here.intersection(f"{other} {idle}" for other in verbs for idle in ("at", "to", "up", "in")))
    is_handled = verb in KIN or verb not in VERBS
    for other in verbs[1:]:
        # `take` is no guess at `take in` or `get up`.
        if other in here or (other in VERBS and is_handled and (other != head or other == "go")):
            yield typed._replace(verb=other, noun=noun or _WAYS_OF_VERBS.get(verb, "") if other == "go" else noun)
    if verb in ("go up", "go down", "climb up", "climb down") and noun != "" and not preposition:
        yield Command("go", _WAYS_OF_VERBS[verb])
    if verb in _GIVING and isinstance(noun, str) and not preposition:
        words = noun.split()[:8]
        for at in range(1, len(words)):
            for other in here.intersection(verbs):
                yield Command(other, " ".join(words[at:]), "to", " ".join(words[:at]))
    if verb == "use" and noun != "" and noun2 != "":
        yield Command("open", noun2, "with", noun)
        for other, joint in sorted({(command.verb, command.preposition) for command in scope.claims}):
            if joint:
                yield from (Command(other, noun, joint, noun2), Command(other, noun2, joint, noun))
    if noun != "" and not preposition and _owns_a_bare_command(scope, noun, verb):
        yield Command(verb)


def _owns_a_bare_command(scope: Scope, noun: int | str, verb: str) -> bool:
    """`pet the cat`, where the cat has an option whose command is just `pet`."""
    offer = scope.situation.claimant(Command(verb))
    return bool(offer and offer.thing is not None and (offer.thing, True) in _meanings(scope, noun))
