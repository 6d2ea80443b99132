"""The player's own commands, with several on a line."""

import pytest

from tests.playing import JSON, last

pytest_plugins = ["tests.playing"]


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
