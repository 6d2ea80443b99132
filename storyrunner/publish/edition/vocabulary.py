"""The words that the page understands when they are typed. Each table is keyed as `typedWords` in strings.js reads."""

from collections import defaultdict
from functools import cached_property
from typing import Any

from storyrunner.core.program import Page, Program, Thing
from storyrunner.core.steps import Command, Offer
from storyrunner.parser import lexicon
from storyrunner.parser.fallbacks import IDLE_PARTICLES, kindred_verbs
from storyrunner.parser.grammar import plain_words
from storyrunner.parser.meta_commands import COMMAND_NAMES
from storyrunner.parser.names import Fit, names_of
from storyrunner.parser.refusals import SMALL_WORDS
from storyrunner.parser.verbs import VERBS
from storyrunner.parser.vocabulary import EXIT, RESERVED, Vocabulary
from storyrunner.rendering.describe import exit_word

_LONGEST_PHRASE = 6
_LINKS = ("of", "to", "with", "in", "over", "for", "from")
"""In another language, one of these may add nothing after a verb, or stand for `about`: `parle au garde du coffre`."""
_ROLES = {
    **{word: word for word in ("then", "and", "but", "it", "her")},
    **dict.fromkeys(lexicon.EVERYTHING, "all"),
    # An article with no noun is a pronoun: `prends-la`.
    "except": "but",
    "them": "it",
    "him": "her",
    "the": "it",
}


class Words:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._vocabulary = Vocabulary(program)
        self._glossary = self._vocabulary.glossary

    @cached_property
    def _small_words(self) -> dict[str, str]:
        """And the verbs that have a pronoun joined to them, `ábrela`, unless that spells a name, as `vela` does."""
        vocabulary, glossary = self._vocabulary, self._glossary
        joined = {
            word + ending: f"{word} {pronoun}"
            for ending, pronoun in glossary.enclitics.items()
            for word, verb in glossary.verbs.items()
            if self._program.world.things and (verb in VERBS or verb in vocabulary.written_verbs)
            if word + ending not in glossary.verbs and word + ending not in vocabulary.names.by_word
        }
        # The parser marks a noun that looks like an English article: `thé`.
        nouns = {word[:-1]: word for word in vocabulary.names.by_word if word.endswith("·")}
        return nouns | joined | glossary.small_words

    def _phrase(self, text: str) -> str:
        words, small, english = self._glossary.tokens(text), self._small_words, []
        while words:
            length = next((n for n in range(_LONGEST_PHRASE, 1, -1) if " ".join(words[:n]) in small), 1)
            english.append(small.get(" ".join(words[:length]), words[0]))
            words = words[length:]
        return " ".join(plain_words(" ".join(english)))

    def of_page(self, page: Page) -> list[str]:
        return [self._phrase(page.id), self._phrase(page.title)]

    @cached_property
    def _words_of_things(self) -> dict[int, set[str]]:
        found = defaultdict(set)
        for word, things in self._vocabulary.names.by_word.items():
            for thing in things:
                found[thing].add(word)
        return found

    def of_thing(self, thing: Thing) -> list[Any]:
        words = self._words_of_things[thing.number].union(*(self._phrase(name).split() for name in names_of(thing)))
        nouns = [word for word in sorted(words) if self._vocabulary.names.fit(word, thing.number) < Fit.PART]
        return [self._phrase(thing.name), self._phrase(thing.id), sorted(words), nouns]

    def of_offer(self, offer: Offer) -> dict[str, Any]:
        keys = list(map(_key, offer.commands))
        row = {"commands": keys}
        if aliases := [key for key in dict.fromkeys(self._aliases(offer)) if key not in keys]:
            row["aliases"] = aliases
        if offer.exit is not None:
            room = offer.leads_to
            names = exit_word(self._program, offer), *((room.heading, room.id) if room else ())
            row["names"] = list(map(self._phrase, names))
        return row

    def _aliases(self, offer: Offer) -> list[str]:
        """Its commands as the page reads them, and their very words in case the page cuts them otherwise."""
        if offer.place is None or offer.commands[0] in RESERVED:
            return []
        commands = [*offer.commands, *self._vocabulary.translated.get(offer, ())]
        if not self._glossary.is_empty:
            commands += [self._respelt(command) for command in commands if command.verb != EXIT]
            topics = [command for command in commands if command.preposition == "about"]
            commands += [topic._replace(preposition=self._phrase(link)) for topic in topics for link in _LINKS]
        return [*map(_key, commands), *(f"={self._phrase(words)}" for words in offer.translated or (offer.typed,))]

    def _respelt(self, command: Command) -> Command:
        nouns = (noun if isinstance(noun, int) else self._phrase(noun.replace("·", "")) for noun in command[1::2])
        return command._replace(noun=next(nouns), noun2=next(nouns))

    def lexicon(self) -> dict[str, Any]:
        program, glossary, vocabulary = self._program, self._glossary, self._vocabulary
        words = {
            "articles": sorted(lexicon.ARTICLES),
            "prepositions": lexicon.PREPOSITIONS,
            "dropsAccents": glossary.drops_accents,
            "respellings": [*glossary.respellings],
            "elisions": glossary.elisions,
            "smallWords": self._small_words,
            "verbLast": glossary.verb_last,
            "own": {
                self._phrase(word): name for word, name in (glossary.own | COMMAND_NAMES).items() if word.isalpha()
            },
            "roles": _ROLES,
            "ways": lexicon.WAYS,
            "nearWays": {},
            "known": [],
        }
        if not (program.world.places or program.world.things or vocabulary.written):
            return words
        verbs = self._verbs()
        leaning = {phrase: lexicon.WAYS_OF_VERBS.get(first, "back") for phrase, (first, *_) in verbs.items()}
        spelt = {self._phrase(phrase): way for phrase, way in (vocabulary.grammar.ways | glossary.ways).items()}
        return words | {
            "verbs": {phrase: self._with_guesses(meanings) for phrase, meanings in verbs.items()},
            "ways": vocabulary.grammar.ways,
            "nearWays": lexicon.NEAR_WAYS | spelt | {phrase: way for phrase, way in leaning.items() if way != "back"},
            "known": sorted({*SMALL_WORDS, *vocabulary.names.by_word, *vocabulary.other_words}),
        }

    def _verbs(self) -> dict[str, list[str]]:
        """Each phrase that can begin a command, with the verbs that it may be, likeliest first."""
        grammar, written = self._vocabulary.grammar, sorted(self._vocabulary.written_verbs)
        english = {verb: verb for verb in (*lexicon.KIN, *sorted(self._vocabulary.verbs))} | grammar.verbs
        foreign = [(self._phrase(phrase), english.get(verb, verb)) for phrase, verb in self._glossary.verbs.items()]
        heads = [*foreign, *((self._phrase(phrase), verb) for phrase, verb in english.items()), *english.items()]
        heads += self._vocabulary.inflections.items()
        particles = defaultdict(list)
        for verb in (*english, *(f"{verb} {idle}" for verb in written for idle in IDLE_PARTICLES)):
            head, _, particle = verb.partition(" ")
            # `l under` is `look under`, but `get off` is not `take off`.
            if particle and (head != "take" or verb in written):
                particles[head].append((particle, english.get(verb, verb)))
        pairs = [*heads, *((f"{phrase} to", verb) for phrase, verb in heads if verb == "go")]
        pairs += ((f"{phrase} {particle}", verb) for phrase, head in heads for particle, verb in particles[head])
        useful = [pair for pair in foreign if not {*VERBS, *written}.isdisjoint(self._with_guesses([pair[1]]))]
        pairs += ((f"{phrase} {link}", verb) for phrase, verb in useful for link in _LINKS[:4])
        verbs = defaultdict(list)
        for phrase, verb in dict.fromkeys(pairs):
            verbs[phrase].append(verb)
        return verbs

    def _with_guesses(self, verbs: list[str]) -> list[str]:
        """Those of the terminal's guesses that this story has a use for."""
        own, written = self._vocabulary.grammar.own, self._vocabulary.written_verbs
        guesses = (own.get(guess, guess) for verb in verbs for guess in kindred_verbs(verb))
        return [*dict.fromkeys((*verbs, *(guess for guess in guesses if guess in written or guess in VERBS)))]


def _key(command: Command) -> str:
    """As `command` in situation.js gives it."""
    parts = command if command.preposition else command[:1] if command.noun == "" else command[:2]
    return "|".join(f"\t{part}" if isinstance(part, int) else part for part in parts)
