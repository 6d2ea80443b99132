"""`game.machine`, as a program uses it."""

import gc
import json
import weakref
from types import SimpleNamespace

import pytest
from transitions import Event, Machine, MachineError, State, Transition

import storyrunner
from storyrunner.cli.main import run
from storyrunner.runtime import machine as machine_module
from storyrunner.runtime.machine import Vetoed
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import program_of
from tests.helpers import game, play, report, story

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


def test_the_storys_triggers_do_nothing_for_a_program():
    playing = game(STORY)
    machine, answers = playing.machine, []
    assert (machine.may_to_b(), machine.to_b(), machine.trigger("to_routine")) == (False, False, False)
    with pytest.raises(MachineError, match="add_transition"):
        machine.set_state("c")
    machine.on_enter_b(lambda: answers.append(machine.to_c()))
    assert (play(playing, "Walk").state, answers) == ("c", [False])


@pytest.fixture
def executed(monkeypatch):
    """The transitions that the library has run, in any machine."""
    seen, execute = [], Transition.execute
    monkeypatch.setattr(
        Transition, "execute", lambda link, data: seen.append((data.event.name, link.source)) or execute(link, data)
    )
    return seen


def test_the_library_runs_a_game_whose_machine_nobody_asks_for(executed):
    playing = Playthrough(program_of(story(STORY)), 0)
    play(playing, "Call")
    saved = playing.save()
    play(playing, "Back", "Walk", "undo")
    playing.load(saved)
    play(playing, "restart")
    assert executed == [
        *(("back_a", "a"), ("to_routine", "a"), ("to_a", "routine"), ("to_b", "a"), ("to_c", "b")),
        *(("back_a", "c"), ("back_routine", "a"), ("back_a", "routine")),
    ]


def test_the_library_runs_the_replay_of_a_witness(executed):
    [trap] = report("states: {a: {options: [b, c]}, b: {options: [b]}, c: {ending: win}}", quick=False).findings[:1]
    assert trap.witness
    assert ("to_b", "a") in executed


def test_the_library_runs_a_walkthrough(executed, tmp_path):
    (tmp_path / "s.yaml").write_text("states: {a: {options: [b]}, b: {ending: win}}", encoding="utf-8")
    (tmp_path / "s.walk.yaml").write_text("{story: s.yaml, seed: 1, steps: [b]}", encoding="utf-8")
    assert run(["test", str(tmp_path / "s.walk.yaml")]) == 0
    assert ("to_b", "a") in executed


WHERE = """
    status: '{"in b" if at(b) else "not in b"}'
    states: {a: {options: [b]}, b: {text: Entered., options: [a]}}
"""


def test_nothing_but_the_model_knows_the_state(monkeypatch):
    playing = game(WHERE)
    monkeypatch.setattr(Machine, "set_state", lambda *arguments, **keywords: None)
    turn = playing.send("1")
    assert (turn.state, turn.status, json.loads(playing.save())["state"]) == ("a", "not in b", "a")
    assert [choice.text for choice in turn.choices] == ["b"]


def test_a_state_is_entered_by_its_callback():
    playing = Playthrough(program_of(story(WHERE)), 0)
    playing.machine.complete()
    shown = []
    playing.machine.before_to_b(lambda: shown.append(len(playing.paragraphs)))
    playing.machine.on_enter_b(lambda: shown.append(len(playing.paragraphs)))
    assert (play(playing, "1").status, shown) == ("in b", [0, 1])


def test_no_game_starts_if_the_library_does_not_dispatch(monkeypatch):
    monkeypatch.setattr(Event, "trigger", lambda *arguments: False)
    with pytest.raises(Vetoed):
        game(STORY)


def test_none_of_the_librarys_dispatch_is_overridden():
    building = {"add_callback", "add_model", "add_transition", "remove_transition", "event_cls", "name", "value"}
    overridden = {
        name
        for ours in vars(machine_module).values()
        for base in (Machine, Event, State, Transition)
        if isinstance(ours, type) and ours is not base and issubclass(ours, base)
        for name in vars(ours)
        if name in vars(base) and not name.startswith("__")
    }
    assert overridden == building


def test_a_machine_has_only_what_was_used_until_it_is_asked_for():
    playing = Playthrough(program_of(story(STORY)), 0)
    play(playing, "Call")
    assert list(playing.machine.states) == ["a", "routine"]


def test_a_long_chain_of_states_does_not_overflow_the_stack():
    text = "{vars: {n: 0}, states: {a: {add: {n: 1}, events: {if: n < 5000, to: a}, ending: win}}}"
    assert game(text).turn.values == {"n": 5000}


@pytest.mark.parametrize("removed", [False, True])
@pytest.mark.parametrize(("key", "refusing"), [("conditions", False), ("unless", True)])
@pytest.mark.parametrize(
    ("trigger", "source", "first", "line"),
    [("to_b", "a", "Stay", "Walk"), ("to_c", "*", "Stay", "Walk"), ("to_a", "routine", "Call", "Back")]
    + [("back_a", "*", "Walk", line) for line in ("undo", "restart")],
)
def test_add_transition_puts_a_condition_on_a_link(trigger, source, first, line, key, refusing, removed):
    playing, answer, seen = game(STORY), [refusing], []
    play(playing, first)
    before, machine = playing.save(), playing.machine
    if removed:
        machine.remove_transition(trigger, source)
        assert not playing.send(line).ok
    dest = trigger.partition("_")[2]
    machine.add_transition(trigger, source, dest, after=lambda: seen.append(dest), **{key: lambda: answer[0]})
    turn = playing.send(line)
    assert (turn.ok, turn.text, playing.save(), seen) == (False, ["You cannot go that way now."], before, [])
    answer[0] = not refusing
    assert (play(playing, line).state, seen) == (machine.state, [dest])


def test_no_condition_keeps_a_refused_move_from_being_taken_back():
    playing = game(STORY)
    playing.machine.add_transition("to_c", "b", "c", conditions=lambda: False)
    playing.machine.add_transition("back_a", "*", "a", conditions=lambda: False)
    assert (playing.send("Walk").state, playing.machine.state) == ("a", "a")


@pytest.mark.parametrize("transition", [("to_b", "a", "c"), ("to_b", "a", None), ("pause", "a", "nowhere")])
def test_a_transition_that_the_story_cannot_take_is_refused_when_added(transition):
    with pytest.raises(ValueError, match=r"leads only|no state"):
        game(STORY).machine.add_transition(*transition)


def test_a_programs_own_trigger_is_a_move_that_can_be_undone():
    playing = game(STORY)
    before, seen, machine = playing.save(), [], playing.machine
    machine.add_transition("warp", "*", "b", conditions=lambda password: password == "xyzzy")
    machine.before_warp(lambda password: seen.append("before"))
    machine.after_warp(lambda password: seen.append("after"))
    machine.on_enter_b(lambda: seen.append("b"))
    assert (machine.warp("plugh"), machine.may_warp("xyzzy"), playing.save()) == (False, True, before)
    assert machine.warp("xyzzy")
    assert (seen, playing.turn.state, machine.state) == (["before", "b", "after"], "c", "c")
    assert json.loads(playing.save())["visits"] == {"a": 1, "b": 1, "c": 1}
    play(playing, "undo")
    assert playing.save() == before


def test_a_programs_own_trigger_fails_as_one_move_and_never_within_another():
    playing = game(STORY)
    before, machine = playing.save(), playing.machine
    machine.add_transition("warp", "*", "b")
    machine.on_enter_routine("warp")
    with pytest.raises(RuntimeError, match="middle of a move"):
        playing.send("Call")
    machine.on_enter_c(fail)
    with pytest.raises(ZeroDivisionError):
        machine.warp()
    assert (playing.save(), machine.state) == (before, "a")


class Stagehand:
    is_ready = True

    def __init__(self):
        self.seen = []

    def on_enter_c(self):
        self.seen.append(self.state)


def test_added_models_follow_the_game_and_their_methods_are_called_once():
    playing = game(STORY)
    play(playing, "Call")
    machine, seen = playing.machine, watched(playing)
    first, second, bare = Stagehand(), Stagehand(), SimpleNamespace()
    machine.add_model([first, bare])
    machine.add_model(second)
    assert bare.state == "routine"
    play(playing, "Back", "Walk")
    assert (first.seen, second.seen, bare.is_c(), seen) == (["c"], ["c"], True, ["a", "b", "c"])
    machine.remove_model([first, second])
    play(playing, "undo", "Walk")
    assert first.seen == ["c"]


def test_an_added_model_can_hold_a_condition_and_fire_a_trigger():
    playing, hand = game(STORY), Stagehand()
    playing.machine.add_model(hand)
    playing.machine.add_transition("to_b", "a", "b", conditions="is_ready")
    playing.machine.add_transition("warp", "a", "c")
    hand.is_ready = False
    assert (playing.send("Walk").ok, hand.to_b(), hand.state) == (False, False, "a")
    assert (hand.warp(), hand.seen, playing.turn.state) == (True, ["c"], "c")


def test_the_librarys_settings_do_not_stop_the_story():
    playing, seen = game(WHERE), []
    machine = playing.machine
    machine.send_event = True
    machine.get_state("b").on_enter = [lambda event: seen.append(event.transition.source)]
    assert (play(playing, "1").text, seen) == (["Entered."], ["a"])
    machine.on_exception = lambda event: seen.append(type(event.error))
    machine.on_enter_a(lambda event: fail())
    assert (playing.send("1").ok, machine.state, seen[1]) == (False, "b", ZeroDivisionError)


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
