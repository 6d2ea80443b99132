"""The built-in sentences in a translation."""

from collections.abc import Iterable, Iterator
from copy import copy

from storyrunner.compiler.repertoire import sentences_of
from storyrunner.messages import catalogue_for
from storyrunner.messages.catalogue import OWN_COMMANDS, Entry, originals, split_id, word_ids
from storyrunner.messages.languages import SHIPPED
from storyrunner.messages.plurals import plural_rule
from storyrunner.messages.rewording import holes_of
from storyrunner.messages.templates import STYLES, form_in, parse
from storyrunner.model.reading_order import Part
from storyrunner.support.words import closest
from storyrunner.translation import po_file
from storyrunner.translation.lines import Line, Original

SECTION = "messages/"
NOTHING = '{""}'
"""A sentence is translated by this if it is to be empty."""
_MOST_FORMS = 20


def is_shipped(language: str) -> bool:
    return language.partition("-")[0] in SHIPPED


def all_lines(original: Original, language: str, entries: list[po_file.Entry]) -> list[Line]:
    """An entry that a translator has added for a sentence is given its source."""
    sentences = {line.context: line for line in _sentence_lines(original, language, entries)}
    for entry in _given(entries):
        if not entry.source and entry.context in sentences:
            entry.source = sentences[entry.context].source
    return [*original.lines(name_forms(language, entries)), *sentences.values()]


def _sentence_lines(original: Original, language: str, entries: Iterable[po_file.Entry]) -> Iterator[Line]:
    """Those that the writer or the translator has reworded. A language that is not shipped has all that can be met."""
    wanted = {split_id(id)[0] for id in inherited(original, language)}
    wanted |= {split_id(entry.context.removeprefix(SECTION))[0] for entry in _given(entries)}
    if not is_shipped(language):
        program = copy(original.program)
        program.language = language
        wanted.update(sentences_of(original.model, program))
        has_rooms = any(state.room for state in original.model.states.values())
        wanted.update(id for id in word_ids() if has_rooms or id.partition(".")[2] in OWN_COMMANDS)
    sources = original.catalogue.entries | original.catalogue.page_entries
    for id, english in originals().items():
        if id in wanted:
            part, source = Part("messages", SECTION + id, original.model, None, id), sources[id]
            for category, note in forms_needed(english, language).items() or [("", "")]:
                words = source if isinstance(source, str) else source.get(category, source["other"])
                yield Line(
                    part.path + (category and f".{category}"), words or NOTHING, "message", part, "message", note
                )
    for id in filter(wanted.__contains__, word_ids()):
        part = Part("messages", SECTION + id, original.model, None, id)
        yield Line(part.path, id.partition(".")[2].replace("_", " "), "message", part, "word")


def forms_needed(english: Entry, language: str) -> dict[str, str]:
    """The plural forms of a sentence, each with a note on what it is for."""
    if isinstance(english, str):
        return {}
    hole, rule = english["by"], plural_rule(language)
    if holes_of(english)[hole]:
        return {"one": f"For one {{{hole}}}.", "other": "For several, or a plural name."}
    return {category: f"For when {{{hole}}} comes to {rule.examples(category)}" for category in rule.usual}


def inherited(original: Original, language: str) -> dict[str, str]:
    """The original's rewordings, which stand until they are translated."""
    model = original.model
    # In a language that is not shipped, `messages` is itself a translation, and a shipped one takes its place.
    if is_shipped(language) and not is_shipped(model.language):
        return {}
    return model.messages


def name_forms(language: str, entries: Iterable[po_file.Entry]) -> list[str]:
    """Those of the language's own sentences, and any that the translator has made up, such as `{thing:accusative}`."""
    forms = sorted(catalogue_for(language).forms, reverse=True)
    for entry in _given(entries):
        for _, styles, _ in parse(entry.words)[1]:
            if (form := form_in(styles)) and not closest(form, (*STYLES, *forms)) and form not in forms:
                forms.append(form)
    return forms[:_MOST_FORMS]


def _given(entries: Iterable[po_file.Entry]) -> Iterator[po_file.Entry]:
    return (entry for entry in entries if entry.context.startswith(SECTION) and entry.words and not entry.is_obsolete)
