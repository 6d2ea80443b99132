"""Wording is not identity: with every text replaced, a core is the same story."""

import json
import random
import re

import pytest

import storyrunner
from tests.core.round_trips import BUNDLED, GENERATED, SAMPLE, as_data, story_from, with_core
from tests.helpers import play, story

CYRILLIC = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", "абвгдежзийклмнопрстуфхцчшщАБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩ"
)
LATIN = {foreign: latin for latin, foreign in CYRILLIC.items()}
NOT_WORDS = ("order", "clock", "format", "kind", "file")
TALE = """
    title: Two wells
    states:
      yard:
        text: {one_of: [Sun., Rain., Fog., Snow., Hail., Wind.]}
        events: [{once: true, text: A dog barks.}]
        options:
          - {text: Try the left well, once: true, result: Dry.}
          - {text: Try the right well, once: true, result: Dry.}
          - {text: Walk round, to: yard}
"""


def translate(node):
    match node:
        case str():
            return node.translate(CYRILLIC)
        case {"written": _}:
            return node | {"value": translate(node["value"])}
        case ["if" | "const" as op, *args]:
            return [op, *map(translate, args)]
        case list():
            return [*map(translate, node)]
        case dict():
            return {key: value if key in NOT_WORDS else translate(value) for key, value in node.items()}
    return node


def translated(original):
    data = as_data(original)
    return with_core(original, data | {"texts": translate(data["texts"])})


def in_latin(turn):
    return [text.translate(LATIN) for text in (*turn.text, *(choice.text for choice in turn.choices))]


@pytest.mark.parametrize("forwards", [True, False])
def test_a_save_carries_its_spent_marks_and_its_variation_across(forwards):
    original = story(TALE)
    first, second = (original, translated(original))[:: 1 if forwards else -1]
    game = storyrunner.Game(first, seed=3)
    play(game, "2", "2")
    moved = storyrunner.Game.restore(second, game.save())
    assert moved.turn.text != game.turn.text
    assert in_latin(moved.turn) == in_latin(game.turn)
    assert in_latin(moved.turn)[1:] == ["Try the left well", "Walk round"]
    weather = set()
    for _ in range(20):
        assert in_latin(play(moved, "2")) == in_latin(play(game, "2"))
        weather.add(tuple(game.turn.text))
    assert len(weather) > 3


@pytest.mark.parametrize(
    "source", [SAMPLE, *BUNDLED, *GENERATED[:10]], ids=lambda source: getattr(source, "stem", None)
)
def test_a_game_can_change_language_at_every_move(source):
    original, luck = story_from(source), random.Random(1)
    both = original, translated(original)
    try:
        steady, changing = (storyrunner.Game(original, seed=1) for _ in both)
    except storyrunner.StoryError:
        with pytest.raises(storyrunner.StoryError):
            storyrunner.Game(both[1], seed=1)
        return
    for move in range(30):
        if steady.turn.ending or not steady.turn.choices:
            break
        steady = storyrunner.Game.restore(original, steady.save())
        changing = storyrunner.Game.restore(both[move % 2], changing.save())
        for line in (str(luck.randrange(len(steady.turn.choices) or 1) + 1), "7"):
            if line != "7" or steady.turn.asking:
                steady.send(line), changing.send(line)
        saves = [
            json.loads(json.dumps(json.loads(game.save()), ensure_ascii=False).translate(LATIN))
            for game in (steady, changing)
        ]
        assert saves[0] == saves[1]


def test_a_released_save_loads_in_a_translation():
    released = SAMPLE.parents[2] / "runtime" / "version1" / "tollgate.yaml"
    original, saved = story_from(released), released.with_suffix(".save.json").read_text("utf-8")
    saves = [json.loads(storyrunner.Game.restore(each, saved).save()) for each in (original, translated(original))]
    assert any(mark["spent"] for mark in saves[0]["once"])
    assert saves[0] | {"story": None} == saves[1] | {"story": None}


def test_all_of_the_writers_words_are_among_the_texts():
    data = as_data(story_from(SAMPLE))
    data["texts"] |= {"states/bank/title": "Shore", "states/shed/title": "Hut"}
    game = storyrunner.Game(with_core(story_from(SAMPLE), data | {"texts": translate(data["texts"])}), seed=1)
    turns = [game.turn, *map(game.send, ("1", "east", "west", "talk to " + "ferryman".translate(CYRILLIC), "1"))]
    assert turns[-2].state == "haggle"
    shown = json.dumps([(turn.text, turn.status, [choice.text for choice in turn.choices]) for turn in turns])
    written = set(re.findall(r"\w{4,}", SAMPLE.read_text().lower()))
    # What is left is typed, or is the value of a variable, or is the catalogue's.
    assert set(re.findall(r"\w{4,}", shown.lower())) & written <= {"east", "west", "north", "stranger", "exits"}
