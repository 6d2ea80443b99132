import pytest

from storyrunner.maps.diagram_builder import build_diagram
from storyrunner.maps.labels import arrows
from storyrunner.model.story import actions_of, chain
from storyrunner.story import read_draft
from tests.helpers import CASES, STORIES
from tests.maps.samples import case, diagram_of, facts


def test_options_show_their_conditions_effects_and_chances():
    assert facts(case("ferry"))["State: quay (start)"] == [
        "Option to deck: Buy a ticket; if coins >= 2; coins −2, set ticket",
        "Option to deck: Jump for it; 60%",
        "By luck or event to harbour: Jump for it; else 40%",
    ]


def test_death_is_one_link():
    diagram = diagram_of(case("medic"))
    assert [link.source.title for link in diagram.links if link.target.title == "death"] == ["Anywhere"]


def test_shared_options_and_turn_events_are_drawn_once():
    found = facts("""
        vars: {hour: 0}
        every_turn: [{add: {hour: 1}}, {if: hour > 9, to: late}]
        options: [{text: Give up, to: late}, {text: Hum}]
        states: {a: {options: [b]}, b: {options: [a]}, late: {ending: lose}}
    """)
    assert found["Anywhere"] == [
        "after each move:",
        "  hour +1",
        "Option: Hum",
        "By luck or event to late: after each move; if hour > 9",
        "Option to late: Give up",
    ]
    assert found["State: b"] == ["Option to a: a"]


def test_calls_returns_and_falling_through():
    found = facts(case("interview"))
    assert found["State: hub (start)"][1:] == [
        "Call to aside: Ask about the knife; once; set rude; then enter here again",
        "Goes on to verdict: when no option is open",
    ]
    assert found["State: aside"][-2:] == ["Option: Press on", "  return"]
    assert found["State: verdict"] == ["By luck or event to cell: if rude", "Goes on to free: otherwise"]


def test_a_state_called_from_many_places_has_no_arrow_from_each():
    states = {f"s{n}": {"options": [{"text": "Fight", "call": "fight", "to": f"s{n + 1}"}]} for n in range(5)}
    diagram = diagram_of({"states": states | {"s5": {"ending": "win"}, "fight": {"return": True}}})
    assert [[line.text for line in arrow.lines] for arrow in arrows(diagram)] == [["Fight", "call fight"]] * 5
    assert [line.text for line in diagram.nodes[-1].lines] == ["called from 5 places", "return"]


@pytest.mark.parametrize(
    "caller",
    [
        {"options": [{"text": "Attack", "call": "duel"}]},
        {"options": [{"text": "Attack", "call": "duel", "to": "s0"}]},
        {"events": {"chance": 30, "call": "duel"}},
        {"events": {"chance": 30, "call": "duel", "else": {"set": "calm"}}},
        {"call": "duel"},
    ],
)
def test_a_call_in_words_is_listed_once(caller):
    found = facts({"states": {f"s{n}": caller for n in range(5)} | {"duel": {"return": True}}})
    assert "\n".join(found["State: s1"]).count("duel") == 1


def test_what_an_import_left_out_is_on_the_map():
    found = facts("unconverted: a script\nevery_turn: {set: x}\nstates: {a: {unconverted: a macro}}")
    assert found["State: a (start)"] == ["not converted: a macro"]
    assert found["Anywhere"] == ["not converted: a script", "after each move:", "  set x"]


def test_a_states_to_serves_its_options_and_their_failures():
    assert facts("""
        states:
          a:
            options: [{text: Wait}, {text: Leap, chance: 12.5, to: c}]
            to: b
          b: {ending: lose}
          c: {ending: win}
    """)["State: a (start)"] == [
        "Option to b: Wait",
        "Option to c: Leap; 12.5%",
        "By luck or event to b: Leap; else 87.5%",
    ]


def test_rooms_show_things_locks_and_darkness():
    found = facts(case("cellar"))
    assert found["Room: cellar"] == ["dark", "Item: box", "  closed", "  Item: brass key", "Exit to hall: up"]
    assert "Exit to garden: south; if has(key), else locked" in found["Room: hall (start)"]
    assert "  wanders 30%: hall and cellar" in found["Room: hall (start)"]


def test_links_of_a_thing_that_travels_do_not_start_from_its_room():
    diagram = diagram_of("""
        items:
          ring: {options: {rub ring: away}}
          lever: {fixed: true, options: {pull lever: away}}
        states: {hall: {items: [ring, lever]}, away: {ending: win}}
    """)
    sources = {link.lines[0].text: link.source.title for link in diagram.links if link.target.title == "away"}
    assert sources == {"rub ring": "ring", "pull lever": "hall"}


def test_missing_states_are_marked():
    found = facts("states: {hall: {options: {Down: celar}}, cellar: {ending: win}}")
    assert found["State: hall (start)"] == ["Option to celar (missing): Down"]
    assert found["Missing state: celar"] == ["did you mean cellar?"]


@pytest.mark.parametrize("path", [*sorted(STORIES.glob("*.yaml")), *sorted(CASES.glob("stories/*.yaml"))], ids=str)
def test_every_link_and_option_of_a_story_is_on_its_map(path):
    model = read_draft(path).model
    diagram = build_diagram(model)
    words = "\n".join(line.text for part in (*diagram.nodes, *diagram.links) for line in part.lines)
    targets = {link.target.state.id for link in diagram.links if link.target.state}
    for state in model.states.values():
        own = {link.target.state.id for link in diagram.links if link.source.state is state and link.target.state}
        for event in chain(state.entry_events + state.own_options):
            assert {event.to, event.call} - {None} <= own
        assert all(option.caption in words for option in state.own_options)
    shared = (*model.every_turn, *model.options, *(a for thing in model.things.values() for a in actions_of(thing)))
    assert {id for event in chain(shared) for id in (event.to, event.call)} - {None} <= targets


@pytest.mark.parametrize("path", sorted(CASES.glob("files/*.yaml")), ids=lambda path: path.name)
def test_whatever_can_be_read_of_a_faulty_story_is_drawn(path):
    if model := read_draft(path).model:
        assert build_diagram(model).state_count == len(model.states)
