"""The sentences of one story: looking up an entry by its id, and filling its holes."""

import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any

from storyrunner.messages import english
from storyrunner.messages.english import Countable, Noun, capital
from storyrunner.messages.languages import ENGLISH, SHIPPED
from storyrunner.messages.plurals import CATEGORIES, plural_rule
from storyrunner.messages.templates import form_in, parse

Hole = str | int | Noun | Sequence[str | Noun]
Entry = str | dict[str, str]
"""A template, or one for each plural category, with the hole that they go `by` and the `language` that they are in."""

WORDS = "words"
"""The section of the ids that give words for the player to type. They are no sentences."""
OWN_COMMANDS = ("undo", "save", "load", "restart", "look", "hint", "help", "menu", "quit")
LONGEST_PHRASE = 4
"""The most words in one spelling. Those of the player's own commands have one."""
ALWAYS_ENGLISH = ("fault", "site", "picker")
"""The sections that are for the writer, or for a reader who has no story yet."""
EUPHONY = {"es": ((" y ", " e ", "h?[ií](?![aeo])"), (" o ", " u ", "h?[oó]"))}
"""A joining word that changes before its own sound: `Ana e Inés`, `este u oeste`."""


def data_file(*path: str) -> str:
    return os.path.join(os.path.dirname(__file__), *path)


def read_data(*path: str) -> dict[str, Any]:
    with open(data_file(*path), "rb") as file:
        return tomllib.load(file)


@cache
def shipped(language: str, folder: str = "") -> dict[str, Entry]:
    """The terminal's entries, or with the folder `page` those that only the published page has."""
    sections = read_data(folder, f"{language}.toml") if language in SHIPPED else {}
    return {
        f"{section}.{name}": entry if isinstance(entry, str) else entry | {"language": language}
        for section, entries in sections.items()
        for name, entry in entries.items()
    }


def originals() -> dict[str, Entry]:
    """Every entry that a story can reword, in English."""
    entries = shipped(ENGLISH) | shipped(ENGLISH, "page")
    return {id: entry for id, entry in entries.items() if id.partition(".")[0] not in ALWAYS_ENGLISH}


@cache
def word_ids() -> list[str]:
    return [f"{WORDS}.{name}" for name in read_data(WORDS, f"{ENGLISH}.toml")[WORDS]]


def split_words(words: str) -> list[str]:
    return [phrase for word in re.split("[,、，\n]", words) if (phrase := " ".join(word.split()))]


def split_id(id: str) -> tuple[str, str]:
    """`take.full.few` is the form `few` of the entry `take.full`."""
    entry, _, category = id.rpartition(".")
    return (entry, category) if category in CATEGORIES and "." in entry else (id, "")


class Catalogue:
    """It never changes, so games and threads share it."""

    def __init__(self, language: str = ENGLISH, reworded: Mapping[str, str] | None = None) -> None:
        """`reworded` must have passed `rewording.flaws`. A plural form's id ends in its category."""
        self.language = language
        self.base = language.partition("-")[0]
        """The language without its region."""
        self.reworded = reworded or {}

    @cached_property
    def entries(self) -> dict[str, Entry]:
        return self._entries("")

    @cached_property
    def page_entries(self) -> dict[str, Entry]:
        return self._entries("page")

    def _entries(self, folder: str) -> dict[str, Entry]:
        original = shipped(ENGLISH, folder)
        own: dict[str, Entry] = {}
        for full_id, words in self.reworded.items():
            id, category = split_id(full_id)
            if not category and id in original:
                own[id] = words
            elif isinstance(entry := original.get(id), dict):
                forms = own.setdefault(id, {"by": entry["by"], "language": self.language})
                if isinstance(forms, dict):
                    forms[category] = words
                    # The last form that is given stands in for those that are not.
                    forms["other"] = self.reworded.get(f"{id}.other", words)
        return original | shipped(self.base, folder) | own

    def message(self, id: str, /, **holes: Hole) -> str:
        """Only the entry is read as a template: what fills a hole stays as it is, braces and all."""
        words, rest = parse(self.template(id, holes))
        for name, styles, after in rest:
            value = holes[name]
            words += (value if type(value) is str and not styles else self.fill(value, styles)) + after
        return words

    def sentences(self, *parts: str) -> str:
        """Whole sentences, one after another. Empty ones are left out."""
        return parts[0] if len(parts) == 1 else self.message("list.between_sentences").join(filter(None, parts))

    def template(self, id: str, holes: Mapping[str, Any]) -> str:
        entry = self.entries[id]
        if isinstance(entry, str):
            return entry
        by = holes[entry["by"]]
        if isinstance(by, (int, list, tuple)):
            category = plural_rule(entry["language"]).category(by if isinstance(by, int) else len(by))
        else:
            category = "other" if self.is_plural(by) else "one"
        return entry.get(category, entry["other"])

    def fill(self, value: Any, styles: list[str]) -> str:
        if type(value) is int:
            return self.number(f"{value:,}") if "grouped" in styles else str(value)
        form = form_in(styles)
        if isinstance(value, (list, tuple)):
            words = self._join([self.name(each, form) for each in value], styles)
        else:
            words = self.name(value, form)
        return capital(words) if "capital" in styles else words

    def number(self, english: str) -> str:
        """`1,250` or `37.5%`, with this language's marks."""
        marks = {",": "list.thousands", ".": "list.decimal", "%": "list.percent"}
        return "".join(self.message(marks[each]) if each in marks else each for each in english)

    def name(self, noun: str | Noun, form: str | None = "the") -> str:
        """A form that the noun lacks is made only in English. Elsewhere the name stands with its article, if any."""
        if isinstance(noun, str):
            return noun
        if form and noun.forms and form in noun.forms:
            return noun.forms[form]
        if form != "the" and form != "a":
            return noun.name
        if self.base == ENGLISH:
            id, name = english.with_article(noun.name, noun.article, form == "the")
            return self.message(id, article=noun.article or "", name=name) if id else name
        if noun.forms and (other := noun.forms.get("the") or noun.forms.get("a")):
            return other
        if not noun.article or noun.article.endswith(("'", "’")):
            return (noun.article or "") + noun.name
        return self.message("noun.given", article=noun.article, name=noun.name)

    def is_plural(self, noun: Countable) -> bool:
        return self.base == ENGLISH and english.is_plural(noun) if noun.plural is None else noun.plural

    def signpost(self, room: Noun) -> tuple[str, str]:
        """The id of the entry for an exit to a room that is known, and the words for its hole `room`."""
        if self.base == ENGLISH and "to" not in (room.forms or ()):
            return english.signpost(room.name, room.article)
        return "exit.place", self.name(room, "to")

    def _join(self, parts: list[str], styles: list[str]) -> str:
        if len(parts) < 2:
            return "".join(parts)
        if "commas" in styles or "semicolons" in styles:
            return self.message("list.comma" if "commas" in styles else "list.semicolon").join(parts)
        first = parts[0] if len(parts) == 2 else self.message("list.comma").join(parts[:-1])
        joined = self.message("list.or" if "or" in styles else "list.and", first=first, last=parts[-1])
        for word, other, sound in EUPHONY.get(self.base, ()):
            if joined == first + word + parts[-1] and re.match(sound, parts[-1], re.IGNORECASE):
                return first + other + parts[-1]
        return joined

    @cached_property
    def forms(self) -> set[str]:
        """The forms of things' names that its sentences use."""
        entries = (*self.entries.values(), *self.page_entries.values())
        templates = (each for entry in entries for each in ([entry] if isinstance(entry, str) else entry.values()))
        return {form for template in templates for _, styles, _ in parse(template)[1] if (form := form_in(styles))}


@lru_cache(maxsize=64)
def catalogue_for(language: str, reworded: tuple[tuple[str, str], ...] = ()) -> Catalogue:
    return Catalogue(language, dict(reworded))
