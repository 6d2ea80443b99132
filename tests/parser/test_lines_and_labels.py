"""Numbers, labels and the player's own commands, in stories with no world."""

import pytest

from storyrunner.parser.outcomes import Request
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import program_of
from tests.helpers import game, play, story

FORK = """
    states:
      fork:
        text: You could hide.
        options:
          - {text: "Don't *stop*. Then run!", to: a}
          - {text: Go below, locked: The steward wants a ticket.}
          - {text: "Yes!", to: a}
          - {text: "Yes?", to: b}
          - {text: "1", to: b}
          - {text: "1984", to: b}
          - {text: Quit, to: b}
          - {command: hide, to: b}
          - {command: xyzzy, to: b}
          - {command: save princess, to: b}
      a: {options: {Go on: b}}
      b: {ending: win}
"""


@pytest.mark.parametrize(
    ("line", "state"),
    [
        *((line, "a") for line in ("1", " 1 ", "DON’T  stop. then run", "1. Don't stop. Then run!", "yes!")),
        *((line, "b") for line in ("YES?", "5", "1984", "quit", "Hide.", "save the princess", "yes! then go on")),
    ],
)
def test_picking(line, state):
    assert play(game(FORK), line).state == state


@pytest.mark.parametrize("line", ["2", "go below."])
def test_a_locked_option_gives_its_reason(line):
    turn = game(FORK).send(line)
    assert (turn.ok, turn.text) == (False, ["The steward wants a ticket."])


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("go belwo", 'That is not one of the options. Did you mean 2, "Go below"?'),
        ("below", 'That is not one of the options. Did you mean 2, "Go below"?'),
        ("hied", 'That is not one of the options. Did you mean "hide"?'),
        ("xyzy", 'That is not one of the options. Type a number from 1 to 7, or "help".'),
        ("take lamp", 'That is not one of the options. Type a number from 1 to 7, or "help".'),
        ("north", 'That is not one of the options. Type a number from 1 to 7, or "help".'),
        ("8", 'There is no option "8". Type a number from 1 to 7, or "help".'),
        ("", 'Type a number from 1 to 7, or "help".'),
    ],
)
def test_a_slip_gets_a_kind_reply(line, reply):
    turn = game(FORK).send(line)
    assert (turn.ok, turn.text) == (False, [reply])


@pytest.mark.parametrize(
    ("line", "request_"),
    [
        ("/quit", Request("quit")),
        ("0", Request("quit")),
        ("Hint.", Request("hint")),
        ("SAVE", Request("save")),
        ("save My Game", Request("save", "My Game")),
        ("/save princess", Request("save", "princess")),
        ("load ../Saves/one.v2.json", Request("load", "../Saves/one.v2.json")),
        ("1 then save ./a, b.json", Request("save", "./a, b.json")),
    ],
)
def test_the_players_own_commands(line, request_):
    playing = Playthrough(program_of(story(FORK)), 0)
    playing.send(line)
    assert playing.request == request_


def test_look_and_help():
    playing = game(FORK)
    assert play(playing, "look").text == ["You could hide."]
    help = " ".join(play(playing, "help").text)
    assert "undo" in help
    assert not any(word in help for word in ("xyzzy", "princess", "take", "exit"))


def test_a_move_is_given_by_its_label_or_else_its_words_or_else_its_number():
    playing = Playthrough(program_of(story(FORK)), 0)
    lines = [playing.line_for(offer) for offer in playing.situation.step.offers[2:8]]
    assert lines == ["Yes!", "Yes?", "5", "1984", "Quit", "hide"]
