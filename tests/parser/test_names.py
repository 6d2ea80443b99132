"""Names that look like grammar."""

import pytest

from tests.helpers import game, play
from tests.parser.worlds import said


def test_a_name_may_hold_a_preposition(house):
    play(house, "take ship in a bottle", "put ship in a bottle in the bag")
    assert said(play(house, "x bag")) == "In the bag you see a ship in a bottle."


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
