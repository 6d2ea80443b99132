"""Following hints wins with the chance that they state."""

import itertools
from contextlib import nullcontext
from unittest.mock import patch

import pytest
from oxidd.util import DDMemoryError

import storyrunner
from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.cfg.reduce import cfg_for_odds
from storyrunner.analysis.explicit.stepper import Stepper
from storyrunner.analysis.odds import guide, plans, qualitative
from storyrunner.analysis.odds.hints import Adviser
from storyrunner.analysis.odds.ways import Way
from storyrunner.analysis.symbolic import backward_search
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import program_of
from tests.analysis.odds.odds_helpers import METHODS, solved_by
from tests.helpers import CASES, STORIES, story

MAZE = """
states:
  a: {options: {Wait: a, East: b, Gamble: {chance: 1/1000000, to: won}, Sink: pit}}
  b: {options: {West: a, Wait: b, East: c}}
  c: {options: {West: b, Rush: {chance: 90, to: won, else: {to: lost}}, East: d}}
  d: {options: {Home: a, Out: won}}
  pit: {options: {Dig: pit, Give up: lost}}
  won: {ending: win}
  lost: {ending: lose}
"""


def begin(loaded, seed=0):
    program = program_of(loaded)
    return Playthrough(program, seed), Adviser(program, seconds=20)


def follow(play, adviser, most=200):
    lines = []
    while not play.turn.ending and (hint := adviser.advise(play)[0]).startswith("Try: "):
        lines.append(hint.removeprefix("Try: "))
        assert play.send(lines[-1]).ok
        assert not play.turn.asking or play.send("Someone").ok
        assert len(lines) <= most
    return lines


def too_large():
    return patch.object(plans, "Solver", side_effect=OutOfBudget)


@pytest.mark.parametrize("method", METHODS)
def test_hints_take_the_short_sure_way_and_never_stall(method):
    play, adviser = begin(story(MAZE))
    with solved_by(method):
        assert adviser.advise(play)[1] == "With the best play from here, your chance to win is 100%."
        assert follow(play, adviser) == ["East", "East", "East", "Out"]
    assert adviser.advise(play) == ["You have won."]


def test_hints_win_as_often_as_they_say():
    loaded = storyrunner.load(CASES / "stories" / "medic.yaml")
    wins = 0
    for seed in range(80):
        play, adviser = begin(loaded, seed)
        follow(play, adviser)
        wins += play.turn.ending == "win"
    assert wins / 80 == pytest.approx(0.6447, abs=0.15)


@pytest.mark.parametrize("is_large", [False, True])
def test_a_lost_game_says_how_many_moves_to_undo(is_large):
    play, adviser = begin(story(MAZE))
    for line in ("East", "West", "Sink", "Dig", "Dig", "Dig", "Dig"):
        play.send(line)
    with too_large() if is_large else nullcontext():
        assert adviser.advise(play) == ["The story can no longer be won.", "Undo 5 moves, and you can still win."]
        play.send("Give up")
        assert adviser.advise(play) == ["The story is over.", "Undo 6 moves, and you can still win."]
        for _ in range(6):
            play.undo()
        assert adviser.advise(play)[0].startswith("Try: ")


def test_a_way_too_long_to_write_down_is_not_a_lost_game():
    play, adviser = begin(
        story("""
        vars: {n: 0}
        states:
          a: {options: [{text: Dig, add: {n: 1}}, {text: Out, if: n == 900000, to: won}, lost]}
          won: {ending: win}
          lost: {ending: lose}
        """)
    )
    with (
        too_large(),
        patch.multiple(backward_search, _LONGEST_CRAWL=1_000, _PURSUIT=100),
        patch.object(qualitative, "_WORK_A_SECOND", 100),
    ):
        assert adviser.advise(play) == [
            "This story is too large for a hint from here. Ask again when you are further on."
        ]
        play.send("lost")
        assert adviser.advise(play) == ["The story is over.", "Undo 1 move, and you can still win."]


def test_a_hint_keeps_to_its_time_and_takes_longer_if_asked_again():
    play, ticks = begin(story(MAZE))[0], itertools.count()
    adviser = Adviser(play.program, seconds=50)
    with patch("time.monotonic", lambda: next(ticks)), too_large(), patch.object(guide, "find_way", searching(60)):
        assert adviser.advise(play)[0].endswith("Ask again to search for longer.")
        assert next(ticks) < 55
        assert adviser.advise(play)[0].startswith("Try: ")


def test_a_search_that_fills_the_diagrams_frees_them():
    cfg = cfg_for_odds(program_of(story(MAZE)), Budget(20), lambda mark: False)
    ends = set(cfg.of_kind(Kind.END))
    with (
        patch.object(backward_search.SymbolicSpace, "reaching", side_effect=DDMemoryError),
        patch.object(backward_search.SymbolicSpace, "forget") as forget,
        pytest.raises(OutOfBudget),
    ):
        qualitative.certainty(cfg, ends, Budget(20))
    forget.assert_called_once()
    assert qualitative.certainty(cfg, ends, Budget(20))(Stepper(cfg).start())


def searching(seconds):
    def way(cfg, goal, budget, within):
        for _ in range(seconds):
            budget.spend("searching")
        return Way([cfg.nodes[cfg.of_kind(Kind.WAIT)[0]].offers[0]], {})

    return way


def test_undoing_brings_back_values():
    play, adviser = begin(
        story("""
        vars: {coins: 3}
        states:
          a: {options: [{text: Spend, add: {coins: -1}}, {text: Pay, if: coins >= 2, to: won}]}
          won: {ending: win}
        """)
    )
    for _ in range(4):
        play.send("Spend")
    assert adviser.advise(play)[1] == "Undo 3 moves, and you can still win."


def test_a_save_that_is_already_lost():
    play, adviser = begin(story(MAZE))
    play.send("Sink")
    play.load(play.save())
    assert adviser.advise(play)[1] == "Undoing will not help. Load an earlier save, or restart."


def test_a_hint_may_be_to_drop_something():
    play, adviser = begin(
        story("""
        style: adventure
        inventory: [anvil]
        items: {anvil: Heavy.}
        states:
          bank: {exits: {swim: {to: won, if: not has(anvil)}}}
          won: {ending: win}
        """)
    )
    assert follow(play, adviser) == ["drop the anvil", "swim"]


def test_with_no_win_the_aim_is_an_ending_that_is_no_loss():
    play, adviser = begin(story("states: {a: {options: [bad, calm]}, bad: {ending: lose}, calm: {ending: neutral}}"))
    assert follow(play, adviser) == ["calm"]
    play, adviser = begin(story("states: {a: {options: [a]}}"))
    assert adviser.advise(play) == ["This story has no ending, so there is nothing to aim for."]


@pytest.mark.parametrize("name", ["manor", "saltmarsh"])
def test_a_story_too_large_to_solve_gets_a_way_that_can_win(name):
    play, adviser = begin(storyrunner.load(STORIES / f"{name}.yaml"))
    with too_large():
        assert adviser.advise(play)[1] == "With the best play from here, your chance to win is 100%."
        follow(play, adviser)
    assert play.turn.ending == "win"
