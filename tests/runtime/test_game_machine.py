"""`game.machine`, as a program uses it."""

import gc
import json
import weakref

import pytest
from transitions import Machine

import storyrunner
from storyrunner.story import program_of
from tests.helpers import game, play, story

STORY = """
    health: 5
    vars: {roll: 0}
    states:
      a:
        options:
          - {text: Walk, set: {roll: d100}, to: b}
          - {text: Call, call: routine}
          - {text: Again, to: a}
          - {text: Stay}
          - {text: Die, health: -5}
      b: {to: c}
      c: {options: [a]}
      routine: {options: [{text: Back, return: true}]}
"""


def watched(playing):
    """The list of the states that the machine changes to."""
    machine, seen = playing.machine, []
    machine.after_state_change = lambda: seen.append(machine.state)
    return seen


def fail():
    raise ZeroDivisionError


@pytest.mark.parametrize(
    ("lines", "states"),
    [
        (["Walk"], ["b", "c"]),
        (["Call", "Back"], ["routine", "a"]),
        (["Again"], ["a"]),
        (["Stay", "look", "nonsense"], []),
        (["Die"], ["death"]),
        (["Walk", "undo"], ["b", "c", "a"]),
        (["Die", "restart"], ["death", "a"]),
    ],
)
def test_every_change_of_state_is_a_trigger(lines, states):
    playing = game(STORY)
    seen = watched(playing)
    for line in lines:
        assert playing.send(line).state == playing.machine.state
    assert seen == states


def test_the_machine_has_every_state_and_link_even_when_first_asked_for_midway():
    playing = game(STORY)
    play(playing, "Walk")
    machine = playing.machine
    assert isinstance(machine, Machine)
    assert machine is playing.machine
    assert (machine.state, list(machine.states)) == ("c", ["a", "b", "c", "routine", "death"])
    assert machine.is_c()
    assert {link.dest for link in machine.get_transitions(source="a")} == {"a", "b", "routine", "death"}


def test_callbacks_on_states_and_triggers_fire_for_returns_and_undo_too():
    playing, seen = game(STORY), []
    playing.machine.on_enter_a(lambda: seen.append("enter a"))
    playing.machine.on_exit_routine(lambda: seen.append("exit routine"))
    playing.machine.before_to_a(lambda: seen.append("to a"))
    playing.machine.before_back_routine(lambda: seen.append("back"))
    play(playing, "Call", "Back", "undo")
    assert seen == ["to a", "exit routine", "enter a", "back"]


def test_games_of_one_story_share_no_callbacks_or_state():
    made = story(STORY)
    first, second, third = (storyrunner.Game(made, seed=0) for _ in range(3))
    seen = watched(first)
    play(second, "Walk")
    play(third, "Call")
    assert (seen, first.machine.state, second.machine.state, third.machine.state) == ([], "a", "c", "routine")


def test_a_restored_games_machine_is_in_the_saved_state():
    playing = game(STORY)
    play(playing, "Call")
    assert storyrunner.Game.restore(story(STORY), playing.save()).machine.state == "routine"


@pytest.mark.parametrize("hook", ["on_exit_a", "on_enter_b", "before_to_c", "on_enter_c", "after_to_c"])
def test_a_callback_that_raises_leaves_the_game_as_it_was(hook):
    playing = game(STORY)
    before, turn, armed = playing.save(), playing.turn, [True]
    getattr(playing.machine, hook)(lambda: armed and fail())
    with pytest.raises(ZeroDivisionError):
        playing.send("Walk")
    assert (playing.save(), playing.turn, playing.machine.state) == (before, turn, "a")
    armed.clear()
    assert play(playing, "Walk") == play(game(STORY), "Walk")


@pytest.mark.parametrize("line", ["a", "undo", "restart"])
def test_a_callback_that_raises_on_every_change_cannot_part_the_machine_from_the_game(line):
    playing = game(STORY)
    play(playing, "Walk")
    before = playing.save()
    playing.machine.after_state_change = fail
    with pytest.raises(ZeroDivisionError):
        playing.send(line)
    assert (playing.save(), playing.turn.state, playing.machine.state) == (before, "c", "c")
    playing.machine.after_state_change = []
    assert play(playing, "undo").state == "a"


def test_a_condition_can_refuse_a_move():
    playing = game(STORY)
    before = playing.save()
    [link] = playing.machine.get_transitions(source="b", dest="c")
    link.conditions.append(link.condition_cls(lambda: False))
    turn = playing.send("Walk")
    assert (turn.ok, turn.state, playing.save(), playing.machine.state) == (False, "a", before, "a")


@pytest.mark.parametrize("meddle", [lambda playing: playing.send("Stay"), storyrunner.Game.undo, storyrunner.Game.save])
def test_a_callback_cannot_move_or_save_the_game_in_the_middle_of_a_move(meddle):
    playing = game(STORY)
    playing.machine.on_enter_b(lambda: meddle(playing))
    with pytest.raises(RuntimeError, match="middle of a move"):
        playing.send("Walk")
    assert play(playing, "Call").state == "routine"


def test_a_trigger_fired_by_a_program_does_not_move_the_story():
    playing = game(STORY)
    playing.machine.to_b()
    assert play(playing, "Call").state == playing.machine.state == "routine"


ODD_IDS = ["*", "=", "* ", "state", "a.b", "os.system", "trigger", "initial", "", " ", "to_state", "日本", "0"]


@pytest.mark.parametrize("asked_for", [False, True])
def test_no_id_means_anything_to_the_machine(asked_for):
    ids = ODD_IDS
    onward = zip(ids, [*ids[1:], ids[0]], strict=True)
    playing = game(json.dumps({"states": {id: {"options": [{"text": "On", "to": to}]} for id, to in onward}}))
    seen = watched(playing) if asked_for else None
    assert [play(playing, "On").state for _ in ids] == [*ids[1:], ids[0]]
    assert [playing.undo().state for _ in ids] == ids[::-1]
    assert len(playing.machine.states) == len(ids)
    assert seen is None or len(seen) == 2 * len(ids)


def test_a_story_is_freed_with_its_games():
    made = story(STORY)
    playing = storyrunner.Game(made)
    play(playing, "Walk")
    playing.save()
    program = weakref.ref(program_of(made))
    del made, playing
    gc.collect()
    assert program() is None


def test_a_path_is_not_taken_for_a_story():
    with pytest.raises(TypeError, match=r"storyrunner\.load"):
        storyrunner.Game("ferry.yaml")
