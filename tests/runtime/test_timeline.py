import json
import random

import pytest

import storyrunner
from storyrunner.runtime import interpreter
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import program_of
from tests.helpers import game, play, story
from tests.oracle.generate import generate

DICE = "{vars: {roll: 0}, states: {a: {options: [{text: Roll, set: {roll: 1d1000}, to: a}]}}}"


def test_undo_takes_back_a_restart_with_its_luck_and_is_refused_at_the_start():
    playing = game(DICE, seed=None)
    start = playing.save()
    play(playing, "Roll")
    left = playing.save()
    play(playing, "restart", "Roll", "restart", "undo", "undo", "undo")
    assert playing.save() == left
    play(playing, "undo")
    assert (playing.save(), playing.undo().ok) == (start, False)


def test_undo_takes_back_a_whole_line():
    playing = game(DICE)
    before = playing.save()
    play(playing, "1. 1. 1", "undo")
    assert playing.save() == before


def test_undo_keeps_little_of_a_move_that_runs_long():
    text = "{vars: {n: 0}, states: {a: {options: [b]}, b: {add: {n: 1}, events: {if: n < 999, to: b}, to: a}}}"
    playing = Playthrough(program_of(story(text)), 0)
    before = playing.save()
    playing.send("1")
    assert len(playing.interpreter.journal) < 10
    playing.undo()
    assert playing.save() == before


def test_a_chapter_is_announced_again_after_undo():
    text = "states: {a: {options: [b]}, b: {chapter: Two, options: [b]}}"
    playing = Playthrough(program_of(story(text)), 0)
    for line, kinds in [("1", ["chapter"]), ("undo", []), ("1", ["chapter"]), ("1", [])]:
        playing.send(line)
        assert [paragraph.kind for paragraph in playing.paragraphs] == kinds


@pytest.mark.parametrize("seed", range(60))
def test_in_any_story_a_restored_game_goes_on_alike_and_undo_retraces_every_step(seed, monkeypatch):
    monkeypatch.setattr(interpreter, "MAX_WITHOUT_WAITING", 1000)
    made = storyrunner.loads(json.dumps(generate(seed)))
    try:
        playing = Playthrough(program_of(made), seed)
    except storyrunner.StoryError as error:
        assert error.findings[0].rule in ("fault", "endless-loop")
        return
    chooser, saves = random.Random(seed), []
    if playing.program.adventure:
        playing.send("/menu")
    for _ in range(15):
        if not playing.menu:
            break
        before, line = playing.save(), str(chooser.randint(1, len(playing.menu)))
        copy = Playthrough(playing.program, saved=before)
        if playing.lists_everything:
            copy.send("/menu")
        assert copy.save() == before
        for each in (playing, copy):
            if each.send(line).asking:
                each.send("Ada")
        assert (copy.turn, copy.save()) == (playing.turn, playing.save())
        if playing.fault:
            break
        saves += [before] * bool(playing.taken)
    while saves:
        assert playing.undo().ok
        assert playing.save() == saves.pop()
    assert not playing.undo().ok


def test_a_past_situation_has_its_own_state_and_values_and_moves_nothing():
    text = "{vars: {n: 0}, states: {a: {options: [b]}, b: {add: {n: 1}, options: [c]}, c: {add: {n: 1}, options: [a]}}}"
    playing = Playthrough(program_of(story(text)), 0)
    play(playing, "1", "1")
    n = playing.program.variables["n"]
    past = [playing.situation_before(1), playing.situation_before(2), playing.situation]
    assert [(each.state.id, each.step.state.id, each.values[n]) for each in past] == [
        ("b", "b", 1),
        ("a", "a", 0),
        ("c", "c", 2),
    ]
