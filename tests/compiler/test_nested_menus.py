"""What follows what around a nested menu, played from the core and from its JSON."""

import pytest

import storyrunner
from tests.core.round_trips import as_data, with_core
from tests.helpers import play, story

INN = """
    health: 5
    vars: {turns: {start: 0, min: 0, max: 50}}
    flags: [never, knock]
    every_turn:
      - add: {turns: 1}
      - {if: knock, clear: knock, call: aside}
    options:
      - {text: Hum}
      - {text: Notes, call: aside}
      - {text: Knock, set: knock}
      - {text: Flee, to: road}
      - {text: Faint, health: -5}
      - text: Pockets
        options: [{text: Left}, {text: Right, to: road}]
    states:
      inn:
        options:
          - text: Talk
            to: yard
            options:
              - text: Weather
                options: [{text: Rain, once: true, to: inn}, {text: Sun, once: true}]
              - {text: Road, to: road}
              - {text: Risk, chance: 0, to: road, options: [{text: Unseen}]}
              - {text: Errand, call: aside}
          - text: Drink
            options: [{text: Ale, once: true}, {text: Wine, visible: never}, {text: Rum, if: never, locked: No.}]
          - {text: Dream, call: aside, options: [{text: Wake}]}
      aside: {options: [{text: Back, return: true}]}
      yard: {options: [inn]}
      road: {options: [inn]}
"""
OWN, TALK = ["Talk", "Drink", "Dream"], ["Weather", "Road", "Risk", "Errand"]
SHARED = ["Hum", "Notes", "Knock", "Flee", "Faint", "Pockets"]


@pytest.fixture(params=["core", "json"])
def start(request):
    def begin(text):
        loaded = story(text)
        return storyrunner.Game(with_core(loaded, as_data(loaded)) if request.param == "json" else loaded, seed=0)

    return begin


def labels(turn):
    return [choice.text for choice in turn.choices]


@pytest.mark.parametrize(
    ("lines", "state", "menu"),
    [
        ("Talk", "inn", TALK),
        ("Talk Weather", "inn", ["Rain", "Sun"]),
        ("Talk Weather Sun", "yard", ["inn"]),
        ("Talk Weather Rain", "inn", OWN),
        ("Talk Weather Rain Talk Weather", "inn", ["Sun"]),
        ("Talk Weather Rain Talk Weather Sun inn Talk Weather", "yard", ["inn"]),
        ("Talk Road", "road", ["inn"]),
        ("Talk Risk", "yard", ["inn"]),
        ("Talk Errand Back", "yard", ["inn"]),
        ("Drink", "inn", ["Ale", "Rum"]),
        ("Drink Ale", "inn", OWN),
        ("Drink Ale Drink", "inn", OWN),
        ("Dream", "aside", ["Back"]),
        ("Dream Back", "inn", ["Wake"]),
        ("Dream Back Wake", "inn", OWN),
        ("Talk Hum", "inn", TALK),
        ("Talk Notes Back", "inn", TALK),
        ("Talk Knock Back", "inn", TALK),
        ("Talk Notes Pockets Notes Back", "aside", ["Left", "Right"]),
        ("Talk Notes Pockets Left Back", "inn", TALK),
        ("Talk Flee inn", "inn", OWN),
        ("Talk Pockets Left", "inn", OWN),
        ("Pockets Right Pockets", "road", ["Left", "Right"]),
    ],
)
def test_where_the_story_waits(start, lines, state, menu):
    turn = play(start(INN), *lines.split())
    assert (turn.state, labels(turn)) == (state, menu + SHARED)


def test_each_pick_is_a_move_that_can_be_undone(start):
    game = start(INN)
    assert play(game, "Talk", "Weather").values["turns"] == 2
    assert play(game, "Faint").state == "death"
    assert [labels(game.undo())[0] for _ in range(3)] == ["Rain", "Weather", "Talk"]


def test_exits_and_things_have_menus_that_hide_the_room(start):
    game = start("""
        items: {cup: }
        characters:
          cook: {options: [{text: Greet, options: [{text: Bow, command: bow}]}]}
        states:
          hall:
            items: cup
            characters: cook
            exits:
              north: {to: yard, options: [{text: Walk}, {text: Stay, to: hall}]}
          yard: {exits: {south: hall}}
    """)
    assert labels(play(game, "Greet")) == ["Bow"]
    assert not game.send("take cup").ok and not game.send("north").ok
    assert not play(game, "bow", "take cup").asking and not game.send("bow").ok
    assert labels(play(game, "north")) == ["Walk", "Stay"]
    assert play(game, "Walk").state == "yard"


def test_a_nested_option_has_its_command_before_a_top_level_one(start):
    game = start("""
        options:
          - {text: Wave, command: wave}
          - {text: Signal, options: [{text: Wave the flag, command: wave, to: saved}]}
        states: {raft: {options: [raft]}, saved: {ending: win}}
    """)
    assert labels(play(game, "Signal")) == ["Wave the flag", "Signal"]
    assert play(game, "wave").state == "saved"
