"""The moves that a menu lists."""

from tests.helpers import game, play
from tests.rendering.worlds import QUAY


def labels(turn):
    return [choice.text for choice in turn.choices]


def test_the_menu_has_every_move_in_order_and_no_secret():
    assert labels(game(QUAY).turn) == [
        *("Whistle", "Go north", "Swim", "Coil rope"),
        *("Take the gull", "Take the rope", "Take the fish", "Talk to the cook", "Wait"),
    ]
    assert play(game(QUAY), "Take the fish").text == ["It slips away."]


def test_an_adventure_lists_its_moves_only_on_request():
    playing = game(QUAY + "    style: adventure")
    assert labels(playing.turn) == ["Whistle", "Wait"]
    assert {"Go north", "Drop the map", "Put the map in the crate"} <= set(labels(play(playing, "menu")))
    assert labels(play(playing, "menu")) == ["Whistle", "Wait"]
