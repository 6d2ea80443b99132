"""How the commands of options and the words of exits are matched."""

import json

import pytest

from tests.helpers import game, play

THINGS = {
    "key": {"name": "brass door key", "aliases": ["opener"]},
    "box": {"closed": True, "key": "key", "holds": ["coin"]},
    "bag": {"holds": []},
    "coin": {},
    "dog": {},
}


def room(*options, exits=(), **top):
    ways = {word: f"to {word}" for word in exits}
    hall = {"items": ["box", "bag"], "options": list(options), "exits": ways}
    states = {"hall": hall} | {state: {"ending": "win"} for state in ways.values()}
    return game(json.dumps({"style": "adventure", "items": THINGS, "inventory": ["key"], "states": states} | top))


def option(command, **keys):
    return {"command": command, "result": f"Did {command}."} | keys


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


@pytest.mark.parametrize("line", ["east", "take coin", "take key", "open bag", "sing", "eat box"])
def test_anything_else_takes_what_would_be_refused(line):
    assert play(room(option("anything else")), line).text == ["Did anything else."]


@pytest.mark.parametrize(
    "line",
    ["xyzzy", "take xyzzy", "", "7", "take", "pray", "look", "help", "i", "x box", "undo", "save", "save box", "quit"],
)
def test_anything_else_leaves_the_rest(line):
    assert "Did anything else." not in room(option("anything else"), option("pray", locked="No.")).send(line).text


@pytest.mark.parametrize(("verbs", "line"), [({"steal": ["take"]}, "steal"), ({"get": ["nab"], "nab": ["bag"]}, "bag")])
def test_the_storys_verbs_join_the_built_in_ones(verbs, line):
    assert play(room(verbs=verbs), f"{line} box", "take bag").inventory == ["key", "box", "bag"]
