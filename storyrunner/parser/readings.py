"""Choosing among the things that a command can mean. Unlikely readings are dropped, and only a tie is asked about."""

from collections.abc import Iterator
from typing import NamedTuple

from storyrunner.core.steps import Command
from storyrunner.parser.answers import Answer, Question, Refusal, Why, is_settled
from storyrunner.parser.commands import is_direction, splits
from storyrunner.parser.lexicon import KIN
from storyrunner.parser.names import Fit
from storyrunner.parser.outcomes import Move
from storyrunner.parser.scope import Scope
from storyrunner.parser.verbs import VERBS
from storyrunner.parser.ways import by_name
from storyrunner.prose.english import definite
from storyrunner.support.words import series

_GIVING = ("give", "offer", "hand", "feed", "show", "throw")
_IDLE_PARTICLES = ("in", "at", "to", "up", "with", "through")
_WAYS_OF_VERBS = {"enter": "in", "get in": "in", "go in": "in", "leave": "out", "exit": "out", "get out": "out"}
_WAYS_OF_VERBS |= {"go out": "out", "climb": "up", "climb up": "up", "go up": "up", "climb down": "down"}
_WAYS_OF_VERBS |= {"go down": "down", "return": "back"}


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
    readings = [
        reading
        for split in splits(typed)
        for noun in _meanings(scope, split.noun)
        for noun2 in _meanings(scope, split.noun2)
        if (reading := _try(scope, Command(typed.verb, noun, split.preposition, noun2), split, claimed_only))
    ]
    if len(readings) < 2:
        return readings[0] if readings else None
    ranks = [_rank(scope, reading) for reading in readings]
    best = [reading for reading, rank in zip(readings, ranks, strict=True) if rank == min(ranks)]
    return _ask(scope, best) or best[0]


def _meanings(scope: Scope, noun: int | str) -> list[int | str]:
    return [*scope.things(noun), noun] if noun and isinstance(noun, str) and scope.props else [noun]


def _try(scope: Scope, command: Command, typed: Command, claimed_only: bool) -> Reading | None:
    claim = command if command in scope.claims else scope.vocabulary.simplest(command)
    claimed = scope.try_command(claim) if claim in scope.claims else None
    # An exit that is spelled like a built-in command, such as `l` for left, does not take its synonyms.
    is_exit = isinstance(claimed, Move) and claimed.offer.built_in
    if claimed and not is_exit:
        return Reading(command, claimed, typed, True)
    answer = None
    if command.verb in VERBS and _is_plain(scope, command.noun) and _is_plain(scope, command.noun2):
        answer = VERBS[command.verb](scope, command)
    if claimed and (command.verb == "go" or answer is None or isinstance(answer, Refusal | Question)):
        return Reading(command, claimed, typed, True)
    return Reading(command, answer, typed) if answer and not claimed_only else None


def _is_plain(scope: Scope, noun: int | str) -> bool:
    """A thing in sight, or words that name none."""
    return noun in scope.seen if isinstance(noun, int) else not noun or not scope.sees(noun)


def _rank(scope: Scope, reading: Reading) -> tuple[int, int, int]:
    """The author's very words come first, then what can be done, then a whole name before a part of one."""
    command, answer, typed, claimed = reading
    literal = inexact = 0
    hidden = False
    for noun, phrase in ((command.noun, typed.noun), (command.noun2, typed.noun2)):
        if isinstance(noun, int):
            hidden |= noun not in scope.seen
            inexact += isinstance(phrase, str) and scope.vocabulary.names.fit(phrase, noun) != Fit.NAME
        elif noun and claimed and command in scope.claims:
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
    return bool(offer and offer.thing in _meanings(scope, noun))
