"""`storyrunner play`, driven by a script."""

import json
import os
import subprocess
import sys

import pytest

from storyrunner.project.stories import bundled_stories
from storyrunner.runtime import interpreter
from tests.helpers import CASES

pytest_plugins = ["tests.playing"]
JSON = ("--json", "--seed", "1")


def test_a_plain_transcript(sit):
    done = sit("board", "fly", "1", "quit", "never read")
    menu = "1. island\n2. The Quay\n\nHealth: 4/10\n\n"
    refusal = done.out.split("> fly\n\n")[1].split("\n")[0]
    assert (done.status, done.err) == (0, "")
    assert done.out == (
        "\nThe Ferry\n\nThe Quay\n\nThe last ferry is casting off.\n\n"
        "1. Board\n2. Roll\n3. Sign\n4. Bribe (locked: You have no coins.)\n5. Divide\n\nHealth: 10/10\n\n"
        f"> board\n\nSpray stings your face.\n\nA wave hits you. [storm, -6 health]\n\n{menu}"
        f"> fly\n\n{refusal}\n\n{menu}"
        "> 1\n\nYou made it.\n\nThe End. You have won.\n\nHealth: 4/10\n\nYou can type undo, load, restart or quit.\n\n"
        "> quit\n\nGoodbye.\n"
    )


def test_json_gives_one_object_for_each_line_and_keeps_no_autosave(sit, saves):
    lines = ["Roll", "", "4", "Sign", "Zoë", "help", "look", "undo", "load none", "Divide", "restart", "1", "1", "0"]
    done = sit(*lines, flags=JSON)
    assert [line for line, turn in zip(lines, done.turns[1:], strict=True) if not turn["ok"]] == [
        *("", "4", "load none", "Divide")
    ]
    assert (done.status, done.turns[-1]["ending"], saves()) == (0, "win", {})
    assert "works only" not in done.out


def test_the_same_seed_gives_the_same_transcript_whatever_was_played_before(sit):
    first, second, other = (sit("Roll", "Roll", flags=("--seed", seed)).out for seed in ("5", "5", "-6"))
    assert first == second != other


def test_an_ending_still_takes_undo_load_and_restart(sit):
    turns = sit("save", "1", "1", "undo", "1", "load", "1", "1", "restart", flags=JSON).turns
    assert [turn["state"] for turn in turns[3:]] == ["island", "deck", "island", "quay", "deck", "island", "quay"]


def test_what_came_before_a_command_of_the_players_is_still_shown(sit):
    saved, loaded, refused = sit("Board. save", "2. load", "2. load nothing", flags=JSON).turns[1:]
    assert saved["text"] == ["Spray stings your face.", "A wave hits you.", "Saved. Type load to come back here."]
    assert loaded["text"] == ["The last ferry is casting off.", "Loaded `quicksave`.", "Spray stings your face."]
    assert (refused["text"][0], refused["ok"]) == ("The last ferry is casting off.", False)


def test_the_storys_words_win_unless_there_is_a_slash(sit, ferry, saves):
    ferry.write_text("states: {a: {options: [{text: Save, result: You save the cat.}, {command: quit, result: No.}]}}")
    turns = sit("save", "quit", "/save", "/quit", "save", flags=JSON).turns
    assert [turn["text"][:1] for turn in turns[1:3]] == [["You save the cat."], ["No."]]
    assert (len(turns), list(saves())) == (5, ["quicksave.json"])


def test_a_hint_names_a_move_and_is_not_one(sit):
    turns = sit("hint", "Sign", "/hint", "/undo", "undo", flags=JSON).turns
    assert (turns[1]["text"][0], turns[1]["ok"]) == ("Try: Board", True)
    assert (turns[3]["text"], turns[3]["asking"]) == (["Any answer will do."], "name")
    assert not turns[5]["ok"]


def test_a_fault_is_shown_at_its_line_and_play_goes_on(sit):
    done = sit("Divide", "Board")
    assert "ferry.yaml:13:" in done.out
    assert "set: {roll: 1 / zero}" in done.out
    assert (done.status, "Spray stings" in done.out) == (0, True)


def test_a_dead_end_says_what_can_be_done(sit, ferry):
    ferry.write_text("states: {a: {options: [{text: Knock, once: true}]}}")
    before, after = sit("1").out.split("> 1")
    assert ("no way on" in before, "no way on" in after) == (False, True)


def test_a_state_with_nothing_to_say_has_no_heading(sit, ferry):
    ferry.write_text("states: {a: {title: Unseen, to: b}, b: {title: Seen, ending: true}}")
    assert sit().out.startswith("\nSeen\n")


def test_a_story_with_errors_is_not_played_and_warnings_take_one_line(sit, ferry):
    ferry.write_text("states: {a: {options: [celar]}, cellar: {}}")
    done = sit()
    assert (done.status, done.out, "`cellar`" in done.err) == (1, "", True)
    ferry.write_text("states: {a: {events: [{chance: 0.2, text: Rain.}, {chance: 0.3, text: Hail.}], ending: true}}")
    assert sit().err == "This story has 2 warnings: see `storyrunner check ferry.yaml`.\n"


@pytest.mark.parametrize(
    "arguments",
    [
        ["missing.yaml"],
        ["."],
        ["--json"],
        ["ferry.yaml", "--seed", "x"],
        ["ferry.yaml", "--load", "nothing"],
        ["ferry.yaml", "--load", "ferry.yaml"],
        ["ferry.yaml", "--load", "./"],
        ["ferry.yaml", "--load", "x", "--record", "x.walk.yaml"],
        ["ferry.yaml", "--replay", "missing.walk.yaml"],
        ["ferry.yaml", "--record", "missing/x.walk.yaml"],
    ],
)
def test_wrong_usage_and_files_that_cannot_be_used(sit, arguments):
    done = sit(arguments=arguments)
    assert (done.status, done.out, "error" in done.err.lower()) == (2, "", True)


def test_control_characters_never_reach_the_output(sit, ferry):
    bad = "x\x1b]0;pwned\x07\x9b\u202e\r"
    state = {"title": bad, "chapter": bad, "text": bad, "events": {"type": bad, "text": bad}}
    options = [{"text": bad, "to": bad}, {"text": "y", "locked": bad}]
    story = {"title": bad, "author": bad, "status": bad, "states": {bad: state | {"options": options}}}
    ferry.write_text(json.dumps(story))
    for done in (sit("1", "2", bad, f"save {bad}", f"load {bad}!"), sit(), sit("1", flags=JSON)):
        assert done.status == 0
        assert (done.out + done.err).replace("\n", "").isprintable()


def test_a_pipe_is_wrapped_only_when_it_gives_a_width(sit, monkeypatch):
    assert "4. Bribe (locked: You have no coins.)" in sit().out
    monkeypatch.setenv("COLUMNS", "30")
    assert max(map(len, sit("help").out.splitlines())) <= 30


def test_a_bare_play_offers_the_bundled_stories(sit):
    done = sit("99", "starshp", "quit", arguments=())
    assert all(f"({name})" in done.out for name in bundled_stories())
    assert "Type a number from 1" in done.out
    assert "Health: 100/100" in done.out
    assert sit(arguments=()).status == 0


@pytest.mark.parametrize("path", sorted((CASES / "stories").glob("*.yaml")), ids=lambda path: path.stem)
def test_every_known_story_plays(sit, path, monkeypatch):
    monkeypatch.setattr(interpreter, "MAX_WITHOUT_WAITING", 1000)
    done = sit(*"1213121", "undo", "save", "load", arguments=[str(path)], flags=JSON)
    assert (done.status, len(done.turns), done.turns[-1]["ok"]) == (0, 11, True)


@pytest.mark.parametrize(
    ("encoding", "shown"), [("ascii", b'"Cafe" - Lodz'), ("cp1252", b"\x93Caf\xe9\x94 \x97 L\xf3dz")]
)
def test_a_terminal_with_few_letters_and_a_script_with_stray_bytes(ferry, encoding, shown):
    ferry.write_text("states: {a: {options: [b]}, b: {text: “Café” — Łódź, ending: win}}", encoding="utf-8")
    command = [sys.executable, "-m", "storyrunner", "play", "ferry.yaml"]
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    done = subprocess.run(
        command, input=b"\xff\x81\x00\r\n1", capture_output=True, env=environment, timeout=60, check=True
    )
    assert shown in done.stdout


def test_a_closed_pipe_ends_play_quietly(ferry):
    command = [sys.executable, "-m", "storyrunner", "play", "ferry.yaml"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as game:
        game.stdout.close()
        assert (game.wait(60), game.stderr.read()) == (0, b"")


def test_play_loads_no_library_that_it_does_not_need(ferry, cli):
    imported = cli("play", "starship", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "storyrunner.runtime.machine" in imported
    for name in ("numpy", "scipy", "oxidd", "graphviz", "wcwidth", "storyrunner.analysis", "storyrunner.walkthrough"):
        assert name not in imported


def test_the_shell_completes_story_names(ferry, cli):
    def completions(begun):
        words = {"_STORYRUNNER_COMPLETE": "bash_complete", "COMP_WORDS": f"storyrunner play {begun}", "COMP_CWORD": "2"}
        return cli(env=words).stdout.split()

    assert completions("star") == ["plain,starship"]
    assert completions("fe") == ["plain,ferry.yaml"]


def test_a_move_with_no_text_and_no_menu_is_still_answered(sit, ferry):
    ferry.write_text(
        "style: adventure\n"
        "characters: {cook: {talk: {call: chat}}}\n"
        "states:\n"
        "  hall: {text: A hall., characters: cook, options: [{command: hum}]}\n"
        "  chat: {options: {Bye: {return: true}}}\n"
    )
    shown = sit("hum", "talk", "bye").out
    assert "> hum\n\nDone.\n" in shown
    assert "A hall." in shown.partition("> bye")[2]


def test_a_command_that_play_suggests_can_be_pasted(sit, ferry):
    (ferry.parent / "my tale.yaml").write_text("states: {a: {text: 'A', ending: win, events: {chance: 0.2, text: B}}}")
    assert "`storyrunner check 'my tale.yaml'`" in sit(arguments=["my tale.yaml"]).err.replace('"', "'")
