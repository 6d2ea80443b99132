"""A sample of tools/compare_updates.py, and planted faults that it must catch."""

import json
from unittest.mock import patch

import pytest

import storyrunner
from tests.oracle.generate import EXTRAS_FROM, generate
from tests.updates.comparison import WORLDS_FROM, differences, judged, methods_for, proved


@pytest.mark.parametrize("seeds", [range(14), range(EXTRAS_FROM, EXTRAS_FROM + 6), [WORLDS_FROM + 17]], ids=len)
def test_generated_edits_get_the_enumerators_verdict(seeds):
    cases = {seed: case for seed in seeds if (case := judged(seed, 120))}
    assert cases
    for seed, case in cases.items():
        for method in methods_for(seed):
            assert differences(*case, method) == [], (seed, method)


# Each with a seed that shows it.
FAULTS = {
    "every pair of steps is alike": ("simulation.Simulation.holds", lambda *_: True, 5),
    "every condition is looser": ("simulation.implies", lambda *_: True, 64),
    "loading does nothing": ("simulation.Simulation.stays_at_home", lambda *_: True, 3),
    "no mend is tried": ("correspondence.Carrier.mends", lambda *_: [], 3),
    "no `once` is carried": ("variables.JointVariables._once", lambda *_: None, 280),
    "no visit is carried": ("variables.JointVariables._visits", lambda *_: None, 356),
    "no number is carried": ("variables.JointVariables._variable", lambda *_: None, 27),
    "no place is carried": ("variables.JointVariables._place", lambda *_: None, 47),
    "a lost win is not looked for": ("hopes.Hope.questions", lambda _: [], 5),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(fault):
    target, planted, seed = FAULTS[fault]
    case = judged(seed, 120)
    assert differences(*case) == []
    with patch(f"storyrunner.updates.{target}", planted):
        assert differences(*case)


@pytest.mark.parametrize("seed", [3, 17, 22, EXTRAS_FROM + 8])
def test_a_story_against_itself_needs_no_search(seed):
    assert proved(*(storyrunner.loads(json.dumps(generate(seed))) for _ in range(2))).search is None
