"""The game in progress is kept, and so are those that were left."""

import os

import pytest

from storyrunner.runtime.playthrough import Playthrough
from storyrunner.saves.autosave import AUTOSAVES, MOST_IN_A_SESSION
from tests.playing import last

pytest_plugins = ["tests.playing"]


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
