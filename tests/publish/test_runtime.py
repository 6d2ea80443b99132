"""The page's runtime: stored saves, changes of language, Unicode, and what it gives a page beside turns."""

import json
import sys
import unicodedata
from collections import Counter

import pytest

import storyrunner
from storyrunner.core.expression import fold
from storyrunner.messages.catalogue import shipped
from storyrunner.publish.edition import edition, editions
from storyrunner.publish.page import runtime_script
from tests.helpers import STORIES, story
from tests.publish.comparison import Pair
from tests.publish.node import node_fixture, said, text_of  # noqa: F401
from tests.runtime.test_version_1 import SAVE, tollgate
from tests.stories.test_bundled_stories import SAVES, bundled
from tools.build_page import BUILT, digest, joined


def pair_for(node, story):
    pair = Pair(node, None, Counter())
    pair.open(story)
    pair.seed = 1
    return pair


@pytest.mark.parametrize("saved", SAVES, ids=lambda saved: json.loads(saved)["state"])
def test_a_released_save_loads_as_in_the_terminal(node, saved):
    pair = pair_for(node, bundled(json.loads(saved)["story"]["file"]))
    assert pair.restore(saved) and pair.cross()


def test_a_hostile_save_is_refused_in_the_terminals_words(node):
    pair = pair_for(node, tollgate())
    assert pair.restore("\ufeff" + SAVE)
    edits = [('"format": 1', f'"format": {version}') for version in ("2", "0", "1.0", "1e0", '"n1"', "true")]
    texts = ["", "null", "[]", "7", SAVE[:-9], "{1: 2}", '"\\' * 100_000, "[" * 100_000, "," * 5_000_001]
    for text in (*texts, *(SAVE.replace(*edit) for edit in edits)):
        assert not pair.both(lambda text=text: pair.play.load(text), "game", "load", text)
    pair.send("Toss for it")


def test_a_save_follows_an_edited_story(node):
    old = storyrunner.Game(
        story("""
        title: Quay
        vars: {gold: 9, rank: 1, gone: 1}
        items: {net: {}, oar: {}}
        events: {bell: {once: true, add: {gold: 1}}}
        states:
          quay:
            items: [net, oar]
            events: [bell]
            options: [{text: Ask about the knife, once: true}, {text: Ask about Tom, once: true}, {text: Go, call: inn}]
          inn: {options: [{text: Chat, options: [{text: Bye, return: true}]}]}
        """)
    )
    for line in ("take net", "Ask about the knife", "Go", "Chat"):
        old.send(line)
    new = story("""
        title: Quay
        vars: {coins: {start: 0, max: 5, was: gold}, rank: low}
        items: {mesh: {was: net}}
        events: {gong: {was: bell, once: true, add: {coins: -1}}}
        mends: {gift: {text: A gift.}}
        states:
          harbour:
            was: quay
            exits: {north: tavern}
            events: [gong]
            options: [{text: Ask about Tom, once: true}, {text: Ask about the knives, once: true}]
          tavern: {was: inn, options: [{text: Have a chat, options: [{text: Bye, return: true}]}]}
        """)
    pair = pair_for(node, new)
    assert pair.restore(old.save()) and len(pair.theirs["paragraphs"]) == 4
    pair.send("Bye")
    assert [text_of(label) for label, _ in pair.theirs["choices"]] == ["Ask about Tom", "Go north"]


def test_a_change_of_language_keeps_the_game_and_its_undo(node):
    manor = bundled("manor")
    node.open(manor, manor.translated("es")).start()
    english = node.send("west")
    spanish = node.ask("switchTo", 1)
    assert spanish["save"] == english["save"] and said(spanish) != said(english)
    assert node.send("deshacer")["state"] == "hall"


def test_a_translation_shares_the_logic_of_its_story():
    manor = storyrunner.load(STORIES / "manor.yaml")
    _, spanish = editions([manor, manor.translated("es")])
    assert "texts" in spanish and not {"steps", "slots", "marks"} & spanish.keys()


def test_an_edition_names_no_folder_of_the_writers():
    assert str(STORIES) not in json.dumps(edition(bundled("lighthouse")))


def test_every_letter_is_folded_and_capitalised_as_in_python(node):
    letters = [each for each in map(chr, range(sys.maxunicode + 1)) if each.lower() != each.upper() or each.isspace()]
    cases = edition(story("vars: {a: b}\nstates: {a: {text: '{capital(a)}', ending: win}}"))["titleCase"]
    source = joined("runtime", "strings")
    script = f"(letters) => {{{source}; return letters.map((each) => [fold(each), each.toUpperCase()])}}"
    for letter, (folded, upper) in zip(letters, node.ask("evaluate", script, letters), strict=True):
        # Node's Unicode may be newer, and give an old letter a new partner.
        if all(unicodedata.category(each) != "Cn" for each in folded + upper):
            assert (folded, cases.get(letter, upper)) == (fold(letter), letter.title()), ascii(letter)


def test_a_choice_is_refused_once_its_turn_has_passed(node):
    script = f"""(data) => {{ {runtime_script()}
        const game = storyrunner.open(data)[0].start("1"), [pay] = game.turn.choices;
        return [game.choose(pay).ok, game.choose(pay).ok, game.undo().ok, game.choose(pay).ok, game.turn.values.coins];
    }}"""
    shop = story("vars: {coins: 1}\nstates: {a: {options: [{text: Pay, if: coins > 0, add: {coins: -1}}, a]}}")
    assert node.ask("evaluate", script, editions([shop])) == [True, False, True, True, 0]


def test_the_readers_own_commands_come_back_as_requests(node):
    node.open(story("states: {a: {options: [{command: help, result: Help comes.}, a]}}")).start()
    assert node.send("save Salt and Pepper")["request"] == {"name": "save", "argument": "Salt and Pepper"}
    assert said(node.send("help")) == ["Help comes."]
    assert node.send("/help")["request"] == {"name": "help", "argument": ""}


def test_endings_are_counted_by_any_id_and_without_a_supplied_death(node):
    node.open(story("health: 3\nstates: {a: {options: [b, c]}, b: {ending: win, was: old}, c: {ending: lose}}"))
    found = [{"id": "b", "title": "b", "ending": "win"}]
    assert node.ask("edition", "endings", ["old", "gone"]) == {"found": found, "total": 2}
    assert node.ask("edition", "endings", ["death"])["total"] == 3


@pytest.mark.parametrize(
    ("ending", "name"),
    [
        ("title: Home, text: Tea.", "Home"),
        ("text: [{image: a.png, alt: A cup.}, Tea is *served*., Bed.]", "Tea is served."),
        ("text: 'You marry {if rich}Ann{else}Tom{end}.'", "You marry…"),
        ("text: {if: rich, text: Gold., else: Rags.}", "end"),
        ("text: " + "word " * 30, "word " * 11 + "word…"),
    ],
)
def test_an_ending_without_a_title_is_named_by_words_that_every_reader_saw(node, ending, name):
    node.open(story(f"language: fr\nhealth: 1\nflags: [rich]\nstates: {{end: {{ending: win, {ending}}}}}"))
    own, death = node.ask("edition", "endings", ["end", "death"])["found"]
    assert own["title"] == name
    assert death["title"] == shipped("fr", "")["game.death"]


def test_what_is_published_was_built_from_the_present_sources():
    assert (BUILT / "digest.txt").read_text(encoding="utf-8") == digest(), "Run tools/build_page.py."
