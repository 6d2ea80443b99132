"""What every later release must go on doing. If one of these fails, mend the code and not the test."""

import json
from fractions import Fraction
from pathlib import Path

import storyrunner
from storyrunner.runtime.luck import Luck
from tests.helpers import play

FILES = Path(__file__).parent / "version1"
SAVE = (FILES / "tollgate.save.json").read_text(encoding="utf-8")
TO_THE_SAVE = ["Search the ditch", "Sign the book", "Zoë", "take purse", "open purse", "talk to keeper"]


def tollgate():
    return storyrunner.load(FILES / "tollgate.yaml")


def test_the_generator_is_splitmix64():
    luck = Luck(0)
    published = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]
    assert [luck.roll(1, 2**63) - 1 for _ in published] == [number % 2**63 for number in published]


def test_the_rolls_that_a_seed_gives():
    luck = Luck(7)
    assert [luck.roll(1, 6) for _ in range(8)] == [4, 1, 1, 4, 5, 4, 5, 1]
    assert [luck.comes_up(Fraction(1, 3)) for _ in range(6)] == [False, False, False, False, True, False]
    assert [luck.pick({1: 2, 3: 1, 4: 5}) for _ in range(6)] == [4, 1, 4, 4, 4, 1]
    assert luck.roll(100, 1000) == 53615


def test_the_story_still_leads_to_the_save():
    game = storyrunner.Game(tollgate(), seed=7)
    assert play(game, TO_THE_SAVE[0]).text == ["The goose objects.", "The goose objects.", "It begins to rain."]
    play(game, *TO_THE_SAVE[1:])
    assert json.loads(SAVE).items() <= json.loads(game.save()).items()


def test_the_save_still_loads_and_plays_on():
    game = storyrunner.Game.restore(tollgate(), SAVE)
    assert game.turn.text == ['"Well, Zoë?"']
    turn = play(game, "Toss for it")
    assert turn.text == ["Heads."]
    assert "Search the ditch" not in [choice.text for choice in turn.choices]
    assert play(game, "take ticket", "north").text == ["You arrive with 11 coins."]


def test_the_fields_of_a_turn():
    turn = storyrunner.Game.restore(tollgate(), SAVE).turn
    fields = {
        "state": "haggle",
        "text": ['"Well, Zoë?"'],
        "ok": True,
        "ending": None,
        "choices": [{"text": "Toss for it", "locked": None}],
        "values": {"health": 6, "coins": 8, "name": "Zoë", "wet": True},
        "inventory": ["purse"],
        "status": "Health: 6/12",
        "asking": None,
    }
    assert fields.items() <= json.loads(json.dumps(turn.to_json())).items()
    assert {name: getattr(turn, name) for name in fields} == fields
