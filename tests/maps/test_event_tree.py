import pytest

from tests.maps.samples import (
    case,
    diagram_of,
    facts,
)


def test_chains_show_their_chances_and_health():
    assert facts(case("medic"))["State: hold"][:4] == [
        "1/3 poison: health −15",
        "  then poison again",
        "20% raider (combat): health −50",
        "  then 10% medic: health +30",
    ]


def test_an_event_leaves_after_its_then():
    found = facts("states: {a: {events: {chance: 50, to: b, then: {set: wet}, else: {set: dry}}}, b: }")
    assert found["State: a (start)"][:4] == ["50%", "  then set wet", "  then go to b", "  else set dry"]


def test_a_dice_test_that_always_leaves_is_not_said_to_stay():
    assert facts("""
        states:
          a: {options: [{text: Climb, then: {if: 2d6 > 7, to: b, else: {to: c}}}]}
          b: {ending: win}
          c: {ending: lose}
    """)["State: a (start)"] == [
        "By luck or event to c: Climb; unless 2d6 > 7",
        "By luck or event to b: Climb; if 2d6 > 7",
    ]


def test_an_effect_shows_in_its_state_unless_it_always_leaves():
    assert facts("""
        health: 9
        states:
          a: {events: {health: -5, then: {chance: 50, to: b}}, options: [b]}
          b: {ending: win}
    """)["State: a (start)"][:2] == ["health −5", "By luck or event to b: health −5; 50%"]


@pytest.mark.parametrize(
    ("guard", "shares"), [("", ["75% draw", "25% draw"]), ("once: true, ", ["draw (weight 3)", "draw (weight 1)"])]
)
def test_a_draw_shows_shares_only_when_they_are_fixed(guard, shares):
    diagram = diagram_of(f"states: {{a: {{events: {{one_of: [{{weight: 3, to: b}}, {{{guard}to: c}}]}}}}, b: , c: }}")
    assert [link.lines[0].text for link in diagram.links] == shares


def test_events_that_all_lead_to_each_other_are_not_written_out_for_ever():
    names = [f"e{number}" for number in range(12)]
    events = {name: {"one_of": [{"then": other} for other in names] + [{"to": name}]} for name in names}
    diagram = diagram_of(
        {"events": events, "states": {"a": {"events": "e0"}} | {name: {"ending": "win"} for name in names}}
    )
    assert {link.target.title for link in diagram.links} == set(names)


def test_the_end_of_a_very_deep_chain_keeps_its_link():
    events = {f"e{n}": {"chance": 99, "then": f"e{n + 1}"} for n in range(90)} | {"e90": {"to": "b"}}
    diagram = diagram_of({"events": events, "states": {"a": {"events": "e0"}, "b": {"ending": "win"}}})
    assert [link.target.title for link in diagram.links] == ["b"]
