"""The built-in verbs."""

import pytest

import storyrunner
from storyrunner.parser import verbs
from storyrunner.parser.outcomes import Reply
from storyrunner.rendering.paragraphs import say
from tests.helpers import CASES, play
from tests.parser.worlds import refused, said


@pytest.mark.parametrize(
    "line",
    [
        *("take lamp", "GET THE LAMP", "grab a lantern", "pick lamp", "pick up the oil lamp", "pick the lamp up"),
        *("pinch oil", "  take   lamp!", "please take the lamp.", "pick the lamp up from the floor", "lift lamp"),
    ],
)
def test_ways_to_take(house, line):
    assert play(house, line).inventory == ["lamp", "ring"]


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("l", "A window looks on the yard."),
        ("look around", "A window looks on the yard."),
        ("x brass", "Cold and heavy."),
        ("look at the brass key", "Cold and heavy."),
        ("x box", "The box is closed."),
        ("look in bag", "The bag is empty."),
        ("examine Mrs. Gray", "Mrs. Gray has a ladle."),
        ("x her", "Mrs. Gray has a ladle."),
        ("read ring", "For Ada."),
        ("i", "You are carrying a ring."),
        ("score", "Score: 3"),
        ("status", "Score: 3"),
    ],
)
def test_looking_is_not_a_move(house, line, shown):
    before = house.save()
    assert shown in said(play(house, line))
    assert house.save() == before


def test_containers(house):
    assert refused(house, "open box") == "The box is locked."
    play(house, "take iron key and brass key")
    assert refused(house, "unlock box with iron key") == "The iron key does not fit the box."
    assert "a black pearl" in said(play(house, "unlock the box with the key"))
    assert refused(house, "take pearl from bag") == "The black pearl is not in the bag."
    assert "pearl" in play(house, "take pearl out of box").inventory
    assert "pearl" not in play(house, "put it on the bag", "shut bag").inventory
    assert refused(house, "take pearl") == "You can't see any pearl here."
    assert "not fit" in refused(house, "put bag in box")


def test_again(house):
    assert "nothing to repeat" in refused(house, "g")
    assert said(play(house, "talk to Mrs. Gray then g", "again")) == "Not now."
    refused(house, "tlak")
    assert said(play(house, "g")) == "Not now."


def test_the_dark_hides_what_is_not_carried():
    cellar = storyrunner.Game(storyrunner.load(CASES / "stories" / "cellar.yaml"), seed=0)
    assert "box" not in said(play(cellar, "take lamp", "d"))
    assert refused(cellar, "open box") == refused(cellar, "take key") == "It is too dark to see that."
    assert "a box" in said(play(cellar, "light it"))


def test_nothing_is_put_away_in_the_dark(house):
    play(house, "take lamp and bag", "put lamp in bag", "d")
    assert refused(house, "close bag") == "That would leave you in the dark."
    play(house, "u", "close bag", "d")
    assert "dark" in refused(house, "drop bag")
    assert "It is too dark to see." not in play(house, "open bag").text


def test_a_new_verb_is_one_function_and_one_line(house, monkeypatch):
    def weigh(action):
        return Reply([say(f"Heavy {action.thing.name}.")])

    monkeypatch.setitem(verbs.VERBS, "weigh", verbs._about_a_thing(weigh))
    assert said(play(house, "x lamp", "weigh it")) == "Heavy oil lamp."
    assert refused(house, "weigh sword") == "You can't see any sword here."
    assert refused(house, "weigh") == "What do you want to weigh?"
