"""Articles and plurals."""

import json

import pytest

from tests.helpers import game, play


def seen(**thing):
    return game(json.dumps({"style": "adventure", "items": {"it": thing}, "states": {"hall": {"items": ["it"]}}}))


@pytest.mark.parametrize(
    "named",
    [
        *("an apple", "an hourglass", "a unicorn", "an umbrella", "a used ticket", "an unopened letter", "a ewe"),
        *("a one-eyed doll", "an onion", "an X-ray", "an 8-ball", "an éclair", "a house", "a U-boat", "an ox"),
    ],
)
def test_a_or_an(named):
    assert seen(name=named.split(" ", 1)[1]).turn.text == [f"You see {named}."]


@pytest.mark.parametrize(
    ("thing", "listed", "closed"),
    [
        ({"name": "saddlebags", "article": "some"}, "some saddlebags", "The saddlebags are closed."),
        ({"name": "glass", "article": "some"}, "some glass", "The glass is closed."),
        ({"name": "chest of drawers", "article": "the"}, "the chest of drawers", "The chest of drawers is closed."),
        ({"name": "Old Bess", "article": "none"}, "Old Bess", "Old Bess is closed."),
        ({"name": "a tin"}, "a tin", "The tin is closed."),
    ],
)
def test_articles_and_plurals(thing, listed, closed):
    playing = seen(**thing, holds=[], closed=True)
    assert playing.turn.text == [f"You see {listed}."]
    assert play(playing, "x first thing").text == [closed]
