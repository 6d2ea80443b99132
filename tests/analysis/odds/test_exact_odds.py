"""Every solver gives the known figures, also where floats or stalling would mislead it."""

import json
from fractions import Fraction
from itertools import product

import pytest

import storyrunner
from storyrunner.analysis.odds.dice import ways_to_roll
from tests.analysis.odds.odds_helpers import METHODS, assert_agrees, close, generated, solved_by
from tests.helpers import CASES, story
from tests.oracle.generate import EXTRAS_FROM
from tools.generate import generate

EXPECTED = json.loads((CASES / "stories" / "expected.json").read_text())
ENDINGS = "\n  won: {ending: win}\n  lost: {ending: lose}\n"
each_method = pytest.mark.parametrize("method", METHODS)


def odds_by(method, text, or_fractions=False):
    with solved_by(method, or_fractions or method == "fractions"):
        found = storyrunner.odds(story(text.rstrip() + ENDINGS))
    assert found.method == "exact"
    return found


@each_method
@pytest.mark.parametrize("name", [name for name, case in EXPECTED.items() if "odds" in case])
def test_known_cases(name, method):
    with solved_by(method, or_fractions=False):
        assert_agrees(storyrunner.odds(storyrunner.load(CASES / "stories" / name)), EXPECTED[name]["odds"])


@pytest.mark.parametrize("seed", [*range(15), *range(EXTRAS_FROM, EXTRAS_FROM + 12)])
def test_generated_stories_agree_with_the_oracle(seed):
    loaded, expected = generated(seed, limit=300)
    for method in METHODS if expected else ():
        with solved_by(method, or_fractions=method == "fractions"):
            assert_agrees(storyrunner.odds(loaded), expected)


def test_craps_in_fractions():
    found = storyrunner.odds(storyrunner.load(CASES / "stories" / "craps.yaml"), fractions=True)
    assert (found.win.random, found.win.best) == (Fraction(244, 495), Fraction(244, 495))
    assert (found.moves, found.unfinished) == (Fraction(392, 165), 0)


def test_long_fractions_are_not_rounded():
    text = (
        "vars: {n: 0}\nstates:\n  a: {events: [{if: n == 300, to: won}, {chance: 2/3, add: {n: 1}, to: a}], to: lost}"
    )
    assert storyrunner.odds(story(text + ENDINGS), fractions=True).win.random == Fraction(2, 3) ** 300


@pytest.mark.parametrize(("count", "sides"), [(1, 1), (3, 1), (1, 6), (2, 2), (3, 6), (5, 4)])
def test_dice_totals_match_a_count(count, sides):
    totals = [sum(faces) for faces in product(range(1, sides + 1), repeat=count)]
    assert list(ways_to_roll(count, sides)) == [totals.count(total) for total in range(count, count * sides + 1)]


def test_the_largest_dice():
    ways = ways_to_roll(100, 1000)
    assert (len(ways), sum(ways), ways[1], ways[-1]) == (99_901, 1000**100, 100, 1)


@each_method
def test_a_player_who_can_stall_gains_nothing_by_it(method):
    found = odds_by(
        method,
        """
states:
  a: {options: [{text: Wait}, {text: Pace, chance: 50, to: b}, {text: Leap, chance: 30, to: won, else: {to: lost}}]}
  b: {options: [{text: Back, to: a}, {text: Leap, chance: 40, to: won, else: {to: lost}}]}""",
    )
    assert close(found.win.best, 0.4)
    assert close(found.endings["lost"].best, 0.7)


@each_method
def test_chances_of_one_in_a_thousand_million(method):
    found = odds_by(
        method,
        """
states:
  a:
    options:
      - {text: Dig, chance: 1/1000000000, to: won, else: {chance: 3/999999999, to: lost}}
      - {text: Rest}""",
        or_fractions=True,
    )
    assert close(found.win.random, 0.25)
    assert close(found.win.best, 0.25)
    assert close(found.moves, 500_000_000)


@each_method
def test_a_prize_behind_two_hundred_tosses_in_a_row_is_still_the_best(method):
    found = odds_by(
        method,
        """
vars: {run: 0}
states:
  a: {options: [{text: Settle, chance: 50, to: won, else: {to: lost}}, {text: Toss, set: {run: 0}, to: toss}]}
  toss:
    events:
      - {if: run == 200, then: [{chance: 70, to: won}], to: lost}
      - {chance: 50, add: {run: 1}, to: toss}
    to: a""",
        or_fractions=True,
    )
    assert close(found.win.best, 0.7)
    assert close(found.win.random, 0.5)


@each_method
def test_a_long_fair_walk(method):
    found = odds_by(
        method,
        """
vars: {n: 90}
states:
  a:
    events: [{if: n == 0, to: lost}, {if: n == 300, to: won}]
    options: [{text: Bet, chance: 50, add: {n: 1}, to: a, else: {add: {n: -1}, to: a}}]""",
    )
    assert close(found.win.random, 0.3)
    assert close(found.win.best, 0.3)
    assert close(found.moves, 90 * 210)


@each_method
def test_only_a_certainty_is_one_and_only_an_impossibility_is_zero(method):
    found = odds_by(
        method,
        """
vars: {n: 0}
states:
  a: {events: [{if: n == 120, to: lost}, {chance: 1/1000, add: {n: 1}, to: a}], to: won}
  never: {ending: neutral}""",
    )
    won, lost, never = (found.endings[id] for id in ("won", "lost", "never"))
    assert 0 < lost.random <= lost.best < 1e-9
    assert 1 - 1e-9 < won.random <= won.best < 1
    assert never.random == never.best == 0


@each_method
def test_trying_for_ever_is_a_certainty(method):
    found = odds_by(method, "states:\n  a: {options: [{text: Try, chance: 1/100000, to: won}, lost]}")
    assert found.win.best == 1


@each_method
def test_more_values_than_fit_in_a_word(method):
    names = [f"v{n}" for n in range(60)]
    found = odds_by(
        method,
        f"""
vars: {{{", ".join(f"{name}: 0" for name in names)}}}
states:
  a: {{set: {{{", ".join(f"{name}: {name} * {name} - {n}" for n, name in enumerate(names))}}}, to: b}}
  b: {{options: [{{text: Low, add: {{v0: d2}}, to: c}}, {{text: High, add: {{v59: d4}}, to: c}}]}}
  c: {{options: [{{text: Count, then: {{if: "{" + ".join(names)} == -1768", to: won}}, to: lost}}]}}""",
    )
    assert close(found.win.random, 3 / 8)
    assert close(found.win.best, 1 / 2)


@each_method
def test_the_largest_values(method):
    found = odds_by(
        method,
        f"""
vars: {{n: {{start: {2**61}, min: -{2**61}, max: {2**61}}}}}
states:
  a: {{options: [{{text: Double, add: {{n: n}}, to: b}}, {{text: Turn, set: {{n: -n}}, to: b}}]}}
  b: {{options: [{{text: Look, then: {{if: n / 2 == {2**60} and n % -7 == {2**61 % -7}, to: won}}, to: lost}}]}}""",
    )
    assert close(found.win.random, 0.5)


@each_method
def test_a_product_of_chosen_constants_has_all_its_bits(method):
    found = odds_by(
        method,
        """
vars: {n: 0}
states:
  a:
    set: {n: d4}
    options: [{text: Look, then: {if: (65536 if n == 1 else 0) * 65536 > 0, to: won}, to: lost}]""",
    )
    assert close(found.win.random, 0.25)


@each_method
def test_a_contest_of_dice(method):
    found = odds_by(
        method,
        """
vars: {skill: 0, roll: 0}
states:
  a:
    set: {skill: d3}
    options: [{text: Strike, set: {roll: 2d6 + skill}, then: {if: roll > 2d4 + 4, to: won}, to: lost}]""",
    )
    rolls = list(product(range(1, 4), *[range(1, 7)] * 2, *[range(1, 5)] * 2))
    assert close(found.win.random, sum(s + a + b > c + d + 4 for s, a, b, c, d in rolls) / len(rolls))


@each_method
def test_dice_whose_result_is_tested_twice(method):
    found = odds_by(
        method,
        """
vars: {margin: 0}
states:
  a:
    set: {margin: 2d6 - d8 - 1}
    events: [{if: margin > 0, to: won}, {if: margin < 0, to: lost}]
    to: a""",
    )
    margins = [a + b - c - 1 for a, b, c in product(range(1, 7), range(1, 7), range(1, 9))]
    assert close(found.win.random, sum(margin > 0 for margin in margins) / sum(margin != 0 for margin in margins))


@each_method
def test_the_random_reader_never_drops_but_the_best_play_may(method):
    found = odds_by(
        method,
        """
style: adventure
inventory: [anvil]
items: {anvil: Heavy.}
states:
  bank: {exits: {swim: {to: won, if: not has(anvil)}}}""",
    )
    assert (found.win.random, found.win.best, found.unfinished, found.moves) == (0, 1, 1, None)


def test_a_story_that_ends_at_once():
    found = storyrunner.odds(story("states: {only: {ending: win}}"))
    assert (found.win.random, found.win.best, found.moves, found.states) == (1, 1, 0, {"only": 1})


@pytest.mark.parametrize("budget", [0, -1, float("nan")])
def test_a_budget_is_above_zero(budget):
    with pytest.raises(ValueError, match="above 0"):
        storyrunner.odds(story("states: {only: {ending: win}}"), budget=budget)


def test_the_benchmark_dungeon_matches_the_storm_model_checker():
    """The figures are those of tools/benchmarks/storm.py."""
    found = storyrunner.odds(storyrunner.loads(json.dumps(generate("dungeon", 120))))
    assert found.method == "exact"
    assert close(found.win.random, 0.414911105114)
    assert close(found.moves, 53.8931563533)
    assert found.win.best == found.endings["death"].best == 1
