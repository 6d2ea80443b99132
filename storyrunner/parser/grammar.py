"""A typed command to an Intent. This knows a story's words, but nothing of where things are."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from storyrunner.parser.lexicon import ARTICLES, KIN, NEAR_WAYS, PREPOSITIONS, SYNONYMS, WAYS
from storyrunner.parser.tokens import fold, without_articles, words_of


class Intent(NamedTuple):
    """One command, as words: `put the key on the box` is `Intent("put", "key", "in", "box")`."""

    verb: str
    noun: str | None = None
    preposition: str | None = None
    noun2: str | None = None


_BUILT_IN = {word: verb for verb, words in SYNONYMS.items() for word in (verb, *words)}
_BETWEEN_NOUNS = frozenset(("and", "but", "except", *PREPOSITIONS))


def plain_words(text: str) -> list[str]:
    """With no articles, and one spelling for each preposition."""
    return _plain(words_of(text))


def _plain(words: Sequence[str]) -> list[str]:
    plain = [PREPOSITIONS.get(word, word) for word in without_articles(words)]
    for at in reversed(range(1, len(plain) - 1)):
        if plain[at] == "of" and plain[at - 1] in ("out", "off"):
            plain[at - 1 : at + 1] = ["from"]
    return plain


class Grammar:
    """English. `ForeignGrammar` reads other languages through it."""

    ways = WAYS
    plain: Callable[[str], list[str]] = staticmethod(plain_words)

    def __init__(self, verbs: Mapping[str, Sequence[str]], names: Iterable[str]) -> None:
        """`verbs` gives more synonyms for each verb, and `names` are those of the things."""
        self.own: dict[str, str] = {}
        """The story's synonyms, each with the verb that it stands for."""
        for verb, synonyms in verbs.items():
            self._join([phrase for word in (verb, *synonyms) if (phrase := " ".join(plain_words(word)))])
        self.verbs = _BUILT_IN | self.own
        self._longest = max(phrase.count(" ") for phrase in self.verbs) + 1
        # The prepositions at either end of a name, each with its neighbours: `round stone`, `lean-to`.
        self._openings: set[tuple[str, ...]] = set()
        self._closings: set[tuple[str, ...]] = set()
        for name in names:
            words = without_articles(words_of(name))
            if len(words) > 1 and words[0] in PREPOSITIONS:
                self._openings.update((words[0], later) for later in (*words[1:], "one"))
            if len(words) > 1 and words[-1] in PREPOSITIONS:
                self._closings.add((words[-2], words[-1]))

    def _join(self, phrases: list[str]) -> None:
        """Make them one verb. A built-in verb keeps its meaning, so that no built-in move is left without a word."""
        if not phrases:
            return
        known = [self.own.get(phrase, phrase) for phrase in phrases]
        known[0] = _BUILT_IN.get(known[0], known[0])
        verb = next((meaning for meaning in known if meaning in SYNONYMS), known[0])
        merged = {meaning for meaning in known if meaning not in SYNONYMS}
        self.own.update({phrase: verb for phrase, meaning in self.own.items() if meaning in merged})
        self.own.update(dict.fromkeys(merged, verb))

    def __call__(self, command: str) -> Intent | None:
        command = fold(command).removeprefix("please ")
        words = _plain(self._keep_names_whole(words_of(command)))
        if not words:
            return Intent(command) if command else None
        if way := self._direction(without_articles(words_of(command))):
            return Intent("go", way)
        verb, words = self._verb(words)
        for at, word in enumerate(words):
            if word in PREPOSITIONS:
                return Intent(verb, " ".join(words[:at]) or None, word, " ".join(words[at + 1 :]) or None)
        return Intent(verb, " ".join(words) or None)

    def way(self, text: str) -> str | None:
        """The direction that an exit's word is, if it is one."""
        return self.ways.get(" ".join(words_of(fold(text).removeprefix("go "))))

    def gist(self, text: str) -> list[str]:
        """What two spellings of one command have in common."""
        return plain_words(text)

    def spell(self, phrase: str, *sources: str) -> str:
        """Words that it has read, fit to be shown: as the first of the sources has them, where they are there."""
        return phrase

    def _keep_names_whole(self, words: Sequence[str]) -> Sequence[str]:
        """Make a preposition that is part of a name one word with its neighbour, so that nothing takes it for one."""
        if not words or not (self._openings or self._closings):
            return words
        head, kept, opened = words[0], [words[0]], False
        for at, word in enumerate(words[1:], 1):
            plain, before, after = PREPOSITIONS.get(word, word), words[at - 1], "".join(words[at + 1 : at + 2])
            # `put down jacket` and `turn lamp on` keep their verbs, whatever things are called.
            is_particle = f"{head} {plain}" in self.verbs or f"{head} {plain}" in KIN
            ends_noun = at > 1 and (after in _BETWEEN_NOUNS if after else not is_particle)
            if opened or (ends_noun and (before, word) in self._closings):
                kept[-1], opened = f"{PREPOSITIONS.get(kept[-1], kept[-1])} {plain}", False
            else:
                kept.append(word)
                starts_noun = not is_particle if at == 1 else before in ARTICLES or before in _BETWEEN_NOUNS
                opened = starts_noun and (word, after) in self._openings
        return kept

    def _direction(self, words: list[str]) -> str | None:
        """Read from the words as typed, since `go on` is not `go in`."""
        if len(words) == 1 and words[0] in NEAR_WAYS and words[0] not in self.own:
            return words[0]
        if self.verbs.get(words[0]) == "go":
            words = words[2:] if words[1:2] == ["to"] else words[1:]
        phrase = " ".join(words)
        return None if phrase in self.own else self.ways.get(phrase)

    def _verb(self, words: list[str]) -> tuple[str, list[str]]:
        """The verb, with any particle that belongs to it, and the words that are left."""
        for length in range(min(self._longest, len(words)), 1, -1):
            if verb := self.verbs.get(" ".join(words[:length])):
                return verb, words[length:]
        head, *rest = words
        verb = self.verbs.get(head, head)
        if verb == "go" and len(rest) > 1 and rest[0] == "to":
            return verb, rest[1:]
        at = _particle(rest)
        if at is None:
            return verb, rest
        # `get off` is not `take off`, but `l under` is `look under`.
        phrase = f"{head if verb == 'take' and head not in self.own else verb} {rest[at]}"
        verb = self.verbs.get(f"{head} {rest[at]}") or self.verbs.get(phrase, phrase)
        return verb, rest[:at] + rest[at + 1 :]


def _particle(words: list[str]) -> int | None:
    """Where the `up` is in `pick up key`, `pick key up` or `pick key up from floor`."""
    for at, word in enumerate(words):
        if word in PREPOSITIONS and (at in (0, len(words) - 1) or words[at + 1] in PREPOSITIONS):
            return at
    return None
