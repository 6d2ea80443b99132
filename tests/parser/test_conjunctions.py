"""Lines of several commands."""

import pytest

from tests.helpers import play


@pytest.mark.parametrize("joint", [" then ", ". ", ".", ", then ", " and then ", " and ", ", ", "; "])
def test_joined_commands(house, joint):
    turn = play(house, joint.join(["take lamp", "n", "take sword"]))
    assert (turn.state, turn.inventory) == ("kitchen", ["lamp", "ring", "sword"])


def test_joined_commands_stop_at_a_refusal(house):
    turn = house.send("take lamp. w. n")
    assert (turn.ok, turn.state, turn.text) == (False, "hall", ["You take the oil lamp.", "The door is stuck."])


def test_two_directions_are_not_run_together(house):
    assert play(house, "n", "south. in").state == "kitchen"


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
