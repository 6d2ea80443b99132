"""The odds meet the product's limits just where play does."""

from unittest.mock import patch

import pytest

import storyrunner
from storyrunner.analysis.odds.hints import Adviser
from storyrunner.core import limits
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import program_of
from tests.analysis.odds.odds_helpers import METHODS, sampled, solved_by
from tests.helpers import story

HARVEST = """
vars: {grains: {start: 0, min: 0, max: %d}}
states:
  field: {options: {Count: counting}}
  counting: {add: {grains: 1}, events: {if: grains == %d, to: done}, to: counting}
  done: {ending: win}
"""
PRODUCT = """
vars: {a: 0, b: 0, c: 0}
states:
  s:
    options:
      - {text: Large, set: {a: 4294967296, b: 4294967296, c: 900000 + 500000}, to: t}
      - {text: Small, set: {a: 2, b: -3, c: 4}, to: t}
  t: {options: [{text: Add, add: {a: d2 - 1, b: d2 - 1}, to: u}]}
  u: {events: {if: (a * b * c) / a / b == 1400000 and a * b > 0, to: won}, to: lost}
  won: {ending: win}
  lost: {ending: lose}
"""


@pytest.mark.parametrize(("grains", "wins"), [(400, 1), (600, 0)])
def test_a_loop_that_play_gives_up_on_is_unfinished(grains, wins):
    loaded = story(HARVEST % (grains, grains))
    with patch.object(limits, "MAX_WITHOUT_WAITING", 1_000):
        found = storyrunner.odds(loaded)
    assert (found.method, found.win.random, found.win.best, found.unfinished) == ("exact", wins, wins, 1 - wins)


def test_luck_has_only_so_many_tries_to_leave_a_loop():
    loaded = story("states: {a: {options: [b]}, b: {events: {chance: 1/10000, to: won}, to: b}, won: {ending: win}}")
    with patch.object(limits, "MAX_WITHOUT_WAITING", 1_000):
        assert storyrunner.odds(loaded).win.random == pytest.approx(1 - 0.9999**500, abs=1e-4)


@pytest.mark.parametrize("method", METHODS)
def test_a_number_that_doubles_past_the_limit_is_a_fault(method):
    loaded = story("""
        vars: {n: 1}
        states:
          a: {options: [{text: Double, set: {n: n * 2}, chance: 99, else: {to: b}}]}
          b: {events: {if: n % 2 == 0, to: won}, to: lost}
          won: {ending: win}
          lost: {ending: lose}
        """)
    with solved_by(method):
        assert storyrunner.odds(loaded).unfinished == pytest.approx(0.99**50)


@pytest.mark.parametrize("method", METHODS)
def test_products_past_64_bits_do_not_wrap(method):
    with solved_by(method):
        assert storyrunner.odds(story(PRODUCT)).win.random == pytest.approx(0.5)


def test_sampled_products_past_64_bits_do_not_wrap():
    low, high = sampled(story(PRODUCT)).win.random_range
    assert 0.47 < low < 0.5 < high


CASINO = """
vars: {gold: 50000}
states:
  a:
    options:
      - {text: Bet, if: gold >= 10000, chance: 25, add: {gold: 10000}, else: {add: {gold: -10000}}}
      - {text: Leave, to: door}
  door: {events: {if: gold > 60000, to: won}, to: lost}
  won: {ending: win}
  lost: {ending: lose}
"""


def test_gold_with_no_bounds_that_seldom_grows_large_is_solved():
    loaded = story(CASINO)
    found, bounded = (
        storyrunner.odds(loaded),
        storyrunner.odds(story(CASINO.replace("50000", "{start: 50000, max: 900000}"))),
    )
    assert (found.method, found.tuning_method, found.unfinished) == ("exact", "solved", 0)
    assert (found.win.random, found.moves) == pytest.approx((bounded.win.random, bounded.moves))
    assert found.win.best == pytest.approx((3**5 - 1) / (3**7 - 1))
    program = program_of(loaded)
    assert Adviser(program).advise(Playthrough(program, 0))[1].endswith("your chance to win is 11.1%.")


def test_a_win_that_needs_a_huge_number_is_not_taken_for_impossible():
    loaded = story("""
        vars: {n: 1}
        states:
          a: {options: [{text: Grow, if: n / 1000 / 1000 < 1000, set: {n: n * 10}}, {text: Stop, to: b}]}
          b: {events: {if: n / 1000 / 1000 == 1000, to: won}, to: lost}
          won: {ending: win}
          lost: {ending: lose}
        """)
    found, program = storyrunner.odds(loaded), program_of(loaded)
    assert (found.method, found.win.random, found.win.best) == ("exact", 2**-9, 1)
    assert Adviser(program).advise(Playthrough(program, 0))[0] == "Try: Grow"
