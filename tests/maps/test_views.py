import pytest

from storyrunner.maps.diagram_builder import build_diagram
from storyrunner.maps.outline import outline
from storyrunner.maps.views import ViewError, abridge, overview, select
from storyrunner.story import read_draft
from tests.helpers import CASES
from tests.maps.samples import diagram_of

ROAD = """
    states:
      a: {chapter: Town, options: {East: b}}
      b: {chapter: Town, options: {East: c}}
      c: {chapter: Moor, title: The Cairn, options: {East: d}}
      d: {chapter: Moor, options: {East: e}}
      e: {ending: win}
"""


def titles(diagram):
    return [node.title for node in diagram.nodes]


STAR = {"states": {"hub": {"options": [f"s{n}" for n in range(300)]}} | {f"s{n}": {"to": "hub"} for n in range(300)}}


@pytest.mark.parametrize(
    ("view", "shown"),
    [
        ({"around": "c", "depth": 0}, ["from b", "The Cairn", "to d"]),
        ({"around": "c", "depth": 1}, ["from a", "b", "The Cairn", "d", "to e"]),
        ({"around": "e"}, ["from b", "The Cairn", "d", "e"]),
        ({"depth": 1}, ["a", "b", "to The Cairn"]),
        ({"depth": 10**30}, ["a", "b", "The Cairn", "d", "e"]),
        ({"chapter": "Moor"}, ["from b", "The Cairn", "d", "to e"]),
        ({"chapter": "Town", "around": "b", "depth": 1}, ["a", "b", "to The Cairn"]),
    ],
)
def test_a_view_has_stubs_for_the_links_that_leave_it(view, shown):
    diagram = select(diagram_of(ROAD), **view)
    assert titles(diagram) == shown
    assert len(diagram.links) == len(shown) - 1


def test_a_view_says_what_it_leaves_out():
    assert select(diagram_of(ROAD), chapter="Moor").notes == ["2 of 5 states: those in the chapter “Moor”."]


def test_a_crowd_of_neighbours_is_one_stub():
    diagram = select(diagram_of(STAR), around="hub", depth=0)
    assert titles(diagram) == ["from 300 other states", "hub", "to 300 other states"]
    assert [link.lines[0].text for link in diagram.links] == ["300 links"] * 2


@pytest.mark.parametrize(
    ("view", "help"),
    [
        ({"around": "the cairn"}, "Did you mean `c`?"),
        ({"around": "zzz"}, "Its states are `a`, `b`, `c`, `d` and `e`."),
        ({"chapter": "Mor"}, "Did you mean `Moor`?"),
        ({"chapter": "Town", "around": "d"}, "Name a state of that chapter to draw around, or leave out the chapter."),
    ],
)
def test_an_unknown_name_gets_a_suggestion(view, help):
    with pytest.raises(ViewError) as caught:
        select(diagram_of(ROAD), **view)
    assert caught.value.help == help


def test_an_overview_counts_states_endings_and_links():
    text = outline(overview(diagram_of(ROAD)))
    assert "Part: Town (start)\n  2 states\n  Leads to Moor: 1 link\n" in text
    assert "Part: Outside the chapters\n  1 state\n  1 win\n" in text


def test_a_brief_map_keeps_only_names():
    diagram = build_diagram(read_draft(CASES / "stories" / "ferry.yaml").model)
    abridge(diagram)
    assert "State: deck\n  Option to island: Go below\n" in outline(diagram)
    assert diagram.notes[0].startswith("Brief map")
