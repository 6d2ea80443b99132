"""A language's words, each with the English one that the grammar knows it by. They are data: see messages/words."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from storyrunner.core.moves import DIRECTIONS
from storyrunner.core.program import Program
from storyrunner.messages import ENGLISH, Catalogue
from storyrunner.messages.catalogue import OWN_COMMANDS, WORDS, read_data, split_words
from storyrunner.messages.languages import SHIPPED
from storyrunner.parser.lexicon import KIN, ORDINALS, PREPOSITIONS, PRONOUNS, SYNONYMS
from storyrunner.parser.tokens import fold, words_of

_SMALL_WORDS = (
    *("the", "of", "and", "then", "all", "both", "except", "please", "oops", "me", "here", "floor", "on floor"),
    *(word for word in PREPOSITIONS if word not in DIRECTIONS),
    *PRONOUNS,
    *ORDINALS,
)
MEANINGS = tuple(dict.fromkeys((*OWN_COMMANDS, *DIRECTIONS, *_SMALL_WORDS, *SYNONYMS, *KIN)))
"""The English words that a language can give its own for. `in`, `out`, `up` and `down` are the directions."""

_ACCENTS = re.compile("[\u0300-\u036f]")


class Glossary:
    """English words work in every language, unless the language has a use of its own for them."""

    def __init__(self, catalogue: Catalogue) -> None:
        is_english = catalogue.base == ENGLISH
        data = read_data(WORDS, f"{catalogue.base}.toml") if catalogue.base in SHIPPED and not is_english else {}
        self.is_shipped = bool(data)
        self.is_foreign = self.drops_accents = not is_english
        self.respellings: list[list[str]] = data.get("respellings", [])
        self.plural_endings: list[str] = data.get("plural_endings", [])
        self.adjective_endings: list[str] = data.get("adjective_endings", [])
        self.verb_endings: list[list[str]] = data.get("verb_endings", [])
        self.enclitics: dict[str, str] = data.get("enclitics", {})
        self.verb_last: bool = data.get("verb_last", False)
        listed = [*_own_words(catalogue), *data.get(WORDS, {}).items()]
        written = [
            (name.replace("_", " "), word) for name, words in listed for word in split_words(words) if words_of(word)
        ]
        self.spellings: dict[str, list[str]] = {}
        """As they are written, by their meaning. The first is the one to show."""
        for meaning, word in written:
            self.spellings.setdefault(meaning, []).append(word)
        self.is_empty = is_english and not written
        self.elisions = sorted({self.fold(word)[:-1] for _, word in written if word.endswith(("'", "’"))})
        self._elided = re.compile(rf"\b({'|'.join(map(re.escape, self.elisions))})'") if self.elisions else None
        # All of these go from a folded phrase to its meaning. Where two meanings share one, the first has it.
        self.own: dict[str, str] = {}
        self.ways: dict[str, str] = {}
        self.small_words: dict[str, str] = {}
        self.pronouns: dict[str, str] = {}
        self.verbs: dict[str, str] = {}
        for meaning, word in written:
            self._table(meaning).setdefault(" ".join(self.tokens(word)), meaning)
        # `la` is an article before it is a pronoun, and `salir` a way out before it is the way to quit.
        self.small_words = self.pronouns | self.small_words
        self.verbs = self.own | self.verbs

    def _table(self, meaning: str) -> dict[str, str]:
        kinds = (
            (OWN_COMMANDS, self.own),
            (DIRECTIONS, self.ways),
            (PRONOUNS, self.pronouns),
            (_SMALL_WORDS, self.small_words),
        )
        return next((table for meanings, table in kinds if meaning in meanings), self.verbs)

    def fold(self, text: str) -> str:
        text = fold(text)
        if self.drops_accents and not text.isascii():
            text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
        for old, new in self.respellings:
            text = text.replace(old, new)
        return text

    def tokens(self, text: str) -> tuple[str, ...]:
        text = self.fold(text)
        return words_of(self._elided.sub(r"\1 ", text) if self._elided else text)

    def spelling(self, meaning: str) -> str:
        return self.spellings.get(meaning, (meaning,))[0]

    def pattern(self, *meanings: str) -> str:
        """Matches those words as they are typed, with or without their accents."""
        words = [*meanings, *(word for meaning in meanings for word in self.spellings.get(meaning, ()))]
        forms = sorted({*words, *map(self.fold, words)}, key=lambda form: (-len(form), form))
        return f"(?:{'|'.join(map(re.escape, forms))})"


def _own_words(catalogue: Catalogue) -> Iterator[tuple[str, str]]:
    """What the story gives, and what it calls the directions."""
    # Its words come first, since the first is the one that is shown.
    for id, words in sorted(catalogue.reworded.items(), key=lambda entry: entry[0], reverse=True):
        section, _, meaning = id.partition(".")
        if section in (WORDS, "way", "toward") and meaning.replace("_", " ") in MEANINGS:
            yield meaning, words


def glossary_of(program: Program) -> Glossary:
    return _glossary(program.catalogue)


_glossary = lru_cache(maxsize=64)(Glossary)
