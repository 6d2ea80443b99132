"""Past the budget, and against real games."""

import itertools
import json
import math
import random
from collections import Counter
from unittest.mock import patch

import pytest

import storyrunner
from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.odds import method, sampling
from storyrunner.analysis.odds.death_causes import marked_cfg
from storyrunner.analysis.odds.outcomes import Outcomes
from storyrunner.core.moves import offers
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import program_of
from tests.analysis.odds.odds_helpers import generated, sampled
from tests.helpers import CASES, STORIES, story


def holds(between, truth, width=1):
    return between[0] - 1e-12 <= truth <= between[1] + 1e-12 <= between[0] + width + 1e-12


@pytest.mark.parametrize("name", ["craps", "ferry", "medic", "ruin", "toll", "interview"])
def test_the_ranges_hold_the_exact_figures(name):
    loaded = storyrunner.load(CASES / "stories" / f"{name}.yaml")
    exact, found = storyrunner.odds(loaded), sampled(loaded)
    assert (found.runs, found.cut_off) == (10_000, 0)
    for id, ending in found.endings.items():
        low, high = ending.random_range
        assert low <= exact.endings[id].random <= high < low + 0.03
        assert ending.best_range[0] - 1e-12 <= exact.endings[id].best <= ending.best_range[1] + 1e-12
    assert holds(found.unfinished_range, exact.unfinished, 0.03)
    assert found.moves_range is None if exact.moves is None else holds(found.moves_range, exact.moves, exact.moves / 8)
    assert all(holds(found.state_ranges[id], chance, 0.03) for id, chance in exact.states.items())
    deaths = {death.cause: death.chance for death in exact.deaths}
    assert all(holds(death.chance_range, deaths[death.cause], 0.03) for death in found.deaths)


@pytest.mark.parametrize("seed", range(100, 110))
def test_what_is_proved_of_the_best_play_is_true(seed):
    loaded = generated(seed, limit=0)[0]
    with patch.object(method.Weighing, "_play_strategies"):
        exact, found = storyrunner.odds(loaded), sampled(loaded, budget=3)
    for id, ending in found.endings.items():
        best = exact.endings[id].best
        assert ending.best == (best if best in (0, 1) else None)


def test_a_strategy_that_is_played_bounds_the_best_play_from_below():
    # Mending is possible only after bad luck, so no fixed list of moves does well.
    options = [{"text": "Mend", "if": "torn", "clear": "torn"}, "lost"]
    states = {
        f"s{n}": {
            "events": [{"if": "torn", "to": "lost"}, {"chance": 1, "to": "lost"}, {"chance": 50, "set": "torn"}],
            "options": [*options, {"text": "On", "to": f"s{n + 1}"}],
        }
        for n in range(6)
    }
    loaded = storyrunner.loads(json.dumps({"states": states | {"s6": {"ending": "win"}, "lost": {"ending": "lose"}}}))
    with patch.object(method.Weighing, "_prove"):
        low = sampled(loaded).win.best_range[0]
    assert 0.99**6 - 0.05 < low < 0.99**6 == pytest.approx(storyrunner.odds(loaded).win.best)


def test_a_sample_with_no_time_for_arrays_still_has_whole_runs():
    with patch.object(sampling._Sampler, "in_arrays", side_effect=OutOfBudget):
        found = sampled(storyrunner.load(CASES / "stories" / "craps.yaml"))
    assert (found.runs, found.cut_off) == (10_000, 0)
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
    assert found.cut_off / found.runs == pytest.approx(0.5, abs=0.1)
    assert (found.win.random, found.win.random_range[1]) == (1, 1)
    assert (found.unfinished, found.unfinished_range[0]) == (0, 0)
    assert found.unfinished_range[1] > 0.4
    assert found.state_ranges["won"][1] == 1
    assert (found.moves, found.moves_range[1]) == (None, math.inf)


# Most readings are short, and one in twenty is some fifty times as long.
SKEWED = """
states:
  a: {events: [{chance: 5, to: bog}], options: [won, lost]}
  bog: {options: [{text: Wade, chance: 2, to: shore}]}
  shore: {to: won}
  won: {ending: win}
  lost: {ending: lose}
"""


@pytest.mark.parametrize(("runs", "longest"), [(30, 1 << 17), (300, 1 << 17), (300, 20)])
def test_ranges_miss_no_more_often_than_they_say(runs, longest):
    loaded = story(SKEWED)
    exact, program, budget = storyrunner.odds(loaded), program_of(loaded), Budget(600)
    (cfg, labels), outcomes, misses = marked_cfg(program, budget), Outcomes(program), Counter()
    shore = next(state for state in program.states if state.id == "shore")
    for seed in range(200):
        with patch.multiple(sampling, _SEED=seed, _MOST_FORKS=longest, _RUNS_ONE_BY_ONE=runs):
            found = sampling.sample(cfg, outcomes, labels, budget, runs)
        misses["win"] += not holds(found.chance_of(outcomes.wins).range, exact.win.random)
        misses["shore"] += not holds(found.chance_of_passing(shore).range, exact.states["shore"])
        misses["moves"] += runs > 100 and not holds(found.mean_moves().range, exact.moves, math.inf)
    assert max(misses.values()) <= 5, misses


def test_a_trap_too_rare_to_be_sampled_is_within_the_range():
    loaded = story("states: {a: {events: [{chance: 1/1000000, to: pit}], options: [won]}, pit: {}, won: {ending: win}}")
    found = sampled(loaded)
    assert found.unfinished == 0
    assert holds(found.unfinished_range, 1e-6, 0.001)
    assert holds(found.state_ranges["pit"], 1e-6, 0.001)
    assert found.state_ranges["a"] == (1, 1)
    assert found.win.random <= found.win.best_range[1] < 1


@pytest.mark.parametrize("seed", range(6))
def test_the_random_reader_never_beats_the_best_play(seed):
    with patch.object(sampling, "_SEED", seed):
        found = sampled(storyrunner.load(CASES / "stories" / "craps.yaml"))
    for chance in (found.win, *found.endings.values()):
        assert chance.random_range[0] <= chance.random <= chance.random_range[1] <= chance.best
        assert chance.random_range[0] <= chance.best_range[0]


def test_readings_that_values_have_trapped_are_unfinished_and_not_cut_off():
    found = sampled(
        story("""
        vars: {key: true}
        states:
          a: {options: [{text: Lose it, clear: key, to: hall}, hall, won]}
          hall: {options: [yard, {text: Unlock, if: key, to: gate}]}
          yard: {options: [hall]}
          gate: {to: won}
          won: {ending: win}
        """)
    )
    assert (found.runs, found.cut_off, found.moves_range) == (10_000, 0, None)
    assert holds(found.unfinished_range, 1 / 3, 0.03)
    assert holds(found.state_ranges["gate"], 1 / 3, 0.03)


def test_a_few_endless_readings_do_not_keep_the_others_waiting():
    loaded = story("""
        states:
          a: {events: [{chance: 1/500, to: pit}], options: [won]}
          pit: {options: [{text: Climb, chance: 1/1000000000000, to: won}]}
          won: {ending: win}
        """)
    program, spent = program_of(loaded), itertools.count()
    cfg, labels = marked_cfg(program, Budget(60))
    # A clock that ticks when it is read makes this the same on any machine.
    with patch("time.monotonic", lambda: next(spent) / 1_000):
        found = sampling.sample(cfg, Outcomes(program), labels, Budget(60), 200_000)
    assert found.runs == 200_000
    assert 300 < found.cut_off < 500


def test_a_wide_fork_is_drawn_fairly():
    options = [{"text": f"Go {n}", "to": f"e{n % 3}", **({"if": f"g > {n % 2}"} if n % 5 else {})} for n in range(70)]
    draw = [{"weight": n + 1, "if": f"g != {n % 4}", "set": {"g": n % 3}} for n in range(40)]
    states = {"a": {"events": [{"one_of": draw}], "options": options}} | {f"e{n}": {"ending": "win"} for n in range(3)}
    states["a"]["options"] += [{"text": f"Stay {n}", "if": "g == 2", "to": "e0"} for n in range(30)]
    loaded = storyrunner.loads(json.dumps({"vars": {"g": 0}, "states": states}))
    exact = storyrunner.odds(loaded)
    for alone in (1, 10_000):
        with patch.object(sampling, "_RUNS_ONE_BY_ONE", alone):
            found = sampled(loaded)
        assert all(holds(found.endings[id].random_range, exact.endings[id].random) for id in exact.endings)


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
