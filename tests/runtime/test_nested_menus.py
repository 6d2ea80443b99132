"""Playing, undoing and saving inside an option's own options."""

import json

import pytest

import storyrunner
from storyrunner import Game, SaveError
from tests.helpers import CASES, game, play, story

TALK = """
options:
  - {text: Check the map, call: map}
  - {text: Ponder, options: [{text: Life}, {text: Lunch}]}
states:
  inn:
    text: A low room.
    options:
      - text: Ask Tom
        options:
          - {text: Go on, options: [{text: Tom's secret, to: out}]}
          - {text: Go on, options: [{text: Tom's other secret}]}
      - text: Ask Ann
        options:
          - {text: Go on, options: [{text: Ann's secret, id: ann, options: [{text: Gasp}]}]}
  map: {options: [{text: Fold it, return: true}]}
  out: {ending: win}
"""
ROOM = """
style: adventure
items: {lamp: {description: Brass.}}
characters:
  cook:
    options:
      - command: ask cook about supper
        options: [{text: Soup, command: order soup, result: Hot.}, {text: Nothing}]
states:
  kitchen: {items: [lamp], characters: [cook], exits: {north: yard, ladder: yard}}
  yard: {ending: win}
"""


def labels(turn):
    return [choice.text for choice in turn.choices][:-2]


@pytest.mark.parametrize("lines", [["1"], ["1", "1"], ["1", "2"], ["2", "1"], ["2", "1", "1"], ["1", "Ponder"]])
def test_saves_calls_and_undo_keep_the_very_menu(lines):
    talk = game(TALK)
    inside = play(talk, *lines).choices
    assert Game.restore(story(TALK), talk.save()).turn.choices == inside
    play(talk, "Check the map")
    assert play(Game.restore(story(TALK), talk.save()), "Fold it").choices == inside
    assert talk.undo().choices == inside
    assert labels(play(talk, "restart")) == ["Ask Tom", "Ask Ann"]
    assert talk.undo().choices == inside


def test_look_says_what_was_chosen():
    assert play(game(TALK), "Ask Ann", "look").text == ["A low room.", "You chose: Ask Ann"]


def test_look_and_load_repeat_what_the_menu_answers():
    written = 'states: {inn: {options: {Knock: {result: "{cycle: Who? | You again?}", options: {Me: }}}}}'
    inn = game(written)
    for asked in ("Who?", "You again?"):
        assert play(inn, "Knock").text == [asked]
        assert play(inn, "look", "look").text == ["You chose: Knock", asked]
        assert Game.restore(story(written), inn.save()).turn.text == ["You chose: Knock", asked]
        assert play(inn, "Me", "undo").text == ["You chose: Knock", asked]
        play(inn, "Me")


@pytest.mark.parametrize(
    ("lines", "old", "new", "menu"),
    [
        (
            ["2", "1"],
            "- text: Ask Tom",
            "- {text: Nod, options: [out]}\n      - text: Ask Tom",
            "Ann's secret",
        ),
        (["2", "1"], "Ask Ann", "Ask Ann again", "Ann's secret"),
        (["2", "1", "1"], "Ask Ann", "Order a drink", "Gasp"),
    ],
)
def test_a_save_finds_its_menu_after_an_edit(lines, old, new, menu):
    talk = game(TALK)
    play(talk, *lines)
    assert labels(Game.restore(story(TALK.replace(old, new)), talk.save()).turn) == [menu]


def test_a_menu_that_is_gone_is_not_mistaken_for_another():
    talk = game(TALK)
    play(talk, "Ask Tom", "1")
    edited = TALK[: TALK.index("      - text: Ask Tom")] + TALK[TALK.index("      - text: Ask Ann") :]
    turn = Game.restore(story(edited), talk.save()).turn
    assert ("no longer in it" in turn.text[0], labels(turn)) == (True, ["Ask Ann"])


@pytest.mark.parametrize("menu", [1, [1], [[1]], [[{}]], [[]] * 2000])
def test_a_damaged_menu_is_refused(menu):
    with pytest.raises(SaveError, match="damaged"):
        Game.restore(story(TALK), json.dumps(json.loads(game(TALK).save()) | {"menu": menu}))


def test_a_stored_save_from_inside_a_menu_loads():
    saved = (CASES / "plays" / "customs.save.json").read_text(encoding="utf-8")
    turn = Game.restore(storyrunner.load(CASES / "plays" / "customs.yaml"), saved).turn
    assert ([choice.text for choice in turn.choices], turn.values["charm"]) == (["Smile", "Leave it there"], 60)


@pytest.mark.parametrize("line", ["n", "ladder", "go to yard", "go back", "take lamp", "take all", "talk to cook"])
def test_a_room_offers_no_move_while_a_menu_is_open(line):
    kitchen = game(ROOM)
    assert [choice.text for choice in play(kitchen, "ask cook about supper").choices] == ["Soup", "Nothing"]
    assert not kitchen.send(line).ok
    assert play(kitchen, "x lamp", "order soup", "take lamp", "n").ending == "win"


def test_the_machine_has_the_links_of_inner_options():
    assert "to_out" in game(TALK).machine.get_triggers("inn")


def test_an_inner_options_sequence_is_kept_by_undo_and_saves():
    bell = "states: {a: {options: [{text: Go, options: [{text: Ring, result: '{sequence: One | Two | Three}'}]}]}}"
    ringing = game(bell)
    assert play(ringing, "Go", "Ring", "Go", "Ring", "undo", "Ring").text == ["Two"]
    assert play(Game.restore(story(bell), ringing.save()), "Go", "Ring").text == ["Three"]
