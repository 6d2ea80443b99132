"""Descriptions, menus and help."""

import json

import pytest

from tests.helpers import game, play


def seen(**thing):
    return game(json.dumps({"style": "adventure", "items": {"it": thing}, "states": {"hall": {"items": ["it"]}}}))


def labels(turn):
    return [choice.text for choice in turn.choices]


@pytest.mark.parametrize(
    "named",
    [
        *("an apple", "an hourglass", "a unicorn", "an umbrella", "a used ticket", "an unopened letter", "a ewe"),
        *("a one-eyed doll", "an onion", "an X-ray", "an 8-ball", "an éclair", "a house", "a U-boat", "an ox"),
    ],
)
def test_a_or_an(named):
    assert seen(name=named.split(" ", 1)[1]).turn.text == [f"You see {named}."]


@pytest.mark.parametrize(
    ("thing", "listed", "closed"),
    [
        ({"name": "saddlebags", "article": "some"}, "some saddlebags", "The saddlebags are closed."),
        ({"name": "glass", "article": "some"}, "some glass", "The glass is closed."),
        ({"name": "chest of drawers", "article": "the"}, "the chest of drawers", "The chest of drawers is closed."),
        ({"name": "Old Bess", "article": "none"}, "Old Bess", "Old Bess is closed."),
        ({"name": "a tin"}, "a tin", "The tin is closed."),
    ],
)
def test_articles_and_plurals(thing, listed, closed):
    playing = seen(**thing, holds=[], closed=True)
    assert playing.turn.text == [f"You see {listed}."]
    assert play(playing, "x first thing").text == [closed]


QUAY = """
    verbs: {take: [pinch], xyzzy: [plugh]}
    inventory: [map]
    items:
      map: {read: X marks it.}
      gull: Beady.
      rope: {article: some, options: [{command: coil rope, result: Neat.}, {command: tie rope to gem, locked: No.}]}
      crate: {fixed: true, description: Slatted., holds: [fish]}
      fish: {options: [{command: get fish, result: It slips away.}]}
      gem: Red.
    characters:
      cook: {article: the, holds: [gem], talk: {give: gem}}
    states:
      quay:
        characters: [cook]
        items: [gull, rope, crate]
        options: [{text: Whistle}, {command: xyzzy}]
        exits:
          n: inn
          swim: {to: inn, locked: Too cold.}
          down: {to: inn, if: has(gem)}
      inn: {title: The Anchor, exits: {south: quay}}
    options: [{text: Wait}]
"""


def test_a_room_lists_its_things_and_exits():
    playing = game(QUAY + "    style: adventure")
    things = "You see a gull, some rope, a crate and the cook. In the crate you see a fish."
    assert playing.turn.text == [things, "Exits: n and swim."]
    assert play(playing, "n", "s").text == [things, "Exits: n (to the Anchor) and swim."]


def test_the_menu_has_every_move_in_order_and_no_secret():
    assert labels(game(QUAY).turn) == [
        *("Whistle", "Go north", "Swim", "Coil rope"),
        *("Take the gull", "Take the rope", "Take the fish", "Talk to the cook", "Wait"),
    ]
    assert play(game(QUAY), "Take the fish").text == ["It slips away."]


def test_an_adventure_lists_its_moves_only_on_request():
    playing = game(QUAY + "    style: adventure")
    assert labels(playing.turn) == ["Whistle", "Wait"]
    assert {"Go north", "Drop the map", "Put the map in the crate"} <= set(labels(play(playing, "menu")))
    assert labels(play(playing, "menu")) == ["Whistle", "Wait"]


def test_from_menus_nothing_needs_examining():
    playing = game(QUAY)
    assert {"The crate: Slatted.", "The cook has a gem.", "The map reads: X marks it."} <= set(playing.turn.text)
    assert play(playing, "Take the gull").text == ["You take the gull.", "The gull: Beady."]
    assert play(playing, "Talk to the cook").text == ["The gem: Red."]


def test_help_fits_the_story():
    help = " ".join(play(game(QUAY), "help").text)
    assert all(word in help for word in ("take all", "talk to", "read", "coil", "pinch"))
    assert not any(word in help for word in ("xyzzy", "plugh", "gem", "drop", "unlock"))


def test_a_rooms_own_option_keeps_the_text_that_it_replaces_from_being_shown():
    playing = game("""
        items: {sign: {fixed: true, description: Small print., read: Dig here.}}
        states:
          hill: {items: sign, options: [{command: read sign, locked: You need your glasses.}]}
    """)
    assert playing.turn.text == ["You see a sign.", "The sign: Small print."]
    assert playing.send("read sign").text == ["You need your glasses."]


def test_what_is_gained_is_described_in_the_opening_and_after_an_answer():
    playing = game("""
        vars: {name: ""}
        items: {map: Torn., pen: It leaks.}
        states:
          desk: {give: map, options: [{text: Sign, ask: name, give: pen}]}
    """)
    assert playing.turn.text == ["The map: Torn."]
    assert play(playing, "Sign", "Ada").text == ["The pen: It leaks."]
    assert play(playing, "restart").text == ["The map: Torn."]
