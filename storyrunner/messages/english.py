"""English grammar: which article a name takes, and whether it is plural."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Protocol

# The article goes by the sound: an hour, a unicorn, an X-ray, an 8-ball.
_VOWEL_SOUND = re.compile(
    r"(?i:hour|heir|hono|honest|(?!eu|ewe|uni(?![mnd])|u[bfklrstv][aeiou]|onc?e\b|oui)[aeiouàáâäåæèéêëìíîïòóôöøœùúûü]\w)"
    r"|(?i:[aefhilmnorsx]\b)|[FHLMNRSX][B-DF-HJ-NP-TV-Z]+\b|8|1[18]\b"
)
_HAS_ARTICLE = re.compile(r"(?:(an?|some)|the|your|my|his|her|their|our) ", re.IGNORECASE)
_IS_A_PHRASE = re.compile(r"(?:in|inside|on|at|by|under|outside|behind|beside|below|above|near) ", re.IGNORECASE)
_PLURAL_ARTICLES = frozenset(("some", "the", "several", "many", "a few", "two", "three", "four", "five", "your"))


class Noun(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def article(self) -> str | None:
        """None for `a` or `an`, and empty for a proper name."""

    @property
    def forms(self) -> Mapping[str, str] | None:
        """Its name as sentences need it, such as `the`, where the story gives that."""


class Countable(Noun, Protocol):
    @property
    def plural(self) -> bool | None:
        """None if the story does not say."""


@lru_cache(maxsize=4096)
def with_article(name: str, article: str | None, definite: bool) -> tuple[str | None, str]:
    """The id of the entry that gives a thing's name its article, if it needs one, and the name to put in that."""
    if article is None and (own := _HAS_ARTICLE.match(name)):
        return ("noun.the", name[own.end() :]) if definite and own[1] else (None, name)
    if article == "":
        return None, name
    if definite and article != "your":
        return "noun.the", name
    return "noun.given" if article else "noun.an" if _VOWEL_SOUND.match(name) else "noun.a", name


@lru_cache(maxsize=4096)
def signpost(name: str, article: str | None) -> tuple[str, str]:
    """The same for a room behind an exit: `west (to the kitchen)`, `up (to Paris)`, `out (On the Beach)`."""
    if article is None and _IS_A_PHRASE.match(name):
        return "exit.place", name
    if article is None and _HAS_ARTICLE.match(name):
        return "exit.to", name[0].lower() + name[1:]
    return ("exit.to_the", name) if article is None else ("exit.to", f"{article} {name}" if article else name)


def is_plural(noun: Noun) -> bool:
    """`some coins`, but not `some rope`, `some glass` or `the bag of coins`."""
    head = noun.name.lower().partition(" of ")[0]
    looks_plural = head.endswith(("men", "children", "people", "teeth", "feet", "mice", "geese")) or (
        head.endswith("s") and not head.endswith(("ss", "us", "is"))
    )
    return looks_plural and (noun.article or "").lower() in _PLURAL_ARTICLES


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
