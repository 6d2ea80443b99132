"""Work and memory grow with the story, and no faster."""

import json
import random
import tracemalloc
from unittest.mock import DEFAULT, patch

import pytest

import storyrunner
from storyrunner.analysis.budget import Budget
from storyrunner.analysis.odds import hitting_chances, method, rational_solver, sampling
from storyrunner.analysis.odds.death_causes import marked_cfg
from storyrunner.analysis.odds.outcomes import Outcomes
from storyrunner.story import program_of
from tests.analysis.odds.odds_helpers import solved_by


def loaded(states, **more):
    return storyrunner.loads(json.dumps({"states": states, **more}))


def hub(size):
    rooms = {f"r{n}": {"options": ["hub"]} for n in range(size)}
    return loaded({"hub": {"options": [*rooms, "won"]}, **rooms, "won": {"ending": "win"}})


def road(size):
    """Each step of it has an ending of its own."""
    steps = {f"s{n}": {"events": [{"chance": 1, "to": f"e{n}"}], "options": [f"s{n + 1}"]} for n in range(size)}
    return loaded(steps | {f"e{n}": {"ending": "lose"} for n in range(size)} | {f"s{size}": {"ending": "win"}})


def wheel(size):
    endings = {f"e{n}": {"ending": "win"} for n in range(size)}
    return loaded({"a": {"events": [{"one_of": [{"to": id} for id in endings]}], "to": "e0"}, **endings})


def test_every_room_of_a_large_hub_is_solved():
    found = storyrunner.odds(hub(2_000))
    assert found.tuning_method == "solved"
    assert found.states["r7"] == pytest.approx(0.5)


@pytest.mark.parametrize("seed", range(5))
def test_states_solved_together_agree_with_states_solved_alone(seed):
    names, luck = [f"r{n}" for n in range(25)], random.Random(seed)
    states = {id: {"options": luck.sample([*names, "won", "pit"], 3)} for id in names}
    story = loaded(states | {"won": {"ending": "win"}, "pit": {"options": ["pit"]}})
    with patch.object(hitting_chances, "_MOST_NODES_RESOLVED", 0):
        alone = storyrunner.odds(story).states
    with patch.object(hitting_chances, "_first_arrivals", wraps=hitting_chances._first_arrivals) as solved_alone:
        assert storyrunner.odds(story).states == pytest.approx(alone)
    assert solved_alone.call_count <= 1


@pytest.mark.parametrize("shape", [road, wheel])
def test_many_endings_take_work_in_proportion(shape):
    def work(size):
        with patch.object(rational_solver, "heappop", wraps=rational_solver.heappop) as steps:
            found = storyrunner.odds(shape(size))
        assert found.method == "exact"
        assert found.endings["e9"].best == pytest.approx(0.01 * 0.99**9 if shape is road else 1 / size)
        return steps.call_count

    assert work(500) < 12 * work(50)


def test_floats_find_many_endings_at_once():
    with (
        solved_by("sweeps", or_fractions=False),
        patch.multiple(method.Weighing, _play=DEFAULT, _play_strategies=DEFAULT),
    ):
        found = storyrunner.odds(road(40))
    assert found.runs == 0
    assert [found.endings[f"e{n}"].random for n in range(40)] == pytest.approx([0.01 * 0.99**n for n in range(40)])
    assert found.moves == pytest.approx(sum(0.99**n for n in range(1, 41)))


def test_sampling_a_wide_fork_needs_no_table_of_ways_by_runs():
    endings = {f"e{n}": {"ending": "win"} for n in range(2_000)}
    program, budget = program_of(loaded({"a": {"options": list(endings)}, **endings})), Budget(60)
    cfg = marked_cfg(program, budget).cfg
    tracemalloc.start()
    found = sampling.sample(cfg, Outcomes(program), {}, budget, 100_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.runs == 100_000
    assert peak < 30 << 20
