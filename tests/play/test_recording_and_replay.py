import json
import random

import pytest

from storyrunner.cli.main import run
from tests.helpers import CASES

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
        (["Board", "save a", "restart", "Roll", "load a", "undo", "1"], ["Board", "island"]),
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
    played = sit(*chosen, arguments=[str(CASES / "stories" / "cellar.yaml")], flags=RECORD).turns[-1]
    replayed = sit(arguments=(), flags=REPLAY)
    assert (replayed.status, place(replayed.turns[0])) == (0, place(played))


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


def test_recording_replaces_a_walkthrough_of_any_name_and_encoding(sit, ferry):
    (old := ferry.parent / "win.yaml").write_text("story: ferry.yaml\nsteps: [Roll]\n", encoding="utf-16")
    assert sit("Board", flags=("--record", old.name)).status == 0
    assert "do: Board" in old.read_text()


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
