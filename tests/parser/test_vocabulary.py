"""How the commands of options are matched."""

import pytest

from tests.helpers import play
from tests.parser.worlds import option, refused, room, said


@pytest.mark.parametrize(
    "line", ["smite the goblin using my sword", "lay into goblin with sword", "hit him with it", "use sword on goblin"]
)
def test_an_option_with_two_objects(house, line):
    play(house, "n")
    refused(house, "attack goblin with sword")
    assert said(play(house, "take sword", line)) == "It flees."


@pytest.mark.parametrize(
    ("command", "line"),
    [
        ("examine key", "x brass"),
        ("look at the opener", "inspect door key"),
        ("read key", "read the brass key"),
        ("get bag", "pick the bag up"),
        ("take bag", "take all but box"),
        ("put key on bag", "insert opener into the bag"),
        ("take coin from box", "get coin"),
        ("take coin", "take the coin out of the box"),
        ("unlock box with key", "open box"),
        ("open box", "unlock box with brass key"),
        ("turn on key", "turn the key on"),
        ("give key to bag", "give the bag the key"),
        ("call dog", "call the dog"),
        ("say then and now", "Say then and now."),
        ("stop. think", "stop. think"),
        ("hello, sailor", "hello sailor"),
        ("1234", "1234"),
        ("?", "?"),
    ],
)
def test_a_command_matches(command, line):
    assert play(room(option(command)), line).text == [f"Did {command}."]


@pytest.mark.parametrize(("command", "line"), [("open door", "open key"), ("say open sesame", "say sesame")])
def test_words_that_name_no_thing_are_matched_whole(command, line):
    playing = room(option(command))
    assert not playing.send(line).ok
    assert play(playing, command).text == [f"Did {command}."]


def test_guessed_verbs_never_merge_options():
    playing = room(option("push box"), option("press box"))
    assert [play(playing, f"{verb} box").text[0] for verb in ("push", "press", "shove")] == [
        *("Did push box.", "Did press box.", "Did push box.")
    ]


def test_a_locked_option_replaces_a_move_and_a_closed_one_does_not():
    playing = room(option("take bag", locked="Stuck."), option("take box", **{"if": "has(coin)"}))
    assert playing.send("get bag").text == ["Stuck."]
    assert "box" in play(playing, "get box").inventory


def test_the_first_open_option_is_the_move():
    playing = room(option("wave", text="Wave", locked="No."), option("wave", once=True), option("wave", result="Last."))
    assert [play(playing, "wave").text for _ in range(2)] == [["Did wave."], ["Last."]]


@pytest.mark.parametrize(("verbs", "line"), [({"steal": ["take"]}, "steal"), ({"get": ["nab"], "nab": ["bag"]}, "bag")])
def test_the_storys_verbs_join_the_built_in_ones(verbs, line):
    assert play(room(verbs=verbs), f"{line} box", "take bag").inventory == ["key", "box", "bag"]
