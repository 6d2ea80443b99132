"""Choosing among the things that a command can mean. Unlikely readings are dropped, and only a tie is asked about."""

from typing import NamedTuple

from storyrunner.core.steps import Command
from storyrunner.parser.conjunctions import may_be_several
from storyrunner.parser.exits import by_exit_word, by_name
from storyrunner.parser.fallbacks import other_shapes, other_verbs
from storyrunner.parser.names import Fit
from storyrunner.parser.outcomes import Answer, Move, Question, Refusal, Reply, Why, is_settled
from storyrunner.parser.scope import Scope
from storyrunner.parser.verbs import VERBS, Handler
from storyrunner.parser.vocabulary import is_direction, splits


class Reading(NamedTuple):
    command: Command
    """With things for its nouns, where they name things."""
    answer: Answer
    typed: Command
    claimed: bool = False
    """An option or an exit has this command."""


def interpret(scope: Scope, typed: Command) -> Reading | None:
    """None if nothing here has any use for the command."""
    if typed.verb == "talk" and typed.preposition == "about":
        # An option on this very topic is better than what the character always says.
        topics = (read(scope, typed._replace(verb=verb), claimed_only=True) for verb in ("talk", "ask", "tell"))
        if topic := next(filter(None, topics), None):
            return topic
    first = read(scope, typed)
    if first and is_settled(first.answer):
        return first
    for guess in other_verbs(scope, typed):
        reading = read(scope, guess)
        if reading and is_settled(reading.answer) and not (first and isinstance(reading.answer, Question)):
            return reading
        first = first or reading
    for guess in other_shapes(scope, typed):
        if (reading := read(scope, guess)) and is_settled(reading.answer):
            return reading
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
    lowest = min(ranks)
    best = [reading for reading, rank in zip(readings, ranks, strict=True) if rank == lowest]
    return _ask(scope, best) or best[0]


def is_far_fetched(scope: Scope, reading: Reading) -> bool:
    """A refusal that is about the wrong thing would only puzzle."""
    return scope.means_another(reading.typed.noun) or scope.means_another(reading.typed.noun2)


def claimed(scope: Scope, text: str) -> Answer | None:
    """By an option or an exit that has all this text as one command, whatever stops or commas are in it."""
    if answer := by_exit_word(scope, text):
        return answer
    command = scope.vocabulary.read(text)
    # `north. east` is two commands.
    if not command or (is_direction(command) and (may_be_several(text, scope.vocabulary.glossary) or "," in text)):
        return None
    reading = read(scope, command, claimed_only=True)
    return reading and reading.answer


def _meanings(scope: Scope, noun: int | str) -> list[tuple[int | str, bool]]:
    """Each with whether a built-in verb can take it: a thing in sight, or words that name none."""
    if isinstance(noun, int):
        return [(noun, noun in scope.seen)]
    if not noun or not scope.things:
        return [(noun, True)]
    things, seen = scope.named(noun), scope.seen
    meanings: list[tuple[int | str, bool]] = [(thing, thing in seen) for thing in things]
    if seen.isdisjoint(things) or noun in scope.vocabulary.phrases:
        meanings.append((noun, seen.isdisjoint(things)))
    return meanings


def _try(scope: Scope, command: Command, typed: Command, handler: Handler | None) -> Reading | None:
    claim = scope.vocabulary.simplest(command) if command.preposition and command not in scope.claims else command
    by_story = scope.try_command(claim) if claim in scope.vocabulary.written else None
    # An exit that is spelled like a built-in command, such as `l` for left, does not take that command's synonyms.
    if by_story and (command.verb == "go" or ((offer := scope.claimant(claim)) and not offer.built_in)):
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
                things.setdefault(scope.situation.catalogue.name(scope.things[noun]), noun)
        if len(things) > 1:
            text = scope.message("ask.which", things=[scope.things[thing] for thing in things.values()])
            return Reading(first.typed, Question(text, first.typed, second, tuple(things.values())), first.typed)
    return None


def _words(typed: Command) -> str:
    return " ".join(part for part in typed if part and isinstance(part, str))
