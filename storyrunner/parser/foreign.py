"""Reading another language: a line is put into the words of the English grammar, which does the rest."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from storyrunner.messages.catalogue import LONGEST_PHRASE
from storyrunner.parser.glossary import Glossary
from storyrunner.parser.grammar import Grammar, Intent, plain_words
from storyrunner.parser.lexicon import ARTICLES, GIVING, KIN, PREPOSITIONS, WAYS, WAYS_OF_VERBS
from storyrunner.parser.tokens import without_articles

_AS_NOUN = "·"
"""Marks a word that would otherwise be taken for an article or a preposition: `thé`, `sobre`."""
_TALKING = ("talk", "ask", "tell")
_LINKS = {
    **{verb: dict.fromkeys(("of", "onto", "over", "to", "for", "from"), "about") for verb in _TALKING},
    **{verb: {"of": "from"} for verb in ("take", "take out", "get out", "remove", "steal")},
}
_IDLE = {
    **dict.fromkeys(_TALKING, ("to", "with")),
    **dict.fromkeys(("look", "examine", "take"), ("of", "to")),
    **dict.fromkeys(("go", *WAYS_OF_VERBS), ("of", "to", "into")),
    **dict.fromkeys(GIVING, ("of", "to")),
}
"""What adds nothing straight after each verb: `parle au garde`, `prends du pain`, `mira a Ana`, `baja al sótano`."""

Words = Sequence[str]


class ForeignGrammar(Grammar):
    def __init__(self, glossary: Glossary, verbs: Mapping[str, Sequence[str]], names: Iterable[str]) -> None:
        self._glossary, self._small = glossary, glossary.small_words
        self.plain = lru_cache(maxsize=512)(self._plain)
        names = list(names)
        bare = [self._bare(name) for name in names]
        self._name_words = {word for name in bare for word in name}
        ends = {word for name in bare for word in (*name[:1], *name[-1:])}
        self._nouns = {word for word in ends if word in self._small or word in ARTICLES}
        self._pairs = {pair for name in bare for pair in pairwise(name)}
        in_english = [" ".join(self._english(glossary.tokens(name))) for name in names]
        self._triples = {
            triple
            for words in map(plain_words, in_english)
            for triple in zip(words, words[1:], words[2:], strict=False)
        }
        self._verbs = dict(glossary.verbs)
        own = {self._adopt(verb): [*map(self._adopt, synonyms)] for verb, synonyms in verbs.items()}
        super().__init__(own, in_english)
        self.ways = WAYS | {
            phrase: way
            for words, way in glossary.ways.items()
            # `sortir` stays a verb, which falls back on the direction.
            if words not in glossary.verbs
            for spelt in [" ".join(word for word in self._english(words.split()) if word != "the")]
            for phrase in (words, spelt, f"to {spelt}")
        }

    def _adopt(self, verb: str) -> str:
        phrase = " ".join(self._glossary.tokens(verb))
        return self._verbs.setdefault(phrase, phrase)

    def _bare(self, name: str) -> Words:
        """Without the articles in front. `thé vert` has none."""
        first, _, rest = name.lower().partition(" ")
        words = self._glossary.tokens(rest if rest and first in ARTICLES else name)
        while len(words) > 1 and self._small.get(words[0]) == "the":
            words = words[1:]
        return words

    def _plain(self, text: str) -> list[str]:
        return plain_words(" ".join(self._english(self._glossary.tokens(text))))

    def way(self, text: str) -> str | None:
        return self._glossary.ways.get(" ".join(self._glossary.tokens(text))) or super().way(text)

    def gist(self, text: str) -> list[str]:
        return plain_words(self._command(text))

    def __call__(self, command: str) -> Intent | None:
        return super().__call__(self._command(command) or command)

    def _command(self, text: str) -> str:
        phrases = self._phrases(self._glossary.tokens(text))
        words = [word for phrase, meaning in phrases if meaning != "please" for word in phrase]
        if not words or " ".join(words) in self.ways:
            return " ".join(words)
        verb, others = self._take_verb(words)
        rest = self._english(others, is_object=bool(verb))
        return " ".join((verb, *self._linked(self.verbs.get(verb, verb), rest, set(words)))).strip()

    def _take_verb(self, words: list[str]) -> tuple[str, list[str]]:
        """The verb in English, if there is one that is known, and the other words."""
        verbs, head = self._verbs, words[0]
        if self._glossary.verb_last:
            # The first word of `Grab öffnen` is no verb here.
            if head in self._name_words and len(words) > 1 and words[-1] in verbs and words[-1] not in self._name_words:
                return verbs[words[-1]], words[:-1]
            if len(words) > 2 and head not in verbs and (verb := verbs.get(" ".join(words[-2:]))):
                return verb, words[:-2]
            # `heb die Lampe auf`, `schließ die Kiste auf mit dem Schlüssel`
            for at in range(len(words) - 1, 0, -1):
                if self._ends_phrase(words, at) and (verb := verbs.get(f"{head} {words[at]}")):
                    return verb, words[1:at] + words[at + 1 :]
        elif head in self._glossary.pronouns or self._small.get(head) == "all":
            # `l'allumer` and `tout prendre`, but not `la porte` or `la marche`.
            second = "".join(words[1:2])
            if second not in self._name_words and verbs.get(second, "go") != "go":
                return verbs[second], [head, *words[2:]]
        for length in range(min(LONGEST_PHRASE, len(words)), 0, -1):
            # `zieh an dem Seil` is not `zieh … an`.
            is_preposition = length > 1 and self._small.get(words[length - 1]) in PREPOSITIONS and head in verbs
            if not is_preposition and (verb := verbs.get(" ".join(words[:length]))):
                return verb, words[length:]
        if head in self.verbs or head in KIN:
            return head, words[1:]
        for ending, pronoun in () if head in self._name_words else self._glossary.enclitics.items():
            if head.endswith(ending) and (verb := verbs.get(head.removesuffix(ending))):
                # In `dale el pan al guardia` and `cógelo todo`, what the pronoun stands for is said too.
                is_idle = {"him": "to", "it": "all"}.get(pronoun, "") in map(self._small.get, words[1:])
                return verb, words[1:] if is_idle else [pronoun, *words[1:]]
        if self._glossary.verb_last and len(words) > 1:
            last = words[-1]
            is_noun = last in self._name_words or last in self._glossary.ways
            if last in verbs or (not is_noun and (head in self._name_words or head in self._small)):
                return verbs.get(last, last), words[:-1]
        return ("", words) if head in self._small else (head, words[1:])

    def _ends_phrase(self, words: Words, at: int) -> bool:
        after = self._small.get(words[at + 1]) if at + 1 < len(words) else "and"
        return after == "and" or (after in PREPOSITIONS and words[at + 1] not in self._nouns)

    def _english(self, words: Words, is_object: bool = False) -> list[str]:
        """With the small words in English. After a verb, an article that has no noun is a pronoun: `prends-la`."""
        english, at = list[str](), 0
        for phrase, meaning in self._phrases(words):
            if len(phrase) == 1 and self._is_noun(words, at):
                meaning = words[at] + _AS_NOUN
            elif is_object and len(phrase) == 1 and self._ends_phrase(words, at):
                meaning = self._glossary.pronouns.get(words[at], meaning)
            english.append(meaning)
            at += len(phrase)
        return english

    def _phrases(self, words: Words) -> Iterator[tuple[Words, str]]:
        """Each small word, which may be several such as `à propos de`, with its meaning. Any other means itself."""
        at = 0
        while at < len(words):
            phrases = (words[at : at + length] for length in range(LONGEST_PHRASE, 1, -1))
            phrase = next((each for each in phrases if " ".join(each) in self._small), words[at : at + 1])
            yield phrase, self._small.get(" ".join(phrase), words[at])
            at += len(phrase)

    def _is_noun(self, words: Words, at: int) -> bool:
        if words[at] not in self._nouns:
            return False
        if at + 1 == len(words) or (at and self._small.get(words[at - 1]) == "the"):
            return True
        return (words[at], words[at + 1]) in self._pairs or self._small.get(words[at + 1], "the") != "the"

    def _linked(self, verb: str, words: list[str], typed: set[str]) -> list[str]:
        """One word may be `of`, `from` or `about`. It goes by the verb, unless it is in a name or typed in English."""
        words = without_articles(words)
        if len(words) > 1 and words[0] in _IDLE.get(verb, ("of",)) and words[0] not in typed:
            words = words[1:]
        if verb == "look" and verb not in typed and words and words[0] not in PREPOSITIONS:
            return ["at", *words]
        links, plain = _LINKS.get(verb, {}), [PREPOSITIONS.get(word, word) for word in words]
        for at, word in enumerate(words):
            if word in links and word not in typed and tuple(plain[max(0, at - 1) : at + 2]) not in self._triples:
                words[at] = links[word]
        return words

    def spell(self, phrase: str, *sources: str) -> str:
        glossary = self._glossary
        if " " in phrase and phrase in glossary.spellings:
            return glossary.spelling(phrase)
        written = (word for source in reversed(sources) for word in re.findall(r"\w+", source))
        known = {glossary.fold(word): word for word in written}

        def spelt(word: str) -> str:
            meaning = "into" if word == "in" else word
            return known.get(word.removesuffix(_AS_NOUN)) or glossary.spelling(meaning).removesuffix(_AS_NOUN)

        return " ".join(map(spelt, phrase.split()))
