import pytest

import storyrunner
from storyrunner.checks.check import check_draft
from storyrunner.maps.annotations import mark_odds, mark_problems
from storyrunner.maps.charting import survey
from storyrunner.maps.outline import outline
from storyrunner.maps.page import page
from storyrunner.maps.partition import LARGEST_CHAPTER, divide
from storyrunner.maps.theme import look
from storyrunner.maps.views import ViewError, abridge, cut_all, overview, select
from storyrunner.story import model_of, read_draft
from tests.helpers import CASES
from tests.maps.samples import chart_of, tangle
from tools.generate import generate

ROAD = """
    states:
      a: {chapter: Town, options: {East: b}}
      b: {chapter: Town, options: {East: c}}
      c: {chapter: Moor, title: The Cairn, options: {East: d}}
      d: {chapter: Moor, options: {East: e}}
      e: {ending: win}
"""
STAR = {"states": {"hub": {"options": [f"s{n}" for n in range(300)]}} | {f"s{n}": {"to": "hub"} for n in range(300)}}
TINY_CHAPTERS = {"states": {f"s{n}": {"chapter": f"c{n}", "to": f"s{(n + 1) % 300}"} for n in range(300)}}


def titles(chart):
    return [node.title for node in chart.nodes]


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
    chart = select(chart_of(ROAD), **view)
    assert titles(chart) == shown
    assert len(chart.links) == len(shown) - 1


def test_a_view_says_what_it_leaves_out():
    assert select(chart_of(ROAD), chapter="Moor").notes == ["2 of 5 states: those in the chapter “Moor”."]


def test_a_crowd_of_neighbours_is_one_stub():
    chart = select(chart_of(STAR), around="hub", depth=0)
    assert titles(chart) == ["from 300 other states", "hub", "to 300 other states"]
    assert [link.lines[0].text for link in chart.links] == ["300 links"] * 2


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
        select(chart_of(ROAD), **view)
    assert caught.value.help == help


@pytest.mark.parametrize("story", [generate("book", 300), generate("saga", 300), tangle(300), STAR, TINY_CHAPTERS])
def test_parts_are_few_and_small_and_drop_nothing(story):
    chart = chart_of(story)
    parts = divide(chart)
    assert sorted(id(node) for part in parts for node in part.nodes) == sorted(map(id, chart.nodes))
    assert len(parts) <= 15
    assert max(len(part.nodes) for part in parts) <= LARGEST_CHAPTER
    for part, view in zip(parts, cut_all(chart, parts), strict=True):
        inside = set(part.nodes)
        drawn = {
            (link.source, target)
            for link in view.links
            for target in link.target.members or [link.target]
            if link.source in inside
        }
        assert drawn == {(link.source, link.target) for link in chart.links if link.source in inside}


def test_parts_follow_the_links_and_not_the_order_of_the_file():
    states = {f"s{n}": {"options": [f"s{(n + step) % 90}" for step in (3, 6, 9)]} for n in range(90)}
    parts = divide(chart_of({"states": states}))
    assert [{int(node.title[1:]) % 3 for node in part.nodes} for part in parts] == [{0}, {1}, {2}]


def test_an_overview_counts_states_endings_and_links():
    text = outline(overview(chart_of(ROAD)))
    assert "Part: Town (start)\n  2 states\n  Leads to Moor: 1 link\n" in text
    assert "Part: Outside the chapters\n  1 state\n  1 win\n" in text


def test_a_brief_map_keeps_only_names():
    chart = survey(read_draft(CASES / "stories" / "ferry.yaml").model)
    abridge(chart)
    assert "State: deck\n  Option to island: Go below\n" in outline(chart)
    assert chart.notes[0].startswith("Brief map")


def with_problems(path, text=None):
    draft = read_draft(path, text)
    chart = survey(draft.model)
    mark_problems(chart, check_draft(str(path), draft))
    return chart


def on_path(chart, number):
    return [(link.source.title, link.target.title, link.kind) for link in chart.links if number in link.paths]


def test_a_finding_marks_its_state_and_the_path_to_it():
    chart = with_problems(CASES / "stories" / "well.yaml")
    assert [(node.title, node.severity) for node in chart.nodes if node.findings] == [("bottom", "error")]
    assert on_path(chart, 1) == [("yard", "shaft", "option"), ("shaft", "bottom", "onward")]
    assert "after: Take the rope → Climb down" in outline(chart)
    assert chart.notes == ["1 error found. The proof is complete."]


def test_a_path_goes_on_from_the_caller_after_a_return():
    chart = with_problems(
        "story.yaml",
        """
options: [{text: Again, if: at(a), to: a}]
states:
  a: {options: [{text: Ask, call: aside, set: asked}, {text: Go, if: asked, to: b}, home]}
  aside: {return: true}
  b: {call: aside, to: c}
  c:
  home: {ending: win}
""",
    )
    expected = [("a", "aside", "call"), ("a", "b", "option"), ("b", "aside", "call"), ("b", "c", "onward")]
    assert on_path(chart, 1) == expected


def test_a_long_path_is_written_out_whole():
    story = "vars: {n: {start: 0, max: 50}}\npromises: [{never: n == 50}]\n"
    chart = with_problems(
        "story.yaml", story + "states: {a: {options: {Dig: {add: {n: 1}}, Stop: b}}, b: {ending: win}}"
    )
    for written in (outline(chart), page(chart)):
        assert all(words in written for words in ("25. Dig", "50. Dig", "By then n is 50."))


def test_an_incomplete_proof_is_not_drawn_as_a_clean_one():
    chart = with_problems("story.yaml", "states: {a: {unconverted: a lock, options: [b]}, b: {ending: win}}")
    assert chart.nodes[0].severity == "error"
    for written in (outline(overview(chart)), page(chart)):
        assert "The proof is incomplete" in written


def test_a_finding_outside_any_state_is_still_shown_in_a_view():
    chart = select(with_problems("story.yaml", "vars: {gold: 1}\nstates: {a: {to: b}, b: {ending: win}}"), depth=0)
    assert [finding.rule for node in chart.nodes for finding in node.findings] == ["unused"]


def with_odds(path):
    story = storyrunner.load(path)
    chart = survey(model_of(story))
    mark_odds(chart, storyrunner.odds(story))
    return chart


def test_odds_shade_states_and_label_endings(tmp_path):
    (tmp_path / "s.yaml").write_text("""
        states:
          a: {options: [b, home]}
          b: {events: {chance: 50, to: pit}, to: home}
          home: {ending: win}
          pit: {ending: lose}
    """)
    chart = with_odds(tmp_path / "s.yaml")
    assert [node.reach for node in chart.nodes] == [1, 0.5, 0.75, 0.25]
    assert len({look(node).fill for node in chart.nodes}) == 4
    assert "Losing ending: pit\n  at random 25%\n  best play 50%\n" in outline(chart)
    assert chart.notes[0].startswith("Exact odds")
