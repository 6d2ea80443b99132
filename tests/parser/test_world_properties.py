"""What holds whatever is typed."""

from collections import Counter

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import storyrunner
from storyrunner.core.moves import offers
from storyrunner.core.program import CARRIED, NOWHERE
from storyrunner.parser.lexicon import KIN, PREPOSITIONS, SYNONYMS, WAYS
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import program_of
from storyrunner.support.words import printable
from tests.helpers import STORIES

PROGRAM = program_of(storyrunner.load(STORIES / "lighthouse.yaml"))
SMALL_WORDS = ["the", "a", "it", "her", "all", "but", "and", "then", "second", "one", ".", ",", "/", "?", "1", "g"]
words = st.one_of(
    st.sampled_from([*SYNONYMS]),
    st.sampled_from([*KIN, *WAYS]),
    st.sampled_from([thing.name for thing in PROGRAM.world.things]),
    st.sampled_from([*SMALL_WORDS, *PREPOSITIONS]),
    st.text(st.characters(), max_size=4),
)
lines = st.lists(words, max_size=6).map(" ".join)
walks = st.lists(st.integers(0, 1000), max_size=30)


def step(play, pick):
    situation = play.situation
    if not play.turn.ending:
        moves = list(filter(situation.can, offers(PROGRAM, situation.step, situation.in_sight())))
        assert play.send(play.line_for(moves[pick % len(moves)])).ok


def after(walk):
    play = Playthrough(PROGRAM, seed=1)
    for pick in walk:
        step(play, pick)
    return play


def check_line(play, line):
    before = play.save()
    turn = play.send(line)
    if not turn.ok and not play.taken:
        assert play.save() == before
        assert turn.text and all(printable(text) == text and len(text) < 400 for text in turn.text)


@settings(max_examples=60)
@given(walks, st.lists(lines, max_size=8))
@example([], ["", "the a an", "🙂", "\x1b[2J\x00", "take \ud800", "9" * 10_000, "²", "...", ", ,", "and and", "then"])
def test_a_refused_line_changes_nothing(walk, typed):
    play = after(walk)
    for line in typed:
        check_line(play, line)


@pytest.mark.parametrize("piece", ["x", "the ", "in ", "boat and ", "a, ", ". ", " ", "boat in ", "and i "])
@pytest.mark.parametrize("verb", ["", "take ", "give ", "save "])
def test_a_very_long_line(verb, piece):
    check_line(after([]), verb + piece * (10_000 // len(piece)))


@settings(max_examples=25)
@given(walks)
def test_every_thing_is_in_one_place(walk):
    situation, world = after(walk).situation, PROGRAM.world
    found = Counter(thing for place in (NOWHERE, CARRIED, *world.places) for thing in situation.contents(place))
    assert found == Counter(world.things)
    assert situation.in_sight() == [thing for thing in world.things if situation.holds(thing.in_sight)]


@settings(max_examples=25)
@given(walks, walks)
def test_undo_and_saves_restore_the_world(walk, further):
    play = after(walk)
    saved, depth, view = play.save(), len(play.history), play.send("/look").text
    loaded = Playthrough(PROGRAM, saved=saved)
    assert loaded.send("/look").text == view
    for pick in further:
        step(play, pick)
        step(loaded, pick)
    assert loaded.save() == play.save()
    while len(play.history) > depth:
        play.undo()
    assert (play.save(), play.send("/look").text) == (saved, view)
