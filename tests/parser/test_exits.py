"""Directions, the words of exits, and rooms by name."""

import pytest

from tests.helpers import play
from tests.parser.worlds import option, refused, room


@pytest.mark.parametrize(
    "line",
    [
        *("n", "North", "go north", "go n", "walk to the north", "run north", "se", "south-east", "go south east"),
        *("in", "go in", "enter", "swim", "go swim", "go to the kitchen", "go to old kitchen", "kitchen"),
        *("inside", "indoors", "go inside"),
    ],
)
def test_ways_to_move(house, line):
    assert play(house, line).state == "kitchen"


def test_going_back(house):
    assert play(house, "n", "go back").state == "hall"
    assert play(house, "back").state == "kitchen"


def test_only_a_room_next_door_can_be_named(house):
    play(house, "n")
    assert "can't get there" in refused(house, "go to the cellar")
    assert "already" in refused(house, "go to the kitchen")


WORDS = ["get", "take", "a", "the door", "door", "up", "climb up", "go home", "home", "left?", "left!", "on", "in", "l"]


@pytest.mark.parametrize("word", WORDS)
def test_exit_words_stay_apart(word):
    assert play(room(exits=WORDS, verbs={"go": ["climb"]}), word).state == f"to {word}"


def test_an_exit_does_not_take_the_synonyms_of_its_word():
    assert play(room(exits=["l", "i"]), "look", "inventory").state == "hall"


@pytest.mark.parametrize(("command", "line"), [("swim", "go swim"), ("go swim", "swim"), ("n", "go north")])
def test_an_option_replaces_an_exit(command, line):
    assert play(room(option(command), exits=["swim", "north"]), line).state == "hall"


def test_any_direction():
    playing = room(option("any direction"), exits=["north"])
    assert play(playing, "sw").text == play(playing, "go up").text == ["Did any direction."]
    assert not playing.send("go sideways").ok
    assert play(playing, "n").state == "to north"
