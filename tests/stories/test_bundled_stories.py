"""The bundled stories are sound, can be played to every ending, and show what they are there to show."""

import json
from functools import cache
from pathlib import Path

import pytest
from ruamel.yaml import YAML

import storyrunner
from storyrunner.story import model_of
from storyrunner.walkthrough.reading import locate_story, read_walkthrough
from storyrunner.walkthrough.replay import Replay
from tests.helpers import STORIES, play

NAMES = sorted(path.stem for path in STORIES.glob("*.yaml"))
# As the first release wrote them: one for each story, and one in each state that is kept only by a `was`.
SAVES = Path(__file__).with_name("format_1_saves.jsonl").read_text(encoding="utf-8").splitlines()


@cache
def bundled(name):
    return storyrunner.load(STORIES / f"{name}.yaml")


@cache
def written(name):
    """The main file as plain data."""
    return YAML(typ="safe", pure=True).load(STORIES / f"{name}.yaml")


def states_of(name):
    return model_of(bundled(name)).states


def endings_of(name):
    model = model_of(bundled(name))
    endings = {state.id: state.ending for state in model.states.values() if state.ending}
    return {"death": "lose", **endings} if "health" in written(name) and "death" not in model.states else endings


def start(name, seed=0):
    return storyrunner.Game(bundled(name), seed=seed)


def said(turn):
    return " ".join(turn.text)


@pytest.mark.parametrize("name", NAMES)
def test_it_has_a_title_and_a_line_for_the_list(name):
    assert written(name)["title"]
    assert (STORIES / f"{name}.yaml").read_text(encoding="utf-8").startswith("# ")


@pytest.mark.parametrize(("name", "ending"), [(name, ending) for name in NAMES for ending in endings_of(name)])
def test_each_ending_has_a_walkthrough_that_reaches_it(name, ending):
    walk = read_walkthrough(str(STORIES / "walkthroughs" / f"{name}-{ending}.walk.yaml"))
    assert (STORIES / f"{name}.yaml").samefile(locate_story(walk, {}))
    replay = Replay(walk, bundled(name))
    list(replay)
    assert replay.failures == []
    assert (replay.play.turn.state, replay.play.turn.ending) == (ending, endings_of(name)[ending])


@pytest.mark.parametrize("name", ["barrow", "house", "saltmarsh", "starship"])
def test_it_is_proved_sound_with_nothing_ignored(name):
    report = storyrunner.check(bundled(name))
    assert (report.proof, report.findings) == ("complete", [])
    assert not model_of(bundled(name)).silences


def test_each_has_its_own_id_and_a_stored_save():
    assert len({written(name)["id"] for name in NAMES}) == len(NAMES)
    assert {json.loads(saved)["story"]["file"] for saved in SAVES} == set(NAMES)


@pytest.mark.parametrize("saved", SAVES, ids=lambda saved: json.loads(saved)["state"])
def test_a_stored_save_loads_with_its_values(saved):
    stored = json.loads(saved)
    name = stored["story"]["file"]
    turn = storyrunner.Game.restore(bundled(name), saved).turn
    assert turn.ok
    assert stored["state"] in (turn.state, *states_of(name)[turn.state].was)
    assert turn.values == stored["values"]


def test_the_notes_of_saltmarsh_follow_the_case():
    game = start("saltmarsh")
    assert "3 shillings. You have not read the lease." in said(play(game, "notes"))
    turn = play(game, "Read the lease", "1", "Buy the oilskin (2 shillings)", "notes")
    assert "1 shilling. By the lease" in said(turn)


def test_starship_has_five_places_joined_by_a_lift():
    game = start("starship")
    assert game.turn.values["health"] == 100
    places = set()
    for number in range(1, len(play(game, "Take the lift").choices) + 1):
        places.add(play(game, str(number)).state)
        assert play(game, "Take the lift").state == "lift"
        game.undo()
        game.undo()
    assert places == {"bridge", "lounge", "office", "hold", "engine_room"}


def test_starship_has_its_stated_chances():
    events, states = written("starship")["events"], written("starship")["states"]
    attack, medic = events["attack"], events["medic"]
    assert (attack["chance"], attack["health"], attack["type"], attack["then"]) == (20, -50, "combat", "medic")
    assert (medic["chance"], medic["health"]) == (10, 30)
    assert [id for id, state in states.items() if "attack" in state.get("events", [])] == ["hold", "engine_room"]
    [greeting], [rest] = states["lift"]["events"], states["lounge"]["events"]
    assert (greeting["chance"], greeting.keys()) == (50, {"chance", "text"})
    assert (rest["health"], rest.keys()) == (10, {"health", "text"})


def test_starship_cannot_be_won_without_its_flags():
    assert not start("starship").send("Blow the whistle into the microphone").ok


def test_house_names_every_word_in_its_text_and_has_no_menu():
    for state in written("house")["states"].values():
        for option in state.get("options", []):
            assert "text" not in option
            assert f"**{option['command'][0].upper()}**" in str(state["text"])


def test_house_loses_its_cat_once_you_hide():
    game = start("house")
    assert "Bishop" in said(game.turn)
    assert game.send("pet").ok
    assert "Bishop" not in said(play(game, "hide", "peek"))
    assert not game.send("pet").ok


def test_house_ends_by_choice_or_by_health():
    assert play(start("house"), "run", "run").state == "street"
    assert play(start("house"), "hide", "hide", "hide").state == "death"


def test_saltmarsh_is_a_long_story_in_three_chapters():
    states = states_of("saltmarsh").values()
    assert len(states) >= 60
    assert len({state.chapter for state in states} - {None}) == 3
    assert len(model_of(bundled("saltmarsh")).files) > 3
    assert len(endings_of("saltmarsh")) >= 5
    assert len(written("saltmarsh")["promises"]) >= 3


def test_barrow_rolls_a_hero_at_the_start():
    heroes = [start("barrow", seed).turn.values for seed in range(200)]
    assert {hero["skill"] for hero in heroes} == set(range(7, 10))
    assert {hero["health"] for hero in heroes} == set(range(7, 13))
    assert {hero["luck"] for hero in heroes} == set(range(7, 10))


def test_barrow_wears_luck_down_with_each_test():
    outcomes = set()
    for seed in range(20):
        game = start("barrow", seed)
        luck = game.turn.values["luck"]
        play(game, "Take the last jug of the funeral ale", "Cross the moss")
        turn = play(game, "Leap from tussock to tussock (test your luck)")
        assert turn.state == ("tussocks" if turn.values["roll"] <= luck else "sunk")
        assert turn.values["luck"] == luck - 1
        outcomes.add(turn.state)
    assert len(outcomes) == 2


def test_barrow_has_one_routine_for_all_its_fights():
    states = written("barrow")["states"]
    options = [option for state in states.values() for option in state.get("options", [])]
    fights = [option for option in options if isinstance(option, dict) and "call" in option]
    assert len(states) >= 40
    assert {fight["call"] for fight in fights} == {"fight"}
    assert len({fight["set"]["foe"] for fight in fights}) >= 5
