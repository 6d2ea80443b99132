"""The methods for stories too large to solve, forced on small ones and held against the exact figures."""

import json
import random
from contextlib import suppress
from unittest.mock import patch

import pytest

import storyrunner
from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.cfg.reduce import cfg_for_odds
from storyrunner.analysis.explicit.stepper import Stepper
from storyrunner.analysis.odds import abstraction, guide, qualitative, sampling
from storyrunner.analysis.odds.decision_process import play_best
from storyrunner.analysis.odds.outcomes import Outcomes
from storyrunner.analysis.odds.strategies import Strategy
from storyrunner.story import program_of
from tests.analysis.odds.odds_helpers import generated, sampled
from tests.analysis.odds.test_hints import begin, follow, too_large
from tests.helpers import STORIES, story
from tools import shapes


def shape(kind, size, seed=1):
    data, steps = shapes.KINDS[kind][0](size, random.Random(seed), False)
    return storyrunner.loads("\n".join(shapes.to_yaml({"title": kind} | data))), steps


def prepared(loaded):
    program = program_of(loaded)
    return cfg_for_odds(program, Budget(60), lambda mark: False), Outcomes(program)


def overestimates(seeds):
    """For each ending of each story, how far an abstraction of some of its variables is above the best play."""
    for seed in seeds:
        loaded = generated(seed, limit=0)[0]
        exact, (cfg, outcomes), luck = storyrunner.odds(loaded), prepared(loaded), random.Random(seed)
        for kept in (0, luck.getrandbits(len(cfg.vars))):
            graph = abstraction.Abstraction(cfg, abstraction.with_sources(cfg, kept), outcomes, Budget(60)).graph
            for node, state in outcomes.endings.items():
                high = play_best(graph, frozenset([node]), Budget(60)).bounds(graph.start).high
                yield high - exact.endings[state.id].best


def test_an_abstraction_is_never_below_the_best_play():
    excesses = list(overestimates(range(100, 120)))
    assert min(excesses) > -1e-9
    assert max(excesses) > 0.1


def test_that_would_catch_an_abstraction_that_closes_ways():
    const = abstraction.const
    with patch.object(abstraction, "const", lambda favoured: const(not favoured)):
        assert any(excess < -0.01 for excess in overestimates(range(100, 120)))


@pytest.mark.parametrize("seed", range(100, 108))
def test_a_strategy_keeps_the_best_play_between_its_bounds(seed):
    loaded = generated(seed, limit=0)[0]
    exact, (cfg, outcomes), budget = storyrunner.odds(loaded), prepared(loaded), Budget(60)
    strategy = Strategy(cfg, outcomes, budget)
    for node, state in outcomes.endings.items():
        strategy.aim(frozenset([node]), budget)
        for _ in range(2):
            strategy.improve(budget)
        assert strategy.bounds.low - 1e-9 <= exact.endings[state.id].best <= strategy.bounds.high + 1e-9


def test_a_gamebook_gets_a_narrow_range():
    cfg, outcomes = prepared(shape("gamebook", 40)[0])
    budget = Budget(600)
    strategy = Strategy(cfg, outcomes, budget).aim(outcomes.wins, budget)
    with suppress(OutOfBudget):
        strategy.improve(Budget(0.002))
    while strategy.bounds.width > 0.1 and not strategy.is_stuck:
        strategy.improve(budget)
    assert strategy.bounds.width <= 0.1


@pytest.mark.parametrize(("kind", "size"), [("storylets", 12), ("shop", 2), ("puzzle", 8), ("stats", 8), ("calls", 2)])
def test_a_certain_win_is_shown_as_certain(kind, size):
    with patch.object(sampling, "sample", return_value=sampling.Sample(runs=1, cut_off=1)):
        assert sampled(shape(kind, size)[0]).win.best == 1


def test_a_win_that_luck_can_spoil_is_not_certain():
    cfg, outcomes = prepared(story(BRIDGE.replace("chance: 70, add", "chance: 70, else: {to: lost}, add")))
    assert not qualitative.certainty(cfg, outcomes.nodes_of(cfg, outcomes.wins), Budget(60))(Stepper(cfg).start())


# The short way is likely to work. What it may break ends nothing, and only makes the win impossible.
BRIDGE = """
vars: {planks: {start: 0, min: 0, max: 4}, whole: true}
states:
  bank:
    options:
      - {text: Run across, if: whole, chance: 90, to: won, else: {clear: whole}}
      - {text: Lay a plank, chance: 70, add: {planks: 1}}
      - {text: Walk across, if: whole and planks == 4, to: won}
      - lost
  won: {ending: win}
  lost: {ending: lose}
"""


@pytest.mark.parametrize("seed", range(3))
def test_no_hint_risks_a_certain_win(seed):
    play, adviser = begin(story(BRIDGE), seed)
    with too_large():
        assert set(follow(play, adviser)) == {"Lay a plank", "Walk across"}
    assert play.turn.ending == "win"


def test_hints_avoid_a_gamble_even_if_the_diagrams_fail():
    play, adviser = begin(story(BRIDGE.replace("{clear: whole}", "{to: lost}")))
    with (
        too_large(),
        patch.object(guide, "certainty", side_effect=OutOfBudget),
        patch.object(qualitative, "_LISTED", -1),
    ):
        assert set(follow(play, adviser)) == {"Lay a plank", "Walk across"}


@pytest.mark.parametrize(("kind", "size"), [("storylets", 12), ("shop", 2), ("puzzle", 12), ("calls", 2)])
def test_following_hints_wins(kind, size):
    play, adviser = begin(shape(kind, size)[0], seed=1)
    with too_large():
        follow(play, adviser, most=300)
    assert play.turn.ending == "win"


def test_hints_in_the_lighthouse_keep_near_the_shortest_way():
    play, adviser = begin(storyrunner.load(STORIES / "lighthouse.yaml"), seed=3)
    with too_large():
        follow(play, adviser, most=42 * 5 // 4)
    assert play.turn.ending == "win"


def test_endless_readings_are_many_and_short():
    states = {
        "pit": {"options": [{"text": "Climb", "chance": "1/1000000000000", "to": "won"}]},
        "won": {"ending": "win"},
    }
    cfg, outcomes = prepared(storyrunner.loads(json.dumps({"states": states})))
    with patch.object(sampling, "_RUNS_ONE_BY_ONE", 200):
        found = sampling.sample(cfg, outcomes, {}, Budget(600), 1_000_000)
    assert found.runs == found.cut_off == 200
    assert found.moves < 2 * found.most_moves + 200 * 512
