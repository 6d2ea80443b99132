"""`allow`, the count of endings, and a story's `id`."""

import re
import shutil
from pathlib import Path

import pytest

import storyrunner
from storyrunner.cli.main import run
from tests.helpers import CASES, game, play, story
from tests.playing import FERRY, JSON, last

pytest_plugins = ["tests.playing"]

STRICT = "allow: {undo: false, hint: false}\n"
FORK = "states:\n  fork: {options: [left, right]}\n  left: {ending: win}\n  right: {ending: lose}\n"


def test_the_known_walkthroughs_pass(capsys):
    assert run(["test", str(CASES / "plays"), "--coverage"]) == 0
    out = capsys.readouterr().out
    assert "6 of 6 walkthroughs passed" in out
    assert '"Leave it there" in `desk`' in out
    assert '"Smile"' not in out


def test_a_recording_follows_nested_menus_and_answers(sit):
    shutil.copy(CASES / "plays" / "customs.yaml", "ferry.yaml")
    sit("1", "2", "undo", "1", "save", "2", "load", "1", "stats", "1", "9", "2", flags=("--record", "a.walk.yaml"))
    steps = re.findall(r"  - (.*)", Path("a.walk.yaml").read_text())
    assert steps == ["Make conversation", "Praise the stamp", "Smile", "Slide some coins across", '"2"']


class TestAllow:
    @pytest.mark.parametrize("line", ["undo", "/undo", "hint", "look and undo"])
    def test_it_binds_a_reader_and_a_program(self, sit, ferry, line):
        ferry.write_text(STRICT + FERRY)
        turn = last(sit, "Board", line)
        assert (turn["ok"], turn["state"]) == (False, "deck")
        playing = game(STRICT + FERRY)
        play(playing, "Board")
        assert not playing.undo().ok

    def test_nothing_offers_what_is_barred(self, sit, ferry):
        ferry.write_text(STRICT + FERRY)
        assert not re.search("undo|hint", sit("help", "/x", "udno", "Board", "1", "help", "1").out, re.IGNORECASE)

    def test_a_hint_does_not_advise_undo(self, sit, ferry):
        ferry.write_text("allow: {undo: false}\n" + FORK)
        assert last(sit, "right", "hint")["text"][-1] == "Load an earlier save, or restart."

    @pytest.mark.parametrize("flags", [("--watch",), ("--record", "b.walk.yaml"), ("--replay", "a.walk.yaml")])
    def test_it_does_not_bind_the_writer(self, sit, ferry, flags):
        ferry.write_text(STRICT + FERRY)
        Path("a.walk.yaml").write_text("story: ferry.yaml\nsteps: [Board, undo]")
        done = sit("Board", "undo", flags=(*JSON, *flags))
        assert (done.status, done.turns[-1]["state"]) == (0, "quay")


class TestEndingsFound:
    def test_they_add_up_across_games_and_follow_a_new_name(self, sit, ferry):
        ferry.write_text(FORK)
        assert sit("left", "restart", "left").out.count("found 1 of 2 endings") == 2
        ferry.write_text(FORK.replace("left", "port").replace("win", "win, was: left"))
        assert "found 2 of 2 endings" in sit("right").out

    def test_programs_and_walkthroughs_find_none(self, sit, ferry):
        ferry.write_text(FORK)
        Path("a.walk.yaml").write_text("story: ferry.yaml\nsteps: [left]")
        assert last(sit, "left")["text"] == []
        sit(flags=("--replay", "a.walk.yaml"))
        assert "found 1 of 2" in sit("right").out

    @pytest.mark.parametrize("damage", ["", "3", "[[]]", '["gone"]'])
    def test_a_damaged_record_starts_again(self, sit, ferry, saves, damage):
        ferry.write_text(FORK)
        sit("left")
        saves()["autosave.json"].with_name(".endings").write_text(damage)
        assert "found 1 of 2" in sit("right").out

    def test_a_supplied_death_counts_once_it_is_met(self, sit):
        assert "endings" not in sit("Board", "1").out
        assert "found 2 of 2" in sit("Board", "2", "Board").out


class TestId:
    def test_a_story_that_gains_one_keeps_its_saves_through_any_edit_or_move(self, sit, ferry):
        sit("Board", "save")
        ferry.write_text("id: ferry-1\n" + FERRY)
        assert last(sit, "load")["state"] == "deck"
        Path("other.yaml").write_text("id: ferry-1\ntitle: Other\nstates: {a: {to: deck}, deck: {options: [a]}}")
        turn = sit("load quicksave", arguments=("other.yaml",), flags=JSON).turns[-1]
        assert (turn["ok"], turn["state"]) == (True, "deck")

    def test_another_id_is_another_story(self, sit, ferry):
        ferry.write_text("id: one\n" + FERRY)
        sit("Board", "save")
        ferry.write_text("id: two\n" + FERRY)
        assert not last(sit, "load")["ok"]
        ferry.write_text("id: one\n" + FERRY)
        assert last(sit, "load")["state"] == "deck"
        with pytest.raises(storyrunner.SaveError, match="another story"):
            storyrunner.Game.restore(story("id: two\n" + FERRY), game("id: one\n" + FERRY).save())

    def test_new_writes_a_fresh_one(self, ferry):
        assert [run(["new", f"{folder}/tale"]) for folder in "ab"] == [0, 0]
        first, second = (re.search("^id: (.+)", Path(f"{folder}/tale.yaml").read_text(), re.M)[1] for folder in "ab")
        assert first != second
