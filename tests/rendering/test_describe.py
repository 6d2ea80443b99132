"""Rooms and things."""

from tests.helpers import game, play
from tests.rendering.worlds import QUAY


def test_a_room_lists_its_things_and_exits():
    playing = game(QUAY + "    style: adventure")
    things = "You see a gull, some rope, a crate and the cook. In the crate you see a fish."
    assert playing.turn.text == [things, "Exits: n and swim."]
    assert play(playing, "n", "s").text == [things, "Exits: n (to the Anchor) and swim."]


def test_from_menus_nothing_needs_examining():
    playing = game(QUAY)
    assert {"The crate: Slatted.", "The cook has a gem.", "The map reads: X marks it."} <= set(playing.turn.text)
    assert play(playing, "Take the gull").text == ["You take the gull.", "The gull: Beady."]
    assert play(playing, "Talk to the cook").text == ["The gem: Red."]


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
