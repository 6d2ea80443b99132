"""Reading a story's language, and the built-in sentences that it rewords."""

from collections.abc import Iterator

from storyrunner.messages.catalogue import (
    ALWAYS_ENGLISH,
    LONGEST_PHRASE,
    OWN_COMMANDS,
    WORDS,
    Entry,
    data_file,
    originals,
    split_id,
    split_words,
    word_ids,
)
from storyrunner.messages.languages import ENGLISH, english_name, language_names, language_tag
from storyrunner.messages.plurals import CATEGORIES, plural_rule
from storyrunner.messages.rewording import flaws, holes_of
from storyrunner.model.lints.punctuation import report_bare_markup, warn_if_cut
from storyrunner.model.text_reading import TextReader
from storyrunner.support.words import closest, code, nfc, plural, series
from storyrunner.syntax.yaml.nodes import Mapping, Node, Scalar, is_null

_COUNTRIES = {
    "jp": "ja",
    "cn": "zh",
    "gr": "el",
    "dk": "da",
    "cz": "cs",
    "ua": "uk",
    "sp": "es",
    "us": "en",
    "gb": "en",
}
"""What people write for a language, and is its country's code."""


def read_language(reader: TextReader, node: Node | None) -> str:
    if not (scalar := reader.scalar(node, "a language")):
        return ENGLISH
    reader.model.language_place = scalar
    if tag := language_tag(written := scalar.text.strip()):
        return tag
    meant = _COUNTRIES.get(written.lower()) or language_names().get(closest(written, language_names()) or "")
    help = "Write its tag, such as `fr` or `pt-BR`, or its name in English."
    if meant:
        help = f"Did you mean `{meant}`, for {english_name(meant)}?"
    reader.log.add("bad-value", scalar, f"{code(written)} is not a language.", help)
    return meant or ENGLISH


def _listed_in(folder: str = "") -> str:
    return f"`{data_file(folder, f'{ENGLISH}.toml')}`"


class MessageReader:
    """The things must have been read, since a sentence may use any form that their names have."""

    def __init__(self, reader: TextReader) -> None:
        self.reader, self.log, self.model = reader, reader.log, reader.model
        self._originals = originals()
        self._forms = sorted({form for thing in self.model.things.values() for form in thing.forms or ()})
        self._plurals: dict[str, tuple[Scalar, set[str]]] = {}

    def read(self, node: Node) -> None:
        for id, key, value in self._flattened(node):
            if id in self.model.messages:
                self.log.add("duplicate-key", key, f"{code(id)} is reworded twice.", "Remove one of the two.")
            elif id.partition(".")[0] == WORDS:
                self._words(id, key, value)
            else:
                self._sentence(id, key, value)
        for id, (key, given) in self._plurals.items():
            self._check_plural(id, key, given)

    def _flattened(self, node: Node, prefix: str = "") -> Iterator[tuple[str, Scalar, Node]]:
        """`done.take: …` and `done: {take: …}` are the same."""
        for name, (key, value) in self.reader.entries(node, "done.take: You pocket {thing:the}."):
            id = prefix + name.strip()
            is_entry = split_id(id)[1] or isinstance(self._originals.get(id), str)
            if isinstance(value, Mapping) and not is_entry and id.count(".") < 2:
                yield from self._flattened(value, f"{id}.")
            else:
                yield id, key, value

    def _words(self, id: str, key: Scalar, value: Node) -> None:
        words = [word for written in self.reader.ids(value) for word in split_words(written)]
        most = 1 if id.partition(".")[2] in OWN_COMMANDS else LONGEST_PHRASE
        if id not in word_ids():
            meant = closest(id, word_ids())
            help = (
                f"Did you mean `{meant}`?"
                if meant
                else f"The ids are in {_listed_in(WORDS)}. Put other verbs under `verbs`."
            )
            self.log.add("unknown-key", key, f"There is no message {code(id)}.", help)
        elif not words:
            self.reader.wrong(value, "what the player can type", f"List the words, as in `{id}: [one, another]`.")
        elif long := [word for word in words if len(word.replace("-", " ").split()) > most]:
            message = f"{code(long[0])} has more than the {plural(most, 'word')} that `{id}` can have."
            self.log.add("bad-value", value, message, "Shorten it. Put a comma between two ways to say the same.")
        else:
            self.model.messages[id] = ", ".join(words)

    def _sentence(self, full_id: str, key: Scalar, value: Node) -> None:
        id, category = split_id(full_id)
        if (original := self._originals.get(id)) is None:
            self._report_unknown(full_id, key)
        elif category and isinstance(original, str):
            self.log.add("bad-value", key, f"`{id}` has no plural forms.", f"Write one sentence after `{id}:`.")
        elif isinstance(value, Mapping) and value.source.text[value.start] == "{":
            report_bare_markup(value, self.log, "")
        elif is_null(value):
            self.reader.wrong(key, "a sentence after this id", 'Write it here. To show nothing, write `""`.')
        elif scalar := self.reader.scalar(value, "a sentence"):
            self._reword(full_id, original, scalar)
            if category:
                self._plurals.setdefault(id, (key, set()))[1].add(category)

    def _reword(self, id: str, original: Entry, scalar: Scalar) -> None:
        if scalar.source.has_hash:
            warn_if_cut(scalar, self.log)
        found = list(flaws(original, scalar.text, self._forms))
        for start, end, message, help in found:
            self.log.add("bad-value", scalar.part(start, end), message, help)
        if not found:
            self.model.messages[id] = nfc(scalar.text.rstrip("\n"))

    def _report_unknown(self, id: str, key: Scalar) -> None:
        entry, _, last = id.rpartition(".")
        if isinstance(self._originals.get(entry), dict):
            message, help = f"{code(last)} is not a plural form.", f"The forms are {series([*map(code, CATEGORIES)])}."
        elif id.partition(".")[0] in ALWAYS_ENGLISH:
            message, help = f"{code(id)} is always in English, and cannot be reworded.", "Remove it."
        else:
            # A writer may well give the sentence itself, or an id without its section.
            alike = (other for other, words in self._originals.items() if id in (words, other.partition(".")[2]))
            meant = closest(id, self._originals) or next(alike, None)
            message = f"There is no message {code(id)}."
            help = f"Did you mean `{meant}`?" if meant else f"The ids and their sentences are in {_listed_in()}."
        self.log.add("unknown-key", key, message, help)

    def _check_plural(self, id: str, key: Scalar, given: set[str]) -> None:
        original, rule = self._originals[id], plural_rule(self.model.language)
        is_by_thing = isinstance(original, dict) and holes_of(original)[original["by"]]
        needed, known = (("one", "other"),) * 2 if is_by_thing else (rule.usual, rule.categories)
        forms = series([*map(code, needed)])
        # `other` may stand for the last form, as Russian's `many`.
        missing = [form for form in needed if form not in given and (form != needed[-1] or "other" not in given)]
        if spare := sorted(given.difference(known)):
            self.log.add("bad-value", key, f"`{id}` has no use for the form `{spare[0]}`.", f"Its forms are {forms}.")
        elif missing:
            help = f"Give {forms}, or one sentence after `{id}:` for any number."
            self.log.add("bad-value", key, f"`{id}` has no form for {series([*map(code, missing)], 'or')}.", help)
