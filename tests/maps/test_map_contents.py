"""What a map says, read from its outline."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storyrunner.maps import theme, wording
from storyrunner.maps.chart import Line
from storyrunner.maps.charting import survey
from storyrunner.maps.labels import arrows, wrapped
from storyrunner.maps.legend import legend
from storyrunner.model.story import actions_of, chain
from storyrunner.story import read_draft
from storyrunner.syntax.expressions import parse_expression
from tests.helpers import CASES, STORIES
from tests.maps.samples import chart_of, facts, squeezed


def case(name):
    return (CASES / "stories" / f"{name}.yaml").read_text(encoding="utf-8")


def test_options_show_their_conditions_effects_and_chances():
    assert facts(case("ferry"))["State: quay (start)"] == [
        "Option to deck: Buy a ticket; if coins >= 2; coins −2, set ticket",
        "Option to deck: Jump for it; 60%",
        "By luck or event to harbour: Jump for it; else 40%",
    ]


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


def test_death_is_one_link():
    chart = chart_of(case("medic"))
    assert [link.source.title for link in chart.links if link.target.title == "death"] == ["Anywhere"]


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
    chart = chart_of({"states": states | {"s5": {"ending": "win"}, "fight": {"return": True}}})
    assert [[line.text for line in arrow.lines] for arrow in arrows(chart)] == [["Fight", "call fight"]] * 5
    assert [line.text for line in chart.nodes[-1].lines] == ["called from 5 places", "return"]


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


def test_an_insert_shows_its_formula():
    assert facts("""
        vars: {gold: 1, name: x}
        states:
          a:
            set: {name: "{gold + 1} Street"}
            events: {chance: 50, text: 'You have {"a coin" if gold == 1 else "coins"} and more.'}
            options: {'Pay {gold * 2}{"*"}': a}
    """)["State: a (start)"] == [
        'name = "{gold + 1} Street"',
        '50%: “You have {"a coin" if gold == 1 else "coins"}…”',
        "Option to a: Pay {gold * 2}*",
    ]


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
    chart = chart_of(f"states: {{a: {{events: {{one_of: [{{weight: 3, to: b}}, {{{guard}to: c}}]}}}}, b: , c: }}")
    assert [link.lines[0].text for link in chart.links] == shares


def test_rooms_show_things_locks_and_darkness():
    found = facts(case("cellar"))
    assert found["Room: cellar"] == ["dark", "Item: box", "  closed", "  Item: brass key", "Exit to hall: up"]
    assert "Exit to garden: south; if has(key), else locked" in found["Room: hall (start)"]
    assert "  wanders 30%: hall and cellar" in found["Room: hall (start)"]


def test_a_two_way_exit_is_one_arrow():
    stairs, door = arrows(chart_of(case("cellar")))
    assert (stairs.two_way, door.two_way) == (True, False)
    assert [line.text for line in stairs.lines] == ["down → cellar", "up → hall"]


def test_links_of_a_thing_that_travels_do_not_start_from_its_room():
    chart = chart_of("""
        items:
          ring: {options: {rub ring: away}}
          lever: {fixed: true, options: {pull lever: away}}
        states: {hall: {items: [ring, lever]}, away: {ending: win}}
    """)
    sources = {link.lines[0].text: link.source.title for link in chart.links if link.target.title == "away"}
    assert sources == {"rub ring": "ring", "pull lever": "hall"}


def test_missing_states_are_marked():
    found = facts("states: {hall: {options: {Down: celar}}, cellar: {ending: win}}")
    assert found["State: hall (start)"] == ["Option to celar (missing): Down"]
    assert found["Missing state: celar"] == ["did you mean cellar?"]


def test_events_that_all_lead_to_each_other_are_not_written_out_for_ever():
    names = [f"e{number}" for number in range(12)]
    events = {name: {"one_of": [{"then": other} for other in names] + [{"to": name}]} for name in names}
    chart = chart_of(
        {"events": events, "states": {"a": {"events": "e0"}} | {name: {"ending": "win"} for name in names}}
    )
    assert {link.target.title for link in chart.links} == set(names)


def test_the_end_of_a_very_deep_chain_keeps_its_link():
    events = {f"e{n}": {"chance": 99, "then": f"e{n + 1}"} for n in range(90)} | {"e90": {"to": "b"}}
    chart = chart_of({"events": events, "states": {"a": {"events": "e0"}, "b": {"ending": "win"}}})
    assert [link.target.title for link in chart.links] == ["b"]


@pytest.mark.parametrize("path", [*sorted(STORIES.glob("*.yaml")), *sorted(CASES.glob("stories/*.yaml"))], ids=str)
def test_every_link_and_option_of_a_story_is_on_its_map(path):
    model = read_draft(path).model
    chart = survey(model)
    words = "\n".join(line.text for part in (*chart.nodes, *chart.links) for line in part.lines)
    targets = {link.target.state.id for link in chart.links if link.target.state}
    for state in model.states.values():
        own = {link.target.state.id for link in chart.links if link.source.state is state and link.target.state}
        for event in chain(state.entry_events + state.own_options):
            assert {event.to, event.call} - {None} <= own
        assert all(option.caption in words for option in state.own_options)
    shared = (*model.every_turn, *model.options, *(a for thing in model.things.values() for a in actions_of(thing)))
    assert {id for event in chain(shared) for id in (event.to, event.call)} - {None} <= targets


@pytest.mark.parametrize("path", sorted(CASES.glob("files/*.yaml")), ids=lambda path: path.name)
def test_whatever_can_be_read_of_a_faulty_story_is_charted(path):
    if model := read_draft(path).model:
        assert survey(model).state_count == len(model.states)


def test_start_and_endings_differ_in_shape_and_in_colour():
    looks = [theme.START, *(theme.LOOKS[kind] for kind in ("state", "win", "lose", "neutral"))]
    assert len({look.shape for look in looks}) == len({look.fill for look in looks}) == 5


def test_the_legend_has_only_what_the_map_uses():
    key = legend(chart_of(case("echo")))
    assert [name for _, name in key.nodes + key.links] == [
        "start",
        "other ending",
        "option",
        "goes on",
        "call, and back",
    ]


@given(st.text(st.sampled_from("ab <=語é\u0301\n"), max_size=200))
def test_wrapping_loses_nothing(text):
    pieces = [line.text for line in wrapped([Line(text, "option")], 26)]
    assert squeezed("".join(pieces)) == squeezed(text)
    assert all(len(piece.replace("\u0301", "")) <= 40 for piece in pieces)


@pytest.mark.parametrize(
    ("figure", "words"), [(0, "0%"), (1e-7, "under 0.1%"), (0.25, "25%"), (1 / 3, "33.3%"), (0.99999, "over 99.9%")]
)
def test_rounding_never_makes_a_chance_certain(figure, words):
    assert wording.share(figure) == words


@pytest.mark.parametrize(
    "written",
    [
        "not (a or b) and c",
        "a - (b + 2) * -c >= max(1, d / (e * 2))",
        'at(key, "Ready Room") or name == "Ann" or dark()',
        "(a if b else c) == true",
    ],
)
def test_a_condition_in_a_text_is_spelled_as_it_was_written(written):
    assert wording.spelled(parse_expression(written, 0, len(written))) == written


def test_effects_of_every_kind():
    story = {
        "vars": {"gold": 0, "name": "x"},
        "items": {"key": {"name": "brass key"}, "coin": None, "hat": None},
        "states": {
            "a": {
                "items": [],
                "add": {"gold": "d6 - 1"},
                "set": {"name": "Ann"},
                "give": "key",
                "remove": "coin",
                "move": {"hat": "a"},
            }
        },
    }
    assert facts(json.dumps(story))["Room: a (start)"] == [
        'gold +(d6 - 1), name = "Ann", give brass key, remove coin, move hat to a'
    ]
