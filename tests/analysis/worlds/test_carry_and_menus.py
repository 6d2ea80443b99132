"""The abstraction of worlds, where hands can be full and a room can wait in a nested menu."""

from unittest.mock import patch

import pytest

from tests.analysis.proof import comparison
from tests.analysis.worlds.small_worlds import METHODS, small_world
from tests.oracle.judge import judge


def _confirmed(option):
    rest = {key: value for key, value in option.items() if key != "command"}
    return {"command": option["command"], "options": [{"text": "Yes", **rest}, {"text": "No"}]}


@pytest.mark.parametrize("has_menus", [False, True])
def test_they_get_the_enumerators_findings(has_menus):
    worlds = [small_world(seed) | {"carry": 1} for seed in range(8)]
    for state in (state for world in worlds if has_menus for state in world["states"].values() if "options" in state):
        state["options"] = list(map(_confirmed, state["options"]))
    cases = [(world, verdict) for world in worlds if (verdict := judge(world, 1_000))]
    assert len(cases) >= 6
    with patch.dict(comparison.METHODS, METHODS):
        assert [comparison.differences(world, verdict, "worlds") for world, verdict in cases] == [[]] * len(cases)
