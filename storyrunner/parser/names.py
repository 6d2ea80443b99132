"""Which things a phrase can mean."""

from collections.abc import Callable, Iterable, Sequence, Set
from enum import IntEnum
from functools import lru_cache
from itertools import takewhile

from storyrunner.core.program import Thing
from storyrunner.messages import IN_ENGLISH
from storyrunner.parser.glossary import Glossary
from storyrunner.parser.grammar import plain_words
from storyrunner.parser.lexicon import PLURAL_ENDINGS, PREPOSITIONS
from storyrunner.parser.tokens import stems

_LINKS = frozenset(("of", "and", *PREPOSITIONS))
_NOTHING: frozenset[int] = frozenset()


class Fit(IntEnum):
    """How closely a phrase names a thing."""

    NAME = 0
    NOUN = 1
    """An alias, the id, or words that include the noun itself: `key` for the brass key."""
    PART = 2
    """`brass` for the brass key."""


def names_of(thing: Thing) -> tuple[str, ...]:
    return thing.name, *thing.aliases, *(thing.forms or {}).values()


class Names:
    """An index by word, so that looking a phrase up costs the same however many things there are."""

    def __init__(
        self, things: Sequence[Thing], plain: Callable[[str], list[str]] = plain_words, glossary: Glossary | None = None
    ) -> None:
        self._plain, self._glossary = plain, glossary or Glossary(IN_ENGLISH)
        self.by_word: dict[str, set[int]] = {}
        self._things = things
        self._names = [" ".join(self._plain(thing.name)) for thing in things]
        self._by_id: dict[str, set[int]] = {}
        self._by_name: dict[str, set[int]] = {}
        self._nouns: list[set[str]] = []
        self._owners: set[str] = set()
        self._matching = lru_cache(maxsize=512)(self._match)
        for thing in things:
            self._index(thing)

    def _index(self, thing: Thing) -> None:
        self._by_id.setdefault(" ".join(self._plain(thing.id)), set()).add(thing.number)
        nouns: set[str] = set()
        for name in names_of(thing):
            words = self._plain(name)
            self._owners.update(stems(name) if "'" in name or "’" in name else ())
            self._by_name.setdefault(" ".join(words), set()).add(thing.number)
            if thing.is_character and thing.article == "":
                nouns.update(words)
            elif self._glossary.is_foreign:
                # An adjective may stand on either side, and `porte` is no name for the `clé de la porte`.
                nouns.update(takewhile(lambda word: word not in _LINKS, words))
            else:
                # The nouns of `bottle of rum` are the words before each link, and the last.
                nouns.update(word for word, after in zip(words, [*words[1:], "of"], strict=False) if after in _LINKS)
            for word in (*words, *self._inflected(words[:-1])):
                self.by_word.setdefault(word, set()).add(thing.number)
        self._nouns.append(nouns)

    def _inflected(self, adjectives: list[str]) -> list[str]:
        """`mit der roten Lampe`, for the `rote Lampe`."""
        endings = self._glossary.adjective_endings
        stems = (word.removesuffix(ending) for word in adjectives for ending in endings if word.endswith(ending))
        return [stem + ending for stem in stems for ending in endings]

    def among(self, phrase: str, pool: Set[int] | None = None) -> Set[int]:
        found = self._matching(phrase)
        return found if pool is None else found & pool

    def _match(self, phrase: str) -> Set[int]:
        """The things that have all these words, or this id."""
        words, by_id = phrase.split(), self._by_id.get(phrase, _NOTHING)
        if not words or (_LINKS.issuperset(words) and phrase not in self._by_name):
            return by_id
        rarest, *others = sorted((self.by_word.get(word, _NOTHING) for word in words), key=len)
        found = rarest.intersection(*others) if others else rarest
        return found | by_id if by_id else found

    def owned(self, phrase: str) -> Set[int]:
        """`dr pell` for Dr. Pell's tonic."""
        return self.among(" ".join(f"{word}s" if word in self._owners else word for word in phrase.split()))

    def each_of(self, phrase: str) -> set[int]:
        """The things that a plural stands for: `gold coins`, `bottles of rum`, `knives`."""
        singulars = self._singulars(phrase)
        return {thing for form in singulars for thing in self.among(form) if self.fit(form, thing) < Fit.PART}

    def _singulars(self, phrase: str) -> Iterable[str]:
        if endings := self._glossary.plural_endings:
            # Adjectives agree too: `clés rouillées`.
            stems = ([word.removesuffix(ending) for ending in ("", *endings)] for word in phrase.split())
            return {" ".join(next((stem for stem in each if stem in self.by_word), each[0]) for each in stems)} - {
                phrase
            }
        head, link, rest = phrase.partition(" of ")
        return (head.removesuffix(many) + one + link + rest for many, one in PLURAL_ENDINGS if head.endswith(many))

    def fit(self, phrase: str, thing: int) -> Fit:
        if phrase == self._names[thing]:
            return Fit.NAME
        if thing in self._by_id.get(phrase, _NOTHING) or not self._nouns[thing].isdisjoint(phrase.split()):
            return Fit.NOUN
        return Fit.PART

    def written(self, phrase: str, owner: int | None) -> list[int]:
        """What an author means. `open door` is not about the door key, unless it is that key's own option."""
        exact = self._by_id.get(phrase, _NOTHING) | self._by_name.get(phrase, _NOTHING)
        if owner is not None and self.among(phrase, {owner}) and (not exact or self.fit(phrase, owner) < Fit.PART):
            return [owner]
        if by_id := [thing for thing in exact if self._things[thing].id == phrase]:
            return by_id
        return sorted(exact or (thing for thing in self.among(phrase) if self.fit(phrase, thing) < Fit.PART))
