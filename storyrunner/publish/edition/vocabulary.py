"""The words that the page understands when they are typed."""

from functools import cached_property
from typing import Any

from storyrunner.core.program import Page, Program, Thing
from storyrunner.core.steps import Command, Offer
from storyrunner.parser import lexicon
from storyrunner.parser.fallbacks import _IDLE_PARTICLES, _kin
from storyrunner.parser.grammar import plain_words
from storyrunner.parser.meta_commands import _NAMES
from storyrunner.parser.refusals import _SMALL_WORDS
from storyrunner.parser.verbs import VERBS
from storyrunner.parser.vocabulary import Vocabulary

_ROLES = {
    **{word: word for word in ("then", "again", "but", "it", "her")},
    **dict.fromkeys(lexicon.EVERYTHING, "all"),
    "g": "again",
    "except": "but",
    "them": "it",
    "him": "her",
}


class Words:
    def __init__(self, program: Program) -> None:
        self._program = program

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self._program)

    def _phrase(self, text: str) -> str:
        return " ".join(plain_words(text))

    def of_page(self, page: Page) -> list[str]:
        return [self._phrase(page.id), self._phrase(page.title)]

    def of_thing(self, thing: Thing) -> list[Any]:
        words = {word for name in (thing.name, *thing.aliases) for word in plain_words(name)}
        nouns = self._vocabulary.names._nouns[thing.number]
        return [self._phrase(thing.name), self._phrase(thing.id), sorted(words), sorted(nouns)]

    def of_offer(self, offer: Offer) -> dict[str, Any]:
        row = {"commands": list(map(_key, offer.commands))}
        if offer.exit is not None:
            room = offer.leads_to
            row["names"] = list(map(self._phrase, (offer.exit, *((room.heading, room.id) if room else ()))))
        return row

    def lexicon(self) -> dict[str, Any]:
        program = self._program
        words = {
            "articles": sorted(lexicon.ARTICLES),
            "prepositions": lexicon.PREPOSITIONS,
            "own": {word: name for word, name in _NAMES.items() if not word.isdigit()},
            "roles": _ROLES,
            "ways": lexicon.WAYS,
            "nearWays": {},
            "known": [],
        }
        if not (program.world.places or program.world.things or any(offer.commands for offer in program.written)):
            return words
        vocabulary = self._vocabulary
        return words | {
            "verbs": self._verbs(),
            "nearWays": lexicon.NEAR_WAYS | {verb: way for verb, way in lexicon.WAYS_OF_VERBS.items() if way != "back"},
            "known": sorted({*_SMALL_WORDS, *vocabulary.names.by_word, *vocabulary.other_words}),
        }

    def _verbs(self) -> dict[str, list[str]]:
        """Each phrase with its verb, and those of the terminal's guesses at it that this story has a use for."""
        grammar, written = self._vocabulary.grammar, self._vocabulary.written_verbs
        useful = {*written, *VERBS}
        verbs = {verb: verb for verb in (*lexicon.KIN, *sorted(self._vocabulary.verbs))} | grammar.verbs
        for phrase in sorted({*written, *lexicon.KIN}):
            head, _, particle = phrase.partition(" ")
            # `l under` is `look under`, but `get off` is not `take off`.
            synonyms = [word for word, verb in grammar.verbs.items() if verb == head and particle and head != "take"]
            verbs = {f"{word} {particle}": grammar.verbs.get(phrase, phrase) for word in synonyms} | verbs
        verbs = {f"{verb} {idle}": f"{verb} {idle}" for verb in sorted(written) for idle in _IDLE_PARTICLES} | verbs
        return {
            phrase: [verb, *(guess for kin in _kin(verb) if (guess := grammar.own.get(kin, kin)) in useful)]
            for phrase, verb in (verbs | {"go to": "go", "walk to": "go"}).items()
        }


def _key(command: Command) -> str:
    """As `command` in situation.js gives it."""
    parts = command if command.preposition else command[:1] if command.noun == "" else command[:2]
    return "|".join(f"\t{part}" if isinstance(part, int) else part for part in parts)
