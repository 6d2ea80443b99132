"""Past the budget, and against real games."""

import random
from collections import Counter
from unittest.mock import patch

import pytest

import storyrunner
from storyrunner.analysis.odds import method, sampling
from storyrunner.core.moves import offers
from storyrunner.engine.playthrough import Playthrough
from storyrunner.story import program_of
from tests.helpers import CASES, STORIES, story
from tests.odds.odds_helpers import generated, sampled


@pytest.mark.parametrize("name", ["craps", "ferry", "medic", "ruin", "toll", "interview"])
def test_the_ranges_hold_the_exact_figures(name):
    loaded = storyrunner.load(CASES / "stories" / f"{name}.yaml")
    exact, found = storyrunner.odds(loaded), sampled(loaded)
    assert (found.runs, found.cut_off) == (10_000, 0)
    for id, ending in found.endings.items():
        low, high = ending.random_range
        assert low <= exact.endings[id].random <= high < low + 0.03
        assert ending.best_range[0] - 1e-12 <= exact.endings[id].best <= ending.best_range[1] + 1e-12
    assert found.unfinished == pytest.approx(exact.unfinished, abs=0.02)
    assert found.moves == (exact.moves and pytest.approx(exact.moves, rel=0.05))
    assert found.states == pytest.approx(exact.states, abs=0.02)


@pytest.mark.parametrize("seed", range(100, 110))
def test_what_is_proved_of_the_best_play_is_true(seed):
    loaded = generated(seed, limit=0)[0]
    with patch.object(method.Weighing, "_bound"):
        exact, found = storyrunner.odds(loaded), sampled(loaded, budget=3)
    for id, ending in found.endings.items():
        best = exact.endings[id].best
        assert ending.best == (best if best in (0, 1) else None)


def test_a_sample_with_no_time_for_arrays_still_has_whole_runs():
    with patch.object(sampling._Sampler, "run", return_value=sampling.Sample(runs=9_000, cut_off=9_000)):
        found = sampled(storyrunner.load(CASES / "stories" / "craps.yaml"))
    assert (found.runs, found.cut_off) == (1_000, 0)
    assert found.win.random_range[0] < 244 / 495 < found.win.random_range[1]


def test_sampling_is_seeded():
    loaded = storyrunner.load(CASES / "stories" / "medic.yaml")
    assert sampled(loaded) == sampled(loaded)


def test_runs_that_are_cut_off_widen_the_ranges():
    found = sampled(
        story("""
        states:
          a: {options: [won, pit]}
          pit: {options: [{text: Climb, chance: 1/1000000000000, to: won}]}
          won: {ending: win}
        """),
        budget=0.1,
    )
    assert found.cut_off / found.runs == found.unfinished == pytest.approx(0.5, abs=0.1)
    assert found.win.random_range[1] == 1
    assert found.moves is None


def test_a_story_too_large_for_fractions_says_so():
    loaded = story("""
        vars: {a: 0, b: 0}
        states:
          s: {options: [{text: A, add: {a: d6}}, {text: B, add: {b: d6}}, {text: Stop, if: a > b, to: e}]}
          e: {ending: win}
        """)
    with pytest.raises(ValueError, match="too large to give its odds as fractions"):
        storyrunner.odds(loaded, fractions=True, budget=0.2)


@pytest.mark.parametrize(("name", "games"), [("house", 500), ("starship", 200), ("barrow", 300), ("saltmarsh", 300)])
def test_bundled_stories_agree_with_real_games(name, games):
    loaded = storyrunner.load(STORIES / f"{name}.yaml")
    found, program, picker = storyrunner.odds(loaded), program_of(loaded), random.Random(0)
    assert found.method == "exact"
    endings, lengths = Counter(), []
    for seed in range(games):
        play = Playthrough(program, seed)
        while not play.turn.ending:
            situation = play.situation
            moves = [move for move in offers(program, situation.step) if situation.can(move) and not move.tidies]
            assert play.send("Someone" if play.turn.asking else play.line_for(picker.choice(moves))).ok
        endings[play.turn.state] += 1
        lengths.append(play.moves)
    for id, ending in found.endings.items():
        spread = (games * ending.random * (1 - ending.random)) ** 0.5
        assert abs(endings[id] - games * ending.random) <= 4 * spread + 1, id
    mean = sum(lengths) / games
    assert abs(mean - found.moves) <= 4 * sum((length - mean) ** 2 for length in lengths) ** 0.5 / games
