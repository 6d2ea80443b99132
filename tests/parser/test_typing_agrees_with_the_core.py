"""The moves that can be typed are exactly the moves that the proof counts."""

import json
import random
from itertools import islice

import pytest

import storyrunner
from storyrunner.core.moves import offers
from storyrunner.core.steps import Wait
from storyrunner.parser.outcomes import Move
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import program_of
from tests.oracle.generate import generate
from tests.parser.awkward_worlds import BARE, EXIT_WORDS, NAMES, VERBS, awkward_world


@pytest.fixture(autouse=True)
def short_patience(monkeypatch):
    """Some generated stories loop for ever."""
    monkeypatch.setattr("storyrunner.runtime.interpreter.MAX_WITHOUT_WAITING", 500)


def moves(play):
    situation = play.situation
    if not isinstance(situation.step, Wait):
        return []
    return [offer for offer in offers(play.program, situation.step) if situation.can(offer)]


def make(play, offer):
    line = play.line_for(offer)
    play.send(line)
    if play.turn.asking:
        play.send("Ada")
    assert play.fault or play.taken == [offer], (offer.typed, offer.commands, line, play.turn.text)


def stray_line(luck):
    nouns = luck.choices(NAMES, k=2)
    two = f"{luck.choice(['put', 'take', 'unlock'])} {nouns[0]} {luck.choice(['in', 'from', 'with'])} {nouns[1]}"
    return luck.choice([luck.choice(BARE), luck.choice(EXIT_WORDS), f"{luck.choice(VERBS)} {nouns[0]}", nouns[0], two])


def wander(data, seed, length=6):
    try:
        play = Playthrough(program_of(storyrunner.loads(json.dumps(data, ensure_ascii=False))), seed)
    except storyrunner.StoryError as error:
        assert {finding.rule for finding in error.findings} <= {"fault", "endless-loop"}
        return
    luck = random.Random(seed)
    for _ in range(length):
        if not (possible := moves(play)):
            return
        for offer in possible:
            # A stray line may leave a question open, or change what `it` means.
            for outcome in islice(play.dispatcher.understand(stray_line(luck), play.menu), 1):
                assert not isinstance(outcome, Move) or outcome.offer in possible
            make(play, offer)
            if not play.fault:
                play.undo()
        make(play, luck.choice(possible))
        if luck.random() < 0.2:
            play.send("/menu")


@pytest.mark.parametrize("seeds", [range(24), range(24, 48)], ids=str)
def test_every_move_of_a_generated_story_has_a_line(seeds):
    for seed in seeds:
        wander(generate(seed), seed)


@pytest.mark.parametrize("seeds", [range(18), range(18, 36)], ids=str)
def test_every_move_has_a_line_however_its_words_clash(seeds):
    for seed in seeds:
        wander(awkward_world(seed), seed)
