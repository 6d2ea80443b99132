import math
from collections import Counter
from fractions import Fraction

import pytest

import storyrunner
from storyrunner.runtime.luck import Luck, WrongLuck
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import program_of
from tests.helpers import game, play, story

TRIES = 10_000


def tally(event, counters="hits"):
    """The counters after an event has been tried TRIES times."""
    variables = ", ".join(f"{name}: 0" for name in ("tries", *counters.split()))
    repeat = f"{{if: tries < {TRIES}, add: {{tries: 1}}, then: [{event}, repeat]}}"
    values = game(
        f"{{vars: {{{variables}}}, events: {{repeat: {repeat}}}, states: {{a: {{events: repeat}}}}}}"
    ).turn.values
    assert values["tries"] == TRIES
    return values


def is_near(count, rate, tries=TRIES):
    return abs(count - rate * tries) <= 4 * math.sqrt(tries * rate * (1 - rate))


@pytest.mark.parametrize(
    ("chance", "rate"),
    [
        ("0", 0),
        ("0%", 0),
        ("100", 1),
        ("1/1", 1),
        ("1", 0.01),
        ("20", 0.2),
        ("12.5", 0.125),
        ("1/6", 1 / 6),
        ("99", 0.99),
    ],
)
def test_a_chance_comes_up_at_its_rate_and_exactly_at_0_and_100(chance, rate):
    assert is_near(tally(f"{{chance: {chance}, add: {{hits: 1}}}}")["hits"], rate)


def test_a_chain_is_tried_only_when_its_parent_fires():
    chain = "[{add: {tried: 1}}, {chance: 10, add: {medic: 1}}]"
    counts = tally(
        f"{{chance: 20, add: {{hits: 1}}, then: {chain}, else: {{add: {{missed: 1}}}}}}", "hits tried medic missed"
    )
    assert counts["tried"] == counts["hits"] == TRIES - counts["missed"]
    assert is_near(counts["hits"], 0.2)
    assert is_near(counts["medic"], 0.1, counts["hits"])


def test_one_of_follows_its_weights():
    counts = tally("{one_of: [{add: {x: 1}}, {weight: 3, add: {y: 1}}, {weight: 9, if: false, add: {z: 1}}]}", "x y z")
    assert (counts["x"] + counts["y"], counts["z"]) == (TRIES, 0)
    assert is_near(counts["y"], 0.75)


def test_dice_follow_their_distribution():
    luck = Luck(1)
    totals = Counter(luck.roll(2, 6) for _ in range(TRIES))
    assert sorted(totals) == list(range(2, 13))
    assert all(is_near(count, (6 - abs(total - 7)) / 36) for total, count in totals.items())


def test_a_bound_that_does_not_divide_the_generators_range_is_still_even():
    luck = Luck(1)
    odds = Fraction(2**62 + 1, 3 * 2**62 + 1)
    assert is_near(sum(luck.comes_up(odds) for _ in range(TRIES)), 1 / 3)


DICE = """
    vars: {roll: 0, name: nobody}
    states:
      a:
        text: [{one_of: [x, y, z]}]
        options:
          - {text: Roll, set: {roll: 1d1000}, to: a}
          - {text: Idle, then: [{chance: 0}, {chance: 100}, {if: false, chance: 50}], to: a}
          - {text: Shut, locked: Shut., chance: 50}
"""


def rolls(playing, count=3):
    return [play(playing, "Roll").values["roll"] for _ in range(count)]


@pytest.mark.parametrize("line", ["Idle", "Shut", "nonsense", "", "look", "help", "99", "save", "undo"])
def test_text_sure_things_and_refusals_draw_no_luck(line):
    playing = game(DICE)
    playing.send(line)
    assert rolls(playing) == rolls(game(DICE))


def test_a_roll_cannot_be_retried_by_undo_load_or_restart():
    playing = game(DICE, seed=5)
    saved = playing.save()
    first = rolls(playing)
    assert len(set(first)) == 3
    play(playing, "undo", "undo", "undo")
    assert rolls(playing) == first
    assert rolls(storyrunner.Game.restore(story(DICE), saved)) == first
    play(playing, "restart")
    assert rolls(playing) == first


def test_without_a_seed_each_game_and_restart_has_new_luck():
    playing = game(DICE, seed=None)
    first = rolls(playing, 6)
    play(playing, "restart")
    assert first != rolls(playing, 6) != rolls(game(DICE, seed=None), 6)


@pytest.mark.parametrize("luck", [[True], [0], [1001], [5, 5]])
def test_fixed_luck_that_does_not_fit_leaves_the_game_as_it_was(luck):
    playing = Playthrough(program_of(story(DICE)), 0)
    before = playing.save()
    with pytest.raises(WrongLuck):
        playing.send("Roll", luck)
    assert playing.save() == before
    assert playing.send("Roll", [77]).values["roll"] == 77
