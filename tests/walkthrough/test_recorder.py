"""Recording a game while it is played, and replaying one."""

import json
import random

import pytest

import storyrunner
from storyrunner.cli.main import run
from storyrunner.cli.playing.keyboard import Keyboard
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import program_of
from storyrunner.walkthrough import recording_file
from storyrunner.walkthrough.reading import read_walkthrough
from storyrunner.walkthrough.recorder import Recorder
from tests.helpers import CASES

pytest_plugins = ["tests.playing"]

RECORD = ("--json", "--record", "game.walk.yaml")
REPLAY = ("--json", "--replay", "game.walk.yaml")


@pytest.fixture
def walk(ferry):
    return ferry.parent / "game.walk.yaml"


def place(turn):
    return {name: turn[name] for name in ("state", "values", "inventory", "ending")}


@pytest.mark.parametrize(
    ("lines", "steps"),
    [
        (["2", "fly", "4", "look", "Divide", "1", "1"], ["Roll", "Board", "island"]),
        (["Roll", "Board", "undo", "undo", "undo", "Roll"], ["Roll"]),
        (["Roll", "restart", "Roll", "Board", "undo"], ["Roll", "/restart", "Roll"]),
        (["Sign", "/undo", "3", "/save", "", "quit", "Roll"], ["Sign", "quit", "Roll"]),
        (["Roll", "save a", "Board", "load a", "Roll"], ["Roll", "Roll"]),
        (["Board", "save a", "restart", "Roll", "load a", "1"], ["Board", "island"]),
        (["Board", "save a", "restart", "Roll", "load a", "undo", "1"], ["Board", "/restart", "Roll", "Board"]),
        (["Roll", "Board", "restart", "Roll", "undo", "undo", "undo", "Roll"], ["Roll", "Roll"]),
        (["2. 2. 1. save", "2. undo", "again"], ["Roll", "Roll", "Board"]),
    ],
)
def test_a_recording_holds_the_moves_that_stand_and_replays_to_the_same_place(sit, walk, lines, steps):
    played = sit(*lines, flags=RECORD).turns[-1]
    written = [
        line.removeprefix("  - ").removeprefix("do: ") for line in walk.read_text().splitlines() if "  - " in line
    ]
    assert [step.strip('"') for step in written] == steps
    replayed = sit(arguments=(), flags=REPLAY)
    assert (replayed.status, list(map(place, replayed.turns))) == (0, [place(played)])
    assert run(["test", str(walk)]) == 0


@pytest.mark.parametrize("seed", range(6))
def test_a_recording_of_a_world_needs_no_pronoun_or_menu_number(sit, walk, seed):
    lines = "take lamp|light it|drop it|again|down|up|open box|take all|x key|take it|menu|1|2|undo|save|load|s"
    chosen = random.Random(seed).choices(lines.split("|"), k=40)
    played = sit(
        *chosen, "take all", "drop all", arguments=[str(CASES / "stories" / "cellar.yaml")], flags=RECORD
    ).turns[-1]
    replayed = sit(arguments=(), flags=REPLAY)
    assert (replayed.status, place(replayed.turns[0])) == (0, place(played))


@pytest.mark.parametrize("seed", range(8))
def test_the_file_follows_the_game_through_any_undo_load_and_restart(sit, walk, monkeypatch, seed):
    monkeypatch.setattr(Keyboard, "is_ahead", False)
    lines = (
        "Roll|Roll|Board|The Quay|Sign|Divide|Roll then Roll|/undo|/undo|/undo|/undo|/restart|/save a|/load a|/load b"
    )
    chosen = random.Random(seed).choices([*lines.split("|"), "/save b", "Roll then restart", "Roll then undo"], k=60)
    played = sit("Roll", *chosen, "The Quay", "Roll", flags=(*RECORD, "--seed", str(seed))).turns[-1]
    replayed = sit(flags=REPLAY)
    assert (replayed.status, place(replayed.turns[0])) == (0, place(played))


def test_undoing_the_load_of_another_sittings_save_ends_the_pause(sit, walk):
    sit("Board", "save old", flags=["--json"])
    sit("Roll", "load old", "2", "undo", "undo", "Board", flags=RECORD)
    assert steps_in(walk) == ["Roll", "Board"]


def test_a_save_from_another_sitting_pauses_the_recording_until_a_restart(sit, walk):
    sit("Board", "save old", flags=["--json"])
    turns = sit("Roll", "load old", "2", "restart", "Board", flags=RECORD).turns
    assert "paused" in turns[2]["text"][1]
    assert place(sit(flags=REPLAY).turns[0]) == place(turns[-1])


def test_a_replay_with_fixed_luck_hands_over_and_can_be_recorded_further(sit, walk):
    walk.write_text("story: ferry.yaml\nsteps:\n  - {do: Roll, luck: [777]}\n  - Board\n")
    done = sit("undo", "Board", "1", flags=("--replay", walk.name, "--record", walk.name))
    assert done.out.index("> Roll") < done.out.index("You roll 777.") < done.out.index("1. island")
    [turn] = sit(flags=REPLAY).turns
    assert (turn["values"]["roll"], turn["ending"]) == (777, "win")


def test_a_replay_that_fails_says_where_and_hands_over_there(sit, walk):
    walk.write_text("story: ferry.yaml\nsteps:\n  - Board\n  - Swim\n  - island\n")
    done = sit("2", flags=REPLAY)
    assert (done.status, [turn["state"] for turn in done.turns]) == (1, ["deck", "quay"])
    assert "game.walk.yaml:4:" in done.err


def test_recording_never_replaces_a_file_that_is_no_walkthrough(sit, ferry):
    ferry.write_text(story := json.dumps({"states": {"a": {"ending": "win"}}}))
    assert (sit(flags=("--record", "ferry.yaml")).status, ferry.read_text()) == (2, story)


def test_recording_never_replaces_other_yaml_that_has_steps(sit, ferry):
    (other := ferry.parent / "pipeline.yml").write_text(text := "steps:\n  - script: make\n")
    assert (sit(flags=("--record", other.name)).status, other.read_text()) == (2, text)


def steps_in(walk):
    return [step.line for step in read_walkthrough(str(walk)).steps]


def test_recording_never_replaces_its_story(sit, ferry):
    story = ferry.read_text()
    assert (sit("Board", flags=("--record", "ferry.yaml", "--force")).status, ferry.read_text()) == (2, story)


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_recording_replaces_an_earlier_one(sit, walk, line_end):
    sit("Sign", 'Zoë: "#1"', "Board", "2", "restart", "Board", "island", flags=RECORD)
    walk.write_bytes(walk.read_bytes().replace(b"\n", line_end))
    assert (sit("Roll", flags=RECORD).status, steps_in(walk)) == (0, ["Roll"])


EDITS = [
    ("format:", "# The short way.\nformat:"),
    ("- Roll", "- Roll  # For luck."),
    ("{state: deck}", "{state: deck, says: Spray}"),
    ("steps:", "expect: {state: quay}\nsteps:"),
    ("{state: deck}\n", "{state: deck}\n  - do: look\n    expect: {state: deck}\n"),
    ("{state: deck}\n", "{state: deck}\n  - do: Swim\n    expect: {refused: true}\n"),
]


@pytest.mark.parametrize("edit", [*EDITS, ("- Roll", "- do: Roll\n    luck: [7]"), ("steps:", "name: Short\nsteps:")])
def test_an_edited_recording_is_replaced_only_by_force(sit, walk, edit):
    sit("Roll", "Board", flags=RECORD)
    walk.write_text(text := walk.read_text().replace(*edit))
    done = sit("Board", flags=RECORD)
    assert (done.status, done.turns, walk.read_text()) == (2, [], text)
    assert "--force" in done.err
    assert (sit("Board", flags=(*RECORD, "--force")).status, steps_in(walk)) == (0, ["Board"])


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_recording_is_not_recorded_further_in_its_own_file(sit, walk, edit):
    sit("Roll", "Board", flags=RECORD)
    walk.write_text(text := walk.read_text().replace(*edit))
    assert (sit("island", flags=(*RECORD, "--replay", walk.name, "--force")).status, walk.read_text()) == (2, text)


@pytest.mark.parametrize("lines", [[], ["fly", "quit"], ["restart"], ["Roll", "undo"]])
def test_a_sitting_with_no_move_writes_nothing(sit, walk, monkeypatch, lines):
    monkeypatch.setattr(Keyboard, "is_ahead", False)
    done = sit(*lines, flags=RECORD)
    assert (done.status, walk.exists()) == (0, False)
    assert "no move to record" in done.err
    walk.write_text("mine")
    assert (sit(*lines, flags=(*RECORD, "--force")).status, walk.read_text()) == (0, "mine")


def test_a_file_that_cannot_be_written_is_known_before_the_game(sit):
    done = sit("Roll", flags=("--json", "--record", "nowhere/a.walk.yaml"))
    assert (done.status, done.turns) == (2, [])


@pytest.fixture
def recording(ferry, walk):
    """Gives a function that plays lines, and writes the recording after each."""
    play = Playthrough(program_of(storyrunner.load(ferry)), 1)
    recorder = Recorder(str(walk), str(ferry))
    recorder.begin(play)

    def send(*lines):
        for line in lines:
            play.send(line)
            recorder.note(play, line)
            warning = recorder.write()
        return warning

    return send


def test_an_edit_made_during_the_game_is_kept_and_so_is_the_recording(recording, walk):
    recording("Roll")
    walk.write_text(text := walk.read_text() + "# Mine.\n")
    assert "game-2.walk.yaml" in recording("Board")
    recording("island")
    assert (walk.read_text(), steps_in(walk.with_name("game-2.walk.yaml"))) == (text, ["Roll", "Board", "island"])


def test_a_recording_that_is_deleted_during_the_game_is_written_again(recording, walk):
    recording("Roll")
    walk.unlink()
    recording("Board")
    assert steps_in(walk) == ["Roll", "Board"]


def test_a_move_and_an_undo_neither_play_nor_write_the_earlier_moves_again(recording, walk, monkeypatch):
    recording(*["Roll"] * 50)
    sent, send = [], Playthrough.send
    monkeypatch.setattr(Playthrough, "send", lambda play, line, luck=(): sent.append(line) or send(play, line, luck))
    monkeypatch.setattr(recording_file, "write_atomically", None)
    recording("undo", "undo", "Board")
    assert (sent, steps_in(walk)) == (["undo", "undo", "Board", "Board"], ["Roll"] * 48 + ["Board"])


def test_a_replay_that_fails_is_not_cut_short_by_its_own_recording(sit, walk):
    walk.write_text(text := "story: ferry.yaml\nsteps:\n  - Board\n  - Swim\n  - island\n")
    done = sit(flags=("--replay", walk.name, "--record", walk.name))
    assert (done.status, walk.read_text()) == (1, text)
    assert "game.walk.yaml:4:" in done.err
    assert "record to another name" in done.err


def test_a_replay_says_when_its_file_is_not_unicode(sit, walk):
    walk.write_bytes("story: ferry.yaml\nsteps: [Sign, Zoë]\n".encode("cp1252"))
    done = sit(flags=REPLAY)
    assert (done.status, done.turns[0]["values"]["name"]) == (0, "Zoë")
    assert "warning[encoding]" in done.err


def test_a_walkthrough_given_as_the_story_points_to_replay(sit, walk):
    walk.write_text("story: ferry.yaml\nsteps: [Board]\n")
    done = sit(arguments=[walk.name])
    assert done.status == 1
    assert "`storyrunner play --replay game.walk.yaml`" in done.err


def test_a_recording_follows_undo_back_past_an_edit_and_a_restart(sit, walk, ferry, monkeypatch):
    read = Keyboard.read

    def read_and_edit(keyboard, prompt):
        while (line := read(keyboard, prompt)) == "EDIT":
            ferry.write_text(ferry.read_text(encoding="utf-8").replace("Spray", "More Spray"), encoding="utf-8")
        return line

    monkeypatch.setattr(Keyboard, "read", read_and_edit)
    lines = ["undo", "EDIT", "Roll", "Board", "restart", "Roll", "EDIT", "Roll", "undo", "undo", "undo", "island"]
    done = sit(*lines, flags=("--record", walk.name, "--watch"))
    assert "reloaded" in done.out
    assert (steps_in(walk), run(["test", str(walk)])) == (["Roll", "Board", "island"], 0)
