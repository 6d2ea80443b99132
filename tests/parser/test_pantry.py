"""Awkward names, plurals, answers by number, corrections and topics."""

import pytest

import storyrunner
from tests.helpers import CASES, game, play

PANTRY = storyrunner.load(CASES / "plays" / "pantry.yaml")
COINS = {"gold_coin", "silver_coin"}
KITCHEN = """
style: adventure
items:
  crate: {fixed: true}
  gem:
  acme: {name: Acme Ltd.}
  bread: {name: bread knife}
  fish: {name: fish knife}
  rum: {name: bottle of rum}
  gin: {name: bottle of gin}
  soap: {name: wash and go}
characters:
  cook:
    talk: Not now.
    options:
      - {command: ask cook about crate, result: Turnips.}
      - {command: tell cook about gem, result: A gem!}
      - {command: ask cook about the weather, result: Wet.}
      - {command: oops, result: Careful.}
states:
  kitchen:
    items: [crate, acme, bread, fish, rum, gin, soap]
    characters: [cook]
    options: [{text: Ring the bell}, {text: Hum}]
    exits: {red door: cellar, blue door: lane}
  cellar: {items: [gem]}
  lane: {ending: win}
"""


@pytest.mark.parametrize(
    ("lines", "carried"),
    [
        (["take apple, salt and pepper, and plum"], {"apple", "shakers", "plum"}),
        (["take salt and pepper and pear", "drop all but salt and pepper"], {"shakers"}),
        (["take Now and Then and apple", "put now and then in crate"], {"apple"}),
        (["take now and then take apple"], {"diary", "apple"}),
        (["take Dr. Pell. take pear"], {"tonic", "pear"}),
        (["take all from crate except pear and plum"], {"apple"}),
        (["take all except for pear from crate", "put all in crate but the plum"], {"plum"}),
        (["take coins but the gold one"], {"silver_coin"}),
        (["take coins and keys", "drop all except coins"], COINS),
        (["take apple and pear", "x crate", "drop them", "take coins", "x them"], COINS),
    ],
)
def test_names_lists_and_plurals(lines, carried):
    assert set(play(storyrunner.Game(PANTRY), *lines).inventory) == carried


@pytest.mark.parametrize(
    ("line", "carried"),
    [
        ("take knives", ["bread", "fish"]),
        ("take bottles of rum", ["rum"]),
        ("take Acme Ltd. and gin", ["acme", "gin"]),
        ("take Acme Ltd. take gin", ["acme", "gin"]),
        ("take gin and wash and go", ["gin", "soap"]),
    ],
)
def test_other_names_of_the_kind(line, carried):
    assert play(game(KITCHEN), line).inventory == carried


@pytest.mark.parametrize(("answer", "carried"), [("1", ["bread"]), ("2.", ["fish"]), ("both", ["bread", "fish"])])
def test_a_number_answers_the_question_and_not_the_menu(answer, carried):
    kitchen = game(KITCHEN)
    question = kitchen.send("take knife").text
    assert kitchen.send("3").text == question
    assert play(kitchen, answer).inventory == carried


def test_a_number_answers_which_way():
    kitchen = game(KITCHEN)
    assert not kitchen.send("go door").ok
    assert play(kitchen, "2").state == "lane"


@pytest.mark.parametrize(
    ("wrong", "oops", "carried"),
    [
        ("take the aple from crate", "oops apple", ["apple"]),
        ("tke pear", "Oops, take", ["pear"]),
        ("take zzz key", "oops iron", ["iron_key"]),
        ("take cook", "oops plum", ["plum"]),
    ],
)
def test_oops(wrong, oops, carried):
    pantry = storyrunner.Game(PANTRY)
    assert not pantry.send(wrong).ok
    assert not pantry.send("oops").ok
    assert play(pantry, oops).inventory == carried
    assert not pantry.send(oops).ok


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("ask the cook about the crate", "Turnips."),
        ("ask about crate", "Turnips."),
        ("talk to cook about crate", "Turnips."),
        ("tell cook about gem", "A gem!"),
        ("ask cook about weather", "Wet."),
        ("ask cook about rum", "Not now."),
        ("oops", "Careful."),
    ],
)
def test_topics_and_the_storys_own_oops(line, reply):
    assert play(game(KITCHEN), line).text == [reply]
