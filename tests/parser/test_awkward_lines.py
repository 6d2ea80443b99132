"""Names that look like grammar, and lines of several commands."""

import pytest

import storyrunner
from storyrunner.parser.outcomes import Request
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import program_of
from tests.helpers import game, play, story

FAIR = story("""
    style: adventure
    inventory: [lamp, jacket, plug]
    items:
      pebble: {name: round stone}
      block: {name: square stone}
      tin: {name: round box, holds: []}
      tray: {name: in tray, holds: []}
      ride: {name: merry-go-round, description: It creaks.}
      key: {name: "old, rusty key"}
      cup: {name: café cup}
      north.star:
      jacket: {name: down jacket}
      plug: {name: plug-in}
      lamp:
    characters:
      doctor: {name: डॉ. वर्मा, article: none, talk: नमस्ते}
    states:
      green:
        items: [pebble, block, tin, tray, ride, key, cup, north.star]
        characters: doctor
        exits: {north: town, east: loft}
        options: {Sit down: bench}
      town: {title: St. Ives, exits: {south: green, west: {to: loft, chance: 0}}}
      loft: {title: "Barn, Upper", exits: {west: green}}
      bench: {options: {Get up: town}}
""")


@pytest.fixture
def fair():
    return storyrunner.Game(FAIR, seed=0)


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("take round stone", "You take the round stone."),
        ("pick the round stone up", "You take the round stone."),
        ("put lamp in round box", "You put the lamp in the round box."),
        ("put lamp in tray", "You put the lamp in the in tray."),
        ("put lamp in the in tray", "You put the lamp in the in tray."),
        ("drop down jacket", "You drop the down jacket."),
        ("put down jacket", "You drop the down jacket."),
        ("put the down jacket in the box", "You put the down jacket in the round box."),
        ("put plug in box", "You put the plug-in in the round box."),
        ("put plug-in in box", "You put the plug-in in the round box."),
        ("x merry-go-round", "It creaks."),
        ("take old, rusty key", "You take the old, rusty key."),
        ("take key, round stone", "You take the old, rusty key. You take the round stone."),
        ("take CAFE\u0301", "You take the café cup."),
        ("talk to डॉ. वर्मा", "नमस्ते"),
    ],
)
def test_a_name_may_hold_a_preposition_or_a_mark(fair, line, reply):
    assert " ".join(play(fair, line).text) == reply


def test_a_preposition_can_answer_which(fair):
    assert fair.send("take stone").text == ["Which do you mean, the round stone or the square stone?"]
    assert play(fair, "round").text == ["You take the round stone."]


def test_a_command_with_such_a_name_replaces_the_move_on_that_thing_alone():
    playing = game("""
        items: {a: {name: round stone}, b: {name: square stone}}
        states:
          beach: {items: [a, b], options: [{command: take round stone, locked: Too hot.}]}
    """)
    assert [(choice.text, choice.locked) for choice in playing.turn.choices] == [
        ("Take the round stone", "Too hot."),
        ("Take the square stone", None),
    ]


@pytest.mark.parametrize(
    ("line", "state"),
    [
        ("go to St. Ives", "town"),
        ("go to barn, upper", "loft"),
        ("north. south. east", "loft"),
        ("n,", "town"),
        ("1 , then 1", "town"),
        ("/look then n", "town"),
        ("n. west. go back", "green"),
    ],
)
def test_where_a_line_leads(fair, line, state):
    assert play(fair, line).state == state


def test_numbers_later_in_a_line_are_those_of_the_full_menu_once_it_is_on(fair):
    assert play(fair, "menu", "n then 1").state == "green"


@pytest.mark.parametrize(
    ("line", "request_"),
    [
        ("n. /hint", Request("hint")),
        ("n and hint", Request("hint")),
        ("take key, /quit", Request("quit")),
        ("n then /save ./a.b.json", Request("save", "./a.b.json")),
        ("/save ./a.b.json", Request("save", "./a.b.json")),
    ],
)
def test_the_players_own_command_may_end_a_line(line, request_):
    playing = Playthrough(program_of(FAIR), 0)
    playing.send(line)
    assert playing.request == request_


@pytest.mark.parametrize(("line", "word"), [("undo that", "undo"), ("please quit", "quit"), ("north quickly", "north")])
def test_a_word_that_stands_alone_is_not_called_unknown(fair, line, word):
    turn = fair.send(line)
    assert (turn.ok, turn.text) == (False, [f'Type "{word}" on its own.'])
