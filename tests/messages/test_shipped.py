"""The catalogues and vocabularies that come with storyrunner."""

import re

import pytest

from storyrunner.messages import Catalogue
from storyrunner.messages.catalogue import originals, read_data, shipped, split_words, word_ids
from storyrunner.messages.languages import SHIPPED
from storyrunner.messages.plurals import plural_rule
from storyrunner.messages.rewording import flaws, holes_of
from storyrunner.parser.glossary import MEANINGS, Glossary

OTHERS = SHIPPED[1:]
ONLY_IN_ENGLISH = {"noun.a", "noun.an", "noun.the", "exit.to", "exit.to_the"}


def entries(language):
    return shipped(language) | shipped(language, "page")


def templates(entry):
    return [entry] if isinstance(entry, str) else [entry[key] for key in entry if key not in ("by", "language")]


def test_the_page_and_the_terminal_share_no_id():
    assert not shipped("en").keys() & shipped("en", "page").keys()


@pytest.mark.parametrize("language", OTHERS)
def test_a_catalogue_has_every_sentence_with_its_holes_and_plural_forms(language):
    english = originals()
    assert entries(language).keys() == english.keys() - ONLY_IN_ENGLISH
    for id, entry in entries(language).items():
        assert [flaw for words in templates(entry) for flaw in flaws(english[id], words)] == [], id
        if isinstance(entry, dict):
            assert entry["by"] in holes_of(english[id]), id
            assert entry.keys() == {"by", "language", *plural_rule(language).usual}, id
    assert Catalogue(language).forms <= {"the", "a"}


@pytest.mark.parametrize("language", OTHERS)
def test_no_sentence_is_left_in_english(language):
    english = originals()
    same = [entry for id, entry in entries(language).items() if entry == english[id]]
    assert [entry for entry in same if re.search("[a-z]", re.sub(r"\{.*?\}", "", entry)) and entry != "Menu"] == []


@pytest.mark.parametrize(("language", "merging"), [("fr", "à|de"), ("es", "a|de"), ("de", "mit|aus|von|zu|bei|nach")])
def test_no_thing_follows_a_word_that_would_change_its_form(language, merging):
    sentences = [words for entry in entries(language).values() for words in templates(entry)]
    assert [words for words in sentences if re.search(rf"(?i)\b({merging}) \{{\w+:(the|a)\b", words)] == []


def test_the_ids_of_words_are_ones_that_the_grammar_knows():
    assert {id.partition(".")[2].replace("_", " ") for id in word_ids()} <= set(MEANINGS)


@pytest.mark.parametrize("language", OTHERS)
def test_every_word_of_a_vocabulary_keeps_its_meaning(language):
    glossary = Glossary(Catalogue(language))
    tables = (glossary.own, glossary.ways, glossary.small_words, glossary.pronouns, glossary.verbs)
    for name, words in read_data("words", f"{language}.toml")["words"].items():
        assert f"words.{name}" in word_ids()
        for word in split_words(words):
            assert name.replace("_", " ") in [table.get(" ".join(glossary.tokens(word))) for table in tables], word


@pytest.mark.parametrize("language", OTHERS)
def test_help_names_the_commands_as_they_are_typed(language):
    catalogue = Catalogue(language)
    told = catalogue.message("help.own_commands", first=[]) + catalogue.message("page.after_the_end")
    assert all(
        Glossary(catalogue).spelling(name) in told for name in ("undo", "save", "load", "restart", "help", "quit")
    )


@pytest.mark.parametrize("joined", ["Ana e Inés", "pan e hilo", "pan y hierro", "este u oeste", "norte o izquierda"])
def test_spanish_changes_a_joining_word_before_its_own_sound(joined):
    first, word, last = joined.split()
    assert Catalogue("es").fill([first, last], ["or"] * (word in "ou")) == joined
