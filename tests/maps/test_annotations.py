import storyrunner
from storyrunner.checks.check import check_draft
from storyrunner.maps.annotations import mark_odds, mark_problems
from storyrunner.maps.diagram_builder import build_diagram
from storyrunner.maps.html_page import page
from storyrunner.maps.mermaid import mermaid
from storyrunner.maps.outline import outline
from storyrunner.maps.pictures import picture
from storyrunner.maps.theme import look
from storyrunner.maps.views import abridge, overview, select
from storyrunner.story import model_of, read_draft
from tests.analysis.odds.odds_helpers import sampled
from tests.helpers import CASES
from tests.maps.samples import squeezed, svg_lines

FERRY = CASES / "stories" / "ferry.yaml"


def with_problems(path, text=None):
    draft = read_draft(path, text)
    diagram = build_diagram(draft.model)
    mark_problems(diagram, check_draft(str(path), draft))
    return diagram


def on_path(diagram, number):
    return [(link.source.title, link.target.title, link.kind) for link in diagram.links if number in link.paths]


def with_odds(path):
    story = storyrunner.load(path)
    diagram = build_diagram(model_of(story))
    mark_odds(diagram, storyrunner.odds(story))
    return diagram


def test_every_format_shows_the_ranges_of_sampled_odds():
    story = storyrunner.load(FERRY)
    diagram = build_diagram(model_of(story))
    mark_odds(diagram, sampled(story))
    abridge(diagram)
    ranges = [line.text for node in diagram.nodes for line in node.lines if "% to " in line.text]
    assert len(ranges) >= 4
    with_legends = ["".join(svg_lines(picture(diagram, "svg").content)), page(diagram)]
    for written in (*with_legends, outline(diagram), mermaid(diagram)):
        assert [text for text in (*ranges, "Sampled odds") if squeezed(text) not in squeezed(written)] == []
    assert all("sampled odds, with their range" in written for written in with_legends)


def test_a_finding_marks_its_state_and_the_path_to_it():
    diagram = with_problems(CASES / "stories" / "well.yaml")
    assert [(node.title, node.severity) for node in diagram.nodes if node.findings] == [("bottom", "error")]
    assert on_path(diagram, 1) == [("yard", "shaft", "option"), ("shaft", "bottom", "onward")]
    assert "after: Take the rope → Climb down" in outline(diagram)
    assert diagram.notes == ["1 error found. The proof is complete."]


def test_a_path_goes_on_from_the_caller_after_a_return():
    diagram = with_problems(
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
    assert on_path(diagram, 1) == expected


def test_a_long_path_is_written_out_whole():
    story = "vars: {n: {start: 0, max: 50}}\npromises: [{never: n == 50}]\n"
    diagram = with_problems(
        "story.yaml", story + "states: {a: {options: {Dig: {add: {n: 1}}, Stop: b}}, b: {ending: win}}"
    )
    for written in (outline(diagram), page(diagram)):
        assert all(words in written for words in ("25. Dig", "50. Dig", "By then n is 50."))


def test_an_incomplete_proof_is_not_drawn_as_a_clean_one():
    diagram = with_problems("story.yaml", "states: {a: {unconverted: a lock, options: [b]}, b: {ending: win}}")
    assert diagram.nodes[0].severity == "error"
    for written in (outline(overview(diagram)), page(diagram)):
        assert "The proof is incomplete" in written


def test_a_finding_outside_any_state_is_still_shown_in_a_view():
    diagram = select(with_problems("story.yaml", "vars: {gold: 1}\nstates: {a: {to: b}, b: {ending: win}}"), depth=0)
    assert [finding.rule for node in diagram.nodes for finding in node.findings] == ["unused"]


def test_odds_shade_states_and_label_endings(tmp_path):
    (tmp_path / "s.yaml").write_text("""
        states:
          a: {options: [b, home]}
          b: {events: {chance: 50, to: pit}, to: home}
          home: {ending: win}
          pit: {ending: lose}
    """)
    diagram = with_odds(tmp_path / "s.yaml")
    assert [node.reach for node in diagram.nodes] == [1, 0.5, 0.75, 0.25]
    assert len({look(node).fill for node in diagram.nodes}) == 4
    assert "Losing ending: pit\n  at random 25%\n  best play 50%\n" in outline(diagram)
    assert diagram.notes[0].startswith("Exact odds")
