"""Naming things in good English."""

import re
from functools import lru_cache

from storyrunner.core.program import Thing

# The article goes by the sound: an hour, a unicorn, an X-ray, an 8-ball.
_VOWEL_SOUND = re.compile(
    r"(?i:hour|heir|hono|honest|(?!eu|ewe|uni(?![mnd])|u[bfklrstv][aeiou]|onc?e\b|oui)[aeiouàáâäåæèéêëìíîïòóôöøœùúûü]\w)"
    r"|(?i:[aefhilmnorsx]\b)|[FHLMNRSX][B-DF-HJ-NP-TV-Z]+\b|8|1[18]\b"
)
_HAS_ARTICLE = re.compile(r"(?:an?|the|some|your|my|his|her|their|our) ", re.IGNORECASE)
_IS_A_PHRASE = re.compile(r"(?:in|inside|on|at|by|under|outside|behind|beside|below|above|near) ", re.IGNORECASE)
_PLURAL_ARTICLES = frozenset(("some", "the", "several", "many", "a few", "two", "three", "four", "five", "your"))
_PLURAL_VERBS = {"is": "are", "has": "have", "does": "do"}


def indefinite(thing: Thing) -> str:
    """`a gull`, `some rope`, `the cook`, `Ada`."""
    if thing.article == "" or (thing.article is None and _HAS_ARTICLE.match(thing.name)):
        return thing.name
    return f"{thing.article or ('an' if _VOWEL_SOUND.match(thing.name) else 'a')} {thing.name}"


def definite(thing: Thing) -> str:
    if thing.article == "":
        return thing.name
    if thing.article is None and _HAS_ARTICLE.match(thing.name):
        return re.sub(r"(?i)^(?:an?|some) ", "the ", thing.name)
    return f"{'your' if thing.article == 'your' else 'the'} {thing.name}"


def is_plural(thing: Thing) -> bool:
    """`some coins`, but not `some rope`, `some glass` or `the bag of coins`."""
    noun = thing.name.lower().partition(" of ")[0]
    looks_plural = noun.endswith(("men", "children", "people", "teeth", "feet", "mice", "geese")) or (
        noun.endswith("s") and not noun.endswith(("ss", "us", "is"))
    )
    return looks_plural and (thing.article or "").lower() in _PLURAL_ARTICLES


def subject(thing: Thing, verb: str = "") -> str:
    """The start of a sentence, with the verb in agreement: `The coins are`, `The cook leaves`."""
    if is_plural(thing):
        verb = _PLURAL_VERBS.get(verb, verb.removesuffix("s"))
    return f"{capital(definite(thing))} {verb}".rstrip()


@lru_cache(maxsize=4096)
def signpost(word: str, name: str, article: str | None) -> str:
    """An exit with the room that it leads to: `west (to the kitchen)`, `up (to Paris)`, `out (On the Beach)`."""
    if name.lower() in word.lower():
        return word
    if article is None and _IS_A_PHRASE.match(name):
        return f"{word} ({name})"
    if article is None and _HAS_ARTICLE.match(name):
        return f"{word} (to {name[0].lower()}{name[1:]})"
    return f"{word} (to {name})" if article == "" else f"{word} (to {article or 'the'} {name})"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
