"""How often states are reached, and what is to blame for deaths."""

from unittest.mock import patch

import pytest

import storyrunner
from storyrunner.analysis.odds import hitting_chances
from tests.analysis.odds.odds_helpers import METHODS, sampled, solved_by
from tests.helpers import story

PERILS = """
health: 5
events:
  trap: {chance: 50, health: -9, then: medic}
  medic: {chance: 50, health: 9}
states:
  hall:
    options:
      - {text: Walk, then: trap, to: porch}
      - {text: Drink it, health: -5}
      - {text: Swim, to: lake}
      - {text: Jump, to: death}
      - {text: Fall, to: cliff}
  lake: {health: -5, events: [{health: -1}], options: [out]}
  cliff: {events: [{text: The edge gives way., chance: 25, to: death}], to: out}
  porch: {to: out}
  out: {ending: win}
  death: {ending: lose}
"""
BLAME = {
    'the option "Drink it"': 0.2,
    "the state `lake`": 0.2,
    'the option "Jump"': 0.2,
    "the event `trap`": 0.05,
    'the event "The edge gives way."': 0.05,
}


def test_the_blow_that_is_not_undone_is_to_blame():
    found = storyrunner.odds(story(PERILS))
    assert {death.cause: death.chance for death in found.deaths} == pytest.approx(BLAME)
    assert [death.line for death in found.deaths] == [10, 12, 14, 4, 15]
    assert found.tuning_method == "solved"


def test_figures_that_are_costly_to_solve_are_sampled_and_say_so():
    found = storyrunner.odds(story(PERILS))
    with patch.object(hitting_chances, "_MOST_NODES", 0):
        assert {death.cause: death.chance for death in found.deaths} == pytest.approx(BLAME, abs=0.01)
    assert (found.method, found.tuning_method) == ("exact", "sampled")


# After the leap nothing can lead to death, so in arrays the rope takes over the bits that said what is to blame.
LAST_BLOW = """
health: 10
states:
  a: {options: [{text: Fall, health: -10}, {text: Walk, to: b}]}
  b:
    options:
      - text: Leap
        then:
          - {chance: 50, set: rope, else: {clear: rope}}
          - {chance: 50, health: -6}
          - {if: rope and health < 5, to: won}
        to: lost
  won: {ending: win}
  lost: {ending: lose}
"""


@pytest.mark.parametrize("method", METHODS)
def test_a_blow_that_cannot_kill_changes_no_other_value(method):
    with solved_by(method):
        assert storyrunner.odds(story(LAST_BLOW)).states["won"] == pytest.approx(1 / 8)


def test_a_blow_that_cannot_kill_changes_no_sampled_value():
    low, high = sampled(story(LAST_BLOW)).win.random_range
    assert low < 1 / 8 < high


def test_a_state_entered_many_times_counts_once():
    found = storyrunner.odds(
        story("""
        states:
          hub: {options: [side, out, pit]}
          side: {options: [hub, side]}
          pit: {options: [deeper]}
          deeper: {options: [pit]}
          unlinked: {to: out}
          out: {ending: win}
        """)
    )
    assert found.states == pytest.approx(
        {"hub": 1, "side": 1 / 3, "pit": 0.5, "deeper": 0.5, "unlinked": 0, "out": 0.5}
    )
