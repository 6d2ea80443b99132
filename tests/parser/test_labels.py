"""Picking from the menu, by number or by words."""

import pytest

from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import program_of
from tests.helpers import game, play, story
from tests.parser.worlds import FORK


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


def test_a_move_is_given_by_its_label_or_else_its_words_or_else_its_number():
    playing = Playthrough(program_of(story(FORK)), 0)
    lines = [playing.line_for(offer) for offer in playing.situation.step.offers[2:8]]
    assert lines == ["Yes!", "Yes?", "5", "1984", "Quit", "hide"]
