"""Named saves and the autosave."""

import errno
import os
import subprocess
import sys

import pytest

from storyrunner.runtime.playthrough import Playthrough
from storyrunner.saves.autosave import AUTOSAVES, MOST_IN_A_SESSION
from tests.helpers import ROOT

JSON = ("--json",)


def last(sit, *lines, flags=()):
    return sit(*lines, flags=(*JSON, *flags)).turns[-1]


@pytest.mark.parametrize(
    "name", ["one", "Before the Storm", "..", "NUL", "a:b*?", "日本語", "%41", "v1.2", "-x", "\x00"]
)
def test_any_name_is_kept_in_the_storys_folder_and_loads_in_a_later_sitting(sit, saves, ferry, name):
    assert last(sit, "Board", f"save {name}")["ok"]
    [path] = saves().values()
    assert path.parent.name.startswith("ferry-")
    assert path.name.isascii() and not set(path.stem) & set('.:*?"<>|\\\x00') and path.stem.lower() != "nul"
    assert last(sit, f"load {name.upper()}")["state"] == "deck"
    assert os.listdir(ferry.parent) == ["ferry.yaml"]


def test_a_name_with_a_separator_is_a_path(sit, ferry, saves):
    last(sit, "Board", "save ./mine.json", "save ./mine.json")
    assert ((ferry.parent / "mine.json").exists(), saves()) == (True, {})
    assert last(sit, flags=("--load", "./mine.json"))["state"] == "deck"
    assert last(sit, flags=("--load", "mine.json"))["state"] == "deck"


@pytest.mark.parametrize("name", ["./ferry.yaml", "./", "missing/x", "a/\x00", "x" * 300, "autosave"])
def test_a_save_that_cannot_be_made_is_refused_and_harms_nothing(sit, ferry, saves, name):
    story = ferry.read_bytes()
    assert not last(sit, f"save {name}")["ok"]
    assert (ferry.read_bytes(), os.listdir(ferry.parent), saves()) == (story, ["ferry.yaml"], {})


def test_an_unknown_name_lists_the_saves(sit):
    assert "no saves" in last(sit, "load")["text"][0]
    [message] = last(sit, "save storm", "save calm", "load strom")["text"]
    assert "Did you mean `storm`?" in message
    assert "`calm`" in message


def test_two_stories_with_one_file_name_keep_their_own_saves(sit, ferry):
    (ferry.parent / "other").mkdir()
    (ferry.parent / "other" / "ferry.yaml").write_text("{title: Other, states: {quay: {options: [quay]}}}")
    last(sit, "Board", "save", "save ./kept")
    other = sit("load", "load ./kept", "save", arguments=["other/ferry.yaml"], flags=JSON).turns
    assert [turn["ok"] for turn in other] == [True, False, False, True]
    assert "another story" in other[2]["text"][0]
    assert last(sit, "load")["state"] == "deck"


def test_a_damaged_save_is_refused_and_the_game_goes_on(sit, saves):
    last(sit, "save")
    saves()["quicksave.json"].write_bytes(b'{"format": 1, \xff')
    turn = last(sit, "Board", "load")
    assert (turn["ok"], turn["state"], "damaged" in turn["text"][0]) == (False, "deck", True)


def test_a_full_disk_leaves_the_older_save_whole_and_warns_once(sit, saves, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    last(sit, "save")
    before = saves()["quicksave.json"].read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    done = sit("Board", "save", "2", "Roll")
    assert (done.status, done.err.count("not being saved"), done.out.count("No space left")) == (0, 1, 1)
    assert {name: path.read_bytes() for name, path in saves().items()} == {"quicksave.json": before}


def test_a_home_that_cannot_be_made_does_not_stop_play(sit, ferry, monkeypatch):
    monkeypatch.setenv("STORYRUNNER_HOME", str(ferry))
    done = sit("Board", "save", "1")
    assert (done.status, "You made it." in done.out, "not being saved" in done.err) == (0, True, True)


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems do not follow XDG_DATA_HOME.")
def test_saves_go_to_the_users_data_folder(sit, tmp_path, monkeypatch):
    monkeypatch.delenv("STORYRUNNER_HOME")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    sit("save", arguments=["starship"])
    assert (tmp_path / "data/storyrunner/saves/starship/quicksave.json").is_file()


class TestAutosave:
    def test_a_script_is_told_of_it_and_keeps_its_first_line(self, sit):
        sit("Board")
        done = sit("Roll")
        assert "`/load autosave`" in done.err
        assert "You roll" in done.out

    def test_a_new_game_and_a_restart_leave_the_old_game_to_go_back_to(self, sit):
        sit("Board")
        sit("Sign", "Ada", "restart", "Roll")
        assert last(sit, "load autosave")["state"] == "deck"
        assert last(sit, "load autosave-2")["values"]["name"] == "Ada"

    def test_a_game_that_is_taken_up_goes_on_in_its_own_file(self, sit, saves):
        sit("Board")
        sit("load", "2")
        assert list(saves()) == ["autosave.json"]
        assert last(sit, flags=("--load", "autosave"))["values"]["health"] == 4

    @pytest.mark.parametrize("lines", [["Board", "1"], ["Board", "undo"]])
    def test_a_game_that_has_ended_or_not_begun_is_not_offered_or_kept(self, sit, saves, lines):
        sit(*lines)
        assert sit("Board").err == ""
        assert list(saves()) == ["autosave.json"]

    def test_one_that_cannot_be_loaded_is_left_alone(self, sit, ferry, saves):
        sit("Board")
        before, story = saves()["autosave.json"].read_bytes(), ferry.read_text()
        ferry.write_text(story.replace("deck", "boat"))
        assert "`was: deck`" in sit("Roll", "Roll").err
        assert saves()["autosave.json"].read_bytes() == before

    def test_a_hard_fight_pushes_out_neither_the_long_game_nor_those_of_other_days(self, sit, saves):
        sit("Board")
        sit("save", "Sign", "Ada", "Roll", *["load", "Roll"] * 150)
        assert len(saves()) == MOST_IN_A_SESSION + 2
        assert last(sit, "load autosave")["state"] == "deck"
        assert last(sit, "load autosave-2")["values"]["name"] == "Ada"

    def test_when_all_are_in_use_the_oldest_gives_way(self, sit, saves):
        sit("Board")
        text = (first := saves()["autosave.json"]).read_text()
        for age, name in enumerate(AUTOSAVES):
            (path := first.with_name(f"{name}.json")).write_text(text)
            os.utime(path, (0, 10**9 - age))
        sit("Roll")
        assert [name for name, path in saves().items() if path.read_text() != text] == [f"{AUTOSAVES[-1]}.json"]

    @pytest.mark.parametrize(
        "lines",
        [
            ["Board", "load", "Roll"],
            ["Board then load then Roll"],
            ["Board", "restart", "Roll"],
            ["Board. restart. Roll"],
            ["Board", "load ./out.json", "Roll"],
        ],
    )
    def test_the_game_that_is_left_keeps_its_file(self, sit, lines):
        sit("save", "save ./out.json", *lines)
        assert last(sit, "load autosave")["state"] == "deck"
        assert last(sit, "load autosave-2")["values"]["roll"] > 0

    @pytest.mark.parametrize("leave", ["load", "restart"])
    def test_undo_goes_back_to_that_game_and_its_file(self, sit, leave):
        done = sit("save", "Board", leave, "Roll", "undo", "undo", "2")
        assert "back in the game that you left" in done.out
        turn = last(sit, "load autosave")
        assert (turn["state"], turn["values"]["health"]) == ("quay", 4)
        assert "`/load autosave`" in sit().err

    def test_a_game_in_progress_is_named_though_a_later_one_has_ended(self, sit):
        sit("Roll")
        sit("Board", "1")
        assert "`/load autosave` (The Quay, after 1 move)" in sit().err

    def test_a_file_that_another_game_is_writing_is_left_to_it(self, sit, saves):
        sit("Board")
        (lock := saves()["autosave.json"].with_name("autosave.json.lock")).mkdir()
        assert "kept as `autosave-2`" in sit("load autosave", "2").err
        os.utime(lock, (0, 0))
        assert "kept as" not in sit("load autosave", "2").err

    def test_a_long_game_is_not_written_out_for_each_move(self, sit, monkeypatch):
        written, save = [], Playthrough.save
        monkeypatch.setattr(Playthrough, "save", lambda play: written.append(play.moves) or save(play))
        sit(*["Roll"] * 1000)
        assert (len(written) < 100, written[-1]) == (True, 1000)


class TestSeveralCommandsOnALine:
    @pytest.mark.parametrize("join", [" and ", " then ", ", ", ". ", "; ", " AND THEN ", ", and /"])
    @pytest.mark.parametrize("name", ["", " mine", " salt and pepper", ' "then and quit"', " Mr. Fox", " ./a.b"])
    def test_save_and_quit(self, sit, join, name):
        turns = sit("Board", f"save{name}{join}quit", "1", flags=JSON).turns
        assert (len(turns), turns[-1]["ok"]) == (3, True)
        assert last(sit, f"load{name or ' quicksave'}")["state"] == "deck"

    @pytest.mark.parametrize(
        ("lines", "state", "health"),
        [
            (["Board", "2", "undo then undo"], "quay", 10),
            (["Board", "2", "undo and undo and 1"], "deck", 4),
            (["Board", "1", "restart, Board"], "deck", 4),
            (["save a and Board", "load a and look and 1 then 2"], "quay", 4),
            (["1 and save", "2", "load"], "deck", 4),
            (["Board and save x then 2", "help and load x"], "deck", 4),
            (["Sign", "/save and undo", "Board"], "deck", 4),
        ],
    )
    def test_each_is_played_in_turn(self, sit, lines, state, health):
        turns = sit(*lines, flags=JSON).turns
        assert [turn["ok"] for turn in turns] == [True] * (len(lines) + 1)
        assert (turns[-1]["state"], turns[-1]["values"]["health"]) == (state, health)

    @pytest.mark.parametrize("line", ["save missing/x and quit", "quit and save missing/x"])
    def test_a_save_that_fails_keeps_the_reader_from_leaving(self, sit, line):
        assert last(sit, line, "Board")["state"] == "deck"

    def test_an_old_save_with_a_join_in_its_name_still_loads(self, sit):
        last(sit, "Board", 'save "and quit"')
        assert last(sit, "load and quit", "1")["state"] == "island"

    def test_a_recording_follows_each_part(self, sit):
        sit("Roll then undo then Board and save and quit", flags=("--record", "a.walk.yaml"))
        turn = last(sit, flags=("--replay", "a.walk.yaml"))
        assert (turn["state"], turn["values"]["roll"]) == ("deck", 0)


def test_a_save_that_an_edit_leaves_with_no_move_says_so_and_offers_a_way_on(sit, ferry):
    last(sit, "Board", "save")
    ferry.write_text(ferry.read_text().replace("[island, quay]", "[{to: island, if: roll > 0}]"))
    turns = sit("restart", flags=(*JSON, "--load", "quicksave")).turns
    assert ("Type restart" in turns[0]["text"][-1], turns[1]["state"]) == (True, "quay")
    assert "Type load, restart or quit." in sit(flags=("--load", "quicksave")).out
    assert "Type undo, load, restart or quit." in sit("load").out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_save_loads_however_an_editor_has_encoded_it(sit, saves, encoding):
    last(sit, "Sign", "Zoë", "save")
    path = saves()["quicksave.json"]
    path.write_text(path.read_text().replace("\\u00eb", "ë"), encoding=encoding)
    assert last(sit, "load")["values"]["name"] == "Zoë"


def test_saves_survive_being_killed_and_two_games_at_once():
    command = [sys.executable, ROOT / "tools" / "kill_saves.py", "--kills", "2"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def test_with_no_home_folder_the_game_goes_on_and_saves_go_by_path(sit, monkeypatch):
    def no_home(*arguments, **options):
        raise RuntimeError("could not determine the home directory")

    monkeypatch.delenv("STORYRUNNER_HOME")
    monkeypatch.setattr("platformdirs.user_data_dir", no_home)
    done = sit("Board", "save", "save ./deck.json")
    assert done.status == 0
    assert "Set STORYRUNNER_HOME" in done.out
    assert "Set STORYRUNNER_HOME" in done.err
    assert last(sit, flags=("--load", "./deck.json"))["state"] == "deck"


@pytest.mark.skipif(os.name == "nt", reason="Links need special rights.")
def test_a_broken_link_among_the_saves_hides_none_of_them(sit, saves):
    sit("Board")
    (saves()["autosave.json"].parent / "gone.json").symlink_to("nowhere")
    sit("Roll")
    assert last(sit, "load autosave")["state"] == "deck"
