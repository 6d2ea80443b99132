"""Lines that may make a move, plainest first. The dispatcher tries each, so none has to be certain."""

from collections.abc import Iterator, Sequence
from itertools import product

from storyrunner.core.moves import DIRECTIONS
from storyrunner.core.steps import ANY_DIRECTION, ANYTHING_ELSE, Command, Offer
from storyrunner.parser.lexicon import NEEDS_NO_OBJECT, ORDINALS
from storyrunner.parser.scope import Scope
from storyrunner.parser.tokens import words_of
from storyrunner.parser.vocabulary import EXIT, RESERVED
from storyrunner.rendering.describe import exit_word
from storyrunner.rendering.menu import Entry
from storyrunner.support.words import printable


def lines_for(scope: Scope, offer: Offer, menu: Sequence[Entry]) -> Iterator[str]:
    listed = [(number, entry) for number, entry in enumerate(menu, 1) if entry.offer is offer]
    for _, entry in listed:
        yield _one_line(entry.label.text)
    yield from _in_words(scope, offer)
    for number, _ in listed:
        yield str(number)
    # No label and no number is read after `please`.
    for line in _in_words(scope, offer):
        yield f"{scope.vocabulary.glossary.spelling('please')} {line}"


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def _in_words(scope: Scope, offer: Offer) -> Iterator[str]:
    vocabulary, situation = scope.vocabulary, scope.situation
    spelling = vocabulary.glossary.spelling
    typed = offer.typed_in(situation.catalogue) if offer.exit is None else exit_word(situation.program, offer)
    if typed and Command(" ".join(words_of(typed))) not in RESERVED:
        yield _one_line(typed)
    yield from map(_one_line, offer.translated[1:])
    for command in offer.commands:
        if command == ANY_DIRECTION:
            yield from map(spelling, DIRECTIONS)
        elif command == ANYTHING_ELSE:
            yield from map(spelling, ("wait", *sorted(NEEDS_NO_OBJECT), *DIRECTIONS))
        elif command.verb == EXIT:
            yield f"{spelling('go')} {command.noun}"
        else:
            synonyms = [word for word, verb in vocabulary.grammar.verbs.items() if verb == command.verb]
            nouns, seconds = _names(scope, command.noun), _names(scope, command.noun2)
            for verb, noun, noun2 in product(
                dict.fromkeys((spelling(command.verb), command.verb, *synonyms)), nouns, seconds
            ):
                yield _one_line(f"{verb} {noun} {vocabulary.grammar.spell(command.preposition)} {noun2}")


def _names(scope: Scope, noun: int | str) -> list[str]:
    if isinstance(noun, str):
        return [
            scope.vocabulary.glossary.spelling(noun) if noun in DIRECTIONS else scope.vocabulary.grammar.spell(noun),
            noun,
        ]
    thing = scope.things[noun]
    glossary = scope.vocabulary.glossary
    counted = [
        f"{'' if glossary.is_foreign else 'the'} {glossary.spelling(word)} {thing.name}" for word in ORDINALS[:5]
    ]
    position = scope.in_order(scope.pool | {noun}).index(noun) + 1
    ending = "th" if position % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(position % 10, "th")
    return [thing.name, *thing.aliases, *counted, thing.id, f"the {position}{ending} thing"]
