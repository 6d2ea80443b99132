"""Nested options on a map, and the keys about numbers and pages."""

from storyrunner.maps.annotations import _Routes
from tests.maps.samples import diagram_of, facts

CELL = """
    vars: {charm: {start: 5, min: 0, max: 10}}
    states:
      cell:
        options:
          - text: Knock
            once: true
            options:
              - text: Ask for water
                options:
                  - {text: Drink, fair: {charm: 10}}
                  - {text: Run, visible: charm > 6, to: yard}
                to: caught
              - {text: Confess, to: caught}
              - {text: Say nothing, fair: {charm: -20}}
      yard: {ending: win, rank: 3}
      caught: {ending: lose}
"""


def links(story):
    return [(link.target.title, link.lines[0].text if link.lines else "") for link in diagram_of(story).links]


def test_a_menu_is_listed_whole_and_what_leaves_has_an_arrow():
    assert facts(CELL)["State: cell (start)"] == [
        "Option with a menu: Knock",
        "  once",
        "  Option with a menu: Ask for water",
        "    Option that leaves: Drink",
        "      charm 10% of the way to its max",
        "    Option that leaves: Run",
        "      to yard",
        "    at the end, to caught",
        "  Option that leaves: Confess",
        "    to caught",
        "  Option: Say nothing",
        "    charm 20% of the way to its min",
        "Option to yard: Ask for water › Run; visible if charm > 6",
        "Option to caught: Ask for water › …",
        "Option to caught: Knock › Confess",
    ]
    assert facts(CELL)["Winning ending: yard"] == ["rank 3"]


def test_the_to_of_the_state_is_taken_only_by_a_menu_that_can_come_out():
    story = """
        states:
          a:
            options:
              - {text: Out, options: [{text: Deeper, options: [{text: Stop}]}]}
              - {text: Away, options: [{text: Flee, to: c}]}
              - {text: Spent, options: [{text: Once, once: true, to: c}]}
            to: b
          b: {ending: win}
          c: {ending: win}
    """
    assert links(story) == [("b", "Out › …"), ("c", "Away › Flee"), ("c", "Spent › Once"), ("b", "Spent › …")]


def test_calls_events_and_broken_links_inside_a_menu():
    story = """
        states:
          a:
            options:
              - text: Talk
                call: aside
                options: [{text: Dare, then: {chance: 50, to: b}}, {text: Slip, to: nowhere}]
          aside: {return: true}
          b: {ending: win}
    """
    assert links(story) == [("aside", "Talk"), ("b", "Talk › Dare"), ("nowhere", "Talk › Slip")]


def test_a_path_takes_the_inner_option_that_was_picked():
    diagram = diagram_of(CELL)
    cell, _, caught = diagram.nodes
    _Routes(diagram).mark([cell, caught], ["Knock", "Confess"], 1)
    assert [link.lines[0].text for link in diagram.links if link.paths] == ["Knock › Confess"]


def test_asked_numbers_pages_formulas_and_carry():
    found = facts("""
        vars: {bribe: {start: 0, min: 0, max: 3}}
        formulas: {sway: bribe * 10}
        pages: {stats: {title: Your papers, text: "{sway}"}}
        carry: 2
        items: {coin: Gold.}
        states:
          desk: {items: [coin], options: [{text: "Pay{if sway > 0} more{end}", ask: bribe}]}
    """)
    assert found["Room: desk (start)"][:2] == ["Option: Pay{if sway > 0} more{end}", "  ask for bribe, 0 to 3"]
    assert found["Anywhere"] == ["can carry 2 things", "page: Your papers", "sway = bribe * 10"]
