"""Saves by name and by path, on disks that may fail."""

import errno
import os
import subprocess
import sys

import pytest

from tests.helpers import ROOT
from tests.playing import JSON, last

pytest_plugins = ["tests.playing"]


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
